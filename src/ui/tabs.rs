//! The strip at the top right, from which the panels open.

use egui::{Align2, Ui};

use super::Actions;
use super::style::{MARGIN, card};
use crate::viewer::{Panel, Request, Switch, Viewer, Workspace};

pub const PANELS: [(Panel, &str); 9] = [
    (Panel::Soup, "Soup"),
    (Panel::Rule, "Rule"),
    (Panel::Patterns, "Patterns"),
    (Panel::Finds, "Finds"),
    (Panel::Graph, "Graph"),
    (Panel::View, "View"),
    (Panel::File, "File"),
    (Panel::Talk, "Talk"),
    (Panel::Commands, "Commands"),
];

const WIDTH: f32 = 640.0;

pub fn show(context: &egui::Context, viewer: &Viewer, actions: &mut Actions) -> egui::Rect {
    let width = (context.content_rect().width() - 4.0 * MARGIN).clamp(120.0, WIDTH);
    let contents = |ui: &mut Ui| {
        ui.set_max_width(width);
        ui.spacing_mut().item_spacing.x = 1.0;
        ui.horizontal_wrapped(|ui| {
            for (panel, name) in PANELS {
                if panel != Panel::Finds || !viewer.setup().rule.is_cubic() {
                    actions.on(ui.selectable_label(viewer.overlay.panel == Some(panel), name), panel);
                }
            }
            egui::Popup::menu(&ui.selectable_label(false, "More")).show(|ui| {
                actions.on(ui.button("Ambient mode"), Switch::Ambient);
                actions.on(ui.button("Phutball"), Workspace::Phutball);
                actions.on(ui.button("Fullscreen"), Request::ToggleFullscreen);
                actions.on(ui.button("Screenshot"), Request::Screenshot);
                actions.on(ui.button("Hide the overlay"), Switch::Overlay);
            });
        });
    };
    let area =
        egui::Area::new(egui::Id::unique(("tabs", width as u32 / 10))).anchor(Align2::RIGHT_TOP, [-MARGIN, MARGIN]);
    area.default_width(WIDTH).show(context, |ui| card(viewer.theme()).inner_margin(4).show(ui, contents)).response.rect
}
