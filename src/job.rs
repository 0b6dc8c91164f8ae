//! Slow work on another thread, with progress and cancellation.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::{Arc, mpsc};

/// Shared between a job and whoever waits for it.
#[derive(Clone, Default)]
pub struct Progress(Arc<(AtomicU32, AtomicBool)>);

impl Progress {
    /// Records the share done, and returns whether to go on.
    pub fn report(&self, done: u64, total: u64) -> bool {
        self.0.0.store((done as f32 / total.max(1) as f32).to_bits(), Ordering::Relaxed);
        !self.is_cancelled()
    }

    pub fn share(&self) -> f32 {
        f32::from_bits(self.0.0.load(Ordering::Relaxed)).min(1.0)
    }

    pub fn cancel(&self) {
        self.0.1.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.1.load(Ordering::Relaxed)
    }
}

/// Dropping a job cancels it.
pub struct Job<T> {
    pub progress: Progress,
    result: mpsc::Receiver<anyhow::Result<T>>,
}

impl<T: Send + 'static> Job<T> {
    pub fn spawn(work: impl FnOnce(&Progress) -> anyhow::Result<T> + Send + 'static) -> Self {
        let (sender, result) = mpsc::channel();
        let progress = Progress::default();
        let theirs = progress.clone();
        std::thread::spawn(move || _ = sender.send(work(&theirs)));
        Self { progress, result }
    }

    /// Empties the slot when its job is over.
    pub fn finished(slot: &mut Option<Self>) -> Option<anyhow::Result<T>> {
        let result = slot.as_ref()?.poll()?;
        *slot = None;
        Some(result)
    }

    /// Gives the result once.
    pub fn poll(&self) -> Option<anyhow::Result<T>> {
        match self.result.try_recv() {
            Ok(result) => Some(result),
            Err(mpsc::TryRecvError::Empty) => None,
            Err(mpsc::TryRecvError::Disconnected) => {
                Some(Err(anyhow::anyhow!("a background task stopped unexpectedly")))
            }
        }
    }

    pub fn wait(self) -> anyhow::Result<T> {
        self.result.recv()?
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}
