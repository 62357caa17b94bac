//! State-machine files, in each of their three grammars.

use talekiln::{Ending, Status};
use talekiln_compiler::{Compiled, load, load_text};
use talekiln_tests::Session;

const SECTIONED: &str = "
# A comment.
[States]
+Far Bank: Dry land.   # Another.
  * Near  Bank :  A river: wide (and cold) {deep}.
+Drowned: Oh.

[Transitions]
Near Bank (Row *) Near Bank: Which way?
Near Bank(Row \"across\" -2)Far Bank :  You row: hard > soft.
Near Bank (Swim*) Drowned: Splash.
Near Bank (Shout HEY) Near Bank: Loud.
Near Bank (Shout hey) Near Bank: Soft.
Near Bank (undo) Near Bank: No going back.
";

const GFL: &str = "\
>Door (Push) Hall: It opens. # A comment.
@*Door:  # The start.
 ┌─┐  # kept

   └{┘
This ends the screen.
 Not shown.
@Hall:
 A hall.
>Hall (Éteindre) Out: Dark.
>Hall (*) Hall: Pardon?
@+Out:
 Bye.
";

const BRACED: &str = "\
Prose is ignored.
@!*Intro250{Ready?} So is this.
>Intro (anything) Room1: Go #1.
@Room1{ Two
  lines }
>Room1 (Say *) Room1: Said.
>Room1 (Say good*) Room1: Kind.
>Room1 (Say goodbye) End: Exact.
>Room1 (Spin) Tick: Whee.
@!Tick5{Tick.}
@!Tock5{Tock.}
>Tick (x) Tock:
>Tock (x) Tick:
@+End{Done.}
";

fn start(text: &str) -> Session {
    Session::new(load_text("game.machine", text).unwrap_or_else(|report| panic!("{report}")).output)
}

#[test]
fn sectioned() {
    const BANK: &str = "A river: wide (and cold) {deep}.\n";
    let mut game = start(SECTIONED);
    assert_eq!(game.reply, BANK);
    let before = game.story();
    assert_eq!(game.play("dance"), format!("That is not one of the choices.\n\n{BANK}"));
    assert!(game.play("").starts_with("That is not one"));
    assert!(game.play("shout boo").starts_with("That is the right command"));
    assert!(game.play("rowing").starts_with("That is not one"));
    assert_eq!(game.story(), before);
    for (line, reply) in [
        ("row", "Which way?"),
        ("row -2 \"across\"", "Which way?"),
        ("Shout HEY", "Loud."),
        ("Shout hey", "Soft."),
        ("undo", "No going back."),
    ] {
        assert_eq!(game.play(line), format!("{reply}\n\n{BANK}"));
    }
    assert!(game.clone().play("swim for it").starts_with("Splash.\n\nOh.\n"));
    assert!(
        game.play("  ROW   \"Across\"  -2 ").starts_with("You row: hard > soft.\n\nDry land.\n")
    );
    assert_eq!(game.status, Status::Ended(Ending::Won));
}

#[test]
fn gfl_with_undo_and_saves_before_a_lone_star() {
    let mut game = start(GFL);
    assert_eq!(game.reply, " ┌─┐  # kept\n\n   └{┘\n");
    assert_eq!(game.play("push"), "It opens.\n\n A hall.\n");
    assert_eq!(game.play("save here"), "Saved.\n\n A hall.\n");
    for line in ["help", "q", "load gun", ""] {
        assert!(game.clone().play(line).starts_with("Pardon?"), "{line}");
    }
    assert!(game.play("éTEINDRE").starts_with("Dark.\n\n Bye.\n"));
    assert_eq!(game.play("undo"), "Undone.\n\n A hall.\n");
    assert!(game.play("undo").contains('┌'));

    let restored = |text: &str| {
        let mut edited = start(text);
        edited.host.saves.clone_from(&game.host.saves);
        edited.play("restore here").to_owned()
    };
    assert_eq!(
        restored(&format!("@Attic:\n New.\n{}", GFL.replace("A hall", "The hall"))),
        "Restored.\n\n The hall.\n"
    );
    let lost = restored(&GFL.replace("Hall", "Lobby"));
    assert!(lost.contains("\"Hall\"") && lost.contains('┌'), "{lost}");
    game.play("quit");
    assert_eq!(game.status, Status::Quit);
}

#[test]
fn braced_with_prefixes_and_timed_states() {
    let mut game = start(BRACED);
    assert_eq!(game.reply, "Ready?\n\nGo #1.\n\n Two\n  lines\n");
    for (line, reply) in [
        ("say boo", "Said."),
        ("say goodness me", "Kind."),
        ("say", "That is not one"),
        ("say goodbye", "Exact."),
    ] {
        assert!(game.clone().play(line).starts_with(reply), "{line}");
    }
    // A ring stops to listen, goes on at any line, and can be left by undo.
    assert!(game.play("spin").contains("Tick.\n\nTock.\n\nTick."));
    assert!(game.play("").contains("Tock."));
    game.play("undo");
    assert!(game.play("undo").ends_with("lines\n"));
}

#[test]
fn a_file_from_windows_plays_the_same() {
    for (text, lines) in
        [(SECTIONED, "row|swim"), (GFL, "x|push|éteindre"), (BRACED, "say x|say goodbye")]
    {
        let [mut clean, mut messy] =
            [text.to_owned(), format!("\u{feff}{}", text.replace('\n', "  \r\n"))]
                .map(|text| start(&text));
        assert_eq!(clean.reply, messy.reply);
        lines.split('|').for_each(|line| assert_eq!(clean.play(line), messy.play(line)));
    }
}

#[test]
fn a_machine_carries_no_world() {
    let world = start(GFL).world;
    assert!(world.rooms.is_empty() && world.rules.is_empty());
    assert_eq!((world.object_ids().count(), world.actions.len()), (1, 6));
}

#[test]
fn faults_are_located() {
    let reports = [
        "@A:\n a\n@A:\n@!B:\n>A (x) Bb: t\n>A (go*) A: t\n>A (go  *) A: t\n>a (y) A: t",
        "@*A{a}\n@*B{b}\n@!C10{c}\n@!D10{d}\n>D (x) A: t\n>D (y) A: t",
        "@*A{a\n@!B{b}\n@C\n@{}\n> (x) A: t\n>A (x) A t\n>A x\n@D{\u{7}}",
        "stray\n[States]\nA (x) B: t\n[States]\n",
        "@*A: text\n",
        "@*A\n@Trap:\n@Island:\n@+End:\n>A (x) Trap: t\n>A (y) End: t\n>End (z) A: t",
        "",
    ]
    .map(|text| {
        let (Ok(Compiled { warnings: report, .. }) | Err(report)) = load_text("game.gfl", text);
        report.to_string()
    });
    insta::assert_snapshot!(reports.join("\n\n-----\n\n"));
}

#[test]
fn a_world_includes_a_machine_as_a_scene() {
    let folder = tempfile::tempdir().unwrap();
    let world = "[game]\ntitle = 'T'\nstart = 'hall'\n[room.hall]\nname = 'Hall'\n\
        [scene.river]\nmachine = 'river.machine'\nendings.Drowned = 'lose();'\nendings.'Far Bank' = 'score(2);'\n\
        [[rule]]\ninstead = 'swim'\ngoto = 'river'";
    std::fs::write(folder.path().join("world.toml"), world).unwrap();
    std::fs::write(folder.path().join("river.machine"), SECTIONED).unwrap();
    let mut game = Session::new(load(folder.path()).unwrap().output);
    assert!(game.play("swim").starts_with("A river"));
    assert!(game.clone().play("swim").contains("You have lost."));
    assert!(game.play("row \"across\" -2").contains("You gain 2 points"));
    assert_eq!(game.play("look"), "Hall\n");
}

#[test]
fn the_grammar_is_told_by_its_first_state() {
    assert_eq!(start("@*A\n{a}\n@+B\n{b}\n>A (x) B: t").reply, "a\n");
    assert_eq!(start("@*A{a\n[States]\n}\n@+B{b}\n>A (x) B: t").reply, "a\n[States]\n");
}
