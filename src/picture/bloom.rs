//! Bloom: the soft light around whatever is bright.

use crate::gpu::{FragmentPass, Gpu, Module, Resource, size_of_view};

const LEVELS: usize = 5;

/// A picture has about this many texels of bloom from top to bottom, so that it looks alike at any resolution.
const TEXELS_DOWN: f64 = 200.0;
const MOST_TEXEL_PIXELS: u32 = 8;

/// No bloom goes further than this many pixels.
pub const REACH: u32 = 64 * MOST_TEXEL_PIXELS;

/// The textures in which the bright parts of a picture are blurred, for one size of target.
pub struct Bloom {
    pub texel_pixels: u32,
    /// The glare, each level half the size of the one before.
    down: Vec<wgpu::TextureView>,
    /// Each level but the last, with the coarser ones spread over it.
    up: Vec<wgpu::TextureView>,
}

impl Bloom {
    pub fn texel_pixels_for(gpu: &Gpu, picture_height: f64) -> u32 {
        let wanted = (picture_height / TEXELS_DOWN * gpu.profile.bloom_coarseness).max(2.0);
        (wanted.log2().round().exp2() as u32).min(MOST_TEXEL_PIXELS)
    }

    fn size_for(target: [u32; 2], texel_pixels: u32) -> [u32; 2] {
        target.map(|side| side.div_ceil(texel_pixels).next_multiple_of(1 << (LEVELS - 1)))
    }

    pub fn new(gpu: &Gpu, target: [u32; 2], texel_pixels: u32) -> Self {
        let size = Self::size_for(target, texel_pixels);
        let level = |level: usize, format| gpu.target("bloom", size.map(|side| side >> level), format);
        let precise = wgpu::TextureFormat::R16Float;
        let format_up = |level: usize| if level == 0 { wgpu::TextureFormat::Rgba8Unorm } else { precise };
        Self {
            texel_pixels,
            down: (0..LEVELS).map(|index| level(index, precise)).collect(),
            up: (0..LEVELS - 1).map(|index| level(index, format_up(index))).collect(),
        }
    }

    pub fn suits(&self, target: [u32; 2], texel_pixels: u32) -> bool {
        self.texel_pixels == texel_pixels && size_of_view(self.texture()) == Self::size_for(target, texel_pixels)
    }

    pub fn texture(&self) -> &wgpu::TextureView {
        &self.up[0]
    }

    /// From a pixel to its place in the texture.
    pub fn scale(&self) -> [f32; 2] {
        size_of_view(self.texture()).map(|side| 1.0 / (side * self.texel_pixels) as f32)
    }

    pub fn spread(
        &self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        view: &wgpu::Buffer,
        palette: &wgpu::Buffer,
        field: &wgpu::TextureView,
    ) {
        let mut run = |module, entry, resources: &[&dyn Resource], target: &wgpu::TextureView| {
            let [width, height] = size_of_view(target);
            gpu.draw(
                encoder,
                &FragmentPass { module, entry, resources, targets: &[target], part: [0, 0, width, height] },
            );
        };
        run(Module::Glare { texel_pixels: self.texel_pixels }, "glare", &[view, palette, field], &self.down[0]);
        for pair in self.down.windows(2) {
            run(Module::Bloom, "halved", &[&pair[0], &pair[0], &gpu.sampler, palette], &pair[1]);
        }
        let mut coarser = &self.down[LEVELS - 1];
        for (level, target) in self.up.iter().enumerate().rev() {
            let entry = if level == 0 { "finished" } else { "doubled" };
            run(Module::Bloom, entry, &[&self.down[level], coarser, &gpu.sampler, palette], target);
            coarser = target;
        }
    }
}
