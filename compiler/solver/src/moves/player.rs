//! Plays every move from a state, on a copy of it.

use foldhash::HashSet;
use indexmap::IndexMap;
use itertools::{Itertools, iproduct};
use talekiln_engine::tables::{Code, ObjectId, SlotKind};
use talekiln_engine::{Attempt, Status};

use super::{Move, TaskId};
use crate::analysis::Task;
use crate::doubt::Doubt;
use crate::story::{Listener, Part, Snapshot, Story};
use crate::study::{Fate, Study};

/// Every count is tried of a heap that has no more than this.
const SMALL_HEAP: i32 = 12;
/// How many lists are tried from one state.
const MOST_LISTS: usize = 2000;
/// In a hurry, how many things are tried where any seems to do the same.
const FEW_ALIKE: usize = 2;

pub struct Player<'a> {
    study: &'a Study<'a>,
    pub before: Story,
    pub after: Story,
    /// The marks of the last move.
    pub listener: Listener,
}

impl<'a> Player<'a> {
    pub fn new(study: &'a Study<'a>) -> Self {
        Self {
            study,
            before: study.opening.clone(),
            after: study.opening.clone(),
            listener: Listener::default(),
        }
    }

    /// Stands before the path's last move, with its result in `after`.
    pub fn at_end_of(study: &'a Study<'a>, path: &[Move]) -> Self {
        let mut player = Self::new(study);
        if let Some((last, rest)) = path.split_last() {
            rest.iter().for_each(|step| _ = player.advance(step));
            player.play(last);
        }
        player
    }

    pub fn stand_at(&mut self, snapshot: &Snapshot) {
        self.before.restore(&self.study.opening, snapshot);
    }

    pub fn snapshot(&self) -> Snapshot {
        self.after.snapshot(&self.study.opening)
    }

    /// Makes the move and stands where it led. Gives none if it cannot be made.
    pub fn advance(&mut self, next: &Move) -> Option<Fate> {
        self.play(next).inspect(|_| self.before.take_up(&self.after))
    }

    /// Leaves the result in `after`. Gives none if the move cannot be made.
    pub fn play(&mut self, next: &Move) -> Option<Fate> {
        let status = self.start(next, true)?;
        self.study.note(&mut self.after, &self.listener.marks);
        if status == Status::Playing {
            self.check_for_errand(next);
        }
        Some(if status == Status::Quit { Fate::Lost } else { self.study.fate(&mut self.after) })
    }

    /// The next move is taken to start a new line, which an order to someone unseen cannot.
    fn check_for_errand(&mut self, made: &Move) {
        let actor = made.attempts.first().map_or(ObjectId::PLAYER, |attempt| attempt.actor);
        if actor != ObjectId::PLAYER && !self.after.game().knows(ObjectId::PLAYER, actor) {
            self.study.doubt(Doubt::Errand(self.study.model.object(actor).id.clone()));
        }
    }

    fn start(&mut self, next: &Move, ends: bool) -> Option<Status> {
        self.after.take_up(&self.before);
        self.listener.marks.clear();
        match &self.study.kept(next.task).task {
            _ if self.is_astray(next) => None,
            Task::Scene(_) => Some(self.after.game().play(&*next.text, &mut self.listener)),
            _ => self.after.game().attempt(
                &next.attempts,
                next.text.as_bytes(),
                ends,
                &mut self.listener,
            ),
        }
    }

    /// Whether the move belongs to another room or scene.
    pub fn is_astray(&mut self, next: &Move) -> bool {
        !self.is_here(&self.study.kept(next.task).task)
    }

    fn is_here(&mut self, task: &Task) -> bool {
        task.venue().is_none_or(|venue| match venue {
            (Part::Place(actor), room) => self.before.game().has(ObjectId(room as u16), actor),
            (scene, value) => self.before.value(scene) == value,
        })
    }

    /// Visits the result of each move that these tasks allow. Unless it `is_thorough`, it leaves
    /// out lists, mixes of words, and most of any things that seem alike.
    pub fn each_move<'t>(
        &mut self,
        tasks: impl IntoIterator<Item = &'t TaskId>,
        is_thorough: bool,
        mut visit: impl FnMut(&mut Self, Move, Fate),
    ) {
        self.study.budget.count_state();
        let mut at_hand = vec![None; self.study.model.ir.objects.len()];
        let mut lists = IndexMap::<_, Vec<_>>::new();
        for &task in tasks {
            for next in self.moves(task, is_thorough, &mut at_hand) {
                if self.study.budget.is_late() {
                    return self.study.doubt(Doubt::Time);
                }
                let Some(fate) = self.play(&next) else { continue };
                if let Some(slot) = self.study.menu.entry(task).listed.filter(|_| is_thorough) {
                    let mut rest = next.attempts[0];
                    (rest.slots[slot], rest.wanted[slot]) = (0, 0);
                    lists.entry((rest, slot, next.text.clone())).or_default().push(next.clone());
                }
                visit(self, next, fate);
            }
        }
        let mut left = MOST_LISTS;
        for ((_, slot, _), members) in lists.iter().filter(|list| list.1.len() > 1) {
            if self.each_list(members, *slot, &mut left, &mut visit).is_none() {
                return self.study.doubt(if left == 0 { Doubt::Lists } else { Doubt::Time });
            }
        }
    }

    /// One turn can handle several things. Gives none if there are too many ways to.
    fn each_list(
        &mut self,
        members: &[Move],
        slot: usize,
        left: &mut usize,
        visit: &mut impl FnMut(&mut Self, Move, Fate),
    ) -> Option<()> {
        let (keys, mut seen) = (&self.study.keys, HashSet::default());
        let empty = Move { attempts: Default::default(), ..members[0].clone() };
        let mut pending = vec![(empty, vec![])];
        while let Some((list, reached)) = pending.pop() {
            let things = || list.attempts.iter().map(|attempt| attempt.slots[slot]);
            for member in
                members.iter().filter(|member| !things().contains(&member.attempts[0].slots[slot]))
            {
                *left = left.checked_sub(1).filter(|_| !self.study.budget.is_late())?;
                let mut longer = Move { task: member.task, ..list.clone() };
                longer.attempts.push(member.attempts[0]);
                if self.start(&longer, false).is_none() {
                    continue;
                }
                let midway = keys.changes(&self.before, &self.after);
                let used = things().chain([member.attempts[0].slots[slot]]).sorted().collect_vec();
                // A thing that changes nothing could be left out of the list.
                if midway != reached && seen.insert((used, midway.clone())) {
                    if let Some(fate) =
                        (longer.attempts.len() > 1).then(|| self.play(&longer)).flatten()
                    {
                        visit(self, longer.clone(), fate);
                    }
                    pending.push((longer, midway));
                }
            }
        }
        Some(())
    }

    /// `at_hand` remembers what the player can name.
    fn moves(
        &mut self,
        task: TaskId,
        is_thorough: bool,
        at_hand: &mut [Option<bool>],
    ) -> Vec<Move> {
        let (study, entry) = (self.study, self.study.menu.entry(task));
        let texts = &entry.texts[..if is_thorough { entry.texts.len() } else { entry.plain_texts }];
        let command = match &study.kept(task).task {
            kept if !self.is_here(kept) => return vec![],
            Task::Command(command) => command,
            _ => {
                return texts
                    .iter()
                    .map(|text| Move { task, attempts: Default::default(), text: text.clone() })
                    .collect();
            }
        };
        let slots = &study.model.action(command.action).slots;
        let kind = |slot: usize| {
            slots.get(slot).filter(|_| command.slots[slot].may_hold()).map(|slot| slot.kind)
        };
        let mut choices: [smallvec::SmallVec<(i32, i32), 2>; 3] = Default::default();
        for (slot, choices) in choices.iter_mut().enumerate() {
            for &value in &entry.slots[slot] {
                let thing = ObjectId(value as u16);
                let mut knows = || self.before.game().knows(command.actor, thing);
                match kind(slot) {
                    Some(SlotKind::Thing) if !is_thorough && choices.len() >= FEW_ALIKE => break,
                    Some(SlotKind::Thing) if command.actor != ObjectId::PLAYER && !knows() => {}
                    Some(SlotKind::Thing)
                        if command.actor == ObjectId::PLAYER
                            && !*at_hand[thing.index()].get_or_insert_with(knows) => {}
                    Some(SlotKind::Thing | SlotKind::Anywhere) => {
                        choices.extend(self.counts(thing).map(|count| (value, count)))
                    }
                    _ => choices.push((value, 1)),
                }
            }
            if choices.is_empty() {
                return vec![];
            }
        }
        let when = command
            .deed
            .map_or(Code::NONE, |deed| study.model.game.world.keywords.deeds[deed.index()].when);
        let moves =
            iproduct!(&choices[0], &choices[1], &choices[2], texts).map(|(a, b, c, text)| {
                let slots = std::array::from_fn(|slot| match kind(slot) {
                    Some(SlotKind::Text | SlotKind::Topic) => {
                        (text.len().min(u8::MAX.into()) as i32) << 8
                    }
                    _ => [a, b, c][slot].0,
                });
                let attempt = Attempt {
                    action: command.action,
                    actor: command.actor,
                    slots,
                    wanted: [a.1, b.1, c.1],
                    when,
                };
                Move { task, attempts: [attempt].into(), text: text.clone() }
            });
        moves.collect()
    }

    /// How many of it could be asked for.
    fn counts(&self, heap: ObjectId) -> impl Iterator<Item = i32> + use<'a> {
        let (study, amount) = (self.study, self.before.value(Part::Amount(heap)));
        if amount > SMALL_HEAP {
            study.doubt(Doubt::Pile(
                study.model.object(study.model.object(heap).original).id.clone(),
            ));
        }
        let large = study
            .menu
            .counts
            .iter()
            .copied()
            .filter(move |&count| SMALL_HEAP < count && count < amount);
        let all = (amount > SMALL_HEAP && amount < i32::MAX).then_some(amount);
        all.into_iter().chain(large).chain((1..=amount.min(SMALL_HEAP)).rev())
    }
}
