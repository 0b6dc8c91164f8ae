//! Draws egui's output with wgpu, in a window or on a canvas.

use crate::gpu::{Gpu, begin_pass};

/// Runs egui, and paints its output on one device.
pub struct Painter {
    pub context: egui::Context,
    renderer: egui_wgpu::Renderer,
    primitives: Vec<egui::ClippedPrimitive>,
    pixels_per_point: f32,
    unused_textures: Vec<egui::TextureId>,
    /// How many of `TextureId::User` there are.
    slots: usize,
}

/// What a frame asks of the window.
pub struct FrameOutput {
    pub platform: egui::PlatformOutput,
    pub repaint_delay: std::time::Duration,
}

impl Painter {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        let renderer = egui_wgpu::Renderer::new(&gpu.device, format, options);
        Self {
            context: egui::Context::default(),
            renderer,
            primitives: Vec::new(),
            pixels_per_point: 1.0,
            unused_textures: Vec::new(),
            slots: 0,
        }
    }

    /// Lays out a frame. Its textures are uploaded now, since the frame may never be painted.
    pub fn run(&mut self, gpu: &Gpu, input: egui::RawInput, show: impl FnMut(&mut egui::Ui)) -> FrameOutput {
        let mut output = self.context.run_ui(input, show);
        let changed = std::mem::take(&mut output.textures_delta.set);
        let freed = std::mem::take(&mut output.textures_delta.free);
        self.unused_textures.drain(..).for_each(|id| self.renderer.free_texture(&id));
        self.unused_textures.extend(freed);
        for (id, deltas) in changed {
            deltas.iter().for_each(|delta| self.renderer.update_texture(&gpu.device, &gpu.queue, id, delta));
        }
        self.pixels_per_point = output.pixels_per_point;
        self.primitives = self.context.tessellate(output.shapes, output.pixels_per_point);
        let repaint_delay = output.viewport_output.values().map(|viewport| viewport.repaint_delay).min();
        FrameOutput {
            platform: output.platform_output,
            repaint_delay: repaint_delay.unwrap_or(std::time::Duration::MAX),
        }
    }

    /// Makes `TextureId::User(slot)` stand for `texture`.
    pub fn bind(&mut self, gpu: &Gpu, slot: usize, texture: &wgpu::TextureView) {
        let filter = wgpu::FilterMode::Nearest;
        while self.slots <= slot {
            self.renderer.register_native_texture(&gpu.device, texture, filter);
            self.slots += 1;
        }
        self.renderer.update_egui_texture_from_wgpu_texture(
            &gpu.device,
            texture,
            filter,
            egui::TextureId::User(slot as u64),
        );
    }

    /// Paints the last frame over `target`.
    pub fn paint(&mut self, gpu: &Gpu, target: &wgpu::TextureView) {
        let size_in_pixels = [target.texture().width(), target.texture().height()];
        let screen = egui_wgpu::ScreenDescriptor { size_in_pixels, pixels_per_point: self.pixels_per_point };
        gpu.submit("overlay", |encoder| {
            // It returns commands only for paint callbacks, and there are none.
            self.renderer.update_buffers(&gpu.device, &gpu.queue, encoder, &self.primitives, &screen);
            self.renderer.render(&mut begin_pass(encoder, "overlay", &[target]), &self.primitives, &screen);
        });
    }
}
