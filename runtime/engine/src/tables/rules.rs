//! Rules, and the variables that they work on.

use super::{ActionId, Code, Lists, ObjectId, RuleId, VarId};

/// When a rule runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    Before,
    Instead,
    After,
    Leave,
    Enter,
    Start,
    EveryTurn,
}

#[derive(Clone, Copy, Debug)]
pub struct Rule {
    pub phase: Phase,
    pub voice: Voice,
    /// It is about someone other than the player, so it runs even if they would not obey.
    pub answers_orders: bool,
    /// The trigger's slots and places, and then the author's condition.
    pub when: Code,
    pub body: Code,
}

/// How a rule's text relates to the stock success line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Voice {
    Silent,
    Adds,
    Replaces,
}

/// Files a rule under an object or an action.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Hook(pub RuleId, pub ActionId);

/// An every-turn rule or a timer. It sleeps, at no cost, while its gate is false.
#[derive(Clone, Copy, Debug)]
pub struct Daemon {
    pub rule: RuleId,
    /// What stands in the rule's slot, if it runs for each of a kind.
    pub subject: ObjectId,
    pub gate: Code,
}

/// The daemons, and the cells that their gates read.
#[derive(Debug)]
pub struct Agenda {
    pub daemons: &'static [Daemon],
    /// A bit for each cell that is in `watchers`.
    pub watched: &'static [u8],
    /// (cell, daemon), sorted.
    pub watchers: &'static [(u32, u16)],
}

/// A variable that some objects have. Theirs lie side by side, in the owners' order.
#[derive(Clone, Copy, Debug)]
pub struct Property {
    pub owners: &'static [ObjectId],
    pub first: VarId,
}

/// The names under which a save stores things. They outlast edits; indices do not.
#[derive(Debug)]
pub struct SaveKeys {
    /// Each object's id.
    pub objects: &'static [Code],
    pub objects_by_id: &'static [ObjectId],
    /// Sorted by name.
    pub vars: &'static [SavedVar],
    /// The texts that variables can hold.
    pub words: Lists<Code>,
    /// No save has more bytes than this.
    pub largest_save: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct SavedVar {
    pub name: Code,
    pub var: VarId,
    pub kind: VarKind,
}

#[derive(Clone, Copy, Debug)]
pub enum VarKind {
    Bool,
    Number,
    Object,
    /// A text from this list of [`SaveKeys::words`].
    Word(u16),
    /// Which variant of a text comes next. Losing one is not worth a mention.
    Variant,
}
