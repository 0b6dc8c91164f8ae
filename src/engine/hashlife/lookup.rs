//! Steps a square of 32×32 cells through a decision diagram. Only a cell beside a change is looked up again.

use crate::life::automaton::Diagram;
use crate::life::tree::Rows;

const SIDE: usize = 32;

type Mask = [u32; SIDE];

/// For each byte, a byte for each of its bits.
static SPREAD: [u64; 256] = {
    let (mut table, mut bit) = ([0; 256], 0);
    while bit < 256 * 8 {
        table[bit / 8] |= (((bit / 8) >> (bit % 8)) as u64 & 1) << (8 * (bit % 8));
        bit += 1;
    }
    table
};

/// Fills `result` with the middle 16×16, a plane for each that the quarters have.
pub fn step(diagram: &Diagram, quarters: [&[Rows]; 4], generations: u64, result: &mut [Rows]) {
    match diagram.inputs.len() {
        3 => step_with::<3>(diagram, quarters, generations, result),
        5 => step_with::<5>(diagram, quarters, generations, result),
        7 => step_with::<7>(diagram, quarters, generations, result),
        _ => step_with::<9>(diagram, quarters, generations, result),
    }
}

fn step_with<const INPUTS: usize>(diagram: &Diagram, quarters: [&[Rows]; 4], generations: u64, result: &mut [Rows]) {
    let mut words = [0_u64; SIDE * SIDE / 8];
    // Emptiness stays empty, so at first every live cell counts as changed.
    let mut changed: Mask = [0; SIDE];
    for (index, planes) in quarters.into_iter().enumerate() {
        let (across, top) = (index % 2, index / 2 * 16);
        for (plane, rows) in planes.iter().enumerate().filter(|(_, rows)| **rows != Rows::default()) {
            for (y, row) in (top..).zip(rows) {
                changed[y] |= u32::from(*row) << (16 * across);
                words[4 * y + 2 * across] |= SPREAD[usize::from(*row as u8)] << plane;
                words[4 * y + 2 * across + 1] |= SPREAD[usize::from(*row >> 8)] << plane;
            }
        }
    }
    let mut cells: [u8; SIDE * SIDE] = bytemuck::cast(words.map(u64::to_le));
    for (plane, rows) in result.iter_mut().enumerate() {
        *rows = std::array::from_fn(|y| {
            let (upper, row) = (2 * (y / 8), y ^ 8);
            quarters[upper][plane][row] >> 8 | quarters[upper + 1][plane][row] << 8
        });
    }

    let offsets: [usize; INPUTS] =
        std::array::from_fn(|index| (diagram.inputs[index].y * SIDE as i64 + diagram.inputs[index].x) as usize);
    let mut changes = [(0_u16, 0_u8); SIDE * SIDE];
    for left in (0..generations as usize).rev() {
        // Cells further out can no longer reach the middle.
        let margin = 8 - left;
        let (columns, before) = (u32::MAX << (2 * margin) >> margin, std::mem::take(&mut changed));
        let mut count = 0;
        for y in margin..SIDE - margin {
            let (level, near) = (before[y], before[y - 1] | before[y] | before[y + 1]);
            let sideways = if INPUTS > 5 { near } else { level };
            let mut due = (near | sideways << 1 | sideways >> 1) & columns;
            while due != 0 {
                let at = y * SIDE + due.trailing_zeros() as usize;
                let state = |offset: &usize| cells[at.wrapping_add(*offset) % (SIDE * SIDE)];
                let next = offsets.iter().fold(diagram.root(), |node, offset| diagram.child(node, state(offset))) as u8;
                changes[count % (SIDE * SIDE)] = (at as u16, next);
                count += usize::from(next != cells[at % (SIDE * SIDE)]);
                due &= due - 1;
            }
        }
        for (at, next) in &changes[..count] {
            let (x, y) = (usize::from(*at) % SIDE, usize::from(*at) / SIDE);
            let flipped = std::mem::replace(&mut cells[usize::from(*at)], *next) ^ next;
            changed[y] |= 1 << x;
            if (8..24).contains(&x) && (8..24).contains(&y) {
                result
                    .iter_mut()
                    .enumerate()
                    .for_each(|(plane, rows)| rows[y - 8] ^= u16::from(flipped >> plane & 1) << (x - 8));
            }
        }
        if count == 0 {
            return;
        }
    }
}
