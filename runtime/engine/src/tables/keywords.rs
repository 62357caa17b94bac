//! Keyword commands: a trigger and the things that it is about, anywhere in a line.

use super::{ActionId, Code, DeedId, ObjectId, Slots, WordId};

#[derive(Debug)]
pub struct Keywords {
    /// Sorted by their words.
    pub phrases: &'static [Phrase],
    pub deeds: &'static [Deed],
    /// A line with a trigger in it is a keyword command, even if a pattern fits it.
    pub come_first: bool,
}

/// Some words that stand together, as a name or a trigger or both.
#[derive(Clone, Copy, Debug)]
pub struct Phrase {
    pub words: &'static [WordId],
    /// Sorted.
    pub things: &'static [ObjectId],
    pub deeds: &'static [DeedId],
}

/// What a trigger leads to: a rule with subjects, or a verb with at most one argument.
#[derive(Clone, Copy, Debug)]
pub struct Deed {
    pub action: ActionId,
    pub is_verb: bool,
    /// The verb's slot that takes the argument.
    pub argument: Slots,
    pub subjects: &'static [ObjectId],
    pub when: Code,
}
