//! Builds the world of a deck's scene.

use super::live::Live;
use super::recipe::Recipe;
use super::smooth::largest_smooth_size;
use super::timeline::Timeline;
use crate::deck::Scene;
use crate::gpu::Gpu;
use crate::job::Progress;
use crate::life::{Density, Size};
use crate::pattern::{WorldOptions, expanded};

/// The soup of a scene that gives no size: the same on every machine and screen.
const SCENE_SOUP: Size = Size::new(1024, 576);

/// A scene's world as it is on entering, with its kernels compiled.
pub fn prepare_scene(gpu: &Gpu, scene: &Scene, progress: &Progress) -> anyhow::Result<Live> {
    let mut options = scene.world.clone();
    if scene.is_largest {
        options.size = Some(largest_smooth_size(gpu, SCENE_SOUP)?);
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
        if let Some(tree) = recipe.tree.take() {
            recipe.cells = expanded(&tree).map_err(anyhow::Error::msg)?.into();
        }
        recipe = Recipe { clearing: Some(Size::square(side.max(1)).centred()), cells: recipe.cells, ..soup };
    }
    let timeline = Timeline::new(recipe);
    let start = scene.start.unwrap_or(0).max(timeline.start());
    let live = Live::at(gpu, timeline.moment(start), progress)?;
    live.world.warm_up(1);
    Ok(live)
}
