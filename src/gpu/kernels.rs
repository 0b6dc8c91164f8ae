//! Every compute kernel, and its source.

use super::circuit;
use super::shader::{assemble, wgsl};
use crate::life::{LargerRule, LocalRule, Reach, SoupShape, Symmetry};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kernel {
    Step { rule: LocalRule, generations: u32, parity: u32, words: u32, workgroup: u32, walls: bool },
    Larger { rule: LargerRule, workgroup: u32, walls: bool },
    Elementary,
    Seam,
    Merge,
    Scatter,
    Fill(SoupShape),
    Mirror(Symmetry),
    Recast,
    Compare { planes: u32, workgroup: u32 },
    Wake,
    Tally { clears: bool, workgroup: u32 },
    Survey { planes: u32 },
    Heat { planes: u32 },
    Summary { has_heat: bool },
    FlashMeter,
    FlashArea,
}

fn state_constants(states: u16) -> [(&'static str, u32); 2] {
    [("STATES", states.into()), ("PLANES", u32::from(states - 1).ilog2() + 1)]
}

impl Kernel {
    pub fn source(&self) -> String {
        match *self {
            Self::Step { rule, generations, parity, words, workgroup, walls } => {
                let shape = [
                    ("GENERATIONS", generations),
                    ("PARITY", parity),
                    ("WORDS", words),
                    ("RING", words + 1),
                    ("WORKGROUP", workgroup),
                    ("WALLS", walls.into()),
                ];
                let even = circuit::rule_function("rule_even", &rule.table.stored(0));
                let odd = circuit::rule_function("rule_odd", &rule.table.stored(1));
                let constants = [&shape[..], &state_constants(rule.states)].concat();
                assemble(&constants, &[wgsl!("tiles"), wgsl!("ageing"), wgsl!("step"), &even, &odd])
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
            Self::Wake => assemble(&[], &[wgsl!("tiles"), wgsl!("wake")]),
            Self::Tally { clears, workgroup } => {
                assemble(&[("CLEARS", clears.into()), ("WORKGROUP", workgroup)], &[wgsl!("tiles"), wgsl!("tally")])
            }
            Self::Survey { planes } => assemble(&[("PLANES", planes)], &[wgsl!("survey")]),
            Self::Heat { planes } => assemble(&[("PLANES", planes)], &[wgsl!("spot"), wgsl!("heat")]),
            Self::Summary { has_heat } => assemble(&[("HEAT", has_heat.into())], &[wgsl!("summary")]),
            Self::FlashMeter => assemble(&[], &[wgsl!("flash"), wgsl!("flash_meter")]),
            Self::FlashArea => assemble(&[], &[wgsl!("flash"), wgsl!("flash_area")]),
        }
    }

    pub fn workgroup(&self) -> u32 {
        match *self {
            Self::Step { workgroup, .. } | Self::Larger { workgroup, .. } | Self::Compare { workgroup, .. } => {
                workgroup
            }
            _ => 64,
        }
    }
}
