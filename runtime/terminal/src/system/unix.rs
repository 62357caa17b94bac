//! Files and the terminal, on Unix.

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fd::{AsFd, BorrowedFd, OwnedFd};
use rustix::fs::{self, Mode, OFlags};
use rustix::io::Errno;
use rustix::process::Signal;

use rustix::termios::{self, InputModes, LocalModes, OptionalActions, SpecialCodeIndex, Termios};

use crate::files::Path;

/// The variable and the path below it where programs keep their data.
pub const DATA: (&str, &str) = (
    "HOME",
    if cfg!(target_os = "macos") { "/Library/Application Support" } else { "/.local/share" },
);
pub const STOP_SIGNALS: [Signal; 4] = [Signal::HUP, Signal::INT, Signal::QUIT, Signal::TERM];

#[derive(Clone, Copy)]
pub enum Failure {
    /// Nobody is reading.
    Closed,
    Other,
}

const STDIN: BorrowedFd = standard(0);

#[allow(unsafe_code)]
const fn standard(stream: i32) -> BorrowedFd<'static> {
    // SAFETY: the three standard streams are never closed. Only std could vouch for that.
    unsafe { BorrowedFd::borrow_raw(stream) }
}

pub struct File(Option<OwnedFd>);

fn open(path: &Path, flags: OFlags) -> Option<OwnedFd> {
    fs::open(path.as_c_str(), flags | OFlags::CLOEXEC, Mode::RUSR | Mode::WUSR).ok()
}

impl File {
    pub const STDOUT: Self = Self(None);

    pub fn open(path: &Path) -> Option<Self> {
        Some(Self(Some(open(path, OFlags::RDONLY)?)))
    }

    pub fn create(path: &Path, appends: bool) -> Option<Self> {
        let how = if appends { OFlags::APPEND } else { OFlags::TRUNC };
        Some(Self(Some(open(path, OFlags::WRONLY | OFlags::CREATE | how)?)))
    }

    fn descriptor(&self) -> BorrowedFd<'_> {
        self.0.as_ref().map_or(standard(1), AsFd::as_fd)
    }

    pub fn write_all(&self, mut bytes: &[u8]) -> Result<(), Failure> {
        while !bytes.is_empty() {
            match rustix::io::write(self.descriptor(), bytes) {
                Ok(written) => bytes = bytes.get(written..).unwrap_or(&[]),
                Err(Errno::INTR) => {}
                Err(Errno::PIPE) => return Err(Failure::Closed),
                Err(_) => return Err(Failure::Other),
            }
        }
        Ok(())
    }

    pub fn read_at(&self, offset: usize, buffer: &mut [u8]) -> Option<usize> {
        rustix::io::pread(self.descriptor(), buffer, offset as u64).ok()
    }

    pub fn length(&self) -> Option<usize> {
        fs::seek(self.descriptor(), fs::SeekFrom::End(0)).ok().map(|length| length as usize)
    }

    pub fn sync(&self) -> Option<()> {
        fs::fsync(self.descriptor()).ok()
    }
}

pub fn make_folder(path: &Path) {
    let _ = fs::mkdir(path.as_c_str(), Mode::RWXU);
}

pub fn rename(from: &Path, to: &Path) -> Option<()> {
    fs::rename(from.as_c_str(), to.as_c_str()).ok()
}

pub fn remove(path: &Path) {
    let _ = fs::unlink(path.as_c_str());
}

pub fn each_file(folder: &Path, mut visit: impl FnMut(&[u8])) -> Option<()> {
    // Only Linux can list a folder without allocating.
    #[cfg(target_os = "linux")]
    let mut buffer = [core::mem::MaybeUninit::uninit(); 2048];
    #[cfg(target_os = "linux")]
    let mut entries = fs::RawDir::new(open(folder, OFlags::DIRECTORY)?, &mut buffer);
    #[cfg(not(target_os = "linux"))]
    let mut entries = fs::Dir::new(open(folder, OFlags::DIRECTORY)?).ok()?;
    #[allow(clippy::while_let_on_iterator)] // Linux's is no iterator.
    while let Some(entry) = entries.next() {
        visit(entry.ok()?.file_name().to_bytes());
    }
    Some(())
}

pub fn write_error(text: &[u8]) {
    let _ = rustix::io::write(standard(2), text);
}

pub fn process_id() -> u32 {
    rustix::process::getpid().as_raw_pid() as u32
}

/// Differs from run to run.
pub fn fresh_seed() -> u32 {
    // Reading the clock would take more code than the time of the last key and the stack's place.
    let changed = fs::fstat(STDIN).map_or(0, |status| status.st_mtime as u32);
    changed ^ process_id() << 16 ^ (&raw const changed).addr() as u32
}

pub fn input_is_terminal() -> bool {
    termios::isatty(STDIN)
}

/// Says whether standard output is a terminal that takes escape codes.
pub fn take_screen() -> bool {
    termios::isatty(standard(1))
}

/// Columns and rows.
pub fn screen_size() -> Option<(u16, u16)> {
    termios::tcgetwinsize(standard(1)).ok().map(|size| (size.ws_col, size.ws_row))
}

fn after(milliseconds: u32) -> Timespec {
    Timespec {
        tv_sec: (milliseconds / 1000).into(),
        tv_nsec: (milliseconds % 1000 * 1_000_000).into(),
    }
}

/// Gives 0 at the end of the input or of the time, and none if a signal came first.
pub fn read_input(buffer: &mut [u8], milliseconds: Option<u32>) -> Option<usize> {
    // Unlike `read`, `poll` always returns when a signal arrives.
    match poll(&mut [PollFd::new(&STDIN, PollFlags::IN)], milliseconds.map(after).as_ref()) {
        Ok(0) => Some(0),
        Err(Errno::INTR) => None,
        _ => Some(rustix::io::read(STDIN, buffer).unwrap_or(0)),
    }
}

/// Waits this long at most.
pub fn has_input(milliseconds: u32) -> bool {
    poll(&mut [PollFd::new(&STDIN, PollFlags::IN)], Some(&after(milliseconds))) == Ok(1)
}

/// Lets time pass, and drops whatever is typed meanwhile. A signal cuts it short.
pub fn ignore_input_for(milliseconds: u32) {
    let _ = poll(&mut [], Some(&after(milliseconds)));
    let _ = termios::tcflush(STDIN, termios::QueueSelector::IFlush);
}

pub fn suspend() {
    let _ = rustix::process::kill_current_process_group(Signal::TSTP);
}

/// Takes keys one at a time, unechoed, for as long as it lives.
pub struct Raw(Option<Termios>);

impl Raw {
    pub fn new() -> Self {
        let before = termios::tcgetattr(STDIN).ok();
        if let Some(mut raw) = before.clone() {
            raw.local_modes -=
                LocalModes::ICANON | LocalModes::ECHO | LocalModes::ISIG | LocalModes::IEXTEN;
            raw.input_modes -= InputModes::IXON;
            raw.special_codes[SpecialCodeIndex::VMIN] = 1;
            raw.special_codes[SpecialCodeIndex::VTIME] = 0;
            let _ = termios::tcsetattr(STDIN, OptionalActions::Drain, &raw);
        }
        Self(before)
    }
}

impl Drop for Raw {
    fn drop(&mut self) {
        if let Some(before) = &self.0 {
            let _ = termios::tcsetattr(STDIN, OptionalActions::Drain, before);
        }
    }
}
