//! A deck's file: read again when it changes, and written for the Talk panel. A broken edit keeps the last good deck.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, ensure};

use crate::deck::{self, Deck, DeckEdit};
use crate::job::Job;
use crate::storage;

/// Seconds between looks at the file.
pub const RELOAD_INTERVAL: f64 = 0.5;

struct Revision {
    deck: Deck,
    /// The text that an edit replaced, and when it did.
    replaced: Option<(String, Option<SystemTime>)>,
}

pub struct DeckFile {
    path: PathBuf,
    modified: Option<SystemTime>,
    /// The same, unless the latest text is broken.
    loaded: Option<SystemTime>,
    since_look: f64,
    /// `None` is an undo.
    waiting: VecDeque<Option<DeckEdit>>,
    earlier_texts: Vec<String>,
    is_undoing: bool,
    job: Option<Job<Revision>>,
}

fn modified(path: &Path) -> Option<SystemTime> {
    std::fs::metadata(path).and_then(|metadata| metadata.modified()).ok()
}

/// `shown` is when the file was as the panel shows it.
fn write(path: &Path, edit: &DeckEdit, shown: Option<SystemTime>) -> anyhow::Result<Revision> {
    let old = storage::read_text(path)?;
    let refused = || format!("{} was not changed", path.display());
    ensure!(modified(path) == shown, "{}: it has been edited elsewhere, and that has not loaded", refused());
    let new = deck::edited(&old, edit).with_context(refused)?;
    let deck = deck::read_whole(&new, path).with_context(refused)?;
    storage::write_text(path, &new)?;
    Ok(Revision { deck, replaced: Some((old, modified(path))) })
}

impl DeckFile {
    pub fn new(path: PathBuf) -> Self {
        Self {
            modified: modified(&path),
            loaded: modified(&path),
            path,
            since_look: 0.0,
            waiting: VecDeque::new(),
            earlier_texts: Vec::new(),
            is_undoing: false,
            job: None,
        }
    }

    pub fn is_working(&self) -> bool {
        self.job.is_some() || !self.waiting.is_empty()
    }

    pub fn edit(&mut self, edit: DeckEdit) {
        self.waiting.push_back(Some(edit));
    }

    pub fn undo(&mut self) {
        self.waiting.push_back(None);
    }

    pub fn can_undo(&self) -> bool {
        !self.earlier_texts.is_empty()
    }

    fn start_next(&mut self) {
        let path = self.path.clone();
        if let Some(edit) = self.waiting.pop_front() {
            self.is_undoing = edit.is_none();
            let edit = edit.or_else(|| self.earlier_texts.last().cloned().map(DeckEdit::Restore));
            let shown = self.loaded;
            self.job = edit.map(|edit| Job::spawn(move |_| write(&path, &edit, shown)));
        } else if self.since_look >= RELOAD_INTERVAL {
            self.since_look = 0.0;
            if let Some(now) = modified(&path).filter(|now| Some(*now) != self.modified) {
                self.modified = Some(now);
                // Undo would now throw away what was written elsewhere.
                self.earlier_texts.clear();
                self.job =
                    Some(Job::spawn(move |_| Ok(Revision { deck: deck::open_whole(Some(&path))?, replaced: None })));
            }
        }
    }

    /// Waits for the edits that have been asked for.
    pub fn finish(mut self) -> anyhow::Result<()> {
        while self.is_working() {
            if let Some(job) = self.job.take() {
                self.accept(job.wait()?);
            }
            self.since_look = 0.0;
            self.start_next();
        }
        Ok(())
    }

    /// Returns the deck, if it has changed.
    pub fn tick(&mut self, seconds: f64) -> Option<anyhow::Result<Deck>> {
        self.since_look += seconds;
        if self.job.is_none() {
            self.start_next();
        }
        Some(Job::finished(&mut self.job)?.map(|revision| self.accept(revision)))
    }

    fn accept(&mut self, Revision { deck, replaced }: Revision) -> Deck {
        if let Some((text, modified)) = replaced {
            self.modified = modified;
            if self.is_undoing {
                self.earlier_texts.pop();
            } else {
                self.earlier_texts.push(text);
            }
        }
        self.loaded = self.modified;
        deck
    }
}
