//! Kinds hand their keys down to things; kinds and regions are also sets that rules can name.

use foldhash::HashMap;
use talekiln_engine::tables::ObjectId;

use super::Checker;
use super::names::Name;
use crate::model::{Model, Text, Thing};

/// How many kinds one thing can be of, counting theirs.
const MOST_KINDS: usize = 250;

/// A thing with all that its kinds give it.
pub struct FullThing<'m> {
    pub id: &'m Text,
    pub keys: &'m Thing,
    /// Indices of its kinds and of theirs, the nearest first.
    pub kinds: Vec<usize>,
    pub object: ObjectId,
}

impl<'m> FullThing<'m> {
    pub fn new(((id, keys), kinds): (&'m (Text, Thing), Vec<usize>)) -> Self {
        Self { id, keys, kinds, object: ObjectId::NONE }
    }
}

impl Checker<'_> {
    /// Fills in the player and then every thing, and gives the kinds of each.
    pub(super) fn apply_kinds(
        &mut self,
        model: &mut Model,
        player: &mut Thing,
        stock_player: &Thing,
    ) -> Vec<Vec<usize>> {
        let kinds = &model.kinds;
        let index: HashMap<_, _> =
            kinds.iter().enumerate().map(|(index, kind)| (kind.0.as_str(), index)).collect();
        for (own, (id, kind)) in kinds.iter().enumerate() {
            if self.ancestry(kind, kinds, &index).contains(&own) {
                self.error(id.span, format!("`{id}` is a kind of itself"));
            }
        }
        let things = model.things.iter_mut().map(|thing| &mut thing.1);
        let apply = |thing: &mut Thing| {
            let ancestry = self.ancestry(thing, kinds, &index);
            ancestry.iter().for_each(|&kind| inherit(thing, &kinds[kind].1));
            ancestry
        };
        let ancestries = [&mut *player].into_iter().chain(things).map(apply).collect();
        inherit(player, stock_player);
        ancestries
    }

    fn ancestry(
        &mut self,
        thing: &Thing,
        kinds: &[(Text, Thing)],
        index: &HashMap<&str, usize>,
    ) -> Vec<usize> {
        let mut found = indexmap::IndexSet::new();
        let (mut named, mut next) = (&thing.kind, 0);
        loop {
            for kind in named.iter() {
                match index.get(kind.as_str()) {
                    Some(&kind) => _ = found.insert(kind),
                    None => {
                        _ = self.diagnostics.unknown(kind.span, "kind", kind, index.keys()).or_help(
                            "declare it as `[kind.ID]`, or add its rule set to the game's `use`",
                        )
                    }
                }
            }
            if found.len() > MOST_KINDS {
                // In a long chain of kinds, nearly all are at fault.
                if self.diagnostics.errors() == 0 {
                    self.error(
                        thing.kind[0].span,
                        format!("a thing can be of at most {MOST_KINDS} kinds"),
                    );
                }
                return vec![];
            }
            let Some(&kind) = found.get_index(next) else { return found.into_iter().collect() };
            (named, next) = (&kinds[kind].1.kind, next + 1);
        }
    }

    pub(super) fn declare_sets(&mut self, model: &Model, things: &[FullThing]) {
        let mut members = vec![vec![]; model.kinds.len()];
        for thing in things {
            thing.kinds.iter().for_each(|&kind| members[kind].push(thing.object));
        }
        for ((id, _), members) in model.kinds.iter().zip(members) {
            let set = self.set_of(members);
            self.declare(id, Name::Kind(set));
        }
        for (id, region) in &model.regions {
            let rooms = region.rooms.iter().filter_map(|room| self.room(room)).collect();
            let set = self.set_of(rooms);
            self.declare(id, Name::Region(set));
        }
    }
}

/// Fills in what a thing leaves unsaid. Traits, tags and variables add up.
fn inherit(thing: &mut Thing, kind: &Thing) {
    macro_rules! defaults {
        ($($key:ident)*) => {$(
            if thing.$key.is_none() {
                thing.$key.clone_from(&kind.$key);
            }
        )*};
    }
    if thing.place.is_empty() && thing.part_of.is_none() && thing.between.is_none() {
        thing.place.clone_from(&kind.place);
        defaults!(part_of between);
    }
    defaults!(name plural article pronoun text inside appears passes key count weight capacity brightness);
    thing.is.extend_from_slice(&kind.is);
    thing.tags.extend_from_slice(&kind.tags);
    for (name, value) in &kind.vars {
        thing.vars.entry(name.clone()).or_insert_with(|| value.clone());
    }
}
