//! Super and Investigator, which `bgolly` 3.3 lacks, against their definitions written out plainly.

use std::collections::BTreeSet;

use super::*;
use crate::life::{Point, Rule, TruthTable};

/// What the base rule makes of the cell, given which states are alive.
type Thrives<'a> = &'a dyn Fn(&dyn Fn(u8) -> bool) -> bool;

type Plain = fn(u8, &[u8], Thrives<'_>) -> u8;

fn plain_super(state: u8, around: &[u8], thrives: Thrives<'_>) -> u8 {
    let (thrives, beside) = (thrives(&|state| state % 2 == 1), |state: u8| around.contains(&state));
    let live: Vec<u8> = around.iter().copied().filter(|it| it % 2 == 1).collect::<BTreeSet<_>>().into_iter().collect();
    if beside(6) && (state == 7 || state == 8 || state >= 13) {
        return 0;
    }
    if state % 2 == 1 {
        let dead = [2, 4, 4, 8, 10, 12].get(usize::from(state / 2)).copied().unwrap_or(0);
        return if thrives && !beside(6) { state } else { dead };
    }
    match (state, thrives, &live[..]) {
        (4, true, _) => 3,
        (8, true, _) => 7,
        (6, ..) => 6,
        (_, true, &[only @ 9..=25] | &[3, only @ 13..=25] | &[7, only @ (9 | 11)]) => only,
        (_, true, [_, ..]) if live.iter().all(|it| *it == 7 || *it >= 13) => 13,
        (_, true, _) => 1,
        (14, ..) => 0,
        (16, ..) if !live.is_empty() || beside(14) => 14,
        (18, ..) if beside(22) => 22,
        (20, ..) if beside(18) => 18,
        (22, ..) if beside(20) => 20,
        (24, ..) if !live.is_empty() || beside(14) || beside(18) => 18,
        _ => state,
    }
}

fn plain_investigator(state: u8, around: &[u8], thrives: Thrives<'_>) -> u8 {
    let beside = |states: &[u8]| around.iter().any(|it| states.contains(it));
    if let Some(pair) = [[6, 7], [10, 11], [12, 13], [19, 20]].iter().find(|pair| pair.contains(&state)) {
        return pair[0] + pair[1] - state;
    }
    let also = if state == 0 { [17, 19] } else { [18, 20] };
    match state {
        2.. => state,
        1 if beside(&[2, 3, 6, 7, 14, 16]) => 0,
        0 if beside(&[8, 9, 12, 13, 14]) => 1,
        0 if beside(&[15, 16]) && !beside(&[1]) => 0,
        _ => thrives(&|it| [1, 2, 4, 6, 8, 10, 12, 15, 16].contains(&it) || also.contains(&it)).into(),
    }
}

#[test]
fn super_and_investigator_follow_their_definitions() {
    let mut random = fastrand::Rng::with_seed(1);
    let map = format!("MAPA{}A", (0..84).map(|_| random.alphanumeric()).collect::<String>());
    for base in ["B3/S23", "B2-a/S12", "B2/S34H", "B13/S012V", &map] {
        let Ok(Rule::Local(local)) = base.parse() else { panic!("{base}") };
        for (suffix, plain) in [("Super", plain_super as Plain), ("Investigator", plain_investigator)] {
            let Ok(Rule::Automaton(automaton)) = format!("{base}{suffix}").parse() else { panic!("{base}{suffix}") };
            let Diagram { inputs, states, .. } = &automaton.diagram;
            for _ in 0..100_000 {
                // With few states to choose from, the rarer cases come up too.
                let few: Vec<u8> = (0..random.usize(1..6)).map(|_| random.u8(..*states as u8)).chain([0]).collect();
                let cells: Vec<u8> = inputs.iter().map(|_| few[random.usize(..few.len())]).collect();
                let thrives = |is_alive: &dyn Fn(u8) -> bool| {
                    let live = inputs.iter().zip(&cells).filter(|(_, state)| is_alive(**state));
                    local.table.get(live.map(|(at, _)| TruthTable::bit(*at)).sum())
                };
                let state_at = |at: Point| cells[inputs.iter().position(|it| *it == at).unwrap()];
                assert_eq!(
                    automaton.diagram.next(state_at),
                    plain(cells[0], &cells[1..], &thrives),
                    "{base}{suffix} {cells:?}"
                );
            }
        }
    }
}

#[test]
fn von_neumanns_arrows_turn_with_the_pattern() {
    let automaton = Automaton::built_in("Nobili32").unwrap();
    let turned = |orientation| [9, 14, 19, 25, 29].map(|state| automaton.turned_state(state, orientation));
    assert_eq!(turned(Orientation::CLOCKWISE), [12, 13, 18, 25, 30]);
    assert_eq!(turned(Orientation::FLIP_ACROSS), [11, 14, 17, 25, 29]);
}
