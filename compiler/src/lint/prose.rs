//! Nouns in the description of a room, or of what is in it, that cannot be examined there.

use foldhash::{HashMap, HashSet};
use indexmap::IndexSet;
use talekiln_engine::tables::{ObjectId, Traits};

use super::Linter;
use crate::english;
use crate::ir::{DIRECTIONS, Expr};
use crate::sources::Span;

/// What comes after one of these is taken for a noun phrase.
const OPENERS: &str = "a an the some its his her their several two three four five six";
/// A phrase stops before any of these, or before a mark.
const CLOSERS: &str = "about above across after against along among and are around as at be been before behind below beneath \
    beside between beyond but by can could do does down for from had has have here in inside into is it like may might must near \
    of off on once onto or out outside over past round so still than that there through to too toward towards under until up \
    upon was were when where which while who will with without would you your";
/// Nobody expects to examine these.
const ABSTRACT: &str = "act air autumn back backs bottom centre centuries colour corner corners country dark darkness day \
    deal distance east edge end exit far few foot front half hand handful head hour job kind knees knuckles last left level little long look lot \
    many memory middle moment month months night north northeast northwest number one ones only other others pair place rest \
    right room same shape shoulders side sides size smell sort sound south southeast southwest thing time top touch view way ways west \
    wide work worst year years";
/// In a thing's text, "a" brings in a part of it only after one of these.
const HAVING: &str = ". with has have is are";
/// Stands for a quotation mark, which is otherwise no word.
const QUOTE: &str = "¦";
const LONGEST_PHRASE: usize = 3;

fn is_among(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|known| known == word)
}

/// Its words, with a mark wherever something other than plain text comes.
fn flatten(text: &Expr, words: &mut Vec<String>) {
    match text {
        Expr::Print(printed) => {
            let plain = printed
                .replace([':', '(', ')'], ".")
                .replace(['"', '“', '”'], &format!(" . {QUOTE} "));
            words.extend(english::words(&plain))
        }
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

/// The noun phrases of a text that have no known word. `is_scene` if it is part of a room's.
fn strangers(text: &Expr, is_scene: bool, is_known: impl Fn(&String) -> bool) -> IndexSet<String> {
    let mut words = vec![".".to_owned()];
    flatten(text, &mut words);
    // What is said or written need not be there.
    let words = Vec::from_iter(words.split(|word| word == QUOTE).step_by(2).flatten().cloned());
    let is_there = |at: usize| {
        // What something is only likened to is not.
        !is_among("as like", &words[at - 1])
            && (is_scene
                || is_among("the its his her", &words[at])
                || is_among(HAVING, &words[at - 1]))
    };
    let goes_on = |word: &&String| {
        word.starts_with(char::is_alphabetic)
            && !is_among(CLOSERS, word)
            && !is_among(OPENERS, word)
    };
    let openers = (1..words.len()).filter(|&at| is_among(OPENERS, &words[at]) && is_there(at));
    let phrases = openers.filter_map(|at| {
        let rest = &words[at + 1..];
        let phrase = &rest[..rest.iter().take_while(goes_on).take(LONGEST_PHRASE).count()];
        // After a noun, a word in -s is more likely a verb than another noun.
        let verb = phrase
            .iter()
            .skip(1)
            .position(|word| word.ends_with('s') && !word.ends_with("ss") && !is_known(word));
        let verb = verb.filter(|_| !is_among("some several", &words[at]));
        let (phrase, after) = rest.split_at(verb.map_or(phrase.len(), |verb| verb + 1));
        let is_abstract = is_among(ABSTRACT, phrase.last()?)
            // In "to the north rise the towers", a verb follows.
            || (words[at - 1] == "to" && DIRECTIONS.contains(&phrase[0].as_str()));
        // In "an acre of carpet", the carpet is the thing.
        let is_measure =
            matches!(after, [of, rest @ ..] if of == "of" && rest.iter().take(2).any(&is_known));
        (!is_abstract && !is_measure && !phrase.iter().any(&is_known)).then(|| phrase.join(" "))
    });
    phrases.collect()
}

impl Linter<'_> {
    pub(super) fn prose(&mut self) {
        let known = self.words_by_room();
        // A thing's text may speak of any room, and of any thing with an id.
        let named = self.world.objects.iter().filter(|object| !object.id.is_empty());
        let named: HashSet<_> =
            named.flat_map(|object| english::words(&object.name).last()).collect();
        for (id, object) in self.written(true).chain(self.written(false)) {
            let is_room = object.traits.contains(Traits::ROOM);
            let place = if is_room { id } else { self.world.starting_room(id) };
            let near = [place, ObjectId::NONE].map(|place| known.get(&place));
            let lists = || near.into_iter().flatten().chain((!is_room).then_some(&named));
            let is_known = |word: &String| {
                let forms = ["", "s", "'s"].map(|ending| word.strip_suffix(ending));
                forms.into_iter().flatten().any(|form| lists().any(|list| list.contains(form)))
            };
            for (text, is_scene) in [(&object.text, is_room), (&object.appears, true)] {
                for phrase in strangers(&text.expr, is_scene, is_known) {
                    let (whose, help) = if is_room {
                        (
                            format!(" in `{}`", object.id),
                            format!("add `scenery.\"{phrase}\" = \"…\"` to the room"),
                        )
                    } else {
                        (
                            String::new(),
                            format!(
                                "if it is part of \"{}\", add it to that thing's tags",
                                object.name
                            ),
                        )
                    };
                    let message = format!("\"{phrase}\" cannot be examined{whose}");
                    self.warn("prose", self.place_in(text.span, &phrase), message)
                        .map(|warning| warning.help(help));
                }
            }
        }
    }

    /// What starts offstage, or in the player's hands, could be anywhere, and is under no room.
    fn words_by_room(&self) -> HashMap<ObjectId, HashSet<String>> {
        let spellings = |thing: ObjectId| {
            let terms = self.tables.terms_of(thing).iter().filter(|term| !term.role().is_empty());
            terms.map(|term| {
                String::from_utf8_lossy(self.tables.vocabulary.spelling(term.word())).into_owned()
            })
        };
        let mut known = HashMap::<_, HashSet<_>>::default();
        for (id, _) in self.written(false) {
            known.entry(self.world.starting_room(id)).or_default().extend(spellings(id));
        }
        for (id, room) in self.written(true) {
            // Naming the rooms around is how a description gives its exits.
            let around = room.exits.iter().map(|exit| self.object(exit.to)).chain([room]);
            let words = known.entry(id).or_default();
            words.extend(around.flat_map(|room| english::words(&room.name)));
            words.extend(room.shared.iter().copied().flat_map(spellings));
        }
        known
    }

    fn place_in(&self, text: Span, phrase: &str) -> Span {
        let file = self.sources.file_of(text);
        let written = &file.text[text.start - file.start..text.end - file.start];
        let found = written.to_ascii_lowercase().find(phrase);
        found.map_or(text, |at| file.place_of(&written[at..at + phrase.len()]))
    }
}
