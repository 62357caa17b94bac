//! What the solver found, in the author's terms.

use std::sync::atomic::Ordering;

use itertools::Itertools;
use talekiln_compiler::ir::{DIRECTIONS, Expr, Sign, Span, Type};
use talekiln_engine::tables::{Cell, Flags, Layout, ObjectId, Op, Traits, VarId};

use crate::analysis::{Model, Possible, Walker, from_the_start};
use crate::doubt::Doubt;
use crate::moves::Player;
use crate::search::Trap;
use crate::story::{Part, Story};
use crate::study::Study;

/// The rest of a longer list is only counted.
const MOST_NAMED: usize = 6;

/// Commands that the real parser has played.
pub struct Path {
    pub commands: Vec<String>,
    /// The seed that they need, if chance has a say.
    pub seed: Option<u32>,
}

impl Path {
    pub(crate) fn new(study: &Study, commands: Vec<String>) -> Self {
        Self {
            commands,
            seed: study.doubts().contains(&Doubt::Chance).then_some(study.budget.seed),
        }
    }
}

/// A path whose last command leaves the game going on, but past winning.
pub struct DeadEnd {
    pub path: Path,
    /// The rules that took part in that command.
    pub rules: Vec<Span>,
    /// What it changed, and what can no longer be had.
    pub losses: Vec<String>,
    pub is_intended: bool,
}

impl DeadEnd {
    pub(crate) fn at_the_start(study: &Study) -> Self {
        Self { path: Path::new(study, vec![]), rules: vec![], losses: vec![], is_intended: false }
    }

    pub(crate) fn new(study: &Study, trap: &Trap, commands: Vec<String>) -> Self {
        let (model, Player { before, mut after, .. }) =
            (&study.model, Player::at_end_of(study, &trap.path));
        let mut losses =
            Vec::from_iter(trap.is_by_time.then(|| "too much time has passed".to_owned()));
        let changed = study
            .keys
            .changes(&before, &after)
            .into_iter()
            .filter_map(|(part, _)| change(model, part, &mut after));
        losses.extend(changed.unique().take(MOST_NAMED));
        let [then, now] = [&before, &after].map(|story| study.outlook(story, false));
        let lost = |is_had: &dyn Fn(&Possible, ObjectId) -> bool| {
            listed(
                model
                    .objects
                    .objects()
                    .filter(|&object| is_had(&then, object) && !is_had(&now, object))
                    .map(|object| name(model, object)),
            )
        };
        let rooms = lost(&|possible, room| may_enter(model, possible, room));
        let things =
            lost(&|possible, thing| possible.get(Part::Place(thing)).has(ObjectId::PLAYER.value()));
        losses.extend(things.map(|things| format!("{things} can no longer be had")));
        losses.extend(rooms.map(|rooms| format!("{rooms} can no longer be reached")));
        Self {
            path: Path::new(study, commands),
            rules: trap.rules.clone(),
            losses,
            is_intended: trap.is_intended,
        }
    }
}

/// How far short of everything a player falls.
#[derive(Default)]
pub struct Unreached {
    pub rooms: Vec<Span>,
    /// Each with the points that it could award.
    pub rules: Vec<(Span, i32)>,
}

impl Unreached {
    /// What the analysis rules out and, if `has_searched`, what matters but was never seen.
    pub(crate) fn new(study: &Study, has_searched: bool) -> Self {
        let (game, budget) = (study.model.game, study.budget);
        let model = Model::new(game, true);
        let spare = std::time::Instant::now() + budget.time / 10;
        let (possible, _) = from_the_start(&model, &study.opening, budget.seed, &|| {
            budget.is_late() && std::time::Instant::now() > spare
        });
        let is_missed = |is_possible: bool, is_seen: bool, is_sought: bool| {
            !is_seen && ((!is_possible && !possible.is_wild) || (has_searched && is_sought))
        };
        let rooms = game.ir.rooms().filter(|&(id, _)| {
            !game.ir.is_storeroom(id)
                && is_missed(
                    may_enter(&model, &possible, id),
                    study.entered[id.index()].load(Ordering::Relaxed),
                    true,
                )
        });
        let changes_something = |span| {
            let mut traces = study.relevance.tasks.iter().map(|kept| &kept.trace);
            traces
                .any(|trace| study.relevance.writes(trace).any(|write| write.author == Some(span)))
        };
        let marks = game.ir.marks.iter().enumerate().filter(|&(index, mark)| {
            let is_possible = possible.get(Part::Mark(index as u32)).may_hold();
            mark.sign == Sign::Ran
                && !game.sources.file_of(mark.span).is_library()
                && is_missed(
                    is_possible,
                    study.heard[index].load(Ordering::Relaxed),
                    changes_something(mark.span),
                )
        });
        let points = |span| {
            game.ir
                .scripts()
                .filter(|script| script.span == span)
                .map(|script| points(&script.expr))
                .sum()
        };
        Self {
            rooms: rooms.map(|room| room.1.span).collect(),
            rules: marks.map(|mark| (mark.1.span, points(mark.1.span))).collect(),
        }
    }
}

fn may_enter(model: &Model, possible: &Possible, room: ObjectId) -> bool {
    model.is(room, Traits::ROOM)
        && Walker::new(model, possible).room_of(&ObjectId::PLAYER.into()).has(room.value())
}

/// The most that the code could award, taking the better branch of each `if`.
fn points(expr: &Expr) -> i32 {
    match expr {
        Expr::Op(Op::SetVar, var, sum) if *var == Layout::SCORE.0 => match sum[0].children().last()
        {
            Some(Expr::Const(points)) => (*points).max(0),
            _ => 0,
        },
        Expr::If(_, then, otherwise) => points(then).max(points(otherwise)),
        _ => expr.children().map(points).fold(0, i32::saturating_add),
    }
}

fn listed(names: impl Iterator<Item = String>) -> Option<String> {
    let mut names = names.unique().collect_vec();
    if names.len() > MOST_NAMED {
        let more = names.drain(MOST_NAMED - 1..).count();
        names.push(format!("{more} more"));
    }
    let last = names.pop()?;
    Some(if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) })
}

fn name(model: &Model, object: ObjectId) -> String {
    let object = model.object(model.object(object).original);
    format!("`{}`", if object.id.is_empty() { &object.name } else { &object.id })
}

pub fn var_name(model: &Model, var: VarId) -> String {
    if var == Layout::TURNS { "turns".to_owned() } else { model.ir.vars[var.index()].name.clone() }
}

/// How a part now stands, unless it is only the engine's own record.
fn change(model: &Model, part: Part, story: &mut Story) -> Option<String> {
    let (value, it) =
        (story.value(part), part.object().map_or_default(|object| name(model, object)));
    let object = ObjectId(value as u16);
    Some(match part {
        Part::Place(heap) | Part::Amount(heap) if model.is(heap, Traits::PILE) => {
            format!("the player has {} of {it}", story.game().count(ObjectId::PLAYER, heap))
        }
        Part::Place(_) if value == 0 => format!("{it} is gone"),
        Part::Place(_) if model.is(object, Traits::PERSON) => {
            format!("{it} is with {}", name(model, object))
        }
        Part::Place(_) => format!("{it} is in {}", name(model, object)),
        Part::Flag(_, bit) => {
            let flag = Flags::from_bits_retain(1 << bit) - Flags::MOVED - Flags::VISITED;
            format!(
                "{it} is {}{}",
                if value == 0 { "not " } else { "" },
                flag.iter_names().next()?.0.to_lowercase()
            )
        }
        Part::Var(var) if let Some(timer) = var_name(model, var).strip_suffix("#timer") => {
            format!("`{timer}` {}", if value == 0 { "has stopped" } else { "is running" })
        }
        Part::Var(var) if var_name(model, var).contains('#') => {
            "a rule that runs only once has run".to_owned()
        }
        Part::Var(var) => {
            let value = match model.ir.vars[var.index()].kind {
                Type::Bool => (value != 0).to_string(),
                Type::Enum(words) => model.ir.enums[words.0][value as usize].clone(),
                Type::Object | Type::Direction if value == 0 => "none".to_owned(),
                Type::Object => name(model, object),
                Type::Direction => DIRECTIONS[value as usize - 1].to_owned(),
                Type::Text => "changed".to_owned(),
                _ => value.to_string(),
            };
            format!("`{}` is {value}", var_name(model, var))
        }
        Part::Cell(Cell::Scene) => {
            format!("the scene is `{}`", model.ir.scenes.get((value as usize).checked_sub(1)?)?.id)
        }
        Part::Amount(_) | Part::Cell(_) | Part::Mark(_) => return None,
    })
}
