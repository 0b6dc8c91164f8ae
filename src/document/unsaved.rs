//! Keeps track of every drawing that is in no file of the user's, and autosaves each one.
//!
//! A drawing is a world as it was after a stroke. A later stroke on the same timeline takes its place; going back in
//! time, or to another world, leaves it as it is.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Context;

use super::recovery::{DrawingFormat, RecoveryFolder, files_of};
use super::timeline::{Moment, TimedEdit, Timeline};
use crate::gpu::Devices;
use crate::job::{Job, Progress, Waker};

/// From a stroke until its autosave begins, which leaves several seconds to write it.
const AUTOSAVE_DELAY: Duration = Duration::from_secs(3);

/// From an autosave that failed until the next try.
const RETRY_DELAY: Duration = Duration::from_secs(30);

/// A world of more bytes takes too long to write again and again, so its autosave is a journal.
const LARGEST_AUTOSAVE: u64 = 2 << 20;

/// A world of more bytes stays a journal on closing. As RLE it would fill the disk, and have too many cells to open.
const LARGEST_AS_CELLS: u64 = 256 << 20;

struct Drawing {
    /// The last of its edits.
    stroke: Arc<TimedEdit>,
    moment: Moment,
    /// The size of its world.
    bytes: u64,
    path: PathBuf,
    /// `None` until a file holds it as it is now.
    kept: Option<DrawingFormat>,
    /// When its autosave begins, unless it has.
    due: Option<Instant>,
}

struct Autosave {
    stroke: Arc<TimedEdit>,
    job: Job<DrawingFormat>,
}

/// The drawings that would be lost if the program ended now, and their autosaves. One is written at a time.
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
        let (Some(folder), Some(stroke)) = (&self.folder, timeline.last_cell_edit()) else { return };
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
            bytes,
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

    /// When [`Self::poll`] next has something to do, apart from being woken.
    pub fn next_due(&self) -> Option<Instant> {
        if self.autosave.is_some() {
            return None;
        }
        self.drawings.iter().filter_map(|drawing| drawing.due).min()
    }

    fn conclude(&mut self, stroke: &Arc<TimedEdit>, outcome: anyhow::Result<DrawingFormat>) -> anyhow::Result<()> {
        if let Some(drawing) = self.drawings.iter_mut().find(|drawing| Arc::ptr_eq(&drawing.stroke, stroke)) {
            drawing.kept = outcome.as_ref().ok().copied();
            match drawing.kept {
                Some(DrawingFormat::Rle) => drawing.moment.timeline.retain_checkpoints(|_| false),
                Some(DrawingFormat::Journal) => {}
                None => drawing.due = Some(Instant::now() + RETRY_DELAY),
            }
        }
        outcome.map(drop).context("cannot keep the unsaved drawing")
    }

    fn remove_obsolete(&mut self) -> anyhow::Result<()> {
        let Some(folder) = &self.folder else { return Ok(()) };
        let saved = self.drawings.extract_if(.., |drawing| drawing.stroke.is_saved());
        self.obsolete.extend(saved.map(|drawing| drawing.path));
        let other = self.drawings.iter().rev().find_map(|drawing| files_of(&drawing.path).next());
        self.obsolete.drain(..).try_for_each(|path| folder.remove(&path, other.as_deref()))
    }

    /// Starts an autosave that is due. Never waits.
    pub fn poll(&mut self) -> anyhow::Result<()> {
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
        let (moment, path, bytes) = (drawing.moment.clone(), drawing.path.clone(), drawing.bytes);
        let devices = self.devices.clone();
        let write = move |progress: &Progress| {
            let write_as = |kind: DrawingFormat| folder.write(&moment, kind, &path, &devices, progress).map(|()| kind);
            // The journal goes first: a small world may still be slow to replay, or too wide for RLE.
            let journal = write_as(DrawingFormat::Journal);
            if bytes <= LARGEST_AUTOSAVE { write_as(DrawingFormat::Rle).or(journal) } else { journal }
        };
        self.autosave =
            Some(Autosave { stroke: drawing.stroke.clone(), job: Job::spawn_waking(self.wake.clone(), write) });
        Ok(())
    }

    /// Writes a journal for each drawing that is in no file yet. It needs no device, and fails only if the disk does.
    pub fn secure_all(&mut self) -> anyhow::Result<()> {
        if let Some(Autosave { stroke, job }) = self.autosave.take() {
            // It may be waiting for a device, and is tried again below.
            job.progress.cancel();
            let _ = self.conclude(&stroke, job.wait());
        }
        // This may make room on the disk. A file that is left over loses nothing.
        if let Err(error) = self.remove_obsolete() {
            log::warn!("{error:#}");
        }
        let Some(folder) = &self.folder else { return Ok(()) };
        let mut outcome = Ok(());
        for drawing in self.drawings.iter_mut().filter(|drawing| drawing.kept.is_none()) {
            match folder.write(
                &drawing.moment,
                DrawingFormat::Journal,
                &drawing.path,
                &self.devices,
                &Progress::default(),
            ) {
                Ok(()) => drawing.kept = Some(DrawingFormat::Journal),
                Err(error) => outcome = Err(error),
            }
        }
        outcome.context("cannot keep the unsaved drawing")
    }

    /// Keeps every drawing, as cells where it can, since those open with no replay. Returns their files.
    pub fn keep_all(&mut self) -> anyhow::Result<Vec<PathBuf>> {
        let secured = self.secure_all();
        let Some(folder) = &self.folder else { return Ok(Vec::new()) };
        for drawing in &mut self.drawings {
            if drawing.kept == Some(DrawingFormat::Journal) && drawing.bytes <= LARGEST_AS_CELLS {
                match folder.write(
                    &drawing.moment,
                    DrawingFormat::Rle,
                    &drawing.path,
                    &self.devices,
                    &Progress::default(),
                ) {
                    Ok(()) => drawing.kept = Some(DrawingFormat::Rle),
                    Err(error) => log::debug!("the drawing stays a journal: {error:#}"),
                }
            }
        }
        secured?;
        Ok(self.drawings.iter().filter_map(|drawing| Some(drawing.kept?.file(&drawing.path))).collect())
    }
}
