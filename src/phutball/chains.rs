//! Walks the chains of jumps from a position.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use rustc_hash::FxHashSet;

use super::board::{Chain, DIRECTIONS, MOST_ROWS, Position, Removal, Side, Spot};

/// Under compulsory removal the chains can be exponentially many. This many take about 50 ms.
pub const MOST_CHAINS: usize = 300_000;

/// Which chains count as the same, and so are walked only once.
#[derive(Clone, Copy, PartialEq)]
pub enum Distinct {
    /// Those that end on one point. Exact under optional removal, and a quick estimate under compulsory.
    Landings,
    /// Those that end on one point having jumped the same coins.
    Positions,
}

struct Walk<F> {
    removal: Removal,
    distinct: Distinct,
    directions: [(i8, i8); 8],
    budget: usize,
    /// A bit for each point, with a border of one.
    landed: [u32; MOST_ROWS as usize + 2],
    positions: FxHashSet<Position>,
    path: Vec<Spot>,
    visit: F,
}

impl<F: FnMut(&[Spot]) -> ControlFlow<()>> Walk<F> {
    /// `stripped` is `board` less every coin jumped so far.
    fn from(&mut self, board: &Position, stripped: &Position) -> ControlFlow<()> {
        for direction in self.directions {
            let Some(landing) = board.landing(stripped.ball, direction) else { continue };
            let (row, bit) = ((landing.row + 1) as usize, 1 << (landing.column + 1));
            let mut next = *stripped;
            for coin in stripped.ball.between(landing) {
                next.set_coin(coin, false);
            }
            next.ball = landing;
            let is_repeat = match (self.distinct, self.removal) {
                (Distinct::Landings, _) => self.landed[row] & bit != 0,
                (Distinct::Positions, Removal::Optional) => landing == board.ball || self.path.contains(&landing),
                (Distinct::Positions, Removal::Compulsory) => !self.positions.insert(next),
            };
            if is_repeat {
                continue;
            }
            if self.budget == 0 {
                return ControlFlow::Break(());
            }
            self.budget -= 1;
            self.landed[row] |= bit;
            self.path.push(landing);
            (self.visit)(&self.path)?;
            if board.contains(landing) {
                self.from(if self.removal == Removal::Optional { board } else { &next }, &next)?;
            }
            self.path.pop();
        }
        ControlFlow::Continue(())
    }
}

/// Visits up to `budget` chains, trying jumps towards `side`'s end first. Returns whether that was all of them.
pub fn walk(
    position: &Position,
    removal: Removal,
    side: Side,
    (distinct, budget): (Distinct, usize),
    visit: impl FnMut(&[Spot]) -> ControlFlow<()>,
) -> bool {
    let directions = DIRECTIONS.map(|(down, across)| (if side == Side::Top { down } else { -down }, across));
    let (positions, path) = (FxHashSet::default(), Vec::new());
    let mut walk = Walk { removal, distinct, directions, budget, landed: [0; _], positions, path, visit };
    if !position.contains(position.ball) {
        return true;
    }
    walk.landed[(position.ball.row + 1) as usize] = 1 << (position.ball.column + 1);
    walk.from(position, position).is_continue()
}

/// The way of walking, and its budget, that finds every landing under this rule of removal.
pub fn exact(removal: Removal, budget: usize) -> (Distinct, usize) {
    if removal == Removal::Optional { (Distinct::Landings, usize::MAX) } else { (Distinct::Positions, budget) }
}

/// Every point where a turn of jumps can end.
pub struct Landings {
    pub spots: BTreeSet<Spot>,
    /// False if the board was so crowded that the search was cut short, and there may be more.
    pub is_complete: bool,
}

pub fn landings(position: &Position, removal: Removal) -> Landings {
    let mut spots = BTreeSet::new();
    let mut collect = |side: Side, method: (Distinct, usize)| {
        walk(position, removal, side, method, |path| {
            spots.extend(path.last());
            ControlFlow::Continue(())
        })
    };
    let is_complete = collect(Side::Top, exact(removal, MOST_CHAINS));
    if !is_complete {
        for side in [Side::Top, Side::Bottom] {
            collect(side, (Distinct::Landings, usize::MAX));
        }
    }
    Landings { spots, is_complete }
}

/// A chain that wins for `side`, if one is found among `budget` chains.
pub fn winning_chain(position: &Position, removal: Removal, side: Side, budget: usize) -> Option<Chain> {
    // The ball can reach an end row only over a coin within one row of it.
    position.spots().find(|spot| position.rows_to_go(*spot, side) <= 1 && position.has_coin(*spot))?;
    let mut found = None;
    for method in [(Distinct::Landings, usize::MAX), exact(removal, budget)].into_iter().take(1 + removal as usize) {
        walk(position, removal, side, method, |path| {
            if position.rows_to_go(path[path.len() - 1], side) > 0 {
                return ControlFlow::Continue(());
            }
            found = Some(path.to_vec());
            ControlFlow::Break(())
        });
        if let Some(landings) = found {
            return Some(Chain::along(*position, removal, landings));
        }
    }
    None
}
