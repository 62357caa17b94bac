//! Counts instructions a command: `cargo bench -p talekiln-tests --bench instructions [FILTER]`.

use std::path::Path;

use talekiln_tests::callgrind::{SET_UP, TOUR, measure};
use talekiln_tests::programs::program;

const CAVE: &str = include_str!("../../games/little-cave/world.toml");
const NOUNS: [&str; 5] = ["silver coin", "guard", "tiny key", "door", "wooden box"];
const VERBS: [&str; 8] = ["get", "drop", "examine", "open", "close", "lock", "unlock", "enter"];

fn repeat(count: usize, table: impl Fn(usize) -> String) -> String {
    (0..count).map(table).collect()
}

/// Things in rooms of their own, ten to a room, that answer to the cave's nouns and carry rules.
fn elsewhere(things: usize, rules: usize) -> String {
    let rooms = repeat(things / 10, |n| format!("[room.r{n}]\nname = 'Cave {n}'\n"));
    let rules = repeat(rules, |n| {
        format!("[[rule]]\nbefore = '{} t{}'\nrefuse = 'No {n}.'\n", VERBS[n % 8], n % things)
    });
    let things = repeat(things, |n| {
        format!("[thing.t{n}]\nname = 'odd{n} {}'\nin = 'r{}'\n", NOUNS[n % 5], n / 10)
    });
    format!("{CAVE}{rooms}{things}{rules}")
}

fn idlers(count: usize) -> String {
    let idlers = repeat(count, |n| {
        format!(
            "[timer.bell{n}]\nsay = 'Dong.'\n[thing.p{n}]\nname = 'p{n}'\nkind = 'walker'\nin = 'r0'\n"
        )
    });
    elsewhere(500, 5000).replace("[game]", "[game]\nuse = ['walkers']") + &idlers
}

fn present(count: usize) -> String {
    CAVE.to_owned()
        + &repeat(count, |n| format!("[thing.t{n}]\nname = 'pebble{n}'\nin = 'field'\n"))
}

fn pile(count: usize) -> String {
    format!("{CAVE}[thing.brick]\nname = 'brick'\nin = 'field'\ncount = {count}\n")
}

fn machine(states: usize) -> String {
    let state = |n: usize| {
        format!(
            "@{}S{n:05}:\n Room {n:05}.\n>S{n:05} (On) S{:05}: On.\n>S{n:05} (Stop) End: Off.\n>S{n:05} (Say *) S{n:05}: Said.\n",
            if n == 0 { "*" } else { "" },
            (n + 1) % states
        )
    };
    repeat(states, state) + "@+End:"
}

fn with_hats(world: &str) -> String {
    world.to_owned()
        + &repeat(2, |n| {
            format!("[thing.hat{n}]\nname = '{} hat'\nin = 'field'\n", ["red", "blue"][n])
        })
}

fn main() {
    let filter =
        std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    let (talekiln, folder) = (program("talekiln"), tempfile::tempdir().unwrap());
    let large = elsewhere(10_000, 10_000);
    let report = |name: &str, world: Option<&str>, set_up: &str, commands: &str| {
        if name.contains(&filter) {
            let baked = program("little-cave");
            let file = folder.path().join(if name.starts_with("machine") {
                "world.gfl"
            } else {
                "world.toml"
            });
            world.inspect(|world| std::fs::write(&file, world).unwrap());
            let game: &[&Path] =
                if world.is_some() { &[&talekiln, Path::new("play"), &file] } else { &[&baked] };
            let (instructions, bytes) = measure(game, set_up, commands, folder.path());
            println!("{name:<52}{instructions:>11} instructions{bytes:>7} bytes");
        }
    };
    report("tour, baked", None, SET_UP, TOUR);
    report("tour, talekiln play", Some(CAVE), SET_UP, TOUR);
    report("tour, 10,000 things and rules elsewhere", Some(&large), SET_UP, TOUR);
    report("tour, 5,000 rules, 200 idle timers and people", Some(&idlers(200)), SET_UP, TOUR);
    for count in [10, 100, 1000] {
        report(
            &format!("present: {count} things"),
            Some(&present(count)),
            "look",
            "look|get coin|drop coin",
        );
    }
    for count in [2, 10_000] {
        report(&format!("pile of {count}"), Some(&pile(count)), "look", "get brick|drop brick");
    }
    for states in [10, 10_000] {
        report(
            &format!("machine of {states} states"),
            Some(&machine(states)),
            "on",
            "on|say hello|on|dance",
        );
    }
    for (size, world) in [("small", with_hats(CAVE)), ("large", with_hats(&large))] {
        for (name, commands) in [
            ("all", "get all|drop all"),
            ("question", "x hat|red"),
            ("typo", "exmaine gaurd"),
            ("wait and undo", "wait|undo"),
            ("save", "save"),
            ("restore", "restore"),
        ] {
            report(&format!("{name}, {size} world"), Some(&world), "save", commands);
        }
    }
    for (name, set_up, commands) in full_game().into_iter().filter(|row| row.0.contains(&filter)) {
        let (instructions, bytes) =
            measure(&[&program("outlook")], &set_up, &commands, folder.path());
        println!("{name:<52}{instructions:>11} instructions{bytes:>7} bytes");
    }
}

/// The whole walkthrough, and loops of its dearest kinds of command from points along it.
fn full_game() -> Vec<(String, String, String)> {
    let steps = talekiln_tests::programs::commands(include_str!(
        "../../games/outlook/transcripts/walkthrough.txt"
    ));
    let up_to =
        |last| steps[..=steps.iter().position(|step| *step == last).expect("a step")].join("|");
    let rows = [
        ("walkthrough", "look".to_owned(), steps.join("|") + "|restart"),
        ("walking alone", up_to("read rota"), "north|south".to_owned()),
        ("walking with a follower", up_to("give honeycomb to cook"), "east|west".to_owned()),
        ("waiting", up_to("give honeycomb to cook"), "wait".to_owned()),
        ("asking", up_to("give honeycomb to cook"), "ask cook about lettuce|ask cook about marmalade".to_owned()),
        ("a pile", up_to("read plate"), "put three hailstones in pan|take three hailstones from pan|put three hailstones in bin".to_owned()),
    ];
    rows.map(|(name, set_up, commands)| (format!("outlook: {name}"), set_up, commands)).into()
}
