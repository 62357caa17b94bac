//! What happens around the player's actions: the opening, arrivals, light, time and the ending.

use crate::engine::{Act, Engine, Flow};
use crate::host::{Ending, Event};
use crate::tables::{
    ActionId, Cell, Extras, Flags, Hook, Message, ObjectId, Phase, Rule, RuleId, Scene, Tables,
};
use crate::text::Hold;

/// Rules that keep moving the player on arrival are followed this far in one go.
const MOST_ARRIVALS: usize = 16;

impl<W: Tables> Engine<'_, W> {
    #[inline]
    pub fn has_ended(&self) -> bool {
        self.state.header(Cell::Ending) != 0
    }

    /// The scene that is waiting for the player, if any.
    #[inline]
    pub fn scene(&self) -> Option<&'static Scene> {
        if !self.world.has(Extras::SCENES) {
            return None;
        }
        self.world
            .scenes
            .get(usize::from(self.state.header(Cell::Scene)).wrapping_sub(1))
            .filter(|_| !self.has_ended())
    }

    /// Starts a scene or, with 0, goes back to the world.
    pub fn goto(&mut self, scene: u16) {
        self.state.set(Cell::Scene as usize, scene);
        if scene != 0 && matches!(self.flow, Flow::Go | Flow::Halt) {
            self.flow = Flow::NewScene;
        }
    }

    /// Starts the story from the author's state.
    pub fn open_story(&mut self) {
        self.state.reset();
        self.say(Message::Opening, 0, 0);
        self.goto(self.world.first_scene);
        self.fire(self.world.hooks, Phase::Start, ObjectId::NONE);
        self.settle();
    }

    /// Puts the player where they start or, if that is now offstage, in the first room.
    pub fn return_to_start(&mut self) {
        let start = self.world.object(ObjectId::PLAYER).start;
        let is_sound = self.state.room_of(start).is_some() || self.world.rooms.is_empty();
        self.state.set_place(ObjectId::PLAYER, if is_sound { start } else { ObjectId::FIRST_ROOM });
    }

    /// Lets the world have its turn.
    #[inline]
    pub fn end_turn(&mut self) {
        self.settle();
        if self.world.has(Extras::TIME) {
            self.pass_time();
        }
    }

    pub fn pass_time(&mut self) {
        let room = ObjectId(self.state.header(Cell::Room));
        let hooks = self.world.hooks_of(room);
        if self.state.awake_after(None).is_some()
            || hooks.iter().any(|hook| hook.1 == ActionId::EVENT)
        {
            self.run_daemons(hooks, room);
        }
    }

    #[inline(never)]
    fn run_daemons(&mut self, hooks: &[Hook], room: ObjectId) {
        self.fire(hooks, Phase::EveryTurn, room);
        // A daemon that is awake stays in the agenda until this loop finds its gate shut.
        let mut previous = None;
        while let Some(index) = self.state.awake_after(previous) {
            let Some(daemon) = self.world.agenda.daemons.get(usize::from(index)) else { break };
            if !daemon.gate.is_some() || self.run(daemon.gate) != 0 {
                self.fire_rule(daemon.rule, Phase::EveryTurn, daemon.subject);
                previous = Some(index);
            } else {
                self.state.sleep(index, previous);
            }
        }
        self.settle();
    }

    /// Tells the player of a new room, or of a change in the light.
    #[cfg_attr(not(small), inline(always))]
    pub fn settle(&mut self) {
        if !self.world.has(Extras::ROOMS) {
            return;
        }
        let view = self.view();
        let told = |cell| self.state.header(cell);
        if view.horizon.0 != told(Cell::Room) || u16::from(view.lit) != told(Cell::Lit) {
            self.catch_up();
        }
    }

    #[inline(never)]
    fn catch_up(&mut self) {
        // The world is told of again when the scenes are over.
        if self.scene().is_some() {
            return;
        }
        // It is the player who is told, whoever is acting.
        let outer = self.act;
        let witnessed = self.printer.hold & Hold::WITNESSED;
        self.printer.hold -= Hold::WITNESSED;
        self.act.actor = ObjectId::PLAYER;
        for _ in 0..MOST_ARRIVALS {
            let room = self.state.room_of(ObjectId::PLAYER);
            let left = ObjectId(self.state.header(Cell::Room));
            if room == left || self.has_ended() {
                break;
            }
            self.state.set(Cell::Room as usize, room.0);
            self.state.set(Cell::PreviousRoom as usize, left.0);
            self.fire(self.world.hooks_of(left), Phase::Leave, left);
            if self.state.header(Cell::Room) == self.state.room_of(ObjectId::PLAYER).0 {
                self.describe(Message::Arrival, room);
                self.fire(self.world.hooks_of(room), Phase::Enter, room);
            }
        }
        let lit = self.view().lit;
        if u16::from(lit) != self.state.header(Cell::Lit) {
            let room = self.state.room_of(ObjectId::PLAYER);
            self.describe(if lit { Message::LightGained } else { Message::LightLost }, room);
        }
        self.printer.hold |= witnessed;
        self.act = outer;
    }

    fn describe(&mut self, message: Message, room: ObjectId) {
        if !self.has_ended() {
            let lit = self.view().lit;
            self.state.set(Cell::Lit as usize, lit.into());
            self.say(message, room.value(), 0);
            if lit {
                self.state.set_flag(room, Flags::VISITED, true);
            }
        }
    }

    #[inline]
    fn fire(&mut self, hooks: &[Hook], phase: Phase, room: ObjectId) {
        for hook in hooks.iter().filter(|hook| hook.1 == ActionId::EVENT) {
            self.fire_rule(hook.0, phase, room);
        }
    }

    fn fire_rule(&mut self, rule: RuleId, phase: Phase, subject: ObjectId) {
        // Time waits for a scene, so that a timer cannot put another in its place.
        let waits = phase == Phase::EveryTurn && self.scene().is_some();
        let is_due = |rule: &&Rule| rule.phase == phase && !waits && !self.has_ended();
        let Some(rule) = self.world.rules.get(rule.index()).filter(is_due) else { return };
        let mut event = Act { slots: [subject.value(), 0, 0], ..Act::event(ObjectId::PLAYER) };
        event.origin = self.state.room_of(ObjectId::PLAYER);
        let outer = core::mem::replace(&mut self.act, event);
        if self.holds(rule.when) {
            self.run(rule.body);
        }
        self.act = outer;
    }

    pub fn ending(&self) -> Option<Ending> {
        match self.state.header(Cell::Ending) {
            0 => None,
            1 => Some(Ending::Won),
            _ => Some(Ending::Lost),
        }
    }

    /// Rounds off a reply.
    #[cfg_attr(not(small), inline(always))]
    pub fn finish(&mut self) {
        if self.world.has(Extras::SCENES) {
            self.finish_scenes();
        }
        self.recover();
        if self.flow == Flow::Ended {
            self.announce_ending();
        }
        self.end_line();
    }

    #[cold]
    fn finish_scenes(&mut self) {
        if !matches!(self.flow, Flow::Quit | Flow::Left) {
            self.show_scenes();
        }
        // A story that is all scenes is over when they are.
        if self.world.rooms.is_empty() && self.scene().is_none() && !self.has_ended() {
            self.state.set(Cell::Ending as usize, Ending::Won as u16);
            self.flow = Flow::Ended;
        }
    }

    #[cold]
    fn announce_ending(&mut self) {
        if let Some(ending) = self.ending() {
            self.say(Message::Ending, 0, 0);
            self.signal(Event::Ended(ending));
        }
    }
}
