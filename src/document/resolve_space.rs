//! Turns the options of a three-dimensional world into a recipe.

use anyhow::{anyhow, ensure};

use super::recipe::Recipe;
use crate::engine::Setup;
use crate::life::{Cuboid, Edges, GridSize, LONGEST_EDGE, Rule, Soup, SoupShape, Space, Topology};
use crate::pattern::{Pattern, WorldOptions};

pub const DEFAULT_SIDE: u32 = 128;

/// A pattern that comes with no grid gets this much room each way.
const ROOM: i64 = 24;

fn space_for(rule: Rule, options: &WorldOptions, usual: Space) -> anyhow::Result<Space> {
    rule.check_edges(options.edges.unwrap_or(Edges::Wrap))?;
    let size = options.size.map(|layer| GridSize { layer, depth: options.depth });
    let sides = size.map_or(Ok(usual.sides), GridSize::in_three_dimensions);
    sides
        .and_then(|sides| Space::new(sides, options.edges.map_or(usual.wraps, Edges::wraps)))
        .map_err(|cause| anyhow!(cause))
}

fn setup(rule: Rule, space: Space, generation: u64) -> Setup {
    Setup { rule, topology: Topology::Space(space), generation, newest_row: None }
}

pub fn of_soup(rule: Rule, options: &WorldOptions, soup: Soup) -> anyhow::Result<Recipe> {
    let is_known = matches!(soup.form.shape, SoupShape::Even | SoupShape::Disc);
    ensure!(is_known, "in three dimensions a soup is even, or disc for a ball");
    let space = space_for(rule, options, Space { sides: [DEFAULT_SIDE; 3], wraps: true })?;
    let area = space.whole().sheet();
    Ok(Recipe { soup: Some((soup, area)), ..Recipe::empty(setup(rule, space, 0), area) })
}

/// A flat pattern becomes one layer.
pub fn of_pattern(rule: Rule, options: &WorldOptions, mut pattern: Pattern) -> anyhow::Result<Recipe> {
    if !pattern.has_layers {
        let size = pattern.bounds().unwrap_or_default().size();
        ensure!(
            size.width.max(size.height) <= LONGEST_EDGE,
            "the {size} pattern does not fit any three-dimensional grid"
        );
        let cells = pattern.tree.as_ref().map(crate::pattern::expanded).transpose().map_err(|cause| anyhow!(cause))?;
        pattern.cells = cells.unwrap_or(pattern.cells).normalised();
    }
    let state = pattern.cells.highest_state();
    ensure!(u16::from(state) < rule.states(), "cell state {state} does not exist in a {}-state rule", rule.states());
    let roomy = || {
        let sides = Cuboid::around(&pattern.cells).unwrap_or_default().sides();
        Space {
            sides: sides.map(|side| ((side + 2 * ROOM) as u32).next_multiple_of(32).min(LONGEST_EDGE)),
            wraps: true,
        }
    };
    let space = space_for(rule, options, pattern.space.unwrap_or_else(roomy))?;
    if pattern.space.is_none_or(|own| own.sides != space.sides) {
        pattern.cells = space.centred(&pattern.cells).map_err(|cause| anyhow!(cause))?;
    }
    let empty = Recipe::empty(setup(rule, space, pattern.generation), space.whole().sheet());
    Ok(Recipe { cells: pattern.cells.into(), about: pattern.about, warnings: pattern.warnings, ..empty })
}
