//! Travel in time: stepping, going to a generation, restarting, and replaying after a lost device.

use super::Viewer;
use super::action::{TimeAction, WorldAction};
use super::simulation::Simulation;
use super::tasks::TaskKind;
use super::timeline::{Edit, Event, Timeline};
use crate::gpu::{Gpu, Setup, World};
use crate::life::{Edges, Rule, Size};
use crate::view::{Camera, Viewpoint};

impl Viewer {
    /// `camera` is given if this is another world altogether.
    pub(super) fn seek(&mut self, timeline: Timeline, generation: u64, camera: Option<Camera>) {
        let gpu = self.world().gpu().clone();
        self.make_way();
        self.cancel_tasks(&[TaskKind::Seek]);
        self.pace.destination = None;
        self.start_task(TaskKind::Seek, format!("Replaying to generation {generation}"), move |progress| {
            let simulation = Simulation::at(&gpu, timeline, generation, progress)?;
            Ok(Box::new(move |viewer| viewer.arrive(simulation, camera)))
        });
    }

    fn arrive(&mut self, simulation: Simulation, camera: Option<Camera>) {
        if let Some(camera) = camera {
            self.install(simulation);
            self.navigator.jump(camera);
            self.navigator.follows = false;
        } else {
            self.simulation = simulation;
            self.epoch += 1;
        }
        if let Some(generation) = self.sought.take().filter(|sought| *sought != self.world().generation()) {
            self.go_to(generation);
        }
        while self.queued_undos != 0 && !self.is_seeking() {
            let is_undo = self.queued_undos > 0;
            self.queued_undos -= self.queued_undos.signum();
            self.apply(if is_undo { WorldAction::Undo } else { WorldAction::Redo });
        }
    }

    /// The generation that the world is at or on its way to.
    pub fn intended_generation(&self) -> u64 {
        self.sought.filter(|_| self.is_seeking()).or(self.pace.destination).unwrap_or(self.world().generation())
    }

    fn go_to(&mut self, generation: u64) {
        let timeline = &self.simulation.timeline;
        let (generation, now) = (generation.max(timeline.start()), self.world().generation());
        self.pace.halt();
        self.explainer.is_marked = false;
        // A known future is reached from a checkpoint too, unless it is just ahead.
        if generation < now || generation > now + 64 && generation <= timeline.end || self.is_seeking() {
            self.sought = Some(generation);
            if !self.is_seeking() {
                self.seek(self.simulation.timeline.clone(), generation, None);
            }
        } else {
            self.pace.destination = Some(generation);
        }
    }

    /// Back to the start, with what was drawn there, under the present rule.
    fn restart(&mut self) {
        let (mut timeline, now) = (self.simulation.timeline.clone(), *self.world().setup());
        let start = timeline.start();
        let later_changes: Vec<_> =
            timeline.events[timeline.events_until(start)..timeline.events_until(now.generation)].to_vec();
        timeline.truncate(start);
        let edges =
            later_changes.iter().any(|event| matches!(event.edit, Edit::Edges(_))).then_some(Edit::Edges(now.edges));
        let rule =
            later_changes.iter().any(|event| matches!(event.edit, Edit::Rule(_))).then_some(Edit::Rule(now.rule));
        timeline.events.extend(edges.into_iter().chain(rule).map(|edit| Event { generation: start, edit }.into()));
        let view = self.navigator.follows.then(Viewpoint::default).filter(|_| timeline.events.is_empty());
        self.opening_speed = view.map(|_| self.pace.speed);
        self.open_timeline("Going back to the start".into(), view, |_| Ok(timeline));
    }

    pub(super) fn apply_time(&mut self, action: TimeAction) {
        match action {
            TimeAction::ToggleRun if self.pace.is_moving() => self.pace.halt(),
            TimeAction::ToggleRun => self.pace.is_running = true,
            TimeAction::StepForward if self.explainer.is_on && !self.explainer.is_marked => {
                self.pace.halt();
                self.explainer.is_marked = true;
            }
            TimeAction::StepForward => self.go_to(self.intended_generation() + 1),
            TimeAction::StepBack => self.go_to(self.intended_generation().saturating_sub(1)),
            TimeAction::GoTo(generation) => self.go_to(generation.min(1 << 62)),
            TimeAction::Restart if self.stage.is_some() => self.reenter_scene(),
            TimeAction::Restart => self.restart(),
            TimeAction::Faster => self.pace.speed = self.pace.speed.faster(),
            TimeAction::Slower => self.pace.speed = self.pace.speed.slower(),
            TimeAction::SetSpeed(speed) => self.pace.speed = speed,
        }
    }

    /// Moves to a new device, and replays the world there from its latest checkpoint.
    pub fn recover(&mut self, gpu: &Gpu) -> anyhow::Result<()> {
        let (timeline, setup) = (self.simulation.timeline.clone(), *self.world().setup());
        // An empty stand-in keeps the generation, in case this device is lost too before the replay is over.
        let stand_in = World::new(
            gpu,
            Setup {
                area: Size::square(1).centred(),
                edges: Edges::Open,
                newest_row: None,
                rule: Rule::life(),
                ..setup
            },
        )?;
        self.simulation = Simulation::new(stand_in, timeline.clone());
        self.cancel_tasks(&[TaskKind::Load, TaskKind::Seek, TaskKind::Census]);
        self.insight.forget_fate();
        self.seek(timeline, setup.generation, None);
        self.forget_prepared_scenes();
        self.warn("The GPU was reset; the world is being restored.".into());
        Ok(())
    }
}
