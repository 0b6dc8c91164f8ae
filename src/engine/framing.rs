//! Works out which bins of a world are in sight. World positions stay on the CPU, and shaders get only small numbers.

use crate::gpu::Shading;
use crate::life::{Point, Rect, Topology};
use crate::view::{Camera, Figure, Screen, Solid, Style, Theme};

/// A grid is no larger than a bin of this level, and its shaders count in 32 bits.
const HIGHEST_GRID_LEVEL: u32 = 20;

/// At this level a bin is one spot of heat.
pub const SPOT_LEVEL: u32 = 3;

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
    pub solid: Option<Solid>,
}

impl Sight {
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

/// A rectangle of square bins, each between 0.71 and 1.41 pixels wide, or else a single cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Framing {
    /// A bin's side is 2 to this power.
    pub level: u32,
    /// Counted from a grid's corner, or from another anchor. On a torus they reach a lap beyond it at most.
    pub bins: Rect,
    /// The world position of the first bin.
    pub origin: Point,
}

fn level_for(camera: Camera) -> u32 {
    (-camera.zoom.log2()).round().max(0.0) as u32
}

impl Framing {
    pub fn new(sight: &Sight, topology: Topology, extent: Rect, most_side: u32) -> Self {
        let Sight { camera, screen, .. } = *sight;
        // The bins are counted in the copy of a torus that the camera is over.
        let centre = Point::new(camera.centre[0].floor() as i64, camera.centre[1].floor() as i64);
        let laps = topology.torus().map_or(Point::default(), |grid| centre - grid.wrap(centre));
        let extent = extent.moved(laps);

        let shown = camera.shown_part(topology, screen).unwrap_or(extent);
        // Along a tube there is nothing to gather beyond the grid.
        let shown = if topology.grid().is_none() {
            topology.room_in(extent).intersection(shown).unwrap_or(extent)
        } else {
            shown
        };
        Self::of_part(sight, shown, extent.corner(), level_for(camera).min(HIGHEST_GRID_LEVEL), most_side)
    }

    /// On the open plane, with a corner of the bins at `anchor`.
    pub fn anchored(sight: &Sight, extent: Rect, anchor: Point, most_side: u32) -> Self {
        Self::of_part(sight, extent, anchor, level_for(sight.camera), most_side)
    }

    fn of_part(sight: &Sight, shown: Rect, anchor: Point, level: u32, most_side: u32) -> Self {
        let Sight { camera, screen, pixels, .. } = *sight;
        let side = 1_i64 << level;
        // Beyond what is shown there is nothing to gather, save a border of empty bins for the open plane to repeat.
        let bin_at = |x: i64, y: i64| {
            let [x, y] = camera.world_at([x as f64, y as f64], screen).map(|cells| cells.floor() as i64);
            let x = x.clamp(shown.x - side, shown.right() + side) - anchor.x;
            let y = y.clamp(shown.y - side, shown.bottom() + side) - anchor.y;
            Point::new(x.div_euclid(side), y.div_euclid(side))
        };
        let mut bins = Rect::spanning(bin_at(pixels.x, pixels.y), bin_at(pixels.right(), pixels.bottom())).grown(2);
        bins.width = bins.width.min(most_side.into());
        bins.height = bins.height.min(most_side.into());
        Self { level, bins, origin: anchor + Point::new(bins.x * side, bins.y * side) }
    }

    /// The spots under bins that are smaller, with a border for smoothing.
    pub fn spots(&self) -> Rect {
        let spot = |x: i64, y: i64| {
            Point::new(x >> SPOT_LEVEL.saturating_sub(self.level), y >> SPOT_LEVEL.saturating_sub(self.level))
        };
        Rect::spanning(spot(self.bins.x, self.bins.y), spot(self.bins.right() - 1, self.bins.bottom() - 1)).grown(2)
    }

    pub fn size(&self) -> [u32; 2] {
        [self.bins.width as u32, self.bins.height as u32]
    }

    pub fn cells(&self) -> Rect {
        Rect::new(self.origin.x, self.origin.y, self.bins.width << self.level, self.bins.height << self.level)
    }
}
