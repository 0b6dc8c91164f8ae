//! Adds rows to the history of a one-dimensional rule.

use super::Gpu;
use super::grid::{Grid, Parcel};
use super::kernels::Kernel;
use super::layout::blocks_of;
use crate::life::{Edges, Rect};

/// What three words of one row can tell.
pub const MOST_ROWS: u64 = 32;

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct LineUniform {
    number: u32,
    row: i32,
    generations: i32,
    follows_background: u32,
    background: u32,
    block_rows: u32,
    unused: [u32; 2],
}

/// Whether the cells far from any pattern are alive, having started dead.
fn background_is_alive(number: u8, generation: u64) -> bool {
    number & 1 == 1 && generation > 0 && (number >> 7 == 1 || generation % 2 == 1)
}

/// Fills `rows`, which span the grid, from the row above them; that one is at `generation`.
pub fn add_rows(gpu: &Gpu, grid: &Grid, number: u8, generation: u64, rows: Rect) {
    let blocks = blocks_of(rows);
    let is_open = grid.layout.edges == Edges::Open;
    let all_if = |condition: bool| if condition { u32::MAX } else { 0 };
    let uniform = gpu.uniform(&LineUniform {
        number: number.into(),
        row: rows.y as i32 - 1,
        generations: rows.height as i32,
        follows_background: all_if(is_open),
        background: all_if(is_open && background_is_alive(number, generation)),
        block_rows: blocks.height as u32,
        unused: [0; 2],
    });
    let parcels = gpu.storage("new rows", blocks.area() * size_of::<Parcel>() as u64);
    gpu.submit("elementary", |encoder| {
        gpu.launch(Kernel::Elementary, &[&grid.uniform, &uniform, &grid.cells, &parcels])
            .run(encoder, blocks.area() as u32);
        grid.merge_parcels(gpu, encoder, &parcels);
    });
}
