//! Flash safety: keeps large swings of brightness under three a second. `flash_meter.wgsl` has the rule.

use super::pipeline::{Coat, Module, Pipelines, inner_texture};
use crate::gpu::Gpu;
use crate::gpu::kernels::Kernel;

/// The size of `Guard` in `flash_meter.wgsl`.
pub const GUARD_BYTES: u64 = 4 + 10 * 16;

pub struct FlashGuard {
    /// Where the unguarded frame is drawn.
    pub fresh: wgpu::TextureView,
    shown: [wgpu::TextureView; 2],
    state: wgpu::Buffer,
    restarts: bool,
}

impl FlashGuard {
    pub fn new(gpu: &Gpu, size: [u32; 2]) -> Self {
        Self {
            fresh: inner_texture(gpu, "unguarded frame", size),
            shown: [(); 2].map(|()| inner_texture(gpu, "guarded frame", size)),
            state: gpu.storage("flash guard", GUARD_BYTES),
            restarts: true,
        }
    }

    /// Lets the next frame through whole.
    pub fn restart(&mut self) {
        self.restarts = true;
    }

    pub fn show(
        &mut self,
        gpu: &Gpu,
        pipelines: &mut Pipelines,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
        seconds: f64,
    ) {
        let timing = gpu.uniform(&[seconds as f32, f32::from(std::mem::take(&mut self.restarts)), 0.0, 0.0]);
        gpu.launch(Kernel::FlashMeter, &[&timing, &self.fresh, &self.shown[0], &self.state]).run(encoder, 1);
        let blend = gpu.uniform(&[0_f32; 4]);
        encoder.copy_buffer_to_buffer(&self.state, 0, &blend, 0, 4);
        let coat = Coat {
            module: Module::FlashBlend,
            entry: "blended",
            resources: &[&self.fresh, &self.shown[0], &blend],
            targets: &[target, &self.shown[1]],
            size: super::pipeline::size_of_view(target),
        };
        pipelines.apply(gpu, encoder, &coat);
        self.shown.swap(0, 1);
    }
}
