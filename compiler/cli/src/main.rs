//! The `talekiln` command.

mod build;
mod check;
mod connect;
mod image;
mod kit;
mod map;
mod new;
mod output;
mod play;
mod solve;
mod test;
mod world;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use output::note;
use talekiln_server::ServeOptions;
use world::{WorldArgs, load};

/// A status, or a message for standard error.
type Outcome = Result<u8, Box<dyn std::error::Error>>;

macro_rules! examples {
    ($($line:literal),*) => { concat!("Examples:", $("\n  talekiln ", $line),*) };
}

/// Writes, checks, plays and bakes text adventures.
#[derive(Parser)]
#[command(name = "talekiln", version, after_help = examples!["new my-game", "play my-game --watch", "build my-game --target web -o my-game.html"])]
enum Command {
    /// Start a game: a crate with a small world and a test
    #[command(after_help = examples!["new my-game"])]
    New(new::New),
    /// Report every error and warning in a world
    #[command(after_help = examples!["check --prose", "check entities.dot --actions actions.xml --json"])]
    Check(check::Check),
    /// Play a world at once, with no build; /help lists the verbs for debugging
    #[command(after_help = examples!["play --watch", "play --record transcripts/win.txt"])]
    Play(play::Play),
    /// Replay a game's transcripts, and open its old saves
    #[command(after_help = examples!["test", "test --accept", "test --keep-saves 1.0"])]
    Test(test::Test),
    /// Find a walkthrough or the dead ends, or prove that there are none
    #[command(after_help = examples!["solve > walkthrough.txt", "solve --dead-ends --time 300", "solve --goal 'player.has(lamp)'"])]
    Solve(solve::Solve),
    /// Draw the rooms and scenes
    #[command(after_help = examples!["map -o map.svg", "map story.gfl --dot"])]
    Map(map::Map),
    /// Bake a world into a program, a web page or firmware
    #[command(after_help = examples!["build -o game", "build --target web -o game.html", "build --target microbit -o game.hex"])]
    Build(build::Build),
    /// Host a world for many players
    #[command(after_help = examples!["serve --port 8888 --save world.save"])]
    Serve {
        #[command(flatten)]
        world: WorldArgs,
        #[command(flatten)]
        options: ServeOptions,
    },
    /// Play on a server, ours or any other that speaks STAG
    #[command(after_help = examples!["connect Ada"])]
    Connect(connect::Connect),
    /// Print the JSON Schema of world files, for an editor
    #[command(after_help = examples!["schema > world.schema.json"])]
    Schema,
    /// Print a script that completes this command in a shell
    #[command(after_help = examples!["completions bash > ~/.local/share/bash-completion/completions/talekiln"])]
    Completions { shell: clap_complete::Shell },
}

fn main() -> ExitCode {
    let command = Command::parse();
    // From the solver, 1 is a verdict.
    let failed = if matches!(command, Command::Solve(_)) { solve::FAULTY } else { 1 };
    let outcome = match command {
        Command::New(new) => new.run(),
        Command::Check(check) => check.run(),
        Command::Play(play) => play.run(),
        Command::Test(test) => test.run(),
        Command::Solve(solve) => solve.run(),
        Command::Map(map) => map.run(),
        Command::Build(build) => build.run(),
        Command::Serve { world, options } => match load(world.recipe().served()) {
            Some(world) => return talekiln_server::serve_with(world, &options),
            None => Ok(1),
        },
        Command::Connect(connect) => connect.run(),
        Command::Schema => print(&talekiln_compiler::schema()),
        Command::Completions { shell } => {
            let mut script = vec![];
            clap_complete::generate(shell, &mut Command::command(), "talekiln", &mut script);
            print(&String::from_utf8_lossy(&script))
        }
    };
    match output::failure()
        .map_or(outcome, |error| Err(format!("cannot write the output: {error}").into()))
    {
        Ok(status) => status.into(),
        // Whoever was reading has had enough.
        Err(error)
            if error.downcast_ref().map(std::io::Error::kind) == Some(ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            note!("error: {error}");
            failed.into()
        }
    }
}

fn print(text: &str) -> Outcome {
    output::write(Default::default(), text);
    Ok(0)
}
