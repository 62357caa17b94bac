//! A verb's patterns: their words, and what their slots take.

use std::collections::BTreeMap;

use foldhash::HashSet;
use talekiln_engine::tables::{ActionId, SLOTS, Sense, SlotKind};

use super::Checker;
use crate::ir::{Pattern, Piece, Type};
use crate::model::Text;

const MOST_PIECES: usize = 16;

/// What a slot takes, and what the actor must be able to do with it.
#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    Reach,
    Held,
    Seen,
    /// Seen. In a trigger, only a door fits.
    Door,
    Kind(SlotKind),
}

const NEEDS: [(&str, Need); 10] = [
    ("reach", Need::Reach),
    ("held", Need::Held),
    ("seen", Need::Seen),
    ("door", Need::Door),
    ("anywhere", Need::Kind(SlotKind::Anywhere)),
    ("room", Need::Kind(SlotKind::Room)),
    ("number", Need::Kind(SlotKind::Number)),
    ("direction", Need::Kind(SlotKind::Direction)),
    ("text", Need::Kind(SlotKind::Text)),
    ("topic", Need::Kind(SlotKind::Topic)),
];

#[derive(Clone)]
pub struct Wording {
    pub pattern: Pattern,
    pub text: Text,
}

/// A pattern whose slots are still letters.
#[derive(Clone)]
pub enum Draft {
    Word(Vec<String>),
    Slot(char, Option<Need>),
}

impl Need {
    pub fn kind(self) -> SlotKind {
        if let Self::Kind(kind) = self { kind } else { SlotKind::Thing }
    }

    pub fn value_type(self) -> Type {
        match self.kind() {
            SlotKind::Number => Type::Number,
            SlotKind::Direction => Type::Direction,
            SlotKind::Text | SlotKind::Topic => Type::Typed,
            _ => Type::Object,
        }
    }
}

impl Checker<'_> {
    pub(super) fn draft(&mut self, pattern: &Text) -> Vec<Draft> {
        let mut pieces = vec![];
        for piece in pattern.replace(',', " , ").split_whitespace() {
            let (name, need) =
                piece.split_once(':').map_or((piece, None), |(name, need)| (name, Some(need)));
            if let &[letter @ b'A'..=b'Z'] = name.as_bytes() {
                let need = need.and_then(|need| {
                    self.one_of("kind of slot", &pattern.with(need.to_owned()), &NEEDS)
                });
                pieces.push(Draft::Slot(letter.into(), need));
                continue;
            }
            let choices: Vec<_> = piece
                .split('/')
                .map(|word| self.typeable_words(&pattern.with(word.to_owned())))
                .collect();
            let sense = |word: &String| self.world.grammar.senses.get(word).copied();
            if piece.contains(['{', '<', '[']) {
                self.error(pattern.span, format!("`{piece}` is not a slot"))
                    .help("a slot is one capital letter, as in \"ring A\"");
            } else if choices
                .iter()
                .any(|words| words.len() != 1 || sense(&words[0]) == Some(Sense::Then))
            {
                self.error(pattern.span, format!("`{piece}` cannot be a word of a pattern"));
            } else if !choices.iter().any(|words| sense(&words[0]) == Some(Sense::Filler)) {
                pieces.push(Draft::Word(choices.concat()));
            }
        }
        if pieces.is_empty() || pieces.len() > MOST_PIECES {
            self.error(pattern.span, format!("a pattern has 1 to {MOST_PIECES} words and slots, not counting the likes of \"the\""));
            pieces.clear();
        }
        pieces
    }

    pub(super) fn slots_of(&mut self, patterns: &[Text]) -> Vec<(char, Need)> {
        let drafts: Vec<_> = patterns.iter().map(|pattern| self.draft(pattern)).collect();
        self.slots_in(patterns, &drafts)
    }

    /// A verb's slots, in alphabetical order.
    pub(super) fn slots_in(
        &mut self,
        patterns: &[Text],
        drafts: &[Vec<Draft>],
    ) -> Vec<(char, Need)> {
        let mut slots = BTreeMap::new();
        for (pattern, draft) in patterns.iter().zip(drafts) {
            let mut seen = HashSet::default();
            for piece in draft {
                let &Draft::Slot(letter, need) = piece else { continue };
                if !seen.insert(letter) {
                    self.error(pattern.span, format!("the slot `{letter}` is used twice"));
                } else if slots.len() == SLOTS && !slots.contains_key(&letter) {
                    self.error(pattern.span, format!("a verb can have at most {SLOTS} slots"));
                } else if let known @ None = slots.entry(letter).or_default() {
                    *known = need;
                } else if need.is_some() && slots[&letter] != need {
                    self.error(
                        pattern.span,
                        format!("another pattern makes `{letter}` a different kind of slot"),
                    );
                }
            }
        }
        slots.into_iter().map(|(letter, need)| (letter, need.unwrap_or(Need::Reach))).collect()
    }
}

pub fn wordings(
    action: ActionId,
    texts: &[Text],
    drafts: Vec<Vec<Draft>>,
    slot_of: impl Fn(char) -> Option<usize>,
) -> Vec<Wording> {
    let wordings = texts.iter().zip(drafts).filter(|(_, draft)| !draft.is_empty()).filter_map(
        |(text, draft)| {
            let pieces = draft.into_iter().map(|piece| match piece {
                Draft::Word(words) => Some(Piece::Word(words)),
                Draft::Slot(letter, _) => slot_of(letter).map(Piece::Slot),
            });
            Some(Wording {
                pattern: Pattern {
                    span: text.span,
                    action,
                    pieces: pieces.collect::<Option<_>>()?,
                },
                text: text.clone(),
            })
        },
    );
    wordings.collect()
}
