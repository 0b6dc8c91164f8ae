//! What is saved when the device fails or the window closes.

use super::stage::secure_edits;
use super::state::Viewer;
use super::tasks::TaskKind;
use crate::gpu::{Fault, Gpu};
use crate::simulation::Command;

/// Where the question stands whether to close although some work cannot be kept.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Closing {
    #[default]
    NotAsked,
    /// With the cause.
    Asking(String),
    Agreed,
}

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

    /// Gets all unsaved work onto the disk, by the quickest way. If that fails, it asks the user and returns false.
    pub fn prepare_to_close(&mut self) -> bool {
        if self.files.closing == Closing::Agreed {
            return true;
        }
        let drawings = self.simulation.ask(Command::SecureDrawings).wait();
        let mut deck = Ok(());
        self.with_stage(|viewer, stage| deck = secure_edits(viewer, stage));
        self.files.closing = match drawings.and(deck) {
            Ok(()) => Closing::NotAsked,
            Err(error) => Closing::Asking(format!("{error:#}")),
        };
        self.files.closing == Closing::NotAsked
    }

    /// Finishes any saves, and keeps every unsaved drawing as it was at its last stroke, to be offered next time.
    pub fn shut_down(&mut self) -> anyhow::Result<()> {
        self.devices.stop_replacing();
        self.halt();
        self.simulation.send(Command::Cancel);
        self.with_stage(|viewer, stage| stage.finish_edits(&mut viewer.tasks));
        self.tasks.running.retain(|task| task.kind == TaskKind::Write);
        let saves = self.tasks.wait_for_all();
        let kept = self.simulation.drawing_keeper()();
        if self.files.closing == Closing::Agreed {
            return Ok(());
        }
        kept?;
        saves.into_iter().try_for_each(|outcome| outcome.map(drop))
    }
}
