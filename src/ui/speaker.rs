//! The speaker's own window: notes, the next scene, a timer, and whatever has gone wrong.

use egui::{Align, Layout, RichText, Ui};

use super::style::{apply_style, colour, warning};
use super::widgets::{choice, section, switch};
use super::{Actions, keys};
use crate::view::Theme;
use crate::viewer::{StageAction, Switch, TimeAction, Viewer};
use crate::words::grouped;

pub fn show_speaker_view(ui: &mut Ui, viewer: &Viewer, actions: &mut Actions) {
    let theme = Theme::house();
    apply_style(ui.ctx(), theme);
    keys::handle(ui.ctx(), viewer, actions);
    let Some(stage) = &viewer.stage else { return };
    let (scenes, frame) = (&stage.deck.scenes, egui::Frame::new().fill(ui.visuals().panel_fill).inner_margin(16));
    egui::Panel::bottom("controls").frame(frame).resizable(false).show(ui, |ui| {
        section(ui, "Next");
        match scenes.get(stage.index + 1) {
            Some(next) => {
                ui.label(RichText::new(&next.title).size(20.0));
                ui.weak(&next.caption);
            }
            None => _ = ui.label(RichText::new("The end").size(20.0)),
        }
        ui.add_space(8.0);
        ui.horizontal_wrapped(|ui| {
            actions.on(ui.button("Previous"), StageAction::Previous);
            actions.on(ui.button("Next scene"), StageAction::Next);
            actions.on(ui.button(if viewer.pace.is_running { "Pause" } else { "Run" }), TimeAction::ToggleRun);
            actions.on(choice(ui, stage.is_blank, "Blank"), StageAction::Blank);
            actions.on(choice(ui, stage.has_spotlight, "Spotlight"), StageAction::Spotlight);
            actions.on(ui.button("Reset timer"), StageAction::ResetTimer);
            actions.on(switch(ui, viewer.flash_safety, "Flash safety"), Switch::FlashSafety);
        });
    });
    egui::CentralPanel::default().frame(frame.fill(colour(theme.background))).show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.weak(format!(
                "Scene {} of {} · generation {}",
                stage.index + 1,
                scenes.len(),
                grouped(viewer.setup().generation)
            ));
            let clock = format!("{}:{:02}", stage.timer as u64 / 60, stage.timer as u64 % 60);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.label(RichText::new(clock).monospace().size(30.0))
            });
        });
        ui.label(RichText::new(&scenes[stage.index].title).size(28.0).color(colour(theme.accent)));
        for notice in &viewer.notices.shown {
            ui.colored_label(warning(theme), &notice.text);
        }
        ui.add_space(6.0);
        egui::ScrollArea::vertical()
            .id_salt(stage.index)
            .show(ui, |ui| ui.label(RichText::new(&scenes[stage.index].notes).size(21.0)));
    });
}
