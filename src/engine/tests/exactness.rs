use super::*;
use crate::life::{Cells, Form, LocalRule, Neighbourhood, Point, Rect, SoupShape, Symmetry, TruthTable, reference};

pub fn assert_exact(gpu: &Gpu, rule: Rule, edges: Edges, size: Size, generations: u64) {
    let mut world = soup_world(gpu, rule, edges, size, size.area());
    let expected = reference::run(&world.read_all().unwrap(), &rule, edges, size.centred(), generations);
    world.run(generations).unwrap();
    let context = format!("{rule} {edges:?} {size} after {generations} with {}", world.status().shape.unwrap());
    assert!(world.read_all().unwrap() == expected, "{context}");
    let summary = world.summary().unwrap();
    assert_eq!((summary.population, summary.bounds), (expected.population().into(), expected.bounds()), "{context}");
}

fn assert_exact_on_all_edges(gpu: &Gpu, rule: Rule, random: &mut fastrand::Rng, most_generations: u64) {
    let with_team = gpu.tuned_shape.map_or(gpu.clone(), |shape| teamed(&Shape { words: 2, ..shape }.to_string()));
    for edges in Edges::PLAIN {
        for gpu in [gpu, &with_team] {
            let size = Size::new(random.u32(1..140), random.u32(1..70));
            assert_exact(gpu, rule, edges, size, random.u64(1..=most_generations));
        }
    }
}

fn counting_rule(random: &mut fastrand::Rng, neighbourhood: Neighbourhood, states: u16) -> Rule {
    let birth = random.u16(..512) & if states > 2 { !1 } else { !0 };
    Rule::Local(LocalRule::totalistic(neighbourhood, birth, random.u16(..512), states))
}

#[test]
fn random_rules_on_awkward_sizes() {
    let mut random = fastrand::Rng::with_seed(3);
    let sides = [1, 2, 3, 31, 32, 33, 127, 129];
    for _ in 0..4 {
        let rule = counting_rule(&mut random, Neighbourhood::Moore, 2);
        let squares = sides.map(Size::square).into_iter();
        let thin = [(3000, 1), (2, 2000), (1000, 5), (33, 127)].map(|(width, height)| Size::new(width, height));
        for size in squares.chain(thin) {
            for gpu in [shaped("4,2,64,8"), teamed("4,2,64,8")] {
                assert_exact(&gpu, rule, Edges::Wrap, size, random.u64(1..14));
            }
        }
        assert_exact(&shaped("4,2,64,8"), rule, Edges::Wrap, Size::new(1000, 700), 5);
    }
}

#[test]
fn every_shape_is_exact() {
    let solo = ["2,1,32,1", "4,2,128,64", "6,3,128,64", "8,8,32,16", "16,1,96,256", "10,2,1024,32"].map(shaped);
    let teams = ["2,1,32,8", "8,2,128,32", "6,2,96,128", "16,1,64,8", "16,4,32,64", "4,4,256,32"].map(teamed);
    for gpu in solo.into_iter().chain(teams).chain([gpu()]) {
        for (edges, width) in [(Edges::Wrap, 1101), (Edges::Wrap, 5), (Edges::Dead, 1101)] {
            assert_exact(&gpu, Rule::life(), edges, Size::new(width, 70), 35);
        }
    }
}

#[test]
fn b0_hexagonal_and_von_neumann_rules() {
    let mut random = fastrand::Rng::with_seed(4);
    let random_rules =
        [Neighbourhood::Hexagonal, Neighbourhood::VonNeumann].map(|it| counting_rule(&mut random, it, 2));
    for rule in
        ["B03/S23", "B0123478/S01234678", "B013/S2V"].map(|it| it.parse().unwrap()).into_iter().chain(random_rules)
    {
        assert_exact_on_all_edges(&shaped("4,1,32,8"), rule, &mut random, 11);
    }
}

#[test]
fn hensel_and_arbitrary_rules() {
    let mut random = fastrand::Rng::with_seed(5);
    let table = TruthTable::from_fn(|block| fastrand::Rng::with_seed(block as u64).bool());
    let arbitrary = Rule::Local(LocalRule { table, neighbourhood: Neighbourhood::Moore, states: 2 });
    for rule in ["B2-a/S12".parse().unwrap(), "B2ik3-jq4w5y/S1e23-a4tz6c".parse().unwrap(), arbitrary] {
        assert_exact_on_all_edges(&shaped("2,1,32,8"), rule, &mut random, 7);
    }
}

#[test]
fn generations_rules() {
    let mut random = fastrand::Rng::with_seed(6);
    for states in [3, 4, 7, 21] {
        let rule = counting_rule(&mut random, Neighbourhood::Moore, states);
        assert_exact_on_all_edges(&shaped("4,1,32,8"), rule, &mut random, 30);
    }
    for rule in ["23/3/256", "1/2/255"] {
        assert_exact(&shaped("2,1,32,8"), rule.parse().unwrap(), Edges::Wrap, Size::new(40, 21), 300);
    }
}

#[test]
fn larger_than_life_rules() {
    let mut random = fastrand::Rng::with_seed(7);
    for rule in ["Bosco", "R3,C5,M0,S6..14,B8..11,NN", "R4,C0,M1,S20..40,B22..30,NC"] {
        assert_exact_on_all_edges(&gpu(), rule.parse().unwrap(), &mut random, 6);
    }
    for shape in ["3", "@9a01c7"] {
        let rule = format!("R2,C3,S1,3-4,6,B2,4,N{shape}");
        assert_exact(&gpu(), rule.parse().unwrap(), Edges::Wrap, Size::new(45, 37), 3);
    }
    assert_exact(&gpu(), "R12,C2,S100-125,140,B110-130,NB".parse().unwrap(), Edges::Dead, Size::new(70, 90), 2);
    for (rule, generations) in
        [("R50,C0,M1,S3000..4100,B4050..5000,NM", 2), ("R100,C0,M0,S7000..8080,B8060..9000,NN", 1)]
    {
        assert_exact(&gpu(), rule.parse().unwrap(), Edges::Wrap, Size::new(45, 140), generations);
    }
}

/// A rule that goes by scattered counts goes wrong if a count is out by any amount.
#[test]
fn larger_than_life_counts_exactly_at_many_ranges() {
    let mut random = fastrand::Rng::with_seed(8);
    let squares = [1, 2, 3, 4, 7, 8, 15, 16, 33].map(|range| (range, 'M'));
    for (range, letter) in squares.into_iter().chain([(1, 'N'), (1, '3'), (6, 'C'), (9, '*')]) {
        let Ok(Rule::Larger(plain)) = format!("R{range},C2,S1,B1,N{letter}").parse() else { panic!("{letter}") };
        let most = plain.cells() - 1;
        let mut scattered = || {
            let usual = most * 2 / 5;
            let likely = usual.saturating_sub(150).max(1)..most.min(usual + 150);
            let counts = likely.filter(|_| random.bool()).chain([most]);
            counts.map(|count| count.to_string()).collect::<Vec<_>>().join(",")
        };
        let rule: Rule = format!("R{range},C2,S{},B{},N{letter}", scattered(), scattered()).parse().unwrap();
        for size in [Size::new(1, 1), Size::new(3, 2), Size::new(64, 8), Size::new(random.u32(65..99), 37)] {
            assert_exact(&gpu(), rule, Edges::Wrap, size, 2);
        }
        if range % 2 == 0 {
            assert_exact(&gpu(), rule, Edges::Dead, Size::new(random.u32(65..99), 70), 2);
        }
    }
}

#[test]
fn the_widest_squares_count_every_cell() {
    for range in [90_u32, 500] {
        // The counts on this torus lie around the mean, so that a bound there parts them.
        let (size, cells) = (Size::new(3, 2), (2 * range + 1).pow(2));
        for sixths in 1..5 {
            let mean = cells * sixths / 6;
            let rule = format!("R{range},C0,M1,S{mean}..{cells},B1..{mean},NM");
            assert_exact(&gpu(), rule.parse().unwrap(), Edges::Wrap, size, 1);
        }
    }
}

#[test]
fn all_elementary_rules() {
    for number in 0..=255 {
        let (edges, width) = [(Edges::Wrap, 70), (Edges::Dead, 45), (Edges::Wrap, 7), (Edges::Open, 9)]
            [(number as usize / 2 + number as usize / 32) % 4];
        let area = Rect::new(0, 0, width, 50);
        let setup = Setup {
            rule: Rule::Elementary(number),
            topology: Topology::new(edges, area),
            generation: 0,
            newest_row: Some(0),
        };
        let mut world = new_world(&gpu(), setup, area, EngineChoice::Gpu).unwrap();
        world.edit(&Edit::Fill(Rect { height: 1, ..area }, Soup::even(Density::HALF, number.into()))).unwrap();
        let start = world.read_all().unwrap();
        world.run(3).unwrap();
        world.run(42).unwrap();

        let margin = if edges == Edges::Open { 100 } else { 0 };
        let first = (-margin..width + margin).map(|x| start.get(Point::new(x, 0)) == 1).collect();
        let rows = reference::elementary_rows(number, first, edges != Edges::Dead, 45);
        let stored =
            |at: &Point| rows[at.y as usize][(at.x + margin) as usize] != (margin > 0 && rows[at.y as usize][0]);
        let expected: Cells = Rect::new(-margin, 0, width + 2 * margin, 46).points().filter(stored).collect();
        assert!(world.read_all().unwrap() == expected, "W{number} {edges:?}");
    }
}

#[test]
fn a_seed_gives_the_same_soup_for_ever() {
    let area = Size::new(100, 37).centred();
    for (share, seed) in [(0.5, 7), (0.375, u64::MAX), (0.013, 1 << 40), (1.0, 1), (0.0, 1)] {
        let soup = Soup::even(Density::from_share(share), seed);
        for edges in Edges::PLAIN {
            let mut world = empty_world(&gpu(), Rule::life(), edges, area.size());
            world.edit(&Edit::Fill(area, soup)).unwrap();
            assert!(world.read_all().unwrap() == reference::soup(soup, area), "{share} {edges:?}");
        }
    }
    let first_row = |share: f64| {
        let cells = reference::soup(Soup::even(Density::from_share(share), 7), Rect::new(0, 0, 64, 1));
        cells.iter().map(|(at, _)| 1_u64 << at.x).sum::<u64>()
    };
    assert_eq!(
        [first_row(0.5), first_row(0.3)],
        [15845174951363527853, 9242879617831846028],
        "released soups must not change"
    );
}

#[test]
fn shaped_and_symmetric_soups_follow_their_formulas_for_ever() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut populations = Vec::new();
    for shape in SoupShape::ALL {
        for (index, symmetry) in Symmetry::ALL.into_iter().enumerate() {
            let soup = Soup {
                form: Form { shape, symmetry },
                ..Soup::even(Density::from_share(random.f64()), random.u64(..))
            };
            let area = Size::new(random.u32(1..330), random.u32(1..200)).centred();
            let mut world = empty_world(&gpu(), Rule::life(), Edges::PLAIN[index % 3], area.size());
            world.edit(&Edit::Fill(area, soup)).unwrap();
            assert!(world.read_all().unwrap() == reference::soup(soup, area), "{soup:?} {area:?}");
        }
        let soup = Soup { form: Form { shape, symmetry: Symmetry::C1 }, ..Soup::even(Density::HALF, 7) };
        populations.push(reference::soup(soup, Rect::new(0, 0, 640, 360)).population());
    }
    assert_eq!(populations, [115054, 19692, 38916, 115271], "released soups must not change");
}

#[test]
fn skipping_settled_tiles_changes_nothing() {
    let mut random = fastrand::Rng::with_seed(8);
    let cases = [
        ("Life", Edges::Wrap, 515, 322),
        ("Life", Edges::Dead, 500, 300),
        ("Life", Edges::Open, 300, 300),
        ("/2/3", Edges::Wrap, 512, 320),
        ("B017/S1", Edges::Wrap, 400, 400),
    ];
    let solo = cases.map(|case| (shaped("4,1,32,8"), case));
    let teams = cases.map(|(rule, edges, width, height)| (teamed("4,2,32,8"), (rule, edges, 2 * width, height)));
    for (gpu, (rule, edges, width, height)) in solo.into_iter().chain(teams) {
        let area = Size::new(width, height).centred();
        let mut worlds = [Skipping::Always, Skipping::Never].map(|skipping| {
            let mut world = empty_world(&gpu, rule.parse().unwrap(), edges, area.size());
            world.configure(Options { skipping, ..Options::default() });
            world
        });
        let mut skipped = false;
        for round in 0..14 {
            // The first patch lies over the corner, where the torus has its thin tiles.
            let corner = if round == 0 {
                Point::new(-9, -9)
            } else {
                Point::new(random.i64(0..area.width), random.i64(0..area.height))
            };
            let patch = Size::square(14).at(area.corner() + corner);
            let generations = if round % 3 == 2 { random.u64(1..4) } else { 4 * random.u64(2..60) };
            for world in &mut worlds {
                world.edit(&Edit::Fill(patch, Soup::even(Density::HALF, round))).unwrap();
                if round == 9 {
                    world.edit(&Edit::Rule("HighLife".parse().unwrap())).unwrap();
                }
                world.run(generations).unwrap();
            }
            let cells = worlds[1].read_all().unwrap();
            assert!(worlds[0].read_all().unwrap() == cells, "{rule} {edges:?} round {round}");
            assert_eq!(worlds[0].summary().unwrap().population, cells.population().into());
            skipped |= worlds[0].status().is_skipping;
        }
        assert!(skipped, "{rule} {edges:?} never skipped a tile");
    }
}

#[test]
fn larger_than_life_skips_what_is_empty_and_changes_nothing() {
    for (rule, patch) in [("Bosco", 50), ("R20,C0,M1,S600..1681,B700..1681,NM", 90)] {
        let area = Size::new(1501, 1030).centred();
        let [skipping, dense] = [Skipping::Always, Skipping::Never].map(|skipping| {
            let mut world = empty_world(&gpu(), rule.parse().unwrap(), Edges::Wrap, area.size());
            world.configure(Options { skipping, ..Options::default() });
            for corner in [area.corner() - Point::new(20, 20), Point::new(100, 3)] {
                world.edit(&Edit::Fill(Size::square(patch).at(corner), Soup::even(Density::HALF, 1))).unwrap();
                world.run(9).unwrap();
            }
            world
        });
        let cells = dense.read_all().unwrap();
        assert!(cells.population() > 0 && skipping.read_all().unwrap() == cells, "{rule}");
        assert!(skipping.status().cells_stepped < 0.5 * dense.status().cells_stepped, "{rule}");
    }
}

#[test]
fn a_dear_rule_on_a_card_starts_with_a_part_of_a_pass() {
    let mut card = gpu();
    card.profile = crate::gpu::Profile::of(wgpu::DeviceType::IntegratedGpu, None);
    card.profile.safe_operations /= 16;
    for (rule, is_whole) in [("Life", true), ("R70,C0,M0,S7000..8080,B8060..9000,NC", false)] {
        let mut world = empty_world(&card, rule.parse().unwrap(), Edges::Wrap, Size::square(512));
        assert_eq!(world.advance(1).unwrap() == 1, is_whole, "{rule}");
    }
}

#[test]
fn a_pass_split_into_bands_is_exact() {
    let mut gpu = shaped("4,1,32,1");
    gpu.profile.least_band = 4;
    gpu.profile.headless_slice = std::time::Duration::ZERO;
    let size = Size::new(700, 300);
    let [mut split, mut whole] =
        [gpu, shaped("4,1,32,1")].map(|gpu| empty_world(&gpu, Rule::life(), Edges::Wrap, size));
    for world in [&mut split, &mut whole] {
        world.edit(&Edit::Fill(Rect::new(300, 100, 150, 90), Soup::even(Density::HALF, 1))).unwrap();
    }
    let mut calls = 0;
    while split.generation() < 81 {
        split.advance(81 - split.generation()).unwrap();
        calls += 1;
    }
    whole.run(81).unwrap();
    assert!(calls > 81);
    assert!(split.read_all().unwrap() == whole.read_all().unwrap());
}

#[test]
fn edits_wrap_round_a_torus_and_grow_the_plane() {
    let cells: Cells = Rect::new(45, -30, 40, 9).points().filter(|at| (at.x + at.y) % 3 == 0).collect();
    let mut torus = empty_world(&gpu(), Rule::life(), Edges::Wrap, Size::new(101, 51));
    torus.edit(&Edit::stamp(cells.clone())).unwrap();
    let area = torus.status().extent;
    assert!(torus.read_all().unwrap() == cells.iter().map(|(at, _)| area.wrap(at)).collect());
    assert!(torus.read(cells.bounds().unwrap()).unwrap() == cells);

    torus.edit(&Edit::Edges(Edges::Open)).unwrap();
    let far = cells.moved(Point::new(3000, -2000));
    torus.edit(&Edit::stamp(far.clone())).unwrap();
    assert_eq!(torus.summary().unwrap().population, (2 * cells.population()).into());
    assert!(torus.read(far.bounds().unwrap()).unwrap() == far);
}

#[test]
fn the_open_plane_pauses_at_its_limit_and_keeps_the_world() {
    let gpu = gpu();
    let length = 32 * i64::from(gpu.max_texture_side()) - 500;
    let ends: Cells = [0, 1, length, length + 1].into_iter().map(|x| Point::new(x, 0)).collect();
    let mut world = empty_world(&gpu, "B1/S".parse().unwrap(), Edges::Open, Size::square(8));
    world.edit(&Edit::stamp(ends.clone())).unwrap();
    let error = world.run(5000).unwrap_err();
    assert!(matches!(error, crate::gpu::GpuError::PlaneFull { .. }), "{error}");
    assert!(world.generation() > 100 && world.summary().unwrap().population > 4);
}

#[test]
fn an_automaton_is_exact_from_its_soup_on_and_skips_what_is_quiet() {
    let mut random = fastrand::Rng::with_seed(8);
    for rule in ["WireWorld", "LifeSuper"] {
        assert_exact_on_all_edges(&gpu(), rule.parse().unwrap(), &mut random, 6);
    }
    let (rule, area) = ("WireWorld".parse().unwrap(), Size::new(901, 530).centred());
    let mut world = empty_world(&gpu(), rule, Edges::Wrap, area.size());
    world.configure(Options { skipping: Skipping::Always, ..Options::default() });
    let (patch, soup) = (
        Rect::new(-50, 3, 70, 70),
        Soup { form: Form { symmetry: Symmetry::C4, ..Form::default() }, ..Soup::even(Density::HALF, 1) },
    );
    world.edit(&Edit::Fill(patch, soup)).unwrap();
    world.run(30).unwrap();
    assert!(
        world.read_all().unwrap()
            == reference::run(&crate::life::soup_cells(soup, patch, 4), &rule, Edges::Open, area, 30)
    );
    assert!(world.status().cells_stepped < 0.2 * area.area() as f64);
}

#[test]
fn a_glued_grid_and_a_tube_carry_a_glider_round() {
    let glider: Cells = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].map(|(x, y)| Point::new(x, y)).into_iter().collect();
    let tube = Edges::Tube { is_wide: true, wraps: true };
    // Twice round a Klein bottle undoes its mirror.
    for (edges, generations, moved) in [(Edges::GLUED[0], 8 * 40, 0), (tube, 4 * 400, 400)] {
        let mut world = empty_world(&gpu(), Rule::life(), edges, Size::new(40, 20));
        world.edit(&Edit::stamp(glider.clone())).unwrap();
        world.run(generations).unwrap();
        assert!(world.read_all().unwrap() == glider.moved(Point::new(moved, 0)), "{edges:?}");
    }
}
