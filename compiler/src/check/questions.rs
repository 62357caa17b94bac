//! The conditions that the solver asks about: a goal, and the dead ends that are intended.

use talekiln_engine::tables::{Phase, RuleId, Voice};

use super::Checker;
use super::script::Context;
use crate::ir::{Marks, Rule, Script};
use crate::model::Text;

impl Checker<'_> {
    pub(super) fn check_questions(&mut self, goal: Option<&Text>) {
        self.world.goal = goal.and_then(|goal| self.question(goal));
        let marked = self.game.dead_ends.clone();
        self.world.intended_dead_ends =
            marked.iter().filter_map(|text| self.question(text)).collect();
    }

    /// Only the tools, which want marks, carry its code.
    fn question(&mut self, text: &Text) -> Option<RuleId> {
        let when = self.condition(text, Context::default());
        if self.rolls_dice(&when.expr) {
            self.error(text.span, "this cannot depend on chance");
        }
        let id = RuleId(self.world.rules.len() as u16);
        let body = Script::default();
        let rule = Rule {
            phase: Phase::EveryTurn,
            voice: Voice::Silent,
            answers_orders: false,
            when,
            body,
            homes: vec![],
        };
        (self.marks != Marks::None).then(|| self.world.rules.push(rule)).map(|()| id)
    }
}
