//! The reasons for a verdict of "unknown".

use std::fmt;

/// Something that a search did not cover exactly.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Doubt {
    Chance,
    /// One of the author's Rust functions, by name.
    Native(String),
    /// These two name the verb or scene.
    TypedNumber(String),
    TypedText(String),
    Pile(String),
    Lists,
    Company,
    Errand(String),
    /// The author's code looks or reaches outside the story, as by `undo()` or `it_means`.
    Session,
    /// A text that the engine prints unasked has effects.
    Aside,
    Tangle,
    Counter(String),
    Untypeable(String),
    Time,
    Memory,
}

impl fmt::Display for Doubt {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Chance => write!(out, "chance affects the outcome, and not every roll was tried"),
            Self::Native(name) => write!(
                out,
                "the Rust function `{name}` affects the outcome, and the tools cannot run it"
            ),
            Self::TypedNumber(verb) => {
                write!(out, "`{verb}` works with a typed number, and not every number was tried")
            }
            Self::TypedText(verb) => {
                write!(out, "`{verb}` listens for many typed words, and not every mix was tried")
            }
            Self::Pile(id) => {
                write!(out, "the pile `{id}` is large, and not every count was tried")
            }
            Self::Lists => write!(
                out,
                "time matters, and not every list of things that one turn can handle was tried"
            ),
            Self::Company => {
                write!(out, "other players could help or hinder, and the solver plays alone")
            }
            Self::Errand(id) => write!(
                out,
                "a chain of orders can send `{id}` on out of sight, and no such chain was tried"
            ),
            Self::Session => write!(
                out,
                "a rule looks or reaches outside the story, as with undo, saves, orders or pronouns"
            ),
            Self::Aside => {
                write!(out, "a message or an `appears` text changes the story when it is printed")
            }
            Self::Tangle => write!(out, "some rules start one another too deeply to follow"),
            Self::Counter(name) => write!(out, "`{name}` can count without end"),
            Self::Untypeable(command) => write!(out, "no wording was found for \"{command}\""),
            Self::Time => write!(out, "the time ran out"),
            Self::Memory => write!(out, "the memory ran out"),
        }
    }
}
