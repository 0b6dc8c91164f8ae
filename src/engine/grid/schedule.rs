//! Plans each submission of stepping. It touches no device, so it is tested against modelled ones.

use std::ops::Range;
use std::time::Duration;

use super::costs::{Costs, TileKind, Work};
use crate::gpu::Kernel;

/// Bounds the time spent recording a submission.
const MOST_PASSES: u64 = 256;

/// The awake tiles can multiply within one submission, so it has few passes, which reach only so many cells.
const MOST_LISTED_PASSES: u64 = 32;
const MOST_LISTED_REACH: u64 = 512;

/// Skipping pays below this share of awake tiles: its short tiles and comparisons make each one dearer.
const SLEEP_PAYS_BELOW: f64 = 0.5;

/// Passes over the whole grid between looks for settled tiles.
const PASSES_BETWEEN_PROBES: u64 = 24;

/// About this many tiles are compared in the time that one is stepped.
const COMPARISONS_A_STEP: u32 = 8;

/// One run of a kernel over the grid.
#[derive(Clone, Copy, PartialEq)]
pub struct Pass {
    pub kernel: Kernel,
    pub generations: u64,
    /// How far a change can spread in it, in cells.
    pub reach: u64,
    /// Whether repeating the pass on unchanged cells gives the same result, which skipping relies on.
    pub repeatable: bool,
}

/// What one submission does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Task {
    /// Every tile is asleep, so there is nothing to run.
    Nothing,
    /// Whole passes. With `probes`, the last one also lists the tiles that changed.
    Passes {
        probes: bool,
    },
    /// Some tiles of a pass that is too long for one submission.
    StepBand(Range<u32>),
    CompareBand(Range<u32>),
}

/// One submission.
#[derive(Clone, Debug)]
pub struct Batch {
    pub task: Task,
    /// The passes that it completes.
    pub passes: u64,
    pub work: Work,
}

#[derive(Clone, Copy)]
struct Unfinished {
    pass: Pass,
    next_tile: u32,
    /// Past the stepping, and now comparing tiles.
    is_comparing: bool,
}

#[derive(Clone, Copy)]
struct List {
    pass: Pass,
    /// As last read back.
    awake: u32,
}

/// The tiles of a grid, and what may be done with them.
#[derive(Clone, Copy)]
pub struct Tiles {
    /// In a pass over the whole grid.
    pub dense: u32,
    /// Of the shorter kind that can sleep.
    pub sleeping: u32,
    /// The fewest of each kind in a submission.
    pub least_dense: u32,
    pub least_sleeping: u32,
    pub may_skip: bool,
}

/// Plans each submission from the measured costs. It touches no device.
pub struct Scheduler {
    pub tiles: Tiles,
    pub costs: Costs,
    list: Option<List>,
    unfinished: Option<Unfinished>,
    passes_until_probe: u64,
}

impl Scheduler {
    pub fn new(tiles: Tiles) -> Self {
        Self { tiles, costs: Costs::default(), list: None, unfinished: None, passes_until_probe: 0 }
    }

    pub fn unfinished(&self) -> Option<Pass> {
        self.unfinished.map(|unfinished| unfinished.pass)
    }

    /// Whether only the listed tiles are stepped.
    pub fn is_listed(&self) -> bool {
        self.list.is_some()
    }

    /// The share of the grid that a pass steps.
    pub fn awake_share(&self) -> f64 {
        self.list.map_or(1.0, |list| f64::from(list.awake) / f64::from(self.tiles.sleeping))
    }

    /// For when the back grid is gone.
    pub fn start_over(&mut self) {
        self.list = None;
        self.unfinished = None;
    }

    /// For when cells were changed, which spoils half a pass.
    pub fn disturb(&mut self) {
        if self.unfinished.is_some() {
            self.start_over();
        }
    }

    /// Forgets whatever holds only for another pass.
    pub fn turn_to(&mut self, pass: Pass) {
        self.unfinished.take_if(|unfinished| unfinished.pass != pass);
        if self.list.take_if(|list| list.pass != pass).is_some() {
            // The tiles that slept will do so again as soon as this interruption is over.
            self.passes_until_probe = 0;
        }
    }

    pub fn set_awake(&mut self, awake: u32) {
        let Some(list) = &mut self.list else { return };
        list.awake = awake;
        if f64::from(awake) > SLEEP_PAYS_BELOW * f64::from(self.tiles.sleeping) {
            self.list = None;
            self.passes_until_probe = PASSES_BETWEEN_PROBES;
        }
    }

    /// Whole passes find the length of the list on the device, but a band must be told it.
    pub fn needs_exact_count(&self, pass: Pass, slice: Duration) -> bool {
        self.is_listed() && self.unfinished.is_none() && self.affordable(pass, slice) < self.tiles_in_pass().into()
    }

    fn tiles_in_pass(&self) -> u32 {
        self.list.map_or(self.tiles.dense, |list| list.awake)
    }

    fn kind(&self, pass: Pass) -> TileKind {
        TileKind { generations: pass.generations, is_listed: self.is_listed() }
    }

    fn least_band(&self) -> u32 {
        if self.is_listed() { self.tiles.least_sleeping } else { self.tiles.least_dense }
    }

    fn affordable(&self, pass: Pass, slice: Duration) -> u64 {
        let least = self.least_band().min(self.tiles_in_pass());
        let cost = self.costs.seconds_a_tile(self.kind(pass));
        cost.map_or(0, |cost| (slice.as_secs_f64() / cost) as u64).max(least.into())
    }

    fn wants_probes(&self, pass: Pass) -> bool {
        self.tiles.may_skip && pass.repeatable && !self.is_listed()
    }

    /// Plans up to `most` passes, or a part of one, to take about `slice`. The batch counts as submitted.
    pub fn next_batch(&mut self, pass: Pass, most: u64, slice: Duration) -> Batch {
        let tiles = u64::from(self.tiles_in_pass());
        let affordable = self.affordable(pass, slice);
        if tiles == 0 {
            return Batch { task: Task::Nothing, passes: most, work: Work { kind: self.kind(pass), tiles } };
        }
        let batch = if self.unfinished.is_none() && affordable >= tiles {
            self.whole_passes(pass, most.min(affordable / tiles))
        } else {
            self.band(pass, affordable.min(tiles) as u32)
        };
        self.passes_until_probe = self.passes_until_probe.saturating_sub(batch.passes);
        batch
    }

    fn whole_passes(&mut self, pass: Pass, most: u64) -> Batch {
        let most_listed = (MOST_LISTED_REACH / pass.reach).clamp(1, MOST_LISTED_PASSES);
        let mut passes = most.min(if self.is_listed() { most_listed } else { MOST_PASSES });
        let probes = self.wants_probes(pass) && self.passes_until_probe <= passes;
        if probes {
            passes = self.passes_until_probe.max(1);
        }
        let work = Work { kind: self.kind(pass), tiles: passes * u64::from(self.tiles_in_pass()) };
        if probes {
            self.list = Some(List { pass, awake: self.tiles.sleeping });
        }
        Batch { task: Task::Passes { probes }, passes, work }
    }

    fn band(&mut self, pass: Pass, affordable: u32) -> Batch {
        let begun = self.unfinished.unwrap_or(Unfinished { pass, next_tile: 0, is_comparing: false });
        let kind = self.kind(pass);
        let mut length = affordable.next_multiple_of(self.least_band());
        let mut total = self.tiles_in_pass();
        if begun.is_comparing && !kind.is_listed {
            length = length.saturating_mul(COMPARISONS_A_STEP * self.tiles.sleeping.div_ceil(self.tiles.dense));
            total = self.tiles.sleeping;
        }
        let band = begun.next_tile..total.min(begun.next_tile.saturating_add(length));

        let compares = kind.is_listed || (self.wants_probes(pass) && self.passes_until_probe <= 1);
        self.unfinished = if band.end < total {
            Some(Unfinished { next_tile: band.end, ..begun })
        } else if compares && !begun.is_comparing {
            Some(Unfinished { pass, next_tile: 0, is_comparing: true })
        } else {
            None
        };
        let passes = u64::from(self.unfinished.is_none());
        if !begun.is_comparing {
            return Batch { work: Work { kind, tiles: band.len() as u64 }, task: Task::StepBand(band), passes };
        }
        if passes > 0 {
            self.list = Some(List { pass, awake: total });
        }
        Batch { task: Task::CompareBand(band), passes, work: Work { kind, tiles: 0 } }
    }
}
