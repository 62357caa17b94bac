//! Wraps a game's wasm module in one HTML file.

use std::path::Path;
use std::process::{Command, ExitCode};

use base64::prelude::{BASE64_STANDARD, Engine};

const TARGET: &str = "wasm32-unknown-unknown";

/// The module is the only thing that varies, and it goes in as base64, so no text of the author's
/// can become markup.
pub fn page(module: &[u8]) -> String {
    let lean = |text: &str| {
        let lines =
            text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("//"));
        lines.collect::<Vec<_>>().join("\n")
    };
    lean(include_str!("page.html"))
        .replace("/*STYLE*/", &lean(include_str!("style.css")))
        .replace("/*SCRIPT*/", &lean(concat!(include_str!("engine.js"), include_str!("play.js"))))
        .replace(
            "MODULE",
            &BASE64_STANDARD.encode(miniz_oxide::deflate::compress_to_vec_zlib(module, 10)),
        )
}

/// The `main` of an example that builds its own crate as `target/NAME.html`.
pub fn build_page() -> ExitCode {
    let variable =
        |name| std::env::var(name).map_err(|_| "run this with `cargo run --example`".to_owned());
    let build = || -> Result<(), Box<dyn std::error::Error>> {
        let (name, target) = (
            variable("CARGO_PKG_NAME")?,
            Path::new(&variable("CARGO_MANIFEST_DIR")?).join("target"),
        );
        let mut cargo = Command::new(variable("CARGO")?);
        if !cargo
            .args(["build", "--release", "--target", TARGET, "--target-dir"])
            .arg(&target)
            .status()?
            .success()
        {
            return Err(format!("the build failed; it needs `rustup target add {TARGET}`").into());
        }
        let module =
            std::fs::read(target.join(TARGET).join("release").join(format!("{name}.wasm")))?;
        let file = target.join(format!("{name}.html"));
        std::fs::write(&file, page(&module))?;
        println!("{}", file.display());
        Ok(())
    };
    build()
        .inspect_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
