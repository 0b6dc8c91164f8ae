//! The rule as text, as toggles and as presets; and the edges.

use egui::Ui;

use crate::life::{Edges, EngineChoice, LocalRule, Rule, RuleSpec, presets};
use crate::ui::Actions;
use crate::ui::widgets::{choice, field, hint, list_row, section, switch, two_lines};
use crate::viewer::{Viewer, WorldAction};

#[derive(Default)]
pub struct RulePanel {
    text: String,
    /// The rule that `text` was last filled from.
    shown: Option<RuleSpec>,
    keeps_cells: bool,
}

fn count_toggles(ui: &mut Ui, rule: LocalRule, actions: &mut Actions) {
    let Some(counts) = rule.counts() else { return };
    for (half, name) in ["Birth", "Survival"].into_iter().enumerate() {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            ui.allocate_ui(egui::vec2(62.0, 26.0), |ui| {
                ui.set_width(62.0);
                ui.weak(name);
            });
            for count in 0..=rule.neighbourhood.size() {
                let is_on = counts[half] >> count & 1 == 1;
                let toggle = choice(ui, is_on, count.to_string());
                toggle.widget_info(|| {
                    egui::WidgetInfo::selected(egui::Role::Button, true, is_on, format!("{name} on {count}"))
                });
                if toggle.clicked() {
                    let mut changed = counts;
                    changed[half] ^= 1 << count;
                    actions.push(WorldAction::SetRule(
                        LocalRule::totalistic(rule.neighbourhood, changed[0], changed[1], rule.states).to_string(),
                    ));
                }
            }
        });
    }
}

fn engine_buttons(ui: &mut Ui, viewer: &Viewer, actions: &mut Actions) {
    section(ui, "Engine");
    ui.horizontal(|ui| {
        for (engine, name) in EngineChoice::ALL.into_iter().zip(["The faster", "GPU", "HashLife"]) {
            actions.on(choice(ui, viewer.status().choice == engine, name), WorldAction::SetEngine(engine));
        }
    });
}

impl RulePanel {
    pub fn show(&mut self, ui: &mut Ui, viewer: &Viewer, actions: &mut Actions) {
        let setup = viewer.setup();
        let bounds = setup.topology.bounds().filter(|bounds| !Edges::PLAIN.contains(&bounds.edges));
        let spec = RuleSpec { rule: setup.rule, bounds };
        if self.shown.replace(spec) != Some(spec) {
            self.text = spec.to_string();
        }
        ui.heading("Rule");
        ui.horizontal(|ui| {
            let (_, is_entered) = field(ui, &mut self.text, "Rule text", "B3/S23", ui.available_width() - 66.0);
            if ui.button("Apply").clicked() || is_entered {
                actions.push(WorldAction::SetRule(self.text.clone()));
            }
        });
        if let Rule::Local(rule) = setup.rule {
            count_toggles(ui, rule, actions);
        }
        section(ui, "Edges");
        ui.horizontal_wrapped(|ui| {
            let names = ["Wrap round", "Walls", "Infinite plane", "Klein bottle", "Cross-surface", "Sphere"];
            for (edges, name) in
                Edges::PLAIN.into_iter().chain(Edges::GLUED).zip(names).take(if setup.rule.is_cubic() { 2 } else { 6 })
            {
                actions
                    .on(choice(ui, setup.topology.edges().name() == edges.name(), name), WorldAction::SetEdges(edges));
            }
        });
        if !setup.rule.is_cubic() {
            engine_buttons(ui, viewer, actions);
        }
        section(ui, "Presets");
        self.keeps_cells ^= switch(ui, self.keeps_cells, "Keep the present cells").clicked();
        if !self.keeps_cells {
            hint(ui, "A preset starts with the soup or the seed that shows it best.");
        }
        let chosen = setup.rule.preset().map(|preset| preset.name);
        let mut groups: Vec<_> = presets::GROUPS.iter().collect();
        groups.sort_by_key(|(group, _)| setup.rule.is_cubic() && *group != presets::SOLID_GROUP);
        for (group, members) in groups {
            section(ui, group);
            for preset in *members {
                let is_chosen = chosen == Some(preset.name);
                let row =
                    list_row(ui, preset.name, 38.0, is_chosen, |ui| two_lines(ui, preset.name, preset.description));
                let action = if self.keeps_cells {
                    WorldAction::SetRule(preset.spelling.into())
                } else {
                    WorldAction::ShowPreset(preset.name)
                };
                actions.on(row.on_hover_text(preset.spelling), action);
                ui.add_space(-5.0);
            }
        }
    }
}
