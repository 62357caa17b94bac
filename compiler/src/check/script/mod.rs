//! Type-checks rule text and templates.

mod builtins;
mod calls;
mod exprs;
mod loops;
mod statements;
mod syntax;
mod template;

use std::ops::Range;

use talekiln_engine::tables::{ActionId, Extras, Layout, ObjectId, Op, Service, Traits};

pub use syntax::Syntax;

use super::Checker;
use crate::diagnostics::Diagnostic;
use crate::ir::{Expr, LocalId, Script, SetId, Type};
use crate::model::Text;
use crate::sources::Span;

/// What a piece of code is allowed to do.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Power {
    Ask,
    Speak,
    Change,
    /// Change things, and decide how the action ends.
    Decide,
}

/// The letter by which code knows one of the action's slots.
#[derive(Clone, Copy)]
pub struct SlotName {
    pub letter: char,
    pub index: usize,
    pub kind: Type,
    /// The kind that the trigger narrows it to.
    pub set: Option<SetId>,
}

impl SlotName {
    pub fn is_like(&self, other: &Self) -> bool {
        (self.letter, self.index, self.kind) == (other.letter, other.index, other.kind)
    }
}

#[derive(Clone)]
struct Local {
    name: String,
    id: LocalId,
    kind: Type,
    is_variable: bool,
}

/// What a piece of code can name, and what it belongs to.
#[derive(Clone, Default)]
pub struct Context {
    /// Names its hidden variables in saves.
    key: String,
    slots: Vec<SlotName>,
    locals: Vec<Local>,
    /// What `self` means.
    this: Option<ObjectId>,
    /// The verb whose messages it can say.
    verb: Option<ActionId>,
    may_decide: bool,
    may_fill_slots: bool,
    /// How many definitions are being checked around it.
    nesting: usize,
}

impl Context {
    pub fn about(this: ObjectId, key: String) -> Self {
        Self { key, this: Some(this), ..Self::default() }
    }

    pub fn with_slots(key: String, slots: Vec<SlotName>) -> Self {
        Self { key, slots, ..Self::default() }
    }

    pub fn of_rule(key: String, slots: Vec<SlotName>, may_decide: bool) -> Self {
        Self { key, slots, may_decide, ..Self::default() }
    }

    pub fn of_verb(verb: ActionId, id: &str, slots: Vec<SlotName>) -> Self {
        Self { verb: Some(verb), ..Self::of_rule(format!("verb {id}"), slots, true) }
    }

    pub fn of_define(id: &str, parameters: &[(String, LocalId, Type)], nesting: usize) -> Self {
        let locals = parameters.iter().map(|(name, id, kind)| Local {
            name: name.clone(),
            id: *id,
            kind: *kind,
            is_variable: false,
        });
        Self {
            key: id.to_owned(),
            locals: locals.collect(),
            may_decide: true,
            nesting,
            ..Self::default()
        }
    }

    pub fn preparing(self) -> Self {
        Self { may_fill_slots: true, ..self }
    }
}

type Typed = (Expr, Type);

/// What stands in for code whose fault has been reported.
const FAULTY: Typed = (Expr::Nothing, Type::Unknown);

/// The checker at work on one TOML string.
struct Code<'c, 'a> {
    checker: &'c mut Checker<'a>,
    context: Context,
    power: Power,
    string: Span,
    /// Where the part being checked starts in the string's value.
    offset: usize,
    /// The most points that one run can award.
    points: i32,
    loops: usize,
}

impl<'a> Checker<'a> {
    fn script<T>(
        &mut self,
        text: &Text,
        context: Context,
        power: Power,
        check: impl FnOnce(&mut Code<'_, 'a>) -> (Expr, T),
    ) -> (Script, T) {
        let mut code = Code {
            checker: self,
            context,
            power,
            string: text.span,
            offset: 0,
            points: 0,
            loops: 0,
        };
        let (expr, result) = check(&mut code);
        self.world.top_score = code.points.saturating_add(code.checker.world.top_score);
        (Script { expr, span: text.span }, result)
    }

    pub(super) fn condition(&mut self, text: &Text, context: Context) -> Script {
        self.script(text, context, Power::Ask, |code| (code.whole(text, Some(Type::Bool)).0, ())).0
    }

    /// A room's `dark`, which is asked whenever the engine needs to and so must be steady.
    pub(super) fn darkness(&mut self, text: &Text, context: Context) -> Script {
        let script = self.condition(text, context);
        let is_unsteady = self.world.depends_on(&script.expr, |expr| {
            use Service::{IsListed, Knows, NextSeen, NextSeenInOrder, Random};
            matches!(
                expr,
                Expr::Op(Op::Sees | Op::Horizon | Op::Actor, ..)
                    | Expr::Service(Random | Knows | IsListed | NextSeen | NextSeenInOrder, _)
            )
        });
        if is_unsteady {
            self.error(
                text.span,
                "`dark` cannot depend on chance, on who is acting or on what is seen",
            )
            .help("set a variable in a rule, and test that");
        }
        script
    }

    pub(super) fn value(&mut self, text: &Text, context: Context) -> (Script, Type) {
        self.script(text, context, Power::Ask, |code| code.whole(text, None))
    }

    pub(super) fn statements(&mut self, text: &Text, context: Context) -> Script {
        let power = if context.may_decide { Power::Decide } else { Power::Change };
        self.script(text, context, power, |code| (code.whole(text, Some(Type::Unit)).0, ())).0
    }

    pub(super) fn text(&mut self, text: &Text, context: Context) -> Script {
        self.script(text, context, Power::Speak, |code| (code.template(text, 0), ())).0
    }

    pub(super) fn optional_text(&mut self, text: &Option<Text>, context: Context) -> Script {
        text.as_ref().map_or_default(|text| self.text(text, context))
    }

    /// Code that does `command` in place of the current action.
    pub(super) fn handover(&mut self, command: &Text, context: Context) -> Script {
        self.script(command, context, Power::Decide, |code| {
            (code.command(Op::ActInstead, command), ())
        })
        .0
    }

    /// A test of whether something has happened, and a statement that marks it. In a rule about a
    /// kind, it happens once for each member.
    pub(super) fn once(&mut self, context: &Context, purpose: &str) -> (Expr, Expr) {
        match context.slots.iter().find_map(|slot| Some((slot.index, slot.set?))) {
            Some((slot, set)) => {
                let flag = self.hidden_property(&context.key, purpose, set).0 as u32;
                (
                    Expr::Op(Op::Property, flag, vec![Expr::slot(slot)]),
                    Expr::Op(Op::SetProperty, flag, vec![Expr::slot(slot), Expr::TRUE]),
                )
            }
            None => {
                let flag = self.hidden_var(&context.key, purpose, Type::Bool);
                (Expr::var(flag), Expr::set_var(flag, Expr::TRUE))
            }
        }
    }

    /// Code that awards points once, and what it adds to the top score.
    pub(super) fn award(&mut self, context: &Context, points: i32) -> (Expr, i32) {
        let (awarded, mark) = self.once(context, "points");
        let add = Expr::set_var(Layout::SCORE, Expr::var(Layout::SCORE).plus(Expr::Const(points)));
        let tell = self.library_call("scored", vec![Expr::Const(points)]).line();
        let times = context
            .slots
            .iter()
            .find_map(|slot| slot.set)
            .map_or(1, |set| self.world.sets[set.0].len() as i32);
        (
            Expr::when(awarded.negated(), Expr::Seq(vec![mark, add, tell])),
            points.max(0).saturating_mul(times),
        )
    }

    /// Two heaps of one pile count as the same thing.
    pub(super) fn same_object(&self, left: Expr, right: Expr) -> Expr {
        let is_single = |side: &Expr| matches!(side, Expr::Const(object) if !self.traits(ObjectId(*object as u16)).contains(Traits::PILE));
        if !self.world.extras.contains(Extras::PILES) || is_single(&left) || is_single(&right) {
            return left.equals(right);
        }
        let original = |side| match pile_of(side) {
            constant @ Expr::Const(_) => constant,
            heap => Expr::Service(Service::Original, vec![heap]),
        };
        original(left).equals(original(right))
    }
}

/// For a pile's id, the pile itself rather than its nearest heap.
fn pile_of(expr: Expr) -> Expr {
    match expr {
        Expr::Service(Service::NearestHeap, mut pile) => pile.remove(0),
        other => other,
    }
}

impl Code<'_, '_> {
    /// The place of part of the code being checked.
    fn place(&self, part: Range<usize>) -> Span {
        self.checker.sources.inside(self.string, self.offset + part.start..self.offset + part.end)
    }

    fn error(&mut self, part: Range<usize>, message: impl Into<String>) -> &mut Diagnostic {
        let span = self.place(part);
        self.checker.error(span, message)
    }

    fn is_library(&self) -> bool {
        self.checker.is_library(self.string)
    }

    /// Checks a part that starts `offset` bytes further into the string.
    fn within<T>(&mut self, offset: usize, check: impl FnOnce(&mut Self) -> T) -> T {
        self.offset += offset;
        let result = check(self);
        self.offset -= offset;
        result
    }

    /// Checks rule text that should give `wanted`.
    fn whole(&mut self, text: &str, wanted: Option<Type>) -> Typed {
        let statements = match self.checker.syntax.parse(text) {
            Ok(statements) => statements,
            Err(fault) => {
                let error = self.error(fault.part, fault.message);
                if let Some(help) = fault.help {
                    error.help(help);
                }
                return FAULTY;
            }
        };
        let (expr, kind) = self.block(&statements, wanted);
        if kind == Type::Unit && wanted != Some(Type::Unit) && self.power == Power::Ask {
            self.error(0..text.len(), "this must give a value")
                .help("it should not be empty, or end in `;`");
            return FAULTY;
        }
        (expr, kind)
    }

    fn require(&mut self, power: Power, part: Range<usize>, what: &str) {
        let help = match self.power {
            _ if power <= self.power => return,
            Power::Ask => "a condition or a value can only look at the world",
            Power::Speak => "a text can only print; change things in a rule's `do`",
            _ => "only a `before` or `instead` rule, or a verb, can end an action",
        };
        self.error(part, format!("{what} is not allowed here")).help(help);
    }
}
