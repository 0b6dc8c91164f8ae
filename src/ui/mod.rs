//! The egui overlay. It reads the viewer and returns actions, and knows nothing of windows.

mod bar;
mod explainer;
mod hud;
mod keys;
mod marks;
mod minimap;
mod panels;
mod phutball;
mod pointer;
mod speaker;
mod stage;
mod style;
#[cfg(test)]
mod tests;
mod thumbnail;
mod widgets;

pub use speaker::show_speaker_view;
pub use stage::paint_scene;
pub use style::missing_glyphs;

use style::apply_style;

use crate::viewer::{Action, LookAction, Viewer};

/// Collects what the user asks for in a frame.
#[derive(Default)]
pub struct Actions(pub Vec<Action>);

impl Actions {
    fn push(&mut self, action: impl Into<Action>) {
        self.0.push(action.into());
    }

    /// Pushes `action` if the widget was clicked.
    fn on(&mut self, response: egui::Response, action: impl Into<Action>) {
        if response.clicked() {
            self.push(action);
        }
    }
}

/// What only the overlay needs to remember: half-typed text and the like.
#[derive(Default)]
pub struct Overlay {
    panels: panels::Panels,
    minimap: minimap::Minimap,
    bar_height: f32,
}

impl Overlay {
    pub fn show(&mut self, ui: &mut egui::Ui, viewer: &Viewer, actions: &mut Actions) {
        apply_style(ui.ctx(), viewer.theme);
        keys::handle(ui.ctx(), viewer, actions);
        if viewer.stage.as_ref().is_some_and(|stage| stage.is_blank) {
            return stage::show(ui, viewer);
        }
        if viewer.table.is_shown {
            phutball::show(ui, viewer, &mut self.panels.game_path, actions);
        } else {
            pointer::handle(ui, viewer, actions);
            marks::paint(ui, viewer);
            explainer::paint(ui, viewer);
        }
        let mut covered = 0.0;
        if viewer.shows_overlay() && !viewer.table.is_shown {
            let screen = ui.ctx().content_rect().shrink(style::MARGIN);
            self.bar_height = bar::show(ui.ctx(), viewer, actions);
            let free = screen.with_max_y(screen.bottom() - self.bar_height - style::MARGIN);
            let panel = self.panels.show(ui.ctx(), viewer, free, actions);
            covered =
                panel.map_or(0.0, |panel| f64::from((panel.width() + style::MARGIN) * ui.pixels_per_point()).round());
            // In a small window the open panel has the room to itself.
            if panel.is_none_or(|panel| panel.left() > free.left() + hud::WIDTH + 3.0 * style::MARGIN)
                && free.height() > 150.0
            {
                let hud = hud::show(ui.ctx(), viewer, actions);
                self.minimap.show(ui.ctx(), viewer, free.with_min_y(hud.bottom() + style::MARGIN), actions);
            }
        }
        if covered != viewer.navigator.covered {
            actions.push(LookAction::Cover(covered));
        }
        if viewer.stage.is_some() {
            return stage::show(ui, viewer);
        }
        if viewer.ambient.is_some() {
            stage::hide_resting_cursor(ui);
        }
        hud::show_notices(ui.ctx(), viewer, self.bar_height, actions);
    }
}
