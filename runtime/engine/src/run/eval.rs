//! The evaluator for rules and texts.

use crate::SHORT_CUTS;
use crate::engine::{Act, Engine, Flow, Outcome, Span};
use crate::fallback::Fallback;
use crate::state::Barrier;
use crate::state::layout::Cell;
use crate::tables::{
    ACTOR_IN_FRAME, ARGUMENTS, ActionId, Code, Direction, Exit, Flags, JUMP_IF_TRUE,
    LONGEST_INSTRUCTION, Message, ObjectId, Op, SLOTS, Tables, Traits, VarId,
};
use crate::text::Hold;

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
    fn call(&mut self, start: Code, arguments: &[i32; ARGUMENTS]) -> i32 {
        match self.world.code.get(start.index()..) {
            // Much code is only a text.
            Some([op, length, text @ ..]) if SHORT_CUTS && *op == Op::PrintLast as u8 => {
                self.print(text.get(..usize::from(*length)).or_rarely(&[]));
                0
            }
            code => self.evaluate(code.or_rarely(&[]), arguments),
        }
    }

    #[inline(never)]
    fn evaluate(&mut self, mut rest: &'static [u8], arguments: &[i32; ARGUMENTS]) -> i32 {
        if self.depth >= DEEPEST || (cfg!(target_os = "none") && self.host.is_stack_low()) {
            self.depth = STUCK;
            return 0;
        }
        self.depth += 1;
        let world = self.world;
        let mut frame = Frame([0; _]);
        frame.start(arguments, &self.act);
        let mut value = 0;
        while let Some([op, a, b, c, d]) = rest.first_chunk::<LONGEST_INSTRUCTION>()
            && let Some(op) = Op::decode(*op)
        {
            // Each of these reads an operand and steps past it.
            macro_rules! operand {
                (byte) => {
                    operand!(1, *a)
                };
                (short) => {
                    operand!(2, u16::from_le_bytes([*a, *b]))
                };
                (var) => {
                    operand!(3, VarId(u32::from_le_bytes([*a, *b, *c, 0])))
                };
                (left) => {
                    operand!(1, frame.get(*a))
                };
                (thing) => {
                    ObjectId::of(operand!(left))
                };
                (arguments $size:literal) => {
                    operand!(1 + $size, frame.arguments(*a))
                };
                ($size:expr, $read:expr) => {{
                    rest = rest.get($size..).or_rarely(&[]);
                    $read
                }};
            }
            macro_rules! jump_on {
                (|$tested:ident| $holds:expr) => {{
                    let $tested = operand!(4, frame.get(*a & !JUMP_IF_TRUE));
                    let holds: bool = $holds;
                    if holds == (*a & JUMP_IF_TRUE != 0) {
                        operand!(usize::from(u16::from_le_bytes([*c, *d])), ());
                    }
                }};
            }
            // An instruction that a baked world lacks must not bring in what it calls.
            macro_rules! uses {
                ($($op:ident),*) => { const { $(W::MAY_USE.op(Op::$op))||* } };
            }
            // These run other code, which may end the action.
            macro_rules! nested {
                ($run:expr) => {{
                    value = $run;
                    if self.act.stop.is_some() {
                        break;
                    }
                }};
            }
            operand!(1, ());
            let object = ObjectId::of(value);
            match op {
                Op::Return => break,
                Op::JumpIf if value == 0 => operand!(2, ()),
                Op::JumpUnless if value != 0 => operand!(2, ()),
                Op::Jump | Op::JumpIf | Op::JumpUnless => {
                    let distance = usize::from(operand!(short));
                    operand!(distance, ());
                }
                Op::JumpOnFlag if uses!(JumpOnFlag) => {
                    jump_on!(|tested| self.state.flags(ObjectId::of(tested)).bits() >> (*b % 16)
                        & 1
                        != 0)
                }
                Op::JumpOnTrait if uses!(JumpOnTrait) => {
                    jump_on!(|tested| world.object(ObjectId::of(tested)).traits.bits() >> (*b % 32)
                        & 1
                        != 0)
                }
                Op::JumpOnEqual => jump_on!(|tested| tested == i32::from(*b)),
                Op::JumpBack if uses!(JumpBack) && self.laps == MOST_LAPS => {
                    self.depth = STUCK;
                    break;
                }
                Op::JumpBack if uses!(JumpBack) => {
                    self.laps += 1;
                    let back = rest.len() + usize::from(u16::from_le_bytes([*a, *b]));
                    rest = world.code.get(world.code.len().wrapping_sub(back)..).or_rarely(&[]);
                }
                Op::Call if uses!(Call) => {
                    let callee = Code(u32::from_le_bytes([*b, *c, *d, 0]));
                    nested!(self.call(callee, &operand!(arguments 3)));
                }
                Op::Run if uses!(Run) => nested!(self.run(Code(value as u32))),
                Op::Routine if uses!(Routine) => {
                    value = super::services::serve(self, *b, operand!(arguments 1))
                }
                Op::Native if uses!(Native) => value = self.call_native(*b, operand!(arguments 1)),

                Op::Byte => value = operand!(byte).into(),
                Op::Short => value = operand!(short).into(),
                Op::Number => value = operand!(4, i32::from_le_bytes([*a, *b, *c, *d])),
                Op::Load => value = operand!(left),
                Op::Store => frame.set(operand!(byte).into(), value),
                Op::Slot => value = self.act.slot(operand!(byte).into()),
                Op::SetSlot if uses!(SetSlot) => {
                    let slot = usize::from(operand!(byte));
                    self.act.fill(slot, value);
                    frame.set(ACTOR_IN_FRAME + 1 + slot, value);
                }
                Op::Var => value = self.state.var(operand!(var)),
                Op::SetVar if uses!(SetVar) => self.state.set_var(operand!(var), value),
                Op::Property if uses!(Property) => {
                    let var = world.property(operand!(short), object);
                    value = var.map_or(0, |var| self.state.var(var));
                }
                Op::SetProperty if uses!(SetProperty) => {
                    let (owner, property) =
                        (operand!(thing), operand!(2, u16::from_le_bytes([*b, *c])));
                    if let Some(var) = world.property(property, owner) {
                        self.state.set_var(var, value);
                    }
                }
                Op::Cell => value = self.state.get(operand!(byte).into()).into(),
                Op::Actor => value = self.act.actor.value(),
                Op::Action => value = self.act.action.0.into(),
                Op::Origin => value = self.act.origin.value(),
                Op::InList => value = self.act.in_list.into(),

                Op::Not => value = (value == 0).into(),
                Op::Equal => value = (operand!(left) == value).into(),
                Op::EqualTo => value = (value == operand!(short).into()).into(),
                Op::Less => value = (operand!(left) < value).into(),
                Op::Greater => value = (operand!(left) > value).into(),
                Op::Add if uses!(Add) => value = operand!(left).saturating_add(value),
                Op::Subtract if uses!(Subtract) => value = operand!(left).saturating_sub(value),
                Op::Multiply if uses!(Multiply) => value = operand!(left).saturating_mul(value),

                Op::Flag if uses!(Flag) => {
                    value = i32::from(self.state.flags(object).bits()) >> (operand!(byte) % 16) & 1
                }
                Op::SetFlag if uses!(SetFlag) => {
                    let (owner, flag) = (operand!(thing), operand!(1, 1 << (*b % 16)));
                    self.state.set_flag(owner, Flags::from_bits_retain(flag), value != 0);
                }
                Op::Trait if uses!(Trait) => {
                    value = (world.object(object).traits.bits() >> (operand!(byte) % 32) & 1) as i32
                }
                Op::InSet if uses!(InSet) => {
                    let set = world.set(operand!(short).into());
                    value = set.binary_search(&world.original(object)).is_ok().into();
                }
                Op::Holder if uses!(Holder) => value = self.state.holder(object).value(),
                Op::RoomOf if uses!(RoomOf) => value = self.state.room_of(object).value(),
                Op::Holds if uses!(Holds) => {
                    value = self.state.holds(operand!(thing), object).into()
                }
                Op::Has if uses!(Has) => value = self.state.has(operand!(thing), object).into(),
                Op::Key if uses!(Key) => value = world.detail(object).key.value(),
                Op::Fits if uses!(Fits) => {
                    value = self.state.overloaded_by(operand!(thing), object).value()
                }
                Op::Amount if uses!(Amount) => value = self.state.amount(object),
                Op::MoveTo if uses!(MoveTo) => value = self.move_to(operand!(thing), object).into(),
                Op::Sees if uses!(Sees) => value = self.sees(operand!(thing), object).into(),
                Op::Reaches if uses!(Reaches) => {
                    value = self.state.reaches(operand!(thing), object).into()
                }
                Op::Obstacle if uses!(Obstacle) => {
                    value = self.state.obstacle(operand!(thing), object, Barrier::REACH).value()
                }
                Op::Horizon if uses!(Horizon) => value = self.view_of(object).horizon.value(),
                Op::Lit if uses!(Lit) => value = self.view_of(object).lit.into(),
                Op::NextInside if uses!(NextInside) => {
                    value = self.state.next_inside(operand!(thing), object).value()
                }

                Op::Beyond | Op::DoorAt | Op::Passable | Op::SayBarred
                    if uses!(Passable, Beyond, DoorAt, SayBarred) =>
                {
                    let exit = world.room(operand!(thing)).exit(Direction(value as u8));
                    value = exit.map_or(0, |exit| self.ask_exit(exit, op));
                }
                Op::WayTo if uses!(WayTo) => {
                    let mut exits = world.room(operand!(thing)).exits.iter();
                    let way = exits
                        .find(|exit| object.is_some() && [exit.to, exit.door].contains(&object));
                    value = way.map_or(0, |exit| exit.direction.0.into());
                }

                Op::Act | Op::ActFirst | Op::ActInstead if uses!(Act, ActFirst, ActInstead) => {
                    let action = ActionId(u16::from_le_bytes([*b, *c]));
                    nested!(self.start_action(op, action, operand!(arguments 2)).into());
                }
                Op::Refuse | Op::Finish => {
                    self.act.stop =
                        Some(if op == Op::Finish { Outcome::Done } else { Outcome::Failed });
                    break;
                }
                Op::Settle if uses!(Settle) => self.settle(),
                Op::End => {
                    self.state.set(Cell::Ending as usize, value as u16);
                    self.printer.hold -= Hold::WITNESSED;
                    self.flow = Flow::Ended;
                }
                Op::Quit => self.flow = Flow::Quit,

                Op::Print | Op::PrintLast | Op::Unpack | Op::UnpackLast => {
                    let length = usize::from(operand!(byte));
                    let Some((text, after)) = rest.split_at_checked(length) else { break };
                    if uses!(Unpack, UnpackLast) && matches!(op, Op::Unpack | Op::UnpackLast) {
                        self.print_packed(text)
                    } else {
                        self.print(text)
                    }
                    if matches!(op, Op::PrintLast | Op::UnpackLast) {
                        break;
                    }
                    rest = after;
                }
                Op::Space => self.hold(Hold::SPACE),
                Op::EndLine => self.end_line(),
                Op::Paragraph => self.hold(Hold::PARAGRAPH),
                Op::Capital => self.hold(Hold::CAPITAL),
                Op::Style if uses!(Style) => self.set_style(operand!(byte)),
                Op::PrintDigits if uses!(PrintDigits) => self.print_digits(value),
                Op::PrintTyped => self.print(Span::of(value).cut(self.text)),
                Op::PrintDirection if uses!(PrintDirection) => self.print_direction(value),
                Op::PrintName if uses!(PrintName) => self.print_name(object),
                Op::PrintThe if uses!(PrintThe) => self.print_the(object),
                Op::PrintA if uses!(PrintA) => self.print_some(object, self.state.amount(object)),
                Op::TextOf if uses!(TextOf) => value = world.object(object).text.0 as i32,
                Op::InsideOf if uses!(InsideOf) => value = world.detail(object).inside.0 as i32,
                Op::PrintList if uses!(PrintList) => self.print_list(object, operand!(byte) != 0),
                Op::Listed if uses!(Listed) => {
                    let listing = self.listing(object, operand!(byte) != 0);
                    value = self.number_listed(listing);
                }
                Op::TellContents if uses!(TellContents) => {
                    value = self.tell_contents(object).into()
                }
                _ => {}
            }
        }
        self.depth -= 1;
        value
    }

    #[inline(never)]
    fn call_native(&mut self, index: u8, arguments: [i32; ARGUMENTS]) -> i32 {
        let native = self.world.natives.get(usize::from(index));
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

/// The values that one piece of code is working on.
struct Frame([i32; ACTOR_IN_FRAME + 1 + SLOTS]);

impl Frame {
    #[inline]
    fn start(&mut self, arguments: &[i32; ARGUMENTS], act: &Act) {
        self.0[..ARGUMENTS].copy_from_slice(arguments);
        self.0[ACTOR_IN_FRAME] = act.actor.value();
        self.0[ACTOR_IN_FRAME + 1..].copy_from_slice(&act.slots);
    }

    #[inline]
    fn get(&self, place: u8) -> i32 {
        self.0.get(usize::from(place)).copied().or_rarely(0)
    }

    #[inline]
    fn set(&mut self, place: usize, value: i32) {
        if let Some(place) = self.0.get_mut(place) {
            *place = value;
        }
    }

    #[inline]
    fn arguments(&self, first: u8) -> [i32; ARGUMENTS] {
        self.0.get(first.into()..).and_then(<[_]>::first_chunk).copied().or_rarely([0; _])
    }
}
