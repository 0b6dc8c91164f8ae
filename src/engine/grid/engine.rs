//! The grid as an engine.

use std::sync::Arc;

use super::heat::{PERIOD, Sampling};
use super::snapshot::GridSnapshot;
use super::store::{self, Store};
use super::{advance, gather, plane, watch};
use crate::engine::capabilities::Capabilities;
use crate::engine::edit::Edit;
use crate::engine::field::{Field, Gatherer};
use crate::engine::framing::Sight;
use crate::engine::interface::{Engine, Options, Patience, PendingSnapshot, Room, Snapshot, Status, Watching, World};
use crate::engine::setup::Setup;
use crate::engine::solid::gather_doughnut;
use crate::gpu::{Gpu, GpuError};
use crate::life::{Cells, EngineChoice, Point, Rect, Topology};
use crate::view::{Figure, Solid};

pub struct GridEngine {
    pub store: Store,
}

/// Looking ahead takes two more grids, so a larger world waits for its next generations instead.
const LARGEST_FORESEEN: u64 = 64 << 20;

impl GridEngine {
    pub fn new(gpu: &Gpu, setup: Setup, room: Rect) -> Result<Self, GpuError> {
        let extent = setup.topology.grid().map_or_else(|| plane::area_around(gpu, room, &setup.rule), Ok)?;
        let extent = setup.topology.across_tube(extent);
        Ok(Self { store: Store::empty(gpu, setup, plane::within_range(extent)?)? })
    }

    /// On the open plane, with its blocks lying as those of a grid whose corner is `alignment`.
    pub fn aligned(gpu: &Gpu, setup: Setup, room: Rect, alignment: Point) -> Result<Self, GpuError> {
        let phase = Point::new(alignment.x & 31, alignment.y & 31);
        let extent = plane::area_around(gpu, room.moved(-phase), &setup.rule)?.moved(phase);
        Ok(Self { store: Store::empty(gpu, setup, plane::within_range(extent)?)? })
    }

    pub fn check_fits(gpu: &Gpu, setup: &Setup, extent: Rect) -> Result<(), GpuError> {
        store::check_fits(gpu, setup, extent)
    }

    pub fn copy(&self) -> Result<Self, GpuError> {
        Ok(Self { store: self.store.recast(self.store.setup, self.store.extent)? })
    }

    /// Whether a copy must be run, to find out which new cells are active.
    fn needs_foresight(&self) -> bool {
        let store = &self.store;
        let is_wanted = store.options.needs_activity && store.grid.layout.bytes() <= LARGEST_FORESEEN;
        is_wanted && store.heat.as_ref().is_some_and(|heat| !heat.clock.is_proven)
    }

    fn look_ahead(&mut self) -> Result<(), GpuError> {
        let mut ahead = self.copy()?;
        // On the open plane the copy must not move, and a few generations cannot cross its margin.
        ahead.store.safe_generations = u64::MAX;
        (&mut ahead as &mut dyn Engine).run(PERIOD)?;
        let everywhere = self.store.grid.layout.cells();
        watch::finish_sample(&mut self.store, None)?;
        watch::begin(&mut self.store, Sampling::Signing, everywhere);
        watch::finish_sample(&mut self.store, None)?;
        watch::begin(&mut self.store, Sampling::Foreseen, everywhere);
        Ok(watch::finish_sample(&mut self.store, Some(&ahead.store.grid))?)
    }
}

impl Engine for GridEngine {
    fn device(&self) -> Option<&Gpu> {
        Some(&self.store.gpu)
    }

    fn status(&self) -> Status {
        let store = &self.store;
        Status {
            setup: store.setup,
            options: store.options,
            extent: store.extent,
            bytes: store.grid.layout.bytes(),
            revision: store.revision,
            stepping_time: store.stepper.stepping_time,
            stride: advance::stride(store),
            shape: Some(store.stepper.shape),
            is_mid_step: store.stepper.unfinished().is_some(),
            is_lent: store.grid.is_shared(),
            engine: &Capabilities::GPU,
            choice: EngineChoice::Gpu,
            is_skipping: store.stepper.is_skipping(),
            cells_stepped: store.extent.area() as f64 * store.stepper.awake_share(),
            is_compiling: advance::is_compiling(store),
            summary: store.survey.latest.clone(),
            is_surveyed: store.survey.is_measured() && !watch::is_sampling(store),
            is_summarised: store.survey.is_current() && !self.needs_foresight(),
        }
    }

    fn configure(&mut self, options: Options) {
        let was_watching = self.store.options.watching != Watching::Off;
        self.store.configure(options);
        if was_watching != (options.watching != Watching::Off) {
            watch::follow_options(&mut self.store);
        }
    }

    fn warm_up(&self, generations: u64) {
        advance::warm_up(&self.store, generations);
    }

    fn advance(&mut self, most: u64) -> Result<u64, GpuError> {
        advance::advance(&mut self.store, most)
    }

    fn finish(&mut self) -> Result<(), GpuError> {
        Ok(self.store.stepper.land(&self.store.gpu, 0)?)
    }

    fn edit(&mut self, edit: &Edit) -> Result<(), GpuError> {
        watch::finish_sample(&mut self.store, None)?;
        self.store.edit(edit)?;
        if let Some(heat) = &mut self.store.heat {
            heat.clock.is_proven = false;
        }
        for piece in edit.area().map_or(Vec::new(), |area| self.store.pieces(area)) {
            watch::finish_sample(&mut self.store, None)?;
            watch::begin(&mut self.store, Sampling::Kindling, piece.area);
        }
        Ok(())
    }

    fn read(&self, area: Rect) -> Result<Cells, GpuError> {
        self.store.read(area)
    }

    fn summarise(&mut self, patience: Patience) -> Result<(), GpuError> {
        if self.needs_foresight() {
            self.look_ahead()?;
        }
        let store = &mut self.store;
        if patience == Patience::UntilDone {
            watch::finish_sample(store, None)?;
            return store.survey_all();
        }

        watch::sample_some(store, None)?;
        if watch::is_sampling(store) {
            return Ok(());
        }
        store.gpu.poll()?;
        store.survey.collect(&store.gpu, false)?;
        match store.survey_some() {
            Some(_) if store.survey.is_measured() => _ = store.survey_some(),
            Some(ticket) => store.gpu.wait_for(&ticket)?,
            None => {}
        }
        Ok(())
    }

    fn gather(&mut self, sight: &Sight, gatherer: &mut Gatherer) -> Arc<Field> {
        let flat = |sight: &Sight, gatherer: &mut Gatherer| gather::gather(&self.store, sight, gatherer);
        match (sight.solid, self.store.setup.topology) {
            (Some(solid @ Solid { figure: Figure::Doughnut, .. }), Topology::Torus(_)) => {
                gather_doughnut(&self.store.gpu, &self.status(), (sight, solid), gatherer, flat)
            }
            _ => flat(sight, gatherer),
        }
    }

    fn duplicate(&self) -> Result<World, GpuError> {
        Ok(Box::new(self.copy()?))
    }

    fn lend(&self) -> Result<World, GpuError> {
        if self.store.is_huge() { Ok(Box::new(Self { store: self.store.lend() })) } else { self.duplicate() }
    }

    fn snapshot(&self) -> PendingSnapshot {
        let download = GridSnapshot::begin(&self.store);
        Box::new(|| Ok(Arc::new(download()?)))
    }

    fn release_memory(&mut self) {
        self.store.release_back();
    }
}

impl Snapshot for GridSnapshot {
    fn generation(&self) -> u64 {
        self.setup.generation
    }

    fn room(&self) -> Room {
        self.room
    }

    fn restore(&self, gpu: &Gpu) -> anyhow::Result<World> {
        Ok(Box::new(GridEngine { store: self.upload(gpu)? }))
    }
}
