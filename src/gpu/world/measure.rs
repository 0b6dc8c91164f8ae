//! Keeping a world's survey up to date.

use std::sync::Arc;
use std::time::Instant;

use super::{World, next_revision};
use crate::gpu::grid::Grid;
use crate::gpu::step::{Pass, SUBMISSION};
use crate::gpu::{GpuError, Summary};

impl World {
    /// Has surveys tell active cells from settled ones. That takes a look ahead after any odd pass.
    pub fn watch_activity(&mut self, watches: bool) {
        if std::mem::replace(&mut self.watches_activity, watches) != watches {
            self.survey.invalidate(self.grid.layout.cells(), false);
        }
    }

    /// The grid against which live cells count as active.
    pub(in crate::gpu) fn other_time(&self) -> Option<&Grid> {
        self.stepper.back.as_ref().filter(|_| self.watches_activity && self.back_shows_activity)
    }

    fn look_ahead(&self) -> Option<Pass> {
        let is_needed = self.watches_activity && !self.back_shows_activity && self.unfinished_generations().is_none();
        is_needed.then(|| self.pass(2)).flatten().map(|pass| Pass { flips: false, ..pass })
    }

    /// Does one submission towards a current survey; false once there is nothing that can be done now.
    fn survey_some(&mut self) -> Result<bool, GpuError> {
        if let Some(pass) = self.look_ahead().filter(|pass| self.is_ready(*pass)) {
            self.submit(pass, 1, SUBMISSION)?;
            return Ok(true);
        }
        if self.survey.is_measured() {
            self.survey.request_summary(&self.gpu, self.setup.generation, self.setup.area, self.other_time().is_some());
            return Ok(false);
        }
        let other_time = self.stepper.back.as_ref().filter(|_| self.watches_activity && self.back_shows_activity);
        self.survey.measure_band(&self.gpu, &self.grid, other_time, &self.stepper.sleep);
        self.revision = next_revision();
        if !self.survey.is_measured() {
            self.gpu.wait()?;
        }
        Ok(true)
    }

    /// Surveys what changed, until `deadline` if that takes long. The summary follows without being waited for.
    pub fn refresh(&mut self, deadline: Instant) -> Result<(), GpuError> {
        self.gpu.poll()?;
        self.survey.collect(&self.gpu, false)?;
        while self.survey_some()?
            && (self.survey.is_measured() && self.look_ahead().is_none() || Instant::now() < deadline)
        {}
        Ok(())
    }

    /// Whether the far-out picture shows the present cells.
    pub fn is_surveyed(&self) -> bool {
        self.survey.is_measured()
    }

    /// Whether [`Self::refresh`] has nothing left to do.
    pub fn is_fresh(&self) -> bool {
        self.survey.is_current() && self.look_ahead().is_none()
    }

    /// Whether the latest summary tells active cells from settled ones, as far as this rule can.
    pub fn knows_activity(&self) -> bool {
        self.summary().is_some_and(|summary| summary.has_activity) || self.watches_activity && self.is_fresh()
    }

    /// The latest summary to arrive, which may be a frame old.
    pub fn summary(&self) -> Option<&Arc<Summary>> {
        self.survey.latest.as_ref()
    }

    /// The summary of the present cells. Waits for the GPU.
    pub fn summary_now(&mut self) -> Result<Arc<Summary>, GpuError> {
        self.survey.collect(&self.gpu, true)?;
        while self.survey_some()? {}
        self.survey.collect(&self.gpu, true)?;
        Ok(self.survey.latest.clone().expect("a summary was just collected"))
    }
}
