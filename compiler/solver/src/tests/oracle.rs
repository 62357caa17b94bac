//! A search with no reductions: it types every command in every state, and keeps every value.

use foldhash::fast::RandomState;
use indexmap::IndexMap;
use talekiln_compiler::Inspected;
use talekiln_engine::tables::VarId;

use crate::story::{Part, Story};

pub struct Oracle {
    pub states: IndexMap<Vec<i32>, Story, RandomState>,
    /// For each state, whether a win can still be had.
    pub can_win: Vec<bool>,
    pub shortest_win: Option<usize>,
}

/// Reads all of a story. The one exception: its clock only counts as far as these worlds can tell.
pub fn reader(game: &Inspected) -> impl Fn(&mut Story) -> Vec<i32> {
    let is_timer: Vec<_> = game.ir.vars.iter().map(|var| var.name.ends_with("#timer")).collect();
    let has_beat = game.sources.files().iter().any(|file| file.text.contains("every = 2"));
    move |story| {
        let (turns, mut values) = (
            story.value(Part::TURNS),
            talekiln_engine::tables::Cell::STORY.map(|cell| story.value(Part::Cell(cell))).to_vec(),
        );
        for object in game.world.object_ids() {
            values.extend([
                story.value(Part::Place(object)),
                story.value(Part::Amount(object)),
                story.game().flags(object).bits().into(),
            ]);
        }
        for (var, &is_due) in (0..).map(|var| Part::Var(VarId(var))).zip(&is_timer) {
            values.push(match story.value(var) {
                _ if var == Part::TURNS => {
                    2 * turns.min(5) * i32::from(is_timer.contains(&true))
                        + turns % 2 * i32::from(has_beat)
                }
                due @ 1.. if is_due => 1 + (due - turns).max(0),
                value => value,
            });
        }
        values
    }
}

impl Oracle {
    /// Gives none if it would have to type more than `most` lines.
    pub fn new(game: &Inspected, commands: &[String], most: usize) -> Option<Self> {
        let (mut opening, read) = (Story::open(game.world, 0, Some(100), &mut ()), reader(game));
        let mut states = IndexMap::default();
        states.insert(read(&mut opening), opening);
        let (mut sources, mut depths) = (vec![vec![]], vec![0]);
        for index in 0.. {
            let Some((_, story)) = states.get_index(index) else { break };
            let (story, mut next) = (story.clone(), story.clone());
            for command in commands.iter().filter(|_| story.value(Part::ENDING) == 0) {
                next.take_up(&story);
                next.game().play(command, &mut ());
                if next.agrees_with(&story) {
                    continue;
                }
                let entry = states.entry(read(&mut next));
                if entry.index() == sources.len() {
                    sources.push(vec![]);
                    depths.push(depths[index] + 1);
                }
                sources[entry.index()].push(index);
                entry.or_insert_with(|| next.clone());
            }
            if states.len() * commands.len() > most {
                return None;
            }
        }
        let mut pending: Vec<_> =
            (0..states.len()).filter(|&index| states[index].value(Part::ENDING) == 1).collect();
        let (shortest_win, mut can_win) =
            (pending.first().map(|&win| depths[win]), vec![false; states.len()]);
        while let Some(index) = pending.pop() {
            if !std::mem::replace(&mut can_win[index], true) {
                pending.extend(&sources[index]);
            }
        }
        Some(Self { states, can_win, shortest_win })
    }

    pub fn is_dead(&self, index: usize) -> bool {
        !self.can_win[index] && self.states[index].value(Part::ENDING) == 0
    }
}
