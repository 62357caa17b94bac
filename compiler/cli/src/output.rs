//! All that the command prints. No text can give a terminal orders, and no failure panics.

use std::io::{self, ErrorKind, Write};
use std::sync::OnceLock;

use clap::builder::styling::Style;
use talekiln_server::is_unprintable;

static FAILURE: OnceLock<io::Error> = OnceLock::new();

/// A line of results, on standard output.
macro_rules! out {
    ($($format:tt)*) => { $crate::output::write(Default::default(), &(format!($($format)*) + "\n")) };
}

/// A line about the work, on standard error.
macro_rules! note {
    ($($format:tt)*) => { $crate::output::note_styled(&($crate::output::printable(&format!($($format)*)) + "\n")) };
}

pub(crate) use {note, out};

pub fn printable(text: &str) -> String {
    text.replace(|letter| is_unprintable(letter) && !"\n\t".contains(letter), "\u{FFFD}")
}

pub fn write(style: Style, text: &str) {
    if let Err(error) = write!(anstream::stdout(), "{style}{}{style:#}", printable(text)) {
        let _ = FAILURE.set(error);
    }
}

/// For text whose escapes are all our own. If it fails, there is nowhere to say so.
pub fn note_styled(text: &str) {
    let _ = anstream::stderr().write_all(text.as_bytes());
}

/// Why some results were not written. A reader who has had enough is no failure.
pub fn failure() -> Option<&'static io::Error> {
    FAILURE.get().filter(|error| error.kind() != ErrorKind::BrokenPipe)
}
