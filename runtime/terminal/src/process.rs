//! What a game takes from its process: arguments, environment, signals and the clock.

use std::env;
use std::io::Write;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::process::ExitCode;
use std::string::String;
use std::sync::Arc;
use std::vec::Vec;

use rustix::stdio::{stdin, stdout};
use rustix::termios::isatty;
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use talekiln_engine::{Game, World};

use crate::session::{self, Mode, Settings};

const USAGE: &str = "\
Options:
      --seed <N>  Fix what chance decides [default: 0 in a pipe, otherwise from the clock]
      --plain     No wrapping, styles, status line or paging; suits screen readers
";

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    pub seed: Option<u32>,
    pub plain: bool,
}

/// Plays a world, with options from the command line. `memory` needs [`World::memory`] cells.
pub fn play(world: &'static World, memory: &mut [u16]) -> ExitCode {
    let arguments: Vec<String> =
        env::args_os().skip(1).map(|argument| argument.to_string_lossy().into()).collect();
    let mut words = arguments.iter().flat_map(|argument| argument.splitn(2, '='));
    let mut options = Options::default();
    while let Some(word) = words.next() {
        match word {
            "--plain" => options.plain = true,
            "--seed" => match words.next().and_then(|seed| seed.parse().ok()) {
                None => return fail(2, &["--seed takes a number from 0 to 4294967295\n"]),
                seed => options.seed = seed,
            },
            "-h" | "--help" => {
                return std::io::stdout()
                    .write_all(USAGE.as_bytes())
                    .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS);
            }
            _ => return fail(2, &["there is no option ", word, "\n\n", USAGE]),
        }
    }
    play_with(world, memory, options)
}

/// Plays a world with these options.
pub fn play_with(world: &'static World, memory: &mut [u16], options: Options) -> ExitCode {
    let Some(game) = Game::new(world, memory) else {
        return fail(1, &["the game was given less memory than `World::memory` asks for\n"]);
    };
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty());
    let mode = match isatty(stdin()) {
        false => Mode::Piped,
        true if options.plain
            || !isatty(stdout())
            || variable("TERM").is_none_or(|term| term == "dumb") =>
        {
            Mode::Plain
        }
        true => Mode::Screen { styled: variable("NO_COLOR").is_none() },
    };
    let usual =
        if cfg!(target_os = "macos") { "Library/Application Support" } else { ".local/share" };
    let data = variable("XDG_DATA_HOME").map(PathBuf::from).filter(|folder| folder.is_absolute());
    let folder = data
        .or_else(|| Some(env::home_dir()?.join(usual)))
        .map(|data| data.join("talekiln").join(world.id));
    let stopped = Arc::default();
    for signal in [SIGHUP, SIGINT, SIGQUIT, SIGTERM].into_iter().filter(|_| mode != Mode::Piped) {
        // The first signal asks the game to leave tidily. A second ends it at once.
        let _ = signal_hook::flag::register_conditional_default(signal, Arc::clone(&stopped));
        let _ = signal_hook::flag::register(signal, Arc::clone(&stopped));
    }
    let clock = || rustix::time::clock_gettime(rustix::time::ClockId::Realtime).tv_nsec as u32;
    let seed = options.seed.unwrap_or_else(|| if mode == Mode::Piped { 0 } else { clock() });
    let folder = folder.as_ref().map(|folder| folder.as_os_str().as_bytes());
    match session::run(game, &Settings { mode, seed, folder, stopped: &stopped }) {
        // Whoever was reading has had enough.
        Ok(()) | Err(rustix::io::Errno::PIPE) => ExitCode::SUCCESS,
        Err(_) => fail(1, &["the game's text could not be written\n"]),
    }
}

fn fail(status: u8, message: &[&str]) -> ExitCode {
    let _ = std::io::stderr().write_all([&["error: "], message].concat().concat().as_bytes());
    status.into()
}
