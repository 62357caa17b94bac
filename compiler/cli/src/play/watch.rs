//! Reloads a world that has been edited, and carries the game over as a save.

use std::path::{Path, PathBuf};
use std::time::{Instant, SystemTime};

use talekiln::{Event, Game, Host, Style, Verdict};
use talekiln_compiler::{Compiled, Inspected, Recipe, Report, inspect};

use talekiln::Memory;

type Stamp = Option<(SystemTime, u64)>;

pub struct Watch {
    recipe: Recipe,
    /// By name, so that an editor which replaces a file is noticed too.
    files: Vec<(PathBuf, Stamp)>,
}

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

impl Watch {
    pub fn new(recipe: Recipe, inspected: &Inspected) -> Self {
        // The game stays the same one, even if its title is edited.
        Self {
            recipe: recipe.with_id(inspected.world.id),
            files: inspected
                .sources
                .wanted()
                .iter()
                .map(|path| (path.clone(), stamp(path)))
                .collect(),
        }
    }

    pub fn has_changed(&mut self) -> bool {
        self.files.iter().any(|(path, seen)| stamp(path) != *seen)
    }

    pub fn reload(&mut self, game: &mut Game, host: &mut dyn Host) -> Option<Inspected> {
        // Before reading, so that a save in the meantime is not missed.
        self.files.iter_mut().for_each(|(path, seen)| *seen = stamp(path));
        let started = Instant::now();
        let loaded = inspect(self.recipe.clone());
        let (Ok(Compiled { warnings: report, .. }) | Err(report)) = &loaded;
        self.note(report, host);
        let Ok(Compiled { output: inspected, .. }) = loaded else {
            host.write(b"[The game goes on as it was.]\n");
            return None;
        };
        let mut new = Game::new(inspected.world, vec![0; inspected.world.memory()].leak())?;
        new.start(0, &mut ());
        let (verdict, losses) = Memory::restore(&mut new, Memory::snapshot(game)?);
        debug_assert_eq!(verdict, Verdict::Done);
        host.write(
            format!("[Reloaded in {} ms.]\n{losses}", started.elapsed().as_millis()).as_bytes(),
        );
        new.forget_history();
        new.recap(host);
        *game = new;
        Some(inspected)
    }

    fn note(&mut self, report: &Report, host: &mut dyn Host) {
        for path in report.sources().wanted() {
            if self.files.iter().all(|known| known.0 != *path) {
                self.files.push((path.clone(), stamp(path)));
            }
        }
        if !report.is_empty() {
            host.event(Event::Style(Style::Verbatim));
            host.write(format!("{report}\n").as_bytes());
            host.event(Event::Style(Style::Plain));
        }
    }
}
