//! Stage four: the tables as a constant Rust expression.

mod bake;
mod layout;

use talekiln_engine::tables::World;

use crate::ir::{self, Type};
use crate::lower::Lowered;
use crate::sources::Sources;
use bake::Bake;
use layout::{indent, list, named_list};

pub fn main(lowered: &Lowered, ir: &ir::World, sources: &Sources) -> String {
    let blocks = lowered.unrolled().map(|block| {
        let steps = Vec::from_iter(block.iter().map(|(at, op)| format!("{at} {op:?}")));
        format!("{}: {};\n", block[0].0, steps.join(", "))
    });
    format!(
        "static WORLD: ::talekiln::World = {};\n\
         ::talekiln::hosted_main!(WORLD, None, unrolled {{\n{}}});\n",
        source(lowered, ir, sources).trim_end(),
        indent(&String::from_iter(blocks)),
    )
}

pub fn source(lowered: &Lowered, ir: &ir::World, sources: &Sources) -> String {
    let world = lowered.world;
    macro_rules! fields {
        ($($field:ident)*) => { [$(format!("{}: {}", stringify!($field), world.$field.bake())),*] };
    }
    let objects = named_list(world.objects, ir.objects.iter().map(|object| &*object.name));
    let actions = named_list(world.actions, ir.actions.iter().map(|action| action.id.as_str()));
    let fields = [
        &fields!(id uses article_length first_nameless)[..],
        &[format!("objects: {objects}")],
        &fields!(details terms rooms exits shared heaps sets vocabulary patterns keywords seats),
        &[format!("actions: {actions}")],
        &fields!(rules object_hooks action_hooks hooks agenda scenes first_scene vars properties),
        &fields!(messages routines code packing keys),
        &[
            format!("natives: {}", list("&[", ir.natives.iter().map(native), "]")),
            format!("layout: t::Layout::new({})", lowered.sizes.bake()),
        ],
    ];
    let paths = sources.files().iter().filter_map(|file| file.path.as_ref());
    let inputs: String = paths
        .map(|path| format!("const _: &[u8] = include_bytes!({:?});\n", path.to_string_lossy()))
        .collect();
    let body = format!(
        "// Baked by Talekiln. Cargo bakes it again when one of these files changes.\n{inputs}\n\
         use ::talekiln::tables as t;\n\
         const _: () = t::check_offsets({});\n\n\
         t::World {{\n{},\n}}",
        largest_offset(world),
        indent(&fields.concat().join(",\n")),
    );
    format!("{{\n{}\n}}\n", indent(&body))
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
fn native(native: &ir::Native) -> String {
    let is_path_keyword = ["self", "super", "crate"].contains(&native.name.as_str());
    let raw = if is_path_keyword { "" } else { "r#" };
    let arguments = native.takes.iter().enumerate().map(|(index, kind)| match kind {
        Type::Bool => format!("_values[{index}] != 0"),
        Type::Object => format!("t::ObjectId(_values[{index}] as u16)"),
        Type::Direction => format!("t::Direction(_values[{index}] as u8)"),
        _ => format!("_values[{index}]"),
    });
    let call = format!("{raw}{}{}", native.name, list("(", arguments, ")"));
    let (result, answers) = match native.gives {
        Type::Unit => (format!("{{ let () = {call}; 0 }}"), false),
        Type::Bool => (format!("<i32 as From<bool>>::from({call})"), true),
        _ => (call, true),
    };
    format!("t::Native {{ call: |_values| {result}, answers: {answers} }}")
}
