//! Matches a command's words against the patterns that start with its first.
//!
//! The first round tries only the ways in which a pattern fits exactly. If none works, the second
//! tries patterns that are cut short or overrun, to guess, ask or explain.

use super::words::{MOST_WORDS, read_number};
use super::{Command, Failure, Fault, Token, Words};
use crate::engine::{Act, Engine, Span};
use crate::tables::{ActionId, Message, ObjectId, Piece, SLOTS, Sense, SlotKind, WordId};

/// One way of laying a pattern over the tokens.
#[derive(Clone, Copy, Default)]
struct Shape {
    phrases: [Span; SLOTS],
    /// A bit for each slot that the pattern has.
    slots: u8,
    /// How many of the pattern's words were typed, and how many were not.
    matched: u8,
    omitted: u8,
    /// Some slot is empty, or some word is missing or left over.
    inexact: bool,
    /// The first token that is left over.
    extra: Option<u8>,
}

struct Attempt<'a> {
    words: &'a Words,
    actor: ObjectId,
    action: ActionId,
    lenient: bool,
    /// The pattern has no verb, so it explains nothing unless one of its words was typed.
    bare: bool,
    command: Command,
    /// The most telling failure so far, and how telling it is.
    failure: Option<Failure>,
    score: [u8; 4],
}

// How telling each kind of fault is, when all else is equal.
const WRONG_KIND: u8 = 0;
const LEFT_OVER: u8 = 1;
const NOT_FOUND: u8 = 2;
const MISSING: u8 = 3;

impl Engine<'_> {
    /// May end `words` early, where "and" or a comma comes before another verb.
    pub(super) fn parse(&mut self, words: &mut Words, actor: ObjectId) -> Result<Command, Failure> {
        loop {
            let starts_command = |token: &Token| {
                self.world.patterns.is_verb(token.word)
                    || matches!(token.sense, Sense::Direction(_))
            };
            let second = words
                .tokens
                .windows(2)
                .position(|pair| pair[0].is_joint() && starts_command(&pair[1]));
            let second = second.filter(|_| words.tokens.first().is_some_and(starts_command));
            let parsed = self.parse_whole(words, actor, second.is_none());
            match (parsed, second) {
                (Err(Failure { fault: Fault::Words(..) | Fault::Value(..), .. }), Some(joint)) => {
                    words.end_before(joint + 1);
                }
                _ => return parsed,
            }
        }
    }

    #[inline]
    fn parse_whole(
        &mut self,
        words: &Words,
        actor: ObjectId,
        explain: bool,
    ) -> Result<Command, Failure> {
        let command = Command::new(Act::new(ActionId::EVENT, actor, [0; SLOTS]), words);
        let mut attempt = Attempt {
            words,
            actor,
            action: ActionId::EVENT,
            lenient: false,
            bare: false,
            command,
            failure: None,
            score: [0; 4],
        };
        let mut settled = self.try_patterns(&mut attempt);
        if !settled && explain && !words.overflowed {
            attempt.lenient = true;
            settled = self.try_patterns(&mut attempt);
        }
        let fault = match (attempt.failure, words.tokens.first().map(|token| token.sense)) {
            (None, _) if settled => return Ok(attempt.command),
            _ if words.overflowed => Fault::Value(Message::TooManyWords, MOST_WORDS as i32),
            (Some(failure), _) => return Err(failure),
            (_, Some(Sense::Direction(_))) => {
                Fault::Words(Message::ExtraWords, Span { start: 1, ..words.all() })
            }
            _ => Fault::Words(Message::UnknownVerb, Span::new(0, 1)),
        };
        Err(Failure { fault, command })
    }

    /// Says whether the search is over: the command was understood, or a question is due.
    fn try_patterns(&mut self, attempt: &mut Attempt) -> bool {
        let patterns = &self.world.patterns;
        let verb = attempt.words.tokens.first().map(|token| token.word).unwrap_or_default();
        for (first, at) in [(verb, 1), (WordId::UNKNOWN, 0)] {
            attempt.bare = at == 0;
            if first == WordId::UNKNOWN && (!attempt.bare || attempt.lenient) {
                continue;
            }
            for &pattern in patterns.starting_with(first) {
                attempt.action = pattern.action;
                if self.lay(attempt, patterns.pieces_of(pattern), at, Shape::default()) {
                    return true;
                }
            }
        }
        false
    }

    /// Lays the rest of a pattern over the tokens from `at` on, in every way that it fits.
    fn lay(
        &mut self,
        attempt: &mut Attempt,
        mut pieces: &[Piece],
        mut at: usize,
        mut shape: Shape,
    ) -> bool {
        let tokens = &attempt.words.tokens[..];
        while let Some(&piece) = pieces.first().filter(|&&piece| piece != Piece::END) {
            let (choices, rest) = Piece::choices(pieces);
            pieces = rest;
            let Some(slot) = piece.slot() else {
                match tokens.get(at) {
                    Some(token) if choices.iter().any(|choice| choice.word() == token.word) => {
                        (at, shape.matched) = (at + 1, shape.matched + 1);
                    }
                    None if attempt.lenient => {
                        (shape.inexact, shape.omitted) = (true, shape.omitted + 1)
                    }
                    _ => return false,
                }
                continue;
            };
            shape.slots |= 1 << slot;
            let is_last = rest.first() == Some(&Piece::END);
            let shortest = if is_last { tokens.len() } else { at + usize::from(!attempt.lenient) };
            for end in shortest..tokens.len() {
                let mut shorter = shape;
                shorter.fill(slot, at, end);
                if self.lay(attempt, rest, end, shorter) {
                    return true;
                }
            }
            shape.fill(slot, at, tokens.len());
            at = tokens.len();
        }
        if at < tokens.len() {
            (shape.inexact, shape.extra) = (true, Some(at as u8));
        }
        let hopeless = attempt.lenient
            && (shape.matched < attempt.score[0]
                || [shape.matched, 0, NOT_FOUND] == attempt.score[..3]);
        let inexact = shape.inexact || self.has_empty_slot(attempt, &shape);
        inexact == attempt.lenient && !hopeless && self.consider(attempt, &shape)
    }

    #[inline]
    fn has_empty_slot(&self, attempt: &Attempt, shape: &Shape) -> bool {
        let slots = self.world.action(attempt.action).slots.iter().zip(shape.phrases).enumerate();
        slots.into_iter().any(|(index, (slot, phrase))| {
            shape.slots >> index & 1 != 0
                && phrase.is_empty()
                && (slot.kind != SlotKind::Text || self.free_text(attempt.words, phrase).is_empty())
        })
    }

    fn consider(&mut self, attempt: &mut Attempt, shape: &Shape) -> bool {
        self.act = Act::new(attempt.action, attempt.actor, [0; SLOTS]);
        let mut command =
            Command { phrases: shape.phrases, ..Command::new(self.act, attempt.words) };
        let mut filled = 0;
        let result = self.fill_slots(&mut command, attempt.words, shape, &mut filled);
        command.act = self.act;
        let Err(fault) = result else {
            (attempt.command, attempt.failure) = (command, None);
            return true;
        };
        let telling = match fault {
            Fault::Missing { .. } | Fault::Which { .. } => MISSING,
            Fault::Words(Message::NotANumber | Message::NotADirection, _) => WRONG_KIND,
            Fault::Words(Message::ExtraWords | Message::Unfinished, _) => LEFT_OVER,
            _ => NOT_FOUND,
        };
        let score = [shape.matched, filled, telling, !shape.omitted];
        let is_question = matches!(fault, Fault::Which { .. }) && !attempt.lenient;
        if is_question || (score > attempt.score && (shape.matched > 0 || !attempt.bare)) {
            (attempt.failure, attempt.score) = (Some(Failure { fault, command }), score);
        }
        is_question
    }

    #[inline]
    fn fill_slots(
        &mut self,
        command: &mut Command,
        words: &Words,
        shape: &Shape,
        filled: &mut u8,
    ) -> Result<(), Fault> {
        let slots = self.world.action(self.act.action).slots;
        // Last slot first, since "from the box" narrows what is taken. The first fault is told.
        let (mut fault, mut question, mut missing) = (None, None, 0_u8);
        for (index, slot) in slots.iter().enumerate().rev() {
            match self.fill_slot(command, words, index, shape.slots >> index & 1 != 0) {
                Ok(true) => *filled += 1,
                Ok(false) => {
                    missing |= u8::from(slot.required || shape.slots >> index & 1 != 0) << index
                }
                Err(which @ Fault::Which { .. }) => {
                    (question, *filled) = (Some((index, which)), *filled + 1)
                }
                Err(other) => fault = Some(other),
            }
        }
        fault.map_or(Ok(()), Err)?;
        if let Some(start) = shape.extra {
            return Err(Fault::Words(Message::ExtraWords, Span { start, ..words.all() }));
        }
        if words.overflowed
            && !slots
                .last()
                .is_some_and(|slot| matches!(slot.kind, SlotKind::Text | SlotKind::Topic))
        {
            return Err(Fault::Value(Message::TooManyWords, MOST_WORDS as i32));
        }
        if let Some((first, which)) = question {
            // What filled the earlier slots may settle it.
            let earlier = (0..first).any(|slot| self.act.slot(slot) != 0);
            earlier.then_some(()).ok_or(which)?;
            for index in first..slots.len() {
                self.fill_slot(command, words, index, false)?;
            }
        }
        if missing == 0 && shape.omitted > 0 {
            return Err(Fault::Words(Message::Unfinished, words.all()));
        }
        while missing != 0 {
            let slot = missing.trailing_zeros() as u8;
            let guess = self.guess(slot.into()).ok_or(Fault::Missing { slot })?;
            self.act.fill(slot.into(), guess.object.value());
            command.guessed |= 1 << slot;
            command.twins |= u8::from(guess.twins) << slot;
            missing &= missing - 1;
        }
        Ok(())
    }

    /// Gives false if nothing was typed for it.
    fn fill_slot(
        &mut self,
        command: &mut Command,
        words: &Words,
        slot: usize,
        worded: bool,
    ) -> Result<bool, Fault> {
        let phrase = command.phrases.get(slot).copied().unwrap_or_default();
        let tokens = phrase.cut(&words.tokens);
        let value = match self.world.action(self.act.action).slot(slot).kind {
            SlotKind::Text if worded && !self.free_text(words, phrase).is_empty() => {
                let text = self.free_text(words, phrase);
                command.end = command.end.max(text.end);
                text.value()
            }
            _ if tokens.is_empty() => return Ok(false),
            SlotKind::Text | SlotKind::Topic => {
                let mut topic = words.typed(phrase);
                if words.overflowed {
                    topic.end = words.span.end;
                }
                topic.value()
            }
            SlotKind::Number => {
                let number =
                    read_number(self.text, tokens).filter(|number| number.1 == tokens.len());
                number.ok_or(Fault::Words(Message::NotANumber, phrase))?.0
            }
            SlotKind::Direction => match tokens {
                [Token { sense: Sense::Direction(direction), .. }] => direction.0.into(),
                _ => return Err(Fault::Words(Message::NotADirection, phrase)),
            },
            _ => self.fill_object(command, &words.tokens, slot, phrase)?.value(),
        };
        self.act.fill(slot, value);
        Ok(true)
    }

    #[inline]
    fn fill_object(
        &mut self,
        command: &mut Command,
        tokens: &[Token],
        slot: usize,
        phrase: Span,
    ) -> Result<ObjectId, Fault> {
        let found = self.noun(slot, tokens, phrase);
        let plain =
            found.is_ok_and(|noun| noun.wanted == 1 || !(noun.pick.rivals || noun.pick.twins));
        if !plain
            && let Some(lists) = self.world.parts.lists
            && (lists.check)(self, slot, tokens, phrase)?
        {
            command.list = Some(slot as u8);
            return Ok(ObjectId::NONE);
        }
        let noun = found?;
        if noun.pick.rivals && !noun.counted {
            return Err(noun.which(slot));
        }
        if let (Some(wanted), Some(name)) =
            (command.wanted.get_mut(slot), command.names.get_mut(slot))
        {
            (*wanted, *name) = (noun.wanted, noun.name);
        }
        command.twins |= u8::from(noun.pick.twins) << slot;
        Ok(noun.pick.object)
    }

    /// All that was typed between the tokens around a phrase. At the end of a pattern, it runs
    /// to the end of the line.
    fn free_text(&self, words: &Words, phrase: Span) -> Span {
        let before =
            usize::from(phrase.start).checked_sub(1).and_then(|index| words.tokens.get(index));
        let start = before.map_or(words.span.start, |token| token.span.end);
        let after = words.tokens.get(usize::from(phrase.end));
        let typed =
            Span { start, end: after.map_or(self.text.len() as u8, |token| token.span.start) }
                .cut(self.text);
        // In "save. quit" and "save then quit", the command is over before any text.
        let stop = words.span.end;
        let is_word = self.text.get(usize::from(stop)).is_some_and(u8::is_ascii_alphabetic);
        if phrase.is_empty() && (stop == start || is_word) {
            return Span::default();
        }
        let start = usize::from(start) + typed.len() - typed.trim_ascii_start().len();
        Span::new(start, start + typed.trim_ascii().len())
    }
}

impl Shape {
    #[inline]
    fn fill(&mut self, slot: usize, start: usize, end: usize) {
        if let Some(phrase) = self.phrases.get_mut(slot) {
            *phrase = Span::new(start, end);
        }
    }
}

impl Command {
    #[inline]
    fn new(act: Act, words: &Words) -> Self {
        let (phrases, end) = ([Span::default(); SLOTS], words.span.end);
        Self {
            act,
            phrases,
            names: phrases,
            wanted: [1; SLOTS],
            twins: 0,
            guessed: 0,
            list: None,
            end,
        }
    }
}
