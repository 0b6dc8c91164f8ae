//! Puts the viewer on stage, sets it as each scene says, and makes a scene of it.

use std::path::{Path, PathBuf};

use super::action::{Request, Workspace};
use super::editor::Editor;
use super::navigator::Subject;
use super::pace::{DEFAULT_SPEED, Pace};
use super::stage::{Cue, Stage, StageAction};
use super::state::{Backstage, Viewer};
use super::table::Table;
use super::tasks::{Outcome, TaskKind};
use super::worlds;
use crate::deck::{self, CameraMove, Deck, Scene};
use crate::document::Live;
use crate::life::{EngineChoice, RuleSpec, SoupShape, Symmetry};
use crate::pattern::{Source, WorldOptions};
use crate::simulation::Command;
use crate::storage;
use crate::view::{Theme, Viewpoint, Zoom};

/// A scene replays no further than this when it is entered. A later generation is saved as a file.
const MOST_REPLAYED: u64 = 2000;

impl Viewer {
    /// With `is_standalone`, ending the talk closes the program.
    pub fn present(&mut self, deck: Deck, path: Option<PathBuf>, is_standalone: bool) {
        self.simulation.send(Command::Cancel);
        let is_first_talk = self.backstage.is_none();
        if is_first_talk {
            self.backstage = Some(Backstage {
                workspace: std::mem::take(&mut self.workspace),
                table: std::mem::take(&mut self.table),
                theme: self.theme,
                style: self.style,
                flash_safety: std::mem::replace(&mut self.flash_safety, true),
            });
        }
        self.stage = Some(Stage::new(deck, path, is_standalone, is_first_talk));
        self.director = None;
        self.navigator.covered = 0.0;
        self.requests.push(Request::SetFullscreen(true));
    }

    /// Puts one scene on stage as a still: paused, marked, and with its camera moves made.
    pub fn hold_scene(&mut self, scene: &Scene, live: Live) {
        let paused = Scene { is_paused: true, moves: Vec::new(), ..scene.clone() };
        self.present(Deck { title: String::new(), scenes: vec![paused] }, None, false);
        if let Some(stage) = &mut self.stage {
            stage.enter(live, &mut self.simulation);
        }
        self.settle();
        scene.moves.iter().for_each(|step| make_move(self, *step, 0.0));
        self.navigator.follow(&self.simulation.frame.document.status, f64::INFINITY);
        self.explainer.is_marked = true;
        self.settle();
    }
}

/// Starts a talk: the built-in one if there is no path.
pub fn present_file(viewer: &mut Viewer, path: Option<PathBuf>) -> anyhow::Result<()> {
    viewer.present(deck::open_whole(path.as_deref())?, path, false);
    Ok(())
}

pub fn apply(viewer: &mut Viewer, action: &StageAction) -> anyhow::Result<()> {
    match &mut viewer.stage {
        None if *action == StageAction::Present => return present_file(viewer, None),
        Some(stage) if stage.is_ended_by(action) => end(viewer),
        Some(stage) => stage.apply(action),
        None => {}
    }
    Ok(())
}

fn end(viewer: &mut Viewer) {
    let (Some(stage), Some(backstage)) = (viewer.stage.take(), viewer.backstage.take()) else { return };
    viewer.workspace = backstage.workspace;
    viewer.table = backstage.table;
    viewer.theme = backstage.theme;
    viewer.style = backstage.style;
    viewer.flash_safety = backstage.flash_safety;
    viewer.requests.push(if stage.is_standalone { Request::Quit } else { Request::SetFullscreen(false) });
}

pub fn tick(viewer: &mut Viewer, seconds: f64) {
    let Some(stage) = &mut viewer.stage else { return };
    for cue in stage.tick(seconds, &viewer.devices, &mut viewer.simulation) {
        match cue {
            Cue::Move(step) => make_move(viewer, step, step.seconds),
            Cue::Reloaded => viewer.notices.shown.clear(),
            Cue::Failed(error) => viewer.notices.complain(&error),
        }
    }
}

fn make_move(viewer: &mut Viewer, step: CameraMove, seconds: f64) {
    let Viewpoint { zoom, span, centre } = step.to;
    let camera = viewer.navigator.camera;
    let zoom = if zoom.is_none() && span.is_none() { Some(Zoom::Exact(camera.zoom)) } else { zoom };
    let view = Viewpoint { zoom, span, centre: centre.or(Some(camera.centre)) };
    viewer.navigator.frame(Subject::of(viewer.recipe()), view, seconds);
    viewer.pace.set_speed(step.speed.unwrap_or(viewer.pace.speed));
}

/// Call when a scene's world has arrived. Sets all that shows, so that a scene looks the same from either side.
pub fn begin_scene(viewer: &mut Viewer) {
    worlds::forget_world(viewer);
    viewer.files.saved_to = None;
    let Some(scene) = viewer.stage.as_mut().and_then(Stage::show_arrival) else {
        return viewer.navigator.frame(Subject::of(viewer.recipe()), Viewpoint::default(), 0.0);
    };
    let suited = viewer.recipe().own_speed().unwrap_or(DEFAULT_SPEED);
    let starts_at_stop = scene.stop == Some(viewer.setup().generation);
    viewer.pace = Pace::new(scene.speed.unwrap_or(suited), !scene.is_paused && !starts_at_stop);
    viewer.pace.stop = scene.stop;
    viewer.theme = scene.theme.unwrap_or(Theme::house());
    viewer.style = scene.style;
    viewer.explainer.is_on = scene.explains;
    viewer.editor = Editor::default();
    viewer.navigator.frame(Subject::of(viewer.recipe()), scene.view, 0.0);
    viewer.navigator.follows = scene.follows || viewer.setup().newest_row.is_some();
    viewer.workspace = if scene.game.is_some() { Workspace::Phutball } else { Workspace::Plane };
    // A game in progress survives a look at another scene.
    if let Some(game) = scene.game.as_ref().filter(|game| viewer.table.scene.as_ref() != Some(*game)) {
        viewer.table = Table::of_scene(game);
    }
}

fn scene_of_view(viewer: &Viewer) -> Scene {
    let camera = viewer.navigator.camera;
    let span = viewer.navigator.screen.size.map(|side| side / camera.zoom);
    Scene {
        title: viewer.recipe().title(),
        theme: Some(viewer.theme),
        view: Viewpoint { zoom: None, span: Some(span), centre: Some(camera.centre) },
        speed: Some(viewer.pace.speed),
        is_paused: !viewer.pace.is_running,
        follows: viewer.navigator.follows,
        explains: viewer.explainer.is_on,
        style: viewer.style,
        ..Scene::default()
    }
}

/// The options that give the present world again, if any do.
fn repeating_options(viewer: &Viewer) -> Option<WorldOptions> {
    let (recipe, setup) = (viewer.recipe(), viewer.setup());
    let is_repeatable = !viewer.document().is_edited
        && recipe.clearing.is_none()
        && setup.generation - recipe.setup.generation <= MOST_REPLAYED
        && matches!(recipe.source, None | Some(Source::Catalogue(_)));
    let soup = recipe.soup.map(|(soup, _)| soup);
    is_repeatable.then(|| WorldOptions {
        source: recipe.source.clone(),
        rule: Some(RuleSpec { rule: setup.rule, bounds: None }),
        size: (soup.is_some() || setup.topology.grid().is_some()).then(|| recipe.area.size()),
        edges: Some(setup.topology.edges()),
        density: soup.map(|soup| soup.density),
        seed: soup.map(|soup| soup.seed),
        shape: soup.map(|soup| soup.form.shape).filter(|shape| *shape != SoupShape::Even),
        symmetry: soup.map(|soup| soup.form.symmetry).filter(|symmetry| *symmetry != Symmetry::C1),
        engine: Some(recipe.engine).filter(|engine| *engine != EngineChoice::Auto),
    })
}

/// Appends the present view to a deck. A world that has been edited is saved beside it.
pub fn add_scene(viewer: &mut Viewer, deck_path: &Path) -> anyhow::Result<()> {
    let deck_path = std::path::absolute(deck_path)?;
    let mut scene = scene_of_view(viewer);
    let mut to_save = None;
    if let Some(options) = repeating_options(viewer) {
        scene.world = options;
        scene.start = Some(viewer.setup().generation).filter(|generation| *generation > 0);
    } else {
        let stem = format!("{}-scene", deck_path.file_stem().unwrap_or_default().to_string_lossy());
        let path = storage::unused_path(
            deck_path.parent().unwrap_or(&deck_path),
            &stem,
            if viewer.status().is_hashlife { "mc" } else { "rle" },
        );
        // The file holds a finite grid centred on the origin.
        let shift = viewer.setup().topology.centring();
        let [x, y] = viewer.navigator.camera.centre;
        scene.view.centre = Some([x + shift.x as f64, y + shift.y as f64]);
        scene.world.source = Some(Source::File(path.clone()));
        to_save = Some((viewer.simulation.ask(Command::Capture), path));
    }
    viewer.tasks.start(TaskKind::Write, "Adding the scene", move |progress| {
        if let Some((capture, path)) = to_save {
            capture.wait()?.save(&path, progress)?;
        }
        let count = deck::append_scene(&deck_path, &scene)?;
        Ok(Outcome::Message(format!("Added scene {count} to {}.", deck_path.display())))
    });
    Ok(())
}
