//! Slow work on another thread, with progress and cancellation.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::{Arc, mpsc};

use anyhow::anyhow;

/// Tells a sleeping thread that there is something for it.
pub type Waker = Arc<dyn Fn() + Send + Sync>;

#[derive(Default)]
struct Shared {
    /// The bits of an `f32`.
    share: AtomicU32,
    is_cancelled: AtomicBool,
}

/// How far a job has got, and whether it has been cancelled. Clones share the same state, so a job and whoever waits
/// for it each hold one.
#[derive(Clone, Default)]
pub struct Progress {
    shared: Arc<Shared>,
}

impl Progress {
    /// Records the share done, and returns whether to go on.
    pub fn report(&self, done: u64, total: u64) -> bool {
        self.shared.share.store((done as f32 / total.max(1) as f32).to_bits(), Ordering::Relaxed);
        !self.is_cancelled()
    }

    pub fn share(&self) -> f32 {
        f32::from_bits(self.shared.share.load(Ordering::Relaxed)).min(1.0)
    }

    pub fn cancel(&self) {
        self.shared.is_cancelled.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.shared.is_cancelled.load(Ordering::Relaxed)
    }
}

/// Turns a panic in `work` into an error that says what it was.
pub fn catching<T>(work: impl FnOnce() -> anyhow::Result<T>) -> anyhow::Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(anyhow!("Lifescope met a bug of its own: {}", message.unwrap_or("no details")))
    })
}

/// Work that runs on its own thread and gives one result. A panic in it becomes an error. Dropping a job cancels it.
pub struct Job<T> {
    pub progress: Progress,
    result: mpsc::Receiver<anyhow::Result<T>>,
}

impl<T: Send + 'static> Job<T> {
    pub fn spawn(work: impl FnOnce(&Progress) -> anyhow::Result<T> + Send + 'static) -> Self {
        Self::spawn_waking(Arc::new(|| ()), work)
    }

    /// Calls `wake` once the result can be had.
    pub fn spawn_waking(wake: Waker, work: impl FnOnce(&Progress) -> anyhow::Result<T> + Send + 'static) -> Self {
        let (sender, result) = mpsc::channel();
        let progress = Progress::default();
        let theirs = progress.clone();
        std::thread::spawn(move || {
            if sender.send(catching(|| work(&theirs))).is_ok() {
                wake();
            }
        });
        Self { progress, result }
    }

    /// Returns the result of the job in `slot` if it has finished, and then empties the slot.
    pub fn finished(slot: &mut Option<Self>) -> Option<anyhow::Result<T>> {
        let result = slot.as_ref()?.poll()?;
        *slot = None;
        Some(result)
    }

    /// Returns the result if it is ready. It does so only once.
    pub fn poll(&self) -> Option<anyhow::Result<T>> {
        self.result.try_recv().ok()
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
