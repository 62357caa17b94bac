//! What players are told of one another. It waits for their next reply, since a server never
//! speaks unasked.

use arrayvec::ArrayVec;

use crate::engine::Engine;
use crate::host::{Event, Host, Saves};
use crate::state::seats::Shelf;
use crate::tables::{Cell, Message, ObjectId, Tables, Traits};
use crate::text::Printer;

/// Enough for a whole line of speech, and who said it to whom.
const LETTER: usize = 500;

/// Stands between the engine and the host, to catch text for others and to hide the saves.
pub(super) struct Post<'h> {
    host: &'h mut dyn Host,
    is_guest: bool,
    is_writing: bool,
    letter: ArrayVec<u8, LETTER>,
}

impl<'h> Post<'h> {
    pub fn new(host: &'h mut dyn Host, is_guest: bool) -> Self {
        Self { host, is_guest, is_writing: false, letter: ArrayVec::new() }
    }
}

impl Host for Post<'_> {
    fn write(&mut self, text: &[u8]) {
        if !self.is_writing {
            return self.host.write(text);
        }
        // The last byte is kept for the line's end.
        let room = self.letter.remaining_capacity().saturating_sub(1);
        let fits = text.get(..room).unwrap_or(text).utf8_chunks().next();
        let _ = self.letter.try_extend_from_slice(fits.map_or(&[], |text| text.valid().as_bytes()));
    }

    fn event(&mut self, event: Event) {
        if !self.is_writing {
            self.host.event(event);
        }
    }

    fn saves(&mut self) -> Option<&mut dyn Saves> {
        self.host.saves().filter(|_| !self.is_guest)
    }

    fn transcribe(&mut self, on: bool) -> bool {
        !self.is_guest && self.host.transcribe(on)
    }

    fn mark(&mut self, mark: usize, values: [i32; 4], line: &[u8]) {
        self.host.mark(mark, values, line);
    }

    fn is_stack_low(&self) -> bool {
        self.host.is_stack_low()
    }

    fn divert(&mut self, on: bool) -> &[u8] {
        self.is_writing = on;
        if on {
            self.letter.clear();
        }
        &self.letter
    }
}

impl<W: Tables> Engine<'_, W> {
    /// Sends what is printed next to others. Gives the reply's state, for [`Self::send_mail`].
    pub(crate) fn begin_mail(&mut self) -> i32 {
        self.host.divert(true);
        self.printer.suspend()
    }

    /// The audience is a player, or a room for all the others in it.
    pub(crate) fn send_mail(&mut self, audience: ObjectId, reply: i32) {
        self.printer = Printer::resume(reply);
        let mut letter =
            ArrayVec::<u8, LETTER>::try_from(self.host.divert(false)).unwrap_or_default();
        if letter.is_empty() || !(letter.ends_with(b"\n") || letter.try_push(b'\n').is_ok()) {
            return;
        }
        if self.world.is(audience, Traits::GUEST) {
            return self.deliver(audience, &letter);
        }
        for seat in self.world.seats.all() {
            if audience.is_some() && self.state.room_of(seat) == audience {
                self.deliver(seat, &letter);
            }
        }
    }

    /// A full mailbox loses its oldest lines, and starts with an empty one to show it.
    fn deliver(&mut self, seat: ObjectId, letter: &[u8]) {
        self.state.jot(Cell::Unsaved as usize, 1);
        if !self.state.edit_text(seat, Shelf::Mail, 0, letter) {
            let mut old = self.state.text_on(seat, Shelf::Mail).iter().skip(letter.len());
            let line_end = old.position(|&byte| byte == b'\n').unwrap_or(0);
            self.state.edit_text(seat, Shelf::Mail, letter.len() + line_end, letter);
        }
    }

    pub(super) fn read_mail(&mut self, seat: ObjectId) {
        if self.state.text_on(seat, Shelf::Mail).starts_with(b"\n") {
            self.state.edit_text(seat, Shelf::Mail, 1, &[]);
            self.say(Message::MissedMail, 0, 0);
        }
        while let Some(line) =
            self.state.text_on(seat, Shelf::Mail).split_inclusive(|&byte| byte == b'\n').next()
            && let Ok(line) = ArrayVec::<u8, LETTER>::try_from(line)
        {
            self.print(&line);
            self.state.edit_text(seat, Shelf::Mail, line.len(), &[]);
            self.state.jot(Cell::Unsaved as usize, 1);
        }
    }
}
