//! Builds the world of a deck's scene.

use std::sync::OnceLock;
use std::time::Instant;

use super::live::Live;
use super::recipe::Recipe;
use super::timeline::Timeline;
use crate::deck::Scene;
use crate::gpu::{Gpu, GpuError};
use crate::job::Progress;
use crate::life::{Density, Edges, Rule, Size, Soup};
use crate::pattern::WorldOptions;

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
    let sample = of_width(gpu.profile.timing_width);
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
        seconds * size.area() as f64 / sample.area() as f64 <= 1.0 / 90.0 && soup(*size).check_fits(gpu).is_ok()
    };
    let size = (11..=16).map(|power| of_width(1 << power)).rfind(is_smooth).unwrap_or(of_width(2048));
    Ok(*MEASURED.get_or_init(|| size))
}

/// A scene's world as it is on entering, with its kernels compiled.
pub fn prepare_scene(gpu: &Gpu, scene: &Scene, progress: &Progress) -> anyhow::Result<Live> {
    let mut options = scene.world.clone();
    if scene.is_largest {
        options.size = Some(largest_smooth_size(gpu)?);
    }
    if scene.game.is_some() {
        options.size = Some(Size::square(32));
        options.density = Some(Density::EMPTY);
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
    let live = Live::at(gpu, timeline.moment(start), progress)?;
    live.world.warm_up(1);
    Ok(live)
}
