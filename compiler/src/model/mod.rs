//! A world as it was written. Every reader fills in these tables, and nothing here is checked.

mod ids;
mod values;

pub use ids::{DIRECTIONS, LONGEST_ID, is_id, is_reserved};
use indexmap::IndexMap;
use serde::Deserialize;
pub use values::{At, Form, Text, Texts};

/// The longest delay of a scene: an hour, in milliseconds.
pub const LONGEST_DELAY: u32 = 3_600_000;

pub type Table<T> = IndexMap<Text, T>;

#[derive(Debug, Default)]
pub struct Model {
    pub game: Option<At<Game>>,
    pub player: Option<At<Thing>>,
    pub vars: Vec<(Text, Value)>,
    pub rooms: Vec<(Text, Room)>,
    pub regions: Vec<(Text, Region)>,
    pub things: Vec<(Text, Thing)>,
    pub kinds: Vec<(Text, Thing)>,
    pub verbs: Vec<(Text, Verb)>,
    pub rules: Vec<At<Rule>>,
    pub timers: Vec<(Text, Timer)>,
    pub scenes: Vec<(Text, Scene)>,
    pub choices: Vec<At<Choice>>,
    pub defines: Vec<(Text, Define)>,
    pub natives: Vec<(Text, Native)>,
    pub messages: Vec<(Text, Text)>,
    pub words: Vec<(Text, Vec<Text>)>,
    /// What the solver is to aim at, in place of a win.
    pub goal: Option<Text>,
    /// Its author gave it more than one player, however it is compiled.
    pub is_for_many: bool,
    /// The room in which a STAG game keeps what is out of play.
    pub storeroom: Option<Text>,
}

/// Every key is optional to the reader, so that one fault does not hide the others.
macro_rules! tables {
    ($($(#[$doc:meta])* $name:ident { $($(#[$attribute:meta])* $key:ident: $type:ty,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, Default, Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[serde(default, deny_unknown_fields, expecting = "a table")]
        pub struct $name {
            $($(#[$attribute])* pub $key: $type,)*
        }
    )*};
}

/// How a state machine's grammar has it behave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Screens {
    /// An input is a command and its parameters.
    WithParameters,
    /// The screen is cleared at each transition.
    Cleared,
}

/// The starting value of a variable or a property.
pub type Value = At<Form<TypedValue>>;

tables! {
    Game {
        /// The name of the game.
        title: Option<Text>,
        /// Names the game's saves. It defaults to the title.
        id: Option<Text>,
        /// The room in which the player starts.
        start: Option<Text>,
        /// Printed after the title.
        intro: Option<Text>,
        /// More files, by their paths from this one.
        include: Vec<Text>,
        /// Rule sets to add.
        #[serde(rename = "use")]
        uses: Vec<Text>,
        /// Extras and stock verbs to leave out.
        without: Vec<Text>,
        /// How many changes undo keeps.
        undo: Option<At<u16>>,
        /// Replaces the computed top score.
        top_score: Option<i32>,
        /// "keywords" puts keyword commands before "patterns".
        commands: Option<Text>,
        /// Identifies the game in catalogues. `talekiln new` makes one.
        ifid: Option<Text>,
        /// Lints to allow everywhere.
        allow: Vec<Text>,
        /// Conditions that mark a dead end as intended.
        dead_ends: Vec<Text>,
        /// How many can share the world.
        players: Option<At<u16>>,
    }

    TypedValue {
        /// The words of an enum, which starts at the first.
        one_of: Option<Vec<Text>>,
        /// A thing, or "none".
        thing: Option<Text>,
        /// A room, or "none".
        room: Option<Text>,
        /// A direction, or "none".
        direction: Option<Text>,
    }

    Room {
        /// Its title.
        name: Option<Text>,
        /// More words for it, for "go to".
        tags: Vec<Text>,
        /// Its description.
        text: Option<Text>,
        /// True, or a condition.
        dark: Option<At<Form<Table<Text>>>>,
        /// For each direction: a room, a door, or { to, when, else }. One way.
        exits: Table<At<Form<Exit>>>,
        /// Exits with no direction, which only a STAG game has.
        #[serde(skip)]
        paths: Vec<At<Form<Exit>>>,
        /// Descriptions of things that never move, each under "name, tag, tag".
        scenery: Table<Text>,
        /// Its properties, with their starting values.
        vars: Table<Value>,
        /// What commands that do nothing here say, by their triggers with commas between.
        replies: Table<Text>,
    }

    Exit {
        /// A room or a door. Without it, this is a wall.
        to: Option<Text>,
        /// A condition.
        when: Option<Text>,
        /// Said when the way is shut.
        #[serde(rename = "else")]
        otherwise: Option<Text>,
    }

    Region {
        /// The rooms in it.
        rooms: Vec<Text>,
        /// Scenery for all of them.
        scenery: Table<Text>,
        /// Properties for all of them.
        vars: Table<Value>,
        /// What commands that do nothing here say, by their triggers with commas between.
        replies: Table<Text>,
    }

    /// A thing, a kind or the player.
    Thing {
        /// Printed with the right article. The player may type any of its words.
        name: Option<Text>,
        /// Replaces the plural that is worked out from the name.
        plural: Option<Text>,
        /// Replaces "a" or "an".
        article: Option<Text>,
        /// "he", "she", "it" or "they".
        pronoun: Option<Text>,
        /// More words or phrases for it.
        tags: Vec<Text>,
        /// A kind, or a list of them.
        kind: Texts,
        /// Shown on examining.
        text: Option<Text>,
        /// Added to the room's description while the player is in or on it.
        inside: Option<Text>,
        /// A sentence that stands for it in the room's listing, until it is moved.
        appears: Option<Text>,
        /// What holds it; absent means offstage. Several rooms make it a backdrop.
        #[serde(rename = "in")]
        place: Texts,
        /// The thing that it is fixed to.
        part_of: Option<Text>,
        /// Two rooms: it is a door.
        between: Option<At<Vec<Text>>>,
        /// Its traits.
        is: Vec<Text>,
        /// Which of "sight" and "reach" get through it when it is not open.
        passes: Option<At<Vec<Text>>>,
        /// What unlocks it.
        key: Option<Text>,
        /// A number, "endless", or a table of those by holder.
        count: Option<At<Form<Table<At<Form<Table<Text>>>>>>>,
        /// Counts against a capacity.
        weight: Option<u32>,
        /// How much weight it can hold.
        capacity: Option<u32>,
        /// "glow", "dim", "full" or "dazzling".
        brightness: Option<Text>,
        /// Its properties, with their starting values.
        vars: Table<Value>,
        /// What commands that do nothing to it say, by their verbs with commas between.
        replies: Table<Text>,
        /// What it says when asked, told or consulted, by phrases with `/` between.
        topics: Table<Text>,
    }

    Verb {
        /// Its wordings. Capital letters are slots: "strike A with B:held".
        patterns: Vec<Text>,
        /// Triggers that do it from anywhere in a line: "ring A".
        keywords: Vec<Text>,
        /// Makes the patterns new wordings of this command.
        means: Option<Text>,
        /// Any of "timeless", "after_ending" and "deliberate".
        is: Vec<Text>,
        /// For stock verbs: a name by which `without` leaves several out.
        group: Option<Text>,
        /// Slots to guess or ask for, even where a pattern leaves them out.
        required: Vec<Text>,
        /// For each slot, what makes a thing the likely one.
        prefer: Table<Text>,
        /// For each slot, what makes a thing part of "all".
        all: Table<Text>,
        /// Statements that run before any rule.
        prepare: Option<Text>,
        /// Its effect.
        #[serde(rename = "do")]
        body: Option<Text>,
        /// The reply when no rule applies or, with `do`, the success line.
        say: Option<Text>,
        /// Texts that its `do` says by name.
        messages: Table<Text>,
    }

    Rule {
        /// Keeps its `once` and points in saves when its trigger is reworded.
        id: Option<Text>,
        /// A command, with ids in its slots, that it runs before.
        before: Texts,
        /// A command that it takes the place of.
        instead: Texts,
        /// A command that it follows, if that succeeds.
        after: Texts,
        /// A room or region that the player enters.
        enter: Texts,
        /// A room or region that the player leaves.
        leave: Texts,
        /// Runs once, before the first room is described.
        start: Option<At<bool>>,
        /// Runs at the end of every Nth turn.
        every: Option<At<u16>>,
        /// Triggers that do it from anywhere in a line.
        keywords: Texts,
        /// With `keywords`: what must be at hand, and may be named.
        subjects: Texts,
        /// With `every`: a kind, for each of which it runs as A.
        each: Option<Text>,
        /// Commands that it leaves alone.
        except: Texts,
        /// The rooms or regions in which it applies.
        at: Texts,
        /// A condition.
        when: Option<Text>,
        /// It runs only the first time.
        once: bool,
        /// With `before`: say this, and the action fails.
        refuse: Option<Text>,
        /// What it says.
        say: Option<Text>,
        /// Statements, best between '''.
        #[serde(rename = "do")]
        body: Option<Text>,
        /// Awarded the first time.
        points: Option<At<i32>>,
        /// A scene to start.
        goto: Option<Text>,
        /// It changes nothing, and so counts as a failure.
        #[serde(skip)]
        is_reply: bool,
    }

    Scene {
        /// Shown when it starts.
        text: Option<Text>,
        /// Milliseconds to wait before it goes on by itself.
        delay: Option<u32>,
        /// Said when it goes on by itself.
        say: Option<Text>,
        /// The scene that follows by itself.
        goto: Option<Text>,
        /// Statements for when it goes on by itself.
        #[serde(rename = "do")]
        body: Option<Text>,
        /// A state-machine file to play.
        machine: Option<Text>,
        /// Statements for after each of the machine's end states.
        endings: Table<Text>,
        /// Given if it is a state of a machine.
        #[serde(skip)]
        screens: Option<Screens>,
        /// It stays even when no choice is open.
        #[serde(skip)]
        waits: bool,
    }

    Choice {
        /// Keeps its `once` in saves when it is reworded.
        id: Option<Text>,
        /// The scene that offers it.
        scene: Option<Text>,
        /// Its line in the numbered list.
        label: Option<Text>,
        /// What the player can type for it.
        input: Texts,
        /// A condition.
        when: Option<Text>,
        /// It can be chosen only once.
        once: bool,
        /// What it says.
        say: Option<Text>,
        /// The next scene. Without one, play goes back to the world.
        goto: Option<Text>,
        /// Statements.
        #[serde(rename = "do")]
        body: Option<Text>,
    }

    Timer {
        /// Runs from the beginning, for this many turns.
        start: Option<u16>,
        /// Said when it goes off.
        say: Option<Text>,
        /// Statements for when it goes off.
        #[serde(rename = "do")]
        body: Option<Text>,
    }

    /// A named value, text or procedure.
    Define {
        /// Its parameters: each a "thing", "room", "number", "bool", "direction" or "typed".
        takes: Table<Text>,
        /// An expression.
        value: Option<Text>,
        /// A text.
        text: Option<Text>,
        /// Statements.
        #[serde(rename = "do")]
        body: Option<Text>,
    }

    /// One of the author's Rust functions.
    Native {
        /// Its parameters, as for a definition.
        takes: Table<Text>,
        /// What the tools use for its result, which also gives the result's type.
        gives: Option<At<Form<Table<Text>>>>,
    }
}
