//! A small picture of the whole world, drawn as the window's is and read back a few times a second.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::engine::{Revision, World};
use crate::job::Job;
use crate::life::{Lattice, Rect, Size};
use crate::picture::{Canvas, FieldSpec, Image, Picture};
use crate::view::{Camera, Screen};

const LONGEST_SIDE: f64 = 256.0;

const LEAST_INTERVAL: Duration = Duration::from_millis(250);

/// Drawing it visits the whole world, so a huge one is drawn less often.
const CELLS_A_SECOND: f64 = 2e9;

/// A finished picture of the whole world.
pub struct Map {
    pub image: Image,
    /// The cells that it shows.
    pub area: Rect,
}

/// Draws one map at a time, and reads it back on another thread.
#[derive(Default)]
pub struct Minimap {
    pub latest: Option<Arc<Map>>,
    canvas: Option<Canvas>,
    pending: Option<Job<Map>>,
    /// The picture and the world's revision last drawn, and when.
    drawn: Option<(Picture, Revision, Instant)>,
}

impl Minimap {
    /// For another world. The old map stays until there is a new one, so that it does not blink at each step back.
    pub fn after(earlier: &Self) -> Self {
        Self { latest: earlier.latest.clone(), ..Self::default() }
    }

    /// Never waits. Returns whether there is more to do.
    pub fn keep_up(&mut self, world: &mut World, spec: &FieldSpec) -> bool {
        if let Some(Ok(map)) = Job::finished(&mut self.pending) {
            self.latest = Some(Arc::new(map));
        }
        let status = world.status();
        let area = status.extent;
        let zoom = LONGEST_SIDE / area.width.max(area.height) as f64;
        let [width, height] = [area.width, area.height].map(|cells| (cells as f64 * zoom).round().max(1.0));
        let screen = Screen { size: [width, height], lattice: Lattice::Square };
        let picture = Picture::new(Camera::new(area.centre(), zoom), screen, spec.theme, spec.style);
        if self.drawn.is_some_and(|(drawn, revision, _)| (drawn, revision) == (picture, status.revision)) {
            return self.pending.is_some();
        }
        let visited = if status.engine.is_sparse { 0 } else { area.area() };
        let interval = Duration::from_secs_f64(visited as f64 / CELLS_A_SECOND).max(LEAST_INTERVAL);
        if self.pending.is_some() || self.drawn.is_some_and(|(_, _, at)| at.elapsed() < interval) {
            return true;
        }

        let size = Size::new(width as u32, height as u32);
        let mut canvas =
            self.canvas.take().filter(|canvas| canvas.size == size).unwrap_or_else(|| Canvas::new(world.gpu(), size));
        let is_drawn = canvas.start_drawing(world, &picture).is_ok();
        if is_drawn && let Some(target) = canvas.target().cloned() {
            let gpu = world.gpu().clone();
            self.pending =
                Some(Job::spawn(move |_| Ok(Map { image: Image::of_texture(&gpu, target.texture())?, area })));
        }
        self.canvas = Some(canvas);
        self.drawn = Some((picture, status.revision, Instant::now()));
        true
    }
}
