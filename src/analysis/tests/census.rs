use std::collections::BTreeMap;

use super::named;
use crate::analysis::{Census, object_at};
use crate::engine::Edit;
use crate::engine::tests::empty_world;
use crate::gpu::tests::gpu;
use crate::job::Progress;
use crate::life::{Cells, Density, Edges, Orientation, Point, Rect, Rule, Size, Soup, reference};

fn counts(cells: &Cells, torus: Option<Rect>) -> (BTreeMap<String, u64>, u64) {
    let census = Census::of_cells(cells, torus, &Rule::life(), &Progress::default()).unwrap();
    (census.tallies.iter().map(|tally| (tally.object.apgcode.clone(), tally.count)).collect(), census.other)
}

#[test]
fn planted_objects_are_counted_exactly_in_every_phase_and_across_the_seam() {
    let kinds = [
        ("block", "xs4_33"),
        ("beehive", "xs6_696"),
        ("loaf", "xs7_2596"),
        ("aircraft-carrier", "xs6_39c"),
        ("ship-tie", "xs12_g8o653z11"),
        ("blinker", "xp2_7"),
        ("toad", "xp2_7e"),
        ("beacon", "xp2_318c"),
        ("pulsar", "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401"),
        ("pentadecathlon", "xp15_4r4z4r4"),
        ("glider", "xq4_153"),
        ("lwss", "xq4_6frc"),
        ("hwss", "xq4_27deee6"),
    ];
    let torus = Rect::new(0, 0, 30 * 15, 30 * kinds.len() as i64);
    let mut field = Cells::default();
    for (row, (id, _)) in kinds.iter().enumerate() {
        for (phase, turn) in Orientation::all().cycle().take(15).enumerate() {
            let cells = reference::run(&named(id).cells, &Rule::life(), Edges::Open, torus, phase as u64);
            cells.iter().for_each(|(cell, _)| {
                field.set(torus.wrap(turn.apply(cell) + Point::new(30 * phase as i64, 30 * row as i64)), 1)
            });
        }
    }
    assert_eq!(counts(&field, Some(torus)), (kinds.map(|(_, code)| (code.into(), 15)).into(), 0));
}

#[test]
fn objects_that_only_stand_close_count_apart() {
    for (id, code, count) in [("bi-block", "xs4_33", 2), ("traffic-light", "xp2_7", 4), ("honey-farm", "xs6_696", 4)] {
        assert_eq!(counts(&named(id).cells, None), ([(code.into(), count)].into(), 0));
    }
    assert_eq!(counts(&named("r-pentomino").cells, None).1, 1);
    assert_eq!(object_at(&named("pulsar").cells, &Rule::life(), Point::default()).unwrap().0.name, Some("Pulsar"));
}

#[test]
fn old_soup_has_the_published_ash_density_and_census() {
    let size = Size::square(2048);
    let mut world = empty_world(&gpu(), Rule::life(), Edges::Wrap, size);
    world.edit(&Edit::Fill(size.centred(), Soup::even(Density::HALF, 1))).unwrap();
    world.run(30_000).unwrap();
    let cells = world.read_all().unwrap();
    assert!((cells.population() as f64 / size.area() as f64 - 0.0287).abs() <= 0.0008);
    let census = Census::of_cells(&cells, Some(size.centred()), &Rule::life(), &Progress::default()).unwrap();
    let mut leaders: Vec<&str> = census.tallies[..3].iter().map(|tally| tally.object.label()).collect();
    leaders.sort_unstable();
    assert_eq!((leaders, census.other), (vec!["Beehive", "Blinker", "Block"], 0));
}
