//! Gathers a field from a grid, its survey and its heat.

use std::ops::Range;
use std::sync::Arc;

use super::colouring::{Part, Source, colour};
use super::layout::BLOCK;
use super::slab::Slab;
use super::store::Store;
use crate::engine::field::{Contents, Field, Gatherer};
use crate::engine::framing::{Framing, Sight};
use crate::engine::look::{Look, Scene};

/// The rows of the field, in runs that each show one slab.
fn rows_by_slab<'a>(store: &'a Store, framing: &Framing) -> Vec<(&'a Slab, Range<u32>)> {
    let lap = ((store.extent.height - 1) >> framing.level) + 1;
    let mut runs: Vec<(&Slab, Range<u32>)> = Vec::new();
    for row in 0..framing.size()[1] {
        let bin = (framing.bins.y + i64::from(row)).rem_euclid(lap);
        let slab = store.grid.slab_at((bin << framing.level) / i64::from(BLOCK.height));
        match runs.last_mut() {
            Some((last, rows)) if last.own == slab.own => rows.end += 1,
            _ => runs.push((slab, row..row + 1)),
        }
    }
    runs
}

pub fn gather(store: &Store, sight: &Sight, gatherer: &mut Gatherer) -> Arc<Field> {
    let Store { gpu, setup, heat, survey, .. } = store;
    let framing = Framing::new(sight, setup.topology, store.extent, gpu.max_texture_side());
    let shading = sight.shading(heat.is_some());
    let scene = Scene::of(survey.latest.as_deref(), store.origin, setup);
    let contents = Contents {
        framing,
        sight: *sight,
        look: Look::new(sight, &scene, framing.level, shading, &gpu.profile),
        automaton: setup.rule.automaton(),
        topology: setup.topology,
        generation: setup.generation,
        revision: store.revision,
    };
    gatherer.gather(gpu, contents, |targets| {
        let slabs = rows_by_slab(store, &framing).into_iter();
        let source = Source {
            setup,
            framing,
            parts: slabs.map(|(slab, rows)| Part { grid: &slab.uniform, cells: &slab.cells, rows }).collect(),
            // With no heat, anything of the right kind stands in for it, unread.
            spots: heat.as_ref().map_or(&store.grid.slabs[0].cells, |heat| &heat.spots),
            warmth: heat.as_ref().map_or(&survey.patches, |heat| &heat.warmth),
            patches: &survey.patches,
            cooling: heat.as_ref().map_or([0.0; 2], |heat| heat.clock.cooling(setup.generation)),
            is_coarse: heat.as_ref().is_some_and(|heat| heat.is_coarse),
            is_uploaded: false,
            shading,
            top: store.extent.y,
        };
        colour(gpu, &source, &contents, targets);
    })
}
