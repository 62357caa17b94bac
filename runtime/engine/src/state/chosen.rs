//! The things that a list or "all" picked out, linked through a cell each. It is also "them".

use super::State;
use crate::tables::layout::Cell;
use crate::tables::{ObjectId, Tables, Traits};

// A link of 0 means not chosen, so the list's end needs another value.
const END: u16 = u16::MAX;

impl<W: Tables> State<'_, W> {
    pub fn chosen_cell(&self, object: ObjectId) -> usize {
        self.world.layout.chosen as usize + object.index()
    }

    pub fn first_chosen(&self) -> ObjectId {
        ObjectId(self.header(Cell::FirstChosen))
    }

    pub fn next_chosen(&self, object: ObjectId) -> ObjectId {
        match self.get(self.chosen_cell(object)) {
            END => ObjectId::NONE,
            next => ObjectId(next),
        }
    }

    pub fn is_chosen(&self, object: ObjectId) -> bool {
        self.get(self.chosen_cell(object)) != 0
    }

    /// Adds it to the list unless it is there. `wanted` says how much of a heap.
    pub fn choose(&mut self, object: ObjectId, wanted: i32) {
        if self.is_chosen(object) {
            return;
        }
        let link = match ObjectId(self.header(Cell::LastChosen)) {
            ObjectId::NONE => Cell::FirstChosen as usize,
            last => self.chosen_cell(last),
        };
        self.jot(link, object.0);
        self.jot(self.chosen_cell(object), END);
        self.jot(Cell::LastChosen as usize, object.0);
        if self.world.is(object, Traits::PILE) {
            self.jot_wide(self.world.heap_cell(self.world.layout.wanted, object), wanted);
        }
    }

    pub fn wanted(&self, object: ObjectId) -> i32 {
        if self.world.is(object, Traits::PILE) {
            self.wide(self.world.heap_cell(self.world.layout.wanted, object))
        } else {
            1
        }
    }

    /// Empties the list, and gives its old first thing. Each old thing must then be passed to
    /// [`Self::release`], and may be chosen again.
    pub fn detach_chosen(&mut self) -> ObjectId {
        let first = self.first_chosen();
        self.jot(Cell::FirstChosen as usize, 0);
        self.jot(Cell::LastChosen as usize, 0);
        first
    }

    /// Gives the thing that came after it.
    pub fn release(&mut self, object: ObjectId) -> ObjectId {
        let next = self.next_chosen(object);
        self.jot(self.chosen_cell(object), 0);
        next
    }
}
