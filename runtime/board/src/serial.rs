//! Wraps text on its way to a terminal, and reads lines from it with echo and backspace.

use arrayvec::ArrayVec;
use embedded_io::{Read, Write};
use talekiln_engine::LINE;

/// A longer word is wrapped by its first part.
const WORD: usize = 28;
/// After this many in a row, the port is taken to have ended.
const MOST_ERRORS: u16 = 1000;
const ESCAPE: u8 = 0x1B;

pub struct Serial<P> {
    port: P,
    columns: u8,
    column: u8,
    is_verbatim: bool,
    /// The last line ended in a carriage return, to which a line feed may yet belong.
    follows_return: bool,
    /// What waits to be placed: a word, after a space if it has one.
    word: ArrayVec<u8, WORD>,
}

fn starts_letter(byte: u8) -> bool {
    byte & 0xC0 != 0x80
}

impl<P: Read + Write> Serial<P> {
    pub fn new(port: P, columns: u8) -> Self {
        Self {
            port,
            columns,
            column: 0,
            is_verbatim: false,
            follows_return: false,
            word: ArrayVec::new(),
        }
    }

    /// There is nobody to tell if the port fails.
    fn send(&mut self, byte: u8) {
        if byte == b'\n' {
            self.send(b'\r');
        }
        self.column =
            if byte == b'\n' { 0 } else { self.column.saturating_add(starts_letter(byte).into()) };
        let _ = self.port.write(&[byte]);
    }

    pub fn write(&mut self, text: &[u8]) {
        for &byte in text {
            if byte <= b' ' || self.word.is_full() {
                self.place_word();
            }
            if byte == b'\n' || self.is_verbatim || self.word.try_push(byte).is_err() {
                self.send(byte);
            }
        }
    }

    fn place_word(&mut self) {
        let width = self.word.iter().filter(|&&byte| starts_letter(byte)).count();
        let overruns = usize::from(self.column) + width > self.columns.into();
        for at in 0..self.word.len() {
            let byte = self.word.get(at).copied().unwrap_or_default();
            self.send(if overruns && byte == b' ' { b'\n' } else { byte });
        }
        self.word.clear();
    }

    pub fn set_verbatim(&mut self, on: bool) {
        if on {
            self.place_word();
        }
        self.is_verbatim = on;
    }

    pub fn flush(&mut self) {
        let _ = self.port.flush();
    }

    /// An overrun or a framing error costs a byte, not the game.
    fn receive(&mut self) -> Option<u8> {
        self.flush();
        let mut byte = [0];
        let length = (0..MOST_ERRORS).find_map(|_| self.port.read(&mut byte).ok())?;
        (length == 1).then_some(byte[0])
    }

    /// Gives false when the port ends. The line has room for one byte too many, so that the
    /// engine refuses a long one whole.
    pub fn read_line(&mut self, line: &mut ArrayVec<u8, { LINE + 1 }>) -> bool {
        self.write(b"\n> ");
        self.place_word();
        line.clear();
        while let Some(byte) = self.receive() {
            let follows_return = core::mem::replace(&mut self.follows_return, byte == b'\r');
            match byte {
                b'\n' if follows_return => {}
                b'\n' | b'\r' => {
                    self.send(b'\n');
                    return true;
                }
                0x08 | 0x7F => {
                    if core::iter::from_fn(|| line.pop()).any(starts_letter) {
                        b"\x08 \x08".iter().for_each(|&byte| self.send(byte));
                    }
                }
                // An arrow key, say, which must not become letters.
                ESCAPE => {
                    while self
                        .receive()
                        .is_some_and(|byte| matches!(byte, b' '..=b'?' | b'O' | b'['))
                    {
                    }
                }
                ..b' ' if byte != b'\t' => {}
                _ => {
                    if line.try_push(byte.max(b' ')).is_ok() {
                        self.send(byte.max(b' '));
                    }
                }
            }
        }
        false
    }
}
