//! What a deck holds.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use super::step::{Pointers, Step};
use crate::life::{Point, Rule};
use crate::pattern::WorldOptions;
use crate::phutball::Game;
use crate::view::{Speed, Style, Theme, Viewpoint};

pub const VERSION: i64 = 1;

/// A talk as plain data. A deck that was read without a fault has at least one scene.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Deck {
    pub title: String,
    pub design: Design,
    /// For the speaker's countdown.
    pub minutes: Option<f64>,
    pub scenes: Vec<Scene>,
}

/// The fonts and colours that a deck uses in place of the built-in font and the theme's colours.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Design {
    pub fonts: Vec<Arc<Vec<u8>>>,
    pub background: Option<[u8; 3]>,
    pub text: Option<[u8; 3]>,
    pub accent: Option<[u8; 3]>,
    /// Seconds.
    pub fade: f64,
}

/// How a slide arranges its words, its picture and its world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Layout {
    #[default]
    World,
    Title,
    Text,
    Split,
    Picture,
}

/// How the world shows behind or beside the words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Backdrop {
    #[default]
    Live,
    Dim,
    None,
}

/// What a scene shows apart from its world.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Slide {
    pub layout: Layout,
    pub backdrop: Backdrop,
    pub title: String,
    pub caption: String,
    /// Markdown.
    pub body: String,
    /// How many of the body's last points have yet to be revealed.
    pub hidden_points: usize,
    pub image: Option<PathBuf>,
    pub qr: Option<String>,
    pub pointers: Pointers,
    /// One for each world, if there are several.
    pub names: Vec<String>,
    pub shows_counter: bool,
    pub shows_count: bool,
    pub shows_graph: bool,
}

/// One slide with its world and its steps. It makes a new world, unless `entry` says that it continues the one before.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    pub line: usize,
    /// False if a fault leaves it unclear what world is meant.
    pub is_readable: bool,
    pub slide: Slide,
    pub notes: String,
    pub world: WorldOptions,
    /// Whether it has words or a game, and no world.
    pub is_worldless: bool,
    /// Takes the place of `world.size`: the largest soup that the GPU runs smoothly.
    pub is_largest: bool,
    /// Puts the pattern in an empty square of this side, in the middle of a soup.
    pub clearing: Option<u32>,
    pub beside: Vec<Variant>,
    pub theme: Option<&'static Theme>,
    pub view: Viewpoint,
    pub speed: Option<Speed>,
    pub start: Option<u64>,
    pub stop: Option<u64>,
    pub is_paused: bool,
    pub follows: bool,
    pub explains: bool,
    pub style: Style,
    pub moves: Vec<CameraMove>,
    /// The generation that an exported picture shows.
    pub still: Option<u64>,
    /// The seconds that it lasts in a film.
    pub hold: Option<f64>,
    pub game: Option<GameScene>,
    /// For a scene that continues the world before it, what it does to that on entering.
    pub entry: Option<Step>,
    pub steps: Vec<Step>,
}

impl Scene {
    /// What to call it in a message.
    pub fn name(&self, index: usize) -> String {
        if self.slide.title.is_empty() { format!("untitled {}", index + 1) } else { self.slide.title.clone() }
    }

    /// The words under one of the keys that the Talk panel edits.
    pub fn words(&self, key: &str) -> &str {
        match key {
            "title" => &self.slide.title,
            "caption" => &self.slide.caption,
            "body" => &self.slide.body,
            "notes" => &self.notes,
            _ => "",
        }
    }

    /// Without its place in the file, and what only the speaker or an export sees.
    pub fn as_seen(&self) -> Self {
        let unplaced = |step: &Step| Step { line: 0, notes: String::new(), hold: None, ..step.clone() };
        let (entry, steps) = (self.entry.as_ref().map(unplaced), self.steps.iter().map(unplaced).collect());
        Self { line: 0, notes: String::new(), hold: None, entry, steps, ..self.clone() }
    }
}

/// How a world beside the first differs from it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Variant {
    pub rule: Option<Rule>,
    pub flip: Option<Point>,
}

/// A move of the camera that starts by itself, some seconds after its scene is entered.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CameraMove {
    /// Seconds from entering the scene.
    pub after: f64,
    pub seconds: f64,
    pub to: Viewpoint,
    pub speed: Option<Speed>,
}

/// The game of Phutball that a scene starts with.
#[derive(Clone, Debug, PartialEq)]
pub struct GameScene {
    pub game: Game,
    /// Who plays the top and the bottom; `None` is a person.
    pub players: [Option<crate::phutball::Level>; 2],
}

/// Something wrong with a deck. `line` is counted from 1, and `scene` is the scene's name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DeckFault {
    pub line: usize,
    pub scene: Option<String>,
    pub cause: String,
}

impl fmt::Display for DeckFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.scene {
            Some(title) => write!(f, "line {}, scene \"{title}\": {}", self.line, self.cause),
            None => write!(f, "line {}: {}", self.line, self.cause),
        }
    }
}
