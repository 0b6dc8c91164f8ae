//! Alpha-beta search over the few most promising moves of each position.

use std::ops::ControlFlow;
use std::time::Instant;

use rustc_hash::FxHashMap;

use super::board::{Chain, DIRECTIONS, Move, Position, Removal, Side, Spot};
use super::chains::{Distinct, walk};
use crate::job::Progress;

pub const WIN: i32 = 100_000;

/// The placements and jumps searched below the root.
const WIDTH: [usize; 2] = [6, 4];

const QUICK: (Distinct, usize) = (Distinct::Landings, usize::MAX);

/// The most positions in the table, which limits the memory of a long search.
const MOST_REMEMBERED: usize = 1 << 20;

/// How far each side could take the ball in one turn, as rows still to go: `side` first.
fn reaches(position: &Position, removal: Removal, side: Side) -> [i32; 2] {
    let sides = [side, side.other()];
    let mut best = sides.map(|side| position.rows_to_go(position.ball, side));
    walk(position, removal, side, QUICK, |path| {
        best = [0, 1].map(|index| best[index].min(position.rows_to_go(path[path.len() - 1], sides[index])));
        ControlFlow::Continue(())
    });
    best.map(i32::from)
}

/// The worth of a position to `side`, who is to move.
pub fn evaluate(position: &Position, removal: Removal, side: Side) -> i32 {
    if let Some(winner) = position.winner() {
        return if winner == side { WIN } else { -WIN };
    }
    let [mine, theirs] = reaches(position, removal, side);
    if mine <= 0 {
        return WIN - 1;
    }
    let lead = i32::from(position.rows_to_go(position.ball, side.other()) - position.rows_to_go(position.ball, side));
    // A chain is worth most to whoever moves next, but one that must be answered costs the other side a move.
    10 * lead + 22 * (theirs.max(0) - mine) - if theirs <= 0 { 25 } else { 0 }
}

/// Points where a coin starts, lengthens or spoils a jump from anywhere that the ball can get to.
fn useful_placements(position: &Position, stands: &[Spot]) -> Vec<Spot> {
    let beside = stands.iter().flat_map(|stand| DIRECTIONS.map(|direction| stand.step(direction)));
    let mut spots: Vec<Spot> = beside.chain(stands.iter().copied()).filter(|spot| position.is_free(*spot)).collect();
    spots.sort_unstable();
    spots.dedup();
    spots
}

/// The choices of coins to remove that are worth a look: all, none, and all but or only those of one hop.
fn removal_choices(chain: &Chain, removal: Removal) -> Vec<Vec<Spot>> {
    let all = chain.jumped();
    let mut choices = vec![all.clone()];
    if removal == Removal::Optional {
        choices.push(Vec::new());
        let hops = chain.path().zip(&chain.landings).map(|(from, to)| from.between(*to).collect::<Vec<Spot>>());
        for hop in hops.filter(|hop| hop.len() < all.len()).skip(chain.landings.len().saturating_sub(4)) {
            choices.push(all.iter().copied().filter(|coin| !hop.contains(coin)).collect());
            choices.push(hop);
        }
    }
    choices
}

/// Up to `width` placements and jumps, best first by the look of the position that each leaves, with that score.
pub fn promising_moves(position: &Position, removal: Removal, side: Side, width: [usize; 2]) -> Vec<(i32, Move)> {
    let (mut stands, mut chains) = (vec![position.ball], Vec::new());
    let method = if removal == Removal::Optional { QUICK } else { (Distinct::Positions, 96) };
    walk(position, removal, side, method, |path| {
        stands.push(path[path.len() - 1]);
        chains.push(path.to_vec());
        ControlFlow::Continue(())
    });
    // On a crowded board only the ends of the range matter.
    stands.sort_unstable_by_key(|stand| (position.rows_to_go(*stand, side), stand.column));
    stands.dedup();
    if stands.len() > 16 {
        stands.drain(8..stands.len() - 8);
    }
    chains.sort_by_key(|path| position.rows_to_go(path[path.len() - 1], side));
    let jumps = chains.into_iter().take(6 * width[1]).flat_map(|landings| {
        let chain = Chain::along(*position, removal, landings);
        removal_choices(&chain, removal).into_iter().map(move |removed| chain.finish(removed))
    });
    let best_of = |moves: Vec<Move>, count: usize| {
        let score = |candidate: Move| (-evaluate(&position.after(&candidate), removal, side.other()), candidate);
        let mut scored: Vec<(i32, Move)> = moves.into_iter().map(score).collect();
        scored.sort_by_key(|(score, _)| -score);
        scored.into_iter().take(count)
    };
    let placements = useful_placements(position, &stands).into_iter().map(Move::Place).collect();
    let mut moves: Vec<(i32, Move)> = best_of(placements, width[0]).chain(best_of(jumps.collect(), width[1])).collect();
    moves.sort_by_key(|(score, _)| -score);
    moves
}

#[derive(Clone, Copy)]
struct Remembered {
    depth: u32,
    /// The least and most that the position is worth.
    bounds: [i32; 2],
    best: usize,
}

/// One search for a move: its deadline, and a table of the positions that it has scored.
pub struct Search<'a> {
    removal: Removal,
    deadline: Instant,
    progress: &'a Progress,
    table: FxHashMap<(Position, Side), Remembered>,
}

impl<'a> Search<'a> {
    pub fn new(removal: Removal, deadline: Instant, progress: &'a Progress) -> Self {
        Self { removal, deadline, progress, table: FxHashMap::default() }
    }

    pub fn is_out_of_time(&self) -> bool {
        self.progress.is_cancelled() || Instant::now() >= self.deadline
    }

    /// The worth of a position to `side`, who is to move; `None` if time ran out. Sooner wins score higher.
    pub fn score(&mut self, position: &Position, side: Side, depth: u32, [mut alpha, beta]: [i32; 2]) -> Option<i32> {
        let look = evaluate(position, self.removal, side);
        if depth == 0 || look.abs() >= WIN - 1 {
            return Some(look + look / (WIN - 1) * depth as i32);
        }
        if self.is_out_of_time() {
            return None;
        }
        let known = self.table.get(&(*position, side)).copied();
        if let Some(Remembered { bounds: [least, most], .. }) = known.filter(|known| known.depth >= depth)
            && (least >= beta || most <= alpha || least == most)
        {
            return Some(if least >= beta { least } else { most });
        }
        let moves = promising_moves(position, self.removal, side, WIDTH);
        if depth == 1 || moves.is_empty() {
            return Some(moves.first().map_or(look, |(score, _)| *score));
        }
        let (floor, first) = (alpha, known.map_or(0, |known| known.best));
        let mut best = (-2 * WIN, first);
        for index in std::iter::once(first).chain((0..moves.len()).filter(|index| *index != first)) {
            let score = -self.score(&position.after(&moves[index].1), side.other(), depth - 1, [-beta, -alpha])?;
            best = if score > best.0 { (score, index) } else { best };
            alpha = alpha.max(score);
            if alpha >= beta {
                break;
            }
        }
        if self.table.len() < MOST_REMEMBERED {
            let bounds =
                [if best.0 <= floor { -2 * WIN } else { best.0 }, if best.0 >= beta { 2 * WIN } else { best.0 }];
            self.table.insert((*position, side), Remembered { depth, bounds, best: best.1 });
        }
        Some(best.0)
    }
}
