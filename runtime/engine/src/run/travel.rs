//! Finding the way between rooms.

use crate::engine::Engine;
use crate::tables::layout::NEXT;
use crate::tables::{Direction, Exit, Flags, ObjectId, Tables};

impl<W: Tables> Engine<'_, W> {
    /// The first step of a shortest open way. The player knows only the rooms they have seen.
    ///
    /// Rooms have no siblings and are never in a list, so those two cells hold the search's
    /// queue, and the first step towards each room.
    pub fn route(&mut self, traveller: ObjectId, goal: ObjectId) -> Direction {
        const START: u16 = u16::MAX;
        let start = self.state.room_of(traveller);
        let (mut room, mut last, mut found) = (start, start, 0);
        self.state.jot(self.state.chosen_cell(start), START);
        for _ in self.world.rooms {
            if !room.is_some() || found != 0 {
                break;
            }
            let step = self.state.get(self.state.chosen_cell(room));
            for exit in self.world.exits_of(room) {
                let known = traveller != ObjectId::PLAYER
                    || exit.to == goal
                    || self.state.is(exit.to, Flags::VISITED);
                if known && !self.state.is_chosen(exit.to) && self.is_open(traveller, exit) {
                    let step = if step == START { exit.direction.0.into() } else { step };
                    self.state.jot(self.state.chosen_cell(exit.to), step);
                    self.state.set_link(last, NEXT, exit.to);
                    last = exit.to;
                    if exit.to == goal {
                        found = step;
                    }
                }
            }
            room = self.state.link(room, NEXT);
        }
        room = start;
        while self.state.is_chosen(room) {
            let next = self.state.link(room, NEXT);
            self.state.release(room);
            self.state.set_link(room, NEXT, ObjectId::NONE);
            room = next;
        }
        Direction(found as u8)
    }

    /// The first room after `previous`, in file order, that an open way leads to.
    pub fn next_path(&mut self, room: ObjectId, previous: ObjectId) -> ObjectId {
        let mut least = None;
        for exit in self.world.exits_of(room) {
            if exit.to > previous
                && least.is_none_or(|least| exit.to < least)
                && self.holds(exit.when)
            {
                least = Some(exit.to);
            }
        }
        least.unwrap_or_default()
    }

    fn is_open(&mut self, traveller: ObjectId, exit: &Exit) -> bool {
        let locked_out = self.state.is(exit.door, Flags::LOCKED)
            && !self.state.has(traveller, self.world.detail(exit.door).key);
        exit.to.is_some() && !locked_out && self.holds(exit.when)
    }
}
