//! Typed indices into a world's tables.

use super::Offset;

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident($raw:ty);)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub $raw);

        impl $name {
            #[inline]
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
    /// A room or a thing. Rooms follow the player, and things follow the rooms, in file order.
    ObjectId(u16);
    /// A word of the vocabulary. Words that start a pattern come first, the shortest first.
    WordId(u16);
    /// What a command does, whatever its wording.
    ActionId(u16);
    /// One wording of an action, whatever its first word.
    PatternId(u16);
    /// A rule. Rules are numbered by phase, then in file order.
    RuleId(u16);
    /// What a keyword trigger leads to.
    DeedId(u16);
    /// A 32-bit variable.
    VarId(Offset);
    /// Where a rule or a text starts in the world's code.
    Code(Offset);
    /// One of the twelve directions, counted from 1.
    Direction(u8);
}

impl ObjectId {
    /// Nothing; as a place, offstage.
    pub const NONE: Self = Self(0);
    pub const PLAYER: Self = Self(1);
    pub const FIRST_ROOM: Self = Self(2);
    /// The place of a door or a backdrop: every room that lists it as shared.
    pub const SHARED: Self = Self(u16::MAX);

    #[inline]
    pub const fn is_some(self) -> bool {
        self.0 != 0
    }

    /// Its place among the rooms. Anything else is past the last.
    #[inline]
    pub(crate) const fn as_room(self) -> usize {
        self.0.wrapping_sub(Self::FIRST_ROOM.0) as usize
    }

    /// Reads a value of the rule language.
    #[inline]
    pub(crate) const fn of(value: i32) -> Self {
        Self(value as u16)
    }

    #[inline]
    pub const fn value(self) -> i32 {
        self.0 as i32
    }
}

impl WordId {
    /// A word that the world does not know. Patterns that start with a slot are filed under it.
    pub const UNKNOWN: Self = Self(0);

    #[inline]
    pub const fn bit(self) -> u16 {
        1 << (self.0 % 16)
    }
}

impl ActionId {
    pub const ANY: Self = Self(u16::MAX);
    /// No action: the rule waits for an arrival, a departure, the start or a turn's end.
    pub const EVENT: Self = Self(u16::MAX - 1);
}

impl Code {
    /// Does nothing, and gives 0.
    pub const NONE: Self = Self(0);

    /// Reads a value of the rule language.
    #[inline]
    pub const fn of(value: i32) -> Self {
        Self(value as Offset)
    }

    #[inline]
    pub const fn value(self) -> i32 {
        self.0 as i32
    }

    #[inline]
    pub const fn is_some(self) -> bool {
        self.0 != 0
    }
}
