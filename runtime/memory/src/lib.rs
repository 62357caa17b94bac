//! Plays a Talekiln world in memory, for tools, servers and tests.

#![warn(missing_docs)]

pub mod transcript;

use std::collections::BTreeMap;
use std::ops::Bound;

use talekiln_engine::{Game, Host, SAVE_NAME, Saves, StorageError, Tables, Verdict};

/// A mark's index, the actor and slots at the time, and the line.
#[doc(hidden)]
pub type Heard = (usize, [i32; 4], Vec<u8>);

/// A host whose text and saves stay in memory.
#[derive(Clone, Debug, Default)]
pub struct Memory {
    /// All that the game has written.
    pub text: Vec<u8>,
    /// The bytes of each save, by name.
    pub saves: BTreeMap<Vec<u8>, Vec<u8>>,
    #[doc(hidden)]
    pub marks: Vec<Heard>,
    /// The save being written or read.
    current: (Vec<u8>, Vec<u8>),
}

impl Memory {
    /// Gives the text so far, and forgets it.
    pub fn take_text(&mut self) -> String {
        String::from_utf8_lossy_owned(std::mem::take(&mut self.text))
    }

    /// A game as the bytes of a save, unless its world keeps no ids.
    pub fn snapshot(game: &mut Game<impl Tables>) -> Option<Vec<u8>> {
        let mut host = Self::default();
        game.save(&[], &mut host);
        host.saves.into_values().next()
    }

    /// Gives how it went, and what the game said of anything that it could not carry over.
    pub fn restore(game: &mut Game<impl Tables>, save: Vec<u8>) -> (Verdict, String) {
        let mut host = Self { saves: [(vec![], save)].into(), ..Self::default() };
        (game.restore(&[], &mut host), host.take_text())
    }
}

impl Host for Memory {
    fn write(&mut self, text: &[u8]) {
        self.text.extend_from_slice(text);
    }

    fn saves(&mut self) -> Option<&mut dyn Saves> {
        Some(self)
    }

    fn mark(&mut self, mark: usize, values: [i32; 4], line: &[u8]) {
        self.marks.push((mark, values, line.to_vec()));
    }
}

impl Saves for Memory {
    fn begin(&mut self, name: &[u8]) -> Result<(), StorageError> {
        self.current = (name.to_vec(), vec![]);
        Ok(())
    }

    fn append(&mut self, bytes: &[u8]) -> Result<(), StorageError> {
        self.current.1.extend_from_slice(bytes);
        Ok(())
    }

    fn commit(&mut self) -> Result<(), StorageError> {
        self.saves.extend([std::mem::take(&mut self.current)]);
        Ok(())
    }

    fn open(&mut self, name: &[u8]) -> Result<usize, StorageError> {
        self.current.1.clone_from(self.saves.get(name).ok_or(StorageError)?);
        Ok(self.current.1.len())
    }

    fn read_at(&mut self, offset: usize, buffer: &mut [u8]) -> Result<(), StorageError> {
        buffer.copy_from_slice(
            self.current.1.get(offset..offset + buffer.len()).ok_or(StorageError)?,
        );
        Ok(())
    }

    fn name_after(&mut self, previous: &[u8], name: &mut [u8; SAVE_NAME]) -> Option<usize> {
        let (next, _) =
            self.saves.range::<[u8], _>((Bound::Excluded(previous), Bound::Unbounded)).next()?;
        name[..next.len()].copy_from_slice(next);
        Some(next.len())
    }
}
