//! Drawing without a window, at any resolution.

use super::readback::Readback;
use super::render::inner_texture;
use super::{Gpu, GpuError, Picture, Renderer, World};
use crate::life::Size;

/// A larger picture is drawn in tiles of this size, which every adapter can hold with its field.
const TILE_SIDE: u32 = 5120;

/// Rows of sRGB triples.
#[derive(Clone, PartialEq)]
pub struct Image {
    pub size: Size,
    pub rgb: Vec<u8>,
}

struct Tile {
    offset: [u32; 2],
    target: wgpu::TextureView,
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
            target: inner_texture(gpu, "canvas", [size.width - x, size.height - y].map(|side| side.min(TILE_SIDE))),
            renderer: Renderer::default(),
        };
        let tiles = starts(size.height).flat_map(|y| starts(size.width).map(move |x| tile(x, y))).collect();
        Self { gpu: gpu.clone(), size, tiles }
    }

    pub fn draw(&mut self, world: &mut World, picture: &Picture) -> Result<(), GpuError> {
        world.watch_activity(picture.shows_activity);
        if Renderer::needs_survey(picture) {
            world.summary_now()?;
        }
        for tile in &mut self.tiles {
            tile.renderer.draw(world, picture, &tile.target, tile.offset);
        }
        self.gpu.wait()
    }

    /// The texture to draw an overlay on, if the canvas is small enough to be just one.
    pub fn target(&self) -> Option<&wgpu::TextureView> {
        (self.tiles.len() == 1).then(|| &self.tiles[0].target)
    }

    pub fn image(&self) -> Result<Image, GpuError> {
        let mut rgb = vec![0; self.size.area() as usize * 3];
        for Tile { offset: [x, y], target, .. } in &self.tiles {
            let texture = target.texture();
            let (readback, stride) =
                Readback::of_texture(&self.gpu, texture, [0, 0], [texture.width(), texture.height()]);
            readback.read(&self.gpu, |bytes| {
                for (row, pixels) in bytes.chunks(stride).enumerate() {
                    let start = ((*y as usize + row) * self.size.width as usize + *x as usize) * 3;
                    let output = rgb[start..start + texture.width() as usize * 3].chunks_exact_mut(3);
                    output.zip(pixels.chunks_exact(4)).for_each(|(rgb, rgba)| rgb.copy_from_slice(&rgba[..3]));
                }
            })?;
        }
        Ok(Image { size: self.size, rgb })
    }
}
