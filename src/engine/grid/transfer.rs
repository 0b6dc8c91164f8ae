//! The ways in and out of a grid. Coordinates here start at the grid's own top left.

use super::layout::{BLOCK, BLOCK_BYTES, Layout, bands, blocks_of};
use super::slab::{FORMAT, Grid, Slab};
use crate::gpu::{
    Gpu, GpuError, Kernel, Readback, Resource, Uniform, corner_of, extent, shader_struct, sides_of, texels_at,
};
use crate::life::{CHUNK, Cells, Chunk, Density, Point, Rect, Soup, SoupShape, Symmetry};

/// The blocks moved or filled in one submission: 4 MiB, a few milliseconds even in software.
const BAND_BLOCKS: i64 = 1 << 18;

shader_struct! {
    pub struct BlockWrite = "BlockWrite" {
        rows: [u32; 4],
        mask: [u32; 4],
        texel: [i32; 2],
        unused: [u32; 2],
    }
}

shader_struct! {
    pub struct FillUniform = "Fill" {
        start: [i32; 2],
        end: [i32; 2],
        origin: [i32; 2],
        size: [i32; 2],
        first_block: [i32; 2],
        blocks: [i32; 2],
        seed: [u32; 2],
        density: u32,
        plane: u32,
        states: u32,
        unused: u32,
    }
}

shader_struct! {
    pub struct RecastUniform = "Recast" {
        first_block: [i32; 2],
        blocks: [i32; 2],
        offset: [i32; 2],
        keeps_dying: u32,
        unused: u32,
    }
}

impl Grid {
    /// Bands of about `most` blocks, each in one slab.
    fn bands_of(&self, cells: Rect, most: i64) -> impl Iterator<Item = (&Slab, Rect)> {
        self.parts(blocks_of(cells), BLOCK)
            .flat_map(move |(slab, part)| bands(part, most).map(move |band| (slab, band)))
    }

    /// Replaces the cells of `area` with their part of a soup that covers `whole`, in the states below `states`.
    pub fn fill(&self, gpu: &Gpu, area: Rect, whole: Rect, soup: Soup, states: u16) -> Result<(), GpuError> {
        self.fill_with(gpu, None, area, whole, soup, states)?;
        if soup.form.symmetry != Symmetry::C1 {
            for mirrored in self.slabs.iter() {
                self.fill_with(gpu, Some(mirrored), area, whole, soup, states)?;
            }
        }
        Ok(())
    }

    /// With random cells, or with the reflections of those in `mirrored`.
    fn fill_with(
        &self,
        gpu: &Gpu,
        mirrored: Option<&Slab>,
        area: Rect,
        whole: Rect,
        soup: Soup,
        states: u16,
    ) -> Result<(), GpuError> {
        let kernel =
            if mirrored.is_some() { Kernel::Mirror(soup.form.symmetry) } else { Kernel::Fill(soup.form.shape) };
        // The other kernels take many times as long as an even soup.
        let band_blocks = if kernel == Kernel::Fill(SoupShape::Even) { BAND_BLOCKS } else { BAND_BLOCKS / 8 };
        let uniform = Uniform::new(gpu);
        for (slab, band) in self.bands_of(area, band_blocks) {
            let size = [band.width as u32, band.height as u32];
            let usage = wgpu::TextureUsages::STORAGE_BINDING | wgpu::TextureUsages::COPY_SRC;
            let filled = gpu.texture("filled band", size, FORMAT, usage);
            for plane in 0..self.layout.planes {
                let uniform = uniform.set(
                    gpu,
                    &FillUniform {
                        start: [area.x as i32, area.y as i32],
                        end: [area.right() as i32, area.bottom() as i32],
                        origin: corner_of(whole),
                        size: sides_of(whole),
                        first_block: corner_of(band),
                        blocks: sides_of(band),
                        seed: [soup.seed as u32, (soup.seed >> 32) as u32],
                        states: states.into(),
                        unused: 0,
                        density: if plane == 0 || states > 2 { soup.density } else { Density::EMPTY }.fixed_point(),
                        plane,
                    },
                );
                let mut resources: Vec<&dyn Resource> = vec![&slab.uniform, uniform, &slab.cells, &filled];
                if let Some(Slab { uniform, cells, .. }) = mirrored {
                    resources.extend([uniform as &dyn Resource, cells]);
                }
                gpu.submit("fill", |encoder| {
                    gpu.launch(kernel, &resources).run(encoder, band.area() as u32);
                    let target = texels_at(slab.cells.texture(), self.texel(band.corner(), plane));
                    encoder.copy_texture_to_texture(filled.texture().as_image_copy(), target, extent(size));
                });
            }
            gpu.wait()?;
        }
        Ok(())
    }

    /// Gives each live cell of `mask` its state in `cells`, at a cost that follows the blocks touched.
    pub fn paint(&self, gpu: &Gpu, cells: &Cells, mask: &Cells) -> Result<(), GpuError> {
        for (slab, used) in self.parts(blocks_of(self.layout.cells()), BLOCK) {
            self.paint_slab(gpu, slab, used, cells, mask)?;
        }
        Ok(gpu.check()?)
    }

    fn paint_slab(&self, gpu: &Gpu, slab: &Slab, used: Rect, cells: &Cells, mask: &Cells) -> Result<(), GpuError> {
        let mut writes = Vec::new();
        for (corner, mask_planes) in mask.chunks() {
            let planes = cells.planes_at(corner);
            for index in 0..CHUNK / i64::from(BLOCK.height) {
                let block = Point::new(corner.x / CHUNK, corner.y / i64::from(BLOCK.height) + index);
                let rows = |plane: &Chunk| plane.as_chunks::<4>().0[index as usize];
                let mask =
                    mask_planes.iter().map(rows).fold([0; 4], |any, rows| std::array::from_fn(|r| any[r] | rows[r]));
                if mask != [0; 4] && used.contains(block) {
                    writes.extend((0..self.layout.planes).map(|plane| BlockWrite {
                        rows: planes.get(plane as usize).map_or([0; 4], rows),
                        mask,
                        texel: self.texel(block, plane).map(|side| side as i32),
                        unused: [0; 2],
                    }));
                }
            }
            if writes.len() as i64 >= BAND_BLOCKS {
                slab.write_blocks(gpu, &std::mem::take(&mut writes));
                gpu.wait()?;
            }
        }
        slab.write_blocks(gpu, &writes);
        Ok(())
    }

    /// A new grid with these cells moved by `offset`, which is a whole number of blocks.
    pub fn recast(&self, gpu: &Gpu, layout: Layout, offset: Point, keeps_dying: bool) -> Result<Self, GpuError> {
        let new = Self::new(gpu, layout)?;
        let Some(shared) = self.layout.cells().intersection(layout.cells().moved(-offset)) else { return Ok(new) };
        let uniform = Uniform::new(gpu);
        let moved = Point::new(offset.x / i64::from(BLOCK.width), offset.y / i64::from(BLOCK.height));
        let targets = |(source, band): (_, Rect)| {
            new.parts(band.moved(moved), BLOCK).map(move |(target, part)| (source, target, part.moved(-moved)))
        };
        for (source, target, band) in self.bands_of(shared, BAND_BLOCKS).flat_map(targets) {
            let uniform = uniform.set(
                gpu,
                &RecastUniform {
                    first_block: corner_of(band),
                    blocks: sides_of(band),
                    offset: [moved.x as i32, moved.y as i32],
                    keeps_dying: if keeps_dying { u32::MAX } else { 0 },
                    unused: 0,
                },
            );
            let launch =
                gpu.launch(Kernel::Recast, &[&source.uniform, &target.uniform, uniform, &source.cells, &target.cells]);
            gpu.wait_for(&gpu.submit("recast", |encoder| launch.run(encoder, band.area() as u32)))?;
        }
        Ok(new)
    }

    /// Adds the cells of `area` to `cells`, moved by `offset`. Waits for the GPU.
    pub fn read(&self, gpu: &Gpu, area: Rect, offset: Point, cells: &mut Cells) -> Result<(), GpuError> {
        for (slab, band) in self.bands_of(area, BAND_BLOCKS) {
            for plane in 0..self.layout.planes {
                let size = [band.width as u32, band.height as u32];
                let (readback, stride) =
                    Readback::of_texture(gpu, slab.cells.texture(), self.texel(band.corner(), plane), size);
                readback.read(gpu, |bytes| {
                    for block in band.points() {
                        let start =
                            (block.y - band.y) as usize * stride + ((block.x - band.x) as u64 * BLOCK_BYTES) as usize;
                        let rows: [u32; 4] = bytemuck::pod_read_unaligned(&bytes[start..start + BLOCK_BYTES as usize]);
                        if rows != [0; 4] {
                            let corner =
                                Point::new(block.x * i64::from(BLOCK.width), block.y * i64::from(BLOCK.height));
                            cells.merge_rows(corner + offset, plane as usize, &clip_block(rows, area.moved(-corner)));
                        }
                    }
                })?;
            }
        }
        Ok(())
    }
}

impl Slab {
    fn write_blocks(&self, gpu: &Gpu, writes: &[BlockWrite]) {
        if !writes.is_empty() {
            let buffer = gpu.filled_storage("writes", writes);
            gpu.submit("paint", |encoder| self.merge_writes(gpu, encoder, &buffer));
        }
    }

    pub fn merge_writes(&self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, writes: &wgpu::Buffer) {
        for kernel in [Kernel::Merge, Kernel::Scatter] {
            gpu.launch(kernel, &[&self.cells, writes])
                .run(encoder, (writes.size() / size_of::<BlockWrite>() as u64) as u32);
        }
    }
}

fn clip_block(rows: [u32; 4], area: Rect) -> [u32; 4] {
    let Some(part) = area.intersection(BLOCK.at(Point::default())) else { return [0; 4] };
    let columns = u32::MAX >> (CHUNK - part.width) << part.x;
    std::array::from_fn(|row| if (part.y..part.bottom()).contains(&(row as i64)) { rows[row] & columns } else { 0 })
}
