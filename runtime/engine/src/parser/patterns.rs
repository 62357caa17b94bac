//! Matches a command's words against the patterns that start with its first.
//!
//! The first round tries only the ways in which a pattern fits exactly. If none works, the second
//! tries patterns that are cut short or overrun, to guess, ask or explain.

use super::slots::Shape;
use super::{Command, Fault, Token, Words};
use crate::engine::{Act, Engine, Span};
use crate::tables::{MOST_WORDS, Message, ObjectId, Piece, SLOTS, Sense, Tables, WordId};

struct Attempt<'a> {
    words: &'a Words,
    command: &'a mut Command,
    actor: ObjectId,
    has_verb: bool,
    /// The patterns being tried have no verb.
    bare: bool,
    lenient: bool,
    /// The most telling failure so far, and how telling it is.
    failure: Option<Failure>,
    score: Score,
}

/// A fault, with as much of the command as was understood.
struct Failure {
    fault: Fault,
    command: Command,
}

/// Words matched, slots filled, the kind of fault, and the words not left out.
type Score = [u8; 4];

// How telling each kind of fault is, when all else is equal.
const WRONG_KIND: u8 = 0;
const LEFT_OVER: u8 = 1;
const NOT_FOUND: u8 = 2;
const MISSING: u8 = 3;

impl<W: Tables> Engine<'_, W> {
    /// Fills in `command`. May end `words` early, where "and" or a comma comes before a verb.
    #[cfg_attr(not(small), inline(always))]
    pub(super) fn parse(
        &mut self,
        words: &mut Words,
        actor: ObjectId,
        command: &mut Command,
    ) -> Result<(), Fault> {
        let mut second = if words.has_joint { self.second_command(words) } else { None };
        loop {
            match (self.parse_whole(words, actor, command, second.is_none()), second.take()) {
                (Err(Fault::Words(..) | Fault::Value(..)), Some(second)) => {
                    words.end_before(second)
                }
                (parsed, _) => return parsed,
            }
        }
    }

    #[cold]
    fn second_command(&self, words: &Words) -> Option<usize> {
        words.tokens.first().filter(|first| self.starts_command(first))?;
        let mut pairs = words.tokens.windows(2);
        Some(1 + pairs.position(|pair| pair[0].is_joint() && self.starts_command(&pair[1]))?)
    }

    pub(super) fn starts_command(&self, token: &Token) -> bool {
        self.world.patterns.is_verb(token.word) || matches!(token.sense, Sense::Direction(_))
    }

    /// On a fault, `command` is as much as was understood.
    #[cfg_attr(not(small), inline(always))]
    fn parse_whole(
        &mut self,
        words: &Words,
        actor: ObjectId,
        command: &mut Command,
        explain: bool,
    ) -> Result<(), Fault> {
        let verb = words.tokens.first().map_or_default(|token| token.word);
        let has_verb = self.world.patterns.is_verb(verb);
        let mut attempt = Attempt {
            words,
            command,
            actor,
            has_verb,
            bare: false,
            lenient: false,
            failure: None,
            score: [0; 4],
        };
        if has_verb && self.try_patterns(&mut attempt, verb) && attempt.failure.is_none() {
            return Ok(());
        }
        self.parse_further(attempt, has_verb.then_some(verb), explain)
    }

    #[cold]
    fn parse_further(
        &mut self,
        mut attempt: Attempt,
        verb: Option<WordId>,
        explain: bool,
    ) -> Result<(), Fault> {
        let words = attempt.words;
        let mut settled =
            matches!(attempt.failure, Some(Failure { fault: Fault::Which { .. }, .. }))
                || self.try_more_patterns(&mut attempt, WordId::UNKNOWN);
        if let Some(verb) = verb.filter(|_| !settled && explain && !words.overflowed) {
            attempt.lenient = true;
            settled = self.try_more_patterns(&mut attempt, verb);
        }
        let (fault, command) =
            match (&attempt.failure, words.tokens.first().map(|token| token.sense)) {
                (None, _) if settled => return Ok(()),
                _ if words.overflowed => {
                    (Fault::Value(Message::TooManyWords, MOST_WORDS as u16), None)
                }
                (Some(failure), _) => (failure.fault, Some(&failure.command)),
                (_, Some(Sense::Direction(_))) => {
                    (Fault::Words(Message::ExtraWords, Span { start: 1, ..words.all() }), None)
                }
                _ => (Fault::Words(Message::UnknownVerb, Span::new(0, 1)), None),
            };
        match command {
            Some(command) => *attempt.command = *command,
            None => attempt.command.act = Act::event(attempt.actor),
        }
        Err(fault)
    }

    /// Says whether the search is over: the command was understood, or a question is due.
    #[cfg_attr(not(small), inline(always))]
    fn try_patterns(&mut self, attempt: &mut Attempt, first: WordId) -> bool {
        let world = self.world;
        let (patterns, typed) = (&world.patterns, attempt.words.tokens.len() as u8);
        for pattern in patterns.starting_with(first) {
            if attempt.lenient || (pattern.fewest <= typed && typed <= pattern.most) {
                (attempt.command.pattern, attempt.command.phrases) =
                    (*pattern, [Span::default(); SLOTS]);
                if self.lay(
                    attempt,
                    patterns.pieces_of(*pattern),
                    usize::from(first != WordId::UNKNOWN),
                ) {
                    return true;
                }
            }
        }
        false
    }

    #[inline(never)]
    fn try_more_patterns(&mut self, attempt: &mut Attempt, first: WordId) -> bool {
        attempt.bare = first == WordId::UNKNOWN;
        self.try_patterns(attempt, first)
    }

    /// Lays the rest of a pattern over the tokens from `at` on, in every way that it fits.
    #[cfg_attr(not(small), inline(always))]
    fn lay(&mut self, attempt: &mut Attempt, mut pieces: &[Piece], mut at: usize) -> bool {
        let (tokens, mut omitted) = (&attempt.words.tokens[..], 0);
        while let [piece, rest @ ..] = pieces
            && *piece != Piece::END
        {
            if let Some(slot) = piece.slot() {
                if at < tokens.len()
                    && rest.first() != Some(&Piece::END)
                    && self.lay_shorter(attempt, slot, rest, at)
                {
                    return true;
                }
                attempt.command.phrases[slot] = Span::new(at, tokens.len());
                (at, pieces) = (tokens.len(), rest);
                continue;
            }
            let is_there;
            (is_there, pieces) =
                Piece::choose(pieces, tokens.get(at).map_or_default(|token| token.word));
            match is_there {
                true => at += 1,
                false if attempt.lenient && at == tokens.len() => omitted += 1,
                false => return false,
            }
        }
        let shape = Shape { omitted, extra: (tokens.len() - at) as u8 };
        (attempt.lenient || shape.extra == 0) && self.consider(attempt, shape)
    }

    /// Tries each place before the last token at which a slot could end.
    #[inline(never)]
    fn lay_shorter(
        &mut self,
        attempt: &mut Attempt,
        slot: usize,
        rest: &[Piece],
        at: usize,
    ) -> bool {
        (at + usize::from(!attempt.lenient)..attempt.words.tokens.len()).any(|end| {
            attempt.command.phrases[slot.min(SLOTS - 1)] = Span::new(at, end);
            self.lay(attempt, rest, end)
        })
    }

    #[cfg_attr(small, inline(never))]
    #[cfg_attr(not(small), inline(always))]
    fn consider(&mut self, attempt: &mut Attempt, shape: Shape) -> bool {
        if attempt.lenient && !attempt.could_tell_more(shape) {
            return false;
        }
        self.act = Act::new(&self.world, attempt.command.pattern.action, attempt.actor, [0; SLOTS]);
        let result = self.fill_slots(attempt.command, attempt.words, shape, attempt.lenient);
        attempt.command.act = self.act;
        match result {
            Ok(()) => {
                attempt.failure = None;
                true
            }
            Err(None) => false,
            Err(Some((fault, filled))) => attempt.note(fault, shape, filled),
        }
    }
}

impl Attempt<'_> {
    #[cold]
    fn could_tell_more(&self, shape: Shape) -> bool {
        let ([best, filled, telling, kept], matched) =
            (self.score, self.command.pattern.words - shape.omitted);
        // A later pattern that fits no better must not guess where an earlier one would ask.
        let is_asked = (best, telling) == (matched, MISSING) && !shape.omitted <= kept;
        matched >= best && !is_asked && (matched, 0, NOT_FOUND) != (best, filled, telling)
    }

    /// Keeps the fault if it is the most telling yet, and says whether it ends the search.
    #[cold]
    fn note(&mut self, fault: Fault, shape: Shape, filled: u8) -> bool {
        let telling = match fault {
            Fault::Missing { .. } | Fault::Which { .. } => MISSING,
            Fault::Words(Message::NotANumber | Message::NotADirection, _) => WRONG_KIND,
            Fault::Words(Message::ExtraWords | Message::Unfinished, _) => LEFT_OVER,
            // "X lamp now" is not about a room called "lamp now".
            Fault::Words(Message::UnknownPlace, _) if self.score[2] == LEFT_OVER => LEFT_OVER,
            _ => NOT_FOUND,
        };
        let matched = self.command.pattern.words - shape.omitted;
        let score = [matched, filled, telling, !shape.omitted];
        let is_question = matches!(fault, Fault::Which { .. }) && !self.lenient;
        // A pattern with no verb explains nothing, unless one of its words was typed and no verb was.
        if is_question || (score > self.score && (!self.bare || (matched > 0 && !self.has_verb))) {
            (self.failure, self.score) = (Some(Failure { fault, command: *self.command }), score);
        }
        is_question
    }
}
