//! Seeded matches, to measure the levels against each other.

use std::ops::ControlFlow;
use std::str::FromStr;
use std::time::Duration;

use super::board::{Chain, Move, Position, Removal, Side};
use super::chains::{exact, walk};
use super::game::{Ending, Game};
use super::opponent::{Level, choose_move};
use crate::job::Progress;

/// A game this long counts as drawn.
const MOST_MOVES: usize = 400;

/// A player in a match between programs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contestant {
    /// A simple player to compare with. It makes whichever move leaves the ball, or its own best jump, nearest to its
    /// end.
    Greedy,
    Computer(Level),
}

impl Contestant {
    pub fn name(self) -> &'static str {
        if let Self::Computer(level) = self { level.name() } else { "greedy" }
    }
}

impl FromStr for Contestant {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match Level::parse_player(text) {
            Ok(Some(level)) => Ok(Self::Computer(level)),
            _ if text == "greedy" => Ok(Self::Greedy),
            _ => Err(format!("unknown player \"{text}\"; choose greedy, easy, medium or hard")),
        }
    }
}

/// The rows left after the longest way forward, and the chain that goes it.
fn farthest(position: &Position, removal: Removal, side: Side) -> (i8, Chain) {
    let mut best = (position.rows_to_go(position.ball, side), Chain::new(*position, removal));
    walk(position, removal, side, exact(removal, 2000), |path| {
        let rows = position.rows_to_go(path[path.len() - 1], side);
        if rows < best.0 {
            best.0 = rows;
            best.1.landings = path.to_vec();
        }
        ControlFlow::Continue(())
    });
    best
}

fn greedy_move(game: &Game, random: &mut fastrand::Rng) -> Option<Move> {
    let (position, removal, side) = (game.position(), game.removal, game.to_move());
    let (_, chain) = farthest(position, removal, side);
    if !chain.landings.is_empty() {
        return Some(chain.finish_removing_all());
    }
    let placements = position.spots().filter(|spot| position.is_free(*spot)).map(Move::Place);
    placements.min_by_key(|placement| (farthest(&position.after(placement), removal, side).0, random.u32(..)))
}

/// Plays game `number` of a match, and returns the index of the winner. Each pair of games has the same opening of
/// two random coins, with the sides swapped.
pub fn play_match(players: [Contestant; 2], removal: Removal, time: Duration, seed: u64, number: u64) -> Option<usize> {
    let mut random = fastrand::Rng::with_seed(seed.wrapping_mul(1_000_003).wrapping_add(number / 2));
    let mut game = Game::new(Position::standard(), removal, Side::Bottom);
    while game.moves().len() < 2 {
        // A taken point is refused, and another one drawn.
        let _ = game.play(Move::Place(game.position().ball.step((random.i8(-3..=3), random.i8(-3..=3)))));
    }
    let index_of = |side: Side| usize::from((side == Side::Top) == number.is_multiple_of(2));
    while game.ending().is_none() && game.moves().len() < MOST_MOVES {
        let chosen = match players[index_of(game.to_move())] {
            Contestant::Greedy => greedy_move(&game, &mut random),
            Contestant::Computer(level) => choose_move(&game, level, time, random.u64(..), &Progress::default()),
        };
        game.play(chosen?).expect("the players choose among legal moves");
    }
    match game.ending()? {
        Ending::Won(side) => Some(index_of(side)),
        Ending::Drawn => None,
    }
}
