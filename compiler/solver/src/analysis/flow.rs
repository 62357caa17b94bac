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
    // A new room or scene is followed at once, or a long chain would take a round for each link.
    let mut waiting = tasks.iter().filter_map(|&task| Some((task.venue()?, task))).into_group_map();
    let mut tier = 0;
    while let Some(tasks) = tiers.get(tier) {
        let (mut known, mut has_grown) = (Known::default(), false);
        let mut pending = tasks.iter().rev().copied().collect_vec();
        while let Some(task) = pending.pop() {
            if is_enough(possible) {
                possible.is_wild = true;
                return;
            }
            let mut wake = |venue| pending.extend(waiting.remove(&venue).into_iter().flatten());
            has_grown |= known
                .narrow(model, possible, task)
                .is_some_and(|task| grow(model, possible, &task, &mut wake));
        }
        tier = if has_grown { 0 } else { tier + 1 };
    }
}

/// Many things together may seem to do what none does alone, so only one at a time is believed.
/// `wake` hears of each scene and of each person's place that is written.
fn grow(
    model: &Model,
    possible: &mut Possible,
    task: &Task,
    wake: &mut impl FnMut((Part, i32)),
) -> bool {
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
        return grow(model, possible, &first, wake) | grow(model, possible, &second, wake);
    }
    possible.is_wild |= trace.is_wild;
    for Write { part, values, .. } in trace.writes {
        let venues = match part {
            Part::SCENE => values.within(&Values::between(1, model.ir.scenes.len() as i32)),
            Part::Place(actor) if model.is(actor, Traits::PERSON) => values.within(&model.rooms),
            _ => Values::default(),
        };
        venues.iter().for_each(|venue| wake((part, venue)));
        possible.add(part, &values);
    }
    grow(model, possible, task, wake);
    true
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
