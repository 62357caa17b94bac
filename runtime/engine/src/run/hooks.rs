//! Finds the rules that could be about an action, without looking at any others.

use arrayvec::ArrayVec;

use crate::engine::Engine;
use crate::tables::{ActionId, Hook, Manner, ObjectId, Phase, Rule, SLOTS, Tables, Traits};

/// Merges the short lists that an action's objects, room and verb carry into rule order.
#[derive(Clone)]
pub(super) struct Hooks {
    lists: ArrayVec<&'static [Hook], { SLOTS + 4 }>,
    /// The action, and [`ActionId::ANY`] unless the action is outside the story.
    wanted: [ActionId; 2],
    rules: &'static [Rule],
    /// Only the rules that are about someone other than the player are wanted.
    pub only_answers: bool,
}

impl<W: Tables> Engine<'_, W> {
    #[cfg_attr(not(small), inline(always))]
    pub(super) fn gather_hooks(&mut self, hooks: &mut Hooks) {
        let (world, act, origin) = (self.world, &self.act, self.state.room_of(self.act.actor));
        let has_hooks = |object| world.is(object, Traits::RULED);
        let in_slots =
            || act.slots.iter().any(|&value| value != 0 && has_hooks(ObjectId::of(value)));
        if !world.action_hooks.get(act.action.index()).is_empty()
            || !world.hooks.is_empty()
            || has_hooks(origin)
            || has_hooks(act.actor)
            || in_slots()
        {
            self.act.origin = origin;
            self.add_hooks(hooks);
        }
    }

    #[inline(never)]
    fn add_hooks(&self, hooks: &mut Hooks) {
        let (world, verb) = (self.world, self.act.verb);

        let act = &self.act;
        let wildcard =
            if verb.manner.contains(Manner::TIMELESS) { act.action } else { ActionId::ANY };
        (hooks.wanted, hooks.rules) = ([act.action, wildcard], world.rules);
        hooks.add(world.action_hooks.get(act.action.index()));
        hooks.add(world.hooks);
        hooks.add(world.hooks_of(act.origin));
        hooks.add(world.hooks_of(act.actor));
        for slot in verb.objects {
            hooks.add(world.hooks_of(act.object(slot)));
        }
    }
}

/// A list from its first hook that is about one of these actions.
#[inline]
fn skip_others(mut list: &'static [Hook], wanted: [ActionId; 2]) -> &'static [Hook] {
    while let [Hook(_, action), rest @ ..] = list
        && !wanted.contains(action)
    {
        list = rest;
    }
    list
}

impl Hooks {
    #[inline]
    pub fn new() -> Self {
        Self { lists: ArrayVec::new(), wanted: [ActionId::ANY; 2], rules: &[], only_answers: false }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.lists.is_empty()
    }

    #[inline]
    fn add(&mut self, list: &'static [Hook]) {
        if let list @ [_, ..] = skip_others(list, self.wanted) {
            let _ = self.lists.try_push(list);
        }
    }

    /// The next rule of this phase. Any that are left from earlier phases are passed over.
    #[inline]
    pub fn next(&mut self, phase: Phase) -> Option<&'static Rule> {
        if self.is_empty() { None } else { self.merge_next(phase) }
    }

    fn merge_next(&mut self, phase: Phase) -> Option<&'static Rule> {
        loop {
            let id = self.lists.iter().filter_map(|list| list.first()).map(|hook| hook.0).min()?;
            let rule = self.rules.get(id.index()).filter(|rule| rule.phase <= phase)?;
            for list in &mut self.lists {
                while let [hook, rest @ ..] = list
                    && hook.0 == id
                {
                    *list = skip_others(rest, self.wanted);
                }
            }
            if rule.phase == phase && (rule.answers_orders || !self.only_answers) {
                return Some(rule);
            }
        }
    }
}
