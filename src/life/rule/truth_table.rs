//! A two-state rule as its truth table.

use crate::life::{Orientation, Point};

/// The next state for each 3×3 block, indexed with these bits, as in a MAP rule:
///
/// ```text
/// 8 7 6
/// 5 4 3
/// 2 1 0
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TruthTable([u64; 8]);

impl TruthTable {
    pub const CENTRE: usize = 1 << 4;
    pub const FULL: usize = 511;

    pub fn from_fn(next: impl Fn(usize) -> bool) -> Self {
        Self(std::array::from_fn(|word| (0..64).fold(0, |bits, bit| bits | u64::from(next(word * 64 + bit)) << bit)))
    }

    pub fn get(&self, block: usize) -> bool {
        self.0[block / 64] >> (block % 64) & 1 == 1
    }

    /// The index bit of the cell at `offset` from the centre.
    pub fn bit(offset: Point) -> usize {
        1 << (4 - 3 * offset.y - offset.x)
    }

    pub fn turn(block: usize, orientation: Orientation) -> usize {
        let offsets = (0..9).map(|index| Point::new(index % 3 - 1, index / 3 - 1));
        offsets.filter(|at| block & Self::bit(*at) != 0).map(|at| Self::bit(orientation.apply(at))).sum()
    }

    pub fn is_symmetric_under(&self, orientation: Orientation) -> bool {
        (0..=Self::FULL).all(|block| self.get(block) == self.get(Self::turn(block, orientation)))
    }

    /// The rule for stored cells, which under B0 mean "differs from the background".
    pub fn stored(&self, generation: u64) -> Self {
        match (self.get(0), self.get(Self::FULL)) {
            (false, _) => *self,
            (true, true) => Self::from_fn(|block| !self.get(block ^ Self::FULL)),
            (true, false) if generation.is_multiple_of(2) => Self::from_fn(|block| !self.get(block)),
            (true, false) => Self::from_fn(|block| self.get(block ^ Self::FULL)),
        }
    }

    /// An even elementary rule as Golly runs it in two dimensions: live cells stay, dead ones look at the row above.
    pub fn elementary(number: u8) -> Self {
        Self::from_fn(|block| block & Self::CENTRE != 0 || number >> (block >> 6) & 1 == 1)
    }
}
