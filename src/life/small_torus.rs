//! A world of a few thousand cells on the CPU, with edges that wrap. It needs no kernel, so many rules can run at once.

use super::{Cells, Point, Rect, Rule, Size, TruthTable, neighbours};

/// A small world of any rule, stepped on the CPU with one byte a cell. `sides` are its width, height and depth, and
/// their product is the length of `states`.
#[derive(Clone)]
pub struct SmallTorus {
    pub rule: Rule,
    pub sides: [usize; 3],
    /// Row by row, and then layer by layer.
    pub states: Vec<u8>,
    pub generation: u64,
    /// The offsets that a cell adds up, each with its weight.
    taps: Vec<([i64; 3], u16)>,
}

fn taps_of(rule: &Rule) -> Vec<([i64; 3], u16)> {
    let block = Rect::new(-1, -1, 3, 3);
    match rule {
        // The sum is an index into the rule's table.
        Rule::Local(_) | Rule::Elementary(_) => {
            block.points().map(|at| ([at.x, at.y, 0], TruthTable::bit(at) as u16)).collect()
        }
        Rule::Larger(_) => neighbours(rule).into_iter().map(|at| ([at.x, at.y, 0], 1)).collect(),
        Rule::Cubic(cubic) => {
            let offsets = (-1..=1).flat_map(|z| block.points().map(move |at| [at.x, at.y, z]));
            offsets.filter(|offset| cubic.neighbourhood.has(*offset)).map(|offset| (offset, 1)).collect()
        }
        Rule::Automaton(_) => Vec::new(),
    }
}

fn wrapped(at: usize, offset: i64, side: usize) -> usize {
    (at as i64 + offset).rem_euclid(side as i64) as usize
}

impl SmallTorus {
    /// Beyond this range a cell has too many neighbours.
    pub const MOST_RANGE: u32 = 10;

    pub fn new(rule: Rule, sides: [usize; 3], states: Vec<u8>) -> Self {
        Self { rule, sides, states, generation: 0, taps: taps_of(&rule) }
    }

    /// A two-dimensional world of the cells in an area of `size` around the origin.
    pub fn flat(rule: Rule, size: Size, cells: &Cells) -> Self {
        let states = size.centred().points().map(|cell| cells.get(cell)).collect();
        Self::new(rule, [size.width as usize, size.height as usize, 1], states)
    }

    fn sums(&self) -> Vec<u16> {
        let [width, height, depth] = self.sides;
        let mut sums = vec![0; self.states.len()];
        for &([dx, dy, dz], weight) in &self.taps {
            for (row, sums) in sums.chunks_mut(width).enumerate() {
                let from = wrapped(row / height, dz, depth) * height + wrapped(row % height, dy, height);
                let (start, rest) = self.states[from * width..][..width].split_at(wrapped(0, dx, width));
                let (first, last) = sums.split_at_mut(rest.len());
                for (sums, states) in [(first, rest), (last, start)] {
                    sums.iter_mut().zip(states).for_each(|(sum, state)| *sum += u16::from(*state == 1) * weight);
                }
            }
        }
        sums
    }

    pub fn step(&mut self) {
        let [width, height, _] = self.sides;
        let table = if let Rule::Local(local) = self.rule { Some(local.table.stored(self.generation)) } else { None };
        let states = self.rule.states();
        let next = |(index, (&state, sum)): (usize, (&u8, u16))| {
            let thrives = match &self.rule {
                Rule::Automaton(automaton) => {
                    let at =
                        |by: Point| wrapped(index / width, by.y, height) * width + wrapped(index % width, by.x, width);
                    return automaton.diagram.next(|offset| self.states[at(offset)]);
                }
                Rule::Elementary(number) if index / width == self.generation as usize + 1 => {
                    return number >> (sum >> 6) & 1;
                }
                Rule::Elementary(_) => return state,
                Rule::Local(_) => table.is_some_and(|table| table.get(sum.into())),
                Rule::Larger(rule) => if state == 0 { rule.birth } else { rule.survival }.contains(sum.into()),
                Rule::Cubic(rule) => (if state == 0 { rule.birth } else { rule.survival }) >> sum & 1 == 1,
            };
            match state {
                0 | 1 if thrives => 1,
                0 => 0,
                _ if u16::from(state) + 1 == states => 0,
                _ => state + 1,
            }
        };
        self.states = self.states.iter().zip(self.sums()).enumerate().map(next).collect();
        self.generation += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::{Density, Edges, Soup, presets, reference};

    #[test]
    fn every_flat_preset_agrees_with_the_reference_stepper() {
        let size = Size::new(31, 20);
        for rule in presets::all().map(Rule::of_preset).filter(|rule| rule.dimensions() == 2) {
            let soup =
                crate::life::soup_cells(Soup::even(Density::from_share(0.4), 1), size.centred(), rule.soup_states());
            let mut world = SmallTorus::flat(rule, size, &soup);
            (0..3).for_each(|_| world.step());
            let expected = reference::run(&soup, &rule, Edges::Wrap, size.centred(), 3);
            assert!(world.states == SmallTorus::flat(rule, size, &expected).states, "{rule}");
        }
    }
}
