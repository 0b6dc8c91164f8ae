//! Moving a world forward in time.

use std::time::Duration;

use super::{World, next_revision};
use crate::gpu::kernels::Kernel;
use crate::gpu::step::{Pass, variant};
use crate::gpu::{GpuError, Shape, elementary};
use crate::life::{Edges, LocalRule, Neighbourhood, Rect, Rule, Table};

/// Below about this many cell updates, single generations finish before the long kernel has compiled.
const WORTH_COMPILING: u64 = 2_000_000_000;

/// What a pass costs beyond its cells, in cells.
const PASS_OVERHEAD: u64 = 500_000;

impl World {
    pub fn shape(&self) -> Shape {
        self.stepper.shape
    }

    /// With `false`, every cell is computed in every generation.
    pub fn set_skipping(&mut self, may_skip: bool) {
        self.stepper.may_skip = may_skip;
    }

    /// Lets a test reach the skipping of tiles with a small grid, on any adapter.
    #[cfg(test)]
    pub fn skip_eagerly(&mut self) {
        self.stepper.least_tiles_to_skip = 0;
    }

    pub fn is_skipping(&self) -> bool {
        self.stepper.is_skipping()
    }

    /// The generations in the most efficient pass.
    pub fn stride(&self) -> u64 {
        self.local_rule().map_or(1, |_| self.stepper.shape.generations.into())
    }

    fn local_rule(&self) -> Option<LocalRule> {
        match self.setup.rule {
            Rule::Local(rule) => Some(rule),
            Rule::Elementary(number) if self.setup.newest_row.is_none() => {
                Some(LocalRule { table: Table::elementary(number), neighbourhood: Neighbourhood::Moore, states: 2 })
            }
            _ => None,
        }
    }

    /// `None` for a one-dimensional rule, which adds rows instead.
    pub(super) fn pass(&self, generations: u64) -> Option<Pass> {
        let Shape { words, workgroup, .. } = self.stepper.shape;
        let walls = self.setup.edges == Edges::Dead;
        if let Rule::Larger(rule) = self.setup.rule {
            let kernel = Kernel::Larger { rule, workgroup, walls };
            return Some(Pass { kernel, generations: 1, flips: true, repeatable: false });
        }
        let alternates = self.setup.rule.alternates();
        let parity = u32::from(alternates && self.setup.generation % 2 == 1);
        let kernel =
            Kernel::Step { rule: self.local_rule()?, generations: generations as u32, parity, words, workgroup, walls };
        Some(Pass { kernel, generations, flips: true, repeatable: !alternates || generations.is_multiple_of(2) })
    }

    pub(super) fn is_ready(&self, pass: Pass) -> bool {
        if self.compiles_in_background {
            return self.gpu.warm_up_in_background(pass.kernel, variant(&self.grid.layout));
        }
        if self.gpu.has_window {
            self.gpu.warm_up(pass.kernel, variant(&self.grid.layout));
        }
        true
    }

    fn is_worth_striding(&self, generations: u64) -> bool {
        let work = generations.saturating_mul(self.setup.area.area() + PASS_OVERHEAD);
        let is_warm = |pass: Pass| self.gpu.is_warm(pass.kernel, variant(&self.grid.layout));
        generations >= self.stride()
            && (self.compiles_in_background
                || self.gpu.tuned_shape.is_some()
                || work >= WORTH_COMPILING
                || self.pass(self.stride()).is_some_and(is_warm))
    }

    /// Compiles now what `generations` more will need, so that timing them times only stepping.
    pub fn warm_up(&self, generations: u64) {
        let strides = self.is_worth_striding(generations);
        let needs_singles = if strides { !generations.is_multiple_of(self.stride()) } else { generations > 0 };
        let lengths = [strides.then(|| self.stride()), needs_singles.then_some(1)];
        for pass in lengths.into_iter().flatten().filter_map(|length| self.pass(length)) {
            self.gpu.warm_up(pass.kernel, variant(&self.grid.layout));
        }
    }

    /// Whether the next generation has to wait for a compile in the background.
    pub fn is_compiling(&self) -> bool {
        self.pass(1).is_some_and(|pass| !self.is_ready(pass))
    }

    /// The generations of a pass that has begun and needs more calls of [`Self::advance`].
    pub fn unfinished_generations(&self) -> Option<u64> {
        self.stepper.unfinished().filter(|pass| pass.flips).map(|pass| pass.generations)
    }

    /// Works for about `time` on the next `most` generations, and returns how many it completed: none, if a single
    /// pass takes longer, in which case the next call goes on with it.
    pub fn advance(&mut self, most: u64, time: Duration) -> Result<u64, GpuError> {
        if most == 0 || self.is_compiling() {
            return Ok(0);
        }
        let mut allowed = most;
        if self.setup.edges == Edges::Open {
            if self.safe_generations < self.stride().min(most) {
                self.make_room(None)?;
            }
            allowed = most.min(self.safe_generations);
        }
        let resumed = self.stepper.unfinished().filter(|pass| pass.flips && pass.generations <= allowed);
        let stride = || self.pass(self.stride()).filter(|pass| self.is_worth_striding(most) && self.is_ready(*pass));
        let done = match resumed.or_else(stride).or_else(|| self.pass(1)) {
            Some(pass) => {
                let alternates = self.setup.rule.alternates() && pass.generations % 2 == 1;
                let passes = if alternates { 1 } else { allowed / pass.generations };
                self.submit(pass, passes, time)? * pass.generations
            }
            None => self.add_rows(allowed)?,
        };
        self.setup.generation += done;
        self.safe_generations = self.safe_generations.saturating_sub(done);
        Ok(done)
    }

    pub(super) fn submit(&mut self, pass: Pass, most: u64, time: Duration) -> Result<u64, GpuError> {
        let shows_activity = pass.generations.is_multiple_of(2) || matches!(pass.kernel, Kernel::Larger { .. });
        let done = self.stepper.submit(&self.gpu, &mut self.grid, pass, most, time.min(self.gpu.submission))?;
        self.back_shows_activity = shows_activity && (self.back_shows_activity || done.passes > 0);
        if done.passes > 0 {
            self.survey.invalidate(self.grid.layout.cells(), done.skipped_tiles);
            self.revision = next_revision();
        }
        Ok(done.passes)
    }

    fn add_rows(&mut self, most: u64) -> Result<u64, GpuError> {
        let (Rule::Elementary(number), Some(newest)) = (self.setup.rule, self.setup.newest_row) else { return Ok(0) };
        let area = self.setup.area;
        let next = newest + 1 - area.y;
        if next >= area.height && self.setup.edges == Edges::Dead {
            return Ok(most);
        }
        let y = next % area.height;
        let rows = Rect::new(0, y, area.width, (area.height - y).min(most.min(elementary::MOST_ROWS) as i64));
        elementary::add_rows(&self.gpu, &self.grid, number, self.setup.generation, rows);
        self.gpu.wait()?;
        self.setup.newest_row = Some(area.y + rows.bottom() - 1);
        self.survey.invalidate(rows, false);
        self.revision = next_revision();
        Ok(rows.height as u64)
    }

    /// Advances by all of `generations`, reporting those done so far. Stops early if `progress` returns false.
    pub fn run_with(&mut self, generations: u64, mut progress: impl FnMut(u64) -> bool) -> Result<(), GpuError> {
        let in_background = std::mem::take(&mut self.compiles_in_background);
        let mut done = 0;
        let mut outcome = Ok(());
        while outcome.is_ok() && done < generations && progress(done) {
            outcome = self.advance(generations - done, Duration::MAX).map(|more| done += more);
        }
        self.compiles_in_background = in_background;
        outcome
    }

    pub fn run(&mut self, generations: u64) -> Result<(), GpuError> {
        self.run_with(generations, |_| true)
    }
}
