//! The computer's choice of move, at each level.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::board::{Chain, Move, Position, Removal};
use super::chains::{Distinct, MOST_CHAINS, walk, winning_chain};
use super::game::Game;
use super::search::{Search, WIN, promising_moves};
use crate::job::Progress;

/// The placements and jumps considered at the root.
const ROOT_WIDTH: [usize; 2] = [14, 8];

const REPETITION_COST: i32 = 60;
const DRAW: i32 = -500;

/// The chains searched for a win in reply to each candidate.
const REPLY_CHAINS: usize = 4000;

/// How well the computer plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    /// Looks no further than its own move, and not carefully.
    Easy,
    /// Looks three moves ahead, takes any win in one and stops one where it can.
    Medium,
    /// Searches as deep as time allows.
    Hard,
}

impl Level {
    pub const ALL: [Self; 3] = [Self::Easy, Self::Medium, Self::Hard];

    pub fn name(self) -> &'static str {
        ["easy", "medium", "hard"][self as usize]
    }

    /// Reads a player's name. "person" gives `None`.
    pub fn parse_player(text: &str) -> Result<Option<Self>, String> {
        let level = Self::ALL.into_iter().find(|level| level.name() == text);
        (level.is_some() || text == "person")
            .then_some(level)
            .ok_or(format!("unknown player \"{text}\"; choose person, easy, medium or hard"))
    }
}

fn is_safe(game: &Game, candidate: &Move) -> bool {
    let (after, opponent) = (game.position().after(candidate), game.to_move().other());
    after.winner() != Some(opponent) && winning_chain(&after, game.removal, opponent, REPLY_CHAINS).is_none()
}

fn placements(position: &Position) -> impl Iterator<Item = Move> {
    position.spots().filter(|spot| position.is_free(*spot)).map(Move::Place)
}

/// Tries every placement, then every chain with every choice of removals, for one that leaves no win in one.
fn last_defence(game: &Game, search: &Search<'_>) -> Option<Move> {
    let (position, removal) = (game.position(), game.removal);
    let mut defence = placements(position).take_while(|_| !search.is_out_of_time()).find(|it| is_safe(game, it));
    // Removing all is tried on every chain first: it is the likeliest to work.
    for most_choices in [1_u32, 1 << 14].into_iter().take(if removal == Removal::Optional { 2 } else { 1 }) {
        walk(position, removal, game.to_move(), (Distinct::Positions, MOST_CHAINS), |path| {
            if defence.is_some() || search.is_out_of_time() {
                return ControlFlow::Break(());
            }
            let chain = Chain::along(*position, removal, path.to_vec());
            let jumped = chain.jumped();
            let choice = |kept: u32| {
                let removed = jumped
                    .iter()
                    .enumerate()
                    .filter(|(index, _)| kept.checked_shr(*index as u32).unwrap_or(0) & 1 == 0);
                chain.finish(removed.map(|(_, coin)| *coin).collect())
            };
            let choices = (0..most_choices.min(1 << jumped.len().min(14))).take_while(|_| !search.is_out_of_time());
            defence = choices.map(choice).find(|it| is_safe(game, it));
            ControlFlow::Continue(())
        });
    }
    defence
}

/// Deepens until time or `most_depth` runs out, keeping the best move first.
fn deepen(game: &Game, search: &mut Search<'_>, moves: &mut [Move], most_depth: u32) {
    let opponent = game.to_move().other();
    for depth in 1..most_depth {
        let mut best = -2 * WIN;
        for index in 0..moves.len() {
            let after = game.position().after(&moves[index]);
            let Some(score) = search.score(&after, opponent, depth, [-2 * WIN, -best]) else { return };
            // Repeating a position costs a little, and a draw is worth taking only when far behind.
            let score = [-score, -score - REPETITION_COST, DRAW][game.occurrences(&after, opponent).min(2)];
            if score > best {
                best = score;
                moves[..=index].rotate_right(1);
            }
        }
        if best.abs() >= WIN - 1 {
            return;
        }
    }
}

/// `None` only if there is no legal move at all. `seed` breaks ties.
pub fn choose_move(game: &Game, level: Level, time: Duration, seed: u64, progress: &Progress) -> Option<Move> {
    let (position, removal, side) = (game.position(), game.removal, game.to_move());
    let mut search = Search::new(removal, Instant::now() + time, progress);
    let mut random = fastrand::Rng::with_seed(seed);
    let win_chains = (time.as_micros() as usize).min(MOST_CHAINS);
    if level != Level::Easy
        && let Some(chain) = winning_chain(position, removal, side, win_chains)
    {
        return Some(chain.finish_removing_all());
    }
    let mut scored = promising_moves(position, removal, side, ROOT_WIDTH);
    let noise = if level == Level::Easy { 160 } else { 2 };
    scored.sort_by_cached_key(|(score, _)| -score + random.i32(0..noise));
    let mut moves: Vec<Move> = scored.into_iter().map(|(_, candidate)| candidate).collect();
    let fallback = moves.first().cloned().or_else(|| placements(position).next());
    if level == Level::Easy {
        return fallback;
    }
    moves.retain(|candidate| search.is_out_of_time() || is_safe(game, candidate));
    if moves.len() > 1 {
        deepen(game, &mut search, &mut moves, if level == Level::Medium { 3 } else { 64 });
    }
    moves.into_iter().next().or_else(|| last_defence(game, &search)).or(fallback)
}
