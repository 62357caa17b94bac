//! Shows that a change which cannot be undone closes no way: before it, all that depends on what
//! it changes can do nothing else. Any win from before it then works after it too.

use itertools::Itertools;
use talekiln_engine::tables::{Flags, ObjectId, Traits};

use crate::analysis::{Kept, Possible, Trace, Values, Walker, spread};
use crate::story::Part;
use crate::study::Study;

type Change = Vec<(Part, i32)>;

pub fn is_gain(study: &Study, kept: &Kept) -> bool {
    let Some(change) = change_of(study, &kept.trace).filter(|change| keeps_order(study, change))
    else {
        return false;
    };
    let is_changed = |part: Part| change.iter().any(|changed| changed.0 == part);
    let touches = |kept: &&Kept| {
        kept.trace
            .reads
            .iter()
            .copied()
            .chain(kept.trace.writes.iter().map(|write| write.part))
            .any(is_changed)
    };
    let touching = study.relevance.tasks.iter().filter(touches).collect_vec();
    let (makers, others): (Vec<&Kept>, Vec<_>) =
        touching.iter().partition(|kept| change_of(study, &kept.trace).as_ref() == Some(&change));
    let settle = |value: &dyn Fn(&(Part, i32)) -> i32, tasks: &[&Kept]| {
        let mut possible = study.possible.clone();
        change.iter().for_each(|changed| possible.set(changed.0, Values::one(value(changed))));
        spread(
            &study.model,
            &mut possible,
            &tasks.iter().map(|kept| &kept.task).collect_vec(),
            &|_| false,
        );
        possible
    };
    let writes_only = |possible: &Possible, tasks: &[&Kept], is_allowed: &dyn Fn(Part) -> bool| {
        tasks.iter().all(|kept| {
            let trace = kept.task.walk(Walker::new(&study.model, possible));
            study
                .relevance
                .own_writes(&trace)
                .all(|write| is_allowed(write.part) || is_moved(write.part))
        })
    };
    let before = settle(&|changed| study.opening.value(changed.0), &others);
    // Once made, it must never be made again, or that would be another kind of move.
    writes_only(&before, &others, &is_changed)
        && writes_only(&settle(&|changed| changed.1, &touching), &makers, &|_| false)
}

/// The same values, all set together or not at all.
fn change_of(study: &Study, trace: &Trace) -> Option<Change> {
    let writes = study.relevance.own_writes(trace).filter(|write| !is_moved(write.part));
    writes.clone().map(|write| write.stretch).all_equal_value().ok()?;
    let change: Change = writes
        .map(|write| Some((write.part, write.values.only()?)))
        .sorted()
        .dedup()
        .collect::<Option<_>>()?;
    change.iter().map(|changed| changed.0).all_unique().then_some(change)
}

fn is_moved(part: Part) -> bool {
    part.object().is_some_and(|thing| part == Part::flag(thing, Flags::MOVED))
}

/// Whether it surely succeeds, and stock moves can still be undone after it.
fn keeps_order(study: &Study, change: &Change) -> bool {
    let model = &study.model;
    let has_limits = model.ir.objects.iter().any(|object| object.capacity != u32::MAX);
    change.iter().all(|&(part, value)| match part {
        Part::Place(thing) => {
            !model.is(thing, Traits::HOLDER)
                && (value == 0
                    || model.rooms.has(value)
                    || (value == ObjectId::PLAYER.value() && !has_limits))
        }
        Part::Flag(thing, bit) => match Flags::from_bits_retain(1 << bit) {
            Flags::OPEN if value == 1 => {
                let locked = Part::flag(thing, Flags::LOCKED);
                change.contains(&(locked, 0)) || !study.possible.get(locked).may_hold()
            }
            Flags::LOCKED | Flags::WORN => value == 0,
            _ => true,
        },
        other => matches!(other, Part::Var(_)),
    })
}
