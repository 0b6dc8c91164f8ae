//! Opening and saving, what the file says about itself, and the user's folders.

use egui::Ui;

use crate::ui::Actions;
use crate::ui::widgets::{hint, path_row, section};
use crate::viewer::{FileAction, Purpose, Viewer};

const MOST_COMMENT_LINES: usize = 200;

#[derive(Default)]
pub struct FilePanel {
    open: String,
    save: String,
    folder: String,
}

impl FilePanel {
    pub fn show(&mut self, ui: &mut Ui, viewer: &Viewer, actions: &mut Actions) {
        ui.heading("File");
        section(ui, "Open");
        path_row(ui, &mut self.open, "Path to open", &[("Open", Purpose::OpenPattern)], actions);
        hint(ui, "Or drop a file on the window, or paste a pattern.");
        section(ui, "Save");
        path_row(ui, &mut self.save, "Path to save", &[("Save", Purpose::SavePattern)], actions);
        hint(ui, "The name chooses the format: .rle, .mc or .cells, with or without .gz.");
        section(ui, "Folders in the catalogue");
        for folder in &viewer.settings.folders {
            ui.horizontal(|ui| {
                actions.on(ui.button("Remove"), FileAction::RemoveFolder(folder.clone()));
                ui.add(egui::Label::new(folder.display().to_string()).truncate());
            });
        }
        path_row(ui, &mut self.folder, "Folder to add", &[("Add folder", Purpose::AddFolder)], actions);

        let about = &viewer.recipe().about;
        if *about != Default::default() {
            section(ui, "About this pattern");
            for line in [&about.name, &about.author].into_iter().flatten() {
                ui.label(line);
            }
            hint(ui, about.comments[..about.comments.len().min(MOST_COMMENT_LINES)].join("\n"));
        }
    }
}
