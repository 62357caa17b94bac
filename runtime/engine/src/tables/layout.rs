//! Where everything lies in a game's one block of 16-bit cells.
//!
//! The story comes first: [`Cell::STORY`], places, flags, variables and counts. The rest is
//! bookkeeping, which undo passes over.

use super::{ObjectId, VarId};

/// A cell of the header.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Cell {
    Ending,
    /// The room that was last described to the player.
    Room,
    PreviousRoom,
    /// Whether the player was last told that there is light.
    Lit,
    /// The scene that the player is in, counted from 1.
    Scene,

    It,
    Him,
    Her,
    /// A plural thing, or none for the last list.
    Them,
    Brief,
    Unsaved,
    /// The light that was last found, and so the first to be tried.
    Lamp,
    FirstChosen,
    LastChosen,
    FirstDaemon,
    JournalHead,
    JournalLength,
    Pending,
    PendingHole,
    PendingAction,
    PendingActor,
    /// In a shared world, the seat of whoever is typing.
    Seat,
}

impl Cell {
    pub const STORY: [Self; 5] =
        [Self::Ending, Self::Room, Self::PreviousRoom, Self::Lit, Self::Scene];
}

pub(crate) const HEADER: usize = 24;

// Each object has four cells, so that finding one is a shift.
pub(crate) const STRIDE: usize = 4;
pub(crate) const PLACE: usize = 0;
pub(crate) const FLAGS: usize = 1;
/// Siblings form a ring in file order, and their holder points at the last.
pub(crate) const LAST: usize = 2;
pub(crate) const NEXT: usize = 3;

/// A journal entry is an address in two cells, and the old value.
pub(crate) const ENTRY: usize = 3;

/// The longest line that can be typed, in bytes.
pub const LINE: usize = if cfg!(target_os = "none") { BOARD_LINE } else { 250 };
/// A board has little RAM for copies of the line.
const BOARD_LINE: usize = 120;
pub(crate) const NOTE: usize = 1 + LINE / 2;

/// Where each region after the objects starts.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub(crate) vars: u32,
    pub(crate) counts: u32,
    /// How many of each heap the player asked for.
    pub(crate) wanted: u32,
    /// For each object, the next in the chosen list.
    pub(crate) chosen: u32,
    /// For each group of twins, how many the listing in progress has.
    pub(crate) tallies: u32,
    /// For each daemon that is awake, the next.
    pub(crate) agenda: u32,
    /// The last command, and the one that is waiting for an answer.
    pub(crate) notes: u32,
    pub(crate) seats: u32,
    journal: u32,
    pub(crate) changes: u32,
}

impl Layout {
    pub const TURNS: VarId = VarId(0);
    pub const SCORE: VarId = VarId(1);
    pub const RANDOM: VarId = VarId(2);

    /// Lays out a world with this many objects, variables, heaps, groups of twins, daemons,
    /// notes, cells of seats and changes to undo.
    pub const fn new(
        [objects, vars, heaps, groups, daemons, notes, seats, changes]: [u32; 8],
    ) -> Self {
        let first_var = HEADER as u32 + objects * STRIDE as u32;
        let counts = first_var + 2 * vars;
        let wanted = counts + 2 * heaps;
        let chosen = wanted + 2 * heaps;
        let tallies = chosen + objects;
        let agenda = tallies + 2 * groups;
        let first_note = agenda + daemons;
        let first_seat = first_note + notes * NOTE as u32;
        Self {
            vars: first_var,
            counts,
            wanted,
            chosen,
            tallies,
            agenda,
            notes: first_note,
            seats: first_seat,
            journal: first_seat + seats,
            changes,
        }
    }

    /// How many cells hold the story.
    pub const fn story(&self) -> usize {
        self.wanted as usize
    }

    /// How many cells a game needs to go on, if it will neither undo nor repeat a command.
    pub const fn essential(&self) -> usize {
        self.notes as usize
    }

    pub const fn before_journal(&self) -> usize {
        self.journal as usize
    }

    /// How many cells a game needs on a board, whose notes are shorter than this machine's.
    pub const fn on_board(&self) -> usize {
        let notes = (self.seats - self.notes) as usize / NOTE;
        self.total(self.changes as usize) - notes * (LINE - BOARD_LINE) / 2
    }

    pub(crate) const fn total(&self, changes: usize) -> usize {
        // Trying out a twin needs the journal even when undo does not.
        const LEAST: usize = 32;
        self.journal as usize + ENTRY * if changes < LEAST { LEAST } else { changes }
    }

    #[inline]
    pub(crate) const fn of_object(object: ObjectId, field: usize) -> usize {
        HEADER + object.index() * STRIDE + field
    }

    pub const fn place(object: ObjectId) -> usize {
        Self::of_object(object, PLACE)
    }

    pub const fn flags(object: ObjectId) -> usize {
        Self::of_object(object, FLAGS)
    }

    /// The first of a variable's two cells.
    #[inline]
    pub const fn var(&self, var: VarId) -> usize {
        self.vars as usize + 2 * var.index()
    }

    /// The object whose place this cell holds, if it does.
    #[inline]
    pub(crate) fn placed_by(&self, cell: usize) -> Option<ObjectId> {
        let offset = cell.checked_sub(HEADER)?;
        (cell < self.vars as usize && offset % STRIDE == PLACE)
            .then_some(ObjectId((offset / STRIDE) as u16))
    }
}
