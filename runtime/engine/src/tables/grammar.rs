//! The vocabulary, the pattern table and the actions that patterns lead to.

use crate::fallback::Fallback;
use phf_shared::ptrhash::get_index;

use super::{ActionId, Code, Direction, Lists, ObjectId, PatternId, WordId};

/// How many slots a command can have.
pub const SLOTS: usize = 3;

/// Asking after this many things is quicker than walking through scope.
pub const FEW: usize = 3;
pub const MANY: [ObjectId; FEW] = [ObjectId::SHARED; FEW];

/// So many bytes fit in one number.
pub const SHORT_WORD: usize = 8;

/// Every word that the world knows.
#[derive(Debug)]
pub struct Vocabulary {
    /// The tag map. Its keys are ids, compared through their spellings, so it holds no pointers.
    pub map: phf::Map<WordId, Sense>,
    /// For each entry of the map, its letters as one number if it is short. Only a short cut.
    pub short_words: &'static [u64],
    /// In lower case.
    pub spellings: Lists<u8>,
    /// For each length, the first verb that is at least that long; then the word after the last.
    pub verbs_by_length: &'static [WordId],
    /// The world's letters beyond ASCII, as (upper, lower).
    pub cases: &'static [(char, char)],
    /// Who answers to each word, sorted. It covers only what can be named from afar, and
    /// is only a short cut.
    pub bearers: &'static [(WordId, ObjectId)],
    /// For each word, the things that answer to it, or [`MANY`]. Only a short cut.
    pub namesakes: &'static [[ObjectId; FEW]],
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
    And,
    Comma,
    Then,
    /// Written with a full stop that does not end a command: "Mr."
    Abbreviation,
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

impl Vocabulary {
    /// The tag map's hash. `phf`'s own is SipHash, which costs more than the rest of a look-up
    /// and guards against a flooding that a fixed table cannot suffer.
    #[inline]
    pub fn hash(letters: &[u8], key: u64) -> u64 {
        letters.chunks(SHORT_WORD).map(Self::as_number).fold(key, Self::mix)
    }

    /// The last few letters of a word, which for a short one is all of them.
    #[inline]
    pub fn as_number(letters: &[u8]) -> u64 {
        letters.iter().fold(0, |number, &letter| number << 8 | u64::from(letter))
    }

    #[inline]
    pub(crate) fn mix(hash: u64, letters: u64) -> u64 {
        let product = (hash ^ letters).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        product ^ product >> 32
    }

    #[inline(always)]
    fn index_of(&self, hash: u64) -> usize {
        let phf::Map { key, pilots, remap, entries } = self.map;
        get_index(key, hash, pilots, remap, entries.len()) as usize
    }

    #[inline(never)]
    pub fn look_up(&self, letters: &[u8]) -> &'static (WordId, Sense) {
        let entry = self.map.entries.get(self.index_of(Self::hash(letters, self.map.key)));
        entry
            .filter(|entry| self.spelling(entry.0) == letters)
            .unwrap_or(&(WordId::UNKNOWN, Sense::Plain))
    }

    /// A quicker way to a short word, from [`Self::as_number`]. It may give none for a known one.
    #[inline(always)]
    pub(crate) fn look_up_short(&self, letters: u64) -> Option<&'static (WordId, Sense)> {
        let index = self.index_of(Self::mix(self.map.key, letters));
        self.map.entries.get(index).filter(|_| self.short_words.get(index) == Some(&letters))
    }

    #[inline]
    pub fn spelling(&self, word: WordId) -> &'static [u8] {
        self.spellings.get(word.index())
    }

    #[inline]
    pub(crate) fn namesakes(&self, word: WordId) -> Option<&'static [ObjectId; FEW]> {
        self.namesakes.get(word.index()).filter(|few| few[0] != MANY[0])
    }

    /// The first verb of this length, and the spellings of all of them.
    pub(crate) fn verbs_of_length(&self, length: usize) -> (WordId, &'static [u8]) {
        let Some(&[first, end]) = self.verbs_by_length.get(length..length + 2) else {
            return Default::default();
        };
        (first, self.spellings.joined(first.index(), end.index()))
    }

    /// The next object that might answer to `word` from afar.
    pub(crate) fn bearer_after(&self, word: WordId, previous: ObjectId) -> ObjectId {
        if self.bearers.is_empty() {
            return ObjectId(previous.0.wrapping_add(1));
        }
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
    pub by_word: Lists<PatternId>,
    pub list: &'static [Pattern],
    pub pieces: &'static [Piece],
}

/// One wording of an action.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pattern {
    pub action: ActionId,
    /// Where the pieces after its first word start. They run to [`Piece::END`].
    pub pieces: u16,
    /// How many words a command that fits it exactly can have.
    pub fewest: u8,
    pub most: u8,
    pub slots: Slots,
    /// How many words of its own it has, after the first.
    pub words: u8,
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
        (self.0 & Self::SLOT != 0).then_some(usize::from(self.0 & 3).min(SLOTS - 1))
    }

    #[inline]
    pub(crate) fn word(self) -> WordId {
        WordId(self.0 & !Self::OR_NEXT)
    }

    /// Whether `word` is one of those that may stand first in `pieces`, and what follows them.
    #[inline]
    pub(crate) fn choose(mut pieces: &[Self], word: WordId) -> (bool, &[Self]) {
        let mut is_there = false;
        while let [piece, rest @ ..] = pieces {
            (is_there, pieces) = (is_there | (piece.word() == word), rest);
            if piece.0 & Self::OR_NEXT == 0 {
                break;
            }
        }
        (is_there, pieces)
    }
}

impl Patterns {
    #[inline]
    pub(crate) fn starting_with(
        &self,
        word: WordId,
    ) -> impl Iterator<Item = &'static Pattern> + use<> {
        let list = self.list;
        self.by_word.get(word.index()).iter().map_while(move |id| list.get(id.index()))
    }

    #[inline]
    pub(crate) fn pieces_of(&self, pattern: Pattern) -> &'static [Piece] {
        self.pieces.get(pattern.pieces.into()..).or_rarely(&[])
    }

    pub(crate) fn is_verb(&self, word: WordId) -> bool {
        word != WordId::UNKNOWN && word.index() + 1 < self.by_word.starts.len()
    }
}

/// What a command does.
#[derive(Clone, Copy, Debug)]
pub struct Action {
    pub slots: &'static [Slot; SLOTS],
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
    /// The slots that hold a room or a thing.
    pub objects: Slots,
    /// Those that are guessed or asked for even when the wording leaves them out.
    pub required: Slots,
    /// Those that `needs` is about. It has nothing to do while they are near, or in hand.
    pub reached: Slots,
    pub held: Slots,
}

/// A bit for each of some slots. As an iterator, it gives the last first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Slots(pub u8);

impl Slots {
    #[inline]
    pub(crate) fn has(self, slot: usize) -> bool {
        self.0 >> slot & 1 != 0
    }

    #[inline]
    pub fn set(&mut self, slot: usize, on: bool) {
        self.0 |= u8::from(on) << slot;
    }

    #[inline]
    pub(crate) fn remove(&mut self, slot: usize) {
        self.0 &= !(1 << slot);
    }
}

impl Iterator for Slots {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        let last = self.0.checked_ilog2()? as usize;
        self.remove(last);
        Some(last)
    }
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
        /// Some rule could be about it.
        const RULED = 1 << 4;
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub kind: SlotKind,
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

impl Slot {
    /// Fills the places that an action does not use.
    pub const NONE: Self = Self { kind: SlotKind::Number, prefer: Code::NONE, all: Code::NONE };
}

impl SlotKind {
    pub const fn is_object(self) -> bool {
        matches!(self, Self::Thing | Self::Anywhere | Self::Room)
    }
}

impl Action {
    pub const NONE: Self = Self {
        slots: &[Slot::NONE; SLOTS],
        prepare: Code::NONE,
        needs: Code::NONE,
        body: Code::NONE,
        report: Code::NONE,
        verb: WordId::UNKNOWN,
        pieces: 0,
        manner: Manner::empty(),
        objects: Slots(0),
        required: Slots(0),
        reached: Slots(0),
        held: Slots(0),
    };

    #[inline]
    pub(crate) fn slot(&self, slot: usize) -> &'static Slot {
        self.slots.get(slot).or_rarely(&Slot::NONE)
    }
}
