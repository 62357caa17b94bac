//! The vocabulary, the pattern table and the actions that patterns lead to.

use core::hash::Hasher;

use phf_shared::{PhfEq, PhfHash};

use super::{ActionId, Code, Direction, Hook, ObjectId, WordId};

/// How many slots a command can have.
pub const SLOTS: usize = 3;

/// Every word that the world knows.
#[derive(Debug)]
pub struct Vocabulary {
    /// The tag map. Its keys are ids, compared through their spellings, so it holds no pointers.
    pub map: phf::Map<WordId, Sense>,
    /// All spellings in lower case, end to end.
    pub letters: &'static [u8],
    /// Where each word starts in `letters`, and where the last one ends.
    pub starts: &'static [u32],
    /// The world's letters beyond ASCII, as (upper, lower).
    pub cases: &'static [(char, char)],
    /// Who answers to each word, sorted. It covers only what can be named from afar.
    pub bearers: &'static [(WordId, ObjectId)],
    pub directions: &'static [WordId],
    /// 0 to 19, the tens from 20 to 90, hundred, thousand.
    pub numerals: &'static [WordId],
}

/// What a word means to the grammar. It may be a verb or part of a name as well.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sense {
    #[default]
    Plain,
    /// Skipped: "the", "please".
    Filler,
    /// Written with a full stop that does not end a command: "Mr."
    Abbreviation,
    And,
    Comma,
    Then,
    All,
    Except,
    Me,
    Pronoun(Pronoun),
    Direction(Direction),
    /// A number in digits.
    Digits,
    Number(u8),
    Hundred,
    Thousand,
    Ordinal(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pronoun {
    It,
    Him,
    Her,
    Them,
}

/// A word in lower case, as the tag map hashes it.
#[derive(Clone, Copy)]
pub struct Spelling<'a> {
    pub letters: &'a [u8],
    /// Where to find the spellings of the map's keys; not needed to build the map.
    pub vocabulary: Option<&'a Vocabulary>,
}

impl PartialEq for Spelling<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.letters == other.letters
    }
}

impl Eq for Spelling<'_> {}

impl PhfHash for Spelling<'_> {
    #[inline]
    fn phf_hash<H: Hasher>(&self, state: &mut H) {
        state.write(self.letters);
    }
}

impl PhfEq<Spelling<'_>> for WordId {
    #[inline]
    fn phf_eq(&self, typed: &Spelling<'_>) -> bool {
        typed.vocabulary.is_some_and(|known| known.spelling(*self).iter().eq(typed.letters))
    }
}

impl Vocabulary {
    #[inline]
    pub(crate) fn look_up(&self, letters: &[u8]) -> (WordId, Sense) {
        let found = self.map.get_entry(&Spelling { letters, vocabulary: Some(self) });
        found.map_or((WordId::UNKNOWN, Sense::Plain), |(word, sense)| (*word, *sense))
    }

    #[inline]
    pub fn spelling(&self, word: WordId) -> &'static [u8] {
        match self.starts.get(word.index()..word.index() + 2) {
            Some(&[start, end]) => self.letters.get(start as usize..end as usize).unwrap_or(&[]),
            _ => &[],
        }
    }

    /// The next object that answers to `word` from afar.
    pub(crate) fn bearer_after(&self, word: WordId, previous: ObjectId) -> ObjectId {
        let next = self.bearers.partition_point(|&entry| entry <= (word, previous));
        self.bearers
            .get(next)
            .filter(|entry| entry.0 == word)
            .map_or(ObjectId::NONE, |entry| entry.1)
    }
}

/// The pattern table, indexed by first word.
#[derive(Debug)]
pub struct Patterns {
    /// Where each first word's patterns start in `list`, and where the last one's end.
    pub by_word: &'static [u16],
    pub list: &'static [Pattern],
    pub pieces: &'static [Piece],
}

/// One wording of an action.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pattern {
    pub action: ActionId,
    /// Where the pieces after its first word start. They run to [`Piece::END`].
    pub pieces: u16,
}

/// A word or a slot of a pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Piece(pub u16);

impl Piece {
    pub const END: Self = Self(0);
    const SLOT: u16 = 1 << 15;
    const OR_NEXT: u16 = 1 << 14;
    /// Words used in patterns must have ids below this.
    pub const WORDS: usize = Self::OR_NEXT as usize;

    pub const fn of_slot(slot: usize) -> Self {
        Self(Self::SLOT | slot as u16)
    }

    /// With `or_next`, the following piece is another word that may stand in the same place.
    pub const fn of_word(word: WordId, or_next: bool) -> Self {
        Self(word.0 | if or_next { Self::OR_NEXT } else { 0 })
    }

    #[inline]
    pub(crate) fn slot(self) -> Option<usize> {
        (self.0 & Self::SLOT != 0).then_some(usize::from(self.0 & 3))
    }

    #[inline]
    pub(crate) fn word(self) -> WordId {
        WordId(self.0 & !Self::OR_NEXT)
    }

    /// Splits off the words that may stand first in `pieces`.
    #[inline]
    pub(crate) fn choices(pieces: &[Self]) -> (&[Self], &[Self]) {
        let more = pieces.iter().take_while(|piece| piece.0 & Self::OR_NEXT != 0).count();
        pieces.split_at_checked(more + 1).unwrap_or((pieces, &[]))
    }
}

impl Patterns {
    #[inline]
    pub(crate) fn starting_with(&self, word: WordId) -> &'static [Pattern] {
        match self.by_word.get(word.index()..word.index() + 2) {
            Some(&[start, end]) => self.list.get(start.into()..end.into()).unwrap_or(&[]),
            _ => &[],
        }
    }

    #[inline]
    pub(crate) fn pieces_of(&self, pattern: Pattern) -> &'static [Piece] {
        self.pieces.get(pattern.pieces.into()..).unwrap_or(&[])
    }

    pub(crate) fn is_verb(&self, word: WordId) -> bool {
        word != WordId::UNKNOWN && word.index() + 1 < self.by_word.len()
    }
}

/// What a command does.
#[derive(Clone, Copy, Debug)]
pub struct Action {
    pub slots: &'static [Slot],
    /// The rules about this action that name no particular object.
    pub hooks: &'static [Hook],
    /// Runs before any rule, to fill in slots or hand over to another action.
    pub prepare: Code,
    /// Checks reach, and takes implied steps.
    pub needs: Code,
    pub body: Code,
    /// The success line or, without a body, the reply when no rule applies.
    pub report: Code,
    /// Its fullest wording, for asking about what is missing.
    pub verb: WordId,
    pub pieces: u16,
    pub manner: Manner,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Manner: u8 {
        /// Outside the story: takes no turn, and `*` does not match it.
        const TIMELESS = 1;
        /// Still works when the story is over.
        const AFTER_ENDING = 1 << 1;
        /// Must be typed in full: never guessed from a typo, or repeated.
        const DELIBERATE = 1 << 2;
        /// Has no effect of its own.
        const IDLE = 1 << 3;
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub kind: SlotKind,
    /// Guessed or asked for even when the wording leaves it out.
    pub required: bool,
    /// The condition that makes a thing a likely choice.
    pub prefer: Code,
    /// The condition that makes a thing part of "all".
    pub all: Code,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SlotKind {
    /// A thing in scope.
    Thing,
    Anywhere,
    /// A room next door, or one already visited.
    Room,
    Number,
    Direction,
    /// The rest of the line.
    Text,
    /// Any words, up to the end of the command.
    Topic,
}

impl SlotKind {
    pub const fn is_object(self) -> bool {
        matches!(self, Self::Thing | Self::Anywhere | Self::Room)
    }
}

impl Action {
    pub const NONE: Self = Self {
        slots: &[],
        hooks: &[],
        prepare: Code::NONE,
        needs: Code::NONE,
        body: Code::NONE,
        report: Code::NONE,
        verb: WordId::UNKNOWN,
        pieces: 0,
        manner: Manner::empty(),
    };

    #[inline]
    pub(crate) fn slot(&self, slot: usize) -> &'static Slot {
        const NONE: Slot =
            Slot { kind: SlotKind::Number, required: false, prefer: Code::NONE, all: Code::NONE };
        self.slots.get(slot).unwrap_or(&NONE)
    }
}
