//! Stage one: from files to a [`Model`].

mod machine;
mod tables;

use std::io::Read;
use std::path::{Path, PathBuf};

use crate::diagnostics::Diagnostics;
use crate::model::{Game, Model, Table, Text};
use crate::sources::{Sources, Span};

/// The largest file that is read, in bytes.
const LARGEST_FILE: u64 = 32 << 20;

macro_rules! built_in {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../../library/", $name, ".toml")))),*] };
}

/// The stock verbs and messages, which every world has.
const ENGLISH: &[(&str, &str)] =
    built_in!["words", "messages", "looking", "handling", "moving", "people", "chatter", "session"];
/// The rule sets that a world can name in `use`.
const RULE_SETS: &[(&str, &str)] = built_in!["combat", "lamps", "walkers"];

pub struct Reader<'a> {
    pub sources: &'a mut Sources,
    pub diagnostics: &'a mut Diagnostics,
    /// A file could not be read as TOML, so the model has gaps that would only mislead.
    pub is_broken: bool,
}

impl Reader<'_> {
    pub fn library(&mut self) -> Model {
        let mut model = Model::default();
        ENGLISH.iter().for_each(|file| self.built_in(file, &mut model));
        model
    }

    /// Reads a world and all that it includes. If `text` is given, it stands for the first file.
    pub fn world(&mut self, path: &Path, text: Option<&str>) -> Model {
        let mut model = Model::default();
        if path.extension().is_some_and(|extension| {
            ["gfl", "machine"].iter().any(|known| extension.eq_ignore_ascii_case(known))
        }) {
            let start = self.machine(path, text, None, "", &Table::default(), &mut model);
            let title = path
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy()
                .replace(|letter: char| letter == '{' || letter.is_control(), " ");
            model.game = start.map(|start| {
                start.with(Game {
                    title: Some(start.with(title)),
                    start: Some(start.clone()),
                    ..Game::default()
                })
            });
            return model;
        }
        match text {
            Some(text) => self.text(path.display().to_string(), None, text, &mut model),
            None => self.file(path, None, &mut model),
        }
        let game = model.game.clone().unwrap_or_default().value;
        for include in &game.include {
            self.include(&path.with_file_name("").join(&include.value), include, &mut model);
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
                    self.machine(&path, None, Some(file), &id, &scene.endings, &mut model);
            } else if let Some(name) = scene.endings.keys().next() {
                self.diagnostics.error(name.span, "`endings` goes with `machine`");
            }
        }
        for (index, name) in game.uses.iter().enumerate() {
            match RULE_SETS.iter().find(|set| set.0 == name.value) {
                Some(_) if game.uses[..index].contains(name) => {}
                Some(set) => self.built_in(set, &mut model),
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
        model
    }

    fn built_in(&mut self, (name, text): &(&str, &str), model: &mut Model) {
        self.text(format!("<library>/{name}.toml"), None, text, model);
    }

    fn include(&mut self, path: &Path, include: &Text, model: &mut Model) {
        let same = |other: &PathBuf| path.canonicalize().is_ok_and(|path| path == *other);
        if self.sources.files().iter().filter_map(|file| file.path.as_ref()).any(same) {
            self.diagnostics
                .error(include.span, format!("`{include}` is already part of the world"));
        } else {
            self.file(path, Some(include.span), model);
        }
    }

    fn file(&mut self, path: &Path, named_at: Option<Span>, model: &mut Model) {
        if let Some(text) = self.contents(path, named_at) {
            self.text(path.display().to_string(), path.canonicalize().ok(), &text, model);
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
        let on_disk = path.canonicalize().ok().filter(|_| text.is_none());
        let text =
            text.map(str::to_owned).or_else(|| self.contents(path, named.map(|name| name.span)))?;
        let file = self.sources.add(path.display().to_string(), on_disk, &text);
        let start = machine::read(file, prefix, endings, model, self.diagnostics);
        self.is_broken |= start.is_none();
        start
    }

    fn contents(&mut self, path: &Path, named_at: Option<Span>) -> Option<String> {
        let text = read_text(path);
        self.is_broken |= text.is_err();
        text.map_err(|cause| {
            self.diagnostics.error(named_at, format!("cannot read {}: {cause}", path.display()))
        })
        .ok()
    }

    fn text(&mut self, name: String, path: Option<PathBuf>, text: &str, model: &mut Model) {
        let file = self.sources.add(name, path, text);
        self.is_broken |= !tables::read(file, model, self.diagnostics);
    }
}

fn read_text(path: &Path) -> Result<String, String> {
    let mut bytes = Vec::new();
    let read = std::fs::File::open(path)
        .and_then(|file| file.take(LARGEST_FILE + 1).read_to_end(&mut bytes));
    if read.map_err(|error| error.to_string())? as u64 > LARGEST_FILE {
        return Err(format!("it is over {} MiB; split it with `include`", LARGEST_FILE >> 20));
    }
    String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = 1 + valid.iter().filter(|&&byte| byte == b'\n').count();
        format!("line {line} is not UTF-8; save the file with that encoding")
    })
}
