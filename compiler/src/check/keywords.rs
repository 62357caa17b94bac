//! Rules and verbs that keywords trigger.

use talekiln_engine::tables::{ActionId, Extras, ObjectId, Op, Service, Slots, Traits};

use super::Checker;
use crate::english;
use crate::ir::{Action, Deed, Expr, Script};
use crate::model::Text;

const STYLES: [(&str, bool); 2] = [("patterns", false), ("keywords", true)];
/// With the verbs, they stay below the ids that mean "any action".
const MOST_DEEDS: usize = 50_000;

impl Checker<'_> {
    pub(super) fn check_verb_keywords(&mut self) {
        let style = self.game.commands.clone();
        let come_first = style.and_then(|style| self.one_of("style of command", &style, &STYLES));
        self.world.keywords_come_first = come_first.unwrap_or(false);
        for index in 0..self.verbs.list.len() {
            let (keywords, slots) = (
                self.verbs.list[index].keys.keywords.clone(),
                self.verbs.list[index].slots.clone(),
            );
            let mut deeds = Vec::<Deed>::new();
            for written in keywords {
                if self.is_library(written.span) && !self.world.keywords_come_first {
                    continue;
                }
                let (trigger, letter) = match written.rsplit_once(' ') {
                    Some((trigger, last)) if let &[letter @ b'A'..=b'Z'] = last.as_bytes() => {
                        (trigger, Some(char::from(letter)))
                    }
                    _ => (written.as_str(), None),
                };
                let slot = slots
                    .iter()
                    .position(|slot| Some(slot.0) == letter && slot.1.kind().is_object());
                let missing = self.verbs.list[index].missing_slot(|index| Some(index) == slot);
                if missing.is_some() || slot.is_some() != letter.is_some() {
                    self.error(written.span, "this does not fit the verb's patterns")
                        .help("write the trigger, then the letter of the one thing or room that it takes, if any");
                }
                let (trigger, argument) = (
                    self.trigger_words(&written.with(trigger.to_owned())),
                    Slots(slot.map_or(0, |slot| 1 << slot)),
                );
                match deeds.iter_mut().find(|deed| deed.argument == argument) {
                    Some(deed) => deed.triggers.push(trigger),
                    None => deeds.push(Deed {
                        triggers: vec![trigger],
                        action: ActionId(index as u16),
                        is_verb: true,
                        argument,
                        ..Deed::default()
                    }),
                }
            }
            deeds.into_iter().for_each(|deed| self.add_deed(deed));
        }
    }

    /// A rule with keywords is an action of its own, so that rules about `*` apply to it.
    pub(super) fn keyword_rule(
        &mut self,
        keywords: &[Text],
        subjects: &[Text],
        when: Script,
        body: Script,
    ) {
        if self.rolls_dice(&when.expr) {
            self.error(
                when.span,
                "a rule with keywords cannot depend on chance, since a refusal must change nothing",
            )
            .help("test the chance in its `do`");
        } else if self.world.deeds.len() == MOST_DEEDS {
            self.error(
                when.span,
                format!("a world can have at most {MOST_DEEDS} rules with keywords"),
            );
        }
        let subjects: Vec<_> = subjects
            .iter()
            .filter_map(|id| self.object_where(id, "room or thing", |_| true))
            .collect();
        let at_hand =
            subjects.iter().fold(Expr::TRUE, |all, &subject| all.and(self.is_available(subject)));
        let deed = Deed {
            triggers: keywords.iter().map(|trigger| self.trigger_words(trigger)).collect(),
            action: ActionId(self.world.actions.len() as u16),
            subjects,
            when: when.map(|when| at_hand.and(when)),
            ..Deed::default()
        };
        self.world.actions.push(Action { body, ..Action::default() });
        self.add_deed(deed);
    }

    fn is_available(&self, subject: ObjectId) -> Expr {
        let player = Expr::object(ObjectId::PLAYER);
        if self.traits(subject).contains(Traits::ROOM) {
            return Expr::op(Op::RoomOf, [player]).equals(Expr::object(subject));
        }
        let mut thing = Expr::object(subject);
        if self.traits(subject).contains(Traits::PILE) {
            thing = Expr::Service(Service::NearestHeap, vec![thing]);
        }
        Expr::op(Op::Reaches, [player.clone(), thing.clone()])
            .and(Expr::Service(Service::Knows, vec![player, thing]))
    }

    fn trigger_words(&mut self, trigger: &Text) -> Vec<String> {
        let words = english::keywords(trigger);
        self.typeable_words(&trigger.with(words.join(" ")));
        if words.is_empty() {
            self.error(trigger.span, "this needs a word that a player can type");
        }
        words
    }

    fn add_deed(&mut self, deed: Deed) {
        self.world.extras |= Extras::KEYWORDS;
        self.world.deeds.push(deed);
    }
}
