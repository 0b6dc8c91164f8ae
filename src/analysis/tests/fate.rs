use super::{named, on_plane};
use crate::analysis::{FateKind, find_fate};
use crate::engine::Edit;
use crate::engine::World;
use crate::engine::tests::{empty_world, soup_world};
use crate::gpu::tests::gpu;
use crate::life::{Edges, Point, Rule, Size};

fn fate_of(world: &mut World, most: u64) -> (FateKind, Option<u64>, Option<u64>) {
    let fate = find_fate(world, most, &mut |_| true).unwrap();
    (fate.kind, fate.since, fate.period)
}

#[test]
fn the_classics_meet_their_published_fates() {
    for (id, kind, since, period) in [
        ("diehard", FateKind::Extinct, 130, None),
        ("r-pentomino", FateKind::Settled, 1103, Some(1)),
        ("acorn", FateKind::Settled, 5206, Some(1)),
        ("pentadecathlon", FateKind::Oscillator, 0, Some(15)),
        ("blinker", FateKind::Oscillator, 0, Some(2)),
        ("t-tetromino", FateKind::Oscillator, 9, Some(2)),
        ("stairstep-hexomino", FateKind::Still, 63, Some(1)),
        ("glider", FateKind::Spaceship, 0, Some(4)),
        ("gosper-glider-gun", FateKind::Growing, 0, Some(30)),
    ] {
        assert_eq!(fate_of(&mut on_plane(&named(id)), 10_000), (kind, Some(since), period), "{id}");
    }
    assert_eq!(fate_of(&mut on_plane(&named("puffer-train")), 2000).0, FateKind::Growing);
    assert_eq!(fate_of(&mut on_plane(&named("r-pentomino")), 600).0, FateKind::Undecided);
}

#[test]
fn a_glider_is_a_spaceship_over_a_seam_but_not_between_walls() {
    let glider = named("glider").cells;
    for corner in 0..8 {
        let mut world = empty_world(&gpu(), Rule::life(), Edges::Wrap, Size::square(8));
        let cells = glider.moved(Point::new(corner, 0));
        world.edit(&Edit::stamp(cells.clone())).unwrap();
        let fate = find_fate(&mut world, 100, &mut |_| true).unwrap();
        assert_eq!((fate.kind, fate.period, fate.dx, fate.dy), (FateKind::Spaceship, Some(4), Some(1), Some(1)));
    }
    let mut world = empty_world(&gpu(), Rule::life(), Edges::Dead, Size::square(400));
    world.edit(&Edit::stamp(glider.clone())).unwrap();
    assert_eq!(fate_of(&mut world, 2000).0, FateKind::Still);
}

#[test]
fn a_crowded_soup_settles_at_the_generation_that_a_plain_count_gives() {
    let soup = || soup_world(&gpu(), Rule::life(), Edges::Wrap, Size::square(160), 5);
    let (kind, since, period) = fate_of(&mut soup(), 30_000);
    assert_eq!(kind, FateKind::Oscillator);
    let cells_at = |generation: u64| {
        let mut world = soup();
        world.run(generation).unwrap();
        world.read_all().unwrap()
    };
    let (since, period) = (since.unwrap(), period.unwrap());
    assert!(cells_at(since) == cells_at(since + period) && cells_at(since - 1) != cells_at(since - 1 + period));
}

#[test]
fn a_spaceship_along_an_endless_strip_meets_no_wall() {
    let strip = Edges::Tube { is_wide: true, wraps: false };
    let mut world = empty_world(&gpu(), Rule::life(), strip, Size::new(32, 20));
    world.edit(&Edit::stamp(named("lwss").cells)).unwrap();
    assert_eq!(fate_of(&mut world, 300), (FateKind::Spaceship, Some(0), Some(4)));
}
