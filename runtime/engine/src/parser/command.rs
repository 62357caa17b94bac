//! Obeys a line, one command at a time.

use super::search::role_of;
use super::{Command, Fault, Token, Words};
use crate::engine::{Alias, Engine, Flow, Outcome, Span};
use crate::tables::{Cell, Extras, Manner, Message, ObjectId, Role, SLOTS, Slots, Tables};
use crate::text::Hold;

impl<W: Tables> Engine<'_, W> {
    /// Obeys what the player typed.
    pub fn obey_line(&mut self) {
        if let Some(scene) = self.scene() {
            return self.obey_in_scene(scene);
        }

        let is_asking = self.world.has(Extras::QUESTIONS)
            && self.state.header(Cell::Pending) != 0
            && !(self.world.has(Extras::KEYWORDS) && self.starts_with_trigger());
        let answered = if is_asking { self.answer() } else { None };
        if !self.obey_from(answered.unwrap_or(0), ObjectId::PLAYER) && answered.is_none() {
            self.say(Message::EmptyLine, 0, 0);
        }
    }

    /// Has `actor` carry out the commands from `from` on. Gives false if there were none.
    pub fn obey_from(&mut self, mut from: usize, actor: ObjectId) -> bool {
        let (mut words, mut command, mut any) = (Words::new(), Command::new(actor), false);
        while from < self.text.len() && self.flow == Flow::Go {
            words.read(&self.world.vocabulary, self.text, from);
            if !words.tokens.is_empty() {
                if from > 0 {
                    self.hold(Hold::PARAGRAPH);
                }
                any = true;
                if self.world.has(Extras::KEYWORDS)
                    && actor == ObjectId::PLAYER
                    && let Some(next) = self.obey_keywords_from(&words)
                {
                    from = next;
                    continue;
                }
                match self.parse(&mut words, actor, &mut command) {
                    Ok(()) => {
                        self.carry_out(&mut command, &words);
                        words.next = words.next.max(command.end.into());
                    }
                    Err(fault) => self.fail(fault, &command, &words),
                }
            }
            from = words.next;
        }
        any
    }

    /// Has someone else carry out part of the line.
    pub fn order(&mut self, actor: ObjectId, typed: Span) {
        self.obey_text(typed.cut(self.text), actor);
    }

    /// Obeys another line, as if it had been typed. Gives false if it has no command.
    pub(super) fn obey_text(&mut self, line: &[u8], actor: ObjectId) -> bool {
        let mut any = false;
        self.with_text(line, &mut |engine| any = engine.obey_from(0, actor));
        any
    }

    /// Reads and parses the first command of another line.
    pub(super) fn parse_text(
        &mut self,
        line: &[u8],
        actor: ObjectId,
        words: &mut Words,
        command: &mut Command,
    ) -> Result<(), Fault> {
        let mut parsed = Ok(());
        words.read(&self.world.vocabulary, line, 0);
        self.with_text(line, &mut |engine| parsed = engine.parse(words, actor, command));
        parsed
    }

    #[cfg_attr(not(small), inline(always))]
    pub(super) fn carry_out(&mut self, command: &mut Command, words: &Words) {
        let manner = command.act.verb.manner;
        let timeless = manner.contains(Manner::TIMELESS);
        command.act.ordered =
            self.world.has(Extras::ACTORS) && command.act.actor != ObjectId::PLAYER;
        if self.has_ended() && !manner.contains(Manner::AFTER_ENDING) {
            return self.halt(Message::GameOver, 0);
        }
        if !timeless && self.world.has(Extras::SCENES) && self.state.header(Cell::Scene) != 0 {
            return self.halt(Message::NoSuchInput, 0);
        }
        if command.act.ordered && timeless {
            return self.halt(Message::WontObey, command.act.actor.value());
        }
        if !manner.contains(Manner::DELIBERATE) {
            self.state.jot(Cell::Pending as usize, 0);
            if self.world.has(Extras::NOTES) && !command.act.ordered {
                self.remember(Span { start: words.span.start, end: command.end });
            }
        }
        if !timeless {
            self.state.begin_turn();
        }
        if command.guessed.0 != 0 {
            self.announce_guesses(command);
        }
        if self.world.has(Extras::LISTS) && command.list.is_some() {
            self.carry_out_list(command, &words.tokens)
        } else {
            self.carry_out_once(command, &words.tokens)
        }
        if timeless { self.settle() } else { self.end_turn() }
    }

    #[cold]
    fn announce_guesses(&mut self, command: &Command) {
        for slot in (0..SLOTS).filter(|&slot| command.guessed.has(slot)) {
            self.say(Message::Guess, command.act.slot(slot), 0);
        }
    }

    #[cfg_attr(not(small), inline(always))]
    pub(super) fn carry_out_once(&mut self, command: &mut Command, tokens: &[Token]) {
        if self.world.has(Extras::TWINS) && command.twins.0 != 0 {
            self.choose_twins(command, tokens);
        }
        if !command.act.in_list {
            for slot in
                Slots((command.pattern.slots.0 | command.guessed.0) & command.act.verb.objects.0)
            {
                let object = ObjectId::of(command.act.slot(slot));
                self.notice(object);
                if object >= self.world.first_nameless {
                    self.take_alias(object, command.names[slot.min(SLOTS - 1)].cut(tokens));
                }
            }
        }
        self.perform_command(command);
        self.alias = Alias::default();
    }

    #[cold]
    fn take_alias(&mut self, object: ObjectId, name: &[Token]) {
        if let Some(token) = name.last()
            && let Some(role) = role_of(self.world.terms_of(object), token)
            && role & (Role::NOUN | Role::IN_NAME) == Role::NOUN
        {
            self.alias = Alias { object, word: token.word, is_plural: role.contains(Role::PLURAL) };
        }
    }

    #[inline]
    pub(super) fn perform_command(&mut self, command: &Command) -> Outcome {
        if self.world.has(Extras::PILES) {
            self.perform_on_portions(command.act, command.wanted)
        } else {
            self.perform(&command.act)
        }
    }

    #[cold]
    #[inline(never)]
    fn fail(&mut self, fault: Fault, command: &Command, words: &Words) {
        if self.world.has(Extras::TYPOS) && self.correct(fault, command, words) {
            return;
        }
        self.state.jot(Cell::Pending as usize, 0);
        match (fault, self.world.has(Extras::QUESTIONS)) {
            _ if self.has_ended() => self.halt(Message::GameOver, 0),
            (Fault::Value(message, value), _) => self.halt(message, value.into()),
            (Fault::Words(message, phrase), _) => {
                if self.world.has(Extras::NOTES) {
                    self.keep_for_oops(phrase, command, words);
                }
                self.halt(message, words.typed(phrase).value());
            }
            (_, true) => {
                self.ask(fault, command, words);
                self.flow = Flow::Halt;
            }
            (Fault::Which { words: name, .. }, false) => {
                self.halt(Message::Vague, words.typed(name).value())
            }
            (Fault::Missing { .. }, false) => {
                self.halt(Message::Unfinished, words.typed(words.all()).value())
            }
        }
    }

    pub(super) fn halt(&mut self, message: Message, value: i32) {
        self.say(message, value, 0);
        self.flow = Flow::Halt;
    }
}
