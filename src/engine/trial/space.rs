//! The trials of three-dimensional worlds.

use anyhow::ensure;

use super::expect::expect_cells;
use crate::engine::edit::Edit;
use crate::engine::interface::World;
use crate::engine::space::SpaceEngine;
use crate::gpu::Gpu;
use crate::life::{
    Cells, CubicNeighbourhood, CubicRule, Density, Form, Soup, SoupShape, Space, Symmetry, on_sheet, reference,
    space_soup_cells,
};

/// No side is a multiple of a block's or a tile's.
const SPACE: Space = Space { sides: [70, 18, 11], wraps: true };

/// For a trial in which nothing is stepped.
fn any_rule(states: u16) -> CubicRule {
    CubicRule { survival: 1 << 4, birth: 1 << 4, states, neighbourhood: CubicNeighbourhood::All }
}

/// A world with random cells in it. Their density rises from left to right, so that every count of neighbours occurs.
fn random_world(gpu: &Gpu, rule: CubicRule, space: Space) -> anyhow::Result<(World, Cells)> {
    let mut random = fastrand::Rng::with_seed(1);
    let state_at = |cell: [i64; 3]| {
        let is_alive = random.i64(0..space.sides[0].into()) < cell[0];
        let state = if random.u8(..8) == 0 { random.u16(..rule.states) as u8 } else { is_alive.into() };
        (on_sheet(cell), state)
    };
    let cells: Cells = space.places().map(state_at).collect();
    let mut world: World = Box::new(SpaceEngine::new(gpu, rule, space, 0)?);
    world.edit(&Edit::stamp(cells.clone()))?;
    Ok((world, cells))
}

pub fn step(gpu: &Gpu, rule: CubicRule, wraps: bool) -> anyhow::Result<()> {
    let space = Space { wraps, ..SPACE };
    let (mut world, start) = random_world(gpu, rule, space)?;
    world.run(1)?;
    expect_cells(&world, &reference::step_in_space(&start, rule, space))
}

pub fn soup(gpu: &Gpu, symmetry: Symmetry, is_ball: bool) -> anyhow::Result<()> {
    let shape = if is_ball { SoupShape::Disc } else { SoupShape::Even };
    let soup = Soup { form: Form { shape, symmetry }, ..Soup::even(Density::from_share(0.43), 0x1234_5678_9abc) };
    let mut world: World = Box::new(SpaceEngine::new(gpu, any_rule(2), SPACE, 0)?);
    world.edit(&Edit::Fill(SPACE.whole().sheet(), soup))?;
    expect_cells(&world, &space_soup_cells(soup, SPACE))
}

pub fn counting(gpu: &Gpu, planes: u32) -> anyhow::Result<()> {
    let (mut world, cells) = random_world(gpu, any_rule(1 << planes), SPACE)?;
    ensure!(world.summary()?.population == cells.population().into(), "it miscounted");
    Ok(())
}
