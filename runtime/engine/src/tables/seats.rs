//! The places that a shared world keeps for its players.

use super::{ObjectId, SavedVar, VarId};

/// The longest name of a player, in bytes.
pub const PLAYER_NAME: usize = 60;
/// How many bytes of others' speech can wait for a player.
pub const MAILBOX: usize = 1000;

/// Whoever is typing is [`ObjectId::PLAYER`]. Each of the others waits in a seat: a person who
/// stands where they stood and holds what they held.
#[derive(Debug)]
pub struct Seats {
    pub first: ObjectId,
    /// 0 in a solo game.
    pub count: u16,
    /// The player's properties, of which each seat has a copy.
    pub own: &'static [SavedVar],
    /// The other variables that could hold a player.
    pub references: &'static [VarId],
}

impl Seats {
    pub fn all(&self) -> impl Iterator<Item = ObjectId> + use<> {
        (self.first.0..self.first.0 + self.count).map(ObjectId)
    }
}
