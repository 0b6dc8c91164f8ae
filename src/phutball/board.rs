//! Positions, and the rules for changing them.

use std::str::FromStr;

pub const MOST_COLUMNS: i8 = 15;
pub const MOST_ROWS: i8 = 19;

/// As rows and columns.
pub const DIRECTIONS: [(i8, i8); 8] = [(-1, 0), (-1, -1), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 1), (1, 0)];

/// A point of the board. Row 0 is the top. The ball can end one step off the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Spot {
    pub row: i8,
    pub column: i8,
}

impl Spot {
    pub const fn new(row: i8, column: i8) -> Self {
        Self { row, column }
    }

    pub fn step(self, (down, across): (i8, i8)) -> Self {
        Self::new(self.row + down, self.column + across)
    }

    /// The points strictly between here and `end`, which lies in one of the eight directions.
    pub fn between(self, end: Self) -> impl Iterator<Item = Self> {
        let (down, across) = (end.row - self.row, end.column - self.column);
        (1..down.abs().max(across.abs())).map(move |steps| self.step((down.signum() * steps, across.signum() * steps)))
    }
}

/// A player, named for the end row where they win.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Top,
    Bottom,
}

impl Side {
    pub fn other(self) -> Self {
        if self == Self::Top { Self::Bottom } else { Self::Top }
    }

    pub fn name(self) -> &'static str {
        if self == Self::Top { "Top" } else { "Bottom" }
    }
}

impl FromStr for Side {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let side = [Self::Top, Self::Bottom].into_iter().find(|side| side.name().eq_ignore_ascii_case(text));
        side.ok_or_else(|| format!("unknown side \"{text}\"; choose top or bottom"))
    }
}

/// The rule for what happens to coins that the ball has jumped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Removal {
    /// Jumped coins stay until the turn is over, and the player then removes any of them.
    #[default]
    Optional,
    /// Jumped coins go at once.
    Compulsory,
}

impl Removal {
    pub const ALL: [Self; 2] = [Self::Optional, Self::Compulsory];

    pub fn name(self) -> &'static str {
        if self == Self::Optional { "optional" } else { "compulsory" }
    }
}

impl FromStr for Removal {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let removal = Self::ALL.into_iter().find(|removal| removal.name().eq_ignore_ascii_case(text));
        removal.ok_or_else(|| format!("unknown removal \"{text}\"; choose optional or compulsory"))
    }
}

/// One player's whole turn. It need not be legal until [`Position::check`] has passed it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Move {
    Place(Spot),
    /// Where the ball lands, in order, and the coins that go.
    Jump {
        landings: Vec<Spot>,
        removed: Vec<Spot>,
    },
}

/// The board's size, the coins and the ball. No coin is under the ball.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub columns: i8,
    pub rows: i8,
    pub ball: Spot,
    /// For each row, a bit for each column that has a coin.
    coins: [u16; MOST_ROWS as usize],
}

impl Position {
    pub fn empty(columns: i8, rows: i8, ball: Spot) -> Self {
        Self { columns, rows, ball, coins: [0; MOST_ROWS as usize] }
    }

    pub fn standard() -> Self {
        Self::empty(MOST_COLUMNS, MOST_ROWS, Spot::new(MOST_ROWS / 2, MOST_COLUMNS / 2))
    }

    pub fn contains(&self, spot: Spot) -> bool {
        (0..self.rows).contains(&spot.row) && (0..self.columns).contains(&spot.column)
    }

    pub fn has_coin(&self, spot: Spot) -> bool {
        self.contains(spot) && self.coins[spot.row as usize] >> spot.column & 1 == 1
    }

    pub fn is_free(&self, spot: Spot) -> bool {
        self.contains(spot) && !self.has_coin(spot) && spot != self.ball
    }

    pub fn set_coin(&mut self, spot: Spot, is_there: bool) {
        let row = &mut self.coins[spot.row as usize];
        *row = *row & !(1 << spot.column) | u16::from(is_there) << spot.column;
    }

    pub fn spots(&self) -> impl Iterator<Item = Spot> + use<> {
        let columns = self.columns;
        (0..self.rows).flat_map(move |row| (0..columns).map(move |column| Spot::new(row, column)))
    }

    /// How many rows `spot` is from the end where `side` wins; 0 or less there.
    pub fn rows_to_go(&self, spot: Spot, side: Side) -> i8 {
        if side == Side::Top { spot.row } else { self.rows - 1 - spot.row }
    }

    /// Who has won, if a turn has just ended here.
    pub fn winner(&self) -> Option<Side> {
        [Side::Top, Side::Bottom].into_iter().find(|side| self.rows_to_go(self.ball, *side) <= 0)
    }

    /// Where a ball on `from` would land. Only a jump over an end row may leave the board.
    pub fn landing(&self, from: Spot, direction: (i8, i8)) -> Option<Spot> {
        let mut spot = from.step(direction);
        if !self.has_coin(spot) {
            return None;
        }
        while self.has_coin(spot) {
            spot = spot.step(direction);
        }
        (self.contains(spot) || !(0..self.rows).contains(&spot.row)).then_some(spot)
    }

    /// The position after a move that is known to be legal.
    pub fn after(mut self, legal: &Move) -> Self {
        match legal {
            Move::Place(spot) => self.set_coin(*spot, true),
            Move::Jump { landings, removed } => {
                self.ball = landings.last().copied().unwrap_or(self.ball);
                for coin in removed {
                    self.set_coin(*coin, false);
                }
            }
        }
        self
    }

    /// Says what is wrong with a move, if anything.
    pub fn check(&self, proposed: &Move, removal: Removal) -> Result<(), &'static str> {
        match proposed {
            Move::Place(spot) if !self.contains(*spot) => Err("a coin must go on the board"),
            Move::Place(spot) if !self.is_free(*spot) => Err("that point is taken"),
            Move::Place(_) => Ok(()),
            Move::Jump { landings, .. } if landings.is_empty() => Err("a jump needs somewhere to land"),
            Move::Jump { landings, removed } => {
                let mut chain = Chain::new(*self, removal);
                landings.iter().try_for_each(|landing| chain.hop(*landing))?;
                let jumped = chain.jumped();
                if !removed.iter().all(|coin| jumped.contains(coin)) {
                    return Err("only a coin that was jumped can be removed");
                }
                let is_complete = removal == Removal::Optional || jumped.iter().all(|coin| removed.contains(coin));
                is_complete.then_some(()).ok_or("under compulsory removal every jumped coin goes")
            }
        }
    }
}

/// The jumps that have been made so far in one turn. Each of them is legal.
#[derive(Clone, Debug, PartialEq)]
pub struct Chain {
    start: Position,
    removal: Removal,
    pub landings: Vec<Spot>,
}

impl Chain {
    pub fn new(start: Position, removal: Removal) -> Self {
        Self::along(start, removal, Vec::new())
    }

    /// For landings that are known to be legal.
    pub fn along(start: Position, removal: Removal, landings: Vec<Spot>) -> Self {
        Self { start, removal, landings }
    }

    /// Every point that the ball has stood on.
    pub fn path(&self) -> impl Iterator<Item = Spot> {
        std::iter::once(self.start.ball).chain(self.landings.iter().copied())
    }

    pub fn jumped(&self) -> Vec<Spot> {
        let mut coins: Vec<Spot> = self.path().zip(&self.landings).flat_map(|(from, to)| from.between(*to)).collect();
        coins.sort_unstable();
        coins.dedup();
        coins
    }

    /// The board in the middle of the turn.
    pub fn now(&self) -> Position {
        self.start.after(&self.finish(if self.removal == Removal::Compulsory { self.jumped() } else { Vec::new() }))
    }

    pub fn next_landings(&self) -> Vec<Spot> {
        let now = self.now();
        let landings = DIRECTIONS.into_iter().filter_map(|direction| now.landing(now.ball, direction));
        landings.filter(|landing| self.clone().hop(*landing).is_ok()).collect()
    }

    pub fn hop(&mut self, to: Spot) -> Result<(), &'static str> {
        let now = self.now();
        let (down, across) = (to.row - now.ball.row, to.column - now.ball.column);
        let direction = (down.signum(), across.signum());
        let refusal = match now.landing(now.ball, direction) {
            _ if !now.contains(now.ball) => "the ball has left the board, which ends the turn",
            _ if to == now.ball || (down != 0 && across != 0 && down.abs() != across.abs()) => {
                "the ball jumps in a straight line"
            }
            None if now.has_coin(now.ball.step(direction)) => "the ball cannot cross a side line",
            None => "there is no coin next to the ball in that direction",
            Some(landing) if landing != to => "the ball lands on the first empty point after the coins",
            Some(_) if self.removal == Removal::Optional && self.path().any(|spot| spot == to) => {
                "the ball may not land where it has already been in this turn"
            }
            Some(_) => {
                self.landings.push(to);
                return Ok(());
            }
        };
        Err(refusal)
    }

    pub fn finish_removing_all(&self) -> Move {
        self.finish(self.jumped())
    }

    pub fn finish(&self, removed: Vec<Spot>) -> Move {
        Move::Jump { landings: self.landings.clone(), removed }
    }
}
