//! What the window asks the simulation to show, and what it draws until that has come.

use std::sync::Arc;

use crate::engine::{Field, Sight};
use crate::life::Rect;
use crate::render::Picture;
use crate::simulation::{Frame, Request};

/// A field reaches this share of the screen beyond each side, since the camera is a frame ahead of it.
const CLOSE_MARGIN: f64 = 0.25;
const MOVING_MARGIN: f64 = 0.08;

/// From this zoom up a field is small, and a wide margin costs little.
const CLOSE: f64 = 2.0;

#[derive(Default)]
pub struct Viewport {
    pub fields: Vec<Arc<Field>>,
    /// The picture to draw them in. While a new world has no fields yet, it stays as it was.
    pub picture: Option<Picture>,
    pub last_request: Option<Request>,
    /// Seconds for which the fields and the picture have been the same.
    pub still_for: f64,
}

impl Viewport {
    pub fn sight(&self, picture: &Picture) -> Sight {
        let last = self.last_request.map(|request| request.sight);
        let unmoved = last.filter(|last| (last.camera, last.screen) == (picture.camera, picture.screen));
        let share = match unmoved {
            _ if picture.camera.zoom >= CLOSE => CLOSE_MARGIN,
            None if last.is_some() => MOVING_MARGIN,
            _ => 0.0,
        };
        let [width, height] = picture.screen.size;
        let [across, down] = [width, height].map(|side| (side * share) as i64);
        picture.sight(Rect::new(-across, -down, width as i64 + 2 * across, height as i64 + 2 * down))
    }

    pub fn update(&mut self, frame: &Frame, picture: Picture, seconds: f64) {
        self.still_for += seconds;
        let Some(near) = frame.fields.first() else { return };
        if self.picture != Some(picture) || self.fields.first().is_none_or(|old| !Arc::ptr_eq(old, near)) {
            self.still_for = 0.0;
        }
        self.fields.clone_from(&frame.fields);
        self.picture = Some(picture);
    }
}
