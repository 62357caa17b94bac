//! The instructions that rules and texts compile to.
//!
//! The machine has an accumulator and a frame of [`FRAME`] values. An instruction takes its last
//! argument from the accumulator and leaves its result there. If it has more arguments, the byte
//! after it says where in the frame they start. Calls and actions keep all of theirs in the
//! frame. Then comes the operand, least byte first.

/// How many local and temporary values a rule can hold at once.
pub const FRAME: usize = 16;
/// After those, the frame has a copy of the actor and then of each slot.
pub const ACTOR_IN_FRAME: usize = FRAME;
/// How many arguments a call can have.
pub const ARGUMENTS: usize = 4;
pub const JUMP_IF_TRUE: u8 = 0x80;
/// The code ends in this many spare bytes, so that any instruction is fetched in one read.
pub const LONGEST_INSTRUCTION: usize = 5;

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
    ($($(#[$doc:meta])* $name:ident $(: $operand:literal)?,)*) => {
        /// An instruction.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Op {
            $($(#[$doc])* $name,)*
        }

        impl Op {
            #[inline(always)]
            pub(crate) const fn decode(byte: u8) -> Option<Self> {
                #[allow(non_upper_case_globals)]
                mod bytes {
                    $(pub const $name: u8 = super::Op::$name as u8;)*
                }
                match byte {
                    $(bytes::$name => Some(Self::$name),)*
                    _ => None,
                }
            }

            /// The size of its operand, in bytes.
            pub const fn operand_size(self) -> usize {
                match self {
                    $(Self::$name => 0 $(+ $operand)?,)*
                }
            }
        }
    };
}

ops! {
    Return,
    Jump: 2,
    JumpBack: 2,
    JumpIf: 2,
    JumpUnless: 2,
    /// These three test a value in the frame and jump, in one step. After the value's place, to
    /// which [`JUMP_IF_TRUE`] may be added, come a bit's number or a value, and the distance.
    JumpOnFlag: 3,
    JumpOnTrait: 3,
    JumpOnEqual: 3,
    /// Runs other code, whose frame starts with the arguments.
    Call: 3,
    /// Runs the code whose address is the argument.
    Run,
    /// Calls a [`Service`](super::Service), with up to four arguments.
    Routine: 1,
    /// Calls one of the author's Rust functions, with up to four arguments.
    Native: 1,

    Byte: 1,
    Short: 2,
    Number: 4,
    Load: 1,
    Store: 1,
    Slot: 1,
    SetSlot: 1,
    Var: 3,
    SetVar: 3,
    Property: 2,
    SetProperty: 2,
    /// One of the engine's own cells.
    Cell: 1,
    Actor,
    Action,
    /// The room in which the action began.
    Origin,
    /// Whether the action is one of several from a list.
    InList,

    Not,
    Equal,
    /// Compares with the operand, which spares a trip through the frame.
    EqualTo: 2,
    Less,
    Greater,
    Add,
    Subtract,
    Multiply,

    Flag: 1,
    SetFlag: 1,
    Trait: 1,
    InSet: 2,
    Holder,
    RoomOf,
    Holds,
    Has,
    Key,
    Fits,
    Amount,
    MoveTo,
    Sees,
    Reaches,
    Obstacle,
    Horizon,
    Lit,
    /// The next thing in a holder after a given one, whatever has moved since.
    NextInside,

    Beyond,
    DoorAt,
    Passable,
    SayBarred,
    WayTo,

    /// Starts an action: the actor, then its slots. Gives whether it succeeded.
    Act: 2,
    /// The same without the success line. If it fails, so does the current action.
    ActFirst: 2,
    /// The same in place of the current action.
    ActInstead: 2,
    Refuse,
    /// Ends the action early, as a success.
    Finish,
    /// Describes a change of room or light now, not at the end of the action.
    Settle,
    End,
    Quit,

    /// Prints as many of the following bytes as its operand says.
    Print: 1,
    /// Prints, then returns.
    PrintLast: 1,
    /// The same two for packed text.
    Unpack: 1,
    UnpackLast: 1,
    Space,
    EndLine,
    Paragraph,
    Capital,
    Style: 1,
    PrintDigits,
    PrintTyped,
    PrintDirection,
    PrintName,
    PrintThe,
    PrintA,
    /// The address of an object's description.
    TextOf,
    InsideOf,
    /// Prints what lies in a holder, or with operand 1 what it wears.
    PrintList: 1,
    /// 0 if that list is empty, 1 if it is singular, or else more.
    Listed: 1,
    /// Prints a sentence for this holder and each in sight within it. Gives whether there was any.
    TellContents,
}
