//! Nouns in a room's description that cannot be examined there.

use foldhash::{HashMap, HashSet};
use talekiln_engine::tables::ObjectId;

use super::Linter;
use crate::english;
use crate::ir::{DIRECTIONS, Expr};
use crate::sources::Span;

/// What comes after one of these is taken for a noun phrase.
const OPENERS: &str = "a an the some its their several two three four five six";
/// A phrase stops before any of these, or before a mark.
const CLOSERS: &str = "about above across after against along among and are around as at be been before behind below beneath \
    beside between beyond but by can could do does down for from had has have here in inside into is it like may might must near \
    of off on once onto or out outside over past round so still than that there through to too toward towards under until up \
    upon was were when where which while who will with without would you your";
/// Nobody expects to examine these.
const ABSTRACT: &str = "air back bottom centre corner corners dark darkness day distance east edge end exit far few foot front \
    half head hour kind left little long lot middle moment night north northeast northwest one only other others place rest right \
    room same side sides smell sort sound south southeast southwest thing time top way ways west work year years";
const LONGEST_PHRASE: usize = 3;

fn is_among(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|known| known == word)
}

/// Its words, with a mark wherever something other than plain text comes.
fn flatten(text: &Expr, words: &mut Vec<String>) {
    match text {
        Expr::Print(printed) => words.extend(english::words(&printed.replace(':', "."))),
        Expr::Seq(steps) => steps.iter().for_each(|step| flatten(step, words)),
        Expr::Op(talekiln_engine::tables::Op::Space | talekiln_engine::tables::Op::Style, ..) => {}
        other => {
            words.push(".".into());
            for branch in other.children() {
                flatten(branch, words);
                words.push(".".into());
            }
        }
    }
}

impl Linter<'_> {
    pub(super) fn prose(&mut self) {
        let mut known = HashMap::<ObjectId, HashSet<&[u8]>>::default();
        let mut spellings = |room, thing: ObjectId| {
            let terms = self.tables.terms_of(thing).iter().filter(|term| !term.role().is_empty());
            known
                .entry(room)
                .or_default()
                .extend(terms.map(|term| self.tables.vocabulary.spelling(term.word())));
        };
        // What starts offstage, or in the player's hands, could be anywhere.
        self.written(false).for_each(|(id, _)| spellings(self.world.starting_room(id), id));
        self.written(true)
            .for_each(|(id, room)| room.shared.iter().for_each(|&shared| spellings(id, shared)));
        for (id, room) in self.written(true) {
            let mut words = vec![];
            flatten(&room.text.expr, &mut words);
            // Naming the rooms around is how a description gives its exits.
            let around = room.exits.iter().map(|exit| self.object(exit.to)).chain([room]);
            let own: Vec<_> = around.flat_map(|room| english::words(&room.name)).collect();
            let is_known = |word: &String| {
                let forms = [
                    word.as_str(),
                    word.strip_suffix('s').unwrap_or(word),
                    word.strip_suffix("'s").unwrap_or(word),
                ];
                let mut places =
                    [id, ObjectId::NONE].into_iter().filter_map(|place| known.get(&place));
                own.contains(word)
                    || places.any(|known| forms.iter().any(|form| known.contains(form.as_bytes())))
            };
            let mut told = HashSet::default();
            // What something is only likened to is not there.
            let is_simile = |at: usize| at > 0 && is_among("as like", &words[at - 1]);
            for at in (0..words.len()).filter(|&at| is_among(OPENERS, &words[at]) && !is_simile(at))
            {
                let goes_on = |word: &&String| {
                    word.starts_with(char::is_alphabetic)
                        && !is_among(CLOSERS, word)
                        && !is_among(OPENERS, word)
                };
                let phrase: Vec<_> =
                    words[at + 1..].iter().take_while(goes_on).take(LONGEST_PHRASE).collect();
                // After a noun, a word in -s is more likely a verb than another noun.
                let verb = phrase.iter().skip(1).position(|word| {
                    word.ends_with('s') && !word.ends_with("ss") && !is_known(word)
                });
                let length = verb
                    .filter(|_| !["some", "several"].contains(&words[at].as_str()))
                    .map_or(phrase.len(), |verb| verb + 1);
                let is_abstract = phrase[..length].last().is_none_or(|noun| is_among(ABSTRACT, noun))
                        // In "to the north rise the towers", a verb follows.
                        || (at > 0 && words[at - 1] == "to" && DIRECTIONS.contains(&phrase[0].as_str()));
                let phrase = phrase[..length].iter().map(|word| word.as_str()).collect::<Vec<_>>();
                // In "an acre of carpet", the carpet is the thing.
                let is_measure = matches!(&words[at + 1 + length..], [of, rest @ ..] if of == "of" && rest.iter().take(2).any(is_known));
                if !is_abstract
                    && !is_measure
                    && !phrase.iter().any(|&word| is_known(&word.to_owned()))
                    && told.insert(phrase.join(" "))
                {
                    let message =
                        format!("\"{}\" cannot be examined in `{}`", phrase.join(" "), room.id);
                    self.warn("prose", self.place_in(room.text.span, &phrase.join(" ")), message)
                        .map(|warning| {
                            warning.help(format!(
                                "add `scenery.\"{}\" = \"…\"` to the room",
                                phrase.join(" ")
                            ))
                        });
                }
            }
        }
    }

    fn place_in(&self, text: Span, phrase: &str) -> Span {
        let file = self.sources.file_of(text);
        let written = &file.text[text.start - file.start..text.end - file.start];
        written.find(phrase).map_or(text, |at| file.place_of(&written[at..at + phrase.len()]))
    }
}
