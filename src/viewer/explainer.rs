//! The rule explainer: what is about to happen to each cell in view, shown in two beats.

use super::Viewer;
use crate::gpu::GpuError;
use crate::life::{Edges, Outcome, Point, Rect, Verdict, neighbours, verdict};

/// The least zoom at which a count fits in a cell.
pub const LEAST_ZOOM: f64 = 14.0;

/// Generations a second: slow enough to follow both beats.
pub const MOST_RATE: f64 = 1.0;

/// The share of a generation's time for which the cells stand unmarked.
const UNMARKED_SHARE: f64 = 0.4;

/// Bounds a frame's work, in cells times their neighbours.
const MOST_WORK: u64 = 3_000_000;

#[derive(Default)]
pub struct Explainer {
    pub is_on: bool,
    /// The first beat: the verdicts are on show, and the next step applies them.
    pub is_marked: bool,
    /// For each cell in view that is alive or has live neighbours; `None` when the view is too far out.
    pub verdicts: Option<Vec<(Point, Verdict)>>,
    judged: Option<(u64, Rect)>,
}

impl Viewer {
    pub(super) fn tick_explainer(&mut self) -> Result<(), GpuError> {
        let setup = *self.world().setup();
        if self.pace.is_running {
            self.explainer.is_marked = self.pace.phase() >= UNMARKED_SHARE;
        }
        let visible = self.navigator.camera.visible(self.navigator.screen);
        let shown = self.navigator.shown_grid(&setup).map_or(Some(visible), |grid| grid.intersection(visible));
        let area = match setup.newest_row {
            Some(row) => shown.and_then(|shown| shown.intersection(Rect { y: row + 1, height: 1, ..shown })),
            None => shown,
        };
        let is_close = self.explainer.is_on && self.navigator.camera.zoom >= LEAST_ZOOM;
        let Some(area) =
            area.filter(|area| is_close && area.area() * neighbours(&setup.rule).len() as u64 <= MOST_WORK)
        else {
            (self.explainer.verdicts, self.explainer.judged) = (None, None);
            return Ok(());
        };
        if self.explainer.judged.replace((self.world().revision(), area)) == Some((self.world().revision(), area)) {
            return Ok(());
        }
        let around = area.grown(setup.rule.range().into());
        let cells = self.world().read(around)?;
        // A small torus is read once over, and its cells stand for their copies too.
        let read = Rect { width: setup.area.width, height: setup.area.height, ..around };
        let state_at = |cell: Point| cells.get(if setup.edges == Edges::Wrap { read.wrap(cell) } else { cell });
        let judge = verdict(&setup.rule, setup.generation);
        let judged = area.points().map(|cell| (cell, judge(&|offset| state_at(cell + offset))));
        let matters =
            |(_, verdict): &(Point, Verdict)| verdict.live_neighbours > 0 || verdict.outcome != Outcome::StaysEmpty;
        self.explainer.verdicts = Some(judged.filter(matters).collect());
        Ok(())
    }

    pub(super) fn toggle_explainer(&mut self) {
        self.explainer = Explainer { is_on: !self.explainer.is_on, ..Explainer::default() };
        if self.explainer.is_on && self.navigator.camera.zoom < 2.0 * LEAST_ZOOM {
            let zoom = (self.navigator.screen.size[1] / 16.0).floor().max(2.0 * LEAST_ZOOM);
            self.navigator.fly(crate::view::Camera::new(self.navigator.camera.centre, zoom), 0.8);
        }
    }
}
