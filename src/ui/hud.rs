//! The figures in the corner, and notices.

use egui::{Align2, RichText};

use super::Actions;
use super::style::{MARGIN, card, colour, warning};
use super::widgets::{abbreviated, figure, grouped, hint};
use crate::life::{Edges, presets};
use crate::viewer::{FileAction, TaskKind, Viewer, WorldAction};

pub const WIDTH: f32 = 216.0;

/// A task that is over sooner than this is never shown.
const NOTICEABLE_SECONDS: f64 = 0.3;

pub fn show(context: &egui::Context, viewer: &Viewer, actions: &mut Actions) -> egui::Rect {
    let (world, recipe, setup) = (viewer.world(), viewer.recipe(), viewer.world().setup());
    let contents = |ui: &mut egui::Ui| {
        ui.set_width(WIDTH);
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.add(
            egui::Label::new(RichText::new(recipe.title()).size(16.0).color(colour(viewer.theme.accent))).truncate(),
        );
        let rule = presets::of(&setup.rule).map_or(setup.rule.to_string(), |preset| preset.name.into());
        let size = format!("{}×{}", setup.area.width, setup.area.height);
        let grid = match setup.edges {
            Edges::Wrap => format!("{size} torus"),
            Edges::Dead => format!("{size} with walls"),
            Edges::Open => "open plane".into(),
        };
        ui.add(egui::Label::new(RichText::new(format!("{rule} · {grid}")).small().weak()).truncate());
        ui.add_space(4.0);
        figure(ui, "Generation", grouped(world.generation()));
        figure(ui, "Population", world.summary().map_or("…".into(), |summary| grouped(summary.population)));
        let speed = viewer.pace.real_speed;
        let cells = if setup.newest_row.is_some() { setup.area.width as f64 } else { setup.area.area() as f64 };
        figure(ui, "Generations/s", if viewer.pace.is_moving() { abbreviated(speed) } else { "paused".into() });
        figure(ui, "Cell updates/s", abbreviated(speed * cells));
        if viewer.pace.is_moving() && world.is_compiling() {
            hint(ui, "Compiling the rule…");
        }
        if world.gpu().is_software() {
            ui.add_space(2.0);
            hint(ui, "Software adapter: no GPU in use").on_hover_text(world.gpu().full_name());
        }
        if viewer.settings.recovered_drawing.is_some() {
            ui.separator();
            ui.label("A drawing was not saved last time.");
            ui.horizontal(|ui| {
                actions.on(ui.button("Restore"), FileAction::Recovered { opens: true });
                actions.on(ui.button("Dismiss"), FileAction::Recovered { opens: false });
            });
        }
    };
    let area = egui::Area::new(egui::Id::unique("hud")).anchor(Align2::LEFT_TOP, [MARGIN, MARGIN]);
    area.show(context, |ui| card(viewer.theme).show(ui, contents)).response.rect
}

pub fn show_notices(context: &egui::Context, viewer: &Viewer, bar_height: f32, actions: &mut Actions) {
    let tasks: Vec<_> = viewer.tasks.iter().filter(|task| task.age > NOTICEABLE_SECONDS).collect();
    if viewer.ambient.is_some() || tasks.is_empty() && viewer.notices.is_empty() {
        return;
    }
    let area =
        egui::Area::new(egui::Id::unique("notices")).order(egui::Order::Foreground).interactable(!tasks.is_empty());
    area.anchor(Align2::CENTER_BOTTOM, [0.0, -bar_height - 2.0 * MARGIN]).show(context, |ui| {
        ui.set_width((context.content_rect().width() - 4.0 * MARGIN).clamp(60.0, 460.0));
        for task in tasks {
            card(viewer.theme).show(ui, |ui| {
                ui.add(egui::Label::new(&task.label).truncate());
                ui.horizontal(|ui| {
                    if matches!(task.kind, TaskKind::Load | TaskKind::Census) {
                        actions.on(ui.button("Cancel"), WorldAction::CancelLoading);
                    }
                    ui.add(egui::ProgressBar::new(task.share()).desired_height(8.0));
                });
            });
        }
        for notice in &viewer.notices {
            let frame = if notice.is_problem {
                card(viewer.theme).stroke((1.5, warning(viewer.theme)))
            } else {
                card(viewer.theme)
            };
            frame.show(ui, |ui| {
                ui.set_width(ui.available_width());
                ui.add(egui::Label::new(&notice.text).wrap());
            });
        }
    });
}
