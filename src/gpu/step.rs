//! Runs passes of a step kernel over a pair of grids, in submissions of a few milliseconds.

use std::time::{Duration, Instant};

use super::grid::{Grid, Parcel};
use super::kernels::{Kernel, Launch};
use super::layout::Layout;
use super::sleep::{Sleep, Tiling};
use super::{Gpu, GpuError, Shape};
use crate::life::{Edges, Rect, Rule, Size};

/// Far below any driver's watchdog, and short enough to keep a frame.
pub const SUBMISSION: Duration = Duration::from_millis(10);

/// Bounds the time spent recording a submission.
const MOST_PASSES: u64 = 256;

/// Skipping pays below this share of awake tiles: its short tiles and comparisons make each one dearer.
const SLEEP_PAYS_BELOW: f64 = 0.5;

/// Passes over the whole grid between looks for settled tiles.
const PASSES_BETWEEN_PROBES: u64 = 24;

/// One run of a kernel over the grid.
#[derive(Clone, Copy, PartialEq)]
pub struct Pass {
    pub kernel: Kernel,
    pub generations: u64,
    /// False to leave the result in the back grid as a look ahead.
    pub flips: bool,
    /// Whether repeating the pass on unchanged cells gives the same result, which skipping relies on.
    pub repeatable: bool,
}

/// A pass too long for one submission.
#[derive(Clone, Copy)]
struct Unfinished {
    pass: Pass,
    next_tile: u32,
    /// Past the stepping, and now comparing tiles.
    comparing: bool,
}

/// What a submission completed.
#[derive(Default)]
pub struct Done {
    pub passes: u64,
    /// If so, `Sleep::unsurveyed` marks every tile that changed.
    pub skipped_tiles: bool,
}

pub struct Stepper {
    pub shape: Shape,
    pub sleep: Sleep,
    pub may_skip: bool,
    /// A card steps thousands of tiles at once, so with fewer it has nothing to save.
    pub least_tiles_to_skip: u32,
    /// Made at the first pass, so that a world that only waits takes half the memory.
    pub back: Option<Grid>,
    seam: Option<wgpu::Buffer>,
    /// The pass for which the list of awake tiles holds.
    listed_for: Option<Pass>,
    list_is_stale: bool,
    unfinished: Option<Unfinished>,
    passes_until_probe: u64,
    /// Measured seconds for a tile, by generations in the pass and whether it was listed.
    costs: Vec<((u64, bool), f64)>,
}

impl Stepper {
    pub fn new(gpu: &Gpu, layout: &Layout, shape: Shape) -> Self {
        let seam_bytes = u64::from(layout.seam_texels()) * size_of::<Parcel>() as u64;
        Self {
            shape,
            sleep: Sleep::new(gpu, layout, shape),
            may_skip: true,
            least_tiles_to_skip: if gpu.is_software() { 32 } else { 16_384 },
            back: None,
            seam: (seam_bytes > 0).then(|| gpu.storage("seam", seam_bytes)),
            listed_for: None,
            list_is_stale: false,
            unfinished: None,
            passes_until_probe: 0,
            costs: Vec::new(),
        }
    }

    pub fn unfinished(&self) -> Option<Pass> {
        self.unfinished.map(|unfinished| unfinished.pass)
    }

    pub fn is_skipping(&self) -> bool {
        self.listed_for.is_some()
    }

    pub fn release_back(&mut self) {
        (self.back, self.listed_for, self.unfinished) = (None, None, None);
    }

    /// Call after the front grid's cells in `area` were changed.
    pub fn disturb(&mut self, gpu: &Gpu, area: Rect) {
        if self.unfinished.take().is_some() {
            self.listed_for = None;
        }
        if self.listed_for.is_some() {
            self.sleep.disturb(gpu, area);
            self.list_is_stale = true;
        }
    }

    /// Submits up to `most` passes, or a part of one, sized to take about `time`, and waits for them.
    pub fn submit(
        &mut self,
        gpu: &Gpu,
        front: &mut Grid,
        pass: Pass,
        most: u64,
        time: Duration,
    ) -> Result<Done, GpuError> {
        if self.back.is_none() {
            self.back = Some(Grid::new(gpu, front.layout)?);
        }
        self.unfinished.take_if(|unfinished| unfinished.pass != pass);
        if self.listed_for.take_if(|listed| *listed != pass).is_some() {
            // The tiles that slept will do so again as soon as this interruption is over.
            self.passes_until_probe = 0;
        }
        if std::mem::take(&mut self.list_is_stale) && self.listed_for.is_some() {
            self.sleep.relist(gpu, front)?;
        }
        let listed = self.listed_for.is_some();
        let tiling = if listed {
            self.sleep.tiling.listed()
        } else {
            Tiling::new(front.layout.size, self.shape.words, self.shape.rows)
        };
        let tiles = if listed { self.sleep.awake_count } else { tiling.end };
        if tiles == 0 {
            return Ok(Done { passes: most, skipped_tiles: true });
        }

        let key = (pass.generations, listed);
        let known_cost = self.costs.iter().find(|(measured, _)| *measured == key).map(|(_, cost)| *cost);
        // Fewer tiles than this would leave most of the processor idle, and take as long.
        let least = if gpu.is_software() { 4 * self.shape.workgroup } else { 32_768 };
        let affordable = known_cost.map_or(0, |cost| (time.as_secs_f64() / cost) as u64).max(least.min(tiles).into());
        let started = Instant::now();
        let (done, tiles_stepped) = if self.unfinished.is_none() && affordable >= u64::from(tiles) {
            let probe_due = if listed || !self.wants_probes(pass) { u64::MAX } else { self.passes_until_probe.max(1) };
            // The awake tiles can multiply within one submission.
            let passes =
                (affordable / u64::from(tiles)).min(most).min(probe_due).min(if listed { 32 } else { MOST_PASSES });
            self.whole_passes(gpu, front, pass, tiling, passes)?;
            (passes, passes * u64::from(tiles))
        } else {
            let band = affordable.min(tiles.into()) as u32;
            self.band(gpu, front, pass, Tiling { end: tiles, ..tiling }, band.next_multiple_of(least))?
        };
        if tiles_stepped > 0 {
            let cost = started.elapsed().as_secs_f64() / tiles_stepped as f64;
            self.costs.retain(|(measured, _)| *measured != key);
            self.costs.push((key, cost));
        }
        if done > 0 && self.sleep.awake_share() > SLEEP_PAYS_BELOW && self.listed_for.take().is_some() {
            self.passes_until_probe = PASSES_BETWEEN_PROBES;
        }
        Ok(Done { passes: done, skipped_tiles: listed })
    }

    fn wants_probes(&self, pass: Pass) -> bool {
        self.may_skip && pass.repeatable && pass.flips && self.sleep.tiling.end >= self.least_tiles_to_skip
    }

    fn stepping(&self, gpu: &Gpu, kernel: Kernel, tiling: &wgpu::Buffer, source: &Grid, target: &Grid) -> Launch {
        gpu.launch(kernel, &[&source.uniform, tiling, &self.sleep.awake, &source.cells, &target.cells])
    }

    fn seam_filling(&self, gpu: &Gpu, grid: &Grid) -> Vec<(Launch, u32)> {
        let Some(parcels) = &self.seam else { return Vec::new() };
        let gather = gpu.launch(Kernel::Seam, &[&grid.uniform, &grid.cells, parcels]);
        [gather, gpu.launch(Kernel::Scatter, &[&grid.cells, parcels])].map(|it| (it, grid.layout.seam_texels())).into()
    }

    fn whole_passes(
        &mut self,
        gpu: &Gpu,
        front: &mut Grid,
        pass: Pass,
        tiling: Tiling,
        passes: u64,
    ) -> Result<(), GpuError> {
        let mut back = self.back.take().expect("submit made the back grid");
        let listed = self.listed_for.is_some();
        let probes = !listed && self.wants_probes(pass) && self.passes_until_probe <= passes;
        let uniform = gpu.uniform(&tiling);
        let listing = (listed || probes).then(|| self.sleep.listing(gpu, front));
        let compared = if listed { uniform.clone() } else { gpu.uniform(&self.sleep.tiling) };
        let directions: Vec<_> = [(&*front, &back), (&back, &*front)]
            .into_iter()
            .take(passes as usize)
            .map(|(source, target)| {
                let comparison = listing.is_some().then(|| self.sleep.comparison(gpu, &compared, source, target));
                (self.seam_filling(gpu, source), self.stepping(gpu, pass.kernel, &uniform, source, target), comparison)
            })
            .collect();
        gpu.submit("step", |encoder| {
            let mut compute = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
            for index in 0..passes {
                let (seam, step, comparison) = &directions[index as usize % 2];
                seam.iter().for_each(|(launch, count)| launch.dispatch(&mut compute, *count));
                if listed {
                    step.dispatch_indirect(&mut compute, &self.sleep.workgroups);
                } else {
                    step.dispatch(&mut compute, tiling.end);
                }
                match comparison {
                    Some(comparison) if listed => comparison.dispatch_indirect(&mut compute, &self.sleep.workgroups),
                    Some(comparison) if index + 1 == passes => comparison.dispatch(&mut compute, self.sleep.tiling.end),
                    _ => continue,
                }
                listing.iter().flatten().for_each(|(launch, count)| launch.dispatch(&mut compute, *count));
            }
        });
        if pass.flips && passes % 2 == 1 {
            std::mem::swap(front, &mut back);
        }
        self.back = Some(back);
        self.passes_until_probe = self.passes_until_probe.saturating_sub(passes);
        if listing.is_none() {
            return gpu.wait();
        }
        self.listed_for = Some(pass);
        self.sleep.read_count(gpu)
    }

    /// Returns the passes completed and the tiles stepped.
    fn band(
        &mut self,
        gpu: &Gpu,
        front: &mut Grid,
        pass: Pass,
        tiling: Tiling,
        tiles: u32,
    ) -> Result<(u64, u64), GpuError> {
        let Unfinished { next_tile: first, comparing, .. } =
            self.unfinished.unwrap_or(Unfinished { pass, next_tile: 0, comparing: false });
        let listed = self.listed_for.is_some();
        let (tiling, tiles) = if comparing && !listed { (self.sleep.tiling, 8 * tiles) } else { (tiling, tiles) };
        let end = (first + tiles).min(tiling.end);
        let uniform = gpu.uniform(&Tiling { first, end, ..tiling });
        let back = self.back.as_ref().expect("submit made the back grid");
        gpu.submit("step band", |encoder| {
            if comparing {
                return self.sleep.comparison(gpu, &uniform, front, back).run(encoder, end - first);
            }
            if first == 0 {
                self.seam_filling(gpu, front).iter().for_each(|(launch, count)| launch.run(encoder, *count));
            }
            self.stepping(gpu, pass.kernel, &uniform, front, back).run(encoder, end - first);
        });
        gpu.wait()?;

        let stepped = if comparing { 0 } else { u64::from(end - first) };
        let compares = listed || self.wants_probes(pass) && self.passes_until_probe <= 1;
        self.unfinished = match (end == tiling.end, comparing) {
            (false, _) => Some(Unfinished { pass, next_tile: end, comparing }),
            (true, false) if compares => Some(Unfinished { pass, next_tile: 0, comparing: true }),
            (true, _) => None,
        };
        if self.unfinished.is_some() {
            return Ok((0, stepped));
        }
        if comparing {
            self.sleep.relist(gpu, front)?;
            self.listed_for = Some(pass);
        }
        if let Some(back) = self.back.as_mut().filter(|_| pass.flips) {
            std::mem::swap(front, back);
        }
        self.passes_until_probe = self.passes_until_probe.saturating_sub(1);
        Ok((1, stepped))
    }
}

/// Which sides of a grid's texture are powers of two, as two bits. Mesa generates other code for each case.
pub fn variant(layout: &Layout) -> usize {
    let [width, height] = layout.texels().map(|side| usize::from(side.is_power_of_two()));
    width + 2 * height
}

/// Runs a step kernel and its helpers once on a tiny grid, which makes a driver that compiles late do so now.
pub fn rehearse(gpu: &Gpu, kernel: Kernel, variant: usize) {
    let (planes, workgroup) = match kernel {
        Kernel::Step { rule, workgroup, .. } => (Rule::Local(rule).planes(), workgroup),
        Kernel::Larger { rule, workgroup, .. } => (Rule::Larger(rule).planes(), workgroup),
        _ => return,
    };
    // With the padding of their seams, these sides come to powers of two or not.
    let size = Size::new(if variant & 1 == 0 { 65 } else { 33 }, if variant & 2 == 0 { 33 } else { 29 });
    let layout = Layout { size, planes, edges: Edges::Wrap };
    let mut stepper = Stepper::new(gpu, &layout, Shape { generations: 2, words: 1, rows: 32, workgroup });
    stepper.least_tiles_to_skip = 0;
    let pass = Pass { kernel, generations: 1, flips: true, repeatable: true };
    // A fault stays on the device, and the real pass reports it.
    let _ = Grid::new(gpu, layout).and_then(|mut grid| stepper.submit(gpu, &mut grid, pass, 1, SUBMISSION));
}
