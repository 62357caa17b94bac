//! Shows a scene and its choices.

use crate::engine::{Engine, Flow};
use crate::host::Event;
use crate::tables::{Choice, Extras, Message, Scene, Tables};
use crate::text::Hold;

impl<W: Tables> Engine<'_, W> {
    pub fn is_offered(&mut self, choice: &Choice) -> bool {
        W::MAY_USE.extra(Extras::MENUS) && choice.label.is_some() && self.holds(choice.when)
    }

    pub fn runs_on(&mut self, scene: &Scene) -> bool {
        scene.then.is_some() && !scene.choices.iter().any(|choice| self.holds(choice.when))
    }

    /// Ends a reply with the scene that the player is in, and any that follow by themselves.
    pub fn show_scenes(&mut self) {
        if self.flow != Flow::NewScene {
            // Only a reminder, so it leaves no mark.
            self.state.begin_rehearsal();
            self.scene().inspect(|scene| self.show(scene));
            self.state.end_rehearsal();
            return;
        }
        // Only a ring runs on for longer, and it stops after a lap to hear the player.
        for lap in (0..=self.world.scenes.len()).rev() {
            let Some(scene) = self.scene() else { return };
            self.show(scene);
            if lap == 0 || !self.runs_on(scene) {
                return;
            }
            if scene.delay > 0 {
                self.signal(Event::Wait(scene.delay));
            }
            self.hold(Hold::PARAGRAPH);
            self.run_about(scene.then, 0, 0);
            self.settle();
        }
    }

    fn show(&mut self, scene: &Scene) {
        self.hold(Hold::PARAGRAPH);
        self.run_about(scene.text, 0, 0);
        self.each_offered(scene, |engine, number, choice| {
            engine.say(Message::Numbered, number, 0);
            engine.run_about(choice.label, 0, 0);
        });
    }

    pub fn each_offered(&mut self, scene: &Scene, visit: impl Fn(&mut Self, i32, &Choice)) {
        let mut number = 0;
        for choice in scene.choices {
            if self.is_offered(choice) {
                number += 1;
                visit(self, number, choice);
            }
        }
    }
}
