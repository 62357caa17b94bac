//! Files every trigger and name under its words, for keyword commands.

use std::collections::{BTreeMap, BTreeSet};

use talekiln_engine::tables::{Deed, DeedId, Keywords, ObjectId, Phrase, Traits, WordId};

use super::assemble::Assembler;
use super::vocabulary::{Words, phrases};
use crate::english;
use crate::ir::{Expr, World};

pub fn keywords(world: &World, words: &mut Words, assembler: &mut Assembler) -> Keywords {
    let mut meanings = BTreeMap::<Vec<WordId>, (BTreeSet<ObjectId>, BTreeSet<DeedId>)>::new();
    let objects = world.with_ids().skip(ObjectId::FIRST_ROOM.index());
    for (id, object) in objects.filter(|_| !world.deeds.is_empty()) {
        let plural = object.traits.contains(Traits::TWIN).then_some(object.plural.as_str());
        let names = || phrases(object).chain(plural);
        let nouns = names().filter(|_| !object.traits.contains(Traits::PROPER));
        let nouns: Vec<_> = nouns.filter_map(|phrase| words.noun_of(phrase)).collect();
        for phrase in names().map(str::to_owned).chain(nouns) {
            let key = english::keywords(&phrase).iter().map(|word| words.id(word)).collect();
            meanings.entry(key).or_default().0.insert(id);
        }
    }
    for (id, deed) in (0..).map(DeedId).zip(&world.deeds) {
        for trigger in &deed.triggers {
            meanings
                .entry(trigger.iter().map(|word| words.id(word)).collect())
                .or_default()
                .1
                .insert(id);
        }
    }
    meanings.remove(&[][..]);
    let phrases = meanings.into_iter().map(|(words, (things, deeds))| Phrase {
        words: words.leak(),
        things: Vec::from_iter(things).leak(),
        deeds: Vec::from_iter(deeds).leak(),
    });
    let deeds = world.deeds.iter().map(|deed| Deed {
        action: deed.action,
        is_verb: deed.is_verb,
        argument: deed.argument,
        subjects: deed.subjects.clone().leak(),
        when: assembler.script_unless(&deed.when, &Expr::TRUE),
    });
    Keywords {
        phrases: Vec::from_iter(phrases).leak(),
        deeds: Vec::from_iter(deeds).leak(),
        come_first: world.keywords_come_first,
    }
}
