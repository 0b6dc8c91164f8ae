//! The plainest possible stepper, for tests. It shares no logic with the kernels.

use super::{Cells, Edges, Point, Reach, Rect, Rule};

pub fn soup(soup: super::Soup, area: Rect) -> Cells {
    super::soup_cells(soup, area, 2)
}

/// One generation on from `generation`. `area` is the grid, and is ignored on the open plane.
pub fn step(cells: &Cells, rule: &Rule, edges: Edges, area: Rect, generation: u64) -> Cells {
    let range = i64::from(rule.range());
    let area = if edges == Edges::Open { cells.bounds().unwrap_or_default().grown(range) } else { area };
    let padded = area.grown(range);
    let live: Vec<bool> =
        padded.points().map(|at| cells.get(if edges == Edges::Wrap { area.wrap(at) } else { at }) == 1).collect();
    let alive = |at: Point| live[((at.y - padded.y) * padded.width + at.x - padded.x) as usize];
    let offsets = Rect::new(0, 0, 1, 1).grown(range);
    let thrives = |at: Point| match rule {
        Rule::Local(rule) => {
            let (b0, s8) = (rule.table.get(0), rule.table.get(511));
            let background = |generation: u64| b0 && (s8 || generation % 2 == 1);
            let real = |offset| usize::from(alive(at + offset) != background(generation));
            rule.table.get(offsets.points().fold(0, |block, offset| block * 2 + real(offset)))
                != background(generation + 1)
        }
        Rule::Larger(rule) => {
            let counted = offsets.points().filter(|offset| match rule.reach {
                _ if *offset == Point::default() => rule.counts_middle,
                Reach::Square => true,
                Reach::Diamond => offset.x.abs() + offset.y.abs() <= range,
                Reach::Circle => (offset.x as f64).hypot(offset.y as f64) < range as f64 + 0.5,
                drawn => drawn.has(*offset, rule.range),
            });
            let count = counted.filter(|offset| alive(at + *offset)).count() as u32;
            if alive(at) { rule.survival } else { rule.birth }.contains(count)
        }
        Rule::Elementary(_) | Rule::Automaton(_) | Rule::Cubic(_) => unreachable!("these are stepped otherwise"),
    };
    let state_at = |at: Point| cells.get(if edges == Edges::Wrap { area.wrap(at) } else { at });
    let next = |at: Point| match cells.get(at) {
        _ if let Some(automaton) = rule.automaton() => automaton.diagram.next(|offset| state_at(at + offset)),
        0 => u8::from(thrives(at)),
        1 if thrives(at) => 1,
        state => ((u16::from(state) + 1) % rule.states()) as u8,
    };
    area.points().map(|at| (at, next(at))).collect()
}

pub fn run(cells: &Cells, rule: &Rule, edges: Edges, area: Rect, generations: u64) -> Cells {
    (0..generations).fold(cells.clone(), |cells, generation| step(&cells, rule, edges, area, generation))
}

/// The first row and one more for each generation.
pub fn elementary_rows(number: u8, first: Vec<bool>, wraps: bool, generations: usize) -> Vec<Vec<bool>> {
    let next = |row: &Vec<bool>| {
        let width = row.len() as i64;
        let cell = |x: i64| u8::from((wraps || (0..width).contains(&x)) && row[x.rem_euclid(width) as usize]);
        Some((0..width).map(|x| number >> (4 * cell(x - 1) + 2 * cell(x) + cell(x + 1)) & 1 == 1).collect())
    };
    std::iter::successors(Some(first), next).take(generations + 1).collect()
}
