//! Which parts of the engine a world needs, and how much memory.

use talekiln_engine::tables::{Extras, Flags, Phase, Service};

use super::assemble::Assembler;
use crate::ir::{self, Home};

impl Assembler<'_> {
    pub fn uses(&self, any_of: &[Service]) -> bool {
        any_of.iter().any(|&service| self.services >> service as u8 & 1 != 0)
    }
}

pub fn extras(world: &ir::World, code: &Assembler) -> Extras {
    let flags: Flags = world.objects.iter().map(|object| object.flags).collect();
    let mut extras = world.extras;
    extras.set(Extras::NOTES, code.uses(&[Service::Again, Service::Oops]));
    extras.set(Extras::TIME, world.rules.iter().any(|rule| rule.phase == Phase::EveryTurn));
    extras.set(Extras::MAIL, code.uses(&[Service::SendMail]));
    extras.set(Extras::ACTORS, world.has_actors);
    extras.set(Extras::LAMPS, (flags | world.set_flags).contains(Flags::LIGHT));
    extras
}

/// How many typed commands are kept.
pub fn notes(extras: Extras) -> usize {
    if extras.intersects(Extras::NOTES | Extras::QUESTIONS) { 2 } else { 0 }
}

/// How many changes are kept. A shared world has no undo, but trying out twins needs the same room.
pub fn changes(world: &ir::World, code: &Assembler) -> usize {
    let tries_twins = world.seats > 0 && world.extras.contains(Extras::TWINS);
    if code.uses(&[Service::Undo]) || tries_twins { world.undo.into() } else { 0 }
}

pub fn daemons(world: &ir::World) -> usize {
    let homes = world.rules.iter().flat_map(|rule| &rule.homes);
    homes.filter(|home| matches!(home, Home::Agenda(_))).count()
}
