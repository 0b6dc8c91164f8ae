//! Gives the checks of a driver their way in to the step kernels of a grid.

use super::advance::{pass_of, stride};
use super::engine::GridEngine;
use super::schedule::Pass;
use super::step::Stepper;
use crate::engine::interface::Skipping;
use crate::engine::setup::Setup;
use crate::gpu::{Gpu, GpuError, Kernel, Shape};
use crate::life::{Edges, Rule, Size, Topology};

/// The kernels that step `rule` on this device: that of a single generation, and that of a long pass if it differs.
pub fn step_kernels(gpu: &Gpu, rule: Rule, edges: Edges) -> Result<Vec<Kernel>, GpuError> {
    let area = Size::square(32).centred();
    let setup = Setup { rule, topology: Topology::new(edges, area), generation: 0, newest_row: None };
    let store = GridEngine::new(gpu, setup, area)?.store;
    let mut kernels = vec![pass_of(&store, 1).kernel, pass_of(&store, stride(&store)).kernel];
    kernels.dedup();
    Ok(kernels)
}

/// Runs this very kernel over the grid, whichever one the engine would have chosen.
pub fn run_passes(
    engine: &mut GridEngine,
    kernel: Kernel,
    shape: Shape,
    skipping: Skipping,
    count: u64,
) -> Result<(), GpuError> {
    let store = &mut engine.store;
    let mut stepper = Stepper::new(&store.gpu, &store.grid.layout, &store.setup.rule, shape, skipping);
    let generations = shape.generations.into();
    let pass = Pass { kernel, generations, reach: generations, repeatable: true };
    let mut done = 0;
    while done < count {
        done += stepper.submit(&store.gpu, &mut store.grid, pass, 1)?.passes;
    }
    Ok(stepper.wait_for_queue(&store.gpu, 0)?)
}
