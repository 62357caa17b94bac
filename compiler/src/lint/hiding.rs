//! Rules and patterns that an earlier one always gets in front of.

use std::collections::BTreeSet;

use foldhash::HashMap;
use talekiln_engine::tables::{ActionId, Manner, ObjectId, Op, Phase, Service, SlotKind};

use super::Linter;
use crate::ir::{Expr, Home, Pattern, Piece, Rule};

/// A condition with more ways of holding than this is left alone.
const MOST_CASES: usize = 64;

/// One way for a rule to apply: tests that must all hold, spelt out so that they can be compared.
type Case = BTreeSet<String>;

fn cases(condition: &Expr) -> Vec<Vec<&Expr>> {
    let cases = match condition {
        Expr::Const(0) => vec![],
        Expr::Const(_) => vec![vec![]],
        Expr::Seq(only) if only.len() == 1 => cases(&only[0]),
        Expr::If(left, then, right) if **then == Expr::TRUE && **right != Expr::FALSE => {
            [cases(left), cases(right)].concat()
        }
        Expr::If(left, right, otherwise) if **otherwise == Expr::FALSE => {
            let rights = cases(right);
            cases(left)
                .iter()
                .flat_map(|left| rights.iter().map(move |right| [&left[..], right].concat()))
                .collect()
        }
        test => vec![vec![test]],
    };
    if cases.len() > MOST_CASES { vec![vec![condition]] } else { cases }
}

impl Linter<'_> {
    pub(super) fn hidden_rules(&mut self) {
        // Each is filed under its rarest test, so that few are ever compared.
        let mut hiders = HashMap::<String, Vec<(Case, &Rule)>>::default();
        let mut kinds = HashMap::<ObjectId, Vec<usize>>::default();
        for (set, members) in self.world.sets.iter().enumerate() {
            members.iter().for_each(|&member| kinds.entry(member).or_default().push(set));
        }
        for rule in self.world.rules.iter().filter(|rule| rule.phase <= Phase::After) {
            let hider_of = |case: &Case| {
                let filed = case
                    .iter()
                    .chain([&String::new()])
                    .filter_map(|test| hiders.get(test))
                    .collect::<Vec<_>>();
                let mut earlier = filed.into_iter().flatten();
                earlier.find(|(tests, other)| {
                    let stops_it = other.phase == Phase::Before || rule.phase == Phase::Instead;
                    stops_it
                        && tests.is_subset(case)
                        && (other.answers_orders || !rule.answers_orders)
                })
            };
            let found: Option<Vec<_>> =
                self.cases_of(rule, Some(&kinds)).iter().map(hider_of).collect();
            if let Some((_, first)) = found.as_ref().and_then(|found| found.first()) {
                self.warn("hidden_rule", rule.when.span, "this rule never runs".into()).map(
                    |warning| {
                        warning
                            .also(
                                first.when.span,
                                "whenever it could, this one ends the action first",
                            )
                            .help("put the narrower rule first, or give the other a `when`")
                    },
                );
            }
            let is_chancy = self.world.depends_on(&rule.when.expr, |expr| {
                matches!(expr, Expr::Service(Service::Random, _) | Expr::Op(Op::Native, ..))
            });
            let ends_action = rule.phase == Phase::Instead
                || matches!(rule.body.expr.last(), Expr::Op(Op::Refuse, ..));
            for case in self.cases_of(rule, None).into_iter().filter(|_| ends_action && !is_chancy)
            {
                let rarest = case.iter().min_by_key(|test| hiders.get(*test).map_or(0, Vec::len));
                hiders.entry(rarest.cloned().unwrap_or_default()).or_default().push((case, rule));
            }
        }
    }

    /// With `kinds`, each case also has the wider tests that follow from its own.
    fn cases_of(&self, rule: &Rule, kinds: Option<&HashMap<ObjectId, Vec<usize>>>) -> Vec<Case> {
        let actions = rule.homes.iter().filter_map(|home| match home {
            Home::Object(_, action) | Home::Action(action) => Some(*action),
            Home::Agenda(_) => None,
        });
        let actions: BTreeSet<_> = actions.collect();
        let is_action =
            |action: ActionId| Expr::op(Op::Action, []).equals(Expr::Const(action.0.into()));
        let named = |tests: &[&Expr]| {
            actions.iter().copied().find(|&action| tests.contains(&&is_action(action)))
        };
        let spell = |tests: &[&Expr], action: ActionId| {
            let mut tests: Vec<_> = tests.iter().copied().cloned().collect();
            tests.push(is_action(action));
            let verb = self.world.actions.get(action.index()).filter(|_| kinds.is_some());
            if verb.is_some_and(|verb| !verb.manner.contains(Manner::TIMELESS)) {
                tests.push(is_action(ActionId::ANY));
            }
            for test in tests.clone() {
                if let Expr::Op(Op::Equal, _, sides) = &test
                    && let [value, Expr::Const(thing)] = &sides[..]
                {
                    let sets = kinds
                        .and_then(|kinds| kinds.get(&ObjectId(*thing as u16)))
                        .into_iter()
                        .flatten();
                    tests.extend(
                        sets.map(|&set| Expr::Op(Op::InSet, set as u32, vec![value.clone()])),
                    );
                }
            }
            tests.iter().map(|test| format!("{test:?}")).collect()
        };
        let cases = cases(&rule.when.expr);
        // A rule that never asks which action it is holds alike for all of its own.
        let asks = cases.iter().any(|case| named(case).is_some());
        let mut spelt = vec![];
        for case in &cases {
            if asks {
                spelt.push(spell(case, named(case).unwrap_or(ActionId::ANY)));
            } else {
                spelt.extend(actions.iter().map(|&action| spell(case, action)));
            }
        }
        spelt
    }

    pub(super) fn hidden_patterns(&mut self) {
        let mut earlier = HashMap::<&str, Vec<&Pattern>>::default();
        for pattern in &self.world.patterns {
            let firsts = match &pattern.pieces[0] {
                Piece::Word(words) => words.iter().map(String::as_str).collect(),
                Piece::Slot(_) => vec![""],
            };
            let skipped = usize::from(firsts != [""]);
            let hider_of = |first| {
                let mut others = earlier.get(first)?.iter();
                others
                    .find(|other| {
                        self.covers(
                            other,
                            &other.pieces[skipped..],
                            pattern,
                            &pattern.pieces[skipped..],
                        )
                    })
                    .copied()
            };
            if let Some([hider, ..]) =
                firsts.iter().map(hider_of).collect::<Option<Vec<_>>>().as_deref()
            {
                self.warn("hidden_pattern", pattern.span, "this pattern is never reached".into())
                    .map(|warning| {
                        warning.also(
                            hider.span,
                            "this one is tried first, and takes all that it would",
                        )
                    });
            }
            firsts.into_iter().for_each(|first| earlier.entry(first).or_default().push(pattern));
        }
    }

    fn covers(
        &self,
        wide: &Pattern,
        wider: &[Piece],
        narrow: &Pattern,
        narrower: &[Piece],
    ) -> bool {
        let kind = |pattern: &Pattern, slot: &usize| {
            self.world.actions[pattern.action.index()].slots[*slot].kind
        };
        let fits = match (wider, narrower) {
            ([], []) => return true,
            ([Piece::Slot(slot)], [_, ..]) if kind(wide, slot) == SlotKind::Text => return true,
            ([Piece::Slot(slot)], [first, ..]) if kind(wide, slot) == SlotKind::Topic => {
                return !matches!(first, Piece::Slot(other) if kind(narrow, other) == SlotKind::Text);
            }
            ([Piece::Slot(one), ..], [Piece::Slot(other), ..]) => {
                kind(wide, one) == kind(narrow, other)
            }
            ([Piece::Word(words), ..], [Piece::Word(others), ..]) => {
                others.iter().all(|word| words.contains(word))
            }
            _ => false,
        };
        fits && self.covers(wide, &wider[1..], narrow, &narrower[1..])
    }
}
