//! Every compute kernel, and its source.

use super::shader::{assemble, wgsl};
use super::shape::Shape;
use super::stages::advance_function;
use crate::life::{LargerRule, LocalRule, Reach, SoupShape, Symmetry};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kernel {
    /// Made by [`Kernel::step`].
    Step {
        rule: LocalRule,
        shape: Shape,
        parity: u32,
        walls: bool,
    },
    Larger {
        rule: LargerRule,
        workgroup: u32,
        walls: bool,
    },
    Elementary,
    Seam,
    Merge,
    Scatter,
    Fill(SoupShape),
    Mirror(Symmetry),
    Recast,
    Compare {
        planes: u32,
        workgroup: u32,
    },
    /// For a pass that reaches this many cells; with none, no further than a rim of `compare.wgsl`.
    Wake {
        far_reach: Option<u32>,
    },
    Tally {
        clears: bool,
        workgroup: u32,
    },
    Survey {
        planes: u32,
    },
    Heat {
        planes: u32,
        is_coarse: bool,
    },
    Summary {
        has_heat: bool,
    },
    FlashMeter,
    FlashArea,
}

fn state_constants(states: u16) -> [(&'static str, u32); 2] {
    [("STATES", states.into()), ("PLANES", u32::from(states - 1).ilog2() + 1)]
}

impl Kernel {
    pub fn step(rule: LocalRule, shape: Shape, parity: u32, walls: bool) -> Self {
        // The height of a strip is no part of the code.
        Self::Step { rule, shape: Shape { rows: 0, ..shape }, parity, walls }
    }

    pub fn source(&self) -> String {
        match *self {
            Self::Step { rule, shape, parity, walls } => {
                let states @ [_, (_, planes)] = state_constants(rule.states);
                let proportions = [
                    ("GENERATIONS", shape.generations),
                    ("SLOTS", shape.slots()),
                    ("TEAM", shape.team),
                    ("WORKGROUP", shape.workgroup),
                    ("WALLS", walls.into()),
                    ("LAYERS", planes + u32::from(walls)),
                ];
                let entry = if shape.has_team() { wgsl!("team") } else { wgsl!("solo") };
                let advance = advance_function(&rule, planes, shape, parity, walls);
                let constants = [&proportions[..], &states].concat();
                assemble(&constants, &[wgsl!("tiles"), wgsl!("ageing"), wgsl!("step"), entry, &advance])
            }
            Self::Larger { rule, workgroup, walls } => {
                let settings = [
                    ("RANGE", rule.range),
                    ("SQUARE", (rule.reach == Reach::Square).into()),
                    ("BIRTH_LEAST", rule.birth[0]),
                    ("BIRTH_SPAN", rule.birth[1] - rule.birth[0]),
                    // The kernel always counts the middle cell.
                    ("SURVIVAL_LEAST", rule.survival[0] + u32::from(!rule.counts_middle)),
                    ("SURVIVAL_SPAN", rule.survival[1] - rule.survival[0]),
                    ("WORKGROUP", workgroup),
                    ("WALLS", walls.into()),
                ];
                let heights: Vec<String> = (0..=rule.range).map(|dx| format!("{}i", rule.half_height(dx))).collect();
                let heights = format!("const HALF_HEIGHTS = array({});", heights.join(", "));
                let constants = [&settings[..], &state_constants(rule.states)].concat();
                assemble(&constants, &[wgsl!("tiles"), wgsl!("ageing"), wgsl!("larger"), &heights])
            }
            Self::Elementary => assemble(&[], &[wgsl!("periodic"), wgsl!("elementary")]),
            Self::Seam => assemble(&[], &[wgsl!("periodic"), wgsl!("seam")]),
            Self::Merge => assemble(&[], &[wgsl!("merge")]),
            Self::Scatter => assemble(&[], &[wgsl!("scatter")]),
            Self::Fill(shape) => assemble(&[("SHAPE", shape as u32)], &[wgsl!("fill"), wgsl!("soup"), wgsl!("random")]),
            Self::Mirror(symmetry) => assemble(&[("SYMMETRY", symmetry as u32)], &[wgsl!("fill"), wgsl!("mirror")]),
            Self::Recast => assemble(&[], &[wgsl!("recast")]),
            Self::Compare { planes, workgroup } => {
                assemble(&[("PLANES", planes), ("WORKGROUP", workgroup)], &[wgsl!("tiles"), wgsl!("compare")])
            }
            Self::Wake { far_reach } => {
                assemble(&[("FAR_REACH", far_reach.unwrap_or(0))], &[wgsl!("tiles"), wgsl!("wake")])
            }
            Self::Tally { clears, workgroup } => {
                assemble(&[("CLEARS", clears.into()), ("WORKGROUP", workgroup)], &[wgsl!("tiles"), wgsl!("tally")])
            }
            Self::Survey { planes } => assemble(&[("PLANES", planes)], &[wgsl!("survey")]),
            Self::Heat { planes, is_coarse } => assemble(
                &[("PLANES", planes), ("COARSE", is_coarse.into()), ("SIDE", if is_coarse { 2 } else { 4 })],
                &[wgsl!("spot"), wgsl!("heat")],
            ),
            Self::Summary { has_heat } => assemble(&[("HEAT", has_heat.into())], &[wgsl!("summary")]),
            Self::FlashMeter => assemble(&[], &[wgsl!("flash"), wgsl!("flash_meter")]),
            Self::FlashArea => assemble(&[], &[wgsl!("flash"), wgsl!("flash_area")]),
        }
    }

    pub fn workgroup(&self) -> u32 {
        match *self {
            Self::Step { shape: Shape { workgroup, .. }, .. }
            | Self::Larger { workgroup, .. }
            | Self::Compare { workgroup, .. } => workgroup,
            _ => 64,
        }
    }
}
