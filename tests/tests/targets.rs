//! What `talekiln build` makes, on each target. These need QEMU, Chromium and the three Rust
//! targets, so only `.ci/run` asks for them.

use std::path::{Path, PathBuf};
use std::process::Command;

use talekiln_tests::board::Emulator;
use talekiln_tests::browser::Browser;
use talekiln_tests::builds::{build, try_build};
use talekiln_tests::callgrind::{SET_UP, TOUR, measure};
use talekiln_tests::programs::{build_folder, commands, games, root, run};

const EXTRAS: &str =
    "lists,questions,typos,undo,again,saves,meta,chatter,travel,conversation,orders";

fn written(name: &str, text: &str) -> PathBuf {
    let path = build_folder().join(name);
    std::fs::write(&path, text).unwrap();
    path
}

fn cave() -> PathBuf {
    root().join("games/little-cave")
}

/// Wrapping aside, and up to any `quit`, after which only a program ends.
fn words(transcript: &str) -> Vec<&str> {
    transcript.split("> quit").next().unwrap().split_whitespace().collect()
}

fn replay_everywhere(target: &str, play: impl Fn(&Path, &[&str]) -> String) {
    for (world, transcripts) in games() {
        let (file, _) = build(&world, target, &[]);
        for transcript in transcripts {
            let expected = std::fs::read_to_string(&transcript).unwrap();
            assert_eq!(
                words(&play(&file, &commands(&expected))),
                words(&expected),
                "{transcript:?}"
            );
        }
    }
}

fn play_program(file: &Path, commands: &[&str], data: &Path) -> String {
    let output = run(Command::new(file).env("XDG_DATA_HOME", data), commands.join("\n") + "\n");
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn play_board(target: &str, image: &Path, commands: &[&str]) -> (Emulator, String) {
    let (mut board, mut text) = Emulator::start(target, image);
    commands.iter().for_each(|command| text += &board.send(&format!("{command}\r")));
    text.truncate(text.len() - "> ".len());
    (board, text)
}

/// Every panic goes through `core::panicking`, which is never inlined, and the linker keeps only
/// what can be reached.
fn assert_cannot_panic(image: &Path) {
    let symbols =
        String::from_utf8(run(Command::new("readelf").arg("-sW").arg(image), "").stdout).unwrap();
    assert!(symbols.contains("evaluate"), "{image:?} has no symbols");
    let culprit =
        symbols.lines().find(|symbol| symbol.contains("panic") || symbol.contains("alloc"));
    assert_eq!(culprit, None, "{image:?}");
}

#[test]
#[ignore = "needs x86-64 Linux"]
fn the_program_gives_every_transcript() {
    replay_everywhere("native", |file, commands| {
        play_program(file, commands, tempfile::tempdir().unwrap().path())
    });
    let (file, data) = (build(&cave(), "native", &[]).0, tempfile::tempdir().unwrap());
    let headers =
        String::from_utf8(run(Command::new("readelf").arg("-l").arg(&file), "").stdout).unwrap();
    assert!(
        headers.contains("LOAD") && !headers.contains("INTERP") && !headers.contains("DYNAMIC"),
        "{headers}"
    );
    play_program(&file, &["get coin", "save b", "save a"], data.path());
    let text = play_program(&file, &["saves", "restore b", "i"], data.path());
    assert!(
        text.contains("Your saves: a, b.")
            && text.ends_with("a silver coin.\n")
            && !text.contains("changed"),
        "{text}"
    );
}

#[test]
#[ignore = "needs QEMU"]
fn the_boards_give_every_transcript_and_keep_saves_over_a_reset() {
    for target in ["microbit", "riscv"] {
        replay_everywhere(target, |image, commands| {
            assert_cannot_panic(image);
            play_board(target, image, commands).1
        });
        let (mut board, _) =
            play_board(target, &build(&cave(), target, &[]).0, &["get coin", "save", "quit"]);
        assert!(board.send("i\n").contains("empty-handed"));
        assert!(board.send("restore\r").contains("Restored."));
        assert_eq!(
            board.send("\né\x7f\x1b[Ai\r"),
            "é\x08 \x08i\r\nYou are carrying a silver coin.\r\n\r\n> "
        );
        assert!(board.send("help\r").lines().all(|line| line.len() < 80));
    }
}

#[test]
#[ignore = "needs Chromium"]
fn the_page_gives_every_transcript() {
    let browser = Browser::start();
    replay_everywhere("web", |page, commands| {
        browser.open(page);
        browser.run("localStorage.clear()");
        browser.open(page);
        browser.play(commands)
    });
}

#[test]
#[ignore = "needs Chromium"]
fn the_page_resumes_trades_saves_and_keeps_text_as_text() {
    const MARKUP: &str = "</script><img src=x onerror=alert(1)>";
    let world = std::fs::read_to_string(cave().join("world.toml")).unwrap();
    let world = world
        .replace("\"Little Cave\"", &format!("'{MARKUP}'"))
        .replace("[game]", "[game]\nid = 'little-cave'");
    let (browser, page) = (Browser::start(), build(&written("markup.toml", &world), "web", &[]).0);
    let last = || browser.run("return log.lastChild.lastChild.textContent");
    browser.open(&page);
    browser
        .type_in("#line", &format!("{}\nget coin\ngive it to guard\n", MARKUP.replace(' ', "/")));
    browser.click("#offers button");
    assert_eq!(
        browser.run("return [document.title, place.textContent, document.images.length].join()"),
        format!("{MARKUP},{MARKUP},0")
    );
    browser.open(&page);
    browser.type_in("#line", "undo\n\u{E013}\u{E013}");
    assert!(last().contains("Undone. (Open Field"));
    assert_eq!(browser.run("return line.value"), "east");
    assert_eq!(browser.run("return performance.getEntriesByType('resource').length"), "0");

    browser.click("summary");
    browser.click("#download");
    let (download, data) =
        (browser.downloads.path().join("little-cave.save"), tempfile::tempdir().unwrap());
    assert!((0..400).any(|_| download.exists() || {
        std::thread::sleep(std::time::Duration::from_millis(50));
        false
    }));
    let folder = data.path().join("talekiln/little-cave");
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::copy(download, folder.join("game.save")).unwrap();
    let native = build(&cave(), "native", &[]).0;
    assert!(
        play_program(&native, &["restore", "e", "get key", "save"], data.path()).contains("Taken.")
    );
    browser.type_in("#file", folder.join("game.save").to_str().unwrap());
    browser.find(".note + p");

    // A later build of the game takes up the same place.
    browser.open(&build(&cave(), "web", &[]).0);
    assert!(browser.play(&["i"]).ends_with("You are carrying a tiny key.\n"));
}

/// The board's lines are shorter than this machine's, and so is its state.
#[test]
#[ignore = "needs the micro:bit's target"]
fn the_state_is_told_as_the_board_holds_it() {
    let said = String::from_utf8(try_build(&cave(), "microbit", &[]).0.stdout).unwrap();
    assert!(said.contains("; 714 bytes of RAM"), "{said}");
}

#[test]
#[ignore = "needs the micro:bit's target"]
fn a_world_too_large_for_the_board_says_by_how_much() {
    let room = |nth: u64, words: u64| {
        let text: Vec<_> = (0..words)
            .map(|word| {
                format!("{:x}", (nth * 1000 + word).pow(2).wrapping_mul(0x9E37_79B9_7F4A_7C15))
            })
            .collect();
        format!("[room.r{nth}]\nname = 'R'\ntext = '{}'\n", text.join(" "))
    };
    for (rooms, words, lack) in [(1000, 1, "bytes more RAM"), (40, 600, "bytes more flash")] {
        let rooms: String = (0..rooms).map(|nth| room(nth, words)).collect();
        let (output, _) = try_build(
            &written("large.toml", &format!("[game]\ntitle = 'Large'\nstart = 'r0'\n{rooms}")),
            "microbit",
            &[],
        );
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(1) && said.contains(lack), "{said}");
    }
}

/// Only a release build has its code unrolled, so its transcripts are played here too.
#[test]
#[ignore = "needs valgrind, and x86-64"]
fn a_release_build_gives_its_transcripts_within_the_budget() {
    let mut cargo = Command::new(env!("CARGO"));
    let built =
        run(cargo.current_dir(root()).args(["build", "--release", "-p", "little-cave"]), "");
    assert!(built.status.success(), "{built:?}");
    let (game, data) =
        (build_folder().with_file_name("release/little-cave"), tempfile::tempdir().unwrap());
    for transcript in talekiln::transcript::files(&cave().join("transcripts"), "txt") {
        let expected = std::fs::read_to_string(&transcript).unwrap();
        assert_eq!(play_program(&game, &commands(&expected), data.path()), expected);
    }
    let (instructions, _) = measure(&[&game], SET_UP, TOUR, data.path());
    assert!(instructions <= 2250, "{instructions} instructions a command");
}

/// Each limit is the budget where that is met, and otherwise just over what was last measured.
#[test]
#[ignore = "needs QEMU"]
fn sizes() {
    let machine = written(
        "five.gfl",
        "@*Gate:\n A gate.\n@Yard:\n A yard.\n@Hall:\n A hall.\n@Stair:\n A stair.\n@+Roof:\n The stars.\n\
        >Gate (in) Yard: It creaks.\n>Yard (in) Hall:\n>Hall (up) Stair:\n>Stair (up) Roof:\n>Stair (down) Hall:\n",
    );
    let tour = [
        "look",
        "get silver",
        "x guard",
        "give it to guard",
        "e",
        "get key",
        "s",
        "open box",
        "get gold",
        "i",
        "n",
        "xyzzy",
        "w",
    ];
    let hard = [
        "tkae all",
        "drop",
        "save a",
        "ask gaurd for",
        "give coni to gaurd",
        "g",
        "go to cave",
        "x lamp",
        "oops key",
        "restore a",
        "undo",
        "saves",
        "restart",
    ];
    let on_board = |world: &Path, options: &[&str], commands: &[&str]| {
        let (image, flash) = build(world, "microbit", options);
        assert_cannot_panic(&image);
        (flash, play_board("microbit", &image, commands).0.peak_ram())
    };
    let full = on_board(&cave(), &[], &[hard, tour].concat());
    let bare = on_board(&cave(), &["--without", EXTRAS], &tour);
    let five = on_board(&machine, &[], &["in", "undo", "save", "restore", "x"]);
    let bare_five =
        on_board(&machine, &["--without", "undo,saves"], &["in", "in", "up", "x", "up", "restart"]);
    // Each level of this goes through an order, a typo, a list and an `after` rule or two.
    let deep = written(
        "deep.toml",
        "game = { title = 'Deep', start = 'a' }\nroom.a.name = 'A'\nthing.ann = { name = 'Anna', in = 'a', is = ['obedient'] }\n\
    thing.cup = { name = 'cup', in = 'a' }\nthing.pen = { name = 'pen', in = 'a' }\nrule = [{ after = 'touch A', do = 'act(\"touch A\");' }]",
    );
    let deep = on_board(
        &deep,
        &[],
        &[
            "anna, tuoch cup and pen",
            "anna, anna, anna, anna, tuoch cup",
            "g",
            "touch",
            "cup",
            "touch x",
            "oops pen",
        ],
    );
    let outlook = root().join("games/outlook");
    let walkthrough = std::fs::read_to_string(outlook.join("transcripts/walkthrough.txt")).unwrap();
    let large = on_board(&outlook, &[], &[&hard[..], &commands(&walkthrough)].concat());
    let sizes = [
        ("Outlook Unsettled, flash", large.0, 134_500),
        ("Outlook Unsettled, RAM", large.1, 7600),
        ("Rules as deep as they go, RAM", deep.1, 16 << 10),
        ("Little Cave, program", build(&cave(), "native", &[]).1, 101_000),
        ("Little Cave, page", build(&cave(), "web", &[]).1, 100 << 10),
        ("Little Cave, flash", full.0, 57_000),
        ("Little Cave, RAM", full.1, 4500),
        ("Without extras, flash", bare.0, 32_400),
        ("Without extras, RAM", bare.1, 3060),
        ("Five states, flash", five.0, 22_600),
        ("Five states, RAM", five.1, 2900),
        ("Five states without undo or saves, flash", bare_five.0, 15_200),
        ("Five states without undo or saves, RAM", bare_five.1, 2050),
    ];
    sizes.iter().for_each(|(what, size, limit)| println!("{what:45}{size:7} of {limit:6} bytes"));
    assert!(sizes.iter().all(|(_, size, limit)| size <= limit));
}
