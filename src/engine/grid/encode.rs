//! Turns a planned batch into commands for the device.

use std::ops::Range;

use super::layout::Layout;
use super::rim::Rim;
use super::schedule::{Batch, Task};
use super::slab::{Grid, Slab};
use super::sleep::{COMPARING, STEPPING, Sleep, Tiling};
use super::transfer::BlockWrite;
use crate::gpu::{Gpu, Kernel, Launch, Resource, Shape, Ticket, Uniform, gates_function};
use crate::life::Rule;

/// Turns each batch that the scheduler plans into one submission.
pub struct Encoder {
    pub sleep: Sleep,
    /// The tiles of a pass over the whole grid.
    pub dense: Tiling,
    tiling: Uniform<Tiling>,
    seam: Option<wgpu::Buffer>,
    /// What the rule's kernel looks up.
    table: Option<wgpu::Buffer>,
    rim: Option<Rim>,
}

/// A kernel, and the grids that it steps from and to.
#[derive(Clone, Copy)]
pub struct Stepping<'a> {
    pub kernel: Kernel,
    pub source: &'a Grid,
    pub target: &'a Grid,
}

/// The launches of one pass, for each slab.
struct Launches<'a> {
    source: &'a Grid,
    seam: Vec<Launch>,
    steps: Vec<Launch>,
    rim: Vec<(Launch, u32)>,
    comparisons: Vec<Launch>,
}

enum Command<'a> {
    RefreshGhosts(&'a Grid),
    /// With its invocations.
    Run(&'a Launch, u32),
    /// With where in [`Sleep::workgroups`] its size is.
    RunListed(&'a Launch, u64),
}

impl Launches<'_> {
    fn mending(&self) -> impl Iterator<Item = Command<'_>> {
        self.rim.iter().map(|(launch, invocations)| Command::Run(launch, *invocations))
    }

    /// What must go before a step. The seam is made from ghosts, and then has ghosts of its own.
    fn preparation(&self) -> Vec<Command<'_>> {
        let ghosts = || self.source.layout.slabs.map(|_| Command::RefreshGhosts(self.source));
        let mut commands = Vec::from_iter(ghosts());
        if !self.seam.is_empty() {
            commands.extend(self.seam.iter().map(|launch| Command::Run(launch, self.source.layout.seam_texels())));
            commands.extend(ghosts());
        }
        commands
    }
}

fn upload_table(gpu: &Gpu, rule: &Rule) -> Option<wgpu::Buffer> {
    if let Rule::Larger(rule) = rule {
        let padded = |[x, top, bottom]: [i64; 3]| [x, top, bottom, 0].map(|offset| offset as i32);
        return Some(gpu.filled_storage("strips", &rule.strips().into_iter().map(padded).collect::<Vec<_>>()));
    }
    let diagram = &rule.automaton()?.diagram;
    gates_function(diagram).is_none().then(|| gpu.filled_storage("diagram", &diagram.entries))
}

impl Encoder {
    pub fn new(gpu: &Gpu, layout: &Layout, shape: Shape, rule: &Rule) -> Self {
        let seam_bytes = u64::from(layout.seam_texels()) * size_of::<BlockWrite>() as u64;
        Self {
            sleep: Sleep::new(gpu, layout, shape, rule.range()),
            dense: Tiling::dense(layout.size, shape),
            tiling: Uniform::new(gpu),
            table: upload_table(gpu, rule),
            rim: Rim::new(gpu, layout, rule),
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
                let launches = self.sleep.comparisons(gpu, uniform, stepping.source, stepping.target);
                let commands: Vec<_> = launches.iter().map(|launch| Command::Run(launch, band.len() as u32)).collect();
                Some(self.run(gpu, &commands))
            }
        }
    }

    fn run(&self, gpu: &Gpu, commands: &[Command<'_>]) -> Ticket {
        gpu.submit("step", |encoder| {
            let mut compute = None;
            for command in commands {
                if let Command::RefreshGhosts(grid) = command {
                    compute = None;
                    grid.refresh_ghosts(encoder);
                    continue;
                }
                let compute =
                    compute.get_or_insert_with(|| encoder.begin_compute_pass(&Default::default()).forget_lifetime());
                match command {
                    Command::Run(launch, invocations) => launch.dispatch(compute, *invocations),
                    Command::RunListed(launch, size) => {
                        launch.dispatch_indirect(compute, &self.sleep.workgroups, *size)
                    }
                    Command::RefreshGhosts(_) => {}
                }
            }
        })
    }

    fn launches<'a>(&self, gpu: &Gpu, stepping: Stepping<'a>, tiling: &wgpu::Buffer) -> Launches<'a> {
        let Stepping { kernel, source, target } = stepping;
        let step = |(source, target): (&Slab, &Slab)| {
            let mut resources: Vec<&dyn Resource> =
                vec![&source.uniform, tiling, &self.sleep.awake, &source.cells, &target.cells];
            resources.extend(self.table.iter().map(|table| table as &dyn Resource));
            gpu.launch(kernel, &resources)
        };
        let mut seam = Vec::new();
        for (writes, slab) in self.seam.iter().cycle().zip(source.slabs.iter()) {
            seam.push(gpu.launch(Kernel::Seam, &[&slab.uniform, &slab.cells, writes]));
            seam.push(gpu.launch(Kernel::Scatter, &[&slab.cells, writes]));
        }
        let steps = source.slabs.iter().zip(target.slabs.iter()).map(step).collect();
        let parity = if let Kernel::Step { parity, .. } = kernel { parity } else { 0 };
        let rim = self.rim.iter().flat_map(|rim| rim.launches(gpu, source, target, parity)).collect();
        Launches { source, seam, steps, rim, comparisons: Vec::new() }
    }

    fn passes(&self, gpu: &Gpu, forth: Stepping<'_>, tiling: Tiling, passes: u64, probes: bool) -> Ticket {
        let is_listed = tiling.listed != 0;
        let uniform = self.tiling.set(gpu, &tiling);
        let compared = if is_listed { uniform } else { &self.sleep.every_tile };
        let listing = (is_listed || probes).then(|| self.sleep.listing(gpu, forth.source));
        let back = Stepping { source: forth.target, target: forth.source, ..forth };
        let mut directions = Vec::new();
        for stepping in [forth, back].into_iter().take(passes as usize) {
            let mut launches = self.launches(gpu, stepping, uniform);
            if listing.is_some() {
                launches.comparisons = self.sleep.comparisons(gpu, compared, stepping.source, stepping.target);
            }
            directions.push(launches);
        }

        let mut commands = Vec::new();
        for index in 0..passes {
            let launches = &directions[index as usize % 2];
            let command = |launch, size, invocations| {
                if is_listed { Command::RunListed(launch, size) } else { Command::Run(launch, invocations) }
            };
            commands.extend(launches.preparation());
            commands
                .extend(launches.steps.iter().map(|launch| command(launch, STEPPING, tiling.invocations(tiling.end))));
            commands.extend(launches.mending());
            if is_listed || index + 1 == passes {
                commands.extend(
                    launches.comparisons.iter().map(|launch| command(launch, COMPARING, self.sleep.tiling.end)),
                );
                commands.extend(listing.iter().flatten().map(|(launch, count)| Command::Run(launch, *count)));
            }
        }
        self.run(gpu, &commands)
    }

    fn step_band(&self, gpu: &Gpu, stepping: Stepping<'_>, tiling: Tiling, band: &Range<u32>) -> Ticket {
        let uniform = self.tiling.set(gpu, &Tiling { first: band.start, end: band.end, ..tiling });
        let launches = self.launches(gpu, stepping, uniform);
        let mut commands = if band.start == 0 { launches.preparation() } else { Vec::new() };
        commands
            .extend(launches.steps.iter().map(|launch| Command::Run(launch, tiling.invocations(band.len() as u32))));
        if band.end == tiling.end {
            commands.extend(launches.mending());
        }
        self.run(gpu, &commands)
    }
}
