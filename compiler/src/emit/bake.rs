//! Each of the tables' types, as Rust. An author's text only ever becomes a literal.

use talekiln_engine::tables::*;

use super::layout::{byte_string, list};

/// A value that can be written as a constant expression.
pub trait Bake: Sized {
    fn bake(&self) -> String;

    fn bake_slice(slice: &[Self]) -> String {
        list("&[", slice.iter().map(Self::bake), "]")
    }
}

macro_rules! bake {
    (literals: $($type:ty),*) => {$(
        bake!($type => |value| format!("{value:?}"));
    )*};
    (newtypes: $($type:ident)*) => {$(
        bake!($type => |value| format!("t::{}({})", stringify!($type), value.0));
    )*};
    (flags: $($type:ident)*) => {$(
        bake!($type => |value| {
            let names = value.iter_names().map(|(name, _)| format!("t::{}::{name}", stringify!($type)));
            let all = names.reduce(|all, name| format!("{all}.union({name})"));
            all.unwrap_or_else(|| format!("t::{}::empty()", stringify!($type)))
        });
    )*};
    (enums: $($type:ident)*) => {$(
        bake!($type => |value| format!("t::{}::{value:?}", stringify!($type)));
    )*};
    (structs: $($type:ident { $($field:ident)* })*) => {$(
        bake!($type => |value| fields!($type of value: $($field)*));
    )*};
    ($type:ty => |$value:ident| $body:expr) => {
        impl Bake for $type {
            fn bake(&self) -> String {
                let $value = self;
                $body
            }
        }
    };
}

macro_rules! fields {
    ($type:ident of $value:ident: $($field:ident)*) => {
        list(
            concat!("t::", stringify!($type), " { "),
            [$(format!("{}: {}", stringify!($field), Bake::bake(&$value.$field))),*],
            " }",
        )
    };
}

bake!(literals: u16, u32, u64, u128, i32, bool, char, &str);
bake!(newtypes: ObjectId WordId ActionId PatternId Term RuleId DeedId VarId Code Direction Piece Slots);
bake!(flags: Traits Flags Manner Extras);
bake!(enums: Light Phase Voice SlotKind Pronoun InputForm);
bake!(structs:
    Object { name text traits flags start detail initials }
    Detail { article plural inside appears weight capacity key brightness group pile }
    Pile { first heaps offset }
    Exit { direction to door when barred }
    Vocabulary { map short_words spellings verbs_by_length cases bearers namesakes directions numerals }
    Patterns { by_word list pieces }
    Pattern { action pieces fewest most slots words }
    Action { slots prepare needs body report verb pieces manner objects required reached held }
    Keywords { phrases deeds come_first }
    Phrase { words things deeds }
    Deed { action is_verb argument subjects when }
    Seats { first count own references }
    Uses { extras traits ops services slot_kinds }
    Slot { kind prefer all }
    Rule { phase voice answers_orders when body }
    Agenda { daemons watched watchers }
    Scene { id text choices then delay has_parameters }
    Choice { label form input folded when body }
    Daemon { rule subject gate }
    Property { owners first }
    SaveKeys { objects objects_by_id vars words largest_save }
    Packing { counts symbols }
    SavedVar { name var kind }
);
bake!(Hook => |hook| format!("t::Hook{}", (hook.0, hook.1).bake()));
bake!(Map<WordId, Sense> => |map| fields!(Map of map: key pilots remap entries));
bake!(Sense => |sense| match sense {
    Sense::Pronoun(pronoun) => format!("t::Sense::Pronoun({})", pronoun.bake()),
    Sense::Direction(direction) => format!("t::Sense::Direction({})", direction.bake()),
    other => format!("t::Sense::{other:?}"),
});
bake!(VarKind => |kind| match kind {
    VarKind::Word(words) => format!("t::VarKind::Word({})", words.bake()),
    other => format!("t::VarKind::{other:?}"),
});

impl Bake for u8 {
    fn bake(&self) -> String {
        self.to_string()
    }

    // rustc reads a byte string far faster than a list of numbers.
    fn bake_slice(slice: &[Self]) -> String {
        byte_string(slice)
    }
}

impl<T: Bake> Bake for &[T] {
    fn bake(&self) -> String {
        T::bake_slice(self)
    }
}

impl<T: Bake, const N: usize> Bake for &[T; N] {
    fn bake(&self) -> String {
        T::bake_slice(*self)
    }
}

impl<T: Bake> Bake for Lists<T> {
    fn bake(&self) -> String {
        fields!(Lists of self: starts items)
    }
}

impl<A: Bake, B: Bake> Bake for (A, B) {
    fn bake(&self) -> String {
        format!("({}, {})", self.0.bake(), self.1.bake())
    }
}

impl<T: Bake, const N: usize> Bake for [T; N] {
    fn bake(&self) -> String {
        list("[", self.iter().map(T::bake), "]")
    }
}
