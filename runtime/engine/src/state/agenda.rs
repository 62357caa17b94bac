//! The daemons that are awake, linked in order. A change to a cell wakes those that read it.
//!
//! Being awake is only a hint that the gate is worth testing, so it is neither undone nor saved.

use super::State;
use crate::tables::layout::Cell;
use crate::tables::{Extras, Tables};

// Links hold a daemon's index plus one. 0 means asleep, or in the header an empty agenda.
const END: u16 = u16::MAX;

impl<W: Tables> State<'_, W> {
    /// The cell that says who is awake after `daemon`, or first of all.
    fn agenda_link(&self, daemon: Option<u16>) -> usize {
        let first = Cell::FirstDaemon as usize;
        daemon.map_or(first, |daemon| self.world.layout.agenda as usize + usize::from(daemon))
    }

    #[inline]
    pub fn awake_after(&self, daemon: Option<u16>) -> Option<u16> {
        match self.get(self.agenda_link(daemon)) {
            0 | END => None,
            next => Some(next - 1),
        }
    }

    /// Puts `daemon` to sleep. `from` is any daemon that is awake before it, or none.
    pub fn sleep(&mut self, daemon: u16, from: Option<u16>) {
        let (own, previous) = (self.agenda_link(Some(daemon)), self.awake_before(daemon, from));
        self.jot(self.agenda_link(previous), self.get(own));
        self.jot(own, 0);
    }

    fn awake_before(&self, daemon: u16, mut from: Option<u16>) -> Option<u16> {
        while let Some(next) = self.awake_after(from).filter(|&next| next < daemon) {
            from = Some(next);
        }
        from
    }

    fn wake(&mut self, daemon: u16, from: Option<u16>) {
        let own = self.agenda_link(Some(daemon));
        if self.get(own) == 0 {
            let link = self.agenda_link(self.awake_before(daemon, from));
            self.jot(own, if self.get(link) == 0 { END } else { self.get(link) });
            self.jot(link, daemon + 1);
        }
    }

    pub(super) fn wake_all(&mut self) {
        for daemon in 0..self.world.agenda.daemons.len() as u16 {
            self.wake(daemon, daemon.checked_sub(1));
        }
    }

    #[inline]
    pub(super) fn wake_watchers(&mut self, cell: usize) {
        if W::MAY_USE.extra(Extras::TIME)
            && self
                .world
                .agenda
                .watched
                .get(cell / 8)
                .is_some_and(|bits| bits >> (cell % 8) & 1 != 0)
        {
            self.wake_each(cell as u32);
        }
    }

    #[cold]
    fn wake_each(&mut self, cell: u32) {
        let watchers = self.world.agenda.watchers;
        let rest = watchers.iter().skip(watchers.partition_point(|watcher| watcher.0 < cell));
        let mut from = None;
        for &(_, daemon) in rest.take_while(|watcher| watcher.0 == cell) {
            self.wake(daemon, from);
            from = Some(daemon);
        }
    }
}
