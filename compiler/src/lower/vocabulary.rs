//! Numbers every word, and builds the tag map, the pattern table and each object's terms.

use foldhash::fast::RandomState;
use foldhash::{HashMap, HashMapExt, HashSet};
use indexmap::{IndexMap, IndexSet};
use phf_generator::ptrhash::generate_hash_with_hash_fn;
use talekiln_engine::tables::{
    self, Lists, Map, ObjectId, PatternId, Patterns, Role, Sense, SlotKind, Slots, Term, Traits,
    Vocabulary, WordId,
};

use super::lists::lists;
use crate::diagnostics::Diagnostics;
use crate::english;
use crate::ir::{Object, Pattern, Piece, World};

pub struct Words<'w> {
    world: &'w World,
    /// A word's place here is its id.
    words: IndexMap<String, Sense, RandomState>,
    /// The nouns that more than one thing answers to, and so that need a plural.
    shared_nouns: HashSet<String>,
    verbs_by_length: Vec<WordId>,
    pieces: Vec<tables::Piece>,
    piece_runs: HashMap<Vec<tables::Piece>, u16>,
    bearers: Vec<(WordId, ObjectId)>,
    /// The things that answer to each word.
    namesakes: Vec<Vec<ObjectId>>,
    /// Whether rooms, and things, can be named from afar.
    afar: [bool; 2],
}

impl<'w> Words<'w> {
    pub fn new(world: &'w World) -> Self {
        let slots = || world.actions.iter().flat_map(|action| &action.slots);
        let mut words = Self {
            world,
            words: IndexMap::from_iter([(String::new(), Sense::Plain)]),
            shared_nouns: HashSet::default(),
            verbs_by_length: vec![],
            pieces: vec![],
            piece_runs: HashMap::default(),
            bearers: vec![],
            namesakes: vec![],
            afar: [SlotKind::Room, SlotKind::Anywhere]
                .map(|kind| slots().any(|slot| slot.kind == kind)),
        };
        let mut bearers = HashMap::with_capacity(world.objects.len());
        for (id, thing) in
            world.with_ids().filter(|(_, object)| !object.traits.contains(Traits::ROOM))
        {
            for phrase in phrases(thing) {
                let Some(noun) = words.noun_of(phrase) else { continue };
                match bearers.get(&noun) {
                    Some(&first) if first != id => _ = words.shared_nouns.insert(noun),
                    _ => _ = bearers.insert(noun, id),
                }
            }
        }
        words
    }

    pub fn id(&mut self, word: &str) -> WordId {
        let known = self.words.get_index_of(word);
        let sense = || {
            self.world
                .grammar
                .senses
                .get(word)
                .copied()
                .unwrap_or(tables::numeric_sense(word.as_bytes()))
        };
        WordId(known.unwrap_or_else(|| self.words.insert_full(word.to_owned(), sense()).0) as u16)
    }

    /// Must come first, so that the words that start a pattern get the lowest ids.
    pub fn patterns(&mut self) -> (Lists<PatternId>, Vec<tables::Pattern>) {
        let firsts = self.world.patterns.iter().filter_map(|pattern| {
            if let Piece::Word(words) = &pattern.pieces[0] { Some(words) } else { None }
        });
        let mut verbs: Vec<_> = firsts.flatten().collect();
        verbs.sort_by_key(|verb| verb.len());
        verbs.into_iter().for_each(|verb| _ = self.id(verb));
        let lengths: Vec<_> = self.words.keys().skip(1).map(String::len).collect();
        let shorter_than =
            |length| WordId(1 + lengths.partition_point(|&other| other < length) as u16);
        self.verbs_by_length =
            (0..=lengths.last().map_or(0, |longest| longest + 1)).map(shorter_than).collect();
        let mut filed = vec![];

        for pattern in &self.world.patterns {
            match &pattern.pieces[..] {
                [Piece::Word(firsts), rest @ ..] => {
                    filed.extend(firsts.iter().map(|first| (self.id(first), pattern, rest)))
                }
                all => filed.push((WordId::UNKNOWN, pattern, all)),
            }
        }
        let (mut by_word, mut list) = (vec![vec![]; self.words.len()], IndexSet::new());
        for (first, pattern, rest) in filed {
            let id = list.insert_full(self.pattern(pattern, rest)).0;
            by_word[first.index()].push(PatternId(id as u16));
        }
        (lists(by_word), Vec::from_iter(list))
    }

    fn pattern(&mut self, pattern: &Pattern, rest: &[Piece]) -> tables::Pattern {
        let slots = &self.world.actions[pattern.action.index()].slots;
        let kind = |piece: &Piece| {
            if let Piece::Slot(slot) = piece { Some(slots[*slot].kind) } else { None }
        };
        let kinds = || pattern.pieces.iter().map(kind);
        let is_open_ended = kinds().flatten().any(|kind| kind != SlotKind::Direction);
        tables::Pattern {
            action: pattern.action,
            pieces: self.pieces(rest),
            fewest: kinds().filter(|&kind| kind != Some(SlotKind::Text)).count() as u8,
            slots: Slots(rest.iter().fold(0, |bits, piece| {
                if let Piece::Slot(slot) = piece { bits | 1 << slot } else { bits }
            })),
            words: rest.iter().filter(|piece| kind(piece).is_none()).count() as u8,
            most: if is_open_ended { u8::MAX } else { pattern.pieces.len() as u8 },
        }
    }

    /// Where these pieces start in the table.
    pub fn pieces(&mut self, pieces: &[Piece]) -> u16 {
        let mut run = vec![];
        for piece in pieces {
            match piece {
                Piece::Slot(slot) => run.push(tables::Piece::of_slot(*slot)),
                Piece::Word(words) => {
                    run.extend((1..).zip(words).map(|(nth, word)| {
                        tables::Piece::of_word(self.id(word), nth < words.len())
                    }))
                }
            }
        }
        run.push(tables::Piece::END);
        *self.piece_runs.entry(run).or_insert_with_key(|run| {
            self.pieces.extend(run);
            (self.pieces.len() - run.len()) as u16
        })
    }

    pub fn finish_patterns(
        &mut self,
        (by_word, list): (Lists<PatternId>, Vec<tables::Pattern>),
        diagnostics: &mut Diagnostics,
    ) -> Patterns {
        if self.words.len() > tables::Piece::WORDS
            || list.len().max(self.pieces.len()) > u16::MAX.into()
        {
            diagnostics.error(
                None,
                format!(
                    "the patterns can have {} different words, and {} in all",
                    tables::Piece::WORDS,
                    u16::MAX
                ),
            );
        }
        Patterns { by_word, list: list.leak(), pieces: std::mem::take(&mut self.pieces).leak() }
    }

    pub fn noun_of(&self, phrase: &str) -> Option<String> {
        let head = english::split_head(phrase, &self.world.grammar.links).0;
        english::lexemes(head).filter(|word| !english::is_mark(word)).last().map(english::fold)
    }

    pub fn terms(&mut self, id: ObjectId, object: &Object) -> Vec<Term> {
        let is_room = object.traits.contains(Traits::ROOM);
        if is_room && !self.afar[0] {
            return vec![];
        }
        let mut roles = IndexMap::<String, Role, RandomState>::default();
        // The player is "me", not "you".
        for (index, phrase) in phrases(object).enumerate().skip((id == ObjectId::PLAYER).into()) {
            let noun = self.noun_of(phrase).unwrap_or_default();
            let words: Vec<_> = english::words(phrase).collect();
            for word in &words {
                let is_noun = *word == noun || object.traits.contains(Traits::PROPER);
                let mut role = if is_noun { Role::NOUN } else { Role::DESCRIBES };
                let shorter =
                    word.split('-').filter(|part| part != word).chain(word.strip_suffix("'s"));
                let unmarked = word.contains('\'').then(|| word.replace('\'', ""));
                for part in shorter.map(str::to_owned).chain(unmarked) {
                    *roles.entry(part).or_insert(Role::empty()) |= role;
                }
                role.set(Role::IN_NAME, index == 0);
                if is_noun && object.traits.contains(Traits::NAMELESS) {
                    role.set(Role::PLURAL, english::looks_plural(word, &[]));
                }
                *roles.entry(word.clone()).or_insert(Role::empty()) |= role;
            }
            for pair in
                words.windows(2).take(words.len().saturating_sub(2)).filter(|pair| pair[1] == ".")
            {
                let word = self.id(&pair[0]);
                if let Some((_, sense @ Sense::Plain)) = self.words.get_index_mut(word.index()) {
                    *sense = Sense::Abbreviation;
                }
            }
            let is_counted = !object
                .traits
                .intersects(Traits::ROOM | Traits::PLURAL | Traits::MASS | Traits::PROPER);
            if (object.traits.contains(Traits::TWIN) && index == 0)
                || (is_counted && self.shared_nouns.contains(&noun))
            {
                let plural = if index == 0 {
                    self.noun_of(&object.plural).unwrap_or_default()
                } else {
                    english::plural(&noun, &[])
                };
                *roles.entry(plural).or_insert(Role::empty()) |= Role::PLURAL;
            }
        }
        let grammar = &self.world.grammar;
        roles.retain(|word, role| {
            let sense = grammar.senses.get(word);
            if grammar.links.contains(word) && !role.contains(Role::NOUN)
                || matches!(sense, Some(Sense::And | Sense::Comma))
            {
                *role = Role::empty();
            }
            !word.is_empty() && !matches!(sense, Some(Sense::Filler | Sense::Then))
        });
        let terms: Vec<_> =
            roles.into_iter().map(|(word, role)| Term::new(self.id(&word), role)).collect();
        for word in terms.iter().filter(|_| !is_room).map(|term| term.word().index()) {
            self.namesakes.resize(self.namesakes.len().max(word + 1), vec![]);
            self.namesakes[word].push(id);
        }
        if self.afar[usize::from(!is_room)] {
            self.bearers.extend(terms.iter().map(|term| (term.word(), id)));
        }
        terms
    }

    pub fn finish(
        mut self,
        mut letters: IndexSet<char>,
        is_small: bool,
        diagnostics: &mut Diagnostics,
    ) -> Vocabulary {
        let grammar = &self.world.grammar;
        grammar.senses.keys().for_each(|word| _ = self.id(word));
        let [directions, numerals] = [&grammar.directions, &grammar.numerals]
            .map(|list| list.iter().map(|word| self.id(word)).collect::<Vec<_>>());
        if self.words.len() > u16::MAX.into() {
            diagnostics.error(
                None,
                format!("the world has more than {} different words to type", u16::MAX),
            );
        }
        let spellings: Vec<_> = self.words.keys().skip(1).collect();
        let hash = generate_hash_with_hash_fn(&spellings, |word, key| {
            Vocabulary::hash(word.as_bytes(), *key)
        });
        let entries: Vec<_> = hash
            .map
            .iter()
            .map(|index| (WordId((index + 1) as u16), self.words[index + 1]))
            .collect();
        letters.extend(
            self.words
                .keys()
                .flat_map(|word| word.chars())
                .filter(|letter| !letter.is_ascii() || *letter == '\''),
        );
        let short_words = hash.map.iter().map(|&index| match spellings[index].as_bytes() {
            letters if letters.len() <= tables::SHORT_WORD => Vocabulary::as_number(letters),
            _ => 0,
        });
        let mut short_words = Vec::from_iter(short_words);
        self.namesakes.resize(self.words.len(), vec![]);
        // These are only short cuts.
        if is_small {
            (self.bearers, self.namesakes, short_words) = Default::default();
        }
        self.bearers.sort();
        let few = |things: &Vec<ObjectId>| match things.len() {
            ..=tables::FEW => {
                std::array::from_fn(|nth| things.get(nth).copied().unwrap_or_default())
            }
            _ => tables::MANY,
        };
        Vocabulary {
            map: Map {
                key: hash.seed,
                pilots: hash.pilots.leak(),
                remap: hash.remap.leak(),
                entries: entries.leak(),
            },
            short_words: short_words.leak(),
            spellings: lists(self.words.keys().map(|word| word.bytes())),
            verbs_by_length: self.verbs_by_length.leak(),
            cases: cases(&letters).leak(),
            bearers: self.bearers.leak(),
            namesakes: self.namesakes.iter().map(few).collect::<Vec<_>>().leak(),
            directions: directions.leak(),
            numerals: numerals.leak(),
        }
    }
}

pub fn phrases(object: &Object) -> impl Iterator<Item = &str> {
    [&object.name].into_iter().chain(&object.tags).map(String::as_str)
}

/// Each way of typing one of these letters, with the letter as the vocabulary has it.
fn cases(letters: &IndexSet<char>) -> Vec<(char, char)> {
    let capitals = letters
        .iter()
        .filter(|letter| letter.to_uppercase().len() == 1)
        .flat_map(|letter| letter.to_uppercase());
    let variants =
        tables::VARIANT_LETTERS.iter().filter(|pair| letters.contains(&pair.1)).map(|pair| pair.0);
    let pairs = capitals
        .chain(letters.iter().copied())
        .chain(variants)
        .map(|letter| (letter, english::fold_letter(letter)));
    pairs
        .filter(|pair| pair.0 != pair.1 && !pair.0.is_ascii())
        .collect::<IndexSet<_>>()
        .into_iter()
        .collect()
}
