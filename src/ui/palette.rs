//! The palette of a rule's states, from which the state to draw with is picked.

use egui::{Color32, Rect, Sense, Stroke, StrokeKind, Ui, Vec2, vec2};

use crate::life::Automaton;
use crate::life::automaton::Icon;
use crate::ui::Actions;
use crate::ui::style::{colour, ink};

use crate::view::Theme;
use crate::viewer::EditAction;

const SWATCH: f32 = 30.0;
const ICON_PIXELS: usize = 44;

fn icon_texture(ui: &Ui, automaton: Automaton, state: usize, theme: &Theme) -> egui::TextureHandle {
    let key = egui::Id::unique((automaton, state, theme.is_dark));
    ui.data(|data| data.get_temp(key)).unwrap_or_else(|| {
        let icon = automaton.looks.icons.get(state).unwrap_or(&Icon::Square);
        let pixel = |index: usize| {
            let at =
                [index % ICON_PIXELS, index / ICON_PIXELS].map(|it| (2 * it + 1) as f32 / ICON_PIXELS as f32 - 1.0);
            let (own, opacity) = icon.at(at, automaton.looks.colours[state]);
            let [red, green, blue] = theme.legible(&automaton.looks, own);
            Color32::from_rgb(red, green, blue).gamma_multiply(opacity)
        };
        let image = egui::ColorImage::new([ICON_PIXELS; 2], (0..ICON_PIXELS * ICON_PIXELS).map(pixel).collect());
        let texture = ui.ctx().load_texture("icon", image, egui::TextureOptions::LINEAR);
        ui.data_mut(|data| data.insert_temp(key, texture.clone()));
        texture
    })
}

pub fn show(ui: &mut Ui, automaton: Automaton, brush: u8, theme: &Theme, actions: &mut Actions) {
    let names = &automaton.looks.names;
    let chosen = usize::from(brush).min(names.len() - 1);

    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = Vec2::splat(4.0);
        for (state, name) in names.iter().enumerate().skip(1) {
            let (rect, response) = ui.allocate_exact_size(Vec2::splat(SWATCH), Sense::click());
            response.widget_info(|| egui::WidgetInfo::selected(egui::Role::Button, true, state == chosen, name));
            let edge = Stroke::new(if state == chosen { 2.0 } else { f32::from(response.hovered()) }, ink(theme));
            ui.painter().rect(rect, 5.0, colour(theme.background), edge, StrokeKind::Inside);
            let whole = Rect::from_min_size(egui::Pos2::ZERO, vec2(1.0, 1.0));
            ui.painter().image(icon_texture(ui, automaton, state, theme).id(), rect.shrink(4.0), whole, Color32::WHITE);
            actions.on(response.on_hover_text(format!("{state}: {name}")), EditAction::SetBrush(state as u8));
        }
    });
    let is_numbered = names[chosen].ends_with(&format!(" {chosen}"));
    ui.label(if is_numbered { names[chosen].clone() } else { format!("{chosen}: {}", names[chosen]) });
}
