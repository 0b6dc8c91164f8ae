//! Tunes a new card while its window is at rest. Timings that were taken beside an animation would be noise.

use std::time::{Duration, Instant};

use crate::gpu::Gpu;
use crate::job::Job;
use crate::settings::Settings;
use crate::storage::config_folder;
use crate::trust;

/// How long the window must have drawn nothing.
const QUIET: Duration = Duration::from_secs(3);

/// Times kernel shapes while the window is idle. The best one is used from the next start on.
pub enum Tuner {
    Waiting,
    Tuning(Job<()>),
    Done,
}

impl Tuner {
    pub fn new(gpu: &Gpu, settings: &Settings) -> Self {
        if trust::needs_tuning(gpu, settings) { Self::Waiting } else { Self::Done }
    }

    /// Call for each frame. Tuning that is under way is given up, and starts afresh at the next rest.
    pub fn interrupt(&mut self) {
        if let Self::Tuning(job) = self {
            *self = if job.poll().is_some() { Self::Done } else { Self::Waiting };
        }
    }

    /// Starts tuning if it is time, and otherwise returns when it will be.
    pub fn keep_time(&mut self, gpu: &Gpu, last_frame: Instant) -> Option<Instant> {
        let Self::Waiting = self else { return None };
        if last_frame.elapsed() < QUIET {
            return Some(last_frame + QUIET);
        }
        let gpu = gpu.clone();
        *self = Self::Tuning(Job::spawn(move |progress| {
            trust::tune_card(&gpu, config_folder().as_deref(), progress);
            Ok(())
        }));
        None
    }
}
