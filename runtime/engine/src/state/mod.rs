//! A game's state, and the one place through which it changes.

mod agenda;
mod chosen;
mod journal;
mod names;
mod piles;
pub(crate) mod seats;
mod senses;
mod tallies;
mod tree;

use crate::fallback::Fallback;
use crate::tables::layout::{Cell, ENTRY, FLAGS, Layout, PLACE};
use crate::tables::{Cells, Extras, Flags, ObjectId, Tables, VarId, World};
use journal::Rehearsal;
pub(crate) use names::Name;
pub(crate) use piles::add;
pub(crate) use senses::{Barrier, View};
pub(crate) use tree::chain;

pub(crate) struct State<'a, W: Tables> {
    pub world: W,
    cells: &'a mut W::Cells,
    journal: &'a mut [[u16; ENTRY]],
    rehearsal: Option<Rehearsal>,
    /// The player's scope, until the next change.
    pub view: Option<View>,
}

impl<'a, W: Tables> State<'a, W> {
    /// Gives none if the memory is too short. What is left over serves the journal.
    #[inline]
    pub fn new(world: W, memory: &'a mut [u16]) -> Option<Self> {
        let is_enough = memory.len() >= world.memory_with_undo(0);
        let (cells, rest) = memory.split_at_mut_checked(world.layout.before_journal())?;
        let (cells, journal) = (W::Cells::of(cells)?, rest.as_chunks_mut().0);
        let journal = journal.chunks_mut(u16::MAX.into()).next().filter(|_| is_enough)?;
        Some(Self { world, cells, journal, rehearsal: None, view: None })
    }

    /// Lends the state out. Only for use between actions, when nothing is being tried.
    #[inline]
    pub fn lend(&mut self) -> State<'_, W> {
        self.view = None;
        let Self { world, cells, journal, .. } = self;
        State { world: *world, cells, journal, rehearsal: None, view: None }
    }

    #[inline]
    pub fn get(&self, cell: usize) -> u16 {
        self.cells.as_ref().get(cell).copied().or_rarely(0)
    }

    /// Writes a cell of bookkeeping. The story changes only through [`Self::set`].
    #[inline]
    pub fn jot(&mut self, cell: usize, value: u16) {
        *self.cells.as_mut().get_mut(cell).or_rarely(&mut 0) = value;
    }

    /// Some cells of bookkeeping, as bytes.
    #[inline]
    pub fn bytes(&mut self, first: usize, cells: usize) -> &mut [u8] {
        bytemuck::cast_slice_mut(
            self.cells.as_mut().get_mut(first..first + cells).unwrap_or(&mut []),
        )
    }

    /// Changes the story, and records how to change it back.
    #[inline]
    pub fn set(&mut self, cell: usize, value: u16) {
        let old = self.get(cell);
        if old != value {
            self.change(cell, old, value);
        }
    }

    fn change(&mut self, cell: usize, old: u16, value: u16) {
        if self.record(cell as u32, old) {
            self.apply(cell, value);
        }
    }

    /// Writes a cell, and keeps everything that is derived from it true.
    #[inline]
    fn apply(&mut self, cell: usize, value: u16) {
        if W::MAY_USE.extra(Extras::ROOMS)
            && let Some(object) = self.world.layout.placed_by(cell)
        {
            self.relink(object, ObjectId(value));
        }
        self.jot(cell, value);
        self.view = None;
        self.wake_watchers(cell);
    }

    #[inline]
    pub fn header(&self, cell: Cell) -> u16 {
        self.get(cell as usize)
    }

    #[inline]
    pub fn wide(&self, cell: usize) -> i32 {
        i32::from(self.get(cell)) | i32::from(self.get(cell + 1)) << 16
    }

    pub fn jot_wide(&mut self, cell: usize, value: i32) {
        self.jot(cell, value as u16);
        self.jot(cell + 1, (value >> 16) as u16);
    }

    #[inline]
    fn set_wide(&mut self, cell: usize, value: i32) {
        self.set(cell, value as u16);
        self.set(cell + 1, (value >> 16) as u16);
    }

    #[inline]
    pub fn var(&self, var: VarId) -> i32 {
        self.wide(self.world.layout.var(var))
    }

    #[inline]
    pub fn set_var(&mut self, var: VarId, value: i32) {
        self.set_wide(self.world.layout.var(var), value);
    }

    #[inline]
    pub fn flags(&self, object: ObjectId) -> Flags {
        Flags::from_bits_retain(self.get(Layout::of_object(object, FLAGS)))
    }

    #[inline]
    pub fn is(&self, object: ObjectId, any_of: Flags) -> bool {
        self.flags(object).intersects(any_of)
    }

    #[inline]
    pub fn set_flags(&mut self, object: ObjectId, flags: Flags) {
        if object.is_some() {
            self.set(Layout::of_object(object, FLAGS), flags.bits());
        }
    }

    #[inline]
    pub fn set_flag(&mut self, object: ObjectId, flag: Flags, on: bool) {
        let mut flags = self.flags(object);
        flags.set(flag, on);
        self.set_flags(object, flags);
    }

    /// Forgets everything, undo included.
    pub fn wipe(&mut self) {
        self.cells.as_mut().fill(0);
        self.wake_all();
    }

    /// Puts the story back as the author wrote it. The dice keep rolling from where they were.
    pub fn reset(&mut self) {
        let world = self.world;
        // Lift out all that has moved first, so that no ring forms on the way.
        for object in world.object_ids() {
            if self.place(object) != world.object(object).start {
                self.set(Layout::of_object(object, PLACE), 0);
            }
        }
        for object in world.object_ids() {
            self.set(Layout::of_object(object, PLACE), world.object(object).start.0);
            self.set_flags(object, world.object(object).flags);
        }
        for (var, &value) in (0..).map(VarId).zip(world.vars) {
            if var != Layout::RANDOM {
                self.set_var(var, value);
            }
        }
        for (heap, &count) in world.heaps.iter().enumerate() {
            self.set_wide(world.layout.counts as usize + 2 * heap, count);
        }
        for cell in Cell::STORY {
            self.set(cell as usize, 0);
        }
    }

    /// A number from 0 up to, but not including, `bound`.
    pub fn random(&mut self, bound: u32) -> u32 {
        // A Weyl sequence through an integer hash: any seed is as good as any other.
        let mut mixed = (self.var(Layout::RANDOM) as u32).wrapping_add(0x9E37_79B9);
        self.set_var(Layout::RANDOM, mixed as i32);
        mixed = (mixed ^ mixed >> 16).wrapping_mul(0x21F0_AAAD);
        mixed = (mixed ^ mixed >> 15).wrapping_mul(0x735A_2D97);
        ((u64::from(mixed ^ mixed >> 15) * u64::from(bound)) >> 32) as u32
    }
}

impl World {
    /// Every room and thing, the player first.
    pub fn object_ids(&self) -> impl Iterator<Item = ObjectId> + use<> {
        (1..self.objects.len() as u16).map(ObjectId)
    }
}
