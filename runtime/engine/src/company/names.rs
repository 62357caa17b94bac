//! Players' names, which the world's vocabulary cannot know.

use arrayvec::ArrayString;

use crate::engine::{Engine, Span};
use crate::state::seats::{PLAYER_NAME, Shelf};
use crate::tables::{Message, ObjectId, Tables, Vocabulary};

/// Letters, apostrophes, hyphens and single spaces. It is empty for the player at the keyboard.
#[derive(Clone, Copy, Default)]
pub(crate) struct Name(ArrayString<PLAYER_NAME>);

fn folded(text: &str) -> impl Iterator<Item = char> {
    text.chars().flat_map(char::to_lowercase).map(|letter| match letter {
        '’' => '\'',
        'ς' => 'σ',
        other => other,
    })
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

impl<W: Tables> Engine<'_, W> {
    fn name_in(&self, seat: ObjectId) -> &str {
        str::from_utf8(self.state.text_on(seat, Shelf::Name)).unwrap_or("")
    }

    pub(super) fn seat_of(&self, name: &Name) -> Option<ObjectId> {
        let key = name.key();
        let is_theirs = |seat| folded(self.name_in(seat)).eq(folded(&name.0));
        self.state.seat_keys().find(|seat| seat.1 == key && is_theirs(seat.0)).map(|seat| seat.0)
    }

    pub(crate) fn is_guest(&self) -> bool {
        !self.name_in(self.state.own_seat()).is_empty()
    }

    pub(crate) fn print_player_name(&mut self, seat: ObjectId) {
        match ArrayString::<PLAYER_NAME>::from(self.name_in(seat)) {
            Ok(name) if !name.is_empty() => self.print(name.as_bytes()),
            _ => self.say(Message::Someone, 0, 0),
        }
    }

    /// The player in sight whose name this is, or else the only one whose name has these words.
    pub(crate) fn find_player(&mut self, typed: Span) -> Result<ObjectId, Option<Message>> {
        let typed = str::from_utf8(typed.cut(self.text)).map_err(|_| None)?;
        let mut found = Err(None);
        for seat in self.world.seats.all() {
            if self.state.place(seat).is_some() && self.knows(self.act.actor, seat) {
                let name = self.name_in(seat);
                let is_part = |word| words(name).any(|own| folded(own).eq(folded(word)));
                if folded(name).eq(folded(typed)) {
                    return Ok(seat);
                } else if words(typed).next().is_some() && words(typed).all(is_part) {
                    found = if found == Err(None) { Ok(seat) } else { Err(Some(Message::Vague)) };
                }
            }
        }
        found
    }
}
