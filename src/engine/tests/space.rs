//! Three dimensions, against a plain stepper.

use std::collections::BTreeMap;

use crate::document::Recipe;
use crate::engine::{Edit, World};
use crate::gpu::tests::gpu;
use crate::gpu::{Gpu, Profile};
use crate::job::Progress;
use crate::life::*;
use crate::pattern::catalogue::{self, Kind};
use crate::pattern::{Source, WorldOptions};

type States = BTreeMap<[i64; 3], u8>;

fn states(world: &World) -> States {
    world.read_all().unwrap().iter().map(|(cell, state)| (in_space(cell), state)).collect()
}

fn soup_world(gpu: &Gpu, rule: Rule, Space { sides, wraps }: Space, options: WorldOptions) -> World {
    let options = WorldOptions {
        rule: Some(RuleSpec { rule, bounds: None }),
        size: Some(Size::new(sides[0], sides[1])),
        depth: Some(sides[2]),
        edges: Some(if wraps { Edges::Wrap } else { Edges::Dead }),
        seed: Some(5),
        density: Some(Density::from_share(0.3)),
        ..options
    };
    Recipe::resolve(&options, Size::square(1), &Progress::default()).unwrap().build(gpu).unwrap()
}

#[test]
fn random_rules_on_awkward_sizes_match_a_plain_stepper() {
    let mut random = fastrand::Rng::with_seed(3);
    let sizes = [
        [1, 1, 1],
        [33, 5, 2],
        [64, 16, 35],
        [2, 19, 7],
        [97, 18, 3],
        [31, 1, 40],
        [70, 23, 11],
        [32, 4, 1],
        [65, 9, 34],
        [5, 6, 7],
        // Its texture has the shape of a cube map.
        [20, 30, 6],
    ];
    let touches = [
        (CubicNeighbourhood::All, 26),
        (CubicNeighbourhood::Faces, 6),
        (CubicNeighbourhood::Edges, 12),
        (CubicNeighbourhood::Corners, 8),
        (CubicNeighbourhood::Packed, 12),
    ];
    for (index, sides) in sizes.into_iter().enumerate() {
        let (neighbourhood, most) = touches[(index + 3) % 5];
        let [survival, birth] = [(); 2].map(|()| random.u32(..2 << most));
        let rule = CubicRule { survival, birth: birth & !1, states: [2, 2, 5, 2, 256, 4][index % 6], neighbourhood };
        let space = Space { sides, wraps: index % 3 != 1 };
        let mut gpu = gpu();
        if index % 4 == 0 {
            // A card's tile, and so little time that a generation takes several bands.
            gpu.profile = Profile { space_tile: Profile::DISCRETE.space_tile, least_band: 1, ..gpu.profile };
            gpu.profile.headless_slice = std::time::Duration::from_nanos(1);
        }
        let mut world = soup_world(&gpu, Rule::Cubic(rule), space, WorldOptions::default());
        let mut expected = world.read_all().unwrap();
        for generations in [1, 4] {
            world.run(generations).unwrap();
            expected = (0..generations).fold(expected, |cells, _| reference::step_in_space(&cells, rule, space));
            assert!(world.read_all().unwrap() == expected, "{rule} on {space:?}");
        }
        let summary = world.summary().unwrap();
        assert_eq!(summary.population, expected.population().into());
        assert_eq!(summary.space_extent.map(|space_extent| space_extent.cuboid), Cuboid::around(&expected));
    }
}

#[test]
fn bays_gliders_move_as_listed() {
    for (id, period, [dx, dy]) in
        [("bays-4555-glider", 4, [-1, 1]), ("bays-5766-glider", 4, [1, 1]), ("bays-6855-glider", 2, [-1, 1])]
    {
        let entry = catalogue::find(id).unwrap();
        assert_eq!((entry.kind, entry.period, entry.moves), (Kind::Spaceship, Some(period), Some([dx, dy])));
        let options = WorldOptions { source: Some(Source::Catalogue(id.into())), ..WorldOptions::default() };
        let mut world =
            Recipe::resolve(&options, Size::square(1), &Progress::default()).unwrap().build(&gpu()).unwrap();
        let start = world.read_all().unwrap();
        world.run(period).unwrap();
        assert!(world.read_all().unwrap() == start.moved(Point::new(dx, dy)), "{id}");
        world.run(period * u64::from(entry.side.unwrap() - 1)).unwrap();
        assert!(world.read_all().unwrap() == start, "{id} comes round the torus");
    }
}

#[test]
fn a_soup_is_the_flat_one_of_its_layers_and_keeps_its_symmetry() {
    let (rule, space) = ("3D4,5/5".parse().unwrap(), Space { sides: [37, 9, 11], wraps: true });
    let flat = soup_cells(Soup::even(Density::from_share(0.3), 5), Rect::new(0, 0, 37, 99), 2);
    let layered: States = flat.iter().map(|(cell, state)| ([cell.x, cell.y % 9, cell.y / 9], state)).collect();
    assert_eq!(states(&soup_world(&gpu(), rule, space, WorldOptions::default())), layered);

    type Map = fn([i64; 3]) -> [i64; 3];
    let moves: [(Symmetry, Map); 5] = [
        (Symmetry::C2, |[x, y, z]| [36 - x, 8 - y, z]),
        (Symmetry::C4, |[x, y, z]| [22 - y, x - 14, z]),
        (Symmetry::D2, |[x, y, z]| [36 - x, y, z]),
        (Symmetry::D4, |[x, y, z]| [x, 8 - y, 10 - z]),
        (Symmetry::D8, |[x, y, z]| [22 - y, z - 1, x - 13]),
    ];
    for (symmetry, moved) in moves {
        let cells = states(&soup_world(
            &gpu(),
            rule,
            space,
            WorldOptions { symmetry: Some(symmetry), ..WorldOptions::default() },
        ));
        assert!(cells.len() > 50 && cells.keys().all(|cell| cells.contains_key(&moved(*cell))), "{symmetry:?}");
    }
}

#[test]
fn edits_copies_and_snapshots_keep_every_cell() {
    let space = Space { sides: [40, 35, 6], wraps: true };
    let mut world = soup_world(&gpu(), "4/4/5/M".parse().unwrap(), space, WorldOptions::default());
    world.run(2).unwrap();
    let mut expected = states(&world);
    world.edit(&Edit::Fill(Rect::spanning(on_sheet([3, 2, 1]), on_sheet([35, 33, 1])), Soup::EMPTY)).unwrap();
    expected.retain(|[x, y, z], _| *z != 1 || !(3..=35).contains(x) || !(2..=33).contains(y));
    world
        .edit(&Edit::stamp(
            [[39, 34, 5], [40, 34, 5], [0, 35, 0]].map(|cell| (on_sheet(cell), 3)).into_iter().collect::<Cells>(),
        ))
        .unwrap();
    expected.insert([39, 34, 5], 3);
    assert_eq!(states(&world.duplicate().unwrap()), expected);
    assert_eq!(states(&world.snapshot()().unwrap().restore(&(&gpu()).into()).unwrap()), expected);

    world.edit(&Edit::Rule("3D4/4".parse().unwrap())).unwrap();
    expected.retain(|_, state| *state == 1);
    assert_eq!(states(&world), expected);
}
