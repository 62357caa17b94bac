//! Plays a Talekiln world in a terminal or a pipe, on Unix.
//!
//! Only `process`, which reads the arguments and the environment, uses std or allocates.

#![no_std]

extern crate std;

mod console;
mod editor;
mod files;
mod input;
mod output;
mod process;
mod screen;
mod session;

pub use process::{Options, play, play_with};
pub use talekiln_engine::World;
