//! The BBC micro:bit's nRF51822. The registers are those of the nRF51 Series Reference Manual.

pub use cortex_m_rt::{entry, heap_start};

use super::Register;

/// The compiler's memory map keeps the program below it.
pub const SAVES: core::ops::Range<usize> = 192 << 10..256 << 10;
pub const PAGE: usize = 1024;

const CLOCK: usize = 0x4000_0000;
const UART: usize = 0x4000_2000;
const TIMER: usize = 0x4000_8000;
const RNG: usize = 0x4000_D000;
const NVMC: usize = 0x4001_E000;
const GPIO: usize = 0x5000_0000;

/// The pins that lead to the USB interface.
const SEND_PIN: u32 = 24;
const RECEIVE_PIN: u32 = 25;

/// The pins, which are chosen while the port is off; and then the port, at 115,200 baud.
const START_UP: [(usize, u32); 9] = [
    (GPIO + 0x508, 1 << SEND_PIN),
    (GPIO + 0x518, 1 << SEND_PIN),
    (GPIO + 0x700 + 4 * RECEIVE_PIN as usize, 0),
    (UART + 0x50C, SEND_PIN),
    (UART + 0x514, RECEIVE_PIN),
    (UART + 0x500, 4),
    (UART + 0x524, 0x01D7_E000),
    (UART + 0x008, 1),
    (UART, 1),
];

// The compiler's own are unrolled, and take over 2 KiB. They cannot be written in Rust, which
// would call them again.
core::arch::global_asm!(
    ".macro named name; .globl \\name; .thumb_func; \\name:; .endm",
    ".irp unit, , 4, 8; named __aeabi_memmove\\unit; .endr",
    "cmp r0, r1; bls 4f",
    "2: subs r2, #1; bcc 3f; ldrb r3, [r1, r2]; strb r3, [r0, r2]; b 2b",
    ".irp unit, , 4, 8; named __aeabi_memcpy\\unit; .endr",
    "4: adds r0, r2; adds r1, r2; rsbs r2, r2, #0; beq 3f",
    "2: ldrb r3, [r1, r2]; strb r3, [r0, r2]; adds r2, #1; bne 2b",
    "3: bx lr",
    ".irp unit, , 4, 8; named __aeabi_memclr\\unit; .endr",
    "movs r2, #0",
    ".irp unit, , 4, 8; named __aeabi_memset\\unit; .endr",
    "2: subs r1, #1; bcc 3b; strb r2, [r0, r1]; b 2b",
);

fn set(address: usize, value: u32) {
    Register(address).set(value);
}

fn await_event(address: usize) {
    while Register(address).get::<u32>() == 0 {}
    set(address, 0);
}

pub fn start() {
    // Only the crystal keeps the baud rate true.
    set(CLOCK, 1);
    await_event(CLOCK + 0x100);
    START_UP.iter().for_each(|&(address, value)| set(address, value));
}

pub fn send(byte: u8) {
    set(UART + 0x51C, byte.into());
    await_event(UART + 0x11C);
}

/// The event is cleared first, since reading can raise it again for the next byte.
pub fn receive() -> u8 {
    await_event(UART + 0x108);
    Register(UART + 0x518).get::<u32>() as u8
}

pub fn seed() -> u32 {
    set(RNG, 1);
    let seed = (0..4).fold(0, |seed, _| {
        await_event(RNG + 0x100);
        seed << 8 | Register(RNG + 0x508).get::<u32>()
    });
    set(RNG + 0x004, 1);
    seed
}

/// The timer counts microseconds from reset on, and is told to count them in 32 bits.
pub fn wait(milliseconds: u32) {
    for (offset, value) in
        [(0x508, 3), (0x510, 4), (0x00C, 1), (0x540, milliseconds.wrapping_mul(1000)), (0, 1)]
    {
        set(TIMER + offset, value);
    }
    await_event(TIMER + 0x140);
    set(TIMER + 0x004, 1);
}

/// Makes one write while the flash is open for writing (1) or erasing (2).
fn with_flash(mode: u32, address: usize, value: u32) {
    for (address, value) in [(NVMC + 0x504, mode), (address, value), (NVMC + 0x504, 0)] {
        set(address, value);
        while Register(NVMC + 0x400).get::<u32>() == 0 {}
    }
}

pub fn erase(page: usize) {
    with_flash(2, NVMC + 0x508, page as u32);
}

pub fn program(word: Register, value: u32) {
    with_flash(1, word.0, value);
}

/// Asks the core for a reset, through AIRCR.
pub fn reset() -> ! {
    set(0xE000_ED0C, 0x05FA_0004);
    loop {
        core::hint::spin_loop();
    }
}
