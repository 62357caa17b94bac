//! The parser's own words, from `[words]`.

use indexmap::IndexMap;
use talekiln_engine::tables::{Direction, Flags, LONGEST_WORD, Pronoun, Sense, Traits};

use super::Checker;
use crate::english;
use crate::model::{DIRECTIONS, Text};

const SENSES: [(&str, Sense); 13] = [
    ("fillers", Sense::Filler),
    ("abbreviations", Sense::Abbreviation),
    ("and", Sense::And),
    ("comma", Sense::Comma),
    ("then", Sense::Then),
    ("all", Sense::All),
    ("except", Sense::Except),
    ("me", Sense::Me),
    ("it", Sense::Pronoun(Pronoun::It)),
    ("him", Sense::Pronoun(Pronoun::Him)),
    ("her", Sense::Pronoun(Pronoun::Her)),
    ("them", Sense::Pronoun(Pronoun::Them)),
    ("one", Sense::Number(1)),
];

/// 0 to 19, eight tens, hundred and thousand.
const NUMERALS: usize = 30;

impl Checker<'_> {
    pub(super) fn check_words(
        &mut self,
        library: &[(Text, Vec<Text>)],
        author: &[(Text, Vec<Text>)],
    ) {
        let mut lists: IndexMap<_, _> =
            library.iter().map(|(key, words)| (key.as_str(), words)).collect();
        for (key, words) in author {
            let is_direction = DIRECTIONS.contains(&key.as_str());
            if !lists.contains_key(key.as_str()) {
                self.diagnostics.unknown(key.span, "list of words", key, lists.keys());
            } else if (key.value == "numerals" && words.len() != NUMERALS)
                || (is_direction && words.is_empty())
            {
                self.error(key.span, format!("`{key}` has the wrong number of words")).help(
                    format!("a direction needs at least one, and `numerals` needs {NUMERALS}"),
                );
            } else {
                lists.insert(key, words);
            }
        }
        self.world.grammar.directions = vec![String::new(); DIRECTIONS.len()];
        for (key, words) in lists {
            for (index, word) in words.iter().enumerate() {
                let word = self.one_word(word);
                self.learn(key, index, word);
            }
        }
    }

    fn learn(&mut self, key: &str, index: usize, word: String) {
        let grammar = &mut self.world.grammar;
        let sense = match (key, DIRECTIONS.iter().position(|&direction| direction == key)) {
            (_, Some(direction)) => {
                if index == 0 {
                    grammar.directions[direction].clone_from(&word);
                }
                Sense::Direction(Direction(direction as u8 + 1))
            }
            ("links", _) => return grammar.links.push(word),
            ("stairs", _) => return grammar.stairs.push(word),
            ("ordinals", _) => Sense::Ordinal((index + 1).min(255) as u8),
            ("numerals", _) => {
                grammar.numerals.push(word.clone());
                match index as u8 {
                    number @ ..20 => Sense::Number(number),
                    tens @ 20..28 => Sense::Number((tens - 18) * 10),
                    28 => Sense::Hundred,
                    _ => Sense::Thousand,
                }
            }
            _ => SENSES.iter().find(|sense| sense.0 == key).map_or(Sense::Plain, |sense| sense.1),
        };
        grammar.senses.insert(word, sense);
    }

    /// Marks the scenery that is called by one of the words for stairs.
    pub(super) fn mark_stairways(&mut self) {
        let stairs = &self.world.grammar.stairs;
        for object in &mut self.world.objects {
            let mut nouns =
                object.tags.iter().chain([&object.name]).filter_map(|name| name.rsplit(' ').next());
            let is_stairway = object.flags.contains(Flags::SCENERY)
                && nouns.any(|noun| stairs.iter().any(|word| word.eq_ignore_ascii_case(noun)));
            object.traits.set(Traits::STAIRWAY, is_stairway);
        }
    }

    fn one_word(&mut self, word: &Text) -> String {
        let mut words = self.typeable_words(word);
        if words.len() != 1 {
            self.error(word.span, format!("`{word}` must be one word"));
        }
        words.pop().unwrap_or_default()
    }

    pub(super) fn forbid_controls(&mut self, text: &Text) {
        if text.contains(|letter: char| letter.is_control() && !letter.is_ascii_whitespace()) {
            self.error(text.span, "this cannot hold a control character");
        }
    }

    /// The words of a name or a pattern.
    pub(super) fn typeable_words(&mut self, text: &Text) -> Vec<String> {
        self.check_typeable(text);
        english::words(text).collect()
    }

    pub(super) fn check_typeable(&mut self, text: &Text) {
        self.forbid_controls(text);
        let longest = LONGEST_WORD - "es".len();
        // Folding makes a word at most half as long again.
        let suspects = english::lexemes(text).filter(|word| word.len() > longest / 2);
        if let Some(long) = suspects.map(english::fold).find(|word| word.len() > longest) {
            self.error(text.span, format!("`{long}` is too long for a player to type"))
                .help(format!("such a word can have {longest} bytes"));
        }
    }
}
