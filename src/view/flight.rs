//! A smooth camera move.

use super::{Camera, Screen};

/// A move from one camera to another that takes a set time. It ends exactly at `to`.
#[derive(Clone, Copy, Debug)]
pub struct Flight {
    from: Camera,
    pub to: Camera,
    seconds: f64,
    elapsed: f64,
}

impl Flight {
    pub fn new(from: Camera, to: Camera, seconds: f64) -> Self {
        Self { from, to, seconds, elapsed: 0.0 }
    }

    pub fn is_over(&self) -> bool {
        self.elapsed >= self.seconds
    }

    pub fn advance(&mut self, seconds: f64, screen: Screen) -> Camera {
        self.elapsed += seconds;
        if self.is_over() {
            return self.to;
        }
        let time = self.elapsed / self.seconds;
        let eased = time * time * (3.0 - 2.0 * time);
        let (first, last) = (screen.size[0] / self.from.zoom, screen.size[0] / self.to.zoom);
        let width = first * (last / first).powf(eased);
        // Travel happens while the view is wide, so that one point stays put on the screen during a zoom.
        let travelled = if (last / first - 1.0).abs() > 0.01 { (width - first) / (last - first) } else { eased };
        let offset = [0, 1].map(|axis| self.to.centre[axis] - self.from.centre[axis]);
        // Between two close views that are far apart, the camera zooms out on the way.
        let climb = (offset[0].hypot(offset[1]) - first.max(last)).max(0.0) * 4.0 * travelled * (1.0 - travelled);
        Camera::new(
            [0, 1].map(|axis| self.from.centre[axis] + offset[axis] * travelled),
            screen.size[0] / (width + climb),
        )
    }
}
