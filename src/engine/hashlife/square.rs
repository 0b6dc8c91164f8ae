//! Steps a square of 32×32 cells by brute force. After eight generations its middle 16×16 are still exact.

use std::sync::Arc;

use multiversion::multiversion;

use super::lookup::Lookup;
use crate::life::tree::Rows;
use crate::life::{Circuit, Input, Rule, TruthTable};

/// Lane `l` of part `p` is row 4 l + p, so that the rows above and below are whole parts but for two shifts.
type Lanes = [u32; 8];
type Plane = [Lanes; 4];

pub const MOST_GENERATIONS: u64 = 8;

#[inline(always)]
fn each(word: impl Fn(usize, usize) -> u32) -> Plane {
    let mut plane = Plane::default();
    for (part, lanes) in plane.iter_mut().enumerate() {
        for (lane, slot) in lanes.iter_mut().enumerate() {
            *slot = word(part, lane);
        }
    }
    plane
}

#[inline(always)]
fn above(&[first, second, third, [a, b, c, d, e, f, g, h]]: &Plane) -> Plane {
    [[h, a, b, c, d, e, f, g], first, second, third]
}

#[inline(always)]
fn below(&[[a, b, c, d, e, f, g, h], second, third, fourth]: &Plane) -> Plane {
    [second, third, fourth, [b, c, d, e, f, g, h, a]]
}

/// Two binary digits.
#[inline(always)]
fn add(a: &Plane, b: &Plane, c: &Plane) -> [Plane; 2] {
    let differ = each(|p, l| a[p][l] ^ b[p][l]);
    [each(|p, l| differ[p][l] ^ c[p][l]), each(|p, l| differ[p][l] & c[p][l] | !differ[p][l] & a[p][l])]
}

/// The inputs of a [`Circuit`] that count: ones, carried twos, twos and fours.
#[inline(always)]
fn count(alive: &Plane) -> [Plane; 4] {
    let [low, high] = add(&each(|p, l| alive[p][l] << 1), &each(|p, l| alive[p][l] >> 1), alive);
    let [ones, carried] = add(&above(&low), &below(&low), &low);
    let [twos, fours] = add(&above(&high), &below(&high), &high);
    [ones, carried, twos, fours]
}

#[inline(always)]
fn joined([nw, ne, sw, se]: [&Rows; 4]) -> Plane {
    let mut rows = [0; 32];
    for row in 0..16 {
        rows[row] = u32::from(nw[row]) | u32::from(ne[row]) << 16;
        rows[row + 16] = u32::from(sw[row]) | u32::from(se[row]) << 16;
    }
    each(|part, lane| rows[4 * lane + part])
}

#[inline(always)]
fn middle(plane: &Plane) -> Rows {
    let mut rows = Rows::default();
    for (row, cells) in rows.iter_mut().enumerate() {
        *cells = (plane[row % 4][row / 4 + 2] >> 8) as u16;
    }
    rows
}

#[multiversion(targets("x86_64+avx2+avx512f+avx512vl+avx512bw", "x86_64+avx2"))]
fn step_life(quarters: [&Rows; 4], generations: u64) -> Rows {
    let mut alive = joined(quarters);
    for _ in 0..generations {
        let [ones, carried, twos, fours] = count(&alive);
        // The gates of `Circuit::life`.
        let first = each(|p, l| ones[p][l] & fours[p][l] | ones[p][l] ^ carried[p][l]);
        let is_ruled_out = each(|p, l| twos[p][l] & fours[p][l] | twos[p][l] ^ first[p][l]);
        alive = each(|p, l| (ones[p][l] | alive[p][l]) & !is_ruled_out[p][l]);
    }
    middle(&alive)
}

/// As `age` in `ageing.wgsl`.
#[inline(always)]
fn age(planes: &mut [Plane], dying: &Plane, thrives: &Plane, states: u16) {
    let mut carry = each(|p, l| dying[p][l] | planes[0][p][l] ^ thrives[p][l]);
    let mut expired = each(|_, _| if states.is_power_of_two() { 0 } else { u32::MAX });
    for (index, plane) in planes.iter_mut().enumerate() {
        let before = *plane;
        *plane = each(|p, l| before[p][l] ^ carry[p][l]);
        carry = each(|p, l| before[p][l] & carry[p][l]);
        if states >> index & 1 == 1 {
            expired = each(|p, l| expired[p][l] & plane[p][l]);
        }
    }
    for plane in planes {
        *plane = each(|p, l| plane[p][l] & !expired[p][l]);
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn step_once(planes: &mut [Plane], circuit: &Circuit, states: u16, wires: &mut Vec<[u32; 32]>) {
    let dying = planes[1..].iter().fold(Plane::default(), |any, plane| each(|p, l| any[p][l] | plane[p][l]));
    let alive = each(|p, l| planes[0][p][l] & !dying[p][l]);
    let [ones, carried, twos, fours] = count(&alive);
    let rows = [above(&alive), alive, below(&alive)];
    let given = |input| {
        bytemuck::cast(match input {
            Input::Centre => alive,
            Input::Ones => ones,
            Input::CarriedTwos => carried,
            Input::Twos => twos,
            Input::Fours => fours,
            Input::Neighbour { row, column } => each(|p, l| rows[row][p][l].rotate_left(1).rotate_right(column as u32)),
        })
    };
    let thrives: Plane = bytemuck::cast(circuit.evaluate(given, wires));
    age(planes, &dying, &thrives, states);
}

/// Steps a square of 32×32 cells under one rule. It is where HashLife's recursion ends.
pub struct SquareStepper {
    /// For even and odd generations. Life has a way of its own.
    circuits: Option<[Arc<Circuit>; 2]>,
    lookup: Option<Lookup>,
    states: u16,
    wires: Vec<[u32; 32]>,
}

impl SquareStepper {
    pub fn new(rule: &Rule) -> Self {
        let table = match rule {
            Rule::Local(local) if *rule != Rule::life() => Some(local.table),
            Rule::Elementary(number) => Some(TruthTable::elementary(*number)),
            _ => None,
        };
        let circuits = table.map(|table| [0, 1].map(|parity| Circuit::of(&table.stored(parity))));
        Self { circuits, lookup: rule.automaton().map(Lookup::new), states: rule.states(), wires: Vec::new() }
    }

    /// Fills `result`, a plane for each that the quarters have. `parity` is that of the first generation.
    #[inline(always)]
    pub fn step(&mut self, quarters: [&[Rows]; 4], generations: u64, parity: u64, result: &mut [Rows]) {
        if let Some(lookup) = &mut self.lookup {
            return lookup.step(quarters, generations, result);
        }
        let [nw, ne, sw, se] = quarters;
        let Some(circuits) = &self.circuits else {
            result[0] = step_life([&nw[0], &ne[0], &sw[0], &se[0]], generations);
            return;
        };
        let mut planes = [Plane::default(); 8];
        let planes = &mut planes[..result.len()];
        for (index, plane) in planes.iter_mut().enumerate() {
            *plane = joined([&nw[index], &ne[index], &sw[index], &se[index]]);
        }
        for generation in parity..parity + generations {
            step_once(planes, &circuits[generation as usize % 2], self.states, &mut self.wires);
        }
        for (rows, plane) in result.iter_mut().zip(planes) {
            *rows = middle(plane);
        }
    }
}
