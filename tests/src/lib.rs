//! What the tests and benchmarks share: a game in memory, and the formats that drive one.

#[cfg(unix)]
pub mod board;
pub mod browser;
pub mod builds;
pub mod callgrind;
pub mod cases;
pub mod fuzz;
pub mod locks;
pub mod programs;
pub mod server;
mod session;

pub use session::{Session, compile};
