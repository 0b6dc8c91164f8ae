//! The device in use, for work that must outlive the loss of one.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::device::Gpu;
use crate::job::{Progress, catching};

/// How often work that waits for a new device looks whether it has been cancelled.
const PATIENCE: Duration = Duration::from_millis(50);

struct Slot {
    gpu: Gpu,
    /// No other device will come.
    is_last: bool,
}

#[derive(Clone)]
pub struct Devices {
    slot: Arc<Mutex<Slot>>,
    changed: Arc<Condvar>,
}

impl Devices {
    pub fn new(gpu: &Gpu) -> Self {
        Self { slot: Arc::new(Mutex::new(Slot { gpu: gpu.clone(), is_last: false })), changed: Arc::default() }
    }

    fn slot(&self) -> MutexGuard<'_, Slot> {
        self.slot.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn current(&self) -> Gpu {
        self.slot().gpu.clone()
    }

    pub fn replace(&self, gpu: &Gpu) {
        self.slot().gpu = gpu.clone();
        self.changed.notify_all();
    }

    /// From now on, work fails with its device instead of waiting for another.
    pub fn stop_replacing(&self) {
        self.slot().is_last = true;
        self.changed.notify_all();
    }

    fn wait_for_working(&self, progress: &Progress) -> anyhow::Result<Gpu> {
        let mut slot = self.slot();
        while let Err(fault) = slot.gpu.check() {
            if slot.is_last || progress.is_cancelled() {
                return Err(fault.into());
            }
            slot = self.changed.wait_timeout(slot, PATIENCE).unwrap_or_else(PoisonError::into_inner).0;
        }
        Ok(slot.gpu.clone())
    }

    /// Does `work`, and starts it again on the next device whenever it fails because its own did.
    pub fn retrying<T>(
        &self,
        progress: &Progress,
        mut work: impl FnMut(&Gpu) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        loop {
            let gpu = self.wait_for_working(progress)?;
            let outcome = catching(|| work(&gpu));
            if outcome.is_ok() || gpu.poll().is_ok() {
                return outcome;
            }
        }
    }
}
