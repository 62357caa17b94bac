//! Many players in one world. Before a line is obeyed, whoever sent it becomes the player, so
//! that rules, verbs and the parser need know nothing of the others.

mod mail;

use crate::engine::{Engine, Flow};
use crate::game::{Game, Status};
use crate::host::Host;
use crate::state::Name;
use crate::state::seats::{NOBODY, UNCLAIMED};
use crate::tables::layout::LINE;
use crate::tables::{Cell, Layout, Message, ObjectId, PLAYER_NAME, Tables};
use mail::Post;

#[doc(hidden)]
impl<W: Tables> Game<'_, W> {
    /// Obeys `NAME: COMMAND`. A line with no colon is from the player at the keyboard, who alone
    /// can reach the host's saves or end the program.
    pub(crate) fn play_in_company(&mut self, line: &[u8], host: &mut dyn Host) -> Status {
        let (name, command) = Name::split(line);
        let mut post = Post::new(host, command.len() < line.len());
        self.with_engine(&mut post, command, |engine| {
            let (message, limit) = match name {
                _ if line.len() > LINE => (Message::LineTooLong, LINE),
                None => (Message::BadName, PLAYER_NAME),
                Some(name) if engine.become_player(&name) => return engine.obey_as(&name),
                Some(_) => (Message::WorldFull, engine.world.seats.count.into()),
            };
            engine.say(message, limit as i32, 0);
            Status::Playing
        })
    }

    /// The seat of whoever would send this line, if they are in the world.
    pub fn sender(&mut self, line: &[u8]) -> Option<ObjectId> {
        let name = Name::split(line).0?;
        self.ask(|engine| engine.state.seat_of(&name))
    }

    /// Whether this line is from a newcomer for whom there is no seat.
    pub fn would_turn_away(&mut self, line: &[u8]) -> bool {
        let name = Name::split(line).0;
        self.ask(|engine| {
            name.is_some_and(|name| {
                engine.state.seat_of(&name).or_else(|| engine.free_seat()).is_none()
            })
        })
    }

    /// Takes a player out of the world, as if they had quit.
    pub fn dismiss(&mut self, seat: ObjectId) {
        self.ask(|engine| {
            if engine.state.seat_keys().any(|(other, key)| other == seat && key != 0) {
                engine.call_up(seat);
                engine.leave();
            }
        });
    }
}

impl<W: Tables> Engine<'_, W> {
    fn obey_as(&mut self, name: &Name) -> Status {
        self.settle();
        // A scene that has only just begun must be read before it is answered.
        if self.flow == Flow::Go {
            self.hold(crate::text::Hold::PARAGRAPH);
            self.obey_line();
        }
        let status = self.status();
        let is_guest = !name.is_empty();
        if self.has_ended() || self.flow == Flow::Left || (self.flow == Flow::Quit && is_guest) {
            self.leave();
        }
        if status == Status::Quit && is_guest { Status::Playing } else { status }
    }

    fn free_seat(&self) -> Option<ObjectId> {
        self.state.seat_keys().find(|seat| seat.1 == 0).map(|seat| seat.0)
    }

    /// Gives false if they are new, and the world is full.
    fn become_player(&mut self, name: &Name) -> bool {
        if let Some(seat) = self.state.seat_of(name) {
            self.call_up(seat);
            self.read_mail(seat);
            return true;
        }
        let Some(seat) = self.free_seat() else { return false };
        self.state.reserve(seat, name.key(), name.as_bytes());
        self.state.jot(Cell::Unsaved as usize, 1);
        if self.state.own_seat() == UNCLAIMED {
            self.state.jot(Cell::Seat as usize, seat.0);
            // The one at the keyboard has read the opening already.
            if !name.is_empty() && self.state.var(Layout::TURNS) == 0 {
                self.open_story();
            } else if !name.is_empty() {
                self.say(Message::Welcome, 0, 0);
                self.state.jot(Cell::Lit as usize, 0);
                self.settle();
            }
        } else {
            self.state.set_flags(seat, self.world.object(ObjectId::PLAYER).flags);
            self.call_up(seat);
            self.say(Message::Welcome, 0, 0);
            self.goto(self.world.first_scene);
        }
        true
    }

    fn call_up(&mut self, seat: ObjectId) {
        match self.state.own_seat() {
            own if own == seat => return,
            NOBODY => {}
            own => self.state.change_places(own, true),
        }
        self.state.change_places(seat, false);
        // A newcomer is nowhere yet, and neither is someone whose boat was taken offstage.
        if !self.state.room_of(ObjectId::PLAYER).is_some() {
            self.return_to_start();
        }
    }

    /// What the player holds stays behind, so that the others can still finish the story.
    fn leave(&mut self) {
        let (seat, floor) = (self.state.own_seat(), self.state.room_of(ObjectId::PLAYER));
        self.state.hand_over(ObjectId::PLAYER, ObjectId::NONE, |state, thing| {
            state.move_to(thing, floor);
            state.merge(thing, [ObjectId::NONE; _]);
        });
        self.state.set_place(ObjectId::PLAYER, ObjectId::NONE);
        // A free seat has a newcomer's things on its shelves, which the player is left with.
        self.state.reserve(seat, 0, &[]);
        self.state.swap_shelves(seat);
        for (cell, value) in [
            (Cell::Seat, NOBODY.0),
            (Cell::Ending, 0),
            (Cell::Scene, self.world.first_scene),
            (Cell::Unsaved, 1),
        ] {
            self.state.jot(cell as usize, value);
        }
    }
}
