//! Says what lies where: one sentence for each holder, with twins counted.

use super::Hold;
use crate::SHORT_CUTS;
use crate::engine::Engine;
use crate::state::Barrier;
use crate::tables::layout::LAST;
use crate::tables::{Extras, Flags, Light, Message, ObjectId, Tables, Traits};

/// Which of a holder's things a list is about.
#[derive(Clone, Copy)]
pub(crate) struct Listing {
    holder: ObjectId,
    /// [`Flags::WORN`], or nothing.
    worn: Flags,
    /// The player, or whatever in this holder has the player in it. If neither, it is not here.
    viewer: ObjectId,
    lit: bool,
    /// Neither darkness nor a sentence of its own keeps anything out.
    is_plain: bool,
}

impl<W: Tables> Engine<'_, W> {
    #[inline]
    pub fn listing(&mut self, holder: ObjectId, worn: bool) -> Listing {
        let (mut viewer, mut place) = (ObjectId::PLAYER, self.state.place(ObjectId::PLAYER));
        while place != holder && !self.world.is_room(place) && place.is_some() {
            (viewer, place) = (place, self.state.place(place));
        }
        // What the player carries is known by touch.
        let lit = self.view().lit
            || holder == ObjectId::PLAYER
            || self.state.has(ObjectId::PLAYER, holder);
        let is_plain = lit && !self.world.has(Extras::APPEARANCES);
        Listing {
            holder,
            worn: if worn { Flags::WORN } else { Flags::empty() },
            viewer,
            lit,
            is_plain,
        }
    }

    #[inline]
    pub fn is_in_list(&self, listing: Listing, object: ObjectId) -> bool {
        self.state.flags(object) & (Flags::WORN | Flags::SCENERY | Flags::PART) == listing.worn
            && object != listing.viewer
            && (listing.is_plain || self.is_in_unusual_list(listing, object))
    }

    #[inline(never)]
    fn is_in_unusual_list(&self, listing: Listing, object: ObjectId) -> bool {
        (listing.lit || self.state.shine(object) > Light::None)
            && !(self.appears(object) && self.world.is_room(listing.holder))
    }

    /// The next thing in the list, from `object` on.
    #[cfg_attr(not(small), inline(always))]
    fn listed_from(&self, listing: Listing, mut object: ObjectId) -> ObjectId {
        while object.is_some() && object < self.world.first_nameless {
            if self.is_in_list(listing, object) {
                return object;
            }
            object = self.state.next_sibling(object);
        }
        ObjectId::NONE
    }

    #[cfg_attr(small, inline(never))]
    #[cfg_attr(not(small), inline(always))]
    fn listed_after(&self, listing: Listing, previous: ObjectId) -> ObjectId {
        let next = if previous.is_some() {
            self.state.next_sibling(previous)
        } else {
            self.state.first_inside(listing.holder)
        };
        self.listed_from(listing, next)
    }

    #[inline]
    fn appears(&self, object: ObjectId) -> bool {
        let moved =
            || self.state.is(object, Flags::MOVED) && !self.world.is(object, Traits::PERSON);
        self.world.is(object, Traits::APPEARS) && !moved()
    }

    /// 0 if the list is empty, 1 if it takes a singular verb, or else 2.
    pub fn number_listed(&self, listing: Listing) -> i32 {
        let first = self.listed_after(listing, ObjectId::NONE);
        if !first.is_some() {
            return 0;
        }
        let plural = self.world.is(first, Traits::PLURAL) || self.state.amount(first) > 1;
        if plural || self.listed_after(listing, first).is_some() { 2 } else { 1 }
    }

    #[inline(never)]
    pub fn print_list(&mut self, holder: ObjectId, worn: bool) {
        let listing = self.listing(holder, worn);
        let first = self.listed_after(listing, ObjectId::NONE);
        if !first.is_some() {
            return self.say(Message::Nothing, 0, 0);
        }
        let (mut object, mut left) = (first, 0_usize);
        while object.is_some() {
            left += usize::from(self.state.tally(object));
            object = self.listed_from(listing, self.state.next_sibling(object));
        }
        object = first;
        while left > 0 && object.is_some() {
            let count = self.state.take_tally(object);
            if count > 0 {
                left -= 1;
                self.print_some(object, count);
                self.print_joint(left);
            }
            // Later twins were counted with the first, which cleared their tally.
            object = if left > 0 { self.listed_after(listing, object) } else { ObjectId::NONE };
        }
    }

    /// Tells what is in `top`, and in each holder in sight within it. Other people's belongings
    /// are told only when they are `top`.
    #[inline(never)]
    pub fn tell_contents(&mut self, top: ObjectId) -> bool {
        let in_room = self.world.is_room(top);
        if in_room && self.world.has(Extras::APPEARANCES) {
            self.tell_appearances(top);
        }
        let message = if in_room { Message::ContentsHere } else { Message::ContentsOf };
        let mut told = self.tell_holder(top, message);
        if SHORT_CUTS && !self.might_nest(top) {
            return told;
        }
        let (mut object, mut descends) = (top, true);
        loop {
            object = self.state.walk_until(top, object, Barrier::SIGHT, descends, true);
            if !object.is_some() {
                return told;
            }
            descends = !self.world.is(object, Traits::PERSON);
            if descends && self.sees_into(object) {
                told |= self.tell_holder(object, Message::ContentsOf);
            }
        }
    }

    /// A quick look for anything in `top` that holds more to tell of.
    #[inline]
    fn might_nest(&self, top: ObjectId) -> bool {
        let (state, world) = (&self.state, self.world);
        let nests =
            |object| state.link(object, LAST).is_some() && !world.is(object, Traits::PERSON);
        state.contents(top).take_while(|&object| object < world.first_nameless).any(nests)
            || world.shared_in(top).iter().copied().any(nests)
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
