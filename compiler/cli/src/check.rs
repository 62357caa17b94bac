//! `talekiln check`.

use talekiln_compiler::{Compiled, inspect};

use crate::Outcome;
use crate::output::out;
use crate::world::{WorldArgs, show};

#[derive(clap::Args)]
pub struct Check {
    #[command(flatten)]
    world: WorldArgs,
    /// Write each error and warning to standard output, as a line of JSON
    #[arg(long)]
    json: bool,
    /// Also look for nouns in rooms' descriptions that cannot be examined
    #[arg(long)]
    prose: bool,
    /// Fail on a warning too
    #[arg(long)]
    strict: bool,
}

impl Check {
    pub fn run(self) -> Outcome {
        let checked = inspect(self.world.recipe().linted(self.prose));
        let (Ok(Compiled { warnings: report, .. }) | Err(report)) = &checked;
        if self.json {
            report.json().for_each(|line| out!("{line}"));
        } else {
            show(report);
        }
        Ok((checked.is_err() || (self.strict && !report.is_empty())).into())
    }
}
