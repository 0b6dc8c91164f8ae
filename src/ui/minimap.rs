//! A small map of the whole grid, shown when the view holds only a part of it.

use std::sync::Arc;

use egui::{Align2, Color32, Rect, Stroke, StrokeKind, pos2, vec2};

use super::Actions;
use super::style::{card, ink};
use crate::life::Point;
use crate::player::LookAction;
use crate::simulation::Map;
use crate::viewer::Viewer;

const LONGEST_SIDE: f32 = 200.0;

#[derive(Default)]
pub struct Minimap {
    uploaded: Option<(Arc<Map>, egui::TextureHandle)>,
}

impl Minimap {
    pub fn show(&mut self, context: &egui::Context, viewer: &Viewer, room: Rect, actions: &mut Actions) {
        let is_wanted = viewer.wants_minimap() && room.height() >= LONGEST_SIDE + 20.0;
        if !is_wanted {
            return;
        }
        let Some(map) = &viewer.player.simulation.frame.map else { return };
        self.uploaded.take_if(|(uploaded, _)| !Arc::ptr_eq(uploaded, map));
        let (_, texture) = self.uploaded.get_or_insert_with(|| {
            let size = [map.image.size.width, map.image.size.height].map(|side| side as usize);
            let image = egui::ColorImage::from_rgb(size, &map.image.rgb);
            (map.clone(), context.load_texture("minimap", image, egui::TextureOptions::LINEAR))
        });
        let area = map.area;
        let visible = viewer.player.navigator.camera.visible(viewer.player.navigator.screen);
        let extent = vec2(area.width as f32, area.height as f32);
        let size = (extent * LONGEST_SIDE / extent.max_elem()).max(vec2(24.0, 24.0));
        let contents = |ui: &mut egui::Ui| {
            let (response, painter) = ui.allocate_painter(size, egui::Sense::click_and_drag());
            let map = response.rect;
            painter.image(texture.id(), map, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
            let on_map =
                |cell: Point| map.min + vec2((cell.x - area.x) as f32, (cell.y - area.y) as f32) / extent * size;
            for piece in viewer.setup().topology.pieces(visible).into_iter().map(|piece| piece.area) {
                let frame =
                    Rect::from_min_max(on_map(piece.corner()), on_map(Point::new(piece.right(), piece.bottom())));
                let frame = Rect::from_center_size(frame.center(), frame.size().max(vec2(5.0, 5.0)));
                painter.rect_stroke(frame, 1.0, Stroke::new(1.5, ink(viewer.theme())), StrokeKind::Middle);
            }
            if let Some(pointer) = response.interact_pointer_pos() {
                let cells = (map.clamp(pointer) - map.min) / size * extent;
                actions.push(LookAction::CentreOn([
                    area.x as f64 + f64::from(cells.x),
                    area.y as f64 + f64::from(cells.y),
                ]));
            }
        };
        let place =
            egui::Area::new(egui::Id::unique("minimap")).pivot(Align2::LEFT_BOTTOM).fixed_pos(room.left_bottom());
        place.show(context, |ui| card(viewer.theme()).inner_margin(5).corner_radius(6).show(ui, contents));
    }
}
