//! Works back from the endings to the parts and tasks that could affect one.

use std::collections::BTreeSet;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use talekiln_engine::tables::{ObjectId, SlotKind, Slots};

use super::flow::Known;
use super::model::{Model, takes_time};
use super::places::THROUGH_ALL;
use super::possible::Possible;
use super::tasks::{Command, EVERY_SLOT, Task};
use super::trace::{Trace, Walker, Write};
use crate::story::Part;

/// No search could get through the states of more loose things than this in a world with a clock.
const FEW_THINGS: usize = 8;

pub struct Kept {
    pub task: Task,
    pub trace: Trace,
}

pub struct Relevance {
    pub parts: HashSet<Part>,
    pub tasks: Vec<Kept>,
    /// A turn's passing could itself affect an ending.
    pub time_matters: bool,
    /// Too many things matter to keep every way of handling several in one turn.
    pub is_crowded: bool,
}

impl Relevance {
    pub fn new(
        model: &Model,
        possible: &Possible,
        tasks: &[Task],
        is_late: &dyn Fn() -> bool,
    ) -> Option<Self> {
        let mut known = Known::default();
        let tasks =
            tasks.iter().filter_map(|task| known.narrow(model, possible, task)).collect_vec();
        let mut walker = Walker::new(model, possible);
        walker.around(&ObjectId::PLAYER.into(), THROUGH_ALL);
        let parts = walker.trace.reads.into_iter().chain([Part::ENDING, Part::SCENE]).collect();
        let relevance = Self { parts, tasks: vec![], time_matters: false, is_crowded: false };
        let mut sieve = Sieve { model, possible, is_late, traces: HashMap::default(), relevance };
        while !is_late() {
            let before = (sieve.relevance.parts.len(), sieve.relevance.time_matters);
            sieve.relevance.tasks.clear();
            tasks.iter().for_each(|task| sieve.sift(task, None));
            if before.1 {
                sieve.keep_a_way_to_wait(&tasks);
            }
            let Self { parts, tasks, time_matters, is_crowded } = &mut sieve.relevance;
            parts.extend(tasks.iter().flat_map(|kept| &kept.trace.reads));
            *time_matters |=
                parts.contains(&Part::TURNS) || tasks.iter().any(|kept| kept.task.is_timed(model));
            let is_loose = |part: &&Part| {
                matches!(part, Part::Place(_)) && possible.get(**part).has(ObjectId::PLAYER.value())
            };
            *is_crowded = *time_matters && parts.iter().filter(is_loose).count() > FEW_THINGS;
            // A round that was cut short has left tasks out.
            if before == (parts.len(), *time_matters) && !is_late() {
                return Some(sieve.relevance);
            }
        }
        None
    }

    pub fn writes<'a>(&'a self, trace: &'a Trace) -> impl Iterator<Item = &'a Write> + Clone {
        trace.writes.iter().filter(|write| self.parts.contains(&write.part))
    }

    /// Those that no implied step makes.
    pub fn own_writes<'a>(&'a self, trace: &'a Trace) -> impl Iterator<Item = &'a Write> + Clone {
        self.writes(trace).filter(|write| write.step.is_none())
    }
}

struct Sieve<'a> {
    model: &'a Model<'a>,
    possible: &'a Possible,
    is_late: &'a dyn Fn() -> bool,
    traces: HashMap<Task, Rc<Trace>>,
    relevance: Relevance,
}

impl Sieve<'_> {
    fn trace(&mut self, task: &Task) -> Rc<Trace> {
        let walk = |task: &Task| {
            let mut trace = task.walk(Walker::new(self.model, self.possible));
            trace.reads = trace.reads.into_iter().collect::<HashSet<_>>().into_iter().collect();
            Rc::new(trace)
        };
        self.traces.entry(task.clone()).or_insert_with_key(walk).clone()
    }

    fn keep(&mut self, task: Task) {
        let mut walker = Walker {
            trace: Trace::clone(&self.trace(&task)),
            ..Walker::new(self.model, self.possible)
        };
        task.command().inspect(|command| command.read_names(&mut walker));
        let reads =
            walker.trace.reads.iter().copied().collect::<HashSet<_>>().into_iter().collect();
        self.relevance.tasks.push(Kept { task, trace: Trace { reads, ..walker.trace } });
    }

    fn changes(&mut self, task: &Task) -> BTreeSet<(Part, bool)> {
        let trace = self.trace(task);
        self.relevance.writes(&trace).map(|write| (write.part, write.step.is_some())).collect()
    }

    /// Keeps the pieces of a task that matter. `verb_matters` is about the whole of it.
    fn sift(&mut self, task: &Task, verb_matters: Option<bool>) {
        if (self.is_late)() {
            return;
        }
        let trace = self.trace(task);
        let matters = trace.is_wild || self.relevance.own_writes(&trace).next().is_some();
        let verb_matters = verb_matters.unwrap_or(matters);
        let is_needed = matters
            || matches!(task, Task::Scene(_) | Task::Goal(_))
            || self.is_more_than_its_steps(task, &trace, verb_matters);
        match task.halves(self.model, EVERY_SLOT) {
            _ if !is_needed || self.names_too_much(task) => {}
            Some(halves) if trace.is_stock() || !self.seems_uniform(task) => {
                halves.iter().for_each(|half| self.sift(half, Some(verb_matters)))
            }
            _ => self.keep(task.clone()),
        }
    }

    /// Implied steps can be typed one by one instead, unless that loses time or lets rules in.
    fn is_more_than_its_steps(&self, task: &Task, trace: &Trace, verb_matters: bool) -> bool {
        let (time_matters, has_rules) = (self.relevance.time_matters, !trace.rules.is_empty());
        let takes_lists = task.command().is_some_and(|command| {
            command.filled(self.model).any(|slot| slot.1 == SlotKind::Thing)
        });
        match self.relevance.writes(trace).map(|write| write.step).unique().count() {
            _ if self.relevance.is_crowded => false,
            0 => false,
            1 => time_matters && takes_lists && (verb_matters || has_rules),
            _ => time_matters || has_rules,
        }
    }

    /// Whether it does no more than a wording that leaves one thing out, as "strike bell with
    /// pebble" does no more than "strike bell".
    fn names_too_much(&mut self, task: &Task) -> bool {
        let (model, Some(command)) = (self.model, task.command()) else { return false };
        let filled = command.filled(model).fold(0, |filled, (slot, _)| filled | 1 << slot);
        command.filled(model).any(|(slot, kind)| {
            let has_shorter =
                model.shapes[command.action.index()].contains(&Slots(filled ^ 1 << slot));
            kind == SlotKind::Thing && has_shorter && command.deed.is_none() && {
                let mut either = command.clone();
                either.slots[slot].add(&ObjectId::NONE.into());
                let trace = self.trace(&Task::Command(either));
                let mut early =
                    trace.writes.iter().enumerate().filter(|(index, write)| match write.step {
                        Some(_) => {
                            model.action(command.action).slots[slot].is_held
                                && !self.relevance.is_crowded
                        }
                        None => *index < trace.early_writes && !write.is_last,
                    });
                !trace.examined.into_iter().contains(&slot)
                    && !early.any(|(_, write)| self.relevance.parts.contains(&write.part))
            }
        })
    }

    /// It is only a guess that saves dividing further: a task that is kept whole is tried whole.
    fn seems_uniform(&mut self, task: &Task) -> bool {
        let whole = self.changes(task);
        [0, 1].into_iter().all(|side| {
            let ends = std::iter::successors(Some(task.clone()), |task| {
                Some(task.halves(self.model, EVERY_SLOT)?[side].clone())
            });
            ends.last().is_some_and(|end| self.changes(&end) == whole)
        })
    }

    /// One move that only passes time stands for all the moves that were left out.
    fn keep_a_way_to_wait(&mut self, tasks: &[Task]) {
        let model = self.model;
        let timed = || {
            tasks
                .iter()
                .filter_map(Task::command)
                .filter(|command| takes_time(model.action(command.action)))
        };
        let always = timed().filter(|command| {
            command.actor == ObjectId::PLAYER
                && command.deed.is_none()
                && command.room.is_none()
                && command.filled(model).all(|slot| slot.1 == SlotKind::Thing)
        });
        let on_oneself =
            always.filter_map(|command| command.narrowed(model, |_| ObjectId::PLAYER.into()));
        let awkwardness = |command: &Command| {
            (model.action(command.action).id.value != "wait", command.filled(model).count())
        };
        let mut idle = on_oneself.sorted_by_key(awkwardness).map(Task::Command);
        let kept =
            match idle.find(|task| self.changes(task).is_empty() && !self.trace(task).is_wild) {
                Some(idle) => vec![idle],
                None => timed().cloned().map(Task::Command).collect(),
            };
        kept.into_iter().for_each(|task| self.keep(task));
    }
}
