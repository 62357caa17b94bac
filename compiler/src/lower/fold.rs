//! Works out at build time whatever can be, so that a world carries no code that it cannot run.

use foldhash::HashMap;
use talekiln_engine::tables::{Extras, Flags, ObjectId, Op, Service, Traits};

use super::prose;
use crate::ir::{DefineId, Expr, World};

/// A definition is written out in place if that comes to no more than this.
const SMALL: usize = 60;
const TINY: usize = 8;
/// Or rather, it is tried if it weighs no more than this before its arguments are known.
const WORTH_TRYING: usize = 300;

pub struct Folder<'w> {
    world: &'w World,
    /// Whether the author's Rust functions can be called.
    has_natives: bool,
    /// Size matters more than speed.
    pub is_small: bool,
    /// All that some object has, or may come to have.
    traits: Traits,
    flags: Flags,
    has_limits: bool,
    has_insides: bool,
    defines: HashMap<DefineId, Expr>,
    /// What each call came to, since the library makes the same few again and again.
    calls: HashMap<(DefineId, Vec<Expr>), Expr>,
}

impl<'w> Folder<'w> {
    pub fn new(world: &'w World, has_natives: bool, is_small: bool) -> Self {
        let traits = world.objects.iter().map(|object| object.traits).collect::<Traits>();
        let mut flags = Flags::all();
        // What has no lid can still be open.
        let needs = Flags::NEEDS.into_iter().filter(|&(flag, _)| flag != Flags::OPEN);
        for (flag, needs) in needs.chain([(Flags::PART, Traits::HAS_PARTS)]) {
            flags.set(flag, traits.contains(needs) || world.set_flags.contains(flag));
        }
        let has_limits = world.objects.iter().any(|object| object.capacity != u32::MAX);
        let has_insides = world.objects.iter().any(|object| object.inside.expr != Expr::Nothing);
        Self {
            world,
            has_natives,
            is_small,
            traits,
            flags,
            has_limits,
            has_insides,
            defines: HashMap::default(),
            calls: HashMap::default(),
        }
    }

    pub fn define(&mut self, define: DefineId) -> &Expr {
        if !self.defines.contains_key(&define) {
            let body = self.fold(self.world.defines[define.0].body.expr.clone());
            self.defines.insert(define, body);
        }
        &self.defines[&define]
    }

    pub fn fold(&mut self, expr: Expr) -> Expr {
        // The branch that is not taken may use definitions that then need no folding.
        if let Expr::If(condition, then, otherwise) = expr {
            return match self.fold(*condition) {
                Expr::Const(0) => self.fold(*otherwise),
                Expr::Const(_) | Expr::Literal(_) => self.fold(*then),
                condition => branch(condition, self.fold(*then), self.fold(*otherwise)),
            };
        }
        match expr.map_children(&mut |child| self.fold(child)) {
            Expr::Seq(mut only) if only.len() == 1 => only.remove(0),
            Expr::TopScore => Expr::Const(self.world.top_score),
            Expr::Op(op, operand, arguments) => self.op(op, operand, arguments),
            Expr::Service(service, arguments) => self.service(service, arguments),
            Expr::Call(define, arguments) => self.call(define, arguments),
            Expr::Seq(steps) => self.sequence(steps),
            Expr::Let(local, value, body) => {
                let is_assigned = body
                    .any(&mut |expr| matches!(expr, Expr::Assign(target, _) if *target == local));
                match *value {
                    Expr::Const(_) if !is_assigned => {
                        self.fold(body.replacing(&Expr::Local(local), &value))
                    }
                    _ if !is_assigned
                        && is_pure(&value)
                        && !body.any(&mut |expr| *expr == Expr::Local(local)) =>
                    {
                        *body
                    }
                    _ => Expr::Let(local, value, body),
                }
            }
            other => other,
        }
    }

    fn sequence(&self, steps: Vec<Expr>) -> Expr {
        let mut flat = Vec::with_capacity(steps.len());
        let opened = |step| match step {
            Expr::Seq(inner) => inner.into_iter().chain(None),
            step => Vec::new().into_iter().chain(Some(step)),
        };
        for step in steps.into_iter().flat_map(opened) {
            let leaves = step.leaves();
            match (flat.last(), step) {
                (_, Expr::Nothing) => {}
                (Some(Expr::Op(Op::Capital, ..)), Expr::Op(Op::PrintThe, _, who))
                    if who == [Expr::object(ObjectId::PLAYER)] =>
                {
                    flat.push(Expr::Print(
                        self.world.objects[ObjectId::PLAYER.index()].name.clone(),
                    ));
                }
                (_, step) => flat.push(step),
            }
            if leaves {
                break;
            }
        }
        let mut steps = prose::join(flat, &self.defines);
        if steps.len() > 1 { Expr::Seq(steps) } else { steps.pop().unwrap_or_default() }
    }

    fn call(&mut self, define: DefineId, arguments: Vec<Expr>) -> Expr {
        let key = (define, arguments);
        if let Some(known) = self.calls.get(&key) {
            return known.clone();
        }
        let folded = self.inline(define, key.1.clone());
        self.calls.insert(key, folded.clone());
        folded
    }

    fn inline(&mut self, define: DefineId, arguments: Vec<Expr>) -> Expr {
        let parameters = &self.world.defines[define.0].parameters;
        let body = self.define(define);
        let is_steady = |argument: &Expr| {
            matches!(argument, Expr::Const(_) | Expr::Local(_) | Expr::Op(Op::Slot | Op::Actor, ..))
        };
        if weight(body) <= WORTH_TRYING
            && arguments.iter().all(is_steady)
            && !body.any(&mut |expr| matches!(expr, Expr::Op(Op::Return, ..)))
        {
            let filled =
                parameters.iter().zip(&arguments).fold(body.clone(), |body, (&local, value)| {
                    body.replacing(&Expr::Local(local), value)
                });
            let inlined = self.fold(filled);
            if weight(&inlined) <= if self.is_small { TINY } else { SMALL } {
                return inlined;
            }
        }
        Expr::Call(define, arguments)
    }

    fn service(&self, service: Service, mut arguments: Vec<Expr>) -> Expr {
        match service {
            Service::IsOccupied if self.world.seats == 0 => Expr::FALSE,
            // Nobody can take back or start again what the others have done.
            Service::Undo if self.world.seats > 0 => Expr::FALSE,
            Service::Restart if self.world.seats > 0 => Expr::Service(Service::Leave, arguments),
            _ if self.world.extras.contains(Extras::PILES) => Expr::Service(service, arguments),
            Service::NearestHeap | Service::Original => arguments.remove(0),
            Service::HasSome => Expr::Op(Op::Has, 0, arguments),
            Service::HoldsSome => Expr::Op(Op::Holds, 0, arguments),
            _ => Expr::Service(service, arguments),
        }
    }

    fn op(&self, op: Op, operand: u32, mut arguments: Vec<Expr>) -> Expr {
        if let Some(value) = self.constant(op, operand, &arguments) {
            return Expr::Const(value);
        }
        match (op, &arguments[..]) {
            (Op::Native, _) if !self.has_natives => {
                arguments.push(Expr::Const(self.world.natives[operand as usize].stand_in));
                Expr::Seq(arguments)
            }
            (Op::Equal, [Expr::Const(_), _]) => {
                self.op(op, operand, arguments.into_iter().rev().collect())
            }
            (Op::Equal, [_, Expr::Const(0)]) => arguments.remove(0).negated(),
            (Op::Property | Op::SetProperty, [Expr::Const(owner), ..]) => {
                let property = &self.world.properties[operand as usize];
                match property.owners.binary_search(&self.object(*owner).original) {
                    Ok(index) => Expr::Op(
                        if op == Op::Property { Op::Var } else { Op::SetVar },
                        property.first.0 + index as u32,
                        arguments.split_off(1),
                    ),
                    Err(_) => Expr::Op(op, operand, arguments),
                }
            }
            (Op::Run, [Expr::Literal(text)]) => Expr::Print(text.clone()),
            (Op::PrintDigits, [Expr::Const(number)]) => Expr::Print(number.to_string()),
            (Op::PrintSubject, [Expr::Const(_)]) => {
                self.sequence(vec![Expr::op(Op::Capital, []), self.op(Op::PrintThe, 0, arguments)])
            }
            (Op::PrintThe, &[Expr::Const(object)])
                if object > ObjectId::PLAYER.value()
                    && !self.object(object).traits.contains(Traits::PILE) =>
            {
                let object = self.object(object);
                let article = if object.traits.contains(Traits::PROPER) {
                    ""
                } else {
                    self.world.definite_article()
                };
                Expr::Print(format!("{article}{}", object.name))
            }
            _ => Expr::Op(op, operand, arguments),
        }
    }

    fn object(&self, value: i32) -> &'w crate::ir::Object {
        &self.world.objects[value as usize]
    }

    fn constant(&self, op: Op, operand: u32, arguments: &[Expr]) -> Option<i32> {
        let bit = |bits: u32| (bits >> operand & 1) as i32;
        Some(match (op, arguments) {
            (Op::Actor, _) if !self.world.has_actors => ObjectId::PLAYER.value(),
            (Op::Not, [Expr::Const(value)]) => (*value == 0).into(),
            (Op::Equal, [Expr::Const(left), Expr::Const(right)]) => (left == right).into(),
            (Op::Less, [Expr::Const(left), Expr::Const(right)]) => (left < right).into(),
            (Op::Greater, [Expr::Const(left), Expr::Const(right)]) => (left > right).into(),
            (Op::Trait, [Expr::Const(object)]) => bit(self.object(*object).traits.bits()),
            (Op::Key, [Expr::Const(object)]) => self.object(*object).key.value(),
            (Op::InSet, [Expr::Const(object)]) => self.world.sets[operand as usize]
                .binary_search(&self.object(*object).original)
                .is_ok()
                .into(),
            _ if !arguments.iter().all(is_pure) => return None,
            (Op::Trait, _) if bit(self.traits.bits()) == 0 => 0,
            (Op::Flag, _) if bit(self.flags.bits().into()) == 0 => 0,
            (Op::Listed, _) if operand == 1 && !self.flags.contains(Flags::WORN) => 0,
            (Op::Amount, _) if !self.traits.contains(Traits::PILE) => 1,
            (Op::Fits, _) if !self.has_limits => 0,
            (Op::InsideOf, _) if !self.has_insides => 0,
            _ => return None,
        })
    }
}

fn branch(condition: Expr, then: Expr, otherwise: Expr) -> Expr {
    match (then, otherwise) {
        (then, otherwise) if then == otherwise && is_pure(&condition) => then,
        (Expr::Const(1), otherwise)
            if let Some(either) = mentions_either(&condition, &otherwise) =>
        {
            either
        }
        (Expr::Const(1), Expr::Const(0)) if is_truth(&condition) => condition,
        (then, otherwise) => Expr::branch(condition, then, otherwise),
    }
}

/// One test for a topic's two phrases, which is half the code.
fn mentions_either(one: &Expr, other: &Expr) -> Option<Expr> {
    let (Expr::Service(Service::Mentions, one), Expr::Service(Service::Mentions, other)) =
        (one, other)
    else {
        return None;
    };
    let ([typed, Expr::Literal(first)], [same, Expr::Literal(second)]) = (&one[..], &other[..])
    else {
        return None;
    };
    let phrases = format!("{first}\n{second}");
    (typed == same && is_pure(typed) && phrases.len() <= u8::MAX.into())
        .then(|| Expr::Service(Service::Mentions, vec![typed.clone(), Expr::Literal(phrases)]))
}

/// Whether it is sure to be 0 or 1.
fn is_truth(expr: &Expr) -> bool {
    use Op::*;
    match expr {
        Expr::Const(value) => matches!(value, 0 | 1),
        Expr::If(_, then, otherwise) => is_truth(then) && is_truth(otherwise),
        Expr::Op(op, ..) => {
            matches!(op, Not | Equal | Less | Greater | Flag | Trait | InSet | Holds | Has | Sees)
        }
        _ => matches!(expr, Expr::Service(Service::Mentions, _)),
    }
}

/// Whether it can be left out when its value is not needed.
fn is_pure(expr: &Expr) -> bool {
    use Op::*;
    !expr.any(&mut |expr| match expr {
        Expr::Const(_) | Expr::Literal(_) | Expr::Local(_) | Expr::If(..) => false,
        Expr::Op(op, ..) => !matches!(
            op,
            Slot | Var
                | Property
                | Cell
                | Actor
                | Action
                | Not
                | Equal
                | Less
                | Greater
                | Flag
                | Trait
                | InSet
                | Holder
                | RoomOf
                | Holds
                | Has
                | Key
                | Amount
                | Sees
                | Reaches
                | Horizon
                | Lit
        ),
        _ => true,
    })
}

/// Roughly its size in bytes.
fn weight(expr: &Expr) -> usize {
    let own = if let Expr::Print(text) = expr { 2 + text.len() } else { 2 };
    own + expr.children().map(weight).sum::<usize>()
}
