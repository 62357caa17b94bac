//! Mends a word that the world does not know, when one likely word is a single slip away.

use super::notes::{Line, splice};
use super::{Command, Fault, Words};
use crate::engine::{Engine, Span};
use crate::tables::{Manner, Message, ObjectId, Piece, Sense, Tables, WordId};

/// Shorter words are a slip away from too much.
const SHORTEST: usize = 3;

/// Whether one letter was added, dropped or changed, or two were swapped.
#[inline(never)]
fn is_slip(typed: &[u8], meant: &[u8]) -> bool {
    if meant.len() < SHORTEST || typed.len().abs_diff(meant.len()) > 3 {
        return false;
    }
    let is_inner = |byte: u8| byte & 0xC0 == 0x80;
    let (mut one, mut other) = (typed, meant);
    while let ([a, rest @ ..], [b, others @ ..]) = (one, other)
        && a == b
    {
        (one, other) = (rest, others);
    }
    while let ([rest @ .., a], [others @ .., b]) = (one, other)
        && a == b
    {
        (one, other) = (rest, others);
    }
    if one.len().min(other.len()) > 3 {
        return false;
    }
    let letters = |bytes: &[u8]| bytes.iter().skip(1).filter(|&&byte| !is_inner(byte)).count();
    match (one, other) {
        ([a, b], [c, d]) if (a, b) == (d, c) => true,
        // A short word with one letter changed is most likely just another word.
        ([_], [_]) if typed.len() == SHORTEST => false,
        (typed, meant) => letters(typed) + letters(meant) == 0,
    }
}

impl<W: Tables> Engine<'_, W> {
    /// Obeys the command as it was probably meant. Gives false if it has no such slip.
    #[inline(never)]
    pub(super) fn correct(&mut self, fault: Fault, command: &Command, words: &Words) -> bool {
        let Some((slip, meant)) = self.find_slip(fault, command, words) else { return false };
        let (mut line, actor) = (Line::new(), command.act.actor);
        let hole = Span { start: slip.start - words.span.start, end: slip.end - words.span.start };
        if splice(&mut line, words.span.cut(self.text), hole, [meant, b""]).is_none()
            || self.mend_the_rest(&mut line, actor).is_none()
        {
            return false;
        }
        self.quote(Message::Corrected, None, line.trim_ascii());
        self.obey_text(line.trim_ascii(), actor)
    }

    /// Gives none if the words still do not fit together, since then the guess was poor.
    #[inline(never)]
    fn mend_the_rest(&mut self, line: &mut Line, actor: ObjectId) -> Option<()> {
        let (words, command) = (&mut Words::new(), &mut Command::new(actor));
        // Each round makes an unknown word known, so it ends.
        while let Err(fault) = self.parse_text(line, actor, words, command) {
            let mut slip = None;
            self.with_text(line, &mut |engine| slip = engine.find_slip(fault, command, words));
            match (slip, fault) {
                (Some((hole, meant)), _) => {
                    let text = core::mem::take(line);
                    splice(line, &text, hole, [meant, b""])?
                }
                (None, Fault::Words(Message::ExtraWords | Message::UnknownVerb, _)) => return None,
                (None, _) => break,
            }
        }
        Some(())
    }

    fn find_slip(
        &mut self,
        fault: Fault,
        command: &Command,
        words: &Words,
    ) -> Option<(Span, &'static [u8])> {
        let Fault::Words(_, phrase) = fault else { return None };
        let world = self.world;
        let vocabulary = &world.vocabulary;
        let mut tokens = (phrase.start..).zip(phrase.cut(&words.tokens));
        let (index, token) = tokens
            .find(|(_, token)| token.word == WordId::UNKNOWN && token.sense == Sense::Plain)?;
        let typed =
            vocabulary.fold(token.span.cut(self.text)).filter(|typed| typed.len() >= SHORTEST)?;
        let (mut meant, mut unsure) = (None, false);
        let (typed, (first, last)) = (&typed[..], (*typed.first()?, *typed.last()?));
        // One slip cannot spoil both ends of a word.
        let might_be = move |spelling: &[u8]| matches!(*spelling, [start, .., end] if start == first || end == last);
        let mut weigh = |word: WordId, spelling: &[u8]| {
            if might_be(spelling) && is_slip(typed, spelling) {
                unsure |= meant.replace(word).is_some_and(|other| other != word);
            }
        };
        if index == 0 {
            // A letter beyond ASCII may take three bytes.
            let slack = if typed.is_ascii() { 1 } else { 3 };
            for length in typed.len().saturating_sub(slack).max(SHORTEST)..typed.len() + slack + 1 {
                let (mut verb, mut verbs) = vocabulary.verbs_of_length(length);
                while let Some((spelling, rest)) = verbs.split_at_checked(length) {
                    weigh(verb, spelling);
                    (verb.0, verbs) = (verb.0.wrapping_add(1), rest);
                }
            }
        }
        let mut consider = |word: WordId| weigh(word, vocabulary.spelling(word));
        vocabulary.directions.iter().copied().for_each(&mut consider);
        if index > 0 {
            let verb = words.tokens.first()?.word;
            for &pattern in world.patterns.starting_with(verb) {
                let pieces = world
                    .patterns
                    .pieces_of(pattern)
                    .iter()
                    .take_while(|&&piece| piece != Piece::END);
                pieces
                    .filter(|piece| piece.slot().is_none())
                    .for_each(|piece| consider(piece.word()));
            }
        }
        // Only what can be named here, so that a slip gives nothing away.
        if index > 0 || words.tokens.iter().any(|token| token.sense == Sense::Comma) {
            self.act = command.act;
            self.each_fit(&self.search(0, &[]), &mut |_, object| {
                world.terms_of(object).iter().for_each(|term| consider(term.word()));
            });
        }
        if matches!(fault, Fault::Words(Message::UnknownPlace | Message::NotADirection, _)) {
            let here = self.state.room_of(self.act.actor);
            for room in (ObjectId::FIRST_ROOM.0..).map(ObjectId).take(world.rooms.len()) {
                if self.knows_room(here, room) {
                    world.terms_of(room).iter().for_each(|term| consider(term.word()));
                }
            }
        }
        let meant = meant.filter(|_| !unsure)?;
        let mut patterns = world.patterns.starting_with(meant);
        let risky = index == 0
            && patterns
                .any(|pattern| world.action(pattern.action).manner.contains(Manner::DELIBERATE));
        (!risky).then(|| (token.span, vocabulary.spelling(meant)))
    }
}
