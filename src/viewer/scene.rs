//! Between a deck's scenes and worlds: building one from the other, in both directions.

use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::Instant;

use super::recipe::Recipe;
use super::simulation::Simulation;
use super::tasks::TaskKind;
use super::timeline::Timeline;
use super::{Viewer, save_world};
use crate::deck::{self, Scene};
use crate::gpu::{Gpu, GpuError};
use crate::job::Progress;
use crate::life::{Density, Edges, Rule, RuleSpec, Size, Soup};
use crate::pattern::{Source, WorldOptions};
use crate::view::Viewpoint;

/// The soup of a scene that gives no size: the same on every machine and screen.
const SCENE_SOUP: Size = Size::new(1024, 576);

/// The largest 16:9 soup that takes at most a third of the GPU's time at 30 generations a second.
fn largest_smooth_size(gpu: &Gpu) -> Result<Size, GpuError> {
    static MEASURED: OnceLock<Size> = OnceLock::new();
    if let Some(size) = MEASURED.get() {
        return Ok(*size);
    }
    let soup = |size: Size| Recipe::of_soup(Rule::life(), Edges::Wrap, size, Soup { density: Density::HALF, seed: 1 });
    let of_width = |width: u32| Size::new(width, width / 16 * 9);
    let sample = of_width(if gpu.is_software() { 2048 } else { 16_384 });
    let mut world = soup(sample).build(gpu)?;
    // The best of several, since a window may be drawing meanwhile.
    let mut seconds = f64::MAX;
    for _ in 0..12 {
        gpu.wait()?;
        let started = Instant::now();
        world.run(1)?;
        seconds = seconds.min(started.elapsed().as_secs_f64());
    }
    let is_smooth = |size: &Size| {
        seconds * size.area() as f64 / sample.area() as f64 <= 1.0 / 90.0 && soup(*size).setup.check(gpu).is_ok()
    };
    let size = (11..=16).map(|power| of_width(1 << power)).rfind(is_smooth).unwrap_or(of_width(2048));
    Ok(*MEASURED.get_or_init(|| size))
}

/// A scene's world as it is on entering, with its kernels compiled.
pub fn prepare_scene(gpu: &Gpu, scene: &Scene, progress: &Progress) -> anyhow::Result<Simulation> {
    let mut options = scene.world.clone();
    if scene.is_largest {
        options.size = Some(largest_smooth_size(gpu)?);
    }
    if scene.game.is_some() {
        (options.size, options.density) = (Some(Size::square(32)), Some(Density::EMPTY));
    }
    let mut recipe = Recipe::resolve(&options, SCENE_SOUP, progress)?;
    if let Some(side) = scene.clearing {
        let soup = Recipe::resolve(
            &WorldOptions { source: None, rule: Some(recipe.setup.rule_spec()), ..options },
            SCENE_SOUP,
            progress,
        )?;
        recipe = Recipe { clearing: Some(Size::square(side.max(1)).centred()), cells: recipe.cells, ..soup };
    }
    let timeline = Timeline::new(recipe);
    let start = scene.start.unwrap_or(0).max(timeline.start());
    let simulation = Simulation::at(gpu, timeline, start, progress)?;
    simulation.world.warm_up(1);
    Ok(simulation)
}

impl Viewer {
    /// Appends the present view to a deck. A world that has been edited is saved beside it.
    pub(super) fn add_scene(&mut self, deck_path: PathBuf) -> anyhow::Result<()> {
        let (recipe, setup, camera) = (self.recipe(), self.world().setup(), self.navigator.camera);
        let deck_path = std::path::absolute(deck_path)?;
        let mut scene = Scene {
            title: recipe.title(),
            theme: Some(self.theme),
            view: Viewpoint {
                zoom: None,
                span: Some(self.navigator.screen.size.map(|side| side / camera.zoom)),
                centre: Some(camera.centre),
            },
            speed: Some(self.pace.speed),
            is_paused: !self.pace.is_running,
            follows: self.navigator.follows,
            explains: self.explainer.is_on,
            shows_activity: self.shows_activity,
            ..Scene::default()
        };
        let is_repeatable = self.simulation.timeline.events.is_empty()
            && recipe.clearing.is_none()
            && setup.generation - recipe.setup.generation <= 2000
            && matches!(recipe.source, None | Some(Source::Catalogue(_)));
        let mut to_save = None;
        if is_repeatable {
            let soup = recipe.soup.map(|(soup, _)| soup);
            scene.start = Some(setup.generation).filter(|generation| *generation > 0);
            scene.world = WorldOptions {
                source: recipe.source.clone(),
                rule: Some(RuleSpec { rule: setup.rule, bounds: None }),
                size: (soup.is_some() || setup.edges != Edges::Open).then(|| recipe.setup.area.size()),
                edges: Some(setup.edges),
                density: soup.map(|soup| soup.density),
                seed: soup.map(|soup| soup.seed),
            };
        } else {
            let stem = format!("{}-scene", deck_path.file_stem().unwrap_or_default().to_string_lossy());
            let path = crate::storage::unused_path(deck_path.parent().unwrap_or(&deck_path), &stem, "rle");
            if setup.edges != Edges::Open {
                // The file holds a finite grid centred on the origin.
                let shift = setup.area.size().centred().corner() - setup.area.corner();
                scene.view.centre = Some([camera.centre[0] + shift.x as f64, camera.centre[1] + shift.y as f64]);
            }
            scene.world.source = Some(Source::File(path.clone()));
            to_save = Some((self.world().duplicate()?, recipe.about.clone(), path));
        }
        self.start_task(TaskKind::Write, "Adding the scene", move |progress| {
            if let Some((mut world, about, path)) = to_save {
                save_world(&mut world, &about, &path, progress)?;
            }
            let count = deck::append_scene(&deck_path, &scene)?;
            Ok(Box::new(move |viewer| viewer.tell(format!("Added scene {count} to {}.", deck_path.display()))))
        });
        Ok(())
    }
}
