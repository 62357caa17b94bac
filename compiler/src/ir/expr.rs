//! Rules and texts, as trees.

use talekiln_engine::tables::{ObjectId, Op, Service, VarId};

use super::{DefineId, LocalId};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Expr {
    #[default]
    Nothing,
    Const(i32),
    /// A text as a value.
    Literal(String),
    TopScore,
    Local(LocalId),
    Let(LocalId, Box<Expr>, Box<Expr>),
    Assign(LocalId, Box<Expr>),
    /// An instruction, its operand and its arguments.
    Op(Op, u32, Vec<Expr>),
    Service(Service, Vec<Expr>),
    Call(DefineId, Vec<Expr>),
    Print(String),
    Seq(Vec<Expr>),
    If(Box<Expr>, Box<Expr>, Box<Expr>),
    /// Repeats until a [`Expr::Break`]. Only the checker makes these, and each of them ends.
    Loop(Box<Expr>),
    Break,
}

impl Expr {
    pub const TRUE: Self = Self::Const(1);
    pub const FALSE: Self = Self::Const(0);

    pub fn op<const N: usize>(op: Op, arguments: [Self; N]) -> Self {
        Self::Op(op, 0, arguments.into())
    }

    pub fn object(object: ObjectId) -> Self {
        Self::Const(object.value())
    }

    pub fn slot(slot: usize) -> Self {
        Self::Op(Op::Slot, slot as u32, vec![])
    }

    pub fn var(var: VarId) -> Self {
        Self::Op(Op::Var, var.0, vec![])
    }

    pub fn set_var(var: VarId, value: Self) -> Self {
        Self::Op(Op::SetVar, var.0, vec![value])
    }

    pub fn branch(condition: Self, then: Self, otherwise: Self) -> Self {
        Self::If(condition.into(), then.into(), otherwise.into())
    }

    pub fn when(condition: Self, then: Self) -> Self {
        Self::branch(condition, then, Self::Nothing)
    }

    pub fn bind(local: LocalId, value: Self, body: Self) -> Self {
        Self::Let(local, value.into(), body.into())
    }

    pub fn and(self, other: Self) -> Self {
        Self::branch(self, other, Self::FALSE)
    }

    pub fn or(self, other: Self) -> Self {
        Self::branch(self, Self::TRUE, other)
    }

    pub fn negated(self) -> Self {
        Self::op(Op::Not, [self])
    }

    pub fn equals(self, other: Self) -> Self {
        Self::op(Op::Equal, [self, other])
    }

    pub fn plus(self, other: Self) -> Self {
        Self::op(Op::Add, [self, other])
    }

    /// The same text, ending its line.
    pub fn line(self) -> Self {
        Self::Seq(vec![self, Self::op(Op::EndLine, [])])
    }

    /// The part that gives its value.
    pub fn last(&self) -> &Self {
        if let Self::Seq(steps) = self { steps.last().map_or(self, Self::last) } else { self }
    }

    /// Whether it is sure not to go on to whatever comes after it.
    pub fn leaves(&self) -> bool {
        matches!(self.last(), Self::Break | Self::Op(Op::Return | Op::Refuse | Op::Finish, ..))
    }

    pub fn children(&self) -> impl DoubleEndedIterator<Item = &Self> {
        let (list, boxed): (&[Self], [Option<&Self>; 3]) = match self {
            Self::Op(_, _, list)
            | Self::Service(_, list)
            | Self::Call(_, list)
            | Self::Seq(list) => (list, [None; _]),
            Self::Let(_, value, body) => (&[], [Some(value), Some(body), None]),
            Self::Assign(_, inner) | Self::Loop(inner) => (&[], [Some(inner), None, None]),
            Self::If(condition, then, otherwise) => {
                (&[], [Some(condition), Some(then), Some(otherwise)])
            }
            _ => (&[], [None; _]),
        };
        list.iter().chain(boxed.into_iter().flatten())
    }

    pub fn map_children(mut self, change: &mut impl FnMut(Self) -> Self) -> Self {
        let mut visit = |child: &mut Self| *child = change(std::mem::take(child));
        match &mut self {
            Self::Op(_, _, list)
            | Self::Service(_, list)
            | Self::Call(_, list)
            | Self::Seq(list) => list.iter_mut().for_each(visit),
            Self::Let(_, value, body) => [value, body].into_iter().for_each(|child| visit(child)),
            Self::Assign(_, inner) | Self::Loop(inner) => visit(inner),
            Self::If(condition, then, otherwise) => {
                [condition, then, otherwise].into_iter().for_each(|child| visit(child))
            }
            _ => {}
        }
        self
    }

    /// Puts `new` wherever `old` is.
    pub fn replacing(self, old: &Self, new: &Self) -> Self {
        if self == *old {
            new.clone()
        } else {
            self.map_children(&mut |child| child.replacing(old, new))
        }
    }

    /// Whether it, or anything in it, passes the test.
    pub fn any(&self, test: &mut impl FnMut(&Self) -> bool) -> bool {
        test(self) || self.children().any(|child| child.any(test))
    }
}
