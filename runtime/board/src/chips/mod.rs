//! The two boards that `talekiln::main!` knows.

#![allow(unsafe_code)]

#[cfg_attr(target_arch = "arm", path = "microbit.rs")]
#[cfg_attr(target_arch = "riscv32", path = "virt.rs")]
mod chip;

use core::convert::Infallible;

pub use chip::{entry, reset};
use embedded_storage::nor_flash::{self, NorFlash, NorFlashErrorKind, ReadNorFlash};

use crate::Board;

pub struct Port;
pub struct Flash;

/// A seed that is given wins over the chip's own.
pub fn board(seed: Option<u32>) -> Board<Port, Flash> {
    chip::start();
    Board {
        port: Port,
        flash: Flash,
        columns: 79,
        seed: seed.unwrap_or_else(chip::seed),
        wait: chip::wait,
        stack_end: chip::heap_start().addr(),
    }
}

/// Only this module makes one, and only from an address in the chip's manual.
#[derive(Clone, Copy)]
struct Register(usize);

impl Register {
    #[inline(always)]
    fn get<T>(self) -> T {
        // SAFETY: the address is a register or flash, and is aligned for what is read from it.
        unsafe { core::ptr::with_exposed_provenance::<T>(self.0).read_volatile() }
    }

    #[inline(always)]
    fn set<T>(self, value: T) {
        // SAFETY: as above, and no Rust value lives there.
        unsafe { core::ptr::with_exposed_provenance_mut::<T>(self.0).write_volatile(value) }
    }
}

impl embedded_io::ErrorType for Port {
    type Error = Infallible;
}

impl embedded_io::Read for Port {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, Infallible> {
        Ok(buffer.first_mut().map(|first| *first = chip::receive()).is_some().into())
    }
}

impl embedded_io::Write for Port {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, Infallible> {
        Ok(bytes.first().copied().map(chip::send).is_some().into())
    }

    fn flush(&mut self) -> Result<(), Infallible> {
        Ok(())
    }
}

impl Flash {
    fn address(offset: u32, length: usize) -> Result<usize, NorFlashErrorKind> {
        let is_inside =
            chip::SAVES.len().checked_sub(length).is_some_and(|last| offset as usize <= last);
        if is_inside {
            Ok(chip::SAVES.start + offset as usize)
        } else {
            Err(NorFlashErrorKind::OutOfBounds)
        }
    }
}

impl nor_flash::ErrorType for Flash {
    type Error = NorFlashErrorKind;
}

impl ReadNorFlash for Flash {
    const READ_SIZE: usize = 1;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        let start = Self::address(offset, bytes.len())?;
        bytes.iter_mut().enumerate().for_each(|(at, byte)| *byte = Register(start + at).get());
        Ok(())
    }

    fn capacity(&self) -> usize {
        chip::SAVES.len()
    }
}

impl NorFlash for Flash {
    const WRITE_SIZE: usize = 4;
    const ERASE_SIZE: usize = chip::PAGE;

    fn erase(&mut self, from: u32, to: u32) -> Result<(), Self::Error> {
        let length = to.saturating_sub(from) as usize;
        let start = Self::address(from, length)?;
        (0..length / chip::PAGE).for_each(|page| chip::erase(start + page * chip::PAGE));
        Ok(())
    }

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        let start = Self::address(offset, bytes.len())? & !3;
        for (nth, &word) in bytes.as_chunks().0.iter().enumerate() {
            chip::program(Register(start + 4 * nth), u32::from_le_bytes(word));
        }
        Ok(())
    }
}
