//! The moves that a player could make, played on the real engine.

mod menu;
mod player;
mod wording;

pub use menu::Menu;
pub use player::Player;
use smallvec::SmallVec;
use talekiln_engine::Attempt;
pub use wording::{is_understood, lines, type_out, wording};

/// One of the tasks that could affect an ending.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TaskId(pub usize);

/// One line's worth of play.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    pub task: TaskId,
    /// A command on each thing of a list; none in a scene.
    pub attempts: SmallVec<Attempt, 1>,
    /// The words in a slot for text, or the whole line in a scene.
    pub text: Box<str>,
}
