//! Which tiles have settled, so that a pass can skip them. `wake.wgsl` says why that is exact.

use super::layout::{BLOCK, Layout, covering};
use super::texture::Grid;
use crate::gpu::{Gpu, Kernel, Launch, Readback, Shape, Uniform, shader_struct};
use crate::life::{Rect, Size};

/// Short tiles sleep more often; each pays for a halo above and below.
const TILE_ROWS: u32 = 64;

shader_struct! {
    pub struct Tiling = "Tiling" {
        pub tile: [u32; 2],
        pub count: [u32; 2],
        pub first: u32,
        pub end: u32,
        pub listed: u32,
        pub unused: u32,
    }
}

impl Tiling {
    /// Every tile of the grid in turn.
    pub fn new(size: Size, words: u32, rows: u32) -> Self {
        let count = [size.width.div_ceil(words * BLOCK.width), size.height.div_ceil(rows)];
        Self { tile: [words, rows / BLOCK.height], count, first: 0, end: count[0] * count[1], listed: 0, unused: 0 }
    }

    pub fn tile_size(&self) -> Size {
        Size::new(self.tile[0] * BLOCK.width, self.tile[1] * BLOCK.height)
    }

    pub fn listed(self) -> Self {
        Self { listed: 1, ..self }
    }
}

pub struct Sleep {
    pub tiling: Tiling,
    /// `tiling`, on the device.
    pub every_tile: wgpu::Buffer,
    /// `TileList` in `tiles.wgsl`.
    pub awake: wgpu::Buffer,
    /// The size of a dispatch over `awake`.
    pub workgroups: wgpu::Buffer,
    /// Set for each tile stepped since the last survey.
    pub unsurveyed: wgpu::Buffer,
    changes: wgpu::Buffer,
    workgroup: u32,
}

impl Sleep {
    pub fn new(gpu: &Gpu, layout: &Layout, shape: Shape) -> Self {
        let tiling = Tiling::new(layout.size, shape.words, shape.rows.min(TILE_ROWS));
        let bytes = u64::from(tiling.end) * 4;
        Self {
            tiling,
            every_tile: Uniform::constant(gpu, &tiling),
            awake: gpu.storage("awake tiles", bytes + 4),
            workgroups: gpu.buffer("awake workgroups", 12, wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::INDIRECT),
            unsurveyed: gpu.storage("unsurveyed tiles", bytes),
            changes: gpu.storage("tile changes", bytes),
            workgroup: shape.workgroup,
        }
    }

    pub fn comparison(&self, gpu: &Gpu, tiling: &wgpu::Buffer, before: &Grid, after: &Grid) -> Launch {
        gpu.launch(
            Kernel::Compare { planes: after.layout.planes, workgroup: self.workgroup },
            &[&after.uniform, tiling, &self.awake, &before.cells, &after.cells, &self.changes, &self.unsurveyed],
        )
    }

    /// The dispatches that rebuild the list from the changes, each with its invocations.
    pub fn listing(&self, gpu: &Gpu, grid: &Grid) -> [(Launch, u32); 3] {
        let tally =
            |clears| gpu.launch(Kernel::Tally { clears, workgroup: self.workgroup }, &[&self.awake, &self.workgroups]);
        let wake = gpu.launch(Kernel::Wake, &[&self.every_tile, &grid.uniform, &self.changes, &self.awake]);
        [(tally(true), 1), (wake, self.tiling.end), (tally(false), 1)]
    }

    pub fn relist(&self, gpu: &Gpu, grid: &Grid) {
        let listing = self.listing(gpu, grid);
        gpu.submit("wake", |encoder| listing.iter().for_each(|(launch, count)| launch.run(encoder, *count)));
    }

    /// Starts reading how many tiles are listed.
    pub fn count(&self, gpu: &Gpu) -> Readback {
        Readback::of_buffer(gpu, &self.awake, 4)
    }

    /// Marks the tiles of `area` as changed on every side.
    pub fn disturb(&self, gpu: &Gpu, area: Rect) {
        let tiles = covering(area, self.tiling.tile_size());
        let flags = vec![u8::MAX; tiles.width as usize * 4];
        for y in tiles.y..tiles.bottom() {
            gpu.queue.write_buffer(&self.changes, (y * i64::from(self.tiling.count[0]) + tiles.x) as u64 * 4, &flags);
        }
    }
}
