//! The record of old values, in a ring that forgets its oldest. Undo and rehearsals rewind it.

use super::State;
use crate::fallback::Fallback;
use crate::tables::Tables;
use crate::tables::layout::{Cell, Layout};

/// The address of the entry that opens a turn. It keeps the low half of the count of turns.
const MARK: u32 = u32::MAX;

/// An attempt that will be rolled back.
#[derive(Clone, Copy)]
pub(super) struct Rehearsal {
    changes: usize,
    overflowed: bool,
}

impl<W: Tables> State<'_, W> {
    /// Gives false if the change must not be made, because it could not be rolled back.
    #[inline]
    pub(super) fn record(&mut self, address: u32, old: u16) -> bool {
        if self.rehearsal.is_some() && !self.count_rehearsed_change() {
            return false;
        }
        let (head, size) = (usize::from(self.header(Cell::JournalHead)), self.journal.len());
        let at = if head < size { head } else { 0 };
        if let Some(entry) = self.journal.get_mut(at) {
            *entry = [address as u16, (address >> 16) as u16, old];
        }
        let length = self.header(Cell::JournalLength);
        self.jot(Cell::JournalHead as usize, at as u16 + 1);
        self.jot(Cell::JournalLength as usize, length + u16::from(usize::from(length) < size));
        true
    }

    #[cold]
    fn count_rehearsed_change(&mut self) -> bool {
        self.rehearsal.as_mut().is_some_and(|rehearsal| {
            rehearsal.overflowed |= rehearsal.changes >= self.journal.len();
            rehearsal.changes += usize::from(!rehearsal.overflowed);
            !rehearsal.overflowed
        })
    }

    /// The entry before the one at `head`: where it is, its address and the old value.
    fn before(&self, head: u16) -> (u16, u32, u16) {
        let at = if head == 0 { self.journal.len() as u16 } else { head }.wrapping_sub(1);
        let [low, high, old] = self.journal.get(usize::from(at)).copied().or_rarely([0; _]);
        (at, u32::from(low) | u32::from(high) << 16, old)
    }

    fn rewind(&mut self, entries: usize) {
        for _ in 0..entries {
            let (at, address, old) = self.before(self.header(Cell::JournalHead));
            self.apply(if address == MARK { self.turns_cell() } else { address as usize }, old);
            self.jot(Cell::JournalHead as usize, at);
            self.jot(
                Cell::JournalLength as usize,
                self.header(Cell::JournalLength).saturating_sub(1),
            );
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
        let mut at = self.header(Cell::JournalHead);
        for later in 0..usize::from(self.header(Cell::JournalLength)) {
            let address;
            (at, address, _) = self.before(at);
            if address == MARK {
                self.rewind(later + 1);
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
