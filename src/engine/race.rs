//! A race: another engine runs a copy of the world for a short time, to see whether it is faster.

use std::time::{Duration, Instant};

use super::interface::World;
use super::kind::Challenger;

/// How long one call works, so that commands are not kept waiting.
const SLICE: Duration = Duration::from_millis(10);

/// An engine must be this many times as fast as the present one, so that a world does not keep moving between them.
pub const MARGIN: f64 = 1.5;

/// What a challenger has to do.
pub struct Terms {
    /// The stepping time after which it has lost.
    pub seconds: f64,
    /// The present engine's seconds a generation.
    pub to_beat: f64,
}

/// How things stand after a slice of a race.
pub enum RaceState {
    /// The challenger's world, at the generation where the race began.
    Won(World),
    Running(Race),
    Lost,
}

/// A race under way. It must be dropped if the real world steps or is edited, since the copy is then out of date.
pub struct Race {
    challenger: Box<dyn Challenger>,
    terms: Terms,
    /// The challenger's stepping time when its present step began.
    step_began: Duration,
}

impl Race {
    pub fn new(challenger: Box<dyn Challenger>, terms: Terms) -> Self {
        Self { challenger, terms, step_began: Duration::ZERO }
    }

    /// One step that is fast enough wins, since an engine that learns is slow at first. No step is longer than `most`
    /// generations, because the caller would not ask for longer ones afterwards.
    pub fn run_slice(mut self, most: u64) -> RaceState {
        let deadline = Instant::now() + SLICE;
        while Instant::now() < deadline {
            let Ok(generations) = self.challenger.advance(most, deadline) else { return RaceState::Lost };
            let spent = self.challenger.stepping_time();
            if generations > 0 {
                let seconds = (spent - self.step_began).as_secs_f64();
                self.step_began = spent;
                if MARGIN * seconds < self.terms.to_beat * generations as f64 {
                    return self.challenger.into_start().map_or(RaceState::Lost, RaceState::Won);
                }
            }
            if spent.as_secs_f64() > self.terms.seconds {
                return RaceState::Lost;
            }
        }
        RaceState::Running(self)
    }
}
