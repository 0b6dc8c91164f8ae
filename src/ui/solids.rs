//! The controls of the three-dimensional views.

use egui::{RichText, Ui};

use super::Actions;
use super::widgets::{choice, switch};
use crate::player::LookAction;
use crate::view::View;
use crate::viewer::{Action, Viewer, WorldAction};

/// Degrees a second.
const SLOW_SPIN: f64 = 10.0;

const FIRST_PRESET: &str = "Pyroclastic";

const VIEWS: [(View, &str, &str); 3] = [
    (View::Flat, "Flat", "The world from above"),
    (View::Doughnut, "Doughnut", "Roll the torus up (O)"),
    (View::Spacetime, "Time", "Stack the last generations (I)"),
];

fn slider(ui: &mut Ui, name: &str, value: &mut f64, range: std::ops::RangeInclusive<f64>) -> bool {
    let row = ui.horizontal(|ui| {
        ui.weak(name);
        ui.spacing_mut().slider_width = ui.available_width();
        let slider = ui.add(egui::Slider::new(value, range).show_value(false).smart_aim(false));
        ui.ctx().accesskit_node_builder(slider.id, |node| node.set_label(name));
        slider.dragged() || (slider.has_focus() && slider.changed())
    });
    row.inner
}

pub fn show(ui: &mut Ui, viewer: &Viewer, actions: &mut Actions) {
    let (orbiter, space) = (&viewer.player.navigator.orbiter, viewer.setup().topology.space());
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.spacing_mut().button_padding.x = 7.0;
        for (view, name, help) in VIEWS.into_iter().filter(|(view, ..)| space.is_none() || *view == View::Flat) {
            let help = if space.is_some() { "Back to the last flat world" } else { help };
            let button = choice(ui, space.is_none() && orbiter.view == view, RichText::new(name).small());
            actions.on(button.on_hover_text(help), Action::Show(view));
        }
        let cube = choice(ui, space.is_some(), RichText::new("Cube").small());
        if space.is_none() {
            actions.on(cube.on_hover_text("Open a world of three dimensions"), WorldAction::ShowPreset(FIRST_PRESET));
        }
    });
    let mut pose = orbiter.pose;
    if let Some(space) = space {
        if slider(ui, "Cut", &mut pose.cut, 0.0..=1.0) {
            actions.push(LookAction::Cut(pose.cut));
        }
        if pose.cut < 1.0 {
            super::widgets::figure(ui, "Layer", format!("{} of {}", pose.layers_of(space), space.sides[2]));
        }
    } else if orbiter.view == View::Doughnut && slider(ui, "Roll", &mut pose.roll, 0.001..=1.0) {
        actions.push(LookAction::Roll(pose.roll));
    }
    if space.is_some() || orbiter.view != View::Flat {
        let is_spinning = orbiter.spin != 0.0;
        actions.on(switch(ui, is_spinning, "Turn slowly"), LookAction::Spin(if is_spinning { 0.0 } else { SLOW_SPIN }));
    }
}
