//! How a grid's cells map to texels, and how large a grid can be.

use crate::gpu::{Gpu, GpuError, shader_struct};
use crate::life::{Edges, Rect, Size};

/// The cells in one texel.
pub const BLOCK: Size = Size::new(32, 4);
pub const BLOCK_BYTES: u64 = 16;

/// The cells that the survey and the heat add up together.
pub const PATCH: Size = Size::square(32);

/// Blocks of padding for a torus that is no whole number of blocks: a pass's reach on both sides of the seam.
const PADDING: [u32; 2] = [2, 8];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    pub size: Size,
    pub planes: u32,
    pub edges: Edges,
}

shader_struct! {
    pub struct GridUniform = "Grid" {
        size: [u32; 2],
        stored: [u32; 2],
        planes: u32,
        wraps: u32,
        unused: [u32; 2],
    }
}

/// The blocks that a rectangle of cells touches.
pub fn blocks_of(cells: Rect) -> Rect {
    covering(cells, BLOCK)
}

/// The pieces that `cells` touches, when the plane is cut into pieces of one size.
pub fn covering(cells: Rect, piece: Size) -> Rect {
    let (width, height) = (i64::from(piece.width), i64::from(piece.height));
    let (x, y) = (cells.x.div_euclid(width), cells.y.div_euclid(height));
    Rect::new(x, y, (cells.right() - 1).div_euclid(width) - x + 1, (cells.bottom() - 1).div_euclid(height) - y + 1)
}

/// Cuts a rectangle into runs of whole rows, each with an area near `most`.
pub fn bands(area: Rect, most: i64) -> impl Iterator<Item = Rect> {
    let rows = (most / area.width).max(1);
    (area.y..area.bottom()).step_by(rows as usize).map(move |y| Rect { y, height: rows.min(area.bottom() - y), ..area })
}

impl Layout {
    /// The grid's own cells, from (0, 0).
    pub fn cells(&self) -> Rect {
        self.size.at(Default::default())
    }

    /// Blocks in one plane, padding included.
    pub fn stored(&self) -> [u32; 2] {
        let side = |cells: u32, block: u32, padding: u32| {
            cells.div_ceil(block) + if self.edges == Edges::Wrap && !cells.is_multiple_of(block) { padding } else { 0 }
        };
        [side(self.size.width, BLOCK.width, PADDING[0]), side(self.size.height, BLOCK.height, PADDING[1])]
    }

    pub fn texels(&self) -> [u32; 2] {
        let [width, height] = self.stored();
        [width * self.planes, height]
    }

    pub fn bytes(&self) -> u64 {
        let [width, height] = self.texels();
        (u64::from(width) * u64::from(height)).saturating_mul(BLOCK_BYTES)
    }

    /// The texels that `seam.wgsl` fills before each pass.
    pub fn seam_texels(&self) -> u32 {
        let [width, height] = self.stored();
        let whole = (self.size.width / BLOCK.width) * (self.size.height / BLOCK.height);
        if self.edges == Edges::Wrap { (width * height - whole) * self.planes } else { 0 }
    }

    pub fn uniform(&self) -> GridUniform {
        GridUniform {
            size: [self.size.width, self.size.height],
            stored: self.stored(),
            planes: self.planes,
            wraps: (self.edges != Edges::Dead).into(),
            unused: [0; 2],
        }
    }

    pub fn fits(&self, gpu: &Gpu) -> bool {
        // The survey keeps one byte, in a single buffer, for each 16 of the grid.
        let surveyable = 16 * gpu.device.limits().max_storage_buffer_binding_size;
        let most_bytes = gpu.profile.most_texture_bytes.min(surveyable);
        self.texels().iter().all(|side| *side <= gpu.max_texture_side()) && self.bytes() <= most_bytes
    }

    /// The largest square that `accepts`, in steps of 1,024 cells.
    pub fn largest_square(&self, accepts: impl Fn(&Self) -> bool) -> Size {
        let sides: Vec<u32> = (1..=512).map(|steps| steps * 1024).collect();
        let fitting = sides.partition_point(|side| accepts(&Self { size: Size::square(*side), ..*self }));
        Size::square(fitting as u32 * 1024)
    }

    pub fn check_fits(&self, gpu: &Gpu) -> Result<(), GpuError> {
        if self.fits(gpu) {
            return Ok(());
        }
        let largest = self.largest_square(|layout| layout.fits(gpu));
        Err(GpuError::TooLarge { size: self.size, adapter: gpu.name().to_owned(), largest })
    }
}
