//! The viewer's parts, and what can be read from them.

use std::path::PathBuf;
use std::sync::Arc;

use super::action::{Panel, Pixel, Purpose, Request, Workspace};
use super::director::Director;
use super::editor::Editor;
use super::explainer::Explainer;
use super::hunt::{Chase, Feed};
use super::insight::Insight;
use super::navigator::Navigator;
use super::notices::Notices;
use super::pace::{DEFAULT_SPEED, Pace};
use super::rescue::Closing;
use super::stage::Stage;
use super::table::Table;
use super::tasks::Tasks;
use super::viewport::Viewport;
use crate::document::{Overview, Recipe, RecoveryFolder};
use crate::engine::{Setup, Status};
use crate::gpu::{Devices, Gpu};
use crate::job::Waker;
use crate::life::{Density, Lattice, Point};
use crate::pattern::About;
use crate::pattern::folders::FolderFile;
use crate::picture::Picture;
use crate::settings::Settings;
use crate::simulation::{Command, Simulation};
use crate::talk::deck::Backdrop;
use crate::view::{Screen, Speed, Style, Theme};

/// What a viewer is given by whatever shows it.
pub struct Host {
    pub gpu: Gpu,
    pub settings: Settings,
    /// In physical pixels.
    pub screen_size: [f64; 2],
    /// Where unsaved drawings are kept, if anywhere.
    pub config_folder: Option<PathBuf>,
    /// Called from another thread when there is something new to show.
    pub wake: Waker,
}

impl Host {
    pub fn without_window(gpu: &Gpu, screen_size: [f64; 2]) -> Self {
        Self {
            gpu: gpu.clone(),
            settings: Settings { hunt: false, ..Settings::default() },
            screen_size,
            config_folder: None,
            wake: Arc::new(|| ()),
        }
    }
}

/// What was going on before a talk.
pub struct Backstage {
    pub workspace: Workspace,
    pub table: Table,
    pub theme: &'static Theme,
    pub style: Style,
    pub flash_safety: bool,
}

#[derive(Default)]
pub struct Files {
    pub recovery: Option<RecoveryFolder>,
    pub in_folders: Arc<Vec<FolderFile>>,
    /// A typed path that has a file already, until the user has said whether to replace it.
    pub to_replace: Option<(Purpose, PathBuf)>,
    /// Where the present world was last saved.
    pub saved_to: Option<PathBuf>,
    pub closing: Closing,
}

/// The overlay reads these fields, and changes them only by returning actions.
pub struct Viewer {
    pub simulation: Simulation,
    pub workspace: Workspace,
    pub pace: Pace,
    pub navigator: Navigator,
    pub viewport: Viewport,
    /// In physical pixels, as is the corner of the part that shows the world.
    pub window_size: [f64; 2],
    pub world_corner: Pixel,
    pub editor: Editor,
    pub insight: Insight,
    pub feed: Feed,
    pub chase: Option<Chase>,
    pub explainer: Explainer,
    pub stage: Option<Stage>,
    pub table: Table,
    pub director: Option<Director>,
    pub settings: Settings,
    pub theme: &'static Theme,
    pub panel: Option<Panel>,
    pub style: Style,
    pub flash_safety: bool,
    pub pointer: Option<Pixel>,
    pub files: Files,
    pub notices: Notices,
    pub tasks: Tasks,
    /// For the window to take and carry out.
    pub requests: Vec<Request>,
    /// Overrides the speed that suits the next world to open.
    pub opening_speed: Option<Speed>,
    /// What the slider has been moved to since this world opened.
    pub(super) chosen_density: Option<Density>,
    /// Seconds left of the line that names the main keys.
    pub key_hint: f64,
    pub(super) devices: Devices,
    pub(super) backstage: Option<Backstage>,
    pub(super) hides_overlay: bool,
    /// Whether its pictures are only a means to a later one.
    pub(super) is_drafting: bool,
}

impl Viewer {
    pub fn new(host: Host) -> anyhow::Result<Self> {
        let devices = Devices::new(&host.gpu, host.wake.clone());
        let recovery = host.config_folder.map(|config| RecoveryFolder { config });
        Ok(Self {
            simulation: Simulation::start(devices.clone(), recovery.clone(), host.wake)?,
            workspace: Workspace::default(),
            pace: Pace::new(DEFAULT_SPEED, true),
            navigator: Navigator::new(Screen { size: host.screen_size, lattice: Lattice::Square }),
            viewport: Viewport::default(),
            window_size: host.screen_size,
            world_corner: [0.0; 2],
            editor: Editor::default(),
            insight: Insight::default(),
            feed: Feed::default(),
            chase: None,
            explainer: Explainer::default(),
            stage: None,
            table: Table::default(),
            director: None,
            theme: host.settings.theme(),
            style: host.settings.style(),
            flash_safety: host.settings.flash_safety,
            settings: host.settings,
            panel: None,
            pointer: None,
            files: Files { recovery, ..Files::default() },
            notices: Notices::default(),
            tasks: Tasks::default(),
            requests: Vec::new(),
            opening_speed: None,
            chosen_density: None,
            key_hint: 0.0,
            devices,
            backstage: None,
            hides_overlay: false,
            is_drafting: false,
        })
    }

    pub fn gpu(&self) -> Gpu {
        self.devices.current()
    }

    pub fn document(&self) -> &Overview {
        &self.simulation.frame.document
    }

    pub fn status(&self) -> &Status {
        &self.document().status
    }

    pub fn setup(&self) -> &Setup {
        &self.status().setup
    }

    pub fn recipe(&self) -> &Recipe {
        &self.document().recipe
    }

    pub fn about(&self) -> About {
        self.recipe().description.about(&self.recipe().about, self.document().is_drawn_on)
    }

    pub fn world_title(&self) -> String {
        let recipe = self.recipe();
        recipe.description.name(&recipe.about, self.document().is_drawn_on).unwrap_or_else(|| recipe.title())
    }

    /// Whether one object could be told from the next.
    pub fn can_pick(&self) -> bool {
        self.navigator.camera.zoom >= 1.0 && !self.navigator.is_solid() && self.shows_overlay()
    }

    pub fn is_moving(&self) -> bool {
        self.pace.is_running || self.document().destination.is_some()
    }

    pub fn shows_overlay(&self) -> bool {
        !self.hides_overlay && self.stage.is_none() && self.director.is_none()
    }

    pub fn shows_world(&self) -> bool {
        self.workspace == Workspace::Plane
            && self.stage.as_ref().is_none_or(|stage| !stage.is_blank && stage.slide.backdrop != Backdrop::None)
    }

    pub fn pointed_cell(&self) -> Option<Point> {
        self.pointer.map(|pixel| self.navigator.cell_at(pixel))
    }

    pub(super) fn halt(&mut self) {
        self.pace.halt();
        self.simulation.send(Command::Halt);
    }

    pub fn resize(&mut self, size: [f64; 2]) {
        self.window_size = size;
        let whole = egui::Rect::from_min_size(egui::Pos2::ZERO, size.map(|side| side as f32).into());
        self.place_world(self.stage.as_ref().map_or(whole, |stage| stage.pane(size)));
    }

    pub(super) fn place_world(&mut self, pane: egui::Rect) {
        let size = [pane.width(), pane.height()].map(|side| f64::from(side.max(1.0)));
        self.world_corner = [pane.left().into(), pane.top().into()];
        self.navigator.space = self.setup().topology.space();
        self.navigator.set_screen(Screen { size, lattice: self.setup().rule.lattice() });
    }

    pub fn is_ambient(&self) -> bool {
        self.director.as_ref().is_some_and(|director| director.is_ambient)
    }

    pub fn picture(&self) -> Picture {
        let presence = self.director.as_ref().map_or(1.0, Director::presence);
        Picture {
            presence,
            solid: self.solid(),
            ..Picture::new(self.navigator.camera, self.navigator.screen, self.theme, self.style)
        }
    }

    /// Whether the minimap would show anything that the view does not.
    pub fn wants_minimap(&self) -> bool {
        let visible = self.navigator.camera.visible(self.navigator.screen);
        let live = self.status().summary.as_ref().and_then(|summary| summary.bounds);
        let area = |rect: crate::life::Rect| rect.width as f64 * rect.height as f64;
        let shows_all = area(visible.grown(2)) >= 0.7 * area(self.status().extent)
            || live.is_none_or(|live| visible.encloses(live));
        self.settings.minimap
            && self.shows_overlay()
            && !shows_all
            && !self.explainer.is_on
            && !self.navigator.is_solid()
    }

    /// For the title bar.
    pub fn title(&self) -> String {
        let subject = match (&self.stage, self.workspace) {
            (Some(stage), _) => stage.title(),
            (None, Workspace::Phutball) => format!("Phutball, move {}", self.table.game.moves().len() + 1),
            (None, Workspace::Plane) => {
                let paused = if self.is_moving() { "" } else { " (paused)" };
                format!("{} [{}]{paused}", self.world_title(), self.setup().rule)
            }
        };
        format!("{} - Lifescope", subject.replace(char::is_control, " "))
    }
}
