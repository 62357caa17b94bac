//! Edits a line on one row, with history, above the status line.

use arrayvec::{ArrayString, ArrayVec};

use talekiln_engine::LINE;

use crate::input::{Key, Line, Read};
use crate::screen::{Caption, Screen, clip, width};
use crate::system::{self, Raw};

const PROMPT: &str = "> ";
const HISTORY: usize = 32;
/// The columns of the status line that the score and turn must leave for the room.
const SHORTEST_PLACE: usize = 11;

/// Has room past the engine's limit, so that a long line is refused and never cut short.
type Text = ArrayString<{ LINE + 4 }>;

#[derive(Default)]
pub struct Editor {
    /// The oldest first.
    history: ArrayVec<Text, HISTORY>,
    text: Text,
    cursor: usize,
}

impl Editor {
    /// News is heard only while nothing has been typed.
    pub fn read(
        &mut self,
        screen: &mut Screen,
        status: &[Caption; 2],
        line: &mut Line,
        mut has_news: impl FnMut() -> Option<bool>,
    ) -> Read {
        let mut raw = Raw::new();
        let (mut recalled, mut draft) = (self.history.len(), Text::new());
        (self.text, self.cursor) = (draft, 0);
        let entered = loop {
            if !screen.input.has_waiting() {
                self.draw(screen, status);
            }
            if self.text.is_empty() && screen.input.is_overtaken(&mut has_news, || ()) {
                screen.measure();
                screen.output.write(b"\r\x1b[J");
                return Read::News;
            }
            match screen.input.key() {
                Some(Key::Control(b'J')) => break Read::Line,
                None => break Read::End,
                Some(Key::Control(b'C' | b'D')) if self.text.is_empty() => break Read::End,
                Some(Key::Control(b'Z')) => {
                    screen.output.write(b"\r\x1b[J");
                    let _ = screen.output.flush();
                    drop(raw);
                    system::suspend();
                    raw = Raw::new();
                }
                Some(Key::Control(key @ (b'P' | b'N'))) => {
                    if recalled == self.history.len() {
                        draft = self.text;
                    }
                    recalled = if key == b'P' {
                        recalled.saturating_sub(1)
                    } else {
                        self.history.len().min(recalled + 1)
                    };
                    self.text = self.history.get(recalled).copied().unwrap_or(draft);
                    self.cursor = self.text.len();
                }
                Some(key) => self.edit(key),
            }
        };
        screen.measure();
        for piece in ["\r\x1b[J", PROMPT, &self.text, "\n"] {
            screen.output.write(piece.as_bytes());
        }
        self.remember();
        *line = self.text.bytes().take(line.capacity()).collect();
        entered
    }

    fn remember(&mut self) {
        if !self.text.is_empty() && self.history.last() != Some(&self.text) {
            if self.history.is_full() {
                self.history.pop_at(0);
            }
            self.history.push(self.text);
        }
    }

    fn edit(&mut self, key: Key) {
        let (before, after) = self.text.split_at(self.cursor);
        let left = self.cursor - before.chars().next_back().map_or(0, char::len_utf8);
        let right = self.cursor + after.chars().next().map_or(0, char::len_utf8);
        let word = before.trim_end().rfind(' ').map_or(0, |space| space + 1);
        match key {
            Key::Letter(letter) => {
                self.replace(self.cursor, self.cursor, letter.encode_utf8(&mut [0; 4]))
            }
            Key::Control(b'A') => self.cursor = 0,
            Key::Control(b'E') => self.cursor = self.text.len(),
            Key::Control(b'B') => self.cursor = left,
            Key::Control(b'F') => self.cursor = right,
            Key::Control(b'H') => self.replace(left, self.cursor, ""),
            Key::Control(b'D') | Key::Delete => self.replace(self.cursor, right, ""),
            Key::Control(b'W') => self.replace(word, self.cursor, ""),
            Key::Control(b'U') => self.replace(0, self.cursor, ""),
            Key::Control(b'K') => self.replace(self.cursor, self.text.len(), ""),
            Key::Control(b'C') => self.replace(0, self.text.len(), ""),
            _ => {}
        }
    }

    fn replace(&mut self, start: usize, end: usize, new: &str) {
        let mut text = Text::new();
        if [&self.text[..start], new, &self.text[end..]]
            .iter()
            .all(|piece| text.try_push_str(piece).is_ok())
        {
            (self.text, self.cursor) = (text, start + new.len());
        }
    }

    fn draw(&self, screen: &mut Screen, [place, progress]: &[Caption; 2]) {
        screen.measure();
        // The last column is left free, since writing there makes some terminals wrap.
        let columns = screen.columns - 1;
        let mut before = &self.text[..self.cursor];
        while PROMPT.len() + width(before) > columns {
            before = &before[before.ceil_char_boundary(1)..];
        }
        let after = clip(&self.text[self.cursor..], columns - PROMPT.len() - width(before));
        let progress =
            if width(&progress.0) + SHORTEST_PLACE <= columns { progress.0.as_str() } else { "" };
        let place = clip(&place.0, columns - width(progress) - 3);
        let (on, off) = if screen.styled { ("\x1b[7m", "\x1b[0m") } else { ("", "") };
        let gap =
            core::iter::repeat_n(" ", columns.saturating_sub(2 + width(place) + width(progress)));
        let line = ["\r\x1b[J", PROMPT, before, after, "\n", on, " ", place].into_iter().chain(gap);
        line.chain([progress, " ", off, "\x1b[A\r", PROMPT, before])
            .for_each(|piece| screen.output.write(piece.as_bytes()));
        let _ = screen.output.flush();
    }
}
