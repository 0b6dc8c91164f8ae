//! `lifescope present`: on stage, in preflight, or as pictures.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, bail, ensure};

use super::options::WindowArguments;
use super::render::resolution;
use super::still::{HISTORY, run_to_picture};
use super::terminal::{print, remark};
use crate::app::Painter;
use crate::deck::{self, Deck, Fault, Scene};
use crate::document::{Live, prepare_scene};
use crate::engine::run_towards_picture;
use crate::gpu::Gpu;
use crate::job::Progress;
use crate::life::Size;
use crate::render::{CANVAS_FORMAT, Canvas};
use crate::view::{Speed, Zoom};
use crate::viewer::{EXPLAINER_ZOOM, Host, Request, Viewer};
use crate::{export, storage, ui};

/// How long preflight runs a scene to find its top speed.
const TRIAL: Duration = Duration::from_millis(300);

/// The share of its time that a window can give to stepping.
const STEPPING_SHARE: f64 = 0.6;

#[derive(clap::Args)]
pub struct Arguments {
    /// A TOML deck [default: the built-in talk]
    deck: Option<PathBuf>,
    /// Load every scene, and report each fault
    #[arg(long)]
    check: bool,
    /// Write a PNG of each scene into this folder
    #[arg(long, value_name = "DIR")]
    export: Option<PathBuf>,
    /// Of the exported pictures [default: 1920x1080]
    #[arg(long, value_name = "WxH", requires = "export")]
    resolution: Option<String>,
    /// Open the speaker's window even with one monitor
    #[arg(long)]
    notes: bool,
    #[command(flatten)]
    window: WindowArguments,
}

/// What would load, but show badly.
fn blemishes(scene: &Scene) -> Vec<String> {
    let labels = scene.labels.iter().map(|label| &label.text);
    let missing =
        ui::missing_glyphs(&[&scene.title, &scene.caption].into_iter().chain(labels).cloned().collect::<String>());
    let is_far_out =
        scene.moves.is_empty() && matches!(scene.view.zoom, Some(Zoom::Exact(zoom)) if zoom < EXPLAINER_ZOOM);
    let unreadable = (!missing.is_empty()).then(|| format!("the built-in font cannot show {missing}"));
    let unexplained =
        (scene.explains && is_far_out).then(|| format!("explain needs a zoom of {EXPLAINER_ZOOM} or more"));
    unreadable.into_iter().chain(unexplained).collect()
}

fn check_speed(gpu: &Gpu, scene: &Scene) -> anyhow::Result<()> {
    let mut world = prepare_scene(gpu, scene, &Progress::default())?.world;
    let speeds = scene.moves.iter().filter_map(|step| step.speed).chain(scene.speed);
    let rates = speeds.filter_map(|speed| if let Speed::Rate(rate) = speed { Some(rate) } else { None });
    let Some(wanted) = rates.reduce(f64::max) else { return Ok(()) };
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

fn check(gpu: &Gpu, path: Option<&Path>) -> anyhow::Result<()> {
    let deck::Checked { deck, mut faults } = deck::open(path)?;
    for (index, scene) in deck.scenes.iter().enumerate().filter(|(_, scene)| scene.is_readable) {
        let causes =
            check_speed(gpu, scene).err().map(|error| format!("{error:#}")).into_iter().chain(blemishes(scene));
        faults.extend(causes.map(|cause| Fault { line: scene.line, scene: Some(scene.name(index)), cause }));
    }
    faults.sort_by_key(|fault| fault.line);
    let name = path.unwrap_or(Path::new("the built-in talk")).display();
    faults.iter().for_each(|fault| remark(format!("{name}, {fault}")));
    match faults.len() {
        0 => print(format!("{name}: every scene is ready on {}", gpu.name())),
        1 => bail!("{name} has 1 fault"),
        count => bail!("{name} has {count} faults"),
    }
}

fn export_scene(gpu: &Gpu, scene: &Scene, size: Size, path: &Path) -> anyhow::Result<()> {
    storage::check_writable(path)?;
    let progress = Progress::default();
    let Live { mut world, timeline, .. } = prepare_scene(gpu, scene, &progress)?;
    let generations = scene.still.or(scene.stop).unwrap_or(0).saturating_sub(world.generation());
    let last_few = generations.min(HISTORY);
    run_towards_picture(&mut world, generations - last_few, last_few, |_| true)?;

    // The camera and the words go by the world at the end, and the picture needs the generations before it too.
    let mut ended = world.duplicate()?;
    ended.run(last_few)?;
    let mut viewer = Viewer::new(Host::without_window(gpu, [size.width.into(), size.height.into()]))?;
    viewer.hold_scene(scene, Live::new(ended, timeline));
    let mut canvas = Canvas::new(gpu, size);
    run_to_picture(&mut world, last_few, &mut canvas, &viewer.picture(), &progress)?;

    let mut painter = Painter::new(gpu, CANVAS_FORMAT);
    let screen_rect =
        Some(egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(size.width as f32, size.height as f32)));
    // The first pass only sets the style.
    for _ in 0..2 {
        painter.run(gpu, egui::RawInput { screen_rect, ..Default::default() }, |ui| ui::paint_scene(ui, &viewer));
    }
    painter.paint(gpu, canvas.target().context("a scene can be exported at 5120 pixels a side at most")?);
    export::save_png(&canvas.image()?, path)
}

fn export_deck(gpu: &Gpu, deck: &Deck, size: Size, folder: &Path) -> anyhow::Result<()> {
    std::fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    for (index, scene) in deck.scenes.iter().enumerate() {
        let title = scene.title.to_lowercase();
        let words: Vec<&str> =
            title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).take(8).collect();
        let name: String = format!("{:02}-{}", index + 1, words.join("-")).chars().take(60).collect();
        let path = folder.join(format!("{}.png", name.trim_end_matches('-')));
        export_scene(gpu, scene, size, &path)
            .with_context(|| format!("line {}, scene \"{}\"", scene.line, scene.name(index)))?;
        print(path.display())?;
    }
    Ok(())
}

pub fn execute(arguments: Arguments) -> anyhow::Result<()> {
    let Arguments { deck: path, notes, window, .. } = arguments;
    if arguments.check {
        check(&window.gpu.headless()?, path.as_deref())?;
    }
    let deck = deck::open_whole(path.as_deref())?;
    if let Some(folder) = &arguments.export {
        let size = resolution(arguments.resolution.as_ref(), Size::new(1920, 1080))?;
        return export_deck(&window.gpu.headless()?, &deck, size, folder);
    }
    if arguments.check {
        return Ok(());
    }
    window.open(Box::new(move |viewer| {
        if notes {
            viewer.apply(Request::OpenSpeakerWindow);
        }
        viewer.present(deck, path, true);
        Ok(())
    }))
}
