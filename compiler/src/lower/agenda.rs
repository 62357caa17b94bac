//! Gives each every-turn rule a gate: the part of its condition that only a write can change.

use talekiln_engine::tables::{Agenda, Code, Daemon, Layout, ObjectId, Op, RuleId, VarId};

use super::assemble::Assembler;
use crate::ir::{Expr, Home, World};

pub fn agenda(world: &World, layout: &Layout, assembler: &mut Assembler) -> Agenda {
    let (mut daemons, mut watchers) = (vec![], vec![]);
    for (rule, keys) in (0..).map(RuleId).zip(&world.rules) {
        for &home in &keys.homes {
            let Home::Agenda(subject) = home else { continue };
            let when = assembler
                .folder
                .fold(keys.when.expr.clone().replacing(&Expr::slot(0), &Expr::object(subject)));
            let mut gate = Expr::TRUE;
            for test in conjuncts(&when) {
                if let Some(cells) = cells_read(test, layout) {
                    watchers
                        .extend(cells.into_iter().map(|cell| (cell as u32, daemons.len() as u16)));
                    gate = gate.and(test.clone());
                }
            }
            let gate = assembler.folder.fold(gate);
            let gate = if gate == Expr::TRUE {
                Code::NONE
            } else {
                assembler.block(&gate, &[], keys.when.span)
            };
            daemons.push(Daemon { rule, subject, gate });
        }
    }
    watchers.sort();
    watchers.dedup();
    let mut watched = vec![0; watchers.last().map_or(0, |last| last.0 as usize / 8 + 1)];
    watchers.iter().for_each(|&(cell, _)| watched[cell as usize / 8] |= 1 << (cell % 8));
    Agenda { daemons: daemons.leak(), watched: watched.leak(), watchers: watchers.leak() }
}

fn conjuncts(condition: &Expr) -> Vec<&Expr> {
    match condition {
        Expr::If(left, right, otherwise) if **otherwise == Expr::FALSE => {
            [conjuncts(left), conjuncts(right)].concat()
        }
        _ => vec![condition],
    }
}

/// The cells that it depends on, if they are known now.
fn cells_read(expr: &Expr, layout: &Layout) -> Option<Vec<usize>> {
    let object = |value: &i32| ObjectId(*value as u16);
    match expr {
        Expr::Op(Op::Var, var, _) if VarId(*var) != Layout::TURNS => {
            let first = layout.var(VarId(*var));
            Some(vec![first, first + 1])
        }
        Expr::Op(Op::Flag, _, owner) if let [Expr::Const(owner)] = &owner[..] => {
            Some(vec![Layout::flags(object(owner))])
        }
        Expr::Op(Op::Holder | Op::Holds, _, things)
            if let [Expr::Const(thing)] | [Expr::Const(_), Expr::Const(thing)] = &things[..] =>
        {
            Some(vec![Layout::place(object(thing))])
        }
        Expr::Const(_)
        | Expr::Literal(_)
        | Expr::If(..)
        | Expr::Op(Op::Not | Op::Equal | Op::Less | Op::Greater | Op::Add | Op::Subtract, ..) => {
            Some(
                expr.children()
                    .map(|child| cells_read(child, layout))
                    .collect::<Option<Vec<_>>>()?
                    .concat(),
            )
        }
        _ => None,
    }
}
