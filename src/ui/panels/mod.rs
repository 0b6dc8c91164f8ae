//! The panels that open from the bar, one at a time, on the right.

mod analyse;
mod edit;
mod file;
mod help;
mod palette;
mod patterns;
mod rehearsal;
mod rule;
mod soup;
mod talk;
mod view;

use egui::{Align2, Rect, Ui};

use super::Actions;
use super::style::{MARGIN, card};
use crate::viewer::{Panel, Viewer};

const WIDTH: f32 = 340.0;

#[derive(Default)]
pub struct Panels {
    rule: rule::RulePanel,
    soup: soup::SoupPanel,
    patterns: patterns::PatternsPanel,
    file: file::FilePanel,
    analyse: analyse::AnalysePanel,
    rehearsal: rehearsal::RehearsalPanel,
    /// The panel that was open in the last frame.
    shown: Option<Panel>,
    deck_path: String,
    pub game_path: String,
}

impl Panels {
    /// Returns where the open panel is.
    pub fn show(
        &mut self,
        context: &egui::Context,
        viewer: &Viewer,
        room: Rect,
        actions: &mut Actions,
    ) -> Option<Rect> {
        self.patterns.wants_focus |= std::mem::replace(&mut self.shown, viewer.panel) != viewer.panel;
        let panel = viewer.rehearsal().map(|_| Panel::Talk).or(viewer.panel)?;
        let height = (room.height() - 2.0 * MARGIN - 2.0).max(40.0);
        let mut contents = |ui: &mut Ui| match panel {
            Panel::Rule => self.rule.show(ui, viewer, actions),
            Panel::Soup => self.soup.show(ui, viewer, actions),
            Panel::Patterns => self.patterns.show(ui, viewer, height, actions),
            Panel::Edit => edit::show(ui, viewer, actions),
            Panel::File => self.file.show(ui, viewer, actions),
            Panel::Analyse => self.analyse.show(ui, viewer, actions),
            Panel::View => view::show(ui, viewer, actions),
            Panel::Talk => match viewer.stage.as_ref().zip(viewer.rehearsal()) {
                Some((stage, rehearsal)) => self.rehearsal.show(ui, stage, rehearsal, actions),
                None => talk::show(ui, &mut self.deck_path, actions),
            },
            Panel::Help => help::show(ui),
        };
        let area =
            egui::Area::new(egui::Id::unique(("panel", panel as u8))).anchor(Align2::RIGHT_TOP, [-MARGIN, MARGIN]);
        let shown = area.show(context, |ui| {
            card(viewer.theme).show(ui, |ui| {
                ui.set_width(WIDTH.min(room.width() - 2.0 * MARGIN).max(120.0));
                ui.set_max_height(height);
                egui::ScrollArea::vertical().max_height(height).auto_shrink([false, true]).show(ui, &mut contents);
            })
        });
        Some(shown.response.rect)
    }
}
