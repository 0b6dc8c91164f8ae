//! Times the present engine, and decides when it is worth comparing with another.

use std::time::Duration;

use super::interface::Status;
use super::race::{MARGIN, Terms};

/// In seconds, how long an engine runs before the first comparison. Each later wait is half as long again.
const FIRST_WAIT: f64 = 0.06;
const LONGEST_WAIT: f64 = 20.0;

/// A race may take this share of the time since the last one.
const RACE_SHARE: f64 = 0.2;

/// In seconds. The world stands still during a race, and in a window that is seen.
const LONGEST_LIVE_RACE: f64 = 0.4;

/// The seconds that changing engines takes, for each cell of the world's extent.
const CONVERSION: f64 = 8e-9;

/// An engine runs for at least these seconds before an estimate can replace it, since one that learns starts slowly.
const LEAST_TO_JUDGE: f64 = 0.25;

/// The time that the present engine has taken, since it took over or was last compared with another.
pub struct Measurement {
    seconds: f64,
    first_generation: u64,
    /// The engine's own count of its stepping time at the start. A card works on after a call has returned, so
    /// timing the calls alone would miss most of it.
    first_stepping: Duration,
    /// The seconds to measure before the next comparison.
    wait: f64,
    /// The generations in the last step that ended.
    last_step: u64,
    is_mid_step: bool,
}

impl Measurement {
    pub fn new(status: &Status) -> Self {
        Self {
            seconds: 0.0,
            first_generation: status.setup.generation,
            first_stepping: status.stepping_time,
            wait: FIRST_WAIT,
            last_step: 1,
            is_mid_step: false,
        }
    }

    /// Starts again from now, with a longer wait.
    pub fn restart(&mut self, status: &Status) {
        *self = Self { wait: (1.5 * self.wait).min(LONGEST_WAIT), last_step: self.last_step, ..Self::new(status) };
    }

    /// Adds a call of `advance` that took `time` and completed `done` generations.
    pub fn record(&mut self, time: Duration, done: u64, status: &Status) {
        self.is_mid_step = done == 0;
        if done > 0 {
            self.last_step = done;
        }
        let estimate = status.stepping_time.saturating_sub(self.first_stepping).as_secs_f64();
        self.seconds = (self.seconds + time.as_secs_f64()).max(estimate);
    }

    /// `None` until it has run long enough to tell.
    pub fn seconds_a_generation(&self, status: &Status) -> Option<f64> {
        let generations = status.setup.generation - self.first_generation;
        (self.seconds >= self.wait && generations > 0).then(|| self.seconds / generations as f64)
    }

    fn can_judge(&self) -> bool {
        self.seconds >= LEAST_TO_JUDGE.max(self.wait)
    }

    /// Whether the engine has been clearly slower than `rival_cost` seconds a generation, and enough of the `most`
    /// generations are still to come for that to matter.
    pub fn is_slower_than(&self, rival_cost: f64, status: &Status, most: u64) -> bool {
        // A leap that is under way may be twice the last, and may be about to end.
        let under_way = if self.is_mid_step { self.last_step.saturating_mul(2) } else { 0 };
        let generations = (status.setup.generation - self.first_generation) as f64 + under_way as f64;
        let cost = self.seconds / generations.max(1.0);
        let matters = status.options.is_live || most as f64 * cost > 4.0 * LEAST_TO_JUDGE;
        self.can_judge() && cost > MARGIN * rival_cost && matters
    }

    /// Call when the engine has been kept, so that the next comparison goes by its recent speed alone.
    pub fn restart_if_judged(&mut self, status: &Status) {
        if self.can_judge() && !self.is_mid_step {
            self.restart(status);
        }
    }

    /// The terms of a race, if one is due and could repay its cost within `most` generations.
    pub fn due_race(&self, status: &Status, most: u64) -> Option<Terms> {
        let to_beat = self.seconds_a_generation(status)?;
        let conversion = CONVERSION * status.extent.area() as f64;
        let seconds = RACE_SHARE * self.seconds;
        if seconds < conversion {
            None
        } else if status.options.is_live {
            (conversion <= 2.0 * LONGEST_LIVE_RACE)
                .then_some(Terms { seconds: seconds.min(LONGEST_LIVE_RACE), to_beat })
        } else {
            (most as f64 * to_beat > 4.0 * (seconds + conversion)).then_some(Terms { seconds, to_beat })
        }
    }
}
