//! How the cells of a rule are stored.

/// How a rule's cells are laid out in memory, on the CPU and on the GPU alike.
///
/// Code that depends on the layout asks this type, and does not work it out from the number of states.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CellFormat {
    /// A cell is a state from 0 to 255. Its bits are spread over this many planes, from 1 to 8: plane p holds bit p of
    /// every cell's state. [`super::Cells`] and the leaves of a [`super::tree::Tree`] have this layout.
    BitPlanes(u32),
}

impl CellFormat {
    /// The fewest bit planes that tell `states` states apart. `states` is from 2 to 256.
    pub fn for_states(states: u16) -> Self {
        Self::BitPlanes(u32::from(states - 1).ilog2() + 1)
    }

    /// The number of bit planes, which is the number of bits that one cell takes.
    pub fn planes(self) -> u32 {
        match self {
            Self::BitPlanes(planes) => planes,
        }
    }
}
