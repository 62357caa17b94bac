//! Many short lists in one table, which spares each a pointer and a length.

use crate::fallback::Fallback;

core::cfg_select! {
    all(feature = "narrow", target_os = "none") => {
        /// A place in one of a world's tables.
        pub type Offset = u16;
    }
    _ => {
        /// A place in one of a world's tables.
        pub type Offset = u32;
    }
}

/// Fails the build of a world whose offsets would wrap.
pub const fn check_offsets(largest: u64) {
    assert!(largest <= Offset::MAX as u64, "this world is too large for the feature `narrow`");
}

#[derive(Debug)]
pub struct Lists<T: 'static> {
    /// Where each list starts in `items`, and where the last one ends.
    pub starts: &'static [Offset],
    pub items: &'static [T],
}

impl<T> Lists<T> {
    /// There is an empty list for any index past the end.
    #[inline]
    pub fn get(&self, index: usize) -> &'static [T] {
        self.joined(index, index + 1)
    }

    /// The lists from `first` up to `end`, as one.
    #[inline]
    pub(crate) fn joined(&self, first: usize, end: usize) -> &'static [T] {
        match (self.starts.get(first), self.starts.get(end)) {
            (Some(&start), Some(&end)) => {
                self.items.get(start as usize..end as usize).or_rarely(&[])
            }
            _ => &[],
        }
    }
}
