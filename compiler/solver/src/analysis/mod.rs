//! Reads a world's code to learn what could ever happen, and what could affect an ending.
//!
//! It never decides that something can be done: only the real engine does that. It rules things
//! out, and so it must allow all that the engine can do.

mod actions;
mod control;
mod flow;
mod key;
mod model;
mod ops;
mod places;
mod possible;
mod relevance;
mod slice;
mod tasks;
mod trace;
mod uses;
mod values;

pub use flow::{from_the_start, spread};
pub use key::{Key, Keys};
pub use model::{Model, takes_time};
pub use possible::Possible;
pub use relevance::{Kept, Relevance};
pub use tasks::{Command, Task};
pub use trace::{Hint, Trace, Walker};
pub use uses::numbers_for;
pub use values::Values;
