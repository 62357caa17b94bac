//! Saves in NOR flash. Each goes to the next free place round the ring, so that wear is spread,
//! and counts only once its seal is written, so that a power cut leaves the old one or the new.
//!
//! A save starts a page, with a seal, a label, and then its bytes. The seal is its number in the
//! order of writing, its length, and a CRC-32 of those and the label. The label is a byte of
//! length and the name.

use embedded_storage::nor_flash::{ErrorType, NorFlash, NorFlashErrorKind, ReadNorFlash};
use talekiln_engine::{LeastAfter, SAVE_NAME, Saves, StorageError, checksum};

/// What is written at once. Any flash's own unit must divide it.
const BLOCK: usize = 32;
const LABEL: usize = 64;
const HEAD: u32 = (BLOCK + LABEL) as u32;

/// Saves in NOR flash, safe against a power cut.
pub struct FlashSaves<F> {
    flash: F,
    /// The room that a save is given, in whole pages.
    room: u32,
    /// The save being written or read, and how far the writing has gone.
    start: u32,
    end: u32,
    number: u32,
    block: [u8; BLOCK],
}

/// The seal and the label, as words: the CRC, the number, the length, and then the label's.
type Head = [[u8; 4]; HEAD as usize / 4];

fn name_in(head: &Head) -> &[u8] {
    let label = &head.as_flattened()[BLOCK..];
    label.get(1..=usize::from(label[0])).unwrap_or_default()
}

fn seal_of(head: &Head) -> [u8; 4] {
    checksum(head[1..].as_flattened()).to_le_bytes()
}

impl<F: NorFlash> FlashSaves<F> {
    const PAGE: u32 = F::ERASE_SIZE as u32;

    /// `largest` is `World::keys.largest_save`.
    pub fn new(flash: F, largest: u32) -> Self {
        const {
            assert!(
                F::READ_SIZE == 1
                    && BLOCK.is_multiple_of(F::WRITE_SIZE)
                    && F::ERASE_SIZE.is_multiple_of(BLOCK),
                "the flash must read single bytes, write in units that divide 32, and erase in multiples of 32"
            )
        };
        let room = (HEAD + largest).next_multiple_of(Self::PAGE);
        Self { flash, room, start: 0, end: 0, number: 0, block: [0; BLOCK] }
    }

    /// Visits each sealed save, with where it starts. A later build may give saves more room, so
    /// any page could be a first.
    fn each(&mut self, visit: &mut dyn FnMut(&mut Self, u32, &Head)) {
        let mut head = [[0; 4]; _];
        for page in 0..self.flash.capacity() as u32 / Self::PAGE {
            let is_read = self.flash.read(page * Self::PAGE, head.as_flattened_mut()).is_ok();
            if is_read
                && name_in(&head).len().wrapping_sub(1) < SAVE_NAME
                && head[0] == seal_of(&head)
            {
                visit(self, page * Self::PAGE, &head);
            }
        }
    }

    /// The number, start and length of the newest save of this name, or with none of any.
    fn newest(&mut self, name: Option<&[u8]>) -> (u32, u32, u32) {
        let mut newest = (0, 0, 0);
        self.each(&mut |_, start, head| {
            if u32::from_le_bytes(head[1]) > newest.0
                && name.is_none_or(|name| name == name_in(head))
            {
                newest = (u32::from_le_bytes(head[1]), start, u32::from_le_bytes(head[2]));
            }
        });
        newest
    }

    /// The first place after `start`, round the ring, where no save that is still wanted lies.
    fn free_after(&mut self, mut start: u32) -> Option<u32> {
        let (room, capacity) = (self.room, self.flash.capacity() as u32);
        for _ in 0..capacity / Self::PAGE {
            start = if start + 2 * room > capacity { 0 } else { start + room };
            let mut is_free = room <= capacity;
            self.each(&mut |store, other, head| {
                let overlaps =
                    other < start + room && start < other + HEAD + u32::from_le_bytes(head[2]);
                is_free &= !overlaps || store.newest(Some(name_in(head))).1 != other;
            });
            if is_free {
                return Some(start);
            }
        }
        None
    }

    fn put(&mut self, byte: u8) -> Result<(), StorageError> {
        self.block[self.end as usize % BLOCK] = byte;
        self.end += 1;
        match self.end {
            end if end > self.start + self.room => Err(StorageError),
            end if end % BLOCK as u32 == 0 => {
                self.flash.write(end - BLOCK as u32, &self.block).map_err(|_| StorageError)
            }
            _ => Ok(()),
        }
    }

    fn pad_to(&mut self, end: u32) -> Result<(), StorageError> {
        (self.end..end).try_for_each(|_| self.put(0xFF))
    }
}

impl<F: NorFlash> Saves for FlashSaves<F> {
    fn begin(&mut self, name: &[u8]) -> Result<(), StorageError> {
        let (number, last, _) = self.newest(None);
        let start = self.free_after(last).ok_or(StorageError)?;
        // A new name must leave a place free, or no save could ever be replaced.
        if self.newest(Some(name)).0 == 0 && self.free_after(start) == Some(start) {
            return Err(StorageError);
        }
        self.flash.erase(start, start + self.room).map_err(|_| StorageError)?;
        (self.number, self.start, self.end) = (number + 1, start, start + BLOCK as u32);
        self.put(name.len() as u8)?;
        self.append(name)?;
        self.pad_to(start + HEAD)
    }

    fn append(&mut self, bytes: &[u8]) -> Result<(), StorageError> {
        bytes.iter().try_for_each(|&byte| self.put(byte))
    }

    fn commit(&mut self) -> Result<(), StorageError> {
        let (length, mut head) = (self.end - self.start - HEAD, [[0; 4]; _]);
        self.pad_to(self.end.next_multiple_of(BLOCK as u32))?;
        self.flash
            .read(self.start, Head::as_mut_slice(&mut head).as_flattened_mut())
            .map_err(|_| StorageError)?;
        (head[1], head[2]) = (self.number.to_le_bytes(), length.to_le_bytes());
        head[0] = seal_of(&head);
        self.flash.write(self.start, &head.as_flattened()[..BLOCK]).map_err(|_| StorageError)
    }

    fn open(&mut self, name: &[u8]) -> Result<usize, StorageError> {
        let (number, start, length) = self.newest(Some(name));
        self.start = start;
        if number == 0 { Err(StorageError) } else { Ok(length as usize) }
    }

    fn read_at(&mut self, offset: usize, buffer: &mut [u8]) -> Result<(), StorageError> {
        self.flash.read(self.start + HEAD + offset as u32, buffer).map_err(|_| StorageError)
    }

    fn name_after(&mut self, previous: &[u8], name: &mut [u8; SAVE_NAME]) -> Option<usize> {
        let mut least = LeastAfter { previous, name, length: None };
        self.each(&mut |_, _, head| least.offer(name_in(head)));
        least.length
    }
}

/// For a board that keeps no saves.
pub struct NoFlash;

impl ErrorType for NoFlash {
    type Error = NorFlashErrorKind;
}

impl ReadNorFlash for NoFlash {
    const READ_SIZE: usize = 1;

    fn read(&mut self, _: u32, _: &mut [u8]) -> Result<(), Self::Error> {
        Err(NorFlashErrorKind::OutOfBounds)
    }

    fn capacity(&self) -> usize {
        0
    }
}

impl NorFlash for NoFlash {
    const WRITE_SIZE: usize = 1;
    const ERASE_SIZE: usize = BLOCK;

    fn erase(&mut self, _: u32, _: u32) -> Result<(), Self::Error> {
        Err(NorFlashErrorKind::OutOfBounds)
    }

    fn write(&mut self, _: u32, _: &[u8]) -> Result<(), Self::Error> {
        Err(NorFlashErrorKind::OutOfBounds)
    }
}
