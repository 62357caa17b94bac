//! How code uses a number, and so which of its values it cannot tell apart.

use std::collections::BTreeSet;

use itertools::Itertools;
use talekiln_compiler::ir::Expr;
use talekiln_engine::tables::{ActionId, Layout, Op, Service};

use super::model::Model;
use super::slice::Store;

#[derive(Default)]
pub struct Uses {
    /// The constants that it is compared with.
    pub marks: BTreeSet<i32>,
    /// The numbers that it is divided by, for the remainder.
    pub periods: BTreeSet<i32>,
    pub rises: bool,
    pub falls: bool,
    /// It is used in some other way.
    pub is_loose: bool,
}

impl Uses {
    pub fn of_store(model: &Model, store: Store) -> Self {
        let mut uses = Self::default();
        model
            .slice
            .all()
            .for_each(|expr| uses.gather(model, expr, &|expr| Store::read_by(expr) == Some(store)));
        uses
    }

    fn gather(&mut self, model: &Model, expr: &Expr, is_it: &dyn Fn(&Expr) -> bool) {
        let is_timer = |store| matches!(store, Some(Store::Var(var)) if is_timer(model, var));
        let turns = Expr::var(Layout::TURNS);
        let mut rest: Vec<_> = expr.children().collect();
        match (expr, &rest[..]) {
            _ if is_it(expr) => self.is_loose = true,
            (
                Expr::Op(Op::Equal | Op::Less | Op::Greater, ..),
                &([it, Expr::Const(mark)] | [Expr::Const(mark), it]),
            ) if is_it(it) => {
                self.marks.insert(*mark);
                rest = it.children().collect();
            }
            (Expr::Service(Service::Remainder, _), &[it, Expr::Const(period @ 1..)])
                if is_it(it) =>
            {
                self.periods.insert(*period);
                rest = it.children().collect();
            }
            // Timers care only how far off they are.
            (Expr::Op(..), [a, b])
                if [(a, b), (b, a)]
                    .iter()
                    .any(|(a, b)| ***a == turns && is_timer(Store::read_by(b))) =>
            {
                return;
            }
            (_, [Expr::Let(_, due, _)]) if is_timer(Store::written_by(expr)) => {
                rest = due.children().skip(1).collect()
            }
            (_, [.., Expr::Op(op @ (Op::Add | Op::Subtract), _, sum)])
                if let [it, Expr::Const(by)] = &sum[..]
                    && is_it(it)
                    && Store::written_by(expr)
                        .is_some_and(|store| Some(store) == Store::read_by(it)) =>
            {
                *if (*op == Op::Add) == (*by >= 0) { &mut self.rises } else { &mut self.falls } =
                    true;
                rest.pop();
                rest.extend(it.children());
            }
            _ => {}
        }
        rest.into_iter().for_each(|child| self.gather(model, child, is_it));
    }
}

pub fn is_timer(model: &Model, var: u32) -> bool {
    model.ir.vars[var as usize].name.ends_with("#timer")
}

/// How many numbers are tried where no list could be complete.
const MOST_GUESSES: usize = 200;

/// The numbers to type in a slot, and whether every other number does what one of them does.
/// With no slot, they are guesses at a count.
pub fn numbers_for(model: &Model, slot: Option<(ActionId, usize)>) -> (Vec<i32>, bool) {
    let mut uses = Uses { is_loose: slot.is_none(), ..Uses::default() };
    if let Some((id, slot)) = slot {
        let action = model.action(id);
        let rules = model.hooks[id.index()].iter().map(|hook| &model.ir.rules[hook.rule.index()]);
        let mut pending: Vec<_> = rules.flat_map(|rule| [&rule.when, &rule.body]).collect();
        pending.extend([&action.prepare, &action.body, &action.report]);
        let mut called = BTreeSet::new();
        while let Some(script) = pending.pop() {
            let Some((expr, _)) = model.slice.of(script) else { continue };
            uses.gather(model, expr, &|expr| *expr == Expr::slot(slot));
            expr.any(&mut |expr| {
                if let Expr::Call(define, _) = expr
                    && called.insert(define.0)
                {
                    pending.push(&model.ir.defines[define.0].body);
                }
                false
            });
        }
    }
    let is_exact = !uses.is_loose && uses.periods.is_empty();
    if !is_exact {
        uses.marks.extend(1..10);
        for expr in model.slice.authored() {
            expr.any(&mut |expr| matches!(expr, Expr::Const(value) if { uses.marks.insert(*value); false }));
        }
    }
    let near = uses.marks.iter().flat_map(|mark| [-1, 0, 1].map(|step| mark.saturating_add(step)));
    let numbers: BTreeSet<_> = near.chain([1]).collect();
    let is_exact = is_exact && numbers.len() <= MOST_GUESSES;
    (numbers.into_iter().sorted_by_key(|&number| number < 0).take(MOST_GUESSES).collect(), is_exact)
}
