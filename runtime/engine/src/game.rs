//! A game in progress, as a host sees it.

use crate::engine::{Engine, Flow};
use crate::host::{Ending, Host};
use crate::save::Verdict;
use crate::state::State;
use crate::tables::layout::LINE;
use crate::tables::{
    Cell, Extras, Flags, Layout, Message, ObjectId, Service, Tables, VarId, World,
};

/// A world and the memory in which one game of it is kept. A copy of the memory is a snapshot.
pub struct Game<'a, W: Tables = &'static World> {
    state: State<'a, W>,
}

/// Where a game stands after a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// The story goes on.
    Playing,
    /// The story is over, but the player may still undo, restore, restart or quit.
    Ended(Ending),
    /// The player has asked to leave.
    Quit,
}

impl<'a, W: Tables> Game<'a, W> {
    /// Takes up the game that `memory` holds; call [`Self::start`] for a new one. Gives none if
    /// it is shorter than `world.memory_with_undo(0)`. All the rest serves for undo.
    pub fn new(world: W, memory: &'a mut [u16]) -> Option<Self> {
        Some(Self { state: State::new(world, memory)? })
    }

    #[inline]
    pub(crate) fn with_engine<T>(
        &mut self,
        host: &mut dyn Host,
        line: &[u8],
        work: impl FnOnce(&mut Engine<W>) -> T,
    ) -> T {
        work(&mut Engine::new(self.state.lend(), host, line))
    }

    /// Begins the story. One seed always gives one game.
    pub fn start(&mut self, seed: u32, host: &mut dyn Host) -> Status {
        self.with_engine(host, &[], |engine| {
            engine.state.wipe();
            engine.state.set_var(Layout::RANDOM, seed as i32);
            engine.open_story();
            engine.state.forget_history();
            engine.status()
        })
    }

    /// Obeys one line. One longer than [`LINE`] bytes is refused whole. In a shared world, it may
    /// start with a player's name and a colon.
    pub fn play(&mut self, line: impl AsRef<[u8]>, host: &mut dyn Host) -> Status {
        self.play_bytes(line.as_ref(), host)
    }

    fn play_bytes(&mut self, line: &[u8], host: &mut dyn Host) -> Status {
        if self.state.world.has(Extras::COMPANY) {
            return self.play_in_company(line, host);
        }
        self.with_engine(host, line, |engine| {
            if line.len() > LINE {
                engine.say(Message::LineTooLong, LINE as i32, 0)
            } else {
                engine.obey_line()
            }
            engine.status()
        })
    }

    /// Prints one of the world's messages, such as a half of the status line. Nothing changes.
    pub fn tell(&mut self, message: Message, host: &mut dyn Host) {
        self.with_engine(host, &[], |engine| {
            engine.state.begin_rehearsal();
            engine.say(message, 0, 0);
            engine.state.end_rehearsal();
        });
    }

    /// Writes a save to the host's storage, and says whether it could.
    pub fn save(&mut self, name: &[u8], host: &mut dyn Host) -> bool {
        !self.state.world.keys.objects.is_empty()
            && self.with_engine(host, &[], |engine| engine.save(name)) == Verdict::Done
    }

    /// Reads a save from the host's storage. What an edited world cannot take is named in the text.
    pub fn restore(&mut self, name: &[u8], host: &mut dyn Host) -> Verdict {
        if self.state.world.keys.objects.is_empty() {
            return Verdict::NoStorage;
        }
        self.with_engine(host, &[], |engine| engine.restore(name))
    }

    /// Whether the story may have changed since it was last saved or restored.
    pub fn is_unsaved(&mut self) -> bool {
        self.ask(|engine| engine.state.header(Cell::Unsaved) != 0)
    }

    /// Saves a story that would otherwise be lost, and tells the player how to get it back.
    pub fn save_on_leaving(&mut self, host: &mut dyn Host) {
        self.with_engine(host, &[], |engine| {
            let (world, unsaved) = (engine.world, engine.state.header(Cell::Unsaved) != 0);
            let name = world.literal(world.message(Message::LeavingSave));
            if unsaved && !engine.has_ended() && world.offers(Service::Restore) {
                let is_kept = engine.save(name) == Verdict::Done;
                engine.say(
                    if is_kept { Message::SavedOnLeaving } else { Message::LostOnLeaving },
                    0,
                    0,
                );
            }
        });
    }

    /// Tells the player if [`Self::save_on_leaving`] has kept a story for them.
    pub fn mention_unfinished(&mut self, host: &mut dyn Host) {
        let name = self.state.world.literal(self.state.world.message(Message::LeavingSave));
        if self.state.world.offers(Service::Restore)
            && host.saves().is_some_and(|saves| saves.open(name).is_ok())
        {
            self.tell(Message::LeftUnfinished, host);
        }
    }

    pub(crate) fn ask<T>(&mut self, question: impl FnOnce(&mut Engine<W>) -> T) -> T {
        self.with_engine(&mut (), &[], question)
    }

    /// How many turns have passed.
    pub fn turns(&mut self) -> i32 {
        self.var(Layout::TURNS)
    }

    /// The points gained so far.
    pub fn score(&mut self) -> i32 {
        self.var(Layout::SCORE)
    }

    /// The value of a variable, found with [`World::find_var`].
    pub fn var(&mut self, var: VarId) -> i32 {
        self.ask(|engine| engine.state.var(var))
    }

    /// The room that the player is in.
    pub fn room(&mut self) -> ObjectId {
        self.ask(|engine| engine.state.room_of(ObjectId::PLAYER))
    }

    /// What holds it directly: none if it is offstage, or is a door or a backdrop.
    pub fn holder(&mut self, object: ObjectId) -> ObjectId {
        self.ask(|engine| engine.state.holder(object))
    }

    /// Whether `holder` has it at any depth.
    pub fn has(&mut self, holder: ObjectId, object: ObjectId) -> bool {
        self.ask(|engine| engine.state.has(holder, object))
    }

    /// How many of a pile, or of a single thing, `holder` has at any depth.
    pub fn count(&mut self, holder: ObjectId, thing: ObjectId) -> i32 {
        self.ask(|engine| engine.state.count(holder, thing, true))
    }

    /// How many things it stands for: 1, unless it is a heap of a pile.
    pub fn amount(&mut self, object: ObjectId) -> i32 {
        self.ask(|engine| engine.state.amount(object))
    }

    /// Its states, such as open or worn.
    pub fn flags(&mut self, object: ObjectId) -> Flags {
        self.ask(|engine| engine.state.flags(object))
    }

    /// Whether light and an open line of sight let `viewer` see it.
    pub fn sees(&mut self, viewer: ObjectId, object: ObjectId) -> bool {
        self.ask(|engine| engine.sees(viewer, object))
    }

    /// Whether `actor` could touch it.
    pub fn reaches(&mut self, actor: ObjectId, object: ObjectId) -> bool {
        self.ask(|engine| engine.state.reaches(actor, object))
    }

    /// Whether a description of the player's surroundings would mention it.
    pub fn is_listed(&mut self, object: ObjectId) -> bool {
        self.ask(|engine| engine.is_listed(object))
    }

    /// All that `viewer` sees, each holder before its contents.
    pub fn visible(&mut self, viewer: ObjectId) -> impl Iterator<Item = ObjectId> {
        self.sequence(move |engine, previous| engine.next_seen(viewer, previous))
    }

    /// What `holder` has directly, in file order.
    pub fn contents(&mut self, holder: ObjectId) -> impl Iterator<Item = ObjectId> {
        self.sequence(move |engine, previous| engine.state.next_inside(holder, previous))
    }

    fn sequence(
        &mut self,
        next: impl Fn(&mut Engine<W>, ObjectId) -> ObjectId,
    ) -> impl Iterator<Item = ObjectId> {
        let mut object = ObjectId::NONE;
        let objects = core::iter::from_fn(move || {
            object = self.ask(|engine| next(engine, object));
            object.is_some().then_some(object)
        });
        objects.fuse()
    }
}

impl<W: Tables> Engine<'_, W> {
    #[cfg_attr(not(small), inline(always))]
    pub(crate) fn status(&mut self) -> Status {
        self.finish();
        match self.ending() {
            _ if self.flow == Flow::Quit => Status::Quit,
            Some(ending) => Status::Ended(ending),
            None => Status::Playing,
        }
    }
}
