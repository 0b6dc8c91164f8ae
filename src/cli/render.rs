//! `lifescope render`.

use std::path::PathBuf;

use anyhow::{bail, ensure};

use super::options::{AdapterArguments, PATTERN_HELP, ViewArguments, WorldArguments, parse_positive_count, parsed};
use super::progress::with_bar;
use super::still::run_to_picture;
use super::terminal::print;
use crate::document::Recipe;
use crate::engine::World;
use crate::life::{Rect, Size, parse_count};
use crate::picture::{Canvas, Picture};
use crate::player::{Orbiter, Subject, fitting_distance};
use crate::view::{Detail, PoseOptions, Screen, Style, Theme};
use crate::{export, storage};

/// About 3 GiB of picture.
const MOST_PIXELS: u64 = 1 << 30;

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(help = PATTERN_HELP)]
    pattern: Option<PathBuf>,
    /// A .png, .gif or .mp4 file
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// How many generations to advance: before a picture, or during an animation [default: 0, or 120]
    #[arg(long, short, value_name = "N", value_parser = parse_count)]
    generations: Option<u64>,
    /// In pixels [default: 1920x1080, or 640x360 for a GIF]
    #[arg(long, value_name = "WxH")]
    resolution: Option<String>,
    /// Generations to run first, unseen
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = parse_count)]
    skip: u64,
    /// Generations from one frame to the next
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = parse_positive_count)]
    step: u64,
    /// Frames a second
    #[arg(long, default_value_t = 25, value_parser = clap::value_parser!(u32).range(1..=240))]
    fps: u32,
    #[command(flatten)]
    world: WorldArguments,
    #[command(flatten)]
    view: ViewArguments,
    #[command(flatten)]
    gpu: AdapterArguments,
}

pub fn resolution(text: Option<&String>, default: Size) -> anyhow::Result<Size> {
    let size: Size = parsed(text)?.unwrap_or(default);
    ensure!(size.area() <= MOST_PIXELS, "a picture of {size} is too large; the limit is {MOST_PIXELS} pixels");
    Ok(size)
}

/// A soup's grid; or all that a pattern covers at the given generations, found by running a copy.
/// Also returns the distance at which that fits in three dimensions.
fn subject(recipe: &Recipe, world: &World, generations: &[u64]) -> anyhow::Result<(Subject, f64)> {
    if recipe.soup.is_some() {
        return Ok((Subject::of(recipe), 1.0));
    }
    let (mut scout, mut covered, mut distance) = (world.duplicate()?, Vec::new(), 0.0);
    for generation in generations {
        with_bar("Framing", |progress| {
            scout.run_with(generation - (scout.generation() - world.generation()), |done| {
                progress.report(done, *generation)
            })
        })?;
        covered.extend(scout.summary()?.bounds);
        distance = fitting_distance(&scout.status()).max(distance);
    }
    let area = covered.into_iter().reduce(Rect::union).unwrap_or(recipe.subject());
    Ok((Subject { area, is_soup: false, is_round: false }, distance))
}

pub fn execute(arguments: &Arguments) -> anyhow::Result<()> {
    let Arguments { output, skip, step, fps, .. } = arguments;
    let save_animation = match storage::extension(output).as_str() {
        "png" => None,
        "gif" => Some(export::save_gif as fn(export::Frames<'_>, Size, u32, &std::path::Path) -> anyhow::Result<()>),
        "mp4" => Some(export::save_mp4 as _),
        _ => bail!("cannot write {}: the name must end in .png, .gif or .mp4", output.display()),
    };
    storage::check_writable(output)?;
    let default_size = if storage::extension(output) == "gif" { Size::new(640, 360) } else { Size::new(1920, 1080) };
    let size = resolution(arguments.resolution.as_ref(), default_size)?;
    let generations = arguments.generations.unwrap_or(if save_animation.is_some() { 120 } else { 0 });
    let (viewpoint, theme) = (arguments.view.viewpoint()?, arguments.view.theme()?.unwrap_or(Theme::house()));
    let recipe = arguments.world.recipe(arguments.pattern.as_deref())?;
    arguments.view.check(&recipe.setup)?;
    storage::check_distinct(output, recipe.file(), "the pattern that is being read")?;
    let gpu = arguments.gpu.headless()?;
    let mut world = recipe.build_named(&gpu)?;

    let first = if save_animation.is_some() { *skip } else { skip + generations };
    let screen = Screen { size: [size.width.into(), size.height.into()], lattice: recipe.setup.rule.lattice() };
    let (subject, distance) =
        subject(&recipe, &world, &[first, first.midpoint(skip + generations), skip + generations])?;
    let camera = subject.camera(viewpoint, screen);
    let mut orbiter = Orbiter::default();
    orbiter.take(
        PoseOptions { distance: viewpoint.pose_options.distance.or(Some(distance)), ..viewpoint.pose_options },
        0.0,
    );
    let flat = Picture::new(camera, screen, theme, arguments.view.style(Style::default()));
    let seen_by = |orbiter: &Orbiter| Picture {
        solid: orbiter.solid(&recipe.setup, (camera, screen), false, Detail::Final),
        ..flat
    };
    let picture = seen_by(&orbiter);
    let mut canvas = Canvas::new(&gpu, size);
    with_bar("Running", |progress| run_to_picture(&mut world, first, &mut canvas, &picture, progress))?;
    let Some(save_animation) = save_animation else {
        export::save_png(&canvas.image()?, output)?;
        return report(arguments, &recipe, &world, 1);
    };
    let count = generations / step + 1;
    with_bar("Rendering", |progress| {
        let mut frames = (0..count).map(|index| {
            progress.report(index, count);
            canvas.run(&mut world, &picture, if index == 0 { 0 } else { *step })?;
            canvas.draw(&mut world, &seen_by(&orbiter))?;
            orbiter.glide(f64::from(*fps).recip());
            Ok(canvas.image()?)
        });
        save_animation(&mut frames, size, *fps, output)
    })?;
    report(arguments, &recipe, &world, count)
}

fn report(arguments: &Arguments, recipe: &Recipe, world: &World, frames: u64) -> anyhow::Result<()> {
    let frames = if frames == 1 { "at".into() } else { format!("{frames} frames, up to") };
    print(format!(
        "Wrote {}: {}, {frames} generation {}",
        arguments.output.display(),
        recipe.title(),
        world.generation()
    ))
}
