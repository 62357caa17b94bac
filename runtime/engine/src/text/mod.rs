//! Turning things and numbers into prose.

mod listing;
mod names;
mod printer;

pub(crate) use printer::{Hold, Printer};
