//! Turns a rule's trigger into a test of the action, and decides where to file the rule.

use indexmap::IndexMap;
use talekiln_engine::tables::{ActionId, ObjectId, Op, Sense, Service, SlotKind, Traits};

use super::Checker;
use super::commands::split_actor;
use super::names::Name;
use super::patterns::Need;
use super::script::SlotName;
use crate::english;
use crate::ir::{Expr, SetId, Type};
use crate::model::{DIRECTIONS, Text};

/// What a trigger asks of one slot.
#[derive(Clone)]
enum Filter {
    Anything,
    Object(ObjectId),
    Set(SetId),
    Value(i32),
    /// Any one of these phrases.
    Mentions(Vec<String>),
}

/// A filter, and the letter by which the rule knows the slot.
type Binding = (Option<char>, Filter);

pub struct Trigger {
    pub action: ActionId,
    /// The test of its actor and its slots.
    pub test: Expr,
    /// The things that it is about; none if it could be about any.
    pub subjects: Option<Vec<ObjectId>>,
    /// Who must be acting, if it says.
    pub actors: Option<Vec<ObjectId>>,
    pub answers_orders: bool,
    pub names: Vec<SlotName>,
}

/// Whether the action is one of these.
pub fn is_one_of(actions: &[ActionId]) -> Expr {
    let is = |action: &ActionId| Expr::op(Op::Action, []).equals(Expr::Const(action.0.into()));
    let tests = actions.iter().map(is).reduce(Expr::or);
    tests.filter(|_| !actions.contains(&ActionId::ANY)).unwrap_or(Expr::TRUE)
}

/// The test of a rule with these triggers. It is filed under their actions, so it needs to tell
/// those apart only where they ask different things.
pub fn any_of(triggers: impl Iterator<Item = Trigger>) -> Expr {
    let mut tests = IndexMap::<ActionId, Vec<Expr>>::new();
    triggers.for_each(|trigger| tests.entry(trigger.action).or_default().push(trigger.test));
    let mut groups = IndexMap::<Vec<Expr>, Vec<ActionId>>::new();
    tests.into_iter().for_each(|(action, tests)| groups.entry(tests).or_default().push(action));
    let are_alike = groups.len() == 1;
    let tests = groups.into_iter().map(|(tests, actions)| {
        let test = tests.into_iter().fold(Expr::FALSE, Expr::or);
        if are_alike { test } else { is_one_of(&actions).and(test) }
    });
    tests.fold(Expr::FALSE, Expr::or)
}

impl Checker<'_> {
    pub(super) fn trigger(&mut self, text: &Text) -> Option<Trigger> {
        let (actor, rest) = split_actor(text);
        let mut trigger = match rest.split_whitespace().collect::<Vec<_>>()[..] {
            ["*"] => self.build(ActionId::ANY, &[]),
            ["*", thing] => {
                let binding = self.thing_binding(&text.with(thing.to_owned()))?;
                let mut trigger = self.build(ActionId::ANY, &[Some((Need::Seen, binding.clone()))]);
                if binding.0.is_none() {
                    trigger.test = trigger.test.or(self.test(&binding.1, Expr::slot(1)));
                }
                trigger
            }
            _ => {
                let found = self.match_command(text, &mut |checker, need, word| {
                    Some((need, checker.binding(need, word)?))
                })?;
                if let Some(means) = self.verbs.list[found.action.index()].keys.means.clone() {
                    self.error(text.span, format!("`{text}` only stands for another command"))
                        .also(means.span, "write the trigger for this");
                }
                self.build(found.action, &found.slots)
            }
        };
        if let Some(actor) = actor {
            let (_, filter) = self.thing_binding(&text.with(actor.to_owned()))?;
            let who = Expr::op(Op::Actor, []);
            let test = match filter {
                Filter::Anything => who.equals(Expr::object(ObjectId::PLAYER)).negated(),
                _ => self.test(&filter, who),
            };
            trigger.test = test.and(trigger.test);
            trigger.actors = self.subjects(&filter);
            trigger.answers_orders = actor != "player";
            self.world.has_actors |= trigger.answers_orders;
        }
        Some(trigger)
    }

    fn thing_binding(&mut self, word: &Text) -> Option<Binding> {
        let binding = self.binding(Need::Seen, word);
        if binding.is_none() {
            let id = word.with(word.rsplit(':').next().unwrap_or("").to_owned());
            self.resolve(&id, "thing or kind", |checker, name| match name {
                Name::Object(thing) => {
                    (!checker.traits(thing).contains(Traits::ROOM)).then_some(())
                }
                _ => matches!(name, Name::Kind(_)).then_some(()),
            });
        }
        binding
    }

    fn binding(&self, need: Need, word: &str) -> Option<Binding> {
        let (letter, word) = match word.as_bytes() {
            [letter @ b'A'..=b'Z'] => (Some(char::from(*letter)), "*"),
            [letter @ b'A'..=b'Z', b':', ..] => (Some(char::from(*letter)), &word[2..]),
            _ => (None, word),
        };
        let fits = |object: ObjectId| {
            let traits = self.traits(object);
            traits.contains(Traits::ROOM) == (need.kind() == SlotKind::Room)
                && (need != Need::Door || traits.contains(Traits::DOOR))
        };
        let filter = match (need.value_type(), self.name(word)) {
            _ if word == "*" && need != Need::Door => Filter::Anything,
            (Type::Typed, _) => Filter::Mentions(
                word.split('/')
                    .map(|phrase| english::words(phrase).collect::<Vec<_>>().join(" "))
                    .collect(),
            ),
            (Type::Number, _) => Filter::Value(word.parse().ok()?),
            (Type::Direction, _) => match self.world.grammar.senses.get(word) {
                Some(Sense::Direction(direction)) => Filter::Value(direction.0.into()),
                _ => Filter::Value(
                    DIRECTIONS.iter().position(|&direction| direction == word)? as i32 + 1,
                ),
            },
            (_, Some(Name::Object(object))) if fits(object) => Filter::Object(object),
            (_, Some(Name::Kind(set) | Name::Region(set))) => {
                let members = &self.world.sets[set.0];
                let is_empty_kind =
                    members.is_empty() && need != Need::Door && need.kind() != SlotKind::Room;
                (is_empty_kind
                    || (!members.is_empty() && members.iter().all(|&member| fits(member))))
                .then_some(Filter::Set(set))?
            }
            _ => return None,
        };
        Some((letter, filter))
    }

    fn build(&mut self, action: ActionId, slots: &[Option<(Need, Binding)>]) -> Trigger {
        let mut trigger = Trigger {
            action,
            test: Expr::TRUE,
            subjects: None,
            actors: None,
            answers_orders: false,
            names: vec![],
        };
        for (index, slot) in slots.iter().enumerate() {
            let Some((need, (letter, filter))) = slot else { continue };
            trigger.test = trigger.test.and(self.test(filter, Expr::slot(index)));
            if let Some(subjects) =
                self.subjects(filter).filter(|subjects| *subjects != [ObjectId::PLAYER])
                && trigger.subjects.as_ref().is_none_or(|fewest| subjects.len() < fewest.len())
            {
                trigger.subjects = Some(subjects);
            }
            let set = if let Filter::Set(set) = filter { Some(*set) } else { None };
            trigger.names.extend(letter.map(|letter| SlotName {
                letter,
                index,
                kind: need.value_type(),
                set,
            }));
        }
        trigger
    }

    fn test(&mut self, filter: &Filter, value: Expr) -> Expr {
        match filter {
            Filter::Anything => Expr::TRUE,
            Filter::Object(object) => self.same_object(value, Expr::object(*object)),
            Filter::Set(set) => Expr::Op(Op::InSet, set.0 as u32, vec![value]),
            Filter::Value(wanted) => value.equals(Expr::Const(*wanted)),
            Filter::Mentions(phrases) => phrases.iter().fold(Expr::FALSE, |any, phrase| {
                let phrase =
                    phrase[..phrase.floor_char_boundary(super::vars::LONGEST_VALUE)].to_owned();
                any.or(Expr::Service(Service::Mentions, vec![value.clone(), Expr::Literal(phrase)]))
            }),
        }
    }

    fn subjects(&self, filter: &Filter) -> Option<Vec<ObjectId>> {
        let originals = match filter {
            Filter::Object(object) => std::slice::from_ref(object),
            Filter::Set(set) => &self.world.sets[set.0],
            _ => return None,
        };
        Some(originals.iter().flat_map(|&object| self.world.heaps(object)).collect())
    }
}
