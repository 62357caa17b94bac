//! The records that only a shared world has: one for each player.

use super::decode::{Pass, Reader};
use super::encode::Writer;
use super::{PLAYER, Verdict};
use crate::state::Name;
use crate::state::seats::{NOBODY, Shelf};
use crate::tables::{Cell, ObjectId, Tables, Traits};

impl<W: Tables> Writer<'_, W> {
    pub(crate) fn players(&mut self) {
        let (state, world) = (self.state, self.state.world);
        for (seat, _) in state.seat_keys().filter(|seat| seat.1 != 0) {
            let cell = |cell: Cell| state.get(state.shelf(seat, Shelf::Header).0 + cell as usize);
            self.bytes(&[PLAYER]);
            self.reference(seat);
            self.text(state.text_on(seat, Shelf::Name));
            let is_typing = seat == state.own_seat();
            self.bytes(&[is_typing.into(), cell(Cell::Lit) as u8, cell(Cell::Brief) as u8]);
            self.reference(ObjectId(cell(Cell::PreviousRoom)));
            let scene = world.scenes.get(usize::from(cell(Cell::Scene)).wrapping_sub(1));
            self.text(scene.map_or(&[], |scene| world.literal(scene.id)));
            let pieces = state.text_on(seat, Shelf::Mail).chunks(u8::MAX.into());
            pieces.chain([&[][..]]).for_each(|piece| self.text(piece));
            let values = (state.shelf(seat, Shelf::Vars).0..).step_by(2);
            for (own, value) in world.seats.own.iter().zip(values).filter(|_| !is_typing) {
                self.var(own, state.wide(value));
            }
            self.bytes(&[0]);
        }
    }
}

impl<W: Tables> Reader<'_, '_, W> {
    pub(crate) fn free_seats(&mut self) {
        let state = &mut self.engine.state;
        state.world.seats.all().for_each(|seat| state.jot(state.shelf(seat, Shelf::Key).0, 0));
        state.jot(Cell::Seat as usize, 0);
    }

    pub(crate) fn player(&mut self, pass: Pass) -> Result<(), Verdict> {
        let [for_name, room] = &mut [[0; _]; 2];
        let (world, seat, name) = (self.engine.world, self.reference()?, self.text(for_name)?);
        let [is_typing, lit, brief] = self.bytes()?;
        let (previous, scene) =
            (self.reference()?.filter(|&room| world.is_room(room)), self.text(room)?);
        let seat = seat.filter(|&seat| pass == Pass::Apply && world.is(seat, Traits::GUEST));
        if let Some(seat) = seat {
            let (state, name) = (&mut self.engine.state, Name::read(name).unwrap_or_default());
            state.reserve(seat, name.key(), name.as_bytes());
            let scene = world.scene_number(scene).unwrap_or(world.first_scene);
            for (cell, value) in [
                (Cell::Room, state.room_of(seat).0),
                (Cell::PreviousRoom, previous.unwrap_or_default().0),
                (Cell::Lit, lit.into()),
                (Cell::Brief, brief.into()),
                (Cell::Scene, scene),
            ] {
                state.jot(state.shelf(seat, Shelf::Header).0 + cell as usize, value);
            }
            if is_typing != 0 || !state.own_seat().is_some() {
                state.jot(Cell::Seat as usize, if is_typing != 0 { seat.0 } else { NOBODY.0 });
            }
        } else if pass == Pass::Apply {
            self.engine.not_carried(name);
        }
        while let piece = self.text(room)?
            && !piece.is_empty()
        {
            seat.map(|seat| self.engine.state.edit_text(seat, Shelf::Mail, 0, piece));
        }
        while let [tag @ 1..=u8::MAX] = self.bytes()? {
            let name = self.text(room)?;
            let read = self.read_var(tag, name)?;
            if let Some((seat, (var, value))) = seat.zip(read)
                && let Some(nth) = world.seats.own.iter().position(|own| own.var == var)
            {
                let state = &mut self.engine.state;
                state.jot_wide(state.shelf(seat, Shelf::Vars).0 + 2 * nth, value);
            }
        }
        Ok(())
    }
}
