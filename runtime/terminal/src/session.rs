//! Reads a line, plays it, and repeats.

use core::sync::atomic::AtomicBool;

use talekiln_engine::tables::Message;
use talekiln_engine::{Game, Host, Status, Tables};

use crate::console::Console;
use crate::editor::Editor;
use crate::files::Folder;
use crate::input::{Input, Line, Read};
use crate::screen::{Caption, Screen};
use crate::system::Failure;

const PROMPT: &[u8] = b"\n> ";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// Commands come from a file or a program, and are echoed so that the output reads as a game.
    Piped,
    /// Someone is typing, but the terminal gets nothing but text.
    Plain,
    Screen {
        styled: bool,
    },
}

pub struct Settings<'a> {
    pub mode: Mode,
    pub seed: u32,
    /// Where saves go.
    pub folder: Option<&'a [u8]>,
    pub stopped: &'a AtomicBool,
}

/// Stands between the player and the game. With `()`, nothing does.
#[doc(hidden)]
pub trait Director<W: Tables> {
    fn start(&mut self, game: &mut Game<W>, seed: u32, host: &mut dyn Host) -> Status {
        game.start(seed, host)
    }

    #[inline]
    fn play(&mut self, game: &mut Game<W>, line: &[u8], host: &mut dyn Host) -> Status {
        game.play(line, host)
    }

    /// Whether it has something to do that should not wait for a line; none if it never has.
    #[inline]
    fn has_news(&mut self) -> Option<bool> {
        None
    }

    fn tell_news(&mut self, _game: &mut Game<W>, _host: &mut dyn Host) {}
}

impl<W: Tables> Director<W> for () {}

#[inline(never)] // The benchmark counts from here.
pub fn run<W: Tables>(
    mut game: Game<W>,
    settings: &Settings,
    director: &mut impl Director<W>,
) -> Result<(), Failure> {
    let mode = settings.mode;
    let mut console = Console {
        screen: Screen::new(Input::new(settings.stopped), mode == Mode::Screen { styled: true }),
        is_screen: matches!(mode, Mode::Screen { .. }),
        is_piped: mode == Mode::Piped,
        folder: settings.folder.map(Folder::new),
        transcript: None,
    };
    console.screen.measure();
    game.tell(Message::More, &mut console.screen.more);
    let (mut editor, mut line) = (Editor::default(), Line::new());
    let mut status = director.start(&mut game, settings.seed, &mut console);
    if mode != Mode::Piped {
        game.mention_unfinished(&mut console);
    }
    while status != Status::Quit {
        let read = match mode {
            Mode::Piped => read_piped(&mut console, &mut line, || director.has_news()),
            _ => {
                read_typed(&mut console, &mut game, &mut editor, &mut line, || director.has_news())
            }
        };
        if director.has_news() == Some(true) {
            director.tell_news(&mut game, &mut console);
        }
        match read {
            Read::Line => {
                record(&mut console, &line);
                status = director.play(&mut game, &line, &mut console)
            }
            Read::News => {}
            Read::End => break,
        }
    }
    if mode != Mode::Piped {
        game.save_on_leaving(&mut console);
    }
    console.tell_failures();
    console.screen.output.flush()
}

#[inline]
fn read_piped(
    console: &mut Console,
    line: &mut Line,
    has_news: impl FnMut() -> Option<bool>,
) -> Read {
    let Screen { input, output, .. } = &mut console.screen;
    if input.is_overtaken(has_news, || _ = output.flush()) {
        return Read::News;
    }
    if !input.line(line, || output.flush().is_ok()) {
        return Read::End;
    }
    output.write_line(PROMPT, line);
    Read::Line
}

fn read_typed(
    console: &mut Console,
    game: &mut Game<impl Tables>,
    editor: &mut Editor,
    line: &mut Line,
    has_news: impl FnMut() -> Option<bool>,
) -> Read {
    console.tell_failures();
    console.screen.output.write(if console.is_screen { b"\n" } else { PROMPT });
    if console.screen.output.flush().is_err() {
        Read::End
    } else if console.is_screen {
        let status = [Message::StatusPlace, Message::StatusProgress].map(|message| {
            let mut caption = Caption::default();
            game.tell(message, &mut caption);
            caption
        });
        editor.read(&mut console.screen, &status, line, has_news)
    } else {
        let read = match () {
            () if console.screen.input.is_overtaken(has_news, || ()) => Read::News,
            () if console.screen.input.line(line, || true) => return Read::Line,
            () => Read::End,
        };
        console.screen.output.write(b"\n");
        read
    }
}

#[inline]
fn record(console: &mut Console, line: &[u8]) {
    if let Some(transcript) = &mut console.transcript {
        transcript.write_line(PROMPT, line);
    }
}
