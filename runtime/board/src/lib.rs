//! Plays a Talekiln world over a serial port, with saves in flash.

#![warn(missing_docs)]
#![no_std]

#[cfg(all(feature = "chips", target_os = "none"))]
#[doc(hidden)]
pub mod chips;
mod serial;
mod store;

use arrayvec::ArrayVec;
pub use embedded_io;
use embedded_io::{Read, Write};
pub use embedded_storage;
use embedded_storage::nor_flash::NorFlash;
use serial::Serial;
pub use store::{FlashSaves, NoFlash};
use talekiln_engine::tables::Service;
use talekiln_engine::{Event, Game, Host, Saves, Status, Style, Tables};

/// The parser and a restore can each go about this far between two looks at the stack.
const STACK_MARGIN: usize = 3 << 10;

/// What a game needs of a board.
pub struct Board<P, F> {
    /// Where the player types and reads.
    pub port: P,
    /// All of it is used for saves.
    pub flash: F,
    /// Where lines are wrapped.
    pub columns: u8,
    /// Fixes what chance decides.
    pub seed: u32,
    /// Lets this many milliseconds pass.
    pub wait: fn(u32),
    /// The lowest address that the stack may reach, or 0 if that is not known.
    pub stack_end: usize,
}

struct Console<P, F, W> {
    serial: Serial<P>,
    saves: FlashSaves<F>,
    wait: fn(u32),
    stack_end: usize,
    world: W,
}

impl<P: Read + Write, F: NorFlash> Board<P, F> {
    /// Plays until the player quits or the port ends. `memory` needs `World::memory` cells.
    pub fn play<W: Tables>(self, world: W, memory: &mut [u16]) {
        let Self { port, flash, columns, seed, wait, stack_end } = self;
        let saves = FlashSaves::new(flash, world.keys.largest_save);
        let mut console =
            Console { serial: Serial::new(port, columns), saves, wait, stack_end, world };
        let Some(mut game) = Game::new(world, memory) else {
            return console.write(b"The game was given too little memory.\n");
        };
        let (mut status, mut line) = (game.start(seed, &mut console), ArrayVec::new());
        while status != Status::Quit && console.serial.read_line(&mut line) {
            status = game.play(&line, &mut console);
        }
        console.serial.flush();
    }
}

impl<P: Read + Write, F: NorFlash, W: Tables> Host for Console<P, F, W> {
    fn write(&mut self, text: &[u8]) {
        self.serial.write(text);
    }

    fn event(&mut self, event: Event) {
        match event {
            Event::Style(style) => self.serial.set_verbatim(style == Style::Verbatim),
            Event::Wait(milliseconds) if !self.world.scenes.is_empty() => {
                self.serial.flush();
                (self.wait)(milliseconds)
            }
            // A serial terminal scrolls back, so nothing needs to wait or to be cleared.
            _ => {}
        }
    }

    fn is_stack_low(&self) -> bool {
        let here = 0_u8;
        (&raw const here).addr() < self.stack_end + STACK_MARGIN
    }

    fn saves(&mut self) -> Option<&mut dyn Saves> {
        let is_used =
            const { W::MAY_USE.service(Service::Save) || W::MAY_USE.service(Service::Restore) };
        if is_used { Some(&mut self.saves) } else { None }
    }
}
