//! The compute kernels of three dimensions, and their source.

use super::shader::{assemble, wgsl};
use crate::life::{CubicNeighbourhood, CubicRule, Space, Symmetry};

/// A compute shader for three dimensions, with its constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SolidKernel {
    /// An invocation steps a tile of blocks across, blocks down and layers.
    Step {
        rule: CubicRule,
        space: Space,
        tile: [u32; 3],
    },
    Fill {
        sides: [u32; 3],
        symmetry: Symmetry,
        is_ball: bool,
    },
    Count {
        sides: [u32; 3],
        planes: u32,
    },
    Bricks {
        planes: u32,
    },
    Coarsen,
    Spread {
        axis: u32,
    },
}

fn size_constants([width, height, depth]: [u32; 3]) -> [(&'static str, u32); 3] {
    [("WIDTH", width), ("HEIGHT", height), ("DEPTH", depth)]
}

fn step_source(rule: CubicRule, space: Space, [across, down, layers]: [u32; 3]) -> String {
    // If the middle cell is counted too, the three layers of the neighbourhood are alike, and can share their sums.
    let counts_middle = rule.neighbourhood == CubicNeighbourhood::All;
    let is_counted = |offset: [i64; 3]| counts_middle || rule.neighbourhood.has(offset);
    let mask = |z: i64| (0..9).map(|bit| u32::from(is_counted([bit % 3 - 1, bit / 3 - 1, z])) << bit).sum();
    let constants = [
        ("ACROSS", across),
        ("DOWN", down),
        ("LAYERS", layers),
        ("ACROSS_WITH_HALO", across + 2),
        ("DOWN_WITH_HALO", down + 2),
        ("WRAPS", space.wraps.into()),
        ("STATES", rule.states.into()),
        ("PLANES", u32::from(rule.states - 1).ilog2() + 1),
        ("BELOW", mask(-1)),
        ("LEVEL", mask(0)),
        ("ABOVE", mask(1)),
        ("BIRTH", rule.birth),
        ("SURVIVAL", rule.survival << u32::from(counts_middle)),
    ];
    let constants = [&size_constants(space.sides)[..], &constants].concat();
    assemble(&constants, &[wgsl!("engine/ageing"), wgsl!("engine/space/space"), wgsl!("engine/space/space_step")])
}

impl SolidKernel {
    pub fn source(self) -> String {
        match self {
            Self::Step { rule, space, tile } => step_source(rule, space, tile),
            Self::Fill { sides, symmetry, is_ball } => {
                let form = [("SYMMETRY", symmetry as u32), ("BALL", is_ball.into())];
                assemble(
                    &[&size_constants(sides)[..], &form].concat(),
                    &[wgsl!("engine/space/space"), wgsl!("engine/space/space_fill")],
                )
            }
            Self::Count { sides, planes } => {
                let constants = [&size_constants(sides)[..], &[("PLANES", planes)]].concat();
                assemble(&constants, &[wgsl!("engine/space/space"), wgsl!("engine/space/space_count")])
            }
            Self::Bricks { planes } => assemble(&[("PLANES", planes)], &[wgsl!("picture/solid/bricks")]),
            Self::Coarsen => assemble(&[], &[wgsl!("picture/solid/haze"), wgsl!("picture/solid/haze_coarsen")]),
            Self::Spread { axis } => {
                assemble(&[("AXIS", axis)], &[wgsl!("picture/solid/haze"), wgsl!("picture/solid/haze_spread")])
            }
        }
    }
}
