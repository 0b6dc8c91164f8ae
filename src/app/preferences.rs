//! Writes the settings that this window changes, in the background and in order.

use std::path::PathBuf;

use crate::job::Job;
use crate::settings::Settings;

/// Writes the settings to their file when they change.
pub struct Preferences {
    folder: Option<PathBuf>,
    /// As they were when last written.
    written: Settings,
    writing: Option<Job<()>>,
}

impl Preferences {
    pub fn new(folder: Option<PathBuf>, loaded: Settings) -> Self {
        Self { folder, written: loaded, writing: None }
    }

    fn write(&mut self, settings: Settings) {
        let before = std::mem::replace(&mut self.written, settings.clone());
        let folder = self.folder.clone();
        let earlier = self.writing.take();
        self.writing = Some(Job::spawn(move |_| {
            let earlier = earlier.map_or(Ok(()), Job::wait);
            Settings::update(folder.as_deref(), |stored| stored.merge(&before, &settings)).and(earlier)
        }));
    }

    /// Leaves the window's size until closing, since it changes in every frame of a resize.
    pub fn keep_up(&mut self, settings: &Settings) -> anyhow::Result<()> {
        let changed = Settings { window: self.written.window, ..settings.clone() };
        if changed != self.written {
            self.write(changed);
        }
        Job::finished(&mut self.writing).unwrap_or(Ok(()))
    }

    pub fn finish(&mut self, settings: &Settings) -> anyhow::Result<()> {
        self.write(settings.clone());
        self.writing.take().map_or(Ok(()), Job::wait)
    }
}
