//! Verbs: the author's over the library's, and their code.

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;
use talekiln_engine::tables::{ActionId, Extras, Manner, Op};

use super::Checker;
use super::patterns::{Draft, Need, Wording, wordings};
use super::script::{Context, SlotName};
use crate::ir::{Action, Expr, Piece, Script, Sign, Slot, Span};
use crate::model::{Table, Text, Verb};

const MOST_VERBS: usize = 10_000;

/// The stock verbs that a world with nothing but scenes has.
const WITHOUT_ROOMS: [&str; 6] = ["undo", "save", "restore", "saves", "restart", "quit"];

const MANNERS: [(&str, Manner); 3] = [
    ("timeless", Manner::TIMELESS),
    ("after_ending", Manner::AFTER_ENDING),
    ("deliberate", Manner::DELIBERATE),
];
const PARSER_EXTRAS: [(&str, Extras); 3] =
    [("lists", Extras::LISTS), ("questions", Extras::QUESTIONS), ("typos", Extras::TYPOS)];

#[derive(Default)]
pub struct Verbs {
    /// One for each action.
    pub list: Vec<Entry>,
    /// Every wording, even of verbs that are switched off, filed under its first word or "".
    pub wordings: HashMap<String, Vec<Wording>>,
}

pub struct Entry {
    pub id: Text,
    pub keys: Verb,
    pub slots: Vec<(char, Need)>,
    /// The slots that every wording has.
    always: HashSet<char>,
}

impl Entry {
    fn requires(&self, letter: char) -> bool {
        self.always.contains(&letter)
            || self.keys.required.iter().any(|required| required.chars().eq([letter]))
    }

    /// A slot that the action cannot do without, and that is not given.
    pub fn missing_slot(&self, is_given: impl Fn(usize) -> bool) -> Option<char> {
        let mut letters = self.slots.iter().map(|slot| slot.0).enumerate();
        letters
            .find(|&(index, letter)| self.requires(letter) && !is_given(index))
            .map(|slot| slot.1)
    }

    pub fn slot_names(&self) -> Vec<SlotName> {
        let slots = self.slots.iter().enumerate();
        slots
            .map(|(index, &(letter, need))| SlotName {
                letter,
                index,
                kind: need.value_type(),
                set: None,
            })
            .collect()
    }
}

impl Checker<'_> {
    pub(super) fn declare_verbs(&mut self, library: Vec<(Text, Verb)>, author: Vec<(Text, Verb)>) {
        let mut verbs: IndexMap<Text, Verb> = library.into_iter().collect();
        let silenced = self.switch_off(&mut verbs);
        if !self.world.has_rooms {
            self.world.extras -= Extras::LISTS | Extras::QUESTIONS | Extras::TYPOS;
            verbs.retain(|id, _| WITHOUT_ROOMS.contains(&id.as_str()));
            // Short forms such as "q" are left for the scenes' own use.
            for (id, verb) in &mut verbs {
                let spell_out = |pattern: &Text| {
                    pattern.with(
                        [id.as_str()]
                            .into_iter()
                            .chain(pattern.split(' ').skip(1))
                            .collect::<Vec<_>>()
                            .join(" "),
                    )
                };
                verb.patterns = verb
                    .patterns
                    .iter()
                    .filter(|pattern| pattern.starts_with(id.as_str()))
                    .map(spell_out)
                    .collect();
            }
        }
        let (mut aliases, mut seen) = (vec![], HashMap::default());
        for (id, verb) in author {
            let has_effect =
                [&verb.means, &verb.say, &verb.body, &verb.prepare].iter().any(|key| key.is_some());
            if let Some(stock) =
                worded_as(&verbs, &id).filter(|_| !has_effect || verb.patterns.is_empty())
            {
                self.diagnostics
                    .warning(id.span, format!("`{id}` is a new verb here"))
                    .help(format!("to change the stock one, write `[verb.{stock}]`"));
            }
            if let Some(first) = seen.insert(id.value.clone(), id.span) {
                self.error(id.span, format!("the verb `{id}` is defined twice"))
                    .also(first, "first defined here");
            } else if verb.patterns.is_empty() && (verb.means.is_some() || !verbs.contains_key(&id))
            {
                self.error(id.span, "this needs `patterns`");
            } else if verb.means.is_some() {
                aliases.push((id, verb));
            } else if self.is_id(&id) {
                let stock = verbs.entry(id).or_default();
                *stock = self.merge(verb, std::mem::take(stock));
            }
        }
        if let Some((extra, _)) = verbs.get_index(MOST_VERBS) {
            self.error(extra.span, format!("a world can have at most {MOST_VERBS} verbs"));
            verbs.truncate(MOST_VERBS);
        }
        let mut wordings: Vec<_> =
            verbs.into_iter().flat_map(|(id, verb)| self.declare_verb(id, verb)).collect();
        self.file_wordings(&wordings);
        for (id, alias) in aliases {
            let more = self.declare_alias(id, alias);
            self.file_wordings(&more);
            wordings.extend(more);
        }
        // The author's are tried first.
        wordings.sort_by_key(|wording| self.is_library(wording.text.span));
        wordings.retain(|wording| {
            !self.is_library(wording.text.span)
                || !silenced.contains(self.verbs.list[wording.pattern.action.index()].id.as_str())
        });
        self.world.patterns = wordings.into_iter().map(|wording| wording.pattern).collect();
    }

    /// Applies `without`. Gives the verbs that lose their wordings but stay, since others use them.
    fn switch_off(&mut self, verbs: &mut IndexMap<Text, Verb>) -> HashSet<String> {
        let groups = verbs.values().filter_map(|verb| verb.group.as_ref());
        let known: HashSet<_> = verbs
            .keys()
            .chain(groups)
            .map(|name| name.as_str())
            .chain(PARSER_EXTRAS.map(|extra| extra.0))
            .collect();
        for name in self.game.without.iter().filter(|name| !known.contains(name.as_str())) {
            self.diagnostics.unknown(name.span, "extra or stock verb", name, &known);
        }
        let off: HashSet<_> = self.game.without.iter().map(|name| name.value.clone()).collect();
        // Players who share a world can always talk.
        let is_needed = |id: &str| id == "say" && self.world.seats > 0;
        verbs.retain(|id, verb| {
            is_needed(id)
                || verb
                    .group
                    .as_ref()
                    .is_none_or(|group| !off.contains(&group.value) && !off.contains(&id.value))
        });
        for (name, extra) in PARSER_EXTRAS {
            self.world.extras.set(extra, !off.contains(name));
        }
        off
    }

    /// With patterns and an effect, the author's verb replaces the stock one, and keeps only those
    /// of its wordings that have the same slots. Otherwise it changes just the keys that it has.
    fn merge(&mut self, mut verb: Verb, stock: Verb) -> Verb {
        let has_effect = verb.body.is_some() || (verb.say.is_some() && verb.messages.is_empty());
        if !verb.patterns.is_empty() && has_effect {
            if let (Some(say), None, Some(_)) = (&verb.say, &verb.body, &stock.body) {
                self.diagnostics.warning(say.span, "this verb replaces a stock one, and so loses its effect").help("to keep the effect, leave out `say`, or move the patterns to a verb with `means`");
            }
            let mut slots = |patterns: &[Text]| {
                self.slots_of(patterns)
                    .into_iter()
                    .map(|(letter, need)| (letter, need.kind()))
                    .collect::<Vec<_>>()
            };
            let (own, stocks) = (slots(&verb.patterns), slots(&stock.patterns));
            for pattern in stock.patterns {
                let letters = slots(std::slice::from_ref(&pattern));
                if letters
                    .iter()
                    .all(|slot| own.iter().any(|own| own.0 == slot.0 && stocks.contains(own)))
                {
                    let bare: Vec<_> =
                        pattern.split(' ').filter_map(|piece| piece.split(':').next()).collect();
                    verb.patterns.push(pattern.with(bare.join(" ")));
                }
            }
            return verb;
        }
        for name in verb.messages.keys().filter(|name| {
            !stock.patterns.is_empty() && verb.body.is_none() && !stock.messages.contains_key(*name)
        }) {
            self.diagnostics.unknown(name.span, "message", name, stock.messages.keys());
        }
        let over = |own: Table<Text>, stock: Table<Text>| stock.into_iter().chain(own).collect();
        Verb {
            patterns: [stock.patterns, verb.patterns].concat(),
            keywords: [stock.keywords, verb.keywords].concat(),
            is: [stock.is, verb.is].concat(),
            required: [stock.required, verb.required].concat(),
            prefer: over(verb.prefer, stock.prefer),
            all: over(verb.all, stock.all),
            messages: over(verb.messages, stock.messages),
            prepare: verb.prepare.or(stock.prepare),
            body: verb.body.or(stock.body),
            say: verb.say.or(stock.say),
            ..verb
        }
    }

    fn declare_verb(&mut self, id: Text, keys: Verb) -> Vec<Wording> {
        let drafts: Vec<_> = keys.patterns.iter().map(|pattern| self.draft(pattern)).collect();
        let (slots, action) =
            (self.slots_in(&keys.patterns, &drafts), ActionId(self.verbs.list.len() as u16));
        let has = |draft: &Vec<Draft>, letter| {
            draft.iter().any(|piece| matches!(piece, Draft::Slot(own, _) if *own == letter))
        };
        let always = slots
            .iter()
            .map(|slot| slot.0)
            .filter(|&letter| drafts.iter().all(|draft| has(draft, letter)))
            .collect();
        let wordings = wordings(action, &keys.patterns, drafts, |letter| {
            slots.iter().position(|slot| slot.0 == letter)
        });
        let mut manner = Manner::empty();
        for word in &keys.is {
            manner |= self.one_of("manner", word, &MANNERS).unwrap_or_default();
        }
        manner.set(Manner::IDLE, keys.body.is_none());
        let worded = wordings
            .iter()
            .map(|wording| &wording.pattern.pieces)
            .filter(|pieces| matches!(pieces[0], Piece::Word(_)));
        let fullest = worded.rev().max_by_key(|pieces| {
            pieces.iter().filter(|piece| matches!(piece, Piece::Slot(_))).count()
        });
        self.world.actions.push(Action {
            id: id.clone(),
            is_blank: [&keys.means, &keys.say, &keys.body, &keys.prepare]
                .iter()
                .all(|key| key.is_none()),
            manner,
            wording: fullest.cloned().unwrap_or_default(),
            ..Action::default()
        });
        self.verbs.list.push(Entry { id, keys, slots, always });
        wordings
    }

    /// New wordings for another action or, if `means` names things, a verb that hands over to it.
    fn declare_alias(&mut self, id: Text, alias: Verb) -> Vec<Wording> {
        let Some(means) = alias.means.clone() else { return vec![] };
        if let Some(extra) = alias.say.as_ref().or(alias.body.as_ref()).or(alias.prepare.as_ref()) {
            self.error(extra.span, "a verb with `means` has no effect or reply of its own")
                .help("write a rule for the action that it means");
        }
        let drafts: Vec<_> = alias.patterns.iter().map(|pattern| self.draft(pattern)).collect();
        let own = self.slots_in(&alias.patterns, &drafts);
        let is_own = |word: &str| own.iter().position(|slot| word.chars().eq([slot.0]));
        match self.match_quietly(&means, &mut |_, _, word| is_own(word)) {
            Some(found)
                if found.actor.is_none() && found.slots.iter().flatten().count() == own.len() =>
            {
                let slot_of = |letter| {
                    found
                        .slots
                        .iter()
                        .position(|slot| slot.is_some_and(|slot| own[slot].0 == letter))
                };
                wordings(found.action, &alias.patterns, drafts, slot_of)
            }
            _ => self.declare_verb(id, alias),
        }
    }

    fn file_wordings(&mut self, wordings: &[Wording]) {
        for wording in wordings {
            let firsts = if let Piece::Word(words) = &wording.pattern.pieces[0] {
                words.clone()
            } else {
                vec![String::new()]
            };
            firsts.into_iter().for_each(|first| {
                self.verbs.wordings.entry(first).or_default().push(wording.clone())
            });
        }
    }

    pub(super) fn check_verbs(&mut self) {
        for index in 0..self.verbs.list.len() {
            let entry = &self.verbs.list[index];
            let (keys, slots) = (entry.keys.clone(), entry.slots.clone());
            let context = Context::of_verb(ActionId(index as u16), &entry.id, entry.slot_names());
            let letters: Vec<_> = slots.iter().map(|slot| slot.0.to_string()).collect();
            for letter in keys
                .required
                .iter()
                .chain(keys.prefer.keys())
                .chain(keys.all.keys())
                .filter(|letter| !letters.contains(letter))
            {
                self.diagnostics.unknown(letter.span, "slot", letter, &letters);
            }
            let checked = slots.iter().zip(&letters).map(|(&(letter, need), name)| {
                let required = self.verbs.list[index].requires(letter);
                let mut condition = |table: &Table<Text>| {
                    table
                        .get(name.as_str())
                        .map_or_default(|text| self.condition(text, context.clone()))
                };
                Slot {
                    letter,
                    kind: need.kind(),
                    required,
                    is_reached: need == Need::Reach,
                    is_held: need == Need::Held,
                    prefer: condition(&keys.prefer),
                    all: condition(&keys.all),
                }
            });
            let checked = checked.collect();
            let prepare = match (&keys.means, &keys.prepare) {
                (Some(means), _) => self.handover(means, context.clone()),
                (_, Some(prepare)) => self.statements(prepare, context.clone().preparing()),
                _ => Script::default(),
            };
            let prepare = Script {
                expr: self.marked(
                    Sign::Action(ActionId(index as u16)),
                    Span::default(),
                    prepare.expr,
                ),
                ..prepare
            };
            let body =
                keys.body.as_ref().map_or_default(|body| self.statements(body, context.clone()));
            let report = match (&keys.say, &keys.body) {
                (None, None) => Script {
                    expr: self.library_call("nothing_happens", vec![]),
                    ..Script::default()
                },
                _ => self.optional_text(&keys.say, context),
            };
            let needs = Script { expr: self.needs(&slots), ..Script::default() };
            let action = &mut self.world.actions[index];
            *action = Action {
                slots: checked,
                prepare,
                needs,
                body,
                report: report.map(Expr::line),
                ..std::mem::take(action)
            };
        }
    }

    /// Reach is checked for every slot before anything is picked up.
    fn needs(&mut self, slots: &[(char, Need)]) -> Expr {
        let mut steps = vec![];
        for (wanted, test, remedy) in
            [(Need::Reach, Op::Reaches, "need_reach"), (Need::Held, Op::Holds, "need_held")]
        {
            for (slot, _) in slots.iter().enumerate().filter(|(_, slot)| slot.1 == wanted) {
                let met = Expr::op(test, [Expr::op(Op::Actor, []), Expr::slot(slot)]);
                steps.push(Expr::when(
                    met.negated(),
                    self.library_call(remedy, vec![Expr::slot(slot)]),
                ));
            }
        }
        Expr::Seq(steps)
    }
}

/// The verb that has `word` as a wording, though none has it as an id.
fn worded_as<'v>(verbs: &'v IndexMap<Text, Verb>, word: &Text) -> Option<&'v Text> {
    let is_it = |pattern: &Text| {
        let (firsts, rest) = pattern.split_once(' ').unwrap_or((pattern, "A"));
        firsts.split('/').any(|first| first == word.value) && rest.starts_with('A')
    };
    let mut stock = verbs.iter().take_while(|_| !verbs.contains_key(word));
    stock.find(|(_, verb)| verb.patterns.iter().any(is_it)).map(|(id, _)| id)
}
