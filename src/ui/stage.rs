//! What the audience sees over the world: title, caption, labels and the generation.

use egui::{Align2, Color32, FontId, Rect, Stroke, Ui, vec2};

use super::marks::{place, plated};
use super::style::{colour, ink, unit};
use crate::deck::Scene;
use crate::viewer::{Viewer, Workspace};
use crate::words::grouped;

/// The cursor disappears after resting this many seconds.
const CURSOR_SECONDS: f32 = 2.0;

fn paint_labels(ui: &Ui, viewer: &Viewer, scene: &Scene, unit: f32) {
    let (font, mut taken) = (FontId::proportional(3.2 * unit), Vec::<Rect>::new());
    for label in &scene.labels {
        let cell = viewer.navigator.nearest(label.at.map(|cell| cell + 0.5), viewer.setup());
        let pin = place(ui, viewer, cell);
        if ui.clip_rect().contains(pin) {
            let size = ui.painter().layout(label.text.clone(), font.clone(), Color32::WHITE, 46.0 * unit).size()
                + vec2(4.0, 2.4) * unit;
            let mut foot = pin - vec2(0.0, 2.2 * unit);
            // A label that would cover an earlier one stands on a longer stalk.
            while taken.iter().any(|plate| plate.intersects(Align2::CENTER_BOTTOM.anchor_size(foot, size))) {
                foot.y -= unit;
            }
            let accent = colour(viewer.theme.accent);
            ui.painter().line_segment([pin, foot], Stroke::new(0.25 * unit, accent));
            ui.painter().circle_filled(pin, 0.5 * unit, accent);
            taken.push(plated(
                ui.painter(),
                viewer.theme,
                foot,
                Align2::CENTER_BOTTOM,
                &label.text,
                font.clone(),
                50.0 * unit,
            ));
        }
    }
}

fn paint_words(ui: &Ui, viewer: &Viewer, scene: &Scene) {
    let (screen, theme) = (ui.ctx().content_rect(), viewer.theme);
    let (unit, painter) = (unit(screen), ui.painter());
    let inside = screen.shrink(2.5 * unit);
    paint_labels(ui, viewer, scene, unit);
    let mut title_room = inside.width();
    if !scene.hides_counter {
        let text = format!("generation {}", grouped(viewer.setup().generation));
        title_room -= plated(
            painter,
            theme,
            inside.right_top(),
            Align2::RIGHT_TOP,
            &text,
            FontId::monospace(3.0 * unit),
            title_room,
        )
        .width();
    }
    if !scene.title.is_empty() {
        let font = FontId::proportional(5.6 * unit);
        let plate =
            plated(painter, theme, inside.left_top(), Align2::LEFT_TOP, &scene.title, font, title_room - 2.0 * unit);
        painter.rect_filled(
            plate.shrink2(vec2(0.0, 1.6 * unit)).with_max_x(plate.left() + 0.7 * unit),
            0.3 * unit,
            colour(theme.accent),
        );
    }
    if !scene.caption.is_empty() {
        plated(
            painter,
            theme,
            inside.center_bottom(),
            Align2::CENTER_BOTTOM,
            &scene.caption,
            FontId::proportional(4.2 * unit),
            inside.width(),
        );
    }
}

/// Everything that an exported still of the scene on stage shows.
pub fn paint_scene(ui: &mut Ui, viewer: &Viewer) {
    super::style::apply_style(ui.ctx(), viewer.theme);
    if viewer.workspace == Workspace::Phutball {
        super::phutball::show(ui, viewer, &mut String::new(), &mut super::Actions::default());
    } else if let Some(scene) = viewer.stage.as_ref().and_then(|stage| stage.shown.as_ref()) {
        super::explainer::paint(ui, viewer);
        paint_words(ui, viewer, scene);
    }
}

pub fn hide_resting_cursor(ui: &Ui) {
    let resting = ui.input(|input| input.pointer.time_since_last_movement());
    if resting < CURSOR_SECONDS {
        ui.ctx().request_repaint_after_secs(CURSOR_SECONDS - resting);
    } else {
        ui.ctx().set_cursor_icon(egui::CursorIcon::None);
    }
}

pub fn show(ui: &mut Ui, viewer: &Viewer) {
    let Some(stage) = &viewer.stage else { return };
    let screen = ui.ctx().content_rect();
    let (unit, painter) = (unit(screen), ui.painter());
    hide_resting_cursor(ui);
    if stage.is_blank {
        painter.rect_filled(screen, 0.0, Color32::BLACK);
    } else {
        if let Some(pointer) = ui.input(|input| input.pointer.latest_pos()).filter(|_| stage.has_spotlight) {
            // A very thick ring darkens all but its hole.
            let (radius, reach) = (14.0 * unit, screen.size().length());
            let ring = |radius: f32| {
                (0..96)
                    .map(|step| pointer + radius * egui::Vec2::angled(step as f32 / 96.0 * std::f32::consts::TAU))
                    .collect()
            };
            painter.add(egui::Shape::closed_line(
                ring(radius + reach / 2.0),
                Stroke::new(reach, Color32::from_black_alpha(165)),
            ));
            painter.circle_stroke(pointer, radius, Stroke::new(0.3 * unit, ink(viewer.theme)));
        }
        if let Some(scene) = stage.shown.as_ref().filter(|_| viewer.workspace == Workspace::Plane) {
            paint_words(ui, viewer, scene);
        }
    }
    if stage.confirming > 0.0 {
        let corner = screen.right_top() + vec2(-2.5, 9.0) * unit;
        plated(
            painter,
            viewer.theme,
            corner,
            Align2::RIGHT_TOP,
            "Press Q again to end the talk",
            FontId::proportional(2.2 * unit),
            screen.width(),
        );
    }
}
