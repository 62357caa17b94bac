//! Shows that a stock move can be taken back by other stock moves, so that nothing is lost by it.

use foldhash::HashMap;
use itertools::Itertools;
use talekiln_compiler::ir::Expr;
use talekiln_engine::Attempt;
use talekiln_engine::tables::{Cell, Code, Flags, ObjectId, Op, Phase, Service, Slots, Traits};

use super::ways::Ways;
use super::wins;
use crate::analysis::{Command, Kept, Task, Trace, Values, Walker};
use crate::moves::{Move, TaskId, is_understood};
use crate::story::{Part, Story};
use crate::study::Study;

/// The stock verbs that do nothing but steps of the kinds below.
const HANDLING: [&str; 15] = [
    "get", "drop", "put_in", "put_on", "give", "ask", "open", "close", "lock", "unlock", "turn_on",
    "turn_off", "wear", "take_off", "go",
];

pub struct Undoing<'a> {
    study: &'a Study<'a>,
    /// Everything in one room, where names are hardest to tell apart.
    crowded: Story,
    ways: Ways<'a>,
    parts: HashMap<Part, bool>,
}

impl<'a> Undoing<'a> {
    pub fn new(study: &'a Study<'a>) -> Self {
        let model = &study.model;
        let mut crowded = Story::open(model.game.world, study.budget.seed, None, &mut ());
        let room = crowded.game().room();
        for thing in model.things.objects().filter(|&thing| thing != ObjectId::PLAYER) {
            crowded.game().move_to(thing, room, &mut ());
        }
        Self { study, crowded, ways: Ways::new(study), parts: HashMap::default() }
    }

    fn may_be(&self, object: ObjectId, flag: Flags) -> bool {
        self.study.possible.get(Part::flag(object, flag)).may_hold()
    }

    /// What all the arguments below take for granted.
    pub fn is_steady(&self) -> bool {
        let (study, model, player) =
            (self.study, &self.study.model, Values::from(ObjectId::PLAYER));
        let mut light = Values::default();
        Walker::new(model, &study.possible)
            .event(Default::default(), |walker| light = walker.lit(&player));
        let mut opening = study.opening.clone();
        let starts_sound = |thing: ObjectId| {
            let (game, capacity) = (&mut opening.game(), model.object(thing).capacity);
            let weight = |other: ObjectId| {
                u64::from(model.object(other).weight)
                    * game.amount(other) as u64
                    * u64::from(game.has(thing, other))
            };
            (capacity == u32::MAX
                || model.things.objects().map(weight).sum::<u64>() <= capacity.into())
                && !game.flags(thing).contains(Flags::OPEN | Flags::LOCKED)
                && (!game.flags(thing).contains(Flags::WORN)
                    || model.is(game.holder(thing), Traits::PERSON))
        };
        let is_one_way = |part: &Part| match *part {
            Part::Flag(_, bit) => Flags::from_bits_retain(1 << bit)
                .intersects(Flags::VISITED | Flags::SCENERY | Flags::PART),
            other => {
                matches!(other, Part::TURNS | Part::Amount(_) | Part::Cell(Cell::PreviousRoom))
            }
        };
        // Only `ask` reads `moved` otherwise, and it asks of things that a person was given.
        let asks_moved = |expr: &Expr| match expr {
            Expr::Op(Op::Flag, bit, _) => 1 << bit == Flags::MOVED.bits(),
            other => matches!(
                other,
                Expr::Op(Op::Listed | Op::TellContents, ..) | Expr::Service(Service::IsListed, _)
            ),
        };
        light.only() == Some(1)
            && model.rooms.includes(study.possible.get(Part::Place(ObjectId::PLAYER)))
            && !study.relevance.parts.iter().any(is_one_way)
            && !model.slice.authored().any(|expr| expr.any(&mut |expr| asks_moved(expr)))
            && model.things.objects().all(starts_sound)
    }

    /// A stock handling command of the player's, with nothing of the author's in its way.
    fn plain_command<'k>(&self, kept: &'k Kept) -> Option<&'k Command> {
        let model = &self.study.model;
        kept.task.command().filter(|command| {
            command.actor == ObjectId::PLAYER
                && model.stock[command.action.index()]
                && HANDLING.contains(&model.action(command.action).id.as_str())
                && self.is_plain(&kept.trace)
        })
    }

    /// A quick guess, for where no proof is to be had.
    pub fn seems_undoable(&self, kept: &Kept) -> bool {
        let model = &self.study.model;
        self.plain_command(kept).is_some_and(|command| {
            command.room.zip(model.going(command.action)).is_none_or(|(room, way)| {
                let exits = model.object(room).exits.iter();
                let mut taken =
                    exits.filter(|exit| command.slots[way].has(exit.direction.0.into()));
                taken.all(|exit| {
                    model
                        .object(exit.to)
                        .exits
                        .iter()
                        .any(|back| back.to == room && back.when.expr == Expr::Nothing)
                })
            })
        })
    }

    pub fn can_undo(&mut self, kept: &Kept) -> bool {
        let (model, trace) = (&self.study.model, &kept.trace);
        let Some(command) = self.plain_command(kept) else { return false };
        let parts =
            self.study.relevance.writes(trace).map(|write| write.part).unique().collect_vec();
        parts.into_iter().all(|part| match (part, command.room.zip(model.going(command.action))) {
            (Part::Place(ObjectId::PLAYER), Some((room, way))) => {
                let mut exits = model
                    .object(room)
                    .exits
                    .iter()
                    .filter(|exit| command.slots[way].has(exit.direction.0.into()));
                exits.all(|exit| self.ways.can_return(self, room, exit))
            }
            _ => self.can_restore(part),
        })
    }

    /// Nothing of the author's takes part, unless it is an `after` rule that can only win.
    fn is_plain(&self, trace: &Trace) -> bool {
        let study = self.study;
        !trace.is_authored
            && trace
                .rules
                .iter()
                .map(|rule| &study.model.ir.rules[rule.index()])
                .all(|rule| rule.phase == Phase::After)
            && study
                .relevance
                .writes(trace)
                .all(|write| write.is_ruled <= wins(study, write.part, &write.values))
    }

    /// Whether a stock verb works on these as it always does, and can be typed.
    pub fn works(&self, verb: &str, room: Option<ObjectId>, values: &[(char, i32)]) -> bool {
        let (study, model) = (self.study, &self.study.model);
        let Some(action) = model.stock_verb(verb) else { return false };
        let (mut slots, mut shape) = ([0; _], Slots(0));
        for (slot, known) in model.action(action).slots.iter().enumerate() {
            slots[slot] =
                values.iter().find(|value| value.0 == known.letter).map_or(0, |value| value.1);
            shape.set(slot, slots[slot] != 0);
        }
        let task = Task::Command(Command {
            action,
            actor: ObjectId::PLAYER,
            deed: None,
            room,
            slots: slots.map(Values::one),
        });
        let attempt =
            Attempt { action, actor: ObjectId::PLAYER, slots, wanted: [1; _], when: Code::NONE };
        model.shapes[action.index()].contains(&shape)
            && self.is_plain(&task.walk(Walker::new(model, &study.possible)))
            && is_understood(
                model,
                &Move { task: TaskId(0), attempts: [attempt].into(), text: "".into() },
                &self.crowded,
            )
    }

    fn can_restore(&mut self, part: Part) -> bool {
        if let Some(&known) = self.parts.get(&part) {
            return known;
        }
        let both = |verbs: [&str; 2], values: &[(char, i32)]| {
            verbs.iter().all(|verb| self.works(verb, None, values))
        };
        let can = match part {
            Part::Place(thing) => self.can_put_back(thing),
            Part::Flag(thing, bit) => {
                match (Flags::from_bits_retain(1 << bit), &[('A', thing.value())]) {
                    (Flags::OPEN, it) => both(["open", "close"], it),
                    (Flags::LOCKED, it) => both(
                        ["lock", "unlock"],
                        &[it[0], ('B', self.study.model.object(thing).key.value())],
                    ),
                    (Flags::ON, it) => both(["turn_on", "turn_off"], it),
                    (Flags::WORN, it) => {
                        both(["wear", "take_off"], it)
                            && self.study.model.is(thing, Traits::WEARABLE)
                    }
                    (flag, _) => flag == Flags::MOVED,
                }
            }
            other => other == Part::ENDING,
        };
        *self.parts.entry(part).or_insert(can)
    }

    /// Whether it can be picked up from, and put back in, every place where it can be.
    fn can_put_back(&self, thing: ObjectId) -> bool {
        let model = &self.study.model;
        let (places, it) = (self.study.possible.get(Part::Place(thing)), ('A', thing.value()));
        let takes_it_back = |holder: ObjectId| {
            let works = |verb| self.works(verb, None, &[it, ('B', holder.value())]);
            let is = |traits| model.is(holder, traits);
            !is(Traits::DISTANT)
                && (!is(Traits::CONTAINER) || works("put_in"))
                && (!is(Traits::SURFACE) || works("put_on"))
                && (!is(Traits::PERSON)
                    || (!is(Traits::PASSES_REACH)
                        && !self.may_be(holder, Flags::OPEN)
                        && works("give")
                        && works("ask")))
        };
        !model.is(thing, Traits::PERSON | Traits::DISTANT)
            && !self.may_be(thing, Flags::FIXED)
            && model.objects.includes(places)
            && ["get", "drop"].iter().all(|verb| self.works(verb, None, &[it]))
            && places
                .within(&model.things)
                .without(ObjectId::PLAYER.value())
                .objects()
                .all(takes_it_back)
    }
}
