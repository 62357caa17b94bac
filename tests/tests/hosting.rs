//! A game driven from Rust, with a host and functions of the author's own.

use std::sync::atomic::{AtomicBool, Ordering};

use talekiln::{Ending, Game, Host, ObjectId, Status, World};

static WORLD: World = talekiln::world!("fixtures/gadget.toml");

static LED: AtomicBool = AtomicBool::new(false);

fn set_led(on: bool) {
    LED.store(on, Ordering::Relaxed);
}

fn temperature() -> i32 {
    31
}

struct Printer(Vec<u8>);

impl Host for Printer {
    fn write(&mut self, text: &[u8]) {
        self.0.extend_from_slice(text);
    }
}

#[test]
fn a_host_plays_asks_and_is_called() {
    let (mut memory, mut host) = ([0; WORLD.memory()], Printer(vec![]));
    let mut game = Game::new(&WORLD, &mut memory).expect("enough memory");
    game.start(7, &mut host);
    game.play("press button", &mut host);
    assert!(LED.load(Ordering::Relaxed));

    let gauge = WORLD.find("gauge").expect("a known id");
    assert!(game.sees(ObjectId::PLAYER, gauge) && !game.reaches(ObjectId::PLAYER, gauge));
    assert!(game.is_listed(gauge));
    assert_eq!((game.turns(), game.score()), (1, 0));
    assert_eq!(game.visible(ObjectId::PLAYER).count(), 3);

    assert_eq!(game.play("read gauge", &mut host), Status::Ended(Ending::Won));
    assert!(String::from_utf8(host.0).unwrap().contains("31 degrees, \"hot\" \\ {sic}"));
}

#[test]
fn too_little_memory_is_refused() {
    assert!(Game::new(&WORLD, &mut vec![0; WORLD.memory_with_undo(0) - 1]).is_none());
}

/// A board on which the port is a pair of buffers, and there is no flash.
mod board {
    use talekiln::board::embedded_storage::nor_flash::NorFlash;
    use talekiln::board::{Board, NoFlash, embedded_io};

    static WORLD: talekiln::World = talekiln::world!("../games/cloak/world.toml");

    struct Port<'a>(&'a [u8], Vec<u8>);

    impl embedded_io::ErrorType for Port<'_> {
        type Error = core::convert::Infallible;
    }

    impl embedded_io::Read for Port<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> Result<usize, Self::Error> {
            self.0.read(buffer)
        }
    }

    impl embedded_io::Write for Port<'_> {
        fn write(&mut self, bytes: &[u8]) -> Result<usize, Self::Error> {
            self.1.extend(bytes);
            Ok(bytes.len())
        }

        fn flush(&mut self) -> Result<(), Self::Error> {
            Ok(())
        }
    }

    talekiln::baked!(Baked = WORLD);

    fn run(port: impl embedded_io::Read + embedded_io::Write, flash: impl NorFlash, seed: u32) {
        let board = Board { port, flash, columns: 40, seed, wait: |_| {}, stack_end: 0 };
        board.play(Baked, &mut [0; WORLD.memory_with_undo(40)]);
    }

    #[test]
    fn echoes_wraps_and_takes_any_line_ending() {
        let mut port = Port(b"z\rz\r\nwix\x08\x7fait\nsave\nscore\n", vec![]);
        run(&mut port, NoFlash, 0);
        let text = String::from_utf8(port.1).unwrap();
        assert!(
            text.contains("> wix\x08 \x08\x08 \x08ait\r\nA moment") && text.contains("3 turns"),
            "{text}"
        );
        assert!(
            text.contains("could not be written") && text.lines().all(|line| line.len() <= 40),
            "{text}"
        );
    }
}

/// It needs a process with its own input, so the test runs itself.
#[test]
fn play_with_takes_its_options_and_not_the_command_line() {
    if std::env::var_os("IS_THE_GAME").is_some() {
        let options = talekiln::Options { seed: Some(1), plain: true };
        let status = talekiln::play_with(&WORLD, &mut vec![0; WORLD.memory()], options);
        return assert_eq!(status, std::process::ExitCode::SUCCESS);
    }
    let mut game = std::process::Command::new(std::env::current_exe().unwrap());
    let output =
        talekiln_tests::programs::run(game.arg("play_with").env("IS_THE_GAME", ""), "wait\n");
    let said = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && said.contains("> wait\nA moment goes by."), "{said}");
}
