//! One action, from its `before` rules to its `after` rules.

use core::ops::ControlFlow::{self, Break, Continue};

use super::hooks::Hooks;
use crate::SHORT_CUTS;
use crate::engine::{Act, Engine, Outcome};
use crate::tables::{
    Action, Code, Extras, Flags, Manner, Message, ObjectId, Phase, Rule, Slots, Tables, Traits,
    Voice,
};
use crate::text::Hold;

impl<W: Tables> Engine<'_, W> {
    pub fn perform(&mut self, act: &Act) -> Outcome {
        let outer = core::mem::replace(&mut self.act, *act);
        let witnessed = self.printer.hold.contains(Hold::WITNESSED);
        let needs_witness =
            W::MAY_USE.extra(Extras::ACTORS) && (witnessed || act.actor != ObjectId::PLAYER);
        if needs_witness {
            self.choose_witness();
        }
        let (Break(outcome) | Continue(outcome)) = self.phases(act.verb);
        if needs_witness {
            self.printer.hold.set(Hold::WITNESSED, witnessed && !self.has_ended());
        }
        self.act = outer;
        outcome
    }

    /// Someone who starts out of sight is heard only once the player sees them.
    #[cold]
    fn choose_witness(&mut self) {
        let actor = self.act.actor;
        let unseen = actor != ObjectId::PLAYER && !self.sees(ObjectId::PLAYER, actor);
        self.printer.hold.set(Hold::WITNESSED, unseen);
    }

    #[inline]
    fn phases(&mut self, action: &Action) -> ControlFlow<Outcome, Outcome> {
        if W::MAY_USE.extra(Extras::ACTORS)
            && self.act.ordered
            && !self.state.is(self.act.actor, Flags::OBEDIENT)
        {
            return self.answer_order();
        }
        self.step(action.prepare)?;
        let mut hooks = Hooks::new();
        if !self.world.rules.is_empty() && action.manner.contains(Manner::RULED) {
            self.gather_hooks(&mut hooks);
        }
        if !hooks.is_empty() {
            self.follow_all(&mut hooks, Phase::Before)?;
        }
        if !(SHORT_CUTS && self.has_all_at_hand(action)) {
            self.step(action.needs)?;
        }
        if !hooks.is_empty() && self.follow_all(&mut hooks, Phase::Instead)? {
            return self.conclude_with_rules(&mut hooks, Code::NONE, Outcome::Done);
        }
        self.step(action.body)?;
        let idle = action.manner.contains(Manner::IDLE);
        let report = if self.act.quiet && !idle { Code::NONE } else { action.report };
        self.conclude(&mut hooks, report, if idle { Outcome::Failed } else { Outcome::Done })
    }

    /// A quick test that spares running an action's `needs` in the usual case.
    #[inline]
    fn has_all_at_hand(&self, action: &Action) -> bool {
        let (state, actor) = (&self.state, self.act.actor);
        Slots(action.reached.0 | action.held.0).all(|slot| {
            let object = ObjectId::of(self.act.slot(slot));
            let is_at_hand = match state.place(object) {
                place if place == actor => true,
                _ if !object.is_some() => true,
                _ if !action.reached.has(slot) => false,
                _ => {
                    state.holds(state.place(actor), object)
                        && self.world.is_room(state.place(actor))
                }
            };
            is_at_hand && !self.world.is(object, Traits::DISTANT)
        })
    }

    /// Someone who does not obey still answers through the rules that are about them.
    #[cold]
    fn answer_order(&mut self) -> ControlFlow<Outcome, Outcome> {
        let mut hooks = Hooks::new();
        self.gather_hooks(&mut hooks);
        hooks.only_answers = true;
        self.follow_all(&mut hooks, Phase::Before)?;
        if self.follow_all(&mut hooks, Phase::Instead)? {
            return Continue(Outcome::Done);
        }
        self.say(Message::WontObey, self.act.actor.value(), 0);
        Continue(Outcome::Failed)
    }

    #[cfg_attr(not(small), inline(always))]
    fn step(&mut self, code: Code) -> ControlFlow<Outcome> {
        if !code.is_some() {
            return Continue(());
        }
        self.run(code);
        self.act.stop.map_or(Continue(()), Break)
    }

    /// Runs every `before` rule that applies, or the first `instead`, and says if there was one.
    #[inline(never)]
    fn follow_all(&mut self, hooks: &mut Hooks, phase: Phase) -> ControlFlow<Outcome, bool> {
        while let Some(rule) = hooks.next(phase) {
            if self.follow(rule)? && phase == Phase::Instead {
                return Continue(true);
            }
        }
        Continue(false)
    }

    /// Runs a rule if it applies, and says whether it did.
    fn follow(&mut self, rule: &Rule) -> ControlFlow<Outcome, bool> {
        if !self.holds(rule.when) {
            return Continue(false);
        }
        let had_ended = self.has_ended();
        self.step(rule.body).map_break(|outcome| outcome.max(Outcome::Refused))?;
        if self.has_ended() && !had_ended { Break(Outcome::Done) } else { Continue(true) }
    }

    /// Runs the `after` rules, and prints the success line unless one of them replaces it.
    #[cfg_attr(not(small), inline(always))]
    fn conclude(
        &mut self,
        hooks: &mut Hooks,
        report: Code,
        outcome: Outcome,
    ) -> ControlFlow<Outcome, Outcome> {
        if hooks.is_empty() {
            self.run(report);
            return Continue(outcome);
        }
        self.conclude_with_rules(hooks, report, outcome)
    }

    #[inline(never)]
    fn conclude_with_rules(
        &mut self,
        hooks: &mut Hooks,
        mut report: Code,
        mut outcome: Outcome,
    ) -> ControlFlow<Outcome, Outcome> {
        let had_ended = self.has_ended();
        // What others do by themselves earns no points and no remarks, except from rules about them.
        hooks.only_answers = self.act.actor != ObjectId::PLAYER && !self.act.ordered;
        while let Some(rule) = hooks.next(Phase::After) {
            if !self.holds(rule.when) {
                continue;
            }
            if rule.voice != Voice::Silent {
                let line = core::mem::take(&mut report);
                let adds = rule.voice == Voice::Adds && outcome == Outcome::Done;
                if adds && line.is_some() && !self.is_replaced_later(hooks) {
                    self.run(line);
                }
            }
            outcome = Outcome::Done;
            if self.step(rule.body).is_break() || self.has_ended() != had_ended {
                break;
            }
        }
        self.act.stop = None;
        self.run(report);
        Continue(outcome)
    }

    #[inline(never)]
    fn is_replaced_later(&mut self, hooks: &Hooks) -> bool {
        let mut hooks = hooks.clone();
        core::iter::from_fn(|| hooks.next(Phase::After))
            .any(|rule| rule.voice == Voice::Replaces && self.holds(rule.when))
    }

    /// Does something unseen and unheard, and takes it back. Gives none if it changed too much
    /// to be finished.
    pub fn rehearse<T>(&mut self, attempt: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let (printer, flow) = (self.printer, self.flow);
        self.printer.hold |= Hold::MUTED;
        self.state.begin_rehearsal();
        let result = attempt(self);
        (self.printer, self.flow) = (printer, flow);
        self.state.end_rehearsal().then_some(result)
    }
}
