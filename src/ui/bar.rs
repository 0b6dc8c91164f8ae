//! The bar along the bottom: time, zoom and the tools.

use egui::{Align2, Response, Ui, vec2};

use super::Actions;
use super::icons::{Icon, icon_button};
use super::style::{MARGIN, card};
use crate::player::LookAction;
use crate::view::Speed;
use crate::viewer::{EditAction, Panel, TimeAction, Tool, Viewer, WorldAction};

const TOOLS: [(Tool, &str); 6] = [
    (Tool::Pan, "Esc"),
    (Tool::Draw, "D"),
    (Tool::Line, "Shift+D"),
    (Tool::Erase, "E"),
    (Tool::Select, "M"),
    (Tool::Stamp, "Ctrl+V"),
];

/// In a window narrower than this, the bar has two rows.
const ONE_ROW_WIDTH: f32 = 960.0;

fn readout(ui: &mut Ui, width: f32, text: String) {
    ui.add_sized(vec2(width, 26.0), egui::Label::new(text));
}

fn slider(ui: &mut Ui, slider: egui::Slider<'_>, width: f32, name: &str) -> Response {
    ui.spacing_mut().slider_width = width;
    let response = ui.add(slider.show_value(false).smart_aim(false));
    ui.ctx().accesskit_node_builder(response.id, |node| node.set_label(name));
    response
}

fn time_controls(ui: &mut Ui, viewer: &Viewer, actions: &mut Actions) {
    actions.on(icon_button(ui, Icon::Reset, "Reset", "R", false), TimeAction::Restart);
    actions.on(icon_button(ui, Icon::Back, "Step back", "Backspace", false), TimeAction::StepBack);
    let (icon, name) = if viewer.player.pace.is_running { (Icon::Pause, "Pause") } else { (Icon::Run, "Run") };
    actions.on(icon_button(ui, icon, name, "Space", true), TimeAction::ToggleRun);
    actions.on(icon_button(ui, Icon::Step, "Step", "N", false), TimeAction::StepForward);
    ui.add_space(6.0);

    let (first, last) = viewer.document().history.clone().into_inner();
    let mut generation = viewer.document().intended_generation;
    let range = first..=last.max(generation).max(first + 1);
    let history = slider(ui, egui::Slider::new(&mut generation, range), 170.0, "History");
    if history.on_hover_text("Drag through the history").changed() {
        actions.push(TimeAction::GoTo(generation));
    }
    ui.add_space(10.0);

    let mut rung = Speed::LADDER.partition_point(|rung| *rung < viewer.player.pace.rate());
    let speed = slider(ui, egui::Slider::new(&mut rung, 0..=Speed::LADDER.len()).trailing_fill(false), 76.0, "Speed");
    if speed.on_hover_text("Generations a second (+ and -)").changed() {
        actions.push(TimeAction::SetSpeed(Speed::LADDER.get(rung).map_or(Speed::Max, |rate| Speed::Rate(*rate))));
    }
    readout(ui, 54.0, viewer.player.pace.speed.to_string());
}

fn zoom_controls(ui: &mut Ui, viewer: &Viewer, actions: &mut Actions) {
    let navigator = &viewer.player.navigator;
    let zoom = if navigator.is_solid() { navigator.orbiter.pose.distance.recip() } else { navigator.camera.zoom };
    let rounded = |value: f64| if value < 10.0 { (value * 10.0).round() / 10.0 } else { value.round() };
    let ratio = match zoom {
        _ if navigator.is_solid() => format!("×{}", rounded(zoom)),
        ..1e-4 => format!("1:2^{:.0}", -zoom.log2()),
        ..0.95 => format!("1:{}", rounded(zoom.recip())),
        _ => format!("{}:1", rounded(zoom)),
    };
    actions.on(ui.button("−").on_hover_text("Zoom out ([)"), LookAction::ZoomOut);
    readout(ui, 44.0, ratio);
    actions.on(ui.button("+").on_hover_text("Zoom in (])"), LookAction::ZoomIn);
    actions.on(ui.button("Fit").on_hover_text("Show all of it (F)"), LookAction::Fit);
}

fn tools(ui: &mut Ui, viewer: &Viewer, actions: &mut Actions) {
    let editor = &viewer.editor;
    let offered = if viewer.setup().rule.is_cubic() { 4 } else { TOOLS.len() };
    for (tool, key) in TOOLS.into_iter().take(offered) {
        let button =
            icon_button(ui, Icon::Tool(tool), &format!("{tool:?}"), key, editor.tool == tool && tool != Tool::Pan);
        if tool == Tool::Stamp && editor.stamp.is_none() {
            actions.on(button, Panel::Patterns);
        } else {
            actions.on(button, EditAction::SetTool(tool));
        }
    }
}

pub fn show(context: &egui::Context, viewer: &Viewer, actions: &mut Actions) -> egui::Rect {
    let width = context.content_rect().width();
    let contents = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.set_max_width(if width < ONE_ROW_WIDTH {
            (width - 4.0 * MARGIN).clamp(120.0, 480.0)
        } else {
            ONE_ROW_WIDTH
        });
        ui.horizontal_wrapped(|ui| {
            time_controls(ui, viewer, actions);
            zoom_controls(ui, viewer, actions);
            ui.add_space(10.0);
            tools(ui, viewer, actions);
            ui.add_space(10.0);
            actions.on(ui.button("Reseed").on_hover_text("Another soup (S)"), WorldAction::Reseed);
        });
    };
    // Each layout has its own id, so that egui measures it afresh.
    let area = egui::Area::new(egui::Id::unique(("bar", width.min(ONE_ROW_WIDTH) as u32 / 10)));
    let area = area.anchor(Align2::CENTER_BOTTOM, [0.0, -MARGIN]).default_width(ONE_ROW_WIDTH);
    area.show(context, |ui| card(viewer.theme()).inner_margin(7).show(ui, contents)).response.rect
}
