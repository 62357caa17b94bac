//! Joins the pieces of a text, and settles its spaces and line ends wherever both sides are known.

use foldhash::HashMap;
use talekiln_engine::tables::{Op, Service};

use crate::ir::{DefineId, Expr};

type Defines = HashMap<DefineId, Expr>;

pub fn join(steps: Vec<Expr>, defines: &Defines) -> Vec<Expr> {
    let mut joined: Vec<Expr> = Vec::with_capacity(steps.len());
    let mut steps = steps.into_iter().peekable();
    while let Some(mut step) = steps.next() {
        let follows_word =
            || joined.last().is_some_and(|last| has_word_at(last, Edge::End, defines));
        let mut leads_word =
            || steps.peek().is_some_and(|next| has_word_at(next, Edge::Start, defines));
        match step {
            Expr::Op(Op::Space, ..) if follows_word() && leads_word() => {
                step = Expr::Print(" ".to_owned())
            }
            Expr::Op(Op::Paragraph, ..) if follows_word() && leads_word() => {
                step = Expr::Print("\n\n".to_owned())
            }
            Expr::Op(Op::EndLine, ..) if follows_word() => step = Expr::Print("\n".to_owned()),
            _ => {}
        }
        if let (Expr::Print(text), Some(Expr::Op(Op::Capital, ..))) = (&mut step, joined.last()) {
            joined.pop();
            *text = text
                .chars()
                .take(1)
                .flat_map(char::to_uppercase)
                .chain(text.chars().skip(1))
                .collect();
        }
        match (&step, joined.last_mut()) {
            (Expr::Print(text), _) if text.is_empty() => {}
            (Expr::Op(Op::PrintThe, _, object), Some(capital @ Expr::Op(Op::Capital, ..))) => {
                *capital = Expr::Op(Op::PrintSubject, 0, object.clone())
            }
            (Expr::Print(text), Some(Expr::Print(before))) => before.push_str(text),
            (Expr::Print(text), Some(before)) if text == "\n" && ends_in_literals(before) => {
                end_lines(before)
            }
            _ => joined.push(step),
        }
    }
    joined
}

#[derive(Clone, Copy, PartialEq)]
enum Edge {
    Start,
    End,
}

/// Whether it is sure to print something other than a space at that edge.
fn has_word_at(expr: &Expr, edge: Edge, defines: &Defines) -> bool {
    match expr {
        Expr::Print(text) => {
            let letter =
                if edge == Edge::Start { text.chars().next() } else { text.chars().next_back() };
            letter.is_some_and(|letter| !letter.is_ascii_whitespace())
        }
        Expr::Op(
            Op::PrintThe | Op::PrintSubject | Op::PrintA | Op::PrintList | Op::PrintDigits,
            ..,
        )
        | Expr::Service(Service::InWords, _) => true,
        Expr::Op(Op::Capital, ..) => edge == Edge::Start,
        Expr::If(_, then, otherwise) => {
            has_word_at(then, edge, defines) && has_word_at(otherwise, edge, defines)
        }
        Expr::Seq(steps) => {
            let step = if edge == Edge::Start { steps.first() } else { steps.last() };
            step.is_some_and(|step| has_word_at(step, edge, defines))
        }
        Expr::Call(define, _) => defines.get(define).is_some_and(|body| {
            has_word_at(body, edge, defines)
                && !body.any(&mut |expr| matches!(expr, Expr::Op(Op::Return, ..)))
        }),
        _ => false,
    }
}

fn ends_in_literals(expr: &Expr) -> bool {
    match expr.last() {
        Expr::If(_, then, otherwise) => ends_in_literals(then) && ends_in_literals(otherwise),
        last => matches!(last, Expr::Print(_)),
    }
}

fn end_lines(expr: &mut Expr) {
    match expr {
        Expr::Print(text) => text.push('\n'),
        Expr::If(_, then, otherwise) => {
            [then, otherwise].into_iter().for_each(|branch| end_lines(branch))
        }
        Expr::Seq(steps) => steps.last_mut().into_iter().for_each(end_lines),
        _ => {}
    }
}
