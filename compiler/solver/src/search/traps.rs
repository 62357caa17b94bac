//! Collects dead ends, one for each cause, and hunts for them in a world too large to search.

use std::time::Instant;

use foldhash::HashMap;
use indexmap::IndexMap;
use itertools::Itertools;
use rayon::prelude::*;
use talekiln_compiler::ir::{Sign, Span};
use talekiln_engine::tables::{ActionId, ObjectId};

use super::climb::Climber;
use super::graph::{Graph, Limit};
use super::shorten::shorten;
use crate::moves::{Move, Player, TaskId};
use crate::story::{Part, Snapshot, Story};
use crate::study::{Fate, Study};

/// How many moves may go to searching all that follows one state.
const SMALL_SEARCH: usize = 2000;
/// Shortening one path may take this many proofs, divided by the number of tasks in each.
const PROOF_WORK: usize = 40_000;
const REPEATS: usize = 12;
const LONG_WAIT: usize = 1000;
const WALKS: u64 = 24;
const WALK_LENGTH: usize = 120;

/// A path whose last move leaves the game going on, but past winning.
pub struct Trap {
    pub path: Vec<Move>,
    /// The author's rules that changed something on that move.
    pub rules: Vec<Span>,
    /// It would have been too late, whatever the move.
    pub is_by_time: bool,
    pub is_intended: bool,
}

#[derive(PartialEq, Eq, Hash)]
enum Cause {
    Time,
    Rules(Vec<Span>),
    /// An action on a thing, or from a room in a direction.
    Command(ActionId, i32, Option<ObjectId>),
    Choice(TaskId, i32),
}

pub struct Traps<'a> {
    study: &'a Study<'a>,
    found: IndexMap<(Cause, bool), Trap>,
}

impl<'a> Traps<'a> {
    pub fn new(study: &'a Study<'a>) -> Self {
        Self { study, found: IndexMap::new() }
    }

    /// The shortest first.
    pub fn into_sorted(self) -> Vec<Trap> {
        self.found.into_values().sorted_by_key(|trap| trap.path.len()).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.found.is_empty()
    }

    /// Whether it is proved that the game goes on from here, and cannot be won.
    pub fn is_dead(&self, story: &Story) -> bool {
        let study = self.study;
        study.fate(&mut story.clone()) == Fate::Open
            && (study.is_hopeless(story)
                || study.doubts().is_empty() && {
                    let mut graph = Graph::new(study, story.snapshot(&study.opening), vec![]);
                    graph.grow(Limit::Moves(SMALL_SEARCH), true);
                    graph.is_whole() && graph.win().is_none() && study.doubts().is_empty()
                })
    }

    /// Keeps it if it is the shortest of its cause, and `is_proved` agrees.
    pub fn add(&mut self, path: Vec<Move>, is_proved: impl FnOnce(&Self, &Story) -> bool) {
        let (cause, trap, story) = self.describe(path);
        if self.found.get(&cause).is_none_or(|known| known.path.len() > trap.path.len())
            && is_proved(self, &story)
        {
            self.found.insert(cause, trap);
        }
    }

    fn describe(&self, path: Vec<Move>) -> ((Cause, bool), Trap, Story) {
        let (study, model) = (self.study, &self.study.model);
        let mut player = Player::at_end_of(study, &path);
        let mut conditions = model
            .ir
            .intended_dead_ends
            .iter()
            .map(|rule| model.game.world.rules[rule.index()].when);
        let is_intended = conditions.any(|condition| player.after.game().holds(condition));
        let last = path.last().expect("a move that did it");
        let kept = study.kept(last.task);
        let changed = study.keys.changes(&player.before, &player.after);
        let is_by_time = study.relevance.time_matters
            && !study.relevance.writes(&kept.trace).any(|write| {
                changed.iter().any(|change| {
                    change.0 == write.part
                        || change.0.object().is_some_and(|heap| {
                            change.0.of(model.object(heap).original) == write.part
                        })
                })
            });
        let is_idle = |span: &Span| {
            let mut rules = model.ir.rules.iter().filter(|rule| rule.body.span == *span);
            rules.any(|rule| {
                model.slice.of(&rule.body).is_none()
                    || rule.phase == talekiln_engine::tables::Phase::EveryTurn
            })
        };
        let marks = player.listener.marks.iter().map(|&mark| model.ir.marks[mark as usize]);
        let rules = marks
            .filter(|mark| mark.sign == Sign::Ran)
            .map(|mark| mark.span)
            .filter(|span| !is_idle(span))
            .unique()
            .collect_vec();
        let cause = match (kept.task.command(), last.attempts.first()) {
            _ if is_by_time => Cause::Time,
            _ if !rules.is_empty() => Cause::Rules(rules.clone()),
            (Some(command), Some(attempt)) => {
                let slot = model.going(command.action).unwrap_or(0);
                let subject = attempt.slots[slot];
                let is_thing = model
                    .action(command.action)
                    .slots
                    .get(slot)
                    .is_some_and(|slot| slot.kind.is_object());
                Cause::Command(
                    command.action,
                    if is_thing {
                        model.object(ObjectId(subject as u16)).original.value()
                    } else {
                        subject
                    },
                    command.room,
                )
            }
            _ => Cause::Choice(last.task, player.after.value(Part::SCENE)),
        };
        ((cause, is_intended), Trap { path, rules, is_by_time, is_intended }, player.after)
    }

    /// Tries the risky tasks along the climber's trail, and then some careless walks.
    pub fn hunt(&mut self, climber: &Climber, risky: &[TaskId], deadline: Instant) {
        let study = self.study;
        let is_late = || Instant::now() > deadline;
        let mut suspects = climber.mistakes.clone();
        suspects.extend(self.risks(climber, risky));
        // Doing nothing for long enough is the plainest way to run out of time.
        let idle = study
            .menu
            .tasks()
            .filter(|&task| study.relevance.writes(&study.kept(task).trace).next().is_none())
            .take(1)
            .collect_vec();
        Player::new(study)
            .each_move(&idle, false, |_, made, _| suspects.push(vec![made; LONG_WAIT]));
        suspects.extend((0..WALKS).map(|seed| self.careless_walk(climber, seed)));
        for batch in suspects.chunks(rayon::current_num_threads()).take_while(|_| !is_late()) {
            let found: Vec<_> = batch.par_iter().filter_map(|path| self.narrow(path)).collect();
            found.into_iter().for_each(|path| self.add(path, |_, _| true));
        }
    }

    /// Each risky move where it first and last can be made, and also with empty hands.
    fn risks(&self, climber: &Climber, risky: &[TaskId]) -> Vec<Vec<Move>> {
        let study = self.study;
        let (mut player, mut chances) = (Player::new(study), HashMap::<_, Vec<_>>::default());
        for length in (0..=climber.trail.len()).take_while(|_| !study.budget.is_late()) {
            player.stand_at(&climber.snapshot(length));
            player.each_move(risky, false, |player, made, fate| {
                let changed = study.keys.changes(&player.before, &player.after);
                let writes = || study.relevance.writes(&study.kept(made.task).trace);
                if fate == Fate::Open
                    && changed.iter().any(|change| writes().any(|write| write.part == change.0))
                {
                    chances.entry(made.task).or_default().push((length, made));
                }
            });
        }
        let drop = study.model.stock_verb("drop");
        let drops = study
            .menu
            .tasks()
            .filter(|&task| {
                study.kept(task).task.command().is_some_and(|command| {
                    Some(command.action) == drop && command.actor == ObjectId::PLAYER
                })
            })
            .collect_vec();
        let mut paths = vec![];
        for chances in risky.iter().filter_map(|task| chances.get(task)) {
            let [(length, made), last] = [&chances[0], &chances[chances.len() - 1]];
            let mut emptying = vec![];
            player.stand_at(&climber.snapshot(*length));
            player.each_move(&drops, false, |player, made, _| {
                emptying.extend(
                    (!study.keys.changes(&player.before, &player.after).is_empty()).then_some(made),
                );
            });
            paths.push([climber.moves(*length), vec![made.clone()]].concat());
            paths.push([climber.moves(*length), emptying, vec![made.clone()]].concat());
            // A move that does a little harm may do enough if it is repeated.
            paths.push([climber.moves(last.0), vec![last.1.clone(); REPEATS]].concat());
        }
        paths.into_iter().unique().collect()
    }

    fn careless_walk(&self, climber: &Climber, seed: u64) -> Vec<Move> {
        let (mut dice, mut player) = (fastrand::Rng::with_seed(seed), Player::new(self.study));
        let (length, mut tasks) = (dice.usize(..=climber.trail.len()), climber.tasks.clone());
        let mut path = climber.moves(length);
        player.stand_at(&climber.snapshot(length));
        for _ in (0..WALK_LENGTH).take_while(|_| !self.study.budget.is_late()) {
            let mut choices = vec![];
            dice.shuffle(&mut tasks);
            for few in tasks.chunks(16) {
                player.each_move(few, false, |player, made, fate| {
                    let has_changed =
                        !self.study.keys.changes(&player.before, &player.after).is_empty();
                    choices.extend((fate == Fate::Open && has_changed).then_some(made));
                });
                if !choices.is_empty() {
                    break;
                }
            }
            let Some(made) = dice.choice(choices) else { break };
            player.advance(&made);
            path.push(made);
        }
        path
    }

    /// The part of a path up to its first dead state, if it has one.
    fn cut(&self, path: &[Move]) -> Option<Vec<Move>> {
        let (mut player, mut steps) = (Player::new(self.study), vec![]);
        for next in path.iter().take_while(|_| !self.study.budget.is_late()) {
            match player.advance(next) {
                Some(Fate::Open) => steps.push((next.clone(), player.snapshot())),
                Some(_) => break,
                None => {}
            }
        }
        let is_dead = |step: &(Move, Snapshot)| self.is_dead(&self.study.story(&step.1));
        let (_, earlier) = steps.split_last().filter(|(last, _)| is_dead(last))?;
        let alive = if earlier.last().is_some_and(is_dead) {
            earlier.partition_point(|step| !is_dead(step))
        } else {
            earlier.len()
        };
        Some(steps.into_iter().take(alive + 1).map(|step| step.0).collect())
    }

    /// A short path to a dead end that this one comes to, unless its cause is known.
    fn narrow(&self, path: &[Move]) -> Option<Vec<Move>> {
        let (study, path) = (self.study, self.cut(path)?);
        if self.found.contains_key(&self.describe(path.clone()).0) {
            return None;
        }
        let (player, culprit) = (Player::at_end_of(study, &path), path.last()?.clone());
        let harm = study.keys.changes(&player.before, &player.after);
        let does_the_same = |player: &Player, made: &Move, fate| {
            let done = study.keys.changes(&player.before, &player.after);
            let own = || {
                harm.iter().filter(|change| {
                    study
                        .relevance
                        .own_writes(&study.kept(made.task).trace)
                        .any(|write| write.part == change.0)
                })
            };
            fate == Fate::Open && *made == culprit && own().all(|change| done.contains(change))
        };
        // Proving each shorter path is slow, so first see if the shortest will do.
        let hasty = self.cut(&shorten(study, path.clone(), does_the_same));
        let mut proofs = 0..PROOF_WORK / study.relevance.tasks.len();
        let is_dead = |player: &Player, made: &Move, fate| {
            does_the_same(player, made, fate)
                && proofs.next().is_some()
                && self.is_dead(&player.after)
        };
        hasty.or_else(|| self.cut(&shorten(study, path.clone(), is_dead))).or(Some(path))
    }
}
