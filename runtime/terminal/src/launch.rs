//! From a process's arguments and environment to a game in progress.

use core::sync::atomic::AtomicBool;

use talekiln_engine::{Game, Tables};

use crate::files::Path;
use crate::session::{self, Director, Mode, Settings};
use crate::system::{self, Failure};

const USAGE: &[u8] = b"\
Options:
  --seed <N>  Fix what chance decides [default: 0 in a pipe, otherwise a new one]
  --plain     No wrapping, styles, status line or paging; suits screen readers
";

/// What a player can choose on the command line.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Fixes what chance decides. With none it is 0 in a pipe, and otherwise a new one.
    pub seed: Option<u32>,
    /// No wrapping, styles, status line or paging.
    pub plain: bool,
}

/// What each way of starting has to provide.
pub struct Process<'a> {
    pub variable: &'a dyn Fn(&str) -> Option<&'a [u8]>,
    /// From then on, a first signal sets the flag, and a second ends the process.
    pub catch_signals: fn() -> &'static AtomicBool,
}

impl Options {
    /// Gives the process's status instead, if there is to be no game.
    pub(crate) fn read<'a>(
        mut self,
        mut words: impl Iterator<Item = &'a [u8]>,
    ) -> Result<Self, u8> {
        let digit = |number: u32, &digit: &u8| {
            number.checked_mul(10)?.checked_add(char::from(digit).to_digit(10)?)
        };
        while let Some(word) = words.next() {
            let seed = if word == b"--seed" {
                Some(words.next().unwrap_or(&[]))
            } else {
                word.strip_prefix(b"--seed=")
            };
            if let Some(seed) = seed {
                self.seed = seed.iter().try_fold(0, digit).filter(|_| !seed.is_empty());
                self.seed
                    .ok_or_else(|| fail(2, &[b"--seed takes a number from 0 to 4294967295\n"]))?;
            } else if word == b"--plain" {
                self.plain = true;
            } else if word == b"-h" || word == b"--help" {
                return Err(system::File::STDOUT.write_all(USAGE).is_err().into());
            } else {
                return Err(fail(2, &[b"there is no option ", word, b"\n\n", USAGE]));
            }
        }
        Ok(self)
    }
}

/// Gives the process's status.
pub fn launch<W: Tables>(
    world: W,
    memory: &mut [u16],
    options: Options,
    process: &Process,
    director: &mut impl Director<W>,
) -> u8 {
    static NEVER: AtomicBool = AtomicBool::new(false);
    let Some(game) = Game::new(world, memory) else {
        return fail(1, &[b"the game was given less memory than `World::memory` asks for\n"]);
    };
    let variable = |name| (process.variable)(name).filter(|value| !value.is_empty());
    let is_dumb = || variable("TERM").map_or(cfg!(unix), |term| term == b"dumb");
    let mode = match system::input_is_terminal() {
        false => Mode::Piped,
        true if options.plain || is_dumb() || !system::take_screen() => Mode::Plain,
        true => Mode::Screen { styled: variable("NO_COLOR").is_none() },
    };
    let data = variable("XDG_DATA_HOME").filter(|folder| cfg!(windows) || folder.starts_with(b"/"));
    let (home, below) =
        data.map_or_else(|| (variable(system::DATA.0), system::DATA.1), |data| (Some(data), ""));
    let folder = home
        .and_then(|home| Path::join(&[home, below.as_bytes(), b"/talekiln/", world.id.as_bytes()]));
    let is_piped = mode == Mode::Piped;
    let settings = Settings {
        mode,
        seed: options.seed.unwrap_or_else(|| if is_piped { 0 } else { system::fresh_seed() }),
        folder: folder.as_ref().map(Path::as_bytes),
        stopped: if is_piped { &NEVER } else { (process.catch_signals)() },
    };
    match session::run(game, &settings, director) {
        // Whoever was reading has had enough.
        Ok(()) | Err(Failure::Closed) => 0,
        Err(Failure::Other) => fail(1, &[b"the game's text could not be written\n"]),
    }
}

fn fail(status: u8, message: &[&[u8]]) -> u8 {
    system::write_error(b"error: ");
    message.iter().copied().for_each(system::write_error);
    status
}
