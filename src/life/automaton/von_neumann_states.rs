//! What the states of von Neumann's automaton and its variants mean, and how a cell reads its neighbours.
//!
//! State 0 is ground, and 1 to 8 are sensitised: on their way to being built. Then come the arrows, in fours that point
//! east, north, west and south: ordinary, ordinary and excited, special, special and excited. The rest are confluent.

use crate::life::Point;

pub const WAYS: [Point; 4] = [Point::new(1, 0), Point::new(0, -1), Point::new(-1, 0), Point::new(0, 1)];

pub const FIRST_ARROW: u8 = 9;

/// The first confluent state. Add 1 if the cell fires in the next generation, and 2 if it fires now.
pub const CONFLUENT: u8 = 25;

/// The states of a confluent cell that a signal is crossing: from side to side, from top to bottom, or both.
pub const CROSSING: [u8; 3] = [29, 30, 31];

/// A transmission state: a piece of wire that passes a pulse on in one direction.
#[derive(Clone, Copy)]
pub struct Arrow {
    /// An index of [`WAYS`].
    pub way: usize,
    pub is_excited: bool,
    pub is_special: bool,
}

impl Arrow {
    pub fn of(state: u8) -> Option<Self> {
        let index = state.checked_sub(FIRST_ARROW).filter(|index| *index < 16)?;
        Some(Self { way: usize::from(index % 4), is_excited: index & 4 != 0, is_special: index & 8 != 0 })
    }

    pub fn state(self) -> u8 {
        FIRST_ARROW + (self.way % 4) as u8 + 4 * u8::from(self.is_excited) + 8 * u8::from(self.is_special)
    }
}

/// A cell's neighbours, in the order of [`WAYS`].
#[derive(Clone, Copy)]
pub struct Neighbours(pub [u8; 4]);

impl Neighbours {
    /// The arrow on a side, if it points at the middle.
    pub fn incoming(self, side: usize) -> Option<Arrow> {
        Arrow::of(self.0[side]).filter(|arrow| arrow.way == (side + 2) % 4)
    }

    /// Whether an arrow on a side can take a signal from the middle.
    pub fn leads_away(self, side: usize) -> bool {
        Arrow::of(self.0[side]).is_some() && self.incoming(side).is_none()
    }

    pub fn pulses(self, side: usize, is_special: bool) -> bool {
        self.incoming(side).is_some_and(|arrow| arrow.is_excited && arrow.is_special == is_special)
    }

    pub fn has_pulse(self, is_special: bool) -> bool {
        (0..4).any(|side| self.pulses(side, is_special))
    }

    pub fn has_ordinary_input(self, side: usize) -> bool {
        self.incoming(side).is_some_and(|arrow| !arrow.is_special)
    }

    /// Whether a confluent cell on a side fires at the middle.
    pub fn fires(self, side: usize) -> bool {
        [CONFLUENT + 2, CONFLUENT + 3, CROSSING[side % 2], CROSSING[2]].contains(&self.0[side])
    }

    /// The next state of a confluent cell that works as an AND gate with a delay.
    pub fn gated(self, state: u8) -> u8 {
        let all_agree =
            self.has_pulse(false) && (0..4).all(|side| self.pulses(side, false) == self.has_ordinary_input(side));
        let is_pending = state == CONFLUENT + 1 || state == CONFLUENT + 3;
        CONFLUENT + u8::from(all_agree) + 2 * u8::from(is_pending)
    }

    /// The next state of a confluent cell that works as a crossing.
    pub fn crossed(self) -> u8 {
        match [0, 1].map(|axis| self.pulses(axis, false) || self.pulses(axis + 2, false)) {
            [false, false] => CONFLUENT,
            [true, false] => CROSSING[0],
            [false, true] => CROSSING[1],
            [true, true] => CROSSING[2],
        }
    }
}
