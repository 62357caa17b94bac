//! Rules and timers.

use talekiln_engine::tables::{ActionId, Cell, Layout, ObjectId, Op, Phase, Service, Voice};

use super::Checker;
use super::names::Name;
use super::script::{Context, SlotName};
use super::triggers::{Trigger, any_of, is_one_of};
use crate::ir::{self, Expr, Home, Script, Sign, Type};
use crate::model::{At, Rule, Text, Timer};
use crate::sources::Span;

const MOST_RULES: usize = 65_000;

/// When a rule runs, as its trigger keys say.
#[derive(Default)]
struct Occasion {
    test: Vec<Expr>,
    homes: Vec<Home>,
    slots: Vec<SlotName>,
    answers_orders: bool,
    /// Names the rule in saves, unless it has an id.
    key: String,
}

impl Checker<'_> {
    pub(super) fn check_rules(&mut self, rules: &[At<Rule>], timers: &[(Text, Timer)]) {
        for rule in rules {
            self.check_rule(rule);
        }
        for (id, timer) in timers {
            self.check_timer(id, timer);
        }
        self.world.rules.sort_by_key(|rule| rule.phase);
        let daemons = self
            .world
            .rules
            .iter()
            .flat_map(|rule| &rule.homes)
            .filter(|home| matches!(home, Home::Agenda(_)));
        if let Some(last) =
            rules.last().filter(|_| daemons.count().max(self.world.rules.len()) > MOST_RULES)
        {
            self.error(last.span, format!("a world can have at most {MOST_RULES} rules"));
        }
    }

    fn phase(&mut self, rule: &At<Rule>) -> Option<Phase> {
        let first = |texts: &[Text]| texts.first().map(|text| text.span);
        let keys = [
            (Phase::Before, first(&rule.before)),
            (Phase::Instead, first(&rule.instead)),
            (Phase::Instead, first(&rule.keywords)),
            (Phase::After, first(&rule.after)),
            (Phase::Enter, first(&rule.enter)),
            (Phase::Leave, first(&rule.leave)),
            (Phase::Start, rule.start.as_ref().filter(|start| start.value).map(|start| start.span)),
            (Phase::EveryTurn, rule.every.as_ref().map(|every| every.span)),
        ];
        let mut given: Vec<(Span, Phase)> =
            keys.into_iter().filter_map(|(phase, span)| Some((span?, phase))).collect();
        given.sort();
        match given[..] {
            [(_, phase)] => return Some(phase),
            [] => self
                .diagnostics
                .lack(rule.span, "this rule has no trigger")?
                .help("give it `before`, `instead`, `after`, `enter`, `leave`, `start`, `every` or `keywords`"),
            [first, second, ..] => self
                .error(second.0, "a rule has one kind of trigger")
                .also(first.0, "the other")
                .help("is a `[[rule]]` line missing between them?"),
        };
        None
    }

    fn check_rule(&mut self, rule: &At<Rule>) {
        let Some(phase) = self.phase(rule) else { return };
        let misplaced = [
            (rule.refuse.as_ref(), phase == Phase::Before, "`refuse` goes with `before`"),
            (
                rule.except.first(),
                phase <= Phase::After && rule.keywords.is_empty(),
                "`except` goes with `before`, `instead` or `after`",
            ),
            (rule.each.as_ref(), phase == Phase::EveryTurn, "`each` goes with `every`"),
            (rule.subjects.first(), !rule.keywords.is_empty(), "`subjects` goes with `keywords`"),
        ];
        for (text, allowed, message) in misplaced {
            if let Some(text) = text.filter(|_| !allowed) {
                self.error(text.span, message);
            }
        }
        let places = (!rule.at.is_empty())
            .then(|| rule.at.iter().flat_map(|place| self.rooms(place)).collect::<Vec<_>>());
        let mut occasion = match phase {
            _ if let Some(first) = rule.keywords.first() => {
                Occasion { key: first.value.clone(), ..Occasion::default() }
            }
            Phase::Before => self.on_action(&rule.before, rule, &places),
            Phase::Instead => self.on_action(&rule.instead, rule, &places),
            Phase::After => self.on_action(&rule.after, rule, &places),
            Phase::Enter => {
                self.on_crossing(&rule.enter, Expr::Op(Op::Cell, Cell::PreviousRoom as u32, vec![]))
            }
            Phase::Leave => self.on_crossing(&rule.leave, Expr::op(Op::Origin, [])),
            Phase::Start => {
                Occasion { homes: vec![Home::Action(ActionId::EVENT)], ..Occasion::default() }
            }
            Phase::EveryTurn => self.on_turn(rule, &places),
        };
        if let Some(rooms) = places {
            let is_there = self.is_among(Expr::op(Op::Origin, []), rooms);
            occasion.test.push(self.unless(Sign::Elsewhere, rule, is_there));
        }
        let key = match &rule.id {
            Some(id) => id.value.clone(),
            None => format!("{} {}", format!("{phase:?}").to_lowercase(), occasion.key),
        };
        let context = Context::of_rule(key, occasion.slots, phase <= Phase::Instead);
        let mut steps = vec![];
        if rule.once {
            let (done, mark) = self.once(&context, "once");
            occasion.test.push(self.unless(Sign::Spent, rule, done.negated()));
            steps.push(mark);
        }
        if let Some(when) = &rule.when {
            let test = self.condition(when, context.clone()).expr;
            occasion.test.push(self.unless(Sign::Untrue, rule, test));
        }
        for text in [&rule.refuse, &rule.say].into_iter().flatten() {
            steps.push(self.text(text, context.clone()).expr.line());
        }
        steps.extend(rule.points.as_ref().map(|points| {
            let (award, most) = self.award(&context, points.value);
            self.world.top_score = self.world.top_score.saturating_add(most);
            award
        }));
        steps.extend(rule.goto.as_ref().map(|scene| self.goto(Some(scene))));
        let ending = (rule.refuse.is_some() || rule.is_reply).then(|| Expr::op(Op::Refuse, []));
        if let Some(body) = &rule.body {
            let (body, leave) = (self.statements(body, context).expr, Expr::op(Op::Return, []));
            steps.push(body.replacing(&leave, ending.as_ref().unwrap_or(&leave)));
        }
        let body = Expr::Seq(steps.into_iter().chain(ending).collect());
        let voice = match () {
            () if rule.say.is_some() => Voice::Replaces,
            () if self.speaks(&body) => Voice::Adds,
            () => Voice::Silent,
        };
        let body = self.marked(Sign::Ran, rule.span, body);
        let when = occasion.test.into_iter().fold(Expr::TRUE, Expr::and);
        let script = |expr| Script { expr, span: rule.span };
        if !rule.keywords.is_empty() {
            return self.keyword_rule(&rule.keywords, &rule.subjects, script(when), script(body));
        }
        let (answers_orders, homes) = (occasion.answers_orders, occasion.homes);
        self.world.rules.push(ir::Rule {
            phase,
            voice,
            answers_orders,
            when: script(when),
            body: script(body),
            homes,
        });
    }

    /// A mark would keep an every-turn rule from ever sleeping.
    fn unless(&mut self, sign: Sign, rule: &At<Rule>, test: Expr) -> Expr {
        if rule.every.is_some() { test } else { self.marked_unless(sign, rule.span, test) }
    }

    fn is_among(&mut self, room: Expr, rooms: Vec<ObjectId>) -> Expr {
        match rooms[..] {
            [only] => room.equals(Expr::object(only)),
            _ => Expr::Op(Op::InSet, self.set_of(rooms).0 as u32, vec![room]),
        }
    }

    fn on_action(
        &mut self,
        texts: &[Text],
        rule: &At<Rule>,
        places: &Option<Vec<ObjectId>>,
    ) -> Occasion {
        let triggers: Vec<_> =
            texts.iter().filter_map(|text| Some((text, self.trigger(text)?))).collect();
        let mut occasion = Occasion { key: texts[0].value.clone(), ..Occasion::default() };
        for (text, trigger) in &triggers {
            let objects = trigger.subjects.as_ref().or(places.as_ref()).or(trigger.actors.as_ref());
            match objects {
                Some(objects) => occasion
                    .homes
                    .extend(objects.iter().map(|&object| Home::Object(object, trigger.action))),
                None => occasion.homes.push(Home::Action(trigger.action)),
            }
            occasion.answers_orders |= trigger.answers_orders;
            for name in &trigger.names {
                let agrees =
                    |other: &(_, Trigger)| other.1.names.iter().any(|other| other.is_like(name));
                if !triggers.iter().all(agrees) {
                    self.error(
                        text.span,
                        format!(
                            "every trigger of this rule must have `{}` in the same slot",
                            name.letter
                        ),
                    );
                }
                let same_set = triggers
                    .iter()
                    .flat_map(|other| &other.1.names)
                    .all(|other| other.letter != name.letter || other.set == name.set);
                occasion.slots.push(SlotName { set: name.set.filter(|_| same_set), ..*name });
            }
        }
        // The letters that all its verbs share serve too, unless the rule gives them another meaning.
        let letters = |trigger: &Trigger| {
            self.verbs.list.get(trigger.action.index()).map_or_default(|verb| verb.slot_names())
        };
        let is_shared = |name: &SlotName| {
            triggers.iter().all(|other| letters(&other.1).iter().any(|other| other.is_like(name)))
        };
        occasion
            .slots
            .extend(triggers.iter().take(1).flat_map(|first| letters(&first.1)).filter(is_shared));
        if triggers.len() < texts.len() {
            occasion.slots.extend(('A'..='Z').map(|letter| SlotName {
                letter,
                index: 0,
                kind: Type::Unknown,
                set: None,
            }));
        }
        occasion.test.push(any_of(triggers.into_iter().map(|(_, trigger)| trigger)));
        for text in rule.except.iter() {
            let is_other = self
                .trigger(text)
                .map(|trigger| is_one_of(&[trigger.action]).and(trigger.test).negated());
            occasion.test.extend(is_other.map(|test| self.unless(Sign::Excepted, rule, test)));
        }
        occasion
    }

    /// Crossing into or out of some rooms, from or to `other_side`.
    fn on_crossing(&mut self, places: &[Text], other_side: Expr) -> Occasion {
        let mut occasion = Occasion { key: places[0].value.clone(), ..Occasion::default() };
        let mut crossed = Expr::FALSE;
        for place in places {
            let rooms = if place.value == "*" {
                crossed = Expr::TRUE;
                let all =
                    self.world.objects.iter().filter(|object| {
                        object.traits.contains(talekiln_engine::tables::Traits::ROOM)
                    });
                all.map(|room| room.original).collect()
            } else {
                let rooms = self.rooms(place);
                let stays_within = self.is_among(other_side.clone(), rooms.clone());
                crossed = crossed
                    .or(self.is_among(Expr::slot(0), rooms.clone()).and(stays_within.negated()));
                rooms
            };
            occasion
                .homes
                .extend(rooms.into_iter().map(|room| Home::Object(room, ActionId::EVENT)));
        }
        occasion.test.push(crossed);
        occasion.slots.push(SlotName { letter: 'A', index: 0, kind: Type::Object, set: None });
        occasion
    }

    fn on_turn(&mut self, rule: &Rule, places: &Option<Vec<ObjectId>>) -> Occasion {
        let mut occasion = Occasion::default();
        match &rule.every {
            Some(At { value: 0, span }) => {
                _ = self.error(*span, "`every` is a number of turns, 1 or more")
            }
            Some(At { value: period @ 2.., .. }) => {
                let turns = vec![Expr::var(Layout::TURNS), Expr::Const((*period).into())];
                occasion.test.push(Expr::Service(Service::Remainder, turns).negated());
            }
            _ => {}
        }
        occasion.key = rule.when.as_ref().map_or_default(|when| when.split_whitespace().collect());
        occasion.homes = match (&rule.each, places) {
            (Some(kind), _) => {
                let set = self.resolve(kind, "kind", |_, name| {
                    if let Name::Kind(set) | Name::Region(set) = name { Some(set) } else { None }
                });
                occasion.slots.push(SlotName { letter: 'A', index: 0, kind: Type::Object, set });
                set.iter()
                    .flat_map(|set| &self.world.sets[set.0])
                    .map(|&member| Home::Agenda(member))
                    .collect()
            }
            (None, Some(rooms)) => {
                rooms.iter().map(|&room| Home::Object(room, ActionId::EVENT)).collect()
            }
            (None, None) => vec![Home::Agenda(ObjectId::NONE)],
        };
        occasion
    }

    fn check_timer(&mut self, id: &Text, timer: &Timer) {
        let Some(Name::Timer(due)) = self.name(id) else { return };
        let context = Context::of_rule(format!("timer {id}"), vec![], false);
        let early = Expr::op(Op::Less, [Expr::var(Layout::TURNS), Expr::var(due)]);
        let is_due = Expr::var(due).and(early.negated()).and(self.starter(due).map_or(
            Expr::TRUE,
            |starter| {
                Expr::var(starter)
                    .negated()
                    .or(Expr::var(starter).equals(Expr::object(ObjectId::PLAYER)))
            },
        ));
        let mut steps = vec![Expr::set_var(due, Expr::Const(0))];
        steps.push(self.optional_text(&timer.say, context.clone()).map(Expr::line).expr);
        steps.extend(timer.body.as_ref().map(|body| self.statements(body, context).expr));
        let body = self.marked(Sign::Ran, id.span, Expr::Seq(steps));
        let script = |expr| Script { expr, span: id.span };
        self.world.rules.push(ir::Rule {
            phase: Phase::EveryTurn,
            voice: Voice::Adds,
            answers_orders: false,
            when: script(is_due),
            body: script(body),
            homes: vec![Home::Agenda(ObjectId::NONE)],
        });
    }
}
