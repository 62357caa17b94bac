//! `replies` and `topics`: short ways to write rules that only say something.

use talekiln_engine::tables::Traits;

use super::Checker;
use super::names::Name;
use crate::model::{At, Model, Rule, Table, Text, Texts};

impl Checker<'_> {
    /// The narrowest first: things, kinds, rooms and regions.
    pub(super) fn replies(&self, model: &Model, player: &At<crate::model::Thing>) -> Vec<At<Rule>> {
        let (mut rules, player_id) = (vec![], player.with("player".to_owned()));
        let things = model.things.iter().chain(&model.kinds).map(|(id, thing)| (id, thing));
        for (id, thing) in things.chain([(&player_id, &player.value)]) {
            rules.extend(self.topics(id, &thing.topics));
            rules.extend(thing.replies.iter().map(|(verbs, text)| {
                let triggers = verbs.split(',').map(|verb| {
                    let mut words: Vec<_> = verb.split_whitespace().collect();
                    if !words.contains(&"it") {
                        words.push("it");
                    }
                    words
                        .iter()
                        .map(|&word| if word == "it" { id } else { word })
                        .collect::<Vec<_>>()
                        .join(" ")
                });
                reply(verbs, triggers, text, None)
            }));
        }
        let rooms = model.rooms.iter().map(|(id, room)| (id, &room.replies));
        for (id, replies) in
            rooms.chain(model.regions.iter().map(|(id, region)| (id, &region.replies)))
        {
            rules.extend(replies.iter().map(|(triggers, text)| {
                reply(
                    triggers,
                    triggers.split(',').map(|trigger| trigger.trim().to_owned()),
                    text,
                    Some(id),
                )
            }));
        }
        rules
    }

    fn topics<'t>(
        &self,
        id: &'t Text,
        topics: &'t Table<Text>,
    ) -> impl Iterator<Item = At<Rule>> + use<'t> {
        let someone = match self.name(id) {
            Some(Name::Object(thing)) => Some(thing),
            Some(Name::Kind(set)) => self.world.sets[set.0].first().copied(),
            _ => None,
        };
        let is_person = someone.is_some_and(|thing| self.traits(thing).contains(Traits::PERSON));
        let verbs: &[&str] = if is_person { &["ask", "tell"] } else { &["consult"] };
        topics.iter().map(move |(phrases, text)| {
            reply(
                phrases,
                verbs.iter().map(|verb| format!("{verb} {id} about {phrases}")),
                text,
                None,
            )
        })
    }
}

fn reply(
    key: &Text,
    triggers: impl Iterator<Item = String>,
    text: &Text,
    place: Option<&Text>,
) -> At<Rule> {
    key.with(Rule {
        instead: Texts(triggers.map(|trigger| key.with(trigger)).collect()),
        at: Texts(place.cloned().into_iter().collect()),
        say: Some(text.clone()),
        is_reply: true,
        ..Rule::default()
    })
}
