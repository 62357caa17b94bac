//! Writes the story as records.

use super::{
    BOOL, CHECKSUM, MAGIC, NUMBER, OBJECT, REFERENCE, SCENE, SHARED, STORY, VARIANT, VERSION,
    Verdict, WORD,
};
use crate::engine::Engine;
use crate::host::{Saves, StorageError};
use crate::state::State;
use crate::tables::{Cell, Code, Extras, Flags, ObjectId, SavedVar, Tables, Traits, VarKind};

/// Flags that an author may change in a later version, unless play has changed them.
const AUTHORS: Flags =
    Flags::LIGHT.union(Flags::FIXED).union(Flags::SCENERY).union(Flags::OBEDIENT);

pub(crate) struct Writer<'a, W: Tables> {
    pub(super) state: &'a State<'a, W>,
    saves: &'a mut dyn Saves,
    digest: crc::Digest<'static, u32, crc::NoTable>,
    /// The first failure; later writes are skipped.
    result: Result<(), StorageError>,
}

impl<W: Tables> Engine<'_, W> {
    #[inline(never)]
    pub fn save(&mut self, name: &[u8]) -> Verdict {
        let Some(saves) = self.host.saves() else { return Verdict::NoStorage };
        let result = saves.begin(name);
        let writer = Writer { state: &self.state, saves, digest: CHECKSUM.digest(), result };
        if writer.story().is_err() {
            return Verdict::Failed;
        }
        self.state.jot(Cell::Unsaved as usize, 0);
        Verdict::Done
    }
}

impl<W: Tables> Writer<'_, W> {
    fn story(mut self) -> Result<(), StorageError> {
        let (state, world) = (self.state, self.state.world);
        self.bytes(MAGIC);
        self.bytes(&[VERSION]);
        self.text(world.id.as_bytes());
        for object in world.object_ids().filter(|&object| !world.is(object, Traits::NAMELESS)) {
            let is_free_seat = world.is(object, Traits::GUEST) && !state.place(object).is_some();
            if !is_free_seat && (state.amount(object) > 0 || world.original(object) == object) {
                self.object(object);
            }
        }
        world.keys.vars.iter().for_each(|saved| self.var(saved, state.var(saved.var)));
        self.bytes(&[STORY, state.header(Cell::Ending) as u8, state.header(Cell::Brief) as u8]);
        self.bytes(&[world.is(state.holder(ObjectId::PLAYER), Traits::ENTERABLE).into()]);
        self.reference(ObjectId(state.header(Cell::PreviousRoom)));
        if let Some(scene) =
            world.scenes.get(usize::from(state.header(Cell::Scene)).wrapping_sub(1))
        {
            self.bytes(&[SCENE]);
            self.text(world.literal(scene.id));
        }
        if world.has(Extras::COMPANY) {
            self.players();
        }
        self.result?;
        self.saves.append(&self.digest.finalize().to_le_bytes())?;
        self.saves.commit()
    }

    fn object(&mut self, object: ObjectId) {
        let (state, world) = (self.state, self.state.world);
        let flags = state.flags(object);
        let kept = (world.capable_flags(object) - AUTHORS) | (flags ^ world.object(object).flags);
        self.bytes(&[OBJECT]);
        self.reference(object);
        self.reference(state.place(object));
        self.bytes(&flags.bits().to_le_bytes());
        self.bytes(&kept.bits().to_le_bytes());
        self.bytes(&state.amount(object).to_le_bytes());
    }

    pub(super) fn var(&mut self, saved: &SavedVar, value: i32) {
        let world = self.state.world;
        self.bytes(&[match saved.kind {
            VarKind::Bool => BOOL,
            VarKind::Number => NUMBER,
            VarKind::Object => REFERENCE,
            VarKind::Word(_) => WORD,
            VarKind::Variant => VARIANT,
        }]);
        self.text(world.literal(saved.name));
        match saved.kind {
            VarKind::Object => self.reference(ObjectId::of(value)),
            VarKind::Word(_) => self.text(world.literal(Code::of(value))),
            _ => self.bytes(&value.to_le_bytes()),
        }
    }

    /// An id, and which heap of its pile.
    pub(super) fn reference(&mut self, object: ObjectId) {
        let world = self.state.world;
        self.text(if object == ObjectId::SHARED { SHARED } else { world.id_of(object) });
        self.bytes(&[(object.0 - world.original(object).0) as u8]);
    }

    pub(super) fn text(&mut self, text: &[u8]) {
        self.bytes(&[text.len() as u8]);
        self.bytes(text);
    }

    pub(super) fn bytes(&mut self, bytes: &[u8]) {
        self.digest.update(bytes);
        self.result = self.result.and_then(|()| self.saves.append(bytes));
    }
}
