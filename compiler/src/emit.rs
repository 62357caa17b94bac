//! Stage four: the tables as a constant Rust expression.

use std::fmt::Debug;

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::quote;
use talekiln_engine::tables::*;

use crate::ir::{self, Type};
use crate::lower::Lowered;
use crate::sources::Sources;

pub fn source(lowered: &Lowered, ir: &ir::World, sources: &Sources) -> String {
    let paths = sources.files().iter().filter_map(|file| file.path.as_ref());
    let inputs = paths.map(|path| path.display().to_string());
    let world = lowered.world;
    macro_rules! fields {
        ($($field:ident)*) => { [$({ let value = world.$field.bake(); quote!($field: #value) }),*] };
    }
    let fields = fields!(id objects article_length first_nameless details terms rooms exits shared heaps sets vocabulary patterns keywords seats actions rules object_hooks action_hooks hooks agenda scenes first_scene vars properties messages routines code packing uses keys);

    let natives = ir.natives.iter().map(native);
    let largest = (largest_offset(world) as u64).bake();
    let sizes = lowered.sizes.map(|size| size.bake());
    quote!({
        // Cargo rebuilds when a file that was included changes.
        #(const _: &[u8] = include_bytes!(#inputs);)*
        use ::talekiln::tables as t;
        const _: () = t::check_offsets(#largest);
        t::World {
            #(#fields,)*

            natives: &[#(#natives),*],

            layout: t::Layout::new([#(#sizes),*]),
        }
    })
    .to_string()
}

/// The most that any [`Offset`] of the world must hold.
pub fn largest_offset(world: &World) -> usize {
    let terms = world.terms.items.iter().map(|term| term.0 as usize);
    let tables = [
        world.code.len(),
        world.vars.len(),
        world.terms.items.len(),
        world.exits.items.len(),
        world.shared.items.len(),
        world.sets.items.len(),
        world.object_hooks.items.len(),
        world.action_hooks.items.len(),
        world.patterns.by_word.items.len(),
        world.vocabulary.spellings.items.len(),
        world.keys.words.items.len(),
    ];
    terms.chain(tables).max().unwrap_or(0)
}

/// A wrapper that calls the function of this name, wherever the world is baked.
fn native(native: &ir::Native) -> TokenStream {
    let is_path_keyword = ["self", "super", "crate"].contains(&native.name.as_str());
    let name = if is_path_keyword {
        Ident::new(&native.name, Span::call_site())
    } else {
        Ident::new_raw(&native.name, Span::call_site())
    };
    let arguments = native.takes.iter().enumerate().map(|(index, kind)| match kind {
        Type::Bool => quote!(_values[#index] != 0),
        Type::Object => quote!(t::ObjectId(_values[#index] as u16)),
        Type::Direction => quote!(t::Direction(_values[#index] as u8)),
        _ => quote!(_values[#index]),
    });
    let call = quote!(#name(#(#arguments),*));
    let (result, answers) = match native.gives {
        Type::Unit => (quote!({ let () = #call; 0 }), false),
        Type::Bool => (quote!(<i32 as From<bool>>::from(#call)), true),
        _ => (call, true),
    };
    quote!(t::Native { call: |_values| #result, answers: #answers })
}

/// The name of an enum's variant.
fn variant(value: &impl Debug) -> Ident {
    Ident::new(&format!("{value:?}"), Span::call_site())
}

/// A value that can be written as a constant expression.
trait Bake {
    fn bake(&self) -> TokenStream;

    fn bake_slice(slice: &[Self]) -> TokenStream
    where
        Self: Sized,
    {
        let items = slice.iter().map(Self::bake);
        quote!(&[#(#items),*])
    }
}

macro_rules! bake {
    (numbers: $($type:ty)*) => {$(
        bake!($type => |value| { let value = Literal::i128_unsuffixed((*value).into()); quote!(#value) });
    )*};
    (newtypes: $($type:ident)*) => {$(
        bake!($type => |value| { let raw = value.0.bake(); quote!(t::$type(#raw)) });
    )*};
    (flags: $($type:ident)*) => {$(
        bake!($type => |value| { let bits = value.bits().bake(); quote!(t::$type::from_bits_retain(#bits)) });
    )*};
    (enums: $($type:ident)*) => {$(
        bake!($type => |value| { let name = variant(value); quote!(t::$type::#name) });
    )*};
    (structs: $($type:ident { $($field:ident)* })*) => {$(
        bake!($type => |value| {
            let fields = [$({ let baked = Bake::bake(&value.$field); quote!($field: #baked) }),*];
            quote!(t::$type { #(#fields),* })
        });
    )*};
    ($type:ty => |$value:ident| $body:expr) => {
        impl Bake for $type {
            fn bake(&self) -> TokenStream {
                let $value = self;
                $body
            }
        }
    };
}

bake!(numbers: u16 u32 u64 i32);
bake!(newtypes: ObjectId WordId ActionId PatternId Term RuleId DeedId VarId Code Direction Piece Slots);
bake!(flags: Traits Flags Manner Extras);
bake!(enums: Light Phase Voice SlotKind Pronoun InputForm);
bake!(structs:
    Object { name text traits flags start detail initials }
    Detail { article plural inside appears weight capacity key brightness group pile }
    Pile { first heaps offset }
    Exit { direction to door when barred }
    Vocabulary { map spellings verbs_by_length cases bearers namesakes first_name directions numerals }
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
bake!(u128 => |value| quote!(#value));
bake!(bool => |value| quote!(#value));
bake!(char => |value| quote!(#value));
bake!(&str => |value| quote!(#value));
bake!(Hook => |hook| {
    let both = (hook.0, hook.1).bake();
    quote!(t::Hook #both)
});
bake!(Map<WordId, Sense> => |map| {
    let [key, pilots, remap, entries] = [map.key.bake(), map.pilots.bake(), map.remap.bake(), map.entries.bake()];
    quote!(t::Map { key: #key, pilots: #pilots, remap: #remap, entries: #entries })
});
bake!(Sense => |sense| {
    let (name, inner) = match sense {
        Sense::Pronoun(pronoun) => (quote!(Pronoun), pronoun.bake()),
        Sense::Direction(direction) => (quote!(Direction), direction.bake()),
        Sense::Number(number) => (quote!(Number), number.bake()),
        Sense::Ordinal(number) => (quote!(Ordinal), number.bake()),
        plain => {
            let name = variant(plain);
            return quote!(t::Sense::#name);
        }
    };
    quote!(t::Sense::#name(#inner))
});
bake!(VarKind => |kind| {
    if let VarKind::Word(words) = kind {
        let words = words.bake();
        return quote!(t::VarKind::Word(#words));
    }
    let name = variant(kind);
    quote!(t::VarKind::#name)
});

impl Bake for u8 {
    fn bake(&self) -> TokenStream {
        u16::from(*self).bake()
    }

    // rustc reads a byte string far faster than a list of numbers.
    fn bake_slice(slice: &[Self]) -> TokenStream {
        let bytes = Literal::byte_string(slice);
        quote!(#bytes)
    }
}

impl<T: Bake> Bake for &[T] {
    fn bake(&self) -> TokenStream {
        T::bake_slice(self)
    }
}

impl<T: Bake, const N: usize> Bake for &[T; N] {
    fn bake(&self) -> TokenStream {
        T::bake_slice(*self)
    }
}

impl<T: Bake> Bake for Lists<T> {
    fn bake(&self) -> TokenStream {
        let (starts, items) = (self.starts.bake(), self.items.bake());
        quote!(t::Lists { starts: #starts, items: #items })
    }
}

impl<A: Bake, B: Bake> Bake for (A, B) {
    fn bake(&self) -> TokenStream {
        let (first, second) = (self.0.bake(), self.1.bake());
        quote!((#first, #second))
    }
}

impl<T: Bake, const N: usize> Bake for [T; N] {
    fn bake(&self) -> TokenStream {
        let items = self.iter().map(T::bake);
        quote!([#(#items),*])
    }
}
