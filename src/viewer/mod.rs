//! The program's state, and the actions that change it. Time is a parameter, so all of it runs without a window.

mod action;
mod ambient;
mod editing;
mod explainer;
mod files;
mod insight;
mod loading;
mod navigator;
mod pace;
mod recipe;
mod saving;
mod scene;
mod settings;
mod simulation;
mod stage;
mod table;
mod tasks;
#[cfg(test)]
pub mod tests;
mod timeline;
mod travel;
mod undo;

use std::sync::Arc;
use std::time::Instant;

pub use action::{
    Action, EditAction, FileAction, LookAction, Panel, Pixel, Purpose, Request, Switch, TimeAction, Tool, WorldAction,
};
pub use explainer::LEAST_ZOOM as EXPLAINER_ZOOM;
pub use navigator::Subject;
pub use pace::MOST_IN_A_FRAME;
pub use recipe::Recipe;
pub use saving::{save_world, write_world};
pub use scene::prepare_scene;
pub use settings::{OVERLAY_SCALES, Settings};
pub use stage::{Stage, StageAction};
pub use table::{GameAction, Table, Turn};
pub use tasks::TaskKind;

use ambient::Ambient;
use editing::Editor;
use explainer::Explainer;
use insight::Insight;
use navigator::Navigator;
use pace::Pace;
use simulation::Simulation;
use tasks::Task;
use undo::Undo;

use crate::gpu::{Gpu, GpuError, Picture, World};
use crate::pattern::WorldOptions;
use crate::pattern::folders::FolderFile;
use crate::view::{Screen, Speed, Theme, Viewpoint};

pub const DEFAULT_SPEED: Speed = Speed::Rate(30.0);

/// How long the flash guard may take to let a held-back frame through.
const FLASH_SETTLING: f64 = 0.7;

pub struct Notice {
    pub text: String,
    pub is_problem: bool,
    seconds_left: f64,
}

/// The overlay reads these fields, and changes them only by returning actions.
pub struct Viewer {
    pub simulation: Simulation,
    pub pace: Pace,
    pub navigator: Navigator,
    pub editor: Editor,
    pub undo: Undo,
    pub insight: Insight,
    pub explainer: Explainer,
    pub stage: Option<Stage>,
    pub table: Table,
    pub ambient: Option<Ambient>,
    pub settings: Settings,
    pub theme: &'static Theme,
    pub panel: Option<Panel>,
    pub shows_activity: bool,
    pub flash_safety: bool,
    pub pointer: Option<Pixel>,
    pub folder_files: Arc<Vec<FolderFile>>,
    pub notices: Vec<Notice>,
    pub tasks: Vec<Task>,
    /// For the window to take and carry out.
    pub requests: Vec<Request>,
    /// Overrides the speed that suits the next world to open.
    pub opening_speed: Option<Speed>,
    hides_overlay: bool,
    /// False while the blank world from start-up is showing.
    has_world: bool,
    /// The generation wanted when the seek in progress is over.
    sought: Option<u64>,
    /// Undos, less redos, asked for during a seek.
    queued_undos: i32,
    epoch: u64,
    /// The last picture with its world's revision, and the seconds for which both have been the same.
    unchanged: (Option<(Picture, u64)>, f64),
}

impl Viewer {
    pub fn new(gpu: &Gpu, settings: Settings, screen_size: [f64; 2]) -> anyhow::Result<Self> {
        let mut viewer = Self {
            simulation: loading::blank_simulation(gpu)?,
            pace: Pace::new(DEFAULT_SPEED, true),
            navigator: Navigator::new(Screen { size: screen_size, hexagonal: false }),
            editor: Editor::default(),
            undo: Undo::default(),
            insight: Insight::default(),
            explainer: Explainer::default(),
            stage: None,
            table: Table::default(),
            ambient: None,
            theme: settings.theme(),
            flash_safety: settings.flash_safety,
            settings,
            panel: None,
            shows_activity: false,
            pointer: None,
            folder_files: Arc::default(),
            notices: Vec::new(),
            tasks: Vec::new(),
            requests: Vec::new(),
            opening_speed: None,
            hides_overlay: false,
            has_world: false,
            sought: None,
            queued_undos: 0,
            epoch: 0,
            unchanged: (None, 0.0),
        };
        viewer.scan_folders();
        Ok(viewer)
    }

    /// Opens the first world: `recipe` if it has been read already, and otherwise whatever `options` ask for.
    pub fn start(&mut self, options: WorldOptions, recipe: Option<Recipe>, view: Viewpoint) {
        match recipe {
            Some(recipe) => self.open_timeline("Opening".into(), Some(view), |_| Ok(timeline::Timeline::new(recipe))),
            None => self.open(options, view),
        }
    }

    pub fn world(&self) -> &World {
        &self.simulation.world
    }

    pub fn recipe(&self) -> &Recipe {
        &self.simulation.timeline.recipe
    }

    pub fn shows_overlay(&self) -> bool {
        !self.hides_overlay && self.stage.is_none() && self.ambient.is_none()
    }

    pub fn resize(&mut self, size: [f64; 2]) {
        self.navigator.set_screen(Screen { size, hexagonal: self.world().setup().rule.is_hexagonal() });
    }

    fn notify(&mut self, text: String, is_problem: bool) {
        self.notices.retain(|notice| notice.text != text && (notice.is_problem || is_problem));
        self.notices.drain(..self.notices.len().saturating_sub(2));
        self.notices.push(Notice { text, is_problem, seconds_left: if is_problem { 12.0 } else { 4.0 } });
    }

    pub fn tell(&mut self, text: String) {
        self.notify(text, false);
    }

    pub fn warn(&mut self, text: String) {
        log::warn!("{text}");
        self.notify(text, true);
    }

    pub fn complain(&mut self, error: &anyhow::Error) {
        // A fault is the window's to recover from, with a notice of its own.
        if self.world().gpu().check().is_ok() {
            self.warn(format!("{error:#}"));
        }
    }

    /// A failure becomes a notice, and leaves the world as it was.
    pub fn apply(&mut self, action: impl Into<Action>) {
        if let Err(error) = self.try_apply(action.into()) {
            self.complain(&error);
        }
    }

    fn try_apply(&mut self, action: Action) -> anyhow::Result<()> {
        match action {
            Action::Time(action) => self.apply_time(action),
            Action::Look(LookAction::Point(pixel)) => {
                self.pointer = pixel;
                self.insight.pointer_moved();
            }
            Action::Look(LookAction::FlyToLiveliest) => self.insight.wants_liveliest = true,
            Action::Look(action) => self.navigator.apply(&action, &self.simulation.world),
            Action::World(action) => self.apply_world(action)?,
            Action::Edit(action) => self.apply_edit(action)?,
            Action::File(action) => self.apply_file(action)?,
            Action::Stage(action) => self.apply_stage(&action)?,
            Action::Game(action) => self.table.apply(action),
            Action::Toggle(switch) => self.toggle(switch),
            Action::Panel(panel) => {
                self.panel = (self.panel != Some(panel) || self.hides_overlay).then_some(panel);
                self.hides_overlay = false;
            }
            Action::SetTheme(theme) => (self.theme, self.settings.theme) = (theme, theme.name.into()),
            Action::NextTheme => self.apply(Action::SetTheme(self.theme.next())),
            Action::SetOverlayScale(scale) => {
                self.settings.overlay_scale = scale.clamp(*OVERLAY_SCALES.start(), *OVERLAY_SCALES.end())
            }
            Action::TakeCensus => self.take_census()?,
            Action::Escape => self.escape(),
            Action::Window(request) => self.requests.push(request),
        }
        Ok(())
    }

    fn toggle(&mut self, switch: Switch) {
        match switch {
            Switch::Overlay if self.ambient.take().is_some() => self.hides_overlay = false,
            Switch::Overlay => self.hides_overlay ^= true,
            Switch::Follow => self.navigator.follows ^= true,
            Switch::Activity => self.shows_activity ^= true,
            Switch::Explainer => self.toggle_explainer(),
            Switch::Minimap => self.settings.minimap ^= true,
            Switch::FlashSafety => {
                self.flash_safety ^= true;
                if self.stage.is_none() {
                    self.settings.flash_safety = self.flash_safety;
                }
            }
            Switch::Ambient => {
                self.ambient = self.ambient.is_none().then(Ambient::default);
                self.pace.is_running |= self.ambient.is_some();
            }
        }
    }

    fn escape(&mut self) {
        self.notices.clear();
        let was_editing = std::mem::take(&mut self.editor.tool) != Tool::Pan;
        let had_selection = self.editor.selection.take().is_some();
        let was_in_turn = self.table.is_shown && (self.table.turn != Turn::Open || self.table.shows_rules);
        self.table.apply(GameAction::CancelTurn);
        if let Some(stage) = &mut self.stage {
            stage.confirming = 0.0;
        } else if !was_editing && !had_selection && !was_in_turn {
            (self.ambient, self.panel) = (None, None);
            self.apply(WorldAction::CancelLoading);
            self.requests.push(Request::SetFullscreen(false));
        }
    }

    /// Moves everything on by `seconds`. An error means that the device is lost.
    pub fn tick(&mut self, seconds: f64) -> Result<(), GpuError> {
        self.notices.retain_mut(|notice| {
            notice.seconds_left -= seconds;
            notice.seconds_left > 0.0
        });
        let epoch = self.epoch;
        self.poll_tasks(seconds);
        self.tick_stage(seconds);
        // A new world's first frame shows it as it begins.
        let seconds = if epoch == self.epoch { seconds } else { 0.0 };
        if self.table.is_shown {
            self.table.tick(seconds);
        } else {
            self.tick_world(seconds, epoch == self.epoch)?;
        }
        let look = Some((self.picture(0.0), self.world().revision()));
        self.unchanged = (look, if self.unchanged.0 == look { self.unchanged.1 + seconds } else { 0.0 });
        self.world().gpu().check()
    }

    fn tick_world(&mut self, seconds: f64, may_step: bool) -> Result<(), GpuError> {
        self.resize(self.navigator.screen.size);
        self.simulation
            .world
            .watch_activity(self.shows_activity || self.ambient.is_some() || self.insight.wants_liveliest);
        let is_blank = self.stage.as_ref().is_some_and(|stage| stage.is_blank);
        // A huge world's survey takes several frames, and stepping on would keep it from ever finishing.
        if may_step && self.has_world && !is_blank && !self.is_making_way() && self.world().is_surveyed() {
            let most_rate = if self.explainer.verdicts.is_some() { explainer::MOST_RATE } else { f64::INFINITY };
            match self.pace.run_frame(&mut self.simulation, seconds, most_rate, self.navigator.camera.zoom > 0.7) {
                Err(fault @ GpuError::Fault(_)) => return Err(fault),
                Err(limit) => {
                    self.pace.halt();
                    self.warn(format!("Paused: {limit}"));
                }
                Ok(()) => {}
            }
        }
        self.simulation.world.refresh(Instant::now() + pace::frame_budget(self.world().gpu()))?;
        self.simulation.keep_checkpoints()?;
        self.navigator.glide(seconds);
        self.navigator.follow(&self.simulation.world, seconds);
        self.tick_ambient(seconds);
        self.tick_explainer()?;
        self.tick_insight(seconds)
    }

    /// `seconds` is the time since the last picture.
    pub fn picture(&self, seconds: f64) -> Picture {
        Picture {
            camera: self.navigator.camera,
            screen: self.navigator.screen,
            theme: self.theme,
            shows_activity: self.shows_activity,
            epoch: self.epoch,
            flash_guard: self.flash_safety.then_some(seconds),
        }
    }

    /// Seconds until another tick is needed, if one is without any input.
    pub fn next_tick(&self) -> Option<f64> {
        let shows_world = !self.table.is_shown && self.stage.as_ref().is_none_or(|stage| !stage.is_blank);
        let is_settling =
            self.flash_safety && self.unchanged.1 < FLASH_SETTLING || self.navigator.follows && self.unchanged.1 == 0.0;
        let is_animated =
            self.navigator.is_moving() || is_settling || self.ambient.is_some() || !self.world().is_surveyed();
        let is_stepping = shows_world && self.pace.is_moving();
        let waits = [
            (shows_world && is_animated
                || self.table.is_animated()
                || self.stage.as_ref().is_some_and(Stage::is_animated))
            .then_some(0.0),
            is_stepping.then(|| if self.explainer.is_on { 0.05 } else { self.pace.wait() }),
            (!self.tasks.is_empty()).then_some(0.01),
            (shows_world && (!self.world().is_fresh() || self.insight.is_working() || self.unnamed_cell().is_some()))
                .then_some(0.1),
            self.stage.as_ref().map(|_| stage::RELOAD_INTERVAL),
        ];
        waits.into_iter().flatten().chain(self.notices.iter().map(|notice| notice.seconds_left)).min_by(f64::total_cmp)
    }

    /// For the title bar.
    pub fn title(&self) -> String {
        let subject = match &self.stage {
            Some(stage) if stage.is_entering() => "Loading a scene".to_owned(),
            Some(stage) => {
                let blank = if stage.is_blank { " (blank)" } else { "" };
                format!(
                    "{}/{} {}{blank}",
                    stage.index + 1,
                    stage.deck.scenes.len(),
                    stage.deck.scenes[stage.index].title
                )
            }
            None if self.table.is_shown => format!("Phutball, move {}", self.table.game.moves().len() + 1),
            None => {
                let paused = if self.pace.is_moving() { "" } else { " (paused)" };
                format!("{} [{}]{paused}", self.recipe().title(), self.world().setup().rule)
            }
        };
        format!("{} - Lifescope", subject.replace(char::is_control, " "))
    }
}
