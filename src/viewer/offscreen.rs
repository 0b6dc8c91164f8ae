//! Viewers with no window, for exports and for the speaker's previews.

use super::state::{Host, Viewer};
use crate::gpu::Gpu;
use crate::job::Progress;
use crate::life::Size;
use crate::talk::{Stage, Still};

/// From this zoom up, single cells show their ages and trails.
const SHOWS_CELLS: f64 = 0.7;

impl Viewer {
    /// Nobody gives it another device, so its work fails if this one does.
    pub fn offscreen(gpu: &Gpu, size: Size) -> anyhow::Result<Self> {
        let viewer = Self::new(Host::without_window(gpu, [size.width.into(), size.height.into()]))?;
        viewer.player.devices.stop_replacing();
        Ok(viewer)
    }

    /// A viewer that is ready to be drawn, with one place of a talk on its stage.
    pub fn of_still(gpu: &Gpu, still: Still, size: Size, progress: &Progress) -> anyhow::Result<Self> {
        let (end, playback) = (still.shown.generation, still.shown.playback);
        let mut viewer = Self::offscreen(gpu, size)?;
        viewer.player.is_drafting = true;
        viewer.stage = Some(Stage::of_still(still, &mut viewer.player));
        viewer.settle();

        viewer.player.explainer.is_on = false;
        if viewer.shows_world() {
            viewer.watch_until(end);
        }
        viewer.catch_up_camera();
        viewer.player.explainer.is_on = playback.explains;
        viewer.player.explainer.is_marked = playback.is_marked;
        // A speaker's preview must not hold up the stage.
        viewer.player.is_drafting = gpu.has_window();
        viewer.player.navigator.orbiter.spin = 0.0;
        viewer.tick(1.0);
        viewer.settle();
        if let Some(stage) = &mut viewer.stage {
            stage.set_game_for_picture(progress);
        }
        gpu.check()?;
        anyhow::ensure!(viewer.setup().generation == end || !viewer.shows_world(), "it cannot reach generation {end}");
        Ok(viewer)
    }

    /// Close up, it draws each generation on the way, so that the cells gain their ages and trails.
    fn watch_until(&mut self, end: u64) {
        let left = end - self.setup().generation;
        let navigator = &self.player.navigator;
        let portion = if navigator.camera.zoom > SHOWS_CELLS && navigator.space.is_none() { 1 } else { left.max(1) };
        for _ in 0..left / portion {
            self.catch_up_camera();
            self.player.pace.grant(portion);
            self.tick(0.0);
            self.settle();
        }
    }

    /// Puts a camera that follows the pattern where it would end up.
    fn catch_up_camera(&mut self) {
        self.player.navigator.follow(&self.player.simulation.frame.document.status, f64::INFINITY);
    }
}
