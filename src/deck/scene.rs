//! What a deck holds.

use std::fmt;

use crate::pattern::WorldOptions;
use crate::phutball::Game;
use crate::view::{Speed, Style, Theme, Viewpoint};

pub const VERSION: i64 = 1;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Deck {
    pub title: String,
    pub scenes: Vec<Scene>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    pub line: usize,
    /// False if a fault leaves it unclear what world is meant.
    pub is_readable: bool,
    pub title: String,
    pub caption: String,
    pub notes: String,
    pub world: WorldOptions,
    /// Takes the place of `world.size`: the largest soup that the GPU runs smoothly.
    pub is_largest: bool,
    /// Puts the pattern in an empty square of this side, in the middle of a soup.
    pub clearing: Option<u32>,
    pub theme: Option<&'static Theme>,
    pub view: Viewpoint,
    pub speed: Option<Speed>,
    pub start: Option<u64>,
    pub stop: Option<u64>,
    pub is_paused: bool,
    pub follows: bool,
    pub explains: bool,
    pub style: Style,
    pub hides_counter: bool,
    pub labels: Vec<Label>,
    pub moves: Vec<CameraMove>,
    /// The generation that an exported picture shows.
    pub still: Option<u64>,
    pub game: Option<GameScene>,
}

impl Scene {
    /// What to call it in a message.
    pub fn name(&self, index: usize) -> String {
        if self.title.is_empty() { format!("untitled {}", index + 1) } else { self.title.clone() }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    pub at: [f64; 2],
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CameraMove {
    /// Seconds from entering the scene.
    pub after: f64,
    pub seconds: f64,
    pub to: Viewpoint,
    pub speed: Option<Speed>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct GameScene {
    pub game: Game,
    /// Who plays the top and the bottom; `None` is a person.
    pub players: [Option<crate::phutball::Level>; 2],
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub line: usize,
    pub scene: Option<String>,
    pub cause: String,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.scene {
            Some(title) => write!(f, "line {}, scene \"{title}\": {}", self.line, self.cause),
            None => write!(f, "line {}: {}", self.line, self.cause),
        }
    }
}
