//! Finds all that is possible from a state, by walking every task until none gives any news.

use foldhash::HashMap;
use itertools::Itertools;
use talekiln_compiler::ir::Expr;
use talekiln_engine::tables::{Layout, ObjectId, Service, Traits};

use super::model::Model;
use super::possible::Possible;
use super::tasks::{EVERY_SLOT, Task};
use super::trace::{Walker, Write};
use super::values::Values;
use crate::story::{Part, Story};

/// All that is possible in any game of the story, and the tasks that lead there.
pub fn from_the_start(
    model: &Model,
    opening: &Story,
    seed: u32,
    is_late: &dyn Fn() -> bool,
) -> (Possible, Vec<Task>) {
    let rolls =
        |expr: &Expr| expr.any(&mut |expr| matches!(expr, Expr::Service(Service::Random, _)));
    // If the opening rolled dice, other seeds may open otherwise.
    let has_opened =
        opening.value(Part::Var(Layout::RANDOM)) == seed as i32 || !model.slice.all().any(rolls);
    let mut possible =
        Possible::of(
            model,
            |part| if has_opened { opening.value(part) } else { model.as_written(part) },
        );
    let tasks = Task::all(model, has_opened);
    spread(model, &mut possible, &tasks.iter().collect::<Vec<_>>(), &|_| is_late());
    (possible, tasks)
}

/// If `is_enough` stops it early, then anything may be possible.
pub fn spread(
    model: &Model,
    possible: &mut Possible,
    tasks: &[&Task],
    is_enough: &dyn Fn(&Possible) -> bool,
) {
    // Putting things down is slow to follow and seldom leads further, so it waits for the rest.
    let tiers: [Vec<&Task>; 2] = tasks.iter().partition(|task| !task.is_undoing(model)).into();
    let waiting = tasks.iter().filter_map(|&task| Some((task.venue()?, task))).into_group_map();
    let mut flow = Flow { model, possible, is_enough, pending: vec![], waiting };
    let mut tier = 0;
    while let Some(tasks) = tiers.get(tier) {
        let (mut known, mut has_grown) = (Known::default(), false);
        flow.pending.extend(tasks.iter().rev());
        while let Some(task) = flow.pending.pop() {
            if flow.stops() {
                return;
            }
            has_grown |=
                known.narrow(model, flow.possible, task).is_some_and(|task| flow.grow(&task));
        }
        tier = if has_grown { 0 } else { tier + 1 };
    }
}

struct Flow<'a> {
    model: &'a Model<'a>,
    possible: &'a mut Possible,
    is_enough: &'a dyn Fn(&Possible) -> bool,
    /// What is left of this round, the next last.
    pending: Vec<&'a Task>,
    /// By venue. Each is walked as soon as that is reached, or a chain of rooms or scenes would
    /// take a round for every link.
    waiting: std::collections::HashMap<(Part, i32), Vec<&'a Task>>,
}

impl Flow<'_> {
    fn stops(&mut self) -> bool {
        let stops = (self.is_enough)(self.possible);
        self.possible.is_wild |= stops;
        stops
    }

    /// Many things together may seem to do what none does alone, so only one at a time is believed.
    fn grow(&mut self, task: &Task) -> bool {
        if self.stops() {
            return false;
        }
        let (model, possible) = (self.model, &*self.possible);
        // Implied steps are tasks of their own.
        let trace = task.walk(Walker { follows_steps: false, ..Walker::new(model, possible) });
        if trace.is_wild <= possible.is_wild
            && trace.writes.iter().all(|write| possible.get(write.part).includes(&write.values))
        {
            return false;
        }
        if let Some([first, second]) =
            task.halves(model, if trace.needs_write { EVERY_SLOT } else { trace.examined })
        {
            return self.grow(&first) | self.grow(&second);
        }
        self.possible.is_wild |= trace.is_wild;
        trace.writes.iter().for_each(|write| self.allow(write));
        self.grow(task);
        true
    }

    fn allow(&mut self, &Write { part, ref values, .. }: &Write) {
        let model = self.model;
        let venues = match part {
            Part::SCENE => values.within(&Values::between(1, model.ir.scenes.len() as i32)),
            Part::Place(actor) if model.is(actor, Traits::PERSON) => values.within(&model.rooms),
            _ => Values::default(),
        };
        let woken = venues.iter().filter_map(|venue| self.waiting.remove(&(part, venue)));
        self.pending.extend(woken.flatten());
        self.possible.add(part, values);
    }
}

/// For each actor, the things that were asked after, and those that it might be able to name.
#[derive(Default)]
pub struct Known(HashMap<ObjectId, (Values, Values)>);

impl Known {
    pub fn narrow(&mut self, model: &Model, possible: &Possible, task: &Task) -> Option<Task> {
        let Task::Command(command) = task else { return Some(task.clone()) };
        let (asked, known) = self.0.entry(command.actor).or_default();
        let narrowed = command.narrowed(model, |things| {
            if !asked.includes(things) {
                Walker::new(model, possible).event(Default::default(), |walker| {
                    let new = things.objects().filter(|thing| !asked.has(thing.value()));
                    known.add(
                        &new.filter(|&thing| walker.may_know(&command.actor.into(), &thing.into()))
                            .collect(),
                    );
                });
                asked.add(things);
            }
            things.within(known)
        });
        narrowed.map(Task::Command)
    }
}
