//! The places where a game runs with no library under it: their memory, and the linker's orders.

use talekiln_engine::World;

/// A place where a game can run with no library under it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Platform {
    /// Linux on x86-64, as one static file.
    Static,
    Web,
    Microbit,
    /// QEMU's `virt` board.
    Riscv,
}

/// The micro:bit's memory, in bytes. Saves lie at the end of its flash, where the board's
/// `chips/microbit.rs` looks for them.
pub const FLASH: usize = 256 << 10;
pub const RAM: usize = 16 << 10;
const SAVES: usize = 64 << 10;
/// Twice what Little Cave was measured to need. Past it, the host stops rules from nesting.
const STACK: usize = 9 << 10;

/// The state lies on the stack, which Linux usually limits to 8 MiB.
const STATIC_STATE: usize = 6 << 20;

impl Platform {
    /// The platform that a Rust target is, if any. Linux is one only where size is wanted.
    pub fn of(target: &str, is_release: bool) -> Option<Self> {
        [Self::Web, Self::Microbit, Self::Riscv]
            .into_iter()
            .find(|platform| platform.target() == Some(target))
            .or((is_release
                && target.starts_with("x86_64-unknown-linux-")
                && !target.ends_with("x32"))
            .then_some(Self::Static))
    }

    /// None for the machine that is building.
    pub fn target(self) -> Option<&'static str> {
        match self {
            Self::Static => None,
            Self::Web => Some("wasm32-unknown-unknown"),
            Self::Microbit => Some("thumbv6m-none-eabi"),
            Self::Riscv => Some("riscv32imac-unknown-none-elf"),
        }
    }

    pub fn is_board(self) -> bool {
        matches!(self, Self::Microbit | Self::Riscv)
    }

    pub(crate) fn link_arguments(self) -> &'static [&'static str] {
        match self {
            Self::Static => &[
                "-nostartfiles",
                "-nostdlib",
                "-static",
                "-no-pie",
                "-Wl,--icf=all,--build-id=none,--no-eh-frame-hdr,-z,norelro",
                "-Tbare.x",
            ],
            Self::Web => &["-zstack-size=65536"],
            Self::Microbit => &["-Tlink.x", "--icf=all"],
            Self::Riscv => &["-Tmemory.x", "-Tlink.x", "--icf=all"],
        }
    }

    pub(crate) fn script(self, world: &World) -> Option<(&'static str, String)> {
        let program = FLASH - if world.keys.objects.is_empty() { 0 } else { SAVES };
        Some(match self {
            // Nothing unwinds, so the tables for that are dead weight.
            Self::Static => (
                "bare.x",
                "SECTIONS { /DISCARD/ : { *(.eh_frame*) *(.comment) } } INSERT AFTER .text;".into(),
            ),
            Self::Web => return None,
            Self::Microbit => (
                "memory.x",
                format!(
                    "MEMORY {{ FLASH : ORIGIN = 0, LENGTH = {program}\nRAM : ORIGIN = 0x20000000, LENGTH = {RAM} }}"
                ),
            ),
            Self::Riscv => {
                let regions = ["TEXT", "RODATA", "DATA", "BSS", "HEAP", "STACK"]
                    .map(|region| format!("REGION_ALIAS(\"REGION_{region}\", RAM);\n"));
                (
                    "memory.x",
                    format!(
                        "MEMORY {{ RAM : ORIGIN = 0x80000000, LENGTH = 64M }}\n{}",
                        regions.concat()
                    ),
                )
            }
        })
    }

    /// What is wrong, if the world cannot fit. The linker speaks for the program's own size.
    pub(crate) fn misfit(self, world: &World) -> Option<String> {
        let cells = if self.is_board() { world.layout.on_board() } else { world.memory() };
        let (memory, save) = (2 * cells, world.keys.largest_save as usize);
        // A save is replaced only once its successor is whole, and each starts a page.
        let largest_save = SAVES / 2 - 1024;
        match self {
            Self::Microbit if memory + STACK > RAM => Some(format!(
                "the world needs {} bytes more RAM than a micro:bit has: {memory} for its state, and {STACK} for the stack",
                memory + STACK - RAM
            )),
            Self::Microbit if save > largest_save => Some(format!(
                "the world's saves are {} bytes too large for a micro:bit",
                save - largest_save
            )),
            Self::Static if memory > STATIC_STATE => Some(format!(
                "the world's state is {} bytes too large for a program with no allocator",
                memory - STATIC_STATE
            )),
            _ => None,
        }
    }
}
