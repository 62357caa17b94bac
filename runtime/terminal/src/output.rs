//! Buffered writing to a file.

use crate::system::{Failure, File};

pub struct Output {
    pub file: File,
    buffer: [u8; 8192],
    length: u16,
    /// The first failure. Nothing is written after it.
    result: Result<(), Failure>,
}

impl Output {
    pub fn new(file: File) -> Self {
        Self { file, buffer: [0; _], length: 0, result: Ok(()) }
    }

    #[inline]
    pub fn write(&mut self, bytes: &[u8]) {
        let (start, end) = (self.length.into(), usize::from(self.length) + bytes.len());
        let Some(room) = self.buffer.get_mut(start..end) else { return self.spill(bytes) };
        // With nothing left to do after the copy, no registers need saving.
        self.length = end as u16;
        room.copy_from_slice(bytes);
    }

    #[inline]
    pub fn write_line(&mut self, prompt: &[u8], line: &[u8]) {
        self.write(prompt);
        self.write(line);
        self.write(b"\n");
    }

    #[cold]
    #[inline(never)]
    fn spill(&mut self, bytes: &[u8]) {
        self.result = self.flush().and_then(|()| self.file.write_all(bytes));
    }

    pub fn flush(&mut self) -> Result<(), Failure> {
        let bytes = self.buffer.get(..core::mem::take(&mut self.length).into()).unwrap_or(&[]);
        self.result = self.result.and_then(|()| self.file.write_all(bytes));
        self.result
    }
}
