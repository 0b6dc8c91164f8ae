//! John von Neumann's automaton of 29 states, and Renato Nobili's, whose three more let signals cross.

use super::von_neumann_states::{Arrow, CONFLUENT, CROSSING, FIRST_ARROW, Neighbours, WAYS};
use super::{Definition, Diagram, Family, Fold, Icon, Looks, hutton};
use crate::life::{Orientation, Point};

/// What a sensitised cell becomes when twice its state, and one for a pulse, comes to 9 or more.
const BUILT: [u8; 9] = [11, 12, 17, 18, 19, 20, 25, 9, 10];

/// Whose version of the automaton it is.
#[derive(Clone, Copy, PartialEq)]
pub enum VonNeumannVariant {
    Original,
    Nobili,
    Hutton,
}

fn next_nobili_confluent(state: u8, around: Neighbours) -> u8 {
    let on_both_axes = |holds: &dyn Fn(usize) -> bool| (0..2).all(|axis| holds(axis) || holds(axis + 2));
    if on_both_axes(&|side| around.has_ordinary_input(side)) && on_both_axes(&|side| around.leads_away(side)) {
        return around.crossed();
    }
    let (state, gated) = (if CROSSING.contains(&state) { CONFLUENT } else { state }, around.gated(state));
    // With no way out and nothing new, it keeps what it has, as a memory.
    let has_news = (gated - CONFLUENT) % 2 == 1;
    if has_news || (0..4).any(|side| around.leads_away(side)) { gated } else { state }
}

fn next(variant: VonNeumannVariant, state: u8, around: Neighbours) -> u8 {
    match Arrow::of(state) {
        Some(arrow) if around.has_pulse(!arrow.is_special) => 0,
        Some(arrow) => {
            let excites =
                |side: usize| side != arrow.way && (around.pulses(side, arrow.is_special) || around.fires(side));
            Arrow { is_excited: (0..4).any(excites), ..arrow }.state()
        }
        None if state < FIRST_ARROW => match 2 * state + u8::from(around.has_pulse(false) || around.has_pulse(true)) {
            sensitised @ ..FIRST_ARROW => sensitised,
            built => BUILT[usize::from(built - FIRST_ARROW)],
        },
        None if around.has_pulse(true) => 0,
        None if variant == VonNeumannVariant::Nobili => next_nobili_confluent(state, around),
        None => around.gated(state),
    }
}

impl Fold for VonNeumannVariant {
    type Kept = (u8, [u8; 4]);

    /// Neighbours that have the same effect are remembered as the same state, which keeps the diagram small.
    fn take(&self, &(middle, mut around): &Self::Kept, input: usize, state: u8) -> Self::Kept {
        let Some(side) = input.checked_sub(1) else { return (state, around) };
        around[side] = state;
        let is_pointed_at = Arrow::of(middle).is_some_and(|arrow| arrow.way == side);
        around[side] = match Neighbours(around) {
            it if it.incoming(side).is_some() || (*self == Self::Hutton && is_pointed_at) => state,
            it if it.leads_away(side) && middle >= CONFLUENT => FIRST_ARROW + side as u8,
            it if it.fires(side) => CONFLUENT + 2,
            _ => 0,
        };
        (middle, around)
    }

    fn result(&self, &(middle, around): &Self::Kept) -> u8 {
        if *self == Self::Hutton {
            hutton::next(middle, Neighbours(around))
        } else {
            next(*self, middle, Neighbours(around))
        }
    }
}

fn look_of(state: u8) -> (String, [u8; 3], Icon) {
    const PULSES: [&str; 8] = ["1", "10", "11", "100", "101", "110", "111", "1000"];
    if let Some(Arrow { way, is_excited, is_special }) = Arrow::of(state) {
        let (kind, colours) = match is_special {
            false => ("ordinary", [[60, 92, 190], [110, 255, 175]]),
            true => ("special", [[204, 58, 78], [255, 140, 255]]),
        };
        let name =
            format!("{}{kind} {}", if is_excited { "excited " } else { "" }, ["east", "north", "west", "south"][way]);
        return (
            name,
            colours[usize::from(is_excited)],
            Icon::Arrow { way: [WAYS[way].x as f32, WAYS[way].y as f32], is_special },
        );
    }
    let (name, colour, icon) = match state {
        0 => ("ground", [0; 3], Icon::Square),
        1..FIRST_ARROW => {
            let name = format!("sensitised {}", PULSES[usize::from(state - 1)]);
            return (name, [255, 90 + 18 * state, 40 + 16 * state], Icon::Circle);
        }
        25 => ("confluent", [214, 140, 40], Icon::HollowDiamond(0.55)),
        26 => ("confluent, next to fire", [255, 200, 60], Icon::HollowDiamond(0.3)),
        27 => ("confluent, firing", [255, 240, 110], Icon::Diamond),
        28 => ("confluent, firing twice", [255, 255, 220], Icon::Diamond),
        29 => ("crossed sideways", [120, 230, 255], Icon::Diamond),
        30 => ("crossed upright", [170, 200, 255], Icon::Diamond),
        _ => ("crossed both ways", [220, 255, 255], Icon::Diamond),
    };
    (name.into(), colour, icon)
}

impl VonNeumannVariant {
    pub fn define(self, name: String) -> Definition {
        let states = if self == Self::Original { 29 } else { 32 };
        let (names, colours, icons) = (0..states).map(look_of).collect();
        let inputs = [Point::default()].into_iter().chain(WAYS).collect();
        let diagram = Diagram::of(&self, (0, [0; 4]), inputs, states.into()).expect("it is small");
        Definition { name, family: Family::VonNeumann, looks: Looks { names, colours, icons }, diagram }
    }
}

pub fn turned(state: u8, orientation: Orientation) -> u8 {
    let turn = |way: usize| WAYS.iter().position(|new| *new == orientation.apply(WAYS[way])).unwrap_or(way);
    match Arrow::of(state) {
        Some(arrow) => Arrow { way: turn(arrow.way), ..arrow }.state(),
        None if CROSSING[..2].contains(&state) => CROSSING[turn(usize::from(state - CROSSING[0])) % 2],
        None => state,
    }
}
