//! Going into and out of the three-dimensional views, and what has no meaning there.

use anyhow::{anyhow, bail};

use super::action::{Action, EditAction, HuntAction, LookAction, Switch, Tool, WorldAction};
use super::navigator::fitting_distance;
use super::state::Viewer;
use super::worlds;
use crate::picture::check_view;
use crate::simulation::Command;
use crate::view::{Detail, PoseOptions, Solid, View};

/// The seconds that the way in takes. The way out takes half as long.
const ROLLING: f64 = 5.0;
const TILTING: f64 = 1.5;

/// The distance at which a figure fits between the bars.
const CLEAR_OF_OVERLAY: f64 = 1.18;

impl Viewer {
    pub fn solid(&self) -> Option<Solid> {
        let is_changing = self.is_moving() || self.navigator.is_moving();
        let detail = match self.gpu().has_window() {
            _ if self.is_drafting => Detail::Moving,
            false => Detail::Final,
            true if is_changing => Detail::Moving,
            true => Detail::Resting,
        };
        let flat = (self.navigator.foreseen(f64::INFINITY), self.navigator.screen);
        self.navigator.orbiter.solid(self.setup(), flat, self.navigator.follows, detail)
    }
}

/// Asking for the view that is on show goes back to the flat one.
pub fn show(viewer: &mut Viewer, view: View) -> anyhow::Result<()> {
    if viewer.setup().rule.is_cubic() && view == View::Flat {
        if viewer.document().was_flat {
            viewer.simulation.send(Command::LeaveSpace);
            return Ok(());
        }
        return worlds::apply(viewer, WorldAction::ShowPreset("Life"));
    }
    let before = viewer.navigator.orbiter.view;
    let view = if view == before { View::Flat } else { view };
    check_view(viewer.setup(), view).map_err(|cause| anyhow!(cause))?;
    let length = |view: View| if view == View::Doughnut { ROLLING } else { TILTING };
    let seconds = if view == View::Flat { length(before) / 2.0 } else { length(view) };
    viewer.editor.put_tools_away();
    viewer.explainer.is_on = false;
    let distance = Some(if viewer.shows_overlay() { CLEAR_OF_OVERLAY } else { 1.0 });
    viewer.navigator.orbiter.take(PoseOptions { view: Some(view), distance, ..PoseOptions::default() }, seconds);
    Ok(())
}

/// For a new world, which is seen from the same side as the last.
pub fn begin(viewer: &mut Viewer) {
    let is_suited = check_view(viewer.setup(), viewer.navigator.orbiter.view).is_ok();
    let pose_options = PoseOptions {
        view: (!is_suited).then_some(View::Flat),
        distance: Some(fitting_distance(viewer.status())),
        cut: Some(1.0),
        spin: (viewer.navigator.orbiter.view == View::Flat && !viewer.setup().rule.is_cubic()).then_some(0.0),
        ..PoseOptions::default()
    };
    viewer.navigator.orbiter.take(pose_options, 0.0);
}

/// Leaves a view that the world no longer suits.
pub fn keep_suited(viewer: &mut Viewer) {
    if let Err(cause) = check_view(viewer.setup(), viewer.navigator.orbiter.view) {
        viewer.navigator.orbiter.take(PoseOptions { view: Some(View::Flat), ..PoseOptions::default() }, 0.0);
        if !viewer.setup().rule.is_cubic() {
            viewer.notices.tell(format!("Back to the flat view: {cause}."));
        }
    }
}

/// Makes ready for an action that needs the flat view or the cutting plane, or refuses it.
pub fn make_way_for(viewer: &mut Viewer, action: &Action) -> anyhow::Result<()> {
    let needs_flat = match action {
        Action::Edit(EditAction::SetTool(Tool::Draw | Tool::Line | Tool::Erase)) if viewer.setup().rule.is_cubic() => {
            if viewer.navigator.orbiter.goal().cut == 1.0 {
                viewer.navigator.orbiter.take(PoseOptions { cut: Some(0.5), ..PoseOptions::default() }, 0.4);
            }
            false
        }
        Action::Edit(EditAction::Press { .. } | EditAction::DragTo(_) | EditAction::Release) => false,
        Action::Edit(EditAction::SetTool(Tool::Pan) | EditAction::SetBrush(_) | EditAction::Copy) => false,
        Action::Edit(EditAction::Paste(text)) => viewer.editor.would_stamp(text),
        Action::Edit(_) | Action::Look(LookAction::FlyToLiveliest) => true,
        Action::Hunt(HuntAction::Visit(_) | HuntAction::VisitNext | HuntAction::WatchBirth) => true,
        Action::Toggle(Switch::Explainer) => true,
        Action::Toggle(Switch::Activity) => viewer.setup().rule.is_cubic(),
        _ => false,
    };
    if needs_flat && viewer.setup().rule.is_cubic() {
        bail!("that needs a flat world, and this one has three dimensions");
    }
    if needs_flat && viewer.navigator.orbiter.is_rolled() {
        viewer.navigator.orbiter.take(PoseOptions { view: Some(View::Flat), ..PoseOptions::default() }, 0.5);
    }
    Ok(())
}
