//! What is inside what. Each object's place is the truth; the sibling rings follow from it.

use super::State;
use crate::fallback::Fallback;
use crate::tables::layout::{LAST, Layout, NEXT, PLACE, STRIDE};
use crate::tables::{Flags, ObjectId, Tables, Traits};

impl<W: Tables> State<'_, W> {
    #[inline]
    pub fn link(&self, object: ObjectId, field: usize) -> ObjectId {
        ObjectId(self.get(Layout::of_object(object, field)))
    }

    /// All of an object's cells, for the price of one.
    #[inline]
    pub(super) fn links(&self, object: ObjectId) -> [u16; STRIDE] {
        let objects = self.cells.as_ref().as_chunks().0;
        objects.get(Layout::of_object(object, 0) / STRIDE).copied().or_rarely([0; _])
    }

    #[inline]
    pub fn set_link(&mut self, object: ObjectId, field: usize, to: ObjectId) {
        self.jot(Layout::of_object(object, field), to.0);
    }

    /// Where it is: a holder, none, or [`ObjectId::SHARED`].
    #[inline]
    pub fn place(&self, object: ObjectId) -> ObjectId {
        self.link(object, PLACE)
    }

    /// What holds it. A door or a backdrop has no one holder.
    #[inline]
    pub fn holder(&self, object: ObjectId) -> ObjectId {
        let place = self.place(object);
        if place == ObjectId::SHARED { ObjectId::NONE } else { place }
    }

    #[inline]
    pub fn first_inside(&self, holder: ObjectId) -> ObjectId {
        // The next of none is none.
        self.link(self.link(holder, LAST), NEXT)
    }

    #[inline]
    pub fn next_sibling(&self, object: ObjectId) -> ObjectId {
        let next = self.link(object, NEXT);
        if next > object { next } else { ObjectId::NONE }
    }

    #[inline]
    pub fn contents(&self, holder: ObjectId) -> impl Iterator<Item = ObjectId> {
        chain(self.first_inside(holder), |object| self.next_sibling(object))
    }

    /// Its holder, that one's holder, and so on outwards.
    #[inline]
    pub fn enclosures(&self, object: ObjectId) -> impl Iterator<Item = ObjectId> {
        chain(self.holder(object), |object| self.holder(object))
    }

    /// The first thing in `holder` that comes after `previous`, even if that has since moved.
    pub fn next_inside(&self, holder: ObjectId, previous: ObjectId) -> ObjectId {
        if self.place(previous) == holder {
            return self.next_sibling(previous);
        }
        self.contents(holder).find(|&object| object > previous).unwrap_or_default()
    }

    /// Visits everything within `top`, at any depth, for as long as the visitor gives true.
    #[cfg_attr(not(small), inline(always))]
    pub fn all_within(&self, top: ObjectId, mut visit: impl FnMut(ObjectId) -> bool) -> bool {
        let mut object = self.first_inside(top);
        while object.is_some() && visit(object) {
            let mut links = self.links(object);
            if links[LAST] != 0 {
                object = self.link(ObjectId(links[LAST]), NEXT);
                continue;
            }
            while links[NEXT] <= object.0 {
                object = ObjectId(links[PLACE]);
                if object == top || !object.is_some() {
                    return true;
                }
                links = self.links(object);
            }
            object = ObjectId(links[NEXT]);
        }
        !object.is_some()
    }

    /// Adds up a value over everything within `top`.
    pub(super) fn sum_within<T: Copy>(
        &self,
        top: ObjectId,
        mut sum: T,
        add: impl Fn(T, ObjectId) -> T,
    ) -> T {
        self.all_within(top, |object| {
            sum = add(sum, object);
            true
        });
        sum
    }

    /// Whether `holder` has it directly, as a room has its doors.
    #[inline]
    pub fn holds(&self, holder: ObjectId, object: ObjectId) -> bool {
        match self.place(object) {
            ObjectId::SHARED => self.world.shared_in(holder).binary_search(&object).is_ok(),
            place => place == holder && holder.is_some(),
        }
    }

    /// Whether `holder` has it at any depth.
    pub fn has(&self, holder: ObjectId, mut object: ObjectId) -> bool {
        loop {
            match self.place(object) {
                ObjectId::NONE => return false,
                ObjectId::SHARED => return self.holds(holder, object),
                place if place == holder => return true,
                place => object = place,
            }
        }
    }

    /// The room that it is in, or is.
    #[inline]
    pub fn room_of(&self, mut object: ObjectId) -> ObjectId {
        while object.is_some() && !self.world.is_room(object) {
            object = self.place(object);
        }
        object
    }

    /// What it weighs with everything in it.
    pub fn weight(&self, object: ObjectId) -> u32 {
        self.own_weight(object).saturating_add(self.load(object))
    }

    /// What the things in it weigh.
    pub fn load(&self, holder: ObjectId) -> u32 {
        self.sum_within(holder, 0_u32, |sum, object| sum.saturating_add(self.own_weight(object)))
    }

    fn own_weight(&self, object: ObjectId) -> u32 {
        self.world.detail(object).weight.saturating_mul(self.amount(object) as u32)
    }

    /// The first of `holder` and its enclosures that could not bear `object` as well.
    pub fn overloaded_by(&self, holder: ObjectId, object: ObjectId) -> ObjectId {
        let weight = self.weight(object);
        let overloaded = |&bearer: &ObjectId| {
            let capacity = self.world.detail(bearer).capacity;
            capacity != u32::MAX
                && weight > 0
                && !self.has(bearer, object)
                && self.load(bearer).saturating_add(weight) > capacity
        };
        chain(holder, |bearer| self.holder(bearer)).find(overloaded).unwrap_or_default()
    }

    /// Whether the world would stay sound with `object` in `to`.
    pub fn can_place(&self, object: ObjectId, to: ObjectId) -> bool {
        let movable = object.is_some() && !self.world.is(object, Traits::ROOM | Traits::NAMELESS);
        let receives = !to.is_some() || (self.world.is(to, Traits::HOLDER) && self.amount(to) > 0);
        let ring = to == object || self.has(object, to);
        let moves_player = object == ObjectId::PLAYER || self.has(object, ObjectId::PLAYER);
        let strands_player = moves_player && !self.room_of(to).is_some();
        movable && receives && self.amount(object) > 0 && !ring && !strands_player
    }

    /// Moves it if that is sound, and says whether it was.
    pub fn move_to(&mut self, object: ObjectId, to: ObjectId) -> bool {
        let sound = self.can_place(object, to);
        if sound && (self.place(object) != to || self.is(object, Flags::PART)) {
            self.set_place(object, to);
            let flags = self.flags(object) - Flags::WORN - Flags::PART;
            self.set_flags(object, flags | Flags::MOVED);
        }
        sound
    }

    /// Sets a place that the caller knows to be sound.
    #[inline]
    pub fn set_place(&mut self, object: ObjectId, to: ObjectId) {
        self.set(Layout::of_object(object, PLACE), to.0);
    }

    pub(super) fn relink(&mut self, object: ObjectId, to: ObjectId) {
        let from = self.holder(object);
        if from.is_some() {
            let previous = self.ring_before(from, object);
            self.set_link(previous, NEXT, self.link(object, NEXT));
            self.set_link(object, NEXT, ObjectId::NONE);
            if self.link(from, LAST) == object {
                self.set_link(
                    from,
                    LAST,
                    if previous == object { ObjectId::NONE } else { previous },
                );
            }
        }
        if to.is_some() && to != ObjectId::SHARED {
            let last = self.link(to, LAST);
            let previous = if last.is_some() { self.ring_before(to, object) } else { object };
            self.set_link(object, NEXT, self.link(previous, NEXT));
            self.set_link(previous, NEXT, object);
            self.set_link(to, LAST, last.max(object));
        }
    }

    /// What comes before `object` in the ring of a holder that is not empty.
    fn ring_before(&self, holder: ObjectId, object: ObjectId) -> ObjectId {
        let last = self.link(holder, LAST);
        if object > last {
            return last;
        }
        self.contents(holder).take_while(|&sibling| sibling < object).last().unwrap_or(last)
    }
}

/// Follows `next` from `first` until it gives none.
#[inline]
pub(crate) fn chain(
    mut object: ObjectId,
    next: impl Fn(ObjectId) -> ObjectId,
) -> impl Iterator<Item = ObjectId> {
    core::iter::from_fn(move || {
        let current = object;
        current.is_some().then(|| {
            object = next(current);
            current
        })
    })
}
