//! Light, and so what can be seen and named.

use crate::SHORT_CUTS;
use crate::engine::Engine;
use crate::state::{Barrier, View};
use crate::tables::layout::Cell;
use crate::tables::{Code, Extras, Light, ObjectId, Tables, Traits};

impl<W: Tables> Engine<'_, W> {
    /// The player's view. Any change to the state drops it, so it is never stale.
    #[cfg_attr(not(small), inline(always))]
    pub fn view(&mut self) -> View {
        // Most rooms are never dark.
        let horizon = self.state.place(ObjectId::PLAYER);
        if SHORT_CUTS && self.world.darkness(horizon) == Some(Code::NONE) {
            return View { horizon, lit: true };
        }
        if SHORT_CUTS { self.cached_view() } else { self.view_from(ObjectId::PLAYER) }
    }

    #[inline(never)]
    fn cached_view(&mut self) -> View {
        let view = self.state.view.unwrap_or_else(|| self.view_from(ObjectId::PLAYER));
        self.state.view = Some(view);
        view
    }

    #[inline(never)]
    fn view_from(&mut self, viewer: ObjectId) -> View {
        let horizon = self.state.horizon(viewer, Barrier::SIGHT);
        View { horizon, lit: self.is_lit(horizon) }
    }

    #[cfg_attr(not(small), inline(always))]
    pub fn view_of(&mut self, viewer: ObjectId) -> View {
        if viewer == ObjectId::PLAYER { self.view() } else { self.view_from(viewer) }
    }

    #[inline]
    fn has_daylight(&mut self, place: ObjectId) -> bool {
        self.world.darkness(place).is_some_and(|dark| self.run(dark) == 0)
    }

    #[inline]
    fn is_lit(&mut self, horizon: ObjectId) -> bool {
        self.has_daylight(horizon) || (W::MAY_USE.extra(Extras::LAMPS) && self.has_lamp(horizon))
    }

    fn has_lamp(&mut self, horizon: ObjectId) -> bool {
        let state = &self.state;
        let known = ObjectId(state.header(Cell::Lamp));
        if SHORT_CUTS
            && state.shine(known) >= Light::Dim
            && state.horizon(known, Barrier::SIGHT) == horizon
        {
            return true;
        }
        let lamp = self.in_sight_within(horizon).find(|&object| state.shine(object) >= Light::Dim);
        lamp.inspect(|lamp| self.state.jot(Cell::Lamp as usize, lamp.0)).is_some()
    }

    fn in_sight_within(&self, horizon: ObjectId) -> impl Iterator<Item = ObjectId> {
        crate::state::chain(horizon, move |object| self.state.walk(horizon, object, Barrier::SIGHT))
    }

    /// The brightest light that `viewer` sees.
    pub fn brightness(&mut self, viewer: ObjectId) -> Light {
        let horizon = self.state.horizon(viewer, Barrier::SIGHT);
        let daylight = if self.has_daylight(horizon) { Light::Full } else { Light::None };
        self.in_sight_within(horizon)
            .map(|object| self.state.shine(object))
            .fold(daylight, Ord::max)
    }

    #[cfg_attr(not(small), inline(always))]
    pub fn sees(&mut self, viewer: ObjectId, object: ObjectId) -> bool {
        let view = self.view_of(viewer);
        (SHORT_CUTS && view.lit && self.state.place(object) == view.horizon && viewer.is_some())
            || self.sees_within(view, viewer, object)
    }

    #[inline(never)]
    fn sees_within(&self, view: View, viewer: ObjectId, object: ObjectId) -> bool {
        let state = &self.state;
        (view.lit || state.shine(object) > Light::None)
            && (state.holds(viewer, object)
                || state.holds(view.horizon, object)
                || state.senses(viewer, object, Barrier::SIGHT))
    }

    /// Whether `actor` can name it: it is seen, or it is known by touch.
    #[cfg_attr(not(small), inline(always))]
    pub fn knows(&mut self, actor: ObjectId, object: ObjectId) -> bool {
        let (here, place) = (self.state.place(actor), self.state.place(object));
        let is_in_daylight = self.world.darkness(here) == Some(Code::NONE);
        (SHORT_CUTS && is_in_daylight && (place == here || place == actor))
            || self.knows_otherwise(actor, object)
    }

    #[inline(never)]
    fn knows_otherwise(&mut self, actor: ObjectId, object: ObjectId) -> bool {
        let room = self.state.room_of(object);
        (!room.is_some() || room == self.state.room_of(actor))
            && (self.sees(actor, object) || self.feels(actor, object))
    }

    #[cold]
    fn feels(&mut self, actor: ObjectId, object: ObjectId) -> bool {
        let state = &self.state;
        state.senses(actor, object, Barrier::REACH)
            && (object == actor
                || state.has(actor, object)
                || state.has(object, actor)
                || self.is_lit(self.state.horizon(actor, Barrier::REACH)))
    }

    /// The next thing that `viewer` sees, holders before their contents.
    pub fn next_seen(&mut self, viewer: ObjectId, previous: ObjectId) -> ObjectId {
        let horizon = self.view_of(viewer).horizon;
        let mut object = if previous.is_some() { previous } else { horizon };
        if !previous.is_some() && !self.world.is_room(horizon) && self.sees(viewer, horizon) {
            return horizon;
        }
        loop {
            object = self.state.walk(horizon, object, Barrier::SIGHT);
            if !object.is_some() || (object != viewer && self.sees(viewer, object)) {
                return object;
            }
        }
    }

    /// The same in file order, which stays sound while things are being moved.
    pub fn next_seen_in_order(&mut self, viewer: ObjectId, previous: ObjectId) -> ObjectId {
        let (mut least, mut object) = (ObjectId::NONE, self.next_seen(viewer, ObjectId::NONE));
        while object.is_some() {
            if object > previous && (object < least || !least.is_some()) {
                least = object;
            }
            object = self.next_seen(viewer, object);
        }
        least
    }

    /// Whether a description of the player's surroundings would mention it.
    pub fn is_listed(&mut self, object: ObjectId) -> bool {
        let listing = self.listing(self.state.holder(object), false);
        let is_person = |holder| self.world.is(holder, Traits::PERSON);
        !self.state.enclosures(object).any(is_person)
            && (self.is_in_list(listing, object) || self.world.is(object, Traits::APPEARS))
            && self.sees(ObjectId::PLAYER, object)
    }
}
