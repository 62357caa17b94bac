//! Stage three: from a checked world to the tables that the engine reads.
//!
//! The tables are leaked, so that the tools play the same `&'static World` as a baked game.

mod agenda;
mod assemble;
mod block;
mod encode;
mod fold;
mod keywords;
mod lists;
mod needs;
mod pack;
mod prose;
mod saves;
mod unroll;
mod vocabulary;

use indexmap::IndexSet;
use talekiln_engine::tables::{
    Action, ActionId, Choice, Code, Detail, Exit, Extras, Hook, Layout, Manner, Message, Object,
    ObjectId, Op, Pile, Property, Role, Rule, RuleId, Scene, Seats, Service, Slot, Slots, Term,
    Traits, Uses, World,
};

use crate::diagnostics::Diagnostics;
use crate::english;
use crate::ir::{self, Expr, Home, Piece};
use assemble::Assembler;
use fold::Folder;
use lists::lists;
use pack::Packer;
use vocabulary::Words;

/// The tables, and what is needed to write them as Rust but cannot be read back from them.
pub struct Lowered {
    pub world: &'static World,
    pub sizes: [u32; 8],
    /// Where each piece of code lies, if speed is the aim.
    blocks: Vec<std::ops::Range<usize>>,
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

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    Speed,
    Size,
    /// Size, even at the cost of unpacking each letter.
    Packed,
}

/// The code that unpacks text must earn its place too.
const LEAST_GAIN: usize = 300;

pub fn lower(
    world: &ir::World,
    has_natives: bool,
    aim: Aim,
    diagnostics: &mut Diagnostics,
) -> Lowered {
    let folder = || Folder::new(world, has_natives, aim != Aim::Speed);
    let (plain, texts) = tables(world, Assembler::new(world, folder(), None, diagnostics));
    // Only now is it known which texts the code has.
    let packer = (aim == Aim::Packed)
        .then(|| Packer::new(&Vec::from_iter(texts.iter().map(String::as_str))));
    match packer.filter(|packer| packer.gain() > LEAST_GAIN) {
        Some(packer) => tables(world, Assembler::new(world, folder(), Some(packer), diagnostics)).0,
        None => plain,
    }
}

fn tables<'w>(world: &'w ir::World, assembler: Assembler<'w>) -> (Lowered, IndexSet<String>) {
    let hooks = file_hooks(world);
    let mut lowerer = Lowerer {
        world,
        assembler,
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
    let messages: Vec<_> = world
        .messages
        .iter()
        .zip(Message::ALL)
        .map(|(script, (message, ..))| {
            let is_said = message.needs().is_empty() || world.extras.intersects(message.needs());
            if is_said { lowerer.assembler.script(script) } else { Code::NONE }
        })
        .collect();
    let (objects, terms): (Vec<_>, Vec<_>) =
        world.with_ids().map(|(id, object)| lowerer.object(id, object)).unzip();
    let (rooms, exits): (Vec<_>, Vec<_>) = world.rooms().map(|room| lowerer.room(room.1)).unzip();
    let traits = objects.iter().map(|object| object.traits).collect();
    let rules: Vec<_> = world.rules.iter().map(|rule| lowerer.rule(rule)).collect();
    let scenes: Vec<_> = world.scenes.iter().map(|scene| lowerer.scene(scene)).collect();
    let Lowerer { mut assembler, mut words, mut hooks, details, groups, heaps, .. } = lowerer;
    let keywords = keywords::keywords(world, &mut words, &mut assembler);
    let vars: Vec<_> =
        world.vars.iter().map(|var| starting_value(&var.start, &mut assembler)).collect();

    let extras = needs::extras(world, &assembler);
    let is_saved = assembler.uses(&[Service::Save, Service::Restore]) || world.keeps_ids;
    let keys = saves::save_keys(world, is_saved, &mut assembler);
    let seats = saves::seats(world, &keys);
    let sizes = [
        objects.len(),
        vars.len(),
        heaps.len(),
        groups.len(),
        needs::daemons(world),
        needs::notes(extras),
        usize::from(seats.count) * Seats::size(seats.own.len(), extras),
        needs::changes(world, &assembler),
    ]
    .map(|size| size as u32);
    let layout = Layout::new(sizes);
    // The last pass that writes code.
    let agenda = agenda::agenda(world, &layout, &mut assembler);

    let tables = World {
        id: world.id.clone().leak(),
        objects: objects.leak(),
        article_length: kept_article(&assembler).len() as u8,
        first_nameless: ObjectId(
            world.objects.partition_point(|object| !object.traits.contains(Traits::NAMELESS))
                as u16,
        ),
        details: Vec::from_iter(details).leak(),
        terms: lists(terms),
        rooms: rooms.leak(),
        exits: lists(exits),
        shared: lists(world.rooms().map(|room| room.1.shared.clone())),
        heaps: heaps.leak(),
        sets: lists(world.sets.clone()),
        patterns,
        keywords,
        seats,
        actions: actions.leak(),
        rules: rules.leak(),
        scenes: scenes.leak(),
        first_scene: world.first_scene,
        hooks: hooks.pop().unwrap_or_default().leak(),
        action_hooks: lists(hooks.split_off(world.objects.len())),
        object_hooks: lists(hooks),
        agenda,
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
        routines: assembler.routines().leak(),
        code: assembler.finish().leak(),
        vocabulary: words.finish(
            std::mem::take(&mut assembler.letters),
            assembler.folder.is_small,
            assembler.diagnostics,
        ),
        packing: assembler.packer.as_ref().map_or_default(|packer| packer.packing),
        natives: &[],
        uses: Uses {
            extras,
            traits,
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
    let blocks = if assembler.folder.is_small { vec![] } else { assembler.blocks() };
    (Lowered { world: Box::leak(tables.into()), sizes, blocks }, assembler.texts)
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

/// What names are stored with, so that "the lamp" is one piece to print.
fn kept_article<'w>(assembler: &Assembler<'w>) -> &'w str {
    if assembler.folder.is_small { "" } else { assembler.world.definite_article() }
}

fn starting_value(start: &Expr, assembler: &mut Assembler) -> i32 {
    match start {
        Expr::Const(value) => *value,
        Expr::Literal(text) => assembler.literal(text).0 as i32,
        _ => 0,
    }
}

impl Lowerer<'_> {
    fn action(&mut self, index: usize, action: &ir::Action) -> Action {
        let assembler = &mut self.assembler;
        let has_lists = self.world.extras.contains(Extras::LISTS);
        // The player's own success line is worth having ready, with its agreement worked out.
        let (actor, player) = (Expr::op(Op::Actor, []), Expr::object(ObjectId::PLAYER));
        let report = action.report.clone().map(|line| {
            if assembler.folder.is_small || !self.world.has_actors {
                return line;
            }
            Expr::branch(
                actor.clone().equals(player.clone()),
                line.clone().replacing(&actor, &player),
                line,
            )
        });
        let mut slots = action.slots.iter().map(|slot| Slot {
            kind: slot.kind,
            prefer: assembler.script(&slot.prefer),
            all: if has_lists { assembler.script(&slot.all) } else { Code::NONE },
        });
        let those = |test: fn(&ir::Slot) -> bool| {
            Slots(action.slots.iter().rev().fold(0, |bits, slot| bits << 1 | u8::from(test(slot))))
        };
        let (verb, pieces) = match &action.wording[..] {
            [Piece::Word(verbs), rest @ ..] => (self.words.id(&verbs[0]), self.words.pieces(rest)),
            _ => (Default::default(), self.words.pieces(&[])),
        };
        Action {
            slots: Box::leak(std::array::from_fn(|_| slots.next().unwrap_or(Slot::NONE)).into()),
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

    fn object(&mut self, id: ObjectId, object: &ir::Object) -> (Object, Vec<Term>) {
        if !id.is_some() {
            return (Object::NONE, vec![]);
        }
        let assembler = &mut self.assembler;
        let mut detail = Detail {
            article: assembler.literal(&if object.article.is_empty() {
                String::new()
            } else {
                [&object.article, " "].concat()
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
        traits.set(
            Traits::COUNTABLE,
            terms.iter().any(|term| term.role() & (Role::PLURAL | Role::NOUN) == Role::PLURAL),
        );
        traits.set(Traits::RULED, !self.hooks[id.index()].is_empty());
        let the = if object.traits.contains(Traits::PROPER) { "" } else { kept_article(assembler) };
        let object = Object {
            name: assembler.literal(&[the, &object.name].concat()),
            text: assembler.script(&object.text),
            initials: terms.iter().fold(0, |bits, term| bits | term.word().bit()),
            traits,
            flags: object.flags,
            start: object.start,
            detail: self.details.insert_full(detail).0 as u16,
        };
        (object, terms)
    }

    /// When it is dark, and its exits.
    fn room(&mut self, room: &ir::Object) -> (Code, Vec<Exit>) {
        let exits = room.exits.iter().map(|exit| Exit {
            direction: exit.direction,
            to: exit.to,
            door: exit.door,
            when: self.assembler.script_unless(&exit.when, &Expr::TRUE),
            barred: self.assembler.script(&exit.barred),
        });
        let exits: Vec<_> = exits.collect();
        (self.assembler.script_unless(&room.dark, &Expr::FALSE), exits)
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
