//! Tells whether something has changed since it was last looked at.

use std::sync::atomic::{AtomicU64, Ordering};

/// Names one state of one world. No two states share a revision, even in different worlds, and a later one is greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Revision(u64);

impl Revision {
    /// One that has never been given out.
    pub fn fresh() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}
