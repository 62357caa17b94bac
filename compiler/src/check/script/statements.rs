//! Blocks, `let`, `if` and assignment.

use talekiln_engine::tables::{Flags, ObjectId, Op, Service};

use super::builtins::FLAGS;
use super::exprs::common;
use super::syntax::{bare_name, part, word};
use super::{Code, FAULTY, Local, Power, Typed, pile_of};
use crate::ir::{Expr, LocalId, Type};

impl Code<'_, '_> {
    /// Gives the value of the last expression, unless `wanted` is a statement.
    pub fn block(&mut self, statements: &[syn::Stmt], wanted: Option<Type>) -> Typed {
        let mut steps = vec![];
        for (index, statement) in statements.iter().enumerate() {
            let rest = &statements[index + 1..];
            let last = match statement {
                syn::Stmt::Local(local) => self.binding(local, rest, wanted),
                syn::Stmt::Expr(expr, None) if rest.is_empty() && wanted != Some(Type::Unit) => {
                    match wanted {
                        Some(wanted) => (self.expect(expr, wanted), wanted),
                        None => self.expr(expr, None),
                    }
                }
                syn::Stmt::Expr(expr, _) => {
                    steps.push(self.step(expr));
                    continue;
                }
                other => self.unsupported(other),
            };
            steps.push(last.0);
            return (Expr::Seq(steps), last.1);
        }
        (Expr::Seq(steps), Type::Unit)
    }

    /// An expression whose value is thrown away.
    fn step(&mut self, expr: &syn::Expr) -> Expr {
        let (checked, kind) = self.expr(expr, Some(Type::Unit));
        let is_call = matches!(expr, syn::Expr::Call(_) | syn::Expr::MethodCall(_));
        if !is_call && !matches!(kind, Type::Unit | Type::Unknown) {
            self.error(part(expr), "this gives a value, but does nothing")
                .help("to set something, use a single `=`");
        }
        checked
    }

    fn binding(&mut self, local: &syn::Local, rest: &[syn::Stmt], wanted: Option<Type>) -> Typed {
        let Some(init) = local.init.as_ref().filter(|init| init.diverge.is_none()) else {
            return self.unsupported(local);
        };
        let (value, kind) = self.expr(&init.expr, None);
        if kind == Type::Unit {
            self.error(part(&init.expr), "this must give a value");
        }
        let kind = if kind == Type::None { Type::Object } else { kind };
        let (id, (body, result)) =
            self.with_local(&local.pat, kind, true, |code| code.block(rest, wanted));
        (Expr::bind(id, value, body), result)
    }

    pub fn with_local<T>(
        &mut self,
        pattern: &syn::Pat,
        kind: Type,
        is_variable: bool,
        check: impl FnOnce(&mut Self) -> T,
    ) -> (LocalId, T) {
        let name = match pattern {
            syn::Pat::Ident(name) if name.subpat.is_none() => word(&name.ident),
            syn::Pat::Wild(_) => String::new(),
            other => {
                self.error(part(other), "a plain name is needed here");
                String::new()
            }
        };
        let id = self.checker.new_local();
        self.context.locals.push(Local { name, id, kind, is_variable });
        let result = check(self);
        self.context.locals.pop();
        (id, result)
    }

    pub fn statement(&mut self, expr: &syn::Expr, hint: Option<Type>) -> Typed {
        match expr {
            syn::Expr::If(choice) => self.choice(choice, hint),
            syn::Expr::Block(block) if block.label.is_none() => {
                self.block(&block.block.stmts, hint)
            }
            syn::Expr::ForLoop(each) if each.label.is_none() => self.for_loop(each),
            syn::Expr::Assign(assign) if hint == Some(Type::Bool) => {
                self.error(part(&assign.eq_token), "a single `=` sets a value")
                    .help("to compare, use `==`");
                FAULTY
            }
            syn::Expr::Assign(assign) => {
                self.assign(&assign.left, |code, kind| code.expect(&assign.right, kind))
            }
            syn::Expr::Break(leave)
                if leave.expr.is_none() && leave.label.is_none() && self.loops > 0 =>
            {
                (Expr::Break, Type::Unit)
            }
            syn::Expr::Return(leave) if leave.expr.is_none() => {
                self.require(Power::Change, part(leave), "`return`");
                (Expr::op(Op::Return, []), Type::Unit)
            }
            _ => self.unsupported(expr),
        }
    }

    fn choice(&mut self, choice: &syn::ExprIf, hint: Option<Type>) -> Typed {
        let condition = self.expect(&choice.cond, Type::Bool);
        let hint = if choice.else_branch.is_none() { Some(Type::Unit) } else { hint };
        let before = self.points;
        let (then, first) = self.block(&choice.then_branch.stmts, hint);
        let most = std::mem::replace(&mut self.points, before);
        let (otherwise, second) = choice
            .else_branch
            .as_ref()
            .map_or((Expr::Nothing, Type::Unit), |branch| self.expr(&branch.1, hint));
        self.points = self.points.max(most);
        let kind = common(first, second).unwrap_or_else(|| {
            let (first, second) = (self.checker.type_name(first), self.checker.type_name(second));
            self.error(
                part(&choice.if_token),
                format!("one branch gives {first}, and the other {second}"),
            );
            Type::Unknown
        });
        (Expr::branch(condition, then, otherwise), kind)
    }

    /// Reads the target as an expression, and turns that into a write.
    pub fn assign(
        &mut self,
        target: &syn::Expr,
        value: impl FnOnce(&mut Self, Type) -> Expr,
    ) -> Typed {
        let (read, kind) = self.expr(target, None);
        let value = value(self, kind);
        let is_authors = |var: u32| {
            var > talekiln_engine::tables::Layout::RANDOM.0 && bare_name(target).is_some()
        };
        let write = match read {
            _ if kind == Type::Unknown => return FAULTY,
            Expr::Local(id)
                if self.context.locals.iter().any(|local| local.id == id && local.is_variable) =>
            {
                return (Expr::Assign(id, value.into()), Type::Unit);
            }
            Expr::Op(Op::Slot, slot, _) if self.context.may_fill_slots => {
                Expr::Op(Op::SetSlot, slot, vec![value])
            }
            Expr::Op(Op::Var, var, _) if is_authors(var) => Expr::Op(Op::SetVar, var, vec![value]),
            Expr::Op(Op::Property, property, mut owner) => {
                if !matches!(owner[0], Expr::Const(_)) {
                    self.warn_of_piles(property);
                }
                Expr::Op(Op::SetProperty, property, vec![owner.remove(0), value])
            }
            Expr::Op(Op::Flag, bit, mut owner) => {
                self.check_capable(&owner[0], bit, target);
                Expr::Op(Op::SetFlag, bit, vec![owner.remove(0), value])
            }
            other => {
                let help = match other {
                    Expr::Op(Op::Holder | Op::RoomOf, ..) => "use `thing.move_to(place)`",
                    Expr::Op(Op::Var, ..) => "award points with `score(5)`",
                    Expr::Op(Op::Not, ..) => {
                        "give the room a `dark` condition, and change what that tests"
                    }
                    Expr::Service(Service::NearestHeap, _) | Expr::Const(_) => {
                        "only variables, properties and states such as `open` change"
                    }
                    _ => "declare a variable in `[vars]`, or a property with `vars.NAME`",
                };
                self.error(part(target), "this cannot be set").help(help);
                return FAULTY;
            }
        };
        self.require(Power::Change, part(target), "setting this");
        (write, Type::Unit)
    }

    /// A rule for a whole kind is likely to think that it changes only one thing.
    fn warn_of_piles(&mut self, property: u32) {
        let world = &self.checker.world;
        let owners = world.properties[property as usize]
            .owners
            .iter()
            .map(|owner| &world.objects[owner.index()]);
        for pile in owners.filter(|owner| owner.heaps > 1) {
            self.checker
                .diagnostics
                .warning(
                    pile.span,
                    format!(
                        "all of `{}` share their properties, and a rule changes those",
                        pile.id
                    ),
                )
                .help("for each to have its own, write twins in place of `count`");
        }
    }

    fn check_capable(&mut self, owner: &Expr, bit: u32, target: &syn::Expr) {
        let flag = Flags::from_bits_retain(1 << bit);
        let Some(&(name, _, needs)) = FLAGS.iter().find(|known| known.1 == flag) else { return };
        if !self.is_library() {
            self.checker.world.has_actors |= flag == Flags::OBEDIENT;
            self.checker.world.set_flags |= flag;
        }
        if flag == Flags::PART {
            self.error(part(target), "`part` cannot be set")
                .help("a part comes loose when a rule moves it");
        } else if let Expr::Const(object) = pile_of(owner.clone())
            && !self.checker.traits(ObjectId(object as u16)).contains(needs)
        {
            let capability =
                super::builtins::TRAITS.iter().find(|one| one.1 == needs).map_or("", |one| one.0);
            self.error(part(target), format!("this cannot be `{name}`"))
                .help(format!("that needs the trait \"{capability}\""));
        }
    }
}
