//! What is drawn over the cells: the selection, the stamp's ghost and the name of an object.

use egui::{Align2, Color32, FontId, Painter, Pos2, Shape, Stroke, Ui, pos2, vec2};

use super::style::{colour, ink, plate};
use crate::document::Ink;
use crate::life::{Point, Rect};
use crate::view::Theme;
use crate::viewer::{Tool, Viewer};

/// A stamp with more cells shows only its outline.
const MOST_GHOST_CELLS: u64 = 20_000;

/// Where a world position is on the screen.
pub fn place(ui: &Ui, viewer: &Viewer, world: [f64; 2]) -> Pos2 {
    let [x, y] = viewer.navigator.pixel_of(world);
    world_rect(ui, viewer).min + vec2(x as f32, y as f32) / ui.pixels_per_point()
}

/// The part of the window that shows the world.
pub fn world_rect(ui: &Ui, viewer: &Viewer) -> egui::Rect {
    let ([x, y], [width, height]) = (viewer.world_corner, viewer.navigator.screen.size);
    egui::Rect::from_min_size(pos2(x as f32, y as f32), vec2(width as f32, height as f32)) / ui.pixels_per_point()
}

pub fn cell_side(ui: &Ui, viewer: &Viewer) -> f32 {
    viewer.navigator.scale() as f32 / ui.pixels_per_point()
}

pub fn cell_square(ui: &Ui, viewer: &Viewer, cell: Point) -> egui::Rect {
    let middle = place(ui, viewer, [cell.x as f64 + 0.5, cell.y as f64 + 0.5]);
    egui::Rect::from_center_size(middle, egui::Vec2::splat(cell_side(ui, viewer).max(1.0)))
}

fn outline(ui: &Ui, viewer: &Viewer, area: Rect, fill: Color32) {
    let corners = [[area.x, area.y], [area.right(), area.y], [area.right(), area.bottom()], [area.x, area.bottom()]];
    let points: Vec<Pos2> = corners.map(|corner| place(ui, viewer, corner.map(|value| value as f64))).into();
    ui.painter().add(Shape::convex_polygon(points.clone(), fill, Stroke::new(3.5, colour(viewer.theme.background))));
    ui.painter().add(Shape::closed_line(points, Stroke::new(1.5, ink(viewer.theme))));
}

/// Text on a plate, anchored at `at` and kept on the screen. Returns the plate.
pub fn plated(
    painter: &Painter,
    theme: &Theme,
    at: Pos2,
    anchor: Align2,
    text: &str,
    font: FontId,
    wrap: f32,
) -> egui::Rect {
    let padding = vec2(0.55, 0.3) * font.size;
    let weight = (font.size / 40.0).round();
    let mut job = egui::text::LayoutJob::simple(text.into(), font, ink(theme), wrap - 2.0 * padding.x);
    job.halign = anchor.x();
    let galley = painter.layout_job(job);
    let (mut rect, screen) = (anchor.anchor_size(at, galley.size() + 2.0 * padding), painter.clip_rect());
    rect =
        rect.translate((screen.max - rect.max).min(egui::Vec2::ZERO) + (screen.min - rect.min).max(egui::Vec2::ZERO));
    painter.rect_filled(rect, padding.y, plate(theme));
    // The built-in face is light, so large text is struck twice to carry across a hall.
    for offset in [0.0, weight].into_iter().take(if weight < 0.5 { 1 } else { 2 }) {
        painter.galley(rect.min + padding - galley.rect.min.to_vec2() + vec2(offset, 0.0), galley.clone(), ink(theme));
    }
    rect
}

/// A stroke shows at once, however long the simulation takes to come to it.
fn paint_pending_strokes(ui: &Ui, viewer: &Viewer) {
    for pending in &viewer.editor.pending {
        let fill = if pending.stroke.ink == Ink::State(0) { viewer.theme.background } else { viewer.theme.born };
        // Far out, many cells share a pixel.
        let cells_a_pixel = viewer.navigator.camera.zoom.recip().ceil() as usize;
        for cell in pending.stroke.cells().step_by(cells_a_pixel) {
            let square = cell_square(ui, viewer, cell).scale_from_center(0.88);
            ui.painter().rect_filled(square, 0.2 * square.width(), colour(fill));
        }
    }
}

pub fn paint(ui: &Ui, viewer: &Viewer) {
    if viewer.navigator.orbiter.is_rolled() {
        return;
    }
    paint_pending_strokes(ui, viewer);
    let (editor, accent) = (&viewer.editor, colour(viewer.theme.accent));
    if let Some(selection) = editor.selection {
        outline(ui, viewer, selection, accent.gamma_multiply(0.14));
    }
    let is_on_grid = |cell: Point| viewer.navigator.shown_grid(viewer.setup()).is_none_or(|grid| grid.contains(cell));
    match (editor.tool, viewer.pointed_cell(), &editor.stamp) {
        (Tool::Stamp, Some(at), Some(stamp)) => {
            outline(
                ui,
                viewer,
                stamp.bounds().unwrap_or_default().moved(at),
                colour(viewer.theme.background).gamma_multiply(0.55),
            );
            let glow = colour(viewer.theme.glow).gamma_multiply(0.8);
            for (cell, _) in stamp.iter().take(if stamp.population() <= MOST_GHOST_CELLS { usize::MAX } else { 0 }) {
                ui.painter().rect_filled(cell_square(ui, viewer, cell + at).scale_from_center(0.88), 0.0, glow);
            }
        }
        (Tool::Draw | Tool::Erase, Some(at), _) if cell_side(ui, viewer) >= 4.0 && is_on_grid(at) => {
            outline(ui, viewer, Rect::spanning(at, at), Color32::TRANSPARENT);
        }
        _ => {}
    }
    if let Some((object, area)) = viewer.insight.pointed.as_ref().filter(|_| viewer.shows_overlay()) {
        outline(ui, viewer, area.grown(1), Color32::TRANSPARENT);
        let above = place(ui, viewer, [area.centre()[0], area.y as f64 - 1.0]) - vec2(0.0, 6.0);
        let text = format!("{}: {}", object.label(), object.describe());
        plated(ui.painter(), viewer.theme, above, Align2::CENTER_BOTTOM, &text, FontId::proportional(15.0), 420.0);
    }
}
