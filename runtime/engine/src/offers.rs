//! What a host can show unasked: where the player is, and moves to offer as buttons.

use crate::engine::Engine;
use crate::game::Game;
use crate::host::Host;
use crate::tables::{Extras, InputForm, Message, ObjectId, Tables};
use crate::text::Hold;

impl<W: Tables> Game<'_, W> {
    /// Says again where the player is, as after [`Self::restore`]. Nothing changes.
    pub fn recap(&mut self, host: &mut dyn Host) {
        self.with_engine(host, &[], |engine| {
            if engine.scene().is_none() && engine.world.has(Extras::ROOMS) {
                engine.state.begin_rehearsal();
                engine.say(Message::Recap, 0, 0);
                engine.state.end_rehearsal();
            }
            if engine.has_ended() {
                engine.hold(Hold::PARAGRAPH);
                engine.say(Message::GameOver, 0, 0);
            }
            engine.finish();
        });
    }

    /// Writes a line for each numbered choice or, outside a scene, each way out: the command, and
    /// then a tab and its label if that is not the same. A choice that is typed has an empty label,
    /// and may be a secret. Nothing changes.
    pub fn offers(&mut self, host: &mut dyn Host) {
        self.with_engine(host, &[], |engine| {
            engine.state.begin_rehearsal();
            engine.write_offers();
            engine.state.end_rehearsal();
        });
    }
}

impl<W: Tables> Engine<'_, W> {
    fn write_offers(&mut self) {
        let room = self.state.room_of(ObjectId::PLAYER);
        if let Some(scene) = self.scene() {
            self.each_offered(scene, |engine, number, choice| {
                engine.print_digits(number);
                engine.print(b"\t");
                engine.run_about(choice.label, 0, 0);
            });
            for choice in scene.choices.iter().filter(|choice| choice.form == InputForm::Whole) {
                if self.holds(choice.when) {
                    self.print(self.world.literal(choice.input));
                    self.print(b"\t\n");
                }
            }
        } else if !self.has_ended() {
            for exit in self.world.exits_of(room).iter().filter(|exit| exit.to.is_some()) {
                if exit.direction.0 != 0 {
                    self.print_direction(exit.direction.0.into());
                    self.end_line();
                } else if self.holds(exit.when) {
                    self.say(Message::FollowPath, exit.to.value(), 0);
                }
            }
        }
    }
}
