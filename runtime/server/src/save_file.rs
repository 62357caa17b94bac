//! The one file that a server keeps its world in.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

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
