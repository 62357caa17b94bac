//! What to type for each task: which words, numbers and lines stand for all the others.

use std::collections::BTreeSet;

use itertools::Itertools;
use talekiln_compiler::ir::{Expr, Scene};
use talekiln_engine::tables::{Extras, InputForm, ObjectId, SLOTS, SlotKind};

use super::TaskId;
use crate::analysis::{Command, Kept, Model, Relevance, Task, numbers_for, takes_time};
use crate::doubt::Doubt;

/// Every mix of this many phrases is tried.
const MOST_MIXED: usize = 8;
/// Words that no rule is likely to listen for.
const FILLERS: [&str; 5] = ["anything", "something", "whatever", "qqq", "zzz"];

#[derive(Default)]
pub struct Entry {
    /// The values for each slot, of which the things must be at hand.
    pub slots: [Vec<i32>; SLOTS],
    /// The plain ones come first.
    pub texts: Vec<Box<str>>,
    pub plain_texts: usize,
    /// The slot that can take a list, if lists are to be tried.
    pub listed: Option<usize>,
    awkwardness: usize,
}

pub struct Menu {
    /// Only commands and scenes have one.
    entries: Vec<Option<Entry>>,
    /// Guesses at how many of a large pile to ask for.
    pub counts: Vec<i32>,
}

impl Menu {
    pub fn new(
        model: &Model,
        relevance: &Relevance,
        has_lists: bool,
        doubts: &mut BTreeSet<Doubt>,
    ) -> Self {
        let entry = |Kept { task, trace }: &Kept| {
            let (texts, plain_texts, mut is_exact) = mixes(&trace.phrases);
            let (name, entry) = match task {
                Task::Command(command) => {
                    let entry = Entry { texts, plain_texts, ..Entry::default() };
                    (
                        model.name_of(command.action),
                        entry.for_command(model, command, has_lists, doubts),
                    )
                }
                Task::Scene(scene) => {
                    let scene = &model.ir.scenes[*scene];
                    let (texts, is_complete) = lines(scene, &texts, &trace.phrases);
                    is_exact &= is_complete;
                    (
                        scene.id.clone(),
                        Entry { plain_texts: texts.len(), texts, ..Entry::default() },
                    )
                }
                _ => return None,
            };
            doubts.extend((!is_exact).then_some(Doubt::TypedText(name)));
            Some(entry)
        };
        Self {
            entries: relevance.tasks.iter().map(entry).collect(),
            counts: numbers_for(model, None).0,
        }
    }

    /// Those that read best come first, and so are the first to be found.
    pub fn tasks(&self) -> impl Iterator<Item = TaskId> {
        let entries = self
            .entries
            .iter()
            .enumerate()
            .filter_map(|(task, entry)| Some((entry.as_ref()?.awkwardness, TaskId(task))));
        entries.sorted().map(|entry| entry.1)
    }

    pub fn entry(&self, task: TaskId) -> &Entry {
        self.entries[task.0].as_ref().expect("a command or a scene")
    }
}

impl Entry {
    fn for_command(
        mut self,
        model: &Model,
        command: &Command,
        has_lists: bool,
        doubts: &mut BTreeSet<Doubt>,
    ) -> Self {
        let (name, mut typed) = (|| model.name_of(command.action), 0);
        self.slots = [(); SLOTS].map(|()| vec![0]);
        for (slot, kind) in command.filled(model) {
            match kind {
                SlotKind::Number => {
                    let (numbers, is_exact) = numbers_for(model, Some((command.action, slot)));
                    doubts.extend((!is_exact).then(|| Doubt::TypedNumber(name())));
                    self.slots[slot] = numbers;
                }
                SlotKind::Text | SlotKind::Topic => typed += 1,
                _ => self.slots[slot] = command.slots[slot].iter().collect(),
            }
        }
        match typed {
            0 => (self.texts, self.plain_texts) = (vec!["".into()], 1),
            2.. if self.texts.len() > 1 => _ = doubts.insert(Doubt::TypedText(name())),
            _ => {}
        }
        let action = model.action(command.action);
        if command.room.is_none() {
            let on_oneself = command.filled(model).any(|(slot, kind)| {
                kind.is_object() && self.slots[slot].contains(&ObjectId::PLAYER.value())
            });
            self.awkwardness = 1
                + usize::from(!model.stock[command.action.index()])
                + command.filled(model).count()
                + 4 * usize::from(on_oneself)
                + 8 * usize::from(command.actor != ObjectId::PLAYER);
        }
        let has_lists = has_lists
            && model.ir.extras.contains(Extras::LISTS)
            && takes_time(action)
            && command.deed.is_none();
        let first_thing = action.slots.iter().position(|slot| slot.kind == SlotKind::Thing);
        self.listed = first_thing.filter(|&slot| has_lists && command.slots[slot].may_hold());
        self
    }
}

/// Rules only ask which phrases a text has, so each mix of phrases stands for all texts with that
/// mix. Also gives how many have at most one, and whether the mixes are all there.
fn mixes(phrases: &[String]) -> (Vec<Box<str>>, usize, bool) {
    let phrases = phrases.iter().map(String::as_str).unique().collect_vec();
    let filler = FILLERS.into_iter().find(|filler| !phrases.contains(filler));
    let is_exact = phrases.len() <= MOST_MIXED && filler.is_some();
    let largest = if is_exact { phrases.len() } else { 1 };
    let mixes = (1..=largest)
        .flat_map(|size| phrases.iter().combinations(size))
        .map(|mix| mix.into_iter().join(" ").into());
    (
        filler.map(Box::from).into_iter().chain(mixes).collect(),
        phrases.len() + usize::from(filler.is_some()),
        is_exact,
    )
}

/// A line for each way to make each choice, and one that makes none. Also gives whether they are
/// all there.
fn lines(scene: &Scene, texts: &[Box<str>], phrases: &[String]) -> (Vec<Box<str>>, bool) {
    let inputs = || scene.choices.iter().filter(|choice| choice.form != InputForm::Label);
    // This goes on from `start` as no input does, so that no longer input can take the line.
    let unlike = |start: &str| {
        let is_taken = |filler: &str| {
            inputs().any(|choice| {
                choice.input.to_lowercase().starts_with(&(start.to_lowercase() + &filler[..1]))
            })
        };
        FILLERS
            .into_iter()
            .find(|filler| !is_taken(filler) && !phrases.iter().any(|phrase| phrase == filler))
            .map(|filler| format!("{start}{filler}"))
    };
    let (mut lines, mut starts) = (vec![], vec![String::new()]);
    for choice in inputs() {
        lines.push(choice.input.clone());
        if choice.form != InputForm::Whole {
            lines.extend(
                texts[1..].iter().map(|text| format!("{} {text}", choice.input.trim_end())),
            );
            starts.extend(
                (!choice.input.is_empty()).then(|| format!("{} ", choice.input.trim_end())),
            );
            starts.extend((choice.form == InputForm::Prefix).then(|| choice.input.clone()));
        }
    }
    let is_shadowed =
        inputs().any(|choice| choice.input.starts_with(|first: char| first.is_ascii_digit()));
    for number in
        1..=scene.choices.iter().filter(|choice| choice.label.expr != Expr::Nothing).count()
    {
        lines.push(number.to_string());
        lines.extend(is_shadowed.then(|| format!("0{number}")));
    }
    let fresh = starts.iter().map(|start| unlike(start)).collect_vec();
    for line in fresh.iter().flatten() {
        lines.extend(
            [line.clone()]
                .into_iter()
                .chain(texts[1..].iter().map(|text| format!("{line} {text}"))),
        );
    }
    let lines = lines.iter().map(|line| line.trim()).unique().sorted_by_key(|line| line.is_empty());
    (lines.map(Box::from).collect(), fresh.iter().all(Option::is_some))
}
