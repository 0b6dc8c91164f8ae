//! The bar along the bottom: time, zoom and the panels.

use egui::{Align2, Response, Shape, Stroke, Ui, vec2};

use super::Actions;
use super::style::{MARGIN, card};
use crate::view::Speed;
use crate::viewer::{LookAction, Panel, Switch, TimeAction, Viewer, Workspace};

const PANELS: [(Panel, &str); 9] = [
    (Panel::Rule, "Rule"),
    (Panel::Soup, "Soup"),
    (Panel::Patterns, "Patterns"),
    (Panel::Edit, "Edit"),
    (Panel::File, "File"),
    (Panel::Analyse, "Analyse"),
    (Panel::View, "View"),
    (Panel::Talk, "Talk"),
    (Panel::Help, "Help"),
];

/// A window narrower than this gets the panels on a row of their own.
const ONE_ROW_WIDTH: f32 = 1200.0;

/// An icon is triangles, each from one x to a tip at another, and upright bars.
fn icon_button(ui: &mut Ui, name: &str, key: &str, triangles: &[(f32, f32)], bars: &[f32], is_main: bool) -> Response {
    let response =
        ui.add(egui::Button::new("").min_size(vec2(if is_main { 40.0 } else { 30.0 }, 26.0)).selected(is_main));
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, name));
    let ink = if is_main { ui.visuals().selection.stroke.color } else { ui.visuals().text_color() };
    let at = |x: f32, y: f32| response.rect.center() + vec2(x, y);
    for (base, tip) in triangles {
        ui.painter().add(Shape::convex_polygon(
            vec![at(*base, -6.0), at(*tip, 0.0), at(*base, 6.0)],
            ink,
            Stroke::NONE,
        ));
    }
    for x in bars {
        ui.painter().line_segment([at(*x, -6.0), at(*x, 6.0)], Stroke::new(if is_main { 3.5 } else { 2.0 }, ink));
    }
    response.on_hover_text(format!("{name} ({key})"))
}

fn readout(ui: &mut Ui, width: f32, text: String) {
    ui.add_sized(vec2(width, 26.0), egui::Label::new(text));
}

fn time_controls(ui: &mut Ui, viewer: &Viewer, actions: &mut Actions) {
    actions.on(icon_button(ui, "Reset", "R", &[(1.0, -5.0), (7.0, 1.0)], &[-6.0], false), TimeAction::Restart);
    actions.on(icon_button(ui, "Step back", "Backspace", &[(2.0, -6.0)], &[5.0], false), TimeAction::StepBack);
    let run = if viewer.pace.is_running {
        icon_button(ui, "Pause", "Space", &[], &[-3.5, 3.5], true)
    } else {
        icon_button(ui, "Run", "Space", &[(-4.0, 6.0)], &[], true)
    };
    actions.on(run, TimeAction::ToggleRun);
    actions.on(icon_button(ui, "Step", "N", &[(-2.0, 6.0)], &[-5.0], false), TimeAction::StepForward);
    ui.add_space(6.0);
    let mut rung = Speed::LADDER.partition_point(|rung| *rung < viewer.pace.rate());
    ui.spacing_mut().slider_width = 100.0;
    let slider = ui.add(egui::Slider::new(&mut rung, 0..=Speed::LADDER.len()).show_value(false));
    ui.ctx().accesskit_node_builder(slider.id, |node| node.set_label("Speed"));
    if slider.on_hover_text("Generations a second (+ and -)").changed() {
        actions.push(TimeAction::SetSpeed(Speed::LADDER.get(rung).map_or(Speed::Max, |rate| Speed::Rate(*rate))));
    }
    readout(ui, 54.0, viewer.pace.speed.to_string());
}

fn zoom_controls(ui: &mut Ui, viewer: &Viewer, actions: &mut Actions) {
    let navigator = &viewer.navigator;
    let zoom = if navigator.is_solid() { navigator.orbiter.pose.distance.recip() } else { navigator.camera.zoom };
    let rounded = |value: f64| if value < 10.0 { (value * 10.0).round() / 10.0 } else { value.round() };
    actions.on(ui.button("−").on_hover_text("Zoom out ([)"), LookAction::ZoomOut);
    readout(
        ui,
        44.0,
        match zoom {
            _ if navigator.is_solid() => format!("×{}", rounded(zoom)),
            ..1e-4 => format!("1:2^{:.0}", -zoom.log2()),
            ..0.95 => format!("1:{}", rounded(zoom.recip())),
            _ => format!("{}:1", rounded(zoom)),
        },
    );
    actions.on(ui.button("+").on_hover_text("Zoom in (])"), LookAction::ZoomIn);
    actions.on(ui.button("Fit").on_hover_text("Show all of it (F)"), LookAction::Fit);
}

fn panel_buttons(ui: &mut Ui, viewer: &Viewer, actions: &mut Actions) {
    ui.spacing_mut().item_spacing.x = 1.0;
    for (panel, name) in PANELS {
        if panel == Panel::Help {
            let ambient = ui.selectable_label(false, "Ambient").on_hover_text("Sit back: one world after another (W)");
            actions.on(ambient, Switch::Ambient);
            actions.on(ui.selectable_label(false, "Phutball"), Workspace::Phutball);
        }
        actions.on(ui.selectable_label(viewer.panel == Some(panel), name), panel);
    }
}

/// Returns the bar's height.
pub fn show(context: &egui::Context, viewer: &Viewer, actions: &mut Actions) -> f32 {
    let width = context.content_rect().width();
    // Each layout has its own id, so that egui measures it afresh.
    let area = egui::Area::new(egui::Id::unique(("bar", width.min(ONE_ROW_WIDTH) as u32 / 10)))
        .anchor(Align2::CENTER_BOTTOM, [0.0, -MARGIN]);
    let contents = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.set_max_width(if width < ONE_ROW_WIDTH {
            (width - 4.0 * MARGIN).clamp(120.0, 660.0)
        } else {
            ONE_ROW_WIDTH
        });
        ui.horizontal_wrapped(|ui| {
            time_controls(ui, viewer, actions);
            zoom_controls(ui, viewer, actions);
            if width < ONE_ROW_WIDTH {
                ui.end_row();
            } else {
                ui.add_space(14.0);
            }
            panel_buttons(ui, viewer, actions);
        });
    };
    area.default_width(ONE_ROW_WIDTH)
        .show(context, |ui| card(viewer.theme).inner_margin(7).show(ui, contents))
        .response
        .rect
        .height()
}
