//! Links only if the engine needs no std and no allocator, and shows what it takes in flash.

#![no_std]
#![no_main]

use talekiln::{Game, Host, LINE, World};

static WORLD: World = talekiln::world!("../../games/little-cave/world.toml");

/// The registers of the nRF51's UART, as offsets from its base.
#[derive(Clone, Copy)]
enum Register {
    StartReceiving = 0x000,
    StartSending = 0x008,
    Received = 0x108,
    Sent = 0x11C,
    Enable = 0x500,
    SendPin = 0x50C,
    ReceivePin = 0x514,
    Incoming = 0x518,
    Outgoing = 0x51C,
}

impl Register {
    fn address(self) -> *mut u32 {
        (0x4000_2000 + self as usize) as *mut u32
    }

    fn get(self) -> u32 {
        // SAFETY: the address is a register of this chip.
        unsafe { self.address().read_volatile() }
    }

    fn set(self, value: u32) {
        // SAFETY: as above, and nothing else uses the UART.
        unsafe { self.address().write_volatile(value) }
    }

    fn await_event(self) {
        while self.get() == 0 {}
        self.set(0);
    }
}

struct Serial;

impl Host for Serial {
    fn write(&mut self, text: &[u8]) {
        for &byte in text {
            Register::Outgoing.set(byte.into());
            Register::Sent.await_event();
        }
    }
}

#[cortex_m_rt::entry]
fn main() -> ! {
    Register::SendPin.set(24);
    Register::ReceivePin.set(25);
    Register::Enable.set(4);
    Register::StartSending.set(1);
    Register::StartReceiving.set(1);
    let mut memory = [0; WORLD.memory_with_undo(0)];
    let mut game = Game::new(&WORLD, &mut memory).expect("enough memory");
    game.start(0, &mut Serial);
    loop {
        Serial.write(b"\n> ");
        let (mut line, mut length) = ([0; LINE + 1], 0);
        loop {
            Register::Received.await_event();
            match (Register::Incoming.get() as u8, line.get_mut(length)) {
                (b'\n', _) => break,
                (byte, Some(place)) => (*place, length) = (byte, length + 1),
                (_, None) => {}
            }
        }
        game.play(&line[..length], &mut Serial);
    }
}

#[panic_handler]
fn halt(_: &core::panic::PanicInfo) -> ! {
    loop {
        core::hint::spin_loop();
    }
}
