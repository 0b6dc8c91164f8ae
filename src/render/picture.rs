//! Everything about a picture but the cells.

use crate::engine::Sight;
use crate::life::Rect;
use crate::view::{Camera, Screen, Theme};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Picture {
    pub camera: Camera,
    pub screen: Screen,
    pub theme: &'static Theme,
    pub shows_activity: bool,
    /// Changes when the picture cuts to another world.
    pub epoch: u64,
    /// The seconds since the last frame, if flashes are to be limited.
    pub flash_guard: Option<f64>,
}

impl Picture {
    /// With no activity view and no flash guard.
    pub fn plain(camera: Camera, screen: Screen, theme: &'static Theme) -> Self {
        Self { camera, screen, theme, shows_activity: false, epoch: 0, flash_guard: None }
    }

    pub fn sight(&self, pixels: Rect) -> Sight {
        let Self { camera, screen, theme, shows_activity, .. } = *self;
        Sight { camera, screen, pixels, theme, shows_activity }
    }
}
