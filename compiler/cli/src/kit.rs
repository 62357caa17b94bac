//! The engine that matches this command, as sources, and the crate that a game is built in.

use std::path::Path;
use std::{fs, io};

// Only its sources are wanted, which cargo would take for no use at all.
use talekiln_board as _;

const FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/kit.rs"));
/// Differs whenever a file does.
pub const HASH: &str = env!("KIT_HASH");
/// Where the engine lies in a game's crate.
pub const FOLDER: &str = ".talekiln";

pub const MAIN: &str = "#![cfg_attr(bare, no_std, no_main)]

talekiln::main!();
";

/// All of a game's manifest but its package's name and what only `new` adds.
pub const MANIFEST: &str = r#"edition = "2024"
publish = false

[workspace]
exclude = [".talekiln"]

[dependencies]
talekiln = { path = ".talekiln/facade", default-features = false, features = ["game"] }

[profile.release]
opt-level = "z"
lto = true
codegen-units = 1
panic = "abort"
strip = true
"#;

/// Puts the engine in a game's crate, with the versions of its dependencies that it was built with.
pub fn unpack(game: &Path) -> io::Result<()> {
    let mut workspace = format!(
        "[workspace]\nresolver = \"3\"\n\n[workspace.lints.rust]\nunsafe_code = \"forbid\"\n\n\
         [workspace.package]\nversion = {:?}\nedition = \"2024\"\nrust-version = {:?}\nlicense = {:?}\n\n\
         [workspace.dependencies]\n",
        env!("CARGO_PKG_VERSION"),
        env!("CARGO_PKG_RUST_VERSION"),
        env!("CARGO_PKG_LICENSE"),
    );
    for (name, bytes) in FILES {
        let path =
            if *name == "Cargo.lock" { game.join(name) } else { game.join(FOLDER).join(name) };
        fs::create_dir_all(path.with_file_name(""))?;
        fs::write(path, bytes)?;
        if let Some(member) = name.strip_suffix("/Cargo.toml") {
            workspace += &format!("talekiln-{member} = {{ path = \"{member}\" }}\n")
                .replace("talekiln-facade", "talekiln");
        }
    }
    // It comes last, and so shows that the rest is whole.
    fs::write(game.join(FOLDER).join("Cargo.toml"), workspace)
}
