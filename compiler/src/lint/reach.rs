//! What the player could ever get to, on the kindest reading of every rule.

use foldhash::HashSet;
use talekiln_engine::tables::{Flags, ObjectId, Op, Service, SlotKind, Traits};

use super::Linter;
use crate::ir::{Expr, Type, World};

/// Each stuck lock costs a pass over the world.
const MOST_LOCKS: usize = 200;

/// What rules may do. A number is taken for the object with that index, which can only hush a lint.
#[derive(Default)]
struct Powers {
    /// Things that a rule might bring, and rooms that it might send the player to.
    summoned: HashSet<ObjectId>,
    unlocked: HashSet<ObjectId>,
    unlocks_any: bool,
}

impl Powers {
    fn of(linter: &Linter) -> Self {
        let (world, mut powers) = (linter.world, Self::default());
        let starts = world.vars.iter().filter(|var| var.kind == Type::Object);
        starts.for_each(|var| powers.summon(&var.start));
        for script in
            world.scripts().filter(|script| !linter.sources.file_of(script.span).is_library())
        {
            script.expr.any(&mut |expr| {
                powers.note(world, expr);
                false
            });
        }
        if world
            .actions
            .iter()
            .flat_map(|action| &action.slots)
            .any(|slot| slot.kind == SlotKind::Anywhere)
            && !world.keywords_come_first
        {
            powers.summoned.extend(linter.written(false).map(|thing| thing.0));
        }
        powers
    }

    fn summon(&mut self, value: &Expr) {
        match value {
            Expr::Const(object) => _ = self.summoned.insert(ObjectId(*object as u16)),
            Expr::If(_, then, otherwise) => {
                [then, otherwise].into_iter().for_each(|branch| self.summon(branch))
            }
            Expr::Seq(_) | Expr::Let(..) | Expr::Service(Service::NearestHeap, _) => {
                value.children().next_back().into_iter().for_each(|last| self.summon(last))
            }
            _ => {}
        }
    }

    fn note(&mut self, world: &World, expr: &Expr) {
        let is_away = |place: &Expr| matches!(place, Expr::Const(place) if *place == 0 || world.is_storeroom(ObjectId(*place as u16)));
        match expr {
            Expr::Op(Op::MoveTo, _, both) if is_away(&both[1]) => {}
            Expr::Op(Op::MoveTo, _, both) => {
                self.summon(&both[0]);
                let stays_behind = matches!(both[0], Expr::Const(thing) if thing != 1 && !world.objects[thing as usize].traits.contains(Traits::ENTERABLE));
                if !stays_behind {
                    self.summon(&both[1]);
                }
            }
            Expr::Op(Op::SetFlag, bit, both)
                if (Flags::OPEN | Flags::LOCKED).bits() >> bit & 1 != 0 =>
            {
                match both[0] {
                    Expr::Const(lock) => _ = self.unlocked.insert(ObjectId(lock as u16)),
                    _ => self.unlocks_any = true,
                }
            }
            Expr::Service(Service::Member, both) if let Expr::Const(set) = both[0] => {
                self.summoned.extend(&world.sets[set as usize])
            }
            // A loop over a holder can empty it, even while it is offstage.
            Expr::Let(_, value, _) | Expr::Assign(_, value) => self.summon(value),
            Expr::Op(Op::SetVar | Op::SetProperty | Op::Key, _, values) => {
                values.last().into_iter().for_each(|value| self.summon(value))
            }
            Expr::Call(_, values) | Expr::Service(Service::Replace | Service::Transfer, values) => {
                values.iter().for_each(|value| self.summon(value))
            }
            _ => {}
        }
    }
}

impl Linter<'_> {
    pub(super) fn reach(&mut self) {
        let powers = Powers::of(self);
        let ignoring_locks = self.reachable(&powers, &|_| true);
        for (id, room) in self.written(true).filter(|room| !ignoring_locks[room.0.index()]) {
            if !self.world.is_storeroom(id) {
                self.warn(
                    "unreachable_room",
                    room.span,
                    format!("nothing leads to `{}` from the start", room.id),
                )
                .map(|warning| {
                    warning.help("exits are one way: each room needs one that leads into it")
                });
            }
        }
        for (id, thing) in
            self.written(false).filter(|thing| !thing.1.traits.contains(Traits::NAMELESS))
        {
            let is_away = |heap: ObjectId| {
                let start = self.object(heap).start;
                !ignoring_locks[heap.index()]
                    && (!start.is_some() || self.world.is_storeroom(start))
            };
            if self.world.heaps(id).all(is_away) {
                self.warn("offstage", thing.span, format!("`{}` never comes on stage", thing.id))
                    .map(|warning| warning.help("say what it is `in`, or have a rule move it"));
            }
        }
        let reached = self.reachable(&powers, &|_| false);
        let has_key =
            |reached: &[bool], key| self.world.heaps(key).any(|heap| reached[heap.index()]);
        let locks = self.written(false).filter(|(id, lock)| {
            reached[id.index()] && lock.key.is_some() && !has_key(&reached, lock.key)
        });
        for (id, lock) in locks.take(MOST_LOCKS).collect::<Vec<_>>() {
            if self
                .world
                .heaps(lock.key)
                .any(|heap| self.reachable(&powers, &|other| other == id)[heap.index()])
            {
                let key = self.object(lock.key);
                self.warn(
                    "locked_in_key",
                    key.span,
                    format!("`{}` cannot be had without opening `{}`", key.id, lock.id),
                )
                .map(|warning| warning.also(lock.span, "which it is the key to"));
            }
        }
    }

    fn reachable(&self, powers: &Powers, is_forced: &dyn Fn(ObjectId) -> bool) -> Vec<bool> {
        let objects = &self.world.objects;
        let (mut inside, mut reached) = (vec![vec![]; objects.len()], vec![false; objects.len()]);
        let placed = (0..)
            .map(ObjectId)
            .zip(objects)
            .filter(|(_, object)| object.start.index() < objects.len());
        placed.for_each(|(id, object)| inside[object.start.index()].push(id));
        let around = std::iter::successors(Some(ObjectId::PLAYER), |inner| {
            Some(objects.get(inner.index())?.start).filter(|place| place.is_some())
        });
        let mut pending: Vec<_> = around.chain(powers.summoned.iter().copied()).collect();
        // What lies behind a lock waits under its key.
        let mut waiting = vec![vec![]; objects.len()];
        while let Some(id) = pending.pop() {
            if !id.is_some() || reached.get(id.index()) != Some(&false) {
                continue;
            }
            let object = &objects[id.index()];
            (reached[id.index()], reached[object.original.index()]) = (true, true);
            pending.append(&mut waiting[object.original.index()]);
            pending.extend(&object.shared);
            let exits = object.exits.iter().map(|exit| (exit.door, exit.to));
            let held = inside[id.index()].iter().map(|&inner| {
                (
                    if objects[inner.index()].flags.contains(Flags::PART) {
                        ObjectId::NONE
                    } else {
                        id
                    },
                    inner,
                )
            });
            for (lock, beyond) in exits.chain(held) {
                let key = objects[lock.index()].key;
                let is_shut = objects[lock.index()].flags.contains(Flags::LOCKED)
                    && !objects[lock.index()].traits.contains(Traits::PASSES_REACH);
                let gives = !is_shut
                    || is_forced(lock)
                    || powers.unlocks_any
                    || powers.unlocked.contains(&lock)
                    || reached[key.index()];
                if gives { pending.push(beyond) } else { waiting[key.index()].push(beyond) }
            }
        }
        reached
    }
}
