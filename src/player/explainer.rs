//! The rule explainer: what is about to happen to each cell in view, marked first and then applied.

use std::sync::Arc;

use super::navigator::Navigator;
use super::pace::Pace;
use crate::engine::Setup;
use crate::life::{CellChange, CellExplanation, Cells, Point, Rect, explain_cells, neighbours};
use crate::simulation::Frame;
use crate::view::Camera;

/// The least zoom at which a count fits in a cell.
pub const LEAST_ZOOM: f64 = 14.0;

/// Generations a second: slow enough to see the marks before they are applied.
pub const MOST_RATE: f64 = 1.0;

/// The share of a generation's time for which the cells stand unmarked.
const UNMARKED_SHARE: f64 = 0.4;

/// Bounds a frame's work, in cells times their neighbours.
const MOST_WORK: u64 = 3_000_000;

/// The state of the rule explainer. Its verdicts are always for the cells of the latest frame.
#[derive(Default)]
pub struct Explainer {
    pub is_on: bool,
    /// Whether the verdicts are on show, and the next step applies them.
    pub is_marked: bool,
    /// For each cell in view that is alive or has live neighbours; `None` when the view is too far out.
    pub verdicts: Option<Vec<(Point, CellExplanation)>>,
    judged: Option<Arc<Cells>>,
}

impl Explainer {
    pub fn toggle(&mut self, navigator: &mut Navigator) {
        *self = Self { is_on: !self.is_on, ..Self::default() };
        if self.is_on && navigator.camera.zoom < 2.0 * LEAST_ZOOM {
            let zoom = (navigator.screen.size[1] / 16.0).floor().max(2.0 * LEAST_ZOOM);
            navigator.fly(Camera::new(navigator.camera.centre, zoom), 0.8);
        }
    }

    /// Those in view and their neighbours, if the view is close enough.
    pub fn cells_needed(&self, navigator: &Navigator, setup: &Setup) -> Option<Rect> {
        if !self.is_on || navigator.camera.zoom < LEAST_ZOOM || !setup.rule.counts_neighbours() || navigator.is_solid()
        {
            return None;
        }
        let visible = navigator.camera.visible(navigator.screen);
        let shown = navigator.shown_grid(setup).map_or(Some(visible), |grid| grid.intersection(visible))?;
        let is_affordable = shown.area().saturating_mul(neighbours(&setup.rule).len() as u64) <= MOST_WORK;
        is_affordable.then(|| shown.grown(setup.rule.range().into()))
    }

    pub fn judge(&mut self, pace: &Pace, navigator: &Navigator, frame: &Frame) {
        if pace.is_running {
            self.is_marked = pace.phase() >= UNMARKED_SHARE;
        }
        let setup = &frame.document.status.setup;
        let (Some(patch), Some(_)) = (&frame.patch, self.cells_needed(navigator, setup)) else {
            self.verdicts = None;
            self.judged = None;
            return;
        };
        if self.judged.replace(patch.cells.clone()).is_some_and(|judged| Arc::ptr_eq(&judged, &patch.cells)) {
            return;
        }

        let setup = &patch.setup;
        let shown = patch.area.grown(-i64::from(setup.rule.range()));
        let area = match setup.newest_row {
            Some(row) => shown.intersection(Rect { y: row + 1, height: 1, ..shown }),
            None => Some(shown),
        };
        let state_at = |cell: Point| patch.cells.get(setup.topology.first_copy(cell, patch.area));
        let judge = explain_cells(&setup.rule, setup.generation);
        let judged = |cell: Point| (cell, judge(&|offset| state_at(cell + offset)));
        let matters =
            |(_, cell): &(Point, CellExplanation)| cell.live_neighbours > 0 || cell.outcome != CellChange::StaysEmpty;
        self.verdicts = area.map(|area| area.points().map(judged).filter(matters).collect());
    }
}
