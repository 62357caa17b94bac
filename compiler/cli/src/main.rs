//! The `talekiln` command.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use talekiln_compiler::{Compiled, Report};
use talekiln_terminal::Options;

/// Checks and plays text adventures.
#[derive(Parser)]
#[command(name = "talekiln", version)]
enum Command {
    /// Report every error and warning in a world
    Check {
        /// A .toml, .gfl or .machine file, or a folder with a world.toml
        world: PathBuf,
    },
    /// Play a world at once, with no build
    Play {
        /// A .toml, .gfl or .machine file, or a folder with a world.toml
        world: PathBuf,
        /// Fix what chance decides [default: 0 in a pipe, otherwise from the clock]
        #[arg(long, value_name = "N")]
        seed: Option<u32>,
        /// No wrapping, styles, status line or paging; suits screen readers
        #[arg(long)]
        plain: bool,
    },
}

fn main() -> ExitCode {
    let command = Command::parse();
    let (Command::Check { world: path } | Command::Play { world: path, .. }) = &command;
    match (load(path), command) {
        (None, _) => ExitCode::FAILURE,
        (Some(_), Command::Check { .. }) => ExitCode::SUCCESS,
        (Some(Compiled { output: world, .. }), Command::Play { seed, plain, .. }) => {
            talekiln_terminal::play_with(
                world,
                &mut vec![0; world.memory()],
                Options { seed, plain },
            )
        }
    }
}

fn load(path: &Path) -> Option<Compiled<&'static talekiln_terminal::World>> {
    let show =
        |report: &Report| report.render(true).for_each(|entry| anstream::eprintln!("{entry}\n"));
    talekiln_compiler::load(path).inspect(|world| show(&world.warnings)).inspect_err(show).ok()
}
