//! Everything about a picture but the cells.

use super::spec::FieldSpec;
use crate::life::Rect;
use crate::view::{Camera, Screen, Solid, Style, Theme};

/// How one frame is to look: its camera, colours and fades.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Picture {
    pub camera: Camera,
    pub screen: Screen,
    pub theme: &'static Theme,
    pub style: Style,
    /// How far the last generation's births and deaths have come, from 0 to 1.
    pub turn: f32,
    /// 1 for the whole picture, and 0 when it has faded to its background.
    pub presence: f32,
    pub solid: Option<Solid>,
}

impl Picture {
    pub fn new(camera: Camera, screen: Screen, theme: &'static Theme, style: Style) -> Self {
        Self { camera, screen, theme, style, turn: 1.0, presence: 1.0, solid: None }
    }

    pub fn field_spec(&self, pixels: Rect) -> FieldSpec {
        let Self { camera, screen, theme, style, solid, .. } = *self;
        FieldSpec { camera, screen, pixels, theme, style, seen_at: camera.zoom, solid }
    }
}
