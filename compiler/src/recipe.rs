//! Which world to compile, and the choices that its files do not make.

use std::path::{Path, PathBuf};

use crate::Platform;
use crate::files::{entries, find_in};
use crate::ir::Marks;

/// A world's files, and how to compile them. A path alone converts to one.
#[derive(Clone, Debug, Default)]
pub struct Recipe {
    pub(crate) path: PathBuf,
    pub(crate) actions: Option<PathBuf>,
    pub(crate) players: Option<u16>,
    pub(crate) is_served: bool,
    pub(crate) is_packed: bool,
    pub(crate) without: Vec<String>,
    pub(crate) marks: Marks,
    /// Whether to lint, and if so whether the prose too.
    pub(crate) lints: Option<bool>,
    pub(crate) id: Option<String>,
    pub(crate) goal: Option<String>,
    pub(crate) keeps_ids: bool,
    pub(crate) seed: Option<u32>,
    pub(crate) platform: Option<Platform>,
}

/// How many can share a world.
pub const MOST_PLAYERS: u16 = 10_000;

/// What a game's folder may hold, in the order in which it is looked for. A lone machine is next.
const IN_FOLDER: [&str; 2] = ["world.toml", "entities.dot"];

const MACHINES: [&str; 2] = ["gfl", "machine"];

fn has_extension(path: &Path, any_of: &[&str]) -> bool {
    let extension = path.extension().unwrap_or_default();
    any_of.iter().any(|known| extension.eq_ignore_ascii_case(known))
}

impl Recipe {
    /// `path` is a `.toml`, `.gfl`, `.machine` or `.dot` file, or a game's folder.
    pub fn new(path: impl AsRef<Path>) -> Self {
        let path = path.as_ref();
        let machines = Vec::from_iter(entries(path).filter(|file| has_extension(file, &MACHINES)));
        let only_machine = machines.first().filter(|_| machines.len() == 1).cloned();
        let mut usual = IN_FOLDER.iter().map(|file| find_in(path, file)).chain(only_machine);
        let path = match path.is_dir() || path.is_empty() {
            true => usual.find(|file| file.exists()).unwrap_or_else(|| path.join(IN_FOLDER[0])),
            false => path.to_owned(),
        };
        Self { path, ..Self::default() }
    }

    /// A STAG game's actions, unless they lie beside it as `actions.xml` or `actions.json`.
    pub fn actions(self, file: impl AsRef<Path>) -> Self {
        Self { actions: Some(file.as_ref().to_owned()), ..self }
    }

    /// Makes it a shared world with this many seats, whatever its `[game]` says.
    pub fn players(self, players: u16) -> Self {
        Self { players: Some(players), ..self }
    }

    /// Makes it a shared world, with a server's number of seats unless one is given.
    #[doc(hidden)]
    pub fn served(self) -> Self {
        Self { is_served: true, ..self }
    }

    /// Packs its text and favours size, as firmware and the page always do.
    pub fn packed(self) -> Self {
        Self { is_packed: true, ..self }
    }

    /// Leaves out one more extra or stock verb, as `without` in `[game]` does.
    pub fn without(mut self, name: impl Into<String>) -> Self {
        self.without.push(name.into());
        self
    }

    /// Fixes what chance decides in a whole game, unless the player gives a seed.
    pub fn seed(self, seed: u32) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Adds the lints to the warnings.
    #[doc(hidden)]
    pub fn linted(self, with_prose: bool) -> Self {
        Self { lints: Some(with_prose), ..self }
    }

    #[doc(hidden)]
    pub fn marked(self, marks: Marks) -> Self {
        Self { marks, ..self }
    }

    #[doc(hidden)]
    pub fn with_id(self, id: &str) -> Self {
        Self { id: Some(id.to_owned()), ..self }
    }

    /// Compiles it for the solver, which plays alone and may aim at a condition.
    #[doc(hidden)]
    pub fn for_solving(self, goal: Option<String>) -> Self {
        Self { goal, players: Some(0), marks: Marks::Rules, ..self }
    }

    pub(crate) fn is_for_board(&self) -> bool {
        self.platform.is_some_and(Platform::is_board)
    }

    pub(crate) fn is_machine(&self) -> bool {
        has_extension(&self.path, &MACHINES)
    }

    pub(crate) fn is_stag(&self) -> bool {
        has_extension(&self.path, &["dot", "gv"])
    }

    /// How many seats the world has; 0 for a solo game.
    pub(crate) fn seats(&self, written: Option<u16>) -> u16 {
        let usual = match () {
            () if self.is_served => 1000,
            () if !self.is_stag() => 0,
            () if self.platform.is_some() => 8,
            () => 100,
        };
        self.players.or(written).unwrap_or(usual)
    }
}

impl<P: AsRef<Path>> From<P> for Recipe {
    fn from(path: P) -> Self {
        Self::new(path)
    }
}
