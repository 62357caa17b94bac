//! What lives only as long as one line of input.

use crate::fallback::Fallback;
use crate::host::Host;
use crate::state::State;
use crate::tables::{Action, ActionId, Message, ObjectId, SLOTS, Tables, WordId, World};
use crate::text::Printer;

// In this order, as a Cortex-M0 reaches only the first 32 bytes with one instruction.
#[repr(C)]
pub(crate) struct Engine<'a, W: Tables> {
    pub printer: Printer,
    /// How many pieces of code are running inside one another.
    pub depth: u8,
    pub flow: Flow,
    pub act: Act,
    pub state: State<'a, W>,
    pub host: &'a mut dyn Host,
    /// The line being obeyed.
    pub text: &'a [u8],
    /// How many times loops have gone round.
    pub laps: u32,
    pub alias: Alias,
    pub world: W,
}

/// Whether the rest of the line is still to be obeyed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Flow {
    Go,
    Halt,
    /// A scene has just begun.
    NewScene,
    /// The story has just ended.
    Ended,
    Quit,
    /// The player is leaving a shared world, to start again.
    Left,
}

/// One line of scenery may stand for several things, so replies call it what the player did.
#[derive(Clone, Copy, Default)]
pub(crate) struct Alias {
    pub object: ObjectId,
    pub word: WordId,
    pub is_plural: bool,
}

/// An action under way.
#[derive(Clone, Copy)]
pub(crate) struct Act {
    pub action: ActionId,
    pub verb: &'static Action,
    pub actor: ObjectId,
    pub slots: [i32; SLOTS],
    /// The room in which it began.
    pub origin: ObjectId,
    pub in_list: bool,
    /// The player asked someone else to do it.
    pub ordered: bool,
    /// An implied step has no success line.
    pub quiet: bool,
    /// Set when code ends the action early.
    pub stop: Option<Outcome>,
}

/// How an action went, from worst to best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Outcome {
    /// The library refused it, or it had no effect.
    Failed,
    /// One of the author's rules refused it.
    Refused,
    Done,
}

/// A piece of the typed line.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(align(2))] // So that it is copied in one piece.
pub(crate) struct Span {
    pub start: u8,
    pub end: u8,
}

impl Act {
    #[inline]
    pub fn new(world: &World, action: ActionId, actor: ObjectId, slots: [i32; SLOTS]) -> Self {
        Self { action, verb: world.action(action), slots, ..Self::event(actor) }
    }

    /// What stands in for an action while no action is under way.
    #[inline]
    pub const fn event(actor: ObjectId) -> Self {
        Self {
            action: ActionId::EVENT,
            verb: &Action::NONE,
            actor,
            slots: [0; SLOTS],
            origin: ObjectId::NONE,
            in_list: false,
            ordered: false,
            quiet: false,
            stop: None,
        }
    }

    #[inline]
    pub fn slot(&self, slot: usize) -> i32 {
        self.slots.get(slot).copied().or_rarely(0)
    }

    /// The room or thing in a slot, or none if the slot is of another kind.
    #[inline]
    pub fn object(&self, slot: usize) -> ObjectId {
        if self.verb.objects.has(slot) { ObjectId::of(self.slot(slot)) } else { ObjectId::NONE }
    }

    #[inline]
    pub fn fill(&mut self, slot: usize, value: i32) {
        if let Some(slot) = self.slots.get_mut(slot) {
            *slot = value;
        }
    }
}

impl Span {
    #[inline]
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u8, end: end as u8 }
    }

    /// Reads a value of the rule language.
    pub fn of(value: i32) -> Self {
        Self { start: value as u8, end: (value >> 8) as u8 }
    }

    pub fn value(self) -> i32 {
        i32::from(self.start) | i32::from(self.end) << 8
    }

    #[inline]
    pub fn cut<T>(self, whole: &[T]) -> &[T] {
        whole.get(self.start.into()..self.end.into()).or_rarely(&[])
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.start >= self.end
    }
}

impl<'a, W: Tables> Engine<'a, W> {
    #[inline]
    pub fn new(state: State<'a, W>, host: &'a mut dyn Host, text: &'a [u8]) -> Self {
        Self {
            world: state.world,
            state,
            host,
            text,
            printer: Printer::default(),
            act: Act::event(ObjectId::PLAYER),
            depth: 0,
            laps: 0,
            alias: Alias::default(),
            flow: Flow::Go,
        }
    }

    /// Works on another line, as if it had been typed.
    #[inline(never)]
    pub fn with_text(&mut self, text: &[u8], work: &mut dyn FnMut(&mut Engine<W>)) {
        let Self { world, printer, act, depth, laps, alias, .. } = *self;
        let (state, host, flow) = (self.state.lend(), &mut *self.host, Flow::Go);
        let mut inner = Engine { world, state, host, text, printer, act, depth, laps, alias, flow };
        work(&mut inner);
        (self.printer, self.depth, self.laps, self.flow) =
            (inner.printer, inner.depth, inner.laps, inner.flow);
    }

    /// Says a message whose `T` is this text, and whose `N` is this number.
    pub fn quote(&mut self, message: Message, number: Option<i32>, text: &[u8]) {
        let span = Span::new(0, text.len()).value();
        self.with_text(text, &mut |engine| engine.say(message, number.unwrap_or(span), span));
    }
}
