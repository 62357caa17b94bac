//! A checked world: every name is an index, and every rule and text is an [`Expr`].

mod expr;

use talekiln_engine::tables::{
    ActionId, Direction, Ending, Extras, Flags, InputForm, Light, Manner, Message, ObjectId, Op,
    Phase, RuleId, Sense, SlotKind, Slots, Traits, VarId, Voice,
};

pub use crate::model::{DIRECTIONS, Text};
pub use crate::sources::Span;
pub use expr::Expr;

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $name(pub usize);
    )*};
}

ids! {
    /// A local value or a parameter. No two in a world have the same id.
    LocalId,
    DefineId,
    /// The members of a kind or a region.
    SetId,
    EnumId,
    PropertyId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    /// What a statement gives.
    Unit,
    Bool,
    Number,
    Object,
    Direction,
    /// `none`, which is a thing or a direction.
    None,
    /// Words that the player typed.
    Typed,
    Text,
    Enum(EnumId),
    /// A fault has been reported. It fits everywhere, so that no more follow from it.
    Unknown,
}

/// An expression that stands alone, and where it was written.
#[derive(Clone, Debug, Default)]
pub struct Script {
    pub expr: Expr,
    pub span: Span,
}

#[derive(Debug, Default)]
pub struct World {
    pub id: String,
    /// As written, on one line.
    pub title: String,
    pub extras: Extras,
    pub undo: u16,
    pub top_score: i32,
    /// Someone other than the player can act.
    pub has_actors: bool,
    /// The flags that the author's own code sets.
    pub set_flags: Flags,
    pub objects: Vec<Object>,
    pub sets: Vec<Vec<ObjectId>>,
    pub vars: Vec<Var>,
    pub enums: Vec<Vec<String>>,
    /// Every text that a variable could be given.
    pub texts: Vec<String>,
    pub properties: Vec<Property>,
    pub defines: Vec<Define>,
    pub natives: Vec<Native>,
    pub actions: Vec<Action>,
    pub patterns: Vec<Pattern>,
    pub rules: Vec<Rule>,
    pub deeds: Vec<Deed>,
    pub keywords_come_first: bool,
    /// How many players can share it; 0 in a solo game.
    pub seats: u16,
    /// Its author gave it more than one player, however it is compiled.
    pub is_for_many: bool,
    pub scenes: Vec<Scene>,
    /// If it has none, it starts in `first_scene`, counted from 1.
    pub has_rooms: bool,
    pub first_scene: u16,
    pub messages: Vec<Script>,
    pub grammar: Grammar,
    pub marks: indexmap::IndexSet<Mark>,
    /// The lints that `[game]` allows.
    pub allowed: Vec<Text>,
    /// The conditions that the solver asks about, each kept as a rule that never runs.
    pub goal: Option<RuleId>,
    pub intended_dead_ends: Vec<RuleId>,
    /// It can be saved by its host, even if no verb saves it.
    pub keeps_ids: bool,
    /// Where a STAG game keeps what is out of play. No other game has one.
    pub storeroom: Option<ObjectId>,
}

/// Which marks the tools want in the code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Marks {
    #[default]
    None,
    Rules,
    All,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Mark {
    pub sign: Sign,
    pub span: Span,
}

/// What it means that a mark was reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sign {
    Action(ActionId),
    Ran,
    /// These four say why a rule did not run, though its trigger fitted.
    Excepted,
    Elsewhere,
    Spent,
    Untrue,
    Text,
}

#[derive(Clone, Debug)]
pub struct Object {
    /// Empty for one-line scenery.
    pub id: String,
    pub span: Span,
    pub name: String,
    pub article: String,
    pub plural: String,
    pub tags: Vec<String>,
    pub traits: Traits,
    pub flags: Flags,
    pub start: ObjectId,
    pub text: Script,
    pub inside: Script,
    pub appears: Script,
    pub weight: u32,
    pub capacity: u32,
    pub key: ObjectId,
    pub brightness: Light,
    /// The first heap of its pile, or else itself.
    pub original: ObjectId,
    /// How many heaps its pile has, and how many things this one starts with.
    pub heaps: u16,
    pub count: i32,
    pub exits: Vec<Exit>,
    pub shared: Vec<ObjectId>,
    pub dark: Script,
}

#[derive(Clone, Debug)]
pub struct Exit {
    pub span: Span,
    pub direction: Direction,
    pub to: ObjectId,
    pub door: ObjectId,
    pub when: Script,
    pub barred: Script,
}

#[derive(Debug)]
pub struct Var {
    /// Its name in `[vars]`, if it is there.
    pub written: Option<Text>,
    /// Its key in saves; empty if it is not saved.
    pub name: String,
    /// [`Type::Unit`] for the counter behind a text's variants.
    pub kind: Type,
    pub start: Expr,
}

#[derive(Debug)]
pub struct Property {
    pub written: Option<Text>,
    pub owners: Vec<ObjectId>,
    pub first: VarId,
}

#[derive(Debug, Default)]
pub struct Define {
    pub parameters: Vec<LocalId>,
    pub body: Script,
}

#[derive(Clone, Debug)]
pub struct Native {
    pub name: String,
    pub span: Span,
    pub takes: Vec<Type>,
    pub gives: Type,
    /// Its result in the tools, which cannot call it.
    pub stand_in: i32,
}

#[derive(Debug, Default)]
pub struct Action {
    pub id: Text,
    /// It has no effect and no reply of its own.
    pub is_blank: bool,
    pub manner: Manner,
    /// The wording with the most slots.
    pub wording: Vec<Piece>,
    pub slots: Vec<Slot>,
    pub prepare: Script,
    pub needs: Script,
    pub body: Script,
    pub report: Script,
}

#[derive(Debug)]
pub struct Slot {
    pub letter: char,
    pub kind: SlotKind,
    pub required: bool,
    pub is_reached: bool,
    pub is_held: bool,
    pub prefer: Script,
    pub all: Script,
}

#[derive(Clone, Debug)]
pub struct Pattern {
    pub span: Span,
    pub action: ActionId,
    pub pieces: Vec<Piece>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Piece {
    /// Any one of these.
    Word(Vec<String>),
    Slot(usize),
}

#[derive(Debug)]
pub struct Rule {
    pub phase: Phase,
    pub voice: Voice,
    pub answers_orders: bool,
    pub when: Script,
    pub body: Script,
    pub homes: Vec<Home>,
}

/// A rule or a verb, as keywords reach it.
#[derive(Debug, Default)]
pub struct Deed {
    pub triggers: Vec<Vec<String>>,
    pub action: ActionId,
    pub is_verb: bool,
    pub argument: Slots,
    pub subjects: Vec<ObjectId>,
    pub when: Script,
}

#[derive(Debug)]
pub struct Scene {
    pub id: String,
    pub text: Script,
    pub choices: Vec<Choice>,
    pub then: Script,
    pub delay: u32,
    pub has_parameters: bool,
}

#[derive(Clone, Debug)]
pub struct Choice {
    pub label: Script,
    pub form: InputForm,
    pub input: String,
    pub when: Script,
    pub body: Script,
}

/// Where a rule is filed, so that it is found only when it might apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Home {
    Object(ObjectId, ActionId),
    /// With [`ActionId::ANY`] or [`ActionId::EVENT`], the world.
    Action(ActionId),
    /// Tried every turn, about this subject or none.
    Agenda(ObjectId),
}

/// The words that the parser itself understands.
#[derive(Debug, Default)]
pub struct Grammar {
    pub senses: indexmap::IndexMap<String, Sense>,
    pub directions: Vec<String>,
    pub numerals: Vec<String>,
    /// Words like "of", which may be typed in a name but name nothing.
    pub links: Vec<String>,
    pub stairs: Vec<String>,
}

impl Script {
    /// Changes it, unless there is none.
    pub fn map(self, change: impl FnOnce(Expr) -> Expr) -> Self {
        if self.expr == Expr::Nothing { self } else { Self { expr: change(self.expr), ..self } }
    }
}

impl Object {
    pub fn new(id: &str, span: Span, original: ObjectId) -> Self {
        Self {
            id: id.to_owned(),
            span,
            name: String::new(),
            article: String::new(),
            plural: String::new(),
            tags: vec![],
            traits: Traits::empty(),
            flags: Flags::empty(),
            start: ObjectId::NONE,
            text: Script::default(),
            inside: Script::default(),
            appears: Script::default(),
            weight: 0,
            capacity: u32::MAX,
            key: ObjectId::NONE,
            brightness: Light::Full,
            original,
            heaps: 1,
            count: 1,
            exits: vec![],
            shared: vec![],
            dark: Script::default(),
        }
    }
}

impl World {
    /// "The", with its space.
    pub fn definite_article(&self) -> &str {
        if let Expr::Literal(the) = &self.messages[Message::The as usize].expr { the } else { "" }
    }

    /// Whether anything in it, or in a definition that it uses, passes the test.
    pub fn depends_on(&self, expr: &Expr, test: impl Fn(&Expr) -> bool) -> bool {
        let (mut pending, mut seen) = (vec![expr], foldhash::HashSet::default());
        while let Some(expr) = pending.pop() {
            match expr {
                _ if test(expr) => return true,
                Expr::Call(define, _) if seen.insert(*define) => {
                    pending.push(&self.defines[define.0].body.expr)
                }
                _ => {}
            }
            pending.extend(expr.children());
        }
        false
    }

    /// Whether anything in it could end in a win.
    pub fn has_winning_code(&self) -> bool {
        let win = Expr::op(Op::End, [Expr::Const(Ending::Won as i32)]);
        !self.has_rooms || self.scripts().any(|script| script.expr.any(&mut |expr| *expr == win))
    }

    pub fn with_ids(&self) -> impl Iterator<Item = (ObjectId, &Object)> {
        (0..).map(ObjectId).zip(&self.objects)
    }

    pub fn rooms(&self) -> impl Iterator<Item = (ObjectId, &Object)> {
        self.with_ids().filter(|(_, object)| object.traits.contains(Traits::ROOM))
    }

    /// The room that it starts within; none if it is offstage, or in several.
    pub fn starting_room(&self, mut object: ObjectId) -> ObjectId {
        while let Some(inner) = self.objects.get(object.index()).filter(|_| object.is_some()) {
            if inner.traits.contains(Traits::ROOM) {
                return object;
            }
            object = inner.start;
        }
        ObjectId::NONE
    }

    pub fn is_storeroom(&self, room: ObjectId) -> bool {
        self.storeroom == Some(room)
    }

    /// Every piece of code that it has.
    pub fn scripts(&self) -> impl Iterator<Item = &Script> {
        let objects = self.objects.iter().flat_map(|object| {
            let exits = object.exits.iter().flat_map(|exit| [&exit.when, &exit.barred]);
            exits.chain([&object.text, &object.inside, &object.appears, &object.dark])
        });
        let actions = self.actions.iter().flat_map(|action| {
            let slots = action.slots.iter().flat_map(|slot| [&slot.prefer, &slot.all]);
            slots.chain([&action.prepare, &action.needs, &action.body, &action.report])
        });
        let scenes = self.scenes.iter().flat_map(|scene| {
            let choices =
                scene.choices.iter().flat_map(|choice| [&choice.label, &choice.when, &choice.body]);
            choices.chain([&scene.text, &scene.then])
        });
        let rules = self
            .rules
            .iter()
            .flat_map(|rule| [&rule.when, &rule.body])
            .chain(self.deeds.iter().map(|deed| &deed.when));
        objects
            .chain(actions)
            .chain(scenes)
            .chain(rules)
            .chain(self.defines.iter().map(|define| &define.body))
            .chain(&self.messages)
    }

    /// Every heap of a pile, or just the thing.
    pub fn heaps(&self, object: ObjectId) -> impl Iterator<Item = ObjectId> + use<> {
        (object.0..object.0 + self.objects[object.index()].heaps).map(ObjectId)
    }
}
