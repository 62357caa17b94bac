//! Buffered writing to a file descriptor.

use rustix::fd::AsFd;
use rustix::io::{Errno, Result};

const SIZE: usize = 8192;

pub struct Output<F> {
    pub file: F,
    buffer: [u8; SIZE],
    length: usize,
    /// The first failure. Nothing is written after it.
    result: Result<()>,
}

impl<F: AsFd> Output<F> {
    pub fn new(file: F) -> Self {
        Self { file, buffer: [0; SIZE], length: 0, result: Ok(()) }
    }

    #[inline]
    pub fn write(&mut self, bytes: &[u8]) {
        match self.buffer.get_mut(self.length..).and_then(|free| free.get_mut(..bytes.len())) {
            Some(free) => {
                self.length += bytes.len();
                free.copy_from_slice(bytes);
            }
            None => self.spill(bytes),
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
        self.result = self.flush().and_then(|()| write_all(&self.file, bytes));
    }

    pub fn flush(&mut self) -> Result<()> {
        let waiting = self.buffer.get(..core::mem::take(&mut self.length)).unwrap_or(&[]);
        self.result = self.result.and_then(|()| write_all(&self.file, waiting));
        self.result
    }
}

fn write_all(file: impl AsFd, mut bytes: &[u8]) -> Result<()> {
    while !bytes.is_empty() {
        match rustix::io::write(&file, bytes) {
            Ok(written) => bytes = bytes.get(written..).unwrap_or(&[]),
            Err(Errno::INTR) => {}
            Err(error) => return Err(error),
        }
    }
    Ok(())
}
