//! The grid as an engine.

use std::sync::Arc;

use super::store::{self, Store};
use super::{advance, gather, plane};
use crate::engine::edit::Edit;
use crate::engine::field::{Field, Gatherer};
use crate::engine::framing::Sight;
use crate::engine::interface::{Engine, Options, Patience, PendingSnapshot, Snapshot, Status, World};
use crate::engine::setup::Setup;
use crate::gpu::{Gpu, GpuError};
use crate::life::{Cells, Rect};

pub struct GridEngine {
    pub store: Store,
}

pub struct GridSnapshot {
    setup: Setup,
    extent: Rect,
    texels: Vec<u8>,
    stride: usize,
}

impl GridEngine {
    pub fn new(gpu: &Gpu, setup: Setup, room: Rect) -> Result<Self, GpuError> {
        let extent = setup.topology.grid().map_or_else(|| plane::area_around(gpu, room, &setup.rule), Ok)?;
        Ok(Self { store: Store::empty(gpu, setup, extent)? })
    }

    pub fn check_fits(gpu: &Gpu, setup: &Setup, extent: Rect) -> Result<(), GpuError> {
        store::check_fits(gpu, setup, extent)
    }

    pub fn copy(&self) -> Result<Self, GpuError> {
        Ok(Self { store: self.store.recast(self.store.setup, self.store.extent)? })
    }

    /// `None` if the grid takes more than `most_bytes`, or more than one buffer can hold.
    pub fn download(&self, most_bytes: u64) -> Option<impl FnOnce() -> Result<GridSnapshot, GpuError> + Send + use<>> {
        let Store { setup, extent, .. } = self.store;
        let gpu = self.store.gpu.clone();
        if self.store.grid.layout.bytes() > most_bytes.min(gpu.device.limits().max_buffer_size / 2) {
            return None;
        }
        let (readback, stride) = self.store.grid.download(&gpu);
        Some(move || Ok(GridSnapshot { setup, extent, texels: readback.read(&gpu, <[u8]>::to_vec)?, stride }))
    }
}

impl Engine for GridEngine {
    fn gpu(&self) -> &Gpu {
        &self.store.gpu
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
            is_mid_step: advance::is_mid_step(store),
            is_skipping: store.stepper.is_skipping(),
            is_compiling: advance::is_compiling(store),
            summary: store.survey.latest.clone(),
            is_surveyed: store.survey.is_measured(),
            is_summarised: store.survey.is_current() && !advance::needs_look_ahead(store),
        }
    }

    fn configure(&mut self, options: Options) {
        self.store.configure(options);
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
        self.store.edit(edit)
    }

    fn read(&self, area: Rect) -> Result<Cells, GpuError> {
        self.store.read(area)
    }

    fn summarise(&mut self, patience: Patience) -> Result<(), GpuError> {
        let store = &mut self.store;
        while advance::look_ahead(store)? {}
        if patience == Patience::UntilDone {
            return store.survey_all();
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
        gather::gather(&self.store, sight, gatherer)
    }

    fn duplicate(&self) -> Result<World, GpuError> {
        Ok(Box::new(self.copy()?))
    }

    fn snapshot(&self, most_bytes: u64) -> Option<PendingSnapshot> {
        let download = self.download(most_bytes)?;
        Some(Box::new(|| Ok(Arc::new(download()?))))
    }

    fn release_memory(&mut self) {
        self.store.release_back();
    }
}

impl GridSnapshot {
    pub fn upload(&self, gpu: &Gpu) -> Result<GridEngine, GpuError> {
        let store = Store::empty(gpu, self.setup, self.extent)?;
        store.grid.upload(gpu, &self.texels, self.stride);
        Ok(GridEngine { store })
    }
}

impl Snapshot for GridSnapshot {
    fn generation(&self) -> u64 {
        self.setup.generation
    }

    fn bytes(&self) -> usize {
        self.texels.len()
    }

    fn restore(&self, gpu: &Gpu) -> Result<World, GpuError> {
        Ok(Box::new(self.upload(gpu)?))
    }
}
