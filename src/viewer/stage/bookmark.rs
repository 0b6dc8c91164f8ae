//! How a place was when the speaker left it, so that going back finds it so again.

use std::sync::{Arc, OnceLock};

use super::prepare::Props;
use super::state::Stage;
use crate::analysis::Graph;
use crate::document::Moment;
use crate::picture::Field;
use crate::simulation::Command;
use crate::talk::deck::Step;
use crate::view::Speed;
use crate::viewer::navigator::Navigator;
use crate::viewer::state::Viewer;

#[derive(Clone)]
pub struct Bookmark {
    /// The simulation fills this in.
    pub moment: Arc<OnceLock<Moment>>,
    pub props: Arc<Props>,
    /// The deck has been edited since.
    pub has_old_props: bool,
    pub graph: Graph,
    navigator: Navigator,
    speed: Speed,
    pub is_running: bool,
    stop: Option<u64>,
    goal: Option<u64>,
    explains: bool,
    is_marked: bool,
    scene_clock: f64,
    moves_begun: usize,
    /// The picture of a paused world, whose ages and trails a replay could only guess.
    fields: Vec<Arc<Field>>,
}

impl Bookmark {
    pub fn of(viewer: &mut Viewer, stage: &Stage) -> Self {
        let moment = Arc::new(OnceLock::new());
        viewer.simulation.send(Command::Remember(moment.clone()));
        Self {
            moment,
            props: stage.props.clone(),
            has_old_props: stage.new_props.is_some(),
            graph: viewer.insight.graph.clone(),
            navigator: viewer.navigator.clone(),
            speed: viewer.pace.speed,
            is_running: viewer.pace.is_running,
            stop: viewer.pace.stop,
            goal: stage.goal,
            explains: viewer.explainer.is_on,
            is_marked: viewer.explainer.is_marked,
            scene_clock: stage.scene_clock,
            moves_begun: stage.moves_begun,
            fields: viewer.viewport.fields.iter().take(usize::from(!viewer.pace.is_running)).cloned().collect(),
        }
    }

    fn restore_picture(&self, viewer: &mut Viewer) {
        let gpu = viewer.gpu();
        viewer.viewport.kept =
            self.fields.iter().find(|field| field.gpu.is_same_device(&gpu) && field.refinement.is_none()).cloned();
    }

    fn restore_camera(&self, viewer: &mut Viewer, stage: &mut Stage) {
        let screen = viewer.navigator.screen;
        viewer.navigator = self.navigator.clone();
        viewer.navigator.set_screen(screen);
        stage.scene_clock = self.scene_clock;
        stage.moves_begun = self.moves_begun;
    }

    /// For when its world has come back.
    pub fn restore(&self, viewer: &mut Viewer, stage: &mut Stage) {
        self.restore_camera(viewer, stage);
        self.restore_picture(viewer);
        viewer.pace.start_at(self.speed);
        viewer.pace.is_running = self.is_running;
        viewer.pace.stop = self.stop;
        stage.goal = self.goal;
        viewer.explainer.is_on = self.explains;
        viewer.explainer.is_marked = self.is_marked;
    }

    /// Takes back a step that left the world alone, which goes on as it is.
    pub fn undo(&self, step: &Step, changes_scene: bool, viewer: &mut Viewer, stage: &mut Stage) {
        if step.view.is_some() || changes_scene {
            let from = viewer.navigator.clone();
            let seconds = if changes_scene { 0.0 } else { step.seconds.min(0.6) };
            self.restore_camera(viewer, stage);
            viewer.navigator.fly_in_from(from.camera, seconds);
            viewer.navigator.orbiter.come_from(&from.orbiter, seconds);
        }
        if step.speed.is_some() || changes_scene {
            viewer.pace.set_speed(self.speed);
        }
        viewer.explainer.is_on = self.explains;
        self.restore_picture(viewer);
    }
}
