//! Compiles a Talekiln world in four stages: `read`, `check`, `lower` and `emit`.
//!
//! The tools stop after `lower`, and play the tables in memory or `lint` them. The `world!` macro and [`build`]
//! go on to write the same tables as Rust.

mod build_script;
mod check;
mod diagnostics;
mod emit;
mod english;
mod files;
#[doc(hidden)]
pub mod ir;
mod lint;
mod lower;
mod model;
mod platform;
mod program;
mod read;
mod recipe;
#[cfg(feature = "schema")]
mod schema;
mod sources;

use std::sync::Arc;

pub use build_script::{build, build_game};
use diagnostics::Diagnostics;
pub use diagnostics::Report;
#[doc(hidden)]
pub use files::{find_in, read_text};
use lower::{Aim, Lowered};
pub use platform::{FLASH, Platform, RAM};
pub use program::{Program, program};
pub use recipe::{MOST_PLAYERS, Recipe};
#[cfg(feature = "schema")]
pub use schema::schema;
#[doc(hidden)]
pub use sources::Sources;
use talekiln_engine::World;

/// `syn` and the checker recurse on rule text, whose size is bounded to fit in this.
const STACK: usize = 512 << 20;

/// A world with no errors.
pub struct Compiled<T> {
    pub output: T,
    pub warnings: Report,
}

/// Compiles a world to be played in this process. Its tables are never freed.
pub fn load(recipe: impl Into<Recipe>) -> Result<Compiled<&'static World>, Report> {
    compile(&recipe.into(), None, false, |lowered, _, _| lowered.world)
}

/// The same for a world's text. The path names it in messages, and its includes lie beside that.
pub fn load_text(
    recipe: impl Into<Recipe>,
    text: &str,
) -> Result<Compiled<&'static World>, Report> {
    compile(&recipe.into(), Some(text), false, |lowered, _, _| lowered.world)
}

/// A world as the tools see it.
#[doc(hidden)]
pub struct Inspected {
    pub world: &'static World,
    pub ir: ir::World,
    pub sources: Arc<Sources>,
}

#[doc(hidden)]
pub fn inspect(recipe: Recipe) -> Result<Compiled<Inspected>, Report> {
    inspect_text(recipe, None)
}

#[doc(hidden)]
pub fn inspect_text(recipe: Recipe, text: Option<&str>) -> Result<Compiled<Inspected>, Report> {
    compile(&Recipe { keeps_ids: true, ..recipe }, text, false, |lowered, ir, sources| Inspected {
        world: lowered.world,
        ir,
        sources: sources.clone(),
    })
}

/// Compiles a world to a constant Rust expression of type `talekiln::World`.
pub fn bake(recipe: impl Into<Recipe>) -> Result<Compiled<String>, Report> {
    compile(&recipe.into(), None, true, |lowered, ir, sources| emit::source(&lowered, &ir, sources))
}

/// Compiles a world to the items of a program that plays it in a terminal.
#[doc(hidden)]
pub fn bake_main(recipe: Recipe) -> Result<Compiled<String>, Report> {
    compile(&recipe, None, true, |lowered, ir, sources| emit::main(&lowered, &ir, sources))
}

fn compile<T>(
    recipe: &Recipe,
    text: Option<&str>,
    has_natives: bool,
    finish: impl FnOnce(Lowered, ir::World, &Arc<Sources>) -> T,
) -> Result<Compiled<T>, Report> {
    let work = || {
        let (mut sources, mut diagnostics) = (Sources::default(), Diagnostics::default());
        let lowered = run_stages(recipe, text, has_natives, &mut sources, &mut diagnostics);
        let sources = Arc::new(sources);
        let output = lowered
            .filter(|_| diagnostics.errors() == 0)
            .map(|(lowered, ir)| finish(lowered, ir, &sources));
        let report = Report::new(sources, diagnostics);
        match output {
            Some(output) => Ok(Compiled { output, warnings: report }),
            None => Err(report),
        }
    };
    stacker::grow(STACK, work)
}

fn run_stages(
    recipe: &Recipe,
    text: Option<&str>,
    has_natives: bool,
    sources: &mut Sources,
    diagnostics: &mut Diagnostics,
) -> Option<(Lowered, ir::World)> {
    let mut reader = read::Reader { sources, diagnostics, is_broken: false };
    let library = reader.library(recipe);
    let library_end = reader.sources.end();
    let model = reader.world(recipe, text);
    if reader.is_broken {
        return None;
    }
    let world = check::check(library, model, library_end, recipe, sources, diagnostics);
    if !has_natives {
        check::warn_of_natives(&world, diagnostics);
    }
    let aim = match recipe.platform {
        _ if recipe.is_packed => Aim::Packed,
        None => Aim::Speed,
        Some(Platform::Static) => Aim::Size,
        Some(_) => Aim::Packed,
    };
    let lowered =
        (diagnostics.errors() == 0).then(|| lower::lower(&world, has_natives, aim, diagnostics))?;
    if let Some(misfit) = recipe.platform.and_then(|platform| platform.misfit(lowered.world)) {
        diagnostics
            .error(None, misfit)
            .help("`undo`, `players` and `without` in `[game]` can each make it smaller");
    }
    if let Some(with_prose) = recipe.lints {
        lint::lint(&world, lowered.world, with_prose, sources, diagnostics);
    }
    Some((lowered, world))
}
