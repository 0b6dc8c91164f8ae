//! One frame: take in what has happened, move on, and ask for the next.

use super::action::{Panel, Request, Tool, Workspace};
use super::director::{Cue, Hold};
use super::explainer::MOST_RATE;
use super::pace::Conditions;
use super::state::Viewer;
use super::tasks::Outcome;
use super::{hunt, solids, stage, worlds};
use crate::document::{Arrival, News};
use crate::gpu::GpuError;
use crate::life::Point;
use crate::picture::FLASH_SETTLING;
use crate::simulation::{self, Allowance, Command};

/// Seconds between looks at work that does not say when it is over.
const TASK_POLLING: f64 = 0.01;
const PROGRESS_POLLING: f64 = 0.1;
const LONGEST_WAIT_FOR_FRAME: f64 = 0.25;

/// A field is drawn about this many frames after it is asked for, at worst.
const FRAMES_AHEAD: f64 = 3.0;

/// From this zoom up, the object under the pointer is named.
const NAMES_FROM: f64 = 3.0;

impl Viewer {
    /// Moves everything on by `seconds`. It never waits.
    pub fn tick(&mut self, seconds: f64) {
        self.notices.tick(seconds);
        self.viewport.grow_older(seconds);
        self.receive(seconds);
        for outcome in self.tasks.poll(seconds) {
            self.conclude(outcome);
        }
        self.with_stage(|viewer, it| stage::tick(viewer, it, seconds));
        match self.workspace {
            Workspace::Plane => self.tick_plane(seconds),
            Workspace::Phutball => self.table.tick(seconds),
        }
        self.with_stage(|viewer, it| stage::compose(viewer, it, seconds));
    }

    fn receive(&mut self, seconds: f64) {
        let before = self.simulation.frame.clone();
        for news in self.simulation.receive() {
            match news {
                News::Arrived(Arrival::Staged) => stage::arrive(self),
                News::Arrived(arrival) => worlds::welcome(self, arrival, &before.document.recipe),
                News::Selected(selection) => self.editor.selection = selection,
                News::Edited => {
                    self.insight.forget_fate();
                    hunt::forget_other_histories(self);
                    self.viewport.kept = None;
                }
                News::Halted(limit) => {
                    self.pace.halt();
                    self.notices.warn(format!("Paused: {limit}"));
                }
                News::Failed(error) => self.conclude(Err(error)),
            }
        }
        let stepped = self.pace.newly_stepped(self.simulation.frame.stepped);
        if stepped > 0 && self.pace.stop == Some(self.setup().generation) {
            self.halt();
        }
        self.pace.measure(seconds, stepped, self.is_moving());
        self.editor.forget_shown(self.simulation.frame.commands_shown);
    }

    fn conclude(&mut self, outcome: anyhow::Result<Outcome>) {
        match outcome {
            Ok(Outcome::Message(text)) => self.notices.tell(text),
            Ok(Outcome::Warning(text)) => self.notices.warn(text),
            Ok(Outcome::Stamp(cells)) => self.editor.hold(&cells),
            Ok(Outcome::Rule(spec)) => _ = worlds::set_rule(self, spec).map_err(|error| self.notices.complain(&error)),
            Ok(Outcome::Copied { text, population }) => {
                self.editor.copied.clone_from(&text);
                self.requests.push(Request::Copy(text));
                self.notices.tell(format!("Copied {population} cells as RLE."));
            }
            Ok(Outcome::Census { setup, census }) => self.insight.census = Some((setup, census)),
            Ok(Outcome::Lifted(cells)) => self.editor.lift(cells),
            Ok(Outcome::Surprise(rule)) => worlds::open_surprise(self, rule),
            Ok(Outcome::Picked { sighting, follows }) => hunt::picked(self, sighting, follows),
            Ok(Outcome::Born(generation)) => hunt::replay_birth(self, generation),
            Ok(Outcome::FolderFiles { searched, files }) if searched == self.settings.folders => {
                self.files.in_folders = files.into();
            }
            Ok(Outcome::FolderFiles { .. }) => {}
            // The window reports a fault once, as it recovers.
            Err(error) if matches!(error.downcast_ref(), Some(GpuError::Fault(_))) && error.chain().count() == 1 => {}
            Err(error) => self.notices.complain(&error),
        }
    }

    fn tick_plane(&mut self, seconds: f64) {
        self.resize(self.window_size);
        // A new world's first frame shows it as it begins.
        let is_shown = !self.simulation.frame.fields.is_empty();
        let seconds = if is_shown { seconds } else { 0.0 };
        let status = self.status().clone();
        solids::keep_suited(self);
        hunt::tick(self, seconds);
        self.navigator.glide(seconds);
        self.navigator.follow(&status, seconds);

        let is_busy = self.document().busy.is_some();
        let hold = Hold { is_busy, is_paused: !self.pace.is_running };
        match self.director.as_mut().map(|director| director.tick(seconds, hold, &status, &mut self.navigator)) {
            Some(Cue::Take(shot)) => worlds::open_shot(self, &shot),
            Some(Cue::Leave) => self.director = None,
            Some(Cue::CarryOn) | None => {}
        }
        if !is_busy {
            self.key_hint = (self.key_hint - seconds).max(0.0);
        }
        self.tick_insight(seconds);

        let most_rate = if self.explainer.verdicts.is_some() { MOST_RATE } else { f64::INFINITY };
        let (generation, zoom) = (status.setup.generation, self.navigator.camera.zoom);
        let conditions = Conditions { generation, seconds, zoom, most_rate, engine_leaps: status.engine.leaps };
        let allowance = self.shows_world().then(|| self.pace.allow(conditions));
        self.explainer.judge(&self.pace, &self.navigator, &self.simulation.frame);
        self.ask_for_frame(allowance.unwrap_or_default(), seconds);
        let rate = self.pace.is_running.then(|| self.pace.rate().min(most_rate));
        self.viewport.update(&self.simulation.frame, self.picture(), seconds, rate);
    }

    fn tick_insight(&mut self, seconds: f64) {
        let wants_fate = self.panel == Some(Panel::Graph) && self.shows_overlay() && !self.setup().rule.is_cubic();
        let (pointed, nameable) = (self.pointed_cell(), self.nameable_cell());
        self.insight.record(&self.simulation.frame);
        self.insight.seek_fate(wants_fate, &mut self.simulation);
        self.insight.name_object(pointed, nameable, seconds, &mut self.simulation);
        if let Err(nothing) = self.insight.fly_to_liveliest(&self.simulation.frame.document.status, &mut self.navigator)
        {
            self.notices.tell(nothing.into());
        }
    }

    pub(super) fn nameable_cell(&self) -> Option<Point> {
        let is_close = self.navigator.camera.zoom >= NAMES_FROM && !self.navigator.is_solid();
        let is_browsing = self.editor.tool == Tool::Pan && self.shows_overlay() && !self.explainer.is_on;
        self.pointed_cell().filter(|_| is_close && is_browsing)
    }

    fn ask_for_frame(&mut self, allowance: Allowance, seconds: f64) {
        let request = simulation::Request {
            epoch: self.document().epoch,
            spec: self.viewport.field_spec(&self.picture(), self.navigator.foreseen(FRAMES_AHEAD * seconds)),
            needs_activity: self.style.shows_activity || self.is_ambient() || self.insight.wants_liveliest,
            wants_map: self.wants_minimap(),
            is_running: self.is_moving(),
            patch: self.explainer.cells_needed(&self.navigator, self.setup()).or_else(|| stage::cells_needed(self)),
        };
        let is_new = self.viewport.last_request.replace(request) != Some(request);
        let frame = &self.simulation.frame;
        let is_stepping = frame.document.destination.is_some() || frame.is_saturated && !frame.is_settled;
        if is_new || is_stepping || allowance.generations > 0 {
            self.simulation.send(Command::Show(Box::new(request), allowance));
        }
    }

    /// Seconds until another tick is needed, if one is without any input or new frame.
    pub fn next_tick(&self) -> Option<f64> {
        let still_for = self.viewport.still_for;
        let is_settling = self.navigator.follows && still_for == 0.0;
        let is_touring =
            self.navigator.is_moving() || self.director.is_some() || self.key_hint > 0.0 || self.viewport.is_turning();
        let is_animated = match self.workspace {
            Workspace::Plane => self.shows_world() && (is_touring || is_settling),
            Workspace::Phutball => self.table.is_animated(),
        };
        // In software a frame is dear, so at full speed one is drawn only when the simulation has a new one.
        let awaits_frames = self.gpu().profile.is_software && self.simulation.frame.is_saturated;
        let until_step = match self.document().destination {
            _ if awaits_frames => Some(LONGEST_WAIT_FOR_FRAME),
            Some(_) => Some(0.0),
            None if self.explainer.is_on => Some(0.05),
            None => Some(self.pace.wait()),
        };
        let is_looking = self.shows_world() && self.insight.is_working(self.nameable_cell(), self.status());
        let revision = self.status().revision;
        let is_chasing = self.chase.as_ref().is_some_and(|chase| chase.is_working(revision));
        let waits = [
            self.feed.wait(revision).filter(|_| self.shows_world()),
            (is_chasing && self.shows_world()).then_some(TASK_POLLING),
            is_animated.then_some(0.0),
            (self.flash_safety && self.viewport.still_for.min(self.viewport.since_action) < FLASH_SETTLING)
                .then_some(0.0),
            until_step.filter(|_| self.shows_world() && self.is_moving()),
            (!self.tasks.running.is_empty()).then_some(TASK_POLLING),
            (is_looking || self.document().busy.is_some()).then_some(PROGRESS_POLLING),
            self.stage.as_ref().map(stage::Stage::wait),
            self.notices.next_change(),
        ];
        waits.into_iter().flatten().min_by(f64::total_cmp)
    }

    /// Waits, with no time passing, until nothing is on its way. For where there is no window to keep moving.
    pub fn settle(&mut self) {
        loop {
            for outcome in self.tasks.wait_for_all() {
                self.conclude(outcome);
            }
            self.simulation.wait_until_settled();
            self.tick(0.0);
            let is_entering = self.stage.as_ref().is_some_and(stage::Stage::is_working);
            if self.simulation.is_settled() && self.tasks.running.is_empty() && !is_entering {
                return;
            }
            std::thread::sleep(std::time::Duration::from_micros(if is_entering { 1000 } else { 0 }));
        }
    }
}
