//! Asks which thing, or for what is missing, and takes the answer.

use super::notes::{Awaits, Line, Note, splice};
use super::{Command, Fault, Words};
use crate::engine::{Engine, Span};
use crate::tables::{
    ActionId, Cell, Message, ObjectId, Pattern, Piece, SLOTS, Sense, SlotKind, Tables, Traits,
    WordId,
};

impl<W: Tables> Engine<'_, W> {
    #[inline(never)]
    pub(super) fn ask(&mut self, fault: Fault, command: &Command, words: &Words) {
        self.act = command.act;
        match fault {
            Fault::Which { slot, words: name, rank } => {
                // The answer goes in front of the name: "red" makes "take red book".
                let start = words.typed(name).start;
                self.keep_with_hole(Awaits::Choice, command, words, Span { start, end: start });
                let (search, mut first) = (self.search(slot.into(), name.cut(&words.tokens)), true);
                self.each_choice(&search, rank, &mut |engine, object, left| {
                    let position =
                        if core::mem::take(&mut first) { 0 } else { 1 + i32::from(left == 0) };
                    engine.say(Message::Which, object.value(), position);
                });
            }
            Fault::Missing { slot } => self.ask_for(slot.into(), command, words),
            _ => {}
        }
    }

    /// Writes the command out in full, and asks about the hole in it.
    fn ask_for(&mut self, missing: usize, command: &Command, words: &Words) {
        let (world, action) = (self.world, command.act.verb);
        let (mut line, mut hole) = (Line::new(), None);
        // A line that overflows loses its tail, and is then not understood.
        let push = |line: &mut Line, text: &[u8]| line.try_extend_from_slice(text).unwrap_or(());
        let (verb, mut pieces) = self.wording_for(missing, command, words);
        push(&mut line, world.vocabulary.spelling(verb));
        let mut end = line.len();
        while let Some(&piece) = pieces.first().filter(|&&piece| piece != Piece::END) {
            pieces = Piece::choose(pieces, WordId::UNKNOWN).1;
            push(&mut line, b" ");
            let Some(slot) = piece.slot() else {
                push(&mut line, world.vocabulary.spelling(piece.word()));
                continue;
            };
            let phrase = command.phrases.get(slot).copied().unwrap_or_default();
            let object = command.act.object(slot);
            let is_name =
                phrase.cut(&words.tokens).first().is_none_or(|token| token.sense == Sense::Plain);
            if slot == missing {
                hole = Some(line.len());
            } else if object.is_some() && is_name && !world.is(object, Traits::PROPER) {
                push(&mut line, world.literal(world.message(Message::The)));
            }
            if !phrase.is_empty() {
                push(&mut line, words.typed(phrase).cut(self.text));
            } else if object.is_some() {
                push(&mut line, world.name(object));
            } else if slot != missing {
                continue;
            }
            end = line.len();
        }
        line.truncate(end);
        let hole = hole.unwrap_or_else(|| {
            push(&mut line, b" ");
            line.len()
        });
        self.await_words(Awaits::Phrase, command, &line, Span::new(hole, hole));
        let message = match action.slot(missing).kind {
            SlotKind::Direction | SlotKind::Room => Message::AskWhere,
            SlotKind::Number => Message::AskNumber,
            _ => Message::AskThing,
        };
        self.quote(message, None, Span::new(0, hole.saturating_sub(1)).cut(&line));
    }

    /// The action's fullest wording, unless that has another gap before the missing slot.
    fn wording_for(
        &self,
        missing: usize,
        command: &Command,
        words: &Words,
    ) -> (WordId, &'static [Piece]) {
        let (patterns, action) = (&self.world.patterns, command.act.verb);
        let fullest = patterns.pieces_of(Pattern { pieces: action.pieces, ..command.pattern });
        let mut slots = fullest
            .iter()
            .take_while(|&&piece| piece != Piece::END)
            .filter_map(|piece| piece.slot());
        let gap = slots.find(|&slot| {
            command.phrases[slot.min(SLOTS - 1)].is_empty() && command.act.slot(slot) == 0
        });
        match words.tokens.first() {
            Some(typed) if gap != Some(missing) && !action.required.has(gap.unwrap_or(SLOTS)) => {
                (typed.word, patterns.pieces_of(command.pattern))
            }
            _ => (action.verb, fullest),
        }
    }

    /// If the line starts with an answer, finishes the command and gives where the rest starts.
    #[inline(never)]
    pub(crate) fn answer(&mut self) -> Option<usize> {
        let mut line = Line::new();
        let next = self.take_answer(&mut line)?;
        self.obey_text(&line, self.pending_actor());
        Some(next)
    }

    /// Writes out the whole command. It is apart so that its stack is free before that runs.
    #[inline(never)]
    fn take_answer(&mut self, line: &mut Line) -> Option<usize> {
        let awaits = self.state.header(Cell::Pending);
        if awaits == Awaits::Oops as u16 {
            return None;
        }
        self.state.jot(Cell::Pending as usize, 0);
        let (words, command) = (&mut Words::new(), &mut Command::new(ObjectId::PLAYER));
        words.read(&self.world.vocabulary, self.text, 0);
        let first = *words.tokens.first()?;
        let is_command = self.starts_command(&first);
        let (typed, next) = (words.span.cut(self.text).trim_ascii(), words.next);
        self.pending_with(line, [typed, b" "])?;
        if awaits == Awaits::Choice as u16 {
            // A number alone means "the second", unless it is part of a name.
            let counts = words.tokens.len() == 1 && first.sense == Sense::Digits;
            if counts
                && (first.word == WordId::UNKNOWN || !self.resumes(line, words, command, true))
            {
                self.pending_with(line, [typed, b"th "])?;
            } else if is_command && !self.resumes(line, words, command, false) {
                return None;
            }
        } else if is_command && self.parse(words, ObjectId::PLAYER, command).is_ok() {
            // A direction is a command, but may be just what was asked for.
            let is_direction = matches!(first.sense, Sense::Direction(_));
            if !is_direction || !self.resumes(line, words, command, false) {
                return None;
            }
        } else if !self.resumes(line, words, command, false) {
            let is_reworded = self.with_own_preposition(line, typed).is_some()
                && matches!(
                    self.parse_text(line, self.pending_actor(), words, command),
                    Ok(()) | Err(Fault::Which { .. })
                );
            if !is_reworded {
                self.pending_with(line, [typed, b" "]).filter(|()| !is_command)?;
            }
        }
        Some(next)
    }

    /// Asked what to put it in, a player may well answer "in the box", or "on the shelf".
    fn with_own_preposition(&mut self, line: &mut Line, answer: &[u8]) -> Option<()> {
        let mut hole = Span::of(self.state.header(Cell::PendingHole).into());
        let note = self.read_note(Note::Pending);
        let before = note.get(..hole.start.into())?.trim_ascii_end();
        hole.start = 1 + before.iter().rposition(|&byte| byte == b' ')? as u8;
        splice(line, note, hole, [answer, b" "])
    }

    /// Whether this line is still the command that was asked about, and makes sense.
    fn resumes(
        &mut self,
        line: &[u8],
        words: &mut Words,
        command: &mut Command,
        by_name: bool,
    ) -> bool {
        let asked = ActionId(self.state.header(Cell::PendingAction));
        command.names = Default::default();
        let makes_sense = match self.parse_text(line, self.pending_actor(), words, command) {
            Ok(()) => !by_name || command.names == command.phrases,
            Err(fault) => matches!(fault, Fault::Which { .. } | Fault::Missing { .. }),
        };
        makes_sense && command.act.action == asked
    }
}
