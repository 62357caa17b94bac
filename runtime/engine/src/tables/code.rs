//! The instructions that rules and texts compile to.
//!
//! The machine works on a frame of values, one of which holds the last instruction's result. An
//! instruction is a byte, then a byte for each argument, then perhaps a byte of operand. An argument
//! is a place in the frame or, from [`PLACES`] up, a small number.

/// How many local and temporary values a rule can hold at once.
pub const LOCALS: usize = 16;
/// After those, the frame has copies of the actor, the action and each slot, and then the result.
pub const ACTOR_PLACE: usize = LOCALS;
pub const ACTION_PLACE: usize = ACTOR_PLACE + 1;
pub const SLOT_PLACES: usize = ACTION_PLACE + 1;
pub const RESULT_PLACE: usize = SLOT_PLACES + super::SLOTS;
pub const PLACES: usize = RESULT_PLACE + 1;
/// How many arguments a call can have.
pub const ARGUMENTS: usize = 4;
/// The code ends in this many spare bytes, so that any instruction is fetched in one read.
pub const LONGEST_INSTRUCTION: usize = 2 + ARGUMENTS;

/// What packed text is read with.
#[derive(Clone, Copy, Debug, Default)]
pub struct Packing {
    /// How many symbols have a code of each length, from 1 bit up.
    pub counts: &'static [u16],
    /// Three bytes for each: the 12-bit indices of its halves, or a byte and [`LEAF`].
    pub symbols: &'static [u8],
}

pub const LEAF: u16 = 0xFFF;
/// How deep pairs can lie within pairs.
pub const DEEPEST_PAIR: usize = 8;

macro_rules! ops {
    ($($(#[$doc:meta])* $name:ident($($argument:ident),*) $($operand:ident)?,)*) => {
        /// An instruction.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Op {
            $($(#[$doc])* $name,)*
        }

        impl Op {
            #[inline(always)]
            pub const fn decode(byte: u8) -> Option<Self> {
                #[allow(non_upper_case_globals)]
                mod bytes {
                    $(pub const $name: u8 = super::Op::$name as u8;)*
                }
                match byte {
                    $(bytes::$name => Some(Self::$name),)*
                    _ => None,
                }
            }

            pub const fn arguments(self) -> usize {
                match self {
                    $(Self::$name => <[&str]>::len(&[$(stringify!($argument)),*]),)*
                }
            }

            /// How many bytes it takes, with its arguments and its operand.
            #[inline(always)]
            pub const fn size(self) -> usize {
                const SIZES: &[u8] = &[$(
                    1 + <[&str]>::len(&[$(stringify!($argument),)* $(stringify!($operand))?]) as u8,
                )*];
                SIZES[self as usize] as usize
            }
        }
    };
}

ops! {
    /// Gives the last result.
    Return(),
    Give(value),
    /// Supplies a higher byte of the next instruction's operand.
    Extend() byte,
    /// Distances count from the end of the jump.
    Jump() distance,
    JumpBack() distance,
    /// These two test the last result.
    JumpIf() distance,
    JumpUnless() distance,
    JumpIfEqual(left, right) distance,
    JumpUnlessEqual(left, right) distance,
    JumpIfFlag(object, bit) distance,
    JumpUnlessFlag(object, bit) distance,
    JumpIfTrait(object, bit) distance,
    JumpUnlessTrait(object, bit) distance,
    /// Runs one of the world's routines, whose frame starts with the arguments.
    Call(first) routine,
    CallWithMore(first, second, third, fourth) routine,
    Run(address),
    /// Calls a [`Service`](super::Service).
    Serve(first, second) service,
    ServeWithMore(first, second, third, fourth) service,
    /// Calls one of the author's Rust functions.
    Native(first, second, third, fourth) function,

    Number() number,
    Load(value),
    /// Keeps the last result.
    Store() place,
    SetSlot(value) slot,
    Var() var,
    SetVar(value) var,
    Property(owner) property,
    SetProperty(owner, value) property,
    /// One of the engine's own cells.
    Cell() cell,
    /// The room in which the action began.
    Origin(),
    /// Whether the action is one of several from a list.
    InList(),

    Not(value),
    Equal(left, right),
    Less(left, right),
    Greater(left, right),
    Add(left, right),
    Subtract(left, right),
    Multiply(left, right),

    Flag(object) bit,
    SetFlag(object, value) bit,
    Trait(object) bit,
    InSet(object) set,
    Holder(object),
    RoomOf(object),
    Holds(holder, object),
    Has(holder, object),
    Key(lock),
    Fits(holder, object),
    Amount(heap),
    MoveTo(object, holder),
    Sees(viewer, object),
    Reaches(actor, object),
    Obstacle(actor, object),
    Horizon(viewer),
    Lit(viewer),
    /// The next thing in a holder after a given one, whatever has moved since.
    NextInside(holder, previous),

    Beyond(room, direction),
    DoorAt(room, direction),
    Passable(room, direction),
    SayBarred(room, direction),
    WayTo(room, goal),

    /// Starts an action, and gives whether it succeeded.
    Act(actor, first, second, third) action,
    /// The same without the success line. If it fails, so does the current action.
    ActFirst(actor, first, second, third) action,
    /// The same in place of the current action.
    ActInstead(actor, first, second, third) action,
    Refuse(),
    /// Ends the action early, as a success.
    Finish(),
    /// Describes a change of room or light now, not at the end of the action.
    Settle(),
    End(ending),
    Quit(),

    /// Prints the bytes that follow it.
    Print() length,
    /// Prints, then returns.
    PrintLast() length,
    /// The same two for packed text.
    Unpack() length,
    UnpackLast() length,
    Space(),
    EndLine(),
    Paragraph(),
    Capital(),
    Style() style,
    PrintDigits(number),
    PrintTyped(span),
    PrintDirection(direction),
    PrintName(object),
    PrintThe(object),
    /// [`Self::Capital`] and [`Self::PrintThe`] in one.
    PrintSubject(object),
    PrintA(object),
    /// The address of an object's description.
    TextOf(object),
    InsideOf(object),
    /// Prints what lies in a holder, or what it wears.
    PrintList(holder) worn,
    /// 0 if that list is empty, 1 if it is singular, or else more.
    Listed(holder) worn,
    /// Prints a sentence for this holder and each in sight within it. Gives whether there was any.
    TellContents(holder),

    /// These three are never run, since the frame has their values.
    Actor(),
    Action(),
    Slot() slot,
}
