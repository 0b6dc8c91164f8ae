//! Puts the overlay together, for whatever the viewer is doing.

use super::actions::Actions;
use super::style::{self, apply_style};
use super::{bar, explainer, hud, keys, marks, minimap, panels, phutball, pointer, questions, stage};
use crate::viewer::{LookAction, Viewer, Workspace};

/// What only the overlay needs to remember: half-typed text and the like.
#[derive(Default)]
pub struct Overlay {
    panels: panels::Panels,
    minimap: minimap::Minimap,
    bar_height: f32,
}

impl Overlay {
    /// Keeps what has been typed.
    pub fn forget_textures(&mut self) {
        self.minimap = minimap::Minimap::default();
    }

    pub fn show(&mut self, ui: &mut egui::Ui, viewer: &Viewer, actions: &mut Actions) {
        apply_style(ui.ctx(), viewer.theme);
        keys::handle(ui.ctx(), viewer, actions);
        if viewer.stage.as_ref().is_some_and(|stage| stage.is_blank) {
            return stage::show(ui, viewer);
        }
        match viewer.workspace {
            Workspace::Phutball => phutball::show(ui, viewer, &mut self.panels.game_path, actions),
            Workspace::Plane => {
                pointer::handle(ui, viewer, actions);
                marks::paint(ui, viewer);
                explainer::paint(ui, viewer);
            }
        }
        let mut covered = 0.0;
        if viewer.shows_overlay() && viewer.workspace == Workspace::Plane {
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
        if viewer.director.is_some() {
            stage::hide_resting_cursor(ui);
        }
        hud::show_key_hint(ui, viewer, self.bar_height);
        questions::show(ui.ctx(), viewer, actions);
        hud::show_notices(ui.ctx(), viewer, self.bar_height, actions);
    }
}
