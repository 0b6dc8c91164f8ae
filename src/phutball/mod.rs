//! Conway's Philosophers' Football: the board, the moves, games and an opponent.

mod board;
mod chains;
mod game;
mod notation;
mod opponent;
mod search;
#[cfg(test)]
mod tests;
mod tournament;

pub use board::{Chain, Move, Position, Removal, Side, Spot};
pub use chains::{MOST_CHAINS, landings, winning_chain};
pub use game::{Ending, Game};
pub use notation::{open, write_game};
pub use opponent::{Level, choose_move};
pub use tournament::{Contestant, play_match};
