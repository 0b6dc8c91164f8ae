//! Keeps track of every drawing that is in no file of the user's, and autosaves each one.
//!
//! A drawing is a world as it was after a stroke. A later stroke on the same timeline takes its place; going back in
//! time, or to another world, leaves it as it is.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Context;

use super::recovery::{Detail, RecoveryFolder};
use super::timeline::{Event, Moment, Timeline};
use crate::gpu::Devices;
use crate::job::{Job, Progress, Waker};

/// From a stroke until its autosave begins, which leaves several seconds to write it.
const AUTOSAVE_DELAY: Duration = Duration::from_secs(3);

/// From an autosave that failed until the next try.
const RETRY_DELAY: Duration = Duration::from_secs(30);

/// A world of more bytes takes too long to write again and again, so it is written whole only on closing.
const LARGEST_AUTOSAVE: u64 = 2 << 20;

struct Drawing {
    /// The last of its edits.
    stroke: Arc<Event>,
    moment: Moment,
    autosaves: Detail,
    path: PathBuf,
    /// What its file holds of it as it is now.
    kept: Option<Detail>,
    /// When its autosave begins, unless it has.
    due: Option<Instant>,
}

impl Drawing {
    /// Beside its file, which may hold all of an earlier state.
    fn path_for_strokes(&self) -> PathBuf {
        self.path.with_extension("strokes.rle")
    }
}

struct Autosave {
    stroke: Arc<Event>,
    job: Job<Detail>,
}

pub struct Unsaved {
    folder: Option<RecoveryFolder>,
    devices: Devices,
    wake: Waker,
    drawings: Vec<Drawing>,
    count: u64,
    autosave: Option<Autosave>,
    /// Files to delete once nothing is being written.
    obsolete: Vec<PathBuf>,
}

impl Unsaved {
    /// With no folder, nothing is kept.
    pub fn new(folder: Option<RecoveryFolder>, devices: Devices, wake: Waker) -> Self {
        Self { folder, devices, wake, drawings: Vec::new(), count: 0, autosave: None, obsolete: Vec::new() }
    }

    /// Call whenever `timeline` may hold a new drawing. `bytes` is the size of its world.
    pub fn notice(&mut self, timeline: &Timeline, bytes: u64) {
        let (Some(folder), Some(stroke)) = (&self.folder, timeline.last_stroke()) else { return };
        if stroke.is_saved() || self.drawings.iter().any(|drawing| drawing.moment.timeline.includes(stroke)) {
            return;
        }
        let earlier = self.drawings.iter().position(|drawing| timeline.includes(&drawing.stroke));
        let earlier = earlier.map(|index| self.drawings.remove(index));
        let due = earlier.as_ref().and_then(|earlier| earlier.due).unwrap_or_else(|| Instant::now() + AUTOSAVE_DELAY);
        let path = earlier.map(|earlier| earlier.path).unwrap_or_else(|| {
            self.count += 1;
            folder.unused_path(self.count)
        });
        self.drawings.push(Drawing {
            stroke: stroke.clone(),
            moment: timeline.moment(stroke.generation),
            autosaves: if bytes <= LARGEST_AUTOSAVE { Detail::World } else { Detail::Strokes },
            path,
            kept: None,
            due: Some(due),
        });
    }

    /// Call when an edit of `left` was undone, and gave `reached`.
    pub fn take_back(&mut self, left: &Timeline, reached: &Timeline, bytes: u64) {
        let is_undone = |drawing: &mut Drawing| left.includes(&drawing.stroke) && !reached.includes(&drawing.stroke);
        let undone = self.drawings.extract_if(.., is_undone).next();
        let known = self.drawings.len();
        self.notice(reached, bytes);
        let Some(undone) = undone else { return };
        // What is left of the drawing goes on in the same file, so that there is no time without one.
        match self.drawings.get_mut(known) {
            Some(rest) => {
                rest.path = undone.path;
                rest.due = undone.due.or(rest.due);
            }
            None => self.obsolete.push(undone.path),
        }
    }

    /// When [`Self::tend`] next has something to do, apart from being woken.
    pub fn next_due(&self) -> Option<Instant> {
        self.drawings.iter().filter_map(|drawing| drawing.due).min().filter(|_| self.autosave.is_none())
    }

    fn conclude(&mut self, stroke: &Arc<Event>, outcome: anyhow::Result<Detail>) -> anyhow::Result<()> {
        if let Some(drawing) = self.drawings.iter_mut().find(|drawing| Arc::ptr_eq(&drawing.stroke, stroke)) {
            drawing.kept = outcome.as_ref().ok().copied();
            match drawing.kept {
                Some(Detail::World) => drawing.moment.timeline.retain_checkpoints(|_| false),
                Some(Detail::Strokes) => {}
                None => drawing.due = Some(Instant::now() + RETRY_DELAY),
            }
        }
        outcome.map(drop).context("cannot keep the unsaved drawing")
    }

    fn remove_obsolete(&mut self) -> anyhow::Result<()> {
        let Some(folder) = &self.folder else { return Ok(()) };
        let saved = self.drawings.extract_if(.., |drawing| drawing.stroke.is_saved());
        self.obsolete.extend(saved.map(|drawing| drawing.path));
        let other = self.drawings.iter().map(|drawing| drawing.path.as_path()).rfind(|path| path.exists());
        self.obsolete.drain(..).try_for_each(|path| folder.remove(&path, other))
    }

    /// Starts an autosave that is due. Never waits.
    pub fn tend(&mut self) -> anyhow::Result<()> {
        if let Some(autosave) = &self.autosave {
            let Some(outcome) = autosave.job.poll() else { return Ok(()) };
            let stroke = autosave.stroke.clone();
            self.autosave = None;
            self.conclude(&stroke, outcome)?;
        }
        self.remove_obsolete()?;

        let due = self.drawings.iter_mut().find(|drawing| drawing.due.is_some_and(|due| due <= Instant::now()));
        let (Some(drawing), Some(folder)) = (due, self.folder.clone()) else { return Ok(()) };
        drawing.due = None;
        let (moment, path, detail) = (drawing.moment.clone(), drawing.path.clone(), drawing.autosaves);
        let devices = self.devices.clone();
        let write =
            move |progress: &Progress| folder.write(&moment, detail, &path, &devices, progress).map(|()| detail);
        self.autosave =
            Some(Autosave { stroke: drawing.stroke.clone(), job: Job::spawn_waking(self.wake.clone(), write) });
        Ok(())
    }

    /// Writes every drawing with its whole world, and returns their files.
    pub fn keep_all(&mut self) -> anyhow::Result<Vec<PathBuf>> {
        if let Some(Autosave { stroke, job }) = self.autosave.take() {
            // It may be waiting for a device, and is tried again below.
            job.progress.cancel();
            let _ = self.conclude(&stroke, job.wait());
        }
        let mut outcome = self.remove_obsolete();
        let Some(folder) = &self.folder else { return Ok(Vec::new()) };
        let write = |drawing: &Drawing, detail: Detail, path: &Path| {
            folder.write(&drawing.moment, detail, path, &self.devices, &Progress::default())
        };
        // The strokes go first, in case a world takes too long or its device is gone.
        let mut unkept: Vec<_> =
            self.drawings.iter_mut().filter(|drawing| drawing.kept != Some(Detail::World)).collect();
        for drawing in &unkept {
            outcome = outcome.and(write(drawing, Detail::Strokes, &drawing.path_for_strokes()));
        }
        for drawing in &mut unkept {
            drawing.due = None;
            let whole = write(drawing, Detail::World, &drawing.path).context("cannot keep all of the unsaved drawing");
            drawing.kept = whole.is_ok().then_some(Detail::World);
            outcome = outcome.and(whole.and_then(|()| folder.remove(&drawing.path_for_strokes(), None)));
        }
        outcome.map(|()| self.drawings.iter().map(|drawing| drawing.path.clone()).collect())
    }
}
