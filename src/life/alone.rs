//! Steps a small piece of a two-dimensional world on the CPU, as if nothing lay around it.

use super::{CellChange, Cells, Point, Rect, Rule, explain_cells};

/// The most cells times the size of each one's neighbourhood. This much takes some tens of milliseconds.
const MOST_WORK: u64 = 1_500_000;

/// The next generation of `cells`, within `area` only.
pub fn next_within(area: Rect, cells: &Cells, rule: &Rule, generation: u64) -> Cells {
    let judge = explain_cells(rule, generation);
    let next = |cell: Point| {
        let state_at = |offset: Point| cells.get(cell + offset);
        if let Some(automaton) = rule.automaton() {
            return automaton.diagram.next(state_at);
        }
        match judge(&state_at).outcome {
            CellChange::Born | CellChange::Survives => 1,
            CellChange::StaysEmpty => 0,
            _ => ((u16::from(cells.get(cell)) + 1) % rule.states()) as u8,
        }
    };
    area.points().map(|cell| (cell, next(cell))).collect()
}

/// The next generation of a stamp or a selection, while the world around it stands still.
pub fn advanced(cells: &Cells, rule: &Rule) -> Result<Cells, &'static str> {
    if rule.dimensions() != 2 || rule.alternates() || !rule.stays_empty() {
        return Err("under this rule no part of a world can be advanced alone");
    }
    let area = cells.bounds().unwrap_or_default().grown(rule.range().into());
    if area.area().saturating_mul(u64::from(2 * rule.range() + 1).pow(2)) > MOST_WORK {
        return Err("that is too large to advance alone; in Life the limit is 400x400 cells");
    }
    Ok(next_within(area, cells, rule, 0))
}
