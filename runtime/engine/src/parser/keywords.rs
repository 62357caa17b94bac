//! Understands a line by the triggers and names in it, whatever their order and company.

use core::ops::Range;

use arrayvec::ArrayVec;

use super::words::read_number;
use super::{Command, Words};
use crate::engine::{Act, Engine, Span};
use crate::tables::layout::LINE;
use crate::tables::{
    Cell, Deed, DeedId, ENDLESS, Manner, Message, ObjectId, Phrase, SLOTS, SlotKind, Tables,
    keyword,
};

const MOST_WORDS: usize = LINE.div_ceil(2);
const MOST_MENTIONS: usize = 32;

/// A bit for each of some words of the line.
type Cover = u128;

/// A phrase, where it was found.
#[derive(Clone, Copy)]
struct Mention {
    phrase: &'static Phrase,
    words: Span,
    typed: Span,
}

#[derive(Default)]
struct Mentions {
    /// All that there are, even inside one another.
    triggers: ArrayVec<Mention, MOST_MENTIONS>,
    /// Only the longest, where they overlap.
    names: ArrayVec<Mention, MOST_MENTIONS>,
    overflowed: bool,
}

/// Why a deed does not fit a line, from the least telling reason to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Misfit {
    Composite,
    Alone,
    Extraneous,
    Absent,
    Vague,
    Impossible,
    Ambiguous,
}

/// A misfit, and the words to blame.
type Refusal = (Misfit, Span);

impl Mention {
    fn cover(&self) -> Cover {
        (1 << self.words.end) - (1 << self.words.start)
    }

    fn names_any(&self, subjects: &[ObjectId]) -> bool {
        subjects.iter().any(|subject| self.phrase.things.binary_search(subject).is_ok())
    }
}

impl<W: Tables> Engine<'_, W> {
    /// Obeys or refuses a command, and gives where the next starts; or none, if it is one for the
    /// patterns. Where keywords come first, a full stop is just punctuation.
    #[inline(never)]
    pub(super) fn obey_keywords_from(&mut self, words: &Words) -> Option<usize> {
        let (mut span, mut next) = (words.span, words.next);
        if self.world.keywords.come_first {
            (span.end, next) = (self.text.len() as u8, self.text.len());
        }
        let mut is_obeyed = false;
        self.with_text(span.cut(self.text), &mut |engine| is_obeyed = engine.obey_keywords());
        is_obeyed.then_some(next)
    }

    #[inline(never)]
    pub(super) fn starts_with_trigger(&self) -> bool {
        self.find_mentions().triggers.first().is_some_and(|first| first.words.start == 0)
    }

    fn obey_keywords(&mut self) -> bool {
        let mentions = self.find_mentions();
        let Some(first) = mentions.triggers.first() else { return false };
        let (mut words, mut command) = (Words::new(), Command::new(ObjectId::PLAYER));
        words.read(&self.world.vocabulary, self.text, 0);
        let has_verb = words.tokens.first().is_some_and(|token| self.starts_command(token));
        if first.words.start > 0 && self.suits_a_pattern(&mut words) {
            return false;
        }
        let (message, value) = match self.choose_deed(&mentions) {
            _ if mentions.overflowed => (Message::TooManyWords, MOST_MENTIONS as i32),
            Ok(act) => {
                (command.act, command.end) = (act, self.text.len() as u8);
                command.pattern.slots = act.verb.objects;
                for slot in act.verb.objects {
                    command.wanted[slot.min(SLOTS - 1)] = self.how_many(&words, act.object(slot));
                }
                self.carry_out(&mut command, &Words::new());
                return true;
            }
            Err((Misfit::Alone, _)) if has_verb && !self.world.keywords.come_first => return false,
            Err((misfit, typed)) => (misfit.message(), typed.value()),
        };
        self.state.jot(Cell::Pending as usize, 0);
        self.halt(message, value);
        true
    }

    /// Even where keywords come first, they leave alone what the player says aloud.
    fn suits_a_pattern(&mut self, words: &mut Words) -> bool {
        let mut command = Command::new(ObjectId::PLAYER);
        let is_understood = self.parse(words, ObjectId::PLAYER, &mut command).is_ok();
        let verb = command.act.verb;
        let is_speech =
            verb.slots.iter().any(|slot| matches!(slot.kind, SlotKind::Text | SlotKind::Topic))
                && !verb.manner.contains(Manner::DELIBERATE);
        is_understood && (is_speech || !self.world.keywords.come_first)
    }

    /// How many of a pile the line asks for.
    fn how_many(&self, words: &Words, thing: ObjectId) -> i32 {
        let number =
            (0..words.tokens.len()).find_map(|at| read_number(self.text, words.tokens.get(at..)?));
        let unsaid = if self.is_plural(&words.tokens, thing) { ENDLESS } else { 1 };
        number.map_or(unsaid, |number| number.0.max(1))
    }

    fn find_mentions(&self) -> Mentions {
        let (vocabulary, phrases) = (&self.world.vocabulary, self.world.keywords.phrases);
        let mut words = ArrayVec::<_, MOST_WORDS>::new();
        let mut places = ArrayVec::<_, MOST_WORDS>::new();
        let mut from = 0;
        while let Some(Range { start, end }) = keyword(self.text, from) {
            let (place, folded) = (Span::new(start, end), self.text.get(start..end));
            let folded = folded.and_then(|typed| vocabulary.fold(typed));
            let word = folded.map_or_default(|word| vocabulary.look_up(&word).0);
            let _ = (words.try_push(word), places.try_push(place));
            from = end;
        }
        let (mut found, mut named_until) = (Mentions::default(), 0);
        for (start, (word, place)) in words.iter().zip(&places).enumerate() {
            let rest = words.get(start..).unwrap_or_default();
            let first = phrases.partition_point(|phrase| phrase.words.first() < Some(word));
            let alike = phrases.iter().skip(first).take_while(|phrase| phrase.words <= rest);
            let mut name = None;
            for phrase in alike.filter(|phrase| rest.starts_with(phrase.words)) {
                let end = start + phrase.words.len();
                let typed = Span { end: places.get(end - 1).unwrap_or(place).end, ..*place };
                let mention = Mention { phrase, words: Span::new(start, end), typed };
                if !phrase.deeds.is_empty() {
                    found.overflowed |= found.triggers.try_push(mention).is_err();
                }
                if !phrase.things.is_empty() {
                    name = Some(mention);
                }
            }
            if let Some(name) = name.filter(|_| start >= named_until) {
                named_until = name.words.end.into();
                found.overflowed |= found.names.try_push(name).is_err();
            }
        }
        found
    }

    /// Of the deeds that fit, one with a longer trigger wins, and then a rule over a verb.
    fn choose_deed(&mut self, mentions: &Mentions) -> Result<Act, Refusal> {
        let mut best = None::<((u32, bool), DeedId, Act)>;
        let (mut refusal, mut is_tied) = ((Misfit::Composite, Span::default()), false);
        for &id in mentions.triggers.iter().flat_map(|trigger| trigger.phrase.deeds) {
            let Some(deed) = self.world.keywords.deeds.get(id.index()) else { continue };
            match self.fit_deed(id, deed, mentions) {
                Ok(cover) => {
                    let rank = (cover.count_ones(), !deed.is_verb);
                    is_tied |= best.is_some_and(|best| best.0 == rank && best.1 != id);
                    if best.is_none_or(|best| rank > best.0) {
                        (best, is_tied) = (Some((rank, id, self.act)), false);
                    }
                }
                Err(reason) if reason.0 > refusal.0 => refusal = reason,
                Err(_) => {}
            }
        }
        match best {
            Some(_) if is_tied => Err((Misfit::Ambiguous, Span::default())),
            Some((_, _, act)) => Ok(act),
            None => Err(refusal),
        }
    }

    /// Leaves the action in `self.act`, and gives the words that its triggers cover.
    fn fit_deed(&mut self, id: DeedId, deed: &Deed, line: &Mentions) -> Result<Cover, Refusal> {
        let own = || line.triggers.iter().filter(|at| at.phrase.deeds.binary_search(&id).is_ok());
        let (trigger, cover) = (own().next().copied(), own().fold(0, |all, at| all | at.cover()));
        let typed = trigger.map_or_default(|trigger| trigger.typed);
        let mut others = line.names.iter().filter(|name| name.cover() & !cover != 0);
        let argument = others.clone().next().filter(|_| deed.argument.0 != 0);
        let belongs = |name: &Mention| {
            name.names_any(deed.subjects)
                || argument.is_some_and(|argument| argument.phrase.things == name.phrase.things)
        };
        let named = line.names.iter().filter(|name| belongs(name));
        let named = named.fold(0, |all, name| all | name.cover());
        let is_repeated = deed.is_verb && own().any(|at| at.typed.start >= typed.end);
        if is_repeated || line.triggers.iter().any(|at| at.cover() & (cover | named) == 0) {
            return Err((Misfit::Composite, typed));
        }
        let needs_name = deed.argument.0 != 0 || !deed.subjects.is_empty();
        if (needs_name && named == 0) || argument.is_some_and(|at| at.typed.start < typed.start) {
            return Err((Misfit::Alone, typed));
        }
        if let Some(stranger) = others.find(|name| !belongs(name)) {
            return Err((Misfit::Extraneous, stranger.typed));
        }
        self.act = Act::new(&self.world, deed.action, ObjectId::PLAYER, [0; SLOTS]);
        self.act.origin = self.state.room_of(ObjectId::PLAYER);
        for (slot, name) in deed.argument.zip(argument) {
            let thing = self.meant_by(slot, name).map_err(|misfit| (misfit, name.typed))?;
            self.act.fill(slot, thing.value());
        }
        if self.holds(deed.when) { Ok(cover) } else { Err((Misfit::Impossible, typed)) }
    }

    /// The one thing of this name that suits the slot best.
    fn meant_by(&mut self, slot: usize, name: &Mention) -> Result<ObjectId, Misfit> {
        let (wanted, here) = (self.act.verb.slot(slot), self.act.origin);
        let (mut best, mut is_tied) = (None::<(bool, ObjectId)>, false);
        for &thing in name.phrase.things {
            let is_known = match wanted.kind {
                SlotKind::Anywhere => true,
                SlotKind::Room => self.world.is_room(thing) && self.knows_room(here, thing),
                _ => !self.world.is_room(thing) && self.knows(ObjectId::PLAYER, thing),
            };
            if is_known {
                let suits = self.would_hold(wanted.prefer, slot, thing);
                is_tied |= best
                    .is_some_and(|best| best.0 == suits && !self.world.are_twins(best.1, thing));
                if best.is_none_or(|best| suits && !best.0) {
                    (best, is_tied) = (Some((suits, thing)), false);
                }
            }
        }
        if is_tied { Err(Misfit::Vague) } else { best.map(|best| best.1).ok_or(Misfit::Absent) }
    }
}

impl Misfit {
    fn message(self) -> Message {
        match self {
            Self::Composite => Message::Composite,
            Self::Alone => Message::TriggerAlone,
            Self::Extraneous => Message::Extraneous,
            Self::Absent => Message::NotHere,
            Self::Vague => Message::Vague,
            Self::Impossible => Message::Impossible,
            Self::Ambiguous => Message::Ambiguous,
        }
    }
}
