//! The logic gates of the catalogue, on every input.

use super::{named, on_plane};
use crate::engine::Edit;
use crate::life::{Cells, Orientation, Point, Size};

/// An input is 0 if an eater stands at its place. An output is 1 if gliders pass its own.
fn check(id: &str, inputs: &[[i64; 2]], outputs: &[[i64; 2]], expected: impl Fn(u32) -> u32) {
    for bits in 0..1 << inputs.len() {
        let mut world = on_plane(&named(id));
        for (_, &[x, y]) in inputs.iter().enumerate().filter(|(bit, _)| bits >> bit & 1 == 0) {
            let eater: Cells =
                named("eater-1").cells.iter().map(|(cell, _)| Orientation::CLOCKWISE.apply(cell)).collect();
            world.edit(&Edit::stamp(eater.moved(Point::new(x, y) - eater.bounds().unwrap().middle()))).unwrap();
        }
        world.run(1500).unwrap();
        let settled = world.read_all().unwrap();
        for _ in 0..30 {
            for (bit, &[x, y]) in outputs.iter().enumerate() {
                let passing = world.read(Size::square(9).centred().moved(Point::new(x, y))).unwrap().population();
                assert_eq!(u32::from(passing > 0), expected(bits) >> bit & 1, "{id}, input {bits:02b}, output {bit}");
            }
            world.run(1).unwrap();
        }
        assert!(world.read_all().unwrap() == settled, "{id} leaks on {bits:02b}");
    }
}

#[test]
fn not_and_and_the_half_adder_have_their_truth_tables() {
    check("not-circuit", &[[8, -13]], &[[21, 24]], |bits| 1 - bits);
    check("and-circuit", &[[-7, -29], [23, 1]], &[[-13, 36]], |bits| u32::from(bits == 0b11));
    check("half-adder", &[[-11, -85], [17, -55]], &[[-58, 96], [-62, 3]], u32::count_ones);
}
