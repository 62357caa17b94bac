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
    assert_eq!(game.visible(ObjectId::PLAYER).count(), 3);

    assert_eq!(game.play("read gauge", &mut host), Status::Ended(Ending::Won));
    assert!(String::from_utf8(host.0).unwrap().contains("31 degrees, \"hot\" \\ {sic}"));
}

#[test]
fn too_little_memory_is_refused() {
    assert!(Game::new(&WORLD, &mut vec![0; WORLD.memory_with_undo(0) - 1]).is_none());
}
