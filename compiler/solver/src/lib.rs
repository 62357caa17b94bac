//! Finds a Talekiln world's wins and dead ends, or proves that there are none.
//!
//! Its stages, each using only those before it: `analysis` rules out what cannot happen or cannot
//! matter, `moves` plays the rest on the real engine, `search` and `proof` draw conclusions, and
//! `report` puts them into words. `docs/solver.md` says why each step is sound.

mod analysis;
mod budget;
mod doubt;
mod moves;
mod proof;
mod report;
mod search;
mod story;
mod study;
#[cfg(test)]
mod tests;
mod verdicts;

pub use budget::Budget;
pub use doubt::Doubt;
pub use report::{DeadEnd, Path, Unreached};
pub use verdicts::{Proof, Verdict, find_dead_ends, find_win};
