//! Replacing the world, or its rule: loads, new soups and presets.

use anyhow::{Context, anyhow, ensure};

use super::action::WorldAction;
use super::director::Director;
use super::navigator::Subject;
use super::pace::DEFAULT_SPEED;
use super::shots::{OPENING, Shot};
use super::solids;
use super::state::Viewer;
use super::tasks::{Outcome, TaskKind};
use crate::analysis::{SURPRISE_SHARE, surprising_rule};
use crate::document::{Arrival, Change, DEFAULT_SIDE, Direction, Move, Opening, Recipe};
use crate::life::{Density, Edges, Form, GridSize, Rule, RuleSpec, Size, Soup, Topology, presets};
use crate::pattern::rules::RuleSearchPath;
use crate::pattern::{Source, WorldOptions};
use crate::simulation::Command;
use crate::view::{Camera, Speed, Viewpoint, Zoom};

/// How long the line that names the main keys stays.
pub const KEY_HINT_SECONDS: f64 = 15.0;

/// What another soup would be like.
#[derive(Clone, Copy)]
pub struct SoupLike {
    pub size: GridSize,
    pub density: Density,
    pub form: Form,
}

impl Viewer {
    /// Starts close, and pulls back to the largest soup that runs smoothly. With `is_ambient`, more shots follow.
    pub fn open_showcase(&mut self, is_ambient: bool) {
        self.director = Some(Director::awaiting(OPENING, is_ambient));
        self.key_hint = if is_ambient { 0.0 } else { KEY_HINT_SECONDS };
        open_shot(self, &OPENING);
    }

    /// Reads and builds a world in the background. The present one stays unless that succeeds.
    pub fn open(&mut self, options: WorldOptions, view: Viewpoint) {
        let opening = Opening::Options(Box::new(options), self.window_soup_size());
        self.simulation.send(Command::Open(opening, view));
    }

    pub fn open_recipe(&mut self, recipe: Recipe, view: Viewpoint) {
        self.simulation.send(Command::Open(Opening::Recipe(Box::new(recipe)), view));
    }

    /// Like this one or, if this is no soup, as suits the window and the rule.
    pub fn soup_like_this(&self) -> SoupLike {
        let (rule, recipe) = (self.setup().rule, self.recipe());
        let soup = recipe.soup.map(|(soup, _)| soup);
        let apt = soup.filter(|soup| soup.density != Density::EMPTY && recipe.setup.rule == rule);
        let suited = rule.preset().map_or(Density::HALF, presets::Preset::density);
        SoupLike {
            size: match (self.setup().topology.space(), soup) {
                (Some(space), _) => space.size(),
                (None, Some(_)) => recipe.subject().size().into(),
                (None, None) => self.window_soup_size().into(),
            },
            density: self.chosen_density.or(apt.map(|soup| soup.density)).unwrap_or(suited),
            form: soup.map(|soup| soup.form).unwrap_or_default(),
        }
    }

    /// The screen's shape, at a size that this kind of adapter runs smoothly.
    fn window_soup_size(&self) -> Size {
        let gpu = self.gpu();
        let side = |pixels: f64| ((pixels * gpu.profile.soup_scale) as u32).clamp(64, 4 * gpu.max_texture_side() - 64);
        let [width, height] = self.navigator.screen.size.map(side);
        Size::new(width, height)
    }
}

fn soup(rule: Rule, edges: Edges, SoupLike { size, density, form }: SoupLike) -> WorldOptions {
    WorldOptions {
        rule: Some(RuleSpec { rule, bounds: None }),
        size: Some(size.layer),
        depth: size.depth,
        edges: Some(edges),
        density: Some(density),
        shape: Some(form.shape),
        symmetry: Some(form.symmetry),
        ..WorldOptions::default()
    }
}

/// For a rule that has other dimensions than the present world.
fn fresh_soup(viewer: &Viewer, rule: Rule) -> WorldOptions {
    let size = if rule.is_cubic() { Size::square(DEFAULT_SIDE) } else { viewer.window_soup_size() };
    let density = rule.preset().map_or(Density::HALF, presets::Preset::density);
    soup(rule, Edges::Wrap, SoupLike { size: size.into(), density, form: Form::default() })
}

pub fn open_shot(viewer: &mut Viewer, shot: &Shot) {
    let window = viewer.window_soup_size();
    let scaled = |side: u32| (f64::from(side) * shot.scale.unwrap_or(1.0)) as u32;
    let size = Size::new(scaled(window.width), scaled(window.height));
    let options =
        soup(shot.rule(), Edges::Wrap, SoupLike { size: size.into(), density: shot.density(), form: shot.form });
    let opening = match shot.scale {
        Some(_) => Opening::Options(Box::new(options), size),
        None => Opening::Largest(Box::new(WorldOptions { size: None, ..options }), window),
    };
    viewer.simulation.send(Command::Open(opening, Viewpoint::default()));
}

fn show_preset(viewer: &mut Viewer, preset: &presets::Preset) {
    if let Some(id) = preset.machine {
        let source = Some(Source::Catalogue(id.into()));
        return viewer.open(WorldOptions { source, ..WorldOptions::default() }, Viewpoint::default());
    }
    let rule = Rule::of_preset(preset);
    if rule.is_cubic() {
        return viewer.open(fresh_soup(viewer, rule), Viewpoint::default());
    }
    // A large soup of a rule that fills it is slow, and a preset's textures show best with a few pixels to a cell.
    let (like, window) = (viewer.soup_like_this().size, viewer.window_soup_size());
    let size = if like.layer.area() < window.area() && like.depth.is_none() { like.layer } else { window };
    let filling = Camera::filling(size.centred(), viewer.navigator.screen).zoom;
    let least_zoom = if !rule.lattice().has_square_cells() || preset.seed.is_some() { 5.0 } else { 2.0 };
    let mut view = Viewpoint { zoom: Some(Zoom::Exact(filling.max(least_zoom))), ..Viewpoint::default() };
    let mut options =
        soup(rule, Edges::Wrap, SoupLike { size: size.into(), density: preset.density(), form: Form::default() });
    if let Some(seed) = preset.seed {
        options.source = Some(Source::Text { origin: "the preset", text: format!("#N {}\n{seed}", preset.name) });
        if rule.is_elementary() {
            options = WorldOptions { size: None, edges: None, ..options };
            view = Viewpoint::default();
        }
    }
    viewer.open(options, view);
}

fn step_along(viewer: &mut Viewer, direction: Direction) {
    viewer.simulation.send(Command::Select(viewer.editor.selection));
    viewer.simulation.send(Command::Travel(Move::Along(direction)));
}

pub fn open_surprise(viewer: &mut Viewer, rule: Rule) {
    let size = viewer.window_soup_size();
    let like = SoupLike { size: size.into(), density: Density::from_share(SURPRISE_SHARE), form: Form::default() };
    let zoom = Camera::filling(size.centred(), viewer.navigator.screen).zoom.max(2.0);
    viewer.open(soup(rule, Edges::Wrap, like), Viewpoint { zoom: Some(Zoom::Exact(zoom)), ..Viewpoint::default() });
}

/// A soup stays the same one, seen from the same place.
fn try_rule(viewer: &mut Viewer, rule: Rule) {
    let Some((earlier, _)) = viewer.recipe().soup else {
        return viewer.open(fresh_soup(viewer, rule), Viewpoint::default());
    };
    let like = SoupLike { density: earlier.density, ..viewer.soup_like_this() };
    let options = WorldOptions { seed: Some(earlier.seed), ..soup(rule, viewer.setup().topology.edges(), like) };
    let Camera { centre, zoom } = viewer.navigator.camera;
    viewer.open(options, Viewpoint { zoom: Some(Zoom::Exact(zoom)), centre: Some(centre), ..Viewpoint::default() });
}

pub fn apply(viewer: &mut Viewer, action: WorldAction) -> anyhow::Result<()> {
    let rule = viewer.setup().rule;
    let edges = viewer.setup().topology.edges();
    match action {
        WorldAction::SetRule(text) if Rule::is_spelt_out(text.split(':').next().unwrap_or(&text)) => {
            set_rule(viewer, text.parse()?)?;
        }
        WorldAction::SetRule(text) => {
            let search_path = viewer.recipe().file().map(RuleSearchPath::beside).unwrap_or_default();
            viewer.tasks.start(TaskKind::Other, "Reading the rule", move |_| {
                // The present rule may have come inside its pattern's file.
                let find = |name: &str| if name.trim() == rule.to_string() { Ok(rule) } else { search_path.rule(name) };
                Ok(Outcome::Rule(RuleSpec::parse_with(&text, find)?))
            });
        }
        WorldAction::ShowPreset(name) => {
            show_preset(viewer, presets::named(name).ok_or_else(|| anyhow!("there is no preset named {name}"))?);
        }
        WorldAction::TryRule(rule) => try_rule(viewer, rule),
        WorldAction::Surprise => {
            viewer.tasks.cancel(TaskKind::Surprise);
            viewer.tasks.start(TaskKind::Surprise, "Trying rules", |progress| {
                Ok(Outcome::Surprise(surprising_rule(Soup::random_seed(), progress).context("cancelled")?))
            });
        }
        WorldAction::SetDensity(density) => viewer.chosen_density = Some(density),
        WorldAction::SetEdges(edges) => {
            viewer.simulation.send(Command::Change(Change::Laws { rule: None, edges: Some(edges) }));
        }
        WorldAction::SetEngine(choice) => _ = viewer.simulation.send(Command::Change(Change::Engine(choice))),
        WorldAction::NewSoup { size, density, form, seed } => {
            viewer.open(
                WorldOptions { seed, ..soup(rule, edges, SoupLike { size, density, form }) },
                Viewpoint::default(),
            );
        }
        WorldAction::Reseed => {
            let edges = if viewer.recipe().soup.is_some() { edges } else { Edges::Wrap };
            viewer.open(soup(rule, edges, viewer.soup_like_this()), Viewpoint::default());
        }
        WorldAction::Open(source) => {
            viewer.open(WorldOptions { source: Some(source), ..WorldOptions::default() }, Viewpoint::default());
        }
        WorldAction::Cancel => _ = viewer.simulation.send(Command::Cancel),
        WorldAction::CancelTask(kind) => viewer.tasks.cancel(kind),
        WorldAction::Undo if viewer.stage.is_some() && !viewer.document().can_undo_here => {}
        WorldAction::Undo => step_along(viewer, Direction::Undo),
        WorldAction::Redo => step_along(viewer, Direction::Redo),
    }
    Ok(())
}

pub fn set_rule(viewer: &mut Viewer, spec: RuleSpec) -> anyhow::Result<()> {
    let RuleSpec { rule, bounds } = spec;
    if rule.is_cubic() != viewer.setup().rule.is_cubic() {
        viewer.open(fresh_soup(viewer, rule), Viewpoint::default());
        return Ok(());
    }
    let like = viewer.soup_like_this();
    let grid = viewer.status().extent.size();
    let is_soup = viewer.recipe().soup.is_some();
    let resizes = bounds.is_some_and(|bounds| Topology::new(bounds.edges, grid.centred()).bounds() != Some(bounds));
    ensure!(!resizes || is_soup, "a suffix can change the grid only for a soup; for a pattern, give it to --rule");

    // Rows of history and a field of cells mean nothing to each other, so crossing over starts afresh.
    if rule.is_elementary() && !is_soup {
        let source = Some(Source::Text { origin: "one cell", text: "#N One cell\no!".into() });
        viewer.open(WorldOptions { source, rule: Some(spec), ..WorldOptions::default() }, Viewpoint::default());
    } else if rule.is_elementary() || viewer.setup().rule.is_elementary() || resizes {
        let edges = bounds.map_or(viewer.setup().topology.edges(), |bounds| bounds.edges);
        let size = bounds.map_or(like.size, |bounds| bounds.size.into());
        let form = if rule.is_elementary() { Form::default() } else { like.form };
        viewer.open(soup(rule, edges, SoupLike { size, form, ..like }), Viewpoint::default());
    } else {
        let edges = bounds.map(|bounds| bounds.edges);
        viewer.simulation.send(Command::Change(Change::Laws { rule: Some(rule), edges }));
    }
    Ok(())
}

/// Forgets all that was known about the world before this one.
pub fn forget_world(viewer: &mut Viewer) {
    viewer.tasks.cancel(TaskKind::Census);
    viewer.insight = Default::default();
    viewer.tasks.cancel(TaskKind::Object);
    viewer.feed = Default::default();
    viewer.chase = None;
    viewer.navigator.quarry = None;
    viewer.editor.forget_world();
    viewer.chosen_density = None;
    viewer.pace.stop = None;
    viewer.explainer.is_marked = false;
    viewer.viewport.kept = None;
    viewer.resize(viewer.window_size);
}

/// Turns to a world that has just taken the place of the one from `previous`.
pub fn welcome(viewer: &mut Viewer, arrival: Arrival, previous: &Recipe) {
    forget_world(viewer);
    let recipe = viewer.document().recipe.clone();
    viewer.pace.start_at(viewer.pace.speed);
    match arrival {
        Arrival::Opened(view) => {
            viewer.files.saved_to = None;
            solids::begin(viewer);
            viewer.navigator.frame(Subject::of(&recipe), view, 0.0);
            viewer.navigator.follows = recipe.travels() && view.pose_options.distance.is_none();
            let status = &viewer.simulation.frame.document.status;
            let directed = viewer.director.as_mut().and_then(|director| director.begin(status, &mut viewer.navigator));
            let own_speed = directed.map(Speed::Rate).or(recipe.own_speed());
            let suited = own_speed.or(previous.own_speed().map(|_| DEFAULT_SPEED));
            viewer.pace.start_at(viewer.opening_speed.take().or(suited).unwrap_or(viewer.pace.speed));
            recipe.warnings.iter().for_each(|warning| viewer.notices.warn(warning.clone()));
        }
        Arrival::Restarted if viewer.navigator.follows && !viewer.document().is_edited => {
            solids::begin(viewer);
            viewer.navigator.frame(Subject::of(&recipe), Viewpoint::default(), 0.0);
        }
        Arrival::Returned(camera) => {
            viewer.files.saved_to = None;
            viewer.navigator.jump(camera);
            viewer.navigator.follows = false;
            solids::begin(viewer);
            let suited = recipe.own_speed().or(previous.own_speed().map(|_| DEFAULT_SPEED));
            viewer.pace.start_at(suited.unwrap_or(viewer.pace.speed));
        }
        Arrival::Restarted | Arrival::Staged => {}
    }
}
