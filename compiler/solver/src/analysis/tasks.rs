//! All that can happen in a story, in pieces that are walked one at a time.

use itertools::Itertools;
use talekiln_compiler::ir::{DIRECTIONS, Home};
use talekiln_engine::tables::{
    ActionId, Cell, DeedId, Ending, Flags, Message, ObjectId, Phase, RuleId, SLOTS, SlotKind,
    Slots, Traits,
};

use super::model::{Model, takes_time};
use super::trace::{Trace, Walker};
use super::values::Values;
use crate::doubt::Doubt;
use crate::story::Part;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Task {
    Command(Command),
    Scene(usize),
    /// An every-turn, `enter`, `leave` or `start` rule, about a room, a thing or nothing.
    Event(RuleId, Home),
    /// What the engine notes of a room that the player is in.
    Visit(ObjectId),
    Message(usize),
    Appearance(ObjectId),
    Goal(RuleId),
}

/// An action, with any of some values in each slot.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Command {
    pub action: ActionId,
    pub actor: ObjectId,
    pub deed: Option<DeedId>,
    /// Where the actor is, for `go`.
    pub room: Option<ObjectId>,
    pub slots: [Values; SLOTS],
}

pub const EVERY_SLOT: Slots = Slots(u8::MAX);

/// The messages that follow from the state alone, whatever was typed.
const STEADY: [Message; 3] = [Message::Arrival, Message::LightGained, Message::LightLost];

impl Task {
    pub fn all(model: &Model, has_opened: bool) -> Vec<Self> {
        let ir = model.ir;
        let rules = (0..).map(RuleId).zip(&ir.rules);
        let rules = rules.filter(|(_, rule)| {
            rule.phase > Phase::After
                && model.slice.of(&rule.body).is_some()
                && !(has_opened && rule.phase == Phase::Start)
        });
        let events =
            rules.flat_map(|(id, rule)| rule.homes.iter().map(move |&home| Self::Event(id, home)));
        let messages = (0..ir.messages.len()).filter(|&message| {
            model.slice.of(&ir.messages[message]).is_some()
                && !(has_opened && message == Message::Opening as usize)
        });
        let appearances = model
            .things
            .objects()
            .filter(|&thing| model.slice.of(&model.object(thing).appears).is_some());
        (Command::all(model).into_iter().map(Self::Command))
            .chain((0..ir.scenes.len()).map(Self::Scene))
            .chain(events)
            .chain(model.rooms.objects().map(Self::Visit))
            .chain(messages.map(Self::Message))
            .chain(appearances.map(Self::Appearance))
            .chain(ir.goal.map(Self::Goal))
            .collect()
    }

    pub fn command(&self) -> Option<&Command> {
        if let Self::Command(command) = self { Some(command) } else { None }
    }

    /// The one scene in which it can happen, or the one room that its actor must be in.
    pub fn venue(&self) -> Option<(Part, i32)> {
        match *self {
            Self::Scene(scene) => Some((Part::SCENE, scene as i32 + 1)),
            Self::Command(Command { room, actor, .. }) => Some((Part::Place(actor), room?.value())),
            _ => None,
        }
    }

    /// Whether it is one of the stock verbs that seldom help, unless a rule gives them a use.
    pub fn is_undoing(&self, model: &Model) -> bool {
        const UNDOING: [&str; 8] =
            ["drop", "put_in", "put_on", "give", "close", "lock", "turn_off", "take_off"];
        self.command().is_some_and(|command| {
            model.stock[command.action.index()]
                && UNDOING.contains(&model.action(command.action).id.as_str())
        })
    }

    pub fn is_timed(&self, model: &Model) -> bool {
        matches!(self, Self::Event(rule, _) if model.ir.rules[rule.index()].phase == Phase::EveryTurn)
    }

    /// Divides the values of one of these slots.
    pub fn halves(&self, model: &Model, slots: Slots) -> Option<[Self; 2]> {
        Some(self.command()?.halves(model, slots)?.map(Self::Command))
    }

    pub fn walk(&self, mut walker: Walker) -> Trace {
        let model = walker.model;
        let about = |subject: Values| [subject, Values::one(0), Values::one(0)];
        match *self {
            Self::Command(ref command) => command.walk(&mut walker),
            Self::Scene(scene) if walker.read(Part::SCENE).has(scene as i32 + 1) => {
                walker.event(about(Values::between(0, i32::MAX)), |walker| walker.scene(scene));
            }
            Self::Event(rule, Home::Object(room, _)) if walker.may_be_in(room) => {
                walker.previous_room = (model.ir.rules[rule.index()].phase == Phase::Enter)
                    .then(|| model.rooms.without(room.value()).and(&Values::one(0)));
                walker.event(about(room.into()), |walker| walker.rule(rule, |_| {}));
            }
            Self::Event(rule, Home::Agenda(subject)) => {
                walker.event(about(subject.into()), |walker| walker.rule(rule, |_| {}))
            }
            Self::Event(rule, Home::Action(_)) => {
                walker.event(about(Values::one(0)), |walker| walker.rule(rule, |_| {}))
            }
            Self::Visit(room) if walker.may_be_in(room) => {
                walker.event(about(room.into()), |walker| {
                    walker.read_light();
                    walker.write(Part::Cell(Cell::Lit), Values::either());
                    walker.write(Part::Cell(Cell::PreviousRoom), room.into());
                    walker.write(Part::flag(room, Flags::VISITED), Values::one(1));
                })
            }
            Self::Message(message) => walker.event([(); SLOTS].map(|()| Values::any()), |walker| {
                walker.read_light();
                if !STEADY.iter().any(|&steady| steady as usize == message) {
                    walker.trace.doubts.push(Doubt::Aside);
                }
                walker.run(&model.ir.messages[message]);
            }),
            Self::Appearance(thing) => {
                walker.event([(); SLOTS].map(|()| Values::any()), |walker| {
                    walker.trace.doubts.push(Doubt::Aside);
                    walker.run(&model.object(thing).appears);
                })
            }
            Self::Goal(rule) => walker.event(about(Values::one(0)), |walker| {
                let holds = walker.condition(&model.ir.rules[rule.index()].when);
                walker.when(&holds, |walker| {
                    walker.write(Part::ENDING, Values::one(model.winning()))
                });
            }),
            Self::Scene(_) | Self::Event(..) | Self::Visit(_) => {}
        }
        walker.trace
    }
}

impl Walker<'_> {
    /// After a scene, the room that was left may still have to be told so.
    fn may_be_in(&mut self, room: ObjectId) -> bool {
        self.room_of(&ObjectId::PLAYER.into())
            .and(self.read(Part::Cell(Cell::Room)))
            .has(room.value())
    }

    fn read_light(&mut self) {
        self.lit(&ObjectId::PLAYER.into());
        self.read(Part::Cell(Cell::Lit));
    }

    fn scene(&mut self, scene: usize) {
        let scene = &self.model.ir.scenes[scene];
        for script in [&scene.text, &scene.then] {
            self.when(&Values::either(), |walker| walker.run(script));
        }
        for choice in &scene.choices {
            let is_open = self.condition(&choice.when).may_hold();
            for script in [&choice.label, &choice.body] {
                self.when(&Values::truth(is_open, true), |walker| walker.run(script));
            }
        }
        // A story that is all scenes is won by leaving them.
        if !self.model.ir.has_rooms && self.possible.get(Part::SCENE).has(0) {
            self.write(Part::ENDING, Values::one(Ending::Won as i32));
        }
    }
}

impl Command {
    fn all(model: &Model) -> Vec<Self> {
        let takes_orders = model.verb("order").is_some();
        let others =
            model.things.objects().filter(|&thing| takes_orders && model.is(thing, Traits::HEEDS));
        let actors: Vec<_> = others.chain([ObjectId::PLAYER]).collect();
        let mut all = vec![];
        for (action, shapes) in (0..).map(ActionId).zip(&model.shapes) {
            let actors = actors
                .iter()
                .filter(|&&actor| actor == ObjectId::PLAYER || takes_time(model.action(action)));
            for (&actor, &shape) in actors.cartesian_product(shapes) {
                let command = Self { actor, ..Self::new(model, action, shape, &model.things) };
                match model.going(action) {
                    Some(way) if shape.0 == 1 << way => all.extend(command.in_each_room(model)),
                    // Every other wording of `go` becomes a direction, unless it is a refused order.
                    Some(_) if actor == ObjectId::PLAYER => {}
                    _ => all.push(command),
                }
            }
        }
        for (id, deed) in (0..).map(DeedId).zip(&model.ir.deeds) {
            let finds_rooms = deed
                .argument
                .into_iter()
                .any(|slot| model.action(deed.action).slots[slot].kind == SlotKind::Anywhere);
            let is_new = !model.shapes[deed.action.index()].contains(&deed.argument)
                && model.going(deed.action).is_none();
            let command = Self {
                deed: Some(id),
                ..Self::new(model, deed.action, deed.argument, &model.objects.without(0))
            };
            // A STAG game's `goto` would otherwise weigh every path for every place that is named.
            if finds_rooms && model.stock_verb("go") == Some(deed.action) {
                all.extend(command.in_each_room(model));
            } else if is_new || finds_rooms {
                all.push(command);
            }
        }
        all
    }

    fn in_each_room(&self, model: &Model) -> impl Iterator<Item = Self> {
        model.rooms.objects().map(|room| Self { room: Some(room), ..self.clone() })
    }

    /// The player's, with all that could be typed in these slots.
    pub fn new(model: &Model, action: ActionId, shape: Slots, anywhere: &Values) -> Self {
        let mut slots = [(); SLOTS].map(|()| Values::one(0));
        for slot in shape {
            slots[slot] = match model.action(action).slots[slot].kind {
                SlotKind::Thing => model.things.clone(),
                SlotKind::Anywhere => anywhere.clone(),
                SlotKind::Room => model.rooms.clone(),
                SlotKind::Number => Values::any(),
                SlotKind::Direction => Values::between(1, DIRECTIONS.len() as i32),
                SlotKind::Text | SlotKind::Topic => Values::between(1, i32::MAX),
            };
        }
        Self { action, actor: ObjectId::PLAYER, deed: None, room: None, slots }
    }

    /// The slots that are typed, with their kinds.
    pub fn filled<'a>(&'a self, model: &'a Model) -> impl Iterator<Item = (usize, SlotKind)> + 'a {
        let kinds = model.action(self.action).slots.iter().map(|slot| slot.kind).enumerate();
        kinds.filter(|&(slot, _)| self.slots[slot].may_hold())
    }

    /// Keeps only the things that pass the test. Gives none if a slot is left empty.
    pub fn narrowed(&self, model: &Model, mut keep: impl FnMut(&Values) -> Values) -> Option<Self> {
        let mut narrowed = self.clone();
        for (slot, _) in self.filled(model).filter(|slot| slot.1 == SlotKind::Thing) {
            narrowed.slots[slot] = Some(keep(&self.slots[slot])).filter(|kept| !kept.is_empty())?;
        }
        Some(narrowed)
    }

    /// What a slot could be divided into: directions, or whole piles and things with like ones
    /// side by side.
    pub fn choices(&self, model: &Model, slot: usize) -> Vec<Values> {
        match model.action(self.action).slots.get(slot).map(|slot| slot.kind) {
            Some(SlotKind::Direction) => self.slots[slot].iter().map(Values::one).collect(),
            Some(kind) if kind.is_object() && self.slots[slot].only().is_none() => {
                let originals =
                    self.slots[slot].objects().map(|thing| model.object(thing).original).dedup();
                let class = |&thing: &ObjectId| {
                    (model.object(thing).traits.bits(), model.object(thing).flags.bits())
                };
                originals.sorted_by_key(class).map(|thing| model.heaps(thing)).collect()
            }
            _ => vec![self.slots[slot].clone()],
        }
    }

    fn halves(&self, model: &Model, slots: Slots) -> Option<[Self; 2]> {
        let (slot, choices) = (0..SLOTS)
            .filter(|slot| slots.0 >> slot & 1 != 0)
            .map(|slot| (slot, self.choices(model, slot)))
            .find(|slot| slot.1.len() > 1)?;
        let halves: [_; 2] = choices.split_at(choices.len() / 2).into();
        Some(halves.map(|half| {
            let mut command = self.clone();
            command.slots[slot] = half.iter().cloned().collect();
            command
        }))
    }

    /// Reads all that decides whether its things can be named.
    pub fn read_names(&self, walker: &mut Walker) {
        let model = walker.model;
        walker.event(Default::default(), |walker| {
            for (slot, kind) in self.filled(model) {
                let objects = self.slots[slot].objects();
                match kind {
                    SlotKind::Thing => _ = walker.may_know(&self.actor.into(), &self.slots[slot]),
                    SlotKind::Room => {
                        objects.for_each(|room| _ = walker.flag(room, Flags::VISITED))
                    }
                    SlotKind::Anywhere => {
                        objects.for_each(|heap| _ = walker.read(Part::Amount(heap)))
                    }
                    _ => {}
                }
            }
        });
    }

    fn walk(&self, walker: &mut Walker) {
        let (model, actor) = (walker.model, Values::from(self.actor));
        let is_ordered = self.actor != ObjectId::PLAYER;
        if (takes_time(model.action(self.action)) && !walker.read(Part::SCENE).has(0))
            || self.room.is_some_and(|room| !walker.room_of(&actor).has(room.value()))
        {
            return;
        }
        let mut is_possible = true;
        walker.event(self.slots.clone(), |walker| {
            walker.frame().action = self.action;
            is_possible = (!is_ordered || walker.may_know(&ObjectId::PLAYER.into(), &actor))
                && self.deed.is_none_or(|deed| {
                    walker.condition(&model.ir.deeds[deed.index()].when).may_hold()
                });
        });
        let is_altered =
            |order: ActionId| !model.stock[order.index()] || !model.hooks[order.index()].is_empty();
        if is_ordered && model.verb("order").is_some_and(is_altered) {
            walker.trace.doubts.push(Doubt::Session);
        }
        walker.pin(self.room.map(|room| (self.actor, room)));
        walker.stretch = 1;
        match model.going(self.action) {
            _ if !is_possible => {}
            Some(_) if self.room.is_none() => {
                walker.refuse_order(self.action, self.actor, self.slots.clone())
            }
            _ => _ = walker.perform(self.action, self.actor, is_ordered, self.slots.clone()),
        }
    }
}
