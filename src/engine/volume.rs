//! Cells in a layered texture, laid out as `space.wgsl` says, and the same layers in main memory.

use std::ops::Range;

use crate::gpu::{Fault, Gpu, Readback, layers_of, upload_layers};
use crate::life::{CHUNK, Cells, Point, Rect, Size, on_sheet};

/// The most that goes to or from the device at once.
const BAND_BYTES: u64 = 16 << 20;

/// The size of a volume, and where each of its cells lies among the words of a layer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Stacking {
    pub sides: [u32; 3],
    pub planes: u32,
}

impl Stacking {
    pub fn blocks(self) -> [u32; 3] {
        [self.sides[0].div_ceil(32), self.sides[1].div_ceil(4), self.sides[2]]
    }

    pub fn layer_words(self) -> usize {
        let [across, down, _] = self.blocks();
        (4 * across * self.planes * down) as usize
    }

    pub fn bytes(self) -> u64 {
        4 * self.layer_words() as u64 * u64::from(self.sides[2])
    }

    pub fn bands(self, layers: Range<u32>) -> impl Iterator<Item = Range<u32>> {
        let thickness = (BAND_BYTES / (4 * self.layer_words() as u64)).max(1) as u32;
        layers.clone().step_by(thickness as usize).map(move |first| first..layers.end.min(first + thickness))
    }

    pub fn layer(self, z: u32) -> Rect {
        Size::new(self.sides[0], self.sides[1]).at(on_sheet([0, 0, z.into()]))
    }

    /// The corners of a layer's chunks, from its own.
    fn chunks(self) -> impl Iterator<Item = Point> {
        let [across, down] = [0, 1].map(|axis| i64::from(self.sides[axis].div_ceil(CHUNK as u32)));
        Rect::new(0, 0, across, down).points().map(|at| Point::new(at.x * CHUNK, at.y * CHUNK))
    }

    /// For each of a chunk's rows that is in the layer, where its word is.
    fn words_of(self, chunk: Point, plane: usize) -> impl Iterator<Item = usize> {
        let (across, column) = (self.blocks()[0] as usize, (chunk.x / CHUNK) as usize);
        let rows = chunk.y as usize..(chunk.y + CHUNK).min(self.sides[1].into()) as usize;
        rows.map(move |y| 4 * ((y / 4 * self.planes as usize + plane) * across + column) + y % 4)
    }

    /// Gives each live cell of `mask` its state in `cells`.
    pub fn paint(self, layer: &mut [u32], z: u32, cells: &Cells, mask: &Cells) {
        let corner = self.layer(z).corner();
        for chunk in self.chunks() {
            let (states, marks) = (cells.planes_at(corner + chunk), mask.planes_at(corner + chunk));
            if marks.is_empty() {
                continue;
            }
            let inside = u32::MAX >> (chunk.x + CHUNK - i64::from(self.sides[0])).max(0);
            for plane in 0..self.planes as usize {
                for (row, word) in self.words_of(chunk, plane).enumerate() {
                    let marked = inside & marks.iter().fold(0, |any, rows| any | rows[row]);
                    layer[word] = layer[word] & !marked | marked & states.get(plane).map_or(0, |rows| rows[row]);
                }
            }
        }
    }

    pub fn unpack(self, layer: &[u32], z: u32) -> Cells {
        let mut cells = Cells::default();
        for chunk in self.chunks() {
            for plane in 0..self.planes as usize {
                let rows: Vec<u32> = self.words_of(chunk, plane).map(|word| layer[word]).collect();
                cells.merge_rows(self.layer(z).corner() + chunk, plane, &rows);
            }
        }
        cells
    }
}

/// A box of cells on the device. Clones share the texture.
#[derive(Clone)]
pub struct Volume {
    pub stacking: Stacking,
    pub cells: wgpu::TextureView,
}

impl Volume {
    /// `None` if there is no memory for it.
    pub fn new(gpu: &Gpu, stacking: Stacking) -> Option<Self> {
        let [across, down, depth] = stacking.blocks();
        let texels = [across * stacking.planes, down, depth];
        let cells = gpu.if_there_is_room(|| gpu.solid_texture("space", texels, wgpu::TextureFormat::Rgba32Uint))?;
        Some(Self { stacking, cells })
    }

    pub fn write(&self, gpu: &Gpu, first: u32, words: &[u32]) {
        let layers = first..first + (words.len() / self.stacking.layer_words()) as u32;
        upload_layers(gpu, self.cells.texture(), layers, bytemuck::cast_slice(words));
    }

    /// Starts a copy, and returns what waits for it.
    pub fn fetch(&self, gpu: &Gpu, layers: Range<u32>) -> impl FnOnce() -> Result<Vec<u32>, Fault> + Send + use<> {
        let (place, size) = layers_of(self.cells.texture(), layers);
        let (readback, stride) = Readback::of_texels(gpu, place, size);
        let (gpu, row_words) = (gpu.clone(), 4 * size.width as usize);
        move || {
            readback.read(&gpu, |bytes| {
                let words: &[u32] = bytemuck::cast_slice(bytes);
                words.chunks(stride / 4).map(|row| &row[..row_words]).collect::<Vec<_>>().concat()
            })
        }
    }

    /// Visits the layers from the bottom up.
    pub fn visit(&self, gpu: &Gpu, layers: Range<u32>, mut visit: impl FnMut(u32, &mut [u32])) -> Result<(), Fault> {
        for band in self.stacking.bands(layers) {
            let mut words = self.fetch(gpu, band.clone())()?;
            band.zip(words.chunks_mut(self.stacking.layer_words())).for_each(|(z, layer)| visit(z, layer));
        }
        Ok(())
    }
}
