//! Writes a STAG game as the tables that an author could have written.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;

use super::actions::Action;
use super::entities::{Entities, Entity, Kind};
use crate::diagnostics::Diagnostics;
use crate::english;
use crate::model::{self, At, Exit, Form, Model, Room, Rule, Text, Texts, Thing};

const BUILT_IN: [&str; 7] = ["look", "inventory", "inv", "get", "drop", "goto", "health"];
/// What the rules below and those in `library/mortal.toml` mean by these words.
const TAKEN: [&str; 5] = ["here", "self", "die_if_spent", "you_die", "respawn"];
/// Each location that an action can open a path to costs a variable wherever it can be done.
const MOST_SWITCHES: usize = 1_000_000;

struct Translator<'a> {
    entities: Vec<Entity>,
    ids: Vec<Text>,
    by_name: HashMap<Vec<String>, usize>,
    storeroom: usize,
    /// For each location that paths to can change, those from which they can.
    switches: BTreeMap<usize, BTreeSet<usize>>,
    diagnostics: &'a mut Diagnostics,
}

/// Gives the room in which players start.
pub fn translate(
    Entities { list, paths }: Entities,
    storerooms: [&str; 2],
    actions: Vec<Action>,
    model: &mut Model,
    diagnostics: &mut Diagnostics,
) -> Text {
    let (ids, by_name, switches) = Default::default();
    let mut translator =
        Translator { entities: list, ids, by_name, storeroom: 0, switches, diagnostics };
    translator.name_entities(storerooms);
    let named = |part: usize| {
        actions
            .iter()
            .flat_map(move |action| action.parts[part].iter().flatten())
            .filter_map(|name| translator.find(name))
    };
    let mut moved: HashSet<_> = named(3).collect();
    // What is consumed is out of reach, unless players can get into the storeroom.
    let entered = paths.iter().filter_map(|path| translator.find(&path[1])).chain([0]);
    if entered.chain(named(3)).any(|place| place == translator.storeroom) {
        moved.extend(named(2));
    }
    model.rules.extend(actions.into_iter().map(|action| translator.rule(action, &moved)));
    translator.rooms(&paths, model);
    translator.things(model);
    model.storeroom = Some(translator.ids[translator.storeroom].clone());
    translator.ids[0].clone()
}

/// A name as an id, so that saves outlast edits. What is no id gets a hash.
fn id_for(name: &str) -> String {
    let name = english::fold(name);
    let is_free = !model::is_reserved(&name) && !TAKEN.contains(&&*name) && !name.starts_with("x_");
    if is_free && model::is_id(&format!("to_{name}")) && model::is_id(&name) {
        return name;
    }
    // Saves store the id, so this must never change.
    let hash = name
        .bytes()
        .fold(1_u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x9E37_79B9_7F4A_7C15));
    let hash = hash ^ hash >> 32;
    let hint: String = name.chars().filter(char::is_ascii_alphanumeric).take(30).collect();
    format!("x_{hint}_{hash:x}")
}

/// Text that prints as it stands, on one line.
fn plain(text: &Text) -> Text {
    let words: Vec<_> = text.split_whitespace().collect();
    text.with(words.join(" ").replace('{', "{{").replace('}', "}}"))
}

impl Translator<'_> {
    fn name_entities(&mut self, storerooms: [&str; 2]) {
        let named = |name| {
            self.entities.iter().position(|entity: &Entity| entity.name.eq_ignore_ascii_case(name))
        };
        self.storeroom = storerooms.into_iter().find_map(named).unwrap_or_else(|| {
            let (name, location) =
                (self.entities[0].name.with(storerooms[0].to_owned()), self.entities.len());
            self.entities.push(Entity { name, description: None, kind: Kind::Location, location });
            location
        });
        for (index, Entity { name, kind, .. }) in self.entities.iter().enumerate() {
            let words = english::keywords(name);
            let is_built_in = matches!(&words[..], [word] if BUILT_IN.contains(&word.as_str()));
            let first = *self.by_name.entry(words).or_insert(index);
            if is_built_in || (index == self.storeroom && *kind != Kind::Location) {
                self.diagnostics.error(
                    name.span,
                    format!("`{name}` is reserved, so it cannot name this entity"),
                );
            } else if first != index {
                self.diagnostics
                    .error(name.span, format!("two entities are called `{name}`"))
                    .also(self.entities[first].name.span, "the first");
            }
            self.ids.push(name.with(id_for(name)));
        }
    }

    fn find(&self, name: &str) -> Option<usize> {
        self.by_name.get(&english::keywords(name)).copied()
    }

    fn find_or_warn(&mut self, name: &Text, outcome: &str) -> Option<usize> {
        let found = self.find(name);
        if found.is_none() {
            let near =
                self.diagnostics.suggest(name, self.entities.iter().map(|entity| &entity.name));
            let warning = self
                .diagnostics
                .warning(name.span, format!("there is no entity `{name}`, so {outcome}"));
            near.map(|near| warning.help(near));
        }
        found
    }

    fn rule(&mut self, action: Action, moved: &HashSet<usize>) -> At<Rule> {
        let [triggers, subjects, consumed, produced, narration] =
            action.parts.map(Option::unwrap_or_default);
        let found: Vec<_> = subjects
            .iter()
            .map(|name| self.find_or_warn(name, "this action can never be done"))
            .collect();
        let mut when = vec![found.iter().all(Option::is_some).to_string()];
        let subjects: Vec<_> = found.into_iter().flatten().collect();
        // A subject that cannot move fixes where the action is done.
        let only_place = subjects.iter().find_map(|&subject| match &self.entities[subject] {
            Entity { kind: Kind::Artefact, .. } => None,
            Entity { kind, location, .. } => {
                (*kind == Kind::Location || !moved.contains(&subject)).then_some(*location)
            }
        });
        let (mut body, mut hurts) = (String::new(), false);
        for (name, is_made) in consumed
            .iter()
            .map(|name| (name, false))
            .chain(produced.iter().map(|name| (name, true)))
        {
            if name.eq_ignore_ascii_case("health") {
                body += if is_made {
                    "player.health = min(player.health + 1, 3);"
                } else {
                    "player.health -= 1;"
                };
                hurts |= !is_made;
            } else if let Some(entity) = self.find_or_warn(name, "it is skipped") {
                let id = self.ids[entity].clone();
                if self.entities[entity].kind == Kind::Location {
                    self.switch(entity, only_place, name);
                    body += &format!("here.to_{id} = {is_made};");
                } else {
                    when.push(format!("!{id}.holder.guest"));
                    body += &format!(
                        "{id}.move_to({});",
                        if is_made { "here" } else { &self.ids[self.storeroom] }
                    );
                }
            }
        }
        body += if hurts { "die_if_spent();" } else { "" };
        let at = At { value: (), span: action.span };
        at.with(Rule {
            keywords: Texts(triggers),
            subjects: Texts(
                subjects.iter().map(|&subject| at.with(self.ids[subject].value.clone())).collect(),
            ),
            when: Some(at.with(when.join(" && "))),
            say: narration.first().map(|first| {
                plain(
                    &first.with(
                        narration.iter().map(|text| text.as_str()).collect::<Vec<_>>().join(" "),
                    ),
                )
            }),
            body: Some(at.with(body)),
            ..Rule::default()
        })
    }

    fn switch(&mut self, target: usize, only_source: Option<usize>, name: &Text) {
        let all =
            (0..self.entities.len()).filter(|&index| self.entities[index].kind == Kind::Location);
        if self.switches.values().map(BTreeSet::len).sum::<usize>() > MOST_SWITCHES {
            self.diagnostics
                .error(
                    name.span,
                    format!("the actions could open or close more than {MOST_SWITCHES} paths"),
                )
                .help("give this one a subject that stays in one location");
        } else if let Some(source) = only_source {
            self.switches.entry(target).or_default().insert(source);
        } else {
            self.switches.entry(target).or_default().extend(all);
        }
    }

    fn rooms(&mut self, paths: &[[Text; 2]], model: &mut Model) {
        let mut ways = HashMap::<usize, BTreeSet<usize>>::default();
        for path in paths {
            if let [Some(from), Some(to)] = path.each_ref().map(|end| self.location(end)) {
                ways.entry(from).or_default().insert(to);
            }
        }
        let mut rooms = IndexMap::new();
        for (index, Entity { name, description, kind, .. }) in self.entities.iter().enumerate() {
            if *kind == Kind::Location {
                let (name, text) = (Some(plain(name)), description.as_ref().map(plain));
                rooms.insert(index, Room { name, text, ..Room::default() });
            }
        }
        for (&to, sources) in &self.switches {
            let (id, switch) = (&self.ids[to], format!("to_{}", self.ids[to]));
            for from in sources {
                let is_open = ways.get_mut(from).is_some_and(|targets| targets.remove(&to));
                rooms[from].vars.insert(id.with(switch.clone()), id.with(Form::Bool(is_open)));
                let when = Some(id.with(format!("self.{switch}")));
                rooms[from].paths.push(id.with(Form::Table(Exit {
                    to: Some(id.clone()),
                    when,
                    otherwise: None,
                })));
            }
        }
        for (index, mut room) in rooms {
            let targets = ways.get(&index).into_iter().flatten();
            room.paths.extend(
                targets.map(|&to| self.ids[to].with(Form::Text(self.ids[to].value.clone()))),
            );
            model.rooms.push((self.ids[index].clone(), room));
        }
    }

    fn location(&mut self, name: &Text) -> Option<usize> {
        let found = self.find(name).filter(|&index| self.entities[index].kind == Kind::Location);
        if found.is_none() {
            let locations = self.entities.iter().filter(|entity| entity.kind == Kind::Location);
            self.diagnostics.unknown(
                name.span,
                "location",
                name,
                locations.map(|entity| &entity.name),
            );
        }
        found
    }

    fn things(&self, model: &mut Model) {
        for (entity, id) in self.entities.iter().zip(&self.ids) {
            let traits: &[&str] = match entity.kind {
                Kind::Location => continue,
                Kind::Artefact => &["proper"],
                Kind::Furniture => &["proper", "fixed"],
                Kind::Character => &["proper", "fixed", "person"],
            };
            let thing = Thing {
                name: Some(plain(&entity.name)),
                text: entity.description.as_ref().map(plain),
                place: Texts(vec![self.ids[entity.location].clone()]),
                is: traits.iter().map(|&word| id.with(word.to_owned())).collect(),
                ..Thing::default()
            };
            model.things.push((id.clone(), thing));
        }
        let start = &self.ids[0];
        let respawn = model::Define {
            body: Some(start.with(format!("player.move_to({start});"))),
            ..Default::default()
        };
        model.defines.push((start.with("respawn".to_owned()), respawn));
    }
}
