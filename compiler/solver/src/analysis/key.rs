//! What tells one state from another, once all that cannot affect an ending is left out.

use std::collections::BTreeSet;
use std::ops::Range;

use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use talekiln_compiler::ir::{self, Expr, Home, Type};
use talekiln_engine::tables::{Cell, Flags, Layout, ObjectId, Service, Traits, VarId};

use super::model::Model;
use super::possible::Possible;
use super::relevance::Relevance;
use super::slice::Store;
use super::uses::{Uses, is_timer};
use crate::story::{Gauge, Part, Story};

/// The values that differ from the opening's, by their place among [`Keys::parts`].
pub type Key = Box<[(u32, i32)]>;

/// How values that no code can tell apart are made one.
#[derive(Clone, Copy)]
enum Blur {
    Within(i32, i32),
    /// Past the first number, only the remainder by the second is kept.
    Turns(i32, i32),
    Timer,
}

pub struct Keys {
    pub parts: Vec<Part>,
    gauges: Vec<Gauge>,
    blurs: Vec<(usize, Blur)>,
    /// Where the parts of some interchangeable things lie, and how many each has.
    twins: Vec<(Range<usize>, usize)>,
    opening: Vec<i32>,
    /// The variables that might take a new value for ever.
    pub endless: Vec<VarId>,
}

impl Keys {
    pub fn new(model: &Model, possible: &Possible, relevance: &Relevance, opening: &Story) -> Self {
        let mut parts = BTreeSet::from([Part::Cell(Cell::Room), Part::Place(ObjectId::PLAYER)]);
        for &part in &relevance.parts {
            match part.object().filter(|&pile| model.is(pile, Traits::PILE)) {
                Some(pile) => {
                    // Heaps merge if their flags agree, whether or not they have been moved.
                    let shared = Part::of_object(pile)
                        .filter(|&other| other == part || other != Part::flag(pile, Flags::MOVED));
                    let heaps = model.heaps(pile);
                    parts.extend(
                        shared.flat_map(|part| heaps.objects().map(move |heap| part.of(heap))),
                    );
                }
                None => _ = parts.insert(part),
            }
        }
        let mut keys = Self {
            parts: vec![],
            gauges: vec![],
            blurs: vec![],
            twins: vec![],
            opening: vec![],
            endless: vec![],
        };
        for group in interchangeable(model, &parts) {
            let each = Part::of_object(group[0]).filter(|&part| {
                !matches!(part, Part::Flag(..))
                    || group.iter().any(|&twin| parts.contains(&part.of(twin)))
            });
            let (each, start) = (each.collect_vec(), keys.parts.len());
            keys.parts
                .extend(group.iter().flat_map(|&twin| each.iter().map(move |part| part.of(twin))));
            keys.twins.push((start..keys.parts.len(), each.len()));
            parts.retain(|part| part.object().is_none_or(|object| !group.contains(&object)));
        }
        keys.parts.extend(parts);
        keys.gauges = keys.parts.iter().map(|&part| Gauge::new(model.game.world, part)).collect();
        keys.find_blurs(model, possible);
        keys.opening = keys.values(opening);
        keys
    }

    fn find_blurs(&mut self, model: &Model, possible: &Possible) {
        let mut known = HashMap::default();
        for (index, &part) in self.parts.iter().enumerate() {
            let Part::Var(var) = part else { continue };
            let is_unbounded =
                possible.get(part).most() == i32::MAX || possible.get(part).least() == i32::MIN;
            if is_timer(model, var.0) {
                self.blurs.push((index, Blur::Timer));
            } else if is_unbounded && model.ir.vars[var.index()].kind != Type::Text {
                let mut properties = model.ir.properties.iter();
                let property = properties.position(|known| {
                    (known.first.index()..known.first.index() + known.owners.len())
                        .contains(&var.index())
                });
                let store =
                    property.map_or(Store::Var(var.0), |property| Store::Property(property as u32));
                match *known
                    .entry(store)
                    .or_insert_with(|| blur(&Uses::of_store(model, store), var))
                {
                    Some(blur) => self.blurs.push((index, blur)),
                    None => self.endless.push(var),
                }
            }
        }
    }

    /// The parts that have changed, with their new values. The clock always has, and is left out.
    pub fn changes(&self, before: &Story, after: &Story) -> Vec<(Part, i32)> {
        let changed =
            self.gauges.iter().positions(|&gauge| before.read(gauge) != after.read(gauge));
        changed
            .map(|index| (self.parts[index], after.read(self.gauges[index])))
            .filter(|change| change.0 != Part::TURNS)
            .collect()
    }

    /// Each part's value, with twins left as they lie.
    pub fn plain_values(&self, story: &Story) -> Vec<i32> {
        let mut values = self.gauges.iter().map(|&gauge| story.read(gauge)).collect_vec();
        for &(index, blur) in &self.blurs {
            let value = values[index];
            values[index] = match blur {
                Blur::Within(low, high) => value.clamp(low, high),
                Blur::Turns(last, period) if value > last => last + 1 + value % period,
                Blur::Timer if value != 0 => {
                    value.saturating_sub(story.value(Part::TURNS)).max(0).saturating_add(1)
                }
                Blur::Turns(..) | Blur::Timer => value,
            };
        }
        values
    }

    fn values(&self, story: &Story) -> Vec<i32> {
        let mut values = self.plain_values(story);
        for (range, each) in &self.twins {
            let sorted = values[range.clone()]
                .chunks(*each)
                .sorted_unstable()
                .flatten()
                .copied()
                .collect_vec();
            values[range.clone()].copy_from_slice(&sorted);
        }
        values
    }

    pub fn key(&self, story: &Story) -> Key {
        let values = (0..).zip(self.values(story));
        values.filter(|&(index, value)| value != self.opening[index as usize]).collect()
    }
}

/// A counter that only rises is all one past the last mark that it is compared with.
fn blur(uses: &Uses, var: VarId) -> Option<Blur> {
    let [first, last] =
        [uses.marks.first(), uses.marks.last()].map(|mark| mark.copied().unwrap_or(0));
    match (uses.rises, uses.falls) {
        _ if uses.is_loose => None,
        _ if var == Layout::TURNS => {
            let period = uses.periods.iter().try_fold(1, |all: i32, &period| {
                if all % period == 0 { Some(all) } else { all.checked_mul(period) }
            })?;
            last.max(0)
                .checked_add(period)?
                .checked_add(1)
                .map(|_| Blur::Turns(last.max(0), period))
        }
        _ if !uses.periods.is_empty() => None,
        (true, true) => None,
        (rises, falls) => Some(Blur::Within(
            if rises { i32::MIN } else { first.saturating_sub(1) },
            if falls { i32::MAX } else { last.saturating_add(1) },
        )),
    }
}

/// Groups of twins, or of one pile's heaps, that no code can tell apart.
fn interchangeable(model: &Model, parts: &BTreeSet<Part>) -> Vec<Vec<ObjectId>> {
    let ir = model.ir;
    let (mut named, mut picks_heaps) = (HashSet::default(), false);
    let goes_through_a_kind = |rule: &ir::Rule| {
        rule.homes.iter().any(|home| matches!(home, Home::Agenda(subject) if subject.is_some()))
    };
    let mut sees_order = ir
        .rules
        .iter()
        .any(|rule| goes_through_a_kind(rule) && model.slice.of(&rule.body).is_some());
    let rules = ir.rules.iter().filter_map(|rule| model.slice.of(&rule.body)).map(|kept| &kept.0);
    for expr in model.slice.authored().chain(rules) {
        sees_order |= ir.depends_on(expr, |expr| {
            matches!(expr, Expr::Loop(_) | Expr::Service(Service::Replace, _))
        });
        expr.any(&mut |expr| {
            picks_heaps |=
                matches!(expr, Expr::Service(Service::NearestHeap | Service::Transfer, _));
            matches!(expr, Expr::Const(value) if { named.insert(*value); false })
        });
    }
    if sees_order
        || parts
            .iter()
            .any(|part| matches!(part, Part::Var(var) if ir.vars[var.index()].kind == Type::Object))
    {
        return vec![];
    }
    let keys: HashSet<_> = ir.objects.iter().map(|lock| lock.key).collect();
    let is_plain = |&id: &ObjectId| {
        let object = model.object(id);
        let is_singled_out = if model.is(id, Traits::PILE) {
            picks_heaps
        } else {
            named.contains(&id.value())
                || ir.properties.iter().any(|property| property.owners.contains(&id))
        };
        model.is(id, Traits::TWIN | Traits::PILE)
            && !model.is(id, Traits::HOLDER | Traits::HAS_PARTS | Traits::DOOR | Traits::NAMELESS)
            && object.start != ObjectId::SHARED
            && [&object.text, &object.appears].iter().all(|text| model.slice.of(text).is_none())
            && !is_singled_out
            && !keys.contains(&object.original)
    };
    let likeness = |&id: &ObjectId| {
        let object = model.object(id);
        let sets = ir
            .sets
            .iter()
            .positions(|set| set.binary_search(&object.original).is_ok())
            .collect_vec();
        let pile = model.is(id, Traits::PILE).then_some(object.original);
        (
            &object.name,
            pile,
            object.traits,
            object.flags,
            object.weight,
            object.key,
            object.brightness,
            sets,
        )
    };
    let relevant = parts.iter().filter_map(|part| part.object()).sorted().dedup();
    relevant
        .filter(is_plain)
        .into_group_map_by(likeness)
        .into_values()
        .filter(|group| group.len() > 1)
        .sorted()
        .collect()
}
