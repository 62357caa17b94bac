//! Buffered writing to a file.

use arrayvec::ArrayVec;

use crate::system::{Failure, File};

pub struct Output {
    pub file: File,
    buffer: ArrayVec<u8, 8192>,
    /// The first failure. Nothing is written after it.
    result: Result<(), Failure>,
}

impl Output {
    pub fn new(file: File) -> Self {
        Self { file, buffer: ArrayVec::new(), result: Ok(()) }
    }

    #[inline]
    pub fn write(&mut self, bytes: &[u8]) {
        if self.buffer.try_extend_from_slice(bytes).is_err() {
            self.spill(bytes);
        }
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
        self.result = self.result.and_then(|()| self.file.write_all(&self.buffer));
        self.buffer.clear();
        self.result
    }
}
