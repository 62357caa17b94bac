//! Says what lies where: one sentence for each holder, with twins counted.

use super::Hold;
use crate::engine::Engine;
use crate::state::Barrier;
use crate::tables::{Flags, Light, Message, ObjectId, Traits};

/// Which of a holder's things a list is about.
#[derive(Clone, Copy)]
pub(crate) struct Listing {
    holder: ObjectId,
    /// [`Flags::WORN`], or nothing.
    worn: Flags,
    /// The player, or whatever in this holder has the player in it.
    viewer: ObjectId,
    lit: bool,
}

impl Engine<'_> {
    pub fn listing(&mut self, holder: ObjectId, worn: bool) -> Listing {
        let mut viewer = ObjectId::PLAYER;
        while viewer.is_some() && self.state.place(viewer) != holder {
            viewer = self.state.holder(viewer);
        }
        // What the player carries is known by touch.
        let lit = self.view().lit
            || holder == ObjectId::PLAYER
            || self.state.has(ObjectId::PLAYER, holder);
        Listing { holder, worn: if worn { Flags::WORN } else { Flags::empty() }, viewer, lit }
    }

    #[inline]
    pub fn is_in_list(&self, listing: Listing, object: ObjectId) -> bool {
        self.state.flags(object) & (Flags::WORN | Flags::SCENERY | Flags::PART) == listing.worn
            && object != listing.viewer
            && (listing.lit || self.state.shine(object) > Light::None)
            && !(self.appears(object) && self.world.is(listing.holder, Traits::ROOM))
    }

    #[inline]
    fn appears(&self, object: ObjectId) -> bool {
        let moved =
            || self.state.is(object, Flags::MOVED) && !self.world.is(object, Traits::PERSON);
        self.world.is(object, Traits::APPEARS) && !moved()
    }

    /// 0 if the list is empty, 1 if it takes a singular verb, or else 2.
    pub fn number_listed(&self, listing: Listing) -> i32 {
        let contents = self.state.contents(listing.holder);
        let mut listed = contents.filter(|&object| self.is_in_list(listing, object));
        let Some(first) = listed.next() else { return 0 };
        let plural = self.world.is(first, Traits::PLURAL) || self.state.amount(first) > 1;
        if plural || listed.next().is_some() { 2 } else { 1 }
    }

    pub fn print_list(&mut self, listing: Listing) {
        let mut left = 0_usize;
        self.each_listed(listing, |engine, object| left += usize::from(engine.state.tally(object)));
        self.each_listed(listing, |engine, object| {
            let count = engine.state.take_tally(object);
            if count > 0 {
                left = left.saturating_sub(1);
                engine.print_some(object, count);
                engine.print_joint(left);
            }
        });
    }

    #[inline]
    fn each_listed(&mut self, listing: Listing, mut visit: impl FnMut(&mut Self, ObjectId)) {
        let mut object = self.state.first_inside(listing.holder);
        while object.is_some() {
            if self.is_in_list(listing, object) {
                visit(self, object);
            }
            object = self.state.next_sibling(object);
        }
    }

    /// Tells what is in `top`, and in each holder in sight within it. Other people's belongings
    /// are told only when they are `top`.
    pub fn tell_contents(&mut self, top: ObjectId) -> bool {
        let in_room = self.world.is(top, Traits::ROOM);
        if let Some(tell_appearances) = self.world.parts.appearances.filter(|_| in_room) {
            tell_appearances(self, top);
        }
        let message = if in_room { Message::ContentsHere } else { Message::ContentsOf };
        let mut told = self.tell_holder(top, message);
        let mut object = self.state.walk(top, top, Barrier::SIGHT);
        while object.is_some() {
            if self.world.is(object, Traits::PERSON) {
                object = self.state.walk_past(top, object, Barrier::SIGHT);
                continue;
            }
            if self.state.first_inside(object).is_some() && self.sees_into(object) {
                told |= self.tell_holder(object, Message::ContentsOf);
            }
            object = self.state.walk(top, object, Barrier::SIGHT);
        }
        told
    }

    fn sees_into(&mut self, holder: ObjectId) -> bool {
        self.state.passes(holder, Barrier::SIGHT) && self.knows(ObjectId::PLAYER, holder)
    }

    fn tell_holder(&mut self, holder: ObjectId, message: Message) -> bool {
        let listing = self.listing(holder, false);
        let number = self.number_listed(listing);
        let told = number > 0
            || (self.world.is(holder, Traits::PERSON)
                && self.number_listed(Listing { worn: Flags::WORN, ..listing }) > 0);
        if told {
            self.hold(Hold::SPACE);
            self.say(message, holder.value(), number);
        }
        told
    }

    pub fn tell_appearances(&mut self, room: ObjectId) {
        let mut object = self.state.walk(room, room, Barrier::SIGHT);
        while object.is_some() {
            if self.appears(object)
                && !self.state.has(object, ObjectId::PLAYER)
                && self.sees(ObjectId::PLAYER, object)
            {
                self.hold(Hold::SPACE);
                self.run_about(self.world.detail(object).appears, object.value(), 0);
            }
            object = self.state.walk_past(room, object, Barrier::SIGHT);
        }
    }
}
