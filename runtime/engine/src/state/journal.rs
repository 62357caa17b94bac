//! The record of old values, in a ring that forgets its oldest. Undo and rehearsals rewind it.

use super::State;
use super::layout::{Cell, ENTRY, Layout};
use crate::tables::Tables;

/// The address of the entry that opens a turn. It keeps the low half of the count of turns.
const MARK: u32 = u32::MAX;

/// An attempt that will be rolled back.
#[derive(Clone, Copy)]
pub(super) struct Rehearsal {
    changes: usize,
    overflowed: bool,
}

impl<W: Tables> State<'_, W> {
    /// How many cells the ring has, at most; the last few may not make up an entry.
    #[inline]
    fn ring(&self) -> usize {
        let spare = self.cells.len().saturating_sub(self.world.layout.journal as usize);
        spare.min(u16::MAX.into())
    }

    /// Gives false if the change must not be made, because it could not be rolled back.
    #[inline]
    pub(super) fn record(&mut self, address: u32, old: u16) -> bool {
        if self.rehearsal.is_some() && !self.count_rehearsed_change() {
            return false;
        }
        let Some((story, ring)) =
            self.cells.split_at_mut_checked(self.world.layout.journal as usize)
        else {
            return false;
        };
        let Some([head, length]) =
            story.get_mut(Cell::JournalHead as usize..=Cell::JournalLength as usize)
        else {
            return false;
        };
        let size = ring.len().min(u16::MAX.into());
        let at = if usize::from(*head) + ENTRY > size { 0 } else { usize::from(*head) };
        if let Some(entry) = ring.get_mut(at..).and_then(<[_]>::first_chunk_mut) {
            *entry = [address as u16, (address >> 16) as u16, old];
        }
        *head = (at + ENTRY) as u16;
        if usize::from(*length) + ENTRY <= size {
            *length += ENTRY as u16;
        }
        true
    }

    #[cold]
    fn count_rehearsed_change(&mut self) -> bool {
        let ring = self.ring();
        self.rehearsal.as_mut().is_some_and(|rehearsal| {
            rehearsal.overflowed |= (rehearsal.changes + 1) * ENTRY > ring;
            rehearsal.changes += usize::from(!rehearsal.overflowed);
            !rehearsal.overflowed
        })
    }

    /// Where the entry before the one at `head` starts.
    fn before(&self, head: usize) -> usize {
        let end = if head == 0 { self.ring() / ENTRY * ENTRY } else { head };
        end.saturating_sub(ENTRY)
    }

    fn address_at(&self, entry: usize) -> u32 {
        self.wide(self.world.layout.journal as usize + entry) as u32
    }

    fn rewind(&mut self, entries: usize) {
        for _ in 0..entries {
            let entry = self.before(self.header(Cell::JournalHead).into());
            let address = self.address_at(entry);
            let old = self.get(self.world.layout.journal as usize + entry + 2);
            self.apply(if address == MARK { self.turns_cell() } else { address as usize }, old);
            let length = self.header(Cell::JournalLength).saturating_sub(ENTRY as u16);
            self.jot(Cell::JournalHead as usize, entry as u16);
            self.jot(Cell::JournalLength as usize, length);
        }
    }

    /// Opens a step that [`Self::undo`] will take back as a whole.
    #[inline]
    pub fn mark(&mut self) {
        self.record(MARK, self.get(self.turns_cell()));
        self.jot(Cell::Unsaved as usize, 1);
    }

    #[inline]
    fn turns_cell(&self) -> usize {
        self.world.layout.var(Layout::TURNS)
    }

    /// Opens a step, and counts a turn.
    #[inline]
    pub fn begin_turn(&mut self) {
        self.mark();
        match self.get(self.turns_cell()).checked_add(1) {
            Some(turns) => self.jot(self.turns_cell(), turns),
            None => self.count_turn(),
        }
    }

    pub fn count_turn(&mut self) {
        self.set_var(Layout::TURNS, self.var(Layout::TURNS).saturating_add(1));
    }

    /// Takes back the last step, if the ring still holds all of it.
    pub fn undo(&mut self) -> bool {
        let mut entry = usize::from(self.header(Cell::JournalHead));
        for entries in 1..=usize::from(self.header(Cell::JournalLength)) / ENTRY {
            entry = self.before(entry);
            if self.address_at(entry) == MARK {
                self.rewind(entries);
                return true;
            }
        }
        false
    }

    pub fn forget_history(&mut self) {
        self.jot(Cell::JournalLength as usize, 0);
    }

    pub fn begin_rehearsal(&mut self) {
        self.rehearsal = Some(Rehearsal { changes: 0, overflowed: false });
    }

    pub fn is_rehearsing(&self) -> bool {
        self.rehearsal.is_some()
    }

    /// Rolls the rehearsal back. Gives false if it was cut short for changing too much.
    pub fn end_rehearsal(&mut self) -> bool {
        let Some(rehearsal) = self.rehearsal.take() else { return true };
        self.rewind(rehearsal.changes);
        !rehearsal.overflowed
    }
}
