//! Walks an action through its phases, in the engine's order.

use talekiln_compiler::ir::{self, Script};
use talekiln_engine::tables::{
    ActionId, Flags, Manner, ObjectId, Op, Phase, RuleId, SLOTS, SlotKind, Slots,
};

use super::model::takes_time;
use super::trace::{Frame, Path, Walker};
use super::values::Values;
use crate::doubt::Doubt;
use crate::story::Part;

/// Actions that start one another are followed this deep.
const DEEPEST: usize = 12;

impl<'a> Walker<'a> {
    /// Ends the action on this path.
    pub fn stop(&mut self, outcome: &Values) -> Values {
        self.deeds += 1;
        if self.path.take().is_some() {
            self.frame().stops.add(outcome);
        }
        Values::default()
    }

    /// Walks something in a frame of its own, and gives how it may have stopped.
    pub fn within(&mut self, frame: Frame, walk: impl FnOnce(&mut Self)) -> Values {
        let (pin, journeys) = (self.path.as_ref().and_then(|path| path.pin), self.journeys);
        let outer = self.path.replace(Path { locals: vec![], slots: frame.slots.clone(), pin });
        self.frames.push(frame);
        walk(self);
        self.path = outer;
        self.pin(pin.filter(|_| self.journeys == journeys));
        self.frames.pop().map_or_default(|frame| frame.stops)
    }

    /// A frame for what the player does not start.
    pub fn event(&mut self, slots: [Values; SLOTS], walk: impl FnOnce(&mut Self)) {
        let origin = self.room_of(&ObjectId::PLAYER.into());
        let (action, actor, stops) = (ActionId::EVENT, ObjectId::PLAYER, Values::default());
        self.within(Frame { action, actor, is_ordered: false, origin, slots, stops }, walk);
    }

    pub fn start_action(&mut self, op: Op, action: ActionId, arguments: &[Values]) -> Values {
        let slots =
            std::array::from_fn(|slot| arguments.get(slot + 1).cloned().unwrap_or(Values::one(0)));
        let is_step = self.could_be_typed(action, &slots);
        self.deeds += 1;
        let (mut outcome, hand_overs) = (Values::either(), self.hand_overs);
        self.hand_overs += usize::from(op == Op::ActInstead && self.frames.len() == hand_overs + 1);
        if is_step {
            // Only one hand-over can happen, and `travel` gives each of its steps a turn.
            self.trace.steps = self.trace.steps.saturating_add((op == Op::ActFirst).into());
            self.step = Some(if op == Op::ActFirst { self.trace.steps } else { 0 });
        }
        if self.hand_overs > hand_overs && self.is_plain_going(action, &arguments[0], &slots) {
            let place = Part::Place(ObjectId::PLAYER);
            self.write(place, self.possible.get(place).clone());
        } else if self.follows_steps || !is_step {
            let actors = arguments[0].within(&self.model.objects);
            self.stretch += u32::from(actors.only().is_none());
            let outcomes = actors.objects().map(|actor| {
                let is_ordered = self.frame().is_ordered && self.frame().actor == actor;
                self.perform_anywhere(action, actor, is_ordered, &slots)
            });
            outcome = outcomes.collect();
        }
        (self.step, self.hand_overs) = (self.step.filter(|_| !is_step), hand_overs);
        // An ending cuts the action short, as a success.
        let may_have_ended = self.trace.writes.iter().any(|write| write.part == Part::ENDING);
        outcome.add(&Values::truth(may_have_ended, false));
        match op {
            Op::ActInstead => _ = self.stop(&outcome),
            Op::ActFirst => {
                let stops = Values::truth(outcome.may_fail() || may_have_ended, outcome.may_hold());
                self.when(&stops, |walker| _ = walker.stop(&outcome));
            }
            _ => {}
        }
        outcome
    }

    /// A command that ends as a `go` reads and writes no more than the tasks for `go` do.
    fn is_plain_going(&self, action: ActionId, actor: &Values, slots: &[Values; SLOTS]) -> bool {
        let is_typed =
            self.model.ir.actions.get(self.frames[0].action.index()).is_some_and(takes_time);
        let has_only = |way: usize| {
            (0..SLOTS).all(|slot| slot == way || !slots[slot].may_hold())
                && self.model.shapes[action.index()].contains(&Slots(1 << way))
        };
        is_typed
            && *actor == ObjectId::PLAYER.into()
            && self.model.going(action).is_some_and(has_only)
    }

    /// The library's implied steps are about things that the player could name. Those of `go` are
    /// not: it opens doors in the dark.
    fn could_be_typed(&self, action: ActionId, slots: &[Values; SLOTS]) -> bool {
        let [outer] = &self.frames[..] else { return false };
        let Some(outer) = self.model.ir.actions.get(outer.action.index()) else { return false };
        let mut shape = Slots(0);
        slots.iter().enumerate().for_each(|(slot, values)| shape.set(slot, values.may_hold()));
        self.author.is_none()
            && !self.is_ruled
            && takes_time(outer)
            && outer.id.value != "go"
            && outer.slots.iter().all(|slot| slot.kind != SlotKind::Anywhere)
            && self.model.shapes[action.index()].contains(&shape)
    }

    /// Going is walked a room and a way at a time, or any door would seem to lead anywhere.
    fn perform_anywhere(
        &mut self,
        action: ActionId,
        actor: ObjectId,
        is_ordered: bool,
        slots: &[Values; SLOTS],
    ) -> Values {
        let Some(way) = self.model.going(action) else {
            return self.perform(action, actor, is_ordered, slots.clone());
        };
        let mut outcome = Values::default();
        for room in self.room_of(&actor.into()).objects() {
            let exits =
                self.model.object(room).exits.iter().map(|exit| i32::from(exit.direction.0));
            let exits = exits.chain([0]).filter(|&direction| slots[way].has(direction));
            let walls =
                exits.clone().fold(slots[way].clone(), |walls, direction| walls.without(direction));
            for directions in
                exits.map(Values::one).chain([walls]).filter(|directions| !directions.is_empty())
            {
                let mut slots = slots.clone();
                slots[way] = directions;
                self.pin(Some((actor, room)));
                self.stretch += 1;
                outcome.add(&self.perform(action, actor, is_ordered, slots));
            }
        }
        self.pin(None);
        self.stretch += 1;
        outcome
    }

    /// Gives whether it may succeed or fail.
    pub fn perform(
        &mut self,
        action: ActionId,
        actor: ObjectId,
        is_ordered: bool,
        slots: [Values; SLOTS],
    ) -> Values {
        let origin = self.room_of(&actor.into());
        let is_again = |frame: &Frame| {
            (frame.action, frame.actor, frame.is_ordered) == (action, actor, is_ordered)
                && frame.origin.includes(&origin)
                && frame.slots.iter().zip(&slots).all(|(outer, inner)| outer.includes(inner))
        };
        // The outer walk finds all that this one would.
        if self.frames.iter().any(is_again) {
            self.journeys += 1;
            self.pin(None);
            return Values::either();
        }
        if self.frames.len() > DEEPEST {
            return self.despair(Doubt::Tangle);
        }
        let frame = Frame { action, actor, is_ordered, origin, slots, stops: Values::default() };
        self.within(frame, |walker| {
            let obeys = if is_ordered {
                walker.flag(actor, Flags::OBEDIENT).clone()
            } else {
                Values::one(1)
            };
            walker.branch(&obeys, |walker| walker.phases(action), Self::answer_order);
        })
    }

    /// Walks only what happens if the actor does not obey.
    pub fn refuse_order(&mut self, action: ActionId, actor: ObjectId, slots: [Values; SLOTS]) {
        let (origin, stops) = (self.room_of(&actor.into()), Values::default());
        self.within(Frame { action, actor, is_ordered: true, origin, slots, stops }, |walker| {
            let refuses = Values::truth(walker.flag(actor, Flags::OBEDIENT).may_fail(), true);
            walker.when(&refuses, |walker| _ = walker.answer_order());
        });
    }

    fn phases(&mut self, id: ActionId) -> Values {
        let action = self.model.action(id);
        let examined = self.trace.examined;
        self.verb_script(&action.prepare);
        // "Take it from the box" is only "take it", or else refused.
        if self.model.stock[id.index()] && action.id.value == "get" {
            self.trace.examined = examined;
        }
        let hooks = self.gather_hooks(false);
        self.follow(&hooks, Phase::Before, |_| {});
        let (examined, writes) = (self.trace.examined, self.trace.writes.len());
        self.verb_script(&action.needs);
        if self.frames.len() == 1 {
            self.trace.early_writes = self.trace.writes.len();
            self.trace.needs_write = self.trace.writes.len() > writes;
        }
        self.trace.examined = examined;
        self.follow(&hooks, Phase::Instead, |walker| walker.conclude(&hooks, None));
        self.verb_script(&action.body);
        self.conclude(&hooks, Some(action));
        Values::default()
    }

    fn answer_order(&mut self) -> Values {
        let hooks = self.gather_hooks(true);
        self.follow(&hooks, Phase::Before, |_| {});
        self.follow(&hooks, Phase::Instead, |walker| _ = walker.stop(&Values::one(1)));
        self.stop(&Values::one(0))
    }

    fn verb_script(&mut self, script: &Script) {
        self.trace.is_authored |=
            self.path.is_some() && self.model.slice.of(script).is_some_and(|kept| kept.1);
        self.run(script);
    }

    /// The rules that might be about this action, and whether each surely is.
    fn gather_hooks(&mut self, only_answers: bool) -> Vec<(RuleId, Values)> {
        let (model, actor) = (self.model, self.frame().actor);
        let Some(path) = self.path.clone() else { return vec![] };
        let (action, origin) = (self.frame().action, self.room_of(&actor.into()));
        let slots = model
            .action(action)
            .slots
            .iter()
            .zip(&path.slots)
            .filter(|slot| slot.0.kind.is_object());
        let actor = actor.into();
        let in_play: Vec<_> = slots.map(|slot| slot.1).chain([&origin, &actor]).collect();
        let hooks = model.hooks[action.index()].iter();
        let hooks =
            hooks.filter(|hook| !only_answers || model.ir.rules[hook.rule.index()].answers_orders);
        let hooks = hooks.filter_map(|hook| {
            let Some(objects) = &hook.objects else { return Some((hook.rule, Values::one(1))) };
            let is_sure = in_play.iter().any(|values| objects.includes(values));
            in_play
                .iter()
                .any(|values| objects.meets(values))
                .then(|| (hook.rule, Values::truth(true, !is_sure)))
        });
        let hooks = hooks.collect();
        self.frame().origin = origin;
        hooks
    }

    fn follow(&mut self, hooks: &[(RuleId, Values)], phase: Phase, then: impl Fn(&mut Self)) {
        for (id, applies) in
            hooks.iter().filter(|hook| self.model.ir.rules[hook.0.index()].phase == phase)
        {
            self.when(applies, |walker| walker.rule(*id, &then));
        }
    }

    /// Walks a rule, and then `then` where it has run.
    pub fn rule(&mut self, id: RuleId, then: impl Fn(&mut Self)) {
        let rule = &self.model.ir.rules[id.index()];
        let holds = self.condition(&rule.when);
        self.when(&holds, |walker| {
            walker.trace.rules.push(id);
            let is_ruled = std::mem::replace(&mut walker.is_ruled, true);
            walker.run(&rule.body);
            walker.is_ruled = is_ruled;
            then(walker);
        });
    }

    /// The `after` rules, and the success line of an action that was not replaced.
    fn conclude(&mut self, hooks: &[(RuleId, Values)], action: Option<&'a ir::Action>) {
        if self.path.is_none() {
            return;
        }
        let Frame { actor, is_ordered, stops, .. } = self.frame().clone();
        let rules = self.trace.rules.len();
        for (id, applies) in hooks {
            let rule = &self.model.ir.rules[id.index()];
            // An order reaches an inner action only through someone obedient.
            if rule.phase == Phase::After
                && (rule.answers_orders || is_ordered || actor == ObjectId::PLAYER)
            {
                let is_sure = !applies.may_fail()
                    && actor == ObjectId::PLAYER
                    && self.trace.rules.len() == rules;
                let path = self.path.clone();
                self.when(&Values::truth(true, !is_sure), |walker| walker.rule(*id, |_| {}));
                self.path = path.map(|path| Path { pin: None, ..path });
            }
        }
        if let Some(action) = action {
            self.when(&Values::either(), |walker| walker.verb_script(&action.report));
        }
        let is_idle = action.is_some_and(|action| action.manner.contains(Manner::IDLE));
        self.frame().stops = stops;
        self.stop(&Values::truth(!is_idle || self.trace.rules.len() > rules, is_idle));
    }
}
