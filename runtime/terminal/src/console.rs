//! The host that a game writes to.

use talekiln_engine::{Event, Host, Saves};

use crate::files::{Folder, TRANSCRIPT};
use crate::output::Output;
use crate::screen::Screen;

pub struct Console<'a> {
    pub screen: Screen<'a>,
    /// Text is wrapped, styled and paged.
    pub is_screen: bool,
    pub is_piped: bool,
    pub folder: Option<Folder<'a>>,
    pub transcript: Option<Output>,
}

impl Console<'_> {
    /// Flushes the transcript, and tells the player of anything that could not be written.
    pub fn tell_failures(&mut self) {
        if self.transcript.as_mut().is_some_and(|transcript| transcript.flush().is_err()) {
            self.transcript = None;
            self.write(b"[The transcript could not be written, and has stopped.]\n");
        }
        if let Some(folder) = self.folder.as_mut().filter(|folder| folder.has_failed) {
            folder.has_failed = false;
            let pieces = [b"[Nothing can be written in ", folder.path, b".]\n"];
            pieces.into_iter().for_each(|piece| self.write(piece));
        }
    }

    #[inline(never)]
    fn write_elaborately(&mut self, text: &[u8]) {
        if let Some(transcript) = &mut self.transcript {
            transcript.write(text);
        }
        if self.is_screen { self.screen.write(text) } else { self.screen.output.write(text) }
    }
}

impl Host for Console<'_> {
    #[inline]
    fn write(&mut self, text: &[u8]) {
        if self.is_screen || self.transcript.is_some() {
            self.write_elaborately(text)
        } else {
            self.screen.output.write(text)
        }
    }

    fn event(&mut self, event: Event) {
        match event {
            Event::Wait(milliseconds) if !self.is_piped => self.screen.wait(milliseconds),
            _ if !self.is_screen => {}
            Event::Style(style) => self.screen.set_style(style),
            Event::Pause => self.screen.pause(),
            Event::Clear => self.screen.clear(),
            Event::Wait(_) | Event::Ended(_) => {}
        }
    }

    fn saves(&mut self) -> Option<&mut dyn Saves> {
        Some(self.folder.as_mut()?)
    }

    fn transcribe(&mut self, on: bool) -> bool {
        self.tell_failures();
        self.transcript = None;
        let Some(folder) = self.folder.as_ref().filter(|_| on) else { return !on };
        let Some(transcript) = folder.transcript() else { return false };
        [b"(", folder.path, b"/", TRANSCRIPT, b")\n"]
            .into_iter()
            .for_each(|piece| self.write(piece));
        self.transcript = Some(transcript);
        true
    }
}
