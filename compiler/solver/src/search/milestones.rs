//! What a player would call progress. It only guides a search, so it need not be right.

use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use talekiln_compiler::ir::Type;
use talekiln_engine::tables::{Cell, Layout, ObjectId};

use crate::analysis::Hint;
use crate::doubt::Doubt;
use crate::story::{Part, Story};
use crate::study::Study;

/// How many of a number's values count as progress, on either side of where it starts.
const FURTHEST: u32 = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Milestone {
    Value(Part, i32),
    Changed(Part),
    /// So many of the things that one piece of code asks about have changed at once.
    Answers(usize, usize),
}

pub struct Milestones<'a> {
    study: &'a Study<'a>,
    /// What the author's rules change, except for numbers that tick by themselves.
    eventful: HashSet<Part>,
    questions: Vec<Vec<(Hint, i32)>>,
    askers: HashMap<Part, Vec<usize>>,
    pub has_dice: bool,
}

impl<'a> Milestones<'a> {
    pub fn new(study: &'a Study<'a>) -> Self {
        let (model, relevance) = (&study.model, &study.relevance);
        let writes = relevance
            .tasks
            .iter()
            .flat_map(|kept| relevance.writes(&kept.trace).map(move |write| (kept, write)));
        let is_number = |part| matches!(part, Part::Var(var) if model.ir.vars[var.index()].kind == Type::Number);
        let ticks = writes.clone().filter(|(kept, write)| {
            kept.task.is_timed(model) && is_number(write.part) && write.values.only().is_none()
        });
        let ticks: HashSet<_> = ticks.map(|write| write.1.part).collect();
        let eventful = writes
            .filter(|(_, write)| write.author.is_some() && !ticks.contains(&write.part))
            .map(|write| write.1.part)
            .collect();
        let hints = relevance.tasks.iter().flat_map(|kept| kept.trace.hints.iter().copied());
        let hints = hints.filter(|(_, hint)| !matches!(*hint, Hint::Changed(part) if part == Part::TURNS || ticks.contains(&part)));
        let mut opening = study.opening.clone();
        let questions = hints.sorted().dedup().chunk_by(|hint| hint.0);
        let questions = questions
            .into_iter()
            .map(|(_, hints)| {
                hints.map(|(_, hint)| (hint, answer(hint, &mut opening))).collect_vec()
            })
            .collect_vec();
        let askers = questions.iter().enumerate().flat_map(|(index, hints)| {
            hints.iter().flat_map(move |(hint, _)| match *hint {
                Hint::Has(_, thing) => model
                    .heaps(thing)
                    .objects()
                    .flat_map(|heap| [Part::Place(heap), Part::Amount(heap)])
                    .map(|part| (part, index))
                    .collect_vec(),
                Hint::Changed(part) => vec![(part, index)],
            })
        });
        let askers = askers.unique().into_group_map().into_iter().collect();
        Self {
            study,
            eventful,
            questions,
            askers,
            has_dice: study.doubts().contains(&Doubt::Chance),
        }
    }

    /// The values by which a search tells what is new. The dice come last, if they matter.
    pub fn values(&self, story: &Story) -> Vec<i32> {
        let mut values = self.study.keys.plain_values(story);
        values.extend(self.has_dice.then(|| story.value(Part::Var(Layout::RANDOM))));
        values
    }

    /// Those that the story stands at, where its values differ from `before`.
    pub fn reached(&self, story: &mut Story, before: &[i32], after: &[i32]) -> Vec<Milestone> {
        let (study, mut reached) = (self.study, vec![]);
        for (&part, (_, &value)) in study
            .keys
            .parts
            .iter()
            .zip(before.iter().zip(after))
            .filter(|(_, (old, new))| old != new)
        {
            let start = study.opening.value(part);
            reached.extend(match part {
                Part::Cell(Cell::Room | Cell::Scene) => Some(Milestone::Value(part, value)),
                Part::Place(thing) if value == ObjectId::PLAYER.value() => {
                    Some(Milestone::Value(Part::Place(study.model.object(thing).original), value))
                }
                _ if !self.eventful.contains(&part) => None,
                Part::Var(_) if value.abs_diff(start) <= FURTHEST => {
                    Some(Milestone::Value(part, value))
                }
                _ => Some(Milestone::Changed(part)),
            });
            for &index in self.askers.get(&part).into_iter().flatten() {
                let counted = self.questions[index].iter().map(|&(hint, first)| {
                    let most = if let Hint::Has(..) = hint { FURTHEST } else { 1 };
                    answer(hint, story).abs_diff(first).min(most) as usize
                });
                reached.extend((1..=counted.sum()).map(|count| Milestone::Answers(index, count)));
            }
        }
        reached
    }
}

fn answer(hint: Hint, story: &mut Story) -> i32 {
    match hint {
        Hint::Has(holder, thing) => story.game().count(holder, thing),
        Hint::Changed(part) => story.value(part),
    }
}
