//! Population, activity and extent, measured on the GPU and kept up to date where cells changed.

use std::sync::Arc;

use super::grid::{Grid, rect_words};
use super::kernels::Kernel;
use super::layout::{Layout, bands, covering};
use super::readback::Readback;
use super::sleep::Sleep;
use super::{Gpu, GpuError};
use crate::life::{Point, Rect, Size};

const PATCH: Size = Size::square(32);

/// The most regions along a side of a summary.
const REGIONS: u32 = 96;

/// Patches measured in one submission.
const BAND_PATCHES: i64 = 1 << 16;

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct SurveyUniform {
    patches: [i32; 4],
    tile: [u32; 2],
    tiles_across: u32,
    unused: u32,
}

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct RegionsUniform {
    patches: [u32; 2],
    count: [u32; 2],
    side: u32,
    unused: [u32; 3],
}

#[repr(C)]
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Region {
    first: [i32; 2],
    last: [i32; 2],
    pub population: u32,
    /// Live cells that differ an even number of generations away; 0 unless the world watches activity.
    pub activity: u32,
}

/// The world at one generation, in broad strokes.
#[derive(Debug)]
pub struct Summary {
    pub generation: u64,
    pub population: u64,
    pub activity: u64,
    pub has_activity: bool,
    /// The box around the live cells.
    pub bounds: Option<Rect>,
    /// The grid that `regions` covers, row by row.
    pub area: Rect,
    pub regions: Vec<Region>,
    pub columns: usize,
    pub region_side: i64,
}

impl Summary {
    /// The density of the regions that hold anything.
    pub fn usual_density(&self) -> f64 {
        let occupied = self.regions.iter().filter(|region| region.population > 0).count() as u64;
        self.population.max(1) as f64 / (occupied * self.region_side.pow(2) as u64).clamp(1, self.area.area()) as f64
    }

    /// The box around a region's live cells.
    pub fn bounds_of(&self, region: &Region) -> Option<Rect> {
        let point = |[x, y]: [i32; 2]| Point::new(x.into(), y.into()) + self.area.corner();
        (region.population > 0).then(|| Rect::spanning(point(region.first), point(region.last)))
    }
}

struct Pending {
    has_activity: bool,
    readback: Readback,
    generation: u64,
    area: Rect,
}

pub struct Survey {
    pub patches: wgpu::Buffer,
    shape: RegionsUniform,
    uniform: wgpu::Buffer,
    totals: wgpu::Buffer,
    /// Patches still to measure.
    stale: Option<Rect>,
    /// Whether only the tiles marked in `Sleep::unsurveyed` changed.
    stale_tiles_only: bool,
    summary_is_stale: bool,
    pending: Option<Pending>,
    pub latest: Option<Arc<Summary>>,
}

impl Survey {
    pub fn new(gpu: &Gpu, layout: &Layout) -> Self {
        let all = covering(layout.cells(), PATCH);
        let patches = [all.width as u32, all.height as u32];
        let side = patches[0].max(patches[1]).div_ceil(REGIONS);
        let shape = RegionsUniform { patches, count: patches.map(|count| count.div_ceil(side)), side, unused: [0; 3] };
        Self {
            patches: gpu.storage("patches", all.area() * 8),
            shape,
            uniform: gpu.uniform(&shape),
            totals: gpu.storage("regions", u64::from(shape.count[0] * shape.count[1]) * size_of::<Region>() as u64),
            stale: Some(all),
            stale_tiles_only: false,
            summary_is_stale: true,
            pending: None,
            latest: None,
        }
    }

    pub fn invalidate(&mut self, cells: Rect, stepped_tiles_only: bool) {
        let patches = covering(cells, PATCH);
        self.stale_tiles_only = stepped_tiles_only && (self.stale.is_none() || self.stale_tiles_only);
        self.stale = Some(self.stale.map_or(patches, |stale| stale.union(patches)));
        self.summary_is_stale = true;
    }

    pub fn is_measured(&self) -> bool {
        self.stale.is_none()
    }

    /// Whether `latest` describes the cells as they are.
    pub fn is_current(&self) -> bool {
        !self.summary_is_stale && self.pending.is_none()
    }

    /// Submits one band of the stale patches. `other_time` is the grid to find activity against.
    pub fn measure_band(&mut self, gpu: &Gpu, grid: &Grid, other_time: Option<&Grid>, sleep: &Sleep) {
        let Some(stale) = self.stale else { return };
        let band = bands(stale, BAND_PATCHES * if gpu.is_software() { 1 } else { 16 }).next().unwrap_or(stale);
        self.stale = stale.intersection(Rect { y: band.bottom(), ..stale });
        let tile = sleep.tiling.tile_size();
        let uniform = gpu.uniform(&SurveyUniform {
            patches: rect_words(band),
            tile: [tile.width / PATCH.width, tile.height / PATCH.height],
            tiles_across: if self.stale_tiles_only { sleep.tiling.count[0] } else { 0 },
            unused: 0,
        });
        let launch = gpu.launch(
            Kernel::Survey { planes: grid.layout.planes, activity: other_time.is_some() },
            &[
                &grid.uniform,
                &uniform,
                &grid.cells,
                &other_time.unwrap_or(grid).cells,
                &sleep.unsurveyed,
                &self.patches,
            ],
        );
        gpu.submit("survey", |encoder| {
            launch.run(encoder, band.area() as u32);
            if self.stale.is_none() {
                encoder.clear_buffer(&sleep.unsurveyed, 0, None);
            }
        });
    }

    /// Starts reading a summary back, unless one is current or on its way.
    pub fn request_summary(&mut self, gpu: &Gpu, generation: u64, area: Rect, has_activity: bool) {
        if self.is_measured() && self.pending.is_none() && std::mem::take(&mut self.summary_is_stale) {
            let launch = gpu.launch(Kernel::Summary, &[&self.uniform, &self.patches, &self.totals]);
            gpu.submit("summary", |encoder| launch.run(encoder, self.shape.count[0] * self.shape.count[1]));
            self.pending = Some(Pending {
                readback: Readback::of_buffer(gpu, &self.totals, self.totals.size()),
                generation,
                area,
                has_activity,
            });
        }
    }

    /// Takes in a summary that has arrived or, with `wait`, any that is on its way.
    pub fn collect(&mut self, gpu: &Gpu, wait: bool) -> Result<(), GpuError> {
        let Some(Pending { readback, generation, area, has_activity }) =
            self.pending.take_if(|it| wait || it.readback.is_ready())
        else {
            return Ok(());
        };
        let regions: Vec<Region> = readback.read(gpu, bytemuck::pod_collect_to_vec)?;
        let mut summary = Summary {
            generation,
            population: regions.iter().map(|region| u64::from(region.population)).sum(),
            activity: regions.iter().map(|region| u64::from(region.activity)).sum(),
            has_activity,
            bounds: None,
            area,
            regions,
            columns: self.shape.count[0] as usize,
            region_side: i64::from(self.shape.side * PATCH.width),
        };
        summary.bounds = summary.regions.iter().filter_map(|region| summary.bounds_of(region)).reduce(Rect::union);
        self.latest = Some(Arc::new(summary));
        Ok(())
    }
}
