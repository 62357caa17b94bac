//! The world that a command is about.

use std::io::Write;
use std::path::{Path, PathBuf};

use talekiln::World;
use talekiln_compiler::{Compiled, MOST_PLAYERS, Recipe, Report, Sources};

use crate::output::note_styled;

#[derive(clap::Args)]
pub struct WorldArgs {
    /// A .toml, .gfl, .machine or .dot file, or a game's folder
    #[arg(default_value = ".")]
    world: PathBuf,
    /// A STAG game's actions, in XML or JSON [default: actions.xml or .json beside it]
    #[arg(long, value_name = "FILE")]
    actions: Option<PathBuf>,
    /// How many players can share the world [default: the game's own number, or 1000 to serve]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=i64::from(MOST_PLAYERS)))]
    players: Option<u16>,
    /// Extras and stock verbs to leave out, beside those that the game names
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    without: Vec<String>,
}

impl WorldArgs {
    /// Where its transcripts and old saves are kept.
    pub fn folder(&self) -> PathBuf {
        if self.world.is_dir() { self.path().to_owned() } else { self.world.with_file_name("") }
    }

    /// Without a leading `./`, which would show in every message.
    fn path(&self) -> &Path {
        self.world.strip_prefix(".").unwrap_or(&self.world)
    }

    pub fn recipe(&self) -> Recipe {
        let recipe = self.actions.iter().fold(Recipe::new(self.path()), Recipe::actions);
        let recipe = self.without.iter().fold(recipe, Recipe::without);
        self.players.into_iter().fold(recipe, Recipe::players)
    }
}

pub fn show(report: &Report) {
    report.render(true).for_each(|entry| note_styled(&format!("{entry}\n\n")));
}

/// Shows every error and warning.
pub fn reported<T>(compiled: Result<Compiled<T>, Report>) -> Option<T> {
    let (Ok(Compiled { warnings: report, .. }) | Err(report)) = &compiled;
    show(report);
    compiled.ok().map(|compiled| compiled.output)
}

pub fn load(recipe: Recipe) -> Option<&'static World> {
    reported(talekiln_compiler::load(recipe))
}

/// Writes what a command made, but never over the world itself.
pub fn write_beside(
    sources: &Sources,
    path: &Path,
    bytes: &[u8],
    is_program: bool,
) -> Result<(), String> {
    let whole = path.canonicalize().ok();
    if sources.files().iter().any(|file| file.path.is_some() && file.path == whole) {
        return Err(format!("{} is part of the world; choose another file for -o", path.display()));
    }
    write(path, bytes, is_program)
}

/// Replaces the file whole or not at all, even if it is running.
pub fn write(path: &Path, bytes: &[u8], is_program: bool) -> Result<(), String> {
    // A link is followed, not replaced.
    replace(path.canonicalize().as_deref().unwrap_or(path), bytes, is_program)
        .map_err(|error| format!("cannot write {}: {error}", path.display()))
}

fn replace(path: &Path, bytes: &[u8], is_program: bool) -> std::io::Result<()> {
    if path.exists() && !path.is_file() {
        return std::fs::write(path, bytes);
    }
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(if is_program {
        0o777
    } else {
        0o666
    }));
    let mut file = builder.tempfile_in(path.with_file_name(""))?;
    file.as_file_mut().write_all(bytes)?;
    file.persist(path)?;
    Ok(())
}
