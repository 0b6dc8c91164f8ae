//! A world at one generation, in broad strokes.

use super::{Cuboid, Rect};

#[derive(Clone, Copy, Debug)]
pub struct Region {
    /// The box around its live cells.
    pub bounds: Option<Rect>,
    pub population: u32,
    /// About how many live cells have not settled; 0 unless the world is being watched.
    pub activity: u32,
}

/// How a world burns, as a whole.
#[derive(Clone, Copy, Debug)]
pub struct Fire {
    /// That of a usual burning place, from 0 to 1.
    pub strength: f64,
    /// About the share of the world that burns.
    pub coverage: f64,
}

impl Fire {
    /// For where it is not measured.
    pub const SPARSE: Self = Self { strength: 0.2, coverage: 0.0 };
}

/// Where the live cells of a space are.
#[derive(Clone, Copy, Debug)]
pub struct SpaceExtent {
    pub cuboid: Cuboid,
    /// About the grid's middle.
    pub radius: f64,
}

#[derive(Debug)]
pub struct Summary {
    pub generation: u64,
    pub population: u128,
    pub activity: u64,
    /// Whether `activity` is known, and no guess.
    pub has_activity: bool,
    pub fire: Fire,
    /// The box around the live cells.
    pub bounds: Option<Rect>,
    /// In three dimensions, where there are no regions.
    pub space_extent: Option<SpaceExtent>,
    /// What `regions` covers, row by row.
    pub area: Rect,
    pub regions: Vec<Region>,
    pub columns: usize,
    pub region_side: i64,
}

impl Summary {
    /// The density of the regions that hold anything.
    pub fn usual_density(&self) -> f64 {
        let occupied = self.regions.iter().filter(|region| region.population > 0).count() as f64;
        self.population.max(1) as f64
            / (occupied * (self.region_side as f64).powi(2)).clamp(1.0, self.area.area() as f64)
    }
}
