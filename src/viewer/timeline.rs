//! A world's whole past: how it began, every edit, and checkpoints to replay from.

use std::sync::Arc;

use anyhow::ensure;

use super::recipe::Recipe;
use crate::gpu::{Gpu, GpuError, PendingSnapshot, Snapshot, World};
use crate::job::Progress;
use crate::life::{Cells, Edges, Rect, Rule, Soup};

const CHECKPOINT_BUDGET: usize = 256 << 20;
const MOST_CHECKPOINTS: usize = 128;

/// A larger grid is never copied, and replays from its start.
pub const LARGEST_CHECKPOINT: u64 = 128 << 20;

/// A replay leaves checkpoints this far before its end, so that stepping back again is quick.
const TRAILING_CHECKPOINTS: [u64; 2] = [512, 32];

pub enum Edit {
    /// Gives each live cell of `mask` its state in `cells`.
    Paint {
        cells: Cells,
        mask: Cells,
    },
    Fill(Rect, Soup),
    Rule(Rule),
    Edges(Edges),
}

impl Edit {
    pub fn apply(&self, world: &mut World) -> Result<(), GpuError> {
        match self {
            Self::Paint { cells, mask } => world.paint(cells, mask),
            Self::Fill(area, soup) => world.fill(*area, *soup),
            Self::Rule(rule) => world.set_rule(*rule),
            Self::Edges(edges) => world.set_edges(*edges),
        }
    }

    /// The cells that it may change, if it changes nothing else.
    pub fn area(&self) -> Option<Rect> {
        match self {
            Self::Paint { mask, .. } => mask.bounds(),
            Self::Fill(area, _) => Some(*area),
            Self::Rule(_) | Self::Edges(_) => None,
        }
    }
}

pub struct Event {
    pub generation: u64,
    pub edit: Edit,
}

#[derive(Clone)]
struct Checkpoint {
    /// How many events it includes.
    applied: usize,
    snapshot: Arc<Snapshot>,
}

impl Checkpoint {
    fn generation(&self) -> u64 {
        self.snapshot.setup.generation
    }
}

/// The world at a generation includes every event up to and at that generation.
#[derive(Clone)]
pub struct Timeline {
    pub recipe: Arc<Recipe>,
    pub events: Vec<Arc<Event>>,
    checkpoints: Vec<Checkpoint>,
    /// The latest generation that has been reached.
    pub end: u64,
    pub has_unsaved_drawing: bool,
}

impl Timeline {
    pub fn new(recipe: Recipe) -> Self {
        Self {
            end: recipe.setup.generation,
            recipe: Arc::new(recipe),
            events: Vec::new(),
            checkpoints: Vec::new(),
            has_unsaved_drawing: false,
        }
    }

    pub fn start(&self) -> u64 {
        self.recipe.setup.generation
    }

    pub fn events_until(&self, generation: u64) -> usize {
        self.events.partition_point(|event| event.generation <= generation)
    }

    /// The generation of the last edit to the cells.
    pub fn last_drawn(&self) -> Option<u64> {
        self.events.iter().rfind(|event| event.edit.area().is_some()).map(|event| event.generation)
    }

    /// Forgets everything after `generation`.
    pub fn truncate(&mut self, generation: u64) {
        self.events.truncate(self.events_until(generation));
        self.checkpoints.retain(|checkpoint| checkpoint.generation() <= generation);
        self.end = generation;
    }

    pub fn add_checkpoint(&mut self, applied: usize, snapshot: Snapshot) {
        let now = snapshot.setup.generation;
        let index = self.checkpoints.partition_point(|other| (other.generation(), other.applied) <= (now, applied));
        self.checkpoints.insert(index, Checkpoint { applied, snapshot: Arc::new(snapshot) });
        while self.checkpoints.len() > MOST_CHECKPOINTS
            || self.checkpoint_bytes() > CHECKPOINT_BUDGET && self.checkpoints.len() > 1
        {
            // Gaps are allowed to grow with their distance from the present.
            let loss = |index: usize| {
                let generation = |index: usize| self.checkpoints.get(index).map_or(self.end, Checkpoint::generation);
                let gap = generation(index + 1).saturating_sub(index.checked_sub(1).map_or(self.start(), generation));
                (gap as f64 + 1.0) / generation(index).abs_diff(now) as f64
            };
            let least_missed = (0..self.checkpoints.len()).min_by(|a, b| loss(*a).total_cmp(&loss(*b)));
            self.checkpoints.remove(least_missed.unwrap_or(0));
        }
    }

    pub fn checkpoint_bytes(&self) -> usize {
        self.checkpoints.iter().map(|checkpoint| checkpoint.snapshot.bytes()).sum()
    }

    pub fn retain_checkpoints(&mut self, mut keeps: impl FnMut(&Arc<Snapshot>) -> bool) {
        self.checkpoints.retain(|checkpoint| keeps(&checkpoint.snapshot));
    }

    fn checkpoint_for(&self, generation: u64) -> Option<&Checkpoint> {
        self.checkpoints.iter().rfind(|checkpoint| checkpoint.generation() <= generation)
    }

    /// A copy with no more checkpoints than it takes to get back to `generation`.
    pub fn lean_copy(&self, generation: u64) -> Self {
        let checkpoints = self.checkpoint_for(generation).cloned().into_iter().collect();
        Self { recipe: self.recipe.clone(), events: self.events.clone(), checkpoints, ..*self }
    }

    pub fn events_shared_with(&self, other: &Self) -> usize {
        self.events.iter().zip(&other.events).take_while(|(ours, theirs)| Arc::ptr_eq(ours, theirs)).count()
    }

    /// Takes over the checkpoints of `other` that lie in the past that both share.
    pub fn inherit_checkpoints(&mut self, other: &Self) {
        let shared = self.events_shared_with(other);
        let fork = self.events.get(shared).map_or(u64::MAX, |event| event.generation);
        let is_shared = |checkpoint: &&Checkpoint| checkpoint.applied <= shared && checkpoint.generation() <= fork;
        if Arc::ptr_eq(&self.recipe, &other.recipe) {
            self.checkpoints.extend(other.checkpoints.iter().filter(is_shared).cloned());
            self.checkpoints.sort_by_key(|checkpoint| (checkpoint.generation(), checkpoint.applied));
            self.checkpoints.dedup_by_key(|checkpoint| (checkpoint.generation(), checkpoint.applied));
        }
    }

    /// Makes the world as it was at `generation`. This waits for the GPU, so a window does it in a job.
    pub fn replay(&mut self, gpu: &Gpu, generation: u64, progress: &Progress) -> anyhow::Result<World> {
        let (mut world, mut applied) = match self.checkpoint_for(generation) {
            Some(checkpoint) => (checkpoint.snapshot.restore(gpu)?, checkpoint.applied),
            None => (self.recipe.build_named(gpu)?, 0),
        };
        let (from, stops) = (world.generation(), TRAILING_CHECKPOINTS.map(|before| generation.saturating_sub(before)));
        loop {
            let now = world.generation();
            for event in &self.events[applied..self.events_until(now)] {
                event.edit.apply(&mut world)?;
                applied += 1;
            }
            if now >= generation {
                self.end = self.end.max(now);
                return Ok(world);
            }
            if now > from
                && stops.contains(&now)
                && let Some(pending) = PendingSnapshot::start(&world, LARGEST_CHECKPOINT)
            {
                self.add_checkpoint(applied, pending.finish(gpu)?);
            }
            let next_event = self.events.get(applied).map(|event| event.generation);
            let next = stops.into_iter().chain(next_event).filter(|stop| *stop > now).fold(generation, u64::min);
            world.run_with(next - now, |done| progress.report(now + done - from, generation - from))?;
            ensure!(!progress.is_cancelled(), "cancelled");
        }
    }
}
