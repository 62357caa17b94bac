//! Times each command on worlds of several sizes, so that anything that outgrows its job shows.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use talekiln_tests::programs::{program, root, run};

const COMMANDS: [&str; 5] = ["play", "check", "test", "map", "solve"];

/// In a scattered order, since authors do not write a world in the order of play.
fn repeat(count: usize, part: impl Fn(usize) -> String) -> String {
    const PRIME: usize = 7919;
    (0..count).map(|nth| part(nth * PRIME % count)).collect()
}

/// A row of rooms, with nine things in each and a win in the last.
fn rooms(count: usize) -> Vec<(&'static str, String)> {
    let last = count - 1;
    let rooms = repeat(count, |n| {
        let (east, west) = (last.min(n + 1), n.saturating_sub(1));
        format!(
            "[room.r{n}]\nname = 'Room {n}'\ntext = 'Room {n} has a floor.'\nexits = {{ east = 'r{east}', west = 'r{west}' }}\n"
        )
    });
    let things = repeat(9 * count, |n| {
        format!(
            "[thing.t{n}]\nname = 'red item{n}'\ntext = 'It is thing {n}.'\nin = 'r{}'\n",
            n % count
        )
    });
    let rule = format!("[[rule]]\nenter = 'r{last}'\ndo = 'win();'");
    vec![("world.toml", format!("[game]\ntitle = 'Row'\nstart = 'r0'\n{rooms}{things}{rule}"))]
}

fn machine(count: usize) -> Vec<(&'static str, String)> {
    let states = repeat(count, |n| {
        format!(
            "@{}S{n}:\n State {n}.\n>S{n} (east) S{}: On.\n",
            if n == 0 { "*" } else { "" },
            n + 1
        )
    });
    vec![("world.gfl", format!("{states}@+S{count}:"))]
}

fn stag(count: usize) -> Vec<(&'static str, String)> {
    let places =
        repeat(count, |n| format!("subgraph c{n} {{ p{n}; subgraph artefacts {{ t{n} }} }}\n"));
    let paths = repeat(count, |n| format!("p{n} -> p{};\n", (n + 1) % count));
    let actions = repeat(count, |n| {
        format!(
            r#",{{"triggers": ["rub"], "subjects": ["t{n}"], "consumed": [], "produced": [], "narration": "{n}"}}"#
        )
    });
    vec![
        (
            "entities.dot",
            format!("digraph {{ subgraph locations {{ {places} }} subgraph paths {{ {paths} }} }}"),
        ),
        ("actions.json", format!(r#"{{"actions": [{}]}}"#, &actions[1..])),
    ]
}

/// The least of up to ten runs, from start to exit with no input.
fn time(talekiln: &Path, command: &str, game: &Path) -> Duration {
    let (started, mut least) = (Instant::now(), Duration::MAX);
    for _ in (0..10).take_while(|_| started.elapsed().as_secs() < 2) {
        let start = Instant::now();
        let output = run(Command::new(talekiln).args(command.split(' ')).arg(game), "");
        least = least.min(start.elapsed());
        // A STAG game has no win.
        assert!(output.status.success() || command == "solve", "{command}: {output:?}");
    }
    least
}

fn main() -> std::io::Result<()> {
    let talekiln = program("talekiln");
    let report = |name: &str, game: &Path| {
        let times = COMMANDS.map(|command| format!("{:>14.1?}", time(&talekiln, command, game)));
        println!("{name:30}{}", times.concat());
    };
    println!("{:30}{}", "", COMMANDS.map(|command| format!("{command:>14}")).concat());
    report("Cloak of Darkness", &root().join("games/cloak"));
    let shapes: [(_, fn(_) -> _, _); 3] = [
        ("rooms of nine things", rooms, [10, 100, 1000]),
        ("states", machine, [100, 1000, 10_000]),
        ("STAG locations", stag, [10, 100, 1000]),
    ];
    for (shape, files, counts) in shapes {
        for count in counts {
            let game = tempfile::tempdir()?;
            fs::create_dir(game.path().join("transcripts"))?;
            let walk = ("transcripts/walk.txt", "> east\n".repeat(count));
            files(count)
                .into_iter()
                .chain([walk])
                .try_for_each(|(name, text)| fs::write(game.path().join(name), text))?;
            run(Command::new(&talekiln).args(["test", "--accept"]).arg(game.path()), "");
            report(&format!("{count} {shape}"), game.path());
        }
    }
    Ok(())
}
