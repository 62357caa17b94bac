//! No file, line or save upsets anything. `tests/src/fuzz.rs` says how to run these for longer.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::Command;

use fastrand::Rng;
use talekiln::{Memory, Verdict};
use talekiln_compiler::{Recipe, load};
use talekiln_tests::Session;
use talekiln_tests::fuzz::{self, assert_sound, mutate, pick, rounds};
use talekiln_tests::programs::{commands, games, program, root};
use talekiln_tests::server::Server;

const MANOR: &str = include_str!("../fixtures/manor.toml");

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(root().join(path)).unwrap()
}

/// The world is either refused with a message, or can be played. A failure leaves its files behind.
fn try_world(rng: &mut Rng, files: &[(&str, &[u8])]) -> bool {
    let folder = tempfile::Builder::new().prefix("fuzz-").disable_cleanup(true).tempdir().unwrap();
    files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    let recipe = Recipe::new(folder.path().join(files[0].0)).linted(true);
    let loaded = load(if rng.u8(..10) == 0 { recipe.packed() } else { recipe });
    let (Ok(talekiln_compiler::Compiled { warnings: report, .. }) | Err(report)) = &loaded;
    let said = report.to_string();
    assert!(loaded.is_ok() || said.contains("error"), "{folder:?}");
    assert!(!said.contains('\u{1b}') && !said.contains("<library>"), "{folder:?}: {said}");
    if let Ok(compiled) = &loaded {
        let mut session = Session::new(compiled.output);
        for _ in 0..100 {
            let line = fuzz::command(rng, &mut session);
            fuzz::play(&mut session, &line);
        }
        assert_sound(&mut session);
    }
    fs::remove_dir_all(folder.path()).unwrap();
    loaded.is_ok()
}

/// The mutations must be mild enough that some worlds compile, and not so mild that all do.
fn fuzz_worlds(count: u64, attempt: impl Fn(&mut Rng) -> bool) {
    let (played, refused): (Vec<_>, Vec<_>) =
        rounds(count).map(|mut rng| attempt(&mut rng)).partition(|&was_played| was_played);
    println!("{} played, {} refused", played.len(), refused.len());
    assert!(!played.is_empty() && !refused.is_empty());
}

/// The manual's whole worlds, which between them use nearly every key.
fn samples() -> Vec<String> {
    let pages = talekiln::transcript::files(&root().join("docs"), "md").into_iter().map(read);
    let blocks =
        pages.flat_map(|page| {
            Vec::from_iter(page.split("```").filter_map(|block| {
                Some(block.strip_prefix("toml")?.split_once('\n')?.1.to_owned())
            }))
        });
    let others = [MANOR.to_owned(), read("games/cloak/world.toml")];
    blocks.filter(|world| world.contains("[game]")).chain(others).collect()
}

#[test]
fn worlds() {
    let samples = samples();
    fuzz_worlds(60, |rng| {
        let sample = pick(rng, &samples).clone();
        let world = mutate(rng, sample.into());
        try_world(rng, &[("world.toml", &world)])
    });
}

/// Changes only what is inside one rule or text, so that the TOML around it stays sound.
#[test]
fn rules_and_templates() {
    fn strings(value: &mut toml::Value) -> Vec<&mut String> {
        match value {
            toml::Value::String(text) if text.contains(['{', '(', '=', '*']) => vec![text],
            toml::Value::Array(items) => items.iter_mut().flat_map(strings).collect(),
            toml::Value::Table(table) => {
                table.iter_mut().flat_map(|entry| strings(entry.1)).collect()
            }
            _ => vec![],
        }
    }
    let samples = samples().into_iter().map(|world| toml::Value::Table(world.parse().unwrap()));
    let samples = Vec::from_iter(samples.filter(|world| !strings(&mut world.clone()).is_empty()));
    fuzz_worlds(60, |rng| {
        let mut world = pick(rng, &samples).clone();
        let text = rng.choice(strings(&mut world)).unwrap();
        *text = String::from_utf8_lossy_owned(mutate(rng, text.clone().into()));
        try_world(rng, &[("world.toml", toml::to_string(&world).unwrap().as_bytes())])
    });
}

#[test]
fn machines() {
    let page = read("docs/scenes.md");
    let blocks = page.split("```").filter_map(|block| block.strip_prefix("machine\n"));
    let gull_rock = read("games/gull-rock/gull-rock.gfl");
    let samples = Vec::from_iter(blocks.chain([&*gull_rock]));
    fuzz_worlds(60, |rng| {
        let sample = *pick(rng, &samples);
        let machine = mutate(rng, sample.into());
        try_world(rng, &[("world.machine", &machine)])
    });
}

#[test]
fn stag_games() {
    const JSON: &str = r#"{"actions": [{"triggers": ["tie", "make fast"], "subjects": ["rope"],
        "consumed": ["rope"], "produced": ["health"], "narration": "It holds."}]}"#;
    let [graph, xml] =
        ["entities.dot", "actions.xml"].map(|file| read(format!("games/salt-marsh/{file}")));
    fuzz_worlds(60, |rng| {
        let (name, actions) = *pick(rng, &[("actions.xml", &*xml), ("actions.json", JSON)]);
        let mut files = [Vec::from(&*graph), actions.into()];
        let changed = &mut files[rng.usize(..2)];
        *changed = mutate(rng, changed.clone());
        try_world(rng, &[("entities.dot", &files[0]), (name, &files[1])])
    });
}

/// Each round follows a transcript part of the way, and then types a thousand commands at random.
#[test]
fn commands_in_every_game() {
    for (game, transcripts) in games() {
        let world = load(&game).ok().unwrap().output;
        let transcripts = Vec::from_iter(transcripts.iter().map(read));
        for mut rng in rounds(5) {
            let (mut session, known) =
                (Session::new(world), commands(pick(&mut rng, &transcripts).as_str()));
            known[..rng.usize(..known.len())].iter().for_each(|line| _ = session.play(line));
            for nth in 1..=1000 {
                let line = match rng.u8(..5) {
                    0 => pick(&mut rng, &known).as_bytes().to_vec(),
                    _ => fuzz::command(&mut rng, &mut session),
                };
                fuzz::play(&mut session, &line);
                assert!(!session.reply.contains("ran on and on"), "{}", line.escape_ascii());
                if nth % 50 == 0 {
                    assert_sound(&mut session);
                }
            }
        }
    }
}

/// The checksum is made good after each change, so that the records themselves are read.
#[test]
fn saves() {
    let manor = || Recipe::new(root().join("tests/fixtures/manor.toml"));
    let recipes = [manor(), manor().players(3), root().join("games/gull-rock").into()];
    let worlds = recipes.map(|recipe| load(recipe).ok().unwrap().output);
    let restored = rounds(600).filter_map(|mut rng| {
        let mut session = Session::new(worlds[rng.usize(..worlds.len())]);
        let wander = |rng: &mut Rng, session: &mut Session| {
            for _ in 0..30 {
                let name = if session.world.seats.count > 0 {
                    *pick(rng, &["", "Al: ", "Bo: "])
                } else {
                    ""
                };
                let line = [name.as_bytes(), &fuzz::command(rng, session)].concat();
                fuzz::play(session, &line);
            }
        };
        wander(&mut rng, &mut session);
        let before = session.story();
        let mut save = before[..before.len() - 4].to_vec();
        match (rng.usize(..save.len()), rng.u8(..3)) {
            (at, 0) => save[at] = rng.u8(..),
            (at, 1) => save[at] ^= 1 << rng.u8(..8),
            _ => save = mutate(&mut rng, save),
        }
        save.extend(talekiln::checksum(&save).to_le_bytes());
        let is_restored = Memory::restore(&mut session.game(), save).0 == Verdict::Done;
        assert!(is_restored || session.story() == before);
        wander(&mut rng, &mut session);
        assert_sound(&mut session);
        is_restored.then_some(())
    });
    assert!(restored.count() > 0);
}

#[test]
fn the_servers_lines() {
    for game in ["games/salt-marsh", "games/little-cave"].map(|game| root().join(game)) {
        let mut command = Command::new(program("talekiln"));
        let server = Server::start(command.args(["serve", "--players", "5"]).arg(&game)).unwrap();
        let mut words = Session::new(load(&game).ok().unwrap().output);
        for mut rng in rounds(300) {
            let name = pick(&mut rng, &["Al: ", "Bo: ", "Bo: say ", "Zoë O’Neil:"]).as_bytes();
            let line = [name, &fuzz::command(&mut rng, &mut words)].concat();
            let line = if rng.bool() { mutate(&mut rng, line) } else { line };
            // The server hangs up on a flood of over 1 MiB, and must then answer its start alone.
            let (start, flood) = line.split_at(line.len().min(1 << 20));
            if !flood.is_empty() {
                let _ = server.connect().write_all(&line);
            }
            let reply = server.ask(start);
            assert!(
                !reply.contains(|letter: char| letter.is_control() && letter != '\n'),
                "{reply:?}"
            );
        }
    }
}
