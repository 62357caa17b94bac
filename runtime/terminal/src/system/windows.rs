//! Files and the console, on Windows 10 or later. `unix.rs` says what each function is for.

use std::io::{self, IsTerminal, Read, Write};
use std::os::windows::fs::FileExt;
use std::time::{Duration, SystemTime};
use std::{fs, path};

use crossterm_winapi::{ConsoleMode, Handle, ScreenBuffer};

use crate::files::Path;

pub const DATA: (&str, &str) = ("LOCALAPPDATA", "");

// From `SetConsoleMode`.
const COOKED_INPUT: u32 = 0x7;
const ESCAPES_IN: u32 = 0x200;
const ESCAPES_OUT: u32 = 0x4;

#[derive(Clone, Copy)]
pub enum Failure {
    Closed,
    Other,
}

pub struct File(Option<fs::File>);

fn native(path: &Path) -> &path::Path {
    path::Path::new(str::from_utf8(path.as_bytes()).unwrap_or(""))
}

impl File {
    pub const STDOUT: Self = Self(None);

    pub fn open(path: &Path) -> Option<Self> {
        Some(Self(Some(fs::File::open(native(path)).ok()?)))
    }

    pub fn create(path: &Path, appends: bool) -> Option<Self> {
        let file = fs::File::options()
            .create(true)
            .write(true)
            .append(appends)
            .truncate(!appends)
            .open(native(path));
        Some(Self(Some(file.ok()?)))
    }

    pub fn write_all(&self, bytes: &[u8]) -> Result<(), Failure> {
        let written = match self.0.as_ref() {
            Some(mut file) => file.write_all(bytes),
            None => io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()),
        };
        written.map_err(|error| {
            if error.kind() == io::ErrorKind::BrokenPipe { Failure::Closed } else { Failure::Other }
        })
    }

    pub fn read_at(&self, offset: usize, buffer: &mut [u8]) -> Option<usize> {
        self.0.as_ref()?.seek_read(buffer, offset as u64).ok()
    }

    pub fn length(&self) -> Option<usize> {
        Some(self.0.as_ref()?.metadata().ok()?.len() as usize)
    }

    pub fn sync(&self) -> Option<()> {
        self.0.as_ref()?.sync_all().ok()
    }
}

pub fn make_folder(path: &Path) {
    let _ = fs::create_dir(native(path));
}

pub fn rename(from: &Path, to: &Path) -> Option<()> {
    fs::rename(native(from), native(to)).ok()
}

pub fn remove(path: &Path) {
    let _ = fs::remove_file(native(path));
}

pub fn each_file(folder: &Path, mut visit: impl FnMut(&[u8])) -> Option<()> {
    let mut entries = fs::read_dir(native(folder)).ok()?;
    entries
        .try_for_each(|entry| entry.map(|entry| visit(entry.file_name().as_encoded_bytes())))
        .ok()
}

pub fn write_error(text: &[u8]) {
    let _ = io::stderr().write_all(text);
}

pub use std::process::id as process_id;

pub fn fresh_seed() -> u32 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().subsec_nanos()
}

pub fn input_is_terminal() -> bool {
    io::stdin().is_terminal()
}

pub fn take_screen() -> bool {
    let allow_escapes = |console: ConsoleMode| console.set_mode(console.mode()? | ESCAPES_OUT);
    io::stdout().is_terminal() && ConsoleMode::new().and_then(allow_escapes).is_ok()
}

pub fn screen_size() -> Option<(u16, u16)> {
    let last = ScreenBuffer::current().and_then(|screen| screen.info()).ok()?.terminal_size();
    Some((last.width as u16 + 1, last.height as u16 + 1))
}

/// A console gives all of a key's bytes at once, so nothing is worth a short wait.
pub fn read_input(buffer: &mut [u8], milliseconds: Option<u32>) -> Option<usize> {
    Some(if milliseconds.is_some() { 0 } else { io::stdin().read(buffer).unwrap_or(0) })
}

/// There is no telling, so news waits for the next key.
pub fn has_input(_: u32) -> bool {
    true
}

pub fn ignore_input_for(milliseconds: u32) {
    std::thread::sleep(Duration::from_millis(milliseconds.into()));
}

pub fn suspend() {}

pub struct Raw(Option<(ConsoleMode, u32)>);

impl Raw {
    pub fn new() -> Self {
        let make_raw = |console: ConsoleMode| {
            let before = console.mode()?;
            console.set_mode(before & !COOKED_INPUT | ESCAPES_IN).map(|()| (console, before))
        };
        Self(Handle::current_in_handle().map(ConsoleMode::from).and_then(make_raw).ok())
    }
}

impl Drop for Raw {
    fn drop(&mut self) {
        if let Some((console, before)) = &self.0 {
            let _ = console.set_mode(*before);
        }
    }
}
