//! Dialogs that must be answered before anything else can be done.

use super::actions::Actions;
use super::style::{MARGIN, card};
use super::widgets::{choice, hint};
use crate::viewer::{Closing, FileAction, Request, Viewer};

fn ask_before_closing(context: &egui::Context, viewer: &Viewer, cause: &str, actions: &mut Actions) {
    let modal = egui::Modal::new(egui::Id::unique("close")).frame(card(viewer.theme()));
    modal.show(context, |ui| {
        ui.set_width((context.content_rect().width() - 4.0 * MARGIN).clamp(60.0, 420.0));
        ui.heading("Close and lose your work?");
        ui.add(egui::Label::new(cause).wrap());
        hint(ui, "Make room on the disk and try again, or keep the window open and save somewhere else.");
        ui.horizontal_wrapped(|ui| {
            actions.on(choice(ui, true, "Keep it open"), FileAction::CloseAnyway { agrees: false });
            actions.on(ui.button("Try again"), Request::Quit);
            actions.on(ui.button("Close anyway"), FileAction::CloseAnyway { agrees: true });
        });
    });
}

pub fn show(context: &egui::Context, viewer: &Viewer, actions: &mut Actions) {
    if let Closing::Asking(cause) = &viewer.files.closing {
        return ask_before_closing(context, viewer, cause, actions);
    }
    let Some((_, path)) = &viewer.files.to_replace else { return };
    let modal = egui::Modal::new(egui::Id::unique("replace")).frame(card(viewer.theme()));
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
