//! Decides how many generations each frame gets.

use std::time::{Duration, Instant};

use super::simulation::Simulation;
use crate::gpu::{Gpu, GpuError};
use crate::view::Speed;

/// After a stall, at most this many seconds of generations are made up.
const MOST_BACKLOG: f64 = 0.25;

/// A world that is wholly asleep could go any distance at once, and would bury its own history.
pub const MOST_IN_A_FRAME: u64 = 1 << 15;

/// The speed shown is averaged over at least this long.
const METERING: f64 = 0.5;

/// The least time for stepping in one frame.
pub fn frame_budget(gpu: &Gpu) -> Duration {
    Duration::from_millis(if gpu.is_software() { 20 } else { 10 })
}

pub struct Pace {
    pub speed: Speed,
    pub is_running: bool,
    /// A generation to reach at full speed, running or not.
    pub destination: Option<u64>,
    /// A generation at which to pause.
    pub stop: Option<u64>,
    /// Generations a second, as measured.
    pub real_speed: f64,
    /// Whether stepping is taking all the time that it is given.
    pub is_saturated: bool,
    /// Generations due and not yet run.
    owed: f64,
    /// Seconds and generations since the speed was last measured.
    meter: (f64, u64),
    /// Seconds since the last single generation at full speed, once a long pass has followed it.
    since_odd_step: Option<f64>,
    last_run_ended: Option<Instant>,
}

impl Pace {
    pub fn new(speed: Speed, is_running: bool) -> Self {
        let (destination, stop, since_odd_step) = (None, None, Some(0.0));
        Self {
            speed,
            is_running,
            destination,
            stop,
            real_speed: 0.0,
            is_saturated: false,
            owed: 0.0,
            meter: (0.0, 0),
            since_odd_step,
            last_run_ended: None,
        }
    }

    pub fn is_moving(&self) -> bool {
        self.is_running || self.destination.is_some()
    }

    /// How far the wait for the next generation has come, from 0 to 1.
    pub fn phase(&self) -> f64 {
        self.owed.min(1.0)
    }

    /// Seconds until a generation is due.
    pub fn wait(&self) -> f64 {
        if self.destination.is_some() { 0.0 } else { (1.0 - self.phase()) / self.speed.rate() }
    }

    pub fn halt(&mut self) {
        (self.is_running, self.destination, self.owed) = (false, None, 0.0);
    }

    fn due(&mut self, generation: u64, seconds: f64, rate: f64) -> u64 {
        let due = match self.destination {
            Some(destination) => return destination.saturating_sub(generation),
            None if !self.is_running => 0,
            None if rate.is_infinite() => MOST_IN_A_FRAME,
            None => {
                self.owed = (self.owed + seconds * rate).min(1.5 + MOST_BACKLOG * rate);
                (self.owed as u64).min(MOST_IN_A_FRAME)
            }
        };
        // An odd number each frame keeps blinkers blinking.
        let odd = if due > 1 && due % 2 == 0 && rate.is_finite() { due - 1 } else { due };
        self.stop.filter(|stop| *stop > generation).map_or(odd, |stop| odd.min(stop - generation))
    }

    /// `most_rate` caps the speed, and `shows_cells` says whether a frozen blinker would be seen.
    pub fn run_frame(
        &mut self,
        simulation: &mut Simulation,
        seconds: f64,
        most_rate: f64,
        shows_cells: bool,
    ) -> Result<(), GpuError> {
        let due = self.due(simulation.world.generation(), seconds, self.speed.rate().min(most_rate));
        let done = if due > 0 { self.run(simulation, due, seconds, shows_cells)? } else { 0 };
        self.is_saturated = done < due || due == MOST_IN_A_FRAME;
        self.owed = (self.owed - done as f64).max(0.0);
        let generation = simulation.world.generation();
        self.destination.take_if(|destination| *destination <= generation);
        if done > 0 && self.stop == Some(generation) {
            self.halt();
        }
        self.meter = (self.meter.0 + seconds, self.meter.1 + done);
        if !self.is_moving() {
            (self.meter, self.real_speed) = ((0.0, 0), 0.0);
        } else if self.meter.0 >= METERING && done > 0 {
            self.real_speed = self.meter.1 as f64 / self.meter.0;
            self.meter = (0.0, 0);
        }
        Ok(())
    }

    fn run(&mut self, simulation: &mut Simulation, due: u64, seconds: f64, shows_cells: bool) -> Result<u64, GpuError> {
        let gpu = simulation.world.gpu().clone();
        // The last frame's drawing must not be timed as stepping.
        gpu.wait()?;
        // In software, drawing and stepping share the processor. Matching the one with the other keeps the speed the
        // same whatever is on show.
        let drawing =
            self.last_run_ended.map(|ended| ended.elapsed()).filter(|_| gpu.is_software() && self.is_saturated);
        let deadline = Instant::now() + drawing.unwrap_or_default().clamp(frame_budget(&gpu), 4 * frame_budget(&gpu));
        let stride = simulation.world.stride();

        // Long passes are even, so at full speed one single generation goes first. It wakes every tile, so a large
        // world that is mostly asleep gets one less often.
        let cells_a_second = if gpu.is_software() { 2e8 } else { 2e11 };
        let interval = if simulation.world.is_skipping() {
            simulation.world.setup().area.area() as f64 / cells_a_second
        } else {
            0.0
        };
        self.since_odd_step = self.since_odd_step.map(|since| since + seconds);
        let is_between_passes = simulation.world.unfinished_generations().is_none();
        let mut steps_once = self.is_saturated
            && shows_cells
            && is_between_passes
            && self.since_odd_step.is_some_and(|it| it >= interval);
        let has_odd_step = steps_once;
        let due = due - if has_odd_step && due == MOST_IN_A_FRAME { stride.max(2) - 1 } else { 0 };

        let mut done = 0;
        while done < due && !simulation.world.is_compiling() {
            let left = deadline.saturating_duration_since(Instant::now());
            if left.is_zero() {
                break;
            }
            let more = simulation.advance(if steps_once { 1 } else { due - done }, left)?;
            if std::mem::take(&mut steps_once) {
                self.since_odd_step = None;
            } else if more > 1 || more == stride {
                self.since_odd_step = self.since_odd_step.or(Some(0.0));
            }
            done += more;
        }
        let is_between_passes = simulation.world.unfinished_generations().is_none();
        if has_odd_step && done < due && done % 2 == 0 && is_between_passes {
            done += simulation.advance(1, gpu.submission)?;
        }
        self.last_run_ended = Some(Instant::now());
        Ok(done)
    }
}
