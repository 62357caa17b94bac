//! Matches a command that an author wrote, in a trigger or a rule, to the action that it names.

use talekiln_engine::tables::{ActionId, MOST_WORDS, SLOTS, Sense, SlotKind};

use super::Checker;
use super::patterns::{Need, Wording};
use crate::english;
use crate::ir::{Piece, Type};
use crate::model::Text;

/// Says what a word of the command stands for in a slot, if it can stand there.
pub type Accept<'f, 'a, T> = &'f mut dyn FnMut(&mut Checker<'a>, Need, &str) -> Option<T>;

#[derive(Clone)]
pub struct Match<T> {
    pub action: ActionId,
    /// What came before a comma.
    pub actor: Option<String>,
    pub slots: [Option<T>; SLOTS],
    demerit: Demerit,
    wording: Text,
}

/// What counts against a match, the gravest first.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Demerit {
    omitted: usize,
    is_stock: bool,
    names_no_door: bool,
    /// A value that could be a thing is taken for a room.
    fills_room: bool,
    /// "Go to cave" is `go`, which `travel` also does at each step.
    is_extra: bool,
    /// How many words are taken for free text.
    free_words: usize,
}

/// Splits `guard, take the lamp` into its actor and the rest.
pub fn split_actor(command: &str) -> (Option<&str>, &str) {
    let split = command.split_once(',').filter(|(actor, _)| actor.split_whitespace().count() == 1);
    split.map_or((None, command), |(actor, rest)| (Some(actor.trim()), rest))
}

impl<'a> Checker<'a> {
    /// The best matches, one for each action.
    fn matches<T: Clone>(&mut self, command: &str, accept: Accept<'_, 'a, T>) -> Vec<Match<T>> {
        let (actor, rest) = split_actor(command);
        let is_filler = |word: &str| {
            let sense = self.world.grammar.senses.get(word);
            (sense == Some(&Sense::Filler) || ["a", "an"].contains(&word))
                && self.name(word).is_none()
        };
        let words: Vec<_> = rest.split_whitespace().filter(|word| !is_filler(word)).collect();
        let firsts = [words.first().map_or_default(|word| english::fold(word)), String::new()];
        let wordings: Vec<Wording> = firsts
            .iter()
            .filter_map(|first| self.verbs.wordings.get(first))
            .flatten()
            .cloned()
            .collect();
        let mut found = vec![];
        for Wording { pattern, text } in
            wordings.into_iter().filter(|_| (1..=MOST_WORDS).contains(&words.len()))
        {
            let demerit = Demerit {
                is_stock: self.is_library(text.span),
                names_no_door: true,
                is_extra: self.verbs.list[pattern.action.index()].keys.group.is_some(),
                ..Demerit::default()
            };
            let start = Match {
                action: pattern.action,
                actor: actor.map(str::to_owned),
                slots: [const { None }; SLOTS],
                demerit,
                wording: text,
            };
            let is_bare = matches!(pattern.pieces[0], Piece::Slot(_));
            let mut fits = vec![];
            self.lay(&pattern.pieces, &words, start, accept, &mut fits);
            found.extend(fits.into_iter().filter(|fit| !is_bare || fit.demerit.omitted == 0));
        }
        let best = found.iter().map(|fit| fit.demerit).min();
        let mut actions = foldhash::HashSet::default();
        found.retain(|fit| Some(fit.demerit) == best && actions.insert(fit.action));
        found
    }

    fn lay<T: Clone>(
        &mut self,
        pieces: &[Piece],
        words: &[&str],
        mut fit: Match<T>,
        accept: Accept<'_, 'a, T>,
        found: &mut Vec<Match<T>>,
    ) {
        match (pieces, words) {
            ([], []) => found.push(fit),
            ([], _) => {}
            ([Piece::Word(choices), rest @ ..], [word, others @ ..]) => {
                if choices.contains(&english::fold(word)) {
                    self.lay(rest, others, fit, accept, found);
                }
            }
            // A word can be left out only with a slot after it: "give coin", but not "put coin [down]".
            ([Piece::Word(_), rest @ ..], []) => {
                fit.demerit.omitted += 1;
                if !rest.is_empty() {
                    self.lay(rest, words, fit, accept, found);
                }
            }
            ([Piece::Slot(slot), rest @ ..], _) => {
                let need = self.verbs.list[fit.action.index()].slots[*slot].1;
                let most =
                    if need.value_type() == Type::Typed { words.len() } else { words.len().min(1) };
                for taken in 1..=most {
                    if let Some(value) = accept(self, need, &words[..taken].join(" ")) {
                        let mut fit = fit.clone();
                        fit.slots[*slot] = Some(value);
                        fit.demerit.free_words +=
                            if need.value_type() == Type::Typed { taken } else { 0 };
                        fit.demerit.names_no_door &= need != Need::Door;
                        fit.demerit.fills_room |= need.kind() == SlotKind::Room;
                        self.lay(rest, &words[taken..], fit, accept, found);
                    }
                }
                fit.demerit.omitted += 1;
                self.lay(rest, words, fit, accept, found);
            }
        }
    }

    pub(super) fn match_quietly<T: Clone>(
        &mut self,
        command: &str,
        accept: Accept<'_, 'a, T>,
    ) -> Option<Match<T>> {
        let mut found = self.matches(command, accept);
        found.pop().filter(|_| found.is_empty())
    }

    /// A stock extra may call on another, which the author may have switched off or reworded.
    pub(super) fn match_call<T: Clone>(
        &mut self,
        caller: Option<ActionId>,
        command: &Text,
        accept: Accept<'_, 'a, T>,
    ) -> Option<Match<T>> {
        let is_extra =
            caller.is_some_and(|verb| self.verbs.list[verb.index()].keys.group.is_some());
        if is_extra && self.is_library(command.span) {
            let found = self.match_quietly(command, accept)?;
            let verb = &self.verbs.list[found.action.index()];
            return verb
                .missing_slot(|slot| found.slots[slot].is_some())
                .is_none()
                .then_some(found);
        }
        self.match_command(command, accept)
    }

    /// Reports a command that names no action, or more than one.
    pub(super) fn match_command<T: Clone>(
        &mut self,
        command: &Text,
        accept: Accept<'_, 'a, T>,
    ) -> Option<Match<T>> {
        let mut found = self.matches(command, accept);
        match found.len() {
            1 => return found.pop(),
            0 => self.explain(command, accept),
            _ => {
                let wordings: Vec<_> =
                    found.iter().map(|fit| format!("`{}`", fit.wording)).collect();
                self.error(command.span, format!("`{command}` could mean more than one action"))
                    .help(format!(
                        "it fits {}; write it out, with `*` for any thing",
                        wordings.join(" and ")
                    ));
            }
        }
        None
    }

    fn explain<T: Clone>(&mut self, command: &Text, accept: Accept<'_, 'a, T>) {
        let place = |checker: &Self, word: &str| {
            let at = command
                .rfind(word)
                .filter(|_| command.span.end - command.span.start > command.len());
            at.map_or(command.span, |at| checker.sources.inside(command.span, at..at + word.len()))
        };
        // With every word let in, the one that was refused shows itself.
        let loose = self.matches(command, &mut |checker, need, word| {
            Some((need, word.to_owned(), accept(checker, need, word).is_some()))
        });
        let first = split_actor(command).1.split_whitespace().next().unwrap_or("");
        let is_verb = self.verbs.wordings.contains_key(&english::fold(first)) && !first.is_empty();
        let refused = loose
            .iter()
            .flat_map(|fit| fit.slots.iter().flatten())
            .filter(|slot| !slot.2 && is_verb)
            .min_by_key(|slot| slot.0 == Need::Door);
        match refused {
            Some((need, word, _)) => {
                let id = word.rsplit(':').next().unwrap_or(word);
                let span = place(self, id);
                if self.name(id).is_some() || need.value_type() == Type::Number {
                    let wanted = match need.kind() {
                        SlotKind::Room => "a room".to_owned(),
                        SlotKind::Thing | SlotKind::Anywhere => "a thing or a kind".to_owned(),
                        _ => self.type_name(need.value_type()),
                    };
                    self.error(
                        span,
                        format!("`{id}` does not fit this slot, which takes {wanted}"),
                    );
                } else if self.world.objects.iter().any(|piece| {
                    piece.id.is_empty() && piece.name.split(' ').any(|word| word == id)
                }) {
                    self.error(span, format!("`{id}` is one-line scenery, which has no id"))
                        .help("make it a `[thing.ID]` with `is = [\"scenery\"]`");
                } else {
                    let known =
                        self.names.keys().map(String::as_str).chain(crate::model::DIRECTIONS);
                    self.diagnostics
                        .unknown(span, "id", id, known)
                        .or_help("a command here has ids in its slots, not names");
                }
            }
            None if is_verb => {
                let wordings = self.verbs.wordings[&english::fold(first)].iter().take(8);
                let wordings: Vec<_> =
                    wordings.map(|wording| format!("`{}`", wording.text)).collect();
                self.error(command.span, format!("no action is worded like `{command}`"))
                    .help(format!("each slot takes one id, in {}", wordings.join(", ")));
            }
            None => {
                let span = place(self, first);
                self.diagnostics
                    .unknown(
                        span,
                        "verb",
                        first,
                        self.verbs.wordings.keys().filter(|word| !word.is_empty()),
                    )
                    .or_help("add a `[verb.ID]` with this pattern");
            }
        }
    }
}
