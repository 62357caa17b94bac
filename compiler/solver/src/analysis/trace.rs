//! What some code might read and write, and the walker that finds it out.

use talekiln_compiler::ir::{LocalId, Span};
use talekiln_engine::tables::{ActionId, ObjectId, RuleId, SLOTS, Slots, Traits};

use super::model::Model;
use super::possible::Possible;
use super::values::Values;
use crate::doubt::Doubt;
use crate::story::Part;

#[derive(Clone, Debug)]
pub struct Write {
    pub part: Part,
    pub values: Values,
    /// The implied step that makes it, if that step could be typed by itself.
    pub step: Option<u8>,
    /// Writes of one stretch are all made, or none. Those of stretch 0 always are.
    pub stretch: u32,
    /// The author's script that makes it.
    pub author: Option<Span>,
    /// A rule makes it, or an action that a rule starts.
    pub is_ruled: bool,
    /// It is made by an action that the command hands over to.
    pub is_last: bool,
}

/// Something that the author's code asks about, and so may want changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hint {
    Has(ObjectId, ObjectId),
    Changed(Part),
}

#[derive(Clone, Debug, Default)]
pub struct Trace {
    /// Only the parts that can change.
    pub reads: Vec<Part>,
    pub writes: Vec<Write>,
    pub steps: u8,
    /// How many of the writes are made by the time that a command's things are in reach or in hand.
    pub early_writes: usize,
    /// Getting them there makes some.
    pub needs_write: bool,
    /// The command's slots whose values could make a difference, other than to that check.
    pub examined: Slots,
    /// The rules that might run.
    pub rules: Vec<RuleId>,
    /// The author's code takes part, other than as a rule, an exit's `when` or a room's `dark`.
    pub is_authored: bool,
    /// The phrases that typed text is searched for.
    pub phrases: Vec<String>,
    /// By the script that asks.
    pub hints: Vec<(Span, Hint)>,
    pub doubts: Vec<Doubt>,
    pub is_wild: bool,
}

impl Trace {
    pub fn is_stock(&self) -> bool {
        self.rules.is_empty() && !self.is_authored
    }
}

/// The local values and slots on one path through the code.
#[derive(Clone, Default, PartialEq)]
pub struct Path {
    pub locals: Vec<(LocalId, Values)>,
    pub slots: [Values; SLOTS],
    /// Someone who is known to be in one room.
    pub pin: Option<(ObjectId, ObjectId)>,
}

/// An action or an event under way.
#[derive(Clone)]
pub struct Frame {
    pub action: ActionId,
    pub actor: ObjectId,
    pub is_ordered: bool,
    pub origin: Values,
    pub slots: [Values; SLOTS],
    /// Whether it may have ended early as a success, 1, or a failure, 0.
    pub stops: Values,
}

/// Runs code on sets of values, taking every branch that any of them could.
pub struct Walker<'a> {
    pub model: &'a Model<'a>,
    pub possible: &'a Possible,
    pub trace: Trace,
    /// None where the code cannot get to.
    pub path: Option<Path>,
    pub broken: Option<Path>,
    pub returned: Option<Path>,
    pub frames: Vec<Frame>,
    /// Counts the moves that could take someone to another room.
    pub journeys: u32,
    /// The room just entered or left, in such a rule.
    pub previous_room: Option<Values>,
    /// The script being walked, if it is the author's.
    pub author: Option<Span>,
    /// It is within a rule.
    pub is_ruled: bool,
    /// How many actions in a row have taken the command's place.
    pub hand_overs: usize,
    pub follows_steps: bool,
    pub step: Option<u8>,
    pub stretch: u32,
    /// Counts all that a loop could do, to tell when a lap did nothing.
    pub deeds: u32,
    pub effort: u32,
}

impl<'a> Walker<'a> {
    pub fn new(model: &'a Model<'a>, possible: &'a Possible) -> Self {
        Self {
            model,
            possible,
            trace: Trace::default(),
            path: Some(Path::default()),
            broken: None,
            returned: None,
            frames: vec![],
            journeys: 0,
            previous_room: None,
            author: None,
            is_ruled: false,
            hand_overs: 0,
            follows_steps: true,
            step: None,
            stretch: 0,
            deeds: 0,
            effort: 0,
        }
    }

    pub fn frame(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("code runs within an action or an event")
    }

    /// Heaps split and merge, so a pile is read and written as a whole, through its count.
    fn whole(&self, part: Part) -> (Part, Option<Part>) {
        match part.object().filter(|&object| self.model.is(object, Traits::PILE)) {
            Some(heap) => {
                let pile = self.model.object(heap).original;
                (part.of(pile), Some(Part::Amount(pile)))
            }
            None => (part, None),
        }
    }

    pub fn read(&mut self, part: Part) -> &'a Values {
        let (part, pile) = self.whole(part);
        let values = self.possible.get(part);
        self.trace.reads.extend(pile.into_iter().chain(values.only().is_none().then_some(part)));
        values
    }

    pub fn write(&mut self, part: Part, values: Values) {
        let (part, pile) = self.whole(part);
        if values.is_empty()
            || self.possible.frozen == Some(part)
            || (values.only().is_some() && *self.possible.get(part) == values)
        {
            return;
        }
        self.deeds += 1;
        let counts = pile.map(|pile| (pile, self.possible.get(pile).clone()));
        for (part, values) in counts.into_iter().chain([(part, values)]) {
            let Self { step, stretch, author, is_ruled, .. } = *self;
            let is_last = self.hand_overs > 0;
            self.trace.writes.push(Write {
                part,
                values,
                step,
                stretch,
                author,
                is_ruled,
                is_last,
            });
        }
    }

    pub fn pin(&mut self, pin: Option<(ObjectId, ObjectId)>) {
        self.path.iter_mut().for_each(|path| path.pin = pin);
    }

    /// The room that it is known to be in.
    pub fn pinned(&self, object: &Values) -> Option<ObjectId> {
        let (someone, room) = self.path.as_ref()?.pin?;
        (object.only() == Some(someone.value())).then_some(room)
    }

    pub fn hint(&mut self, hint: Hint) {
        self.trace.hints.extend(self.author.map(|script| (script, hint)));
    }

    /// Gives up following: whatever this is could do anything.
    pub fn despair(&mut self, doubt: Doubt) -> Values {
        self.trace.is_wild = true;
        self.deeds += 1;
        self.trace.doubts.push(doubt);
        Values::any()
    }

    /// Walks whichever of two ways `test` allows, and joins them again.
    pub fn branch(
        &mut self,
        test: &Values,
        then: impl FnOnce(&mut Self) -> Values,
        otherwise: impl FnOnce(&mut Self) -> Values,
    ) -> Values {
        match (test.may_hold(), test.may_fail()) {
            _ if self.path.is_none() => return Values::default(),
            (true, false) => return then(self),
            (false, _) => return otherwise(self),
            (true, true) => {}
        }
        let fork = self.path.clone();
        self.stretch += 1;
        let given = then(self);
        let mut values = if self.path.is_some() { given } else { Values::default() };
        let first = std::mem::replace(&mut self.path, fork);
        self.stretch += 1;
        let other = otherwise(self);
        if self.path.is_some() {
            values.add(&other);
        }
        self.stretch += 1;
        join(&mut self.path, first);
        values
    }

    /// Walks it if `test` may hold.
    pub fn when(&mut self, test: &Values, then: impl FnOnce(&mut Self)) {
        let then = |walker: &mut Self| {
            then(walker);
            Values::default()
        };
        self.branch(test, then, |_| Values::default());
    }
}

/// Locals that only one of them has are out of scope where they meet.
pub fn join(path: &mut Option<Path>, other: Option<Path>) {
    match (path.as_mut(), other) {
        (Some(path), Some(other)) => {
            path.pin = path.pin.filter(|_| path.pin == other.pin);
            path.locals.truncate(other.locals.len());
            path.locals.iter_mut().zip(&other.locals).for_each(|(own, other)| own.1.add(&other.1));
            path.slots.iter_mut().zip(&other.slots).for_each(|(own, other)| own.add(other));
        }
        (None, other) => *path = other,
        (Some(_), None) => {}
    }
}
