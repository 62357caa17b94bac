//! Saves outlast edits, and a bad one does no harm.

use std::process::Command;

use talekiln_tests::programs::{program, root, run};
use talekiln_tests::{Session, compile};

const MANOR: &str = include_str!("../fixtures/manor.toml");
const WALK: &str = "take bag. put 2 bricks in bag. wear hat. e. take 4 bricks";

fn played() -> Session {
    let mut session = Session::new(compile(MANOR));
    session.play(WALK);
    session
}

fn restored(world: &str, save: &[u8]) -> Session {
    let mut session = Session::new(compile(world));
    session.host.saves.insert(b"game".to_vec(), save.to_vec());
    session.play("restore");
    session
}

#[test]
fn a_save_of_format_1_opens_whole() {
    let (mut old, mut new) =
        (restored(MANOR, include_bytes!("../fixtures/manor-v1.save")), played());
    assert!(old.reply.starts_with("Restored."), "{}", old.reply);
    assert_eq!(old.story(), new.story());
    let rest = "i. w. z. z. score. take off hat. wear hat";
    assert_eq!(old.play(rest), new.play(rest));
}

#[test]
fn a_shared_save_of_format_1_opens_whole() {
    let shared = MANOR.replace("[game]", "[game]\nplayers = 3");
    let mut new = Session::new(compile(&shared));
    for line in ["look", "Ada: take bag. e", "Bo: wear hat", "Ada: w. say hello", "save"] {
        new.play(line);
    }
    let mut old = Session::new(new.world);
    let save = include_bytes!("../fixtures/manor-shared-v1.save").to_vec();
    assert_eq!(
        talekiln::Memory::restore(&mut old.game(), save),
        (talekiln::Verdict::Done, String::new())
    );
    assert_eq!(old.story(), new.story());
    let reply = old.play("Bo: i");
    assert!(reply.contains("Ada says, \"hello\"") && reply.contains("a hat"), "{reply}");
}

#[test]
fn what_cannot_carry_over_is_named() {
    let edited = MANOR
        .replace("rings", "peals")
        .replace("\"wet\"", "\"damp\"")
        .replace("= wet", "= damp")
        .replace("thing.bag", "thing.sack");
    let mut session = restored(&edited, &played().story());
    for name in ["rings", "weather", "bag", "brick"] {
        assert!(session.reply.contains(&format!("\"{name}\"")), "{}", session.reply);
    }
    assert!(session.play("i").contains("four bricks, and wearing a hat"));
}

#[test]
fn a_player_whose_room_is_gone_starts_at_the_start() {
    let mut session = restored(&MANOR.replace("yard", "court"), &played().story());
    assert!(session.reply.contains("\"player\""), "{}", session.reply);
    assert_eq!(session.game().room(), session.id("hall"));
}

#[test]
fn a_bad_save_leaves_the_game_alone() {
    let (mut session, save) = (Session::new(compile(MANOR)), played().story());
    let before = session.story();
    let flipped =
        (0..save.len()).map(|at| [&save[..at], &[save[at] ^ 1], &save[at + 1..]].concat());
    let cut = (0..save.len()).map(|at| save[..at].to_vec());
    for bad in flipped.chain(cut) {
        session.host.saves.insert(b"game".to_vec(), bad);
        assert_eq!(session.play("restore"), "That save is damaged.\n");
    }
    assert_eq!(session.story(), before);
    assert_eq!(
        restored(&MANOR.replace("Manor", "Other"), &save).reply,
        "That save is from another story.\n"
    );
}

#[test]
fn a_restore_can_be_undone() {
    let mut session = played();
    session.play("save. drop all. w");
    let before = session.story();
    session.play("restore");
    session.play("undo");
    assert_eq!(session.story(), before);
}

#[test]
fn names_are_not_paths_and_a_failed_write_keeps_the_old_save() {
    let (data, talekiln) = (tempfile::tempdir().unwrap(), program("talekiln"));
    let play = |limit: &str, input: &str| {
        let mut shell = Command::new("sh");
        shell.arg("-c").arg(format!("trap '' XFSZ; ulimit -f {limit}; exec \"$0\" play \"$1\""));
        let output = run(
            shell
                .arg(&talekiln)
                .arg(root().join("tests/fixtures/manor.toml"))
                .env("XDG_DATA_HOME", data.path()),
            input,
        );
        String::from_utf8(output.stdout).unwrap()
    };
    let files = || {
        let mut names: Vec<_> = data
            .path()
            .join("talekiln/manor")
            .read_dir()
            .unwrap()
            .map(|file| file.unwrap().file_name())
            .collect();
        names.sort();
        names
    };
    assert!(
        play("unlimited", "e\nsave ../../Été\nsave\nsaves\n")
            .contains("Your saves: ../../Été, game.")
    );
    assert_eq!(files(), ["%2E%2E%2F%2E%2E%2F%C3%89t%C3%A9.save", "game.save"]);
    assert!(play("0", "save\n").contains("could not be written"));
    assert_eq!(files().len(), 2);
    assert!(
        play("unlimited", "restore\n")
            .ends_with("Restored.\n\nYard\nYou can see any number of bricks here.\n")
    );
}

#[test]
fn a_player_is_not_left_in_what_can_no_longer_be_entered() {
    let cart = |is| format!("{MANOR}[thing.cart]\nname = 'cart'\nin = 'hall'\nis = ['{is}']");
    let mut old = Session::new(compile(&cart("vehicle")));
    old.play("enter cart. e");
    let mut new = restored(&cart("container"), &old.story());
    assert!(new.reply.contains("\"player\""), "{}", new.reply);
    assert_eq!(new.game().holder(talekiln::ObjectId::PLAYER), new.id("yard"));
}
