//! Rooms and things, as the author wrote them.

use super::{Code, Direction, ObjectId, Offset, WordId};

bitflags::bitflags! {
    /// What never changes about an object.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Traits: u32 {
        const ROOM = 1;
        const DOOR = 1 << 1;
        const CONTAINER = 1 << 2;
        const SURFACE = 1 << 3;
        const PERSON = 1 << 4;
        const ENTERABLE = 1 << 5;
        const VEHICLE = 1 << 6;
        const OPENABLE = 1 << 7;
        const LOCKABLE = 1 << 8;
        const SWITCHABLE = 1 << 9;
        const WEARABLE = 1 << 10;
        const EDIBLE = 1 << 11;
        const PROPER = 1 << 12;
        const PLURAL = 1 << 13;
        const MASS = 1 << 14;
        const MALE = 1 << 15;
        const FEMALE = 1 << 16;
        /// Seen, but never in reach.
        const DISTANT = 1 << 17;
        /// Sight gets in and out even when it is not open.
        const PASSES_SIGHT = 1 << 18;
        const PASSES_REACH = 1 << 19;
        const HAS_PARTS = 1 << 20;
        /// One heap of a pile.
        const PILE = 1 << 21;
        /// Shares its name with another object.
        const TWIN = 1 << 22;
        /// One-line scenery: it has no id, so it is not saved and never moves.
        const NAMELESS = 1 << 23;
        /// May carry out an order, or has rules that answer one.
        const HEEDS = 1 << 24;
        /// Has a sentence of its own in room descriptions.
        const APPEARS = 1 << 25;
        /// One of its terms is a plural.
        const COUNTABLE = 1 << 26;
        /// A seat: it stands for another player.
        const GUEST = 1 << 27;
        /// Some rule is filed under it.
        const RULED = 1 << 28;
        /// Climbing it leads to another room.
        const STAIRWAY = 1 << 29;

        /// An animal, say: called "it", though "him" and "her" are understood.
        const NEUTER = Self::MALE.bits() | Self::FEMALE.bits();
        const HOLDER = Self::ROOM.bits() | Self::CONTAINER.bits() | Self::SURFACE.bits()
            | Self::PERSON.bits();
    }

    /// What play can change about an object. Saves store these bits, so they keep their values.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u16 {
        const OPEN = 1;
        const LOCKED = 1 << 1;
        const ON = 1 << 2;
        const WORN = 1 << 3;
        const LIGHT = 1 << 4;
        const FIXED = 1 << 5;
        const SCENERY = 1 << 6;
        const PART = 1 << 7;
        const OBEDIENT = 1 << 8;
        const VISITED = 1 << 9;
        const MOVED = 1 << 10;
    }
}

impl Flags {
    /// The flags that mean nothing without a trait.
    #[doc(hidden)]
    pub const NEEDS: [(Self, Traits); 4] = [
        (Self::OPEN, Traits::OPENABLE),
        (Self::LOCKED, Traits::LOCKABLE),
        (Self::ON, Traits::SWITCHABLE),
        (Self::WORN, Traits::WEARABLE),
    ];
}

/// A room or a thing.
#[derive(Clone, Copy, Debug)]
pub struct Object {
    /// It may have "the" before it, unless it is proper.
    pub name: Code,
    pub text: Code,
    pub traits: Traits,
    pub flags: Flags,
    pub start: ObjectId,
    /// An index into [`World::details`](super::World::details).
    pub detail: u16,
    /// The [`WordId::bit`] of each of its terms, so that most words are ruled out at a glance.
    pub initials: u16,
}

/// The facts that most objects have in common, stored once for all of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Detail {
    /// The indefinite article, with its space.
    pub article: Code,
    pub plural: Code,
    /// The description from inside an enclosure.
    pub inside: Code,
    /// Stands in for its place in a room's listing until it is moved.
    pub appears: Code,
    pub weight: u32,
    pub capacity: u32,
    pub key: ObjectId,
    pub brightness: Light,
    /// Shared by twins, and by the heaps of a pile.
    pub group: u16,
    pub pile: Pile,
}

/// A pile is a run of objects, its heaps. Each is in one place and has a count; 0 means unused.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pile {
    pub first: ObjectId,
    pub heaps: u16,
    /// How many heaps the piles before this one have.
    pub offset: u16,
}

/// The count of an endless supply.
pub const ENDLESS: i32 = i32::MAX;

/// How bright something is. The brightest source in sight decides; levels do not add up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Light {
    None,
    /// Shows itself, and nothing else.
    Glow,
    Dim,
    Full,
    Dazzling,
}

/// One way out of a room. A wall leads to nothing, and a path has no direction.
#[derive(Clone, Copy, Debug)]
pub struct Exit {
    pub direction: Direction,
    pub to: ObjectId,
    pub door: ObjectId,
    pub when: Code,
    pub barred: Code,
}

/// A word that names an object, above the four bits of its [`Role`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Term(pub Offset);

impl Term {
    pub const fn new(word: WordId, role: Role) -> Self {
        Self((word.0 as Offset) << 4 | role.bits() as Offset)
    }

    #[inline]
    pub const fn word(self) -> WordId {
        WordId((self.0 as usize >> 4) as u16)
    }

    #[inline]
    pub const fn role(self) -> Role {
        Role::from_bits_truncate(self.0 as u8)
    }
}

bitflags::bitflags! {
    /// What a word does in an object's name. None of these: it is like "of", and names nothing.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Role: u8 {
        const DESCRIBES = 1;
        const NOUN = 1 << 1;
        const PLURAL = 1 << 2;
        /// Part of the printed name, not only of a tag.
        const IN_NAME = 1 << 3;
    }
}

impl Object {
    pub const NONE: Self = Self {
        name: Code::NONE,
        text: Code::NONE,
        traits: Traits::empty(),
        flags: Flags::empty(),
        start: ObjectId::NONE,
        detail: 0,
        initials: 0,
    };
}

impl Detail {
    pub const NONE: Self = Self {
        article: Code::NONE,
        plural: Code::NONE,
        inside: Code::NONE,
        appears: Code::NONE,
        weight: 0,
        capacity: u32::MAX,
        key: ObjectId::NONE,
        brightness: Light::Full,
        group: 0,
        pile: Pile { first: ObjectId::NONE, heaps: 0, offset: 0 },
    };
}

impl Pile {
    pub(crate) fn heaps(self) -> impl Iterator<Item = ObjectId> {
        (self.first.0..self.first.0 + self.heaps).map(ObjectId)
    }
}
