//! A compiled world: plain data that the compiler writes and the engine reads.

mod code;
mod grammar;
mod ids;
mod keywords;
pub(crate) mod layout;
mod lexemes;
mod lists;
mod messages;
mod objects;
mod rules;
mod scenes;
mod seats;
mod services;
mod uses;

use crate::fallback::Fallback;
pub use code::*;
pub use grammar::*;
pub use ids::*;
pub use keywords::*;
pub use layout::{Cell, Layout};
pub use lexemes::*;
pub use lists::*;
pub use messages::*;
pub use objects::*;
pub use rules::*;
pub use scenes::*;
pub use seats::*;
pub use services::*;
pub use uses::*;

pub use crate::host::Ending;
pub use phf::Map;

/// One of the author's Rust functions, behind a wrapper that converts its values.
#[derive(Clone, Copy, Debug)]
pub struct Native {
    pub call: fn([i32; 4]) -> i32,
    /// It gives a value, so it is also called when an action is only being tried out.
    pub answers: bool,
}

/// Everything about a game that play does not change.
#[derive(Debug)]
pub struct World {
    /// Tells this game's saves from another's. It is safe as a file name.
    pub id: &'static str,
    pub objects: &'static [Object],
    /// The length of "the" and its space at the start of a name, or 0 if names are kept without.
    pub article_length: u8,
    /// Where the one-line scenery starts, after all other objects.
    pub first_nameless: ObjectId,
    pub details: &'static [Detail],
    /// The words that name each object.
    pub terms: Lists<Term>,
    /// For each room, when it is dark; none means never.
    pub rooms: &'static [Code],
    pub exits: Lists<Exit>,
    /// Each room's doors and backdrops, in file order.
    pub shared: Lists<ObjectId>,
    /// The starting count of every heap.
    pub heaps: &'static [i32],
    /// The members of kinds, regions and routes.
    pub sets: Lists<ObjectId>,
    pub vocabulary: Vocabulary,
    pub patterns: Patterns,
    pub keywords: Keywords,
    pub seats: Seats,
    pub actions: &'static [Action],
    pub rules: &'static [Rule],
    /// The rules that are about each object, in order.
    pub object_hooks: Lists<Hook>,
    /// The rules about each action that name no particular object.
    pub action_hooks: Lists<Hook>,
    /// The rules that name neither an action nor an object.
    pub hooks: &'static [Hook],
    pub agenda: Agenda,
    pub scenes: &'static [Scene],
    /// Where a world with no rooms starts, counted from 1; otherwise 0.
    pub first_scene: u16,
    /// The starting value of every variable.
    pub vars: &'static [i32],
    pub properties: &'static [Property],
    pub messages: &'static [Code],
    /// The definitions that code calls.
    pub routines: &'static [Code],
    pub code: &'static [u8],
    pub packing: Packing,
    pub natives: &'static [Native],
    pub uses: Uses,
    pub keys: SaveKeys,
    pub layout: Layout,
}

impl World {
    /// How many cells of memory a game needs, with the undo buffer that its author chose.
    pub const fn memory(&self) -> usize {
        self.memory_with_undo(self.layout.changes as usize)
    }

    /// The same, with room to take back this many changes. A turn makes three or four.
    pub const fn memory_with_undo(&self, changes: usize) -> usize {
        self.layout.total(changes)
    }

    /// Finds a room or a thing by its id. Ids are kept only in worlds that can be saved.
    pub fn find(&self, id: impl AsRef<[u8]>) -> Option<ObjectId> {
        let sorted = self.keys.objects_by_id;
        let found = sorted.binary_search_by(|&object| self.id_of(object).cmp(id.as_ref()));
        sorted.get(found.ok()?).copied()
    }

    /// Finds a variable by its name, such as `rings` or `watch.price`.
    pub fn find_var(&self, name: impl AsRef<[u8]>) -> Option<&'static SavedVar> {
        let found =
            self.keys.vars.binary_search_by(|var| self.literal(var.name).cmp(name.as_ref()));
        self.keys.vars.get(found.ok()?)
    }

    /// The id that the author gave to a room or a thing.
    pub fn id_of(&self, object: ObjectId) -> &'static [u8] {
        self.keys.objects.get(object.index()).map_or(&[], |&code| self.literal(code))
    }

    #[cfg_attr(small, inline(never))]
    #[cfg_attr(not(small), inline)]
    pub(crate) fn object(&self, id: ObjectId) -> &'static Object {
        self.objects.get(id.index()).or_rarely(&Object::NONE)
    }

    #[inline]
    pub(crate) fn detail(&self, id: ObjectId) -> &'static Detail {
        self.details.get(usize::from(self.object(id).detail)).or_rarely(&Detail::NONE)
    }

    #[inline]
    pub(crate) fn is_room(&self, id: ObjectId) -> bool {
        id.as_room() < self.rooms.len()
    }

    #[inline]
    pub fn terms_of(&self, object: ObjectId) -> &'static [Term] {
        self.terms.get(object.index())
    }

    #[inline]
    pub(crate) fn hooks_of(&self, object: ObjectId) -> &'static [Hook] {
        self.object_hooks.get(object.index())
    }

    /// When it is dark, if it is a room.
    #[inline]
    pub(crate) fn darkness(&self, room: ObjectId) -> Option<Code> {
        self.rooms.get(room.as_room()).copied()
    }

    #[inline]
    pub(crate) fn shared_in(&self, room: ObjectId) -> &'static [ObjectId] {
        self.shared.get(room.as_room())
    }

    #[inline]
    pub(crate) fn exits_of(&self, room: ObjectId) -> &'static [Exit] {
        self.exits.get(room.as_room())
    }

    pub(crate) fn exit(&self, room: ObjectId, direction: Direction) -> Option<&'static Exit> {
        self.exits_of(room).iter().find(|exit| exit.direction == direction)
    }

    /// The direction of the first exit that leads to a room, or through a door.
    pub(crate) fn way_to(&self, room: ObjectId, goal: ObjectId) -> Direction {
        let leads_there = |exit: &&Exit| goal.is_some() && (exit.to == goal || exit.door == goal);
        self.exits_of(room).iter().find(leads_there).map_or(Direction(0), |exit| exit.direction)
    }

    #[inline]
    pub(crate) fn action(&self, id: ActionId) -> &'static Action {
        self.actions.get(id.index()).or_rarely(&Action::NONE)
    }

    #[inline]
    pub(crate) fn message(&self, message: Message) -> Code {
        self.messages.get(message as usize).copied().unwrap_or_default()
    }

    #[inline]
    pub(crate) fn name(&self, id: ObjectId) -> &'static [u8] {
        let (object, the) = (self.object(id), usize::from(self.article_length));
        self.literal(object.name)
            .get(if object.traits.contains(Traits::PROPER) { 0 } else { the }..)
            .or_rarely(&[])
    }

    /// The variable behind an object's property, if it has that property.
    pub fn property(&self, property: usize, owner: ObjectId) -> Option<VarId> {
        let property = self.properties.get(property)?;
        let index = property.owners.binary_search(&self.original(owner)).ok()?;
        Some(VarId(property.first.0 + index as Offset))
    }

    /// A scene's place, counted from 1.
    pub(crate) fn scene_number(&self, id: &[u8]) -> Option<u16> {
        (1..).zip(self.scenes).find(|(_, scene)| self.literal(scene.id) == id).map(|found| found.0)
    }

    #[inline]
    pub(crate) fn routine(&self, routine: usize) -> Code {
        self.routines.get(routine).copied().or_rarely(Code::NONE)
    }

    /// The object that stands for this one in rules: for a heap, its pile's first.
    #[inline]
    pub(crate) fn original(&self, id: ObjectId) -> ObjectId {
        if self.object(id).traits.contains(Traits::PILE) { self.detail(id).pile.first } else { id }
    }

    pub(crate) fn are_twins(&self, one: ObjectId, other: ObjectId) -> bool {
        one == other
            || (self.object(one).traits.contains(Traits::TWIN)
                && self.detail(one).group == self.detail(other).group)
    }

    /// The bytes of code that only prints a short text, such as a name.
    #[inline]
    pub fn literal(&self, code: Code) -> &'static [u8] {
        match self.code.get(code.index()..) {
            Some([op, length, rest @ ..]) if *op == Op::PrintLast as u8 => {
                rest.get(..usize::from(*length)).or_rarely(&[])
            }
            _ => &[],
        }
    }
}
