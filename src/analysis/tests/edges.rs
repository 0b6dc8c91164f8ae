//! The census beside walls and across joined edges, against the reference stepper.

use super::{life_on, named};
use crate::analysis::{Census, Presence, Sighting, Surface};
use crate::job::Progress;
use crate::life::{BoundedGrid, Cells, Density, Orientation, Point, Rect, Rule, Soup, Topology, reference};
use crate::pattern::catalogue::Kind;

const SMALL_GRIDS: [&str; 12] = [
    "P16,13",
    "T16,13",
    "T5,6",
    "T16+5,13",
    "T16,13-2",
    "K16*,13",
    "K16*+1,13",
    "K15,12*",
    "K15,12*+1",
    "C16,13",
    "S14",
    "S5",
];
const TUBES: [&str; 4] = ["T0,7", "T6,0", "P0,9", "P8,0"];

fn topology(suffix: &str) -> Topology {
    let bounds = BoundedGrid::parse(suffix).unwrap().unwrap();
    Topology::new(bounds.edges, bounds.size.centred())
}

fn step(cells: &Cells, rule: &Rule, topology: Topology) -> Cells {
    let around_cells = topology.across_tube(cells.bounds().unwrap_or_default().grown(1));
    let area = topology.grid().unwrap_or(around_cells);
    reference::step(cells, rule, topology.edges(), area, 0)
}

fn run(cells: &Cells, rule: &Rule, topology: Topology, generations: usize) -> Cells {
    (0..generations).fold(cells.clone(), |cells, _| step(&cells, rule, topology))
}

fn census(cells: &Cells, rule: &Rule, topology: Topology) -> Census {
    Census::of_cells(cells, topology, rule, &Progress::default()).unwrap()
}

fn codes(cells: &Cells, suffix: &str) -> (Vec<String>, u64) {
    let census = census(cells, &Rule::life(), topology(suffix));
    let each = census.tallies.iter().flat_map(|tally| vec![tally.object.apgcode.clone(); tally.count as usize]);
    (each.collect(), census.other)
}

/// Every object, alone in the world, must come back after its period and no sooner. Returns all their cells.
fn check_objects(census: &Census, rule: &Rule, topology: Topology, what: &str) -> Cells {
    let mut all = Cells::default();
    for tally in &census.tallies {
        for place in &tally.places {
            let setup = crate::engine::Setup { rule: *rule, ..life_on(topology) };
            let (object, sighting) = (&tally.object, Sighting::new(&tally.object, place, &setup));
            let foreseen = |generation| Cells::from_iter(sighting.surface.cells_at(&sighting.cells_at(generation)));
            let (start, mut cells) = (foreseen(0), foreseen(0));
            for generation in 1..=object.period {
                cells = step(&cells, rule, topology);
                let is_back = generation == object.period && object.kind != Kind::Spaceship;
                assert!(cells == foreseen(generation as u64), "{what}: {} at {place:?}", object.apgcode);
                assert_eq!(cells == start, is_back, "{what}: {} at {place:?}", object.apgcode);
            }
            all.merge(&start, Point::default());
        }
    }
    all
}

#[test]
fn what_is_counted_repeats_and_what_has_settled_is_all_counted() {
    let (mut settled, mut held) = (0, 0);
    // Mazes settle against the edges, and a hexagonal rule changes when it is mirrored.
    for (spelling, seeds) in [("B3/S23", 0..4), ("B3/S1234", 4..5), ("B2/S34H", 5..6), ("B3/S123H", 6..7)] {
        let rule: Rule = spelling.parse().unwrap();
        for (suffix, seed) in SMALL_GRIDS.iter().chain(&TUBES).flat_map(|it| seeds.clone().map(move |seed| (it, seed)))
        {
            let (topology, what) = (topology(suffix), format!("{spelling}:{suffix}, seed {seed}"));
            let area = topology.grid().unwrap_or(topology.across_tube(Rect::new(0, 0, 14, 14)));
            let mut cells = reference::soup(Soup::even(Density::from_share(0.3), seed), area);
            for generations in [4, 36] {
                cells = run(&cells, &rule, topology, generations);
                let census = census(&cells, &rule, topology);
                let counted = check_objects(&census, &rule, topology, &what);
                assert!(counted.iter().all(|(cell, _)| cells.get(cell) == 1), "{what}");
                if cells.population() > 0 && run(&cells, &rule, topology, 6) == cells {
                    assert!(census.other == 0 && counted == cells, "{what}");
                    settled += 1;
                    held += census.tallies.iter().filter(|tally| tally.object.needs_edge()).count();
                }
            }
        }
    }
    assert!(settled > 30 && held > 5, "the soups test too little: {settled} settled, {held} held by an edge");
}

#[test]
fn a_wall_kills_a_blinker_and_holds_a_table() {
    let along_top = |cells: &[(i64, i64)]| cells.iter().map(|(x, y)| Point::new(*x, y - 5)).collect::<Cells>();
    for suffix in ["P20,10", "P0,10"] {
        assert_eq!(codes(&along_top(&[(0, 0), (1, 0), (2, 0)]), suffix), (vec![], 1));
        assert_eq!(codes(&along_top(&[(0, 1), (1, 1), (2, 1)]), suffix), (vec!["xp2_7".into()], 0));
        let table = along_top(&[(0, 0), (1, 0), (2, 0), (3, 0), (0, 1), (3, 1)]);
        assert_eq!(codes(&table, suffix), (vec!["xs6_9f_edge".into()], 0));
    }
}

#[test]
fn a_gun_that_a_wall_breaks_is_no_growth() {
    let gun = named("gosper-glider-gun").cells.normalised();
    for (room_below, grows) in [(100, true), (0, false)] {
        let walls = Topology::Walls(Rect::new(-100, -100, 300, 100 + gun.bounds().unwrap().height + room_below));
        assert_eq!(census(&gun, &Rule::life(), walls).growth.is_some(), grows);
    }
}

/// The spaceship is flown over the edges by the reference stepper, so nothing here says where it comes in.
#[test]
fn a_spaceship_is_counted_and_followed_across_every_joined_edge() {
    for suffix in ["T30+7,24", "T30,24-5", "K30*,24", "K30*+1,24", "K30,24*", "C30,24", "S28"] {
        for turn in [Orientation::FLIP_ACROSS, Orientation::FLIP_DOWN, Orientation::CLOCKWISE] {
            let (topology, surface) = (topology(suffix), Surface::of(topology(suffix)));
            let setup = life_on(topology);
            let mut cells: Cells =
                named("lwss").cells.iter().map(|(cell, _)| turn.apply(cell) + Point::new(3, 2)).collect();
            let first = Sighting::at(Point::new(3, 2), &cells, &setup).unwrap();
            for generation in 0..48 {
                let what = format!("{suffix} in generation {generation}");
                assert_eq!(codes(&cells, suffix), (vec!["xq4_6frc".into()], 0), "{what}");
                let read = cells.clipped(surface.area_to_read(first.area_at(generation).grown(1)));
                assert_eq!(first.presence_among(generation, read), Presence::Clear, "{what}");
                let [x, y] = first.centre_at(generation).map(|at| at.floor() as i64);
                let pointed = Sighting::at(Point::new(x, y), &cells, &setup).expect(&what);
                assert!(topology.grid().unwrap().grown(1).contains(Point::new(x, y)), "{what}");
                assert!(pointed.area_at(0).grown(2).contains(Point::new(x, y)), "{what}");
                cells = step(&cells, &Rule::life(), topology);
            }
        }
    }
}
