//! Builds the engine's [`Lists`].

use talekiln_engine::tables::{Lists, Offset};

pub fn lists<T, L: IntoIterator<Item = T>>(each: impl IntoIterator<Item = L>) -> Lists<T> {
    let (mut starts, mut items) = (vec![0], vec![]);
    for list in each {
        items.extend(list);
        starts.push(items.len() as Offset);
    }
    // The engine takes a missing list for an empty one.
    starts.truncate(1 + starts.partition_point(|&start| (start as usize) < items.len()));
    Lists { starts: starts.leak(), items: items.leak() }
}
