//! The graph, fate, census and the name of what is pointed at. Only the graph is kept up while hidden.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::Viewer;
use super::action::{Panel, Tool};
use super::tasks::TaskKind;
use crate::analysis::{Census, Fate, Graph, Object, find_fate, object_at};
use crate::gpu::{GpuError, Summary};
use crate::job::Job;
use crate::life::{Edges, Rect};

/// How far ahead the overlay looks for a world's fate.
const FATE_HORIZON: u64 = 100_000;

/// The search takes three copies of the world, so larger ones are left to the command line.
const LARGEST_FOR_FATE: u64 = 32 << 20;

/// While stepping needs all the time there is, the search rests this many times as long as it works.
const FATE_REST: u32 = 24;

/// The pointer must rest this long on a cell before it is looked up, and the look-up is repeated this often.
const POINTING_DELAY: f64 = 0.25;

/// The object under the pointer, and its box.
type Pointed = Option<(Arc<Object>, Rect)>;

#[derive(Default)]
pub struct Insight {
    pub graph: Graph,
    pub fate: Option<Result<Fate, String>>,
    /// With the generation at which it was taken.
    pub census: Option<(u64, Census)>,
    pub pointed: Pointed,
    pub wants_liveliest: bool,
    fate_job: Option<Job<Fate>>,
    is_contended: Arc<AtomicBool>,
    pointing_job: Option<Job<Pointed>>,
    /// The cell and the world's revision last looked up.
    looked_up: Option<(crate::life::Point, u64)>,
    pointer_rest: f64,
}

impl Insight {
    pub fn forget_fate(&mut self) {
        (self.fate, self.fate_job) = (None, None);
    }

    pub fn forget_world(&mut self) {
        *self = Self::default();
    }

    pub fn pointer_moved(&mut self) {
        self.pointer_rest = 0.0;
    }

    pub fn fate_progress(&self) -> Option<u64> {
        self.fate_job.as_ref().map(|job| (f64::from(job.progress.share()) * FATE_HORIZON as f64) as u64)
    }

    pub fn is_working(&self) -> bool {
        self.fate_job.is_some() || self.pointing_job.is_some() || self.wants_liveliest
    }
}

/// The middle of the live cells in the region with the highest `weight` of its activity.
pub(super) fn liveliest(summary: &Summary, mut weight: impl FnMut(u32) -> f64) -> Option<Rect> {
    let columns = summary.columns;
    // Its neighbours count too, so that a large fire beats a dense spark.
    let around = |index: usize| -> u32 {
        let near = [index.wrapping_sub(1), index + 1, index.wrapping_sub(columns), index + columns];
        near.iter().filter_map(|index| summary.regions.get(*index)).map(|region| region.activity / 2).sum()
    };
    let active = summary.regions.iter().enumerate().filter(|(_, region)| region.activity > 0);
    let scored = active.map(|(index, region)| (weight(region.activity + around(index)), region));
    summary.bounds_of(scored.max_by(|a, b| a.0.total_cmp(&b.0))?.1)
}

impl Viewer {
    pub(super) fn tick_insight(&mut self, seconds: f64) -> Result<(), GpuError> {
        if let Some(summary) = self.simulation.world.summary() {
            self.insight.graph.record(summary.generation, summary.population);
        }
        self.seek_fate();
        if self.insight.wants_liveliest && self.world().knows_activity() {
            self.insight.wants_liveliest = false;
            match self.world().summary().and_then(|summary| liveliest(summary, f64::from)) {
                Some(area) => {
                    let zoom = (self.navigator.screen.size[1] / (2.0 * area.height as f64).max(240.0)).ceil();
                    self.navigator.fly_to(area.centre(), zoom, 1.6, self.simulation.world.setup());
                }
                None => self.tell("Nothing is moving: all is still or blinking.".into()),
            }
        }
        self.name_pointed_object(seconds)
    }

    fn seek_fate(&mut self) {
        if self.panel != Some(Panel::Analyse) || !self.shows_overlay() {
            self.insight.fate_job = None;
            return;
        }
        self.insight.is_contended.store(self.pace.is_saturated, Ordering::Relaxed);
        if let Some(result) = Job::finished(&mut self.insight.fate_job) {
            self.insight.fate = Some(result.map_err(|error| format!("{error:#}")));
        }
        if self.insight.fate.is_some() || self.insight.fate_job.is_some() || self.is_seeking() {
            return;
        }
        if self.world().bytes() > LARGEST_FOR_FATE {
            self.insight.fate = Some(Err("too large to work out here; use `lifescope run --until-settled`".into()));
            return;
        }
        let (mut gpu, mut timeline) = (self.world().gpu().clone(), self.simulation.timeline.clone());
        gpu.submission /= 3;
        let is_contended = self.insight.is_contended.clone();
        self.insight.fate_job = Some(Job::spawn(move |progress| {
            let from = timeline.events.last().map_or(timeline.start(), |event| event.generation);
            let mut world = timeline.replay(&gpu, from, progress)?;
            let mut since = Instant::now();
            Ok(find_fate(&mut world, FATE_HORIZON, &mut |generation| {
                if is_contended.load(Ordering::Relaxed) {
                    std::thread::sleep((since.elapsed() * FATE_REST).min(Duration::from_secs(1)));
                }
                since = Instant::now();
                progress.report(generation - from, FATE_HORIZON)
            })?)
        }));
    }

    pub(super) fn take_census(&mut self) -> anyhow::Result<()> {
        let (setup, selection) = (*self.world().setup(), self.editor.selection);
        Census::check(&setup.rule)?;
        let read = self.reader(selection)?;
        let torus = (setup.edges == Edges::Wrap && selection.is_none()).then_some(setup.area);
        self.cancel_tasks(&[TaskKind::Census]);
        self.start_task(TaskKind::Census, "Counting objects", move |progress| {
            let census = Census::of_cells(&read()?, torus, &setup.rule, progress)?;
            Ok(Box::new(move |viewer| viewer.insight.census = Some((setup.generation, census))))
        });
        Ok(())
    }

    /// The cell to look up, if the object under the pointer is not known yet.
    pub(super) fn unnamed_cell(&self) -> Option<crate::life::Point> {
        let is_close = self.navigator.camera.zoom >= 3.0
            && self.editor.tool == Tool::Pan
            && self.shows_overlay()
            && !self.explainer.is_on;
        self.pointed_cell().filter(|cell| is_close && self.insight.looked_up != Some((*cell, self.world().revision())))
    }

    fn name_pointed_object(&mut self, seconds: f64) -> Result<(), GpuError> {
        if let Some(found) = Job::finished(&mut self.insight.pointing_job) {
            self.insight.pointed = found.ok().flatten();
        }
        let pointed = self.pointed_cell();
        self.insight.pointed.take_if(|(_, area)| pointed.is_none_or(|cell| !area.grown(1).contains(cell)));
        self.insight.pointer_rest += seconds;
        let is_due = self.insight.pointer_rest >= POINTING_DELAY && self.insight.pointing_job.is_none();
        if let Some(cell) = self.unnamed_cell().filter(|_| is_due) {
            let setup = *self.world().setup();
            let size = crate::life::Size::new(setup.area.size().width.min(96), setup.area.size().height.min(96));
            let cells = self.world().read(size.centred().moved(cell))?;
            (self.insight.looked_up, self.insight.pointer_rest) = (Some((cell, self.world().revision())), 0.0);
            self.insight.pointing_job = Some(Job::spawn(move |_| Ok(object_at(&cells, &setup.rule, cell))));
        }
        Ok(())
    }
}
