//! How long a tile takes to step, learnt from submissions that share the queue with other work.

use std::collections::{HashMap, VecDeque};
use std::time::Instant;

/// Drawing adds to many measured times, and a late waking takes from a rare one. So the estimate is the second least
/// of the last few.
const SAMPLES: usize = 6;

/// No one sample lowers the estimate further than this.
const LEAST_SHARE_OF_KNOWN: f64 = 0.25;

/// Tiles of one kind cost the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TileKind {
    pub generations: u64,
    pub is_listed: bool,
}

/// The stepping in one submission.
#[derive(Clone, Copy, Debug)]
pub struct Work {
    pub kind: TileKind,
    pub tiles: u64,
}

/// When a submission was made, and when it was seen to be over.
pub struct Timing {
    pub submitted: Instant,
    pub seen_finished: Instant,
    /// If not, it finished at some unknown time before it was seen to.
    pub was_awaited: bool,
}

/// The latest measured times of a tile, for each kind of tile.
#[derive(Default)]
pub struct Costs {
    samples: HashMap<TileKind, VecDeque<f64>>,
    /// When a submission is last known to have finished. The next one cannot have started before.
    last_finished: Option<Instant>,
}

impl Costs {
    pub fn seconds_a_tile(&self, kind: TileKind) -> Option<f64> {
        let mut samples = Vec::from(self.samples.get(&kind)?.clone());
        samples.sort_by(f64::total_cmp);
        samples.get(usize::from(samples.len() > 2)).copied()
    }

    /// Call in the order of submission.
    pub fn record(&mut self, work: Work, timing: &Timing) {
        let mut started = timing.submitted;
        if timing.was_awaited {
            started = started.max(self.last_finished.replace(timing.seen_finished).unwrap_or(started));
        }
        if work.tiles == 0 {
            return;
        }

        let known = self.seconds_a_tile(work.kind);
        let measured = (timing.seen_finished - started).as_secs_f64() / work.tiles as f64;
        if timing.was_awaited || known.is_none_or(|known| measured < known) {
            let samples = self.samples.entry(work.kind).or_default();
            // A thread that woke late for the one before finds this one too short.
            samples.push_front(measured.max(known.unwrap_or(0.0) * LEAST_SHARE_OF_KNOWN));
            samples.truncate(SAMPLES);
        }
    }
}
