//! Plays a Talekiln world.
//!
//! The engine reads a [`World`] of static tables, keeps a game in one block of memory that the
//! caller owns, and writes to a [`Host`]. It has no allocator, no globals and no I/O.
//!
//! Its layers are `tables`, `state`, `text` and `run`, `save`, `parser`, `game`, and then `offers`,
//! `probe` and `company`. Each uses only those before it, with two exceptions: texts are code, so
//! `text` and `run` call each other, and `run/services.rs` is how code asks for any layer's work.
//! It is generic over [`Tables`], so that a baked world carries only the code that it uses.

#![no_std]
#![warn(missing_docs)]

mod company;
mod engine;
mod fallback;
mod game;
mod host;
mod offers;
mod parser;
mod probe;
mod run;
mod save;
mod state;
#[doc(hidden)]
pub mod tables;
mod text;

pub use game::{Game, Status};
#[doc(hidden)]
pub use host::LeastAfter;
pub use host::{Ending, Event, Host, SAVE_NAME, Saves, StorageError, Style};
#[doc(hidden)]
pub use probe::Attempt;
pub use save::{Verdict, checksum};
pub use tables::layout::LINE;
#[doc(inline)]
pub use tables::{Direction, Flags, Message, ObjectId, SavedVar, Tables, VarId, World};

/// Short cuts change no result, so a build for size leaves them out.
const SHORT_CUTS: bool = cfg!(not(small));
