//! Looks for a win in a world too large to search: from one milestone to the next, going back
//! when a move turns out to have been a mistake. It proves nothing by failing.

use std::hash::BuildHasher;
use std::time::Instant;

use foldhash::fast::FixedState;
use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use rayon::prelude::*;
use talekiln_engine::tables::{Cell, ObjectId};

use super::milestones::{Milestone, Milestones};
use crate::moves::{Move, Player, TaskId, wording};
use crate::story::{Part, Snapshot, Story};
use crate::study::{Fate, Study};

/// How many times one leg asks whether a suspect move is fatal.
const MOST_CHECKS: usize = 6;
const BATCH: usize = 128;

/// How hard to look for the next milestone.
#[derive(Clone, Copy)]
struct Effort {
    tries_undoing: bool,
    tries_suspects: bool,
    /// A state is worth going on from if a pair of its changes is new, and not only if one is.
    counts_pairs: bool,
    states: usize,
}

const EFFORTS: [Effort; 5] = [
    Effort { tries_undoing: false, tries_suspects: false, counts_pairs: false, states: 4_000 },
    Effort { tries_undoing: true, tries_suspects: false, counts_pairs: false, states: 6_000 },
    Effort { tries_undoing: false, tries_suspects: true, counts_pairs: false, states: 4_000 },
    Effort { tries_undoing: false, tries_suspects: true, counts_pairs: true, states: 15_000 },
    Effort { tries_undoing: true, tries_suspects: true, counts_pairs: true, states: 30_000 },
];

#[derive(Clone)]
pub struct Step {
    pub made: Move,
    pub snapshot: Snapshot,
    fate: Fate,
    milestones: Vec<Milestone>,
}

pub struct Climber<'a> {
    study: &'a Study<'a>,
    milestones: Milestones<'a>,
    /// Those that do something of their own, and the way to wait.
    pub tasks: Vec<TaskId>,
    pub trail: Vec<Step>,
    /// How much of the trail is known not to be hopeless.
    checked: usize,
    /// Tasks that once went wrong, and whether that was proved.
    suspects: HashMap<TaskId, bool>,
    pub banned: Vec<Move>,
    /// The paths that were proved to end in a fatal move.
    pub mistakes: Vec<Vec<Move>>,
    dice: fastrand::Rng,
}

impl<'a> Climber<'a> {
    pub fn new(study: &'a Study<'a>) -> Self {
        let has_own_use = |&task: &TaskId| {
            let trace = &study.kept(task).trace;
            study.relevance.own_writes(trace).next().is_some()
                || study.relevance.writes(trace).next().is_none()
        };
        Self {
            study,
            milestones: Milestones::new(study),
            tasks: study.menu.tasks().filter(has_own_use).collect(),
            trail: vec![],
            checked: 0,
            suspects: HashMap::default(),
            banned: vec![],
            mistakes: vec![],
            dice: fastrand::Rng::with_seed(0),
        }
    }

    pub fn moves(&self, length: usize) -> Vec<Move> {
        self.trail[..length].iter().map(|step| step.made.clone()).collect()
    }

    pub fn snapshot(&self, length: usize) -> Snapshot {
        self.trail[..length].last().map_or_default(|step| step.snapshot.clone())
    }

    pub fn go_back(&mut self, length: usize) {
        self.trail.truncate(length);
        self.checked = self.checked.min(length);
    }

    /// Gives up at the deadline, or after so many fresh starts.
    pub fn find_win(&mut self, deadline: Instant, mut starts: usize) -> Option<Vec<Move>> {
        while self.trail.last().is_none_or(|step| step.fate != Fate::Won) {
            if Instant::now() > deadline {
                return None;
            }
            if !(self.advance(&EFFORTS[..1], true)
                || self.mend()
                || self.advance(&EFFORTS[1..], true))
            {
                starts = starts.checked_sub(1).filter(|_| !self.trail.is_empty())?;
                self.start_afresh();
            }
        }
        Some(self.moves(self.trail.len()))
    }

    /// Sees all that is easy to see, without ending the game.
    pub fn explore(&mut self, deadline: Instant) {
        self.go_back(self.trail.iter().take_while(|step| step.fate == Fate::Open).count());
        while Instant::now() < deadline && (self.advance(&EFFORTS[..1], false) || self.mend()) {}
    }

    /// Takes back the first move that is proved fatal, if there is one.
    fn mend(&mut self) -> bool {
        let is_hopeless = |step: &Step| self.study.is_hopeless(&self.study.story(&step.snapshot));
        let unchecked = &self.trail[self.checked..];
        if !unchecked.last().is_some_and(is_hopeless) {
            self.checked = self.trail.len();
            return false;
        }
        let fatal = self.checked
            + unchecked[..unchecked.len() - 1].partition_point(|step| !is_hopeless(step));
        self.mistakes.push(self.moves(fatal + 1));
        let is_old = self.suspects.insert(self.trail[fatal].made.task, true) == Some(true);
        // The way to it is no use either.
        let last_milestone =
            self.trail[..fatal].iter().rposition(|step| !step.milestones.is_empty());
        self.checked = fatal;
        self.go_back(last_milestone.map_or(0, |index| index + 1));
        if is_old {
            self.start_afresh();
        }
        true
    }

    /// Nothing shows what went wrong, so it suspects some moves that rules took part in.
    fn start_afresh(&mut self) {
        self.suspects.retain(|_, is_proved| *is_proved || self.dice.bool());
        let is_eventful =
            |&index: &usize| !self.study.kept(self.trail[index].made.task).trace.rules.is_empty();
        let eventful = (0..self.trail.len()).filter(is_eventful).collect_vec();
        let blamed = self.dice.choice(&eventful).copied();
        blamed.into_iter().for_each(|index| {
            _ = self.suspects.entry(self.trail[index].made.task).or_insert(false)
        });
        self.dice.shuffle(&mut self.tasks);
        let is_total = self.dice.bool();
        let length = self.dice.usize(..=blamed.unwrap_or(self.trail.len()));
        self.go_back(if is_total { 0 } else { length });
    }

    fn advance(&mut self, efforts: &[Effort], may_win: bool) -> bool {
        let mut avoided = self.banned.clone();
        while let Some(leg) =
            efforts.iter().find_map(|&effort| self.find_leg(effort, may_win, &avoided))
        {
            // To learn this only at the win would mean climbing all the way again.
            let Some(wordless) = self.first_wordless(&leg) else {
                self.trail.extend(leg);
                return true;
            };
            avoided.push(wordless.made.clone());
        }
        false
    }

    fn first_wordless<'s>(&self, leg: &'s [Step]) -> Option<&'s Step> {
        let (study, mut player) = (self.study, Player::new(self.study));
        let mut typed = Story::open(study.model.game.world, 0, None, &mut ());
        player.stand_at(&self.snapshot(self.trail.len()));
        leg.iter().find(|step| {
            typed.take_up(&player.before);
            player.advance(&step.made);
            wording(study, &step.made, &typed, &player.after).is_none()
        })
    }

    fn is_tried(&self, task: TaskId, effort: Effort) -> bool {
        let kept = self.study.kept(task);
        let is_undoing = kept.trace.is_stock() && kept.task.is_undoing(&self.study.model);
        (effort.tries_undoing || !is_undoing)
            && (effort.tries_suspects || !self.suspects.contains_key(&task))
    }

    /// The nearest milestone, by way of states that each have something new.
    fn find_leg(&self, effort: Effort, may_win: bool, avoided: &[Move]) -> Option<Vec<Step>> {
        let (study, root) = (self.study, self.snapshot(self.trail.len()));
        let tasks =
            self.tasks.iter().copied().filter(|&task| self.is_tried(task, effort)).collect_vec();
        let first_room =
            Milestone::Value(Part::Cell(Cell::Room), study.opening.value(Part::Cell(Cell::Room)));
        let passed: HashSet<_> =
            self.trail.iter().flat_map(|step| &step.milestones).chain([&first_room]).collect();
        let start = self.milestones.values(&study.story(&root));
        let (mut seen, mut checks) = (HashSet::<u64>::default(), HashMap::<_, usize>::default());
        let (mut states, mut expanded) = (Vec::<(usize, Step)>::new(), 0);
        // State 0 is the root, and has no step.
        while expanded <= states.len().min(effort.states) && !study.budget.is_late() {
            let batch = expanded..(states.len() + 1).min(expanded + BATCH);
            expanded = batch.end;
            let expand = |player: &mut Player, index: usize| {
                player.stand_at(
                    index.checked_sub(1).map_or(&root, |index| &states[index].1.snapshot),
                );
                let (before, mut found) = (self.milestones.values(&player.before), vec![]);
                player.each_move(&tasks, false, |player, made, fate| {
                    if fate == Fate::Lost
                        || (fate == Fate::Won && !may_win)
                        || avoided.contains(&made)
                    {
                        return;
                    }
                    let after = self.milestones.values(&player.after);
                    let mut milestones =
                        self.milestones.reached(&mut player.after, &before, &after);
                    milestones.retain(|milestone| !passed.contains(milestone));
                    let mut news = self.features(
                        &start,
                        &after,
                        player.after.value(Part::Place(ObjectId::PLAYER)),
                        effort,
                    );
                    news.retain(|feature| !seen.contains(feature));
                    if fate == Fate::Won || !milestones.is_empty() || !news.is_empty() {
                        found.push((
                            index,
                            Step { made, snapshot: player.snapshot(), fate, milestones },
                            news,
                        ));
                    }
                });
                found
            };
            let found: Vec<_> = batch
                .into_par_iter()
                .map_init(|| Player::new(study), expand)
                .flatten_iter()
                .collect();
            for (parent, step, news) in
                found.into_iter().sorted_by_key(|found| found.1.fate != Fate::Won)
            {
                let is_goal = step.fate == Fate::Won || !step.milestones.is_empty();
                if !is_goal && news.iter().all(|feature| seen.contains(feature)) {
                    continue;
                }
                if step.fate != Fate::Won && self.suspects.get(&step.made.task) == Some(&true) {
                    let count = checks.entry(step.made.task).or_default();
                    *count += 1;
                    if *count > MOST_CHECKS || study.is_hopeless(&study.story(&step.snapshot)) {
                        continue;
                    }
                }
                seen.extend(news);
                states.push((parent, step));
                if is_goal {
                    let back = std::iter::successors(states.last(), |state| {
                        states.get(state.0.checked_sub(1)?)
                    });
                    return Some(
                        back.map(|state| state.1.clone()).collect_vec().into_iter().rev().collect(),
                    );
                }
            }
        }
        None
    }

    /// Each change since the leg began, as seen from where the player is. A thing that was put
    /// down is the same from anywhere, or every room would be walked for each.
    fn features(&self, start: &[i32], values: &[i32], place: i32, effort: Effort) -> Vec<u64> {
        let hash = |feature: (usize, i32, i32)| FixedState::default().hash_one(feature);
        let changes = values.iter().enumerate().filter(|&(index, value)| *value != start[index]);
        let changes = changes.map(|(index, &value)| match self.study.keys.parts.get(index) {
            Some(Part::Place(_)) if value != ObjectId::PLAYER.value() && !effort.counts_pairs => {
                hash((index, value, 0))
            }
            _ => hash((index, value, place)),
        });
        let mut features = changes.collect_vec();
        if effort.counts_pairs {
            features.extend(
                features
                    .clone()
                    .into_iter()
                    .array_combinations()
                    .map(|[one, other]| one.rotate_left(1) ^ other),
            );
        }
        features
    }
}
