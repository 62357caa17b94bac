//! The one namespace that rooms, things, kinds, regions, variables, timers and definitions share.

use talekiln_engine::tables::{ObjectId, Traits, VarId};

use super::Checker;
use crate::ir::{DefineId, SetId};
use crate::model::{self, LONGEST_ID, Text};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Name {
    Object(ObjectId),
    Kind(SetId),
    Region(SetId),
    Var(VarId),
    /// Its variable holds the turn on which it goes off, or 0.
    Timer(VarId),
    Define(DefineId),
    Native(usize),
    Scene(usize),
}

impl Checker<'_> {
    /// Whether it has the form of an id, which is reported if not.
    pub(super) fn is_id(&mut self, id: &Text) -> bool {
        let sound = model::is_id(id);
        if !sound {
            self.error(id.span, format!("`{id}` cannot be an id")).help(format!(
                "an id is a small letter, then up to {} small letters, digits and `_`",
                LONGEST_ID - 1
            ));
        }
        sound
    }

    pub(super) fn declare(&mut self, id: &Text, name: Name) {
        let word = id.as_str();
        if word == "player" {
            self.error(id.span, "`player` is reserved")
                .help("describe the player in a `[player]` table");
        } else if model::is_reserved(word) {
            self.error(id.span, format!("`{id}` is reserved, since rules use it"));
        } else if let Some(first) = self.names.get(word) {
            let (first, second) = (first.span.min(id.span), first.span.max(id.span));
            self.error(second, format!("the id `{id}` is used twice"))
                .also(first, "first used here");
        } else {
            self.is_id(id);
            self.names.insert(id.value.clone(), id.with(name));
        }
    }

    pub(super) fn name(&self, id: &str) -> Option<Name> {
        self.names.get(id).map(|name| name.value)
    }

    pub(super) fn traits(&self, object: ObjectId) -> Traits {
        self.world.objects.get(object.index()).map_or(Traits::empty(), |object| object.traits)
    }

    /// Finds an id among the names that `accept` takes, and reports it if it is not one.
    pub(super) fn resolve<T>(
        &mut self,
        id: &Text,
        what: &str,
        accept: impl Fn(&Self, Name) -> Option<T>,
    ) -> Option<T> {
        if let Some(name) = self.name(id) {
            let found = accept(self, name);
            if found.is_none() {
                let is = self.describe(name);
                self.error(id.span, format!("`{id}` is {is}, but a {what} is needed here"));
            }
            return found;
        }
        let mut diagnostics = std::mem::take(self.diagnostics);
        let known = self.names.iter().filter(|(_, name)| accept(self, name.value).is_some());
        diagnostics.unknown(id.span, what, id, known.map(|(id, _)| id));
        *self.diagnostics = diagnostics;
        None
    }

    pub(super) fn describe(&self, name: Name) -> &'static str {
        match name {
            Name::Object(object) if self.traits(object).contains(Traits::ROOM) => "a room",
            Name::Object(_) => "a thing",
            Name::Kind(_) => "a kind",
            Name::Region(_) => "a region",
            Name::Var(_) => "a variable",
            Name::Timer(_) => "a timer",
            Name::Define(_) => "a definition",
            Name::Native(_) => "a Rust function",
            Name::Scene(_) => "a scene",
        }
    }

    pub(super) fn object_where(
        &mut self,
        id: &Text,
        what: &str,
        test: impl Fn(Traits) -> bool,
    ) -> Option<ObjectId> {
        self.resolve(id, what, |checker, name| match name {
            Name::Object(object) if test(checker.traits(object)) => Some(object),
            _ => None,
        })
    }

    pub(super) fn room(&mut self, id: &Text) -> Option<ObjectId> {
        self.object_where(id, "room", |traits| traits.contains(Traits::ROOM))
    }

    pub(super) fn thing(&mut self, id: &Text) -> Option<ObjectId> {
        self.object_where(id, "thing", |traits| !traits.contains(Traits::ROOM))
    }

    /// A room, or all those of a region.
    pub(super) fn rooms(&mut self, id: &Text) -> Vec<ObjectId> {
        let rooms = self.resolve(id, "room or region", |checker, name| match name {
            Name::Object(room) if checker.traits(room).contains(Traits::ROOM) => Some(vec![room]),
            Name::Region(set) => Some(checker.world.sets[set.0].clone()),
            _ => None,
        });
        rooms.unwrap_or_default()
    }

    /// The set of exactly these objects.
    pub(super) fn set_of(&mut self, mut members: Vec<ObjectId>) -> SetId {
        members.sort();
        members.dedup();
        self.world.sets.push(members);
        SetId(self.world.sets.len() - 1)
    }
}
