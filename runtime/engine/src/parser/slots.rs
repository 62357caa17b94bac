//! Works out what the words in each slot of a pattern stand for.

use super::words::read_number;
use super::{Command, Fault, Token, Words};
use crate::engine::{Engine, Span};
use crate::tables::{Extras, MOST_WORDS, Message, ObjectId, SLOTS, Sense, SlotKind, Slots, Tables};

/// How far a pattern is from fitting the tokens exactly.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    /// How many of its words were not typed.
    pub omitted: u8,
    /// How many tokens are left over.
    pub extra: u8,
}

/// A fault and how many slots made sense, or none if the pattern is not worth a complaint.
type Misfit = Option<(Fault, u8)>;

impl<W: Tables> Engine<'_, W> {
    /// Fills the slots of `self.act`. An empty one rules the pattern out, unless `lenient`.
    #[cfg_attr(not(small), inline(always))]
    pub(super) fn fill_slots(
        &mut self,
        command: &mut Command,
        words: &Words,
        shape: Shape,
        lenient: bool,
    ) -> Result<(), Misfit> {
        (command.wanted, command.twins, command.guessed) = ([1; SLOTS], Slots(0), Slots(0));
        (command.list, command.end) = (None, words.span.end);
        let worded = command.pattern.slots;
        let (mut fault, mut missing, mut filled) =
            (None, Slots(self.act.verb.required.0 & !worded.0), 0);
        // Last slot first, since "from the box" narrows what is taken.
        for slot in worded {
            match self.fill_slot(command, words, slot) {
                Ok(true) => filled += 1,
                Ok(false) if lenient => missing.set(slot, true),
                Ok(false) => return Err(None),
                Err(which @ Fault::Which { .. }) => {
                    filled += 1;
                    fault =
                        fault.filter(|fault| !matches!(fault, Fault::Which { .. })).or(Some(which));
                }
                Err(earlier) => fault = Some(earlier),
            }
        }
        if fault.is_none() && missing.0 == 0 && !lenient && !words.overflowed {
            return Ok(());
        }
        self.make_good(command, words, shape, fault, missing).map_err(|fault| Some((fault, filled)))
    }

    /// Settles what it can of a command that is unclear or unfinished.
    #[cold]
    fn make_good(
        &mut self,
        command: &mut Command,
        words: &Words,
        shape: Shape,
        fault: Option<Fault>,
        missing: Slots,
    ) -> Result<(), Fault> {
        let is_free =
            |slot: &crate::tables::Slot| matches!(slot.kind, SlotKind::Text | SlotKind::Topic);
        match fault {
            Some(fault @ (Fault::Words(..) | Fault::Value(..))) => return Err(fault),
            _ if shape.extra > 0 => {
                let all = words.all();
                return Err(Fault::Words(
                    Message::ExtraWords,
                    Span { start: all.end - shape.extra, ..all },
                ));
            }
            _ if words.overflowed && !self.act.verb.slots.iter().any(is_free) => {
                return Err(Fault::Value(Message::TooManyWords, MOST_WORDS as u16));
            }
            // What filled the earlier slots may settle it.
            Some(Fault::Which { slot, .. })
                if (0..slot.into()).any(|earlier| self.act.slot(earlier) != 0) =>
            {
                for slot in usize::from(slot)..SLOTS {
                    if command.pattern.slots.has(slot) {
                        self.fill_slot(command, words, slot)?;
                    }
                }
            }
            Some(question) => return Err(question),
            None if missing.0 == 0 && shape.omitted > 0 => {
                return Err(Fault::Words(Message::Unfinished, words.all()));
            }
            None => {}
        }
        for slot in (0..SLOTS).filter(|&slot| missing.has(slot)) {
            let guess = if W::MAY_USE.has_nouns() { self.guess(slot) } else { None };
            let guess = guess.ok_or(Fault::Missing { slot: slot as u8 })?;
            self.act.fill(slot, guess.object.value());
            command.names[slot] = Span::default();
            command.guessed.set(slot, true);
            command.twins.set(slot, guess.twins);
        }
        Ok(())
    }

    /// Gives false if nothing was typed for it.
    #[cfg_attr(not(small), inline(always))]
    fn fill_slot(
        &mut self,
        command: &mut Command,
        words: &Words,
        slot: usize,
    ) -> Result<bool, Fault> {
        let phrase = command.phrases[slot.min(SLOTS - 1)];
        let value = match (self.act.verb.slot(slot).kind, phrase.cut(&words.tokens)) {
            (kind @ (SlotKind::Text | SlotKind::Topic), _) => {
                match self.typed_text(command, words, kind, phrase) {
                    text if text.is_empty() => return Ok(false),
                    text => text.value(),
                }
            }
            (_, []) => return Ok(false),
            (SlotKind::Direction, [Token { sense: Sense::Direction(way), .. }]) => way.0.into(),
            (SlotKind::Direction, _) => return Err(Fault::Words(Message::NotADirection, phrase)),
            (SlotKind::Number, tokens) if W::MAY_USE.slot(SlotKind::Number) => {
                let number =
                    read_number(self.text, tokens).filter(|number| number.1 == tokens.len());
                number.ok_or(Fault::Words(Message::NotANumber, phrase))?.0
            }
            _ if W::MAY_USE.has_nouns() => {
                self.fill_object(command, &words.tokens, slot.min(SLOTS - 1))?.value()
            }
            _ => return Ok(false),
        };
        self.act.fill(slot, value);
        Ok(true)
    }

    #[cfg_attr(small, inline(never))]
    #[cfg_attr(not(small), inline(always))]
    fn fill_object(
        &mut self,
        command: &mut Command,
        tokens: &[Token],
        slot: usize,
    ) -> Result<ObjectId, Fault> {
        let phrase = command.phrases[slot.min(SLOTS - 1)];
        let found = self.noun(slot, tokens, phrase);
        let plain =
            found.is_ok_and(|noun| noun.wanted == 1 || !(noun.pick.rivals || noun.pick.twins));
        if !plain
            && self.world.has(Extras::LISTS)
            && self.check_list(slot, tokens, phrase, found.ok().map(|noun| noun.counted))?
        {
            command.list = Some(slot as u8);
            return Ok(ObjectId::NONE);
        }
        let noun = found?;
        if noun.pick.rivals && !noun.counted {
            return Err(noun.which(slot));
        }
        (command.wanted[slot.min(SLOTS - 1)], command.names[slot.min(SLOTS - 1)]) =
            (noun.wanted, noun.name);
        command.twins.set(slot, noun.pick.twins);
        Ok(noun.pick.object)
    }

    #[inline(never)]
    fn typed_text(
        &self,
        command: &mut Command,
        words: &Words,
        kind: SlotKind,
        phrase: Span,
    ) -> Span {
        let mut text = if kind == SlotKind::Text {
            self.free_text(words, phrase)
        } else {
            words.typed(phrase)
        };
        if words.overflowed && phrase.end == words.all().end {
            text.end = text.end.max(words.span.end);
        }
        command.end = command.end.max(text.end);
        text
    }

    /// All that was typed between the tokens around a phrase. At the end of a pattern, it runs
    /// to the end of the line.
    pub(super) fn free_text(&self, words: &Words, phrase: Span) -> Span {
        let before =
            usize::from(phrase.start).checked_sub(1).and_then(|index| words.tokens.get(index));
        let start = before.map_or(words.span.start, |token| token.span.end);
        let after = words.tokens.get(usize::from(phrase.end));
        let end = after.map_or(self.text.len() as u8, |token| token.span.start);
        // In "save. quit" and "save then quit", the command is over before any text.
        let stop = words.span.end;
        let is_word = self.text.get(usize::from(stop)).is_some_and(u8::is_ascii_alphabetic);
        if phrase.is_empty() && (stop == start || is_word) {
            return Span::default();
        }
        let typed = Span { start, end }.cut(self.text);
        let start = usize::from(start) + typed.len() - typed.trim_ascii_start().len();
        Span::new(start, start + typed.trim_ascii().len())
    }
}
