//! QEMU's RISC-V `virt` board: a 16550 port, and CFI flash with Intel's commands.

pub use riscv_rt::{entry, heap_start};

use super::Register;

/// The start of the second bank.
pub const SAVES: core::ops::Range<usize> = 0x2200_0000..0x2200_0000 + 16 * PAGE;
pub const PAGE: usize = 256 << 10;

const DATA: Register = Register(0x1000_0000);
const STATUS: Register = Register(0x1000_0005);
/// Counts at 10 MHz.
const TIME: Register = Register(0x0200_BFF8);
const NANOSECONDS: Register = Register(0x0010_1000);
const POWER: Register = Register(0x0010_0000);

pub fn start() {}

pub fn send(byte: u8) {
    while STATUS.get::<u8>() & 0x20 == 0 {}
    DATA.set(byte);
}

pub fn receive() -> u8 {
    while STATUS.get::<u8>() & 1 == 0 {}
    DATA.get()
}

pub fn seed() -> u32 {
    NANOSECONDS.get()
}

pub fn wait(milliseconds: u32) {
    for _ in 0..milliseconds {
        let start: u32 = TIME.get();
        while TIME.get::<u32>().wrapping_sub(start) < 10_000 {}
    }
}

/// The bank is two 16-bit chips side by side, so each command is given twice over.
fn command(word: Register, first: u32, second: u32) {
    word.set(first * 0x1_0001);
    word.set(second);
    while word.get::<u32>() & 0x80 == 0 {}
    word.set(0x00FF_00FF_u32);
}

pub fn erase(page: usize) {
    command(Register(page), 0x20, 0x00D0_00D0);
}

pub fn program(word: Register, value: u32) {
    command(word, 0x40, value);
}

pub fn reset() -> ! {
    POWER.set(0x7777_u32);
    loop {
        core::hint::spin_loop();
    }
}
