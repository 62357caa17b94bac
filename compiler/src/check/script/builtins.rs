//! The fields, methods and functions that map straight onto the engine.

use talekiln_engine::tables::{Flags, Op, Service, Traits};

use super::Power::{self, Ask, Change, Decide, Speak};
use crate::ir::Expr;
use crate::ir::Type::{self, Bool, Direction, Number, Object, Text, Typed, Unit};

/// What play can change, and the trait that a thing needs for that to mean anything.
pub const FLAGS: [(&str, Flags, Traits); 11] = [
    ("open", Flags::OPEN, Traits::OPENABLE),
    ("locked", Flags::LOCKED, Traits::LOCKABLE),
    ("on", Flags::ON, Traits::SWITCHABLE),
    ("worn", Flags::WORN, Traits::WEARABLE),
    ("light", Flags::LIGHT, Traits::empty()),
    ("fixed", Flags::FIXED, Traits::empty()),
    ("scenery", Flags::SCENERY, Traits::empty()),
    ("part", Flags::PART, Traits::empty()),
    ("obedient", Flags::OBEDIENT, Traits::PERSON),
    ("visited", Flags::VISITED, Traits::ROOM),
    ("moved", Flags::MOVED, Traits::empty()),
];

pub const TRAITS: [(&str, Traits); 22] = [
    ("room", Traits::ROOM),
    ("door", Traits::DOOR),
    ("container", Traits::CONTAINER),
    ("surface", Traits::SURFACE),
    ("person", Traits::PERSON),
    ("enterable", Traits::ENTERABLE),
    ("vehicle", Traits::VEHICLE),
    ("openable", Traits::OPENABLE),
    ("lockable", Traits::LOCKABLE),
    ("switchable", Traits::SWITCHABLE),
    ("wearable", Traits::WEARABLE),
    ("edible", Traits::EDIBLE),
    ("proper", Traits::PROPER),
    ("male", Traits::MALE),
    ("female", Traits::FEMALE),
    ("distant", Traits::DISTANT),
    ("transparent", Traits::PASSES_SIGHT),
    ("passes_reach", Traits::PASSES_REACH),
    ("heeds", Traits::HEEDS),
    ("guest", Traits::GUEST),
    ("pile", Traits::PILE),
    ("stairway", Traits::STAIRWAY),
];

pub struct Builtin {
    pub name: &'static str,
    /// A field or a method takes its subject first.
    pub takes: &'static [Type],
    pub gives: Type,
    pub power: Power,
    pub build: fn(Vec<Expr>) -> Expr,
}

macro_rules! builtins {
    ($($power:ident $name:ident($($takes:ident),*) -> $gives:ident = $build:expr;)*) => {
        &[$(Builtin { name: stringify!($name), takes: &[$($takes),*], gives: $gives, power: $power, build: $build }),*]
    };
}

macro_rules! op {
    ($op:ident) => {
        op!($op, 0)
    };
    ($op:ident, $operand:expr) => {
        |arguments| Expr::Op(Op::$op, $operand, arguments)
    };
}

macro_rules! service {
    ($service:ident) => {
        |arguments| Expr::Service(Service::$service, arguments)
    };
}

pub fn has_trait(object: Expr, one: Traits) -> Expr {
    Expr::Op(Op::Trait, one.bits().trailing_zeros(), vec![object])
}

pub const FIELDS: &[Builtin] = builtins! {
    Ask holder(Object) -> Object = op!(Holder);
    Ask room(Object) -> Object = op!(RoomOf);
    Ask horizon(Object) -> Object = op!(Horizon);
    Ask key(Object) -> Object = |thing| Expr::Service(Service::NearestHeap, vec![Expr::Op(Op::Key, 0, thing)]);
    Ask count(Object) -> Number = op!(Amount);
    Ask weight(Object) -> Number = service!(Weight);
    Ask load(Object) -> Number = service!(Load);
    Ask capacity(Object) -> Number = service!(Capacity);
    Ask lit(Object) -> Bool = op!(Lit);
    Ask dark(Object) -> Bool = |place| Expr::Op(Op::Lit, 0, place).negated();
    Ask brightness(Object) -> Number = service!(Brightness);
    Ask occupied(Object) -> Bool = service!(IsOccupied);
    Ask listed(Object) -> Bool = service!(IsListed);
    Ask plural(Object) -> Bool = |thing| {
        let several = Expr::op(Op::Greater, [Expr::Op(Op::Amount, 0, thing.clone()), Expr::Const(1)]);
        has_trait(thing[0].clone(), Traits::PLURAL).or(several)
    };
    Ask text(Object) -> Text = op!(TextOf);
    Ask inside(Object) -> Text = op!(InsideOf);
    Ask has_text(Object) -> Bool = |thing| Expr::Op(Op::TextOf, 0, thing).negated().negated();
    Ask has_inside(Object) -> Bool = |thing| Expr::Op(Op::InsideOf, 0, thing).negated().negated();
    Ask list_size(Object) -> Number = op!(Listed);
    Ask worn_size(Object) -> Number = op!(Listed, 1);
    Ask given(Typed) -> Bool = |mut typed| typed.remove(0).negated().negated();
};

pub const METHODS: &[Builtin] = builtins! {
    Ask has(Object, Object) -> Bool = op!(Has);
    Ask holds(Object, Object) -> Bool = op!(Holds);
    Ask sees(Object, Object) -> Bool = op!(Sees);
    Ask reaches(Object, Object) -> Bool = op!(Reaches);
    Ask knows(Object, Object) -> Bool = service!(Knows);
    Ask count(Object, Object) -> Number = service!(Count);
    Ask obstacle(Object, Object) -> Object = op!(Obstacle);
    Ask overloaded_by(Object, Object) -> Object = op!(Fits);
    Ask beyond(Object, Direction) -> Object = op!(Beyond);
    Ask door_at(Object, Direction) -> Object = op!(DoorAt);
    Ask passable(Object, Direction) -> Bool = op!(Passable);
    Ask way_to(Object, Object) -> Direction = op!(WayTo);
    Ask route_to(Object, Object) -> Direction = service!(Route);
    Speak say_barred(Object, Direction) -> Bool = op!(SayBarred);
    Change move_to(Object, Object) -> Bool = op!(MoveTo);
    Change remove(Object) -> Bool = |mut thing| Expr::op(Op::MoveTo, [thing.remove(0), Expr::Const(0)]);
    Change replace_with(Object, Object) -> Bool = service!(Replace);
    Change move_some(Object, Number, Object, Object) -> Number = service!(Transfer);
};

pub const FUNCTIONS: &[Builtin] = builtins! {
    Ask random(Number, Number) -> Number = service!(Random);
    Ask chance(Number, Number) -> Bool = |mut odds| {
        let roll = Expr::Service(Service::Random, vec![Expr::Const(1), odds.remove(1)]);
        Expr::op(Op::Greater, [roll, odds.remove(0)]).negated()
    };
    Speak tell(Object) -> Bool = op!(TellContents);
    Speak notice(Object) -> Unit = service!(Notice);
    Speak pause() -> Unit = service!(Pause);
    Speak clear() -> Unit = service!(Clear);
    Change settle() -> Unit = op!(Settle);
    Change pass_turn() -> Unit = service!(PassTurn);
    Decide finish() -> Unit = op!(Finish);
    Decide order(Object, Typed) -> Unit = service!(Order);
    Decide again() -> Bool = service!(Again);
    Decide oops(Typed) -> Bool = service!(Oops);
    Decide undo() -> Bool = service!(Undo);
    Decide restart() -> Unit = service!(Restart);
    Decide quit() -> Unit = op!(Quit);
    Decide save(Typed) -> Number = service!(Save);
    Decide restore(Typed) -> Number = service!(Restore);
    Speak list_saves() -> Number = service!(ListSaves);
    Change transcribe(Bool) -> Bool = service!(Transcribe);
    Change set_brevity(Number) -> Unit = service!(SetBrief);
};

/// What `{WORD thing}` does in a text.
pub const PHRASES: &[Builtin] = builtins! {
    Speak the(Object) -> Unit = op!(PrintThe);
    Speak a(Object) -> Unit = op!(PrintA);
    Speak an(Object) -> Unit = op!(PrintA);
    Speak name(Object) -> Unit = op!(PrintName);
    Speak list(Object) -> Unit = op!(PrintList);
    Speak worn(Object) -> Unit = op!(PrintList, 1);
    Speak words(Number) -> Unit = service!(InWords);
};

pub fn find<'b>(table: &'b [Builtin], name: &str) -> Option<&'b Builtin> {
    table.iter().find(|builtin| builtin.name == name)
}

pub fn names(table: &[Builtin]) -> impl Iterator<Item = &'static str> {
    table.iter().map(|builtin| builtin.name)
}
