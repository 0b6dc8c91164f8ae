//! Finds a random rule whose soups neither die out nor stay chaotic.

use std::ops::RangeInclusive;

use crate::job::Progress;
use crate::life::{Density, LocalRule, Neighbourhood, Rule, Size, SmallTorus, Soup, soup_cells};

pub const SURPRISE_SHARE: f64 = 0.35;

const SIDE: u32 = 96;

/// Cells are compared over this many generations, so that the usual oscillators count as still.
const BEAT: u64 = 12;

/// By each of these generations, the share of the cells that change must be within its range.
const TESTS: [(u64, RangeInclusive<f64>); 3] = [(48, 0.01..=0.3), (160, 0.01..=0.18), (400, 0.008..=0.13)];

fn is_lively(rule: Rule, seed: u64) -> bool {
    let size = Size::square(SIDE);
    let soup = soup_cells(Soup::even(Density::from_share(SURPRISE_SHARE), seed), size.centred(), 2);
    let mut world = SmallTorus::flat(rule, size, &soup);
    TESTS.iter().all(|(generation, lively)| {
        for _ in world.generation..generation - BEAT {
            world.step();
        }
        let before = world.states.clone();
        for _ in 0..BEAT {
            world.step();
        }
        let changed = before.iter().zip(&world.states).filter(|(before, after)| before != after).count();
        lively.contains(&(changed as f64 / size.area() as f64))
    })
}

/// A lively rule that is not a preset. `None` if the search is cancelled.
pub fn surprising_rule(seed: u64, progress: &Progress) -> Option<Rule> {
    let mut random = fastrand::Rng::with_seed(seed);
    while !progress.is_cancelled() {
        // Birth on 0 or 1 always floods the world.
        let birth = random.u16(..512) & random.u16(..512) & !0b11 | 1 << random.choice([2, 3, 3, 3, 4])?;
        let (survival, states) = (random.u16(..512), random.choice([2, 2, 2, 3, 4, 6])?);
        let rule = Rule::Local(LocalRule::totalistic(Neighbourhood::Moore, birth, survival, states));
        if rule.preset().is_none() && is_lively(rule, random.u64(..)) && is_lively(rule, random.u64(..)) {
            return Some(rule);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::{Edges, reference};

    #[test]
    fn a_surprise_is_still_alive_and_not_boiling_on_another_soup() {
        let area = Size::square(SIDE).centred();
        for seed in 0..3 {
            let rule = surprising_rule(seed, &Progress::default()).unwrap();
            let soup = reference::soup(Soup::even(Density::from_share(SURPRISE_SHARE), 99), area);
            let before = reference::run(&soup, &rule, Edges::Wrap, area, 150);
            let changed = reference::run(&before, &rule, Edges::Wrap, area, 12).differing_from(&before).population();
            assert!((20..2500).contains(&changed), "{rule}: {changed}");
        }
    }
}
