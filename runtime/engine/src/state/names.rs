//! Players' names, which the world's vocabulary cannot know.

use arrayvec::ArrayString;

use super::State;
use super::seats::Shelf;
use crate::tables::{ObjectId, PLAYER_NAME, Tables, VARIANT_LETTERS, Vocabulary};

/// Letters, apostrophes, hyphens and single spaces. It is empty for the player at the keyboard.
#[derive(Clone, Copy, Default)]
pub(crate) struct Name(ArrayString<PLAYER_NAME>);

fn folded(text: &str) -> impl Iterator<Item = char> {
    let usual =
        |letter| VARIANT_LETTERS.iter().find(|pair| pair.0 == letter).map_or(letter, |pair| pair.1);
    text.chars().flat_map(char::to_lowercase).map(usual)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split([' ', '-']).filter(|word| !word.is_empty())
}

impl Name {
    /// Who sent a line, unless that is no name, and their command.
    pub fn split(line: &[u8]) -> (Option<Self>, &[u8]) {
        match line.iter().position(|&byte| byte == b':').and_then(|at| line.split_at_checked(at)) {
            Some((name, [_, command @ ..])) => (Self::read(name), command.trim_ascii()),
            _ => (Some(Self::default()), line),
        }
    }

    pub fn read(typed: &[u8]) -> Option<Self> {
        let (typed, mut name) = (str::from_utf8(typed).ok()?, Self::default());
        for word in typed.trim_start_matches('\u{feff}').split_whitespace() {
            name.0.try_push_str(if name.is_empty() { "" } else { " " }).ok()?;
            name.0.try_push_str(word).ok()?;
        }
        // Some keyboards send an accent after its letter.
        let is_sign = |sign| matches!(sign, ' ' | '-' | '\'' | '’' | '\u{300}'..='\u{36F}');
        let mut letters = name.0.chars().filter(|&letter| !is_sign(letter)).peekable();
        (letters.peek().is_some() && letters.all(char::is_alphabetic)).then_some(name)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn as_bytes(&self) -> &[u8] {
        self.0.as_bytes()
    }

    /// A hash that ignores case, and is never 0.
    pub fn key(&self) -> u16 {
        let hash = folded(&self.0).fold(0, |hash, letter| Vocabulary::mix(hash, letter.into()));
        ((hash >> 48) as u16).max(1)
    }
}

impl<W: Tables> State<'_, W> {
    pub fn name_in(&self, seat: ObjectId) -> &str {
        str::from_utf8(self.text_on(seat, Shelf::Name)).unwrap_or("")
    }

    pub fn seat_of(&self, name: &Name) -> Option<ObjectId> {
        let key = name.key();
        self.seat_keys()
            .find(|seat| seat.1 == key && self.is_called(seat.0, &name.0))
            .map(|seat| seat.0)
    }

    pub fn is_guest(&self) -> bool {
        !self.name_in(self.own_seat()).is_empty()
    }

    pub fn is_called(&self, seat: ObjectId, name: &str) -> bool {
        folded(self.name_in(seat)).eq(folded(name))
    }

    /// Whether each of these words is part of the player's name.
    pub fn answers_to(&self, seat: ObjectId, typed: &str) -> bool {
        let is_part = |word| words(self.name_in(seat)).any(|own| folded(own).eq(folded(word)));
        words(typed).next().is_some() && words(typed).all(is_part)
    }
}
