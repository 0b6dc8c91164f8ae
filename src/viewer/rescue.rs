//! What is saved when the device fails or the window closes.

use super::state::Viewer;
use super::tasks::TaskKind;
use crate::gpu::{Fault, Gpu};
use crate::simulation::Command;

impl Viewer {
    /// Moves to a new device. The world is replayed there, and work that was under way starts again.
    pub fn recover(&mut self, gpu: &Gpu, fault: &Fault) {
        self.devices.replace(gpu);
        self.viewport = Default::default();
        // The window says what a failed check has led to.
        if matches!(fault, Fault::FailedCheck(_)) {
            return;
        }
        let cause = fault.to_string();
        self.notices.warn(format!("{}{}; the world is being restored.", cause[..1].to_uppercase(), &cause[1..]));
    }

    /// Finishes any saves, and keeps every unsaved drawing as it was at its last stroke, to be offered next time.
    pub fn shut_down(&mut self) -> anyhow::Result<()> {
        self.devices.stop_replacing();
        self.halt();
        self.simulation.send(Command::Cancel);
        self.with_stage(|viewer, stage| stage.finish_edits(&mut viewer.tasks));
        self.tasks.running.retain(|task| task.kind == TaskKind::Write);
        let saves = self.tasks.wait_for_all();
        self.simulation.drawing_keeper()()?;
        saves.into_iter().try_for_each(|outcome| outcome.map(drop))
    }
}
