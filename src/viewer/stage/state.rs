//! The state of a talk, and the speaker's wishes.

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use egui::{Rect, Vec2};
use lru::LruCache;

use super::bookmark::Bookmark;
use super::compose::Composer;
use super::file::{DeckFile, RELOAD_INTERVAL};
use super::prepare::{Prepared, Props};
use super::rehearsal::{Rehearsal, RehearsalAction};
use super::showing::StageFrame;
use super::travel::Passage;
use crate::job::Job;
use crate::talk::deck::{CameraMove, Deck, Place, Slide};
use crate::talk::slide::Page;

/// How long the question "end the talk?", or a number that is being typed, waits.
const PATIENCE: f64 = 4.0;

/// Further back than this, a place is made again from the deck.
const BOOKMARKS: NonZeroUsize = NonZeroUsize::new(48).unwrap();

#[derive(Clone, Debug, PartialEq)]
pub enum StageAction {
    /// Starts the built-in talk.
    Present,
    Next,
    Previous,
    /// To a scene, counted from 0. It leaves a blank screen blank.
    Jump(usize),
    Digit(u8),
    JumpToTyped,
    Blank,
    Spotlight,
    /// Asks the first time, and ends the talk the second.
    End,
    ConfirmEnd,
    ResetTimer,
    Rehearse(RehearsalAction),
}

/// How the speaker has asked to get to a place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Way {
    Walking,
    Jumping,
    /// As the deck has it, even if that place is on show.
    Afresh,
}

/// A place, and whether its world is as the speaker left it.
pub(super) type Destination = (Place, bool);

pub struct Stage {
    pub deck: Arc<Deck>,
    pub wanted: Place,
    /// What is on show, until the place that is wanted is ready.
    pub here: Option<Place>,
    pub slide: Slide,
    pub showing: StageFrame,
    pub is_blank: bool,
    pub has_spotlight: bool,
    /// Seconds since the talk began.
    pub timer: f64,
    /// Seconds left in which to confirm the end.
    pub confirming: f64,
    /// A scene's number so far, and the seconds left in which to go on with it.
    pub typed: Option<(usize, f64)>,
    pub is_standalone: bool,
    /// Seconds since the scene was entered.
    pub scene_clock: f64,
    pub rehearsal: Option<Rehearsal>,
    /// Whether the next scene takes the place of the user's own world, which undo then returns to.
    pub replaces_own_world: bool,
    /// It shows one place and goes nowhere.
    pub(super) is_still: bool,
    pub(super) way: Way,
    pub(super) passage: Passage,
    /// Where the world before this one was left.
    pub(super) left: Option<Place>,
    /// The end of a counted run, which the next step that touches the world goes to first.
    pub(super) goal: Option<u64>,
    pub(super) moves_begun: usize,
    pub(super) props: Arc<Props>,
    pub(super) new_props: Option<Job<Props>>,
    pub(super) bookmarks: LruCache<Place, Bookmark>,
    pub(super) prepared: HashMap<Destination, Job<Prepared>>,
    pub(super) composer: Composer,
    pub(super) file: Option<DeckFile>,
}

impl Stage {
    pub fn new(deck: Arc<Deck>, path: Option<PathBuf>) -> Self {
        Self {
            wanted: Place::default(),
            here: None,
            slide: Slide::default(),
            showing: StageFrame::default(),
            is_blank: false,
            has_spotlight: false,
            timer: 0.0,
            confirming: 0.0,
            typed: None,
            is_standalone: false,
            scene_clock: 0.0,
            rehearsal: None,
            replaces_own_world: false,
            is_still: false,
            way: Way::Afresh,
            passage: Passage::None,
            left: None,
            goal: None,
            moves_begun: 0,
            props: Arc::default(),
            new_props: None,
            bookmarks: LruCache::new(BOOKMARKS),
            prepared: HashMap::new(),
            composer: Composer::new(&deck.design),
            file: path.map(|path| DeckFile::new(path, Deck::clone(&deck))),
            deck,
        }
    }

    pub fn is_travelling(&self) -> bool {
        self.here != Some(self.wanted) || self.way == Way::Afresh || !matches!(self.passage, Passage::None)
    }

    /// Whether anything is on its way that needs no time to pass.
    pub fn is_working(&self) -> bool {
        self.is_travelling() || self.new_props.is_some() || self.file.as_ref().is_some_and(DeckFile::is_working)
    }

    pub(super) fn next_move(&self) -> Option<CameraMove> {
        self.deck.scenes[self.here?.scene].moves.get(self.moves_begun).copied()
    }

    pub fn is_animated(&self) -> bool {
        self.is_working() || self.next_move().is_some() && !self.is_blank || self.showing.is_fading()
    }

    /// Seconds until it needs another tick.
    pub fn wait(&self) -> f64 {
        if self.is_animated() { 0.0 } else { RELOAD_INTERVAL }
    }

    pub fn title(&self) -> String {
        if self.is_travelling() {
            return "Loading a scene".into();
        }
        let (Place { scene, step }, scenes) = (self.wanted, &self.deck.scenes);
        let step = if step > 0 { format!(", step {step}") } else { String::new() };
        let blank = if self.is_blank { " (blank)" } else { "" };
        format!("{}/{} {}{step}{blank}", scene + 1, scenes.len(), self.slide.title)
    }

    /// The part of a window that the slide takes, in pixels.
    pub fn area(&self, window: [f64; 2]) -> Rect {
        let whole = Rect::from_min_size(egui::Pos2::ZERO, Vec2::new(window[0] as f32, window[1] as f32));
        self.rehearsal.as_ref().map_or(whole, |rehearsal| rehearsal.area(whole))
    }

    /// Where the first world is in a window.
    pub fn pane(&self, window: [f64; 2]) -> Rect {
        let area = self.area(window);
        Page::new(area.size()).panes(&self.slide)[0].translate(area.min.to_vec2())
    }

    pub fn is_ended_by(&self, action: &StageAction) -> bool {
        self.confirming > 0.0 && matches!(action, StageAction::End | StageAction::ConfirmEnd)
    }

    pub fn apply(&mut self, action: &StageAction) {
        let typed = self.typed.take().map(|(number, _)| number);
        match *action {
            StageAction::Next => self.walk(self.deck.next(self.wanted)),
            StageAction::Previous => self.walk(self.deck.previous(self.wanted)),
            StageAction::Jump(scene) => self.jump(scene.min(self.deck.scenes.len() - 1)),
            StageAction::Digit(digit) => {
                self.typed = Some((typed.unwrap_or(0) % 10_000 * 10 + usize::from(digit), PATIENCE));
            }
            // A number that is no scene's is a slip, and goes nowhere.
            StageAction::JumpToTyped => {
                if let Some(number) = typed.filter(|number| (1..=self.deck.scenes.len()).contains(number)) {
                    self.jump(number - 1);
                }
            }
            StageAction::Blank => self.is_blank ^= true,
            StageAction::Spotlight => self.has_spotlight ^= true,
            StageAction::ResetTimer => self.timer = 0.0,
            StageAction::End => self.confirming = PATIENCE,
            StageAction::ConfirmEnd | StageAction::Present | StageAction::Rehearse(_) => {}
        }
    }

    fn walk(&mut self, place: Option<Place>) {
        self.wanted = place.unwrap_or(self.wanted);
        self.is_blank = false;
        self.confirming = 0.0;
    }

    fn jump(&mut self, scene: usize) {
        if scene != self.wanted.scene || self.wanted.step > 0 {
            self.wanted = self.left.filter(|left| left.scene == scene).unwrap_or(Place::start_of(scene));
            self.way = if self.here.is_some() { Way::Jumping } else { Way::Afresh };
        }
    }

    pub fn enter_again(&mut self) {
        self.wanted.step = 0;
        self.way = Way::Afresh;
    }

    pub(super) fn keep_time(&mut self, seconds: f64) {
        self.timer += seconds;
        if !self.is_blank {
            self.scene_clock += seconds;
        }
        self.confirming = (self.confirming - seconds).max(0.0);
        self.typed = self.typed.map(|(number, left)| (number, left - seconds)).filter(|(_, left)| *left > 0.0);
    }
}
