//! Keeps the generations that space-time shows: records them as they come, and replays those that it has missed.

use crate::document::Document;
use crate::gpu::GpuError;
use crate::job::Job;
use crate::life::Rect;
use crate::picture::{TRACED_GENERATIONS, Trace};

/// Keeps a trace that ends at the world's present generation, while space-time is shown.
#[derive(Default)]
pub struct Tracer {
    pub trace: Option<Trace>,
    past: Option<Job<Trace>>,
    /// After a seek or an undo the layers may be those of another past. They are shown until the true ones come.
    is_doubtful: bool,
    has_failed: bool,
}

impl Tracer {
    pub fn doubted(self) -> Self {
        Self { trace: self.trace, is_doubtful: true, ..Self::default() }
    }

    pub fn is_waiting(&self) -> bool {
        self.past.is_some()
    }

    pub fn keep_up(&mut self, document: &mut Document, area: Option<Rect>) -> Result<(), GpuError> {
        if self.trace.as_ref().map(|trace| trace.area) != area {
            *self = Self { trace: area.map(Trace::new), ..Self::default() };
        }
        let (Some(trace), Some(world)) = (&mut self.trace, document.world()) else { return Ok(()) };
        if !world.status().is_mid_step || trace.oldest().is_none() {
            trace.record(world)?;
        }
        match Job::finished(&mut self.past) {
            Some(Ok(past)) => trace.underlay(past),
            // The past could not be replayed, so the picture fills up only as the world runs.
            Some(Err(_)) => self.has_failed = true,
            None => {}
        }

        let now = world.generation();
        let first = now.saturating_sub(TRACED_GENERATIONS - 1).max(document.first_generation());
        let is_lacking = first < now && (self.is_doubtful || trace.oldest() > Some(first));
        if is_lacking && self.past.is_none() && !self.has_failed && document.destination().is_none() {
            let (capture, area) = (document.recall_at(first), trace.area);
            self.past = Some(Job::spawn(move |progress| capture.trace(area, now - 1, progress)));
            self.is_doubtful = false;
        }
        Ok(())
    }
}
