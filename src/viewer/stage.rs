//! Giving a talk: which scene is on, and the scenes on either side made ready in advance.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::SystemTime;

use super::action::Request;
use super::editing::Editor;
use super::loading::blank_simulation;
use super::navigator::Subject;
use super::scene::prepare_scene;
use super::simulation::Simulation;
use super::table::Table;
use super::tasks::TaskKind;
use super::{DEFAULT_SPEED, Pace, Viewer};
use crate::deck::{self, CameraMove, Deck, Scene};
use crate::job::Job;
use crate::view::{Theme, Viewpoint};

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

/// What was going on before the talk.
struct Backstage {
    table: Table,
    theme: &'static Theme,
    flash_safety: bool,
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
    is_standalone: bool,
    is_entering: bool,
    /// Seconds since the scene was entered.
    pub scene_clock: f64,
    moves_begun: usize,
    prepared: HashMap<usize, Job<Simulation>>,
    file: Option<(PathBuf, Option<SystemTime>)>,
    since_reload: f64,
    backstage: Backstage,
}

fn modified(path: &std::path::Path) -> Option<SystemTime> {
    std::fs::metadata(path).and_then(|metadata| metadata.modified()).ok()
}

impl Stage {
    fn go(&mut self, index: usize) {
        let index = index.min(self.deck.scenes.len() - 1);
        self.is_entering |= index != self.index;
        (self.index, self.is_blank, self.confirming) = (index, false, 0.0);
    }

    pub fn is_entering(&self) -> bool {
        self.is_entering
    }

    fn next_move(&self) -> Option<CameraMove> {
        self.shown.as_ref()?.moves.get(self.moves_begun).copied()
    }

    pub fn is_animated(&self) -> bool {
        self.is_entering || self.next_move().is_some()
    }
}

impl Viewer {
    /// Starts a talk: the built-in one if there is no path.
    pub fn present(&mut self, path: Option<PathBuf>) -> anyhow::Result<()> {
        self.present_deck(deck::open_whole(path.as_deref())?, path, false);
        Ok(())
    }

    /// Puts one scene on stage as a still: paused, marked, and with its camera moves made.
    pub fn hold_scene(&mut self, scene: &Scene, prepared: Simulation) {
        self.present_deck(Deck { title: String::new(), scenes: vec![scene.clone()] }, None, false);
        self.enter_scene(scene, Ok(prepared));
        scene.moves.iter().for_each(|step| self.make_move(*step, 0.0));
        if let Some(stage) = &mut self.stage {
            (stage.shown, stage.is_entering, stage.moves_begun) = (Some(scene.clone()), false, scene.moves.len());
        }
        self.pace.halt();
        self.explainer.is_marked = true;
    }

    /// With `is_standalone`, ending the talk closes the program.
    pub fn present_deck(&mut self, deck: Deck, path: Option<PathBuf>, is_standalone: bool) {
        self.cancel_tasks(&[TaskKind::Load]);
        if std::mem::replace(&mut self.has_world, true) && self.stage.is_none() {
            self.remember_for_undo();
        }
        let backstage = self.stage.take().map(|stage| stage.backstage).unwrap_or_else(|| Backstage {
            table: std::mem::take(&mut self.table),
            theme: self.theme,
            flash_safety: std::mem::replace(&mut self.flash_safety, true),
        });
        self.stage = Some(Stage {
            deck,
            index: 0,
            shown: None,
            is_blank: false,
            has_spotlight: false,
            timer: 0.0,
            confirming: 0.0,
            is_standalone,
            is_entering: true,
            scene_clock: 0.0,
            moves_begun: 0,
            prepared: HashMap::new(),
            file: path.map(|path| (path.clone(), modified(&path))),
            since_reload: 0.0,
            backstage,
        });
        (self.ambient, self.navigator.covered) = (None, 0.0);
        self.requests.push(Request::SetFullscreen(true));
    }

    pub(super) fn apply_stage(&mut self, action: &StageAction) -> anyhow::Result<()> {
        let Some(stage) = &mut self.stage else {
            return if *action == StageAction::Present { self.present(None) } else { Ok(()) };
        };
        match action {
            StageAction::Next => stage.go(stage.index + 1),
            StageAction::Previous => stage.go(stage.index.saturating_sub(1)),
            StageAction::Blank => stage.is_blank ^= true,
            StageAction::Spotlight => stage.has_spotlight ^= true,
            StageAction::ResetTimer => stage.timer = 0.0,
            StageAction::End | StageAction::ConfirmEnd if stage.confirming > 0.0 => self.end_talk(),
            StageAction::End => stage.confirming = CONFIRMATION_SECONDS,
            StageAction::ConfirmEnd | StageAction::Present => {}
        }
        Ok(())
    }

    fn end_talk(&mut self) {
        let Some(Stage { backstage, is_standalone, .. }) = self.stage.take() else { return };
        Backstage { table: self.table, theme: self.theme, flash_safety: self.flash_safety } = backstage;
        self.requests.push(if is_standalone { Request::Quit } else { Request::SetFullscreen(false) });
    }

    pub(super) fn reenter_scene(&mut self) {
        if let Some(stage) = &mut self.stage {
            stage.is_entering = true;
        }
    }

    pub(super) fn forget_prepared_scenes(&mut self) {
        if let Some(stage) = &mut self.stage {
            stage.prepared.clear();
        }
    }

    /// A broken edit keeps the last good deck.
    fn reload_deck(&mut self) -> anyhow::Result<()> {
        let Some(Stage { file: Some((path, seen)), .. }) = &mut self.stage else { return Ok(()) };
        let now = modified(path);
        if now.is_none() || std::mem::replace(seen, now) == now {
            return Ok(());
        }
        let deck = deck::open_whole(Some(path))?;
        if let Some(stage) = &mut self.stage {
            stage.index = stage.index.min(deck.scenes.len() - 1);
            let scene = &deck.scenes[stage.index];
            stage.is_entering |=
                stage.shown.as_ref().is_none_or(|shown| *scene != Scene { line: scene.line, ..shown.clone() });
            stage.deck = deck;
            stage.prepared.clear();
        }
        self.notices.clear();
        Ok(())
    }

    pub(super) fn tick_stage(&mut self, seconds: f64) {
        let gpu = self.world().gpu().clone();
        let Some(stage) = &mut self.stage else { return };
        stage.timer += seconds;
        stage.scene_clock += seconds;
        stage.since_reload += seconds;
        stage.confirming = (stage.confirming - seconds).max(0.0);

        // The scene asked for goes first and alone; then its neighbours, so that a click has nothing to wait for.
        let index = stage.index;
        stage.prepared.retain(|prepared, _| prepared.abs_diff(index) <= 1);
        let wanted = if stage.is_entering { [index; 2] } else { [index + 1, index.wrapping_sub(1)] };
        for (index, scene) in wanted.into_iter().filter_map(|index| Some((index, stage.deck.scenes.get(index)?))) {
            stage.prepared.entry(index).or_insert_with(|| {
                let (gpu, scene) = (gpu.clone(), scene.clone());
                Job::spawn(move |progress| prepare_scene(&gpu, &scene, progress))
            });
        }
        let ready = stage.prepared.get(&index).filter(|_| stage.is_entering).and_then(Job::poll);
        let due_move = stage.next_move().filter(|step| step.after <= stage.scene_clock);
        let reloads = stage.since_reload >= RELOAD_INTERVAL;
        if reloads {
            stage.since_reload = 0.0;
        }
        if let Some(prepared) = ready {
            stage.prepared.remove(&index);
            let scene = stage.deck.scenes[index].clone();
            (stage.shown, stage.is_entering, stage.scene_clock, stage.moves_begun) =
                (Some(scene.clone()), false, 0.0, 0);
            self.enter_scene(&scene, prepared);
        } else if let Some(step) = due_move {
            stage.moves_begun += 1;
            self.make_move(step, step.seconds);
        }
        if reloads && let Err(error) = self.reload_deck() {
            self.complain(&error);
        }
    }

    fn make_move(&mut self, step: CameraMove, seconds: f64) {
        let Viewpoint { zoom, span, centre } = step.to;
        let keeps_zoom = zoom.is_none() && span.is_none();
        let zoom = if keeps_zoom { Some(crate::view::Zoom::Exact(self.navigator.camera.zoom)) } else { zoom };
        let view = Viewpoint { zoom, span, centre: centre.or(Some(self.navigator.camera.centre)) };
        self.navigator.frame(Subject::of(&self.simulation.timeline.recipe), view, seconds);
        self.pace.speed = step.speed.unwrap_or(self.pace.speed);
    }

    /// Sets everything that shows, so that a scene looks the same from whichever side it is entered.
    fn enter_scene(&mut self, scene: &Scene, prepared: anyhow::Result<Simulation>) {
        // A scene that fails still shows its words, and only the speaker hears why.
        let simulation = prepared.or_else(|error| {
            self.complain(&error.context(format!("scene \"{}\"", scene.title)));
            blank_simulation(self.world().gpu())
        });
        let Ok(simulation) = simulation else { return };
        self.cancel_tasks(&[TaskKind::Load, TaskKind::Seek]);
        self.install(simulation);
        let suited = self.recipe().entry().map_or(DEFAULT_SPEED, |entry| crate::view::Speed::Rate(entry.pace()));
        let starts_at_stop = scene.stop == Some(self.world().generation());
        self.pace = Pace::new(scene.speed.unwrap_or(suited), !scene.is_paused && !starts_at_stop);
        self.pace.stop = scene.stop;
        self.theme = scene.theme.unwrap_or(Theme::house());
        (self.shows_activity, self.explainer.is_on) = (scene.shows_activity, scene.explains);
        self.editor = Editor::default();
        self.navigator.frame(Subject::of(&self.simulation.timeline.recipe), scene.view, 0.0);
        self.navigator.follows = scene.follows || self.world().setup().newest_row.is_some();
        // A game in progress survives a look at another scene.
        self.table.is_shown = scene.game.is_some();
        if let Some(game) = scene.game.as_ref().filter(|game| self.table.scene.as_ref() != Some(*game)) {
            self.table = Table::of_scene(game);
        }
    }
}
