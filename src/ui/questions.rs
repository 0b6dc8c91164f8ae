//! What must be answered before going on.

use super::actions::Actions;
use super::style::{MARGIN, card};
use super::widgets::{choice, hint};
use crate::viewer::{FileAction, Viewer};

pub fn show(context: &egui::Context, viewer: &Viewer, actions: &mut Actions) {
    let Some((_, path)) = &viewer.files.to_replace else { return };
    let modal = egui::Modal::new(egui::Id::unique("replace")).frame(card(viewer.theme));
    let shown = modal.show(context, |ui| {
        ui.set_width((context.content_rect().width() - 4.0 * MARGIN).clamp(60.0, 360.0));
        ui.heading("Replace this file?");
        ui.add(egui::Label::new(path.display().to_string()).wrap());
        hint(ui, "What it holds now will be lost.");
        ui.horizontal(|ui| {
            actions.on(choice(ui, true, "Keep it"), FileAction::Replace { agrees: false });
            actions.on(ui.button("Replace"), FileAction::Replace { agrees: true });
        });
    });
    actions.on(shown.backdrop_response, FileAction::Replace { agrees: false });
}
