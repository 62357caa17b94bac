//! The command among full disks, closed pipes, odd file names and text that would steer a terminal.

use std::fs;
use std::process::Command;

use talekiln_tests::programs::{program, root, run};

struct Folder(tempfile::TempDir);

impl Folder {
    /// It has a copy of Cloak of Darkness, as `game`.
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        assert_eq!(folder.run("cp -r \"$CLOAK\" game").0, 0);
        folder
    }

    /// Gives a script's status and all that it said. In it, `full` leaves no room for any file.
    fn run(&self, script: &str) -> (i32, String) {
        let start = "set -o pipefail; full() { trap '' XFSZ; ulimit -f 0; }; talekiln() { \"$TALEKILN\" \"$@\"; }";
        let mut shell = Command::new("bash");
        shell.arg("-c").arg(format!("{start}\n{script}")).current_dir(&self.0);
        shell.env("TALEKILN", program("talekiln")).env("CLOAK", root().join("games/cloak"));
        let output = run(shell.env("XDG_DATA_HOME", self.0.path()), "");
        (
            output.status.code().unwrap(),
            String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
        )
    }

    #[track_caller]
    fn fails(&self, script: &str, message: &str) {
        let (status, said) = self.run(script);
        assert!(status == 1 && said.contains(message), "{script}: {status} {said}");
    }
}

#[test]
fn a_full_disk_is_reported_and_a_closed_pipe_changes_no_verdict() {
    let folder = Folder::new();
    let faults = String::from_iter((0..2000).map(|nth| format!("[thing.t{nth}]\n")));
    fs::write(folder.0.path().join("faulty.toml"), faults).unwrap();
    for command in ["test game", "map game", "schema", "new other", "check --json faulty.toml"] {
        folder.fails(&format!("talekiln {command} >/dev/full"), "No space left");
        folder.fails(&format!("rm -rf other; talekiln {command} &>/dev/full"), "");
    }
    assert_eq!(folder.run("talekiln solve game >/dev/full").0, 2);
    folder.fails("talekiln play game >/dev/full", "could not be written");
    folder.fails("talekiln check --json faulty.toml | true", "");
    assert_eq!(folder.run("talekiln test game | true; talekiln schema | true"), (0, String::new()));
}

#[test]
fn a_failed_write_loses_nothing_and_can_be_tried_again() {
    let folder = Folder::new();
    folder.run("sed -i 's/Cloak/Cape/; s/$/\\r/' game/transcripts/*; cp -r game before");
    folder.fails("full; talekiln test game --accept", "cannot write game/transcripts/");
    folder.fails("full; talekiln new absent/../game", "is not empty");
    assert_eq!(folder.run("diff -r game before").0, 0);
    folder.run("talekiln test game --accept");
    assert_eq!(folder.run("cat game/transcripts/* | grep -vc $'\\r$'").1, "0\n");
    for command in ["test game --keep-saves 1", "new other", "map game -o map.svg"] {
        folder.fails(&format!("full; talekiln {command}"), "File too large");
        assert_eq!(folder.run(&format!("talekiln {command}")).0, 0, "{command}");
    }
    folder.fails("full; talekiln play game --record new.txt", "is cut short");
    let (_, said) = folder.run("XDG_DATA_HOME=$PWD/map.svg talekiln play game <<<save");
    assert!(said.contains("could not be written") && said.contains("map.svg/talekiln/"), "{said}");
}

#[test]
fn files_are_found_in_any_case_and_hidden_ones_are_passed_over() {
    let folder = Folder::new();
    let script = "cd game; mv world.toml WORLD.TOML; mv transcripts Transcripts
        printf '\\xff' >Transcripts/._win.txt; talekiln test && cd .. && mkdir stag &&
        cp $CLOAK/../salt-marsh/entities.dot stag/ENTITIES.DOT &&
        cp $CLOAK/../salt-marsh/actions.xml stag/Actions.XML && talekiln check stag";
    let (status, said) = folder.run(script);
    assert_eq!(status, 0, "{said}");
    folder.fails(
        "printf 'a\\n\\xe9' >game/Transcripts/x.txt; talekiln test game",
        "line 2 is not UTF-8",
    );
}

#[test]
fn no_text_steers_the_terminal() {
    const ORDERS: &str = "\u{1b}[2J\u{9b}2J";
    let folder = Folder::new();
    let write = |name: &str, text: String| fs::write(folder.0.path().join(name), text).unwrap();
    write(&format!("game/transcripts/{ORDERS}.txt"), format!("{ORDERS}\n> x {ORDERS}\n"));
    write("key.toml", "[game]\n\"\\u001b[2J\\u009b2J\" = 1 # \u{9b}2J".to_owned());
    write("input.gfl", format!("@*A:\n@+B:\n>A (go{ORDERS}) B:"));
    write("typed", format!("x é{ORDERS}\n"));
    for command in [
        "test game",
        "check key.toml",
        "check --json key.toml",
        "solve input.gfl",
        "play game <typed",
    ] {
        let (_, said) = folder.run(&format!("CLICOLOR_FORCE=1 talekiln {command}"));
        assert!(
            said.contains("2J") && !said.contains("\u{1b}[2J") && !said.contains('\u{9b}'),
            "{command}: {said:?}"
        );
    }
}
