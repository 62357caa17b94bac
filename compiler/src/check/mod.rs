//! Stage two: from a [`Model`] to a [`World`], with every name resolved and every type checked.

mod commands;
mod defines;
mod keywords;
mod kinds;
mod marks;
mod messages;
mod names;
mod patterns;
mod places;
mod questions;
mod replies;
mod rooms;
mod rules;
mod scenes;
mod script;
mod things;
mod triggers;
mod vars;
mod verbs;
mod words;

use foldhash::HashMap;
use talekiln_engine::tables::{Extras, ObjectId, Traits};

use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::ir::{DefineId, Marks, PropertyId, Type, World};
use crate::model::{At, Game, Model, Text};
use crate::recipe::{MOST_PLAYERS, Recipe};
use crate::sources::{Sources, Span};
use names::Name;
#[cfg(feature = "schema")]
pub use things::TRAITS;

/// How many changes can be undone, unless the author says otherwise.
const DEFAULT_UNDO: u16 = 2000;
const MOST_UNDO: u16 = 20_000;

struct Checker<'a> {
    sources: &'a Sources,
    diagnostics: &'a mut Diagnostics,
    game: Game,
    /// Where the library's files end and the author's begin.
    library_end: usize,
    marks: Marks,
    world: World,
    names: HashMap<String, At<Name>>,
    library_names: HashMap<String, DefineId>,
    properties: HashMap<String, (PropertyId, Type)>,
    defines: Vec<defines::Entry>,
    verbs: verbs::Verbs,
    /// How many hidden variables each text or rule has, which keeps their keys apart.
    hidden_keys: HashMap<String, usize>,
    locals: usize,
    syntax: script::Syntax,
}

pub fn check(
    library: Model,
    mut model: Model,
    library_end: usize,
    recipe: &Recipe,
    sources: &Sources,
    diagnostics: &mut Diagnostics,
) -> World {
    let mut checker = Checker {
        sources,
        diagnostics,
        game: Game::default(),
        library_end,
        marks: recipe.marks,
        world: World::default(),
        names: HashMap::default(),
        library_names: HashMap::default(),
        properties: HashMap::default(),
        defines: vec![],
        verbs: verbs::Verbs::default(),
        hidden_keys: HashMap::default(),
        locals: 0,
        syntax: script::Syntax::default(),
    };
    checker.check_game(model.game.take());
    checker.world.is_for_many = model.is_for_many;
    checker.world.has_rooms = !model.rooms.is_empty() || model.scenes.is_empty();
    checker.world.extras.set(Extras::ROOMS, checker.world.has_rooms);
    checker.world.extras.set(Extras::SCENES, !model.scenes.is_empty());
    checker
        .world
        .extras
        .set(Extras::MENUS, model.choices.iter().any(|choice| choice.label.is_some()));
    checker.check_words(&library.words, &model.words);

    let verbs = std::mem::take(&mut model.verbs);
    let player = model.player.take().unwrap_or_default();
    let stock_player = library.player.clone().unwrap_or_default();
    let mut whole_player = (stock_player.with("player".to_owned()), player.value.clone());
    let kinds = checker.apply_kinds(&mut model, &mut whole_player.1, &stock_player);
    let things = [&whole_player].into_iter().chain(&model.things);
    let things = things.zip(kinds).map(kinds::FullThing::new).collect();
    let Some(things) = checker.declare_objects(&model, things) else { return checker.world };
    checker.declare_sets(&model, &things);
    checker.declare_scenes(&model.scenes);
    checker.place_things(&things);
    checker.declare_seats();
    let scenery = checker.declare_scenery(&model);
    checker.mark_twins();
    checker.mark_stairways();
    checker.declare_vars(&model, &things);
    checker.declare_defines(&library, &model);
    checker.declare_verbs(library.verbs, verbs);

    checker.check_messages(&library.messages, &model.messages);
    checker.check_thing_texts(&things, &scenery);
    checker.check_rooms(&model.rooms);
    checker.check_verbs();
    checker.check_verb_keywords();
    let replies = checker.replies(&model, &player);
    drop(things);
    model.rules.extend(replies);
    checker.check_rules(&model.rules, &model.timers);
    checker.check_questions(model.goal.as_ref());
    checker.check_scenes(&model);
    checker.check_defines();
    let storeroom = model.storeroom.as_ref().and_then(|room| checker.room(room));
    let world = checker.finish();
    World {
        keeps_ids: recipe.keeps_ids || world.seats > 0,
        id: recipe.id.clone().unwrap_or(world.id),
        storeroom,
        ..world
    }
}

/// For the tools, which cannot call an author's Rust.
pub fn warn_of_natives(world: &World, diagnostics: &mut Diagnostics) {
    for native in &world.natives {
        let instead = match native.gives {
            Type::Unit => "does nothing".to_owned(),
            Type::Bool => format!("always gives {}", native.stand_in != 0),
            _ => format!("always gives {}", native.stand_in),
        };
        diagnostics
            .warning(
                native.span,
                format!("the tools cannot run the Rust function `{}`", native.name),
            )
            .help(format!("here it {instead}; a game built with cargo calls it"));
    }
}

impl Checker<'_> {
    fn error(&mut self, span: Span, message: impl Into<String>) -> &mut Diagnostic {
        self.diagnostics.error(span, message)
    }

    fn is_library(&self, span: Span) -> bool {
        span.start < self.library_end
    }

    /// Gives a key's value, and reports it if there is none.
    fn required<'t>(
        &mut self,
        value: &'t Option<Text>,
        key: &str,
        owner: Span,
    ) -> Option<&'t Text> {
        if value.is_none() {
            self.diagnostics.lack(owner, format!("this needs a `{key}`"));
        }
        value.as_ref()
    }

    /// Looks a word up in a short list of choices.
    fn one_of<T: Copy>(&mut self, what: &str, word: &Text, choices: &[(&str, T)]) -> Option<T> {
        let found = choices.iter().find(|choice| choice.0 == word.value);
        if found.is_none() {
            let names: Vec<_> = choices.iter().map(|choice| choice.0).collect();
            self.diagnostics
                .unknown(word.span, what, word, &names)
                .or_help(format!("use one of {}", names.join(", ")));
        }
        found.map(|choice| choice.1)
    }

    fn check_game(&mut self, game: Option<At<Game>>) {
        let Some(At { value: game, span }) = game else {
            let top = Span { start: self.library_end, end: self.library_end };
            self.error(top, "the world has no `[game]` table")
                .help("give it one, with a `title` and a `start`");
            return;
        };
        self.required(&game.start, "start", span);
        if let Some(title) = self.required(&game.title, "title", span) {
            self.world.title =
                crate::english::single_spaced(title).replace("{{", "{").replace("}}", "}");
            let id = game.id.as_ref().unwrap_or(title);
            let words: Vec<_> = id
                .split(|letter: char| !letter.is_alphanumeric())
                .filter(|word| !word.is_empty())
                .collect();
            let slug = words.join("-").to_lowercase();
            self.world.id = slug[..slug.floor_char_boundary(100)].to_owned();
            if slug.is_empty() {
                self.error(id.span, "this has no letter or digit to name the game's saves by")
                    .help("give the game an `id`");
            }
        }
        self.world.allowed.clone_from(&game.allow);
        let is_ifid = |ifid: &str| {
            (8..=63).contains(&ifid.len())
                && ifid.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'A'..=b'Z' | b'-'))
        };
        if let Some(ifid) = game.ifid.as_ref().filter(|ifid| !is_ifid(ifid)) {
            self.error(ifid.span, "an IFID is 8 to 63 digits, capital letters and hyphens");
        }
        self.world.undo = game.undo.as_ref().map_or(DEFAULT_UNDO, |undo| undo.value);
        if let Some(undo) = game.undo.as_ref().filter(|undo| undo.value > MOST_UNDO) {
            self.error(undo.span, format!("at most {MOST_UNDO} changes can be kept for undo"));
        }
        self.world.seats = game.players.as_deref().map_or(0, |&players| players.min(MOST_PLAYERS));
        self.world.extras.set(Extras::COMPANY, self.world.seats > 0);
        if let Some(players) = game.players.as_ref().filter(|players| players.value > MOST_PLAYERS)
        {
            self.error(players.span, format!("a world can have at most {MOST_PLAYERS} players"));
        }
        self.game = game;
    }

    fn finish(mut self) -> World {
        let world = &mut self.world;
        world.top_score = self.game.top_score.unwrap_or(world.top_score);
        for object in world.objects.iter_mut().skip(ObjectId::FIRST_ROOM.index()) {
            let heeds = world.has_actors
                && object.traits & (Traits::PERSON | Traits::GUEST) == Traits::PERSON;
            object.traits.set(Traits::HEEDS, heeds);
            world.extras.set(
                Extras::APPEARANCES,
                world.extras.contains(Extras::APPEARANCES)
                    || object.traits.contains(Traits::APPEARS),
            );
        }
        self.world
    }
}
