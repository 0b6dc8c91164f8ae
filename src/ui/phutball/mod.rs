//! The Phutball screen: the board, and the panel beside it.

mod board;
mod rules;
mod sidebar;

use egui::{Rect, Ui};

use super::Actions;
use super::style::colour;
use crate::viewer::Viewer;

#[cfg(test)]
pub use board::Geometry;

/// Divides the screen between the board and the sidebar, in that order.
pub fn layout(screen: Rect, is_on_stage: bool) -> (Rect, Rect) {
    let inside = screen.shrink(12.0_f32.min(screen.size().min_elem() / 4.0));
    let sidebar = if is_on_stage { (0.36 * inside.width()).max(280.0) } else { 340.0_f32.min(0.5 * inside.width()) };
    let board = (0.84 * inside.height()).min(inside.width() - sidebar - 24.0).max(40.0);
    let left = inside.center().x - (board + 24.0 + sidebar) / 2.0;
    (
        inside.with_min_x(left).with_max_x(left + board),
        inside.with_min_x(left + board + 24.0).with_max_x(left + board + 24.0 + sidebar),
    )
}

pub fn show(ui: &mut Ui, viewer: &Viewer, path: &mut String, actions: &mut Actions) {
    let screen = super::slide_area::slide_rect(ui, viewer);
    // Outside a talk, the background also covers the strip beside a laptop's camera notch.
    let background = if viewer.stage.is_some() { screen } else { ui.ctx().viewport_rect() };
    ui.painter().rect_filled(background, 0.0, colour(viewer.theme().background));
    let (board, sidebar) = layout(screen, viewer.stage.is_some());
    if viewer.game().shows_rules {
        rules::show(&mut ui.new_child(egui::UiBuilder::new().max_rect(board).id_salt("rules")), viewer.theme());
    } else {
        board::show(ui, viewer, board, actions);
    }
    let mut ui = ui.new_child(egui::UiBuilder::new().max_rect(sidebar).id_salt("sidebar"));
    egui::ScrollArea::vertical().auto_shrink(false).show(&mut ui, |ui| sidebar::show(ui, viewer, path, actions));
}
