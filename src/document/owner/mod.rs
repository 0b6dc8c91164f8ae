//! The one owner of the world, its history, undo, and what is unsaved. Whatever fails leaves them all as they were.

mod copies;

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::ensure;

use super::editing::{Change, GestureState};
use super::ids::{Epoch, WorldId};
use super::journal;
use super::live::LiveWorld;
use super::recipe::Recipe;
use super::recovery::RecoveryFolder;
use super::smooth::largest_smooth_size;
use super::timeline::{Moment, Timeline};
use super::transition::{Arrival, Busy, Goal, HistoryMove, Replacement, Transition, WorldRequest};
use super::undo::{CoveredCells, Direction, StepKind, Undo, UndoStep};
use super::unsaved::Unsaved;
use crate::engine::{Edit, Status, World};
use crate::gpu::{Devices, GpuError};
use crate::job::{Job, Progress, Waker};
use crate::life::Rect;
use crate::pattern::Source;
use crate::view::{Camera, Viewpoint};
use crate::words::grouped;

/// A world larger than this stops, and gives up what memory it can, while its successor is made.
const LARGE_WORLD_BYTES: u64 = 128 << 20;

/// A known future is reached from a checkpoint only if that is further ahead than this.
const JUST_AHEAD: u64 = 64;

/// A new target waits for a seek, so that dragging through the history shows something. An older seek is dropped.
const WORTH_FINISHING: Duration = Duration::from_secs(1);

/// Something that has happened to the document.
#[derive(Debug)]
pub enum News {
    Arrived(Arrival),
    Edited,
    /// The selection is not where the window last put it.
    Selected(Option<Rect>),
    /// The world can run no further.
    Halted(GpuError),
    Failed(anyhow::Error),
}

/// The document at a glance, for another thread.
#[derive(Clone)]
pub struct Overview {
    pub epoch: Epoch,
    pub world_id: WorldId,
    pub status: Status,
    pub recipe: Arc<Recipe>,
    /// The generations that have been reached.
    pub history: RangeInclusive<u64>,
    pub is_edited: bool,
    /// Whether any edit was to the cells.
    pub is_drawn_on: bool,
    pub can_undo: bool,
    /// Whether undo would stay in this world.
    pub can_undo_here: bool,
    pub can_redo: bool,
    /// Whether undo remembers a flat world.
    pub was_flat: bool,
    pub busy: Option<Busy>,
    /// The generation that it is stepping to at full speed.
    pub destination: Option<u64>,
    /// The generation that it is at or on its way to.
    pub intended_generation: u64,
}

/// The present world, with its history. Only the simulation thread holds one.
pub struct Document {
    /// Where the user is looking and what is selected, for undo to return to.
    pub camera: Camera,
    pub selection: Option<Rect>,
    pub unsaved: Unsaved,
    pub news: Vec<News>,
    live: LiveWorld,
    undo: Undo,
    transition: Transition,
    gesture: GestureState,
    devices: Devices,
    wake: Waker,
    epoch: Epoch,
    world_id: WorldId,
    /// Whether the world only stands in until the first one is ready.
    is_placeholder: bool,
    /// Whether the world may differ from its timeline, after a failure half way.
    is_damaged: bool,
}

impl Document {
    /// `wake` is called when [`Self::poll`] has something new to do.
    pub fn new(devices: Devices, folder: Option<RecoveryFolder>, wake: Waker) -> Result<Self, GpuError> {
        Ok(Self {
            camera: Camera::new([0.0; 2], 1.0),
            selection: None,
            unsaved: Unsaved::new(folder, devices.clone(), wake.clone()),
            news: Vec::new(),
            live: LiveWorld::blank(&devices.current())?,
            undo: Undo::default(),
            transition: Transition::None,
            gesture: GestureState::default(),
            devices,
            wake,
            epoch: Epoch::default(),
            world_id: WorldId::default(),
            is_placeholder: true,
            is_damaged: false,
        })
    }

    pub fn overview(&self) -> Overview {
        let (timeline, status) = (&self.live.timeline, self.live.world.status());
        Overview {
            epoch: self.epoch,
            world_id: self.world_id,
            recipe: timeline.recipe.clone(),
            history: timeline.start()..=timeline.end,
            is_edited: !timeline.events.is_empty(),
            is_drawn_on: timeline.last_cell_edit().is_some(),
            can_undo: self.undo.next(Direction::Undo).is_some(),
            can_undo_here: self
                .undo
                .next(Direction::Undo)
                .is_some_and(|step| step.moment.timeline.is_same_world(timeline)),
            can_redo: self.undo.next(Direction::Redo).is_some(),
            was_flat: self.undo.latest_flat().is_some(),
            busy: self.transition.busy().cloned(),
            destination: self.transition.destination(),
            intended_generation: self.transition.intended_generation(status.setup.generation).max(timeline.start()),
            status,
        }
    }

    pub fn epoch(&self) -> Epoch {
        self.epoch
    }

    /// Refuses what was meant for a world that has gone.
    pub fn check_is(&self, world: WorldId) -> anyhow::Result<()> {
        ensure!(world == self.world_id, "another world opened first, so nothing was done");
        Ok(())
    }

    pub fn destination(&self) -> Option<u64> {
        self.transition.destination()
    }

    fn is_intact(&self) -> bool {
        !self.is_damaged && self.live.world.device().is_none_or(|gpu| gpu.check().is_ok())
    }

    /// `None` while the world is damaged or its device has failed.
    pub fn world(&mut self) -> Option<&mut World> {
        self.is_intact().then_some(&mut self.live.world)
    }

    /// Has the world made again from its timeline.
    pub fn distrust_world(&mut self) {
        self.is_damaged = true;
    }

    /// Stops making the world again. Going to another generation or world still may.
    pub fn abandon_world(&mut self) {
        self.is_damaged = true;
        self.transition = Transition::Unrestorable;
    }

    pub fn can_run(&self) -> bool {
        self.is_intact()
            && match self.transition.goal() {
                None => true,
                Some(Goal::Load(_)) => !self.is_placeholder && self.live.world.status().bytes <= LARGE_WORLD_BYTES,
                Some(_) => false,
            }
    }

    /// One slice of stepping.
    pub fn advance(&mut self, most: u64) -> u64 {
        let before = self.live.world.generation();
        match self.live.advance(most) {
            Ok(_) | Err(GpuError::Fault(_)) => {}
            Err(limit) => {
                // If the generation moved, stepping worked and a recorded edit could not be repeated.
                self.is_damaged = self.live.world.generation() != before;
                self.halt();
                self.news.push(News::Halted(limit));
            }
        }
        let now = self.live.world.generation();
        if let Transition::Running { from, to, busy } = &self.transition {
            busy.progress.report(now - from, to - from);
            if now >= *to {
                self.transition = Transition::None;
            }
        }
        now - before
    }

    /// Stops running to a generation.
    pub fn halt(&mut self) {
        if self.transition.destination().is_some() {
            self.transition = Transition::None;
        }
    }

    pub fn cancel(&mut self) {
        if self.transition.busy().is_some_and(|busy| busy.can_cancel) {
            self.transition = Transition::None;
        }
    }

    /// Takes in a world that is ready, restores one that is lost, and autosaves. Never waits.
    pub fn poll(&mut self) {
        if let Transition::Replacing(replacement) = &mut self.transition
            && let Some(outcome) = replacement.job.poll()
        {
            let (goal, queued) = (replacement.goal, std::mem::take(&mut replacement.queued));
            self.transition = Transition::None;
            match outcome {
                Ok(live) => {
                    self.arrive(live, goal);
                    for next in queued {
                        self.travel(next);
                    }
                }
                Err(error) if goal == Goal::Restore => {
                    self.abandon_world();
                    self.news.push(News::Failed(error.context("cannot restore the world")));
                }
                Err(error) => self.news.push(News::Failed(error)),
            }
        }
        if !self.is_intact() && matches!(self.transition, Transition::None | Transition::Running { .. }) {
            let onwards = self.transition.destination().map(HistoryMove::To);
            let moment = Moment { timeline: self.live.timeline.clone(), generation: self.live.world.generation() };
            self.replay(Goal::Restore, moment, "Restoring the world".into());
            if let Some(next) = onwards {
                self.travel(next);
            }
        }
        if let Err(error) = self.unsaved.poll() {
            self.news.push(News::Failed(error));
        }
    }

    fn replace(
        &mut self,
        goal: Goal,
        label: String,
        find: impl FnOnce(&Progress) -> anyhow::Result<Moment> + Send + 'static,
    ) {
        if self.live.world.status().bytes > LARGE_WORLD_BYTES {
            self.live.world.release_memory();
        }
        let devices = self.devices.clone();
        let job = Job::spawn_waking(self.wake.clone(), move |progress| {
            let moment = find(progress)?;
            devices.retrying(progress, |gpu| LiveWorld::at(gpu, moment.clone(), progress))
        });
        let busy = Busy::new(label, job.progress.clone(), goal != Goal::Restore);
        self.transition = Transition::Replacing(Box::new(Replacement { goal, job, busy, queued: VecDeque::new() }));
    }

    fn replay(&mut self, goal: Goal, moment: Moment, label: String) {
        self.replace(goal, label, |_| Ok(moment));
    }

    pub fn open(&mut self, opening: WorldRequest, view: Viewpoint) {
        let source = match &opening {
            WorldRequest::Options(options, _) | WorldRequest::Largest(options, _) => &options.source,
            WorldRequest::Recipe(recipe) => &recipe.source,
        };
        let label = source.as_ref().map_or("Making a soup".into(), |source| format!("Opening {}", source.label()));
        let devices = self.devices.clone();
        self.replace(Goal::Load(Arrival::Opened(view)), label, move |progress| {
            if let WorldRequest::Options(options, _) = &opening
                && let Some(Source::File(path)) = &options.source
                && journal::is_journal(path)
            {
                return journal::read(path);
            }
            let timeline = Timeline::new(match opening {
                WorldRequest::Options(options, size) => Recipe::resolve(&options, size, progress)?,
                WorldRequest::Largest(options, shape) => {
                    let size = devices.retrying(progress, |gpu| Ok(largest_smooth_size(gpu, shape)?))?;
                    Recipe::resolve(&options, size, progress)?
                }
                WorldRequest::Recipe(recipe) => *recipe,
            });
            Ok(timeline.moment(timeline.start()))
        });
    }

    /// Back to the start, with what was drawn there, under the present rule.
    pub fn restart(&mut self) {
        // A world that is being loaded is at its start already.
        if !matches!(self.transition.goal(), Some(Goal::Load(_))) {
            let moment = self.live.timeline.restarted(&self.live.world.setup());
            self.replay(Goal::Load(Arrival::Restarted), moment, "Going back to the start".into());
        }
    }

    /// Back to the last flat world, as it was left.
    pub fn leave_space(&mut self) {
        if let Some(UndoStep { moment, camera, .. }) = self.undo.latest_flat() {
            self.replay(Goal::Load(Arrival::Returned(*camera)), moment.clone(), "Going back to the flat world".into());
        }
    }

    /// Swaps in a world that was made ready elsewhere, and returns the one before unless that is damaged.
    pub fn stage(&mut self, live: LiveWorld, can_be_undone: bool) -> Option<LiveWorld> {
        let was_intact = self.is_intact();
        self.transition = Transition::None;
        self.is_placeholder |= !can_be_undone;
        self.undo.forget_future();
        let replaced = self.arrive(live, Goal::Load(Arrival::Staged));
        was_intact.then_some(replaced)
    }

    pub fn moment(&self) -> Moment {
        self.live.moment()
    }

    fn present_step(&self, kind: StepKind, patches: Option<Vec<CoveredCells>>) -> UndoStep {
        UndoStep { moment: self.live.moment(), camera: self.camera, selection: self.selection, kind, patches }
    }

    /// Returns the world that it replaces.
    fn arrive(&mut self, live: LiveWorld, goal: Goal) -> LiveWorld {
        match goal {
            Goal::Load(arrival) => {
                if !std::mem::take(&mut self.is_placeholder) {
                    self.undo.push(self.present_step(StepKind::NewWorld, None));
                }
                self.news.push(News::Arrived(arrival));
            }
            Goal::UndoOrRedo(direction) => self.complete_step(direction, &live.timeline, None),
            Goal::Seek(_) | Goal::Restore => {}
        }
        if !self.live.timeline.is_same_world(&live.timeline) {
            self.world_id = self.world_id.next();
        }
        self.is_damaged = false;
        self.epoch = self.epoch.next();
        std::mem::replace(&mut self.live, live)
    }

    /// Updates undo and redo. Call when the step has been reached, just before its timeline replaces the present one.
    fn complete_step(&mut self, direction: Direction, reached: &Timeline, patches: Option<Vec<CoveredCells>>) {
        let Some(&UndoStep { kind, camera, selection, .. }) = self.undo.next(direction) else { return };
        let is_same_world = reached.is_same_world(&self.live.timeline);
        if is_same_world {
            self.news.extend([News::Edited, News::Selected(selection)]);
        } else {
            self.news.push(News::Arrived(Arrival::Returned(camera)));
        }
        let bytes = self.live.world.status().bytes;
        match (kind, direction) {
            (StepKind::Edit(_), Direction::Undo) => self.unsaved.take_back(&self.live.timeline, reached, bytes),
            (StepKind::Edit(_), Direction::Redo) => self.unsaved.notice(reached, bytes),
            (StepKind::NewWorld, _) => {}
        }
        self.undo.complete_step(direction, self.present_step(kind, patches));
        self.selection = selection;
    }

    pub fn travel(&mut self, next: HistoryMove) {
        if let Transition::Replacing(replacement) = &mut self.transition {
            let is_outdated = matches!((replacement.goal, next), (Goal::Seek(_), HistoryMove::To(_)))
                && replacement.busy.since.elapsed() > WORTH_FINISHING;
            if !is_outdated {
                return replacement.queue(next);
            }
        }
        let now = self.live.world.generation();
        match (next, next.destination(self.transition.intended_generation(now))) {
            (HistoryMove::Along(direction), _) => self.step_along(direction),
            (_, destination) => self.go_to(destination.unwrap_or(now).max(self.live.timeline.start())),
        }
    }

    fn go_to(&mut self, generation: u64) {
        let (timeline, now) = (&self.live.timeline, self.live.world.generation());
        let label = format!("Going to generation {}", grouped(generation));
        let has_short_cut = timeline.replay_start(generation) > now + JUST_AHEAD;
        if generation < now || has_short_cut || matches!(self.transition, Transition::Unrestorable) {
            self.replay(Goal::Seek(generation), Moment { timeline: timeline.clone(), generation }, label);
        } else if generation > now {
            let busy = Busy::new(label, Progress::default(), true);
            self.transition = Transition::Running { from: now, to: generation, busy };
        } else {
            self.transition = Transition::None;
        }
    }

    fn step_along(&mut self, direction: Direction) {
        self.halt();
        let is_intact = self.is_intact();
        let Some(step) = self.undo.next(direction) else { return };
        let mut moment = step.moment.clone();
        moment.timeline.inherit_checkpoints(&self.live.timeline);
        let is_in_place = is_intact
            && moment.timeline.is_same_world(&self.live.timeline)
            && moment.generation == self.live.world.generation();
        if is_in_place && let Some(patches) = &step.patches {
            if let Ok(reverse) = CoveredCells::apply_all(patches, &mut self.live.world) {
                self.complete_step(direction, &moment.timeline, Some(reverse));
                return self.live.replace_timeline(moment.timeline);
            }
            self.is_damaged = true;
        }
        let verb = if direction == Direction::Undo { "Undoing" } else { "Redoing" };
        let label = format!("{verb}, at generation {}", grouped(moment.generation));
        self.replay(Goal::UndoOrRedo(direction), moment, label);
    }

    /// Makes a change now, in place of whatever future the timeline had.
    pub fn change(&mut self, change: Change) -> anyhow::Result<()> {
        // The window has moved its selection already.
        let before = matches!(change, Change::Move(..)).then_some(News::Selected(self.selection));
        self.change_as(change, true).inspect_err(|_| self.news.extend(before))
    }

    /// For a step of a deck, which is nobody's drawing, and is undone by going back in the talk.
    pub fn perform(&mut self, change: Change) -> anyhow::Result<()> {
        self.change_as(change, false)
    }

    fn change_as(&mut self, change: Change, is_users: bool) -> anyhow::Result<()> {
        ensure!(self.is_intact(), "wait until the world has been restored");
        let is_leaving = self.transition.goal().is_some_and(|goal| !matches!(goal, Goal::Load(_)));
        ensure!(!is_leaving, "wait until the world has reached its generation");
        let plan = change.plan(&self.live.world, &mut self.gesture)?;
        if plan.edits.is_empty() {
            return Ok(());
        }

        let patches = self.apply(&plan.edits)?;
        if is_users {
            self.undo.push(self.present_step(StepKind::Edit(plan.stroke), patches));
            self.live.record(plan.edits);
            self.unsaved.notice(&self.live.timeline, self.live.world.status().bytes);
        } else {
            self.undo.forget_future();
            self.live.record(plan.edits);
        }
        self.is_placeholder = false;
        self.news.push(News::Edited);
        self.news.extend(plan.selection.map(Some).map(News::Selected));
        Ok(())
    }

    /// Returns what the edits covered, if all of that could be kept.
    fn apply(&mut self, edits: &[Edit]) -> Result<Option<Vec<CoveredCells>>, GpuError> {
        let mut patches = Vec::new();
        for edit in edits {
            patches.push(CoveredCells::before(edit, &self.live.world)?);
            self.live.world.edit(edit)?;
            // If the next one fails, the world is restored from its timeline, which has none of them.
            self.is_damaged = true;
        }
        self.is_damaged = false;
        Ok(patches.into_iter().collect())
    }

    pub fn generation(&self) -> u64 {
        self.live.world.generation()
    }

    pub fn first_generation(&self) -> u64 {
        self.live.timeline.start()
    }

    /// When [`Self::poll`] next has something to do, apart from being woken.
    pub fn next_due(&self) -> Option<Instant> {
        self.unsaved.next_due()
    }
}
