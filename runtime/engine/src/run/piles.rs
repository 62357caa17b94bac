//! Acting on part of a pile, and what rules can do with piles.

use crate::engine::{Act, Engine, Outcome};
use crate::tables::{ENDLESS, Message, ObjectId, SLOTS, Tables, Traits};

impl<W: Tables> Engine<'_, W> {
    /// Sets apart as many of each slot's heap as were asked for, acts, and tidies up.
    pub fn perform_on_portions(&mut self, mut act: Act, wanted: [i32; SLOTS]) -> Outcome {
        let mut outcome = None;
        for (slot, wanted) in wanted.into_iter().enumerate() {
            let heap = act.object(slot);
            if self.world.is(heap, Traits::PILE) {
                let one_of_endless = wanted == ENDLESS && self.state.amount(heap) == ENDLESS;
                match self.state.split(heap, if one_of_endless { 1 } else { wanted }) {
                    Some(portion) => act.fill(slot, portion.value()),
                    None => outcome = Some(heap),
                }
            }
        }
        let outcome = match outcome {
            None => self.perform(&act),
            Some(heap) => {
                self.say(Message::TooScattered, heap.value(), 0);
                Outcome::Failed
            }
        };
        for slot in (0..SLOTS).rev() {
            let portion = act.object(slot);
            if self.world.is(portion, Traits::PILE) {
                let heap = self.state.merge(portion, [ObjectId::NONE; SLOTS]);
                if !act.in_list && !self.state.is_rehearsing() {
                    self.notice(heap);
                }
            }
        }
        outcome
    }

    pub fn merge(&mut self, heap: ObjectId) {
        let in_use = core::array::from_fn(|slot| self.act.object(slot));
        self.state.merge(heap, in_use);
    }

    /// The heap that a pile's id means in a rule: the one acted on, or else the nearest.
    pub fn nearest_heap(&mut self, pile: ObjectId) -> ObjectId {
        let mut acted_on = (0..SLOTS).map(|slot| self.act.object(slot));
        if let Some(heap) = acted_on.find(|&heap| self.world.original(heap) == pile) {
            return heap;
        }
        let (state, actor) = (&self.state, self.act.actor);
        let distance = |&heap: &ObjectId| {
            let room = state.room_of(heap);
            (!state.has(actor, heap), room != state.room_of(actor), !room.is_some())
        };
        let heaps = self.world.detail(pile).pile.heaps();
        heaps.filter(|&heap| state.amount(heap) > 0).min_by_key(distance).unwrap_or(pile)
    }

    /// Moves up to `wanted` of a pile from within one holder to another, and gives how many.
    /// `from` may be none, for those that are offstage.
    pub fn transfer(&mut self, pile: ObjectId, wanted: i32, from: ObjectId, to: ObjectId) -> i32 {
        let mut moved = 0;
        for heap in self.world.detail(pile).pile.heaps() {
            let place = self.state.place(heap);
            let at_source =
                if from.is_some() { self.state.has(from, heap) } else { !place.is_some() };
            if moved < wanted
                && at_source
                && place != to
                && self.state.can_place(heap, to)
                && let Some(portion) = self.state.split(heap, wanted - moved)
            {
                moved += self.state.amount(portion);
                self.move_to(portion, to);
            }
        }
        moved
    }

    /// Puts `new` where `old` is, with all that `old` holds, and takes `old` offstage.
    pub fn replace(&mut self, old: ObjectId, new: ObjectId) -> bool {
        let place = self.state.holder(old);
        if old == new || !self.state.move_to(new, place) {
            return false;
        }
        let mut object = self.state.first_inside(old);
        while object.is_some() {
            let flags = self.state.flags(object);
            if self.state.move_to(object, new) || self.state.move_to(object, place) {
                self.state.set_flags(object, flags);
            }
            object = self.state.next_inside(old, object);
        }
        self.move_to(old, ObjectId::NONE)
    }
}
