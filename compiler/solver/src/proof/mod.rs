//! Proves that a world has no dead end without visiting its states: if it can be won, and no move
//! can turn a game that can be won into one that cannot, then it can always be won.

mod gains;
mod undoing;
mod ways;

use itertools::Itertools;
use talekiln_engine::tables::{Ending, Phase};

use crate::analysis::{Kept, Task};
use crate::moves::TaskId;
use crate::story::Part;
use crate::study::Study;
use undoing::Undoing;

/// The moves that are not shown to be harmless, the likeliest to harm first; and whether, if
/// there are none, that is a proof.
pub fn risky_tasks(study: &Study) -> (Vec<TaskId>, bool) {
    let mut undoing = Undoing::new(study);
    let only_ends = |kept: &Kept| {
        study.relevance.own_writes(&kept.trace).all(|write| write.part == Part::ENDING)
    };
    let is_still = study.relevance.tasks.iter().all(|kept| is_still(study, kept));
    let is_proof = is_still && study.doubts().is_empty() && undoing.is_steady();
    let mut is_harmless = |kept| match is_proof {
        true => !study.budget.is_late() && (undoing.can_undo(kept) || gains::is_gain(study, kept)),
        false => undoing.seems_undoable(kept),
    };
    let risky = study
        .menu
        .tasks()
        .filter(|&task| !only_ends(study.kept(task)) && !is_harmless(study.kept(task)));
    (risky.sorted_by_key(|&task| study.kept(task).trace.is_stock()).collect(), is_proof)
}

/// Whether what happens unasked can only win, or end the game for all who enter some room.
fn is_still(study: &Study, kept: &Kept) -> bool {
    let mut writes = study.relevance.writes(&kept.trace);
    match kept.task {
        Task::Command(_) | Task::Goal(_) => true,
        Task::Scene(_) => !study.possible.get(Part::SCENE).may_hold(),
        _ if is_final(study, kept) => true,
        _ => writes.all(|write| wins(study, write.part, &write.values)),
    }
}

fn wins(study: &Study, part: Part, values: &crate::analysis::Values) -> bool {
    part == Part::ENDING
        && values.only() == Some(Ending::Won as i32)
        && study.model.ir.goal.is_none()
}

/// Whether it is an `enter` rule that always ends the game.
fn is_final(study: &Study, kept: &Kept) -> bool {
    matches!(kept.task, Task::Event(rule, _) if study.model.ir.rules[rule.index()].phase == Phase::Enter)
        && kept.trace.writes.iter().any(|write| write.part == Part::ENDING && write.stretch == 0)
}
