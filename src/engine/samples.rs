//! How a flat world is read at a coarse scale, at a cost that follows the size of the answer and not that of the world.

use std::ops::Range;

use crate::life::{Point, Rect};

/// A rectangle of bins. A bin is a square of cells whose side is 2 to the power `level`, so at level 0 it is one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bins {
    pub level: u32,
    /// In bins, counted from the sampler's anchor. On a torus they may reach over the seam, and wrap round.
    pub area: Rect,
}

/// Samples cells that are in main memory. Each answer has one value for each bin, row by row.
pub trait HostSampler {
    /// The cell at the corner of bin (0, 0). On a finite grid, it must be the grid's corner.
    fn anchor(&self) -> Point;

    /// The share of each bin's cells that are not dead. At level 0, the value is the cell's state.
    fn densities(&mut self, bins: Bins) -> Vec<f32>;

    /// Whether [`Self::changing`] is known.
    fn knows_changes(&self) -> bool;

    /// The share of each bin's cells that will differ [`super::heat::PERIOD`] generations on. Zeros if it is not known.
    fn changing(&mut self, bins: Bins) -> Vec<f32>;
}

/// Samples cells that are on the device, by saying where a shader finds them. The anchor is the grid's corner.
pub trait DeviceSampler {
    /// Whether [`DeviceSamples::heat`] will be there.
    fn has_heat(&self) -> bool;

    /// Submits no work and copies nothing.
    fn samples(&self, bins: Bins) -> DeviceSamples<'_>;
}

/// The resources from which a shader reads some bins. They are valid until the world next changes.
pub struct DeviceSamples<'a> {
    /// From the top down. Together they cover every row of the bins, so there is at least one.
    pub strips: Vec<Strip<'a>>,
    /// The population of each patch of 32×32 cells, as `counts.wgsl` writes it. Large bins are added up from these.
    pub patches: &'a wgpu::Buffer,
    pub heat: Option<DeviceHeat<'a>>,
}

/// Some rows of bins whose cells are all in one texture.
pub struct Strip<'a> {
    /// Counted from the first row that was asked for.
    pub rows: Range<u32>,
    /// Laid out as `common.wgsl` says.
    pub cells: &'a wgpu::TextureView,
    /// The `Grid` uniform that describes that texture.
    pub grid: &'a wgpu::Buffer,
}

/// A grid's heat, as of its last update.
#[derive(Clone, Copy)]
pub struct DeviceHeat<'a> {
    /// A word for each spot.
    pub spots: &'a wgpu::TextureView,
    /// Whether a word stands for four spots.
    pub is_coarse: bool,
    /// A word for each patch, which sums up its spots.
    pub warmth: &'a wgpu::Buffer,
    /// What `cooled` in `spot.wgsl` needs to bring the heat up to the present generation.
    pub cooling: [f32; 2],
}
