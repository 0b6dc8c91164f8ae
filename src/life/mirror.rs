//! Symmetric drawing: each cell that is drawn is repeated around a centre.

use super::{Orientation, Point, Rect, Symmetry};

/// A symmetry with its centre, which is the middle of a cell, of a cell's side, or a corner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mirror {
    pub symmetry: Symmetry,
    /// The cell that holds the centre, or has it at its top left corner.
    cell: Point,
    /// 1 on an axis where the centre is in the middle of that cell.
    halves: Point,
}

impl Mirror {
    pub fn about(area: Rect, symmetry: Symmetry) -> Self {
        // A quarter turn needs the middle of a cell, or a corner.
        let has_quarter_turn = matches!(symmetry, Symmetry::C4 | Symmetry::D8);
        let halves = Point::new(area.width % 2, if has_quarter_turn { area.width } else { area.height } % 2);
        Self { symmetry, cell: area.middle(), halves }
    }

    pub fn centre(self) -> [f64; 2] {
        [self.cell.x as f64 + self.halves.x as f64 / 2.0, self.cell.y as f64 + self.halves.y as f64 / 2.0]
    }

    /// The cells that the symmetry maps `cell` to, including itself.
    pub fn images(self, cell: Point) -> impl Iterator<Item = Point> {
        // A bit for each of `Orientation::all`.
        let kept: u8 = [0b1, 0b1001, 0b110_1001, 0b11, 0b1111, 0xff][self.symmetry as usize];
        let (offset, odd) = (cell - self.cell, Point::new(1, 1) - self.halves);
        Orientation::all().enumerate().filter(move |(bit, _)| kept >> bit & 1 == 1).map(move |(_, turn)| {
            let carry = turn.apply(odd) - odd;
            self.cell + turn.apply(offset) + Point::new(carry.x / 2, carry.y / 2)
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn the_corner_of_a_square_goes_to_its_other_corners() {
        for side in [4, 5] {
            let (square, far) = (Rect::new(-7, 3, side, side), side - 1);
            let images = |symmetry| -> BTreeSet<_> {
                let images = Mirror::about(square, symmetry).images(square.corner());
                images.map(|cell| (cell.x - square.x, cell.y - square.y)).collect()
            };
            assert_eq!(images(Symmetry::C2), [(0, 0), (far, far)].into());
            assert_eq!(images(Symmetry::D2), [(0, 0), (far, 0)].into());
            for symmetry in [Symmetry::C4, Symmetry::D4, Symmetry::D8] {
                assert_eq!(images(symmetry), [(0, 0), (far, 0), (0, far), (far, far)].into());
            }
        }
    }
}
