//! The `talekiln` command.

mod build;
mod connect;
mod image;
mod kit;
mod world;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::Parser;
use talekiln_server::ServeOptions;
use talekiln_terminal::Options;
use world::{WorldArgs, load};

/// A status, or a message for standard error.
type Outcome = Result<u8, Box<dyn std::error::Error>>;

/// Checks, plays and serves text adventures.
#[derive(Parser)]
#[command(name = "talekiln", version)]
enum Command {
    /// Report every error and warning in a world
    Check(WorldArgs),
    /// Play a world at once, with no build
    Play {
        #[command(flatten)]
        world: WorldArgs,
        /// Fix what chance decides [default: 0 in a pipe, otherwise a new one]
        #[arg(long, value_name = "N")]
        seed: Option<u32>,
        /// No wrapping, styles, status line or paging; suits screen readers
        #[arg(long)]
        plain: bool,
    },
    /// Bake a world into a program, a web page or firmware
    Build(build::Build),
    /// Host a world for many players
    Serve {
        #[command(flatten)]
        world: WorldArgs,
        #[command(flatten)]
        options: ServeOptions,
    },
    /// Play on a server, ours or any other that speaks STAG
    Connect(connect::Connect),
}

fn main() -> ExitCode {
    let status = match Command::parse() {
        Command::Check(world) => load(world.recipe()).map(|_| ExitCode::SUCCESS),
        Command::Play { world, seed, plain } => load(world.recipe()).map(|world| {
            talekiln_terminal::play_with(
                world,
                &mut vec![0; world.memory()],
                Options { seed, plain },
            )
        }),
        Command::Serve { world, options } => {
            load(world.recipe().served()).map(|world| talekiln_server::serve_with(world, &options))
        }
        Command::Build(build) => Some(conclude(build.run())),
        Command::Connect(connect) => Some(conclude(connect.run())),
    };
    status.unwrap_or(ExitCode::FAILURE)
}

fn conclude(outcome: Outcome) -> ExitCode {
    match outcome {
        Ok(status) => status.into(),
        // Whoever was reading has had enough.
        Err(error)
            if error.downcast_ref().map(std::io::Error::kind) == Some(ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            anstream::eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
