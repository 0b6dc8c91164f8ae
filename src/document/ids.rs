//! How the window and the simulation agree on which world a message is about.

/// Names one stretch of time in which the same engine's world was the present one. A seek, a restart or another world
/// begins a new epoch; stepping and editing in place do not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Epoch(u64);

/// Names a world and its whole timeline. It stays the same through a seek, and changes when another world opens.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct WorldId(u64);

impl Epoch {
    pub(super) fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

impl WorldId {
    pub(super) fn next(self) -> Self {
        Self(self.0 + 1)
    }
}
