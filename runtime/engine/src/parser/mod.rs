//! From a typed line to actions.

mod command;
mod keywords;
mod lists;
mod notes;
mod nouns;
mod patterns;
mod questions;
mod scenes;
mod search;
mod slots;
mod twins;
mod typos;
mod words;

pub(crate) use words::{Token, Words};

use crate::engine::{Act, Span};
use crate::tables::{Message, ObjectId, Pattern, SLOTS, Slots};

/// A command that was understood.
#[derive(Clone, Copy)]
pub(crate) struct Command {
    act: Act,
    pattern: Pattern,
    /// The tokens that filled each slot.
    phrases: [Span; SLOTS],
    /// The same without any number or "all".
    names: [Span; SLOTS],
    /// How many of a pile each slot asks for.
    wanted: [i32; SLOTS],
    /// The slots whose thing has twins that might do better.
    twins: Slots,
    /// The slots that the parser filled by itself.
    guessed: Slots,
    /// The slot whose phrase is a list.
    list: Option<u8>,
    /// Where in the line it ends.
    end: u8,
}

impl Command {
    #[inline]
    fn new(actor: ObjectId) -> Self {
        let (phrases, none) = ([Span::default(); SLOTS], Slots(0));
        Self {
            act: Act::event(actor),
            pattern: Pattern::default(),
            phrases,
            names: phrases,
            wanted: [1; SLOTS],
            twins: none,
            guessed: none,
            list: None,
            end: 0,
        }
    }
}

/// Why a command was not understood.
#[derive(Clone, Copy)]
pub(crate) enum Fault {
    /// The message is about these tokens.
    Words(Message, Span),
    /// The message is about this value.
    Value(Message, u16),
    /// These tokens fit several things of this rank.
    Which {
        slot: u8,
        words: Span,
        rank: u8,
    },
    Missing {
        slot: u8,
    },
}
