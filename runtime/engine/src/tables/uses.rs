//! What a world needs of the engine, and how a baked one comes to carry nothing else.

use core::ops::Deref;

use super::{Code, ObjectId, Op, Service, SlotKind, Traits, World};

bitflags::bitflags! {
    /// Which optional parts a world has.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Extras: u16 {
        const LISTS = 1;
        const QUESTIONS = 1 << 1;
        const TYPOS = 1 << 2;
        /// Keeps commands for "again" and "oops".
        const NOTES = 1 << 3;
        const TWINS = 1 << 4;
        const PILES = 1 << 5;
        /// Every-turn rules and timers.
        const TIME = 1 << 6;
        const APPEARANCES = 1 << 7;
        const SCENES = 1 << 8;
        const KEYWORDS = 1 << 9;
        /// Many players.
        const COMPANY = 1 << 10;
        /// Players can be told of one another.
        const MAIL = 1 << 11;
        const ROOMS = 1 << 12;
        /// Something gives light, or may come to.
        const LAMPS = 1 << 13;
        /// Someone other than the player can act.
        const ACTORS = 1 << 14;
        /// Some choice has a label.
        const MENUS = 1 << 15;
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Uses {
    pub extras: Extras,
    /// All that any object has.
    pub traits: Traits,
    /// A bit for each instruction, service and kind of slot.
    pub ops: u128,
    pub services: u64,
    pub slot_kinds: u8,
}

/// A piece of code that is about to run.
pub trait Call {
    type Machine: Machine;

    /// Gives the code a frame, has `steps` run it from `at`, and gives its value.
    fn run(self, at: usize, steps: impl FnOnce(&mut Self::Machine)) -> i32;
}

/// A piece of code that is running.
pub trait Machine {
    /// Runs the instruction at `at` unless a jump passes it by, and says whether the code goes on.
    /// With the address and a baked world's code both constant, no decoding is left to do.
    fn step<const OP: u8>(&mut self, at: usize) -> bool;
}

/// The way to a world's tables: a `&'static World`, or a type that stands for one world.
///
/// The engine is compiled anew for such a type. Every table's address and size is then a constant,
/// and the code for whatever the world does not use is never generated.
pub trait Tables: Copy + Deref<Target = World> + 'static {
    /// All that the world could use.
    const MAY_USE: Uses;

    #[doc(hidden)]
    type Cells: Cells + ?Sized;

    /// A function that runs this code, with each of its instructions written out.
    #[doc(hidden)]
    #[inline(always)]
    fn unrolled<C: Call>(_code: Code) -> Option<fn(C) -> i32> {
        None
    }

    #[doc(hidden)]
    #[inline(always)]
    fn has(self, any_of: Extras) -> bool {
        Self::MAY_USE.extras.bits() & any_of.bits() & self.uses.extras.bits() != 0
    }

    #[doc(hidden)]
    #[inline(always)]
    fn offers(self, service: Service) -> bool {
        Self::MAY_USE.service(service) && self.uses.service(service)
    }

    #[doc(hidden)]
    #[inline(always)]
    fn is(self, id: ObjectId, any_of: Traits) -> bool {
        Self::MAY_USE.traits.bits() & any_of.bits() != 0
            && self.object(id).traits.bits() & any_of.bits() != 0
    }
}

/// A game's memory, up to its journal. With a length that is known, few bounds need checking.
pub trait Cells: AsRef<[u16]> + AsMut<[u16]> {
    fn of(cells: &mut [u16]) -> Option<&mut Self>;
}

impl Cells for [u16] {
    #[inline]
    fn of(cells: &mut [u16]) -> Option<&mut Self> {
        Some(cells)
    }
}

impl<const N: usize> Cells for [u16; N] {
    #[inline]
    fn of(cells: &mut [u16]) -> Option<&mut Self> {
        cells.as_mut_array()
    }
}

impl Tables for &'static World {
    type Cells = [u16];

    const MAY_USE: Uses = Uses {
        extras: Extras::all(),
        traits: Traits::all(),
        ops: !0,
        services: !0,
        slot_kinds: !0,
    };
}

impl Uses {
    #[inline(always)]
    pub(crate) const fn extra(&self, any_of: Extras) -> bool {
        self.extras.bits() & any_of.bits() != 0
    }

    #[inline(always)]
    pub(crate) const fn op(&self, op: Op) -> bool {
        self.ops >> op as u8 & 1 != 0
    }

    #[inline(always)]
    pub const fn service(&self, service: Service) -> bool {
        self.services >> service as u8 & 1 != 0
    }

    #[inline(always)]
    pub(crate) const fn has_nouns(&self) -> bool {
        self.slot(SlotKind::Thing) || self.slot(SlotKind::Anywhere) || self.slot(SlotKind::Room)
    }

    #[inline(always)]
    pub(crate) const fn slot(&self, kind: SlotKind) -> bool {
        self.slot_kinds >> kind as u8 & 1 != 0
    }
}
