//! Scenes: a text and some choices, which stand in for the parser while they last.

use super::Code;

#[derive(Clone, Copy, Debug)]
pub struct Scene {
    /// Its key in saves.
    pub id: Code,
    pub text: Code,
    pub choices: &'static [Choice],
    /// What happens if no choice is open, and how many milliseconds it waits first.
    pub then: Code,
    pub delay: u32,
    /// A right first word with wrong words after it gets a reply of its own.
    pub has_parameters: bool,
}

/// One way to make a choice. A choice with several inputs has one of these for each.
#[derive(Clone, Copy, Debug)]
pub struct Choice {
    /// What it is called in the numbered list, if it is there.
    pub label: Code,
    pub form: InputForm,
    /// With single spaces: as written, and in lower case.
    pub input: Code,
    pub folded: Code,
    pub when: Code,
    pub body: Code,
}

/// How a line must match a choice's input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputForm {
    /// It is chosen by its number, or by words of its label, which are its input.
    Label,
    Whole,
    /// The input, and then anything.
    Prefix,
    /// The input, and then any more words.
    Command,
}
