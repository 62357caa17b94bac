//! What "it", "him", "her" and "them" stand for.

use crate::engine::Engine;
use crate::tables::{Cell, ObjectId, Pronoun, Tables, Traits};

impl<W: Tables> Engine<'_, W> {
    pub fn antecedent(&self, pronoun: Pronoun) -> ObjectId {
        ObjectId(self.state.get(Cell::It as usize + pronoun as usize))
    }

    /// Makes a pronoun mean it.
    #[inline]
    pub fn notice(&mut self, object: ObjectId) {
        let traits = self.world.object(object).traits;
        let mut point = |cell: Cell, applies: bool| {
            if applies {
                self.state.jot(cell as usize, object.0);
            }
        };
        if !traits.intersects(
            Traits::PERSON
                | Traits::ROOM
                | Traits::PLURAL
                | Traits::PILE
                | Traits::MALE
                | Traits::FEMALE,
        ) {
            point(Cell::It, object.is_some());
        } else if object != ObjectId::PLAYER && !traits.contains(Traits::ROOM) {
            let gendered = traits.intersects(Traits::MALE | Traits::FEMALE);
            let unstated = traits.contains(Traits::PERSON) && !gendered;
            point(Cell::Him, unstated || traits.contains(Traits::MALE));
            point(Cell::Her, unstated || traits.contains(Traits::FEMALE));
            point(
                Cell::It,
                (!gendered || traits.contains(Traits::NEUTER)) && !traits.contains(Traits::PLURAL),
            );
            point(Cell::Them, unstated || traits.intersects(Traits::PLURAL | Traits::PILE));
        }
    }
}
