//! Heat: a record of where a world's cells are changing, and where they have been.
//!
//! It is kept as one word for each spot, which is a square of 8×8 cells. `spot.wgsl` says what the fields mean.

/// Cells are compared a multiple of this many generations apart. Objects of period 1, 2 and 3 then count as settled,
/// and those are nearly all of a soup's ash.
pub const PERIOD: u64 = 6;

/// No heat lasts longer than this many generations.
pub const MEMORY: u64 = 9000;

/// A spot's side is 2 to this power.
pub const SPOT_LEVEL: u32 = 3;
pub const SPOT: i64 = 1 << SPOT_LEVEL;

/// The bits of a spot's word that hold one value from 0 to 1. A test checks these against `spot.wgsl`.
#[derive(Clone, Copy)]
pub struct BitField {
    pub shift: u32,
    /// The whole number that stands for 1.
    pub most: u32,
}

pub const FLAME: BitField = BitField { shift: 11, most: 7 };
pub const FIRE: BitField = BitField { shift: 14, most: 511 };
pub const AFTERGLOW: BitField = BitField { shift: 23, most: 511 };

impl BitField {
    pub fn rounded_down(self, value: f32) -> u32 {
        ((self.most as f32 * value) as u32) << self.shift
    }

    pub fn rounded_up(self, value: f32) -> u32 {
        ((self.most as f32 * value).ceil() as u32) << self.shift
    }
}
