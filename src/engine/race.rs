//! Measures the engine at work, and now and then lets HashLife try to beat the grid.

use std::time::{Duration, Instant};

use super::hashlife::TreeEngine;
use super::interface::{Engine, Status};
use crate::gpu::{Gpu, GpuError};
use crate::life::Rect;
use crate::life::tree::Tree;

/// The grid runs this long before the first race, and half as long again after each that it wins.
const FIRST_WAIT: f64 = 0.06;
const LONGEST_WAIT: f64 = 20.0;

/// A race may take this share of the wait before it and, since it holds up the picture, only so long in a window.
const RACE_SHARE: f64 = 0.2;
const LONGEST_LIVE_RACE: f64 = 0.4;
const SLICE: Duration = Duration::from_millis(10);

/// What it takes to change engines, in seconds for each cell of the grid.
const CONVERSION: f64 = 8e-9;

/// HashLife is judged on at least this much work, since it starts out knowing nothing.
const LEAST_TREE_STINT: f64 = 0.25;

/// An engine must be this many times as fast as the one at work, so that they do not keep changing.
const MARGIN: f64 = 1.5;

/// Before a grid has been timed: the seconds for a generation of any grid, and for each cell in software and on a card.
const GENERATION_COST: f64 = 5e-6;
const CELL_COSTS: [f64; 2] = [3e-11, 1e-12];

/// What the engine at work has done lately.
pub struct Stint {
    seconds: f64,
    first_generation: u64,
    /// The engine's own estimate then, which a card's short calls do not show.
    first_stepping: Duration,
    wait: f64,
    /// The generations in the last step that ended, and whether another is under way.
    last_step: u64,
    is_mid_step: bool,
    /// The grid's last measured seconds for a generation of one cell.
    cell_cost: Option<f64>,
    has_grid: bool,
}

pub struct Terms {
    seconds: f64,
    /// The grid's seconds a generation.
    to_beat: f64,
}

impl Stint {
    pub fn new(status: &Status, before: Option<&Self>) -> Self {
        Self {
            seconds: 0.0,
            first_generation: status.setup.generation,
            first_stepping: status.stepping_time,
            wait: before.map_or(FIRST_WAIT, |before| (1.5 * before.wait).min(LONGEST_WAIT)),
            last_step: before.map_or(1, |before| before.last_step),
            is_mid_step: false,
            cell_cost: before.and_then(|before| before.cell_cost),
            has_grid: before.is_none_or(|before| before.has_grid),
        }
    }

    pub fn record(&mut self, time: Duration, done: u64, status: &Status) {
        self.is_mid_step = done == 0;
        if done > 0 {
            self.last_step = done;
        }
        let estimate = status.stepping_time.saturating_sub(self.first_stepping).as_secs_f64();
        self.seconds = (self.seconds + time.as_secs_f64()).max(estimate);
    }

    fn cost(&self, status: &Status) -> f64 {
        self.seconds / (status.setup.generation - self.first_generation).max(1) as f64
    }

    /// The seconds that a generation would take on a grid over `extent`.
    pub fn grid_cost(&self, extent: Rect, gpu: Option<&Gpu>) -> f64 {
        let usual = CELL_COSTS[usize::from(gpu.is_some_and(|gpu| !gpu.profile.is_software))];
        let cost = GENERATION_COST + self.cell_cost.unwrap_or(usual) * extent.width as f64 * extent.height as f64;
        if self.has_grid { cost } else { f64::INFINITY }
    }

    /// For when there is no adapter, or no room on it.
    pub fn give_up_grid(&mut self) {
        self.has_grid = false;
    }

    /// After an edit the cells may fit again.
    pub fn hope_for_grid(&mut self) {
        self.has_grid = true;
    }

    /// Whether HashLife has been slower than the grid would be, with enough of `most` generations to come to matter.
    pub fn is_losing(&mut self, status: &Status, grid_cost: f64, most: u64) -> bool {
        if self.seconds < LEAST_TREE_STINT.max(self.wait) {
            return false;
        }
        // A leap that is under way may be twice the last, and may be about to end.
        let under_way = if self.is_mid_step { self.last_step.saturating_mul(2) } else { 0 };
        let cost =
            self.seconds / ((status.setup.generation - self.first_generation) as f64 + under_way as f64).max(1.0);
        let matters = status.options.is_live || most as f64 * cost > 4.0 * LEAST_TREE_STINT;
        let is_losing = cost > MARGIN * grid_cost && matters;
        if !self.is_mid_step {
            *self = Self::new(status, Some(self));
        }
        is_losing
    }

    pub fn due_race(&mut self, status: &Status, most: u64) -> Option<Terms> {
        let conversion = CONVERSION * status.extent.area() as f64;
        let (mut seconds, to_beat) = (RACE_SHARE * self.seconds, self.cost(status));
        if self.seconds < self.wait || seconds < conversion || status.setup.generation == self.first_generation {
            return None;
        }
        self.cell_cost = Some(to_beat / status.extent.area() as f64);
        if status.options.is_live {
            if conversion > 2.0 * LONGEST_LIVE_RACE {
                return None;
            }
            seconds = seconds.min(LONGEST_LIVE_RACE);
        }
        (status.options.is_live || most as f64 * to_beat > 4.0 * (seconds + conversion))
            .then_some(Terms { seconds, to_beat })
    }

    pub fn note_lost_race(&mut self, status: &Status) {
        *self = Self::new(status, Some(self));
    }
}

pub enum Standing {
    /// Back at the start, with all that it has learnt.
    Won(Box<TreeEngine>),
    Running(Box<Race>),
    Lost,
}

/// HashLife, running ahead unseen from the grid's present cells.
pub struct Race {
    challenger: TreeEngine,
    start: Tree,
    first_generation: u64,
    terms: Terms,
    /// The challenger's stepping time when its present leap began.
    leap_began: Duration,
}

impl Race {
    pub fn new(challenger: TreeEngine, terms: Terms) -> Result<Self, GpuError> {
        let first_generation = challenger.setup.generation;
        Ok(Self { start: challenger.to_tree()?, challenger, first_generation, terms, leap_began: Duration::ZERO })
    }

    /// No leap is longer than `most`, since none would be later.
    pub fn run_slice(mut self: Box<Self>, most: u64) -> Standing {
        let deadline = Instant::now() + SLICE;
        while Instant::now() < deadline {
            let Ok(generations) = self.challenger.leap(most, deadline) else { return Standing::Lost };
            let spent = self.challenger.stepping_time;
            if generations > 0 {
                let seconds = (spent - std::mem::replace(&mut self.leap_began, spent)).as_secs_f64();
                if MARGIN * seconds < self.terms.to_beat * generations as f64 {
                    let rewound = self.challenger.rewind(&self.start, self.first_generation);
                    return rewound.map_or(Standing::Lost, |()| Standing::Won(Box::new(self.challenger)));
                }
            }
            if spent.as_secs_f64() > self.terms.seconds {
                return Standing::Lost;
            }
        }
        Standing::Running(self)
    }
}
