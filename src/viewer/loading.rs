//! Replacing the world, or its rule: loads, new soups and presets.

use anyhow::anyhow;

use super::action::WorldAction;
use super::navigator::Subject;
use super::recipe::Recipe;
use super::simulation::Simulation;
use super::tasks::TaskKind;
use super::timeline::{Edit, Timeline};
use super::{DEFAULT_SPEED, Viewer};
use crate::gpu::{Gpu, Setup};
use crate::life::{Density, Edges, Rule, RuleSpec, Size, Soup, presets};
use crate::pattern::{Source, WorldOptions};
use crate::view::{Camera, Speed, Viewpoint, Zoom};

/// A world larger than this stops, and gives up its second grid, while its successor is made.
const CROWDS_MEMORY: u64 = 128 << 20;

impl Viewer {
    pub(super) fn apply_world(&mut self, action: WorldAction) -> anyhow::Result<()> {
        let Setup { rule, edges, .. } = *self.world().setup();
        let (size, density) = self.soup_like_this();
        match action {
            WorldAction::SetRule(text) => self.set_rule(text.parse()?)?,
            WorldAction::ShowPreset(name) => {
                let preset = presets::named(name).ok_or_else(|| anyhow!("there is no preset named {name}"))?;
                // A preset's textures show best with a few pixels to a cell.
                let filling = Camera::filling(size.centred(), self.navigator.screen).zoom;
                let zoom = filling.max(if preset.rule().is_hexagonal() { 5.0 } else { 2.0 });
                let view = Viewpoint { zoom: Some(Zoom::Exact(zoom)), ..Viewpoint::default() };
                self.open_soup(preset.rule(), Edges::Wrap, size, preset.density(), None, view);
            }
            WorldAction::SetEdges(new) if new == edges => {}
            WorldAction::SetEdges(new) => self.make_edit(Edit::Edges(new), false)?,
            WorldAction::NewSoup { size, density, seed } => {
                self.open_soup(rule, edges, size, density, seed, Viewpoint::default())
            }
            WorldAction::Reseed => {
                let edges = if self.recipe().soup.is_some() { edges } else { Edges::Wrap };
                self.open_soup(rule, edges, size, density, None, Viewpoint::default());
            }
            WorldAction::Open(source) => {
                self.open(WorldOptions { source: Some(source), ..WorldOptions::default() }, Viewpoint::default())
            }
            WorldAction::CancelLoading => {
                self.cancel_tasks(&[TaskKind::Load, TaskKind::Census]);
                self.pace.destination = None;
            }
            WorldAction::Undo => self.undo_or_redo(true)?,
            WorldAction::Redo => self.undo_or_redo(false)?,
        }
        Ok(())
    }

    /// The size and density of this soup, or those that suit the window and the rule.
    pub fn soup_like_this(&self) -> (Size, Density) {
        let rule = self.world().setup().rule;
        let suited = presets::of(&rule).map_or(Density::HALF, presets::Preset::density);
        match self.recipe().soup {
            Some((soup, _)) => {
                let is_apt = soup.density != Density::EMPTY && self.recipe().setup.rule == rule;
                (self.recipe().subject().size(), if is_apt { soup.density } else { suited })
            }
            None => (self.window_soup_size(), suited),
        }
    }

    /// The screen's shape, at a size that this kind of adapter runs smoothly.
    pub(super) fn window_soup_size(&self) -> Size {
        let gpu = self.world().gpu();
        let scale = match gpu.kind() {
            wgpu::DeviceType::Cpu => 1.0,
            wgpu::DeviceType::DiscreteGpu => 4.0,
            _ => 2.0,
        };
        let [width, height] =
            self.navigator.screen.size.map(|side| ((side * scale) as u32).clamp(64, 4 * gpu.max_texture_side() - 64));
        Size::new(width, height)
    }

    fn open_soup(
        &mut self,
        rule: Rule,
        edges: Edges,
        size: Size,
        density: Density,
        seed: Option<u64>,
        view: Viewpoint,
    ) {
        let (rule, size, edges, density) =
            (Some(RuleSpec { rule, bounds: None }), Some(size), Some(edges), Some(density));
        self.open(WorldOptions { source: None, rule, size, edges, density, seed }, view);
    }

    fn set_rule(&mut self, RuleSpec { rule, bounds }: RuleSpec) -> anyhow::Result<()> {
        let Setup { rule: old, edges, area, .. } = *self.world().setup();
        let (size, density) = self.soup_like_this();
        let resizes = bounds.is_some_and(|bounds| bounds.size != area.size());
        if resizes && self.recipe().soup.is_none() {
            anyhow::bail!("the grid is {}; a suffix can change its size only for a soup", area.size());
        }
        // Rows of history and a field of cells mean nothing to each other, so crossing over starts afresh.
        if rule.is_elementary() && self.recipe().soup.is_none() {
            let source = Some(Source::Text { origin: "one cell", text: "#N One cell\no!".into() });
            self.open(
                WorldOptions { source, rule: Some(RuleSpec { rule, bounds }), ..WorldOptions::default() },
                Viewpoint::default(),
            );
        } else if rule.is_elementary() || old.is_elementary() || resizes {
            let (edges, size) = bounds.map_or((edges, size), |bounds| (bounds.edges, bounds.size));
            self.open_soup(rule, edges, size, density, None, Viewpoint::default());
        } else {
            let new_edges = bounds.map(|bounds| bounds.edges).filter(|new| *new != edges);
            let edits = new_edges.map(Edit::Edges).into_iter().chain((rule != old).then_some(Edit::Rule(rule)));
            edits.enumerate().try_for_each(|(index, edit)| self.make_edit(edit, index > 0))?;
        }
        Ok(())
    }

    pub(super) fn is_making_way(&self) -> bool {
        self.is_seeking() || self.has_task(TaskKind::Load) && self.world().bytes() > CROWDS_MEMORY
    }

    pub(super) fn make_way(&mut self) {
        self.cancel_tasks(&[TaskKind::Load]);
        if self.world().bytes() > CROWDS_MEMORY {
            self.simulation.world.release_back();
        }
    }

    /// Reads and builds a world in the background. The present one stays unless that succeeds.
    pub(super) fn open(&mut self, options: WorldOptions, view: Viewpoint) {
        let default_size = self.window_soup_size();
        let label =
            options.source.as_ref().map_or("Making a soup".into(), |source| format!("Opening {}", source.label()));
        self.open_timeline(label, Some(view), move |progress| {
            Recipe::resolve(&options, default_size, progress).map(Timeline::new)
        });
    }

    /// With no `view`, the camera and the speed stay as they are.
    pub(super) fn open_timeline(
        &mut self,
        label: String,
        view: Option<Viewpoint>,
        make: impl FnOnce(&crate::job::Progress) -> anyhow::Result<Timeline> + Send + 'static,
    ) {
        let gpu = self.world().gpu().clone();
        self.make_way();
        self.start_task(TaskKind::Load, label, move |progress| {
            let timeline = make(progress)?;
            let start = timeline.start();
            let simulation = Simulation::at(&gpu, timeline, start, progress)?;
            Ok(Box::new(move |viewer| viewer.welcome(simulation, view)))
        });
    }

    fn welcome(&mut self, simulation: Simulation, view: Option<Viewpoint>) {
        self.cancel_tasks(&[TaskKind::Seek]);
        let had_own_pace = self.recipe().entry().is_some();
        if std::mem::replace(&mut self.has_world, true) {
            self.remember_for_undo();
        }
        self.install(simulation);
        let Some(view) = view else { return };
        self.navigator.frame(Subject::of(&self.simulation.timeline.recipe), view, 0.0);
        self.navigator.follows = self.recipe().travels();
        let suited =
            self.recipe().entry().map(|entry| Speed::Rate(entry.pace())).or(had_own_pace.then_some(DEFAULT_SPEED));
        self.pace.speed = self.opening_speed.take().or(suited).unwrap_or(self.pace.speed);
        for warning in self.recipe().warnings.clone() {
            self.warn(warning);
        }
    }

    /// Swaps in another world, and forgets all that was known about the old one.
    pub(super) fn install(&mut self, simulation: Simulation) {
        self.simulation = simulation;
        self.cancel_tasks(&[TaskKind::Census]);
        self.insight.forget_world();
        self.editor.selection = None;
        (self.pace.destination, self.pace.stop, self.explainer.is_marked) = (None, None, false);
        self.epoch += 1;
        self.resize(self.navigator.screen.size);
    }
}

/// What the window shows until its first world is ready.
pub(super) fn blank_simulation(gpu: &Gpu) -> anyhow::Result<Simulation> {
    let recipe = Recipe::of_soup(Rule::life(), Edges::Open, Size::square(64), Soup::EMPTY);
    Ok(Simulation::new(recipe.build(gpu)?, Timeline::new(recipe)))
}
