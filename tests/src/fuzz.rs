//! Seeded random input, and what must hold whatever comes of it.
//!
//! `ROUNDS=500` runs each fuzz test 500 times as long, and `SEED=1` on other input.

use fastrand::Rng;
use talekiln::tables::{Traits, WordId};
use talekiln::{Memory, ObjectId, Status, Verdict};

use crate::Session;

/// Pieces that readers treat specially, and numbers at their limits.
const SPICE: &str = "[ ] { } ( ) ' \" ''' \"\"\" \\ \\u0000 \\n = , . : ; * / | < > & # @ - _ ! -> <!-- &#1; &amp; \
    {if {else} {end} {or} {first} A B T none player self 0 -1 255 256 65535 65536 2147483647 -2147483648 \
    99999999999999999999 1e9 true é ß İ ’ 😀 \u{feff} \u{202e} \u{1b}[2J \0 \r \n \t";
const JOINTS: [&str; 14] =
    ["", "", "", "in", "on", "with", "to", "from", "about", "and", ",", ".", "all", "but"];

fn setting(name: &str, usual: u64) -> u64 {
    std::env::var(name).map_or(usual, |value| value.parse().expect("a number"))
}

/// A generator for each round, so that any one can be made again from its seed.
pub fn rounds(count: u64) -> impl Iterator<Item = Rng> {
    let first = setting("SEED", 0) << 32;
    (first..first + count * setting("ROUNDS", 1)).map(Rng::with_seed)
}

pub fn pick<'a, T>(rng: &mut Rng, items: &'a [T]) -> &'a T {
    &items[rng.usize(..items.len())]
}

/// Cuts, repeats or replaces a few pieces. Most are whole words or lines, to get past the syntax.
pub fn mutate(rng: &mut Rng, mut bytes: Vec<u8>) -> Vec<u8> {
    for _ in 0..*pick(rng, &[1, 1, 1, 2, 4]) {
        let is_edge: fn(&u8) -> bool = *pick(
            rng,
            &[
                |byte: &u8| !byte.is_ascii_alphanumeric() && *byte != b'_',
                |byte: &u8| !byte.is_ascii_alphanumeric() && *byte != b'_',
                |byte: &u8| b"\"'".contains(byte),
                |byte: &u8| *byte == b'\n',
                |byte: &u8| byte.is_multiple_of(3),
            ],
        );
        let mut piece = || {
            let at = rng.usize(..=bytes.len());
            let start = bytes[..at].iter().rposition(is_edge).map_or(0, |edge| edge + 1);
            start..bytes[at..].iter().position(is_edge).map_or(bytes.len(), |length| at + length)
        };
        let (hole, other) = (piece(), piece());
        let spice = pick(rng, &Vec::from_iter(SPICE.split(' '))).as_bytes();
        let filling = match rng.u8(..12) {
            0 => vec![],
            1 => vec![rng.u8(..)],
            2 => bytes[hole.clone()].repeat(*pick(rng, &[2, 3, 70, 300])),
            3 | 4 => spice.to_vec(),
            5 | 6 => [&bytes[hole.clone()], spice].concat(),
            _ => bytes[other].to_vec(),
        };
        bytes.splice(hole, filling);
    }
    bytes
}

/// Mostly a verb with things in sight; now and then any words, or any bytes.
pub fn command(rng: &mut Rng, session: &mut Session) -> Vec<u8> {
    let world = session.world;
    let seen: Vec<_> = session.game().visible(ObjectId::PLAYER).collect();
    let spell = |word: WordId| world.vocabulary.spelling(word);
    let any = |rng: &mut Rng, below: usize| spell(WordId(rng.usize(..below) as u16));
    let words = world.vocabulary.spellings.starts.len();
    let mut line = vec![any(rng, world.patterns.by_word.starts.len())];
    if rng.u8(..5) == 0 {
        line =
            rng.choice(world.vocabulary.directions).map(|&word| spell(word)).into_iter().collect();
    }
    for nth in 0..*pick(rng, &[0, 0, 1, 1, 1, 2, 2, 5]) {
        line.extend((nth > 0).then(|| pick(rng, &JOINTS).as_bytes()));
        let thing = rng.choice(&seen).filter(|_| rng.u8(..6) > 0);
        let term = thing.and_then(|thing| rng.choice(world.terms.get(thing.index())));
        line.push(term.map_or_else(|| any(rng, words), |term| spell(term.word())));
    }
    let line = line.join(&b' ');
    if rng.u8(..10) == 0 { mutate(rng, line) } else { line }
}

/// Plays a line. The reply must be whole lines, and the player still somewhere.
pub fn play(session: &mut Session, line: &[u8]) {
    let reply = session.play(line);
    assert!(reply.is_empty() || reply.ends_with('\n'), "{}: {reply}", line.escape_ascii());
    let is_solo_in_rooms = !session.world.rooms.is_empty() && session.world.seats.count == 0;
    assert!(!is_solo_in_rooms || session.game().room().is_some(), "{}", line.escape_ascii());
    if session.status == Status::Quit {
        session.play("look");
    }
}

/// Everything is listed by its holder and no other, nothing is inside itself, and a save is exact.
pub fn assert_sound(session: &mut Session) {
    let (world, mut copy) = (session.world, Session::new(session.world));
    let mut game = session.game();
    let mut held = vec![vec![]; world.objects.len()];
    for object in world.object_ids() {
        held[game.holder(object).index()].push(object);
        let outward = std::iter::successors(Some(object), |&inner| Some(game.holder(inner)));
        assert!(outward.take(world.objects.len() + 1).any(|holder| !holder.is_some()), "a ring");
        assert!(game.amount(object) > 0 || !game.holder(object).is_some(), "an empty heap");
    }
    for holder in world.object_ids() {
        assert_eq!(Vec::from_iter(game.contents(holder)), held[holder.index()]);
        let can_hold =
            world.objects[holder.index()].traits.intersects(Traits::HOLDER | Traits::HAS_PARTS);
        assert!(can_hold || held[holder.index()].is_empty(), "{holder:?} holds things");
    }
    if let Some(save) = Memory::snapshot(&mut game) {
        assert!(save.len() <= world.keys.largest_save as usize);
        assert_eq!(Memory::restore(&mut copy.game(), save.clone()), (Verdict::Done, String::new()));
        assert!(copy.story() == save, "a restored game differs");
    }
}
