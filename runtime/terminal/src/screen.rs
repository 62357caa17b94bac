//! Wraps, styles and pages text for a real terminal.

use arrayvec::{ArrayString, ArrayVec};

use talekiln_engine::{Host, Style};
use unicode_width::UnicodeWidthChar;

use crate::input::Input;
use crate::output::Output;
use crate::system::{self, File, Raw};

/// A short text from the world, such as half of the status line.
#[derive(Default)]
pub struct Caption(pub ArrayString<200>);

impl Host for Caption {
    fn write(&mut self, text: &[u8]) {
        letters(text)
            .filter(|letter| !letter.is_control())
            .for_each(|letter| _ = self.0.try_push(letter));
    }
}

fn letters(text: &[u8]) -> impl Iterator<Item = char> {
    text.utf8_chunks().flat_map(|chunk| chunk.valid().chars())
}

pub fn width(text: &str) -> usize {
    text.chars().map(|letter| letter.width().unwrap_or(0)).sum()
}

/// As much of the start of a text as fits.
pub fn clip(text: &str, mut room: usize) -> &str {
    let mut fits = |letter: char| {
        room.checked_sub(letter.width().unwrap_or(0)).map(|left| room = left).is_some()
    };
    text.split(|letter| !fits(letter)).next().unwrap_or("")
}

/// Standard input and output, and what a terminal has been shown since the last prompt.
pub struct Screen<'a> {
    pub input: Input<'a>,
    pub output: Output,
    pub styled: bool,
    pub more: Caption,
    pub columns: usize,
    rows: usize,
    is_verbatim: bool,

    column: usize,
    lines: usize,
    /// The word being gathered, with its style codes, its width, and the spaces before it.
    word: ArrayVec<u8, 1024>,
    word_width: usize,
    spaces: usize,
}

impl<'a> Screen<'a> {
    pub fn new(input: Input<'a>, styled: bool) -> Self {
        let (output, more, word) = (Output::new(File::STDOUT), Caption::default(), ArrayVec::new());
        Self {
            input,
            output,
            styled,
            more,
            columns: 0,
            rows: 0,
            is_verbatim: false,
            column: 0,
            lines: 0,
            word,
            word_width: 0,
            spaces: 0,
        }
    }

    /// Starts a fresh page, at the terminal's present size.
    pub fn measure(&mut self) {
        let size = system::screen_size().filter(|size| size.0 > 0);
        (self.columns, self.rows) =
            size.map_or((80, 24), |size| (size.0.max(4).into(), size.1.into()));
        self.lines = 0;
    }

    pub fn write(&mut self, text: &[u8]) {
        for letter in letters(text) {
            match (letter, letter.width()) {
                ('\n', _) => self.end_line(),
                _ if self.is_verbatim => {
                    self.output.write(letter.encode_utf8(&mut [0; 4]).as_bytes())
                }
                (' ', _) => {
                    self.place_word();
                    self.spaces += 1;
                }
                (_, Some(width)) if !letter.is_control() => {
                    if self.word_width + width > self.columns {
                        self.place_word();
                    }
                    self.gather(letter.encode_utf8(&mut [0; 4]).as_bytes());
                    self.word_width += width;
                }
                _ => {}
            }
        }
    }

    fn gather(&mut self, bytes: &[u8]) {
        if self.word.remaining_capacity() < bytes.len() {
            self.place_word();
        }
        let _ = self.word.try_extend_from_slice(bytes);
    }

    fn place_word(&mut self) {
        if self.word_width > 0 {
            if self.column + self.spaces + self.word_width > self.columns {
                self.new_row();
            }
            (0..self.spaces).for_each(|_| self.output.write(b" "));
            self.column +=
                core::mem::take(&mut self.spaces) + core::mem::take(&mut self.word_width);
        }
        self.output.write(&self.word);
        self.word.clear();
    }

    fn end_line(&mut self) {
        self.place_word();
        self.new_row();
    }

    fn new_row(&mut self) {
        self.output.write(b"\n");
        (self.column, self.spaces, self.lines) = (0, 0, self.lines + 1);
        // The blank line, the prompt and the status line must not push unread text away.
        if self.rows > 4 && self.lines + 3 > self.rows {
            self.pause();
        }
    }

    pub fn set_style(&mut self, style: Style) {
        self.is_verbatim = style == Style::Verbatim;
        if self.styled {
            self.gather(match style {
                Style::Plain | Style::Verbatim => b"\x1b[0m",
                Style::Emphasis => b"\x1b[0;3m",
                Style::Strong | Style::Title => b"\x1b[0;1m",
            });
        }
    }

    pub fn pause(&mut self) {
        let _raw = Raw::new();
        self.lines = 0;
        // Commands that were pasted in are not to be eaten as key presses.
        if !self.input.has_waiting() {
            self.output.write(clip(&self.more.0, self.columns).as_bytes());
            let _ = self.output.flush();
            self.input.await_key();
            self.output.write(b"\r\x1b[K");
        }
    }

    pub fn wait(&mut self, milliseconds: u32) {
        let _ = self.output.flush();
        self.input.ignore_for(milliseconds);
        self.lines = 0;
    }

    pub fn clear(&mut self) {
        if self.lines > 0 {
            self.pause();
        }
        self.output.write(b"\x1b[H\x1b[2J");
    }
}
