//! Gathers a field from a grid and its survey.

use std::sync::Arc;

use super::store::Store;
use super::texture::{corner_of, sides_of};
use crate::engine::field::{Contents, Field, Gatherer, Targets};
use crate::engine::framing::{Framing, Sight};
use crate::gpu::{FragmentPass, Module, Uniform, shader_struct};

/// From this level up, bins are whole patches of the survey.
const SURVEYED_LEVEL: u32 = 5;

shader_struct! {
    pub struct FieldUniform = "Field" {
        first_bin: [i32; 2],
        history_shift: [i32; 2],
        history_size: [i32; 2],
        level: u32,
        elapsed: f32,
        states: f32,
        torus: u32,
        unused: [u32; 2],
    }
}

pub fn gather(store: &Store, sight: &Sight, gatherer: &mut Gatherer) -> Arc<Field> {
    let contents = Contents {
        framing: Framing::new(sight, store.setup.topology, store.extent, store.gpu.max_texture_side()),
        sight: *sight,
        topology: store.setup.topology,
        extent: store.extent,
        generation: store.setup.generation,
        revision: store.revision,
        usual_density: store.survey.latest.as_ref().map_or(0.5, |summary| summary.usual_density()),
    };
    gatherer.gather(&store.gpu, contents, |targets| fill(store, &contents, targets))
}

fn fill(store: &Store, Contents { framing, sight, .. }: &Contents, targets: &Targets<'_>) {
    let Store { gpu, grid, .. } = store;
    let (known, elapsed) = targets.past.unwrap_or_default();
    let shift = framing.origin - known.corner();
    let field = FieldUniform {
        first_bin: corner_of(framing.bins),
        history_shift: [shift.x, shift.y].map(|cells| cells.clamp(-1 << 30, 1 << 30) as i32),
        history_size: sides_of(known),
        level: framing.level,
        elapsed: elapsed as f32,
        states: store.setup.rule.states().into(),
        torus: store.setup.topology.torus().is_some().into(),
        unused: [0; 2],
    };
    let (entry, outputs): (_, &[_]) = match framing.level {
        0 => ("single_cells", &[targets.bins, targets.history]),
        1..SURVEYED_LEVEL => ("small_bins", &[targets.bins]),
        _ => ("large_bins", &[targets.bins]),
    };
    let [width, height] = framing.size();
    let pass = FragmentPass {
        module: Module::Field { planes: grid.layout.planes, activity: sight.shows_activity },
        entry,
        resources: &[
            &grid.uniform,
            &Uniform::constant(gpu, &field),
            &Uniform::constant(gpu, &sight.theme.palette()),
            &grid.cells,
            &store.other_time().unwrap_or(grid).cells,
            targets.earlier_history,
            &store.survey.patches,
        ],
        targets: outputs,
        part: [0, 0, width, height],
    };
    gpu.submit("gather", |encoder| gpu.draw(encoder, &pass));
}
