//! Turns a planned batch into commands for the device.

use std::ops::Range;

use super::layout::Layout;
use super::schedule::{Batch, Task};
use super::sleep::{Sleep, Tiling};
use super::texture::{BlockWrite, Grid};
use crate::gpu::{Gpu, Kernel, Launch, Shape, Ticket, Uniform};

pub struct Encoder {
    pub sleep: Sleep,
    /// The tiles of a pass over the whole grid.
    pub dense: Tiling,
    tiling: Uniform<Tiling>,
    seam: Option<wgpu::Buffer>,
}

/// A kernel, and the grids that it steps from and to.
#[derive(Clone, Copy)]
pub struct Stepping<'a> {
    pub kernel: Kernel,
    pub source: &'a Grid,
    pub target: &'a Grid,
}

/// The launches of one pass.
struct Launches {
    seam: Vec<Launch>,
    step: Launch,
    comparison: Option<Launch>,
}

impl Encoder {
    pub fn new(gpu: &Gpu, layout: &Layout, shape: Shape) -> Self {
        let seam_bytes = u64::from(layout.seam_texels()) * size_of::<BlockWrite>() as u64;
        Self {
            sleep: Sleep::new(gpu, layout, shape),
            dense: Tiling::new(layout.size, shape.words, shape.rows),
            tiling: Uniform::new(gpu),
            seam: (seam_bytes > 0).then(|| gpu.storage("seam", seam_bytes)),
        }
    }

    /// `None` if the batch has nothing to run.
    pub fn submit(&self, gpu: &Gpu, batch: &Batch, stepping: Stepping<'_>) -> Option<Ticket> {
        let is_listed = batch.work.kind.is_listed;
        let tiling = if is_listed { self.sleep.tiling.listed() } else { self.dense };
        match &batch.task {
            Task::Nothing => None,
            Task::Passes { probes } => Some(self.passes(gpu, stepping, tiling, batch.passes, *probes)),
            Task::StepBand(band) => Some(self.step_band(gpu, stepping, tiling, band)),
            Task::CompareBand(band) => {
                let tiling = if is_listed { tiling } else { self.sleep.tiling };
                let uniform = self.tiling.set(gpu, &Tiling { first: band.start, end: band.end, ..tiling });
                let comparison = self.sleep.comparison(gpu, uniform, stepping.source, stepping.target);
                Some(gpu.submit("compare band", |encoder| comparison.run(encoder, band.len() as u32)))
            }
        }
    }

    fn step(&self, gpu: &Gpu, Stepping { kernel, source, target }: Stepping<'_>, tiling: &wgpu::Buffer) -> Launch {
        gpu.launch(kernel, &[&source.uniform, tiling, &self.sleep.awake, &source.cells, &target.cells])
    }

    fn seam_filling(&self, gpu: &Gpu, grid: &Grid) -> Vec<Launch> {
        let Some(writes) = &self.seam else { return Vec::new() };
        let gather = gpu.launch(Kernel::Seam, &[&grid.uniform, &grid.cells, writes]);
        vec![gather, gpu.launch(Kernel::Scatter, &[&grid.cells, writes])]
    }

    fn passes(&self, gpu: &Gpu, forth: Stepping<'_>, tiling: Tiling, passes: u64, probes: bool) -> Ticket {
        let is_listed = tiling.listed != 0;
        let uniform = self.tiling.set(gpu, &tiling);
        let compared = if is_listed { uniform } else { &self.sleep.every_tile };
        let listing = (is_listed || probes).then(|| self.sleep.listing(gpu, forth.source));
        let launches = |stepping: Stepping<'_>| Launches {
            seam: self.seam_filling(gpu, stepping.source),
            step: self.step(gpu, stepping, uniform),
            comparison: listing
                .as_ref()
                .map(|_| self.sleep.comparison(gpu, compared, stepping.source, stepping.target)),
        };
        let back = Stepping { source: forth.target, target: forth.source, ..forth };
        let directions: Vec<Launches> = [forth, back].into_iter().take(passes as usize).map(launches).collect();

        gpu.submit("step", |encoder| {
            let mut compute = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
            for index in 0..passes {
                let Launches { seam, step, comparison } = &directions[index as usize % 2];
                for launch in seam {
                    launch.dispatch(&mut compute, forth.source.layout.seam_texels());
                }
                if is_listed {
                    step.dispatch_indirect(&mut compute, &self.sleep.workgroups);
                } else {
                    step.dispatch(&mut compute, tiling.end);
                }
                match comparison {
                    Some(launch) if is_listed => launch.dispatch_indirect(&mut compute, &self.sleep.workgroups),
                    Some(launch) if index + 1 == passes => launch.dispatch(&mut compute, self.sleep.tiling.end),
                    _ => continue,
                }
                for (launch, count) in listing.iter().flatten() {
                    launch.dispatch(&mut compute, *count);
                }
            }
        })
    }

    fn step_band(&self, gpu: &Gpu, stepping: Stepping<'_>, tiling: Tiling, band: &Range<u32>) -> Ticket {
        let uniform = self.tiling.set(gpu, &Tiling { first: band.start, end: band.end, ..tiling });
        gpu.submit("step band", |encoder| {
            if band.start == 0 {
                for launch in self.seam_filling(gpu, stepping.source) {
                    launch.run(encoder, stepping.source.layout.seam_texels());
                }
            }
            self.step(gpu, stepping, uniform).run(encoder, band.len() as u32);
        })
    }
}
