//! Keeps the device supplied with passes over a pair of grids, a few submissions ahead.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::costs::{Timing, Work};
use super::encode::{Encoder, Stepping};
use super::layout::Layout;
use super::schedule::{Pass, Scheduler, Task, Tiles};
use super::slab::Grid;
use super::sleep::Sleep;
use crate::engine::interface::Skipping;
use crate::gpu::{Fault, Gpu, GpuError, Readback, Shape, Ticket};
use crate::life::{Rect, Rule};

/// A submission that has not been seen to finish.
struct Submission {
    ticket: Ticket,
    work: Work,
    submitted: Instant,
    /// The tiles that it leaves awake.
    awake: Option<Readback>,
}

/// What a submission completes.
pub struct Done {
    pub passes: u64,
    /// If so, `Sleep::uncounted` marks every tile that changed.
    pub skipped_tiles: bool,
}

/// Steps a grid into a second one and swaps them. The front grid always holds a whole generation.
pub struct Stepper {
    pub shape: Shape,
    /// Made at the first pass, so that a world that only waits takes half the memory.
    back: Option<Grid>,
    /// An estimate, since the waits do not tell.
    pub stepping_time: Duration,
    scheduler: Scheduler,
    encoder: Encoder,
    in_flight: VecDeque<Submission>,
    list_is_stale: bool,
}

impl Stepper {
    pub fn new(gpu: &Gpu, layout: &Layout, rule: &Rule, shape: Shape, skipping: Skipping) -> Self {
        let encoder = Encoder::new(gpu, layout, shape, rule);
        // Before any cost is known, a dear rule goes in small bands, well clear of the driver's watchdog.
        let safe = gpu.profile.safe_operations / shape.operations(rule);
        let least = (safe.clamp(1, gpu.profile.least_band.into()) as u32).next_multiple_of(shape.workgroup);
        let tiles = Tiles {
            dense: encoder.dense.end,
            sleeping: encoder.sleep.tiling.end,
            least_dense: encoder.dense.tiles_for(least),
            least_sleeping: encoder.sleep.tiling.tiles_for(least),
            may_skip: false,
        };
        let scheduler = Scheduler::new(tiles);
        let mut stepper = Self {
            shape,
            back: None,
            stepping_time: Duration::ZERO,
            scheduler,
            encoder,
            in_flight: VecDeque::new(),
            list_is_stale: false,
        };
        stepper.set_skipping(gpu, skipping);
        stepper
    }

    pub fn set_skipping(&mut self, gpu: &Gpu, skipping: Skipping) {
        let tiles = &mut self.scheduler.tiles;
        tiles.may_skip = match skipping {
            Skipping::Never => false,
            Skipping::WhenItPays => tiles.sleeping >= gpu.profile.least_tiles_to_skip,
            Skipping::Always => true,
        };
    }

    pub fn sleep(&self) -> &Sleep {
        &self.encoder.sleep
    }

    pub fn unfinished(&self) -> Option<Pass> {
        self.scheduler.unfinished()
    }

    pub fn is_skipping(&self) -> bool {
        self.scheduler.is_listed()
    }

    pub fn awake_share(&self) -> f64 {
        self.scheduler.awake_share()
    }

    pub fn release_back(&mut self) {
        self.back = None;
        self.scheduler.start_over();
    }

    /// Call after the front grid's cells in `area` were changed.
    pub fn disturb(&mut self, gpu: &Gpu, area: Rect) {
        self.scheduler.disturb();
        if self.scheduler.is_listed() {
            self.encoder.sleep.disturb(gpu, area);
            self.list_is_stale = true;
        }
    }

    /// Waits until no more than `most` submissions are queued.
    pub fn wait_for_queue(&mut self, gpu: &Gpu, most: usize) -> Result<(), Fault> {
        while self.in_flight.len() > most
            && let Some(Submission { ticket, work, submitted, awake }) = self.in_flight.pop_front()
        {
            let was_awaited = !gpu.is_done(&ticket)?;
            gpu.wait_for(&ticket)?;
            self.scheduler.costs.record(work, &Timing { submitted, seen_finished: Instant::now(), was_awaited });
            if let Some(awake) = awake {
                self.scheduler.set_awake(awake.read(gpu, bytemuck::pod_read_unaligned)?);
            }
        }
        Ok(())
    }

    /// Rebuilds the list of awake tiles, and waits for its length.
    fn relist(&mut self, gpu: &Gpu, front: &Grid) -> Result<(), Fault> {
        self.encoder.sleep.relist(gpu, front);
        self.recount(gpu)
    }

    fn recount(&mut self, gpu: &Gpu) -> Result<(), Fault> {
        let awake = self.encoder.sleep.count(gpu);
        // Their counts are older than this one.
        for submission in &mut self.in_flight {
            submission.awake = None;
        }
        self.wait_for_queue(gpu, 0)?;
        self.scheduler.set_awake(awake.read(gpu, bytemuck::pod_read_unaligned)?);
        Ok(())
    }

    /// Submits up to `most` passes, or a part of one. Waits only for room in the queue.
    pub fn submit(&mut self, gpu: &Gpu, front: &mut Grid, pass: Pass, most: u64) -> Result<Done, GpuError> {
        let pacing = gpu.pacing();
        self.scheduler.turn_to(pass);
        if std::mem::take(&mut self.list_is_stale) && self.scheduler.is_listed() {
            self.relist(gpu, front)?;
        }
        self.wait_for_queue(gpu, pacing.in_flight - 1)?;
        if self.scheduler.needs_exact_count(pass, pacing.slice) {
            self.wait_for_queue(gpu, 0)?;
        }
        let back = match &mut self.back {
            Some(back) => back,
            None => self.back.insert(Grid::new(gpu, front.layout)?),
        };

        let batch = self.scheduler.next_batch(pass, most, pacing.slice);
        let is_listed = batch.work.kind.is_listed;
        let cost = self.scheduler.costs.seconds_a_tile(batch.work.kind).unwrap_or(0.0);
        self.stepping_time += Duration::from_secs_f64(cost * batch.work.tiles as f64);
        let submitted = Instant::now();
        let stepping = Stepping { kernel: pass.kernel, source: front, target: back };
        if let Some(ticket) = self.encoder.submit(gpu, &batch, stepping) {
            let relists = is_listed && matches!(batch.task, Task::Passes { .. });
            let awake = relists.then(|| self.encoder.sleep.count(gpu));
            self.in_flight.push_back(Submission { ticket, work: batch.work, submitted, awake });
            if batch.passes % 2 == 1 {
                std::mem::swap(front, back);
            }
        }

        // What comes next depends on how many tiles a first look found awake.
        match batch.task {
            Task::Passes { probes: true } => self.recount(gpu)?,
            Task::CompareBand(_) if batch.passes > 0 => self.relist(gpu, front)?,
            _ => {}
        }
        Ok(Done { passes: batch.passes, skipped_tiles: is_listed })
    }
}
