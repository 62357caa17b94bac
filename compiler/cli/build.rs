//! Packs the sources of the crates that a game needs, so that the command needs no checkout.

use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

const CRATES: [&str; 9] =
    ["board", "compiler", "engine", "facade", "macros", "memory", "server", "terminal", "web"];

fn main() -> io::Result<()> {
    let mut files = vec![];
    for name in CRATES {
        let home = PathBuf::from(
            env::var_os(format!("DEP_TALEKILN_{}_HOME", name.to_uppercase()))
                .expect("a dependency"),
        );
        // Packaging rewrites a manifest, and keeps the workspace's own beside it.
        files.push((
            format!("{name}/Cargo.toml"),
            first_of(&home, ["Cargo.toml.orig", "Cargo.toml"]),
        ));
        for part in
            ["build.rs", "src", "library"].into_iter().filter(|part| home.join(part).exists())
        {
            println!("cargo::rerun-if-changed={}", home.join(part).display());
            gather(format!("{name}/{part}"), home.join(part), &mut files)?;
        }
    }
    let own = Path::new(env!("CARGO_MANIFEST_DIR"));
    files.push(("Cargo.lock".to_owned(), first_of(own, ["Cargo.lock", "../../Cargo.lock"])));
    files.sort();
    let (mut list, mut hasher) = (String::new(), DefaultHasher::new());
    for (name, path) in files {
        (&name, fs::read(&path)?).hash(&mut hasher);
        writeln!(list, "({name:?}, include_bytes!({path:?})),").expect("a string takes any text");
    }
    println!("cargo::rustc-env=KIT_HASH={:016x}", hasher.finish());
    fs::write(
        Path::new(&env::var_os("OUT_DIR").expect("cargo sets it")).join("kit.rs"),
        format!("&[{list}]"),
    )
}

fn first_of(folder: &Path, names: [&str; 2]) -> PathBuf {
    let path = names
        .map(|name| folder.join(name))
        .into_iter()
        .find(|path| path.exists())
        .expect("one of them");
    println!("cargo::rerun-if-changed={}", path.display());
    path
}

fn gather(name: String, path: PathBuf, files: &mut Vec<(String, PathBuf)>) -> io::Result<()> {
    if path.is_file() {
        files.push((name, path));
        return Ok(());
    }
    path.read_dir()?.try_for_each(|entry| {
        let entry = entry?;
        gather(format!("{name}/{}", entry.file_name().display()), entry.path(), files)
    })
}
