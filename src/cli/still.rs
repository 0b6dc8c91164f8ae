//! Brings a world to the moment of a picture, with the glow, ages and trails that it would have on screen.

use crate::engine::{HISTORY, World, run_towards_picture};
use crate::gpu::GpuError;
use crate::job::Progress;
use crate::render::{Canvas, Picture};

/// Advances by `generations`, and leaves the picture on `canvas`.
pub fn run_to_picture(
    world: &mut World,
    generations: u64,
    canvas: &mut Canvas,
    picture: &Picture,
    progress: &Progress,
) -> Result<(), GpuError> {
    let shows_ages = picture.camera.zoom > 0.7 && (picture.theme.shows_history() || picture.style.shows_activity);
    let drawn = if shows_ages { generations.min(HISTORY) } else { 0 };
    run_towards_picture(world, generations - drawn, drawn, |done| progress.report(done, generations))?;
    for _ in 0..drawn {
        canvas.draw(world, picture)?;
        world.run(1)?;
    }
    canvas.draw(world, picture)
}
