//! Chooses the engine that a world starts on.

use super::grid::GridEngine;
use super::hashlife::TreeEngine;
use super::interface::World;
use super::rows::RowEngine;
use super::setup::{Origin, Setup};
use super::space::SpaceEngine;
use super::supply::Supply;
use super::switching::SwitchingEngine;
use crate::gpu::{Gpu, GpuError};
use crate::life::tree::Tree;
use crate::life::{EngineChoice, Rect, Rule, Topology};

/// An empty world on the GPU. On the open plane, it starts with room for cells in `room`.
pub fn new_world(gpu: &Gpu, setup: Setup, room: Rect, choice: EngineChoice) -> Result<World, GpuError> {
    if let (Rule::Cubic(rule), Topology::Space(space)) = (setup.rule, setup.topology) {
        return Ok(Box::new(SpaceEngine::new(gpu, rule, space, setup.generation)?.with_room_to_draw()?));
    }
    let grid = GridEngine::new(gpu, setup, room)?;
    Ok(match (setup.rule, setup.newest_row) {
        (Rule::Elementary(number), Some(newest_row)) => Box::new(RowEngine::new(grid, number, newest_row)),
        _ => Box::new(SwitchingEngine::new(Box::new(grid), gpu.into(), choice, Origin::of(&setup))),
    })
}

/// A world under HashLife, which opens no device until it needs one.
pub fn new_tree_world(
    supply: Supply,
    setup: Setup,
    tree: Option<&Tree>,
    choice: EngineChoice,
) -> Result<World, GpuError> {
    let planes = setup.rule.cell_format().planes() as usize;
    let tree = tree.map_or_else(|| Tree::empty(planes), |tree| tree.recast(planes, true));
    let engine = TreeEngine::new(&supply, setup, Origin::of(&setup), tree)?;
    Ok(Box::new(SwitchingEngine::new(Box::new(engine), supply, choice, Origin::of(&setup))))
}

/// Refuses a world that this adapter cannot hold, without taking any memory.
pub fn check_fits(gpu: &Gpu, setup: &Setup, room: Rect) -> Result<(), GpuError> {
    match (setup.rule, setup.topology) {
        (Rule::Cubic(rule), Topology::Space(space)) => SpaceEngine::check_fits(gpu, rule, space),
        _ => GridEngine::check_fits(gpu, setup, setup.topology.grid().unwrap_or(room)),
    }
}
