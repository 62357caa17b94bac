//! Variables that nothing reads, and verbs that nothing gives an effect.

use foldhash::HashSet;
use talekiln_engine::tables::Op;

use super::Linter;
use crate::ir::{Expr, Home};

impl Linter<'_> {
    pub(super) fn unused(&mut self) {
        let mut read = HashSet::default();
        for script in self.world.scripts() {
            script.expr.any(&mut |expr| {
                if let Expr::Op(op @ (Op::Var | Op::Property), index, _) = expr {
                    read.insert((*op, *index as usize));
                }
                false
            });
        }
        let vars =
            self.world.vars.iter().enumerate().map(|(index, var)| ((Op::Var, index), &var.written));
        let properties = self
            .world
            .properties
            .iter()
            .enumerate()
            .map(|(index, property)| ((Op::Property, index), &property.written));
        for name in vars
            .chain(properties)
            .filter(|(key, _)| !read.contains(key))
            .filter_map(|(_, name)| name.as_ref())
        {
            self.warn("unused_variable", name.span, format!("nothing reads `{name}`"));
        }

        let homes = self.world.rules.iter().flat_map(|rule| &rule.homes);
        let ruled: HashSet<_> = homes
            .filter_map(|home| match home {
                Home::Object(_, action) | Home::Action(action) => Some(action.index()),
                Home::Agenda(_) => None,
            })
            .collect();
        for (_, action) in self
            .world
            .actions
            .iter()
            .enumerate()
            .filter(|(index, action)| action.is_blank && !ruled.contains(index))
        {
            self.warn(
                "unused_verb",
                action.id.span,
                format!(
                    "no rule is about the verb `{}`, and it has no reply of its own",
                    action.id
                ),
            );
        }
    }
}
