//! The keys, straight from the key table.

use egui::Ui;

use crate::ui::keys::{self, Mode};
use crate::ui::widgets::{figure, hint, section};

pub fn show(ui: &mut Ui) {
    ui.heading("Keys");
    hint(ui, "Drag to pan. The wheel or a pinch zooms about the pointer.");
    ui.spacing_mut().item_spacing.y = 3.0;
    for (mode, title) in [(Mode::Life, "Life"), (Mode::Stage, "In a talk"), (Mode::Phutball, "Phutball")] {
        section(ui, title);
        let bindings: Vec<_> = keys::TABLE.iter().filter(|binding| binding.modes[0] == mode).collect();
        for same in bindings.chunk_by(|a, b| a.help == b.help) {
            figure(ui, same[0].help, same.iter().map(|binding| binding.spelt()).collect::<Vec<_>>().join("  "));
        }
    }
}
