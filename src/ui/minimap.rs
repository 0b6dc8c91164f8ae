//! A small map of the whole grid, shown when the view holds only a part of it.

use std::sync::Arc;

use egui::{Align2, Color32, Rect, Stroke, StrokeKind, pos2, vec2};

use super::Actions;
use super::style::{card, colour, ink};
use crate::life::{Point, Summary};
use crate::viewer::{LookAction, Viewer};

const LONGEST_SIDE: f32 = 150.0;

#[derive(Default)]
pub struct Minimap {
    drawn: Option<(Arc<Summary>, &'static str, egui::TextureHandle)>,
}

fn image(summary: &Summary, viewer: &Viewer) -> egui::ColorImage {
    let theme = viewer.theme;
    let most = summary.regions.iter().map(|region| region.population).max().unwrap_or(0).max(1) as f32;
    let pixels = summary.regions.iter().map(|region| match (region.population, region.activity) {
        (0, _) => colour(theme.background),
        (_, 1..) if viewer.shows_activity => {
            colour(theme.quiet).lerp_to_gamma(colour(theme.glow), 0.3 + (region.activity as f32 / most).min(0.7))
        }
        (count, _) => {
            let full = if viewer.shows_activity { theme.quiet } else { theme.density[1] };
            colour(theme.background).lerp_to_gamma(colour(full), 0.16 + 0.84 * (count as f32 / most).powi(2))
        }
    });
    egui::ColorImage::new([summary.columns, summary.regions.len() / summary.columns], pixels.collect())
}

impl Minimap {
    pub fn show(&mut self, context: &egui::Context, viewer: &Viewer, room: Rect, actions: &mut Actions) {
        let Some(summary) = viewer.status().summary.as_ref() else { return };
        let (visible, area) = (viewer.navigator.camera.visible(viewer.navigator.screen), summary.area);
        let shows_all = visible.grown(2).area() as f64 >= 0.7 * area.area() as f64
            || summary.bounds.is_none_or(|it| visible.encloses(it));
        if !viewer.settings.minimap || shows_all || viewer.explainer.is_on || room.height() < LONGEST_SIDE + 20.0 {
            return;
        }
        self.drawn.take_if(|(drawn, theme, _)| !Arc::ptr_eq(drawn, summary) || *theme != viewer.theme.name);
        let (_, _, texture) = self.drawn.get_or_insert_with(|| {
            (
                summary.clone(),
                viewer.theme.name,
                context.load_texture("minimap", image(summary, viewer), egui::TextureOptions::LINEAR),
            )
        });
        let extent = vec2(area.width as f32, area.height as f32);
        let covered = extent / (texture.resolution_vec2() * summary.region_side as f32);
        let size = (extent * LONGEST_SIDE / extent.max_elem()).max(vec2(24.0, 24.0));
        let contents = |ui: &mut egui::Ui| {
            let (response, painter) = ui.allocate_painter(size, egui::Sense::click_and_drag());
            let map = response.rect;
            painter.image(texture.id(), map, Rect::from_min_size(pos2(0.0, 0.0), covered), Color32::WHITE);
            let on_map =
                |cell: Point| map.min + vec2((cell.x - area.x) as f32, (cell.y - area.y) as f32) / extent * size;
            for piece in viewer.setup().topology.pieces(visible).into_iter().map(|piece| piece.area) {
                let frame =
                    Rect::from_min_max(on_map(piece.corner()), on_map(Point::new(piece.right(), piece.bottom())));
                let frame = Rect::from_center_size(frame.center(), frame.size().max(vec2(5.0, 5.0)));
                painter.rect_stroke(frame, 1.0, Stroke::new(1.5, ink(viewer.theme)), StrokeKind::Middle);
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
        place.show(context, |ui| card(viewer.theme).inner_margin(5).corner_radius(6).show(ui, contents));
    }
}
