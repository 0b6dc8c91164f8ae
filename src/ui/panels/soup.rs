//! A new soup, by size, density and seed.

use egui::Ui;

use crate::life::{Density, Size};
use crate::ui::Actions;
use crate::ui::style::warning;
use crate::ui::widgets::{choice, field, hint, section};
use crate::viewer::{Viewer, WorldAction};

#[derive(Default)]
pub struct SoupPanel {
    size: String,
    percent: f64,
    seed: String,
    /// The soup that the fields were last filled from.
    shown: Option<(Size, Density)>,
}

impl SoupPanel {
    fn read(&self) -> Result<(Size, Option<u64>), String> {
        let seed = Some(self.seed.trim()).filter(|seed| !seed.is_empty()).map(str::parse).transpose();
        Ok((self.size.parse()?, seed.map_err(|_| format!("seed \"{}\" is not a whole number below 2^64", self.seed))?))
    }

    pub fn show(&mut self, ui: &mut Ui, viewer: &Viewer, actions: &mut Actions) {
        let (size, density) = viewer.soup_like_this();
        if self.shown.replace((size, density)) != Some((size, density)) {
            self.size = size.to_string();
            self.percent = density.share() * 100.0;
        }
        ui.heading("Soup");
        section(ui, "Size");
        let mut is_entered = field(ui, &mut self.size, "Soup size", "4096 or 1920x1080", f32::INFINITY).1;
        ui.horizontal_wrapped(|ui| {
            for side in ["256", "1024", "4096", "16384", "65536"] {
                if choice(ui, self.size.parse::<Size>() == side.parse(), side).clicked() {
                    self.size = side.into();
                }
            }
        });
        section(ui, "Density");
        ui.spacing_mut().slider_width = ui.available_width() - 80.0;
        ui.add(
            egui::Slider::new(&mut self.percent, 0.0..=100.0)
                .suffix("%")
                .max_decimals(2)
                .clamping(egui::SliderClamping::Edits),
        );
        section(ui, "Seed");
        is_entered |= field(ui, &mut self.seed, "Soup seed", "random", f32::INFINITY).1;
        hint(ui, "The same size, density and seed give the same soup on any computer.");
        match self.read() {
            Ok((size, seed)) => {
                ui.horizontal(|ui| {
                    if choice(ui, true, "New soup").clicked() || is_entered {
                        actions.push(WorldAction::NewSoup {
                            size,
                            density: Density::from_share(self.percent / 100.0),
                            seed,
                        });
                    }
                    actions.on(
                        ui.button("Empty world"),
                        WorldAction::NewSoup { size, density: Density::EMPTY, seed: Some(0) },
                    );
                });
            }
            Err(cause) => _ = ui.colored_label(warning(viewer.theme), cause),
        }
    }
}
