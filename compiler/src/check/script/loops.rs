//! `for`, and the questions `any`, `all`, `count` and `find`. Each visits a bounded collection.

use talekiln_engine::tables::{Op, Service};

use super::syntax::{bare_name, part, word};
use super::{Code, FAULTY, Power, Typed};
use crate::check::names::Name;
use crate::ir::{Expr, LocalId, SetId, Type};
use crate::model::DIRECTIONS;

const LONGEST_RANGE: i64 = 65_535;

pub const QUESTIONS: [&str; 4] = ["any", "all", "count", "find"];

enum Collection {
    Contents(Expr),
    /// What someone sees or where a room leads, and the service that steps through it.
    Stepped(Expr, Service),
    Set(SetId),
    /// From the first number to the second, both included.
    Range(i32, i32, Type),
    Faulty,
}

impl Collection {
    fn item(&self) -> Type {
        match self {
            Self::Range(.., kind) => *kind,
            Self::Faulty => Type::Unknown,
            _ => Type::Object,
        }
    }
}

impl Code<'_, '_> {
    pub fn for_loop(&mut self, each: &syn::ExprForLoop) -> Typed {
        // The body may move things, so the order must not depend on where they are.
        let collection = self.collection(&each.expr, Service::NextSeenInOrder);
        self.loops += 1;
        let (item, body) = self.with_local(&each.pat, collection.item(), false, |code| {
            code.block(&each.body.stmts, Some(Type::Unit)).0
        });
        self.loops -= 1;
        (self.visit(collection, item, body), Type::Unit)
    }

    pub fn question(&mut self, call: &syn::ExprMethodCall, closure: &syn::ExprClosure) -> Typed {
        let [pattern] = closure.inputs.iter().collect::<Vec<_>>()[..] else {
            return self.unsupported(closure);
        };
        let collection = self.collection(&call.receiver, Service::NextSeen);
        let kind = collection.item();
        let outer =
            (std::mem::replace(&mut self.power, Power::Ask), std::mem::take(&mut self.loops));
        let (item, test) =
            self.with_local(pattern, kind, false, |code| code.expect(&closure.body, Type::Bool));
        (self.power, self.loops) = outer;
        let result = self.checker.new_local();
        let settle = |value: Expr| Expr::Seq(vec![Expr::Assign(result, value.into()), Expr::Break]);
        let (start, step, gives) = match word(&call.method).as_str() {
            "any" => (0, Expr::when(test, settle(Expr::TRUE)), Type::Bool),
            "all" => (1, Expr::when(test.negated(), settle(Expr::FALSE)), Type::Bool),
            "find" => (0, Expr::when(test, settle(Expr::Local(item))), kind),
            "count" => {
                let amount = if kind == Type::Object {
                    Expr::op(Op::Amount, [Expr::Local(item)])
                } else {
                    Expr::Const(1)
                };
                (
                    0,
                    Expr::when(test, Expr::Assign(result, Expr::Local(result).plus(amount).into())),
                    Type::Number,
                )
            }
            _ => return self.unknown(&call.method, "question", QUESTIONS),
        };
        let visit = self.visit(collection, item, step);
        (Expr::bind(result, Expr::Const(start), Expr::Seq(vec![visit, Expr::Local(result)])), gives)
    }

    fn collection(&mut self, expr: &syn::Expr, next_seen: Service) -> Collection {
        let name = bare_name(expr);
        match expr {
            syn::Expr::Paren(inner) => return self.collection(&inner.expr, next_seen),
            _ if let Some(Name::Kind(set) | Name::Region(set)) =
                name.as_ref().and_then(|name| self.id(name)) =>
            {
                return Collection::Set(set);
            }
            _ if name.as_deref() == Some("directions") => {
                return Collection::Range(1, DIRECTIONS.len() as i32, Type::Direction);
            }
            syn::Expr::MethodCall(call) if call.args.is_empty() && call.method == "contents" => {
                return Collection::Contents(self.expect(&call.receiver, Type::Object));
            }
            syn::Expr::MethodCall(call) if call.args.is_empty() && call.method == "visible" => {
                return Collection::Stepped(self.expect(&call.receiver, Type::Object), next_seen);
            }
            syn::Expr::MethodCall(call) if call.args.is_empty() && call.method == "paths" => {
                return Collection::Stepped(
                    self.expect(&call.receiver, Type::Object),
                    Service::NextPath,
                );
            }
            syn::Expr::Range(syn::ExprRange {
                start: Some(start), end: Some(end), limits, ..
            }) => {
                if let (Expr::Const(first), Expr::Const(end)) =
                    (self.expect(start, Type::Number), self.expect(end, Type::Number))
                    && i64::from(end) - i64::from(first) <= LONGEST_RANGE
                    && first > i32::MIN
                {
                    let excluded = matches!(limits, syn::RangeLimits::HalfOpen(_));
                    return Collection::Range(
                        first,
                        end.saturating_sub(excluded.into()),
                        Type::Number,
                    );
                }
            }
            _ => {}
        }
        self.error(part(expr), "a loop cannot go through this").help(format!(
            "use `holder.contents()`, `person.visible()`, a kind, a region, `directions`, or a range such as `1..=5`, of plain numbers at most {LONGEST_RANGE} apart"
        ));
        Collection::Faulty
    }

    fn visit(&mut self, collection: Collection, item: LocalId, body: Expr) -> Expr {
        let (source, current) = (self.checker.new_local(), Expr::Local(item));
        let both = vec![Expr::Local(source), current.clone()];
        let advance = |next: Expr| {
            vec![
                Expr::Assign(item, next.into()),
                Expr::when(Expr::Local(item).negated(), Expr::Break),
            ]
        };
        let increment = |local| Expr::Assign(local, Expr::Local(local).plus(Expr::Const(1)).into());
        let (start, mut steps) = match collection {
            Collection::Contents(holder) => (holder, advance(Expr::Op(Op::NextInside, 0, both))),
            Collection::Stepped(viewer, next) => (viewer, advance(Expr::Service(next, both))),
            Collection::Set(set) => {
                let mut steps = advance(Expr::Service(
                    Service::Member,
                    vec![Expr::Const(set.0 as i32), Expr::Local(source)],
                ));
                steps.push(increment(source));
                (Expr::Const(0), steps)
            }
            Collection::Range(first, last, _) => {
                let is_done = Expr::op(Op::Less, [current, Expr::Const(last)]).negated();
                let steps = vec![Expr::when(is_done, Expr::Break), increment(item), body];
                return Expr::bind(
                    item,
                    Expr::Const(first - 1),
                    Expr::Loop(Expr::Seq(steps).into()),
                );
            }
            Collection::Faulty => return FAULTY.0,
        };
        steps.push(body);
        Expr::bind(
            source,
            start,
            Expr::bind(item, Expr::Const(0), Expr::Loop(Expr::Seq(steps).into())),
        )
    }
}
