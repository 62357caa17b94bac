//! Splitting and merging heaps. Nothing here changes a pile's total.

use super::State;
use crate::tables::{ENDLESS, Flags, ObjectId, Tables, Traits, World};

impl World {
    /// Where a heap's 32-bit value lies in a region that has one for every heap.
    #[inline]
    pub(super) fn heap_cell(&self, region: u32, heap: ObjectId) -> usize {
        let pile = &self.detail(heap).pile;
        region as usize + 2 * (usize::from(pile.offset) + heap.index() - pile.first.index())
    }

    /// Where its count lies, if it is a heap.
    pub fn count_cell(&self, heap: ObjectId) -> Option<usize> {
        self.object(heap)
            .traits
            .contains(Traits::PILE)
            .then(|| self.heap_cell(self.layout.counts, heap))
    }
}

impl<W: Tables> State<'_, W> {
    /// How many things it stands for: 1, unless it is a heap.
    #[inline]
    pub fn amount(&self, object: ObjectId) -> i32 {
        if self.world.is(object, Traits::PILE) {
            self.wide(self.world.heap_cell(self.world.layout.counts, object))
        } else {
            1
        }
    }

    pub fn set_amount(&mut self, heap: ObjectId, amount: i32) {
        self.set_wide(self.world.heap_cell(self.world.layout.counts, heap), amount);
    }

    /// How many of a thing or a pile `holder` has, at any depth or only directly.
    pub fn count(&self, holder: ObjectId, thing: ObjectId, deep: bool) -> i32 {
        let original = self.world.original(thing);
        self.sum_within(holder, 0, |sum, object| {
            let counts =
                self.world.original(object) == original && (deep || self.place(object) == holder);
            if counts { add(sum, self.amount(object)) } else { sum }
        })
    }

    pub fn unused_heap(&self, of: ObjectId) -> Option<ObjectId> {
        self.world.detail(of).pile.heaps().find(|&heap| self.amount(heap) == 0)
    }

    /// Sets `wanted` things apart as a heap of their own, in the same place. Gives none if the
    /// pile already lies in as many heaps as it can.
    pub fn split(&mut self, heap: ObjectId, wanted: i32) -> Option<ObjectId> {
        let amount = self.amount(heap);
        let wanted = wanted.min(ENDLESS - 1);
        if wanted >= amount {
            return Some(heap);
        }
        let part = self.unused_heap(heap)?;
        self.set_amount(part, wanted);
        self.set_flags(part, self.flags(heap));
        self.set_place(part, self.place(heap));
        if amount != ENDLESS {
            self.set_amount(heap, amount - wanted);
        }
        Some(part)
    }

    /// Joins it with any like heap in the same place, except those that an action is using.
    /// Gives the heap that is left.
    pub fn merge(&mut self, heap: ObjectId, in_use: [ObjectId; 3]) -> ObjectId {
        // Heaps that can hold things stay single, or their contents would mix.
        if !self.world.is(heap, Traits::PILE) || self.world.is(heap, Traits::HOLDER) {
            return heap;
        }
        let (place, pile) = (self.place(heap), self.world.detail(heap).pile);
        let alike = |&other: &ObjectId| {
            other != heap
                && self.world.original(other) == pile.first
                && self.place(other) == place
                && self.amount(other) > 0
                && (self.flags(other) ^ self.flags(heap)) - Flags::MOVED == Flags::empty()
                && !in_use.contains(&other)
        };
        let other = if place.is_some() {
            self.contents(place).find(alike)
        } else {
            pile.heaps().find(alike)
        };
        let Some(other) = other.filter(|_| self.amount(heap) > 0 && !in_use.contains(&heap)) else {
            return heap;
        };
        self.set_amount(other, add(self.amount(other), self.amount(heap)));
        self.set_amount(heap, 0);
        self.set_place(heap, ObjectId::NONE);
        self.set_flags(heap, self.world.object(heap).flags);
        other
    }
}

/// Adds two counts. Only an endless one makes the sum endless.
pub(crate) fn add(one: i32, other: i32) -> i32 {
    if one.max(other) == ENDLESS { ENDLESS } else { one.saturating_add(other).min(ENDLESS - 1) }
}
