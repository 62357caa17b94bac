//! Sets of values: all that a part or an expression might be.

use itertools::Itertools;
use smallvec::SmallVec;
use talekiln_engine::ObjectId;

/// Ranges that include both their ends: sorted, and neither overlapping nor touching.
#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub struct Values(SmallVec<(i32, i32), 2>);

/// Arithmetic on more ranges than this works on their outline.
const MOST_RANGES: usize = 8;

impl Values {
    pub fn one(value: i32) -> Self {
        Self::between(value, value)
    }

    pub fn between(low: i32, high: i32) -> Self {
        if low <= high { Self([(low, high)].into()) } else { Self::default() }
    }

    pub fn any() -> Self {
        Self::between(i32::MIN, i32::MAX)
    }

    pub fn either() -> Self {
        Self::between(0, 1)
    }

    pub fn truth(may_hold: bool, may_fail: bool) -> Self {
        Self::between((!may_fail).into(), may_hold.into())
    }

    fn of_ranges(ranges: impl Iterator<Item = (i32, i32)>) -> Self {
        let mut ranges: SmallVec<(i32, i32), 2> = ranges.collect();
        ranges.sort_unstable();
        ranges.dedup_by(|next, last| {
            let touches = next.0 <= last.1.saturating_add(1);
            if touches {
                last.1 = last.1.max(next.1);
            }
            touches
        });
        Self(ranges)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn only(&self) -> Option<i32> {
        if let [(low, high)] = self.0[..] { (low == high).then_some(low) } else { None }
    }

    pub fn least(&self) -> i32 {
        self.0.first().map_or(0, |range| range.0)
    }

    pub fn most(&self) -> i32 {
        self.0.last().map_or(0, |range| range.1)
    }

    pub fn has(&self, value: i32) -> bool {
        self.covers(value, value)
    }

    fn covers(&self, low: i32, high: i32) -> bool {
        let next = self.0.get(self.0.partition_point(|range| range.1 < low));
        next.is_some_and(|range| range.0 <= low && high <= range.1)
    }

    pub fn may_hold(&self) -> bool {
        self.least() != 0 || self.most() != 0
    }

    pub fn may_fail(&self) -> bool {
        self.has(0)
    }

    pub fn includes(&self, other: &Self) -> bool {
        other.0.iter().all(|&(low, high)| self.covers(low, high))
    }

    /// Visits the ranges that both have, for as long as the visitor gives true.
    fn all_overlaps(&self, other: &Self, mut visit: impl FnMut((i32, i32)) -> bool) -> bool {
        let (mut own, mut others) = (&self.0[..], &other.0[..]);
        while let ([one, own_rest @ ..], [another, other_rest @ ..]) = (own, others) {
            let overlap = (one.0.max(another.0), one.1.min(another.1));
            if overlap.0 <= overlap.1 && !visit(overlap) {
                return false;
            }
            if one.1 < another.1 { own = own_rest } else { others = other_rest }
        }
        true
    }

    pub fn meets(&self, other: &Self) -> bool {
        !self.all_overlaps(other, |_| false)
    }

    pub fn within(&self, other: &Self) -> Self {
        let mut both = Self::default();
        self.all_overlaps(other, |overlap| {
            both.0.push(overlap);
            true
        });
        both
    }

    pub fn without(&self, value: i32) -> Self {
        let sides = [(i32::MIN, value - 1), (value + 1, i32::MAX)];
        self.within(&Self(sides.into()))
    }

    pub fn add(&mut self, other: &Self) {
        if self.is_empty() {
            self.clone_from(other);
        } else if !self.includes(other) {
            *self = Self::of_ranges(self.0.iter().merge(&other.0).copied());
        }
    }

    pub fn and(mut self, other: &Self) -> Self {
        self.add(other);
        self
    }

    /// Adds `other`, and all that lies further in the directions of growth, so that growth ends.
    pub fn widen(&mut self, other: &Self) {
        if !self.includes(other) {
            let low = if other.least() < self.least() { i32::MIN } else { self.least() };
            let high = if other.most() > self.most() { i32::MAX } else { self.most() };
            *self = Self::between(low, high);
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = i32> + Clone + '_ {
        self.0.iter().flat_map(|&(low, high)| low..=high)
    }

    /// Only for values that are known to be objects.
    pub fn objects(&self) -> impl Iterator<Item = ObjectId> + Clone + '_ {
        self.iter().map(|value| ObjectId(value as u16))
    }

    pub fn equals(&self, other: &Self) -> Self {
        Self::truth(self.meets(other), self.only().is_none() || self != other)
    }

    pub fn is_less(&self, other: &Self) -> Self {
        Self::truth(self.least() < other.most(), self.most() >= other.least())
    }

    /// For an operation whose extremes lie at the ends of its arguments' ranges.
    pub fn combine(&self, other: &Self, operation: fn(i32, i32) -> i32) -> Self {
        let outline = |values: &Self| match values.0.len() {
            ..=MOST_RANGES => values.0.clone(),
            _ => [(values.least(), values.most())].into(),
        };
        Self::of_ranges(outline(self).into_iter().cartesian_product(outline(other)).map(
            |((a, b), (c, d))| {
                let mut corners =
                    [operation(a, c), operation(a, d), operation(b, c), operation(b, d)];
                corners.sort_unstable();
                (corners[0], corners[3])
            },
        ))
    }
}

impl Clone for Values {
    // The derived one copies a range at a time, and this is the analysis's commonest step.
    fn clone(&self) -> Self {
        Self(self.0[..].into())
    }
}

impl From<ObjectId> for Values {
    fn from(object: ObjectId) -> Self {
        Self::one(object.value())
    }
}

impl FromIterator<i32> for Values {
    fn from_iter<I: IntoIterator<Item = i32>>(values: I) -> Self {
        Self::of_ranges(values.into_iter().map(|value| (value, value)))
    }
}

impl FromIterator<ObjectId> for Values {
    fn from_iter<I: IntoIterator<Item = ObjectId>>(objects: I) -> Self {
        objects.into_iter().map(ObjectId::value).collect()
    }
}

impl FromIterator<Self> for Values {
    fn from_iter<I: IntoIterator<Item = Self>>(sets: I) -> Self {
        Self::of_ranges(sets.into_iter().flat_map(|values| values.0))
    }
}
