//! Drawing without a window, at any resolution.

use super::picture::Picture;
use super::placing::STRETCHED_FROM;
use super::renderer::Renderer;
use crate::engine::{Gatherer, Options, World};
use crate::gpu::{Gpu, GpuError, Readback, size_of_view};
use crate::life::{Point, Size};

pub const CANVAS_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// A larger picture is drawn in tiles of this size, which every adapter can hold with its field.
const TILE_SIDE: u32 = 5120;

/// Rows of sRGB triples.
#[derive(Clone, PartialEq)]
pub struct Image {
    pub size: Size,
    pub rgb: Vec<u8>,
}

impl Image {
    /// Reads an 8-bit RGBA or BGRA texture. Waits for the GPU.
    pub fn of_texture(gpu: &Gpu, texture: &wgpu::Texture) -> Result<Self, GpuError> {
        let size = Size::new(texture.width(), texture.height());
        let order = if texture.format().remove_srgb_suffix() == wgpu::TextureFormat::Bgra8Unorm {
            [2, 1, 0]
        } else {
            [0, 1, 2]
        };
        let (readback, stride) = Readback::of_texture(gpu, texture, [0, 0], [size.width, size.height]);
        Ok(readback.read(gpu, |bytes| {
            let pixels = bytes.chunks(stride).flat_map(|row| &row.as_chunks::<4>().0[..size.width as usize]);
            Self { size, rgb: pixels.flat_map(|pixel| order.map(|channel| pixel[channel])).collect() }
        })?)
    }
}

struct Tile {
    offset: [u32; 2],
    target: wgpu::TextureView,
    gatherer: Gatherer,
    renderer: Renderer,
}

pub struct Canvas {
    gpu: Gpu,
    size: Size,
    tiles: Vec<Tile>,
}

impl Canvas {
    pub fn new(gpu: &Gpu, size: Size) -> Self {
        let starts = |length: u32| (0..length).step_by(TILE_SIDE as usize);
        let tile = |x: u32, y: u32| Tile {
            offset: [x, y],
            target: gpu.target(
                "canvas",
                [size.width - x, size.height - y].map(|side| side.min(TILE_SIDE)),
                CANVAS_FORMAT,
            ),
            gatherer: Gatherer::default(),
            renderer: Renderer::new(gpu),
        };
        let tiles = starts(size.height).flat_map(|y| starts(size.width).map(move |x| tile(x, y))).collect();
        Self { gpu: gpu.clone(), size, tiles }
    }

    pub fn draw(&mut self, world: &mut World, picture: &Picture) -> Result<(), GpuError> {
        world.configure(Options { watches_activity: picture.shows_activity, ..world.status().options });
        if picture.shows_activity || picture.camera.zoom.recip() > STRETCHED_FROM {
            world.summary()?;
        }
        for tile in &mut self.tiles {
            let [width, height] = size_of_view(&tile.target);
            let pixels = Size::new(width, height).at(Point::new(tile.offset[0].into(), tile.offset[1].into()));
            let field = world.gather(&picture.sight(pixels), &mut tile.gatherer);
            tile.renderer.draw(&[field], picture, &tile.target, tile.offset);
        }
        Ok(self.gpu.wait()?)
    }

    /// The texture to draw an overlay on, if the canvas is small enough to be just one.
    pub fn target(&self) -> Option<&wgpu::TextureView> {
        (self.tiles.len() == 1).then(|| &self.tiles[0].target)
    }

    pub fn image(&self) -> Result<Image, GpuError> {
        let mut rgb = vec![0; self.size.area() as usize * 3];
        for Tile { offset: [x, y], target, .. } in &self.tiles {
            let part = Image::of_texture(&self.gpu, target.texture())?;
            for (row, pixels) in part.rgb.chunks(3 * part.size.width as usize).enumerate() {
                let start = ((*y as usize + row) * self.size.width as usize + *x as usize) * 3;
                rgb[start..start + pixels.len()].copy_from_slice(pixels);
            }
        }
        Ok(Image { size: self.size, rgb })
    }
}
