//! Chooses the engine for a world.

use super::grid::GridEngine;
use super::interface::World;
use super::rows::RowEngine;
use super::setup::Setup;
use crate::gpu::{Gpu, GpuError};
use crate::life::{Rect, Rule};

/// An empty world. On the open plane, it starts with room for cells in `room`.
pub fn new_world(gpu: &Gpu, setup: Setup, room: Rect) -> Result<World, GpuError> {
    let grid = GridEngine::new(gpu, setup, room)?;
    Ok(match (setup.rule, setup.newest_row) {
        (Rule::Elementary(number), Some(newest_row)) => Box::new(RowEngine::new(grid, number, newest_row)),
        _ => Box::new(grid),
    })
}

/// Refuses a world that this adapter cannot hold, without taking any memory.
pub fn check_fits(gpu: &Gpu, setup: &Setup, room: Rect) -> Result<(), GpuError> {
    GridEngine::check_fits(gpu, setup, setup.topology.grid().unwrap_or(room))
}
