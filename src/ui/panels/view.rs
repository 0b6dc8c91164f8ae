//! Themes, and the ways of looking at a world.

use egui::{Ui, vec2};

use crate::player::LookAction;
use crate::ui::Actions;
use crate::ui::style::colour;
use crate::ui::widgets::{choice, list_row, section, switch, two_lines};
use crate::view::{Speed, THEMES};
use crate::viewer::{Action, Request, Switch, TimeAction, Viewer};

pub fn show(ui: &mut Ui, viewer: &Viewer, actions: &mut Actions) {
    ui.heading("View");
    let switches = [
        (viewer.player.appearance.style.has_glow, "Glow: fire, afterglow and bloom (G)", Switch::Glow),
        (viewer.player.appearance.style.has_trails, "Trails", Switch::Trails),
        (viewer.player.appearance.style.shows_activity, "Activity view: dim what has settled (A)", Switch::Activity),
        (viewer.player.explainer.is_on, "Explain the rule, cell by cell (X)", Switch::Explainer),
        (viewer.player.navigator.follows, "Follow the pattern (Shift+F)", Switch::Follow),
        (viewer.settings.minimap, "Minimap", Switch::Minimap),
        (viewer.player.appearance.flash_safety, "Flash safety", Switch::FlashSafety),
    ];
    let is_flat = !viewer.setup().rule.is_cubic();
    for (is_on, text, toggled) in switches {
        if !is_flat && matches!(toggled, Switch::Trails | Switch::Activity | Switch::Explainer | Switch::Minimap) {
            continue;
        }
        actions.on(switch(ui, is_on, text), toggled);
        ui.add_space(-4.0);
    }
    ui.add_space(4.0);
    ui.horizontal_wrapped(|ui| {
        if is_flat {
            actions.on(ui.button("Fly to the action"), LookAction::FlyToLiveliest);
        }
        actions.on(ui.button("Fullscreen"), Request::ToggleFullscreen);
        actions.on(ui.button("Screenshot"), Request::Screenshot);
    });
    section(ui, "Speed");
    ui.horizontal_wrapped(|ui| {
        let (speed, rate) = (
            viewer.player.pace.speed,
            Some(viewer.player.pace.rate()).filter(|rate| rate.is_finite()).unwrap_or(viewer.player.pace.real_speed),
        );
        let by_zoom = Speed::ByZoom((rate * viewer.player.navigator.camera.zoom).clamp(0.01, 1e6));
        let modes = [
            (Speed::above(rate * 0.99, false), "Steady"),
            (Speed::Accelerating, "Keep doubling"),
            (by_zoom, "Go with the zoom"),
        ];
        for (mode, name) in modes {
            let is_chosen = std::mem::discriminant(&mode) == std::mem::discriminant(&speed);
            actions.on(choice(ui, is_chosen, name), TimeAction::SetSpeed(mode));
        }
    });
    section(ui, "Theme");
    for theme in &THEMES {
        let row = list_row(ui, theme.name, 38.0, theme == viewer.theme(), |ui| {
            let (_, swatch) = ui.allocate_space(vec2(62.0, 28.0));
            ui.painter().rect_filled(swatch, 5.0, colour(theme.background));
            for (index, cell) in [theme.born, theme.young, theme.old, theme.trail].into_iter().enumerate() {
                let middle = swatch.left_center() + vec2(11.5 + 13.0 * index as f32, 0.0);
                ui.painter().rect_filled(egui::Rect::from_center_size(middle, vec2(11.0, 11.0)), 2.0, colour(cell));
            }
            two_lines(ui, theme.name, theme.description);
        });
        actions.on(row, Action::SetTheme(theme));
        ui.add_space(-5.0);
    }
    let scale = viewer.settings.overlay_scale;
    section(ui, &format!("Overlay scale, {:.0}%", 100.0 * scale));
    ui.horizontal(|ui| {
        actions.on(ui.button("Smaller"), Action::SetOverlayScale(scale - 0.125));
        actions.on(ui.button("Larger"), Action::SetOverlayScale(scale + 0.125));
    });
}
