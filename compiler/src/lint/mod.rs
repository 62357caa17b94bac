//! Warnings about worlds that compile, but probably not to what was meant.

mod exits;
mod hiding;
mod names;
mod prose;
mod reach;
mod unused;

use talekiln_engine::tables::{self, ObjectId, Traits};

use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::ir::{Object, World};
use crate::sources::{Sources, Span};

pub const LINTS: [&str; 10] = [
    "unnameable",
    "unreachable_room",
    "offstage",
    "locked_in_key",
    "hidden_rule",
    "hidden_pattern",
    "unused_variable",
    "unused_verb",
    "way_back",
    "prose",
];

struct Linter<'a> {
    world: &'a World,
    tables: &'a tables::World,
    sources: &'a Sources,
    diagnostics: &'a mut Diagnostics,
}

pub fn lint(
    world: &World,
    tables: &tables::World,
    with_prose: bool,
    sources: &Sources,
    diagnostics: &mut Diagnostics,
) {
    for name in world.allowed.iter().filter(|name| !LINTS.contains(&name.as_str())) {
        diagnostics
            .unknown(name.span, "lint", name, LINTS)
            .or_help(format!("the lints are {}", LINTS.join(", ")));
    }
    for file in sources.files().iter().filter(|file| !file.is_library()) {
        let comments = file
            .text
            .lines()
            .filter(|line| line.contains("# allow(") || line.contains("// allow("));
        for name in comments.flat_map(allowed_by).filter(|name| !LINTS.contains(name)) {
            let near = diagnostics
                .suggest(name, LINTS)
                .unwrap_or_else(|| format!("the lints are {}", LINTS.join(", ")));
            diagnostics
                .warning(file.place_of(name), format!("there is no lint `{name}`"))
                .help(near);
        }
    }
    let mut linter = Linter { world, tables, sources, diagnostics };
    linter.unnameable();
    linter.reach();
    linter.hidden_rules();
    linter.hidden_patterns();
    linter.unused();
    linter.ways_back();
    // A STAG game has no verb for examining.
    if with_prose && world.storeroom.is_none() {
        linter.prose();
    }
}

fn allowed_by(line: &str) -> impl Iterator<Item = &str> {
    let listed = line.split_once("allow(").and_then(|(_, rest)| rest.split_once(')'));
    listed.into_iter().flat_map(|(names, _)| names.split(',').map(str::trim))
}

impl<'a> Linter<'a> {
    /// Gives none if the author allows it: in `[game]`, or in a comment on that line or above it.
    fn warn(&mut self, lint: &'static str, span: Span, message: String) -> Option<&mut Diagnostic> {
        let file = self.sources.file_of(span);
        let (before, after) = file.text.split_at_checked(span.start - file.start)?;
        let mut above = before.rsplit('\n');
        let own = above.next().into_iter().chain(after.lines().next());
        let mut lines =
            own.chain(above.take_while(|line| line.trim_start().starts_with(['#', '/'])));
        let is_allowed = file.is_library()
            || lines.any(|line| allowed_by(line).any(|name| name == lint))
            || self.world.allowed.iter().any(|name| name.value == lint);
        (!is_allowed).then(|| self.diagnostics.warning(span, message).named(lint))
    }

    fn object(&self, id: ObjectId) -> &'a Object {
        &self.world.objects[id.index()]
    }

    /// Each room or each thing that the author wrote, with a pile once.
    fn written(&self, is_room: bool) -> impl Iterator<Item = (ObjectId, &'a Object)> + use<'a> {
        let all = self.world.with_ids().skip(ObjectId::FIRST_ROOM.index());
        all.filter(move |(id, object)| {
            object.original == *id
                && object.traits.contains(Traits::ROOM) == is_room
                && !object.traits.contains(Traits::GUEST)
        })
    }
}
