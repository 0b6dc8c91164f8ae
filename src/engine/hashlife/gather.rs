//! Gathers a field from a tree: its bins and their heat are worked out here, and coloured by the grid's own shader.

use std::sync::Arc;

use super::bins::densities;
use super::universe::Universe;
use crate::engine::field::{Afterglow, Contents, Field, Gatherer};
use crate::engine::framing::{Framing, SPOT_LEVEL, Sight};
use crate::engine::grid::{Uploaded, colour_uploaded};
use crate::engine::interface::Status;
use crate::engine::look::{Look, Scene};
use crate::gpu::{Gpu, Shading};
use crate::life::{Point, Rect};

/// Far out, thin streams would be too faint to see, so all densities are scaled until a usual one is this.
const USUAL_DENSITY: f32 = 0.16;

/// What is fainter still is raised to this, so that a lone glider can be found.
const LEAST_DENSITY: f32 = 0.012;
const LEAST_FIRE: f32 = 0.07;

const MOST_SPECKS: usize = 300;
const SPECK_DENSITY: f32 = 0.6;

/// Afterglow fades over this many generations, or this many fields if those are further apart.
const AFTERGLOW_GENERATIONS: f32 = 3000.0;
const AFTERGLOW_FIELDS: f32 = 12.0;

/// The factor that brings the mean over the cells in sight, not over the bins, up to the usual.
fn gain(densities: &[f32]) -> f32 {
    let sum = |power: i32| densities.iter().filter(|it| **it > 0.0).map(|it| f64::from(*it).powi(power)).sum::<f64>();
    (f64::from(USUAL_DENSITY) * sum(1) / sum(2).max(f64::MIN_POSITIVE)).max(1.0) as f32
}

/// A pixel alone is lost on a screen, so a few lone bins each become a bright dot.
fn enlarge_specks(densities: &mut [f32], width: usize) {
    let occupied = || (0..densities.len()).filter(|index| densities[*index] > 0.0);
    if occupied().nth(MOST_SPECKS).is_some() {
        return;
    }
    let height = densities.len() / width;
    let around = |index: usize| {
        let near = |at: usize, end: usize| at.saturating_sub(1)..(at + 2).min(end);
        near(index / width, height).flat_map(move |y| near(index % width, width).map(move |x| y * width + x))
    };
    let is_lone = |index: &usize| around(*index).filter(|other| densities[*other] > 0.0).count() <= 2;
    let specks: Vec<usize> = occupied().filter(is_lone).collect();
    for index in specks.into_iter().flat_map(around) {
        densities[index] = densities[index].max(SPECK_DENSITY);
    }
}

/// For each of `spots`, what is left of the afterglow in the last field.
fn carried(earlier: Option<&Afterglow>, level: u32, spots: Rect, generation: u64) -> Vec<f32> {
    let mut values = vec![0.0; spots.area() as usize];
    let Some(earlier) = earlier.filter(|it| it.generation <= generation && it.level.abs_diff(level) <= 2) else {
        return values;
    };
    let gap = generation - earlier.generation;
    // A pattern that grows by leaps would leave copies of itself, and no trail.
    if gap > AFTERGLOW_GENERATIONS as u64 / 8 && gap > generation / 128 {
        return values;
    }
    let fading = (gap as f32 / AFTERGLOW_GENERATIONS).min(1.0 / AFTERGLOW_FIELDS);
    let before = |spot: i64| {
        if level > earlier.level {
            spot.saturating_mul(1 << (level - earlier.level))
        } else {
            spot >> (earlier.level - level)
        }
    };
    for (y, row) in (spots.y..).zip(values.chunks_mut(spots.width as usize)) {
        for (x, value) in (spots.x..).zip(row) {
            let spot = Point::new(before(x), before(y));
            if earlier.spots.contains(spot) {
                let from = spot - earlier.spots.corner();
                *value = (earlier.values[(from.y * earlier.spots.width + from.x) as usize] - fading).max(0.0);
            }
        }
    }
    values
}

/// Words as in `spot.wgsl`. The fire is the cells that will differ in six generations.
fn heat(universe: &mut Universe, afterglow: &mut Afterglow) -> Vec<u32> {
    let moving = match universe.moving {
        Some(moving) => densities(universe, moving, afterglow.level, afterglow.spots),
        None => vec![0.0; afterglow.values.len()],
    };
    let gain = gain(&moving);
    let word = |(density, glow): (&f32, &mut f32)| {
        let mut burning = 0;
        if *density > 0.0 {
            let fire = (0.28 * gain * density).sqrt().clamp(LEAST_FIRE, 1.0);
            *glow = glow.max((0.62 + 1.5 * fire).min(1.0));
            burning = ((7.0 * fire).ceil() as u32) << 11 | ((511.0 * fire) as u32) << 14;
        }
        burning | ((511.0 * *glow) as u32) << 23
    };
    moving.iter().zip(&mut afterglow.values).map(word).collect()
}

pub fn gather(
    gpu: &Gpu,
    universe: &mut Universe,
    status: &Status,
    scene: Scene,
    sight: &Sight,
    gatherer: &mut Gatherer,
) -> Arc<Field> {
    let Status { setup, revision, extent, .. } = *status;
    let framing = Framing::anchored(sight, extent, Point::new(0, 1), gpu.max_texture_side());
    let shading = sight.shading(universe.moving.is_some());
    let look = Look::new(sight, &scene, framing.level, shading, &gpu.profile);
    let contents = Contents {
        framing,
        sight: *sight,
        look,
        automaton: setup.rule.automaton(),
        topology: setup.topology,
        generation: setup.generation,
        revision,
    };
    gatherer.gather(gpu, contents, |targets| {
        let mut bins = densities(universe, universe.tree.root, framing.level, framing.bins);
        if framing.level > 0 {
            let gain = gain(&bins);
            bins.iter_mut().filter(|it| **it > 0.0).for_each(|it| *it = (*it * gain).clamp(LEAST_DENSITY, 1.0));
        }
        if framing.level > SPOT_LEVEL {
            enlarge_specks(&mut bins, framing.bins.width as usize);
        }

        // The shader is shown a small world, in which a bin is no larger than a spot.
        let level = framing.level.min(SPOT_LEVEL);
        let spots = if level < SPOT_LEVEL { framing.spots() } else { framing.bins };
        let first_bin =
            framing.bins.corner() - Point::new(spots.x << (SPOT_LEVEL - level), spots.y << (SPOT_LEVEL - level));
        let mut words = Vec::new();
        if shading != Shading::Plain {
            let (level, generation) = (framing.level.max(SPOT_LEVEL), setup.generation);
            let values = carried(targets.afterglow.as_ref(), level, spots, generation);
            words = heat(universe, targets.afterglow.insert(Afterglow { level, spots, generation, values }));
        }
        let uploaded = Uploaded { bins: &bins, heat: &words, spots: spots.size(), first_bin, level, shading };
        colour_uploaded(gpu, &setup, &contents, &uploaded, targets);
    })
}
