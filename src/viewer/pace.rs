//! The window's clock: how many generations each frame allows.

use crate::simulation::{Allowance, MOST_IN_A_FRAME};
use crate::view::Speed;

pub const DEFAULT_SPEED: Speed = Speed::Rate(30.0);

/// After a stall, at most this many seconds of generations are made up.
const MOST_BACKLOG: f64 = 0.25;

/// The speed shown is averaged over at least this long.
const METERING: f64 = 0.5;

#[derive(Default)]
struct Meter {
    seconds: f64,
    generations: u64,
}

pub struct Pace {
    pub speed: Speed,
    pub is_running: bool,
    /// A generation at which to pause.
    pub stop: Option<u64>,
    /// Generations a second, as measured.
    pub real_speed: f64,
    /// Generations due and not yet allowed.
    owed: f64,
    meter: Meter,
}

impl Pace {
    pub fn new(speed: Speed, is_running: bool) -> Self {
        Self { speed, is_running, stop: None, real_speed: 0.0, owed: 0.0, meter: Meter::default() }
    }

    /// How far the wait for the next generation has come, from 0 to 1.
    pub fn phase(&self) -> f64 {
        self.owed.min(1.0)
    }

    /// Seconds until a generation is due.
    pub fn wait(&self) -> f64 {
        (1.0 - self.phase()) / self.speed.rate()
    }

    pub fn halt(&mut self) {
        self.is_running = false;
        self.owed = 0.0;
    }

    /// For a frame of `seconds`, with the world at `generation`. `most_rate` caps the speed.
    pub fn allow(&mut self, generation: u64, seconds: f64, most_rate: f64) -> Allowance {
        if !self.is_running {
            return Allowance::default();
        }
        let rate = self.speed.rate().min(most_rate);
        let backlog = (1.5 + MOST_BACKLOG * rate).min(MOST_IN_A_FRAME as f64);
        if seconds > 0.0 {
            self.owed = (self.owed + seconds * rate).min(backlog);
        }
        let due = self.owed as u64;
        // An odd number each frame keeps blinkers blinking.
        let is_even = due > 0 && due.is_multiple_of(2) && due < MOST_IN_A_FRAME;
        let generations = if is_even { due - 1 } else { due };
        self.owed -= generations as f64;
        Allowance { generations, backlog: backlog as u64, stop: self.stop.filter(|stop| *stop > generation) }
    }

    pub fn measure(&mut self, seconds: f64, generations: u64, is_moving: bool) {
        self.meter.seconds += seconds;
        self.meter.generations += generations;
        if !is_moving {
            self.real_speed = 0.0;
            self.meter = Meter::default();
        } else if self.meter.seconds >= METERING && generations > 0 {
            self.real_speed = self.meter.generations as f64 / self.meter.seconds;
            self.meter = Meter::default();
        }
    }
}
