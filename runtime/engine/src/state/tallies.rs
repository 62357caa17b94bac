//! A counter for each group of twins, so that a listing groups them in two passes.

use super::{State, add};
use crate::tables::{ObjectId, Tables, Traits};

impl<W: Tables> State<'_, W> {
    fn tally_cell(&self, twin: ObjectId) -> usize {
        self.world.layout.tallies as usize + 2 * usize::from(self.world.detail(twin).group)
    }

    /// Counts it, and says whether it is the first of its name.
    #[inline]
    pub fn tally(&mut self, object: ObjectId) -> bool {
        if !self.world.is(object, Traits::TWIN) {
            return true;
        }
        let (cell, amount) = (self.tally_cell(object), self.amount(object));
        let before = self.wide(cell);
        self.jot_wide(cell, add(before, amount));
        before == 0
    }

    /// How many of its name were counted. Its twins then give 0.
    #[inline]
    pub fn take_tally(&mut self, object: ObjectId) -> i32 {
        if !self.world.is(object, Traits::TWIN) {
            return 1;
        }
        let cell = self.tally_cell(object);
        let count = self.wide(cell);
        self.jot_wide(cell, 0);
        count
    }
}
