//! What might be where, and what might be seen, reached or moved.

use talekiln_compiler::ir::Exit;
use talekiln_engine::tables::{Flags, ObjectId, Traits};

use super::trace::Walker;
use super::values::Values;
use crate::story::Part;

/// In place of a sense: nothing stops it.
pub const THROUGH_ALL: Traits = Traits::empty();
const SIGHT: Traits = Traits::PASSES_SIGHT;
pub const REACH: Traits = Traits::PASSES_REACH;

impl<'a> Walker<'a> {
    pub fn flag(&mut self, object: ObjectId, flag: Flags) -> &'a Values {
        self.read(Part::flag(object, flag))
    }

    /// The holders that it might have. A door has each of its rooms.
    pub fn holders(&mut self, thing: ObjectId) -> Values {
        let places = self.read(Part::Place(thing));
        if places.most() < ObjectId::SHARED.value() {
            return places.clone();
        }
        let rooms = self.model.sharers.get(&self.model.object(thing).original);
        places.within(&self.model.objects).and(rooms.unwrap_or(&Values::default()))
    }

    /// All that might enclose them, as far out as a sense gets.
    pub fn around(&mut self, inner: &Values, sense: Traits) -> Values {
        let (model, mut found, mut followed) = (self.model, Values::default(), Values::default());
        let mut layer = inner.within(&model.things);
        while !layer.is_empty() {
            let (mut holders, mut wholes) = (Values::default(), Values::default());
            for thing in layer.objects() {
                let own = self.holders(thing);
                // A part is on the outside of its whole.
                if !sense.is_empty() && self.flag(thing, Flags::PART).may_hold() {
                    wholes.add(&own);
                }
                holders.add(&own);
            }
            let passes = |&holder: &ObjectId| {
                !followed.has(holder.value())
                    && (sense.is_empty()
                        || model.is(holder, sense)
                        || self.flag(holder, Flags::OPEN).may_hold()
                        || wholes.has(holder.value()))
            };
            layer = holders.within(&model.things).objects().filter(passes).collect();
            followed.add(&layer);
            found.add(&holders);
        }
        found
    }

    fn in_and_around(&mut self, objects: &Values, sense: Traits) -> Values {
        self.around(objects, sense).and(objects).without(0)
    }

    pub fn room_of(&mut self, objects: &Values) -> Values {
        if let Some(room) = self.pinned(objects) {
            return room.into();
        }
        let all = self.around(objects, THROUGH_ALL).and(objects);
        let mut rooms = all.within(&self.model.rooms);
        // A door is in no one room.
        let is_shared = |thing| self.possible.get(Part::Place(thing)).has(ObjectId::SHARED.value());
        if all.has(0) || all.within(&self.model.things).objects().any(is_shared) {
            rooms.add(&Values::one(0));
        }
        rooms
    }

    pub fn holds(&mut self, holder: &Values, things: &Values) -> Values {
        let places: Values =
            things.within(&self.model.objects).objects().map(|thing| self.holders(thing)).collect();
        let is_sure = holder.only().is_some() && holder.may_hold() && places == *holder;
        Values::truth(places.without(0).meets(holder), !is_sure || things.only().is_none())
    }

    pub fn has(&mut self, holder: &Values, things: &Values) -> Values {
        let may_hold = self.around(things, THROUGH_ALL).without(0).meets(holder);
        Values::truth(may_hold, self.holds(holder, things).may_fail())
    }

    /// The spaces from which a sense might get to both.
    pub fn common(&mut self, viewer: &Values, objects: &Values, sense: Traits) -> Values {
        self.in_and_around(viewer, sense).within(&self.in_and_around(objects, sense))
    }

    fn may_shine(&mut self, lamp: ObjectId) -> bool {
        self.flag(lamp, Flags::LIGHT).may_hold()
            && (!self.model.is(lamp, Traits::SWITCHABLE) || self.flag(lamp, Flags::ON).may_hold())
    }

    /// Whether there might be light for someone who looks from within these spaces.
    fn light(&mut self, viewer: &Values, spaces: &Values) -> Values {
        let model = self.model;
        let (rooms, mut light) = (spaces.within(&model.rooms), Values::default());
        if !model.dark_rooms.includes(&rooms) {
            light.add(&Values::one(1));
        }
        for room in rooms.within(&model.dark_rooms).objects() {
            let dark = self.condition(&model.object(room).dark);
            light.add(&Values::truth(dark.may_fail(), dark.may_hold()));
        }
        let enclosures = self.around(viewer, SIGHT);
        let may_be_shut_in = enclosures.has(0)
            || enclosures.within(&model.things).objects().any(|holder| {
                !model.is(holder, SIGHT) && self.flag(holder, Flags::OPEN).may_fail()
            });
        if may_be_shut_in || light.is_empty() {
            light.add(&Values::one(0));
        }
        if light.may_fail() {
            self.lamplight(spaces).then(|| light.add(&Values::one(1)));
        }
        light
    }

    /// Whether a lamp might shine in any of these spaces.
    pub fn lamplight(&mut self, spaces: &Values) -> bool {
        let lamps = self.model.lamps.iter();
        lamps.fold(false, |any, &lamp| {
            any | (self.may_shine(lamp) && self.in_and_around(&lamp.into(), SIGHT).meets(spaces))
        })
    }

    pub fn horizons(&mut self, viewer: &Values) -> Values {
        self.in_and_around(viewer, SIGHT)
    }

    pub fn lit(&mut self, viewer: &Values) -> Values {
        let spaces = self.horizons(viewer);
        self.light(viewer, &spaces).and(&Values::truth(false, viewer.has(0)))
    }

    pub fn may_see(&mut self, viewer: &Values, objects: &Values) -> bool {
        let spaces = self.common(viewer, objects, SIGHT);
        if spaces.is_empty() {
            return false;
        }
        let light = self.light(viewer, &spaces);
        let lamps = self.model.lamps.iter().filter(|lamp| objects.has(lamp.value()));
        light.may_hold()
            | (light.may_fail() && lamps.fold(false, |any, &lamp| any | self.may_shine(lamp)))
    }

    pub fn may_know(&mut self, actor: &Values, objects: &Values) -> bool {
        let spaces = self.common(actor, objects, REACH);
        let may_feel = !spaces.is_empty()
            && (actor.meets(objects)
                | self.has(actor, objects).may_hold()
                | self.has(objects, actor).may_hold()
                | self.light(actor, &spaces).may_hold());
        may_feel | self.may_see(actor, objects)
    }

    /// Reads where everything is that passes the test and might be within these holders.
    pub fn read_contents(&mut self, holders: &Values, test: impl Fn(ObjectId) -> bool) {
        for thing in self.model.things.objects().filter(|&thing| test(thing)) {
            let reads = self.trace.reads.len();
            if !self.in_and_around(&thing.into(), THROUGH_ALL).meets(holders) {
                self.trace.reads.truncate(reads);
            }
        }
    }

    pub fn weigh(&mut self, holders: &Values) {
        let model = self.model;
        self.read_contents(holders, |thing| model.object(thing).weight > 0);
    }

    pub fn overloaded_by(&mut self, holder: &Values, things: &Values) -> Values {
        let (model, reads) = (self.model, self.trace.reads.len());
        let bearers = self.in_and_around(holder, THROUGH_ALL).within(&model.objects);
        let bearers: Values =
            bearers.objects().filter(|&bearer| model.object(bearer).capacity != u32::MAX).collect();
        if bearers.is_empty() {
            self.trace.reads.truncate(reads);
        } else {
            self.weigh(&bearers.clone().and(things));
        }
        bearers.and(&Values::one(0))
    }

    pub fn move_to(&mut self, things: &Values, to: &Values) {
        let model = self.model;
        let to: Values = to
            .within(&model.objects)
            .objects()
            .filter(|&to| !to.is_some() || model.is(to, Traits::HOLDER))
            .collect();
        for thing in things
            .within(&model.things)
            .objects()
            .filter(|&thing| !model.is(thing, Traits::NAMELESS))
        {
            let to =
                if model.is(thing, Traits::PILE) { to.clone() } else { to.without(thing.value()) };
            let to = if thing == ObjectId::PLAYER { to.without(0) } else { to };
            if to.is_empty() {
                continue;
            }
            // No ring may form, and the player must not be stranded.
            if model.is(thing, Traits::HOLDER) {
                self.around(&to.clone().and(&ObjectId::PLAYER.into()), THROUGH_ALL);
                (self.journeys, self.previous_room) = (self.journeys + 1, None);
                self.pin(None);
            }
            to.within(&model.things)
                .objects()
                .for_each(|holder| _ = self.read(Part::Amount(holder)));
            self.read(Part::Place(thing));
            self.flag(thing, Flags::PART);
            self.write(Part::Place(thing), to);
            for (flag, value) in [(Flags::WORN, 0), (Flags::PART, 0), (Flags::MOVED, 1)] {
                self.write(Part::flag(thing, flag), Values::one(value));
            }
        }
    }

    pub fn exits(&self, rooms: &Values) -> Vec<&'a Exit> {
        rooms
            .within(&self.model.rooms)
            .objects()
            .flat_map(|room| &self.model.object(room).exits)
            .collect()
    }

    /// Asks each exit that might be meant. Where there may be none, the answer may be 0.
    pub fn ask_exits(
        &mut self,
        rooms: &Values,
        ways: &Values,
        ask: impl Fn(&mut Self, &Exit) -> Values,
    ) -> Values {
        let mut answers = Values::truth(false, !self.model.rooms.includes(rooms));
        for room in rooms.within(&self.model.rooms).objects() {
            let exits = &self.model.object(room).exits;
            let mut missing = ways.clone();
            for exit in exits {
                if missing.has(exit.direction.0.into()) {
                    missing = missing.without(exit.direction.0.into());
                    answers.add(&ask(self, exit));
                }
            }
            answers.add(&Values::truth(false, !missing.is_empty()));
        }
        answers
    }
}
