//! Works out which bins of a world are in sight. World positions stay on the CPU, and shaders get only small numbers.

use super::spec::FieldSpec;
use crate::engine::Bins;
use crate::engine::heat::SPOT_LEVEL;
use crate::life::{Point, Rect, Topology};
use crate::view::Camera;

/// A grid is no larger than a bin of this level, and its shaders count in 32 bits.
const HIGHEST_GRID_LEVEL: u32 = 20;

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
    /// For a world on a grid that lies at `extent`.
    pub fn new(spec: &FieldSpec, topology: Topology, extent: Rect, most_side: u32) -> Self {
        let FieldSpec { camera, screen, .. } = *spec;
        // The bins are counted in the copy of a torus that the camera is over.
        let centre = Point::new(camera.centre[0].floor() as i64, camera.centre[1].floor() as i64);
        let laps = topology.torus().map_or(Point::default(), |grid| centre - grid.wrap(centre));
        let extent = extent.moved(laps);

        let shown = camera.shown_part(topology, screen).unwrap_or(extent);
        // Along a tube there is nothing to show beyond the grid.
        let shown = if topology.grid().is_none() {
            topology.room_in(extent).intersection(shown).unwrap_or(extent)
        } else {
            shown
        };
        Self::of_part(spec, shown, extent.corner(), level_for(camera).min(HIGHEST_GRID_LEVEL), most_side)
    }

    /// On the open plane, with a corner of the bins at `anchor`.
    pub fn anchored(spec: &FieldSpec, extent: Rect, anchor: Point, most_side: u32) -> Self {
        Self::of_part(spec, extent, anchor, level_for(spec.camera), most_side)
    }

    fn of_part(spec: &FieldSpec, shown: Rect, anchor: Point, level: u32, most_side: u32) -> Self {
        let FieldSpec { camera, screen, pixels, .. } = *spec;
        let side = 1_i64 << level;
        // Beyond what is shown there is nothing to show, save a border of empty bins for the open plane to repeat.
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

    /// What to ask an engine for.
    pub fn to_bins(self) -> Bins {
        Bins { level: self.level, area: self.bins }
    }

    pub fn size(&self) -> [u32; 2] {
        [self.bins.width as u32, self.bins.height as u32]
    }

    pub fn cells(&self) -> Rect {
        Rect::new(self.origin.x, self.origin.y, self.bins.width << self.level, self.bins.height << self.level)
    }
}
