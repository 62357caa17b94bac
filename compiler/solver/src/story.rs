//! A game's state as the solver sees it: named parts, in the real engine's memory.

use talekiln_engine::tables::{Cell, Flags, Layout, ObjectId, VarId};
use talekiln_engine::{Game, Host, World};

/// One value of the story.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Part {
    Place(ObjectId),
    Amount(ObjectId),
    /// By the flag's bit.
    Flag(ObjectId, u8),
    Var(VarId),
    Cell(Cell),
    /// Whether a rule has run. Only the analysis keeps this.
    Mark(u32),
}

pub const FLAGS: u8 = Flags::all().bits().count_ones() as u8;

impl Part {
    pub const ENDING: Self = Self::Cell(Cell::Ending);
    pub const SCENE: Self = Self::Cell(Cell::Scene);
    pub const TURNS: Self = Self::Var(Layout::TURNS);

    pub fn flag(object: ObjectId, flag: Flags) -> Self {
        Self::Flag(object, flag.bits().trailing_zeros() as u8)
    }

    pub fn of_object(object: ObjectId) -> impl Iterator<Item = Self> {
        let flags = (0..FLAGS).map(move |bit| Self::Flag(object, bit));
        [Self::Place(object), Self::Amount(object)].into_iter().chain(flags)
    }

    pub fn object(self) -> Option<ObjectId> {
        match self {
            Self::Place(object) | Self::Amount(object) | Self::Flag(object, _) => Some(object),
            _ => None,
        }
    }

    /// The same part of another object.
    pub fn of(self, other: ObjectId) -> Self {
        match self {
            Self::Place(_) => Self::Place(other),
            Self::Amount(_) => Self::Amount(other),
            Self::Flag(_, bit) => Self::Flag(other, bit),
            _ => self,
        }
    }
}

/// A state, as the cells in which it differs from the opening.
pub type Snapshot = Box<[(u32, u16)]>;

/// Hears which rules run, and nothing else.
#[derive(Clone, Default)]
pub struct Listener {
    pub marks: Vec<u32>,
}

impl Host for Listener {
    fn write(&mut self, _text: &[u8]) {}

    fn mark(&mut self, mark: usize, _values: [i32; 4], _line: &[u8]) {
        self.marks.push(mark as u32);
    }
}

/// One game in progress.
#[derive(Clone)]
pub struct Story {
    world: &'static World,
    cells: Vec<u16>,
}

impl Story {
    /// The story as it opens. Its journal holds this many changes, or as many as a player's does.
    pub fn open(
        world: &'static World,
        seed: u32,
        changes: Option<usize>,
        host: &mut dyn Host,
    ) -> Self {
        let cells = changes.map_or(world.memory(), |changes| world.memory_with_undo(changes));
        let mut story = Self { world, cells: vec![0; cells] };
        story.game().start(seed, host);
        story
    }

    pub fn game(&mut self) -> Game<'_> {
        Game::new(self.world, &mut self.cells).expect("the world's own size")
    }

    fn essentials(&self) -> &[u16] {
        &self.cells[..self.world.layout.essential()]
    }

    pub fn take_up(&mut self, other: &Self) {
        self.cells[..other.essentials().len()].copy_from_slice(other.essentials());
    }

    pub fn snapshot(&self, opening: &Self) -> Snapshot {
        let cells = self.essentials().iter().zip(opening.essentials());
        (0..)
            .zip(cells)
            .filter(|(_, (now, then))| now != then)
            .map(|(cell, (now, _))| (cell, *now))
            .collect()
    }

    pub fn restore(&mut self, opening: &Self, snapshot: &Snapshot) {
        self.take_up(opening);
        for &(cell, value) in snapshot {
            self.cells[cell as usize] = value;
        }
    }

    /// Whether every part is the same. Pronouns and the like may differ.
    pub fn agrees_with(&self, other: &Self) -> bool {
        let story = Layout::place(ObjectId::NONE)..self.world.layout.story();
        self.cells[story.clone()] == other.cells[story]
            && Cell::STORY
                .iter()
                .all(|&cell| self.cells[cell as usize] == other.cells[cell as usize])
    }

    pub fn value(&self, part: Part) -> i32 {
        self.read(Gauge::new(self.world, part))
    }

    pub fn read(&self, gauge: Gauge) -> i32 {
        let cell = gauge.cell as usize;
        let wide = i32::from(self.cells[cell]) | i32::from(self.cells[cell + 1]) << 16;
        wide >> gauge.shift & gauge.mask | i32::from(gauge.least)
    }
}

/// Where a part lies in memory, for reading it often.
#[derive(Clone, Copy)]
pub struct Gauge {
    cell: u32,
    mask: i32,
    shift: u8,
    least: u8,
}

impl Gauge {
    pub fn new(world: &World, part: Part) -> Self {
        let at = |cell: usize, mask| Self { cell: cell as u32, mask, shift: 0, least: 0 };
        match part {
            Part::Place(object) => at(Layout::place(object), 0xFFFF),
            Part::Amount(object) => {
                world.count_cell(object).map_or(Self { least: 1, ..at(0, 0) }, |cell| at(cell, !0))
            }
            Part::Flag(object, bit) => Self { shift: bit, ..at(Layout::flags(object), 1) },
            Part::Var(var) => at(world.layout.var(var), !0),
            Part::Cell(cell) => at(cell as usize, 0xFFFF),
            Part::Mark(_) => at(0, 0),
        }
    }
}
