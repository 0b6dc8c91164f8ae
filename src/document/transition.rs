//! A world on its way to another generation, or to being replaced. Dropping a transition leaves nothing of it behind.

use std::collections::VecDeque;
use std::time::Instant;

use super::live::LiveWorld;
use super::recipe::Recipe;
use super::undo::Direction;
use crate::job::{Job, Progress};
use crate::life::{LAST_GENERATION, Size};
use crate::pattern::WorldOptions;
use crate::view::{Camera, Viewpoint};

/// A request for a new world.
pub enum WorldRequest {
    /// With the size of a soup that gives none.
    Options(Box<WorldOptions>, Size),
    /// With the proportions of a soup that is to be as large as runs smoothly.
    Largest(Box<WorldOptions>, Size),
    Recipe(Box<Recipe>),
}

/// How another world came to be the present one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arrival {
    Opened(Viewpoint),
    Restarted,
    /// By undo or redo, to where this camera was.
    Returned(Camera),
    /// It was made ready elsewhere.
    Staged,
}

/// A move through a world's history.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HistoryMove {
    To(u64),
    By(i64),
    Along(Direction),
}

impl HistoryMove {
    pub fn destination(self, from: u64) -> Option<u64> {
        match self {
            Self::To(generation) => Some(generation.min(LAST_GENERATION)),
            Self::By(generations) => Some(from.saturating_add_signed(generations).min(LAST_GENERATION)),
            Self::Along(_) => None,
        }
    }
}

/// Why a world is being built to replace the present one.
#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    /// The present world runs on meanwhile.
    Load(Arrival),
    Seek(u64),
    UndoOrRedo(Direction),
    /// The same moment again, after the world was lost.
    Restore,
}

/// What the window shows of slow work: a label and a progress bar.
#[derive(Clone)]
pub struct Busy {
    pub label: String,
    pub progress: Progress,
    pub since: Instant,
    pub can_cancel: bool,
}

impl Busy {
    pub fn new(label: String, progress: Progress, can_cancel: bool) -> Self {
        Self { label, progress, since: Instant::now(), can_cancel }
    }
}

/// A world that is being built on another thread. The present one stays unless that succeeds.
pub struct Replacement {
    pub goal: Goal,
    pub job: Job<LiveWorld>,
    pub busy: Busy,
    /// The moves that were asked for meanwhile. They start from the new world once it is ready.
    pub queued: VecDeque<HistoryMove>,
}

impl Replacement {
    /// Joins moves in time, so that a held key leads to one more seek and not to many.
    pub fn queue(&mut self, next: HistoryMove) {
        let joined = match (self.queued.back(), next) {
            (Some(HistoryMove::To(_) | HistoryMove::By(_)), HistoryMove::To(_)) => Some(next),
            (Some(HistoryMove::To(generation)), HistoryMove::By(_)) => {
                next.destination(*generation).map(HistoryMove::To)
            }
            (Some(HistoryMove::By(first)), HistoryMove::By(second)) => Some(HistoryMove::By(first + second)),
            _ => None,
        };
        if joined.is_some() {
            self.queued.pop_back();
        }
        self.queued.push_back(joined.unwrap_or(next));
    }
}

/// The slow change that a document is in the middle of. There is at most one at a time.
#[derive(Default)]
pub enum Transition {
    #[default]
    None,
    /// The world itself steps there, at full speed.
    Running {
        from: u64,
        to: u64,
        busy: Busy,
    },
    Replacing(Box<Replacement>),
    /// The world was lost and could not be restored. Its timeline is whole.
    Unrestorable,
}

impl Transition {
    pub fn goal(&self) -> Option<Goal> {
        match self {
            Self::Replacing(replacement) => Some(replacement.goal),
            _ => None,
        }
    }

    pub fn destination(&self) -> Option<u64> {
        match self {
            Self::Running { to, .. } => Some(*to),
            _ => None,
        }
    }

    pub fn busy(&self) -> Option<&Busy> {
        match self {
            Self::Running { busy, .. } => Some(busy),
            Self::Replacing(replacement) => Some(&replacement.busy),
            Self::None | Self::Unrestorable => None,
        }
    }

    /// The generation that a world at `now` is on its way to.
    pub fn intended_generation(&self, now: u64) -> u64 {
        let Self::Replacing(replacement) = self else { return self.destination().unwrap_or(now) };
        let Replacement { goal, queued, .. } = &**replacement;
        let mut generation = if let Goal::Seek(generation) = goal { *generation } else { now };
        for next in queued {
            generation = next.destination(generation).unwrap_or(generation);
        }
        generation
    }
}
