//! Finds the rules that could be about an action, without looking at any others.

use crate::engine::Engine;
use crate::tables::{ActionId, Hook, Manner, Phase, Rule, SLOTS};

/// Merges the short lists that an action's objects, room and verb carry into rule order.
#[derive(Clone)]
pub(super) struct Hooks {
    lists: [&'static [Hook]; SLOTS + 4],
    used: usize,
    action: ActionId,
    /// [`ActionId::ANY`], unless the action is outside the story.
    wildcard: ActionId,
    rules: &'static [Rule],
}

impl Engine<'_> {
    #[inline]
    pub(super) fn hooks(&self) -> Hooks {
        let (world, act) = (self.world, &self.act);
        let action = world.action(act.action);
        let timeless = action.manner.contains(Manner::TIMELESS);
        let mut hooks = Hooks {
            lists: [&[]; SLOTS + 4],
            used: 0,
            action: act.action,
            wildcard: if timeless { act.action } else { ActionId::ANY },
            rules: world.rules,
        };
        hooks.add(action.hooks);
        hooks.add(world.hooks);
        hooks.add(world.object(act.origin).hooks);
        hooks.add(world.object(act.actor).hooks);
        for slot in 0..action.slots.len() {
            hooks.add(world.object(self.object_in(act, slot)).hooks);
        }
        hooks
    }
}

impl Hooks {
    /// A list from its first hook that is about this action.
    #[inline]
    fn skip_others(&self, mut list: &'static [Hook]) -> &'static [Hook] {
        while let [Hook(_, action), rest @ ..] = list
            && *action != self.action
            && *action != self.wildcard
        {
            list = rest;
        }
        list
    }

    #[inline]
    fn add(&mut self, list: &'static [Hook]) {
        let list = self.skip_others(list);
        if let Some(place) = self.lists.get_mut(self.used).filter(|_| !list.is_empty()) {
            *place = list;
            self.used += 1;
        }
    }

    /// The next rule of this phase. Any that are left from earlier phases are passed over.
    #[inline]
    pub fn next(&mut self, phase: Phase) -> Option<&'static Rule> {
        if self.used == 0 { None } else { self.merge_next(phase) }
    }

    fn merge_next(&mut self, phase: Phase) -> Option<&'static Rule> {
        loop {
            let heads = self.lists.iter().take(self.used).filter_map(|list| list.first());
            let id = heads.map(|hook| hook.0).min()?;
            let rule = self.rules.get(id.index()).filter(|rule| rule.phase <= phase)?;
            for index in 0..self.used.min(self.lists.len()) {
                while let [hook, rest @ ..] = self.lists[index]
                    && hook.0 == id
                {
                    self.lists[index] = self.skip_others(rest);
                }
            }
            if rule.phase == phase {
                return Some(rule);
            }
        }
    }
}
