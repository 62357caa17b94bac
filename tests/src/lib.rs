//! What the tests and benchmarks share: a game in memory, and the formats that drive one.

pub mod cases;
pub mod programs;
pub mod server;
mod session;

pub use session::{Memory, Session, compile};
