//! A game's folder: its saves and its transcript.

use arrayvec::ArrayVec;
use rustix::fd::OwnedFd;
use rustix::fs::{self, AtFlags, Mode, OFlags};
use rustix::io::{Errno, Result};
use talekiln_engine::{SAVE_NAME, Saves, StorageError};

use crate::output::Output;

pub const TRANSCRIPT: &[u8] = b"transcript.txt";
const EXTENSION: &[u8] = b".save";
const HEX: &[u8; 16] = b"0123456789ABCDEF";

type FileName = ArrayVec<u8, 255>;

pub struct Folder<'a> {
    pub path: &'a [u8],
    /// A save being written, and the name that it will take.
    writing: Option<(Output<OwnedFd>, FileName)>,
    reading: Option<OwnedFd>,
    /// The part of the open save that was last read, and where it starts.
    window: ArrayVec<u8, 4096>,
    window_start: usize,
}

/// Escapes all that a file system might not take as it stands, so that a name is never a path.
fn file_name(name: &[u8]) -> FileName {
    let escaped = name.iter().take(SAVE_NAME).flat_map(|&byte| {
        let is_plain =
            byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'_' || byte == b'-';
        let (bytes, length) = if is_plain {
            ([byte; 3], 1)
        } else {
            ([b'%', HEX[usize::from(byte >> 4)], HEX[usize::from(byte & 15)]], 3)
        };
        bytes.into_iter().take(length)
    });
    escaped.chain(EXTENSION.iter().copied()).collect()
}

fn save_name(file: &[u8]) -> Option<ArrayVec<u8, SAVE_NAME>> {
    let (mut name, mut bytes) = (ArrayVec::new(), file.strip_suffix(EXTENSION)?.iter());
    while let Some(&byte) = bytes.next() {
        let mut digit = || char::from(*bytes.next()?).to_digit(16);
        name.try_push(if byte == b'%' { (digit()? << 4 | digit()?) as u8 } else { byte }).ok()?;
    }
    (*file_name(&name) == *file && !name.iter().any(u8::is_ascii_control)).then_some(name)
}

/// Two games that are running at once must not share one.
fn temporary_name() -> FileName {
    let mut digits = itoa::Buffer::new();
    let process = digits.format(rustix::process::getpid().as_raw_pid());
    process.bytes().chain(*b".unfinished").collect()
}

impl<'a> Folder<'a> {
    pub fn new(path: &'a [u8]) -> Self {
        Self { path, writing: None, reading: None, window: ArrayVec::new(), window_start: 0 }
    }

    fn directory(&self) -> Result<OwnedFd> {
        fs::open(self.path, OFlags::DIRECTORY | OFlags::CLOEXEC, Mode::empty())
    }

    fn create(&self, name: &[u8], how: OFlags) -> Result<Output<OwnedFd>> {
        for end in
            (1..=self.path.len()).filter(|&end| self.path.get(end).is_none_or(|&byte| byte == b'/'))
        {
            // If one of these matters, opening the folder fails.
            let _ = fs::mkdir(&self.path[..end], Mode::RWXU);
        }
        let flags = OFlags::WRONLY | OFlags::CREATE | OFlags::CLOEXEC | how;
        fs::openat(self.directory()?, name, flags, Mode::RUSR | Mode::WUSR).map(Output::new)
    }

    pub fn transcript(&self) -> Option<Output<OwnedFd>> {
        self.create(TRANSCRIPT, OFlags::APPEND).ok()
    }

    fn put_in_place(&mut self) -> Result<()> {
        let ((mut output, name), directory) =
            (self.writing.take().ok_or(Errno::INVAL)?, self.directory()?);
        let temporary = temporary_name();
        let written = output.flush().and_then(|()| fs::fsync(&output.file));
        let renamed =
            written.and_then(|()| fs::renameat(&directory, &*temporary, &directory, &*name));
        let _ = if renamed.is_ok() {
            fs::fsync(&directory)
        } else {
            fs::unlinkat(&directory, &*temporary, AtFlags::empty())
        };
        renamed
    }

    fn each_file(&self, mut visit: impl FnMut(&[u8])) -> Result<()> {
        // Only Linux can list a folder without allocating.
        #[cfg(target_os = "linux")]
        let mut buffer = [core::mem::MaybeUninit::uninit(); 2048];
        #[cfg(target_os = "linux")]
        let mut entries = fs::RawDir::new(self.directory()?, &mut buffer);
        #[cfg(not(target_os = "linux"))]
        let mut entries = fs::Dir::new(self.directory()?)?;
        while let Some(entry) = entries.next() {
            visit(entry?.file_name().to_bytes());
        }
        Ok(())
    }
}

impl Saves for Folder<'_> {
    fn begin(&mut self, name: &[u8]) -> core::result::Result<(), StorageError> {
        let output = self.create(&temporary_name(), OFlags::TRUNC).map_err(|_| StorageError)?;
        self.writing = Some((output, file_name(name)));
        Ok(())
    }

    fn append(&mut self, bytes: &[u8]) -> core::result::Result<(), StorageError> {
        self.writing.as_mut().map(|(output, _)| output.write(bytes)).ok_or(StorageError)
    }

    fn commit(&mut self) -> core::result::Result<(), StorageError> {
        self.put_in_place().map_err(|_| StorageError)
    }

    fn open(&mut self, name: &[u8]) -> core::result::Result<usize, StorageError> {
        let open =
            |directory| fs::openat(directory, &*file_name(name), OFlags::CLOEXEC, Mode::empty());
        let file = self.reading.insert(self.directory().and_then(open).map_err(|_| StorageError)?);
        self.window.clear();
        fs::fstat(file).map(|status| status.st_size as usize).map_err(|_| StorageError)
    }

    fn read_at(
        &mut self,
        offset: usize,
        buffer: &mut [u8],
    ) -> core::result::Result<(), StorageError> {
        if offset < self.window_start
            || offset + buffer.len() > self.window_start + self.window.len()
        {
            (self.window, self.window_start) = ([0; _].into(), offset);
            let read = self
                .reading
                .as_ref()
                .and_then(|file| rustix::io::pread(file, &mut *self.window, offset as u64).ok());
            self.window.truncate(read.unwrap_or(0));
        }
        let bytes =
            self.window.get(offset - self.window_start..).and_then(|rest| rest.get(..buffer.len()));
        bytes.map(|bytes| buffer.copy_from_slice(bytes)).ok_or(StorageError)
    }

    fn name_after(&mut self, previous: &[u8], name: &mut [u8; SAVE_NAME]) -> Option<usize> {
        let mut first = None;
        let found = self.each_file(|file| {
            let later = save_name(file).filter(|name| **name > *previous);
            first = first.take().into_iter().chain(later).min();
        });
        let first = found.ok().and(first)?;
        name[..first.len()].copy_from_slice(&first);
        Some(first.len())
    }
}
