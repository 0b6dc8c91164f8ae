//! A world: cells under a rule, at a generation. Coordinates here are the world's own, and never shift.

mod advance;
mod measure;

use std::sync::atomic::{AtomicU64, Ordering};

use super::grid::Grid;
use super::layout::Layout;
use super::step::Stepper;
use super::survey::Survey;
use super::{Gpu, GpuError, Shape, plane};
use crate::life::{Bounds, CHUNK, Cells, Edges, Point, Rect, Rule, RuleSpec, Soup};

/// Everything about a world but its cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Setup {
    pub rule: Rule,
    pub edges: Edges,
    /// The grid. On the open plane it moves and grows with the pattern.
    pub area: Rect,
    pub generation: u64,
    /// The row that a one-dimensional rule goes on from. Without one, every row evolves, as in Golly.
    pub newest_row: Option<i64>,
}

impl Setup {
    pub fn rule_spec(&self) -> RuleSpec {
        let bounds = Bounds { edges: self.edges, size: self.area.size() };
        RuleSpec { rule: self.rule, bounds: (self.edges != Edges::Open).then_some(bounds) }
    }

    fn layout(&self) -> Layout {
        Layout { size: self.area.size(), planes: self.rule.planes(), edges: self.edges }
    }

    /// Refuses a world that this adapter cannot hold, without taking any memory.
    pub fn check(&self, gpu: &Gpu) -> Result<(), GpuError> {
        self.rule.check_edges(self.edges)?;
        self.layout().check_fits(gpu)
    }
}

pub struct World {
    gpu: Gpu,
    setup: Setup,
    pub(super) grid: Grid,
    stepper: Stepper,
    pub(super) survey: Survey,
    /// On the open plane, how far it is known that nothing reaches the grid's edge.
    safe_generations: u64,
    /// Whether the back grid holds this world an even number of generations away, which shows what is active.
    back_shows_activity: bool,
    watches_activity: bool,
    /// If set, `advance` never waits for a kernel to compile, and steps slowly or not at all until it has.
    pub compiles_in_background: bool,
    revision: u64,
}

fn next_revision() -> u64 {
    static REVISIONS: AtomicU64 = AtomicU64::new(0);
    REVISIONS.fetch_add(1, Ordering::Relaxed)
}

impl World {
    /// An empty world. On the open plane, the grid is put around `setup.area`.
    pub fn new(gpu: &Gpu, mut setup: Setup) -> Result<Self, GpuError> {
        if setup.edges == Edges::Open {
            setup.area = plane::area_around(gpu, setup.area, &setup.rule)?;
        }
        Self::on_area(gpu, setup)
    }

    pub(super) fn on_area(gpu: &Gpu, setup: Setup) -> Result<Self, GpuError> {
        setup.check(gpu)?;
        Ok(Self::with_grid(gpu, setup, Grid::new(gpu, setup.layout())?))
    }

    fn with_grid(gpu: &Gpu, setup: Setup, grid: Grid) -> Self {
        Self {
            gpu: gpu.clone(),
            setup,
            stepper: Stepper::new(gpu, &grid.layout, Shape::choose(gpu, &setup.rule, grid.layout.size)),
            survey: Survey::new(gpu, &grid.layout),
            grid,
            safe_generations: 0,
            back_shows_activity: false,
            watches_activity: false,
            compiles_in_background: false,
            revision: next_revision(),
        }
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    pub fn generation(&self) -> u64 {
        self.setup.generation
    }

    /// Changes whenever the picture could, and is never the same for two worlds.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The memory of one grid; a running world has two.
    pub fn bytes(&self) -> u64 {
        self.grid.layout.bytes()
    }

    fn recast(&self, setup: Setup) -> Result<Self, GpuError> {
        setup.check(&self.gpu)?;
        let keeps_dying = setup.rule.states() >= self.setup.rule.states();
        let offset = self.setup.area.corner() - setup.area.corner();
        Ok(Self::with_grid(&self.gpu, setup, self.grid.recast(&self.gpu, setup.layout(), offset, keeps_dying)?))
    }

    /// An independent copy, made on the GPU.
    pub fn duplicate(&self) -> Result<Self, GpuError> {
        self.recast(self.setup)
    }

    /// Halves the world's memory until it next steps.
    pub fn release_back(&mut self) {
        self.stepper.release_back();
        self.back_shows_activity = false;
    }

    /// On failure the world is unchanged.
    fn rebuild(&mut self, setup: Setup) -> Result<(), GpuError> {
        // The back grid goes first, so that a rebuild never needs room for three.
        self.release_back();
        if (setup.area, setup.layout()) == (self.setup.area, self.grid.layout)
            && setup.rule.states() >= self.setup.rule.states()
        {
            setup.check(&self.gpu)?;
            let may_skip = self.stepper.may_skip;
            self.stepper =
                Stepper::new(&self.gpu, &self.grid.layout, Shape::choose(&self.gpu, &setup.rule, setup.area.size()));
            self.survey.invalidate(self.grid.layout.cells(), false);
            (self.setup, self.stepper.may_skip, self.safe_generations, self.revision) =
                (setup, may_skip, 0, next_revision());
            return Ok(());
        }
        let mut rebuilt = self.recast(setup)?;
        rebuilt.watches_activity = self.watches_activity;
        rebuilt.compiles_in_background = self.compiles_in_background;
        rebuilt.stepper.may_skip = self.stepper.may_skip;
        rebuilt.survey.latest = self.survey.latest.take();
        *self = rebuilt;
        Ok(())
    }

    /// Keeps the cells, except dying ones when the new rule has fewer states.
    pub fn set_rule(&mut self, rule: Rule) -> Result<(), GpuError> {
        let newest_row = match self.setup.newest_row {
            None if rule.is_elementary() => Some(self.summary_now()?.bounds.map_or(0, |bounds| bounds.bottom() - 1)),
            row => row.filter(|_| rule.is_elementary()),
        };
        self.rebuild(Setup { rule, newest_row, ..self.setup })
    }

    /// Keeps the cells and their coordinates. Leaving the open plane fixes a grid around them.
    pub fn set_edges(&mut self, edges: Edges) -> Result<(), GpuError> {
        let mut area = self.setup.area;
        if self.setup.edges == Edges::Open {
            // Where the plane's grid lies depends on how the run was paced, and a replay must come out the same.
            let rows = self.setup.newest_row.map(|y| Rect::new(0, y, 1, 1));
            let bounds = self.summary_now()?.bounds.into_iter().chain(rows).reduce(Rect::union);
            area = self.area_around(bounds.unwrap_or(Rect::new(0, 0, 1, 1)))?;
        }
        self.rebuild(Setup { edges, area, ..self.setup })
    }

    /// Aligned with the present grid, which may lie anywhere if it began as a torus.
    fn area_around(&self, bounds: Rect) -> Result<Rect, GpuError> {
        let corner = self.setup.area.corner();
        Ok(plane::area_around(&self.gpu, bounds.moved(-corner), &self.setup.rule)?.moved(corner))
    }

    /// Moves the open plane's grid, if need be, to hold the cells and `also` with a margin.
    fn make_room(&mut self, also: Option<Rect>) -> Result<(), GpuError> {
        let newest_row = self.setup.newest_row.map(|y| Rect::new(self.setup.area.middle().x, y, 1, 1));
        let bounds = [self.summary_now()?.bounds, also, newest_row].into_iter().flatten().reduce(Rect::union);
        let Setup { rule, area, generation, .. } = self.setup;
        let bounds = bounds.unwrap_or(Rect::spanning(area.middle(), area.middle()));
        if !area.encloses(bounds.grown(plane::least_margin(&rule))) {
            let moved = self.area_around(bounds).and_then(|area| self.rebuild(Setup { area, ..self.setup }));
            moved.map_err(|cause| match cause {
                GpuError::TooLarge { .. } => GpuError::PlaneFull { generation, cause: Box::new(cause) },
                other => other,
            })?;
        }
        self.safe_generations = plane::safe_generations(self.setup.area, bounds, &rule);
        Ok(())
    }

    /// The parts of the grid that `area` covers, each with the shift from the grid's coordinates to those of `area`.
    fn pieces(&self, area: Rect) -> Vec<(Rect, Point)> {
        let corner = self.setup.area.corner();
        let pieces: Vec<(Rect, Point)> = match self.setup.edges {
            Edges::Wrap => self.setup.area.wrapped_pieces(area).collect(),
            _ => area.intersection(self.setup.area).map(|piece| (piece, Point::default())).into_iter().collect(),
        };
        pieces.into_iter().map(|(piece, shift)| (piece.moved(-corner), shift + corner)).collect()
    }

    fn edit(
        &mut self,
        area: Rect,
        mut write: impl FnMut(&Self, Rect, Point) -> Result<(), GpuError>,
    ) -> Result<(), GpuError> {
        if self.setup.edges == Edges::Open {
            if !self.setup.area.encloses(area) {
                self.make_room(Some(area))?;
            }
            let safe = plane::safe_generations(self.setup.area, area, &self.setup.rule);
            self.safe_generations = self.safe_generations.min(safe);
        }
        for (piece, shift) in self.pieces(area) {
            write(self, piece, shift)?;
            self.stepper.disturb(&self.gpu, piece);
            self.survey.invalidate(piece, false);
        }
        self.revision = next_revision();
        Ok(())
    }

    /// Gives each live cell of `mask` its state in `cells`. Wraps round a torus and stops at walls.
    pub fn paint(&mut self, cells: &Cells, mask: &Cells) -> Result<(), GpuError> {
        let Some(bounds) = mask.bounds() else { return Ok(()) };
        self.edit(bounds, |world, piece, shift| {
            let place = |cells: &Cells| cells.moved(-shift).clipped(piece);
            let placed = place(cells);
            if std::ptr::eq(cells, mask) {
                return world.grid.paint(&world.gpu, &placed, &placed);
            }
            world.grid.paint(&world.gpu, &placed, &place(mask))
        })
    }

    /// Replaces the cells of `area` with soup; an empty soup clears them.
    pub fn fill(&mut self, area: Rect, soup: Soup) -> Result<(), GpuError> {
        let area = match self.setup.edges {
            Edges::Wrap => area,
            Edges::Open if soup != Soup::EMPTY => area,
            _ => match area.intersection(self.setup.area) {
                Some(inside) => inside,
                None => return Ok(()),
            },
        };
        self.edit(area, |world, piece, shift| world.grid.fill(&world.gpu, piece, area.corner() - shift, soup))
    }

    /// The cells of `area`, which may cross a torus's seam. Waits for the GPU.
    pub fn read(&self, area: Rect) -> Result<Cells, GpuError> {
        let mut cells = Cells::default();
        for (piece, shift) in self.pieces(area) {
            self.grid.read(&self.gpu, piece, shift, &mut cells)?;
        }
        Ok(cells)
    }

    pub fn read_all(&self) -> Result<Cells, GpuError> {
        self.read(self.setup.area)
    }

    /// Reads `area` from the top down in bands of a few megabytes.
    pub fn read_bands(&self, area: Rect) -> impl Iterator<Item = Result<Cells, GpuError>> {
        let rows = ((1 << 25) / area.width.max(1) / CHUNK).max(1) * CHUNK;
        let tops = (area.y..area.bottom()).step_by(rows as usize);
        tops.map(move |y| self.read(Rect { y, height: rows.min(area.bottom() - y), ..area }))
    }
}
