//! The textures of a grid: one, or for a tall grid one for each slab of rows.

use std::ops::Range;
use std::sync::Arc;

use super::layout::{BLOCK, Layout};
use crate::gpu::{Gpu, GpuError, Uniform, extent, texels_at};
use crate::life::{Point, Rect, Size};

pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Uint;

/// One texture of a grid: a run of its rows, with copies of the rows above and below, which are called ghosts.
pub struct Slab {
    pub uniform: wgpu::Buffer,
    pub cells: wgpu::TextureView,
    /// The rows of blocks that are not ghosts.
    pub own: Range<u32>,
}

/// Clones share their textures.
#[derive(Clone)]
pub struct Grid {
    pub layout: Layout,
    pub slabs: Arc<[Slab]>,
}

/// `None` if there is no memory for it.
pub fn try_texture(gpu: &Gpu, texels: [u32; 2], format: wgpu::TextureFormat) -> Option<wgpu::TextureView> {
    use wgpu::TextureUsages as Usage;
    let usage = Usage::TEXTURE_BINDING | Usage::STORAGE_BINDING | Usage::COPY_SRC | Usage::COPY_DST;
    gpu.if_there_is_room(|| gpu.texture("grid", texels, format, usage))
}

fn try_slabs(gpu: &Gpu, layout: &Layout) -> Option<Arc<[Slab]>> {
    let slab = |own| {
        let cells = try_texture(gpu, layout.texels(), FORMAT)?;
        Some(Slab { cells, uniform: Uniform::constant(gpu, &layout.uniform(&own)), own })
    };
    layout.slab_rows().map(slab).collect()
}

impl Grid {
    /// An empty grid.
    pub fn new(gpu: &Gpu, layout: Layout) -> Result<Self, GpuError> {
        layout.check_fits(gpu)?;
        let Some(slabs) = try_slabs(gpu, &layout) else {
            gpu.check()?;
            let allocates = |layout: &Layout| [(); 2].map(|()| try_slabs(gpu, layout)).iter().all(Option::is_some);
            let is_possible =
                |smaller: &Layout| smaller.bytes() < layout.bytes() && smaller.fits(gpu) && allocates(smaller);
            let largest = layout.largest_square(gpu, is_possible);
            return Err(GpuError::TooLarge { size: layout.size, adapter: gpu.name().to_owned(), largest });
        };
        Ok(Self { layout, slabs })
    }

    pub fn is_shared(&self) -> bool {
        Arc::strong_count(&self.slabs) > 1
    }

    pub fn slab_at(&self, block_row: i64) -> &Slab {
        let index = self.slabs.partition_point(|slab| i64::from(slab.own.end) <= block_row);
        &self.slabs[index.min(self.slabs.len() - 1)]
    }

    /// Cuts a rectangle of pieces, such as blocks or patches, by the slabs that hold them.
    pub fn parts(&self, pieces: Rect, piece: Size) -> impl Iterator<Item = (&Slab, Rect)> {
        self.slabs.iter().filter_map(move |slab| {
            let [first, end] = [slab.own.start, slab.own.end].map(|row| (row * BLOCK.height).div_ceil(piece.height));
            let own = Rect { y: first.into(), height: (end - first).into(), ..pieces };
            Some((slab, pieces.intersection(own)?))
        })
    }

    /// Where a block lies in the slab that holds it.
    pub fn texel(&self, block: Point, plane: u32) -> [u32; 2] {
        let row = block.y as u32 - self.slab_at(block.y).own.start + self.layout.ghost();
        [block.x as u32 + plane * self.layout.stored()[0], row]
    }

    /// Copies into each slab the rows that lie above and below it.
    pub fn refresh_ghosts(&self, encoder: &mut wgpu::CommandEncoder) {
        let [height, ghost] = [self.layout.stored()[1], self.layout.ghost()];
        for slab in self.slabs.iter() {
            let below = ghost + slab.own.len() as u32;
            for mut texels in [0..ghost, below..below + ghost] {
                while !texels.is_empty() {
                    let row = (slab.own.start + height + texels.start - ghost) % height;
                    let owner = self.slab_at(row.into());
                    let rows = (owner.own.end - row).min(texels.len() as u32);
                    encoder.copy_texture_to_texture(
                        texels_at(owner.cells.texture(), self.texel(Point::new(0, row.into()), 0)),
                        texels_at(slab.cells.texture(), [0, texels.start]),
                        extent([self.layout.texels()[0], rows]),
                    );
                    texels.start += rows;
                }
            }
        }
    }
}
