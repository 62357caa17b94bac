//! Stage three: from a checked world to the tables that the engine reads.
//!
//! The tables are leaked, so that the tools play the same `&'static World` as a baked game.

mod agenda;
mod assemble;
mod fold;
mod keywords;
mod prose;
mod vocabulary;

use std::collections::HashMap;

use indexmap::IndexSet;
use talekiln_engine::tables::{
    Action, ActionId, Choice, Code, Detail, Exit, Extras, Flags, Hook, Layout, Manner, Object,
    ObjectId, Op, Phase, Pile, Property, Role, Room, Rule, RuleId, SaveKeys, SavedVar, Scene,
    Seats, Service, Slot, Slots, Traits, Uses, VarId, VarKind, World,
};

use crate::diagnostics::Diagnostics;
use crate::english;
use crate::ir::{self, Expr, Home, Piece, Type};
use assemble::Assembler;
use vocabulary::Words;

/// The tables, and what is needed to write them as Rust but cannot be read back from them.
pub struct Lowered {
    pub world: &'static World,

    pub natives: Vec<ir::Native>,
    pub sizes: [u32; 8],
}

struct Lowerer<'w> {
    world: &'w ir::World,
    assembler: Assembler<'w>,
    words: Words<'w>,
    /// Each object's hooks, then each action's, then the world's.
    hooks: Vec<Vec<Hook>>,
    /// The actions that have hooks anywhere.
    ruled: IndexSet<ActionId>,
    details: IndexSet<Detail>,
    groups: IndexSet<String>,
    heaps: Vec<i32>,
}

pub fn lower(world: &ir::World, has_natives: bool, diagnostics: &mut Diagnostics) -> Lowered {
    let hooks = file_hooks(world);
    let mut lowerer = Lowerer {
        world,
        assembler: Assembler::new(world, has_natives, diagnostics),
        words: Words::new(world),
        ruled: hooks.iter().flatten().map(|hook| hook.1).collect(),
        hooks,
        details: IndexSet::from([Detail::NONE]),
        groups: IndexSet::new(),
        heaps: vec![],
    };
    let patterns = lowerer.words.patterns();
    let actions: Vec<_> = world
        .actions
        .iter()
        .enumerate()
        .map(|(index, action)| lowerer.action(index, action))
        .collect();
    let patterns = lowerer.words.finish_patterns(patterns, lowerer.assembler.diagnostics);
    let objects: Vec<_> = (0..)
        .map(ObjectId)
        .zip(&world.objects)
        .map(|(id, object)| lowerer.object(id, object))
        .collect();
    let rooms: Vec<_> = world
        .objects
        .iter()
        .filter(|object| object.traits.contains(Traits::ROOM))
        .map(|room| lowerer.room(room))
        .collect();
    let rules: Vec<_> = world.rules.iter().map(|rule| lowerer.rule(rule)).collect();
    let scenes: Vec<_> = world.scenes.iter().map(|scene| lowerer.scene(scene)).collect();
    let Lowerer { mut assembler, mut words, mut hooks, details, groups, heaps, .. } = lowerer;
    let keywords = keywords::keywords(world, &mut words, &mut assembler);
    let messages: Vec<_> = world.messages.iter().map(|message| assembler.script(message)).collect();
    let vars: Vec<_> =
        world.vars.iter().map(|var| starting_value(&var.start, &mut assembler)).collect();

    let uses = |services: &[Service]| {
        services.iter().any(|&service| assembler.services >> service as u8 & 1 != 0)
    };
    let mut extras = world.extras;
    extras.set(Extras::NOTES, uses(&[Service::Again, Service::Oops]));
    extras.set(Extras::TIME, world.rules.iter().any(|rule| rule.phase == Phase::EveryTurn));
    extras.set(Extras::MAIL, uses(&[Service::SendMail]));
    extras.set(Extras::ROOMS, !rooms.is_empty());
    extras.set(Extras::ACTORS, world.has_actors);
    let flags: Flags = world.objects.iter().map(|object| object.flags).collect();
    extras.set(Extras::LAMPS, (flags | world.set_flags).contains(Flags::LIGHT));
    let notes = if extras.intersects(Extras::NOTES | Extras::QUESTIONS) { 2 } else { 0 };
    // A shared world has no undo, but trying out twins needs the same room.
    let undo = if uses(&[Service::Undo]) || (world.seats > 0 && extras.contains(Extras::TWINS)) {
        world.undo.into()
    } else {
        0
    };
    let daemons = world
        .rules
        .iter()
        .flat_map(|rule| &rule.homes)
        .filter(|home| matches!(home, Home::Agenda(_)))
        .count();
    let is_saved = uses(&[Service::Save, Service::Restore]) || world.seats > 0;
    let keys = save_keys(world, is_saved, &mut assembler);
    let seats = seats(world, &keys);
    let seat_cells = usize::from(seats.count) * Seats::size(seats.own.len(), extras);
    let sizes =
        [objects.len(), vars.len(), heaps.len(), groups.len(), daemons, notes, seat_cells, undo]
            .map(|size| size as u32);
    let layout = Layout::new(sizes);

    let tables = World {
        id: world.id.clone().leak(),
        objects: objects.leak(),
        article_length: world.definite_article().len() as u8,
        first_nameless: ObjectId(
            world.objects.partition_point(|object| !object.traits.contains(Traits::NAMELESS))
                as u16,
        ),
        details: Vec::from_iter(details).leak(),
        rooms: rooms.leak(),
        heaps: heaps.leak(),
        sets: world.sets.iter().map(|set| &*set.clone().leak()).collect::<Vec<_>>().leak(),
        patterns,
        keywords,
        seats,
        actions: actions.leak(),
        rules: rules.leak(),
        scenes: scenes.leak(),
        first_scene: world.first_scene,
        hooks: hooks.pop().unwrap_or_default().leak(),
        agenda: agenda::agenda(world, &layout, &mut assembler),
        vars: vars.leak(),
        properties: world
            .properties
            .iter()
            .map(|property| Property {
                owners: property.owners.clone().leak(),
                first: property.first,
            })
            .collect::<Vec<_>>()
            .leak(),
        messages: messages.leak(),
        code: assembler.finish().leak(),
        vocabulary: words.finish(std::mem::take(&mut assembler.letters), assembler.diagnostics),
        natives: &[],
        uses: Uses {
            extras,
            traits: world
                .objects
                .iter()
                .map(|object| object.traits)
                .chain([Traits::COUNTABLE])
                .collect(),
            ops: assembler.ops,
            services: assembler.services,
            slot_kinds: world
                .actions
                .iter()
                .flat_map(|action| &action.slots)
                .fold(0, |bits, slot| bits | 1 << slot.kind as u8),
        },
        keys,
        layout,
    };
    Lowered { world: Box::leak(tables.into()), natives: world.natives.clone(), sizes }
}

fn file_hooks(world: &ir::World) -> Vec<Vec<Hook>> {
    let first_action = world.objects.len();
    let mut hooks = vec![vec![]; first_action + world.actions.len() + 1];
    for (rule, keys) in (0..).map(RuleId).zip(&world.rules) {
        for &home in &keys.homes {
            let (list, action) = match home {
                Home::Object(object, action) => (object.index(), action),
                Home::Action(action @ (ActionId::ANY | ActionId::EVENT)) => {
                    (hooks.len() - 1, action)
                }
                Home::Action(action) => (first_action + action.index(), action),
                Home::Agenda(_) => continue,
            };
            if hooks[list].last() != Some(&Hook(rule, action)) {
                hooks[list].push(Hook(rule, action));
            }
        }
    }
    hooks
}

fn starting_value(start: &Expr, assembler: &mut Assembler) -> i32 {
    match start {
        Expr::Const(value) => *value,
        Expr::Literal(text) => assembler.literal(text).0 as i32,
        _ => 0,
    }
}

fn seats(world: &ir::World, keys: &SaveKeys) -> Seats {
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

fn save_keys(world: &ir::World, is_saved: bool, assembler: &mut Assembler) -> SaveKeys {
    if !is_saved {
        return SaveKeys { objects: &[], objects_by_id: &[], vars: &[] };
    }
    let objects: Vec<_> =
        world.objects.iter().map(|object| assembler.literal(&object.id)).collect();
    let named = (0..)
        .map(ObjectId)
        .zip(&world.objects)
        .filter(|(id, object)| object.original == *id && !object.id.is_empty());
    let mut by_id: Vec<_> = named.map(|(id, _)| id).collect();
    by_id.sort_by_key(|object| &world.objects[object.index()].id);
    let mut choices = HashMap::new();
    let mut vars: Vec<_> = (0..).map(VarId).zip(&world.vars).collect();
    vars.sort_by_key(|(_, var)| &var.name);
    let vars = vars.into_iter().map(|(id, var)| {
        let mut words = |key, words: &[String]| {
            let literals = || -> &[Code] {
                Vec::from_iter(
                    words.iter().map(|word| assembler.literal(word)).collect::<IndexSet<_>>(),
                )
                .leak()
            };
            VarKind::Word(choices.entry(key).or_insert_with(literals))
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
        objects: objects.leak(),
        objects_by_id: by_id.leak(),
    }
}

impl Lowerer<'_> {
    fn action(&mut self, index: usize, action: &ir::Action) -> Action {
        let assembler = &mut self.assembler;
        let has_lists = self.world.extras.contains(Extras::LISTS);
        let slots = action.slots.iter().map(|slot| Slot {
            kind: slot.kind,

            prefer: assembler.script(&slot.prefer),
            all: if has_lists { assembler.script(&slot.all) } else { Code::NONE },
        });
        // The player's own success line is worth having ready, with its agreement worked out.
        let (actor, player) = (Expr::op(Op::Actor, []), Expr::object(ObjectId::PLAYER));
        let report = action.report.clone().map(|line| {
            Expr::branch(
                actor.clone().equals(player.clone()),
                line.clone().replacing(&actor, &player),
                line,
            )
        });
        let those = |test: fn(&ir::Slot) -> bool| {
            Slots(action.slots.iter().rev().fold(0, |bits, slot| bits << 1 | u8::from(test(slot))))
        };
        let (verb, pieces) = match &action.wording[..] {
            [Piece::Word(verbs), rest @ ..] => (self.words.id(&verbs[0]), self.words.pieces(rest)),
            _ => (Default::default(), self.words.pieces(&[])),
        };
        Action {
            slots: slots.collect::<Vec<_>>().leak(),
            hooks: std::mem::take(&mut self.hooks[self.world.objects.len() + index]).leak(),
            prepare: assembler.script(&action.prepare),
            needs: assembler.script(&action.needs),
            body: assembler.script(&action.body),
            report: assembler.script(&report),
            verb,
            pieces,
            objects: those(|slot| slot.kind.is_object()),
            required: those(|slot| slot.required),
            reached: those(|slot| slot.is_reached),
            held: those(|slot| slot.is_held),
            manner: if self.is_ruled(ActionId(index as u16), action) {
                action.manner | Manner::RULED
            } else {
                action.manner
            },
        }
    }

    fn is_ruled(&self, id: ActionId, action: &ir::Action) -> bool {
        self.ruled.contains(&id)
            || (self.ruled.contains(&ActionId::ANY) && !action.manner.contains(Manner::TIMELESS))
    }

    fn object(&mut self, id: ObjectId, object: &ir::Object) -> Object {
        if !id.is_some() {
            return Object::NONE;
        }
        let assembler = &mut self.assembler;
        let mut detail = Detail {
            article: assembler.literal(&if object.article.is_empty() {
                String::new()
            } else {
                format!("{} ", object.article)
            }),
            inside: assembler.script(&object.inside),
            appears: assembler.script(&object.appears),
            weight: object.weight,
            capacity: object.capacity,
            key: object.key,
            brightness: object.brightness,
            ..Detail::NONE
        };
        if object.traits.contains(Traits::TWIN) {
            detail.plural = assembler.literal(&object.plural);
            detail.group = self.groups.insert_full(english::fold(&object.name)).0 as u16;
        }
        if object.traits.contains(Traits::PILE) {
            let offset = self.heaps.len() - (id.index() - object.original.index());
            detail.pile =
                Pile { first: object.original, heaps: object.heaps, offset: offset as u16 };
            self.heaps.push(object.count);
        }
        let terms = self.words.terms(id, object);
        let mut traits = object.traits;
        traits.set(Traits::COUNTABLE, terms.iter().any(|term| term.1.contains(Role::PLURAL)));
        let the =
            if object.traits.contains(Traits::PROPER) { "" } else { self.world.definite_article() };
        Object {
            name: assembler.literal(&format!("{the}{}", object.name)),
            text: assembler.script(&object.text),
            initials: terms.iter().fold(0, |bits, term| bits | term.0.bit()),
            terms: terms.leak(),
            hooks: std::mem::take(&mut self.hooks[id.index()]).leak(),
            traits,
            flags: object.flags,
            start: object.start,
            detail: self.details.insert_full(detail).0 as u16,
        }
    }

    fn room(&mut self, room: &ir::Object) -> Room {
        let exits = room.exits.iter().map(|exit| Exit {
            direction: exit.direction,
            to: exit.to,
            door: exit.door,
            when: self.assembler.script_unless(&exit.when, &Expr::TRUE),
            barred: self.assembler.script(&exit.barred),
        });
        let exits: Vec<_> = exits.collect();
        Room {
            exits: exits.leak(),
            shared: room.shared.clone().leak(),
            dark: self.assembler.script_unless(&room.dark, &Expr::FALSE),
        }
    }

    fn scene(&mut self, scene: &ir::Scene) -> Scene {
        let assembler = &mut self.assembler;
        let choices = scene.choices.iter().map(|choice| Choice {
            label: assembler.script(&choice.label),
            form: choice.form,
            input: assembler.literal(&choice.input),
            folded: assembler.literal(&english::fold(&choice.input)),
            when: assembler.script_unless(&choice.when, &Expr::TRUE),
            body: assembler.script(&choice.body),
        });
        Scene {
            choices: choices.collect::<Vec<_>>().leak(),
            id: assembler.literal(&scene.id),
            text: assembler.script(&scene.text),
            then: assembler.script(&scene.then),
            delay: scene.delay,
            has_parameters: scene.has_parameters,
        }
    }

    fn rule(&mut self, rule: &ir::Rule) -> Rule {
        Rule {
            phase: rule.phase,
            voice: rule.voice,
            answers_orders: rule.answers_orders,
            when: self.assembler.script_unless(&rule.when, &Expr::TRUE),
            body: self.assembler.script(&rule.body),
        }
    }
}
