//! Tim Hutton's variant of von Neumann's automaton. A wire builds relative to its own direction, and can draw back.
//!
//! While the tip of a wire builds, it shows a 1 as an excited ordinary arrow, and a 0 as an excited special one.

use super::von_neumann_states::{Arrow, CONFLUENT, CROSSING, Neighbours};

/// The sensitised state that follows each of 1 to 3 on a 0; on a 1 it is the next.
const FIRST_CHILD: [u8; 3] = [2, 4, 6];

/// What sensitised states 5 to 8 become with no wire to take a direction from, as in Golly.
const ORPHANED: [u8; 4] = [7, 17, 15, 8];

/// The first excited arrow that points in, from the west round by the south.
fn builder(around: Neighbours) -> Option<Arrow> {
    [2, 3, 0, 1].into_iter().find_map(|side| around.incoming(side).filter(|arrow| arrow.is_excited))
}

fn next_sensitised(state: u8, around: Neighbours) -> u8 {
    let bit = around.has_pulse(false);
    let (quarter_turns, is_special) = match (state, bit) {
        (0, true) => return 1,
        (0, false) => (0, false),
        (1..=3, _) => return FIRST_CHILD[usize::from(state - 1)] + u8::from(bit),
        (4, false) => return 8,
        (7, true) => return CONFLUENT,
        (8, _) => (usize::from(bit), false),
        (4, true) => (2, false),
        (5, false) => (3, false),
        (5, true) => (0, true),
        (6, _) => (1 + usize::from(bit), true),
        _ => (3, true),
    };
    match builder(around) {
        None => state.checked_sub(5).map_or(0, |index| ORPHANED[usize::from(index)]),
        // Golly counts on past the special arrows here, into the confluent states.
        Some(wire) if (state, bit) == (5, true) && wire.is_special => CONFLUENT + wire.way as u8,
        Some(wire) => Arrow { way: wire.way + quarter_turns, is_excited: false, is_special }.state(),
    }
}

fn next_ordinary(arrow: Arrow, around: Neighbours) -> u8 {
    let ahead = around.0[arrow.way];
    let is_fed = (0..4).any(|side| side != arrow.way && (around.pulses(side, false) || around.fires(side)));
    let ends_an_arrow = ahead == 8 || ahead == if arrow.is_excited { 4 } else { 5 };
    let faces_quiet_special = Arrow::of(ahead).is_some_and(|ahead| ahead.is_special && !ahead.is_excited);
    if around.has_pulse(true) || (is_fed && (ends_an_arrow || faces_quiet_special)) {
        0
    } else if ahead == 7 && arrow.is_excited {
        u8::from(is_fed)
    } else if !is_fed && arrow.is_excited && ahead <= 3 {
        Arrow { is_special: true, ..arrow }.state()
    } else {
        Arrow { is_excited: is_fed, ..arrow }.state()
    }
}

fn next_special(arrow: Arrow, around: Neighbours) -> u8 {
    let ahead = around.0[arrow.way];
    let from_behind = |holds: &dyn Fn(usize) -> bool| (0..4).any(|side| side != arrow.way && holds(side));
    let is_tip = arrow.is_excited && (1..=8).contains(&ahead) && (0..4).any(|side| around.has_ordinary_input(side));
    match (is_tip, around.has_pulse(false)) {
        (true, bit) if ahead <= 4 => Arrow { is_special: !bit, ..arrow }.state(),
        (true, false) => Arrow { is_excited: false, is_special: false, ..arrow }.state(),
        (false, _) if arrow.is_excited && ahead == 0 => {
            Arrow { is_excited: from_behind(&|side| around.pulses(side, true)), ..arrow }.state()
        }
        (_, true) => 0,
        _ => {
            Arrow { is_excited: from_behind(&|side| around.pulses(side, true) || around.fires(side)), ..arrow }.state()
        }
    }
}

fn next_confluent(state: u8, around: Neighbours) -> u8 {
    let count = |holds: &dyn Fn(usize) -> bool| (0..4).filter(|side| holds(*side)).count();
    let is_junction =
        count(&|side| around.incoming(side).is_some()) == 2 && count(&|side| around.leads_away(side)) == 2;
    if around.has_pulse(true) {
        0
    } else if CROSSING.contains(&state) || (state == CONFLUENT && is_junction) {
        around.crossed()
    } else {
        around.gated(state)
    }
}

pub fn next(state: u8, around: Neighbours) -> u8 {
    match Arrow::of(state) {
        Some(arrow) if arrow.is_special => next_special(arrow, around),
        Some(arrow) => next_ordinary(arrow, around),
        None if state < CONFLUENT => next_sensitised(state, around),
        None => next_confluent(state, around),
    }
}
