//! Commands about several things: "all", "them", plurals, "and" and "except".

use super::nouns::Noun;
use super::search::{WHOLE_NAME, fits};
use super::{Command, Fault, Token};
use crate::engine::{Act, Engine, Flow, Outcome, Span};
use crate::tables::{Cell, ENDLESS, Message, ObjectId, Pronoun, Sense, SlotKind, Tables, Traits};

/// One part of a list.
#[derive(Clone, Copy)]
enum Item {
    All,
    /// The last list.
    Them,
    Noun(Noun),
}

/// A list's tokens, before and after "except".
#[derive(Clone, Copy)]
struct List<'a> {
    slot: usize,
    tokens: &'a [Token],
    items: Span,
    exceptions: Span,
}

impl<'a> List<'a> {
    fn new(slot: usize, tokens: &'a [Token], phrase: Span) -> Self {
        let except = phrase.cut(tokens).iter().position(|token| token.sense == Sense::Except);
        let end = except.map_or(phrase.end, |index| phrase.start + index as u8);
        Self {
            slot,
            tokens,
            items: Span { end, ..phrase },
            exceptions: Span { start: end + 1, ..phrase },
        }
    }
}

impl<W: Tables> Engine<'_, W> {
    /// Whether a phrase is a list, with every part understood. It changes nothing, because the
    /// pattern may yet fail and the last list is still "them". `counted` is given if the
    /// phrase is one plural noun, and says whether it had a number.
    pub(crate) fn check_list(
        &mut self,
        slot: usize,
        tokens: &[Token],
        phrase: Span,
        counted: Option<bool>,
    ) -> Result<bool, Fault> {
        let slots = self.act.verb.slots;
        let takes_list = slots.iter().position(|slot| slot.kind == SlotKind::Thing) == Some(slot);
        let has_all = self.act.verb.slot(slot).all.is_some();
        if let Some(counted) = counted {
            return Ok(takes_list && (has_all || counted));
        }
        let is_grammar = |token: &Token| {
            token.is_joint() || matches!(token.sense, Sense::All | Sense::Pronoun(_))
        };
        if !phrase.cut(tokens).iter().any(is_grammar) {
            return Ok(false);
        }
        let list = List::new(slot, tokens, phrase);
        let (mut fault, mut any) = (None, false);
        self.each_item(list, list.exceptions, &mut |_, item| {
            // "All but two coins" must not be taken for "all but the coins".
            if matches!(item, Item::Noun(Noun { counted: true, .. }) | Item::All | Item::Them) {
                fault = Some(Fault::Words(Message::ExtraWords, list.exceptions));
            }
        })?;
        self.each_item(list, list.items, &mut |engine, item| match item {
            Item::All if !has_all => {
                fault = Some(Fault::Words(Message::NotAll, Span::new(0, phrase.start.into())))
            }
            Item::Noun(noun) if noun.pick.rivals && noun.wanted == 1 && !noun.counted => {
                fault = Some(noun.which(slot))
            }
            _ => engine.each_member(list, item, &mut |_, _| any = true),
        })?;
        match fault {
            _ if !takes_list => Err(Fault::Words(Message::OnlyOne, phrase)),
            Some(fault) => Err(fault),
            None if any => Ok(true),
            None => Err(Fault::Words(Message::NothingSuits, Span::new(0, phrase.start.into()))),
        }
    }

    /// Cuts at "and" and commas, except where they are part of a name.
    fn each_item(
        &mut self,
        list: List,
        mut rest: Span,
        visit: &mut dyn FnMut(&mut Self, Item),
    ) -> Result<(), Fault> {
        let is_joint = |index: u8| list.tokens.get(usize::from(index)).is_some_and(Token::is_joint);
        while !rest.is_empty() {
            if is_joint(rest.start) {
                rest.start += 1;
                continue;
            }
            let mut found = Err(Fault::Words(Message::NotHere, rest));
            for end in
                (rest.start + 1..=rest.end).rev().filter(|&end| end == rest.end || is_joint(end))
            {
                found = self.item(list, Span { end, ..rest }).map(|item| (item, end));
                if found.is_ok() {
                    break;
                }
            }
            let (item, end) = found?;
            visit(self, item);
            rest.start = end;
        }
        Ok(())
    }

    fn item(&mut self, list: List, phrase: Span) -> Result<Item, Fault> {
        let them_is_list =
            !self.antecedent(Pronoun::Them).is_some() && self.state.first_chosen().is_some();
        let is_them = |token: &Token| token.sense == Sense::Pronoun(Pronoun::Them) && them_is_list;
        match phrase.cut(list.tokens) {
            [Token { sense: Sense::All, .. }] => Ok(Item::All),
            [them]
            | [them, Token { sense: Sense::All, .. }]
            | [Token { sense: Sense::All, .. }, them]
                if is_them(them) =>
            {
                Ok(Item::Them)
            }
            _ => self.noun(list.slot, list.tokens, phrase).map(Item::Noun),
        }
    }

    /// Visits all that an item could stand for, however many were asked for.
    fn each_member(&mut self, list: List, item: Item, visit: &mut dyn FnMut(&mut Self, ObjectId)) {
        let name = if let Item::Noun(noun) = item { noun.name } else { Span::default() };
        let search = self.search(list.slot, name.cut(list.tokens));
        let all = self.act.verb.slot(list.slot).all;
        self.each_fit(&search, &mut |engine, object| {
            let is_member = match item {
                Item::All => {
                    object != engine.act.actor
                        && !engine.is_in_other_slot(list.slot, object)
                        && engine.would_hold(all, list.slot, object)
                }
                Item::Them => engine.state.is_chosen(object),
                Item::Noun(Noun { pick, .. }) if object == pick.object => true,
                // A pile is drawn from one place at a time.
                Item::Noun(Noun { pick, wanted, .. }) => {
                    !name.is_empty()
                        && (wanted > 1 || engine.world.are_twins(object, pick.object))
                        && (engine.world.original(object) != engine.world.original(pick.object)
                            || engine.state.place(object) == engine.state.place(pick.object))
                        && engine.rank(&search, object) | WHOLE_NAME == pick.rank | WHOLE_NAME
                }
            };
            if is_member && !engine.is_excepted(list, object) {
                visit(engine, object);
            }
        });
    }

    fn is_excepted(&self, list: List, object: ObjectId) -> bool {
        let (terms, exceptions) = (self.world.terms_of(object), list.exceptions.cut(list.tokens));
        exceptions.split(Token::is_joint).any(|name| match name {
            [] => false,
            [Token { sense: Sense::Pronoun(pronoun), .. }] => self.antecedent(*pronoun) == object,
            _ => fits(terms, name),
        })
    }

    /// Carries out the command on each thing of its list, with a label if there are several.
    #[inline(never)]
    pub(crate) fn carry_out_list(&mut self, command: &Command, tokens: &[Token]) {
        let slot = command.list.map_or(0, usize::from);
        let mut command = *command;
        self.act = command.act;
        self.gather(
            &command,
            List::new(slot, tokens, command.phrases.get(slot).copied().unwrap_or_default()),
        );
        let (mut object, room) = (self.state.first_chosen(), self.state.room_of(command.act.actor));
        command.act.in_list = self.state.next_chosen(object).is_some();
        // "All" does not say what it came to.
        let is_all = |token: &Token| token.sense == Sense::All;
        let is_labelled =
            command.act.in_list || (tokens.iter().any(is_all) && self.state.amount(object) == 1);
        while object.is_some()
            && self.flow == Flow::Go
            && self.state.room_of(command.act.actor) == room
        {
            if self.state.amount(object) > 0 && self.knows(command.act.actor, object) {
                if is_labelled {
                    self.say(Message::Label, object.value(), 0);
                }
                self.carry_out_once(
                    &mut command.with(slot, object, self.state.wanted(object)),
                    tokens,
                );
                self.end_line();
            }
            object = self.state.next_chosen(object);
        }
        if command.act.in_list {
            self.state.jot(Cell::Them as usize, 0);
            self.follow_heaps();
        }
    }

    /// Heaps split and merge as they move, so "them" must find the ones that are left.
    fn follow_heaps(&mut self) {
        self.act = Act::event(self.act.actor);
        self.rechoose(&mut |engine, object| {
            let is_heap =
                engine.world.is(object, Traits::PILE) && !engine.world.is(object, Traits::HOLDER);
            Some(if is_heap { engine.nearest_heap(engine.world.original(object)) } else { object })
        });
    }

    /// Replaces each thing of the list, or leaves it out.
    fn rechoose(&mut self, replace: &mut dyn FnMut(&mut Self, ObjectId) -> Option<ObjectId>) {
        let mut object = self.state.detach_chosen();
        while object.is_some() {
            let next = self.state.release(object);
            if let Some(kept) = replace(self, object) {
                self.state.choose(kept, ENDLESS);
            }
            object = next;
        }
    }

    #[inline(never)]
    fn gather(&mut self, command: &Command, list: List) {
        let mut keeps_them = false;
        let _ = self
            .each_item(list, list.items, &mut |_, item| keeps_them |= matches!(item, Item::Them));
        self.rechoose(&mut |engine, object| {
            (keeps_them && !engine.is_excepted(list, object)).then_some(object)
        });
        // The list was checked when it was parsed.
        let _ = self.each_item(list, list.items, &mut |engine, item| {
            engine.gather_item(command, list, item)
        });
    }

    fn gather_item(&mut self, command: &Command, list: List, item: Item) {
        let asked = if let Item::Noun(noun) = item { noun.wanted } else { ENDLESS };
        let mut left = asked;
        // When only some twins are wanted, those that would succeed come first.
        for fussy in [true, false] {
            if (fussy && asked == ENDLESS) || left < asked {
                continue;
            }
            self.each_member(list, item, &mut |engine, object| {
                if left > 0
                    && !engine.state.is_chosen(object)
                    && (!fussy
                        || !engine.world.is(object, Traits::TWIN)
                        || engine.try_command(&command.with(list.slot, object, left))
                            == Outcome::Done)
                {
                    engine.state.choose(object, left);
                    if asked != ENDLESS {
                        left -= engine.state.amount(object).min(left);
                    }
                }
            });
        }
    }
}

impl Command {
    fn with(mut self, slot: usize, object: ObjectId, wanted: i32) -> Self {
        self.act.fill(slot, object.value());
        if let Some(place) = self.wanted.get_mut(slot) {
            *place = wanted;
        }
        self
    }
}
