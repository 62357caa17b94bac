//! Walks the shapes of code: sequences, branches, locals, calls and loops.

use itertools::Itertools;
use talekiln_compiler::ir::{Expr, LocalId, Script};
use talekiln_engine::tables::{ObjectId, Op, Service};

use super::trace::{Walker, join};
use super::values::Values;
use crate::doubt::Doubt;
use crate::story::Part;

/// How many expressions one walk may visit.
const MOST_EFFORT: u32 = 20_000_000;
/// A longer range of numbers is walked as a whole, not one number at a time.
const LONGEST_UNROLLED: i32 = 64;
/// After this many laps, a local that still grows is taken to grow without end.
const EXACT_LAPS: usize = 3;

impl Walker<'_> {
    /// Walks what the slice kept of it. Gives none if that is nothing.
    pub fn script(&mut self, script: &Script, locals: Vec<(LocalId, Values)>) -> Option<Values> {
        let (expr, is_authored) = self.model.slice.of(script)?;
        let Some(path) = &mut self.path else { return Some(Values::default()) };
        let outer_locals = std::mem::replace(&mut path.locals, locals);
        let author = std::mem::replace(&mut self.author, is_authored.then_some(script.span));
        let returned = self.returned.take();
        let mut values = self.value(expr);
        if let Some(early) = std::mem::replace(&mut self.returned, returned) {
            join(&mut self.path, Some(early));
            values.add(&Values::one(0));
        }
        self.author = author;
        self.path.iter_mut().for_each(|path| path.locals.clone_from(&outer_locals));
        Some(values)
    }

    /// A condition that is not there holds.
    pub fn condition(&mut self, script: &Script) -> Values {
        self.script(script, vec![]).unwrap_or(Values::one(1))
    }

    pub fn run(&mut self, script: &Script) {
        self.script(script, vec![]);
    }

    pub fn value(&mut self, expr: &Expr) -> Values {
        self.effort += 1;
        match expr {
            _ if self.path.is_none() => Values::default(),
            _ if self.effort > MOST_EFFORT => {
                self.path = None;
                self.despair(Doubt::Tangle)
            }
            Expr::Nothing | Expr::Print(_) => Values::one(0),
            Expr::Const(value) => Values::one(*value),
            Expr::TopScore => Values::one(self.model.ir.top_score),
            Expr::Literal(_) => Values::any(),
            Expr::Local(local) => {
                self.local(*local).map_or_else(Values::any, |values| values.clone())
            }
            Expr::Let(local, value, body) => {
                let values = self.value(value);
                let Some(path) = &mut self.path else { return Values::default() };
                let outer = path.locals.len();
                path.locals.push((*local, values));
                let values = self.value(body);
                self.path.iter_mut().for_each(|path| path.locals.truncate(outer));
                values
            }
            Expr::Assign(local, value) => {
                let values = self.value(value);
                self.deeds += 1;
                self.assign(*local, values.clone());
                values
            }
            Expr::Seq(steps) => steps.iter().fold(Values::one(0), |_, step| self.value(step)),
            Expr::If(test, then, otherwise) => {
                let holds = self.value(test);
                let then = |walker: &mut Self| {
                    room_asked_for(test)
                        .inspect(|&room| walker.pin(Some((ObjectId::PLAYER, room))));
                    walker.value(then)
                };
                self.branch(&holds, then, |walker| walker.value(otherwise))
            }
            Expr::Loop(lap) => self.laps(&lap.children().collect::<Vec<_>>()),
            Expr::Break | Expr::Op(Op::Return, ..) => {
                self.deeds += 1;
                join(
                    if *expr == Expr::Break { &mut self.broken } else { &mut self.returned },
                    self.path.take(),
                );
                Values::default()
            }
            Expr::Call(_, arguments) | Expr::Op(_, _, arguments) | Expr::Service(_, arguments) => {
                let examined = self.trace.examined;
                let values: smallvec::SmallVec<_, 4> =
                    arguments.iter().map(|argument| self.value(argument)).collect();
                match *expr {
                    _ if self.path.is_none() => Values::default(),
                    Expr::Op(op, operand, _) => {
                        let result = self.op(op, operand, &values, arguments);
                        // A trigger's test that every value fails alike tells none of them apart.
                        if matches!(op, Op::Equal | Op::InSet)
                            && !result.may_hold()
                            && arguments.iter().all(is_plain)
                        {
                            self.trace.examined = examined;
                        }
                        result
                    }
                    Expr::Service(service, _) => self.service(service, &values, arguments),
                    Expr::Call(define, _) => {
                        let define = &self.model.ir.defines[define.0];
                        let locals = define.parameters.iter().copied().zip(values).collect();
                        self.script(&define.body, locals).unwrap_or_else(Values::any)
                    }
                    _ => unreachable!("matched above"),
                }
            }
        }
    }

    fn local(&mut self, local: LocalId) -> Option<&mut Values> {
        self.path
            .as_mut()?
            .locals
            .iter_mut()
            .rfind(|known| known.0 == local)
            .map(|known| &mut known.1)
    }

    fn assign(&mut self, local: LocalId, values: Values) {
        self.local(local).into_iter().for_each(|known| known.clone_from(&values));
    }

    /// The checker makes loops of only these shapes: steps that find the next item, then a body.
    fn laps(&mut self, steps: &[&Expr]) -> Values {
        let outer = self.broken.take();
        match steps {
            [Expr::Assign(item, next), .., body] => self.visit(*item, next, body),
            [Expr::If(is_done, ..), Expr::Assign(item, _), body] => {
                let first = self.value(&Expr::Local(*item)).least() + 1;
                let mut last = first;
                is_done.any(&mut |expr| matches!(expr, Expr::Const(end) if { last = *end; true }));
                if last.saturating_sub(first) < LONGEST_UNROLLED {
                    (first..=last).for_each(|number| self.lap(*item, Values::one(number), body));
                } else {
                    self.repeat(|walker| {
                        walker.maybe_lap(*item, Values::between(first, last), body)
                    });
                }
            }
            _ => _ = self.despair(Doubt::Tangle),
        }
        let broken = std::mem::replace(&mut self.broken, outer);
        join(&mut self.path, broken);
        Values::one(0)
    }

    fn visit(&mut self, item: LocalId, next: &Expr, body: &Expr) {
        let model = self.model;
        let source = next.children().next().map_or_default(|source| self.value(source));
        // A thing that the body would pass over does not matter, wherever it is.
        let try_each =
            |walker: &mut Self, things: &Values, is_there: &dyn Fn(&mut Self, ObjectId) -> bool| {
                for thing in things.objects() {
                    let (reads, deeds) = (walker.trace.reads.len(), walker.deeds);
                    if is_there(walker, thing) {
                        walker.maybe_lap(item, thing.into(), body);
                    }
                    if walker.deeds == deeds {
                        walker.trace.reads.truncate(reads);
                    }
                }
            };
        match next {
            Expr::Service(Service::Member, _) => {
                for &member in &model.ir.sets[source.least() as usize] {
                    self.lap(item, member.into(), body);
                }
            }
            Expr::Op(Op::NextInside, ..) => {
                try_each(self, &model.things, &|walker, thing| {
                    walker.read(Part::Place(thing)).meets(&source)
                });
            }
            Expr::Service(Service::NextPath, _) => {
                let exits = self.exits(&source).into_iter().into_group_map_by(|exit| exit.to);
                let goals: Values = exits.keys().map(|to| to.value()).collect();
                try_each(self, &goals.within(&model.rooms), &|walker, to| {
                    exits[&to]
                        .iter()
                        .fold(false, |any, exit| walker.condition(&exit.when).may_hold() | any)
                })
            }
            // What is seen comes in no fixed order.
            _ => self.repeat(|walker| {
                try_each(walker, &model.things, &|walker, thing| {
                    walker.may_see(&source, &thing.into())
                })
            }),
        }
    }

    fn lap(&mut self, item: LocalId, values: Values, body: &Expr) {
        self.assign(item, values);
        self.value(body);
    }

    fn maybe_lap(&mut self, item: LocalId, values: Values, body: &Expr) {
        self.when(&Values::either(), |walker| walker.lap(item, values, body));
    }

    /// Walks it again and again, until nothing is new.
    fn repeat(&mut self, lap: impl Fn(&mut Self)) {
        for count in 0.. {
            let before = self.path.clone();
            lap(self);
            if let (Some(old), Some(new), true) = (&before, &mut self.path, count >= EXACT_LAPS) {
                let locals =
                    new.locals.iter_mut().zip(&old.locals).map(|(new, old)| (&mut new.1, &old.1));
                for (new, old) in locals.chain(new.slots.iter_mut().zip(&old.slots)) {
                    let grown = std::mem::replace(new, old.clone());
                    new.widen(&grown);
                }
            }
            if self.path.is_none() || before == self.path {
                return;
            }
        }
    }
}

fn is_plain(expr: &Expr) -> bool {
    matches!(expr, Expr::Const(_) | Expr::Op(Op::Slot, ..) | Expr::Service(Service::Original, _))
        && expr.children().all(is_plain)
}

/// The room, if the test is `here == room`.
fn room_asked_for(test: &Expr) -> Option<ObjectId> {
    let Expr::Op(Op::Equal, _, sides) = test else { return None };
    let [Expr::Op(Op::RoomOf, _, someone), Expr::Const(room)] = &sides[..] else { return None };
    (someone[0] == Expr::object(ObjectId::PLAYER)).then_some(ObjectId(*room as u16))
}
