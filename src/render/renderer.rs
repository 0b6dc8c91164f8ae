//! Draws the screen from fields.

use std::sync::Arc;

use super::flash::FlashGuard;
use super::picture::Picture;
use super::placing::{Placing, ViewUniform, pixels_known};
use crate::engine::Field;
use crate::gpu::{FragmentPass, Gpu, Module, Uniform, size_of_view};
use crate::life::Rect;
use crate::view::{Colour, Palette};

pub struct Renderer {
    gpu: Gpu,
    palette: Uniform<Palette>,
    /// One for each field in a picture.
    views: Vec<Uniform<ViewUniform>>,
    guard: Option<FlashGuard>,
    epoch: Option<u64>,
}

impl Renderer {
    pub fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), palette: Uniform::new(gpu), views: Vec::new(), guard: None, epoch: None }
    }

    /// Draws the part of the picture that starts at `offset` over the whole of `target`. Where the first of `fields`
    /// does not reach, because the camera has outrun it, the next stands in.
    pub fn draw(&mut self, fields: &[Arc<Field>], picture: &Picture, target: &wgpu::TextureView, offset: [u32; 2]) {
        let gpu = &self.gpu;
        // Those from before a reset are no use.
        let fields: Vec<_> = fields.iter().filter(|field| field.gpu.is_same_device(gpu)).collect();
        if fields.is_empty() {
            return clear(gpu, target, picture.theme.background);
        }
        let size = size_of_view(target);
        let whole = Rect::new(offset[0].into(), offset[1].into(), size[0].into(), size[1].into());
        let covering = fields.iter().position(|field| pixels_known(field, picture).encloses(whole));
        let needed = &fields[..covering.map_or(fields.len(), |index| index + 1)];
        self.views.resize_with(self.views.len().max(needed.len()), || Uniform::new(gpu));

        let kept = self.guard.take().filter(|guard| size_of_view(&guard.fresh) == size);
        self.guard = picture.flash_guard.map(|_| kept.unwrap_or_else(|| FlashGuard::new(gpu, size)));
        let is_cut = self.epoch.replace(picture.epoch) != Some(picture.epoch);
        let palette = self.palette.set(gpu, &picture.theme.palette());

        gpu.submit("draw", |encoder| {
            for (index, field) in needed.iter().enumerate().rev() {
                let is_backmost = index + 1 == needed.len();
                let part = if is_backmost { Some(whole) } else { pixels_known(field, picture).intersection(whole) };
                let Some(part) = part.map(|part| part.moved(-whole.corner())) else { continue };
                let Placing { view, entry } = Placing::new(field, picture, offset);
                let pass = FragmentPass {
                    module: Module::Draw { activity: field.contents.sight.shows_activity },
                    entry,
                    resources: &[self.views[index].set(gpu, &view), palette, &*field.bins],
                    targets: &[self.guard.as_ref().map_or(target, |guard| &guard.fresh)],
                    part: [part.x, part.y, part.width, part.height].map(|pixels| pixels as u32),
                };
                gpu.draw(encoder, &pass);
            }
            if let (Some(guard), Some(seconds)) = (&mut self.guard, picture.flash_guard) {
                if is_cut {
                    guard.restart();
                }
                guard.show(gpu, encoder, target, seconds);
            }
        });
    }
}

fn clear(gpu: &Gpu, view: &wgpu::TextureView, colour: Colour) {
    let [r, g, b] = colour.bytes().map(|byte| f64::from(byte) / 255.0);
    let ops =
        wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a: 1.0 }), store: wgpu::StoreOp::Store };
    let color_attachments =
        &[Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })];
    gpu.submit("clear", |encoder| {
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() });
    });
}
