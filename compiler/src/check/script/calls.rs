//! Calls of functions, methods and definitions, and commands inside rules.

use std::ops::Range;

use talekiln_engine::tables::{Ending, Layout, Op, SLOTS, Service, SlotKind, Traits, VarId};

use super::builtins::{self, Builtin, FLAGS, FUNCTIONS, METHODS, TRAITS};
use super::exprs::{common, state_or_trait};
use super::syntax::{self, bare_name, part, word};
use super::{Code, FAULTY, Power, Typed, pile_of};
use crate::check::commands::split_actor;
use crate::check::names::Name;
use crate::check::patterns::Need;
use crate::diagnostics::Diagnostics;
use crate::english;
use crate::ir::{DefineId, Expr, Type};
use crate::model::Text;

/// The functions whose arguments are more than plain values.
const SPECIAL: [&str; 14] = [
    "say", "print", "refuse", "win", "lose", "score", "act", "first", "instead", "min", "max",
    "offers", "goto", "inform",
];

impl Code<'_, '_> {
    pub fn call(&mut self, call: &syn::ExprCall) -> Typed {
        let (Some(name), arguments) = (bare_name(&call.func), call.args.iter().collect::<Vec<_>>())
        else {
            return self.unsupported(&call.func);
        };
        let at = part(&call.func);
        match self.id(&name) {
            Some(Name::Define(define)) => self.call_define(define, &arguments, at),
            Some(Name::Native(index)) => {
                let native = self.checker.world.natives[index].clone();
                self.require(
                    if native.gives == Type::Unit { Power::Change } else { Power::Ask },
                    at.clone(),
                    &format!("`{name}`"),
                );
                let arguments = self.arguments(&name, &native.takes, &arguments, at);
                (Expr::Op(Op::Native, index as u32, arguments), native.gives)
            }
            _ if SPECIAL.contains(&name.as_str()) => self.special(&name, &arguments, at),
            _ if let Some(builtin) = builtins::find(FUNCTIONS, &name) => {
                self.call_builtin(builtin, &arguments, at)
            }
            _ => {
                let (span, checker) = (self.place(at), &mut *self.checker);
                let own = checker
                    .names
                    .iter()
                    .filter(|name| matches!(name.1.value, Name::Define(_) | Name::Native(_)));
                let known = own
                    .map(|name| name.0.as_str())
                    .chain(SPECIAL)
                    .chain(builtins::names(FUNCTIONS).map(|name| -> &str { name }));
                checker.diagnostics.unknown(span, "function", &name, known);
                FAULTY
            }
        }
    }

    fn arguments(
        &mut self,
        name: &str,
        takes: &[Type],
        given: &[&syn::Expr],
        at: Range<usize>,
    ) -> Vec<Expr> {
        if takes.len() != given.len() {
            let types: Vec<_> = takes.iter().map(|&kind| self.checker.type_name(kind)).collect();
            let wanted =
                if types.is_empty() { "nothing".to_owned() } else { types.join(", then ") };
            self.error(at, format!("`{name}` takes {wanted}"));
            return vec![Expr::Nothing; takes.len()];
        }
        given.iter().zip(takes).map(|(argument, &kind)| self.expect(argument, kind)).collect()
    }

    pub fn call_builtin(
        &mut self,
        builtin: &Builtin,
        given: &[&syn::Expr],
        at: Range<usize>,
    ) -> Typed {
        self.require(builtin.power, at.clone(), &format!("`{}`", builtin.name));
        ((builtin.build)(self.arguments(builtin.name, builtin.takes, given, at)), builtin.gives)
    }

    pub fn call_define(
        &mut self,
        define: DefineId,
        given: &[&syn::Expr],
        at: Range<usize>,
    ) -> Typed {
        let Some(signature) =
            self.checker.signature(define, self.place(at.clone()), self.context.nesting)
        else {
            return FAULTY;
        };
        let name = self.checker.defines[define.0].id.value.clone();
        // A text may call a procedure, which is how it describes a room.
        self.require(signature.power.min(Power::Speak), at.clone(), &format!("`{name}`"));
        (Expr::Call(define, self.arguments(&name, &signature.takes, given, at)), signature.gives)
    }

    fn special(&mut self, name: &str, given: &[&syn::Expr], at: Range<usize>) -> Typed {
        let power = match name {
            "min" | "max" | "offers" => Power::Ask,
            "say" | "print" => Power::Speak,
            "refuse" | "first" | "instead" => Power::Decide,
            _ => Power::Change,
        };
        self.require(power, at.clone(), &format!("`{name}`"));
        let end = |ending: Ending| {
            [Expr::op(Op::End, [Expr::Const(ending as i32)]), Expr::op(Op::Paragraph, [])]
        };
        let steps = match (name, given) {
            ("print", [text]) => {
                // Unlike a whole line, a piece of one keeps the spaces at its ends.
                let written = syntax::string(text).map_or_default(syn::LitStr::value);
                let space =
                    |is_there: bool| if is_there { Expr::op(Op::Space, []) } else { Expr::Nothing };
                vec![
                    space(written.starts_with(' ')),
                    self.printed(text),
                    space(written.ends_with(' ')),
                ]
            }
            ("inform", [audience, text]) => {
                let (audience, text) = (self.expect(audience, Type::Object), self.printed(text));
                let reply = self.checker.new_local();
                let send = Expr::Service(Service::SendMail, vec![audience, Expr::Local(reply)]);
                let mail = Expr::bind(
                    reply,
                    Expr::Service(Service::BeginMail, vec![]),
                    Expr::Seq(vec![text, send]),
                );
                vec![Expr::when(Expr::Const(self.checker.world.seats.into()), mail)]
            }
            ("say", [text]) => vec![self.printed(text).line()],
            ("refuse" | "win" | "lose", [] | [_]) => {
                let text = given.first().map(|text| self.printed(text).line());
                match name {
                    "refuse" => text.into_iter().chain([Expr::op(Op::Refuse, [])]).collect(),
                    _ => end(if name == "win" { Ending::Won } else { Ending::Lost })
                        .into_iter()
                        .chain(text)
                        .collect(),
                }
            }
            ("score", [points]) if let Expr::Const(points) = self.expect(points, Type::Number) => {
                let (award, most) = self.checker.award(&self.context, points);
                self.points = self.points.saturating_add(most);
                vec![award]
            }
            ("act" | "first" | "instead", [command])
                if let Some(command) = syntax::string(command) =>
            {
                let op = [("act", Op::Act), ("first", Op::ActFirst)]
                    .iter()
                    .find(|op| op.0 == name)
                    .map_or(Op::ActInstead, |op| op.1);
                let range = part(command);
                let command = Text { value: command.value(), span: self.place(range) };
                return (
                    self.command(op, &command),
                    if op == Op::Act { Type::Bool } else { Type::Unit },
                );
            }
            ("goto", [scene]) if let Some(value) = bare_name(scene) => {
                let scene = Text { value, span: self.place(part(scene)) };
                vec![self.checker.goto(Some(&scene).filter(|scene| scene.value != "none"))]
            }
            ("offers", [verb]) if let Some(verb) = syntax::string(verb) => {
                let verbs = &self.checker.verbs.list;
                let is_offered = self
                    .checker
                    .world
                    .patterns
                    .iter()
                    .any(|pattern| verbs[pattern.action.index()].id.value == verb.value());
                return (Expr::Const(is_offered.into()), Type::Bool);
            }
            ("min" | "max", _) => {
                let [one, other] = [self.checker.new_local(), self.checker.new_local()];
                let mut both = self.arguments(name, &[Type::Number; 2], given, at);
                let first_wins = Expr::op(
                    if name == "min" { Op::Less } else { Op::Greater },
                    [Expr::Local(one), Expr::Local(other)],
                );
                let choice = Expr::branch(first_wins, Expr::Local(one), Expr::Local(other));
                return (
                    Expr::bind(one, both.remove(0), Expr::bind(other, both.remove(0), choice)),
                    Type::Number,
                );
            }
            _ => {
                let wanted = match name {
                    "score" => "a plain number, so that the top score can be worked out",
                    "act" | "first" | "instead" => "a command in double quotes",
                    "inform" => "a room or another player, then a text in double quotes",
                    "goto" => "the id of a scene, or `none`",
                    _ => "one text in double quotes; put values inside it, as in \"{rings}\"",
                };
                self.error(at, format!("`{name}` takes {wanted}"));
                return FAULTY;
            }
        };
        (Expr::Seq(steps), Type::Unit)
    }

    /// Prints a template, a message or a value.
    fn printed(&mut self, text: &syn::Expr) -> Expr {
        let Some(string) = syntax::string(text) else {
            let value = self.expr(text, None);
            return self.print_value(value);
        };
        let outer = std::mem::replace(&mut self.power, Power::Speak);
        let quote = string.token().to_string().find('"').unwrap_or(0);
        let expr = self.template(&string.value(), part(string).start + quote + 1);
        self.power = outer;
        expr
    }

    /// An action, written as a player would type it but with values in its slots.
    pub fn command(&mut self, op: Op, command: &Text) -> Expr {
        let (context, string) = (self.context.clone(), self.string);
        let mut value_of = |checker: &mut crate::check::Checker, need: Need, word: &str| {
            // Each word is tried in several slots, so its faults are not the last word on it.
            let reported = std::mem::replace(checker.diagnostics, Diagnostics::for_trial());
            let mut code = Code {
                checker,
                context: context.clone(),
                power: Power::Ask,
                string,
                offset: 0,
                points: 0,
                loops: 0,
            };
            let (value, kind) = code.whole(word, None);
            let is_sound = std::mem::replace(checker.diagnostics, reported).errors() == 0;
            let traits = if let Expr::Const(object) = value.last() {
                Some(checker.traits(talekiln_engine::ObjectId(*object as u16)))
            } else {
                None
            };
            let suits = match need {
                Need::Door => traits.is_some_and(|traits| traits.contains(Traits::DOOR)),
                _ if kind != Type::Object => true,
                _ => traits.is_none_or(|traits| {
                    traits.contains(Traits::ROOM) == (need.kind() == SlotKind::Room)
                }),
            };
            (is_sound && suits && common(kind, need.value_type()).is_some()).then_some(value)
        };
        let Some(found) = self.checker.match_call(context.verb, command, &mut value_of) else {
            return Expr::Nothing;
        };
        let actor = match split_actor(command).0 {
            Some(actor) => {
                self.checker.world.has_actors |= !["player", "actor"].contains(&actor);
                value_of(self.checker, Need::Seen, actor).unwrap_or_else(|| {
                    self.checker.diagnostics.unknown(
                        command.span,
                        "person",
                        actor,
                        self.checker.names.keys(),
                    );
                    Expr::Nothing
                })
            }
            None => Expr::op(Op::Actor, []),
        };
        if self.context.verb == Some(found.action)
            && self.checker.verbs.list[found.action.index()].keys.means.is_some()
        {
            self.checker.error(command.span, "a verb cannot mean itself");
        }
        let verb = &self.checker.verbs.list[found.action.index()];
        if let Some(slot) = verb.missing_slot(|index| found.slots[index].is_some()) {
            self.checker.error(
                command.span,
                format!("`{command}` leaves out the slot `{slot}`, which the action needs"),
            );
        }
        let slots: [Expr; SLOTS] = found.slots.map(|slot| slot.unwrap_or(Expr::Const(0)));
        Expr::Op(op, found.action.0.into(), [actor].into_iter().chain(slots).collect())
    }

    pub fn method(&mut self, call: &syn::ExprMethodCall) -> Typed {
        let (name, given) = (word(&call.method), call.args.iter().collect::<Vec<_>>());
        if let Some(Name::Timer(due)) = bare_name(&call.receiver).and_then(|base| self.id(&base)) {
            return self.timer_method(due, &call.method, &given);
        }
        match (name.as_str(), &given[..]) {
            (_, [syn::Expr::Closure(closure)]) => self.question(call, closure),
            ("is", [what])
                if let syn::Expr::Path(path) = what
                    && let Some(what) = path.path.get_ident() =>
            {
                self.is(&call.receiver, what)
            }
            ("mentions", [phrase]) if let Some(phrase) = syntax::string(phrase) => {
                let typed = self.expect(&call.receiver, Type::Typed);
                let value = english::words(&phrase.value()).collect::<Vec<_>>().join(" ");
                let phrase =
                    self.checker.text_value(&Text { value, span: self.place(part(phrase)) });
                (Expr::Service(Service::Mentions, vec![typed, phrase]), Type::Bool)
            }
            ("mentions", _) => {
                self.error(part(&call.method), "`mentions` takes one phrase, written in quotes");
                FAULTY
            }
            _ if let Some(builtin) = builtins::find(METHODS, &name) => {
                self.require(builtin.power, part(&call.method), &format!("`{name}`"));
                let mut arguments = vec![self.expect(&call.receiver, Type::Object)];
                arguments.extend(self.arguments(
                    &name,
                    &builtin.takes[1..],
                    &given,
                    part(&call.method),
                ));
                (about_piles((builtin.build)(arguments)), builtin.gives)
            }
            _ => self.unknown(
                &call.method,
                "method",
                builtins::names(METHODS).chain(["is", "mentions"]),
            ),
        }
    }

    fn is(&mut self, subject: &syn::Expr, what: &syn::Ident) -> Typed {
        let subject = self.expect(subject, Type::Object);
        if let Some(Name::Kind(set) | Name::Region(set)) = self.id(&word(what)) {
            return (Expr::Op(Op::InSet, set.0 as u32, vec![pile_of(subject)]), Type::Bool);
        }
        state_or_trait(&word(what), subject).map(|test| (test, Type::Bool)).unwrap_or_else(|| {
            let sets = self
                .checker
                .names
                .iter()
                .filter(|name| matches!(name.1.value, Name::Kind(_) | Name::Region(_)));
            let stock = FLAGS.map(|flag| flag.0).into_iter().chain(TRAITS.map(|one| one.0));
            let known: Vec<_> =
                sets.map(|name| name.0.clone()).chain(stock.map(str::to_owned)).collect();
            self.unknown(what, "kind, region or trait", known)
        })
    }

    fn timer_method(&mut self, due: VarId, method: &syn::Ident, given: &[&syn::Expr]) -> Typed {
        let name = word(method);
        let turn = match name.as_str() {
            "start" => {
                let (turn, mut delay) = (
                    self.checker.new_local(),
                    self.arguments(&name, &[Type::Number], given, part(method)),
                );
                // Turn 0 would mean that it is stopped.
                let too_early = Expr::op(Op::Less, [Expr::Local(turn), Expr::Const(1)]);
                Expr::bind(
                    turn,
                    Expr::var(Layout::TURNS).plus(delay.remove(0)),
                    Expr::branch(too_early, Expr::Const(1), Expr::Local(turn)),
                )
            }
            "stop" => {
                self.arguments(&name, &[], given, part(method));
                Expr::Const(0)
            }
            _ => return self.unknown(method, "timer method", ["start", "stop"]),
        };
        self.require(Power::Change, part(method), &format!("`{name}`"));
        let player = Expr::object(talekiln_engine::ObjectId::PLAYER);
        let starter = self.checker.starter(due).map(|starter| Expr::set_var(starter, player));
        (Expr::Seq([Expr::set_var(due, turn)].into_iter().chain(starter).collect()), Type::Unit)
    }
}

/// `has`, `holds` and `count` ask about a whole pile when given its id.
fn about_piles(call: Expr) -> Expr {
    let names_pile = |arguments: &[Expr]| {
        matches!(arguments.get(1), Some(Expr::Service(Service::NearestHeap, _)))
    };
    let whole = |arguments: Vec<Expr>| {
        arguments
            .into_iter()
            .enumerate()
            .map(|(index, value)| if index == 1 { pile_of(value) } else { value })
            .collect()
    };
    match call {
        Expr::Op(Op::Has, _, arguments) if names_pile(&arguments) => {
            Expr::Service(Service::HasSome, whole(arguments))
        }
        Expr::Op(Op::Holds, _, arguments) if names_pile(&arguments) => {
            Expr::Service(Service::HoldsSome, whole(arguments))
        }
        Expr::Service(Service::Count, arguments) => Expr::Service(Service::Count, whole(arguments)),
        other => other,
    }
}
