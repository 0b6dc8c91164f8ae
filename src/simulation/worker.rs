//! The simulation's loop: commands, then a frame if one is due, then a slice of stepping.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use super::message::{Allowance, Command, Frame, Message, Patch, Request, Update};
use super::minimap::Minimap;
use super::runner::Runner;
use super::tracer::Tracer;
use crate::document::{Document, News};
use crate::engine::{Field, Gatherer, Options, Patience, Sight, Status, Watching, World};
use crate::gpu::GpuError;
use crate::job::{Waker, catching};

/// Between looks at a summary on its way back, or at a kernel that is compiling.
const POLLING: Duration = Duration::from_millis(3);

/// The wide field stands in for a moment at most, so it may be this old.
const WIDE_FIELD_AGE: Duration = Duration::from_secs(1);

/// A second panic this soon would only come again.
const PANIC_MEMORY: Duration = Duration::from_secs(10);

/// From this zoom up, a frozen blinker would be seen.
const SHOWS_CELLS: f64 = 0.7;

/// How soon the next turn is wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Next {
    AtOnce,
    Soon,
    WhenWoken,
}

/// The fields of one world.
#[derive(Default)]
struct Shown {
    epoch: u64,
    worlds: u64,
    near: Gatherer,
    wide: Gatherer,
    fields: Vec<Arc<Field>>,
    patch: Option<Patch>,
    minimap: Minimap,
    tracer: Tracer,
    is_mapping: bool,
    was_summarised: bool,
    stepping_time: Duration,
    /// What they were gathered for, and the world's revision then.
    answers: Option<(Request, u64)>,
    wide_gathered: Option<Instant>,
}

impl Shown {
    /// Whether gathering again would give a finer picture.
    fn is_rough(&self) -> bool {
        self.fields.first().and_then(|field| field.exposure).is_some_and(|exposure| !exposure.is_finished)
    }

    /// The coarse field that stands in where the camera outruns the near one.
    fn wide_field(&mut self, world: &mut World, sight: &Sight) -> Arc<Field> {
        let has_moved = self.answers.is_none_or(|(answered, _)| answered.sight != *sight);
        match self.fields.get(1) {
            Some(wide) if !has_moved && self.wide_gathered.is_some_and(|at| at.elapsed() < WIDE_FIELD_AGE) => {
                wide.clone()
            }
            _ => {
                self.wide_gathered = Some(Instant::now());
                world.gather(&sight.surroundings(), &mut self.wide)
            }
        }
    }
}

pub struct Worker {
    document: Document,
    runner: Runner,
    request: Option<Request>,
    shown: Shown,
    updates: Sender<Update>,
    wake_window: Waker,
    commands_done: u64,
    commands_shown: u64,
    stepped: u64,
    is_saturated: bool,
    /// The window asked again before it had been answered, so the next frame cannot wait for the stepping.
    is_overdue: bool,
    /// Whether the window has yet to hear of something.
    has_changed: bool,
    /// Whether that cannot wait for the next field, which the window may not know to ask for.
    is_urgent: bool,
    /// Since the last fields.
    is_edited: bool,
    last_panic: Option<Instant>,
}

impl Worker {
    pub fn new(document: Document, updates: Sender<Update>, wake_window: Waker) -> Self {
        Self {
            document,
            runner: Runner::default(),
            request: None,
            shown: Shown::default(),
            updates,
            wake_window,
            commands_done: 0,
            commands_shown: 0,
            stepped: 0,
            is_saturated: false,
            is_overdue: false,
            has_changed: false,
            is_urgent: false,
            is_edited: false,
            last_panic: None,
        }
    }

    pub fn frame(&self, is_at_rest: bool) -> Frame {
        let document = self.document.overview();
        let is_current = self.shown.epoch == document.epoch;
        Frame {
            fields: if is_current { self.shown.fields.clone() } else { Vec::new() },
            patch: self.shown.patch.clone().filter(|_| is_current),
            map: self.shown.minimap.latest.clone(),
            commands_done: self.commands_done,
            commands_shown: self.commands_shown,
            stepped: self.stepped,
            is_saturated: self.is_saturated,
            is_settled: is_at_rest && document.busy.is_none(),
            document,
        }
    }

    pub fn run(mut self, messages: &Receiver<Message>) {
        let mut next = Next::WhenWoken;
        loop {
            let until_due = self.document.next_due().map(|due| due.saturating_duration_since(Instant::now()));
            let wait = match next {
                Next::AtOnce => Duration::ZERO,
                Next::Soon => POLLING,
                Next::WhenWoken => until_due.unwrap_or(Duration::MAX),
            };
            let first = match messages.recv_timeout(wait) {
                Err(RecvTimeoutError::Disconnected) => return,
                received => received.ok(),
            };
            for message in first.into_iter().chain(messages.try_iter()) {
                match message {
                    Message::Command(command, world) => _ = self.guarded(|worker| worker.obey(command, world)),
                    Message::Peek(area_at, reply) => {
                        _ = reply.send(catching(|| self.document.read(Some(area_at(self.document.generation())))));
                    }
                    Message::Wake => self.is_urgent = true,
                    Message::KeepDrawings(reply) => _ = reply.send(catching(|| self.document.unsaved.keep_all())),
                    Message::Stop => return,
                }
            }
            next = self.guarded(|worker| Ok(worker.turn())).unwrap_or(Next::Soon);
        }
    }

    /// A failure becomes news. After a panic the world is made again, since it may be half changed.
    fn guarded<T>(&mut self, work: impl FnOnce(&mut Self) -> anyhow::Result<T>) -> Option<T> {
        let error = match catching(|| Ok(work(self))) {
            Ok(Ok(done)) => return Some(done),
            Ok(Err(error)) => error,
            // wgpu may panic on a device that is lost, and the window reports that.
            Err(_) if self.document.world().is_some_and(|world| world.gpu().poll().is_err()) => return None,
            Err(_) if self.document.world().is_none() => return None,
            Err(panic) => {
                let earlier = self.last_panic.replace(Instant::now());
                if earlier.is_some_and(|earlier| earlier.elapsed() < PANIC_MEMORY) {
                    self.document.abandon_world();
                } else {
                    self.document.distrust_world();
                }
                panic
            }
        };
        self.document.news.push(News::Failed(error));
        None
    }

    fn obey(&mut self, command: Command, world: u64) -> anyhow::Result<()> {
        self.commands_done += 1;
        self.has_changed = true;
        self.is_urgent |= matches!(
            command,
            Command::Travel(_)
                | Command::Halt
                | Command::Restart
                | Command::LeaveSpace
                | Command::Open(..)
                | Command::Cancel
        );
        self.is_edited |= matches!(command, Command::Change(_) | Command::Cut(..));
        let still_there = self.document.check_is(world);
        match command {
            Command::Show(request, allowance) => self.take_request(*request, allowance),
            Command::Halt => {
                self.runner.halt();
                self.document.halt();
            }
            Command::Travel(next) => {
                self.runner.halt();
                self.document.travel(next);
            }
            Command::Restart => self.document.restart(),
            Command::LeaveSpace => self.document.leave_space(),
            Command::Open(opening, view) => self.document.open(opening, view),
            Command::Stage { live, can_be_undone, keeper } => {
                let leaving = self.document.stage(*live, can_be_undone);
                if let Some(keeper) = keeper {
                    _ = keeper.send(Ok(leaving));
                }
            }
            Command::Remember(slot) => _ = slot.set(self.document.moment()),
            Command::Perform(change) => self.document.perform(change)?,
            Command::Cancel => self.document.cancel(),
            Command::Abandon => self.document.abandon_world(),
            Command::Change(change) => still_there.and_then(|()| self.document.change(change))?,
            // Whoever asked may have been cancelled.
            Command::Cut(area, reply) => _ = reply.send(still_there.and_then(|()| self.document.cut(area))),
            Command::Read(area, reply) => _ = reply.send(self.document.read(area)),
            Command::Capture(reply) => _ = reply.send(still_there.and_then(|()| self.document.capture())),
            Command::History(reply) => _ = reply.send(still_there.map(|()| self.document.history())),
            Command::SecureDrawings(reply) => _ = reply.send(self.document.unsaved.secure_all()),
            Command::Select(selection) => self.document.selection = selection,
            #[cfg(test)]
            Command::WaitFor(gate) => _ = gate.recv(),
        }
        Ok(())
    }

    fn take_request(&mut self, request: Request, allowance: Allowance) {
        if request.epoch != self.document.epoch() {
            return;
        }
        self.follow_epoch();
        self.is_overdue = self.generations_wanted() > 0;
        self.runner.allow(allowance);
        self.is_saturated = self.is_overdue || self.runner.is_flat_out();
        self.document.camera = request.sight.camera;
        self.request = Some(request);
    }

    /// Forgets what was meant for an earlier world.
    fn follow_epoch(&mut self) {
        if self.shown.epoch != self.document.epoch() {
            let minimap = Minimap::after(&self.shown.minimap);
            let worlds = self.document.overview().worlds;
            // After a seek the cells keep their ages and trails.
            let earlier = std::mem::take(&mut self.shown);
            let Shown { near, tracer, .. } = if worlds == earlier.worlds { earlier } else { Shown::default() };
            let (epoch, tracer) = (self.document.epoch(), tracer.doubted());
            self.shown = Shown { epoch, worlds, near, minimap, tracer, ..Shown::default() };
            self.request = None;
            self.runner.halt();
        }
    }

    fn status(&mut self) -> Option<Status> {
        self.document.world().map(|world| world.status())
    }

    fn generations_wanted(&mut self) -> u64 {
        let status = self.status().filter(|status| self.document.can_run() && !status.is_compiling);
        let wanted = status.map_or(0, |status| self.runner.next(&status, self.document.destination()));
        // Space-time shows every generation.
        if self.shown.tracer.trace.is_some() && self.document.destination().is_none() { wanted.min(1) } else { wanted }
    }

    fn turn(&mut self) -> Next {
        self.document.tend();
        self.follow_epoch();
        let next = match self.work() {
            // The next turn begins to restore the world.
            Err(GpuError::Fault(_)) => {
                self.has_changed = true;
                Next::AtOnce
            }
            Err(error) => {
                self.document.news.push(News::Failed(error.into()));
                Next::WhenWoken
            }
            Ok(next) => next,
        };
        if self.has_changed && next == Next::WhenWoken || self.is_urgent || !self.document.news.is_empty() {
            self.publish(next == Next::WhenWoken);
        }
        next
    }

    fn publish(&mut self, is_at_rest: bool) {
        let update = Update { frame: self.frame(is_at_rest), news: std::mem::take(&mut self.document.news) };
        // The window must still hear when it is all over.
        self.has_changed = !is_at_rest;
        self.is_urgent = false;
        if self.updates.send(update).is_ok() {
            (self.wake_window)();
        }
    }

    /// Whether stepping has had enough time since the last fields, or the user is waiting for the next.
    fn has_had_its_share(&mut self) -> bool {
        let is_awaited = self.shown.answers.map(|(answered, _)| answered) != self.request || self.is_edited;
        let stepping_then = self.shown.stepping_time;
        self.document.world().is_none_or(|world| {
            let since = world.status().stepping_time.checked_sub(stepping_then);
            is_awaited || since.is_none_or(|since| since >= world.gpu().profile.stepping_between_frames)
        })
    }

    fn must_blink_first(&mut self) -> bool {
        let shows_cells = self.request.is_some_and(|request| request.sight.camera.zoom > SHOWS_CELLS);
        let last_shown = self.shown.fields.first().map_or(0, |field| field.contents.generation);
        let Some(world) = self.document.world().filter(|_| self.is_saturated && shows_cells) else { return false };
        let status = world.status();
        // A shift by one generation costs an engine that leaps all that it remembers.
        let is_cheap = !status.engine.leaps || status.summary.as_ref().is_some_and(|summary| summary.population < 1000);
        !status.is_compiling && is_cheap && self.runner.keep_blinking(&status, last_shown, &world.gpu().profile)
    }

    fn work(&mut self) -> Result<Next, GpuError> {
        let is_hurried = self.is_saturated || self.document.destination().is_some();
        let needs_activity = self.request.is_some_and(|request| request.needs_activity);
        let needs_heat = needs_activity || self.request.is_none_or(|request| request.sight.style.has_glow);
        let watching = match (needs_heat, is_hurried) {
            (false, _) => Watching::Off,
            (true, false) => Watching::Closely,
            (true, true) => Watching::Thrifty,
        };
        // A running world tells what is active soon enough by itself.
        let needs_activity = needs_activity && self.generations_wanted() == 0 && !is_hurried;
        let Some(world) = self.document.world() else { return Ok(Next::WhenWoken) };
        let is_live = world.gpu().has_window();
        world.configure(Options { watching, needs_activity, is_live, ..Options::default() });
        if let Some(request) = self.request {
            self.shown.tracer.keep_up(&mut self.document, request.sight.traced_area())?;
        }

        let wanted = self.generations_wanted();
        let is_frame_due = wanted == 0 || self.is_overdue && self.has_had_its_share();
        if is_frame_due && !(self.must_blink_first() && self.generations_wanted() > 0) {
            let status = self.show()?;
            // A huge world's survey takes several turns, and stepping on would keep it from ever finishing.
            if status.as_ref().is_some_and(|status| !status.is_surveyed) {
                return Ok(Next::AtOnce);
            }
            self.is_overdue = false;
            if wanted == 0 {
                let is_waiting = status.is_none_or(|status| status.is_compiling || !status.is_summarised);
                let has_more = self.shown.is_mapping || self.shown.tracer.is_waiting() || self.shown.is_rough();
                return Ok(if is_waiting || has_more { Next::Soon } else { Next::WhenWoken });
            }
        }

        let wanted = self.generations_wanted();
        let done = self.document.advance(wanted);
        self.runner.record(done);
        self.stepped = self.stepped.wrapping_add(done);
        self.has_changed = true;
        if self.document.news.iter().any(|news| matches!(news, News::Halted(_))) {
            self.runner.halt();
        }
        Ok(Next::AtOnce)
    }

    /// Surveys a slice more, and publishes new fields if the window's are out of date.
    fn show(&mut self) -> Result<Option<Status>, GpuError> {
        let Some(world) = self.document.world() else { return Ok(None) };
        if !world.status().is_summarised {
            world.summarise(Patience::OneSlice)?;
            self.has_changed = true;
        }
        let status = world.status();
        let Some(request) = self.request else { return Ok(Some(status)) };
        let shown = &mut self.shown;
        shown.is_mapping = request.wants_map && status.is_surveyed && shown.minimap.keep_up(world, &request.sight);
        // Exposure goes by the summary, so a world that has come to rest is gathered once more with its last one.
        let is_exposed = shown.was_summarised || !status.is_summarised || request.is_running;
        let latest = shown.tracer.trace.as_ref().map_or(status.revision, |trace| trace.revision);
        let is_answered = |(answered, revision): (Request, u64)| {
            answered == request && (revision == latest && is_exposed || !status.is_surveyed)
        };
        if shown.answers.is_some_and(is_answered) && !shown.is_rough() {
            if status.is_surveyed {
                self.commands_shown = self.commands_done;
            }
            return Ok(Some(status));
        }

        let near = match &shown.tracer.trace {
            Some(trace) => trace.gather(world, &request.sight, &mut shown.near)?,
            None => world.gather(&request.sight, &mut shown.near),
        };
        let wide = near.exposure.is_none().then(|| shown.wide_field(world, &request.sight));
        shown.fields = [near].into_iter().chain(wide).collect();
        shown.patch = match request.patch {
            Some(area) => Some(Patch { area, cells: Arc::new(world.read(area)?), setup: status.setup }),
            None => None,
        };
        shown.stepping_time = status.stepping_time;
        self.is_edited = false;
        shown.was_summarised = status.is_summarised;
        shown.answers = Some((request, latest));

        self.commands_shown = self.commands_done;
        self.publish(false);
        Ok(Some(status))
    }
}
