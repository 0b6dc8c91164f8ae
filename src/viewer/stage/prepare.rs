//! Makes a place of a talk ready in the background: its world, and all that its steps will need.

use std::collections::HashMap;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Context;

use super::bookmark::Bookmark;
use crate::analysis::{Census, Graph, Sighting, Surface};
use crate::document::{Live, Moment, Recipe, scene_recipe, scripted, stamp_cells};
use crate::gpu::{Devices, Gpu};
use crate::job::{Job, Progress};
use crate::life::{Cells, Point, Rect, Size};
use crate::picture::HISTORY;
use crate::simulation::Answer;
use crate::talk::deck::{Deck, Fault, Label, Place, Script, Stamp};
use crate::talk::slide::Bitmap;
use crate::view::{View, Viewpoint};
use crate::viewer::state::Viewer;

/// The side of the square in which a label's object is looked for.
const OBJECT_REACH: u32 = 128;

/// The cells about the rarest object that are in view, in its own radii, unless the deck says.
const RAREST_SPAN: f64 = 9.0;

const GRAPH_SAMPLES: u64 = 200;

/// How the object under a label moves.
#[derive(Clone, Copy)]
pub struct Motion {
    /// The generation in which it is in `area`.
    pub since: u64,
    pub area: Rect,
    /// Cells a generation.
    pub velocity: [f64; 2],
}

/// What the scenes that share a world need from files and from analysis.
#[derive(Default)]
pub struct Props {
    pub pictures: HashMap<PathBuf, Arc<Bitmap>>,
    pub stamps: Vec<(Stamp, Cells)>,
    /// With the label's scene.
    pub motions: Vec<(usize, Label, Motion)>,
    /// As of the first place that asks for it, which comes with it.
    pub rarest: Option<(Place, Sighting)>,
    pub faults: Vec<Fault>,
}

fn moment_at(deck: &Deck, place: Place, recipe: &Recipe) -> anyhow::Result<Moment> {
    scripted(recipe.clone(), deck.origin(place.scene).start, &deck.script(place).happenings)
}

fn motion_of(gpu: &Gpu, label: &Label, moment: Moment, progress: &Progress) -> anyhow::Result<Motion> {
    let since = label.since.unwrap_or(moment.generation).max(moment.timeline.start());
    let world = Live::at(gpu, Moment { generation: since, ..moment }, progress)?.world;
    let cell = Point::new(label.at[0].round() as i64, label.at[1].round() as i64);
    let grid = world.setup().topology.grid().map_or(Size::square(OBJECT_REACH), Rect::size);
    let area = Size::new(grid.width.min(OBJECT_REACH), grid.height.min(OBJECT_REACH)).centred().moved(cell);
    let cells = world.read(Surface::of(world.setup().topology).area_to_read(area))?;
    let sighting = Sighting::at(cell, &cells, &world.setup()).with_context(|| {
        format!(
            "the label \"{}\" has nothing to follow: no object that repeats is there in generation {since}",
            label.text
        )
    })?;
    Ok(Motion { since, area: sighting.area_at(since), velocity: sighting.velocity() })
}

/// If nothing is rare enough to be a find, the rarest of the rest.
fn rarest_in(gpu: &Gpu, moment: Moment, progress: &Progress) -> anyhow::Result<Sighting> {
    let mut world = Live::at(gpu, moment, progress)?.world;
    let setup = world.setup();
    Census::check(&setup.rule)?;
    Census::check_population(world.summary()?.population)?;
    let census = Census::of_cells(&world.read_all()?, setup.topology, &setup.rule, progress)?;
    let rarest = census.finds().first().copied().or(census.tallies.iter().min_by_key(|tally| tally.object.rank()));
    let tally =
        rarest.with_context(|| format!("there is no object in generation {}; give a later start", setup.generation))?;
    Ok(Sighting::new(&tally.object, &tally.places[0], &setup))
}

fn check_view(view: View, recipe: &Recipe) -> Result<(), &'static str> {
    if view == View::Spacetime && !recipe.companions.is_empty() {
        return Err("space-time shows one world, and none beside it");
    }
    crate::picture::check_view(&recipe.setup, view)
}

impl Props {
    /// With a place and a span for the rarest object, if it asks for that.
    pub fn resolved(&self, view: Viewpoint, viewer: &Viewer) -> Viewpoint {
        let Some((_, rarest)) = self.rarest.as_ref().filter(|_| view.is_on_rarest) else { return view };
        let centre = viewer.navigator.nearest(rarest.centre_at(viewer.setup().generation), viewer.setup());
        Viewpoint { centre: Some(centre), span: view.span.or(Some([RAREST_SPAN * rarest.radius(); 2])), ..view }
    }

    /// What cannot be had is left out, and noted.
    pub fn gather(gpu: &Gpu, deck: &Deck, scenes: Range<usize>, recipe: Option<&Recipe>, progress: &Progress) -> Self {
        let mut props = Self::default();
        let places = scenes.flat_map(|scene| (0..=deck.end_of(scene).step).map(move |step| Place { scene, step }));
        for place in places {
            let (scene, step) = (&deck.scenes[place.scene], deck.step_into(place));
            let mut failures = Vec::new();
            if let Some(path) = scene.slide.image.as_ref().filter(|_| place.step == 0) {
                failures.extend(Bitmap::open(path).map(|it| props.pictures.insert(path.clone(), Arc::new(it))).err());
            }
            if let (Some(stamp), Some(recipe)) = (step.and_then(|step| step.stamp.as_ref()), recipe) {
                // A bad stamp is reported with its world.
                props.stamps.extend(stamp_cells(stamp, &recipe.setup.rule).map(|cells| (stamp.clone(), cells)));
            }
            let viewpoints = scene.moves.iter().map(|timed| timed.to).chain([scene.view]).filter(|_| place.step == 0);
            let viewpoints: Vec<Viewpoint> = viewpoints.chain(step.and_then(|step| step.view)).collect();
            if let Some(recipe) =
                recipe.filter(|_| props.rarest.is_none() && viewpoints.iter().any(|it| it.is_on_rarest))
            {
                let rarest = moment_at(deck, place, recipe).and_then(|moment| rarest_in(gpu, moment, progress));
                failures.extend(rarest.map(|rarest| props.rarest = Some((place, rarest))).err());
            }
            let views = viewpoints.iter().filter_map(|viewpoint| viewpoint.pose_options.view);
            failures.extend(views.filter_map(|view| check_view(view, recipe?).err()).map(anyhow::Error::msg));
            let pointers = step.filter(|_| place.step > 0).map_or(&scene.slide.pointers, |step| &step.pointers);
            for (label, recipe) in
                pointers.labels.iter().filter(|label| label.follows).filter_map(|label| Some((label, recipe?)))
            {
                let motion = moment_at(deck, place, recipe).and_then(|moment| motion_of(gpu, label, moment, progress));
                failures.extend(motion.map(|motion| props.motions.push((place.scene, label.clone(), motion))).err());
            }
            let (line, name) = (step.map_or(scene.line, |step| step.line), scene.name(place.scene));
            props.faults.extend(failures.iter().map(|error| Fault {
                line,
                scene: Some(name.clone()),
                cause: format!("{error:#}"),
            }));
        }
        props
    }
}

#[derive(Clone, Copy)]
pub enum Usage {
    Talk,
    /// For one picture. The world stands a little short of its end, so that ages and trails can form.
    Still {
        most_generations: u64,
    },
}

pub struct Prepared {
    pub live: Live,
    pub props: Arc<Props>,
    pub graph: Graph,
    /// A scene that fails still shows its words, over a blank world, and only the speaker hears why.
    pub failure: Option<anyhow::Error>,
}

/// As if the world had been watched from the generation `first`.
fn graph_until(gpu: &Gpu, moment: &Moment, first: u64, progress: &Progress) -> anyhow::Result<Graph> {
    let mut graph = Graph::default();
    let mut live = Live::at(gpu, Moment { generation: first, ..moment.clone() }, progress)?;
    live.world.configure(Default::default());
    let spacing = (moment.generation - first).div_ceil(GRAPH_SAMPLES);
    while live.world.generation() < moment.generation && !progress.is_cancelled() {
        graph.record(live.world.generation(), live.world.summary()?.population);
        let next = (live.world.generation() + spacing).min(moment.generation);
        while live.world.generation() < next {
            live.advance(next - live.world.generation())?;
        }
    }
    Ok(graph)
}

impl Prepared {
    /// Returns the generation of the script's end too.
    pub fn new(
        gpu: &Gpu,
        deck: &Deck,
        scene: usize,
        script: &Script,
        usage: Usage,
        progress: &Progress,
    ) -> anyhow::Result<(Self, u64)> {
        let origin = deck.origin(scene);
        let recipe = scene_recipe(gpu, origin, progress)?;
        let (scenes, lead, most) = match usage {
            Usage::Talk => (deck.sharing(scene), 0, u64::MAX),
            Usage::Still { most_generations } => (scene..scene + 1, HISTORY, most_generations),
        };
        let mut props = Props::gather(gpu, deck, scenes.clone(), Some(&recipe), progress);
        if props.rarest.is_none() && script.views.iter().chain([&origin.view]).any(|view| view.is_on_rarest) {
            props.rarest = Props::gather(gpu, deck, deck.sharing(scene), Some(&recipe), progress).rarest;
        }
        let props = Arc::new(props);
        let mut moment = scripted(recipe, origin.start, &script.happenings)?;
        let first = origin.start.unwrap_or(0).max(moment.timeline.start());
        let end = moment.generation.min(first.saturating_add(most));
        moment.generation = end.saturating_sub(lead).max(first);
        let has_graph = deck.scenes[scenes].iter().any(|scene| scene.slide.shows_graph);
        let graph = if has_graph && moment.generation > first {
            graph_until(gpu, &moment, first, progress)?
        } else {
            Graph::default()
        };
        let live = Live::at(gpu, moment, progress)?;
        live.world.warm_up(1);
        Ok((Self { live, props, graph, failure: None }, end))
    }

    fn failed(error: anyhow::Error, props: Arc<Props>, devices: &Devices, progress: &Progress) -> anyhow::Result<Self> {
        let live = devices.retrying(progress, |gpu| Ok(Live::blank(gpu)?))?;
        Ok(Self { live, props, graph: Graph::default(), failure: Some(error) })
    }

    pub fn afresh(deck: &Arc<Deck>, place: Place, devices: &Devices) -> Job<Self> {
        let (deck, devices) = (deck.clone(), devices.clone());
        Job::spawn(move |progress| {
            let script = deck.script(place);
            match devices.retrying(progress, |gpu| {
                Self::new(&gpu.giving_way(), &deck, place.scene, &script, Usage::Talk, progress)
            }) {
                Ok((prepared, _)) => Ok(prepared),
                Err(error) => {
                    let props = Props::gather(&devices.current(), &deck, deck.sharing(place.scene), None, progress);
                    let error = error.context(format!("scene \"{}\"", deck.scenes[place.scene].name(place.scene)));
                    Self::failed(error, Arc::new(props), &devices, progress)
                }
            }
        })
    }

    /// The world that was `parked` if it is whole, and else a replay of it.
    pub fn resumed(bookmark: &Bookmark, parked: Option<Answer<Option<Live>>>, devices: &Devices) -> Job<Self> {
        let Bookmark { moment, props, graph, .. } = bookmark.clone();
        let devices = devices.clone();
        Job::spawn(move |progress| {
            let replay =
                || devices.retrying(progress, |gpu| Live::at(&gpu.giving_way(), moment.wait().clone(), progress));
            match parked.and_then(|answer| answer.wait().ok()).flatten().map_or_else(replay, Ok) {
                Ok(live) => Ok(Self { live, props, graph, failure: None }),
                Err(error) => Self::failed(error, props, &devices, progress),
            }
        })
    }
}
