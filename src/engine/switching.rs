//! The engine that users get: a grid or a tree, changed for the other when that is faster or the only way.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::edit::Edit;
use super::field::{Field, Gatherer};
use super::framing::Sight;
use super::grid::{GridEngine, MEMORY};
use super::hashlife::TreeEngine;
use super::interface::{
    Engine, Options, Patience, PendingSnapshot, Room, Snapshot, Status, Watching, World, dense_bands,
};
use super::race::{Race, Standing, Stint};
use super::setup::{Origin, Setup};
use super::supply::Supply;
use crate::gpu::{Gpu, GpuError};
use crate::life::tree::Tree;
use crate::life::{Cells, EngineChoice, LAST_GENERATION, Point, Rect, Soup, Topology, check_hashlife};

/// A box of no more cells costs little on any grid, where it has the whole of its glow.
const SMALL_BOX: u64 = 1 << 22;

/// A box with this many cells to a live one is too empty for a larger grid.
const SPARSE: u128 = 300;
const LARGE_BOX: u64 = 1 << 26;

/// No picture is worth a larger grid.
const LARGEST_FOR_PICTURE: u64 = 1 << 29;

/// A window's world goes back to the grid if a frame's stepping would take less than this there.
const EASY_FRAME: f64 = 0.002;

/// In pixels, the side of a grid that is too small to draw well.
const SPECK: f64 = 4.0;

/// Whether a pattern is better off as a tree from the start.
pub fn is_scattered(bounds: Rect, population: u128) -> bool {
    bounds.area() > LARGE_BOX && u128::from(bounds.area()) > SPARSE * population
}

pub struct SwitchingEngine {
    inner: World,
    supply: Supply,
    choice: EngineChoice,
    origin: Origin,
    /// Where the grids are aligned to, so that fixing one does not depend on what engines there have been.
    alignment: Point,
    /// Carried over from the engines before.
    stepping_time: Duration,
    stint: Stint,
    race: Option<Box<Race>>,
    /// HashLife's budget could not hold the cells, and they have not been edited since.
    is_over_budget: bool,
    /// The whole grid would be a speck in the last picture, where a tree shows its cells.
    is_far_out: bool,
}

impl SwitchingEngine {
    pub fn new(inner: World, supply: Supply, choice: EngineChoice, origin: Origin) -> Self {
        let status = inner.status();
        let alignment = if status.engine.is_sparse { Point::default() } else { status.extent.corner() };
        let stint = Stint::new(&status, None);
        Self {
            inner,
            supply,
            choice,
            origin,
            alignment,
            stepping_time: Duration::ZERO,
            stint,
            race: None,
            is_over_budget: false,
            is_far_out: false,
        }
    }

    fn is_tree(&self) -> bool {
        self.inner.status().engine.is_sparse
    }

    fn may_choose(&self) -> bool {
        let Setup { rule, topology, .. } = self.inner.setup();
        self.choice == EngineChoice::Auto && check_hashlife(&rule, topology, false).is_ok()
    }

    fn take_over(&mut self, mut next: World) {
        let before = self.inner.status();
        next.configure(before.options);
        self.stepping_time += before.stepping_time;
        self.stint = Stint::new(&next.status(), Some(&self.stint));
        self.inner = next;
        self.race = None;
    }

    fn as_tree(&self) -> Result<TreeEngine, GpuError> {
        TreeEngine::new(&self.supply, self.inner.setup(), self.origin, self.inner.to_tree()?)
    }

    fn use_tree(&mut self) -> Result<(), GpuError> {
        if !self.is_tree() {
            self.take_over(Box::new(self.as_tree()?));
        }
        Ok(())
    }

    fn use_grid(&mut self) -> Result<(), GpuError> {
        if !self.is_tree() {
            return Ok(());
        }
        let Status { setup, extent, .. } = self.inner.status();
        let mut grid = GridEngine::aligned(self.supply.gpu()?, setup, extent, self.alignment)?;
        grid.store.origin = self.origin;
        for band in dense_bands(extent) {
            grid.edit(&Edit::stamp(self.inner.read(band)?))?;
        }
        self.take_over(Box::new(grid));
        Ok(())
    }

    /// Goes by the cells alone, so that a picture comes out the same each time.
    fn choose_for_picture(&mut self) -> Result<(), GpuError> {
        let summary = self.inner.summary()?;
        let area = summary.bounds.map_or(0, Rect::area);
        let is_soup = self.origin.is_soup && u128::from(area) <= SPARSE * summary.population;
        if area <= SMALL_BOX || is_soup && (area <= LARGEST_FOR_PICTURE || !self.is_tree()) {
            self.use_grid()
        } else {
            self.use_tree()
        }
    }

    /// The GPU while the cells boil, and HashLife once it wins a race. Returns whether a race took this turn.
    fn choose_by_cost(&mut self, most: u64) -> Result<bool, GpuError> {
        let status = self.inner.status();
        let Options { watching, is_live, .. } = status.options;
        let keeps_up = is_live && watching != Watching::Thrifty;
        if status.engine.is_sparse {
            let cost = self.stint.grid_cost(status.extent, self.supply.opened());
            let is_easy =
                keeps_up && !self.is_far_out && status.extent.area() <= SMALL_BOX && most as f64 * cost < EASY_FRAME;
            if (is_easy || self.stint.is_losing(&status, cost, most)) && self.use_grid().is_err() {
                self.stint.give_up_grid();
            }
            return Ok(false);
        }

        if self.is_over_budget {
            return Ok(false);
        }
        if status.summary.as_ref().is_some_and(|it| it.bounds.is_some_and(|bounds| is_scattered(bounds, it.population)))
        {
            return self.use_tree().map(|()| false);
        }
        if self.race.is_none() && !keeps_up && !status.is_mid_step {
            self.race = self
                .stint
                .due_race(&status, most)
                .map(|terms| Race::new(self.as_tree()?, terms).map(Box::new))
                .transpose()?;
        }
        let Some(race) = self.race.take().filter(|_| !keeps_up) else { return Ok(false) };
        match race.run_slice(most) {
            Standing::Won(winner) => self.take_over(winner),
            Standing::Running(unfinished) => self.race = Some(unfinished),
            Standing::Lost => self.stint.note_lost_race(&status),
        }
        Ok(true)
    }

    fn prepare_for(&mut self, edit: &Edit) -> Result<(), GpuError> {
        let Status { mut setup, extent, .. } = self.inner.status();
        let mut choice = self.choice;
        match edit {
            Edit::Rule(rule) => setup.rule = *rule,
            Edit::Edges(edges) => setup.topology = Topology::new(*edges, extent),
            Edit::Engine(chosen) => choice = *chosen,
            Edit::Paint { .. } | Edit::Fill(..) => {}
        }
        let hashlife = check_hashlife(&setup.rule, setup.topology, false).map_err(GpuError::Limit);
        let reach = edit.area().filter(|_| !matches!(edit, Edit::Fill(_, Soup::EMPTY))).unwrap_or(extent);
        let is_far = |area: Rect| area.area() > LARGE_BOX.max(4 * extent.area().min(u64::MAX / 4));
        let stamps_afar = matches!(edit, Edit::Paint { .. }) && extent.checked_union(reach).is_none_or(is_far);
        match choice {
            EngineChoice::HashLife => hashlife.and_then(|()| self.use_tree()),
            EngineChoice::Auto if hashlife.is_ok() && stamps_afar && self.may_choose() => self.use_tree(),
            EngineChoice::Auto if hashlife.is_ok() => Ok(()),
            EngineChoice::Auto | EngineChoice::Gpu => self.use_grid(),
        }
    }

    /// Timing chooses the engine, so an edit that one refuses must be tried on the other.
    fn edit_on_either(&mut self, edit: &Edit) -> Result<(), GpuError> {
        match self.inner.edit(edit) {
            Err(refusal) if self.may_choose() && edit.area().is_some() && !matches!(refusal, GpuError::Fault(_)) => {
                let changed = if self.is_tree() { self.use_grid() } else { self.use_tree() };
                changed.and_then(|()| self.inner.edit(edit)).map_err(|_| refusal)
            }
            outcome => outcome,
        }
    }

    fn alike(&self, inner: World) -> World {
        Box::new(Self { alignment: self.alignment, ..Self::new(inner, self.supply.clone(), self.choice, self.origin) })
    }
}

impl Engine for SwitchingEngine {
    fn device(&self) -> Option<&Gpu> {
        self.inner.device()
    }

    fn status(&self) -> Status {
        let status = self.inner.status();
        Status { choice: self.choice, stepping_time: self.stepping_time + status.stepping_time, ..status }
    }

    fn configure(&mut self, options: Options) {
        let before = self.inner.status().options;
        let starts_picture = options.watching != Watching::Off && before.watching == Watching::Off;
        if starts_picture && !options.is_live && self.may_choose() {
            // If the other engine cannot have it, this one draws it.
            let _ = self.choose_for_picture();
        }
        self.inner.configure(options);
    }

    fn warm_up(&self, generations: u64) {
        self.inner.warm_up(generations);
    }

    fn advance(&mut self, most: u64) -> Result<u64, GpuError> {
        let Status { setup, options, .. } = self.inner.status();
        if most > 0 && setup.generation >= LAST_GENERATION {
            return Err(GpuError::Limit("generation 2^62 is the last".into()));
        }
        let most = most.min(LAST_GENERATION - setup.generation);
        let is_for_picture = !options.is_live && options.watching == Watching::Closely;
        if most > 0 && self.may_choose() {
            if is_for_picture && most > MEMORY && !self.is_over_budget {
                self.use_tree()?;
            } else if !is_for_picture && self.choose_by_cost(most)? {
                return Ok(0);
            }
        }
        let started = Instant::now();
        let done = match self.inner.advance(most) {
            Err(GpuError::PlaneFull { .. }) if self.may_choose() && !self.is_over_budget => self.use_tree().map(|()| 0),
            Err(refusal @ GpuError::OverBudget { .. }) if self.may_choose() => {
                self.is_over_budget = true;
                self.use_grid().map(|()| 0).map_err(|_| refusal)
            }
            outcome => outcome,
        }?;
        self.stint.record(started.elapsed(), done, &self.inner.status());
        Ok(done)
    }

    fn finish(&mut self) -> Result<(), GpuError> {
        self.inner.finish()
    }

    fn edit(&mut self, edit: &Edit) -> Result<(), GpuError> {
        self.race = None;
        self.prepare_for(edit)?;
        match edit {
            Edit::Engine(choice) => self.choice = *choice,
            Edit::Edges(edges) if *edges == self.inner.setup().topology.edges() && self.is_tree() => {}
            _ => self.edit_on_either(edit)?,
        }
        self.is_over_budget = false;
        self.stint.hope_for_grid();
        self.origin.is_soup |= matches!(edit, Edit::Fill(_, soup) if *soup != Soup::EMPTY);
        Ok(())
    }

    fn read(&self, area: Rect) -> Result<Cells, GpuError> {
        self.inner.read(area)
    }

    fn to_tree(&self) -> Result<Tree, GpuError> {
        self.inner.to_tree()
    }

    fn summarise(&mut self, patience: Patience) -> Result<(), GpuError> {
        self.inner.summarise(patience)
    }

    fn gather(&mut self, sight: &Sight, gatherer: &mut Gatherer) -> Arc<Field> {
        let extent = self.inner.status().extent;
        self.is_far_out =
            (extent.width.max(extent.height) as f64) * sight.seen_at < SPECK && extent.area() <= SMALL_BOX;
        if self.is_far_out && self.may_choose() && !self.is_tree() {
            // If the tree cannot have it, the grid draws it.
            let _ = self.use_tree().and_then(|()| self.inner.summarise(Patience::UntilDone));
        }
        self.inner.gather(sight, gatherer)
    }

    fn duplicate(&self) -> Result<World, GpuError> {
        Ok(self.alike(self.inner.duplicate()?))
    }

    fn lend(&self) -> Result<World, GpuError> {
        Ok(self.alike(self.inner.lend()?))
    }

    fn snapshot(&self) -> PendingSnapshot {
        let Self { choice, origin, alignment, .. } = *self;
        let inner = self.inner.snapshot();
        Box::new(move || Ok(Arc::new(SwitchingSnapshot { inner: inner()?, choice, origin, alignment })))
    }

    fn release_memory(&mut self) {
        self.race = None;
        self.inner.release_memory();
    }
}

struct SwitchingSnapshot {
    inner: Arc<dyn Snapshot>,
    choice: EngineChoice,
    origin: Origin,
    alignment: Point,
}

impl Snapshot for SwitchingSnapshot {
    fn generation(&self) -> u64 {
        self.inner.generation()
    }

    fn room(&self) -> Room {
        self.inner.room()
    }

    fn restore(&self, gpu: &Gpu) -> anyhow::Result<World> {
        let engine = SwitchingEngine::new(self.inner.restore(gpu)?, gpu.into(), self.choice, self.origin);
        Ok(Box::new(SwitchingEngine { alignment: self.alignment, ..engine }))
    }
}
