//! A world that is saved and reopened must go on as if it had not been.

use std::path::Path;

use super::{Recipe, save_world};
use crate::engine::World;
use crate::gpu::tests::gpu;
use crate::job::Progress;
use crate::life::{Cells, Density, Edges, Point, Rule, RuleSpec, Size, SoupShape, Topology};
use crate::pattern::{About, Format, Source, WorldOptions};

const SIZE: Size = Size::new(22, 15);

/// The first is the open plane.
const GRIDS: [&str; 10] =
    ["", ":T22,15", ":P22,15", ":T0,15", ":P22,0", ":T22+3,15", ":K22*+1,15", ":K22,15*", ":C22,15", ":S15"];

const FILES: [&str; 5] = ["a.rle", "a.mc", "a.cells", "a.rle3", "a.mc.gz"];

fn world_of(options: &WorldOptions) -> anyhow::Result<World> {
    let recipe = Recipe::resolve(options, SIZE, &Progress::default())?;
    assert!(recipe.warnings.is_empty(), "{:?}", recipe.warnings);
    recipe.build_named(&gpu())
}

fn reopened(path: &Path) -> anyhow::Result<World> {
    world_of(&WorldOptions { source: Some(Source::File(path.into())), ..WorldOptions::default() })
}

/// Whether `second` is `first` moved, perhaps round a torus.
fn is_moved_copy(first: &Cells, second: &Cells, topology: Topology) -> bool {
    let Some((anchor, _)) = first.iter().next() else { return second.population() == 0 };
    let wrap = |cell: Point| topology.torus().map_or(cell, |torus| torus.wrap(cell));
    let carries = |shift: Point| first.iter().all(|(cell, state)| second.get(wrap(cell + shift)) == state);
    first.population() == second.population() && second.iter().any(|(cell, _)| carries(cell - anchor))
}

/// Saves in every format after `before` generations, and runs each copy and the world itself for `after` more.
fn check_continues(options: &WorldOptions, [before, after]: [u64; 2]) {
    let folder = tempfile::tempdir().unwrap();
    let mut world = world_of(options).unwrap();
    world.run(before).unwrap();
    let rule = world.setup().rule;
    let mut copies = Vec::new();
    for name in FILES {
        let (path, what) = (folder.path().join(name), format!("{name} at {before} of {options:?}"));
        let is_held = match Format::of_path(&path).unwrap().0 {
            Format::Rle => true,
            Format::Rle3 => rule.is_cubic(),
            Format::Macrocell => !rule.is_cubic(),
            Format::Plaintext => !rule.is_cubic() && rule.states() == 2 && rule.automaton().is_none(),
        };
        let saved = save_world(&mut world, &About::default(), &path, &Progress::default());
        assert!(saved.is_ok() == is_held && path.exists() == is_held, "{what}: {saved:?}");
        if is_held {
            copies.push((reopened(&path).unwrap_or_else(|error| panic!("{what}: {error:#}")), name, what));
        }
    }
    world.run(after).unwrap();
    let (setup, cells) = (world.setup(), world.read_all().unwrap());
    for (mut copy, name, what) in copies {
        copy.run(after).unwrap();
        let continued = copy.read_all().unwrap();
        if name == "a.cells" {
            // Plaintext drops the position and generation where they make no other difference.
            assert_eq!(copy.setup().rule_spec(), setup.rule_spec(), "{what}");
            assert!(is_moved_copy(&cells, &continued, setup.topology), "{what}");
        } else {
            assert_eq!(copy.setup(), setup, "{what}");
            assert!(continued == cells, "{what}");
        }
    }
}

/// On each of the grids that the rule can have.
fn check_rule(rule: &str, grids: &[&str], seed: u64) {
    let mut random = fastrand::Rng::with_seed(seed);
    for grid in grids {
        let spec: RuleSpec = format!("{rule}{grid}").parse().unwrap();
        let edges = spec.bounds.map_or(Edges::Open, |bounds| bounds.edges);
        // A gradient leaves one side of its grid empty, so that its position matters.
        let shape = if spec.rule.is_elementary() { SoupShape::Even } else { SoupShape::Gradient };
        let soup = WorldOptions { rule: Some(spec), edges: Some(edges), shape: Some(shape), ..WorldOptions::default() };
        // An odd generation, an even one, and a world that is empty.
        for (density, parity) in [(0.3, 1), (0.2, 0), (0.0, 1)] {
            let density = Some(Density::from_share(density));
            let options = WorldOptions { density, seed: Some(random.u64(..)), ..soup.clone() };
            let longest = if spec.rule.is_elementary() { 12 } else { 3 };
            check_continues(&options, [2 * random.u64(..longest) + parity, 2 * random.u64(1..longest)]);
        }
    }
}

#[test]
fn life_continues_on_every_grid() {
    check_rule("B3/S23", &GRIDS, 1);
}

#[test]
fn a_rule_with_birth_on_zero_continues_on_every_grid() {
    check_rule("B017/S1", &GRIDS, 2);
}

#[test]
fn the_other_flat_families_continue() {
    let rules = ["B2-a/S12", "B2/S34H", "B03/S238", "345/2/4", "LifeHistory", "WireWorld"];
    for (index, rule) in rules.into_iter().enumerate() {
        // Each grid needs kernels of its own, so the unusual ones are shared out.
        check_rule(rule, &[GRIDS[0], GRIDS[1 + index % 2], GRIDS[3 + index]], index as u64);
    }
    check_rule("R2,C2,S6-9,B7-8,NM", &GRIDS[..5], 3);
}

#[test]
fn elementary_rules_continue_from_their_newest_row() {
    for rule in ["W30", "W110", "W8", "W57", "W193"] {
        check_rule(rule, &GRIDS[..3], 4);
    }
    let rule = Some("W30".parse().unwrap());
    check_continues(
        &WorldOptions { rule, size: Some(Size::square(64)), seed: Some(1), ..Default::default() },
        [33, 40],
    );
}

#[test]
fn three_dimensions_continue() {
    for (rule, edges, density) in
        [("3D5..7/6", Edges::Wrap, 0.2), ("4/4/5/M", Edges::Dead, 0.1), ("4/4/5/M", Edges::Dead, 0.0)]
    {
        let rule: Rule = rule.parse().unwrap();
        let options = WorldOptions {
            rule: Some(RuleSpec { rule, bounds: None }),
            size: Some(SIZE),
            depth: Some(9),
            edges: Some(edges),
            density: Some(Density::from_share(density)),
            shape: Some(SoupShape::Disc),
            seed: Some(5),
            ..WorldOptions::default()
        };
        check_continues(&options, [3, 4]);
    }
}
