//! A game of Phutball as it is played in a window: the moves so far, the turn being put together, and the computer's thinking.

use std::time::Duration;

use crate::job::{Job, Progress};

use super::board::{Chain, Move, Position, Removal, Side, Spot};
use super::chains::winning_chain;
use super::game::Game;
use super::opponent::{Level, choose_move};

const THINKING_TIME: Duration = Duration::from_millis(1200);

/// The chains searched for the warning, which runs between frames.
const WARNING_CHAINS: usize = 20_000;

/// Seconds for the ball to make one hop, or a coin to land.
const HOP_SECONDS: f64 = 0.28;

/// What a person can do in a game.
#[derive(Clone, Debug, PartialEq)]
pub enum GameAction {
    Click(Spot),
    TakeHopBack,
    /// Ends the jumps, and then the choice of coins.
    Confirm,
    CancelTurn,
    Undo,
    Redo,
    Hint,
    New(Removal),
    Load(Box<Game>),
    /// `None` is a person.
    SetPlayer(Side, Option<Level>),
    ToggleRules,
}

/// How far a person has come in putting a move together. The game changes only once the move is whole.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Turn {
    #[default]
    Open,
    Jumping(Chain),
    /// With the coins picked to go.
    Removing(Chain, Vec<Spot>),
}

/// A move being shown.
pub struct MoveAnimation {
    played: Move,
    /// In hops.
    pub progress: f64,
}

impl MoveAnimation {
    /// Each hop, and then one more beat for the coins to go.
    fn length(&self) -> f64 {
        if let Move::Jump { landings, .. } = &self.played { landings.len() as f64 + 1.0 } else { 1.0 }
    }
}

/// A game that is being played. The computer thinks on another thread, so no call waits for it.
pub struct GameSession {
    pub game: Game,
    /// For the top and the bottom.
    pub players: [Option<Level>; 2],
    pub turn: Turn,
    pub animation: Option<MoveAnimation>,
    pub hint: Option<Move>,
    /// The chain with which the player not to move would win.
    pub threat: Option<Chain>,
    /// Why the last click did nothing.
    pub refusal: Option<&'static str>,
    pub shows_rules: bool,
    pub undone: Vec<Move>,

    thinking: Option<Job<Option<Move>>>,
}

impl Default for GameSession {
    fn default() -> Self {
        Self::new(Game::new(Position::standard(), Removal::default(), Side::Bottom), [Some(Level::Medium), None])
    }
}

impl GameSession {
    pub fn new(game: Game, players: [Option<Level>; 2]) -> Self {
        let mut session = Self {
            game,
            players,
            turn: Turn::Open,
            animation: None,
            hint: None,
            threat: None,
            refusal: None,
            shows_rules: false,
            undone: Vec::new(),

            thinking: None,
        };
        session.begin_turn();
        session
    }

    /// For a still picture: if it is the computer's turn, this waits for its move and plays it with no animation.
    pub fn finish_computers_turn(&mut self, progress: &Progress) {
        let chosen = self.computer().and_then(|level| choose_move(&self.game, level, THINKING_TIME, 0, progress));
        self.refusal = chosen.and_then(|chosen| self.play(chosen, 0).err());
        self.animation = None;
    }

    /// The computer's level, if it is to move.
    fn computer(&self) -> Option<Level> {
        if self.game.ending().is_some() { None } else { self.player(self.game.to_move()) }
    }

    pub fn player(&self, side: Side) -> Option<Level> {
        self.players[side as usize]
    }

    pub fn is_persons_turn(&self) -> bool {
        self.game.ending().is_none() && self.player(self.game.to_move()).is_none()
    }

    pub fn is_thinking(&self) -> bool {
        self.thinking.is_some()
    }

    pub fn is_animated(&self) -> bool {
        self.animation.is_some() || self.is_thinking() || self.computer().is_some()
    }

    pub fn stop_thinking(&mut self) {
        self.thinking = None;
    }

    fn begin_turn(&mut self) {
        self.turn = Turn::Open;
        self.hint = None;
        self.refusal = None;
        self.thinking = None;
        let threat =
            || winning_chain(self.game.position(), self.game.removal, self.game.to_move().other(), WARNING_CHAINS);
        self.threat = self.game.ending().is_none().then(threat).flatten();
    }

    /// `shown_hops` have been seen already, as the player made them.
    fn play(&mut self, played: Move, shown_hops: usize) -> Result<(), &'static str> {
        self.game.play(played.clone())?;
        if self.undone.pop().is_some_and(|next| next != played) {
            self.undone.clear();
        }
        self.animation = Some(MoveAnimation { played, progress: shown_hops as f64 });
        self.begin_turn();
        Ok(())
    }

    fn click(&mut self, spot: Spot) -> Result<(), &'static str> {
        if !self.is_persons_turn() {
            return Err(if self.game.ending().is_some() { "the game is over" } else { "it is the computer's turn" });
        }
        let position = *self.game.position();
        match &mut self.turn {
            Turn::Open if spot == position.ball => {
                let chain = Chain::new(position, self.game.removal);
                if chain.next_landings().is_empty() {
                    return Err("the ball has no jump: it needs a coin beside it, and somewhere to land");
                }
                self.turn = Turn::Jumping(chain);
                self.animation = None;
            }
            Turn::Open => self.play(Move::Place(spot), 0)?,
            Turn::Jumping(chain) if spot == chain.now().ball && chain.landings.is_empty() => self.turn = Turn::Open,
            Turn::Jumping(chain) if spot == chain.now().ball => self.confirm()?,
            Turn::Jumping(chain) => chain.hop(spot)?,
            Turn::Removing(chain, _) if spot == chain.now().ball => self.confirm()?,
            Turn::Removing(chain, _) if !chain.jumped().contains(&spot) => {
                return Err("only a coin that was jumped can be removed");
            }
            Turn::Removing(_, picked) if picked.contains(&spot) => picked.retain(|coin| *coin != spot),
            Turn::Removing(_, picked) => picked.push(spot),
        }
        Ok(())
    }

    fn confirm(&mut self) -> Result<(), &'static str> {
        match self.turn.clone() {
            Turn::Open => Ok(()),
            Turn::Jumping(chain) if chain.landings.is_empty() => Err("choose where the ball lands first"),
            Turn::Jumping(chain) if self.game.removal == Removal::Optional && chain.now().winner().is_none() => {
                self.turn = Turn::Removing(chain.clone(), chain.jumped());
                Ok(())
            }
            Turn::Jumping(chain) => self.play(chain.finish_removing_all(), chain.landings.len()),
            Turn::Removing(chain, mut picked) => {
                picked.sort_unstable();
                self.play(chain.finish(picked), chain.landings.len())
            }
        }
    }

    /// Undoes or redoes one move, and any of the computer's beyond it, to come to a person's turn.
    fn travel(&mut self, backwards: bool) {
        let has_person = self.players.contains(&None);
        loop {
            let moved = if backwards {
                self.game.take_back().map(|undone| self.undone.push(undone))
            } else {
                self.undone.pop().and_then(|redone| self.game.play(redone).ok())
            };
            if moved.is_none() || !has_person || self.is_persons_turn() {
                break;
            }
        }
        self.animation = None;
        self.begin_turn();
    }

    fn think(&mut self, level: Level) {
        let game = self.game.clone();
        self.thinking =
            Some(Job::spawn(move |progress| Ok(choose_move(&game, level, THINKING_TIME, fastrand::u64(..), progress))));
    }

    pub fn apply(&mut self, action: GameAction) {
        self.refusal = None;
        match (action, &mut self.turn) {
            (GameAction::Click(spot), _) => self.refusal = self.click(spot).err(),
            (GameAction::Confirm, _) => self.refusal = self.confirm().err(),
            (GameAction::TakeHopBack, Turn::Removing(chain, _)) => self.turn = Turn::Jumping(chain.clone()),
            (GameAction::TakeHopBack, Turn::Jumping(chain)) if !chain.landings.is_empty() => _ = chain.landings.pop(),
            (GameAction::TakeHopBack | GameAction::CancelTurn, _) => {
                self.turn = Turn::Open;
                self.shows_rules = false;
            }
            (GameAction::Undo, _) => self.travel(true),
            (GameAction::Redo, _) => self.travel(false),
            (GameAction::Hint, _) => {
                if self.is_persons_turn() {
                    self.think(Level::Hard);
                }
            }
            (GameAction::New(removal), _) => {
                self.apply(GameAction::Load(Box::new(Game::new(Position::standard(), removal, Side::Bottom))))
            }
            (GameAction::Load(game), _) => *self = Self::new(*game, self.players),
            (GameAction::SetPlayer(side, level), _) => {
                self.players[side as usize] = level;
                self.begin_turn();
            }
            (GameAction::ToggleRules, _) => self.shows_rules ^= true,
        }
    }

    pub fn tick(&mut self, seconds: f64) {
        if let Some(animation) = &mut self.animation {
            animation.progress += seconds / HOP_SECONDS;
            self.animation.take_if(|animation| animation.progress >= animation.length());
        }
        let computer = self.computer();
        if self.thinking.is_none()
            && let Some(level) = computer
        {
            self.think(level);
        }
        // The computer waits until the move before has been seen.
        match self.animation.is_none().then(|| Job::finished(&mut self.thinking)).flatten() {
            Some(Ok(Some(chosen))) if computer.is_some() => self.refusal = self.play(chosen, 0).err(),
            Some(Ok(Some(chosen))) => self.hint = Some(chosen),
            Some(_) => {
                self.players[self.game.to_move() as usize] = None;
                self.refusal = Some("there is no legal move");
            }
            None => {}
        }
    }
}
