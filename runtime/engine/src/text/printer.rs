//! Writes text. Spaces and paragraph breaks wait until there is something to put after them.

use crate::engine::Engine;
use crate::host::{Event, Style};
use crate::tables::{Extras, ObjectId, Tables};

bitflags::bitflags! {
    /// What must be seen to before more text is written.
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub(crate) struct Hold: u8 {
        const SPACE = 1;
        const PARAGRAPH = 1 << 1;
        const CAPITAL = 1 << 2;
        const MUTED = 1 << 3;
        /// Text is written only while the player sees the actor.
        const WITNESSED = 1 << 4;
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Printer {
    pub hold: Hold,
    /// The last byte written in this reply, or 0.
    last: u8,
}

impl Printer {
    /// Starts afresh, but no less muted, and gives the old state as a value of the rule language.
    pub fn suspend(&mut self) -> i32 {
        let old = core::mem::replace(self, Self { hold: self.hold & Hold::MUTED, last: 0 });
        i32::from_le_bytes([old.hold.bits(), old.last, 0, 0])
    }

    pub fn resume(old: i32) -> Self {
        let [hold, last, ..] = old.to_le_bytes();
        Self { hold: Hold::from_bits_retain(hold), last }
    }
}

impl<W: Tables> Engine<'_, W> {
    #[inline]
    pub fn print(&mut self, text: &[u8]) {
        if self.printer.hold.is_empty() { self.emit(text) } else { self.print_held(text) }
    }

    #[inline]
    fn emit(&mut self, text: &[u8]) {
        if let Some(&last) = text.last() {
            self.printer.last = last;
            self.host.write(text);
        }
    }

    #[inline(never)]
    fn print_held(&mut self, text: &[u8]) {
        let Some(&first) = text.first() else { return };
        let capital = self.printer.hold.contains(Hold::CAPITAL);
        self.printer.hold -= Hold::CAPITAL;
        if self.is_heard() {
            self.flush_breaks(first);
            if capital { self.emit_capitalised(first, text) } else { self.emit(text) }
        }
    }

    fn is_heard(&mut self) -> bool {
        let hold = self.printer.hold;
        !hold.contains(Hold::MUTED)
            && (!W::MAY_USE.extra(Extras::ACTORS)
                || !hold.contains(Hold::WITNESSED)
                || self.sees(ObjectId::PLAYER, self.act.actor))
    }

    fn flush_breaks(&mut self, next: u8) {
        let hold = self.printer.hold;
        self.printer.hold -= Hold::SPACE | Hold::PARAGRAPH;
        match self.printer.last {
            0 => {}
            b'\n' if hold.contains(Hold::PARAGRAPH) => self.emit(b"\n"),
            _ if hold.contains(Hold::PARAGRAPH) => self.emit(b"\n\n"),
            b'\n' | b' ' => {}
            _ if hold.contains(Hold::SPACE) && next != b'\n' => self.emit(b" "),
            _ => {}
        }
    }

    fn emit_capitalised(&mut self, first: u8, text: &[u8]) {
        let mut buffer = [0; 4];
        let mut capital = char::from(first.to_ascii_uppercase());
        let mut rest = text.get(1..);
        if !first.is_ascii() {
            let cases = self.world.vocabulary.cases.iter();
            let mut found = cases.filter_map(|&(upper, lower)| {
                Some((upper, text.strip_prefix(lower.encode_utf8(&mut buffer).as_bytes())?))
            });
            let Some((upper, after)) = found.next() else { return self.emit(text) };
            (capital, rest) = (upper, Some(after));
        }
        self.emit(capital.encode_utf8(&mut buffer).as_bytes());
        self.emit(rest.unwrap_or(&[]));
    }

    /// Asks for a space, a paragraph break or a capital before the next text.
    #[inline]
    pub fn hold(&mut self, hold: Hold) {
        if !self.printer.hold.contains(Hold::MUTED) {
            self.printer.hold |= hold;
        }
    }

    #[inline]
    pub fn end_line(&mut self) {
        if !matches!(self.printer.last, 0 | b'\n') && !self.printer.hold.contains(Hold::MUTED) {
            self.emit(b"\n");
        }
    }

    pub fn set_style(&mut self, style: u8) {
        let style = match style {
            1 => Style::Emphasis,
            2 => Style::Strong,
            3 => Style::Title,
            4 => Style::Verbatim,
            _ => Style::Plain,
        };
        if self.is_heard() {
            if style != Style::Plain {
                self.flush_breaks(b' ');
            }
            self.host.event(Event::Style(style));
        }
    }

    /// Tells the tools that this point was reached, unless it is only being tried.
    pub fn mark(&mut self, mark: usize) {
        let [first, second, third] = self.act.slots;
        if !self.printer.hold.contains(Hold::MUTED) {
            self.host.mark(mark, [self.act.actor.value(), first, second, third], self.text);
        }
    }

    pub fn signal(&mut self, event: Event) {
        if self.is_heard() {
            self.end_line();
            self.host.event(event);
        }
    }
}
