//! The viewer's background work, and what to do when each piece is over.

use super::Viewer;
use crate::job::{Job, Progress};

/// Runs on the viewer's thread when a task has succeeded.
pub type Sequel = Box<dyn FnOnce(&mut Viewer) + Send>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TaskKind {
    /// Will replace the world, which runs on meanwhile.
    Load,
    /// Will replace the world, which holds still meanwhile.
    Seek,
    /// Writes a file, and is never abandoned.
    Write,
    Census,
    Other,
}

pub struct Task {
    pub kind: TaskKind,
    pub label: String,
    pub age: f64,
    job: Job<Sequel>,
}

impl Task {
    pub fn share(&self) -> f32 {
        self.job.progress.share()
    }
}

impl Viewer {
    pub(super) fn start_task(
        &mut self,
        kind: TaskKind,
        label: impl Into<String>,
        work: impl FnOnce(&Progress) -> anyhow::Result<Sequel> + Send + 'static,
    ) {
        self.tasks.push(Task { kind, label: label.into(), age: 0.0, job: Job::spawn(work) });
    }

    pub fn has_task(&self, kind: TaskKind) -> bool {
        self.tasks.iter().any(|task| task.kind == kind)
    }

    pub(super) fn is_seeking(&self) -> bool {
        self.has_task(TaskKind::Seek)
    }

    pub(super) fn cancel_tasks(&mut self, kinds: &[TaskKind]) {
        self.tasks.retain(|task| !kinds.contains(&task.kind));
    }

    fn conclude(&mut self, result: anyhow::Result<Sequel>) {
        match result {
            Ok(sequel) => sequel(self),
            Err(error) => self.complain(&error),
        }
    }

    pub(super) fn poll_tasks(&mut self, seconds: f64) {
        self.tasks.iter_mut().for_each(|task| task.age += seconds);
        while let Some((index, result)) =
            self.tasks.iter().enumerate().find_map(|(index, task)| Some((index, task.job.poll()?)))
        {
            self.tasks.remove(index);
            self.conclude(result);
        }
    }

    /// Waits for every task, and for those that they start.
    pub fn finish_tasks(&mut self) {
        while !self.tasks.is_empty() {
            let result = self.tasks.remove(0).job.wait();
            self.conclude(result);
        }
    }
}
