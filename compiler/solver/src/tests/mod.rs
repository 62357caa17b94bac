//! Compares the solver's verdicts with an exhaustive search, on random worlds.

mod oracle;
mod worlds;

use std::sync::Mutex;
use std::time::Duration;

use itertools::Itertools;
use oracle::Oracle;
use talekiln_compiler::{Inspected, Recipe, inspect_text};

use crate::story::{Part, Story};
use crate::study::Study;
use crate::verdicts::Solver;
use crate::{Budget, Path, Verdict};

/// `WORLDS=FIRST..END` tries others.
const WORLDS: std::ops::Range<u64> = 0..1200;
/// A world in which the exhaustive search would type more lines than this is passed over.
const MOST_LINES: usize = 50_000;

fn play(game: &Inspected, path: &Path) -> Story {
    let mut story = Story::open(game.world, 0, None, &mut ());
    path.commands.iter().for_each(|command| _ = story.game().play(command, &mut ()));
    story
}

fn kind<T>(verdict: &Verdict<T>) -> String {
    match verdict {
        Verdict::Found(_) => "found".to_owned(),
        Verdict::Absent(proof) => {
            format!("proved absent by {proof:?}").split('(').next().unwrap().to_lowercase()
        }
        Verdict::Unknown(doubts) => format!("unknown: {}", doubts.iter().join("; ")),
    }
}

/// Gives what there is to count about it, or how the solver was wrong.
fn compare(world: &worlds::World) -> Result<Vec<String>, String> {
    let recipe = Recipe::new("random.toml").for_solving(None);
    let game = &inspect_text(recipe, Some(&world.text))
        .map_err(|report| report.render(false).join("\n"))?
        .output;
    let budget = Budget::new(Duration::from_secs(600), 64 << 20, 0);
    let study = Study::new(game, &budget, false).unwrap();
    let mut solver = Solver::new(&study);
    let (win, dead_ends) = (solver.find_win(true), solver.find_dead_ends());
    // Rules about every action give odd commands a use, so the search tries the solver's too.
    let mut commands = world.commands.clone();
    if let Verdict::Found(path) = &win {
        commands.extend(path.commands.clone());
    }
    if let Verdict::Found(found) = &dead_ends {
        commands.extend(found.iter().flat_map(|dead_end| dead_end.path.commands.clone()));
    }
    let Some(oracle) = Oracle::new(game, &commands.into_iter().unique().collect_vec(), MOST_LINES)
    else {
        return Ok(vec!["too large to compare".to_owned()]);
    };
    match &win {
        Verdict::Found(path) if play(game, path).value(Part::ENDING) != 1 => {
            Err(format!("{:?} does not win", path.commands))?
        }
        Verdict::Found(path)
            if oracle.shortest_win.is_none_or(|shortest| shortest > path.commands.len()) =>
        {
            Err(format!("the exhaustive search missed {:?}", path.commands))?
        }
        Verdict::Absent(proof) if oracle.can_win[0] => {
            Err(format!("a false proof of no win: {proof:?}"))?
        }
        _ => {}
    }
    match &dead_ends {
        Verdict::Found(found) => {
            for path in found.iter().map(|dead_end| &dead_end.path) {
                let state =
                    oracle.states.get_index_of(&oracle::reader(game)(&mut play(game, path)));
                state
                    .filter(|&state| oracle.is_dead(state))
                    .ok_or_else(|| format!("{:?} is no dead end ({state:?})", path.commands))?;
            }
        }
        Verdict::Absent(proof) if (0..oracle.states.len()).any(|state| oracle.is_dead(state)) => {
            Err(format!("a false proof of no dead end: {proof:?}"))?
        }
        _ => {}
    }
    // Large worlds lean on the analysis from the middle of a game, which small ones seldom need.
    let winnable = (0..oracle.states.len()).filter(|&state| oracle.can_win[state]);
    if winnable
        .step_by(oracle.states.len().div_ceil(8))
        .any(|state| study.is_hopeless(&oracle.states[state]))
    {
        Err("the analysis gave up on a game that can be won")?;
    }
    let features = world.features.iter().map(|feature| format!("with {feature}"));
    Ok(features
        .chain([
            "compared".to_owned(),
            format!("win: {}", kind(&win)),
            format!("dead end: {}", kind(&dead_ends)),
        ])
        .collect())
}

#[test]
fn verdicts_agree_with_an_exhaustive_search() {
    let chosen = std::env::var("WORLDS")
        .ok()
        .and_then(|range| range.split("..").map(|end| end.parse().unwrap()).collect_tuple());
    let (seeds, cores) = (
        Mutex::new(chosen.map_or(WORLDS, |(first, end)| first..end)),
        rayon::current_num_threads(),
    );
    let check = |seed| {
        let world = worlds::world(seed);
        compare(&world).map_err(|fault| format!("world {seed}: {fault}\n{}", world.text))
    };
    let (tallies, faults): (Vec<_>, Vec<_>) = std::thread::scope(|scope| {
        let work = || std::iter::from_fn(|| seeds.lock().unwrap().next()).map(check).collect_vec();
        let threads = (0..cores).map(|_| scope.spawn(work)).collect_vec();
        threads.into_iter().flat_map(|thread| thread.join().unwrap()).partition_result()
    });
    let counts = tallies.into_iter().flatten().counts();
    counts.iter().sorted().for_each(|(what, count)| println!("{count:6} {what}"));
    let headlines = faults.iter().filter_map(|fault| fault.lines().next()).join("\n");
    assert!(faults.is_empty(), "{headlines}\n\n{}", faults[0]);
    let unknown: usize =
        counts.iter().filter(|count| count.0.contains("unknown")).map(|count| count.1).sum();
    println!("{unknown} of {} verdicts were unknown", 2 * counts["compared"]);
    assert!(unknown * 10 <= counts["compared"], "too many verdicts were unknown");
}
