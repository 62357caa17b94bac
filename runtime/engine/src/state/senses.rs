//! What sight and reach get through, light aside. They are one computation with two barriers.

use super::State;
use crate::fallback::Fallback;
use crate::tables::layout::{LAST, NEXT, PLACE};
use crate::tables::{Extras, Flags, Light, ObjectId, Tables, Traits};

/// The trait that lets a sense through a holder that is not open.
#[derive(Clone, Copy)]
pub(crate) struct Barrier(Traits);

impl Barrier {
    pub const SIGHT: Self = Self(Traits::PASSES_SIGHT);
    pub const REACH: Self = Self(Traits::PASSES_REACH);
    /// Stops only what stops both senses.
    pub const EITHER: Self = Self(Traits::PASSES_SIGHT.union(Traits::PASSES_REACH));
}

/// How far someone sees, and whether there is light to see by.
#[derive(Clone, Copy)]
pub(crate) struct View {
    pub horizon: ObjectId,
    pub lit: bool,
}

impl<W: Tables> State<'_, W> {
    #[inline]
    pub fn passes(&self, holder: ObjectId, barrier: Barrier) -> bool {
        self.world.is(holder, barrier.0) || self.is(holder, Flags::OPEN)
    }

    /// Whether a sense gets between `object` and the outside of its holder.
    #[inline]
    fn is_exposed(&self, object: ObjectId, holder: ObjectId, barrier: Barrier) -> bool {
        self.passes(holder, barrier) || self.is(object, Flags::PART)
    }

    /// The outermost place that a sense gets to from `viewer`.
    #[inline]
    pub fn horizon(&self, viewer: ObjectId, barrier: Barrier) -> ObjectId {
        let mut inner = viewer;
        loop {
            let place = self.holder(inner);
            if !place.is_some() {
                return inner;
            }
            if !self.is_exposed(inner, place, barrier) {
                return place;
            }
            inner = place;
        }
    }

    /// What stops a sense on its way from `viewer` to `object`: none if nothing does, and the
    /// horizon if `object` lies beyond it.
    pub fn obstacle(&self, viewer: ObjectId, object: ObjectId, barrier: Barrier) -> ObjectId {
        let horizon = self.horizon(viewer, barrier);
        let mut inner = object;
        while inner != horizon && !self.holds(horizon, inner) {
            let holder = self.holder(inner);
            if !holder.is_some() || self.world.is_room(holder) {
                return horizon;
            }
            if holder != viewer && !self.is_exposed(inner, holder, barrier) {
                return holder;
            }
            inner = holder;
        }
        ObjectId::NONE
    }

    #[inline]
    pub fn senses(&self, viewer: ObjectId, object: ObjectId, barrier: Barrier) -> bool {
        viewer.is_some() && !self.obstacle(viewer, object, barrier).is_some()
    }

    #[inline]
    pub fn reaches(&self, actor: ObjectId, object: ObjectId) -> bool {
        !self.world.is(object, Traits::DISTANT) && self.senses(actor, object, Barrier::REACH)
    }

    /// The thing after `object` in a walk over all that a sense gets to within `top`. The walk
    /// starts from `top` itself, takes holders before their contents, and ends with none.
    pub fn walk(&self, top: ObjectId, object: ObjectId, barrier: Barrier) -> ObjectId {
        self.walk_until(top, object, barrier, true, false)
    }

    /// The same, but skipping whatever `object` holds.
    pub fn walk_past(&self, top: ObjectId, object: ObjectId, barrier: Barrier) -> ObjectId {
        self.walk_until(top, object, barrier, false, false)
    }

    /// Walks on from `object` to the next thing, or to the next that holds something.
    #[cfg_attr(not(small), inline(always))]
    pub fn walk_until(
        &self,
        top: ObjectId,
        mut object: ObjectId,
        barrier: Barrier,
        mut descends: bool,
        only_holders: bool,
    ) -> ObjectId {
        let mut shared = self.world.shared_in(top);
        loop {
            let links = self.links(object);
            let (holder, mut next) = if descends && links[LAST] != 0 {
                (object, self.link(ObjectId(links[LAST]), NEXT))
            } else if object != top && links[NEXT] != 0 {
                (
                    ObjectId(links[PLACE]),
                    ObjectId(if links[NEXT] > object.0 { links[NEXT] } else { 0 }),
                )
            } else {
                // After a room's own things come its doors and backdrops, which have no siblings.
                if object != top && shared.first().is_some_and(|&first| first <= object) {
                    shared = shared
                        .get(shared.partition_point(|&other| other <= object)..)
                        .or_rarely(&[]);
                }
                let is_there = |&other: &ObjectId| self.place(other) == ObjectId::SHARED;
                let mut rest = shared.iter();
                let Some(&next) = rest.find(|other| is_there(other)) else { return ObjectId::NONE };
                shared = rest.as_slice();
                (top, next)
            };
            if holder != top && next.is_some() && !self.passes(holder, barrier) {
                next = self.part_from(holder, next);
            }
            (object, descends) = if next.is_some() { (next, true) } else { (holder, false) };
            if descends && (!only_holders || self.link(object, LAST).is_some()) {
                return object;
            }
        }
    }

    /// The first part of a closed `whole`, looking from `object` on.
    fn part_from(&self, whole: ObjectId, object: ObjectId) -> ObjectId {
        if !self.world.is(whole, Traits::HAS_PARTS) {
            return ObjectId::NONE;
        }
        let mut rest = super::tree::chain(object, |object| self.next_sibling(object));
        rest.find(|&object| self.is(object, Flags::PART)).unwrap_or_default()
    }

    /// The light that it gives.
    #[inline]
    pub fn shine(&self, object: ObjectId) -> Light {
        let shines = W::MAY_USE.extra(Extras::LAMPS)
            && self.is(object, Flags::LIGHT)
            && (self.is(object, Flags::ON) || !self.world.is(object, Traits::SWITCHABLE));
        if shines { self.world.detail(object).brightness } else { Light::None }
    }
}
