//! The names that saves use, and what each player of a shared world has a copy of.

use indexmap::{IndexMap, IndexSet};
use talekiln_engine::tables::{
    Code, MAILBOX, ObjectId, PLAYER_NAME, SaveKeys, SavedVar, Seats, Traits, VarId, VarKind,
};

use super::assemble::Assembler;
use super::lists::lists;
use crate::ir::{self, Type};

pub fn seats(world: &ir::World, keys: &SaveKeys) -> Seats {
    let first = world.objects.iter().position(|object| object.traits.contains(Traits::GUEST));
    let owned = world
        .properties
        .iter()
        .filter(|property| property.owners.first() == Some(&ObjectId::PLAYER));
    let owned: IndexSet<_> = owned.map(|property| property.first).collect();
    let (own, others): (Vec<SavedVar>, Vec<_>) =
        keys.vars.iter().filter(|_| world.seats > 0).partition(|saved| owned.contains(&saved.var));
    let references = others.iter().filter(|saved| matches!(saved.kind, VarKind::Object));
    Seats {
        first: ObjectId(first.unwrap_or(0) as u16),
        count: world.seats,
        own: own.leak(),
        references: references.map(|saved| saved.var).collect::<Vec<_>>().leak(),
    }
}

pub fn save_keys(world: &ir::World, is_saved: bool, assembler: &mut Assembler) -> SaveKeys {
    if !is_saved {
        let words = lists([[]]);
        return SaveKeys { objects: &[], objects_by_id: &[], vars: &[], words, largest_save: 0 };
    }
    let saved = world.objects.iter().take_while(|object| !object.traits.contains(Traits::NAMELESS));
    let objects: Vec<_> = saved.map(|object| assembler.literal(&object.id)).collect();
    let named =
        world.with_ids().filter(|(id, object)| object.original == *id && !object.id.is_empty());
    let mut by_id: Vec<_> = named.map(|(id, _)| id).collect();
    by_id.sort_by_key(|object| &world.objects[object.index()].id);
    let mut choices = IndexMap::<_, IndexSet<Code>>::new();
    let mut vars: Vec<_> = (0..).map(VarId).zip(&world.vars).collect();
    vars.sort_by_key(|(_, var)| &var.name);
    let vars = vars.into_iter().map(|(id, var)| {
        let mut words = |key, words: &[String]| {
            let list = choices.entry(key);
            let kind = VarKind::Word(list.index() as u16);
            list.or_insert_with(|| words.iter().map(|word| assembler.literal(word)).collect());
            kind
        };
        let kind = match var.kind {
            Type::Bool => VarKind::Bool,
            Type::Object => VarKind::Object,
            Type::Unit => VarKind::Variant,
            Type::Text => words(None, &world.texts),
            Type::Enum(id) => words(Some(id), &world.enums[id.0]),
            _ => VarKind::Number,
        };
        SavedVar { name: assembler.literal(&var.name), var: id, kind }
    });
    SaveKeys {
        vars: vars.collect::<Vec<_>>().leak(),
        words: lists(choices.into_values()),
        objects: objects.leak(),
        largest_save: largest_save(world) as u32,
        objects_by_id: by_id.leak(),
    }
}

/// Follows the records in `docs/saves.md`, with the longest that each part could be.
fn largest_save(world: &ir::World) -> usize {
    let longest =
        |texts: &mut dyn Iterator<Item = &String>| texts.map(String::len).max().unwrap_or(0);
    let reference = 2 + longest(&mut world.objects.iter().map(|object| &object.id));
    let value = reference
        .max(4)
        .max(1 + longest(&mut world.texts.iter().chain(world.enums.iter().flatten())));
    let named = world.objects.iter().filter(|object| !object.id.is_empty());
    let objects: usize = named.map(|object| 11 + object.id.len() + reference).sum();
    let size = |var: &ir::Var| {
        2 + var.name.len()
            + if matches!(var.kind, Type::Object | Type::Text | Type::Enum(_)) { value } else { 4 }
    };
    let own: usize =
        world.vars.iter().filter(|var| var.name.starts_with("player.")).map(size).sum();
    let story = 6 + reference + longest(&mut world.scenes.iter().map(|scene| &scene.id));
    // The last term covers the marks, flags and lengths.
    let player = story + reference + own + PLAYER_NAME + MAILBOX + 40;
    10 + world.id.len()
        + objects
        + world.vars.iter().map(size).sum::<usize>()
        + story
        + usize::from(world.seats) * player
}
