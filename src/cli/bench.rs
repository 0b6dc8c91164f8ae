//! `lifescope bench`.

use std::time::{Duration, Instant};

use anyhow::Context;
use serde::Serialize;

use super::options::{AdapterArguments, WorldArguments};
use super::progress::with_bar;
use super::terminal::{print, remark};
use crate::document::Recipe;
use crate::engine::{Options, Skipping, World};
use crate::gpu::{Gpu, Shape};
use crate::job::Progress;
use crate::life::Size;
use crate::render::{Canvas, Picture};
use crate::settings::Settings;
use crate::storage::config_folder;
use crate::view::{Camera, Screen, Style, Theme};

/// How long `--tune` runs each shape.
const TRIAL: Duration = Duration::from_millis(300);

const TIMED_FRAMES: usize = 9;

#[derive(clap::Args)]
pub struct Arguments {
    /// How many generations to time
    #[arg(long, short, value_name = "N", default_value_t = 1024, value_parser = clap::value_parser!(u64).range(1..1 << 62))]
    generations: u64,
    /// Report as one JSON object
    #[arg(long)]
    json: bool,
    /// Try many shapes of the step kernel, and remember the best for this adapter
    #[arg(long, conflicts_with = "shape")]
    tune: bool,
    /// The shape of the step kernel to time
    #[arg(long, value_name = "GENERATIONS,WORDS,ROWS,WORKGROUP")]
    shape: Option<Shape>,
    /// Also time the parts of a 1920x1080 frame: step, reduce, draw, and panning while paused
    #[arg(long)]
    frames: bool,
    #[command(flatten)]
    world: WorldArguments,
    #[command(flatten)]
    gpu: AdapterArguments,
}

/// Medians, in milliseconds.
#[derive(Serialize)]
struct FrameTimes {
    step: f64,
    reduce: f64,
    draw: f64,
    /// The whole world in view, then 1/8, 1 and 8 pixels a cell.
    pan: [f64; 4],
}

#[derive(Serialize)]
struct Report {
    cell_updates_per_second: f64,
    width: u32,
    height: u32,
    generations: u64,
    adapter: String,
    rule: String,
    seed: Option<u64>,
    seconds: f64,
    shape: Shape,
    #[serde(skip_serializing_if = "Option::is_none")]
    frame_ms: Option<FrameTimes>,
}

/// A fresh soup in which every cell is computed, with its kernels compiled and both grids in memory.
fn dense_world(gpu: &Gpu, recipe: &Recipe, generations: u64) -> anyhow::Result<World> {
    let mut world = recipe.build(gpu)?;
    world.configure(Options { skipping: Skipping::Never, ..Options::default() });
    world.warm_up(generations);
    let stride = world.status().stride;
    world.run(if generations >= stride { stride } else { 1 })?;
    Ok(world)
}

fn tune(gpu: &mut Gpu, recipe: &Recipe, progress: &Progress) -> anyhow::Result<Shape> {
    // If the result could not be kept, that is better known now.
    Settings::update(config_folder().as_deref(), |_| ())?;
    let candidates = gpu.profile.candidate_shapes();
    let mut rates = Vec::new();
    for (index, shape) in candidates.iter().enumerate() {
        progress.report(index as u64, candidates.len() as u64);
        gpu.tuned_shape = Some(*shape);
        let mut world = dense_world(gpu, recipe, shape.generations.into())?;
        let (started, first) = (Instant::now(), world.generation());
        world.run_with(u64::MAX, |done| done == 0 || started.elapsed() < TRIAL)?;
        rates.push(((world.generation() - first) as f64 / started.elapsed().as_secs_f64(), *shape));
    }
    let (_, best) = rates.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).context("there are no shapes to try")?;
    Settings::update(config_folder().as_deref(), |settings| _ = settings.tuned.insert(gpu.full_name(), best))?;
    Ok(best)
}

fn milliseconds<T, E>(work: impl FnOnce() -> Result<T, E>) -> Result<f64, E> {
    let started = Instant::now();
    work().map(|_| 1000.0 * started.elapsed().as_secs_f64())
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    (times[times.len() / 2] * 100.0).round() / 100.0
}

fn time_frames(world: &mut World) -> anyhow::Result<FrameTimes> {
    let screen = Screen { size: [1920.0, 1080.0], hexagonal: false };
    let mut canvas = Canvas::new(world.gpu(), Size::new(1920, 1080));
    let whole = Camera::fitting(world.status().extent, screen, 0.0);
    let picture = |camera| Picture::new(camera, screen, Theme::house(), Style::default());
    let [mut step, mut reduce, mut draw] = [(); 3].map(|()| Vec::new());
    for _ in 0..TIMED_FRAMES {
        step.push(milliseconds(|| world.run(1))?);
        reduce.push(milliseconds(|| world.summary())?);
        draw.push(milliseconds(|| canvas.draw(world, &picture(whole)))?);
    }
    let mut pan = [whole.zoom, 0.125, 1.0, 8.0];
    for zoom in &mut pan {
        let camera = |frame: usize| Camera::new(whole.centre, *zoom).dragged([40.0 * frame as f64, 0.0], screen);
        let times = (1..=TIMED_FRAMES).map(|frame| milliseconds(|| canvas.draw(world, &picture(camera(frame)))));
        *zoom = median(times.collect::<Result<_, _>>()?);
    }
    Ok(FrameTimes { step: median(step), reduce: median(reduce), draw: median(draw), pan })
}

pub fn execute(arguments: &Arguments) -> anyhow::Result<()> {
    let (recipe, generations) = (arguments.world.recipe(None)?, arguments.generations);
    let mut gpu = arguments.gpu.headless()?;
    gpu.tuned_shape = arguments.shape.or(gpu.tuned_shape);
    if arguments.tune {
        let best = with_bar("Tuning", |progress| tune(&mut gpu, &recipe, progress))?;
        remark(format!("Remembered the shape {best} for {}.", gpu.full_name()));
        gpu.tuned_shape = Some(best);
    }
    let mut world = dense_world(&gpu, &recipe, generations)?;
    let seconds = with_bar("Timing", |progress| {
        milliseconds(|| world.run_with(generations, |done| progress.report(done, generations)))
    })? / 1000.0;
    let size = recipe.area.size();
    let cells = if recipe.setup.rule.is_elementary() { size.width.into() } else { size.area() };
    let report = Report {
        cell_updates_per_second: cells as f64 * generations as f64 / seconds,
        width: size.width,
        height: size.height,
        generations,
        adapter: gpu.name().into(),
        rule: recipe.setup.rule.to_string(),
        seed: recipe.soup.map(|(soup, _)| soup.seed),
        seconds,
        shape: world.status().shape.context("this engine has no step kernel")?,
        frame_ms: arguments.frames.then(|| time_frames(&mut world)).transpose()?,
    };
    if arguments.json {
        return print(serde_json::to_string(&report)?);
    }
    print(format!("{:.2} G cell updates a second", report.cell_updates_per_second / 1e9))?;
    print(format!(
        "{} on a {size} soup (seed {}), {generations} generations in {seconds:.3} s",
        report.rule,
        report.seed.unwrap_or(0)
    ))?;
    print(format!("{}, kernel shape {}", gpu.full_name(), report.shape))?;
    report.frame_ms.map_or(Ok(()), |FrameTimes { step, reduce, draw, pan: [whole, far, exact, close] }| {
        print(format!("A frame: step {step} ms, reduce {reduce} ms, draw {draw} ms"))?;
        print(format!("Panning while paused: {whole} ms whole, {far} ms at 1:8, {exact} ms at 1:1, {close} ms at 8:1"))
    })
}
