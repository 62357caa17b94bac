//! Checks that a machine's states and transitions fit together.

use foldhash::HashMap;

use super::{Machine, State};
use crate::diagnostics::Diagnostics;
use crate::model::Screens;
use crate::sources::{File, Span};

/// If the file `has_gaps`, where lines could not be read, nothing is said about what is missing.
pub fn check(
    machine: &Machine,
    screens: Screens,
    file: &File,
    has_gaps: bool,
    diagnostics: &mut Diagnostics,
) {
    let (states, errors) = (&machine.states, diagnostics.errors());
    let mut index = HashMap::default();
    for (place, State { name, .. }) in states.iter().enumerate() {
        let first = *index.entry(name.as_str()).or_insert(place);
        if first != place {
            diagnostics
                .error(name.span, format!("the state `{name}` is defined twice"))
                .also(states[first].name.span, "first defined here")
                .help("rename or remove one");
        }
    }
    let starts: Vec<_> = (0..states.len()).filter(|&state| states[state].is_start).collect();
    let top =
        states.first().map_or(Span { start: file.start, end: file.start }, |state| state.name.span);
    if starts.is_empty() && !has_gaps {
        diagnostics
            .error(top, "the machine has no start state")
            .help("put `*` before the name of one");
    }
    for &second in starts.iter().skip(1) {
        diagnostics
            .error(states[second].name.span, "this is a second start state")
            .also(states[starts[0]].name.span, "the first")
            .help("leave the `*` on only one");
    }

    let (mut edges, mut inputs, mut ways_out) = (vec![], HashMap::default(), vec![0; states.len()]);
    for transition in &machine.transitions {
        let [source, target] = [&transition.source, &transition.target].map(|name| {
            let found = index.get(name.as_str()).copied();
            if found.is_none() && !has_gaps {
                let known = states.iter().map(|state| &state.name);
                diagnostics
                    .unknown(name.span, "state", name, known)
                    .or_help("define it, or name a state that is defined");
            }
            found
        });
        let Some(source) = source else { continue };
        let input = &transition.input;
        if let Some(first) = inputs.insert((source, screens.canonical(input)), input.span) {
            diagnostics
                .error(
                    input.span,
                    format!("`{}` has two transitions for `{input}`", transition.source),
                )
                .also(first, "the first")
                .help("change or remove one");
        }
        ways_out[source] += 1;
        if states[source].is_end {
            diagnostics.warning(
                transition.source.span,
                "this is never taken, since it leaves an end state",
            );
        } else {
            edges.extend(target.map(|target| (source, target)));
        }
    }
    for (state, count) in states.iter().zip(ways_out) {
        if state.delay.is_some() && !state.is_end && count != 1 && !has_gaps {
            diagnostics
                .error(state.name.span, format!("this timed state has {count} transitions"))
                .help("give it exactly one, which it takes when its time is up");
        }
    }
    if diagnostics.errors() > errors || has_gaps {
        return;
    }
    let ends = (0..states.len()).filter(|&state| states[state].is_end).collect();
    let reached = reach(states.len(), starts, edges.iter().copied());
    let can_end = reach(states.len(), ends, edges.iter().map(|&(source, target)| (target, source)));
    for (place, State { name, .. }) in states.iter().enumerate() {
        if !reached[place] {
            diagnostics.warning(name.span, format!("`{name}` cannot be reached from the start"));
        } else if !can_end[place] {
            diagnostics.warning(name.span, format!("no end state can be reached from `{name}`"));
        }
    }
}

fn reach(
    states: usize,
    mut pending: Vec<usize>,
    edges: impl Iterator<Item = (usize, usize)>,
) -> Vec<bool> {
    let (mut next, mut reached) = (vec![vec![]; states], vec![false; states]);
    edges.for_each(|(from, to)| next[from].push(to));
    while let Some(state) = pending.pop() {
        reached[state] = true;
        pending.append(&mut next[state]);
    }
    reached
}
