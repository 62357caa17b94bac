//! The engine never panics: an index that is out of range gives a harmless default.

pub(crate) trait Fallback<T> {
    /// `unwrap_or` for a default that sound tables never need, which keeps it off the fast path.
    fn or_rarely(self, default: T) -> T;
}

impl<T> Fallback<T> for Option<T> {
    #[inline(always)]
    fn or_rarely(self, default: T) -> T {
        match self {
            Some(value) => value,
            None => {
                core::hint::cold_path();
                default
            }
        }
    }
}
