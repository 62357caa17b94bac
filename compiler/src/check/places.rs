//! Puts each thing where it starts, and makes sure that the tree is sound.

use talekiln_engine::tables::{Flags, ObjectId, Traits};

use super::Checker;
use super::kinds::FullThing;
use super::names::Name;
use crate::english;
use crate::ir::Object;
use crate::model::{Form, Model, Table, Text};

impl Checker<'_> {
    pub(super) fn place_things(&mut self, things: &[FullThing]) {
        for thing in things {
            self.place(thing);
            let key = thing.keys.key.as_ref().and_then(|key| self.thing(key));
            for heap in self.world.heaps(thing.object) {
                self.world.objects[heap.index()].key = key.unwrap_or_default();
            }
        }
        let start = self.game.start.clone();
        if let Some(scene) = start.as_ref().filter(|_| !self.world.has_rooms) {
            self.world.first_scene = self.scene(scene).map_or(0, |index| index as u16 + 1);
        }
        let start = start
            .filter(|_| self.world.has_rooms)
            .and_then(|start| self.room(&start))
            .unwrap_or_default();
        let player = &mut self.world.objects[ObjectId::PLAYER.index()];
        player.start = if player.start.is_some() { player.start } else { start };
        self.break_rings();
        self.limit_nesting();
        let outermost = std::iter::successors(Some(ObjectId::PLAYER), |inner| {
            Some(self.world.objects.get(inner.index())?.start).filter(|place| place.is_some())
        });
        if let Some(place) =
            things[0].keys.place.first().filter(|_| outermost.last() != Some(start))
        {
            self.error(place.span, "the player must start within the game's `start` room");
        }
    }

    fn place(&mut self, thing: &FullThing) {
        let (keys, object) = (thing.keys, thing.object);
        let by_holder = keys.count.as_ref().filter(|count| matches!(count.value, Form::Table(_)));
        let spans = [
            keys.place.first().map(|place| place.span),
            keys.part_of.as_ref().map(|whole| whole.span),
            keys.between.as_ref().map(|rooms| rooms.span),
            by_holder.map(|count| count.span),
        ];
        if let [first, second, ..] = spans.into_iter().flatten().collect::<Vec<_>>()[..] {
            self.error(second, format!("`{}` is given two starting places", thing.id))
                .also(first, "the other");
        }
        let is_backdrop = keys.place.len() > 1
            || keys.place.iter().any(|place| matches!(self.name(place), Some(Name::Region(_))));
        if let Some(between) = &keys.between {
            let rooms: Vec<_> = between.iter().filter_map(|room| self.room(room)).collect();
            if between.len() != 2 || between[0] == between[1] {
                self.error(between.span, "a door stands between two different rooms");
            }
            self.share(object, &rooms);
        } else if is_backdrop {
            let rooms: Vec<_> = keys.place.iter().flat_map(|place| self.rooms(place)).collect();
            self.share(object, &rooms);
            self.world.objects[object.index()].flags |= Flags::SCENERY | Flags::FIXED;
        } else if let Some(whole) = keys.part_of.as_ref().and_then(|whole| self.thing(whole)) {
            self.world.objects[whole.index()].traits |= Traits::HAS_PARTS;
            self.fill_heaps(thing, Some(whole));
        } else {
            self.fill_heaps(thing, None);
        }
    }

    fn fill_heaps(&mut self, thing: &FullThing, whole: Option<ObjectId>) {
        let mut counts = self.counts(thing.keys, self.traits(thing.object)).into_iter();
        for heap in self.world.heaps(thing.object) {
            let (holder, count) = counts.next().unwrap_or_default();
            let named = holder.as_ref().or(thing.keys.place.first()).filter(|_| count > 0);
            let holder = named
                .and_then(|holder| self.holder(holder))
                .or(whole.filter(|_| count > 0))
                .unwrap_or_default();
            let is_worn = self.world.objects[heap.index()].flags.contains(Flags::WORN);
            if is_worn
                && count > 0
                && holder.is_some() == named.is_some()
                && !self.traits(holder).contains(Traits::PERSON)
            {
                self.error(
                    thing.id.span,
                    format!("`{}` is worn, so it must start `in` a person", thing.id),
                );
            }
            let heap = &mut self.world.objects[heap.index()];
            (heap.start, heap.count) = (holder, count);
        }
    }

    fn holder(&mut self, id: &Text) -> Option<ObjectId> {
        let holder = self.object_where(id, "room or thing", |_| true)?;
        if !self.traits(holder).intersects(Traits::HOLDER) {
            self.error(id.span, format!("`{id}` cannot hold things"))
                .help("add \"container\" or \"surface\" to its `is`, or use `part_of`");
        }
        Some(holder)
    }

    fn share(&mut self, object: ObjectId, rooms: &[ObjectId]) {
        let shared = &mut self.world.objects[object.index()];
        shared.start = ObjectId::SHARED;
        if shared.heaps > 1
            || object == ObjectId::PLAYER
            || shared.traits.intersects(Traits::ENTERABLE | Traits::PERSON)
        {
            let span = shared.span;
            self.error(
                span,
                "what is in several rooms at once cannot be counted, enterable or a person",
            );
        }
        for room in rooms {
            let list = &mut self.world.objects[room.index()].shared;
            if list.last() != Some(&object) {
                list.push(object);
            }
        }
    }

    fn limit_nesting(&mut self) {
        const DEEPEST: usize = 1000;
        let objects = &self.world.objects;
        let is_too_deep = |object: &&Object| {
            let outer = |inner: &&Object| {
                objects.get(inner.start.index()).filter(|_| inner.start.is_some())
            };
            std::iter::successors(Some(*object), outer).nth(DEEPEST + 1).is_some()
        };
        if let Some(span) = objects.iter().find(is_too_deep).map(|object| object.span) {
            self.error(span, format!("things can start at most {DEEPEST} deep in one another"));
        }
    }

    fn break_rings(&mut self) {
        // Each object is stamped with the climb that first reached it.
        let mut climbs = vec![0; self.world.objects.len()];
        for climb in 1..climbs.len() {
            let mut at = climb;
            while at != 0 && climbs.get(at) == Some(&0) {
                climbs[at] = climb;
                at = self.world.objects[at].start.index();
            }
            if climbs.get(at) == Some(&climb) {
                let objects = &mut self.world.objects;
                let holder = std::mem::take(&mut objects[at].start);
                let (inner, outer) = (objects[at].clone(), objects[holder.index()].clone());
                let error = self.error(inner.span, format!("`{}` starts inside itself", inner.id));
                if holder.index() != at {
                    error.also(outer.span, format!("it is in `{}`, which is within it", outer.id));
                }
            }
        }
    }

    /// Adds the one-line scenery, and gives each piece with a key for its text, and the text.
    pub(super) fn declare_scenery(&mut self, model: &Model) -> Vec<(ObjectId, String, Text)> {
        let mut texts = vec![];
        for (id, region) in &model.regions {
            let rooms = if let Some(Name::Region(set)) = self.name(id) {
                self.world.sets[set.0].clone()
            } else {
                vec![]
            };
            for piece in self.scenery(id, &region.scenery, &mut texts) {
                self.share(piece, &rooms);
            }
        }
        for (room, (id, keys)) in (ObjectId::FIRST_ROOM.0..).map(ObjectId).zip(&model.rooms) {
            for piece in self.scenery(id, &keys.scenery, &mut texts) {
                self.world.objects[piece.index()].start = room;
            }
        }
        self.replace_backdrops();
        texts
    }

    fn scenery(
        &mut self,
        owner: &Text,
        table: &Table<Text>,
        texts: &mut Vec<(ObjectId, String, Text)>,
    ) -> Vec<ObjectId> {
        let pieces = table.iter().filter_map(|(names, text)| {
            let mut object = Object::new("", names.span, ObjectId::NONE);
            (object.traits, object.flags) = (Traits::NAMELESS, Flags::SCENERY | Flags::FIXED);
            let mut names = names.split(',').map(|name| names.with(name.to_owned()));
            let name = names.next()?;
            object
                .traits
                .set(Traits::PLURAL, english::looks_plural(name.trim(), &self.world.grammar.links));
            self.give_name(&mut object, &name);
            object.tags = names.map(|tag| self.plain_name(&tag)).collect();
            let piece = self.add_object(object)?;
            texts.push((piece, format!("{owner}.{name}"), text.clone()));
            Some(piece)
        });
        pieces.collect()
    }

    /// A room's own scenery takes the place of a backdrop with the same name.
    fn replace_backdrops(&mut self) {
        let objects = &mut self.world.objects;
        for local in 0..objects.len() {
            let room = objects[local].start.index();
            if objects[local].flags.contains(Flags::SCENERY) && room < objects.len() {
                let mut shared = std::mem::take(&mut objects[room].shared);
                shared.retain(|other| {
                    objects[other.index()].traits.contains(Traits::DOOR)
                        || objects[other.index()].name != objects[local].name
                });
                objects[room].shared = shared;
            }
        }
    }
}
