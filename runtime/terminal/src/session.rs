//! Reads a line, plays it, and repeats.

use core::sync::atomic::AtomicBool;

use talekiln_engine::tables::Message;
use talekiln_engine::{Game, Status, Tables};

use crate::console::Console;
use crate::editor::Editor;
use crate::files::Folder;
use crate::input::{Input, Line};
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

pub fn run(mut game: Game<impl Tables>, settings: &Settings) -> Result<(), Failure> {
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
    let mut status = game.start(settings.seed, &mut console);
    if mode != Mode::Piped {
        game.mention_unfinished(&mut console);
    }
    while status != Status::Quit {
        let has_line = match mode {
            Mode::Piped => read_piped(&mut console, &mut line),
            _ => read_typed(&mut console, &mut game, &mut editor, &mut line),
        };
        if !has_line {
            break;
        }
        status = game.play(&line, &mut console);
    }
    if mode != Mode::Piped {
        game.save_on_leaving(&mut console);
    }
    console.flush()
}

#[inline]
fn read_piped(console: &mut Console, line: &mut Line) -> bool {
    let Screen { input, output, .. } = &mut console.screen;
    let has_line = input.line(line, || output.flush().is_ok());
    if has_line {
        console.screen.output.write_line(PROMPT, line);
        record(console, line);
    }
    has_line
}

fn read_typed(
    console: &mut Console,
    game: &mut Game<impl Tables>,
    editor: &mut Editor,
    line: &mut Line,
) -> bool {
    console.screen.output.write(if console.is_screen { b"\n" } else { PROMPT });
    let has_line = if console.flush().is_err() {
        false
    } else if console.is_screen {
        let status = [Message::StatusPlace, Message::StatusProgress].map(|message| {
            let mut caption = Caption::default();
            game.tell(message, &mut caption);
            caption
        });
        editor.read(&mut console.screen, &status, line)
    } else {
        console.screen.input.line(line, || true) || {
            console.screen.output.write(b"\n");
            false
        }
    };
    record(console, line);
    has_line
}

#[inline]
fn record(console: &mut Console, line: &[u8]) {
    if let Some(transcript) = &mut console.transcript {
        transcript.write_line(PROMPT, line);
    }
}
