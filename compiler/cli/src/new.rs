//! `talekiln new`: a game crate, with the engine inside it.

use std::fs;
use std::path::PathBuf;

use crate::output::out;
use crate::{Outcome, kit};

macro_rules! template {
    ($($path:literal),*) => { [$(($path, include_str!(concat!("../template/", $path)))),*] };
}

const FILES: [(&str, &str); 6] = template![
    "README.md",
    "build.rs",
    "examples/page.rs",
    "tests/transcripts.rs",
    "transcripts/win.txt",
    "world.toml"
];

const FOR_AUTHORS: &str = r#"
[build-dependencies]
talekiln = { path = ".talekiln/facade", default-features = false, features = ["build"] }

[dev-dependencies]
talekiln = { path = ".talekiln/facade", default-features = false, features = ["memory", "page"] }

[[bin]]
name = "NAME"
path = "src/main.rs"
test = false

# An edit to the world then rebuilds in well under a second.
[profile.dev]
debug = false
"#;

#[derive(clap::Args)]
pub struct New {
    /// A folder that is empty, or not there yet. It names the game
    folder: PathBuf,
}

impl New {
    pub fn run(self) -> Outcome {
        let (folder, shown) = (std::path::absolute(&self.folder)?, self.folder.display());
        // Only a folder that is known to be empty may be written over, or cleared after a failure.
        let mut entries = fs::create_dir_all(&folder)
            .and_then(|()| folder.read_dir())
            .map_err(|error| format!("cannot make {shown}: {error}"))?;
        if entries.any(|entry| !entry.is_ok_and(|entry| entry.file_name() == ".git")) {
            return Err(format!("{shown} is not empty").into());
        }
        let given = folder.file_name().unwrap_or_default().to_string_lossy();
        let words: Vec<_> = given
            .split(|letter: char| !letter.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .collect();
        let capitalised = |word: &&str| {
            word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect()
        };
        let title = Some(words.iter().map(capitalised).collect::<Vec<String>>().join(" "))
            .filter(|title| !title.is_empty());
        let (title, name) = (title.unwrap_or("My Game".into()), package_name(&words));
        let ifid = uuid::Uuid::new_v4().to_string().to_uppercase();
        let manifest = format!(
            "[package]\nname = \"NAME\"\nversion = \"0.1.0\"\n{}{FOR_AUTHORS}",
            kit::MANIFEST
        );
        let others = [
            ("Cargo.toml", manifest.as_str()),
            ("src/main.rs", kit::MAIN),
            (".gitignore", "/target\n"),
        ];
        let write = || {
            for (path, text) in FILES.into_iter().chain(others) {
                fs::create_dir_all(folder.join(path).with_file_name(""))?;
                fs::write(
                    folder.join(path),
                    text.replace("NAME", &name)
                        .replace("IFID_HERE", &ifid)
                        .replace("TITLE", &title),
                )?;
            }
            kit::unpack(&folder)?;
            fs::write(
                folder.join(kit::FOLDER).join("world.schema.json"),
                talekiln_compiler::schema(),
            )
        };
        if let Err(error) = write() {
            // Half a crate would stand in the way of another try.
            let tops = FILES.iter().chain(&others).filter_map(|file| file.0.split('/').next());
            for made in tops.chain([kit::FOLDER, "Cargo.lock"]).map(|top| folder.join(top)) {
                let _ = fs::remove_file(&made).or_else(|_| fs::remove_dir_all(&made));
            }
            return Err(format!("cannot make {shown}: {error}").into());
        }
        out!(
            "Made \"{title}\" in {shown}. Go there, open world.toml, and try `talekiln play --watch`."
        );
        Ok(0)
    }
}

/// Cargo wants ASCII, a letter first, and no name that it or the engine's crates have.
fn package_name(words: &[&str]) -> String {
    const TAKEN: [&str; 10] = [
        "alloc",
        "build",
        "core",
        "deps",
        "examples",
        "incremental",
        "page",
        "std",
        "test",
        "transcripts",
    ];
    let name: String =
        words.join("-").to_lowercase().chars().filter(char::is_ascii).take(50).collect();
    let name = name.trim_matches('-');
    let is_free = name.starts_with(char::is_alphabetic)
        && !TAKEN.contains(&name)
        && !name.starts_with("talekiln");
    if is_free { name.into() } else { format!("game-{name}").trim_end_matches('-').into() }
}
