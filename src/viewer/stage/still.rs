//! Holds one place of a talk for its picture.

use std::sync::Arc;

use super::prepare::{Prepared, Usage};
use super::state::Stage;
use super::travel::enter;
use crate::gpu::Gpu;
use crate::job::Progress;
use crate::life::Size;
use crate::talk::deck::{Deck, Place};
use crate::viewer::state::{Host, Viewer};
use crate::viewer::table::Table;

impl Viewer {
    /// For an export or a preview. Nobody gives it another device, so its work fails with this one.
    pub fn offscreen(gpu: &Gpu, size: Size) -> anyhow::Result<Self> {
        let viewer = Self::new(Host::without_window(gpu, [size.width.into(), size.height.into()]))?;
        viewer.devices.stop_replacing();
        Ok(viewer)
    }

    /// With its camera moves made, and at the generation that the deck chooses for its picture.
    pub fn of_still(
        gpu: &Gpu,
        deck: &Arc<Deck>,
        place: Place,
        size: Size,
        most_generations: u64,
        progress: &Progress,
    ) -> anyhow::Result<Self> {
        let script = deck.still_script(place);
        let (prepared, end) =
            Prepared::new(gpu, deck, place.scene, &script, Usage::Still { most_generations }, progress)?;
        if let Some(fault) = prepared.props.faults.first() {
            anyhow::bail!("{}", fault.cause);
        }
        let mut viewer = Self::offscreen(gpu, size)?;
        let mut stage = Stage::new(deck.clone(), None);
        stage.is_still = true;
        viewer.is_drafting = true;
        stage.wanted = place;
        enter(&mut viewer, &mut stage, (place, false), prepared);
        viewer.stage = Some(stage);
        viewer.settle();

        // The last generations are watched one by one, so that the cells have their ages and trails.
        let left = if viewer.shows_world() { end - viewer.setup().generation } else { 0 };
        let portion =
            if viewer.navigator.camera.zoom > 0.7 && viewer.navigator.space.is_none() { 1 } else { left.max(1) };
        viewer.explainer.is_on = false;
        for _ in 0..left / portion {
            viewer.navigator.follow(&viewer.simulation.frame.document.status, f64::INFINITY);
            viewer.pace.grant(portion);
            viewer.tick(0.0);
            viewer.settle();
        }
        viewer.navigator.follow(&viewer.simulation.frame.document.status, f64::INFINITY);
        viewer.explainer.is_on = script.explains;
        viewer.explainer.is_marked = script.is_marked;
        // A speaker's preview must not hold up the stage.
        viewer.is_drafting = gpu.has_window();
        viewer.navigator.orbiter.spin = 0.0;
        viewer.tick(1.0);
        viewer.settle();
        if let Some(game) = &deck.scenes[place.scene].game {
            viewer.table = Table::of_still(game, progress);
        }
        gpu.check()?;
        anyhow::ensure!(viewer.setup().generation == end || !viewer.shows_world(), "it cannot reach generation {end}");
        Ok(viewer)
    }
}
