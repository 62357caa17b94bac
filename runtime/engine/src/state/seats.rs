//! What each player of a shared world keeps while others play, and how they change places.

use super::State;
use crate::tables::layout::{Cell, HEADER, NOTE};
use crate::tables::{Extras, Flags, MAILBOX, ObjectId, PLAYER_NAME, Seats, Tables};

/// A longer list is no longer "them" once someone else has played.
const THEM: usize = 32;

/// In [`Cell::Seat`]: the story's first player still waits for someone to be them.
pub const UNCLAIMED: ObjectId = ObjectId::NONE;
/// In [`Cell::Seat`]: whoever played last has left.
pub const NOBODY: ObjectId = ObjectId::SHARED;

const OWN_CELLS: [Cell; 13] = [
    Cell::Room,
    Cell::PreviousRoom,
    Cell::Lit,
    Cell::Scene,
    Cell::It,
    Cell::Him,
    Cell::Her,
    Cell::Them,
    Cell::Brief,
    Cell::Pending,
    Cell::PendingHole,
    Cell::PendingAction,
    Cell::PendingActor,
];

/// The parts of a seat's block of cells, in order.
#[derive(Clone, Copy)]
pub enum Shelf {
    /// A hash of the name; 0 if the seat is free.
    Key,
    /// Texts start with a cell of length.
    Name,
    Header,
    Vars,
    Them,
    Notes,
    Mail,
}

impl Seats {
    /// How many cells each shelf has.
    fn shelves(own: usize, extras: Extras) -> [usize; 7] {
        let with = |any_of, size| if extras.intersects(any_of) { size } else { 0 };
        [
            1,
            1 + PLAYER_NAME / 2,
            HEADER,
            2 * own,
            with(Extras::LISTS, THEM),
            with(Extras::NOTES | Extras::QUESTIONS, 2 * NOTE),
            with(Extras::MAIL, 1 + MAILBOX / 2),
        ]
    }

    /// How many cells a seat takes, if the player has this many properties.
    pub fn size(own: usize, extras: Extras) -> usize {
        Self::shelves(own, extras).iter().sum()
    }
}

impl<W: Tables> State<'_, W> {
    /// The seat of whoever is typing, or [`UNCLAIMED`] or [`NOBODY`].
    pub fn own_seat(&self) -> ObjectId {
        ObjectId(self.header(Cell::Seat))
    }

    /// Where a shelf starts, and its size.
    pub fn shelf(&self, seat: ObjectId, shelf: Shelf) -> (usize, usize) {
        let seats = &self.world.seats;
        let sizes = Seats::shelves(seats.own.len(), self.world.uses.extras);
        let block = usize::from(seat.0.wrapping_sub(seats.first.0)) * sizes.iter().sum::<usize>();
        let before: usize = sizes.iter().take(shelf as usize).sum();
        (self.world.layout.seats as usize + block + before, sizes[shelf as usize])
    }

    /// Every seat, with the hash of its player's name.
    pub fn seat_keys(&self) -> impl Iterator<Item = (ObjectId, u16)> {
        let seats = &self.world.seats;
        let (first, size) = (
            self.world.layout.seats as usize,
            Seats::size(seats.own.len(), self.world.uses.extras),
        );
        seats.all().enumerate().map(move |(nth, seat)| (seat, self.get(first + nth * size)))
    }

    pub fn text_on(&self, seat: ObjectId, shelf: Shelf) -> &[u8] {
        let (first, size) = self.shelf(seat, shelf);
        let Some([length, text @ ..]) = self.cells.as_ref().get(first..first + size) else {
            return &[];
        };
        bytemuck::cast_slice(text).get(..usize::from(*length)).unwrap_or_default()
    }

    /// Drops the first `dropped` bytes of a text, and adds to it. Gives false if there is no room.
    pub fn edit_text(
        &mut self,
        seat: ObjectId,
        shelf: Shelf,
        dropped: usize,
        added: &[u8],
    ) -> bool {
        let (first, size) = self.shelf(seat, shelf);
        let Some([length, text @ ..]) = self.cells.as_mut().get_mut(first..first + size) else {
            return false;
        };
        let text: &mut [u8] = bytemuck::cast_slice_mut(text);
        let (old, dropped) = (usize::from(*length), dropped.min((*length).into()));
        let new = old - dropped + added.len();
        if new.max(old) > text.len() {
            return false;
        }
        // The slice's own ways to copy could panic.
        let bytes = core::cell::Cell::from_mut(text).as_slice_of_cells();
        let kept = bytes.get(dropped..old).unwrap_or_default().iter().map(core::cell::Cell::get);
        bytes.iter().zip(kept.chain(added.iter().copied())).for_each(|(to, byte)| to.set(byte));
        *length = new as u16;
        true
    }

    /// Gives a free seat to a newcomer, as the author wrote the player but not yet anywhere.
    pub fn reserve(&mut self, seat: ObjectId, key: u16, name: &[u8]) {
        let (world, (first, _)) = (self.world, self.shelf(seat, Shelf::Key));
        let size = Seats::size(world.seats.own.len(), world.uses.extras);
        (first..first + size).for_each(|cell| self.jot(cell, 0));
        self.jot(first, key);
        self.edit_text(seat, Shelf::Name, 0, name);
        for (nth, own) in world.seats.own.iter().enumerate() {
            let start = world.vars.get(own.var.index()).copied().unwrap_or(0);
            self.jot_wide(self.shelf(seat, Shelf::Vars).0 + 2 * nth, start);
        }
    }

    /// Puts the player in their seat, if they are free, or takes them out of it.
    pub fn change_places(&mut self, seat: ObjectId, sits: bool) {
        let (from, to) = if sits { (ObjectId::PLAYER, seat) } else { (seat, ObjectId::PLAYER) };
        self.set_place(to, self.place(from));
        self.set_place(from, ObjectId::NONE);
        self.set_flags(to, self.flags(from));
        self.hand_over(from, to, |state, thing| state.set_place(thing, to));
        self.swap_shelves(seat);
        self.jot(Cell::Seat as usize, if sits { NOBODY.0 } else { seat.0 });
    }

    /// Passes on all that a player holds, and makes whatever meant them mean `to`. Their parts
    /// stay, since every player has those.
    pub fn hand_over(&mut self, from: ObjectId, to: ObjectId, pass: impl Fn(&mut Self, ObjectId)) {
        let mut thing = self.first_inside(from);
        while thing.is_some() {
            let next = self.next_sibling(thing);
            if !self.is(thing, Flags::PART) {
                pass(self, thing);
            }
            thing = next;
        }
        for &var in self.world.seats.references {
            // What the author tied to the player passes to the next, when this one leaves.
            let is_inherited =
                !to.is_some() && self.world.vars.get(var.index()) == Some(&from.value());
            if self.var(var) == from.value() && !is_inherited {
                self.set_var(var, to.value());
            }
        }
    }

    pub fn swap_shelves(&mut self, seat: ObjectId) {
        let (world, (header, _)) = (self.world, self.shelf(seat, Shelf::Header));
        let (notes, size) = self.shelf(seat, Shelf::Notes);
        let cells = OWN_CELLS.into_iter().map(|cell| (cell as usize, header + cell as usize));
        for (own, kept) in cells.chain((world.layout.notes as usize..).zip(notes..notes + size)) {
            let value = self.get(own);
            self.jot(own, self.get(kept));
            self.jot(kept, value);
        }
        for (own, kept) in
            world.seats.own.iter().zip((self.shelf(seat, Shelf::Vars).0..).step_by(2))
        {
            let value = self.var(own.var);
            self.set_var(own.var, self.wide(kept));
            self.jot_wide(kept, value);
        }
        self.swap_them(seat);
    }

    fn swap_them(&mut self, seat: ObjectId) {
        let (mut them, mut length) = ([0; THEM], 0);
        let mut thing = self.detach_chosen();
        while thing.is_some() {
            them[length % THEM] = thing.0;
            (thing, length) = (self.release(thing), length + 1);
        }
        let (first, size) = self.shelf(seat, Shelf::Them);
        for (cell, thing) in (first..first + size).zip(them) {
            if let kept @ 1.. = self.get(cell) {
                self.choose(ObjectId(kept), crate::tables::ENDLESS);
            }
            self.jot(cell, if length <= THEM { thing } else { 0 });
        }
    }
}
