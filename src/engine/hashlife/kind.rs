//! HashLife as one of the engines that a world can move between.

use std::time::{Duration, Instant};

use super::engine::{CAPABILITIES, TreeEngine};
use crate::engine::capabilities::Capabilities;
use crate::engine::hardware::Hardware;
use crate::engine::interface::{Engine, World};
use crate::engine::kind::{Challenger, EngineKind, Handover};
use crate::engine::setup::{Origin, Setup};
use crate::gpu::GpuError;
use crate::life::Rect;
use crate::life::tree::Tree;

/// Makes worlds that HashLife steps as a quadtree.
pub struct TreeKind;

fn copy_of(other: &dyn Engine, handover: &Handover) -> Result<TreeEngine, GpuError> {
    TreeEngine::new(&handover.hardware, other.status().setup, handover.origin, other.to_tree()?)
}

impl EngineKind for TreeKind {
    fn capabilities(&self) -> &'static Capabilities {
        &CAPABILITIES
    }

    fn check(&self, setup: &Setup) -> Result<(), String> {
        setup.check_hashlife()
    }

    fn seconds_a_cell(&self, _hardware: &Hardware) -> Option<f64> {
        None
    }

    fn empty(&self, hardware: &Hardware, setup: Setup, _room: Rect) -> Result<World, GpuError> {
        let tree = Tree::empty(setup.rule.cell_format().planes() as usize);
        Ok(Box::new(TreeEngine::new(hardware, setup, Origin::of(&setup), tree)?))
    }

    fn take_over(&self, other: &dyn Engine, handover: &Handover) -> Result<World, GpuError> {
        Ok(Box::new(copy_of(other, handover)?))
    }

    fn challenge(&self, other: &dyn Engine, handover: &Handover) -> Result<Box<dyn Challenger>, GpuError> {
        let engine = copy_of(other, handover)?;
        Ok(Box::new(TreeChallenger { start: engine.to_tree()?, first_generation: engine.setup.generation, engine }))
    }
}

/// If it wins, it goes back to the start with the results that it has found, so the race was not wasted.
struct TreeChallenger {
    engine: TreeEngine,
    start: Tree,
    first_generation: u64,
}

impl Challenger for TreeChallenger {
    fn advance(&mut self, most: u64, deadline: Instant) -> Result<u64, GpuError> {
        self.engine.leap(most, deadline)
    }

    fn stepping_time(&self) -> Duration {
        self.engine.stepping_time
    }

    fn into_start(mut self: Box<Self>) -> Result<World, GpuError> {
        self.engine.rewind(&self.start, self.first_generation)?;
        Ok(Box::new(self.engine))
    }
}
