//! Sets the viewer as a scene, a script or a step says.

use super::state::Stage;
use crate::document::{Change, Move, PasteMode};
use crate::simulation::Command;
use crate::talk::deck::{Backdrop, Place, Run, Script, Step};
use crate::view::{Theme, Viewpoint, Zoom};
use crate::viewer::action::Workspace;
use crate::viewer::navigator::Subject;
use crate::viewer::pace::DEFAULT_SPEED;
use crate::viewer::state::Viewer;
use crate::viewer::table::Table;

/// Shows the words of a place, and gives the world its room and its looks. A change of those is faded.
pub fn show_place(viewer: &mut Viewer, stage: &mut Stage, place: Place) {
    let scene = &stage.deck.scenes[place.scene];
    let looks = |viewer: &Viewer, stage: &Stage| {
        (stage.pane(viewer.window_size), stage.slide.backdrop == Backdrop::None, viewer.theme, viewer.style)
    };
    let before = looks(viewer, stage);
    stage.slide = stage.deck.slide(place);
    if stage.here.replace(place).is_none_or(|here| here.scene != place.scene) {
        stage.scene_clock = 0.0;
        stage.moves_begun = 0;
    }
    viewer.theme = scene.theme.unwrap_or(Theme::house());
    viewer.style = scene.style;
    viewer.workspace = if scene.game.is_some() { Workspace::Phutball } else { Workspace::Plane };
    // A game in progress survives a look at another scene.
    if let Some(game) = scene.game.as_ref().filter(|game| viewer.table.scene.as_ref() != Some(*game)) {
        viewer.table = Table::of_scene(game);
    }
    viewer.place_world(stage.pane(viewer.window_size));
    if looks(viewer, stage) != before {
        stage.showing.begin_fade();
    }
}

/// What a move leaves out stays as the camera would have had it.
pub fn move_camera(viewer: &mut Viewer, stage: &Stage, view: Viewpoint, seconds: f64) {
    let Viewpoint { zoom, span, centre, pose_options, .. } = stage.props.resolved(view, viewer);
    let camera = viewer.navigator.foreseen(f64::INFINITY);
    let zoom = if zoom.is_none() && span.is_none() { Some(Zoom::Exact(camera.zoom)) } else { zoom };
    let view = Viewpoint { zoom, span, centre: centre.or(Some(camera.centre)), pose_options, is_on_rarest: false };
    viewer.navigator.frame(Subject::of(viewer.recipe()), view, seconds);
}

/// The camera, the speed and the explainer.
pub fn follow_script_in_view(viewer: &mut Viewer, stage: &mut Stage, place: Place, script: &Script) {
    viewer.navigator.orbiter = Default::default();
    let first = stage.props.resolved(stage.deck.origin(place.scene).view, viewer);
    viewer.navigator.frame(Subject::of(viewer.recipe()), first, 0.0);
    script.views.iter().for_each(|view| move_camera(viewer, stage, *view, 0.0));
    viewer.navigator.follows = stage.deck.scenes[place.scene].follows || viewer.setup().newest_row.is_some();
    stage.scene_clock = 0.0;
    stage.moves_begun = if place.step > 0 || stage.is_still { usize::MAX } else { 0 };
    viewer.pace.start_at(script.speed.or(viewer.recipe().own_speed()).unwrap_or(DEFAULT_SPEED));
    viewer.explainer.is_on = script.explains;
}

/// For a world that has just been made by `script`.
pub fn follow_script(viewer: &mut Viewer, stage: &mut Stage, place: Place, script: &Script) {
    follow_script_in_view(viewer, stage, place, script);
    viewer.pace.is_running = script.is_running && script.stop != Some(viewer.setup().generation);
    viewer.pace.stop = script.stop;
    stage.goal = script.stop.filter(|_| script.is_running);
    viewer.explainer.is_marked = script.is_marked;
}

/// The world is at rest. `was_running` is how it goes on if the step does not say.
pub fn touch_world(viewer: &mut Viewer, stage: &mut Stage, step: &Step, was_running: bool) {
    if step.rule.is_some() {
        viewer.simulation.send(Command::Perform(Change::Laws { rule: step.rule, edges: None }));
    }
    match stage.props.stamps.iter().find(|(stamp, _)| Some(stamp) == step.stamp.as_ref()) {
        Some((_, cells)) => _ = viewer.simulation.send(Command::Perform(Change::Stamp(cells.clone(), PasteMode::Or))),
        None if step.stamp.is_some() => viewer.notices.warn(format!("The stamp on line {} cannot be read.", step.line)),
        None => {}
    }

    let now = viewer.setup().generation;
    stage.goal = match step.run {
        Some(Run::By(generations)) => Some(now.saturating_add(generations)),
        Some(Run::To(generation)) => Some(generation),
        Some(Run::Apply) => Some(now + 1),
        _ => None,
    };
    viewer.pace.stop = stage.goal;
    viewer.pace.is_running = match step.run {
        Some(Run::By(_) | Run::To(_)) => stage.goal > Some(now),
        Some(run) => run == Run::On,
        None => was_running,
    };
    viewer.explainer.is_marked = step.run == Some(Run::Mark);
    viewer.explainer.is_on |= viewer.explainer.is_marked;
    if step.run == Some(Run::Apply) {
        viewer.simulation.send(Command::Travel(Move::By(1)));
    }
}

/// All of a step but what it does to the world.
pub fn take_step(viewer: &mut Viewer, stage: &mut Stage, place: Place, step: &Step) {
    show_place(viewer, stage, place);
    if place.step == 0 {
        let scene = &stage.deck.scenes[place.scene];
        viewer.explainer.is_on = scene.explains;
        viewer.navigator.follows = scene.follows || viewer.setup().newest_row.is_some();
    }
    if let Some(view) = step.view {
        move_camera(viewer, stage, view, step.seconds);
        if place.step > 0 {
            stage.moves_begun = usize::MAX;
        }
    }
    step.speed.into_iter().for_each(|speed| viewer.pace.set_speed(speed));
}
