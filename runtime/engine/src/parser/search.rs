//! Finds the things that some words could mean, and ranks them.

use super::Token;
use crate::SHORT_CUTS;
use crate::engine::Engine;
use crate::state::Barrier;
use crate::tables::{FEW, Flags, ObjectId, Role, SLOTS, SlotKind, Tables, Term, Traits, WordId};

/// A hunt for what could fill one slot of the command being parsed.
#[derive(Clone, Copy)]
pub(super) struct Search<'a> {
    pub slot: usize,
    kind: SlotKind,
    /// No words fit everything.
    words: &'a [Token],
    /// The bit of one of the words.
    initial: u16,
    top: ObjectId,
}

/// The best fit for some words.
#[derive(Clone, Copy)]
#[repr(align(4))] // So that it is copied in whole words.
pub(super) struct Pick {
    pub object: ObjectId,
    /// It may be left at 0 when there is no choice.
    pub rank: u8,
    /// Something of another name fits as well.
    pub rivals: bool,
    pub twins: bool,
}

// The parts of a rank, from the one that counts most.
const NOT_IN_OTHER_SLOT: u8 = 16;
const NAMED_BY_NOUN: u8 = 8;
pub(super) const PREFERRED: u8 = 4;
const IN_REACH: u8 = 2;
pub(super) const WHOLE_NAME: u8 = 1;

#[inline]
pub(super) fn role_of(terms: &[Term], token: &Token) -> Option<Role> {
    terms.iter().find(|term| term.word() == token.word).map(|term| term.role())
}

/// Whether every word is one of the terms, and some word really names it.
#[inline(never)]
pub(super) fn fits(terms: &[Term], words: &[Token]) -> bool {
    let roles =
        words.iter().try_fold(Role::empty(), |all, token| Some(all | role_of(terms, token)?));
    roles.is_some_and(|roles| !roles.is_empty() || words.is_empty())
}

impl Pick {
    #[inline]
    pub fn only(object: ObjectId) -> Self {
        Self { object, rank: 0, rivals: false, twins: false }
    }
}

impl<W: Tables> Engine<'_, W> {
    #[inline]
    pub(super) fn search<'a>(&self, slot: usize, words: &'a [Token]) -> Search<'a> {
        let kind = if words.is_empty() { SlotKind::Thing } else { self.act.verb.slot(slot).kind };
        let place = self.state.place(self.act.actor);
        let top = if self.world.is_room(place) { place } else { self.outer_bound() };
        Search { slot, kind, words, initial: words.last().map_or(0, |token| token.word.bit()), top }
    }

    #[cold]
    fn outer_bound(&self) -> ObjectId {
        self.state.horizon(self.act.actor, Barrier::EITHER)
    }

    /// The candidate after `previous`, or after none the first.
    #[inline(never)]
    pub(super) fn next_fit(&mut self, search: &Search, mut object: ObjectId) -> ObjectId {
        if search.kind != SlotKind::Thing {
            return self.next_from_afar(search, object);
        }
        loop {
            object = match object {
                ObjectId::NONE if !self.world.is_room(search.top) => search.top,
                _ => self.state.walk(
                    search.top,
                    if object.is_some() { object } else { search.top },
                    Barrier::EITHER,
                ),
            };
            if !object.is_some()
                || (self.world.object(object).initials & search.initial == search.initial
                    && fits(self.world.terms_of(object), search.words)
                    && self.knows(self.act.actor, object))
            {
                return object;
            }
        }
    }

    fn next_from_afar(&mut self, search: &Search, mut object: ObjectId) -> ObjectId {
        let (world, here) = (self.world, self.state.room_of(self.act.actor));
        let word = search.words.last().map_or_default(|token| token.word);
        loop {
            object = world.vocabulary.bearer_after(word, object);
            let is_room = world.is_room(object);
            let known = match search.kind {
                _ if !object.is_some() || object.index() >= world.objects.len() => {
                    return ObjectId::NONE;
                }
                // Rooms come first, so there are no more.
                SlotKind::Room if !is_room && object != ObjectId::PLAYER => return ObjectId::NONE,
                SlotKind::Room => is_room && self.knows_room(here, object),
                _ => !is_room && self.state.amount(object) > 0,
            };
            if known && fits(world.terms_of(object), search.words) {
                return object;
            }
        }
    }

    pub(crate) fn knows_room(&self, here: ObjectId, room: ObjectId) -> bool {
        let is_next_door = || self.world.exits_of(here).iter().any(|exit| exit.to == room);
        room == here || self.state.is(room, Flags::VISITED) || is_next_door()
    }

    /// Usually one thing at most fits, which is quick to show. Otherwise they must be ranked.
    #[cfg_attr(not(small), inline(always))]
    pub(super) fn pick(&mut self, slot: usize, words: &[Token]) -> Option<Pick> {
        let (word, mut nearby) = (words.last()?.word, [ObjectId::NONE; FEW]);
        let vocabulary = &self.world.vocabulary;
        let few = match words.iter().rev().find_map(|token| vocabulary.namesakes(token.word)) {
            _ if !SHORT_CUTS || self.act.verb.slot(slot).kind != SlotKind::Thing => {
                return self.pick_among(slot, words);
            }
            Some(few) => few,
            None if self.find_nearby(word, &mut nearby) => &nearby,
            None => return self.pick_among(slot, words),
        };
        let mut found = None;
        for &object in few.iter().take_while(|object| object.is_some()) {
            let is_meant =
                self.knows(self.act.actor, object) && fits(self.world.terms_of(object), words);
            if is_meant && found.replace(object).is_some() {
                return self.pick_among(slot, words);
            }
        }
        found.map(Pick::only)
    }

    /// Finds all in the actor's room that might answer to a word, in scope or not. Gives false if
    /// they are more than a few.
    #[inline(never)]
    fn find_nearby(&self, word: WordId, found: &mut [ObjectId; FEW]) -> bool {
        let (state, objects, room) =
            (&self.state, self.world.objects, self.state.room_of(self.act.actor));
        let mut places = found.iter_mut();
        let mut keep = |object: ObjectId| {
            let might =
                objects.get(object.index()).is_some_and(|object| object.initials & word.bit() != 0);
            !might || places.next().map(|place| *place = object).is_some()
        };
        room.is_some()
            && state.all_within(room, &mut keep)
            && self
                .world
                .shared_in(room)
                .iter()
                .all(|&shared| keep(shared) && state.all_within(shared, &mut keep))
    }

    #[inline(never)]
    fn pick_among(&mut self, slot: usize, words: &[Token]) -> Option<Pick> {
        let search = &self.search(slot, words);
        let first = self.next_fit(search, ObjectId::NONE);
        let mut object = first.is_some().then(|| self.next_fit(search, first))?;
        let mut best =
            Pick { object: first, rank: self.rank(search, first), rivals: false, twins: false };
        while object.is_some() {
            let (rank, twin) =
                (self.rank(search, object), self.world.are_twins(object, best.object));
            best.twins |= twin;
            if rank > best.rank {
                best = Pick {
                    object,
                    rank,
                    rivals: false,
                    twins: twin || self.world.is(object, Traits::TWIN),
                };
            } else if rank == best.rank && !twin {
                best.rivals = true;
            } else if rank == best.rank && self.precedence(object) > self.precedence(best.object) {
                best.object = object;
            }
            object = self.next_fit(search, object);
        }
        Some(best)
    }

    pub(super) fn rank(&mut self, search: &Search, object: ObjectId) -> u8 {
        let terms = self.world.terms_of(object);
        let in_name = terms.iter().filter(|term| term.role().contains(Role::IN_NAME));
        let whole = in_name
            .into_iter()
            .all(|term| search.words.iter().any(|token| token.word == term.word()));
        let prefer = self.act.verb.slot(search.slot).prefer;
        u8::from(!self.is_in_other_slot(search.slot, object)) * NOT_IN_OTHER_SLOT
            + u8::from(self.is_named_by_noun(search.words, object)) * NAMED_BY_NOUN
            + u8::from(self.would_hold(prefer, search.slot, object)) * PREFERRED
            + u8::from(self.state.reaches(self.act.actor, object)) * IN_REACH
            + u8::from(whole) * WHOLE_NAME
    }

    /// Orders twins of one rank: in file order, and a pile's heap on the floor first.
    pub(super) fn precedence(&self, object: ObjectId) -> u32 {
        let on_floor = self.state.place(object) == self.state.place(self.act.actor);
        u32::from(!self.world.original(object).0) << 1 | u32::from(on_floor)
    }

    pub(super) fn is_in_other_slot(&self, slot: usize, object: ObjectId) -> bool {
        (0..SLOTS).any(|other| other != slot && self.act.object(other) == object)
    }

    /// Whether a slot's condition holds with this thing in it.
    pub(super) fn would_hold(
        &mut self,
        condition: crate::tables::Code,
        slot: usize,
        object: ObjectId,
    ) -> bool {
        let before = self.act.slot(slot);
        self.act.fill(slot, object.value());
        let holds = self.holds(condition);
        self.act.fill(slot, before);
        holds
    }

    pub(super) fn is_named_by_noun(&self, words: &[Token], object: ObjectId) -> bool {
        let terms = self.world.terms_of(object);
        let mut roles = words.iter().filter_map(|token| role_of(terms, token));
        roles.any(|role| role.intersects(Role::NOUN | Role::PLURAL))
    }

    /// Whether the words ask for more than one of it.
    #[inline]
    pub(super) fn is_plural(&self, words: &[Token], object: ObjectId) -> bool {
        let mut roles =
            words.iter().filter_map(|token| role_of(self.world.terms_of(object), token));
        self.world.is(object, Traits::COUNTABLE)
            && roles.any(|role| role & (Role::PLURAL | Role::NOUN) == Role::PLURAL)
    }

    /// The one likely thing for a slot that was left out, if there is just one.
    pub(super) fn guess(&mut self, slot: usize) -> Option<Pick> {
        let wanted = self.act.verb.slot(slot);
        if wanted.kind != SlotKind::Thing || !wanted.prefer.is_some() {
            return None;
        }
        let search = self.search(slot, &[]);
        let (mut found, mut object) = (None::<Pick>, self.next_fit(&search, ObjectId::NONE));
        while object.is_some() {
            let free = object != self.act.actor && !self.is_in_other_slot(slot, object);
            if free && self.would_hold(wanted.prefer, slot, object) {
                match &mut found {
                    Some(pick) if self.world.are_twins(pick.object, object) => pick.twins = true,
                    Some(_) => return None,
                    None => found = Some(Pick::only(object)),
                }
            }
            object = self.next_fit(&search, object);
        }
        found
    }
}
