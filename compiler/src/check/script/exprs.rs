//! Expressions: literals, names, fields and operators.

use std::ops::Range;

use syn::{BinOp, UnOp};
use talekiln_engine::tables::{Cell, Ending, Extras, Layout, ObjectId, Op, Service, Traits};

use super::builtins::{self, FIELDS, FLAGS, TRAITS, has_trait};
use super::syntax::{bare_name, part, word};
use super::{Code, FAULTY, Power, Typed, pile_of};
use crate::check::names::Name;
use crate::ir::{Expr, PropertyId, Type};
use crate::model::{DIRECTIONS, Text};

const WORLD_VALUES: [&str; 17] = [
    "player",
    "none",
    "actor",
    "here",
    "turns",
    "score",
    "top_score",
    "previous_room",
    "brevity",
    "won",
    "ended",
    "in_list",
    "game_title",
    "game_intro",
    "self",
    "shared",
    "player_name",
];

impl Code<'_, '_> {
    /// Checks an expression that must give `wanted`.
    pub fn expect(&mut self, expr: &syn::Expr, wanted: Type) -> Expr {
        let checked = self.expr(expr, Some(wanted));
        self.fit(checked, wanted, || part(expr))
    }

    pub fn fit(
        &mut self,
        (expr, found): Typed,
        wanted: Type,
        part: impl FnOnce() -> Range<usize>,
    ) -> Expr {
        if common(found, wanted).is_none() {
            let message = format!(
                "this is {}, but {} is needed here",
                self.checker.type_name(found),
                self.checker.type_name(wanted)
            );
            self.error(part(), message);
        }
        expr
    }

    /// `hint` is what the surroundings want, which gives a bare word of an enum its meaning.
    pub fn expr(&mut self, expr: &syn::Expr, hint: Option<Type>) -> Typed {
        match expr {
            syn::Expr::Lit(literal) => self.literal(&literal.lit, hint, 1),
            syn::Expr::Path(_) if let Some(name) = bare_name(expr) => {
                self.name(&name, hint, part(expr))
            }
            syn::Expr::Paren(inner) => self.expr(&inner.expr, hint),
            syn::Expr::Unary(unary) => match (&unary.op, &*unary.expr) {
                (UnOp::Not(_), inner) => (self.expect(inner, Type::Bool).negated(), Type::Bool),
                (UnOp::Neg(_), syn::Expr::Lit(literal))
                    if matches!(literal.lit, syn::Lit::Int(_)) =>
                {
                    self.literal(&literal.lit, None, -1)
                }
                (UnOp::Neg(_), inner) => (
                    Expr::op(Op::Subtract, [Expr::Const(0), self.expect(inner, Type::Number)]),
                    Type::Number,
                ),
                _ => self.unsupported(expr),
            },
            syn::Expr::Binary(binary) => self.binary(binary),
            syn::Expr::Field(field) if let syn::Member::Named(name) = &field.member => {
                self.field(&field.base, name)
            }
            syn::Expr::Call(call) => self.call(call),
            syn::Expr::MethodCall(call) => self.method(call),
            _ => self.statement(expr, hint),
        }
    }

    pub fn unsupported(&mut self, node: &impl syn::spanned::Spanned) -> Typed {
        self.error(part(node), "rules do not have this piece of Rust").help("they have `if`, `for`, `let`, assignment, calls, comparisons and whole-number arithmetic");
        FAULTY
    }

    fn literal(&mut self, literal: &syn::Lit, hint: Option<Type>, sign: i64) -> Typed {
        match literal {
            syn::Lit::Bool(truth) => (Expr::Const(truth.value.into()), Type::Bool),
            syn::Lit::Int(number) if number.suffix().is_empty() => {
                let value = number
                    .base10_parse::<i64>()
                    .ok()
                    .and_then(|number| i32::try_from(number * sign).ok());
                if value.is_none() {
                    self.error(
                        part(number),
                        format!("numbers run from {} to {}", i32::MIN, i32::MAX),
                    );
                }
                (Expr::Const(value.unwrap_or(0)), Type::Number)
            }
            syn::Lit::Str(text) if matches!(hint, Some(Type::Enum(_))) => {
                self.name(&text.value(), hint, part(text))
            }
            syn::Lit::Str(text) => {
                let text = Text { value: text.value(), span: self.place(part(text)) };
                (self.checker.text_value(&text), Type::Text)
            }
            _ => {
                self.error(
                    part(literal),
                    "a value here is a whole number, true, false, or a text in double quotes",
                );
                FAULTY
            }
        }
    }

    /// What the author's id means. The library never sees those.
    pub fn id(&self, name: &str) -> Option<Name> {
        let is_local = self.context.locals.iter().any(|local| local.name == name);
        let own = if self.is_library() { None } else { self.checker.name(name) };
        own.or_else(|| self.checker.library_names.get(name).map(|&define| Name::Define(define)))
            .filter(|_| !is_local)
    }

    pub fn name(&mut self, name: &str, hint: Option<Type>, part: Range<usize>) -> Typed {
        if let Some(local) = self.context.locals.iter().rfind(|local| local.name == name) {
            return (Expr::Local(local.id), local.kind);
        }
        if let Some(slot) = self.context.slots.iter().find(|slot| name.chars().eq([slot.letter])) {
            return (Expr::slot(slot.index), slot.kind);
        }
        let choices = if let Some(Type::Enum(id)) = hint {
            self.checker.world.enums[id.0].clone()
        } else {
            vec![]
        };
        if let (Some(kind), true) = (hint, choices.iter().any(|choice| choice == name)) {
            return (Expr::Literal(name.to_owned()), kind);
        }
        if let Some(message) = self.verb_message(name) {
            return (message, Type::Unit);
        }
        match self.id(name) {
            Some(Name::Object(pile)) if self.checker.traits(pile).contains(Traits::PILE) => {
                (Expr::Service(Service::NearestHeap, vec![Expr::object(pile)]), Type::Object)
            }
            Some(Name::Object(object)) => (Expr::object(object), Type::Object),
            Some(Name::Var(var)) => (Expr::var(var), self.checker.world.vars[var.index()].kind),
            Some(Name::Define(define)) => self.call_define(define, &[], part),
            Some(other) => {
                let help = match other {
                    Name::Timer(_) => format!(
                        "use `{name}.start(3)`, `{name}.stop()`, `{name}.running` or `{name}.left`"
                    ),
                    Name::Scene(_) => format!("start it with `goto({name})`"),
                    Name::Native(_) => format!("call it: `{name}(…)`"),
                    _ => format!(
                        "test for it with `thing.is({name})`, or loop with `for thing in {name}`"
                    ),
                };
                self.error(
                    part,
                    format!("`{name}` is {}, not a value", self.checker.describe(other)),
                )
                .help(help);
                FAULTY
            }
            None => {
                self.world_value(name).unwrap_or_else(|| self.unknown_name(name, choices, part))
            }
        }
    }

    fn unknown_name(&mut self, name: &str, choices: Vec<String>, part: Range<usize>) -> Typed {
        if let &[b'A'..=b'Z'] = name.as_bytes() {
            self.error(part, format!("there is no slot `{name}` here"))
                .help(format!("name it in the trigger, as in \"get {name}\""));
            return FAULTY;
        }
        let (span, checker) = (self.place(part), &mut *self.checker);
        if choices.is_empty() {
            let locals = self.context.locals.iter().map(|local| local.name.as_str());
            let known = checker
                .names
                .keys()
                .map(String::as_str)
                .chain(locals)
                .chain(WORLD_VALUES)
                .chain(DIRECTIONS);
            checker.diagnostics.unknown(span, "id", name, known);
        } else {
            checker
                .diagnostics
                .unknown(span, "choice", name, &choices)
                .or_help(format!("use one of {}", choices.join(", ")));
        }
        FAULTY
    }

    fn world_value(&mut self, name: &str) -> Option<Typed> {
        let cell = |cell: Cell| Expr::Op(Op::Cell, cell as u32, vec![]);
        let player = Expr::object(ObjectId::PLAYER);
        Some(match name {
            "player" => (player, Type::Object),
            "none" => (Expr::Const(0), Type::None),
            "actor" => (Expr::op(Op::Actor, []), Type::Object),
            "here" => (Expr::op(Op::RoomOf, [player]), Type::Object),
            "self" => (Expr::object(self.context.this?), Type::Object),
            "turns" => (Expr::var(Layout::TURNS), Type::Number),
            "score" => (Expr::var(Layout::SCORE), Type::Number),
            "top_score" => (Expr::TopScore, Type::Number),
            "previous_room" => (cell(Cell::PreviousRoom), Type::Object),
            "it_means" => (cell(Cell::It), Type::Object),
            "him_means" => (cell(Cell::Him), Type::Object),
            "her_means" => (cell(Cell::Her), Type::Object),
            "brevity" => (cell(Cell::Brief), Type::Number),
            "won" => (cell(Cell::Ending).equals(Expr::Const(Ending::Won as i32)), Type::Bool),
            "ended" => (cell(Cell::Ending).negated().negated(), Type::Bool),
            "has_rooms" => (Expr::Const(self.checker.world.has_rooms.into()), Type::Bool),
            "in_scene" if !self.checker.world.has_rooms => (Expr::TRUE, Type::Bool),
            "in_scene" if !self.checker.world.extras.contains(Extras::SCENES) => {
                (Expr::FALSE, Type::Bool)
            }
            "in_scene" => (cell(Cell::Scene).negated().negated(), Type::Bool),
            // The Treaty of Babel has catalogues search a game's file for this, so it is never packed.
            "game_ifid" => match self.checker.game.ifid.clone() {
                Some(ifid) => (
                    Expr::op(
                        Op::Run,
                        [Expr::Seq(vec![
                            Expr::op(Op::Paragraph, []),
                            Expr::Literal(format!("UUID://{ifid}//")),
                        ])],
                    ),
                    Type::Unit,
                ),
                None => (Expr::Nothing, Type::Unit),
            },
            "shared" => (Expr::Const((self.checker.world.seats > 0).into()), Type::Bool),
            "is_guest" if self.checker.world.seats == 0 => (Expr::FALSE, Type::Bool),
            "is_guest" => (Expr::Service(Service::IsGuest, vec![]), Type::Bool),
            "player_name" if self.checker.world.seats == 0 => {
                (Expr::op(Op::PrintName, [player]), Type::Unit)
            }
            "player_name" => (Expr::Service(Service::PlayerName, vec![]), Type::Unit),
            "in_list" => (Expr::op(Op::InList, []), Type::Bool),
            "game_title" | "game_intro" if self.context.key.starts_with("game_") => {
                (Expr::Nothing, Type::Unit)
            }
            "game_title" | "game_intro" => {
                let game = &self.checker.game;
                let text =
                    if name == "game_title" { game.title.clone() } else { game.intro.clone() };
                (
                    self.checker
                        .optional_text(&text, super::Context::with_slots(name.to_owned(), vec![]))
                        .expr,
                    Type::Unit,
                )
            }
            _ => (
                Expr::Const(DIRECTIONS.iter().position(|&direction| direction == name)? as i32 + 1),
                Type::Direction,
            ),
        })
    }

    /// The author's property of this name, unless the owner is known not to have it.
    pub fn property(&self, owner: &Expr, name: &str) -> Option<(PropertyId, Type)> {
        let &(property, kind) = self.checker.properties.get(name).filter(|_| !self.is_library())?;
        let owners = &self.checker.world.properties[property.0].owners;
        let lacks_it = matches!(pile_of(owner.clone()), Expr::Const(owner) if owners.binary_search(&ObjectId(owner as u16)).is_err());
        (!lacks_it).then_some((property, kind))
    }

    fn field(&mut self, base: &syn::Expr, field: &syn::Ident) -> Typed {
        let name = word(field);
        if let Some(Name::Timer(due)) = bare_name(base).and_then(|base| self.id(&base)) {
            let left = Expr::op(Op::Subtract, [Expr::var(due), Expr::var(Layout::TURNS)]);
            return match name.as_str() {
                "running" => (Expr::var(due).negated().negated(), Type::Bool),
                "left" => (
                    Expr::op(Op::Greater, [Expr::var(due), Expr::var(Layout::TURNS)]).and(left),
                    Type::Number,
                ),
                _ => self.unknown(field, "timer field", ["running", "left"]),
            };
        }
        let builtin = builtins::find(FIELDS, &name);
        let owner = self.expect(base, builtin.map_or(Type::Object, |builtin| builtin.takes[0]));
        if let Some((property, kind)) = self.property(&owner, &name) {
            (Expr::Op(Op::Property, property.0 as u32, vec![pile_of(owner)]), kind)
        } else if name == "count" && matches!(owner, Expr::Service(Service::NearestHeap, _)) {
            // The nearest heap is offstage only when none is left in play.
            (Expr::op(Op::Holder, [owner.clone()]).and(Expr::op(Op::Amount, [owner])), Type::Number)
        } else if let Some(builtin) = builtin {
            ((builtin.build)(vec![owner]), builtin.gives)
        } else if let Some(test) = state_or_trait(&name, owner) {
            (test, Type::Bool)
        } else if name == "name" {
            self.error(part(field), "there is no property `name`")
                .help("a text prints it with `{lamp}`, `{the lamp}` or `{a lamp}`");
            FAULTY
        } else if self.checker.properties.contains_key(&name) {
            self.error(part(field), format!("this has no property `{name}`"))
                .help(format!("give it one with `vars.{name} = …`"));
            FAULTY
        } else if builtins::find(builtins::METHODS, &name).is_some() {
            self.error(part(field), format!("`{name}` is a method"))
                .help(format!("call it: `.{name}(…)`"));
            FAULTY
        } else {
            let stock = builtins::names(FIELDS)
                .chain(FLAGS.map(|flag| flag.0))
                .chain(TRAITS.map(|one| one.0));
            let known: Vec<_> =
                self.checker.properties.keys().cloned().chain(stock.map(str::to_owned)).collect();
            self.unknown(field, "property", known)
        }
    }

    pub fn unknown<S: AsRef<str>>(
        &mut self,
        name: &syn::Ident,
        what: &str,
        known: impl IntoIterator<Item = S>,
    ) -> Typed {
        let span = self.place(part(name));
        self.checker.diagnostics.unknown(span, what, &word(name), known);
        FAULTY
    }

    fn binary(&mut self, binary: &syn::ExprBinary) -> Typed {
        let mut both = |kind| [self.expect(&binary.left, kind), self.expect(&binary.right, kind)];
        let test = match binary.op {
            BinOp::And(_) | BinOp::Or(_) => {
                let [left, right] = both(Type::Bool);
                if matches!(binary.op, BinOp::And(_)) { left.and(right) } else { left.or(right) }
            }
            BinOp::Lt(_) => Expr::op(Op::Less, both(Type::Number)),
            BinOp::Gt(_) => Expr::op(Op::Greater, both(Type::Number)),
            BinOp::Le(_) => Expr::op(Op::Greater, both(Type::Number)).negated(),
            BinOp::Ge(_) => Expr::op(Op::Less, both(Type::Number)).negated(),
            BinOp::Eq(_) => self.equality(&binary.left, &binary.right),
            BinOp::Ne(_) => self.equality(&binary.left, &binary.right).negated(),
            _ => {
                let Some((combine, assigns)) = arithmetic(&binary.op) else {
                    return self.unsupported(&binary.op);
                };
                let value = combine(both(Type::Number).into());
                return if assigns {
                    self.assign(&binary.left, |_, _| value)
                } else {
                    (value, Type::Number)
                };
            }
        };
        (test, Type::Bool)
    }

    fn equality(&mut self, left: &syn::Expr, right: &syn::Expr) -> Expr {
        // In `warm == moll.mood`, the right side says what the left means.
        let is_choice = bare_name(left).is_some_and(|name| {
            self.checker.world.enums.iter().any(|choices| choices.contains(&name))
        });
        let (first, second) =
            if is_choice && self.id(&bare_name(left).unwrap_or_default()).is_none() {
                (right, left)
            } else {
                (left, right)
            };
        let (one, kind) = self.expr(first, None);
        if matches!(kind, Type::Typed | Type::Unit) {
            self.error(part(first), format!("{} cannot be compared", self.checker.type_name(kind)))
                .help("for typed text, use `T.mentions(\"word\")`");
            return Expr::Nothing;
        }
        let other = self.expect(second, kind);
        // The library tells one heap from another, except when it tries a key.
        let is_key = |side: &Expr| matches!(side, Expr::Service(Service::NearestHeap, _));
        if kind == Type::Object && (!self.is_library() || is_key(&one) || is_key(&other)) {
            self.checker.same_object(one, other)
        } else {
            one.equals(other)
        }
    }

    pub fn verb_message(&mut self, name: &str) -> Option<Expr> {
        let verb = self.context.verb.filter(|_| self.power >= Power::Change)?;
        let text = self.checker.verbs.list[verb.index()].keys.messages.get(name)?.clone();
        let context = super::Context { locals: vec![], ..self.context.clone() };
        Some(self.checker.text(&text, context).expr)
    }
}

pub fn state_or_trait(name: &str, object: Expr) -> Option<Expr> {
    match FLAGS.iter().find(|flag| flag.0 == name) {
        Some(flag) => Some(Expr::Op(Op::Flag, flag.1.bits().trailing_zeros(), vec![object])),
        None => Some(has_trait(object, TRAITS.iter().find(|one| one.0 == name)?.1)),
    }
}

/// The type that two have in common.
pub fn common(one: Type, other: Type) -> Option<Type> {
    match (one, other) {
        (Type::Unknown, _) | (_, Type::Unknown) => Some(Type::Unknown),
        (Type::None, kind @ (Type::Object | Type::Direction))
        | (kind @ (Type::Object | Type::Direction), Type::None) => Some(kind),
        _ => (one == other).then_some(one),
    }
}

type Combine = fn(Vec<Expr>) -> Expr;

/// How an operator combines two numbers, and whether it then assigns the result.
fn arithmetic(op: &BinOp) -> Option<(Combine, bool)> {
    let combine: Combine = match op {
        BinOp::Add(_) | BinOp::AddAssign(_) => |both| Expr::Op(Op::Add, 0, both),
        BinOp::Sub(_) | BinOp::SubAssign(_) => |both| Expr::Op(Op::Subtract, 0, both),
        BinOp::Mul(_) | BinOp::MulAssign(_) => |both| Expr::Op(Op::Multiply, 0, both),
        BinOp::Div(_) | BinOp::DivAssign(_) => |both| Expr::Service(Service::Divide, both),
        BinOp::Rem(_) | BinOp::RemAssign(_) => |both| Expr::Service(Service::Remainder, both),
        _ => return None,
    };
    Some((
        combine,
        !matches!(
            op,
            BinOp::Add(_) | BinOp::Sub(_) | BinOp::Mul(_) | BinOp::Div(_) | BinOp::Rem(_)
        ),
    ))
}
