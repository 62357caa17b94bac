//! Saves, keyed by ids so that they outlast edits. `docs/saves.md` describes the bytes.

mod decode;
mod encode;
mod players;

use arrayvec::ArrayVec;

use crate::engine::{Engine, Span};
use crate::host::SAVE_NAME;
use crate::tables::{Flags, Message, ObjectId, Tables, World};

const MAGIC: &[u8; 4] = b"TKSV";
const VERSION: u8 = 1;
static CHECKSUM: crc::Crc<u32, crc::NoTable> =
    crc::Crc::<u32, crc::NoTable>::new(&crc::CRC_32_ISO_HDLC);

// The first byte of each record.
const OBJECT: u8 = b'O';
const BOOL: u8 = b'B';
const NUMBER: u8 = b'N';
const REFERENCE: u8 = b'R';
const WORD: u8 = b'W';
const VARIANT: u8 = b'V';
const STORY: u8 = b'S';
const SCENE: u8 = b'C';
const PLAYER: u8 = b'P';

/// Stands for [`ObjectId::SHARED`] as a place.
const SHARED: &[u8] = b"*";

/// How saving or restoring went. The library words the reply.
// `session.toml` and the page's `play.js` know these by number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It was saved, or restored.
    Done = 0,
    /// The host has nowhere to keep saves.
    NoStorage = 1,
    /// The name has more than [`SAVE_NAME`] bytes.
    NameTooLong = 2,
    /// It could not be written, or there is none to read.
    Failed = 3,
    /// It is cut short or altered, or is no save at all.
    Damaged = 4,
    /// Another game wrote it.
    OtherGame = 5,
    /// Its format is later than this engine's.
    TooNew = 6,
}

/// The CRC-32 that ends a save, for a host that wants one of its own.
pub fn checksum(bytes: &[u8]) -> u32 {
    let mut digest = CHECKSUM.digest();
    digest.update(bytes);
    digest.finalize()
}

impl World {
    /// The flags that mean something for this object.
    fn capable_flags(&self, object: ObjectId) -> Flags {
        let mut flags = Flags::all();
        for (flag, needs) in Flags::NEEDS {
            flags.set(flag, self.object(object).traits.contains(needs));
        }
        flags
    }
}

impl<W: Tables> Engine<'_, W> {
    /// Saves or restores under a typed name. It is apart so that other services need less stack.
    #[inline(never)]
    pub fn with_save_name(
        &mut self,
        typed: Span,
        work: fn(&mut Self, &[u8]) -> Verdict,
    ) -> Verdict {
        self.save_name(typed).map_or(Verdict::NameTooLong, |name| work(self, &name))
    }

    /// A typed name without its quotation marks, and in lower case.
    fn save_name(&self, typed: Span) -> Option<ArrayVec<u8, SAVE_NAME>> {
        let mut name = ArrayVec::new();
        let words = typed.cut(self.text).split(|byte| matches!(byte, 0..=b' ' | b'"'));
        for word in words.filter(|word| !word.is_empty()) {
            if !name.is_empty() {
                name.try_push(b' ').ok()?;
            }
            name.try_extend_from_slice(&self.world.vocabulary.fold(word)?).ok()?;
        }
        if name.is_empty() {
            name.try_extend_from_slice(
                self.world.literal(self.world.message(Message::DefaultSave)),
            )
            .ok()?;
        }
        Some(name)
    }

    /// Names every save, and gives how many there are.
    #[inline(never)]
    pub fn list_saves(&mut self) -> i32 {
        let (mut name, mut length, mut count) = ([0; SAVE_NAME], 0, 0);
        loop {
            let previous = name;
            let saves = self.host.saves();
            let next = saves.and_then(|saves| saves.name_after(previous.get(..length)?, &mut name));
            let Some(next) = next else { return count };
            self.quote(Message::SaveName, Some(count), Span::new(0, next).cut(&name));
            (length, count) = (next, count + 1);
        }
    }
}
