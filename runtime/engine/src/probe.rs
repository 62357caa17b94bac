//! What an author's tools do to a game from outside the story. Each change can be undone.

use crate::engine::{Act, Engine, Flow};
use crate::game::{Game, Status};
use crate::host::Host;
use crate::tables::{ActionId, Code, Manner, ObjectId, SLOTS, SlotKind, Tables, VarId};

/// A command, as the parser would have understood it.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Attempt {
    pub action: ActionId,
    pub actor: ObjectId,
    pub slots: [i32; SLOTS],
    /// How many of a pile each slot asks for.
    pub wanted: [i32; SLOTS],
    /// What a keyword command needs.
    pub when: Code,
}

#[doc(hidden)]
impl<W: Tables> Game<'_, W> {
    /// Takes a turn on one thing, or on each of a list. Gives none, and changes nothing, if no
    /// line could mean that. Unless it `ends`, the world does not yet have its turn.
    pub fn attempt(
        &mut self,
        list: &[Attempt],
        text: &[u8],
        ends: bool,
        host: &mut dyn Host,
    ) -> Option<Status> {
        self.with_engine(host, text, |engine| {
            let first = list.first().filter(|_| list.iter().all(|one| engine.could_mean(one)))?;
            let is_timeless = engine.world.action(first.action).manner.contains(Manner::TIMELESS);
            let room = engine.state.room_of(first.actor);
            if !is_timeless {
                engine.state.begin_turn();
            }
            for one in list {
                if engine.flow == Flow::Go
                    && engine.state.room_of(one.actor) == room
                    && engine.could_mean(one)
                {
                    let act = Act { in_list: list.len() > 1, ..engine.act_of(one) };
                    engine.perform_on_portions(act, one.wanted);
                }
            }
            match () {
                () if !ends => return Some(Status::Playing),
                () if is_timeless => engine.settle(),
                () => engine.end_turn(),
            }
            Some(engine.status())
        })
    }

    /// Whether `actor` can name it, by sight or by touch.
    pub fn knows(&mut self, actor: ObjectId, object: ObjectId) -> bool {
        self.ask(|engine| engine.knows(actor, object))
    }

    /// Whether a condition holds. Nothing changes.
    pub fn holds(&mut self, condition: Code) -> bool {
        self.ask(|engine| engine.rehearse(|engine| engine.holds(condition)) == Some(true))
    }

    /// Says whether it could, as `move_to` does in a rule.
    pub fn move_to(&mut self, object: ObjectId, to: ObjectId, host: &mut dyn Host) -> bool {
        self.meddle(host, |engine| {
            if object == ObjectId::PLAYER && engine.state.can_place(object, to) {
                engine.goto(0);
            }
            engine.move_to(object, to)
        })
    }

    /// Puts all that has happened beyond the reach of `undo`.
    pub fn forget_history(&mut self) {
        self.ask(|engine| engine.state.forget_history());
    }

    pub fn set_var(&mut self, var: VarId, value: i32, host: &mut dyn Host) {
        self.meddle(host, |engine| engine.state.set_var(var, value));
    }

    /// Scenes are counted in file order, from 0.
    pub fn start_scene(&mut self, scene: usize, host: &mut dyn Host) {
        self.meddle(host, |engine| engine.goto(scene as u16 + 1));
    }

    fn meddle<T>(&mut self, host: &mut dyn Host, change: impl FnOnce(&mut Engine<W>) -> T) -> T {
        self.with_engine(host, &[], |engine| {
            engine.state.mark();
            let result = change(engine);
            engine.settle();
            engine.finish();
            result
        })
    }
}

impl<W: Tables> Engine<'_, W> {
    fn act_of(&self, attempt: &Attempt) -> Act {
        let act = Act::new(&self.world, attempt.action, attempt.actor, attempt.slots);
        Act { ordered: act.actor != ObjectId::PLAYER, ..act }
    }

    fn could_mean(&mut self, attempt: &Attempt) -> bool {
        let act = Act { origin: self.state.room_of(attempt.actor), ..self.act_of(attempt) };
        let outer = core::mem::replace(&mut self.act, act);
        let can_name = |slot| match (act.verb.slot(slot).kind, act.object(slot)) {
            (_, ObjectId::NONE) => true,
            (SlotKind::Room, room) => self.knows_room(act.origin, room),
            (kind, thing) => {
                self.state.amount(thing) > 0
                    && (kind == SlotKind::Anywhere || self.knows(act.actor, thing))
            }
        };
        let could = (0..SLOTS).all(can_name)
            && (!act.ordered || self.knows(ObjectId::PLAYER, act.actor))
            && (self.scene().is_none() || act.verb.manner.contains(Manner::TIMELESS))
            && self.holds(attempt.when);
        self.act = outer;
        could
    }
}
