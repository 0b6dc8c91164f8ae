//! What a picture shows besides the cells.

/// The effects that a picture has, whatever its theme.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Style {
    /// Dims what has settled, and lights up what moves.
    pub shows_activity: bool,
    /// Fire, afterglow and bloom.
    pub has_glow: bool,
    pub has_trails: bool,
}

impl Default for Style {
    fn default() -> Self {
        Self { shows_activity: false, has_glow: true, has_trails: true }
    }
}
