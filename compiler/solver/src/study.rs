//! All that is worked out about a world before any search, and that every search shares.

use std::collections::BTreeSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use talekiln_compiler::Inspected;
use talekiln_engine::tables::{Cell, Ending, Manner};

use crate::analysis::{Kept, Keys, Model, Possible, Relevance, from_the_start, spread};
use crate::budget::Budget;
use crate::doubt::Doubt;
use crate::moves::{Menu, TaskId};
use crate::story::{Listener, Part, Snapshot, Story};

pub struct Study<'a> {
    pub model: Model<'a>,
    pub budget: &'a Budget,
    pub opening: Story,
    pub possible: Possible,
    pub relevance: Relevance,
    pub keys: Keys,
    pub menu: Menu,
    doubts: Mutex<BTreeSet<Doubt>>,
    /// For each mark, whether any search has seen its rule run; and each room been entered.
    pub heard: Vec<AtomicBool>,
    pub entered: Vec<AtomicBool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Open,
    Won,
    Lost,
}

impl<'a> Study<'a> {
    /// Gives none if the time runs out. `counts_turns` asks for every way to spend a turn.
    pub fn new(game: &'a Inspected, budget: &'a Budget, counts_turns: bool) -> Option<Self> {
        let (model, mut listener) = (Model::new(game, false), Listener::default());
        let opening = Story::open(game.world, budget.seed, Some(0), &mut listener);
        let (possible, tasks) = from_the_start(&model, &opening, budget.seed, &|| budget.is_late());
        let relevance = Relevance::new(&model, &possible, &tasks, &|| budget.is_late())?;
        let mut doubts = BTreeSet::from_iter(game.ir.is_for_many.then_some(Doubt::Company));
        doubts.extend(relevance.is_crowded.then_some(Doubt::Lists));
        for Kept { task, trace } in &relevance.tasks {
            doubts.extend(trace.doubts.iter().cloned());
            let goes_on = task.command().is_some_and(|command| {
                model.action(command.action).manner.contains(Manner::AFTER_ENDING)
            });
            doubts.extend(
                (goes_on && relevance.writes(trace).next().is_some()).then_some(Doubt::Session),
            );
        }
        let flags = |count| std::iter::repeat_with(AtomicBool::default).take(count).collect();
        let study = Self {
            keys: Keys::new(&model, &possible, &relevance, &opening),
            menu: Menu::new(
                &model,
                &relevance,
                counts_turns || relevance.time_matters,
                &mut doubts,
            ),
            doubts: Mutex::new(doubts),
            heard: flags(game.ir.marks.len()),
            entered: flags(game.ir.objects.len()),
            model,
            budget,
            opening,
            possible,
            relevance,
        };
        study.note(&mut study.opening.clone(), &listener.marks);
        Some(study)
    }

    pub fn kept(&self, task: TaskId) -> &Kept {
        &self.relevance.tasks[task.0]
    }

    pub fn story(&self, snapshot: &Snapshot) -> Story {
        let mut story = self.opening.clone();
        story.restore(&self.opening, snapshot);
        story
    }

    pub fn fate(&self, story: &mut Story) -> Fate {
        let goal = self.model.ir.goal.map(|goal| self.model.game.world.rules[goal.index()].when);
        match (story.value(Part::ENDING), goal) {
            (_, Some(goal)) if story.game().holds(goal) => Fate::Won,
            (0, _) => Fate::Open,
            (ending, None) if ending == Ending::Won as i32 => Fate::Won,
            _ => Fate::Lost,
        }
    }

    /// Whether the analysis proves that no win is left, whatever the dice do.
    pub fn is_hopeless(&self, story: &Story) -> bool {
        !self.outlook(story, true).may_win(&self.model)
    }

    /// All that is possible from here on or, if `stops_at_a_win`, enough to show a win.
    pub fn outlook(&self, story: &Story, stops_at_a_win: bool) -> Possible {
        let mut possible = Possible::of(&self.model, |part| story.value(part));
        let tasks: Vec<_> = self.relevance.tasks.iter().map(|kept| &kept.task).collect();
        let is_enough = |possible: &Possible| {
            (stops_at_a_win && possible.may_win(&self.model)) || self.budget.is_late()
        };
        spread(&self.model, &mut possible, &tasks, &is_enough);
        possible
    }

    pub fn note(&self, story: &mut Story, marks: &[u32]) {
        // If rules keep moving the player, even a move that does nothing lets them go on.
        let is_at_large = story.value(Part::SCENE) == 0 && story.value(Part::ENDING) == 0;
        if is_at_large && story.value(Part::Cell(Cell::Room)) != story.game().room().value() {
            self.doubt(Doubt::Tangle);
        }
        let flags = marks
            .iter()
            .map(|&mark| &self.heard[mark as usize])
            .chain([&self.entered[story.game().room().index()]]);
        flags
            .filter(|flag| !flag.load(Ordering::Relaxed))
            .for_each(|flag| flag.store(true, Ordering::Relaxed));
    }

    pub fn doubt(&self, doubt: Doubt) {
        self.doubts.lock().expect("no thread panics").insert(doubt);
    }

    pub fn doubts(&self) -> BTreeSet<Doubt> {
        self.doubts.lock().expect("no thread panics").clone()
    }
}
