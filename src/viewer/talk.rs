//! Puts the viewer on stage, and takes it off again.

use std::path::PathBuf;
use std::sync::Arc;

use super::action::{Panel, Request};
use super::stage::{self, Rehearsal, RehearsalAction, Stage, StageAction};
use super::state::{Backstage, Viewer};
use crate::simulation::Command;
use crate::talk::deck::{self, Deck};

impl Viewer {
    fn take_stage(&mut self, mut stage: Stage) {
        self.simulation.send(Command::Cancel);
        stage.replaces_own_world = self.backstage.is_none();
        if self.backstage.is_none() {
            self.backstage = Some(Backstage {
                workspace: std::mem::take(&mut self.workspace),
                table: std::mem::take(&mut self.table),
                theme: self.theme,
                style: self.style,
                flash_safety: std::mem::replace(&mut self.flash_safety, true),
            });
        }
        self.stage = Some(stage);
        self.director = None;
        self.navigator.covered = 0.0;
    }

    /// With `is_standalone`, ending the talk closes the program.
    pub fn present(&mut self, deck: Arc<Deck>, path: Option<PathBuf>, is_standalone: bool) {
        let mut stage = Stage::new(deck, path);
        stage.is_standalone = is_standalone;
        self.take_stage(stage);
        self.requests.push(Request::SetFullscreen(true));
    }

    /// Lends out the stage, for work that needs the rest of the viewer too.
    pub(super) fn with_stage(&mut self, work: impl FnOnce(&mut Self, &mut Stage)) {
        if let Some(mut stage) = self.stage.take() {
            work(self, &mut stage);
            self.stage = Some(stage);
        }
    }

    /// False if one world fills the window, and can be drawn straight into it.
    pub fn has_panes(&self) -> bool {
        let window = self.window_size.map(|side| side as f32).into();
        self.stage.as_ref().is_some_and(|stage| !stage.showing.background.is_one_world_of(window))
    }

    pub fn rehearsal(&self) -> Option<&Rehearsal> {
        self.stage.as_ref()?.rehearsal.as_ref()
    }
}

/// Starts a talk: the built-in one if there is no path.
pub fn present_file(viewer: &mut Viewer, path: Option<PathBuf>) -> anyhow::Result<()> {
    viewer.present(Arc::new(deck::open_whole(path.as_deref())?), path, false);
    Ok(())
}

pub fn rehearse_file(viewer: &mut Viewer, path: PathBuf) -> anyhow::Result<()> {
    let mut stage = Stage::new(Arc::new(deck::open_whole(Some(&path))?), Some(path));
    stage.rehearsal = Some(Rehearsal::default());
    viewer.take_stage(stage);
    viewer.panel = Some(Panel::Talk);
    Ok(())
}

pub fn apply(viewer: &mut Viewer, action: StageAction) -> anyhow::Result<()> {
    match (&mut viewer.stage, action) {
        (None, StageAction::Present) => return present_file(viewer, None),
        (None, _) => {}
        (Some(_), StageAction::Rehearse(RehearsalAction::Finish)) => end(viewer),
        (Some(_), StageAction::Rehearse(action)) => viewer.with_stage(|viewer, it| stage::rehearse(viewer, it, action)),
        (Some(stage), action) if stage.is_ended_by(&action) => end(viewer),
        (Some(stage), action) => stage.apply(&action),
    }
    Ok(())
}

fn end(viewer: &mut Viewer) {
    let (Some(mut stage), Some(backstage)) = (viewer.stage.take(), viewer.backstage.take()) else { return };
    stage.finish_edits(&mut viewer.tasks);
    viewer.workspace = backstage.workspace;
    viewer.table = backstage.table;
    viewer.theme = backstage.theme;
    viewer.style = backstage.style;
    viewer.flash_safety = backstage.flash_safety;
    viewer.requests.push(if stage.is_standalone { Request::Quit } else { Request::SetFullscreen(false) });
}
