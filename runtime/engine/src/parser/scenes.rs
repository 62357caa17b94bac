//! Matches a line against a scene's choices.

use super::notes::Line;
use super::{Command, Words};
use crate::engine::{Engine, Flow, Span};
use crate::tables::{
    Choice, Extras, InputForm, Manner, Message, ObjectId, Scene, Tables, words_of,
};

/// How much of the line a choice's own input covers, and whether its case is the same too.
type Closeness = (usize, bool);

/// More than any prefix can cover.
const WHOLE: usize = usize::MAX;

impl Choice {
    fn closeness(
        &self,
        engine: &Engine<impl Tables>,
        typed: &[u8],
        folded: &[u8],
    ) -> Option<Closeness> {
        let input = engine.world.literal(self.folded);
        let covered = match (self.form, folded.strip_prefix(input)?) {
            (InputForm::Whole, []) => WHOLE,
            (InputForm::Prefix, _) | (InputForm::Command, [] | [b' ', ..]) => input.len(),
            _ => return None,
        };
        Some((covered, typed.starts_with(engine.world.literal(self.input))))
    }
}

fn first_word(line: &[u8]) -> &[u8] {
    line.split(|&byte| byte == b' ').next().unwrap_or(&[])
}

impl<W: Tables> Engine<'_, W> {
    /// Obeys a line that was typed during a scene.
    #[inline(never)]
    pub(crate) fn obey_in_scene(&mut self, scene: &Scene) {
        let mut typed = Line::new();
        for word in self.text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()) {
            let space: &[u8] = if typed.is_empty() { b"" } else { b" " };
            let _ =
                typed.try_extend_from_slice(space).and_then(|()| typed.try_extend_from_slice(word));
        }
        let folded: Line = self.world.vocabulary.fold_up_to(&typed).unwrap_or_default();
        let mut best: Option<(Closeness, &Choice)> = None;
        for choice in scene.choices {
            let closeness = choice.closeness(self, &typed, &folded);
            if closeness > best.map(|best| best.0) && self.holds(choice.when) {
                best = closeness.map(|closeness| (closeness, choice));
            }
        }
        let has_menus = self.world.has(Extras::MENUS);
        let (own, fallback) =
            if best.is_some_and(|best| best.0.0 > 0) { (best, None) } else { (None, best) };
        let own =
            own.map(|own| own.1).or_else(|| has_menus.then(|| self.numbered(scene, &typed))?);
        if own.is_none() && self.is_about_the_game() {
            self.obey_from(0, ObjectId::PLAYER);
        } else if let Some(choice) = own
            .or(fallback.map(|fallback| fallback.1))
            .or_else(|| has_menus.then(|| self.labelled(scene, &folded))?)
        {
            self.choose(choice, &typed);
        } else if self.runs_on(scene) {
            self.state.mark();
            self.flow = Flow::NewScene;
        } else {
            let knows_command = |choice: &Choice| {
                first_word(self.world.literal(choice.folded)) == first_word(&folded)
            };
            let is_parameters = scene.has_parameters
                && !folded.is_empty()
                && scene.choices.iter().any(knows_command);
            let numbered = scene.choices.iter().filter(|choice| self.is_offered(choice)).count();
            let message =
                if is_parameters { Message::WrongParameters } else { Message::NoSuchInput };
            self.halt(message, numbered as i32);
        }
    }

    fn numbered<'s>(&mut self, scene: &'s Scene, typed: &[u8]) -> Option<&'s Choice> {
        let number: usize = str::from_utf8(typed.trim_suffix(b".")).ok()?.parse().ok()?;
        scene.choices.iter().filter(|choice| self.is_offered(choice)).nth(number.checked_sub(1)?)
    }

    /// The one choice whose label has every word of the line, or else its first and last.
    fn labelled<'s>(&mut self, scene: &'s Scene, folded: &[u8]) -> Option<&'s Choice> {
        let typed = || words_of(folded).filter(|word| !matches!(word, [b'!'..=b'/' | b':'..=b'?']));
        // A single letter is meant as a command.
        let last = typed().count().checked_sub(1).filter(|_| folded.len() > 1)?;
        [false, true].into_iter().find_map(|only_ends| {
            let mut fitting = scene.choices.iter().filter(|choice| {
                let label = self.world.literal(choice.folded);
                let is_in_label = |word| words_of(label).any(|other| other == word);
                typed()
                    .enumerate()
                    .all(|(nth, word)| (only_ends && nth != 0 && nth != last) || is_in_label(word))
                    && self.is_offered(choice)
            });
            fitting.next().filter(|_| fitting.next().is_none())
        })
    }

    /// Whether the line is something like `undo` or `save`.
    #[inline(never)]
    fn is_about_the_game(&mut self) -> bool {
        let (mut words, mut command) = (Words::new(), Command::new(ObjectId::PLAYER));
        self.parse_text(self.text, ObjectId::PLAYER, &mut words, &mut command).is_ok()
            && command.act.verb.manner.contains(Manner::TIMELESS)
            && command.act.verb.objects.0 == 0
    }

    fn choose(&mut self, choice: &Choice, typed: &[u8]) {
        let is_open_ended = matches!(choice.form, InputForm::Prefix | InputForm::Command);
        let rest = typed
            .get(self.world.literal(choice.folded).len()..)
            .filter(|_| is_open_ended)
            .unwrap_or(&[]);
        let rest = rest.trim_ascii();
        // There is nothing for "again" to repeat.
        if self.world.has(Extras::NOTES) {
            self.remember(Span::default());
        }
        self.state.begin_turn();
        self.with_text(rest, &mut |engine| {
            engine.run_about(choice.body, Span::new(0, rest.len()).value(), 0);
        });
        self.end_turn();
    }
}
