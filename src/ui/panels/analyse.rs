//! History, the graph, fate and the census.

use egui::{Ui, vec2};
use egui_plot::{GridInput, Line, Plot, Points, uniform_grid_spacer};

use crate::analysis::{Census, Tally};
use crate::ui::Actions;
use crate::ui::style::{colour, shade};
use crate::ui::thumbnail::thumbnail;
use crate::ui::widgets::{choice, field, hint, list_row, path_row, section, two_lines};
use crate::viewer::{Action, LookAction, Purpose, TaskKind, TimeAction, Viewer};
use crate::words::{abbreviated, grouped};

/// How many kinds are listed as common; the rest follow, rarest first.
const LISTED: usize = 8;

#[derive(Default)]
pub struct AnalysePanel {
    generation: String,
    is_logarithmic: bool,
    exports: bool,
    csv_path: String,
    /// Counts clicks in the census, so that each one goes to another example.
    visits: usize,
}

/// A round step that leaves room for two to four labels. Powers of ten alone can leave just one.
fn generation_steps(GridInput { bounds: (first, last), .. }: GridInput) -> [f64; 3] {
    let least = ((last - first) / 3.5).max(1.0);
    let power = 10_f64.powf(least.log10().floor());
    let step = [power, 2.0 * power, 5.0 * power].into_iter().find(|step| *step >= least).unwrap_or(10.0 * power);
    [step, 10.0 * step, 100.0 * step]
}

impl AnalysePanel {
    fn typed_generation(&self) -> Option<u64> {
        crate::life::parse_count(&self.generation).ok()
    }

    fn history(&mut self, ui: &mut Ui, viewer: &Viewer, actions: &mut Actions) {
        let (first, last) = viewer.document().history.clone().into_inner();
        let mut generation = viewer.document().intended_generation;
        ui.horizontal(|ui| {
            ui.spacing_mut().slider_width = ui.available_width() - 106.0;
            let range = first..=last.max(generation).max(first + 1);
            let slider = ui.add(egui::Slider::new(&mut generation, range).show_value(false).smart_aim(false));
            if slider.on_hover_text("Drag through the history").changed() {
                actions.push(TimeAction::GoTo(generation));
            }
            let (_, is_entered) = field(ui, &mut self.generation, "Go to generation", "Go to…", f32::INFINITY);
            if let Some(generation) = self.typed_generation().filter(|_| is_entered) {
                actions.push(TimeAction::GoTo(generation));
            }
        });
        if !self.generation.is_empty() && self.typed_generation().is_none() {
            hint(ui, "A generation is a whole number, such as 1000, 1e9 or 2^40.");
        }
    }

    fn graph(&mut self, ui: &mut Ui, viewer: &Viewer, actions: &mut Actions) {
        let is_logarithmic = self.is_logarithmic;
        let height =
            |population: u128| if is_logarithmic { (population.max(1) as f64).log10() } else { population as f64 };
        let samples = viewer.insight.graph.samples();
        let points: Vec<[f64; 2]> =
            samples.iter().step_by((samples.len() / 700) | 1).map(|(x, y)| [*x as f64, height(*y)]).collect();
        let plot = Plot::new(("population", is_logarithmic))
            .height(140.0)
            .allow_drag(false)
            .allow_zoom(false)
            .allow_scroll(false);
        let plot = if is_logarithmic { plot } else { plot.include_y(0.0) };
        let first = samples.first().map_or(0.0, |(generation, _)| *generation as f64);
        plot.include_x(first + 100.0)
            .allow_boxed_zoom(false)
            .show_x(false)
            .show_y(false)
            .grid_color(shade(viewer.theme, 0.35))
            .grid_spacing(24.0..=160.0)
            .x_grid_spacer(uniform_grid_spacer(generation_steps))
            .x_axis_formatter(|mark, _| match mark.value {
                ..0.0 => String::new(),
                ..1e6 => grouped(mark.value as u64),
                generation => abbreviated(generation),
            })
            .y_axis_formatter(move |mark, _| {
                abbreviated(if is_logarithmic { 10_f64.powf(mark.value) } else { mark.value }).replace(".0", "")
            })
            .show(ui, |plot| {
                // Nothing is known of what lay in a jump, so no line crosses one.
                let jump = (points.last().map_or(0.0, |last| last[0] - first) / 3.0).max(100.0);
                let accent = colour(viewer.theme.accent);
                for stretch in points.chunk_by(|before, after| after[0] - before[0] < jump) {
                    plot.line(Line::new("Population", stretch.to_vec()).color(accent).width(1.8));
                    plot.points(Points::new("Population", stretch[stretch.len() - 1]).color(accent).radius(2.5));
                }
            });
        ui.horizontal(|ui| {
            self.is_logarithmic ^= choice(ui, self.is_logarithmic, "Logarithmic").clicked();
            self.exports ^= choice(ui, self.exports, "Export CSV").clicked();
        });
        if self.exports {
            path_row(ui, &mut self.csv_path, "CSV path", &[("Export", Purpose::ExportGraph)], actions);
        }
    }

    fn tally(&mut self, ui: &mut Ui, viewer: &Viewer, tally: &Tally, total: u64, actions: &mut Actions) {
        let (object, share) = (&tally.object, tally.count as f32 / total as f32);
        let row = list_row(ui, object.label(), 38.0, false, |ui| {
            thumbnail(
                ui,
                viewer.theme,
                &object.cells,
                None,
                object.cells.bounds().unwrap_or_default(),
                vec2(34.0, 34.0),
            );
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                let percent = if share < 0.001 { "<0.1".into() } else { format!("{:.1}", 100.0 * share) };
                ui.monospace(format!("{} {percent:>5}%", grouped(tally.count)));
                two_lines(ui, object.label(), &object.describe());
            });
        });
        ui.add_space(-5.0);
        if row.on_hover_text(format!("{}: click to fly to one", object.apgcode)).clicked() {
            self.visits += 1;
            actions.push(LookAction::FlyTo(tally.places[self.visits % tally.places.len()]));
        }
    }

    fn census(&mut self, ui: &mut Ui, viewer: &Viewer, (generation, census): &(u64, Census), actions: &mut Actions) {
        let (kinds, total) = (census.tallies.len(), census.total());
        let (objects, other) = (grouped(total - census.other), grouped(census.other));
        hint(
            ui,
            format!(
                "At generation {}: {objects} objects of {kinds} kinds, and {other} groups still changing.",
                grouped(*generation)
            ),
        );
        let (common, rest) = census.tallies.split_at(kinds.min(LISTED));
        common.iter().for_each(|tally| self.tally(ui, viewer, tally, total, actions));
        if !rest.is_empty() {
            section(ui, "Rarest finds");
            rest.iter().rev().for_each(|tally| self.tally(ui, viewer, tally, total, actions));
        }
    }

    pub fn show(&mut self, ui: &mut Ui, viewer: &Viewer, actions: &mut Actions) {
        ui.heading("Analyse");
        section(ui, "History");
        self.history(ui, viewer, actions);
        section(ui, "Population");
        self.graph(ui, viewer, actions);
        if viewer.setup().rule.is_cubic() {
            return;
        }
        section(ui, "Fate");
        match (&viewer.insight.fate, viewer.insight.fate_progress()) {
            (Some(Ok(fate)), _) => {
                let text = fate.to_string();
                ui.label(text[..1].to_uppercase() + &text[1..]);
            }
            (Some(Err(cause)), _) => _ = hint(ui, cause),
            (None, looked) => {
                _ = hint(ui, format!("Looking ahead: {} generations so far…", grouped(looked.unwrap_or(0))))
            }
        }
        section(ui, "Census");
        let label = if viewer.editor.selection.is_some() { "Count the selection" } else { "Count the objects" };
        actions.on(ui.add_enabled(!viewer.tasks.has(TaskKind::Census), egui::Button::new(label)), Action::TakeCensus);
        if let Some(census) = &viewer.insight.census {
            self.census(ui, viewer, census, actions);
        }
    }
}
