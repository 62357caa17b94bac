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
const FILLERS: [&str; 3] = ["anything", "something", "zzz"];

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
            let (texts, plain_texts, is_exact) = mixes(&trace.phrases);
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
                    let texts = lines(scene, &texts);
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

/// A line for each way to make each choice, and one that makes none.
fn lines(scene: &Scene, texts: &[Box<str>]) -> Vec<Box<str>> {
    let filler = &texts[0];
    let mut lines = vec![];
    for choice in &scene.choices {
        let input = &choice.input;
        match choice.form {
            InputForm::None => {}
            InputForm::Whole => lines.push(input.clone()),
            // The filler keeps a line from being some other choice's whole input.
            InputForm::Prefix | InputForm::Command => {
                let rests = texts.iter().flat_map(|text| {
                    [format!("{input} {text}"), format!("{input} {text} {filler}")]
                });
                lines.extend([input.clone()].into_iter().chain(rests));
            }
        }
    }
    let is_shadowed = scene
        .choices
        .iter()
        .any(|choice| choice.input.starts_with(|first: char| first.is_ascii_digit()));
    for number in
        1..=scene.choices.iter().filter(|choice| choice.label.expr != Expr::Nothing).count()
    {
        lines.push(number.to_string());
        lines.extend(is_shadowed.then(|| format!("0{number}")));
    }
    lines.push(filler.to_string());
    lines
        .iter()
        .map(|line| line.trim())
        .filter(|line| !line.is_empty())
        .unique()
        .map(Box::from)
        .collect()
}
