//! Things that no phrase can single out.

use foldhash::HashMap;
use talekiln_engine::tables::{Flags, ObjectId, Role, Term, Traits, WordId};

use super::Linter;
use crate::english;

impl Linter<'_> {
    /// Follows the parser's ranking: a noun beats an adjective, and a whole name beats a part.
    pub(super) fn unnameable(&mut self) {
        let tables = self.tables;
        let terms = |thing: ObjectId| tables.terms_of(thing);
        let has = |thing, word, role| {
            terms(thing).iter().any(|term: &Term| term.word() == word && term.role().contains(role))
        };
        // Twins answer to the same words, so the first of each name stands for all.
        let (mut bearers, mut seen) =
            (HashMap::<WordId, Vec<ObjectId>>::default(), HashMap::default());
        for (id, thing) in self.written(false) {
            if seen.insert((&thing.name, &thing.tags, self.home(id)), ()).is_none() {
                terms(id).iter().for_each(|term| bearers.entry(term.word()).or_default().push(id));
            }
        }
        for (id, thing) in self.written(false) {
            let rivals = terms(id)
                .iter()
                .filter_map(|term| bearers.get(&term.word()))
                .min_by_key(|rivals| rivals.len());
            let is_as_good = |&&other: &&ObjectId| {
                terms(id).iter().all(|term| has(other, term.word(), term.role() & Role::NOUN))
                    && terms(other).iter().all(|term| {
                        !term.role().contains(Role::IN_NAME) || has(id, term.word(), Role::IN_NAME)
                    })
                    && english::fold(&self.object(other).name) != english::fold(&thing.name)
                    && self.home(id).zip(self.home(other)).is_none_or(|(one, other)| one == other)
            };
            if terms(id).iter().all(|term| term.role().is_empty()) {
                self.warn(
                    "unnameable",
                    thing.span,
                    format!("the parser skips every word of \"{}\"", thing.name),
                )
                .map(|warning| warning.help("give it a tag"));
            } else if let Some(&rival) = rivals.into_iter().flatten().find(is_as_good) {
                let rival = self.object(rival);
                self.warn(
                    "unnameable",
                    thing.span,
                    format!("no phrase means \"{}\" and nothing else", thing.name),
                )
                .map(|warning| {
                    warning
                        .also(rival.span, format!("\"{}\" answers to every word of it", rival.name))
                        .help("give it a word of its own")
                });
            }
        }
    }

    /// The one room that a thing stays in, if it cannot be carried off.
    fn home(&self, thing: ObjectId) -> Option<ObjectId> {
        let thing = self.object(thing);
        let place = self.world.objects.get(thing.start.index())?;
        (thing.flags.contains(Flags::FIXED) && place.traits.contains(Traits::ROOM))
            .then_some(thing.start)
    }
}
