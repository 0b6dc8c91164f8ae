//! Gathers a field from a grid, its survey and its heat.

use std::ops::Range;
use std::sync::Arc;

use super::heat::SPOT;
use super::layout::{BLOCK, covering};
use super::slab::Slab;
use super::store::Store;
use super::transfer::{corner_of, sides_of};
use crate::engine::field::{Contents, Field, Gatherer, Targets};
use crate::engine::framing::{Framing, Sight};
use crate::engine::look::Look;
use crate::gpu::{FragmentPass, Module, Shading, Uniform, shader_struct, size_of_view};
use crate::life::{Rect, Size};

/// At this level a bin is one spot of heat.
const SPOT_LEVEL: u32 = 3;

/// What the rows of a history lose over the height of the screen, as a power of e.
const ROW_COOLING: f64 = 2.0;

const TRAIL_DECAY: f32 = 0.84;

shader_struct! {
    pub struct FieldUniform = "Field" {
        first_bin: [i32; 2],
        history_shift: [i32; 2],
        history_size: [i32; 2],
        first_spot_cell: [i32; 2],
        spot_scale: [f32; 2],
        spot_offset: [f32; 2],
        cooling: [f32; 2],
        level: u32,
        elapsed: f32,
        states: f32,
        torus: u32,
        softness: f32,
        newest_row: i32,
        row_cooling: f32,
        trail_kept: f32,
        coarse: u32,
        unused: u32,
    }
}

fn shading(store: &Store, sight: &Sight) -> Shading {
    match store.heat {
        Some(_) if sight.style.shows_activity => Shading::Activity,
        Some(_) if sight.glows() => Shading::Glowing,
        _ => Shading::Plain,
    }
}

pub fn gather(store: &Store, sight: &Sight, gatherer: &mut Gatherer) -> Arc<Field> {
    let framing = Framing::new(sight, store.setup.topology, store.extent, store.gpu.max_texture_side());
    let contents = Contents {
        framing,
        sight: *sight,
        look: Look::new(
            sight,
            store.survey.latest.as_deref(),
            (!store.origin.is_soup).then(|| store.setup.generation - store.origin.generation),
            framing.level,
            shading(store, sight),
            &store.gpu.profile,
        ),
        topology: store.setup.topology,
        generation: store.setup.generation,
        revision: store.revision,
    };
    gatherer.gather(&store.gpu, contents, |targets| fill(store, &contents, targets))
}

/// Those under the bins, with a border for smoothing.
fn spots_under(framing: &Framing) -> Rect {
    let Rect { x, y, width, height } = framing.bins;
    let level = framing.level;
    covering(Rect::new(x << level, y << level, width << level, height << level), Size::square(SPOT as u32)).grown(2)
}

/// A spot of a few pixels has no corners to see.
fn softness(sight: &Sight) -> f32 {
    ((sight.camera.zoom * SPOT as f64 - 2.9) / 4.0).clamp(0.0, 1.1) as f32
}

fn field_uniform(
    store: &Store,
    Contents { framing, sight, .. }: &Contents,
    targets: &Targets<'_>,
    spot_texels: [u32; 2],
) -> FieldUniform {
    let (known, elapsed) = targets.past.unwrap_or_default();
    let shift = framing.origin - known.corner();
    let first_spot_cell = corner_of(spots_under(framing)).map(|spots| spots * SPOT as i32);
    let in_texture = |cells: [i32; 2]| [0, 1].map(|axis| cells[axis] as f32 / (spot_texels[axis] * SPOT as u32) as f32);
    let first_cell = corner_of(framing.bins).map(|bins| bins << framing.level);
    FieldUniform {
        first_bin: corner_of(framing.bins),
        history_shift: [shift.x, shift.y].map(|cells| cells.clamp(-1 << 30, 1 << 30) as i32),
        history_size: sides_of(known),
        first_spot_cell,
        spot_scale: in_texture([1 << framing.level; 2]),
        spot_offset: in_texture([0, 1].map(|axis| first_cell[axis].wrapping_sub(first_spot_cell[axis]))),
        cooling: store.heat.as_ref().map_or([0.0; 2], |heat| heat.clock.cooling(store.setup.generation)),
        level: framing.level,
        elapsed: elapsed as f32,
        states: store.setup.rule.states().into(),
        torus: store.setup.topology.torus().is_some().into(),
        softness: softness(sight),
        newest_row: store.setup.newest_row.map_or(0, |row| (row - store.extent.y) as i32),
        row_cooling: store
            .setup
            .newest_row
            .map_or(0.0, |_| (ROW_COOLING * sight.seen_at / sight.screen.size[1]) as f32),
        trail_kept: TRAIL_DECAY.powi(elapsed as i32),
        coarse: store.heat.as_ref().is_some_and(|heat| heat.is_coarse).into(),
        unused: 0,
    }
}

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

fn fill(store: &Store, contents: &Contents, targets: &mut Targets<'_>) {
    let Store { gpu, grid, .. } = store;
    let Contents { framing, sight, look, .. } = contents;
    let shading = shading(store, sight);
    let palette = Uniform::constant(gpu, &sight.theme.palette());
    let look = Uniform::constant(gpu, look);
    let spots_in_sight = (framing.level < SPOT_LEVEL && shading != Shading::Plain).then(|| {
        let size = sides_of(spots_under(framing)).map(|side| side as u32);
        (targets.scratch(gpu, size), targets.scratch(gpu, size), size)
    });
    let spot_texels = spots_in_sight.as_ref().map_or([1; 2], |(sharp, ..)| size_of_view(sharp));
    let field = Uniform::constant(gpu, &field_uniform(store, contents, targets, spot_texels));

    // With no heat, anything of the right kind stands in for it, unread.
    let spots = store.heat.as_ref().map_or(&grid.slabs[0].cells, |heat| &heat.spots);
    let warmth = store.heat.as_ref().map_or(&store.survey.patches, |heat| &heat.warmth);
    gpu.submit("gather", |encoder| {
        let mut run =
            |entry, near_heat: &wgpu::TextureView, outputs: &[&wgpu::TextureView], slab: &Slab, part: [u32; 4]| {
                let pass = FragmentPass {
                    module: Module::Field { planes: grid.layout.planes, shading },
                    entry,
                    resources: &[
                        &slab.uniform,
                        &field,
                        &palette,
                        &look,
                        &slab.cells,
                        spots,
                        targets.earlier_history,
                        near_heat,
                        &gpu.sampler,
                        &store.survey.patches,
                        warmth,
                    ],
                    targets: outputs,
                    part,
                };
                gpu.draw(encoder, &pass);
            };
        let mut near_heat = targets.earlier_history;
        if let Some((sharp, soft, [width, height])) = &spots_in_sight {
            run("near_spots", near_heat, &[sharp], &grid.slabs[0], [0, 0, *width, *height]);
            near_heat = sharp;
            if softness(sight) > 0.0 {
                run("softened_spots", sharp, &[soft], &grid.slabs[0], [0, 0, *width, *height]);
                near_heat = soft;
            }
        }
        let (entry, outputs): (_, &[_]) = match framing.level {
            0 if contents.has_history() => ("single_cells", &[targets.bins, targets.history]),
            0..SPOT_LEVEL => ("small_bins", &[targets.bins]),
            3 => ("spot_bins", &[targets.bins]),
            4 => ("four_spot_bins", &[targets.bins]),
            _ => ("patch_bins", &[targets.bins]),
        };
        for (slab, rows) in rows_by_slab(store, framing) {
            run(entry, near_heat, outputs, slab, [0, rows.start, framing.size()[0], rows.len() as u32]);
        }
    });
}
