//! The evaluator for rules and texts.

use super::frame::{Cursor, Frame};
use super::step::UNKNOWN;
use crate::SHORT_CUTS;
use crate::engine::Engine;
use crate::fallback::Fallback;
use crate::tables::{ARGUMENTS, Call, Code, Machine, Message, Op, Tables};

/// How deep rules, actions and texts may run inside one another.
const DEEPEST: u8 = 24;
/// A depth that stays too deep while the calls unwind, so that nothing more starts.
const STUCK: u8 = 128;
/// How many times loops may go round for one line. Each is bounded, but they can nest.
const MOST_LAPS: u32 = 10_000_000;

impl<W: Tables> Engine<'_, W> {
    #[inline]
    pub fn run(&mut self, code: Code) -> i32 {
        if code.is_some() { self.call(code, &[0; ARGUMENTS]) } else { 0 }
    }

    /// Whether a condition holds. None always does.
    #[inline]
    pub fn holds(&mut self, condition: Code) -> bool {
        !condition.is_some() || self.run(condition) != 0
    }

    /// Runs code with these values in its slots.
    pub fn run_about(&mut self, code: Code, first: i32, second: i32) -> i32 {
        let outer = self.act;
        (self.act.slots, self.act.stop) = ([first, second, 0], None);
        let value = self.run(code);
        self.act = outer;
        value
    }

    #[inline]
    pub fn say(&mut self, message: Message, first: i32, second: i32) {
        self.run_about(self.world.message(message), first, second);
    }

    /// Tells the player if rules ran away with themselves, and lets code run again.
    #[inline]
    pub fn recover(&mut self) {
        if self.depth > DEEPEST {
            core::hint::cold_path();
            (self.depth, self.laps) = (0, 0);
            self.say(Message::TooDeep, 0, 0);
        }
    }

    #[cfg_attr(not(small), inline(always))]
    pub(super) fn call(&mut self, start: Code, arguments: &[i32; ARGUMENTS]) -> i32 {
        match self.world.code.get(start.index()..) {
            // Much code is only a text.
            Some([op, length, text @ ..]) if SHORT_CUTS && *op == Op::PrintLast as u8 => {
                self.print(text.get(..usize::from(*length)).or_rarely(&[]));
                0
            }
            _ => match W::unrolled(start) {
                Some(unrolled) => unrolled(Ready { engine: self, arguments }),
                None => self.evaluate(start.index(), arguments),
            },
        }
    }

    #[inline(never)]
    fn evaluate(&mut self, start: usize, arguments: &[i32; ARGUMENTS]) -> i32 {
        Ready { engine: self, arguments }.run(start, |Running { engine, frame, cursor }| {
            while engine.step_through::<UNKNOWN>(frame, cursor) {}
        })
    }

    /// Gives false if loops have gone round too often.
    #[inline]
    pub(super) fn count_lap(&mut self) -> bool {
        if self.laps == MOST_LAPS {
            self.depth = STUCK;
            return false;
        }
        self.laps += 1;
        true
    }
}

struct Ready<'c, 'a, W: Tables> {
    engine: &'c mut Engine<'a, W>,
    arguments: &'c [i32; ARGUMENTS],
}

struct Running<'c, 'a, W: Tables> {
    engine: &'c mut Engine<'a, W>,
    frame: Frame,
    cursor: Cursor,
}

impl<'c, 'a, W: Tables> Call for Ready<'c, 'a, W> {
    type Machine = Running<'c, 'a, W>;

    #[inline(always)]
    fn run(self, at: usize, steps: impl FnOnce(&mut Self::Machine)) -> i32 {
        let Self { engine, arguments } = self;
        if engine.depth >= DEEPEST || (cfg!(target_os = "none") && engine.host.is_stack_low()) {
            engine.depth = STUCK;
            return 0;
        }
        engine.depth += 1;
        let machine = &mut Running { engine, frame: Frame::new(), cursor: Cursor { at, high: 0 } };
        machine.frame.load(arguments, &machine.engine.act);
        steps(machine);
        machine.engine.depth -= 1;
        machine.frame.result()
    }
}

impl<W: Tables> Machine for Running<'_, '_, W> {
    #[inline(always)]
    fn step<const OP: u8>(&mut self, at: usize) -> bool {
        self.cursor.at != at || {
            self.cursor.at = at;
            self.engine.step_through::<OP>(&mut self.frame, &mut self.cursor)
        }
    }
}
