//! What each instruction does.

use super::frame::{Cursor, Frame};
use super::services::serve;
use crate::SHORT_CUTS;
use crate::engine::{Act, Engine, Flow, Outcome, Span};
use crate::fallback::Fallback;
use crate::state::Barrier;
use crate::tables::layout::Cell;
use crate::tables::{
    ARGUMENTS, ActionId, Code, Direction, Exit, Flags, LONGEST_INSTRUCTION, ObjectId, Op, PLACES,
    SLOT_PLACES, Tables, Traits, VarId,
};
use crate::text::Hold;

/// For [`Engine::step_through`], when the instruction is not known until it is read.
pub(super) const UNKNOWN: u8 = u8::MAX;

const fn may_be<W: Tables>(known: u8, op: Op) -> bool {
    W::MAY_USE.op(op) && (known == UNKNOWN || known == op as u8)
}

impl<W: Tables> Engine<'_, W> {
    /// Runs one instruction, and says whether the code goes on.
    #[inline(always)]
    pub(super) fn step_through<const KNOWN: u8>(
        &mut self,
        frame: &mut Frame,
        Cursor { at, high }: &mut Cursor,
    ) -> bool {
        let world = self.world;
        let Some([op, bytes @ ..]) =
            world.code.get(*at..).and_then(<[_]>::first_chunk::<LONGEST_INSTRUCTION>)
        else {
            return false;
        };
        let Some(op) = Op::decode(*op) else { return false };
        // It is smaller to decode once for all, and quicker to decode only what is used.
        let decoded = [frame.get(bytes[0]), frame.get(bytes[1])];
        if !SHORT_CUTS {
            *at += op.size();
        }
        macro_rules! value {
            ($nth:literal) => {
                if SHORT_CUTS { frame.get(bytes[$nth]) } else { decoded[$nth] }
            };
        }
        macro_rules! object {
            ($nth:literal) => {
                ObjectId::of(value!($nth))
            };
        }
        // Most operands are too small ever to be extended.
        macro_rules! operand {
            (after $arguments:literal) => {
                core::mem::take(high) | usize::from(bytes[$arguments])
            };
        }
        macro_rules! jump_if {
            ($holds:expr, after $arguments:literal) => {{
                let distance = operand!(after $arguments);
                if $holds {
                    *at += distance;
                }
            }};
        }
        // These run other code, which may end the action.
        macro_rules! nested {
            ($run:expr) => {{
                frame.give($run);
                if self.act.stop.is_some() {
                    return false;
                }
            }};
        }
        // An instruction that a baked world lacks must not bring in what it calls.
        macro_rules! dispatch {
            ($($first:ident $(| $other:ident)* => $body:expr,)*) => {
                match op {
                    $(Op::$first $(| Op::$other)*
                        if const { may_be::<W>(KNOWN, Op::$first) $(|| may_be::<W>(KNOWN, Op::$other))* } =>
                    {
                        if SHORT_CUTS {
                            *at += const { Op::$first.size() };
                        }
                        $body
                    })*
                    _ => return false,
                }
            };
        }
        let flag = |engine: &Self, object, bit: u8| {
            engine.state.flags(object).bits() >> (bit % 16) & 1 != 0
        };
        let bit = bytes[1].wrapping_sub(PLACES as u8);
        dispatch! {
            Give => {
                frame.give(value!(0));
                return false;
            },
            Extend => *high = operand!(after 0) << 8,
            Jump => jump_if!(true, after 0),
            JumpBack => {
                if !self.count_lap() {
                    return false;
                }
                *at = at.wrapping_sub(operand!(after 0));
            },
            JumpIf => jump_if!(frame.result() != 0, after 0),
            JumpUnless => jump_if!(frame.result() == 0, after 0),
            JumpIfEqual => jump_if!(value!(0) == value!(1), after 2),
            JumpUnlessEqual => jump_if!(value!(0) != value!(1), after 2),
            JumpIfFlag => jump_if!(flag(self, object!(0), bit), after 2),
            JumpUnlessFlag => jump_if!(!flag(self, object!(0), bit), after 2),
            JumpIfTrait => jump_if!(self.has_trait(object!(0), bit), after 2),
            JumpUnlessTrait => jump_if!(!self.has_trait(object!(0), bit), after 2),
            Call => nested!(self.call(world.routine(operand!(after 1)), &[value!(0), 0, 0, 0])),
            CallWithMore => nested!(self.call(world.routine(operand!(after 4)), &frame.four(bytes))),
            Run => nested!(self.run(Code::of(value!(0)))),
            Serve => frame.give(serve(self, bytes[2], &[value!(0), value!(1), 0, 0])),
            ServeWithMore => frame.give(serve(self, bytes[4], &frame.four(bytes))),
            Native => frame.give(self.call_native(operand!(after 4), frame.four(bytes))),

            Number => frame.give(operand!(after 0) as i32),
            Load => frame.give(value!(0)),
            Store => frame.set(bytes[0].into(), frame.result()),
            SetSlot => {
                self.act.fill(bytes[1].into(), value!(0));
                frame.set(SLOT_PLACES + usize::from(bytes[1]), value!(0));
            },
            Var => frame.give(self.state.var(VarId(operand!(after 0) as _))),
            SetVar => self.state.set_var(VarId(operand!(after 1) as _), value!(0)),
            Property => {
                let var = world.property(operand!(after 1), object!(0));
                frame.give(var.map_or(0, |var| self.state.var(var)));
            },
            SetProperty => {
                if let Some(var) = world.property(operand!(after 2), object!(0)) {
                    self.state.set_var(var, value!(1));
                }
            },
            Cell => frame.give(self.state.get(bytes[0].into())),
            Origin => frame.give(self.act.origin),
            InList => frame.give(self.act.in_list),

            Not => frame.give(value!(0) == 0),
            Equal => frame.give(value!(0) == value!(1)),
            Less => frame.give(value!(0) < value!(1)),
            Greater => frame.give(value!(0) > value!(1)),
            Add => frame.give(value!(0).saturating_add(value!(1))),
            Subtract => frame.give(value!(0).saturating_sub(value!(1))),
            Multiply => frame.give(value!(0).saturating_mul(value!(1))),

            Flag => frame.give(flag(self, object!(0), bytes[1])),
            SetFlag => {
                let flag = Flags::from_bits_retain(1 << (bytes[2] % 16));
                self.state.set_flag(object!(0), flag, value!(1) != 0);
            },
            Trait => frame.give(self.has_trait(object!(0), bytes[1])),
            InSet => {
                let set = world.sets.get(operand!(after 1));
                frame.give(set.binary_search(&world.original(object!(0))).is_ok());
            },
            Holder => frame.give(self.state.holder(object!(0))),
            RoomOf => frame.give(self.state.room_of(object!(0))),
            Holds => frame.give(self.state.holds(object!(0), object!(1))),
            Has => frame.give(self.state.has(object!(0), object!(1))),
            Key => frame.give(world.detail(object!(0)).key),
            Fits => frame.give(self.state.overloaded_by(object!(0), object!(1))),
            Amount => frame.give(self.state.amount(object!(0))),
            MoveTo => frame.give(self.move_to(object!(0), object!(1))),
            Sees => frame.give(self.sees(object!(0), object!(1))),
            Reaches => frame.give(self.state.reaches(object!(0), object!(1))),
            Obstacle => frame.give(self.state.obstacle(object!(0), object!(1), Barrier::REACH)),
            Horizon => frame.give(self.view_of(object!(0)).horizon),
            Lit => frame.give(self.view_of(object!(0)).lit),
            NextInside => frame.give(self.state.next_inside(object!(0), object!(1))),

            Beyond | DoorAt | Passable | SayBarred => {
                let exit = world.exit(object!(0), Direction(value!(1) as u8));
                frame.give(exit.map_or(0, |exit| self.ask_exit(exit, op)));
            },
            WayTo => frame.give(world.way_to(object!(0), object!(1)).0),

            Act | ActFirst | ActInstead => {
                let action = ActionId(operand!(after 4) as u16);
                nested!(self.start_action(op, action, frame.four(bytes)));
            },
            Refuse | Finish => {
                self.act.stop = Some(if op == Op::Finish { Outcome::Done } else { Outcome::Failed });
                return false;
            },
            Settle => self.settle(),
            End => {
                self.state.set(Cell::Ending as usize, value!(0) as u16);
                self.printer.hold -= Hold::WITNESSED;
                self.flow = Flow::Ended;
            },
            Quit => self.flow = Flow::Quit,

            Print | PrintLast | Unpack | UnpackLast => {
                let end = *at + operand!(after 0);
                let text = world.code.get(core::mem::replace(at, end)..end).or_rarely(&[]);
                let may_unpack = const { W::MAY_USE.op(Op::Unpack) || W::MAY_USE.op(Op::UnpackLast) };
                if may_unpack && matches!(op, Op::Unpack | Op::UnpackLast) {
                    self.print_packed(text)
                } else {
                    self.print(text)
                }
                if matches!(op, Op::PrintLast | Op::UnpackLast) {
                    return false;
                }
            },
            Space => self.hold(Hold::SPACE),
            EndLine => self.end_line(),
            Paragraph => self.hold(Hold::PARAGRAPH),
            Capital => self.hold(Hold::CAPITAL),
            Style => self.set_style(bytes[0]),
            PrintDigits => self.print_digits(value!(0)),
            PrintTyped => self.print(Span::of(value!(0)).cut(self.text)),
            PrintDirection => self.print_direction(value!(0)),
            PrintName => self.print_name(object!(0)),
            PrintThe => self.print_the(object!(0)),
            PrintSubject => {
                self.hold(Hold::CAPITAL);
                self.print_the(object!(0));
            },
            PrintA => self.print_some(object!(0), self.state.amount(object!(0))),
            TextOf => frame.give(world.object(object!(0)).text.value()),
            InsideOf => frame.give(world.detail(object!(0)).inside.value()),
            PrintList => self.print_list(object!(0), bytes[1] != 0),
            Listed => {
                let listing = self.listing(object!(0), bytes[1] != 0);
                frame.give(self.number_listed(listing));
            },
            TellContents => frame.give(self.tell_contents(object!(0))),
        }
        true
    }

    #[cfg_attr(not(small), inline(always))]
    fn has_trait(&self, object: ObjectId, bit: u8) -> bool {
        match Traits::from_bits_retain(1 << (bit % 32)) {
            Traits::PLURAL if object == self.alias.object => self.alias.is_plural,
            one => self.world.object(object).traits.contains(one),
        }
    }

    #[inline(never)]
    fn call_native(&mut self, index: usize, arguments: [i32; ARGUMENTS]) -> i32 {
        let native = self.world.natives.get(index);
        let native = native.filter(|native| native.answers || !self.state.is_rehearsing());
        native.map_or(0, |native| (native.call)(arguments))
    }

    fn ask_exit(&mut self, exit: &Exit, question: Op) -> i32 {
        match question {
            Op::Beyond => exit.to.value(),
            Op::DoorAt => exit.door.value(),
            Op::Passable => (exit.to.is_some() && self.holds(exit.when)).into(),
            _ => {
                self.run(exit.barred);
                exit.barred.is_some().into()
            }
        }
    }

    #[inline(never)]
    fn start_action(&mut self, op: Op, action: ActionId, arguments: [i32; ARGUMENTS]) -> bool {
        let [actor, slots @ ..] = arguments;
        let mut act = Act::new(&self.world, action, ObjectId::of(actor), slots);
        act.quiet = op == Op::ActFirst || (op == Op::ActInstead && self.act.quiet);
        act.in_list = op == Op::ActInstead && self.act.in_list;
        act.ordered = self.act.ordered
            && act.actor == self.act.actor
            && self.state.is(act.actor, Flags::OBEDIENT);
        let outcome = self.perform(&act);
        let done = outcome == Outcome::Done;
        if op == Op::ActInstead || (op == Op::ActFirst && (!done || self.has_ended())) {
            self.act.stop = Some(outcome);
        }
        done
    }

    #[inline(never)]
    pub fn move_to(&mut self, object: ObjectId, to: ObjectId) -> bool {
        let moved = self.state.move_to(object, to);
        if self.world.is(object, Traits::PILE) {
            self.merge(object);
        }
        moved
    }
}
