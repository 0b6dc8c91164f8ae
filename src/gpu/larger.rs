//! Writes the kernel of a Larger than Life rule.

use super::shader::{assemble, state_constants, wgsl};
use crate::life::{Counts, LargerRule, WideNeighbourhood};

/// The cells whose count is above `bound`.
fn exceeding(bound: u32, digits: u32) -> String {
    let with_digit = |lower: String, digit: u32| {
        let gate = if bound >> digit & 1 == 1 { '&' } else { '|' };
        format!("(counts[{digit}] {gate} {lower})")
    };
    (0..digits).fold("0u".into(), with_digit)
}

fn counts_function(name: &str, counts: Counts, digits: u32) -> String {
    let interval = |[least, most]: &[u32; 2]| {
        let reaching = least.checked_sub(1).map_or("ALL".into(), |below| exceeding(below, digits));
        format!("cells |= {reaching} & ~{};\n", exceeding(*most, digits))
    };
    let intervals: String = counts.intervals().iter().map(interval).collect();
    format!("fn {name}(counts: Numbers) -> u32 {{\nvar cells = 0u;\n{intervals}return cells;\n}}")
}

pub fn larger_source(rule: LargerRule, workgroup: u32, walls: bool) -> String {
    // A rule that leaves the middle out can name one count more than there are cells.
    let digits = (rule.cells() + 1).ilog2() + 1;
    let settings = [
        ("RANGE", rule.range),
        ("DIGITS", digits),
        ("SQUARE", (rule.neighbourhood == WideNeighbourhood::Square).into()),
        ("STRIPS", rule.strips().len() as u32),
        ("WORKGROUP", workgroup),
        ("WALLS", walls.into()),
    ];
    let of_rule = [
        counts_function("born", rule.birth, digits),
        // The kernel always counts the middle cell.
        counts_function("surviving", rule.survival_with_middle(), digits),
    ];
    let constants = [&settings[..], &state_constants(rule.states)].concat();
    assemble(
        &constants,
        &[
            wgsl!("engine/grid/tiles"),
            wgsl!("engine/ageing"),
            wgsl!("engine/grid/digits"),
            wgsl!("engine/grid/larger"),
            &of_rule.join("\n"),
        ],
    )
}
