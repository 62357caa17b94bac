//! Marks in the code, by which the tools hear what a game is doing.

use talekiln_engine::tables::Service;

use super::Checker;
use crate::ir::{Expr, Mark, Marks, Sign};
use crate::sources::Span;

impl Checker<'_> {
    /// Code that gives the sign, if the tools want it, and then false.
    fn mark(&mut self, sign: Sign, span: Span) -> Option<Expr> {
        let is_wanted = match sign {
            Sign::Text => self.marks == Marks::All && !self.sources.file_of(span).is_library(),
            _ => self.marks != Marks::None,
        };
        let index = is_wanted.then(|| self.world.marks.insert_full(Mark { sign, span }).0)?;
        Some(Expr::Service(Service::Mark, vec![Expr::Const(index as i32)]))
    }

    /// The same code, after a mark.
    pub(super) fn marked(&mut self, sign: Sign, span: Span, code: Expr) -> Expr {
        match self.mark(sign, span) {
            Some(mark) => Expr::Seq(vec![mark, code]),
            None => code,
        }
    }

    /// The same test, with a mark for when it fails.
    pub(super) fn marked_unless(&mut self, sign: Sign, span: Span, test: Expr) -> Expr {
        self.mark(sign, span).into_iter().fold(test, Expr::or)
    }
}
