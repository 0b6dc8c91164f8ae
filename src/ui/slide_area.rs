//! Where a talk's slide lies in the window.

use egui::{Rect, Ui};

use super::slide_painter::Placing;
use crate::talk::Stage;
use crate::viewer::Viewer;

pub fn placing(ui: &Ui, viewer: &Viewer, stage: &Stage) -> Placing {
    Placing { area: stage.area(viewer.player.window_size), pixels_per_point: ui.pixels_per_point() }
}

/// The part of the window that the slide covers. Outside a talk, this is the whole window.
pub fn slide_rect(ui: &Ui, viewer: &Viewer) -> Rect {
    viewer.stage.as_ref().map_or(ui.ctx().content_rect(), |stage| placing(ui, viewer, stage).whole())
}
