//! One noun phrase: a pronoun, or a name with perhaps a number before it.

use super::search::{Pick, Search};
use super::words::read_number;
use super::{Fault, Token};
use crate::engine::{Engine, Span};
use crate::tables::{ENDLESS, Extras, Message, ObjectId, Pronoun, Sense, SlotKind, Tables, Traits};

/// What a noun phrase came to.
#[derive(Clone, Copy)]
pub(super) struct Noun {
    pub pick: Pick,
    /// The tokens of the name alone.
    pub name: Span,
    /// How many were asked for. [`ENDLESS`] means all there are.
    pub wanted: i32,
    /// The player gave a number or "all", so any that fit will do.
    pub counted: bool,
}

impl Noun {
    fn exactly(object: ObjectId, wanted: i32) -> Self {
        Self { pick: Pick::only(object), name: Span::default(), wanted, counted: false }
    }

    pub fn which(&self, slot: usize) -> Fault {
        Fault::Which { slot: slot as u8, words: self.name, rank: self.pick.rank }
    }
}

impl<W: Tables> Engine<'_, W> {
    #[cfg_attr(not(small), inline(always))]
    pub(super) fn noun(
        &mut self,
        slot: usize,
        tokens: &[Token],
        phrase: Span,
    ) -> Result<Noun, Fault> {
        match self.named(slot, tokens, phrase) {
            Some(noun) => Ok(noun),
            None => self.qualified_noun(slot, tokens, phrase),
        }
    }

    /// Takes every word as part of a name, whatever else it might mean.
    #[cfg_attr(not(small), inline(always))]
    fn named(&mut self, slot: usize, tokens: &[Token], name: Span) -> Option<Noun> {
        let words = name.cut(tokens);
        let pick = self.pick(slot, words)?;
        let wanted = if self.is_plural(words, pick.object) { ENDLESS } else { 1 };
        Some(Noun { pick, name, wanted, counted: false })
    }

    #[cold]
    fn qualified_noun(
        &mut self,
        slot: usize,
        tokens: &[Token],
        phrase: Span,
    ) -> Result<Noun, Fault> {
        let words = phrase.cut(tokens);
        let (mut name, mut count, mut ordinal) = (phrase, None, None);
        if let Some(player) = self.player_named(words, phrase) {
            return player;
        }
        match words.first().map(|token| token.sense) {
            Some(Sense::Me) if words.len() == 1 => return Ok(Noun::exactly(ObjectId::PLAYER, 1)),
            Some(Sense::Pronoun(pronoun)) if words.len() == 1 => {
                return self.pronoun(slot, pronoun, phrase);
            }
            Some(Sense::Pronoun(Pronoun::Her)) => name.start += 1,
            Some(Sense::All) => (count, name.start) = (Some(ENDLESS), name.start + 1),
            Some(Sense::Ordinal(nth)) => (ordinal, name.start) = (Some(nth), name.start + 1),
            Some(Sense::Plain) => {}
            _ => {
                if let Some((number, used)) = read_number(self.text, words) {
                    (count, name.start) = (Some(number), name.start + used as u8);
                }
            }
        }
        // "The red one", and its answer spliced into a command: "the red one book".
        let ones = name.cut(tokens).iter().position(|token| token.sense == Sense::Number(1));
        if let Some(index @ 1..) = ones {
            name.end = name.start + index as u8;
        } else if ones.is_some() && ordinal.is_some() {
            name.start += 1;
        }
        // A number alone is about the pile that was last spoken of.
        let pile = self.antecedent(Pronoun::Them);
        let found = if name.is_empty()
            && count.is_some_and(|count| count != ENDLESS)
            && self.world.is(pile, Traits::PILE)
        {
            Some(self.pronoun(slot, Pronoun::Them, phrase)?)
        } else if name == phrase {
            None
        } else {
            self.named(slot, tokens, name)
        };
        let mut noun = found.ok_or_else(|| self.not_found(slot, tokens, phrase))?;
        if let Some(count) = count {
            if count <= 0 {
                return Err(Fault::Words(Message::NoneAtAll, phrase));
            }
            (noun.wanted, noun.counted) = (count, true);
        }
        let Some(nth) = ordinal else { return Ok(noun) };
        let search = self.search(slot, name.cut(tokens));
        let object = self.nth_choice(&search, noun.pick, nth.into());
        object
            .map(|object| Noun::exactly(object, 1))
            .ok_or(Fault::Words(Message::NoSuchChoice, phrase))
    }

    /// No player's name can take over a word that others need, such as "all" or "it".
    fn player_named(&mut self, words: &[Token], phrase: Span) -> Option<Result<Noun, Fault>> {
        let is_grammar = |token: &Token| {
            token.is_joint()
                || matches!(token.sense, Sense::All | Sense::Except | Sense::Me | Sense::Pronoun(_))
        };
        if !self.world.has(Extras::COMPANY) || words.iter().any(is_grammar) {
            return None;
        }
        match self.find_player(Span { end: words.last()?.span.end, ..words.first()?.span }) {
            Ok(player) => Some(Ok(Noun::exactly(player, 1))),
            Err(message) => Some(Err(Fault::Words(message?, phrase))),
        }
    }

    /// The player in sight whose name this is, or else the only one whose name has these words.
    fn find_player(&mut self, typed: Span) -> Result<ObjectId, Option<Message>> {
        let typed = str::from_utf8(typed.cut(self.text)).map_err(|_| None)?;
        let mut found = Err(None);
        for seat in self.world.seats.all() {
            if self.state.place(seat).is_some() && self.knows(self.act.actor, seat) {
                if self.state.is_called(seat, typed) {
                    return Ok(seat);
                } else if self.state.answers_to(seat, typed) {
                    found = if found == Err(None) { Ok(seat) } else { Err(Some(Message::Vague)) };
                }
            }
        }
        found
    }

    /// Counts among the names that a question would offer or, if there is one name, its twins.
    fn nth_choice(&mut self, search: &Search, pick: Pick, nth: usize) -> Option<ObjectId> {
        let (mut found, mut index) = (None, 0);
        let mut count = |object| {
            index += 1;
            if index == nth {
                found = Some(object);
            }
        };
        if pick.rivals {
            self.each_choice(search, pick.rank, &mut |_, object, _| count(object));
        } else {
            self.each_fit(search, &mut |_, object| count(object));
        }
        found
    }

    pub(super) fn each_fit(&mut self, search: &Search, visit: &mut dyn FnMut(&mut Self, ObjectId)) {
        let mut object = self.next_fit(search, ObjectId::NONE);
        while object.is_some() {
            visit(self, object);
            object = self.next_fit(search, object);
        }
    }

    /// Visits one thing of each name that has this rank, and says how many more are to come.
    pub(super) fn each_choice(
        &mut self,
        search: &Search,
        rank: u8,
        visit: &mut dyn FnMut(&mut Self, ObjectId, usize),
    ) {
        let mut left = 0_usize;
        self.each_fit(search, &mut |engine, object| {
            left += usize::from(engine.rank(search, object) == rank && engine.state.tally(object));
        });
        self.each_fit(search, &mut |engine, object| {
            if engine.rank(search, object) == rank && engine.state.take_tally(object) > 0 {
                left = left.saturating_sub(1);
                visit(engine, object, left);
            }
        });
    }

    /// Blames the words after a name if there is one, and otherwise the whole phrase.
    fn not_found(&mut self, slot: usize, tokens: &[Token], phrase: Span) -> Fault {
        for end in (phrase.start + 1..phrase.end).rev() {
            let words = Span { end, ..phrase }.cut(tokens);
            if self.pick(slot, words).is_some_and(|pick| self.is_named_by_noun(words, pick.object))
            {
                return Fault::Words(Message::ExtraWords, Span { start: end, ..phrase });
            }
        }
        let message = match self.act.verb.slot(slot).kind {
            SlotKind::Room => Message::UnknownPlace,
            SlotKind::Anywhere => Message::UnknownThing,
            _ => Message::NotHere,
        };
        Fault::Words(message, phrase)
    }

    fn pronoun(&mut self, slot: usize, pronoun: Pronoun, phrase: Span) -> Result<Noun, Fault> {
        let object = self.antecedent(pronoun);
        let kind = self.act.verb.slot(slot).kind;
        if !object.is_some() || kind == SlotKind::Room {
            Err(Fault::Words(Message::PronounUnset, phrase))
        } else if kind == SlotKind::Anywhere || self.knows(self.act.actor, object) {
            Ok(Noun::exactly(object, if pronoun == Pronoun::Them { ENDLESS } else { 1 }))
        } else {
            Err(Fault::Value(Message::PronounGone, object.0))
        }
    }
}
