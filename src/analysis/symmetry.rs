//! The ways in which an object can be turned or mirrored and still run the same.

use super::board::Law;
use crate::life::{Neighbourhood, Orientation, Point};

#[derive(Clone, Copy)]
pub enum Symmetry {
    Square(Orientation),
    Hexagon { sixths: u8, is_mirrored: bool },
}

impl Symmetry {
    /// Those that leave a rule unchanged.
    pub fn all_of(law: &Law) -> Vec<Self> {
        if law.neighbourhood != Neighbourhood::Hexagonal {
            return Orientation::all().filter(|it| law.table.is_symmetric_under(*it)).map(Self::Square).collect();
        }
        let all = (0..6).flat_map(|sixths| [false, true].map(|is_mirrored| Self::Hexagon { sixths, is_mirrored }));
        all.filter(|symmetry| symmetry.keeps(law)).collect()
    }

    pub fn apply(self, cell: Point) -> Point {
        match self {
            Self::Square(orientation) => orientation.apply(cell),
            Self::Hexagon { sixths, is_mirrored } => {
                let first = if is_mirrored { Orientation::FLIP_ACROSS.apply_hexagonal(cell) } else { cell };
                (0..sixths).fold(first, |cell, _| Orientation::CLOCKWISE.apply_hexagonal(cell))
            }
        }
    }

    fn keeps(self, law: &Law) -> bool {
        let counted: Vec<Point> = law.neighbours().chain([Point::default()]).collect();
        (0..512).all(|block: usize| {
            let live = counted.iter().filter(|offset| block & Law::bit_of(**offset) != 0);
            law.table.get(block) == law.table.get(live.map(|offset| Law::bit_of(self.apply(*offset))).sum())
        })
    }
}
