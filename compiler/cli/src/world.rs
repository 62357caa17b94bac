//! The world that a command is about.

use std::path::PathBuf;

use talekiln_compiler::{Compiled, Recipe, Report};
use talekiln_terminal::World;

#[derive(clap::Args)]
pub struct WorldArgs {
    /// A .toml, .gfl, .machine or .dot file, or a game's folder
    pub world: PathBuf,
    /// A STAG game's actions, in XML or JSON [default: actions.xml or .json beside it]
    #[arg(long, value_name = "FILE")]
    actions: Option<PathBuf>,
    /// How many players can share the world [default: the game's own number, or 1000 to serve]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=10_000))]
    players: Option<u16>,
    /// Extras and stock verbs to leave out, beside those that the game names
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    without: Vec<String>,
}

impl WorldArgs {
    pub fn recipe(&self) -> Recipe {
        let recipe = self.actions.iter().fold(Recipe::new(&self.world), Recipe::actions);
        let recipe = self.without.iter().fold(recipe, Recipe::without);
        self.players.into_iter().fold(recipe, Recipe::players)
    }
}

pub fn show(report: &Report) {
    report.render(true).for_each(|entry| anstream::eprintln!("{entry}\n"));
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
