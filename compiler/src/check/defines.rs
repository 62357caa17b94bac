//! Named values, texts and procedures, and the author's Rust functions.

use talekiln_engine::tables::ARGUMENTS;

use super::Checker;
use super::names::Name;
use super::script::{Context, Power};
use crate::ir::{self, DefineId, Expr, LocalId, Type};
use crate::model::{Define, Form, Model, Native, Table, Text};
use crate::sources::Span;

/// How deep definitions may call one another. It leaves the engine room for actions and texts.
const DEEPEST: usize = 10;
const MOST_NATIVES: usize = 256;

const TYPES: [(&str, Type); 6] = [
    ("bool", Type::Bool),
    ("number", Type::Number),
    ("thing", Type::Object),
    ("room", Type::Object),
    ("direction", Type::Direction),
    ("typed", Type::Typed),
];

pub struct Entry {
    pub id: Text,
    pub keys: Define,
    progress: Progress,
}

enum Progress {
    Waiting,
    Checking,
    Checked(Signature),
}

#[derive(Clone)]
pub struct Signature {
    pub takes: Vec<Type>,
    pub gives: Type,
    pub power: Power,
    pub speaks: bool,
    depth: usize,
}

impl Checker<'_> {
    pub(super) fn declare_defines(&mut self, library: &Model, model: &Model) {
        for (id, keys) in library.defines.iter().chain(&model.defines) {
            let define = DefineId(self.defines.len());
            self.defines.push(Entry {
                id: id.clone(),
                keys: keys.clone(),
                progress: Progress::Waiting,
            });
            self.world.defines.push(ir::Define::default());
            if self.is_library(id.span) {
                self.library_names.insert(id.value.clone(), define);
            } else {
                self.declare(id, Name::Define(define));
            }
        }
        for (id, native) in &model.natives {
            self.declare(id, Name::Native(self.world.natives.len()));
            let native = self.native(id, native);
            self.world.natives.push(native);
        }
    }

    fn native(&mut self, id: &Text, native: &Native) -> ir::Native {
        let takes: Vec<_> =
            self.parameters(&native.takes).into_iter().map(|parameter| parameter.1).collect();
        if takes.contains(&Type::Typed) || self.world.natives.len() >= MOST_NATIVES {
            self.error(id.span, format!("a world can have {MOST_NATIVES} Rust functions, and they cannot take typed text"));
        }
        let (gives, stand_in) = match native.gives.as_ref().map(|gives| (&gives.value, gives.span))
        {
            None => (Type::Unit, 0),
            Some((Form::Bool(truth), _)) => (Type::Bool, i32::from(*truth)),
            Some((Form::Number(number), _)) if i32::try_from(*number).is_ok() => {
                (Type::Number, *number as i32)
            }
            Some((_, span)) => {
                self.error(span, "`gives` is a number, true or false: what the tools use in place of the function's result");
                (Type::Unknown, 0)
            }
        };
        ir::Native { name: id.value.clone(), span: id.span, takes, gives, stand_in }
    }

    fn parameters(&mut self, takes: &Table<Text>) -> Vec<(String, Type)> {
        if let Some((extra, _)) = takes.get_index(ARGUMENTS) {
            self.error(extra.span, format!("there can be at most {ARGUMENTS} parameters"));
        }
        let parameters = takes.iter().map(|(name, kind)| {
            self.is_id(name);
            (name.value.clone(), self.one_of("type", kind, &TYPES).unwrap_or(Type::Unknown))
        });
        parameters.collect()
    }

    pub(super) fn new_local(&mut self) -> LocalId {
        self.locals += 1;
        LocalId(self.locals)
    }

    /// Checks the author's definitions that nothing used.
    pub(super) fn check_defines(&mut self) {
        for index in 0..self.defines.len() {
            let span = self.defines[index].id.span;
            if !self.is_library(span)
                || self.defines[index]
                    .keys
                    .text
                    .as_ref()
                    .is_some_and(|text| !self.is_library(text.span))
            {
                self.signature(DefineId(index), span, 0);
            }
        }
    }

    /// Checks a definition when it is first used, since its body gives its type.
    pub(super) fn signature(
        &mut self,
        define: DefineId,
        used_at: Span,
        nesting: usize,
    ) -> Option<Signature> {
        let entry = &mut self.defines[define.0];
        let id = entry.id.clone();
        match &entry.progress {
            Progress::Checked(signature) => return Some(signature.clone()),
            Progress::Checking => {
                self.error(used_at, format!("`{id}` uses itself"))
                    .help("definitions cannot recur, so that every turn ends; try a `for` loop");
                return None;
            }
            Progress::Waiting if nesting > DEEPEST => {
                self.error(
                    used_at,
                    format!("definitions can use one another at most {DEEPEST} deep"),
                );
                return None;
            }
            Progress::Waiting => entry.progress = Progress::Checking,
        }
        let keys = entry.keys.clone();
        let parameters: Vec<_> = self
            .parameters(&keys.takes)
            .into_iter()
            .map(|(name, kind)| (name, self.new_local(), kind))
            .collect();
        let context = Context::of_define(&id, &parameters, nesting + 1);
        let (body, gives, power) = match (&keys.value, &keys.text, &keys.body) {
            (Some(value), None, None) => {
                let (body, gives) = self.value(value, context);
                (body, gives, Power::Ask)
            }
            (None, Some(text), None) => (self.text(text, context), Type::Unit, Power::Speak),
            (None, None, Some(body)) => (self.statements(body, context), Type::Unit, Power::Change),
            _ => {
                self.error(id.span, "a definition has exactly one of `value`, `text` and `do`");
                (ir::Script::default(), Type::Unknown, Power::Ask)
            }
        };
        let mut depth = 1;
        body.expr.any(&mut |expr| {
            depth = depth.max(1 + self.callee(expr).map_or(0, |callee| callee.depth));
            false
        });
        if depth == DEEPEST + 1 {
            self.error(id.span, format!("definitions can use one another at most {DEEPEST} deep"));
        }
        let takes = parameters.iter().map(|parameter| parameter.2).collect();
        let signature = Signature { takes, gives, power, speaks: self.speaks(&body.expr), depth };
        self.world.defines[define.0] = ir::Define {
            parameters: parameters.iter().map(|parameter| parameter.1).collect(),
            body,
        };
        self.defines[define.0].progress = Progress::Checked(signature.clone());
        Some(signature)
    }

    fn callee(&self, expr: &Expr) -> Option<&Signature> {
        let Expr::Call(define, _) = expr else { return None };
        if let Progress::Checked(signature) = &self.defines[define.0].progress {
            Some(signature)
        } else {
            None
        }
    }

    /// Whether it could print anything.
    pub(super) fn speaks(&self, expr: &Expr) -> bool {
        use talekiln_engine::tables::Op::{Act, ActFirst, ActInstead, EndLine, Settle};
        expr.any(&mut |expr| {
            matches!(
                expr,
                Expr::Print(_) | Expr::Op(EndLine | Act | ActFirst | ActInstead | Settle, ..)
            ) || self.callee(expr).is_some_and(|callee| callee.speaks)
        })
    }

    /// A call to one of the library's own definitions.
    pub(super) fn library_call(&mut self, name: &str, arguments: Vec<Expr>) -> Expr {
        let define = self.library_names[name];
        self.signature(define, self.defines[define.0].id.span, 0);
        Expr::Call(define, arguments)
    }
}
