//! A volume repacked for rays, with the hazes that tell what is empty and what is crowded.

use wgpu::TextureFormat;

use crate::engine::{Revision, Stacking, Volume};
use crate::gpu::{Gpu, Kernel, SolidKernel, Uniform};

/// A volume in small boxes of cells, so that a ray can skip the empty ones. A haze is its blurred density, for shadows.
pub struct Bricks {
    stacking: Stacking,
    pub bricks: wgpu::TextureView,
    pub fine_haze: wgpu::TextureView,
    /// The second has the result.
    pub coarse_hazes: [wgpu::TextureView; 2],
    shown: Uniform<[u32; 4]>,
    /// The revision and the layers that they are of.
    holds: Option<(Revision, u32)>,
}

fn texels(view: &wgpu::TextureView) -> u32 {
    let size = view.texture().size();
    size.width * size.height * size.depth_or_array_layers
}

impl Bricks {
    fn new(gpu: &Gpu, stacking: Stacking) -> Self {
        let [across, down, depth] = stacking.blocks();
        let fine = [8 * across, down, depth.div_ceil(4)];
        let haze = |texels: [u32; 3]| gpu.solid_texture("haze", texels, TextureFormat::Rgba8Unorm);
        Self {
            stacking,
            bricks: gpu.solid_texture("bricks", [4 * across, fine[1], fine[2]], TextureFormat::Rgba32Uint),
            fine_haze: haze(fine),
            coarse_hazes: [(); 2].map(|()| haze(fine.map(|side| side.div_ceil(4)))),
            shown: Uniform::new(gpu),
            holds: None,
        }
    }

    pub fn would_fit(gpu: &Gpu, stacking: Stacking) -> bool {
        gpu.if_there_is_room(|| Self::new(gpu, stacking)).is_some()
    }

    fn rebuild(&self, gpu: &Gpu, volume: &Volume, layers: u32) {
        let Self { bricks, fine_haze, coarse_hazes: [first, second], .. } = self;
        let brick_layers = self.stacking.sides[2].div_ceil(4);
        let shown = self.shown.set(gpu, &[layers, brick_layers, first.texture().depth_or_array_layers(), 0]);
        let kernel = Kernel::Solid(SolidKernel::Bricks { planes: self.stacking.planes });
        let repack = gpu.launch(kernel, &[shown, &volume.cells, bricks, fine_haze]);
        let passes = [
            (SolidKernel::Coarsen, fine_haze, first),
            (SolidKernel::Spread { axis: 0 }, first, second),
            (SolidKernel::Spread { axis: 1 }, second, first),
            (SolidKernel::Spread { axis: 2 }, first, second),
        ];
        let hazes = passes.map(|(kernel, from, to)| gpu.launch(Kernel::Solid(kernel), &[from, to, shown]));
        gpu.submit("bricks", |encoder| {
            repack.run(encoder, texels(bricks) / 4);
            hazes.iter().for_each(|launch| launch.run(encoder, texels(first)));
        });
    }

    /// Of the lowest `layers` of a volume. Those in `kept` are used again if they can be.
    pub fn of<'a>(kept: &'a mut Option<Self>, gpu: &Gpu, volume: &Volume, revision: Revision, layers: u32) -> &'a Self {
        kept.take_if(|bricks| bricks.stacking != volume.stacking);
        let bricks = kept.get_or_insert_with(|| Self::new(gpu, volume.stacking));
        if bricks.holds.replace((revision, layers)) != Some((revision, layers)) {
            bricks.rebuild(gpu, volume, layers);
        }
        bricks
    }
}
