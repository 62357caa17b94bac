//! Reads a save into a world that may have been edited since.

use super::{
    BOOL, CHECKSUM, MAGIC, NUMBER, OBJECT, PLAYER, REFERENCE, SCENE, SHARED, STORY, VARIANT,
    VERSION, Verdict, WORD,
};
use crate::engine::Engine;
use crate::state::seats::NOBODY;
use crate::tables::{Cell, Extras, Flags, Message, ObjectId, Tables, Traits, VarId, VarKind};

/// Room for a text. Callers lend it, since returning one would copy it up the stack.
pub(super) type Text = [u8; 255];

/// The save is read three times, since there is nowhere to keep it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pass {
    /// Changes nothing, so that a bad save leaves the game alone.
    Check,
    /// Takes each thing that has moved out of its starting place, so that no false ring is seen.
    Lift,
    Apply,
}

pub(crate) struct Reader<'e, 'a, W: Tables> {
    pub(super) engine: &'e mut Engine<'a, W>,
    offset: usize,
    /// Where the checksum starts.
    end: usize,
}

impl<W: Tables> Engine<'_, W> {
    #[inline(never)]
    pub fn restore(&mut self, name: &[u8]) -> Verdict {
        let Some(saves) = self.host.saves() else { return Verdict::NoStorage };
        let Ok(length) = saves.open(name) else { return Verdict::Failed };
        let mut reader = Reader { engine: self, offset: 0, end: length.saturating_sub(4) };
        reader.restore().err().unwrap_or(Verdict::Done)
    }

    pub(super) fn not_carried(&mut self, name: &[u8]) {
        self.quote(Message::NotCarried, None, name);
    }

    /// Puts it where the save says or, if that cannot be, where the author does.
    fn place_saved(&mut self, object: ObjectId, saved: Option<ObjectId>) -> bool {
        let (world, start) = (self.world, self.world.object(self.world.original(object)).start);
        let is_sound = |&place: &ObjectId| match place {
            ObjectId::NONE => true,
            _ if world.is_room(object) => false,
            ObjectId::SHARED => start == ObjectId::SHARED,
            _ => {
                let can_hold = world.is(place, Traits::HOLDER | Traits::HAS_PARTS);
                can_hold && place != object && !self.state.has(object, place)
            }
        };
        let saved = saved.filter(is_sound);
        let first_room = self.state.room_of(world.object(ObjectId::PLAYER).start);
        let fallback = [start, first_room].into_iter().find(is_sound);
        self.state.set_place(object, saved.or(fallback).unwrap_or_default());
        saved.is_some()
    }
}

impl<W: Tables> Reader<'_, '_, W> {
    fn restore(&mut self) -> Result<(), Verdict> {
        self.verify()?;
        let records = self.offset;
        for pass in [Pass::Check, Pass::Lift, Pass::Apply] {
            if pass == Pass::Lift {
                self.engine.state.mark();
                self.engine.state.reset();
                if self.engine.world.has(Extras::COMPANY) {
                    self.free_seats();
                }
            }
            self.offset = records;
            while self.offset < self.end {
                self.record(pass)?;
            }
        }
        let engine = &mut *self.engine;
        let is_played = engine.state.own_seat() != NOBODY && !engine.world.rooms.is_empty();
        if is_played && !engine.state.room_of(ObjectId::PLAYER).is_some() {
            engine.return_to_start();
            if !engine.world.has(Extras::COMPANY) {
                engine.not_carried(engine.world.id_of(ObjectId::PLAYER));
            }
        }
        let (room, lit) = (engine.state.room_of(ObjectId::PLAYER), engine.view().lit);
        engine.state.set(Cell::Room as usize, room.0);
        engine.state.set(Cell::Lit as usize, lit.into());
        for cell in [Cell::It, Cell::Him, Cell::Her, Cell::Them, Cell::Unsaved] {
            engine.state.jot(cell as usize, 0);
        }
        Ok(())
    }

    #[inline(never)]
    fn verify(&mut self) -> Result<(), Verdict> {
        let (mut digest, mut chunk) = (CHECKSUM.digest(), [0; 64]);
        while self.offset < self.end {
            let chunk =
                chunk.get_mut(..(self.end - self.offset).min(64)).ok_or(Verdict::Damaged)?;
            self.fill(chunk)?;
            digest.update(chunk);
        }
        let whole = self.bytes()? == digest.finalize().to_le_bytes();
        self.offset = 0;
        if !whole || self.bytes()? != *MAGIC {
            Err(Verdict::Damaged)
        } else if self.bytes()? != [VERSION] {
            Err(Verdict::TooNew)
        } else if *self.text(&mut [0; _])? != *self.engine.world.id.as_bytes() {
            Err(Verdict::OtherGame)
        } else {
            Ok(())
        }
    }

    fn record(&mut self, pass: Pass) -> Result<(), Verdict> {
        match self.bytes()? {
            [OBJECT] => self.object(pass),
            [tag @ (BOOL | NUMBER | REFERENCE | WORD | VARIANT)] => self.var(tag, pass),
            [SCENE] => self.scene(pass),
            [PLAYER] if self.engine.world.has(Extras::COMPANY) => self.player(pass),
            [PLAYER] => Err(Verdict::OtherGame),
            [STORY] => {
                let ([ending, brief, seated], previous) =
                    (self.bytes()?, self.reference()?.unwrap_or_default());
                if pass == Pass::Apply {
                    let is_room = self.engine.world.is_room(previous);
                    let state = &mut self.engine.state;
                    state.set(Cell::Ending as usize, ending.into());
                    state.set(Cell::PreviousRoom as usize, if is_room { previous.0 } else { 0 });
                    state.jot(Cell::Brief as usize, brief.into());
                    let seat = state.holder(ObjectId::PLAYER);
                    if seated != 0 && !state.world.is(seat, Traits::ENTERABLE | Traits::ROOM) {
                        state.set_place(ObjectId::PLAYER, state.room_of(seat));
                        self.engine.not_carried(self.engine.world.id_of(ObjectId::PLAYER));
                    }
                }
                Ok(())
            }
            _ => Err(Verdict::Damaged),
        }
    }

    #[inline(never)]
    fn scene(&mut self, pass: Pass) -> Result<(), Verdict> {
        let room = &mut [0; _];
        let (world, id) = (self.engine.world, self.text(room)?);
        if pass == Pass::Apply {
            match world.scene_number(id) {
                Some(number) => self.engine.state.set(Cell::Scene as usize, number),
                None => {
                    self.engine.not_carried(id.trim_prefix(b"/"));
                    self.engine.goto(world.first_scene);
                }
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn object(&mut self, pass: Pass) -> Result<(), Verdict> {
        let room = &mut [0; _];
        let (id, [heap]) = (self.text(room)?, self.bytes()?);
        let place = self.reference()?;
        let flags = Flags::from_bits_truncate(u16::from_le_bytes(self.bytes()?));
        let kept = Flags::from_bits_truncate(u16::from_le_bytes(self.bytes()?));
        let amount = i32::from_le_bytes(self.bytes()?).max(0);
        let (object, engine) = (self.find(id, heap), &mut *self.engine);
        let world = engine.world;
        match (pass, object) {
            (Pass::Lift, Some(object)) if world.is(object, Traits::PILE) && heap == 0 => {
                for heap in world.detail(object).pile.heaps() {
                    engine.state.set_place(heap, ObjectId::NONE);
                    engine.state.set_amount(heap, 0);
                }
            }
            (Pass::Lift, Some(object)) if place != Some(engine.state.place(object)) => {
                engine.state.set_place(object, ObjectId::NONE)
            }
            (Pass::Apply, Some(object)) if amount > 0 => {
                if world.is(object, Traits::PILE) {
                    engine.state.set_amount(object, amount);
                }
                let placed = engine.place_saved(object, place);
                let mut kept = kept & world.capable_flags(object);
                if !placed {
                    kept -= Flags::WORN | Flags::PART | Flags::MOVED;
                }
                engine
                    .state
                    .set_flags(object, (world.object(object).flags - kept) | (flags & kept));
                if !placed || engine.state.amount(object) != amount {
                    engine.not_carried(id);
                }
            }
            // A pile that is gone is named once, not for each heap.
            (Pass::Apply, None) if heap == 0 || world.find(id).is_some() => engine.not_carried(id),
            _ => {}
        }
        Ok(())
    }

    #[inline(never)]
    fn var(&mut self, tag: u8, pass: Pass) -> Result<(), Verdict> {
        let room = &mut [0; _];
        let name = self.text(room)?;
        match self.read_var(tag, name)? {
            _ if pass != Pass::Apply => {}
            Some((var, value)) => self.engine.state.set_var(var, value),
            None if tag == VARIANT => {}
            None => self.engine.not_carried(name),
        }
        Ok(())
    }

    /// A variable and its value, if the world can still take it.
    pub(super) fn read_var(
        &mut self,
        tag: u8,
        name: &[u8],
    ) -> Result<Option<(VarId, i32)>, Verdict> {
        let (world, saved) = (self.engine.world, self.engine.world.find_var(name));
        let kind = saved.map(|saved| saved.kind);
        let value = match tag {
            REFERENCE => {
                let object = self.reference()?.filter(|&object| object != ObjectId::SHARED);
                object.filter(|_| matches!(kind, Some(VarKind::Object))).map(ObjectId::value)
            }
            WORD => {
                let room = &mut [0; _];
                let (word, words) = (
                    self.text(room)?,
                    if let Some(VarKind::Word(list)) = kind {
                        world.keys.words.get(list.into())
                    } else {
                        &[]
                    },
                );
                words.iter().find(|&&code| world.literal(code) == word).map(|code| code.value())
            }
            _ => {
                let value = i32::from_le_bytes(self.bytes()?);
                let fits = matches!(
                    (tag, kind),
                    (BOOL, Some(VarKind::Bool))
                        | (NUMBER, Some(VarKind::Number))
                        | (VARIANT, Some(VarKind::Variant))
                );
                fits.then_some(value)
            }
        };
        Ok(saved.map(|saved| saved.var).zip(value))
    }

    /// Gives none if the world no longer has it.
    pub(super) fn reference(&mut self) -> Result<Option<ObjectId>, Verdict> {
        let room = &mut [0; _];
        let (id, [heap]) = (self.text(room)?, self.bytes()?);
        Ok(match id {
            b"" => Some(ObjectId::NONE),
            SHARED => Some(ObjectId::SHARED),
            _ => self.find(id, heap),
        })
    }

    fn find(&self, id: &[u8], heap: u8) -> Option<ObjectId> {
        let world = self.engine.world;
        let first = world.find(id)?;
        let object = ObjectId(first.0.checked_add(heap.into())?);
        (world.original(object) == first).then_some(object)
    }

    pub(super) fn text<'t>(&mut self, room: &'t mut Text) -> Result<&'t [u8], Verdict> {
        let [length] = self.bytes()?;
        let text = room.get_mut(..length.into()).ok_or(Verdict::Damaged)?;
        self.fill(text).map(|()| &*text)
    }

    pub(super) fn bytes<const N: usize>(&mut self) -> Result<[u8; N], Verdict> {
        let mut bytes = [0; N];
        self.fill(&mut bytes).map(|()| bytes)
    }

    fn fill(&mut self, buffer: &mut [u8]) -> Result<(), Verdict> {
        let saves = self.engine.host.saves().ok_or(Verdict::NoStorage)?;
        saves.read_at(self.offset, buffer).map_err(|_| Verdict::Damaged)?;
        self.offset += buffer.len();
        Ok(())
    }
}
