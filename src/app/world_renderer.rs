//! Draws the worlds: straight into the window, or on stage into panes that the overlay then places.

use super::painter::Painter;
use crate::gpu::{Gpu, size_of_view};
use crate::life::Point;
use crate::picture::{CANVAS_FORMAT, Renderer};
use crate::talk::WorldView;
use crate::viewer::{Viewer, Workspace};

struct Slot {
    renderer: Renderer,
    texture: wgpu::TextureView,
    /// What the texture holds.
    world: Option<WorldView>,
}

/// Draws a viewer's worlds on one device. It draws a pane again only when that pane has changed.
pub struct WorldRenderer {
    gpu: Gpu,
    renderer: Renderer,
    slots: Vec<Slot>,
}

impl WorldRenderer {
    pub fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), renderer: Renderer::new(gpu), slots: Vec::new() }
    }

    fn draw_pane(&mut self, index: usize, world: &WorldView) -> &wgpu::TextureView {
        let size = [world.rect.width(), world.rect.height()].map(|side| (side as u32).max(1));
        let texture = || self.gpu.target("pane", size, CANVAS_FORMAT);
        if index == self.slots.len() {
            self.slots.push(Slot { renderer: Renderer::new(&self.gpu), texture: texture(), world: None });
        }
        let slot = &mut self.slots[index];
        if size_of_view(&slot.texture) != size {
            slot.texture = texture();
        }
        if slot.world.as_ref() != Some(world) {
            slot.renderer.draw(&world.fields, &world.picture, &slot.texture, Point::default());
            slot.world = Some(world.clone());
        }
        &slot.texture
    }

    /// Draws all that lies under the overlay of `painter`.
    pub fn draw(&mut self, viewer: &Viewer, painter: &mut Painter, target: &wgpu::TextureView) {
        let Some(frame) = viewer.stage.as_ref().map(|stage| &stage.frame) else {
            self.slots.clear();
            if viewer.workspace() == Workspace::Plane {
                let picture = viewer.player.viewport.picture.unwrap_or_else(|| viewer.picture());
                self.renderer.draw(&viewer.player.viewport.fields, &picture, target, Point::default());
            }
            return;
        };
        let leaving = frame.leaving.iter().flat_map(|(background, _)| &background.worlds);
        let worlds: Vec<&WorldView> = frame.background.worlds.iter().chain(leaving).collect();
        let in_panes = usize::from(!viewer.has_panes());
        for world in &worlds[..in_panes] {
            self.renderer.draw(&world.fields, &world.picture, target, Point::default());
        }
        for (index, world) in worlds[in_panes..].iter().enumerate() {
            let texture = self.draw_pane(index, world).clone();
            painter.bind(&self.gpu, in_panes + index, &texture);
        }
        self.slots.iter_mut().skip(worlds.len() - in_panes).for_each(|idle| idle.world = None);
    }
}
