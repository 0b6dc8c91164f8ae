//! Draws the stage where no window shows it: for an export, and for the speaker's pictures.

use super::painter::Painter;
use super::world_renderer::WorldRenderer;
use crate::gpu::Gpu;
use crate::picture::CANVAS_FORMAT;
use crate::ui::{self, SlidePainter};
use crate::viewer::Viewer;

/// Draws a viewer's stage into a texture of the viewer's size.
pub struct OffscreenRenderer {
    gpu: Gpu,
    painter: Painter,
    world_renderer: WorldRenderer,
    slide_painter: SlidePainter,
}

impl OffscreenRenderer {
    pub fn new(gpu: &Gpu) -> Self {
        let painter = Painter::new(gpu, CANVAS_FORMAT);
        Self {
            gpu: gpu.clone(),
            painter,
            world_renderer: WorldRenderer::new(gpu),
            slide_painter: SlidePainter::default(),
        }
    }

    fn shoot(&mut self, viewer: &Viewer, with_slide: bool) -> wgpu::Texture {
        let Self { gpu, painter, world_renderer, slide_painter } = self;
        let size = egui::Vec2::from(viewer.player.window_size.map(|side| side as f32));
        let input = egui::RawInput {
            screen_rect: Some(egui::Rect::from_min_size(egui::Pos2::ZERO, size)),
            max_texture_side: Some(gpu.max_texture_side() as usize),
            ..Default::default()
        };
        // The first pass sets the style and finds the sizes of widgets.
        for _ in 0..2 {
            painter
                .run(gpu, input.clone(), |ui| ui::paint_scene(ui, viewer, with_slide.then_some(&mut *slide_painter)));
        }
        let target = gpu.target("stage", viewer.player.window_size.map(|side| side as u32), CANVAS_FORMAT);
        world_renderer.draw(viewer, painter, &target);
        painter.paint(gpu, &target);
        target.texture().clone()
    }

    /// What the audience sees, or would see if the screen were not blank.
    pub fn picture(&mut self, viewer: &Viewer) -> wgpu::Texture {
        self.shoot(viewer, true)
    }

    /// Without the slide's words and marks.
    pub fn background(&mut self, viewer: &Viewer) -> wgpu::Texture {
        self.shoot(viewer, false)
    }
}
