//! Changes that come from outside the story, for an author's tools. Each can be undone.

use crate::engine::Engine;
use crate::game::Game;
use crate::host::Host;
use crate::tables::{ObjectId, Tables, VarId};

impl<W: Tables> Game<'_, W> {
    /// Says whether it could, as `move_to` does in a rule.
    pub fn move_to(&mut self, object: ObjectId, to: ObjectId, host: &mut dyn Host) -> bool {
        self.meddle(host, |engine| {
            if object == ObjectId::PLAYER && engine.state.can_place(object, to) {
                engine.goto(0);
            }
            engine.move_to(object, to)
        })
    }

    /// Puts all that has happened beyond the reach of `undo`.
    pub fn forget_history(&mut self) {
        self.ask(|engine| engine.state.forget_history());
    }

    pub fn set_var(&mut self, var: VarId, value: i32, host: &mut dyn Host) {
        self.meddle(host, |engine| engine.state.set_var(var, value));
    }

    /// Scenes are counted in file order, from 0.
    pub fn start_scene(&mut self, scene: usize, host: &mut dyn Host) {
        self.meddle(host, |engine| engine.goto(scene as u16 + 1));
    }

    fn meddle<T>(&mut self, host: &mut dyn Host, change: impl FnOnce(&mut Engine<W>) -> T) -> T {
        self.with_engine(host, &[], |engine| {
            engine.state.mark();
            let result = change(engine);
            engine.settle();
            engine.finish();
            result
        })
    }
}
