//! Commands kept as text, to be typed again with a change: "again", "oops" and answers.

use arrayvec::ArrayVec;

use super::{Command, Words};
use crate::engine::{Engine, Span};
use crate::tables::layout::{LINE, NOTE};
use crate::tables::{Cell, Message, ObjectId, Sense, Tables, WordId, words_of};

pub(super) type Line = ArrayVec<u8, LINE>;

#[derive(Clone, Copy)]
pub(super) enum Note {
    LastCommand,
    /// A command with a hole in it.
    Pending,
}

/// What the pending note is waiting for. 0 is nothing.
#[derive(Clone, Copy)]
pub(super) enum Awaits {
    Oops = 1,
    Choice,
    Phrase,
}

/// Fills `line` with `text`, but with `pieces` in place of the hole. Gives none if that is too long.
pub(super) fn splice(line: &mut Line, text: &[u8], hole: Span, pieces: [&[u8]; 2]) -> Option<()> {
    let (before, after) = (text.get(..hole.start.into())?, text.get(hole.end.into()..)?);
    line.clear();
    [before, pieces[0], pieces[1], after]
        .iter()
        .try_for_each(|piece| line.try_extend_from_slice(piece).ok())
}

impl<W: Tables> Engine<'_, W> {
    /// A byte of length, and then the text.
    #[inline]
    fn note(&mut self, note: Note) -> &mut [u8] {
        self.state.bytes(self.world.layout.notes as usize + note as usize * NOTE, NOTE)
    }

    #[inline]
    fn write_note(&mut self, note: Note, text: &[u8]) {
        if let Some([length, kept @ ..]) = self.note(note).get_mut(..=text.len()) {
            *length = text.len() as u8;
            kept.copy_from_slice(text);
        }
    }

    pub(super) fn read_note(&mut self, note: Note) -> &[u8] {
        let Some((&mut length, text)) = self.note(note).split_first_mut() else { return &[] };
        text.get(..length.into()).unwrap_or_default()
    }

    #[inline]
    pub(crate) fn remember(&mut self, command: Span) {
        self.write_note(Note::LastCommand, command.cut(self.text));
    }

    pub(super) fn await_words(
        &mut self,
        awaits: Awaits,
        command: &Command,
        text: &[u8],
        hole: Span,
    ) {
        self.write_note(Note::Pending, text);
        self.state.jot(Cell::Pending as usize, awaits as u16);
        self.state.jot(Cell::PendingHole as usize, hole.value() as u16);
        self.state.jot(Cell::PendingAction as usize, command.act.action.0);
        self.state.jot(Cell::PendingActor as usize, command.act.actor.0);
    }

    /// Keeps a command with a hole where these tokens were.
    pub(super) fn keep_with_hole(
        &mut self,
        awaits: Awaits,
        command: &Command,
        words: &Words,
        hole: Span,
    ) {
        let from = words.span.start;
        let hole =
            Span { start: hole.start.saturating_sub(from), end: hole.end.saturating_sub(from) };
        self.await_words(awaits, command, words.span.cut(self.text), hole);
    }

    pub(super) fn keep_for_oops(&mut self, phrase: Span, command: &Command, words: &Words) {
        let mut tokens = phrase.cut(&words.tokens).iter();
        let unknown =
            tokens.find(|token| token.word == WordId::UNKNOWN && token.sense == Sense::Plain);
        self.keep_with_hole(
            Awaits::Oops,
            command,
            words,
            unknown.map_or(words.typed(phrase), |token| token.span),
        );
    }

    /// Writes out the pending command with its hole filled. Gives none if that is too long.
    pub(super) fn pending_with(&mut self, line: &mut Line, pieces: [&[u8]; 2]) -> Option<()> {
        let hole = Span::of(self.state.header(Cell::PendingHole).into());
        splice(line, self.read_note(Note::Pending), hole, pieces)
    }

    pub(super) fn pending_actor(&self) -> ObjectId {
        ObjectId(self.state.header(Cell::PendingActor))
    }

    /// Gives false if there is nothing to repeat.
    #[inline(never)]
    pub(crate) fn again(&mut self) -> bool {
        let mut line = Line::new();
        let _ = line.try_extend_from_slice(self.read_note(Note::LastCommand));
        self.obey_text(&line, ObjectId::PLAYER)
    }

    /// Gives false if there is nothing to mend.
    #[inline(never)]
    pub(crate) fn oops(&mut self, word: Span) -> bool {
        if self.state.header(Cell::Pending) != Awaits::Oops as u16 {
            return false;
        }
        let mut line = Line::new();
        match self.pending_with(&mut line, [word.cut(self.text), b""]) {
            Some(()) => _ = self.obey_text(&line, self.pending_actor()),
            None => self.halt(Message::LineTooLong, LINE as i32),
        }
        true
    }

    /// Whether typed text has one of some phrases, a line each.
    #[inline(never)]
    pub(crate) fn mentions(&self, typed: Span, phrases: &[u8]) -> bool {
        phrases
            .split(|&byte| byte == b'\n')
            .any(|phrase| self.has_phrase(typed.cut(self.text), phrase))
    }

    /// Whether a line has each word of a phrase, in any case and order.
    fn has_phrase(&self, line: &[u8], phrase: &[u8]) -> bool {
        let vocabulary = &self.world.vocabulary;
        // Someone with many topics is asked about each, and most fail on their first two letters.
        if crate::SHORT_CUTS
            && let [first @ b'a'..=b'z', second @ b'a'..=b'z', ..] = *phrase
            && line.is_ascii()
            && !line
                .array_windows()
                .any(|[one, other]| (one | 0x20, other | 0x20) == (first, second))
        {
            return false;
        }
        words_of(phrase).all(|wanted| {
            words_of(line).any(|word| vocabulary.fold(word).is_some_and(|word| *word == *wanted))
        })
    }
}
