//! Cuts a world's code down to what can change the story: no printing, and no variable that only
//! texts read.

use foldhash::{HashMap, HashSet};
use talekiln_compiler::Inspected;
use talekiln_compiler::ir::{self, Expr, Home, LocalId, Script, Sign};
use talekiln_engine::tables::{ActionId, Manner, Op, Phase, Service};

/// A variable, or a property of all that have it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Store {
    Var(u32),
    Property(u32),
}

impl Store {
    pub fn read_by(expr: &Expr) -> Option<Self> {
        match *expr {
            Expr::Op(Op::Var, var, _) => Some(Self::Var(var)),
            Expr::Op(Op::Property, property, _) => Some(Self::Property(property)),
            _ => None,
        }
    }

    pub fn written_by(expr: &Expr) -> Option<Self> {
        match *expr {
            Expr::Op(Op::SetVar, var, _) => Some(Self::Var(var)),
            Expr::Op(Op::SetProperty, property, _) => Some(Self::Property(property)),
            _ => None,
        }
    }
}

/// What is left of each script, by its address.
#[derive(Default)]
pub struct Slice(HashMap<usize, (Expr, bool)>);

impl Slice {
    /// With `keeps_marks`, a rule's having run counts as a change.
    pub fn new(game: &Inspected, keeps_marks: bool) -> Self {
        let mut knife = Knife {
            ir: &game.ir,
            keeps_marks,
            read: HashSet::default(),
            defines: vec![false; game.ir.defines.len()],
            texts: false,
        };
        loop {
            knife.find_effects();
            let (slice, before) = (knife.cut(game), knife.read.len());
            for (expr, _) in slice.0.values() {
                expr.any(&mut |expr| {
                    knife.read.extend(Store::read_by(expr));
                    false
                });
            }
            if knife.read.len() == before {
                return slice;
            }
        }
    }

    /// What is left of it, and whether the author wrote it.
    pub fn of(&self, script: &Script) -> Option<&(Expr, bool)> {
        self.0.get(&std::ptr::from_ref(script).addr())
    }

    pub fn all(&self) -> impl Iterator<Item = &Expr> {
        self.0.values().map(|kept| &kept.0)
    }

    pub fn authored(&self) -> impl Iterator<Item = &Expr> {
        self.0.values().filter(|kept| kept.1).map(|kept| &kept.0)
    }
}

struct Knife<'a> {
    ir: &'a ir::World,
    keeps_marks: bool,
    /// What the code that was kept so far reads.
    read: HashSet<Store>,
    /// Which definitions have effects, and whether any description or `else` has.
    defines: Vec<bool>,
    texts: bool,
}

impl Knife<'_> {
    fn find_effects(&mut self) {
        loop {
            let defines =
                self.ir.defines.iter().map(|define| self.has_effect(&define.body.expr)).collect();
            let mut texts = self.ir.objects.iter().flat_map(|object| {
                object.exits.iter().map(|exit| &exit.barred).chain([&object.text, &object.inside])
            });
            let texts = texts.any(|text| self.has_effect(&text.expr));
            if (&defines, texts) == (&self.defines, self.texts) {
                return;
            }
            (self.defines, self.texts) = (defines, texts);
        }
    }

    fn cut(&self, game: &Inspected) -> Slice {
        let (ir, mut slice) = (self.ir, Slice::default());
        let mut keep = |script: &Script, expr| {
            let is_authored = !game.sources.file_of(script.span).is_library();
            slice.0.insert(std::ptr::from_ref(script).addr(), (expr, is_authored));
        };
        for script in ir.scripts().filter(|script| self.has_effect(&script.expr)) {
            keep(script, self.effects(&script.expr));
        }
        let exits = ir.objects.iter().flat_map(|object| object.exits.iter().map(|exit| &exit.when));
        let choices = ir.scenes.iter().flat_map(|scene| &scene.choices).map(|choice| &choice.when);
        let rules = ir.rules.iter().filter(|rule| self.matters(rule)).map(|rule| &rule.when);
        let conditions =
            exits.chain(choices).chain(rules).chain(ir.objects.iter().map(|object| &object.dark));
        for script in conditions.chain(ir.deeds.iter().map(|deed| &deed.when)) {
            if script.expr != Expr::Nothing {
                keep(script, self.value(&script.expr));
            }
        }
        // Then the definitions whose values all of that asks for.
        let mut pending: Vec<Expr> = slice.all().cloned().collect();
        while let Some(expr) = pending.pop() {
            expr.any(&mut |expr| {
                if let Expr::Call(define, _) = expr
                    && let body = &ir.defines[define.0].body
                    && slice.of(body).is_none()
                {
                    let (value, is_authored) =
                        (self.value(&body.expr), !game.sources.file_of(body.span).is_library());
                    pending.push(value.clone());
                    slice.0.insert(std::ptr::from_ref(body).addr(), (value, is_authored));
                }
                false
            });
        }
        slice
    }

    /// Even with no effect, `instead` stops an action and `after` can make an idle one succeed.
    fn matters(&self, rule: &ir::Rule) -> bool {
        let hangs_on_it = |home: &Home| match *home {
            Home::Object(_, ActionId::ANY) | Home::Action(ActionId::ANY) => true,
            Home::Object(_, action) | Home::Action(action) => {
                let action = &self.ir.actions[action.index()];
                action.manner.contains(Manner::IDLE) || self.has_effect(&action.report.expr)
            }
            Home::Agenda(_) => false,
        };
        self.has_effect(&rule.body.expr)
            || rule.homes.is_empty()
            || rule.phase == Phase::Instead
            || (rule.phase == Phase::After && rule.homes.iter().any(hangs_on_it))
    }

    fn is_effect(&self, expr: &Expr) -> bool {
        use Service::*;
        match expr {
            _ if let Some(store) = Store::written_by(expr) => self.read.contains(&store),
            Expr::Op(Op::Run | Op::SayBarred, ..) => self.texts,
            Expr::Op(op, ..) => {
                use Op::*;
                matches!(
                    op,
                    SetSlot
                        | SetFlag
                        | MoveTo
                        | Act
                        | ActFirst
                        | ActInstead
                        | Refuse
                        | Finish
                        | End
                        | Quit
                )
            }
            Expr::Service(Mark, arguments) => {
                self.keeps_marks
                    && matches!(arguments[..], [Expr::Const(mark)] if self.ir.marks[mark as usize].sign == Sign::Ran)
            }
            Expr::Service(service, _) => {
                matches!(
                    service,
                    Transfer
                        | Replace
                        | PassTurn
                        | Goto
                        | Order
                        | Again
                        | Oops
                        | Undo
                        | Restart
                        | Restore
                )
            }
            Expr::Call(define, _) => self.defines[define.0],
            _ => false,
        }
    }

    fn has_effect(&self, expr: &Expr) -> bool {
        expr.any(&mut |expr| self.is_effect(expr))
    }

    /// The same code, where nothing wants its value.
    fn effects(&self, expr: &Expr) -> Expr {
        match expr {
            _ if !self.has_effect(expr) && !escapes(expr, &mut vec![], false) => Expr::Nothing,
            Expr::If(test, then, otherwise) => {
                match (self.effects(then), self.effects(otherwise)) {
                    (Expr::Nothing, Expr::Nothing) => self.effects(test),
                    (then, otherwise) => Expr::branch(self.value(test), then, otherwise),
                }
            }
            Expr::Let(local, value, body) => match self.effects(body) {
                Expr::Nothing => self.effects(value),
                body => Expr::bind(*local, self.value(value), body),
            },
            Expr::Loop(lap) => {
                let mut steps: Vec<_> = lap.children().cloned().collect();
                steps.last_mut().into_iter().for_each(|body| *body = self.effects(body));
                Expr::Loop(Expr::Seq(steps).into())
            }
            Expr::Assign(..) | Expr::Break | Expr::Op(Op::Return, ..) => self.value(expr),
            _ if self.is_effect(expr) => self.value(expr),
            _ => Expr::Seq(
                expr.children()
                    .map(|step| self.effects(step))
                    .filter(|step| *step != Expr::Nothing)
                    .collect(),
            ),
        }
    }

    fn value(&self, expr: &Expr) -> Expr {
        match expr {
            Expr::Seq(steps) if let Some((last, rest)) = steps.split_last() => Expr::Seq(
                rest.iter().map(|step| self.effects(step)).chain([self.value(last)]).collect(),
            ),
            Expr::Loop(_) => self.effects(expr),
            Expr::Service(Service::Mark, _) if !self.is_effect(expr) => Expr::FALSE,
            _ if Store::written_by(expr).is_some() && !self.is_effect(expr) => self.effects(expr),
            _ => expr.clone().map_children(&mut |child| self.value(&child)),
        }
    }
}

/// Whether it can steer the code around it, or change a local value that is not its own.
fn escapes(expr: &Expr, own: &mut Vec<LocalId>, is_in_loop: bool) -> bool {
    match expr {
        Expr::Op(Op::Return, ..) => return true,
        Expr::Break => return !is_in_loop,
        Expr::Assign(local, _) if !own.contains(local) => return true,
        Expr::Let(local, ..) => own.push(*local),
        _ => {}
    }
    let is_in_loop = is_in_loop || matches!(expr, Expr::Loop(_));
    expr.children().any(|child| escapes(child, own, is_in_loop))
}
