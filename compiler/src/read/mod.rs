//! Stage one: from files to a [`Model`].

mod machine;
mod stag;
mod tables;

use std::path::Path;

use crate::diagnostics::Diagnostics;
use crate::files::read_text;
use crate::model::{Game, Model, Table, Text};
use crate::recipe::Recipe;
use crate::sources::{Sources, Span};

/// How many changes can be undone where RAM is scarce, unless the author says.
const UNDO_ON_A_BOARD: u16 = 40;

macro_rules! built_in {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../../library/", $name, ".toml")))),*] };
}

/// The stock verbs and messages, which every world has.
const ENGLISH: &[(&str, &str)] =
    built_in!["words", "messages", "looking", "handling", "moving", "people", "chatter", "session"];
const STAG: &[(&str, &str)] = built_in!["words", "messages", "session", "stag"];
const MORTAL: &[(&str, &str)] = built_in!["mortal"];
/// The rule sets that a world can name in `use`.
pub const RULE_SETS: &[(&str, &str)] = built_in!["combat", "lamps", "walkers"];

const MOST_INCLUDES: usize = 5000;

pub struct Reader<'a> {
    pub sources: &'a mut Sources,
    pub diagnostics: &'a mut Diagnostics,
    /// A file could not be read as TOML, so the model has gaps that would only mislead.
    pub is_broken: bool,
}

impl Reader<'_> {
    pub fn library(&mut self, recipe: &Recipe) -> Model {
        let mut model = Model::default();
        let files = if recipe.is_stag() { STAG } else { ENGLISH };
        files.iter().for_each(|file| self.built_in(file, &mut model));
        model
    }

    /// Reads a world and all that it includes. If `text` is given, it stands for the first file.
    pub fn world(&mut self, recipe: &Recipe, text: Option<&str>) -> Model {
        let (path, mut model) = (&recipe.path, Model::default());
        if recipe.is_stag() {
            self.is_broken |= self.stag(recipe, text, &mut model).is_none();
        } else if recipe.actions.is_some() {
            self.diagnostics
                .error(None, "a file of actions goes only with a STAG game's .dot file");
            self.is_broken = true;
        } else if recipe.is_machine() {
            let start = self.machine(path, text, None, "", &Table::default(), &mut model);
            model.game = start.map(|start| {
                let title = Some(start.with(title_of(path)));
                start.with(Game { title, start: Some(start.clone()), ..Game::default() })
            });
        } else {
            self.toml(path, text, &mut model);
        }
        model.goal = recipe.goal.as_ref().map(|goal| {
            let file = self.sources.add("--goal".to_owned(), None, goal);
            Text { value: file.text.clone(), span: file.place_of(&file.text) }
        });
        if let Some(game) = &mut model.game {
            let at = game.with(());
            game.value.without.extend(recipe.without.iter().map(|name| at.with(name.clone())));
            if recipe.is_for_board() {
                game.value.undo.get_or_insert(at.with(UNDO_ON_A_BOARD));
            }
            let written = game.players.clone().unwrap_or_else(|| game.with(0));
            model.is_for_many = written.value > 1;
            game.value.players = Some(written.with(recipe.seats(game.players.as_deref().copied())));
        }
        model
    }

    fn toml(&mut self, path: &Path, text: Option<&str>, model: &mut Model) {
        self.file(path, text, None, model);
        let game = model.game.clone().unwrap_or_default().value;
        if let Some(extra) = game.include.get(MOST_INCLUDES) {
            self.diagnostics
                .error(extra.span, format!("a world can include at most {MOST_INCLUDES} files"));
            self.is_broken = true;
            return;
        }
        for include in &game.include {
            self.include(&path.with_file_name("").join(&include.value), include, model);
        }
        for index in 0..model.scenes.len() {
            let (id, scene) = model.scenes[index].clone();
            if let Some(file) = &scene.machine {
                if let Some(extra) = scene.goto.as_ref() {
                    self.diagnostics
                        .error(extra.span, "a scene with a `machine` goes on to its start state")
                        .help("use `endings` to lead on from it");
                }
                let path = path.with_file_name("").join(&file.value);
                model.scenes[index].1.goto =
                    self.machine(&path, None, Some(file), &id, &scene.endings, model);
            } else if let Some(name) = scene.endings.keys().next() {
                self.diagnostics.error(name.span, "`endings` goes with `machine`");
            }
        }
        for (index, name) in game.uses.iter().enumerate() {
            match RULE_SETS.iter().find(|set| set.0 == name.value) {
                Some(_) if game.uses[..index].contains(name) => {}
                Some(set) => self.built_in(set, model),
                None => {
                    self.diagnostics.unknown(
                        name.span,
                        "rule set",
                        name,
                        RULE_SETS.iter().map(|set| set.0),
                    );
                }
            }
        }
    }

    fn built_in(&mut self, (name, text): &(&str, &str), model: &mut Model) {
        let file = self.sources.add(format!("<library>/{name}.toml"), None, text);
        self.is_broken |= !tables::read(file, model, self.diagnostics);
    }

    fn include(&mut self, path: &Path, include: &Text, model: &mut Model) {
        let whole = path.canonicalize().ok();
        if whole.is_some() && self.sources.files().iter().any(|file| file.path == whole) {
            self.diagnostics
                .error(include.span, format!("`{include}` is already part of the world"));
        } else {
            self.file(path, None, Some(include.span), model);
        }
    }

    fn file(&mut self, path: &Path, text: Option<&str>, named_at: Option<Span>, model: &mut Model) {
        if let Some(index) = self.add(path, text, named_at) {
            self.is_broken |= !tables::read(&self.sources.files()[index], model, self.diagnostics);
        }
    }

    /// Gives the scene that the machine starts in.
    fn machine(
        &mut self,
        path: &Path,
        text: Option<&str>,
        named: Option<&Text>,
        prefix: &str,
        endings: &Table<Text>,
        model: &mut Model,
    ) -> Option<Text> {
        let index = self.add(path, text, named.map(|name| name.span))?;
        let start =
            machine::read(&self.sources.files()[index], prefix, endings, model, self.diagnostics);
        self.is_broken |= start.is_none();
        start
    }

    /// Adds a file to the sources, or `text` in its place, and gives its index.
    fn add(&mut self, path: &Path, text: Option<&str>, named_at: Option<Span>) -> Option<usize> {
        let (name, on_disk) =
            (path.display().to_string(), path.canonicalize().ok().filter(|_| text.is_none()));
        self.sources.wanted.push(path.to_owned());
        match text.map_or_else(|| read_text(path), |text| Ok(text.to_owned())) {
            Ok(text) => _ = self.sources.add(name, on_disk, &text),
            Err(cause) => {
                self.diagnostics.error(named_at, format!("cannot read {name}: {cause}"));
                self.is_broken = true;
                return None;
            }
        }
        Some(self.sources.files().len() - 1)
    }
}

/// A title for a game that has none.
fn title_of(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let title = stem.replace(|letter: char| letter == '{' || letter.is_control(), " ");
    if title.contains(char::is_alphanumeric) { title } else { "game".to_owned() }
}
