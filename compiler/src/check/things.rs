//! Gives each room and thing its index, its name and its traits.

use foldhash::HashMap;
use talekiln_engine::tables::{ENDLESS, Extras, Flags, Light, ObjectId, Traits};

use super::Checker;
use super::kinds::FullThing;
use super::names::Name;
use super::script::Context;
use crate::english;
use crate::ir::{Object, Script};
use crate::model::{At, Form, Model, Text, Thing};
use crate::sources::Span;

pub const MOST_OBJECTS: usize = 65_000;
const MOST_HEAPS: usize = 250;
/// Heaps for a pile beyond one for each holder: some offstage, being moved, or in another state.
const SPARE_HEAPS: usize = 8;
const LONGEST_NAME: usize = 120;

const NO_TRAITS: Traits = Traits::empty();
const NO_FLAGS: Flags = Flags::empty();

/// What each word of `is` gives. A state implies its capability.
pub const TRAITS: [(&str, (Traits, Flags)); 25] = [
    ("container", (Traits::CONTAINER, NO_FLAGS)),
    ("surface", (Traits::SURFACE, NO_FLAGS)),
    ("enterable", (Traits::ENTERABLE, NO_FLAGS)),
    ("vehicle", (Traits::VEHICLE.union(Traits::ENTERABLE), NO_FLAGS)),
    ("transparent", (Traits::PASSES_SIGHT, NO_FLAGS)),
    ("openable", (Traits::OPENABLE, NO_FLAGS)),
    ("open", (Traits::OPENABLE, Flags::OPEN)),
    ("lockable", (Traits::LOCKABLE.union(Traits::OPENABLE), NO_FLAGS)),
    ("locked", (Traits::LOCKABLE.union(Traits::OPENABLE), Flags::LOCKED)),
    ("fixed", (NO_TRAITS, Flags::FIXED)),
    ("scenery", (NO_TRAITS, Flags::SCENERY)),
    ("portable", (NO_TRAITS, NO_FLAGS)),
    ("distant", (Traits::DISTANT, NO_FLAGS)),
    ("switchable", (Traits::SWITCHABLE, NO_FLAGS)),
    ("on", (Traits::SWITCHABLE, Flags::ON)),
    ("light", (NO_TRAITS, Flags::LIGHT)),
    ("wearable", (Traits::WEARABLE, NO_FLAGS)),
    ("worn", (Traits::WEARABLE, Flags::WORN)),
    ("edible", (Traits::EDIBLE, NO_FLAGS)),
    ("person", (Traits::PERSON.union(Traits::PASSES_SIGHT), NO_FLAGS)),
    ("obedient", (Traits::PERSON.union(Traits::PASSES_SIGHT), Flags::OBEDIENT)),
    ("proper", (Traits::PROPER, NO_FLAGS)),
    ("plural", (Traits::PLURAL, NO_FLAGS)),
    ("mass", (Traits::MASS, NO_FLAGS)),
    ("door", (Traits::DOOR, NO_FLAGS)),
];

const PRONOUNS: [(&str, Traits); 4] =
    [("he", Traits::MALE), ("she", Traits::FEMALE), ("it", Traits::NEUTER), ("they", NO_TRAITS)];
const SENSES: [(&str, Traits); 2] =
    [("sight", Traits::PASSES_SIGHT), ("reach", Traits::PASSES_REACH)];
const BRIGHTNESS: [(&str, Light); 4] = [
    ("glow", Light::Glow),
    ("dim", Light::Dim),
    ("full", Light::Full),
    ("dazzling", Light::Dazzling),
];

impl Checker<'_> {
    /// Gives none if there are too many to go on.
    pub(super) fn declare_objects<'m>(
        &mut self,
        model: &Model,
        mut things: Vec<FullThing<'m>>,
    ) -> Option<Vec<FullThing<'m>>> {
        let mut objects = things
            .iter()
            .map(|thing| self.thing_facts(thing.id, thing.keys))
            .collect::<Vec<_>>()
            .into_iter();
        let holders = 1
            + usize::from(self.world.seats)
            + model.rooms.len()
            + objects
                .as_slice()
                .iter()
                .filter(|object| object.traits.intersects(Traits::HOLDER))
                .count();
        self.world.objects.reserve(1 + model.rooms.len() + things.len());
        self.world.objects.push(Object::new("", Span::default(), ObjectId::NONE));
        things[0].object = self.add_object(objects.next()?)?;
        self.names.insert("player".to_owned(), things[0].id.with(Name::Object(ObjectId::PLAYER)));
        for (id, room) in &model.rooms {
            let mut object = Object::new(id, id.span, ObjectId::NONE);
            object.traits = Traits::ROOM | Traits::PROPER;
            if let Some(name) = self.required(&room.name, "name", id.span) {
                object.name = self.plain_name(name);
            }
            object.tags = room.tags.iter().map(|tag| self.plain_name(tag)).collect();
            let room = self.add_object(object)?;
            self.declare(id, Name::Object(room));
        }
        for (thing, mut object) in things.iter_mut().skip(1).zip(objects) {
            let counts = self.counts(thing.keys, object.traits);
            let total =
                counts.iter().fold(0_usize, |total, count| total.saturating_add(count.1 as usize));
            if total > 1 {
                object.traits |= Traits::PILE | Traits::TWIN;
                object.heaps =
                    total.min(holders + SPARE_HEAPS).max(counts.len()).min(MOST_HEAPS) as u16;
                self.world.extras |= Extras::PILES | Extras::TWINS;
            }
            thing.object = self.add_object(object)?;
            self.declare(thing.id, Name::Object(thing.object));
        }
        Some(things)
    }

    /// A seat has no name, kind or property: it only stands and holds for a player.
    pub(super) fn declare_seats(&mut self) -> Option<()> {
        let Object { span, weight, capacity, brightness, .. } =
            self.world.objects[ObjectId::PLAYER.index()];
        let traits = Traits::GUEST | Traits::PERSON | Traits::PASSES_SIGHT | Traits::PROPER;
        (0..self.world.seats).try_for_each(|nth| {
            let seat = Object::new(&format!("@{nth}"), span, ObjectId::NONE);
            self.add_object(Object { traits, weight, capacity, brightness, ..seat }).map(drop)
        })
    }

    pub(super) fn add_object(&mut self, mut object: Object) -> Option<ObjectId> {
        let first = self.world.objects.len();
        if first + usize::from(object.heaps) > MOST_OBJECTS {
            self.error(
                object.span,
                format!("the world has more than {MOST_OBJECTS} rooms, things and heaps"),
            );
            return None;
        }
        object.original = ObjectId(first as u16);
        self.world.objects.resize(first + usize::from(object.heaps), object);
        Some(ObjectId(first as u16))
    }

    /// How many start with each holder; none means the thing's `in`.
    pub(super) fn counts(&mut self, thing: &Thing, traits: Traits) -> Vec<(Option<Text>, i32)> {
        let Some(count) = &thing.count else { return vec![(None, 1)] };
        let mut counts = match &count.value {
            Form::Table(table) => table
                .iter()
                .map(|(holder, count)| (Some(holder.clone()), self.count(count)))
                .collect(),
            _ => vec![(None, self.count(count))],
        };
        let total: i64 =
            counts.iter().filter(|count| count.1 != ENDLESS).map(|count| i64::from(count.1)).sum();
        let endless = counts.iter().any(|count| count.1 == ENDLESS);
        let fault = if counts.is_empty() || counts.len() > MOST_HEAPS - SPARE_HEAPS {
            format!("a pile starts in 1 to {} places", MOST_HEAPS - SPARE_HEAPS)
        } else if traits.intersects(Traits::HOLDER) && (endless || total > MOST_HEAPS as i64) {
            format!("there can be at most {MOST_HEAPS} of a thing that holds others")
        } else if total >= ENDLESS.into() {
            format!("these add up to more than {}", ENDLESS - 1)
        } else {
            // Each of those keeps its own contents, so it needs a heap to itself.
            if traits.intersects(Traits::HOLDER) {
                counts = counts
                    .into_iter()
                    .flat_map(|(holder, count)| vec![(holder, 1); count as usize])
                    .collect();
            }
            return counts;
        };
        self.error(count.span, fault);
        vec![(None, 1)]
    }

    fn count<T>(&mut self, count: &At<Form<T>>) -> i32 {
        match &count.value {
            Form::Number(number @ 1..=1_000_000_000) => *number as i32,
            Form::Text(word) if word == "endless" => ENDLESS,
            _ => {
                self.error(count.span, "a count is a number from 1 to 1000000000, or \"endless\"");
                1
            }
        }
    }

    fn thing_facts(&mut self, id: &Text, thing: &Thing) -> Object {
        let mut object = Object::new(id, id.span, ObjectId::NONE);
        for word in &thing.is {
            let (traits, flags) = self.one_of("trait", word, &TRAITS).unwrap_or_default();
            (object.traits, object.flags) = (object.traits | traits, object.flags | flags);
        }
        for sense in thing.passes.iter().flat_map(|senses| senses.iter()) {
            object.traits |= self.one_of("sense", sense, &SENSES).unwrap_or_default();
        }
        if let Some(pronoun) = &thing.pronoun {
            object.traits |= self.one_of("pronoun", pronoun, &PRONOUNS).unwrap_or_default();
        }
        if let Some(brightness) = &thing.brightness {
            object.brightness =
                self.one_of("brightness", brightness, &BRIGHTNESS).unwrap_or(Light::Full);
            object.flags |= Flags::LIGHT;
        }
        imply(&mut object, thing);
        let kinds_of_holder = (object.traits & Traits::HOLDER).bits().count_ones();
        if kinds_of_holder > 1 {
            self.error(
                id.span,
                format!("`{id}` can be only one of a container, a surface and a person"),
            )
            .help("make the other a second thing, with `part_of`");
        }
        self.world.has_actors |= object.flags.contains(Flags::OBEDIENT);
        (object.weight, object.capacity) =
            (thing.weight.unwrap_or(0), thing.capacity.unwrap_or(u32::MAX));
        object.tags = thing.tags.iter().map(|tag| self.plain_name(tag)).collect();
        if let Some(name) = self.required(&thing.name, "name", id.span) {
            self.give_name(&mut object, name);
        }
        if let Some(article) = &thing.article {
            object.article =
                if article.is_empty() { String::new() } else { self.plain_name(article) };
        }
        if let Some(plural) = &thing.plural {
            object.plural = self.plain_name(plural);
        }
        object
    }

    pub(super) fn give_name(&mut self, object: &mut Object, name: &Text) {
        let whole = self.plain_name(name);
        let written =
            english::written_article(&whole).filter(|_| !object.traits.contains(Traits::PROPER));
        let (article, name) = written.unwrap_or_else(|| match object.traits {
            traits if traits.contains(Traits::PROPER) => ("", &whole),
            traits if traits.intersects(Traits::PLURAL | Traits::MASS) => ("some", &whole),
            _ => (english::indefinite_article(&whole), &whole),
        });
        let uncounted = object.traits.intersects(Traits::PLURAL | Traits::MASS);
        object.plural = if uncounted {
            name.to_owned()
        } else {
            english::plural(name, &self.world.grammar.links)
        };
        (object.article, object.name) = (article.to_owned(), name.to_owned());
    }

    /// A name, a tag or an article, which never changes and so has no `{…}`.
    pub(super) fn plain_name(&mut self, name: &Text) -> String {
        let plain = english::single_spaced(name);
        self.check_typeable(name);
        if english::lexemes(name).all(english::is_mark) {
            self.error(name.span, "this needs a word that a player can type");
        } else if plain.len() > LONGEST_NAME {
            self.error(name.span, format!("a name can have at most {LONGEST_NAME} bytes"));
        } else if !plain.contains(['{', '}']) {
            return plain;
        } else if plain.replace("{{", "").contains('{') {
            self.error(name.span, "a name is plain text, with no `{…}`")
                .help("write `{{` for a brace");
        }
        plain.replace("{{", "{").replace("}}", "}")
    }

    /// Marks the things that share a name. Scenery in different rooms never meets.
    pub(super) fn mark_twins(&mut self) {
        let mut bearers = HashMap::<_, Vec<_>>::default();
        for (index, object) in
            self.world.objects.iter().enumerate().skip(ObjectId::FIRST_ROOM.index())
        {
            if !object.traits.intersects(Traits::ROOM | Traits::GUEST) {
                bearers.entry(english::fold(&object.name)).or_default().push(index);
            }
        }
        for twins in bearers.into_values().filter(|twins| twins.len() > 1) {
            let objects = &mut self.world.objects;
            if twins.iter().any(|&twin| !objects[twin].traits.contains(Traits::NAMELESS)) {
                twins.into_iter().for_each(|twin| objects[twin].traits |= Traits::TWIN);
                self.world.extras |= Extras::TWINS;
            }
        }
    }

    pub(super) fn check_thing_texts(
        &mut self,
        things: &[FullThing],
        scenery: &[(ObjectId, String, Text)],
    ) {
        for FullThing { id, keys, object, .. } in things {
            let mut check = |text: &Option<Text>, key| {
                let Some(text) = text else { return Script::default() };
                self.text(text, Context::about(*object, [id, ".", key].concat()))
            };
            let texts = [
                check(&keys.text, "text"),
                check(&keys.inside, "inside"),
                check(&keys.appears, "appears"),
            ];
            let heaps = self.world.heaps(*object);
            let copies =
                std::iter::repeat_n(texts, self.world.objects[object.index()].heaps.into());
            for (heap, texts) in heaps.zip(copies) {
                let heap = &mut self.world.objects[heap.index()];
                [heap.text, heap.inside, heap.appears] = texts;
            }
        }
        for (object, key, text) in scenery {
            self.world.objects[object.index()].text =
                self.text(text, Context::about(*object, key.clone()));
        }
    }
}

/// Adds the traits that follow from others.
fn imply(object: &mut Object, thing: &Thing) {
    let Object { traits, flags, .. } = object;
    let says = |word: &str| thing.is.iter().any(|said| said.value == word);
    let mut add = |implied, applies| *traits |= if applies { implied } else { NO_TRAITS };
    add(Traits::LOCKABLE | Traits::OPENABLE, thing.key.is_some());
    add(Traits::DOOR, thing.between.is_some());
    add(Traits::APPEARS, thing.appears.is_some());
    if (traits.contains(Traits::ENTERABLE) || thing.passes.is_some())
        && !traits.intersects(Traits::HOLDER)
    {
        *traits |= Traits::CONTAINER;
    }
    let always_open = traits.intersects(Traits::CONTAINER | Traits::DOOR)
        && !traits.contains(Traits::OPENABLE)
        && thing.passes.is_none();
    if always_open || traits.contains(Traits::SURFACE) {
        *flags |= Flags::OPEN;
    }
    if thing.part_of.is_some() {
        *flags |= Flags::PART;
    }
    if (flags.contains(Flags::SCENERY) && !says("portable")) || traits.contains(Traits::DOOR) {
        *flags |= Flags::FIXED;
    }
}
