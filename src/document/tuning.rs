//! Finds the shape of the step kernel that is fastest on an adapter.

use std::time::{Duration, Instant};

use anyhow::Context;

use super::recipe::Recipe;
use crate::engine::{Options, Skipping, World};
use crate::gpu::{Gpu, Shape};
use crate::job::Progress;
use crate::life::{Density, Edges, Rule, Size, Soup};

/// A whole number of passes for each shape that is tried.
const CHECKED_GENERATIONS: u64 = 48;

/// Each shape has two turns of this long, so that one busy moment does not decide.
const QUICK_TRIAL: Duration = Duration::from_millis(40);
const THOROUGH_TRIAL: Duration = Duration::from_millis(150);

/// A fresh soup in which every cell is computed, with its kernels compiled and both grids in memory.
pub fn dense_world(gpu: &Gpu, recipe: &Recipe, generations: u64) -> anyhow::Result<World> {
    let mut world = recipe.build(gpu)?;
    world.configure(Options { skipping: Skipping::Never, ..Options::default() });
    world.warm_up(generations);
    let stride = world.status().stride;
    world.run(if generations >= stride { stride } else { 1 })?;
    Ok(world)
}

fn rate(world: &mut World, trial: Duration) -> anyhow::Result<f64> {
    let (started, first) = (Instant::now(), world.generation());
    world.run_with(u64::MAX, |done| done == 0 || started.elapsed() < trial)?;
    Ok((world.generation() - first) as f64 / started.elapsed().as_secs_f64())
}

/// The first shape needs no subgroups, and any that ends with other cells than it does is left out.
fn fastest(
    gpu: &Gpu,
    recipe: &Recipe,
    shapes: &[Shape],
    trial: Duration,
    progress: &Progress,
) -> anyhow::Result<Shape> {
    let mut expected = None;
    let mut rates = Vec::new();
    for (index, shape) in shapes.iter().enumerate() {
        progress.report(index as u64, shapes.len() as u64);
        let mut gpu = gpu.clone();
        gpu.tuned_shape = Some(*shape);
        let mut world = dense_world(&gpu, recipe, shape.generations.into())?;
        let left = recipe.setup.generation + CHECKED_GENERATIONS - world.generation();
        world.run(left)?;
        let populations: Vec<u32> = world.summary()?.regions.iter().map(|region| region.population).collect();
        if recipe.setup.topology.grid().is_none() || *expected.get_or_insert_with(|| populations.clone()) == populations
        {
            rates.push((rate(&mut world, trial)?.max(rate(&mut world, trial)?), *shape));
        }
    }
    Ok(rates.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).context("there are no shapes to try")?.1)
}

/// Whether the adapter's subgroups are laid out as the team kernel takes them to be, which no standard promises.
pub fn teams_are_exact(gpu: &Gpu) -> bool {
    let recipe = Recipe::of_soup(Rule::life(), Edges::Wrap, Size::new(5000, 70), Soup::even(Density::HALF, 1));
    let cells_with = |shape: Shape| {
        let mut gpu = gpu.clone();
        gpu.tuned_shape = Some(shape);
        let mut world = recipe.build(&gpu).ok()?;
        world.run(u64::from(gpu.profile.shape.generations) + 1).ok()?;
        world.read_all().ok()
    };
    let expected = cells_with(Shape { generations: 2, ..gpu.profile.solo_shape });
    expected.is_some() && cells_with(gpu.profile.shape) == expected
}

/// Takes a second or two, for the first use of a card.
pub fn tune_quickly(gpu: &Gpu) -> anyhow::Result<Shape> {
    let size = Size::square(gpu.profile.timing_width);
    let recipe = Recipe::of_soup(Rule::life(), Edges::Wrap, size, Soup::even(Density::HALF, 1));
    fastest(gpu, &recipe, &gpu.profile.likely_shapes(), QUICK_TRIAL, &Progress::default())
}

pub fn tune_thoroughly(gpu: &Gpu, recipe: &Recipe, progress: &Progress) -> anyhow::Result<Shape> {
    fastest(gpu, recipe, &gpu.profile.candidate_shapes(), THOROUGH_TRIAL, progress)
}
