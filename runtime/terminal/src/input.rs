//! Reads standard input, as lines or as keys.

use core::sync::atomic::{AtomicBool, Ordering};

use arrayvec::ArrayVec;
use talekiln_engine::LINE;

use crate::system;

/// One byte more than the engine takes, so that it can tell a line that is too long.
pub type Line = ArrayVec<u8, { LINE + 1 }>;

/// How waiting for a line ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Read {
    Line,
    News,
    End,
}

/// How often news is asked after, in milliseconds.
const GLANCE: u32 = 50;

pub struct Input<'a> {
    buffer: [u8; 4096],
    start: usize,
    end: usize,
    /// The last line ended in a carriage return, to which a line feed may yet belong.
    follows_return: bool,
    /// Set by a signal, to end the input.
    stopped: &'a AtomicBool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Key {
    Letter(char),
    /// A control key, named by its letter. The arrows and the like are given as their Emacs keys.
    Control(u8),
    Delete,
    Unknown,
}

/// How many bytes come before the first control character, or byte beyond ASCII.
#[inline]
fn plain_length(bytes: &[u8]) -> usize {
    let mut length = 0;
    for eight in bytes.as_chunks().0.iter().copied().map(u64::from_le_bytes) {
        // Taking a space from a smaller byte borrows, and so sets its top bit.
        let controls = (eight.wrapping_sub(0x2020_2020_2020_2020) | eight) & 0x8080_8080_8080_8080;
        if controls != 0 {
            return length + controls.trailing_zeros() as usize / 8;
        }
        length += 8;
    }
    length + bytes[length..].iter().take_while(|byte| matches!(byte, b' '..0x80)).count()
}

impl<'a> Input<'a> {
    pub fn new(stopped: &'a AtomicBool) -> Self {
        Self { buffer: [0; _], start: 0, end: 0, follows_return: false, stopped }
    }

    #[inline]
    fn waiting(&self) -> &[u8] {
        self.buffer.get(self.start..self.end).unwrap_or(&[])
    }

    pub fn has_waiting(&self) -> bool {
        self.start < self.end
    }

    /// Gives false at the end of the input, or when the time is up.
    fn refill(&mut self, milliseconds: Option<u32>) -> bool {
        while !self.stopped.load(Ordering::Relaxed) {
            if let Some(length) = system::read_input(&mut self.buffer, milliseconds) {
                (self.start, self.end) = (0, length);
                return length > 0;
            }
        }
        false
    }

    /// Waits for input, and says whether news came first. If there can be none, it does not wait.
    #[inline]
    pub fn is_overtaken(
        &mut self,
        mut has_news: impl FnMut() -> Option<bool>,
        mut before_waiting: impl FnMut(),
    ) -> bool {
        while let Some(has_news) = has_news()
            && !self.stopped.load(Ordering::Relaxed)
        {
            before_waiting();
            if has_news || self.has_waiting() || system::has_input(GLANCE) {
                return has_news;
            }
        }
        false
    }

    /// Reads a line, with control characters as spaces. `before_waiting` may end the input.
    #[inline]
    pub fn line(&mut self, line: &mut Line, mut before_waiting: impl FnMut() -> bool) -> bool {
        line.clear();
        loop {
            if !(self.has_waiting() || before_waiting() && self.refill(None)) {
                return !line.is_empty();
            }
            let waiting = self.waiting();
            let plain = plain_length(waiting);
            let _ = line.try_extend_from_slice(&waiting[..plain.min(line.remaining_capacity())]);
            let next = waiting.get(plain).copied();
            self.start += plain + 1;
            let follows_return = core::mem::replace(&mut self.follows_return, next == Some(b'\r'));
            match next {
                Some(b'\n') if follows_return && plain == 0 => {}
                Some(b'\n' | b'\r') => return true,
                Some(0x80..0xA0) if let Some(first @ 0xC2) = line.last_mut() => *first = b' ',
                Some(byte) => _ = line.try_push(byte.max(b' ')),
                None => {}
            }
        }
    }

    fn byte(&mut self, timeout: Option<u32>) -> Option<u8> {
        let _ = self.has_waiting() || self.refill(timeout);
        self.waiting().first().copied().inspect(|_| self.start += 1)
    }

    /// A byte that is part of the same key press, and so comes at once.
    fn following_byte(&mut self) -> Option<u8> {
        self.byte(Some(50))
    }

    pub fn ignore_for(&mut self, milliseconds: u32) {
        if !self.stopped.load(Ordering::Relaxed) {
            system::ignore_input_for(milliseconds);
        }
    }

    /// Waits for a key. A letter is left to be read, since it starts the next command.
    pub fn await_key(&mut self) {
        if self.refill(None) && !self.waiting().first().is_some_and(u8::is_ascii_alphabetic) {
            self.key();
        }
    }

    /// Gives none at the end of the input.
    pub fn key(&mut self) -> Option<Key> {
        Some(match self.byte(None)? {
            0x1B => self.escape().unwrap_or(Key::Unknown),
            0x7F => Key::Control(b'H'),
            b'\r' => Key::Control(b'J'),
            b'\t' => Key::Letter(' '),
            control @ ..0x20 => Key::Control(control + b'@'),
            first => {
                let mut bytes = [first, 0, 0, 0];
                let length = first.leading_ones().clamp(1, 4) as usize;
                bytes[1..length].fill_with(|| self.following_byte().unwrap_or(0));
                let letter =
                    str::from_utf8(&bytes[..length]).ok().and_then(|text| text.chars().next());
                letter.filter(|letter| !letter.is_control()).map_or(Key::Unknown, Key::Letter)
            }
        })
    }

    fn escape(&mut self) -> Option<Key> {
        self.following_byte().filter(|byte| b"[O".contains(byte))?;
        let first = self.following_byte()?;
        let mut last = first;
        while !(0x40..=0x7E).contains(&last) {
            last = self.following_byte()?;
        }
        Some(match (first, last) {
            (_, b'A') => Key::Control(b'P'),
            (_, b'B') => Key::Control(b'N'),
            (_, b'C') => Key::Control(b'F'),
            (_, b'D') => Key::Control(b'B'),
            (_, b'H') | (b'1' | b'7', b'~') => Key::Control(b'A'),
            (_, b'F') | (b'4' | b'8', b'~') => Key::Control(b'E'),
            (b'3', b'~') => Key::Delete,
            _ => Key::Unknown,
        })
    }
}
