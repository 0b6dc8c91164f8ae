//! A live world together with its timeline.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::timeline::{Edit, Event, LARGEST_CHECKPOINT, Timeline};
use crate::gpu::{Gpu, GpuError, PendingSnapshot, World};
use crate::job::Progress;

/// Stepping time between checkpoints: what a step back costs at worst.
const LEAST_CHECKPOINT_WORK: Duration = Duration::from_millis(150);

/// A large grid earns a checkpoint at this many bytes for each second of stepping.
const CHECKPOINT_BYTES_A_SECOND: f64 = 4e6;

pub struct Simulation {
    pub world: World,
    pub timeline: Timeline,
    /// With the number of events that it includes.
    pending: Option<(usize, PendingSnapshot)>,
    work_since_checkpoint: Duration,
}

impl Simulation {
    pub fn new(mut world: World, timeline: Timeline) -> Self {
        world.compiles_in_background = world.gpu().has_window;
        Self { world, timeline, pending: None, work_since_checkpoint: Duration::ZERO }
    }

    /// Waits for the GPU, and leaves the world ready to draw.
    pub fn at(gpu: &Gpu, mut timeline: Timeline, generation: u64, progress: &Progress) -> anyhow::Result<Self> {
        let mut world = timeline.replay(gpu, generation, progress)?;
        world.summary_now()?;
        Ok(Self::new(world, timeline))
    }

    /// As [`World::advance`], and repeats any edits that lie ahead.
    pub fn advance(&mut self, most: u64, time: Duration) -> Result<u64, GpuError> {
        let (started, before) = (Instant::now(), self.world.generation());
        let applied = self.timeline.events_until(before);
        let until_event = self.timeline.events.get(applied).map_or(u64::MAX, |event| event.generation - before);
        let done = self.world.advance(most.min(until_event), time)?;
        let now = self.world.generation();
        for event in &self.timeline.events[applied..self.timeline.events_until(now)] {
            event.edit.apply(&mut self.world)?;
        }
        self.timeline.end = self.timeline.end.max(now);
        self.work_since_checkpoint += started.elapsed();
        Ok(done)
    }

    /// Starts a checkpoint if one is due, and files one that has arrived. Never waits.
    pub fn keep_checkpoints(&mut self) -> Result<(), GpuError> {
        if let Some((applied, pending)) = self.pending.take_if(|(_, pending)| pending.is_ready()) {
            self.timeline.add_checkpoint(applied, pending.finish(self.world.gpu())?);
        }
        let interval =
            LEAST_CHECKPOINT_WORK.max(Duration::from_secs_f64(self.world.bytes() as f64 / CHECKPOINT_BYTES_A_SECOND));
        if self.pending.is_none() && self.work_since_checkpoint >= interval {
            self.work_since_checkpoint = Duration::ZERO;
            let applied = self.timeline.events_until(self.world.generation());
            self.pending = PendingSnapshot::start(&self.world, LARGEST_CHECKPOINT).map(|pending| (applied, pending));
        }
        Ok(())
    }

    /// Makes an edit now, in place of whatever future the timeline had.
    pub fn edit(&mut self, edit: Edit) -> Result<(), GpuError> {
        edit.apply(&mut self.world)?;
        let generation = self.world.generation();
        self.timeline.truncate(generation);
        self.timeline.events.push(Arc::new(Event { generation, edit }));
        Ok(())
    }

    /// For a caller that has brought the world into line with `timeline` itself.
    pub fn replace_timeline(&mut self, timeline: Timeline) {
        (self.timeline, self.pending) = (timeline, None);
    }
}
