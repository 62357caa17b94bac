//! Which world to compile, and the choices that its files do not make.

use std::path::{Path, PathBuf};

/// A world's files, and how to compile them. A path alone converts to one.
#[derive(Clone, Debug, Default)]
pub struct Recipe {
    pub(crate) path: PathBuf,
    pub(crate) actions: Option<PathBuf>,
    pub(crate) players: Option<u16>,
    pub(crate) is_served: bool,
}

/// What a game's folder may hold, in the order in which it is looked for.
const IN_FOLDER: [&str; 2] = ["world.toml", "entities.dot"];

impl Recipe {
    /// `path` is a `.toml`, `.gfl`, `.machine` or `.dot` file, or a game's folder.
    pub fn new(path: impl AsRef<Path>) -> Self {
        let path = path.as_ref();
        let mut usual = IN_FOLDER.iter().map(|file| path.join(file));
        let path = match path.is_dir() {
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
    pub fn served(self) -> Self {
        Self { is_served: true, ..self }
    }

    pub(crate) fn has_extension(&self, any_of: &[&str]) -> bool {
        let extension = self.path.extension().unwrap_or_default();
        any_of.iter().any(|known| extension.eq_ignore_ascii_case(known))
    }

    pub(crate) fn is_stag(&self) -> bool {
        self.has_extension(&["dot", "gv"])
    }

    /// How many seats the world has; 0 for a solo game.
    pub(crate) fn seats(&self, written: Option<u16>) -> u16 {
        let usual = if self.is_served { 1000 } else { 100 * u16::from(self.is_stag()) };
        self.players.or(written).unwrap_or(usual)
    }
}

impl<P: AsRef<Path>> From<P> for Recipe {
    fn from(path: P) -> Self {
        Self::new(path)
    }
}
