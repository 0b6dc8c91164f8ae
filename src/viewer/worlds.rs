//! Replacing the world, or its rule: loads, new soups and presets.

use anyhow::{anyhow, ensure};

use super::action::WorldAction;
use super::navigator::Subject;
use super::pace::DEFAULT_SPEED;
use super::state::Viewer;
use super::tasks::TaskKind;
use crate::document::{Arrival, Change, Direction, Move, Opening, Recipe};
use crate::life::{Density, Edges, Rule, RuleSpec, Size, presets};
use crate::pattern::{Source, WorldOptions};
use crate::simulation::Command;
use crate::view::{Camera, Speed, Viewpoint, Zoom};

impl Viewer {
    /// Reads and builds a world in the background. The present one stays unless that succeeds.
    pub fn open(&mut self, options: WorldOptions, view: Viewpoint) {
        let opening = Opening::Options(Box::new(options), self.window_soup_size());
        self.simulation.send(Command::Open(opening, view));
    }

    pub fn open_recipe(&mut self, recipe: Recipe, view: Viewpoint) {
        self.simulation.send(Command::Open(Opening::Recipe(Box::new(recipe)), view));
    }

    /// The size and density of this soup, or those that suit the window and the rule.
    pub fn soup_like_this(&self) -> (Size, Density) {
        let rule = self.setup().rule;
        let suited = rule.preset().map_or(Density::HALF, presets::Preset::density);
        match self.recipe().soup {
            Some((soup, _)) => {
                let is_apt = soup.density != Density::EMPTY && self.recipe().setup.rule == rule;
                (self.recipe().subject().size(), if is_apt { soup.density } else { suited })
            }
            None => (self.window_soup_size(), suited),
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

fn soup(rule: Rule, edges: Edges, size: Size, density: Density) -> WorldOptions {
    WorldOptions {
        rule: Some(RuleSpec { rule, bounds: None }),
        size: Some(size),
        edges: Some(edges),
        density: Some(density),
        ..WorldOptions::default()
    }
}

pub fn apply(viewer: &mut Viewer, action: WorldAction) -> anyhow::Result<()> {
    let rule = viewer.setup().rule;
    let edges = viewer.setup().topology.edges();
    let (size, density) = viewer.soup_like_this();
    match action {
        WorldAction::SetRule(text) => set_rule(viewer, text.parse()?)?,
        WorldAction::ShowPreset(name) => {
            let preset = presets::named(name).ok_or_else(|| anyhow!("there is no preset named {name}"))?;
            // A preset's textures show best with a few pixels to a cell.
            let filling = Camera::filling(size.centred(), viewer.navigator.screen).zoom;
            let zoom = filling.max(if Rule::of_preset(preset).is_hexagonal() { 5.0 } else { 2.0 });
            let view = Viewpoint { zoom: Some(Zoom::Exact(zoom)), ..Viewpoint::default() };
            viewer.open(soup(Rule::of_preset(preset), Edges::Wrap, size, preset.density()), view);
        }
        WorldAction::SetEdges(edges) => {
            viewer.simulation.send(Command::Change(Change::Laws { rule: None, edges: Some(edges) }));
        }
        WorldAction::NewSoup { size, density, seed } => {
            viewer.open(WorldOptions { seed, ..soup(rule, edges, size, density) }, Viewpoint::default());
        }
        WorldAction::Reseed => {
            let edges = if viewer.recipe().soup.is_some() { edges } else { Edges::Wrap };
            viewer.open(soup(rule, edges, size, density), Viewpoint::default());
        }
        WorldAction::Open(source) => {
            viewer.open(WorldOptions { source: Some(source), ..WorldOptions::default() }, Viewpoint::default());
        }
        WorldAction::Cancel => _ = viewer.simulation.send(Command::Cancel),
        WorldAction::CancelCensus => viewer.tasks.cancel(TaskKind::Census),
        WorldAction::Undo => _ = viewer.simulation.send(Command::Travel(Move::Along(Direction::Undo))),
        WorldAction::Redo => _ = viewer.simulation.send(Command::Travel(Move::Along(Direction::Redo))),
    }
    Ok(())
}

fn set_rule(viewer: &mut Viewer, spec: RuleSpec) -> anyhow::Result<()> {
    let RuleSpec { rule, bounds } = spec;
    let (size, density) = viewer.soup_like_this();
    let grid = viewer.status().extent.size();
    let is_soup = viewer.recipe().soup.is_some();
    let resizes = bounds.is_some_and(|bounds| bounds.size != grid);
    ensure!(!resizes || is_soup, "the grid is {grid}; a suffix can change its size only for a soup");

    // Rows of history and a field of cells mean nothing to each other, so crossing over starts afresh.
    if rule.is_elementary() && !is_soup {
        let source = Some(Source::Text { origin: "one cell", text: "#N One cell\no!".into() });
        viewer.open(WorldOptions { source, rule: Some(spec), ..WorldOptions::default() }, Viewpoint::default());
    } else if rule.is_elementary() || viewer.setup().rule.is_elementary() || resizes {
        let edges = bounds.map_or(viewer.setup().topology.edges(), |bounds| bounds.edges);
        let size = bounds.map_or(size, |bounds| bounds.size);
        viewer.open(soup(rule, edges, size, density), Viewpoint::default());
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
    viewer.editor.forget_world();
    viewer.pace.stop = None;
    viewer.explainer.is_marked = false;
    viewer.resize(viewer.navigator.screen.size);
}

/// Turns to a world that has just taken the place of the one from `previous`.
pub fn welcome(viewer: &mut Viewer, arrival: Arrival, previous: &Recipe) {
    forget_world(viewer);
    let recipe = viewer.document().recipe.clone();
    match arrival {
        Arrival::Opened(view) => {
            viewer.files.saved_to = None;
            viewer.navigator.frame(Subject::of(&recipe), view, 0.0);
            viewer.navigator.follows = recipe.travels();
            let own_speed = recipe.entry().map(|entry| Speed::Rate(entry.pace()));
            let suited = own_speed.or(previous.entry().map(|_| DEFAULT_SPEED));
            viewer.pace.speed = viewer.opening_speed.take().or(suited).unwrap_or(viewer.pace.speed);
            recipe.warnings.iter().for_each(|warning| viewer.notices.warn(warning.clone()));
        }
        Arrival::Restarted if viewer.navigator.follows && !viewer.document().is_edited => {
            viewer.navigator.frame(Subject::of(&recipe), Viewpoint::default(), 0.0);
        }
        Arrival::Returned(camera) => {
            viewer.files.saved_to = None;
            viewer.navigator.jump(camera);
            viewer.navigator.follows = false;
        }
        Arrival::Restarted | Arrival::Staged => {}
    }
}
