//! Shows that there is a way back after going through an exit.

use std::cell::RefCell;

use foldhash::HashMap;
use indexmap::IndexSet;
use itertools::Itertools;
use talekiln_compiler::ir::{Exit, Expr, Home, Script};
use talekiln_engine::tables::{Flags, ObjectId, Op};

use super::is_final;
use super::undoing::Undoing;
use crate::analysis::{Possible, Task, Values, Walker, spread};
use crate::story::Part;
use crate::study::Study;

pub struct Ways<'a> {
    study: &'a Study<'a>,
    /// The rooms that no one enters and lives on.
    final_rooms: Values,
    /// For a part, the places where the player can be before it changes.
    early_places: RefCell<HashMap<Part, Values>>,
}

impl<'a> Ways<'a> {
    pub fn new(study: &'a Study<'a>) -> Self {
        let final_rooms = study.relevance.tasks.iter().filter_map(|kept| match kept.task {
            Task::Event(_, Home::Object(room, _)) if is_final(study, kept) => Some(room),
            _ => None,
        });
        Self { study, final_rooms: final_rooms.collect(), early_places: RefCell::default() }
    }

    /// Only by exits that are always open, or that having come this way shows to be.
    pub fn can_return(&self, undoing: &Undoing, home: ObjectId, taken: &Exit) -> bool {
        let study = self.study;
        let is_over = |room: ObjectId| !room.is_some() || self.final_rooms.has(room.value());
        let is_open = |room, exit: &Exit| {
            let is_same = exit.when.expr == taken.when.expr && is_same_anywhere(&exit.when.expr);
            let stays_open =
                study.possible.get(Part::flag(exit.door, Flags::OPEN)).only() == Some(1);
            (!exit.door.is_some() || exit.door == taken.door || stays_open)
                && (exit.when.expr == Expr::Nothing
                    || is_same
                    || self.holds_for_good(&exit.when, home))
                && undoing.works("go", Some(room), &[('D', exit.direction.0.into())])
        };
        let mut rooms = IndexSet::<_>::from([taken.to]);
        for next in 0.. {
            let Some(&room) = rooms.get_index(next).filter(|_| !rooms.contains(&home)) else {
                break;
            };
            for exit in study.model.object(room).exits.iter().filter(|_| !is_over(room)) {
                if !is_over(exit.to) && !rooms.contains(&exit.to) && is_open(room, exit) {
                    rooms.insert(exit.to);
                }
            }
        }
        is_over(home) || is_over(taken.to) || rooms.contains(&home)
    }

    /// Whether it holds once some part has changed for good, as it must have to get to this room.
    fn holds_for_good(&self, condition: &Script, room: ObjectId) -> bool {
        let study = self.study;
        let ask = |possible: &Possible| {
            let (mut walker, mut holds) = (Walker::new(&study.model, possible), Values::default());
            walker.event(Default::default(), |walker| holds = walker.condition(condition));
            (holds, walker.trace.reads)
        };
        let has_changed = |part: Part| {
            let writes = study
                .relevance
                .tasks
                .iter()
                .flat_map(|kept| &kept.trace.writes)
                .filter(|write| write.part == part);
            let Ok(Some(value)) = writes.map(|write| write.values.only()).all_equal_value() else {
                return false;
            };
            let mut after = study.possible.clone();
            after.set(part, Values::one(value));
            !ask(&after).0.may_fail() && !self.early_places(part).has(room.value())
        };
        let (holds, reads) = ask(&study.possible);
        !holds.may_fail() || reads.into_iter().unique().any(has_changed)
    }

    fn early_places(&self, part: Part) -> Values {
        let study = self.study;
        let find = || {
            let mut possible = Possible::of(&study.model, |part| study.opening.value(part));
            possible.frozen = Some(part);
            let tasks = study.relevance.tasks.iter().map(|kept| &kept.task).collect_vec();
            spread(&study.model, &mut possible, &tasks, &|_| study.budget.is_late());
            if possible.is_wild {
                Values::any()
            } else {
                possible.get(Part::Place(ObjectId::PLAYER)).clone()
            }
        };
        self.early_places.borrow_mut().entry(part).or_insert_with(find).clone()
    }
}

/// Whether walking, and opening doors on the way, leaves a condition as it was.
fn is_same_anywhere(condition: &Expr) -> bool {
    !condition.any(&mut |expr| match expr {
        Expr::Op(Op::Has, _, both) => both[0] != Expr::object(ObjectId::PLAYER),
        Expr::Op(Op::Flag, bit, _) => 1 << bit != Flags::ON.bits(),
        Expr::Op(op, ..) => {
            !matches!(op, Op::Not | Op::Equal | Op::Less | Op::Greater | Op::Var | Op::Property)
        }
        other => !matches!(other, Expr::Const(_) | Expr::If(..) | Expr::Seq(_)),
    })
}
