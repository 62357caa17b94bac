//! The terminal host, on a pseudo-terminal and in a pipe.

use std::fs::File;
use std::io::{Read, Write};
use std::process::{Child, Command};

use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{LocalModes, Winsize, tcgetattr, tcsetwinsize};
use talekiln_tests::programs::{program, run};

struct Terminal {
    keyboard: File,
    line: File,
    game: Child,
    _folder: tempfile::TempDir,
}

impl Terminal {
    fn new(text: &str, (columns, rows): (u16, u16), variables: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let world = format!(
            "[game]\ntitle = 'T'\nstart = 'hall'\n[room.hall]\nname = 'Hall'\ntext = '{text}'"
        );
        std::fs::write(folder.path().join("world.toml"), world).unwrap();
        let keyboard = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
        grantpt(&keyboard).and_then(|()| unlockpt(&keyboard)).unwrap();
        tcsetwinsize(
            &keyboard,
            Winsize { ws_col: columns, ws_row: rows, ws_xpixel: 0, ws_ypixel: 0 },
        )
        .unwrap();
        let line = File::options()
            .read(true)
            .write(true)
            .open(ptsname(&keyboard, []).unwrap().to_str().unwrap())
            .unwrap();
        let mut command = Command::new(program("talekiln"));
        command
            .arg("play")
            .arg(folder.path())
            .env("XDG_DATA_HOME", folder.path())
            .env("TERM", "xterm")
            .env_remove("NO_COLOR");
        let game = command
            .envs(variables.iter().copied())
            .stdin(line.try_clone().unwrap())
            .stdout(line.try_clone().unwrap())
            .spawn()
            .unwrap();
        Self { keyboard: keyboard.into(), line, game, _folder: folder }
    }

    /// Types some keys, and gives all that is shown up to `end`.
    fn until(&mut self, keys: &str, end: &str) -> String {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        let mut shown = vec![];
        while !shown.ends_with(end.as_bytes()) {
            let ready = rustix::event::PollFd::new(&self.keyboard, rustix::event::PollFlags::IN);
            let patience = rustix::event::Timespec { tv_sec: 60, tv_nsec: 0 };
            assert_eq!(
                rustix::event::poll(&mut [ready], Some(&patience)),
                Ok(1),
                "{}",
                String::from_utf8_lossy(&shown)
            );
            self.keyboard.read_exact(std::slice::from_mut(shown.push_mut(0))).unwrap();
        }
        String::from_utf8(shown).unwrap().replace('\r', "")
    }

    fn ends_tidily(mut self) {
        assert!(self.game.wait().unwrap().success());
        assert!(
            tcgetattr(&self.line)
                .unwrap()
                .local_modes
                .contains(LocalModes::ICANON | LocalModes::ECHO)
        );
    }
}

/// The end of a redraw of the prompt and the status line.
const PROMPT: &str = "\x1b[A\r> ";

#[test]
fn text_wraps_and_a_long_word_loses_nothing() {
    let mut terminal =
        Terminal::new(&format!("The sign says {} in gold.", "é".repeat(120)), (40, 24), &[]);
    let shown = terminal.until("", PROMPT);
    let long = format!("{}\n", "é".repeat(40)).repeat(3);
    assert!(
        shown.contains(&format!("\x1b[0;1mHall\x1b[0m\nThe sign says\n{long}in gold.\n")),
        "{shown:?}"
    );
    assert!(shown.contains("\x1b[7m Hall") && shown.contains("Turn 0"), "{shown:?}");
    terminal.until("\x04", "\n");
    terminal.ends_tidily();
}

#[test]
fn long_text_is_paged_and_no_color_is_honoured() {
    let mut terminal = Terminal::new(&"word ".repeat(40), (20, 12), &[("NO_COLOR", "1")]);
    let first = terminal.until("", "[more]");
    let second = terminal.until(" ", PROMPT);
    assert_eq!(
        (first.lines().count(), (first.clone() + &second).matches("word").count()),
        (11, 40)
    );
    assert!(!["[0m", "1m", "[7m"].iter().any(|style| (first.clone() + &second).contains(style)));
    terminal.until("quit\r", "quit\r\n");
    terminal.ends_tidily();
}

#[test]
fn lines_are_edited_and_recalled_and_a_signal_keeps_the_game() {
    let mut terminal = Terminal::new("", (80, 24), &[]);
    terminal.until("", PROMPT);
    terminal.until("umé\x7fp\x01j\r", "You land");
    terminal.until("", PROMPT);
    terminal.until("\x1b[A\x1b[D\x1b[3~p\r", "You land");
    terminal.until("", PROMPT);
    rustix::process::kill_process(
        rustix::process::Pid::from_child(&terminal.game),
        rustix::process::Signal::TERM,
    )
    .unwrap();
    terminal.until("", "RESTORE AUTOSAVE");
    terminal.ends_tidily();
}

#[test]
fn a_dumb_terminal_gets_only_text() {
    let mut terminal = Terminal::new("{em}Grand.{end}", (80, 24), &[("TERM", "dumb")]);
    assert_eq!(terminal.until("", "> "), "T\n\nHall\nGrand.\n\n> ");
    terminal.until("quit\n", "quit");
    terminal.ends_tidily();
}

#[test]
fn a_pipe_takes_lines_as_people_save_them() {
    let play = |input: &[u8]| {
        String::from_utf8(run(&mut Command::new(program("little-cave")), input).stdout).unwrap()
    };
    assert_eq!(play(b"take coin\r\ni"), play(b"take coin\ni\n"));
    assert_eq!(play(b"take coin\ri\r"), play(b"take coin\ni\n"));
    assert!(play("\u{feff}take\u{a0}coin\n".as_bytes()).ends_with("Taken.\n"));
    assert!(!play(b"x \x1b[2J\n").contains('\x1b'));
    let long = play(format!("take coin {}\ni\n", ". z".repeat(5000)).as_bytes());
    assert!(long.contains("too long") && long.ends_with("You are empty-handed.\n"));
}

#[test]
fn the_command_has_its_statuses() {
    let status = |arguments: &[&str]| {
        run(Command::new(program("talekiln")).args(arguments), "").status.code()
    };
    assert_eq!(status(&["check", "fixtures/manor.toml"]), Some(0));
    assert_eq!(status(&["check", "Cargo.toml"]), Some(1));
    assert_eq!(status(&["play", "nowhere.toml"]), Some(1));
    assert_eq!(status(&["check", "--bogus"]), Some(2));
}

#[test]
fn a_transcript_keeps_what_was_typed_and_said() {
    let data = tempfile::tempdir().unwrap();
    let input = "transcript\ntake coin\ntranscript off\ni\n";
    run(Command::new(program("little-cave")).env("XDG_DATA_HOME", data.path()), input);
    let kept = std::fs::read_to_string(data.path().join("talekiln/little-cave/transcript.txt"));
    assert_eq!(
        kept.unwrap(),
        "The transcript has begun.\n\n> take coin\nTaken.\n\n> transcript off\n"
    );
}

#[test]
fn a_seed_fixes_chance() {
    let folder = tempfile::tempdir().unwrap();
    let world = "[game]\ntitle = 'T'\nstart = 'hall'\n[room.hall]\nname = 'Hall'\ntext = '{random(1, 1000000)}'";
    std::fs::write(folder.path().join("world.toml"), world).unwrap();
    let roll = |seed| {
        let mut talekiln = Command::new(program("talekiln"));
        String::from_utf8(
            run(talekiln.args(["play", "--seed", seed]).arg(folder.path()), "").stdout,
        )
        .unwrap()
    };
    assert_eq!(roll("0"), "T\n\nHall\n392126\n");
    assert_ne!(roll("1"), roll("0"));
}
