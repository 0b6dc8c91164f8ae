//! The engine for a one-dimensional rule, which adds a row to its history in each generation.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::edit::Edit;
use super::grid::{BLOCK, BlockWrite, GridEngine, GridSnapshot, blocks_of};
use super::hardware::Hardware;
use super::interface::{
    Effort, Engine, Footprint, HeatUpdates, Options, PendingSnapshot, Samples, Snapshot, Status, World,
};
use crate::gpu::{Gpu, GpuError, Kernel, Ticket, Uniform, shader_struct};
use crate::life::{Cells, Rect, Topology};

/// The most rows in one pass. A word depends on only its two neighbours for this many generations.
const MOST_ROWS: u64 = 32;

shader_struct! {
    pub struct LineUniform = "Line" {
        number: u32,
        row: i32,
        generations: i32,
        follows_background: u32,
        background: u32,
        block_rows: u32,
        unused: [u32; 2],
    }
}

/// Keeps each generation as a row of a grid. `newest_row` is always the row that the next is computed from.
pub struct RowEngine {
    /// Holds the history, and never steps it.
    grid: GridEngine,
    number: u8,
    newest_row: i64,
    line: Uniform<LineUniform>,
    in_flight: Option<Ticket>,
    stepping_time: Duration,
}

/// Whether the cells far from any pattern are alive, having started dead.
fn background_is_alive(number: u8, generation: u64) -> bool {
    number & 1 == 1 && generation > 0 && (number >> 7 == 1 || generation % 2 == 1)
}

impl RowEngine {
    pub fn new(grid: GridEngine, number: u8, newest_row: i64) -> Self {
        let line = Uniform::new(&grid.store.gpu);
        Self { grid, number, newest_row, line, in_flight: None, stepping_time: Duration::ZERO }
    }

    /// Has the open plane's grid keep the newest row, in column `x`, even if that row is empty.
    fn anchor_at(&mut self, x: i64) {
        self.grid.store.anchor = Some(Rect::new(x, self.newest_row, 1, 1));
    }

    /// Fills `rows`, which span the grid, from the row above them.
    fn add_rows(&self, rows: Rect) -> Ticket {
        let store = &self.grid.store;
        let gpu = &store.gpu;
        let blocks = blocks_of(rows);
        let is_open = store.setup.topology == Topology::Plane;
        let all_if = |condition: bool| if condition { u32::MAX } else { 0 };
        let line = LineUniform {
            number: self.number.into(),
            row: rows.y as i32 - 1,
            generations: rows.height as i32,
            follows_background: all_if(is_open),
            background: all_if(is_open && background_is_alive(self.number, store.setup.generation)),
            block_rows: blocks.height as u32,
            unused: [0; 2],
        };
        let writes = gpu.storage("new rows", blocks.area() * size_of::<BlockWrite>() as u64);
        let line = self.line.set(gpu, &line);
        let slab = store.grid.slab_at(blocks.y);
        let launch = gpu.launch(Kernel::Elementary, &[&slab.uniform, line, &slab.cells, &writes]);
        gpu.submit("elementary", |encoder| {
            store.grid.refresh_ghosts(encoder);
            launch.run(encoder, blocks.area() as u32);
            slab.merge_writes(gpu, encoder, &writes);
        })
    }
}

impl Engine for RowEngine {
    fn device(&self) -> Option<&Gpu> {
        self.grid.device()
    }

    fn status(&self) -> Status {
        let cells_stepped = self.grid.store.extent.width as f64;
        Status { stride: 1, stepping_time: self.stepping_time, cells_stepped, ..self.grid.status() }
    }

    fn configure(&mut self, options: Options) {
        // No step kernel runs, so there is none to compile, and old rows are not ash.
        self.grid.configure(Options { heat_updates: HeatUpdates::Off, is_live: false, ..options });
    }

    fn warm_up(&self, _generations: u64) {}

    fn advance(&mut self, most: u64) -> Result<u64, GpuError> {
        if most == 0 || self.grid.store.waits_for_borrower()? {
            return Ok(0);
        }
        self.anchor_at(self.grid.store.extent.middle().x);
        let allowed = self.grid.store.room_to_run(1, most)?;
        let extent = self.grid.store.extent;
        let next = self.newest_row + 1 - extent.y;
        if next >= extent.height && self.grid.store.setup.topology.walls().is_some() {
            self.grid.store.count_generations(most);
            return Ok(most);
        }

        let y = next % extent.height;
        let slab_end = self.grid.store.grid.slab_at(y / i64::from(BLOCK.height)).own.end * BLOCK.height;
        let rows =
            Rect::new(0, y, extent.width, (extent.height.min(slab_end.into()) - y).min(allowed.min(MOST_ROWS) as i64));
        let started = Instant::now();
        let ticket = self.add_rows(rows);
        self.finish()?;
        self.stepping_time += started.elapsed();
        self.in_flight = Some(ticket);
        self.newest_row = extent.y + rows.bottom() - 1;
        self.grid.store.setup.newest_row = Some(self.newest_row);
        self.grid.store.touch(rows);
        self.grid.store.count_generations(rows.height as u64);
        Ok(rows.height as u64)
    }

    fn finish(&mut self) -> Result<(), GpuError> {
        if let Some(ticket) = self.in_flight.take() {
            self.grid.store.gpu.wait_for(&ticket)?;
        }
        Ok(())
    }

    fn edit(&mut self, edit: &Edit) -> Result<(), GpuError> {
        // A grid that is fixed now must not depend on where the plane's grid happens to lie.
        let fixes_grid = matches!(edit, Edit::Edges(_));
        self.anchor_at(if fixes_grid { 0 } else { self.grid.store.extent.middle().x });
        self.grid.edit(edit)
    }

    fn read(&self, area: Rect) -> Result<Cells, GpuError> {
        self.grid.read(area)
    }

    fn summarise(&mut self, effort: Effort) -> Result<(), GpuError> {
        self.grid.summarise(effort)
    }

    fn samples(&mut self) -> Samples<'_> {
        self.grid.samples()
    }

    fn duplicate(&self) -> Result<World, GpuError> {
        Ok(Box::new(Self::new(self.grid.copy()?, self.number, self.newest_row)))
    }

    fn snapshot(&self) -> PendingSnapshot {
        let download = GridSnapshot::begin(&self.grid.store);
        let Self { number, newest_row, .. } = *self;
        Box::new(move || Ok(Arc::new(RowSnapshot { grid: download()?, number, newest_row })))
    }

    fn release_memory(&mut self) {}
}

struct RowSnapshot {
    grid: GridSnapshot,
    number: u8,
    newest_row: i64,
}

impl Snapshot for RowSnapshot {
    fn generation(&self) -> u64 {
        self.grid.generation()
    }

    fn footprint(&self) -> Footprint {
        self.grid.footprint
    }

    fn restore(&self, hardware: &Hardware) -> anyhow::Result<World> {
        Ok(Box::new(RowEngine::new(
            GridEngine { store: self.grid.upload(hardware.gpu()?)? },
            self.number,
            self.newest_row,
        )))
    }
}
