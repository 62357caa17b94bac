//! Obeys a line, one command at a time.

use super::{Command, Failure, Fault, Words};
use crate::engine::{Engine, Flow, Outcome, Span};
use crate::tables::{Cell, Extras, Manner, Message, ObjectId, SLOTS, Slots};
use crate::text::Hold;

impl Engine<'_> {
    /// Obeys what the player typed.
    pub fn obey_line(&mut self) {
        if let Some(scenes) = self.world.parts.scenes
            && let Some(scene) = self.scene()
        {
            return (scenes.obey)(self, scene);
        }
        if self.obey_as_keywords() {
            return;
        }
        let answered = match self.world.parts.questions {
            Some(questions) if self.state.header(Cell::Pending) != 0 => (questions.answer)(self),
            _ => None,
        };
        if !self.obey_from(answered.unwrap_or(0), ObjectId::PLAYER) && answered.is_none() {
            self.say(Message::EmptyLine, 0, 0);
        }
    }

    #[inline]
    pub(super) fn obey_as_keywords(&mut self) -> bool {
        self.world.parts.keywords.is_some_and(|obey| obey(self))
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
                match self.parse(&mut words, actor, &mut command) {
                    Ok(()) => {
                        self.carry_out(&mut command, &words);
                        words.next = words.next.max(command.end.into());
                    }
                    Err(fault) => self.fail(Failure { fault, command }, &words),
                }
            }
            from = words.next;
        }
        any
    }

    /// Has someone else carry out part of the line.
    pub fn order(&mut self, actor: ObjectId, typed: Span) {
        self.with_text(typed.cut(self.text), |engine| engine.obey_from(0, actor));
    }

    #[inline(always)]
    pub(super) fn carry_out(&mut self, command: &mut Command, words: &Words) {
        let manner = command.act.verb.manner;
        let timeless = manner.contains(Manner::TIMELESS);
        command.act.ordered = command.act.actor != ObjectId::PLAYER;
        if self.has_ended() && !manner.contains(Manner::AFTER_ENDING) {
            return self.halt(Message::GameOver, 0);
        }
        if !timeless && self.state.header(Cell::Scene) != 0 {
            return self.halt(Message::NoSuchInput, 0);
        }
        if command.act.ordered && timeless {
            return self.halt(Message::WontObey, command.act.actor.value());
        }
        if !manner.contains(Manner::DELIBERATE) {
            self.state.jot(Cell::Pending as usize, 0);
            if self.world.parts.extras.contains(Extras::NOTES) && !command.act.ordered {
                self.remember(Span { start: words.span.start, end: command.end });
            }
        }
        if !timeless {
            self.state.begin_turn();
        }
        if command.guessed.0 != 0 {
            self.announce_guesses(command);
        }
        match self.world.parts.lists {
            Some(lists) if command.list.is_some() => {
                (lists.carry_out)(self, command, &words.tokens)
            }
            _ => self.carry_out_once(command, &words.tokens),
        }
        if timeless { self.settle() } else { self.end_turn() }
    }

    #[cold]
    fn announce_guesses(&mut self, command: &Command) {
        for slot in (0..SLOTS).filter(|&slot| command.guessed.has(slot)) {
            self.say(Message::Guess, command.act.slot(slot), 0);
        }
    }

    #[inline(always)]
    pub(super) fn carry_out_once(&mut self, command: &mut Command, tokens: &[super::Token]) {
        if let Some(choose_twins) = self.world.parts.twins.filter(|_| command.twins.0 != 0) {
            choose_twins(self, command, tokens);
        }
        if !command.act.in_list {
            for slot in
                Slots((command.pattern.slots.0 | command.guessed.0) & command.act.verb.objects.0)
            {
                self.notice(ObjectId::of(command.act.slot(slot)));
            }
        }
        self.perform_command(command);
    }

    #[inline]
    pub(super) fn perform_command(&mut self, command: &Command) -> Outcome {
        match self.world.parts.portions {
            Some(perform_on_portions) => perform_on_portions(self, command.act, command.wanted),
            None => self.perform(&command.act),
        }
    }

    #[cold]
    fn fail(&mut self, failure: Failure, words: &Words) {
        let parts = &self.world.parts;
        if parts.typos.is_some_and(|correct| correct(self, &failure, words)) {
            return;
        }
        self.state.jot(Cell::Pending as usize, 0);
        match (failure.fault, parts.questions) {
            _ if self.has_ended() => self.halt(Message::GameOver, 0),
            (Fault::Value(message, value), _) => self.halt(message, value),
            (Fault::Words(message, phrase), _) => {
                if let Some(keep_for_oops) = parts.keep_for_oops {
                    keep_for_oops(self, &failure, words);
                }
                self.halt(message, words.typed(phrase).value());
            }
            (_, Some(questions)) => {
                (questions.ask)(self, &failure, words);
                self.flow = Flow::Halt;
            }
            (Fault::Which { words: name, .. }, None) => {
                self.halt(Message::Vague, words.typed(name).value())
            }
            (Fault::Missing { .. }, None) => {
                self.halt(Message::Unfinished, words.typed(words.all()).value())
            }
        }
    }

    pub(super) fn halt(&mut self, message: Message, value: i32) {
        self.say(message, value, 0);
        self.flow = Flow::Halt;
    }
}
