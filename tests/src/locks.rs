//! Worlds of locks, keys and clutter, in several shapes, for testing and timing the solver.

use std::fmt::Write;

use fastrand::Rng;

/// How the rooms are joined.
#[derive(Clone, Copy, Debug)]
pub enum Shape {
    Corridor,
    Tree,
    /// A tree, with more doors that close loops.
    Web,
}

/// What stands in the way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Locks {
    Doors,
    /// Doors, and locked chests that hold keys. Some keys lie on shelves.
    Chests,
    /// Doors, gates that levers open, gates that swallow their keys, and ways that need a pass.
    Mixed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    None,
    /// A key that is needed lies behind its own lock.
    SealedKey,
    /// A slide leads to a cellar with no way out.
    Pit,
    /// A slide leads past a lock, which is fatal without its key.
    ShortCut,
}

pub const SHAPES: [Shape; 3] = [Shape::Corridor, Shape::Tree, Shape::Web];
pub const LOCKS: [Locks; 3] = [Locks::Doors, Locks::Chests, Locks::Mixed];
pub const FLAWS: [Flaw; 4] = [Flaw::None, Flaw::SealedKey, Flaw::Pit, Flaw::ShortCut];

const WAYS: [[&str; 2]; 4] =
    [["north", "south"], ["east", "west"], ["northeast", "southwest"], ["northwest", "southeast"]];

/// A world with about as many locks as rooms, and twice as many useless things. It is won by
/// entering the last room.
pub fn world(rooms: usize, shape: Shape, locks: Locks, flaw: Flaw, seed: u64) -> String {
    let mut maker =
        Maker { dice: Rng::with_seed(seed), exits: vec![vec![]; rooms + 1], ..Maker::default() };
    maker.has_loops = matches!(shape, Shape::Web);
    let mut parents = vec![0];
    for room in 1..=rooms {
        let nearest = if let Shape::Corridor = shape { room - 1 } else { room.saturating_sub(6) };
        let parent = maker.dice.usize(nearest..room);
        let key_room = if flaw == Flaw::SealedKey && room == rooms {
            room
        } else {
            maker.dice.usize(room.saturating_sub(8)..room)
        };
        maker.join(parent, room, key_room, if room == rooms { Locks::Doors } else { locks });
        parents.push(parent);
    }
    for _ in (0..rooms / 5).filter(|_| matches!(shape, Shape::Web)) {
        let (one, other, key_room) = (
            maker.dice.usize(..rooms / 2),
            maker.dice.usize(rooms / 2..rooms),
            maker.dice.usize(..rooms),
        );
        if parents[other] != one {
            maker.join(one, other, key_room, Locks::Doors);
        }
    }
    for junk in 0..2 * rooms {
        let traits = maker
            .dice
            .choice(["", "", "", "'edible'", "'wearable'", "'switchable'", "'fixed'"])
            .expect("a choice");
        let room = maker.dice.usize(..rooms);
        maker.add(format!(
            "[thing.junk{junk}]\nname = 'junk{junk}'\nin = 'r{room}'\nis = [{traits}]"
        ));
    }
    let slide = maker.dice.usize(rooms / 3..rooms / 2);
    match flaw {
        Flaw::Pit => maker.add("[room.below]\nname = 'Cellar'".to_owned()),
        Flaw::ShortCut => maker.add(format!(
            "[room.below]\nname = 'Crypt'\nexits.north = 'hatch'\n[thing.hatch]\nname = 'hatch'\nbetween = ['below', 'r0']\nis = ['locked']\nkey = 'crank'\n[thing.crank]\nname = 'crank'\nin = 'r{slide}'"
        )),
        _ => {}
    }
    maker.exits[slide]
        .extend(matches!(flaw, Flaw::Pit | Flaw::ShortCut).then(|| ("down", "'below'".to_owned())));
    let mut text = format!("[game]\ntitle = 'Locks'\nstart = 'r0'\n[vars]\n{}", maker.vars);
    for (room, exits) in maker.exits.iter().enumerate() {
        let exits: String =
            exits.iter().flat_map(|(way, to)| ["\nexits.", way, " = ", to]).collect();
        writeln!(text, "[room.r{room}]\nname = 'Room{room}'{exits}")
            .expect("a string takes any text");
    }
    text + &maker.text + &format!("[[rule]]\nenter = 'r{rooms}'\ndo = 'win();'\n")
}

#[derive(Default)]
struct Maker {
    dice: Rng,
    exits: Vec<Vec<(&'static str, String)>>,
    vars: String,
    text: String,
    locks: usize,
    /// A gate could then be passed from behind, and so is barred on both sides.
    has_loops: bool,
}

impl Maker {
    fn add(&mut self, text: String) {
        self.text += &(text + "\n");
    }

    fn join(&mut self, near: usize, far: usize, key_room: usize, locks: Locks) {
        let is_free = |room: usize, way| self.exits[room].iter().all(|exit| exit.0 != way);
        let ways = WAYS.into_iter().flat_map(|[one, other]| [[one, other], [other, one]]);
        let ways: Vec<_> =
            ways.filter(|ways| is_free(near, ways[0]) && is_free(far, ways[1])).collect();
        let Some([there, back]) = self.dice.choice(ways) else { return };
        self.locks += 1;
        let (n, mut place) = (self.locks, format!("r{key_room}"));
        let barred =
            |when: String| [far, near].map(|to| format!("{{ to = 'r{to}', when = '{when}' }}"));
        let mut traits = "";
        let [onward, homeward] = match (locks, self.dice.u8(..4)) {
            (Locks::Mixed, 0) => barred(format!("player.has(key{n})")),
            (Locks::Mixed, kind @ (1 | 2)) => {
                self.vars += &format!("open{n} = false\n");
                if kind == 1 {
                    traits = "'fixed'";
                    self.add(format!(
                        "[[rule]]\ninstead = 'pull key{n}'\nonce = true\ndo = 'open{n} = true;'"
                    ));
                } else {
                    self.add(format!(
                        "[thing.gate{n}]\nname = 'gate{n}'\nin = 'r{near}'\nis = ['fixed']"
                    ));
                    self.add(format!("[[rule]]\ninstead = 'unlock gate{n} with key{n}'\ndo = 'open{n} = true; key{n}.remove();'"));
                }
                let [onward, homeward] = barred(format!("open{n}"));
                [onward, if self.has_loops { homeward } else { format!("'r{near}'") }]
            }
            (locks, kind) => {
                self.add(format!("[thing.door{n}]\nname = 'door{n}'\nbetween = ['r{near}', 'r{far}']\nis = ['locked']\nkey = 'key{n}'"));
                if locks == Locks::Chests && kind < 2 {
                    let spare_room = self.dice.usize(..=key_room);
                    let more = if kind == 0 {
                        self.add(format!(
                            "[thing.spare{n}]\nname = 'spare{n}'\nin = 'r{spare_room}'"
                        ));
                        format!("is = ['container', 'fixed', 'locked']\nkey = 'spare{n}'")
                    } else {
                        "is = ['surface', 'fixed']".to_owned()
                    };
                    self.add(format!(
                        "[thing.holder{n}]\nname = 'holder{n}'\nin = '{place}'\n{more}"
                    ));
                    place = format!("holder{n}");
                }
                [format!("'door{n}'"), format!("'door{n}'")]
            }
        };
        self.add(format!("[thing.key{n}]\nname = 'key{n}'\nin = '{place}'\nis = [{traits}]"));
        self.exits[near].push((there, onward));
        self.exits[far].push((back, homeward));
    }
}

/// What to ask of a world with this flaw, and the status that `solve` must give.
pub fn questions(flaw: Flaw) -> &'static [(&'static str, i32)] {
    match flaw {
        Flaw::None => &[("solve", 0), ("solve --dead-ends", 0)],
        Flaw::SealedKey => &[("solve", 1)],
        Flaw::Pit | Flaw::ShortCut => &[("solve", 0), ("solve --dead-ends", 1)],
    }
}
