//! Works out which bins of a world are in sight. World positions stay on the CPU, and shaders get only small numbers.

use crate::life::{Point, Rect, Topology};
use crate::view::{Camera, Screen, Style, Theme};

/// What a field is wanted for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sight {
    pub camera: Camera,
    pub screen: Screen,
    /// The pixels to cover, which may reach beyond the screen.
    pub pixels: Rect,
    pub theme: &'static Theme,
    pub style: Style,
    /// The zoom that its colours are for. A field that only stands in for another has that one's.
    pub seen_at: f64,
}

impl Sight {
    pub fn glows(&self) -> bool {
        self.style.has_glow && self.theme.shows_history()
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

/// A rectangle of square bins, each between 0.71 and 1.41 pixels wide, or else a single cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Framing {
    /// A bin's side is 2 to this power.
    pub level: u32,
    /// Counted from the corner of the world's extent. On a torus they reach a lap beyond it at most.
    pub bins: Rect,
    /// The world position of the first bin.
    pub origin: Point,
}

impl Framing {
    pub fn new(sight: &Sight, topology: Topology, extent: Rect, most_side: u32) -> Self {
        let Sight { camera, screen, pixels, .. } = *sight;
        let level = (-camera.zoom.log2()).round().max(0.0) as u32;
        let side = 1_i64 << level;

        // The bins are counted in the copy of a torus that the camera is over.
        let centre = Point::new(camera.centre[0].floor() as i64, camera.centre[1].floor() as i64);
        let laps = topology.torus().map_or(Point::default(), |grid| centre - grid.wrap(centre));
        let extent = extent.moved(laps);

        // Beyond what is shown there is nothing to gather, save a border of empty bins for the open plane to repeat.
        let shown = camera.shown_part(topology, screen).unwrap_or(extent);
        let bin_at = |x: i64, y: i64| {
            let [x, y] = camera.world_at([x as f64, y as f64], screen).map(|cells| cells.floor() as i64);
            let x = x.clamp(shown.x - side, shown.right() + side) - extent.x;
            let y = y.clamp(shown.y - side, shown.bottom() + side) - extent.y;
            Point::new(x.div_euclid(side), y.div_euclid(side))
        };
        let mut bins = Rect::spanning(bin_at(pixels.x, pixels.y), bin_at(pixels.right(), pixels.bottom())).grown(2);
        bins.width = bins.width.min(most_side.into());
        bins.height = bins.height.min(most_side.into());
        Self { level, bins, origin: extent.corner() + Point::new(bins.x * side, bins.y * side) }
    }

    pub fn size(&self) -> [u32; 2] {
        [self.bins.width as u32, self.bins.height as u32]
    }

    pub fn cells(&self) -> Rect {
        Rect::new(self.origin.x, self.origin.y, self.bins.width << self.level, self.bins.height << self.level)
    }
}
