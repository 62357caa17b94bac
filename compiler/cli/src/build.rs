//! `talekiln build`: bakes a world through cargo, in a crate that is kept in the user's cache.

use std::error::Error;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use talekiln_compiler::{FLASH, Platform, Program, RAM};

use crate::output::{note_styled, out};
use crate::world::{WorldArgs, reported, write_beside};
use crate::{Outcome, image, kit};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Target {
    /// A program for this machine
    Native,
    /// One HTML file
    Web,
    /// An ELF image, or Intel HEX if the file is called .hex
    Microbit,
    /// An ELF image for QEMU's virt board
    Riscv,
}

#[derive(clap::Args)]
pub struct Build {
    #[command(flatten)]
    world: WorldArgs,
    /// The file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[arg(long, value_enum, default_value_t = Target::Native)]
    target: Target,
    /// Fix what chance decides [default: it differs from game to game]
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
}

impl Build {
    pub fn run(self) -> Outcome {
        let platform = match self.target {
            Target::Native => {
                cfg!(all(target_os = "linux", target_arch = "x86_64")).then_some(Platform::Static)
            }
            Target::Web => Some(Platform::Web),
            Target::Microbit => Some(Platform::Microbit),
            Target::Riscv => Some(Platform::Riscv),
        };
        let recipe =
            self.seed.into_iter().fold(self.world.recipe(), talekiln_compiler::Recipe::seed);
        let Some(program) = reported(talekiln_compiler::program(recipe, platform)) else {
            return Ok(1);
        };
        if let Some(name) = program.natives.first() {
            return Err(format!("the world calls the Rust function `{name}`, so it needs a crate: see `talekiln new`").into());
        }
        let mut bytes = bake(&program, platform)?;
        let mut sizes = String::new();
        if platform == Some(Platform::Web) {
            bytes = talekiln_web::page(&bytes).into_bytes();
        } else if platform.is_some_and(Platform::is_board) {
            let (flash, state) = (image::flash(&bytes)?, 2 * program.world.layout.on_board());
            sizes = format!("{} bytes of flash; {state} bytes of RAM, and the stack", flash.len());
            if platform == Some(Platform::Microbit) {
                sizes += &format!(" (the board has {} KiB and {} KiB)", FLASH >> 10, RAM >> 10);
                if self
                    .output
                    .extension()
                    .is_some_and(|extension| extension.eq_ignore_ascii_case("hex"))
                {
                    bytes = image::hex(&flash)?.into_bytes();
                }
            }
        }
        write_beside(
            &program.sources,
            &self.output,
            &bytes,
            matches!(self.target, Target::Native),
        )?;
        sizes = if sizes.is_empty() { format!("{} bytes", bytes.len()) } else { sizes };
        out!("{}: {sizes}", self.output.display());
        Ok(0)
    }
}

fn bake(program: &Program, platform: Option<Platform>) -> Result<Vec<u8>, Box<dyn Error>> {
    let cache =
        dirs::cache_dir().ok_or("there is no cache folder to build in; set XDG_CACHE_HOME")?;
    let folder = cache.join("talekiln").join(kit::HASH);
    let _lock = prepare(&folder, program).map_err(|error| {
        format!(
            "cannot build in {}: {error}; XDG_CACHE_HOME chooses another place",
            folder.display()
        )
    })?;
    let target = platform.and_then(Platform::target);
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo
        .current_dir(&folder)
        .args(["build", "--release", "--target-dir", "target"])
        .env_remove("CARGO_BUILD_TARGET");
    cargo.args(target.into_iter().flat_map(|target| ["--target", target]));
    if platform.is_some_and(Platform::is_board) {
        // Symbols take no flash, and a debugger wants them.
        cargo.env("CARGO_PROFILE_RELEASE_STRIP", "false");
        cargo.args(program.is_narrow().then_some("--features=talekiln/narrow"));
    }
    run(cargo, target.unwrap_or(""))?;
    let suffix = match platform {
        Some(Platform::Web) => ".wasm",
        Some(_) => "",
        None => std::env::consts::EXE_SUFFIX,
    };
    Ok(fs::read(
        folder.join("target").join(target.unwrap_or("")).join(format!("release/game{suffix}")),
    )?)
}

/// Gives a lock, which keeps other builds out of the crate.
fn prepare(folder: &Path, program: &Program) -> std::io::Result<File> {
    fs::create_dir_all(folder.join("src"))?;
    let lock = File::create(folder.join("lock"))?;
    lock.lock()?;
    if !folder.join(kit::FOLDER).join("Cargo.toml").exists() {
        fs::write(
            folder.join("Cargo.toml"),
            format!("[package]\nname = \"game\"\n{}", kit::MANIFEST),
        )?;
        fs::write(folder.join("src/main.rs"), kit::MAIN)?;
        kit::unpack(folder)?;
    }
    let orders = program.write(&folder.join("src"))?;
    fs::write(folder.join("build.rs"), format!("fn main() {{ print!(\"{{}}\", {orders:?}); }}\n"))?;
    Ok(lock)
}

/// Shows cargo's progress, and keeps its errors back in case they have a simple cause.
fn run(mut cargo: Command, target: &str) -> Result<(), Box<dyn Error>> {
    let mut child = cargo
        .args(["--color", "never"])
        .stderr(Stdio::piped())
        .spawn()
        .map_err(|error| format!("cannot run cargo: {error}; https://rustup.rs installs it"))?;
    let mut errors = String::new();
    for line in BufReader::new(child.stderr.take().ok_or("cargo has no output")?).lines() {
        let line = line?;
        if ["Compiling", "Downloading", "Updating", "Blocking"]
            .iter()
            .any(|step| line.trim_start().starts_with(step))
        {
            let erase = if std::io::stderr().is_terminal() { ("\x1b[K", "\r") } else { ("", "\n") };
            note_styled(&[erase.0, line.split(" (").next().unwrap_or(&line), erase.1].concat());
        } else {
            errors += &format!("\n{line}");
        }
    }
    note_styled("\x1b[K");
    let overflows = errors
        .split("overflowed by ")
        .skip(1)
        .filter_map(|rest| rest.split(' ').next()?.parse::<u32>().ok());
    match overflows.max() {
        _ if child.wait()?.success() => Ok(()),
        Some(bytes) => {
            Err(format!("the world needs {bytes} bytes more flash than the board has free").into())
        }
        None if errors.contains("can't find crate for `core`") => Err(format!(
            "Rust's target for this is missing; install it with `rustup target add {target}`"
        )
        .into()),
        None => Err(format!("cargo failed:{errors}").into()),
    }
}
