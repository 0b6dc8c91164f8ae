//! A game: its moves, and how it ended.

use super::board::{Move, Position, Removal, Side};

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Won(Side),
    /// The same position for the third time, with the same player to move.
    Drawn,
}

/// A starting position and the moves played from it, all of them legal.
#[derive(Clone, Debug, PartialEq)]
pub struct Game {
    pub removal: Removal,
    pub first: Side,
    /// Before each move, and after the last.
    positions: Vec<Position>,
    moves: Vec<Move>,
}

impl Game {
    pub fn new(start: Position, removal: Removal, first: Side) -> Self {
        Self { removal, first, positions: vec![start], moves: Vec::new() }
    }

    pub fn positions(&self) -> &[Position] {
        &self.positions
    }

    pub fn position(&self) -> &Position {
        &self.positions[self.moves.len()]
    }

    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    pub fn mover_of(&self, index: usize) -> Side {
        if index.is_multiple_of(2) { self.first } else { self.first.other() }
    }

    pub fn to_move(&self) -> Side {
        self.mover_of(self.moves.len())
    }

    /// How often `position` has come up with `side` to move.
    pub fn occurrences(&self, position: &Position, side: Side) -> usize {
        self.positions
            .iter()
            .enumerate()
            .filter(|(index, seen)| *seen == position && self.mover_of(*index) == side)
            .count()
    }

    pub fn ending(&self) -> Option<Ending> {
        // A diagram may start with the ball on an end row; only the end of a turn decides.
        let winner = if self.moves.is_empty() { None } else { self.position().winner() };
        winner.map(Ending::Won).or((self.occurrences(self.position(), self.to_move()) >= 3).then_some(Ending::Drawn))
    }

    pub fn play(&mut self, proposed: Move) -> Result<(), &'static str> {
        if self.ending().is_some() {
            return Err("the game is over");
        }
        self.position().check(&proposed, self.removal)?;
        self.positions.push(self.position().after(&proposed));
        self.moves.push(proposed);
        Ok(())
    }

    pub fn take_back(&mut self) -> Option<Move> {
        self.positions.truncate(self.moves.len().max(1));
        self.moves.pop()
    }
}
