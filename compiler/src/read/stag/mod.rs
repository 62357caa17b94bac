//! STAG games, read as rooms, things and rules with keywords. `docs/stag.md` describes them.

mod actions;
mod dot;
mod entities;
mod translate;

use std::path::Path;

use super::Reader;
use crate::model::{Game, Model};
use crate::recipe::Recipe;
use entities::Entities;

/// STAG's players know none of these.
const WITHOUT: [&str; 7] = ["lists", "questions", "typos", "undo", "again", "meta", "restart"];

impl Reader<'_> {
    pub(super) fn stag(
        &mut self,
        recipe: &Recipe,
        text: Option<&str>,
        model: &mut Model,
    ) -> Option<()> {
        let index = self.add(&recipe.path, text, None)?;
        let graph = dot::parse(&self.sources.files()[index], self.diagnostics);
        let entities = graph.map(|graph| Entities::read(&graph, self.diagnostics));

        let beside = ["actions.xml", "actions.json"]
            .map(|name| crate::files::find_in(&recipe.path.with_file_name(""), name));
        let Some(path) = recipe.actions.as_ref().or(beside.iter().find(|path| path.exists()))
        else {
            self.diagnostics
                .error(None, format!("there is no actions.xml beside {}", recipe.path.display()))
                .help("name the game's actions with `--actions FILE`");
            return None;
        };
        let index = self.add(path, None, None)?;
        let file = &self.sources.files()[index];
        let storeroom =
            if actions::is_json(file) { ["unplaced", "storeroom"] } else { ["storeroom"; 2] };
        let actions = actions::read(file, self.diagnostics);
        let entities = entities.filter(|_| self.diagnostics.errors() == 0)?;

        let start = translate::translate(entities, storeroom, actions, model, self.diagnostics);
        let word = |word: &str| start.with(word.to_owned());
        model.game = Some(start.with(Game {
            title: Some(word(&title(&recipe.path))),
            commands: Some(word("keywords")),
            without: WITHOUT.map(word).into(),
            start: Some(start.clone()),
            ..Game::default()
        }));
        self.built_in(&super::MORTAL[0], model);
        (self.diagnostics.errors() == 0).then_some(())
    }
}

/// Nearly every game's file is called `entities.dot`, so its folder says more.
fn title(path: &Path) -> String {
    let whole = path.canonicalize().unwrap_or_default();
    let folder = whole
        .parent()
        .filter(|_| path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("entities")));
    super::title_of(folder.unwrap_or(path))
}
