//! Flash safety: keeps large swings of brightness under three a second. `flash_meter.wgsl` has the rule.

use crate::gpu::{FragmentPass, Gpu, Kernel, Module, Uniform, size_of_view};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// The size of `Guard` in `flash_meter.wgsl`.
pub const GUARD_BYTES: u64 = 4 + 10 * 16;

pub struct FlashGuard {
    /// Where the unguarded frame is drawn.
    pub fresh: wgpu::TextureView,
    shown: [wgpu::TextureView; 2],
    state: wgpu::Buffer,
    timing: Uniform<[f32; 4]>,
    blend: wgpu::Buffer,
    restarts: bool,
}

impl FlashGuard {
    pub fn new(gpu: &Gpu, size: [u32; 2]) -> Self {
        Self {
            fresh: gpu.target("unguarded frame", size, FORMAT),
            shown: [(); 2].map(|()| gpu.target("guarded frame", size, FORMAT)),
            state: gpu.storage("flash guard", GUARD_BYTES),
            timing: Uniform::new(gpu),
            blend: Uniform::constant(gpu, &[0_f32; 4]),
            restarts: true,
        }
    }

    /// Lets the next frame through whole.
    pub fn restart(&mut self) {
        self.restarts = true;
    }

    pub fn show(&mut self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, target: &wgpu::TextureView, seconds: f64) {
        let timing = self.timing.set(gpu, &[seconds as f32, f32::from(std::mem::take(&mut self.restarts)), 0.0, 0.0]);
        gpu.launch(Kernel::FlashMeter, &[timing, &self.fresh, &self.shown[0], &self.state]).run(encoder, 1);
        encoder.copy_buffer_to_buffer(&self.state, 0, &self.blend, 0, 4);
        let [width, height] = size_of_view(target);
        let pass = FragmentPass {
            module: Module::FlashBlend,
            entry: "blended",
            resources: &[&self.fresh, &self.shown[0], &self.blend],
            targets: &[target, &self.shown[1]],
            part: [0, 0, width, height],
        };
        gpu.draw(encoder, &pass);
        self.shown.swap(0, 1);
    }
}
