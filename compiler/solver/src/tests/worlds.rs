//! Small random worlds, each with every command that could do anything in it.

use std::fmt::Write;

use fastrand::Rng;
use itertools::{Itertools, iproduct};

#[derive(Default)]
pub struct World {
    pub text: String,
    pub commands: Vec<String>,
    pub features: Vec<&'static str>,
}

#[derive(Default)]
struct Maker {
    dice: Rng,
    world: World,
    rooms: Vec<String>,
    /// Ids, of which each is also a name.
    things: Vec<&'static str>,
    portable: Vec<&'static str>,
    holders: Vec<&'static str>,
    /// Every way to name something.
    names: Vec<String>,
    conditions: Vec<String>,
    effects: Vec<String>,
    triggers: Vec<String>,
}

macro_rules! add {
    ($maker:ident, $($text:tt)*) => { writeln!($maker.world.text, $($text)*).unwrap() };
}

const FEATURES: [&str; 12] = [
    "door",
    "container",
    "surface",
    "light",
    "limit",
    "twins",
    "pile",
    "timer",
    "person",
    "seat",
    "talk",
    "scene",
];

pub fn world(seed: u64) -> World {
    let mut maker = Maker { dice: Rng::with_seed(seed), ..Maker::default() };
    let count = maker.dice.usize(1..=3);
    maker.world.features = maker.dice.choose_multiple(FEATURES, count);
    maker.make();
    maker.world
}

fn all(texts: &[&str]) -> Vec<String> {
    texts.iter().map(|&text| text.to_owned()).collect()
}

impl Maker {
    fn has(&self, feature: &str) -> bool {
        self.world.features.contains(&feature)
    }

    fn chance(&mut self, percent: u8) -> bool {
        self.dice.u8(..100) < percent
    }

    fn pick<T: Clone>(dice: &mut Rng, choices: &[T]) -> T {
        choices[dice.usize(..choices.len())].clone()
    }

    fn room(&mut self) -> String {
        Self::pick(&mut self.dice, &self.rooms)
    }

    fn condition(&mut self) -> String {
        let [one, other] = [(); 2].map(|()| Self::pick(&mut self.dice, &self.conditions));
        match self.dice.u8(..10) {
            0 | 1 => format!("!({one})"),
            2 | 3 => format!("{one} && {other}"),
            4 => format!("{one} && !({other})"),
            _ => one,
        }
    }

    fn make(&mut self) {
        let is_walker = self.has("person") && self.chance(40);
        add!(
            self,
            "[game]\ntitle = 'Random'\nstart = 'r0'\nuse = [{}]",
            if is_walker { "'walkers'" } else { "" }
        );
        // Compiling the stock verbs is much of this test's time.
        add!(self, "without = ['meta', 'saves', 'undo', 'again', 'typos']");
        add!(self, "[vars]\nflag = false\nlatch = false\nn = 0");
        self.rooms = (0..self.dice.usize(2..=3)).map(|room| format!("r{room}")).collect();
        self.conditions = all(&[
            "flag",
            "latch",
            "latch",
            "n >= 2",
            "n == 1",
            "here == r1",
            "r1.visited",
            "previous_room == r1",
        ]);
        self.effects = all(&[
            "flag = !flag;",
            "latch = true;",
            "latch = true;",
            "if n < 4 { n += 1; }",
            "lose();",
            "player.move_to(r0);",
        ]);
        self.triggers = all(&["jump", "sing", "go east", "go west", "push lever", "*"]);
        self.world.commands = all(&[
            "north",
            "south",
            "east",
            "west",
            "jump",
            "sing",
            "wait",
            "push lever",
            "go to r0",
            "go to r1",
            "enter gate",
            "go to r2",
            "back",
            "exit",
        ]);
        self.things(is_walker);
        self.rooms();
        self.rules();
        self.commands();
    }

    fn thing(&mut self, id: &'static str, traits: &[&str], more: &str) {
        let is_portable = !traits.iter().any(|one| ["fixed", "person"].contains(one));
        let mut places = self.rooms.iter().map(String::as_str).collect_vec();
        if is_portable {
            places.extend(self.holders.iter().chain(&["player"]));
        }
        let place = Self::pick(&mut self.dice, &places).to_owned();
        add!(self, "[thing.{id}]\nname = '{}'\nis = {traits:?}\n{more}", id.trim_end_matches('2'));
        if !is_portable || self.chance(90) {
            add!(self, "in = '{place}'");
        }
        if is_portable && self.has("limit") {
            add!(self, "weight = 1");
        }
        self.things.push(id);
        self.portable.extend(is_portable.then_some(id));
        self.names.extend((!id.ends_with('2')).then(|| id.to_owned()));
    }

    fn things(&mut self, is_walker: bool) {
        if self.has("limit") {
            add!(self, "[player]\ncapacity = {}", self.dice.u8(1..=2));
        }
        self.thing("lever", &["fixed"], "");
        if self.has("container") {
            let kinds: [&[&str]; 5] = [
                &[],
                &["openable"],
                &["locked", "openable"],
                &["transparent", "openable"],
                &["open", "lockable"],
            ];
            let mut traits = [&["container"][..], Self::pick(&mut self.dice, &kinds)].concat();
            traits.extend(self.chance(70).then_some("fixed"));
            let has_lock = traits.iter().any(|one| one.starts_with("lock"));
            self.thing("box", &traits, if has_lock { "key = 'key'" } else { "" });
            self.holders.push("box");
            self.conditions.extend(all(&["box.open", "box.has(key)"]));
            self.effects.extend(
                traits.contains(&"openable").then(|| format!("box.open = {};", self.dice.bool())),
            );
            self.triggers.extend(all(&["open box", "put * in box"]));
        }
        if self.has("surface") {
            self.thing("table", &["surface", "fixed"], "");
            self.holders.push("table");
            self.conditions.extend(all(&[
                "table.holds(key)",
                "table.contents().count(|thing| !thing.fixed) == 2",
            ]));
        }
        if self.has("seat") {
            let kinds: [&[&str]; 3] = [
                &["surface", "enterable", "fixed"],
                &["container", "vehicle", "fixed"],
                &["container", "enterable", "open", "fixed"],
            ];
            let traits = Self::pick(&mut self.dice, &kinds);
            self.thing("cart", traits, "");
            self.conditions.extend(all(&["cart.has(player)", "cart.room == r1"]));
            self.world.commands.extend(all(&[
                "enter cart",
                "sit",
                "stand",
                "put key in cart",
                "put key on cart",
            ]));
        }
        if self.has("person") {
            let traits: &[&str] =
                if self.chance(60) { &["person", "obedient"] } else { &["person"] };
            let walks = Self::pick(
                &mut self.dice,
                &["vars.follows = 'player'", "vars.goal = 'r0'\nvars.then_to = 'r1'"],
            );
            self.thing(
                "bob",
                traits,
                &if is_walker { format!("kind = 'walker'\n{walks}") } else { String::new() },
            );
            self.holders.push("bob");
            self.conditions.extend(all(&["bob.has(key)", "bob.room == r1", "player.sees(bob)"]));
            self.effects.push("act(\"bob, go east\");".to_owned());
            self.triggers.extend(all(&["give key to bob", "bob, jump"]));
        }
        let traits = Self::pick(&mut self.dice, &[&[][..], &[], &[], &["edible"], &["wearable"]]);
        self.thing("key", traits, "");
        self.conditions.extend(all(&["player.has(key)", "player.has(key)", "r1.has(key)"]));
        self.conditions.extend(traits.contains(&"wearable").then(|| "key.worn".to_owned()));
        self.effects.extend(all(&["key.remove();", "key.move_to(r0);", "key.move_to(player);"]));
        self.triggers.extend(all(&["take key", "drop key", "wave key"]));
        if self.has("light") {
            let traits: &[&str] =
                if self.chance(50) { &["light", "switchable"] } else { &["light"] };
            self.thing("lamp", traits, "");
            self.conditions.push("player.lit".to_owned());
        }
        if self.has("twins") {
            add!(self, "[kind.round]");
            self.thing("ball", &[], "kind = 'round'");
            self.thing("ball2", &[], "kind = 'round'");
            self.names.extend(all(&["first ball", "second ball", "balls"]));
            self.conditions.extend(
                all(&["round.all(|one| r1.has(one))", "player.has(ball2)"])
                    .into_iter()
                    .filter(|_| self.dice.bool()),
            );
            self.triggers.extend(all(&["wave round", "drop round"]));
        }
        if self.has("pile") {
            let count = format!("count = {}", self.dice.u8(2..=3));
            self.thing("coin", &[], &count);
            self.names.extend(all(&["2 coins", "coins", "first coin", "second coin"]));
            self.conditions.extend(all(&[
                "player.count(coin) == 2",
                "r1.count(coin) == 1",
                "player.has(coin)",
            ]));
            self.effects.push("coin.move_some(1, player, none);".to_owned());
        }
        if self.has("limit") || self.chance(25) {
            self.thing("gem", &[], "");
            self.conditions.extend(self.dice.bool().then(|| "player.has(gem)".to_owned()));
        }
    }

    fn rooms(&mut self) {
        let mut exits = vec![vec![]; self.rooms.len()];
        for west in 0..self.rooms.len() - 1 {
            let is_door = west == 0 && self.has("door");
            let shared = self.chance(25).then(|| self.condition());
            for (from, way, to) in [(west, "east", west + 1), (west + 1, "west", west)] {
                let when = shared.clone().or_else(|| self.chance(12).then(|| self.condition()));
                let when = when.map_or_default(|when| format!(", when = '{when}'"));
                let to = if is_door { "gate".to_owned() } else { format!("r{to}") };
                exits[from].extend(
                    (is_door || way == "east" || self.chance(85))
                        .then(|| format!("exits.{way} = {{ to = '{to}'{when} }}")),
                );
            }
        }
        if self.chance(25) {
            exits.last_mut().unwrap().push("exits.north = 'r0'".to_owned());
        }
        for (room, exits) in exits.iter().enumerate() {
            add!(self, "[room.r{room}]\nname = 'R{room}'\n{}", exits.join("\n"));
            if self.has("light") && self.chance(50) {
                add!(self, "dark = {}", Self::pick(&mut self.dice, &["true", "true", "'!latch'"]));
            }
        }
        if self.has("door") {
            let state = Self::pick(
                &mut self.dice,
                &["'locked'", "'locked'", "'lockable'", "'open', 'lockable'"],
            );
            add!(
                self,
                "[thing.gate]\nname = 'gate'\nbetween = ['r0', 'r1']\nkey = 'key'\nis = ['openable', {state}]"
            );
            self.things.push("gate");
            self.names.push("gate".to_owned());
            self.effects.extend(all(&[
                "gate.locked = false;",
                "gate.open = true;",
                "gate.open = false; gate.locked = true;",
            ]));
            self.triggers.push("unlock gate".to_owned());
        }
    }

    fn rules(&mut self) {
        if self.has("timer") {
            let (start, effect) = (self.dice.u8(1..6), Self::pick(&mut self.dice, &self.effects));
            add!(
                self,
                "[timer.fuse]\ndo = '{effect}'\n{}",
                if self.dice.bool() { format!("start = {start}") } else { String::new() }
            );
            self.effects.extend([
                format!("fuse.start({start});"),
                format!("fuse.start({start});"),
                "fuse.stop();".to_owned(),
            ]);
            self.conditions.extend(all(&["fuse.running", "fuse.left == 1", "turns < 5"]));
        }
        if self.has("talk") {
            add!(self, "[verb.dial]\npatterns = ['dial N:number']");
            self.triggers.extend(all(&["say open/please", "say red door", "dial 7"]));
            self.world.commands.extend(all(&[
                "say hm",
                "say open",
                "say red door",
                "say red door please",
                "dial 7",
                "dial 3",
            ]));
        }
        if self.has("scene") {
            add!(self, "[scene.dream]\ntext = 'A dream.'");
            for label in ["yes", "no"] {
                let (when, effect) = (
                    if self.chance(40) { self.condition() } else { "true".to_owned() },
                    Self::pick(&mut self.dice, &self.effects),
                );
                add!(
                    self,
                    "[[choice]]\nscene = 'dream'\nlabel = '{label}'\nwhen = '{when}'\ndo = '{effect}'"
                );
            }
            self.effects.extend(all(&["goto(dream);", "goto(dream);"]));
            self.world.commands.extend(all(&["1", "2"]));
        }
        let effects = (0..self.dice.usize(0..=3)).map(|_| {
            (0..self.dice.usize(1..=2)).map(|_| Self::pick(&mut self.dice, &self.effects)).join(" ")
        });
        for effect in effects.chain(["win();".to_owned()]).collect_vec() {
            let (trigger, room) = (Self::pick(&mut self.dice, &self.triggers), self.room());
            let is_win = effect == "win();";
            let occasion = match self.dice.u8(..14) {
                0 | 1 if !is_win => format!("before = '{trigger}'\nrefuse = 'No.'"),
                2 => format!("before = '{trigger}'"),
                3 | 4 => format!("after = '{trigger}'"),
                5 => format!("enter = '{room}'"),
                6 => format!("{} = '{room}'", if is_win { "enter" } else { "leave" }),
                7 => format!("every = {}", self.dice.u8(1..=2)),
                8..=10 => "instead = 'push lever'".to_owned(),
                _ => format!("instead = '{trigger}'"),
            };
            add!(
                self,
                "[[rule]]\n{occasion}\nonce = {}\ndo = '{effect}'",
                !is_win && self.dice.u8(..4) == 0
            );
            if self.chance(if is_win { 85 } else { 35 }) {
                let when = self.condition();
                add!(self, "when = '{when}'");
            }
        }
    }

    fn commands(&mut self) {
        let is_portable = |name: &&String| self.portable.iter().any(|id| name.contains(id));
        let singles = self.names.iter().filter(is_portable).cloned().collect_vec();
        let pairs = singles.iter().permutations(2).map(|pair| pair.into_iter().join(" and "));
        let lists = singles
            .iter()
            .cloned()
            .chain(pairs.filter(|pair| !pair.contains("s and") && !pair.ends_with("balls")))
            .chain(["all".to_owned()])
            .collect_vec();
        let mut commands = iproduct!(["take", "drop", "wave"], &lists)
            .map(|(verb, list)| format!("{verb} {list}"))
            .collect_vec();
        for (holder, verb, link) in [
            ("box", "put", "in"),
            ("table", "put", "on"),
            ("bob", "give", "to"),
            ("cart", "put", "in"),
            ("cart", "put", "on"),
        ] {
            commands.extend(
                lists
                    .iter()
                    .filter(|_| self.things.contains(&holder))
                    .map(|list| format!("{verb} {list} {link} {holder}")),
            );
        }
        let locks = self.things.iter().filter(|thing| ["box", "gate", "cart"].contains(thing));
        commands.extend(
            iproduct!(["open", "close", "lock", "unlock"], locks)
                .map(|(verb, lock)| format!("{verb} {lock}")),
        );
        commands.extend(all(&[
            "eat key",
            "wear key",
            "take off key",
            "turn on lamp",
            "turn off lamp",
        ]));
        if self.has("person") {
            commands.extend(singles.iter().map(|name| format!("ask bob for {name}")));
            let orders = commands
                .iter()
                .chain(&self.world.commands)
                .map(|command| format!("bob, {command}"))
                .collect_vec();
            commands.extend(orders.into_iter().chain(singles.iter().flat_map(|name| {
                [format!("bob, give {name} to me"), format!("bob, ask me for {name}")]
            })));
        }
        commands.extend(all(&["bob, east then push lever", "bob, east then take key then west"]));
        self.world.commands.extend(commands);
    }
}
