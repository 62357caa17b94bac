//! A game's folder: its saves and its transcript.

use arrayvec::ArrayVec;
use talekiln_engine::{LeastAfter, SAVE_NAME, Saves, StorageError};

use crate::output::Output;
use crate::system::{self, File};

pub const TRANSCRIPT: &[u8] = b"transcript.txt";
const EXTENSION: &[u8] = b".save";
const HEX: &[u8; 16] = b"0123456789ABCDEF";

type FileName = ArrayVec<u8, { 3 * SAVE_NAME + EXTENSION.len() }>;

/// It ends in a zero, as the system wants.
pub struct Path(ArrayVec<u8, 1024>);

impl Path {
    pub fn join(pieces: &[&[u8]]) -> Option<Self> {
        let mut path = ArrayVec::new();
        pieces.iter().try_for_each(|piece| path.try_extend_from_slice(piece)).ok()?;
        path.try_push(0).ok().map(|()| Self(path))
    }

    pub fn as_bytes(&self) -> &[u8] {
        self.0.split_last().map_or(&[], |path| path.1)
    }

    #[cfg(unix)]
    pub fn as_c_str(&self) -> &core::ffi::CStr {
        core::ffi::CStr::from_bytes_until_nul(&self.0).unwrap_or_default()
    }
}

pub struct Folder<'a> {
    pub path: &'a [u8],
    /// A save could not be written, and the player has yet to be told where.
    pub has_failed: bool,
    /// A save being written, and the name that it will take.
    writing: Option<Output>,
    name: FileName,
    reading: Option<File>,
    /// The part of the open save that was last read, and where it starts.
    window: ArrayVec<u8, 4096>,
    window_start: usize,
}

/// Escapes all that a file system might not take as it stands, so that a name is never a path.
fn file_name(name: &[u8]) -> FileName {
    let mut file = FileName::new();
    for &byte in name {
        let escape = [b'%', HEX[usize::from(byte >> 4)], HEX[usize::from(byte & 15)]];
        let is_plain = matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_' | b'-');
        let _ = if is_plain {
            file.try_extend_from_slice(&[byte])
        } else {
            file.try_extend_from_slice(&escape)
        };
    }
    let _ = file.try_extend_from_slice(EXTENSION);
    file
}

fn save_name(file: &[u8]) -> Option<ArrayVec<u8, SAVE_NAME>> {
    let (mut name, mut bytes) = (ArrayVec::new(), file.strip_suffix(EXTENSION)?.iter());
    while let Some(&byte) = bytes.next() {
        let mut digit = || char::from(*bytes.next()?).to_digit(16);
        let byte = if byte == b'%' { (digit()? << 4 | digit()?) as u8 } else { byte };
        name.try_push(Some(byte).filter(|byte| !byte.is_ascii_control())?).ok()?;
    }
    (*file_name(&name) == *file).then_some(name)
}

impl<'a> Folder<'a> {
    pub fn new(path: &'a [u8]) -> Self {
        Self {
            path,
            has_failed: false,
            writing: None,
            name: FileName::new(),
            reading: None,
            window: ArrayVec::new(),
            window_start: 0,
        }
    }

    fn file(&self, name: &[u8]) -> Option<Path> {
        Path::join(&[self.path, b"/", name])
    }

    /// Two games that are running at once must not share one.
    fn temporary(&self) -> Option<Path> {
        self.file(file_name(&system::process_id().to_le_bytes()).strip_suffix(EXTENSION)?)
    }

    fn create(&self, path: &Path, appends: bool) -> Option<Output> {
        let whole = path.as_bytes();
        for end in (1..whole.len()).filter(|&end| whole[end] == b'/') {
            // If one of these matters, making the file fails.
            system::make_folder(&Path::join(&[whole.get(..end)?])?);
        }
        File::create(path, appends).map(Output::new)
    }

    pub fn transcript(&self) -> Option<Output> {
        self.create(&self.file(TRANSCRIPT)?, true)
    }

    fn put_in_place(&mut self) -> Option<()> {
        let written =
            self.writing.as_mut().and_then(|output| output.flush().ok().and(output.file.sync()));
        self.writing = None;
        let temporary = self.temporary()?;
        let renamed = written.and_then(|()| system::rename(&temporary, &self.file(&self.name)?));
        system::remove(&temporary);
        File::open(&self.file(&[])?).and_then(|folder| folder.sync());
        renamed
    }
}

impl Saves for Folder<'_> {
    fn begin(&mut self, name: &[u8]) -> Result<(), StorageError> {
        self.name = file_name(name);
        self.writing = self.temporary().and_then(|path| self.create(&path, false));
        self.has_failed = true;
        self.append(&[])
    }

    fn append(&mut self, bytes: &[u8]) -> Result<(), StorageError> {
        self.writing.as_mut().map(|output| output.write(bytes)).ok_or(StorageError)
    }

    fn commit(&mut self) -> Result<(), StorageError> {
        self.put_in_place().map(|()| self.has_failed = false).ok_or(StorageError)
    }

    fn open(&mut self, name: &[u8]) -> Result<usize, StorageError> {
        self.reading = self.file(&file_name(name)).and_then(|path| File::open(&path));
        self.window.clear();
        self.reading.as_ref().and_then(File::length).ok_or(StorageError)
    }

    fn read_at(&mut self, offset: usize, buffer: &mut [u8]) -> Result<(), StorageError> {
        if offset < self.window_start
            || offset + buffer.len() > self.window_start + self.window.len()
        {
            (self.window, self.window_start) = ([0; _].into(), offset);
            let read =
                self.reading.as_ref().and_then(|file| file.read_at(offset, &mut self.window));
            self.window.truncate(read.unwrap_or(0));
        }
        let bytes =
            self.window.get(offset - self.window_start..).and_then(|rest| rest.get(..buffer.len()));
        bytes.map(|bytes| buffer.copy_from_slice(bytes)).ok_or(StorageError)
    }

    fn name_after(&mut self, previous: &[u8], name: &mut [u8; SAVE_NAME]) -> Option<usize> {
        let mut least = LeastAfter { previous, name, length: None };
        system::each_file(&self.file(&[])?, |file| {
            save_name(file).inspect(|other| least.offer(other));
        })?;
        least.length
    }
}
