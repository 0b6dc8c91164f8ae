//! Giving a talk: which scene is on, and the scenes on either side made ready in advance.

use std::collections::{HashMap, VecDeque};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::deck::{self, CameraMove, Deck, Scene};
use crate::document::{Live, prepare_scene};
use crate::gpu::Devices;
use crate::job::Job;
use crate::simulation::{Command, Simulation};

/// Seconds between looks at the deck's file.
pub const RELOAD_INTERVAL: f64 = 0.5;

/// How long the question "end the talk?" waits for its answer.
const CONFIRMATION_SECONDS: f64 = 4.0;

#[derive(Clone, Debug, PartialEq)]
pub enum StageAction {
    /// Starts the built-in talk.
    Present,
    Next,
    Previous,
    Blank,
    Spotlight,
    /// Asks the first time, and ends the talk the second.
    End,
    ConfirmEnd,
    ResetTimer,
}

/// What the stage asks of the rest of the viewer.
pub enum Cue {
    Move(CameraMove),
    Reloaded,
    Failed(anyhow::Error),
}

struct DeckFile {
    path: PathBuf,
    modified: Option<SystemTime>,
    since_look: f64,
}

/// A scene that fails still shows its words, over a blank world, and only the speaker hears why.
struct Prepared {
    live: Live,
    failure: Option<anyhow::Error>,
}

pub struct Stage {
    pub deck: Deck,
    /// The scene asked for.
    pub index: usize,
    /// The scene on screen, until the one asked for is ready.
    pub shown: Option<Scene>,
    pub is_blank: bool,
    pub has_spotlight: bool,
    /// Seconds since the talk began.
    pub timer: f64,
    /// Seconds left in which to confirm the end.
    pub confirming: f64,
    pub is_standalone: bool,
    /// Seconds since the scene was entered.
    pub scene_clock: f64,
    /// Whether the scene asked for has yet to go to the simulation.
    is_wanted: bool,
    /// Those that have gone, and not yet arrived.
    arriving: VecDeque<Scene>,
    /// Whether the next scene takes the place of the user's own world, which undo then returns to.
    replaces_own_world: bool,
    moves_begun: usize,
    prepared: HashMap<usize, Job<Prepared>>,
    file: Option<DeckFile>,
}

fn modified(path: &Path) -> Option<SystemTime> {
    std::fs::metadata(path).and_then(|metadata| metadata.modified()).ok()
}

fn prepare(scene: &Scene, devices: &Devices) -> Job<Prepared> {
    let (scene, devices) = (scene.clone(), devices.clone());
    Job::spawn(move |progress| {
        match devices.retrying(progress, |gpu| prepare_scene(&gpu.giving_way(), &scene, progress)) {
            Ok(live) => Ok(Prepared { live, failure: None }),
            Err(error) => {
                let live = devices.retrying(progress, |gpu| Ok(Live::blank(gpu)?))?;
                Ok(Prepared { live, failure: Some(error.context(format!("scene \"{}\"", scene.title))) })
            }
        }
    })
}

impl Stage {
    pub fn new(deck: Deck, path: Option<PathBuf>, is_standalone: bool, replaces_own_world: bool) -> Self {
        Self {
            deck,
            index: 0,
            shown: None,
            is_blank: false,
            has_spotlight: false,
            timer: 0.0,
            confirming: 0.0,
            is_standalone,
            scene_clock: 0.0,
            is_wanted: true,
            arriving: VecDeque::new(),
            replaces_own_world,
            moves_begun: 0,
            prepared: HashMap::new(),
            file: path.map(|path| DeckFile { modified: modified(&path), path, since_look: 0.0 }),
        }
    }

    pub fn is_entering(&self) -> bool {
        self.is_wanted || !self.arriving.is_empty()
    }

    fn next_move(&self) -> Option<CameraMove> {
        self.shown.as_ref()?.moves.get(self.moves_begun).copied()
    }

    pub fn is_animated(&self) -> bool {
        self.is_entering() || self.next_move().is_some()
    }

    pub fn title(&self) -> String {
        if self.is_entering() {
            return "Loading a scene".into();
        }
        let blank = if self.is_blank { " (blank)" } else { "" };
        format!("{}/{} {}{blank}", self.index + 1, self.deck.scenes.len(), self.deck.scenes[self.index].title)
    }

    pub fn is_ended_by(&self, action: &StageAction) -> bool {
        self.confirming > 0.0 && matches!(action, StageAction::End | StageAction::ConfirmEnd)
    }

    pub fn apply(&mut self, action: &StageAction) {
        match action {
            StageAction::Next => self.go(self.index + 1),
            StageAction::Previous => self.go(self.index.saturating_sub(1)),
            StageAction::Blank => self.is_blank ^= true,
            StageAction::Spotlight => self.has_spotlight ^= true,
            StageAction::ResetTimer => self.timer = 0.0,
            StageAction::End => self.confirming = CONFIRMATION_SECONDS,
            StageAction::ConfirmEnd | StageAction::Present => {}
        }
    }

    fn go(&mut self, index: usize) {
        let index = index.min(self.deck.scenes.len() - 1);
        self.is_wanted |= index != self.index;
        self.index = index;
        self.is_blank = false;
        self.confirming = 0.0;
    }

    pub fn enter_again(&mut self) {
        self.is_wanted = true;
    }

    /// Sends off the world of the scene asked for.
    pub fn enter(&mut self, live: Live, simulation: &mut Simulation) {
        let can_be_undone = std::mem::take(&mut self.replaces_own_world);
        simulation.send(Command::Stage { live: Box::new(live), can_be_undone });
        self.arriving.push_back(self.deck.scenes[self.index].clone());
        self.is_wanted = false;
    }

    /// Call when such a world has arrived. Returns its scene.
    pub fn show_arrival(&mut self) -> Option<Scene> {
        self.shown = Some(self.arriving.pop_front()?);
        self.scene_clock = 0.0;
        self.moves_begun = 0;
        self.shown.clone()
    }

    pub fn tick(&mut self, seconds: f64, devices: &Devices, simulation: &mut Simulation) -> Vec<Cue> {
        self.timer += seconds;
        self.scene_clock += seconds;
        self.confirming = (self.confirming - seconds).max(0.0);
        self.prepare_ahead(devices);

        let mut cues = Vec::new();
        let ready = self.prepared.get(&self.index).filter(|_| self.is_wanted).and_then(Job::poll);
        if let Some(outcome) = ready {
            self.prepared.remove(&self.index);
            self.is_wanted = false;
            match outcome {
                Ok(Prepared { live, failure }) => {
                    self.enter(live, simulation);
                    cues.extend(failure.map(Cue::Failed));
                }
                Err(error) => cues.push(Cue::Failed(error)),
            }
        } else if let Some(step) = self.next_move().filter(|step| step.after <= self.scene_clock) {
            self.moves_begun += 1;
            cues.push(Cue::Move(step));
        }
        cues.extend(self.reload(seconds));
        cues
    }

    /// The scene asked for goes first and alone; then its neighbours, so that a click has nothing to wait for.
    fn prepare_ahead(&mut self, devices: &Devices) {
        let index = self.index;
        self.prepared.retain(|prepared, _| prepared.abs_diff(index) <= 1);
        let wanted = if self.is_wanted { [index; 2] } else { [index + 1, index.wrapping_sub(1)] };
        for index in wanted {
            if let Some(scene) = self.deck.scenes.get(index) {
                self.prepared.entry(index).or_insert_with(|| prepare(scene, devices));
            }
        }
    }

    /// A broken edit keeps the last good deck.
    fn reload(&mut self, seconds: f64) -> Option<Cue> {
        let file = self.file.as_mut()?;
        file.since_look += seconds;
        if file.since_look < RELOAD_INTERVAL {
            return None;
        }
        file.since_look = 0.0;
        let now = modified(&file.path)?;
        if file.modified.replace(now) == Some(now) {
            return None;
        }

        self.deck = match deck::open_whole(Some(&file.path)) {
            Ok(deck) => deck,
            Err(error) => return Some(Cue::Failed(error)),
        };
        self.index = self.index.min(self.deck.scenes.len() - 1);
        let scene = &self.deck.scenes[self.index];
        self.is_wanted |= self.shown.as_ref().is_none_or(|shown| *scene != Scene { line: scene.line, ..shown.clone() });
        self.prepared.clear();
        Some(Cue::Reloaded)
    }
}
