//! The one file that a server keeps its world in.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use talekiln_engine::{Host, SAVE_NAME, Saves, StorageError};

pub struct SaveFile {
    path: PathBuf,
    /// Held for as long as the server runs.
    _lock: File,
}

impl SaveFile {
    pub fn open(path: &Path) -> io::Result<Self> {
        // Through a link, the file itself is what must be replaced.
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let lock = File::create(path.with_added_extension("lock"))?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => Err(io::Error::other("another server is using it")),
            _ => Ok(Self { path, _lock: lock }),
        }
    }

    pub fn read(&self) -> io::Result<Option<Vec<u8>>> {
        match fs::read(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            read => read.map(|bytes| Some(bytes).filter(|bytes| !bytes.is_empty())),
        }
    }

    /// A kill or a power cut leaves the old save or the new one.
    pub fn write(&self, bytes: &[u8]) -> io::Result<()> {
        let temporary = self.path.with_added_extension("unfinished");
        let mut file = File::create(&temporary)?;
        file.write_all(bytes)?;
        file.sync_all()?;
        fs::rename(&temporary, &self.path)
    }

    pub fn keep_a_copy(&self, bytes: &[u8]) -> io::Result<PathBuf> {
        let mut names =
            (1..u32::MAX).map(|nth| self.path.with_added_extension(format!("old{nth}")));
        let path = names.find(|path| !path.exists()).unwrap_or_default();
        fs::write(&path, bytes).map(|()| path)
    }
}

/// Takes a game's text, and one save whatever its name.
#[derive(Default)]
pub struct Buffer {
    pub text: Vec<u8>,
    pub save: Vec<u8>,
}

impl Host for Buffer {
    fn write(&mut self, text: &[u8]) {
        self.text.extend_from_slice(text);
    }

    fn saves(&mut self) -> Option<&mut dyn Saves> {
        Some(self)
    }
}

impl Saves for Buffer {
    fn begin(&mut self, _: &[u8]) -> Result<(), StorageError> {
        Ok(())
    }

    fn append(&mut self, bytes: &[u8]) -> Result<(), StorageError> {
        self.save.extend_from_slice(bytes);
        Ok(())
    }

    fn commit(&mut self) -> Result<(), StorageError> {
        Ok(())
    }

    fn open(&mut self, _: &[u8]) -> Result<usize, StorageError> {
        Ok(self.save.len())
    }

    fn read_at(&mut self, offset: usize, buffer: &mut [u8]) -> Result<(), StorageError> {
        buffer.copy_from_slice(self.save.get(offset..offset + buffer.len()).ok_or(StorageError)?);
        Ok(())
    }

    fn name_after(&mut self, _: &[u8], _: &mut [u8; SAVE_NAME]) -> Option<usize> {
        None
    }
}
