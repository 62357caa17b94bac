//! `talekiln build`, with one cache for all that ask.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;

use crate::programs::{build_folder, program, run};

static TALEKILN: LazyLock<PathBuf> = LazyLock::new(|| program("talekiln"));

pub fn try_build(world: &Path, target: &str, options: &[&str]) -> (Output, PathBuf) {
    let folder = build_folder().join("targets");
    std::fs::create_dir_all(&folder).unwrap();
    let test = std::thread::current().name().unwrap().to_owned();
    let file = folder.join(format!(
        "{test}-{}-{}.{target}",
        world.file_stem().unwrap().display(),
        options.len()
    ));
    let file = if target == "web" { file.with_extension("html") } else { file };
    let mut command = Command::new(&*TALEKILN);
    command
        .arg("build")
        .arg(world)
        .args(["--target", target, "--seed", "0", "-o"])
        .arg(&file)
        .args(options);
    (run(command.env("XDG_CACHE_HOME", &folder).current_dir(std::env::temp_dir()), ""), file)
}

/// Gives the file, and the first size that was printed.
pub fn build(world: &Path, target: &str, options: &[&str]) -> (PathBuf, usize) {
    let (output, file) = try_build(world, target, options);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    (
        file,
        String::from_utf8(output.stdout)
            .unwrap()
            .split(' ')
            .find_map(|word| word.parse().ok())
            .unwrap(),
    )
}
