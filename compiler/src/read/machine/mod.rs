//! State-machine files, read as scenes. `docs/scenes.md` describes their three grammars.

mod grammars;
mod graph;

use foldhash::HashMap;

use crate::diagnostics::Diagnostics;
use crate::model::{At, Choice, Model, Scene, Screens, Table, Text, Texts};
use crate::sources::File;

#[derive(Default)]
struct Machine {
    states: Vec<State>,
    transitions: Vec<Transition>,
}

#[derive(Default)]
struct State {
    name: Text,
    text: Text,
    is_start: bool,
    is_end: bool,
    /// In milliseconds, if it is timed.
    delay: Option<u32>,
}

struct Transition {
    source: Text,
    input: Text,
    target: Text,
    text: Text,
}

/// Adds a scene for each state, with `prefix` before its name, and gives the one that it starts
/// in. `endings` has what to do after each end state.
pub fn read(
    file: &File,
    prefix: &str,
    endings: &Table<Text>,
    model: &mut Model,
    diagnostics: &mut Diagnostics,
) -> Option<Text> {
    let errors = diagnostics.errors();
    let (machine, screens) = grammars::parse(file, diagnostics);
    graph::check(&machine, screens, file, diagnostics.errors() > errors, diagnostics);
    let ends = || machine.states.iter().filter(|state| state.is_end).map(|state| &state.name);
    for name in endings.keys().filter(|name| ends().all(|end| end != *name)) {
        diagnostics.unknown(name.span, "end state", name, ends());
    }
    if diagnostics.errors() > errors {
        return None;
    }
    let id = |name: &Text| name.with(format!("{prefix}/{name}"));
    let mut scenes = HashMap::default();
    for state in &machine.states {
        scenes.insert(&state.name, (model.scenes.len(), state.is_end, state.delay.is_some()));
        let body = endings.get(&state.name).cloned();
        let keys = Scene {
            text: Some(state.text.clone()),
            delay: state.delay,
            body,
            screens: Some(screens),
            waits: !state.is_end,
            ..Scene::default()
        };
        model.scenes.push((id(&state.name), keys));
    }
    for transition in &machine.transitions {
        let (say, goto) = (Some(transition.text.clone()), Some(id(&transition.target)));
        match scenes[&transition.source] {
            (_, true, _) => {}
            (timed, _, true) => {
                let scene = &mut model.scenes[timed].1;
                (scene.say, scene.goto, scene.waits) = (say, goto, false);
            }
            _ => {
                let (scene, input) =
                    (Some(id(&transition.source)), Texts(vec![transition.input.clone()]));
                model.choices.push(At {
                    value: Choice { scene, input, say, goto, ..Choice::default() },
                    span: transition.input.span,
                });
            }
        }
    }
    machine.states.iter().find(|state| state.is_start).map(|start| id(&start.name))
}

impl Screens {
    /// An input with its wildcard in one spelling, so that duplicates show.
    fn canonical(self, input: &str) -> String {
        let input = crate::english::single_spaced(input);
        match input.strip_suffix('*') {
            Some(command) if self == Self::WithParameters => format!("{} *", command.trim_end()),
            _ => input,
        }
    }
}
