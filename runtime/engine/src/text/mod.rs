//! Turning things and numbers into prose.

mod listing;
mod names;
mod printer;
mod unpack;

pub(crate) use printer::{Hold, Printer};
