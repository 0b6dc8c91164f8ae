//! What a caller asks a field to show.

use crate::gpu::Shading;
use crate::life::Rect;
use crate::view::{Camera, Figure, Screen, Solid, Style, Theme};

/// Everything that a field depends on, apart from the world: the part to show, its scale and its colours.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FieldSpec {
    pub camera: Camera,
    pub screen: Screen,
    /// The pixels to cover, which may reach beyond the screen.
    pub pixels: Rect,
    pub theme: &'static Theme,
    pub style: Style,
    /// The zoom that its colours are for. It is the camera's, except in a coarse field that stands in for a finer one.
    pub seen_at: f64,
    pub solid: Option<Solid>,
}

impl FieldSpec {
    pub fn glows(&self) -> bool {
        self.style.has_glow && self.theme.shows_history()
    }

    /// The cells whose past is shown.
    pub fn traced_area(&self) -> Option<Rect> {
        if let Figure::Spacetime(area) = self.solid?.figure { Some(area) } else { None }
    }

    pub fn shading(&self, has_heat: bool) -> Shading {
        match has_heat {
            true if self.style.shows_activity => Shading::Activity,
            true if self.glows() => Shading::Glowing,
            _ => Shading::Plain,
        }
    }

    /// Four times as far each way, with a sixteenth of the pixels.
    pub fn surroundings(&self) -> Self {
        let size = self.screen.size.map(|side| (side / 4.0).ceil());
        Self {
            camera: Camera::new(self.camera.centre, self.camera.zoom / 16.0),
            screen: Screen { size, ..self.screen },
            pixels: Rect::new(0, 0, size[0] as i64, size[1] as i64),
            ..*self
        }
    }
}
