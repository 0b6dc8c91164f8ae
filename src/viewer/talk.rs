//! Starts and ends a talk, and passes actions and effects between the stage and the other parts.

use std::path::PathBuf;
use std::sync::Arc;

use super::action::{Panel, Request};
use super::state::Viewer;
use super::tasks::{TaskKind, TaskResult};
use crate::simulation::Command;
use crate::talk::deck::{self, Deck};
use crate::talk::{Rehearsal, RehearsalAction, Stage, StageAction, StageEffect};

impl Viewer {
    fn open_stage(&mut self, deck: Arc<Deck>, path: Option<PathBuf>) -> &mut Stage {
        self.player.simulation.send(Command::Cancel);
        self.save_deck_edits();
        let mut stage = Stage::new(deck, path, &self.player);
        match &self.stage {
            Some(earlier) => {
                stage.replaces_own_world = earlier.replaces_own_world;
                stage.appearance_before = earlier.appearance_before;
            }
            None => self.player.appearance.flash_safety = true,
        }
        self.opener.tour = None;
        self.player.navigator.covered = 0.0;
        self.stage.insert(stage)
    }

    /// With `is_standalone`, ending the talk closes the program.
    pub fn present(&mut self, deck: Arc<Deck>, path: Option<PathBuf>, is_standalone: bool) {
        self.open_stage(deck, path).is_standalone = is_standalone;
        self.requests.push(Request::SetFullscreen(true));
    }

    /// With no path, it gives the built-in talk.
    pub(super) fn present_file(&mut self, path: Option<PathBuf>) -> anyhow::Result<()> {
        self.present(Arc::new(deck::open_whole(path.as_deref())?), path, false);
        Ok(())
    }

    pub(super) fn rehearse_file(&mut self, path: PathBuf) -> anyhow::Result<()> {
        let deck = Arc::new(deck::open_whole(Some(&path))?);
        self.open_stage(deck, Some(path)).rehearsal = Some(Rehearsal::default());
        self.overlay.panel = Some(Panel::Talk);
        Ok(())
    }

    /// False if one world fills the window, and can be drawn straight into it.
    pub fn has_panes(&self) -> bool {
        let window = self.player.window_size.map(|side| side as f32).into();
        self.stage.as_ref().is_some_and(|stage| !stage.frame.background.is_one_world_of(window))
    }

    pub fn rehearsal(&self) -> Option<&Rehearsal> {
        self.stage.as_ref()?.rehearsal.as_ref()
    }

    pub(super) fn apply_on_stage(&mut self, action: StageAction) -> anyhow::Result<()> {
        let pointed = self.pointed_cell();
        match (&mut self.stage, action) {
            (None, StageAction::Present) => self.present_file(None)?,
            (None, _) => {}
            (Some(_), StageAction::Rehearse(RehearsalAction::Finish)) => self.end_talk(),
            (Some(stage), StageAction::Rehearse(action)) => stage.rehearse(action, &self.player, pointed),
            (Some(stage), action) if stage.is_ended_by(&action) => self.end_talk(),
            (Some(stage), action) => stage.apply(&action),
        }
        self.carry_out_stage_effects();
        Ok(())
    }

    pub(super) fn carry_out_stage_effects(&mut self) {
        let Some(stage) = &mut self.stage else { return };
        for effect in stage.take_effects() {
            match effect {
                StageEffect::Warn(text) => self.notices.warn(text),
                StageEffect::ClearNotices => self.notices.shown.clear(),
                StageEffect::EnterFullscreen => self.requests.push(Request::SetFullscreen(true)),
            }
        }
    }

    /// Words that were still being typed when the stage closes are written all the same.
    pub(super) fn save_deck_edits(&mut self) {
        if let Some(save) = self.stage.as_mut().and_then(Stage::take_unsaved_edits) {
            self.tasks.start(TaskKind::Write, "Saving the deck", move |_| {
                Ok(save()?.map_or(TaskResult::Message("Saved the deck.".into()), TaskResult::Warning))
            });
        }
    }

    fn end_talk(&mut self) {
        self.save_deck_edits();
        let Some(stage) = self.stage.take() else { return };
        self.player.appearance = stage.appearance_before;
        self.requests.push(if stage.is_standalone { Request::Quit } else { Request::SetFullscreen(false) });
    }
}
