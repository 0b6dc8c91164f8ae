//! The neighbourhoods that fit in a 3×3 block.

use super::TruthTable;
use crate::life::Lattice;

/// Which cells of the 3×3 block are the neighbours of its centre.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Neighbourhood {
    Moore,
    /// A square grid sheared into hexagons: north-east and south-west don't count.
    Hexagonal,
    VonNeumann,
}

impl Neighbourhood {
    /// The neighbours, as bits of a [`TruthTable`] index.
    pub fn mask(self) -> usize {
        match self {
            Self::Moore => 0b111_101_111,
            Self::Hexagonal => 0b110_101_011,
            Self::VonNeumann => 0b010_101_010,
        }
    }

    pub fn lattice(self) -> Lattice {
        match self {
            Self::Moore | Self::VonNeumann => Lattice::Square,
            Self::Hexagonal => Lattice::Hexagonal,
        }
    }

    pub fn size(self) -> u32 {
        self.mask().count_ones()
    }

    pub fn count(self, block: usize) -> u32 {
        (block & self.mask()).count_ones()
    }

    pub(super) fn suffix(self) -> &'static str {
        match self {
            Self::Moore => "",
            Self::Hexagonal => "H",
            Self::VonNeumann => "V",
        }
    }

    /// A MAP rule indexes its bits by the cells that count, packed together.
    pub(super) fn map_index(self, block: usize) -> usize {
        let used = (0..9).rev().filter(|bit| (self.mask() | TruthTable::CENTRE) >> bit & 1 == 1);
        used.fold(0, |index, bit| index << 1 | block >> bit & 1)
    }
}
