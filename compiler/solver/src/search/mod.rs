//! Searches through the real game's states.

mod climb;
mod graph;
mod milestones;
mod shorten;
mod traps;

pub use climb::Climber;
pub use graph::{Graph, Limit};
pub use shorten::shorten;
pub use traps::{Trap, Traps};
