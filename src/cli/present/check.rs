//! Preflight: finds all that would fail on stage, or show badly.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{bail, ensure};
use egui::{Vec2, vec2};

use crate::cli::terminal::{print, remark};
use crate::document::{Live, Recipe, scene_recipe, scripted};
use crate::engine::World;
use crate::gpu::Gpu;
use crate::job::Progress;
use crate::talk::deck::{self, Deck, Fault, Place, Run, Scene};
use crate::talk::slide::{Colours, Page, Typesetter, lay_out};
use crate::view::{Speed, Theme, Zoom};
use crate::viewer::{EXPLAINER_ZOOM, Props};

/// How long a scene is run to find its top speed.
const TRIAL: Duration = Duration::from_millis(300);

/// The share of its time that a window can give to stepping.
const STEPPING_SHARE: f64 = 0.6;

/// The two shapes of projector.
const SCREENS: [Vec2; 2] = [vec2(1920.0, 1080.0), vec2(1024.0, 768.0)];

struct Preflight<'a> {
    gpu: &'a Gpu,
    deck: &'a Deck,
    typesetter: Typesetter,
    faults: Vec<Fault>,
}

fn fastest_rate(scenes: &[Scene]) -> Option<f64> {
    let speeds = scenes.iter().flat_map(|scene| {
        let of_steps = scene.entry.iter().chain(&scene.steps).filter_map(|step| step.speed);
        scene.moves.iter().filter_map(|timed| timed.speed).chain(of_steps).chain(scene.speed)
    });
    speeds.filter_map(|speed| if let Speed::Rate(rate) = speed { Some(rate) } else { None }).reduce(f64::max)
}

fn check_speed(gpu: &Gpu, mut world: World, wanted: f64) -> anyhow::Result<()> {
    world.configure(Default::default());
    // In the portions that a window at 30 frames a second would take.
    let portion = (wanted / 30.0).ceil() as u64;
    world.warm_up(portion);
    world.run(1)?;
    let (started, first) = (Instant::now(), world.generation());
    while started.elapsed() < TRIAL && ((world.generation() - first) as f64) < wanted {
        world.run_with(portion, |done| done == 0 || started.elapsed() < TRIAL)?;
    }
    let reached = STEPPING_SHARE * (world.generation() - first) as f64 / started.elapsed().as_secs_f64();
    ensure!(
        reached >= wanted,
        "speed {wanted} is out of reach: {} manages about {reached:.0} generations a second",
        gpu.name()
    );
    Ok(())
}

fn is_explained_from_afar(scene: &Scene) -> bool {
    let explains = scene.explains || scene.steps.iter().any(|step| step.run == Some(Run::Mark));
    let stays = scene.moves.is_empty() && scene.steps.iter().all(|step| step.view.is_none());
    explains && stays && matches!(scene.view.zoom, Some(Zoom::Exact(zoom)) if zoom < EXPLAINER_ZOOM)
}

impl Preflight<'_> {
    fn report(&mut self, place: Place, cause: String) {
        let scene = &self.deck.scenes[place.scene];
        let line = self.deck.step_into(place).filter(|_| place.step > 0).map_or(scene.line, |step| step.line);
        self.faults.push(Fault { line, scene: Some(scene.name(place.scene)), cause });
    }

    fn check_world(&self, first: usize, recipe: &Recipe) -> anyhow::Result<()> {
        let (sharing, start) = (self.deck.sharing(first), self.deck.scenes[first].start);
        if let (Some(clearing), Some(pattern)) = (recipe.clearing, recipe.cells.bounds()) {
            let (side, size) = (clearing.size().width, pattern.size());
            ensure!(size.width.max(size.height) <= side, "the {size} pattern is larger than its clearing of {side}");
        }
        scripted(recipe.clone(), start, &self.deck.script(self.deck.end_of(sharing.end - 1)).happenings)?;
        let world = Live::at(self.gpu, scripted(recipe.clone(), start, &[])?, &Progress::default())?.world;
        fastest_rate(&self.deck.scenes[sharing]).map_or(Ok(()), |rate| check_speed(self.gpu, world, rate))
    }

    fn check_slides(&mut self, index: usize, props: &Props) {
        let (deck, scene) = (self.deck, &self.deck.scenes[index]);
        let colours = Colours::new(scene.theme.unwrap_or(Theme::house()), &deck.design);
        if is_explained_from_afar(scene) {
            self.report(Place::start_of(index), format!("explain needs a zoom of {EXPLAINER_ZOOM} or more"));
        }
        if !colours.is_legible() {
            self.report(Place::start_of(index), "the deck's colours are too near its background to be read".into());
        }
        let image = scene.slide.image.as_ref().and_then(|path| props.pictures.get(path));
        let mut reported = Vec::new();
        let mut slide = scene.slide.clone();
        for place in (0..=scene.steps.len()).map(|step| Place { scene: index, step }) {
            // Each label is judged once, at the step that brings it.
            if let Some(step) = place.step.checked_sub(1).map(|index| &scene.steps[index]) {
                slide.pointers = step.pointers.clone();
                slide.caption = step.caption.clone().unwrap_or(slide.caption);
            }
            for screen in SCREENS {
                for cause in lay_out(&slide, Page::new(screen), colours, image.cloned(), &mut self.typesetter).faults {
                    if !reported.contains(&cause) {
                        let which = if screen == SCREENS[0] { "" } else { "on a 4:3 screen, " };
                        self.report(place, format!("{which}{cause}"));
                        reported.push(cause);
                    }
                }
            }
        }
    }

    /// The scenes that share the world which begins in `first`.
    fn check_sharing(&mut self, first: usize) {
        let (progress, scene) = (Progress::default(), &self.deck.scenes[first]);
        let loaded = scene.is_readable.then(|| {
            let recipe = scene_recipe(self.gpu, scene, &progress)?;
            self.check_world(first, &recipe).map(|()| recipe)
        });
        let recipe = loaded.transpose().unwrap_or_else(|error| {
            self.report(Place::start_of(first), format!("{error:#}"));
            None
        });
        let mut props = Props::gather(self.gpu, self.deck, self.deck.sharing(first), recipe.as_ref(), &progress);
        self.faults.append(&mut props.faults);
        self.deck.sharing(first).for_each(|index| self.check_slides(index, &props));
    }
}

pub fn check(gpu: &Gpu, path: Option<&Path>) -> anyhow::Result<()> {
    let deck::Checked { deck, faults } = deck::open(path)?;
    let mut preflight = Preflight { gpu, deck: &deck, typesetter: Typesetter::new(&deck.design), faults };
    let mut first = 0;
    while first < deck.scenes.len() {
        preflight.check_sharing(first);
        first = deck.sharing(first).end;
    }
    let mut faults = preflight.faults;
    faults.sort_by_key(|fault| fault.line);
    let name = path.unwrap_or(Path::new("the built-in talk")).display();
    faults.iter().for_each(|fault| remark(format!("{name}, {fault}")));
    match faults.len() {
        0 => print(format!("{name}: every scene is ready on {}", gpu.name())),
        1 => bail!("{name} has 1 fault"),
        count => bail!("{name} has {count} faults"),
    }
}
