//! A world as it was written. Every reader fills in these tables, and nothing here is checked.

mod ids;
mod values;

pub use ids::{DIRECTIONS, LONGEST_ID, is_id, is_reserved};
use indexmap::IndexMap;
use serde::Deserialize;
pub use values::{At, Form, Text, Texts};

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
}

/// Every key is optional to the reader, so that one fault does not hide the others.
macro_rules! tables {
    ($($(#[$doc:meta])* $name:ident { $($(#[$attribute:meta])* $key:ident: $type:ty,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, Default, Deserialize)]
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
        title: Option<Text>,
        id: Option<Text>,
        start: Option<Text>,
        intro: Option<Text>,
        include: Vec<Text>,
        #[serde(rename = "use")]
        uses: Vec<Text>,
        without: Vec<Text>,
        undo: Option<At<u16>>,
        top_score: Option<i32>,
        commands: Option<Text>,
        players: Option<At<u16>>,
    }

    TypedValue {
        one_of: Option<Vec<Text>>,
        thing: Option<Text>,
        room: Option<Text>,
        direction: Option<Text>,
    }

    Room {
        name: Option<Text>,
        tags: Vec<Text>,
        text: Option<Text>,
        dark: Option<At<Form<Table<Text>>>>,
        exits: Table<At<Form<Exit>>>,
        /// Exits with no direction, which only a STAG game has.
        #[serde(skip)]
        paths: Vec<At<Form<Exit>>>,
        scenery: Table<Text>,
        vars: Table<Value>,
    }

    Exit {
        to: Option<Text>,
        when: Option<Text>,
        #[serde(rename = "else")]
        otherwise: Option<Text>,
    }

    Region {
        rooms: Vec<Text>,
        scenery: Table<Text>,
        vars: Table<Value>,
    }

    /// A thing, a kind or the player.
    Thing {
        name: Option<Text>,
        plural: Option<Text>,
        article: Option<Text>,
        pronoun: Option<Text>,
        tags: Vec<Text>,
        kind: Texts,
        text: Option<Text>,
        inside: Option<Text>,
        appears: Option<Text>,
        #[serde(rename = "in")]
        place: Texts,
        part_of: Option<Text>,
        between: Option<At<Vec<Text>>>,
        is: Vec<Text>,
        passes: Option<At<Vec<Text>>>,
        key: Option<Text>,
        count: Option<At<Form<Table<At<Form<Table<Text>>>>>>>,
        weight: Option<u32>,
        capacity: Option<u32>,
        brightness: Option<Text>,
        vars: Table<Value>,
    }

    Verb {
        patterns: Vec<Text>,
        keywords: Vec<Text>,
        means: Option<Text>,
        is: Vec<Text>,
        group: Option<Text>,
        required: Vec<Text>,
        prefer: Table<Text>,
        all: Table<Text>,
        prepare: Option<Text>,
        #[serde(rename = "do")]
        body: Option<Text>,
        say: Option<Text>,
        messages: Table<Text>,
    }

    Rule {
        id: Option<Text>,
        before: Texts,
        instead: Texts,
        after: Texts,
        enter: Texts,
        leave: Texts,
        start: Option<At<bool>>,
        every: Option<At<u16>>,
        keywords: Texts,
        subjects: Texts,
        each: Option<Text>,
        except: Texts,
        at: Texts,
        when: Option<Text>,
        once: bool,
        refuse: Option<Text>,
        say: Option<Text>,
        #[serde(rename = "do")]
        body: Option<Text>,
        points: Option<At<i32>>,
        goto: Option<Text>,
    }

    Scene {
        text: Option<Text>,
        delay: Option<u32>,
        say: Option<Text>,
        goto: Option<Text>,
        #[serde(rename = "do")]
        body: Option<Text>,
        machine: Option<Text>,
        endings: Table<Text>,
        /// Given if it is a state of a machine.
        #[serde(skip)]
        screens: Option<Screens>,
        /// It stays even when no choice is open.
        #[serde(skip)]
        waits: bool,
    }

    Choice {
        id: Option<Text>,
        scene: Option<Text>,
        label: Option<Text>,
        input: Texts,
        when: Option<Text>,
        once: bool,
        say: Option<Text>,
        goto: Option<Text>,
        #[serde(rename = "do")]
        body: Option<Text>,
    }

    Timer {
        start: Option<u16>,
        say: Option<Text>,
        #[serde(rename = "do")]
        body: Option<Text>,
    }

    /// A named value, text or procedure.
    Define {
        takes: Table<Text>,
        value: Option<Text>,
        text: Option<Text>,
        #[serde(rename = "do")]
        body: Option<Text>,
    }

    /// One of the author's Rust functions.
    Native {
        takes: Table<Text>,
        /// What the tools use for its result, which also gives the result's type.
        gives: Option<At<Form<Table<Text>>>>,
    }
}
