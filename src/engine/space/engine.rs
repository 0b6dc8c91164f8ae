//! A space as an engine.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use super::stepper::Stepper;
use super::{fill, summary};
use crate::engine::capabilities::Capabilities;
use crate::engine::edit::Edit;
use crate::engine::hardware::{Hardware, MAIN_MEMORY};
use crate::engine::interface::{Effort, Engine, Footprint, Options, PendingSnapshot, Samples, Snapshot, Status, World};
use crate::engine::revision::Revision;
use crate::engine::setup::{Origin, Setup};
use crate::engine::volume::{Stacking, Volume};
use crate::gpu::{Gpu, GpuError, layers_of};
use crate::life::{
    Cells, CubicRule, EngineChoice, LAST_GENERATION, Point, Rect, Rule, Soup, Space, Summary, Topology, in_space,
};

/// Two volumes, what a picture needs, and a copy for saving.
const VOLUMES_IN_A_WORLD: u64 = 5;

/// A three-dimensional world in a texture array, stepped by a compute shader.
pub struct SpaceEngine {
    gpu: Gpu,
    rule: CubicRule,
    space: Space,
    generation: u64,
    volume: Volume,
    /// It has the second volume, so it is made only for a world that steps.
    stepper: Option<Stepper>,
    options: Options,
    revision: Revision,
    stepping_time: Duration,
    /// With the revision that it is of.
    summary: Option<(Arc<Summary>, Revision)>,
}

fn too_large(gpu: &Gpu, space: Space) -> GpuError {
    GpuError::Limit(format!("a {space} grid does not fit on {}: there is too little memory", gpu.name()))
}

fn stacking(rule: CubicRule, space: Space) -> Stacking {
    Stacking { sides: space.sides, planes: Rule::Cubic(rule).cell_format().planes() }
}

impl SpaceEngine {
    pub fn check_fits(gpu: &Gpu, rule: CubicRule, space: Space) -> Result<(), GpuError> {
        let fits = |sides: [u32; 3]| {
            let bytes = stacking(rule, Space { sides, ..space }).bytes();
            bytes <= gpu.profile.most_texture_bytes
                && sides[2] <= gpu.device.limits().max_texture_array_layers
                && (!gpu.profile.shares_memory || VOLUMES_IN_A_WORLD * bytes <= *MAIN_MEMORY)
        };
        if fits(space.sides) {
            return Ok(());
        }
        let largest = (1..=crate::life::LONGEST_EDGE).rfind(|side| fits([*side; 3])).unwrap_or(0);
        let cause = format!("a {space} grid does not fit on {}; the largest cube that does is {largest}", gpu.name());
        Err(GpuError::Limit(cause))
    }

    pub fn new(gpu: &Gpu, rule: CubicRule, space: Space, generation: u64) -> Result<Self, GpuError> {
        Self::check_fits(gpu, rule, space)?;
        Ok(Self {
            gpu: gpu.clone(),
            rule,
            space,
            generation,
            volume: Volume::new(gpu, stacking(rule, space)).ok_or_else(|| too_large(gpu, space))?,
            stepper: None,
            options: Options::default(),
            revision: Revision::fresh(),
            stepping_time: Duration::ZERO,
            summary: None,
        })
    }

    fn layers_under(&self, area: Rect) -> Range<u32> {
        let Some(area) = area.intersection(self.space.whole().sheet()) else { return 0..0 };
        let [first, last] = [area.y, area.bottom() - 1].map(|y| in_space(Point::new(0, y))[2] as u32);
        first..last + 1
    }

    fn repaint(&self, area: Rect, paint: impl Fn(u32, &mut [u32])) -> Result<(), GpuError> {
        Ok(self.volume.visit(&self.gpu, self.layers_under(area), |z, layer| {
            paint(z, layer);
            self.volume.write(&self.gpu, z, layer);
        })?)
    }

    fn emptied(&self, rule: CubicRule) -> Result<Self, GpuError> {
        Ok(Self { options: self.options, ..Self::new(&self.gpu, rule, self.space, self.generation)? })
    }

    fn change_rule(&mut self, rule: CubicRule) -> Result<(), GpuError> {
        if rule.states != self.rule.states {
            let next = self.emptied(rule)?.volume;
            self.volume.visit(&self.gpu, 0..self.space.sides[2], |z, layer| {
                let mut cells = self.volume.stacking.unpack(layer, z);
                if rule.states < self.rule.states {
                    cells = cells.iter().filter(|(_, state)| *state == 1).collect();
                }
                let mut words = vec![0; next.stacking.layer_words()];
                next.stacking.paint(&mut words, z, &cells, &cells);
                next.write(&self.gpu, z, &words);
            })?;
            self.volume = next;
        }
        self.rule = rule;
        Ok(())
    }

    fn apply(&mut self, edit: &Edit) -> Result<(), GpuError> {
        let stacking = self.volume.stacking;
        match edit {
            Edit::Paint { cells, mask } => {
                self.repaint(mask.bounds().unwrap_or_default(), |z, layer| stacking.paint(layer, z, cells, mask))?;
            }
            Edit::Fill(area, soup) if area.encloses(self.space.whole().sheet()) => {
                let filled = self.emptied(self.rule)?.volume;
                fill::fill(&self.gpu, &filled, *soup)?;
                self.volume = filled;
            }
            Edit::Fill(area, Soup::EMPTY) => self.repaint(*area, |z, layer| {
                let doomed = stacking.unpack(layer, z).clipped(*area);
                stacking.paint(layer, z, &Cells::default(), &doomed);
            })?,
            Edit::Rule(Rule::Cubic(rule)) => self.change_rule(*rule)?,
            Edit::Edges(edges) => {
                Rule::Cubic(self.rule).check_edges(*edges)?;
                self.space.wraps = edges.wraps();
            }
            Edit::Engine(EngineChoice::Auto | EngineChoice::Gpu) => {}
            _ => return Err(GpuError::Limit("that cannot be done in three dimensions".into())),
        }
        Ok(())
    }
}

impl Engine for SpaceEngine {
    fn device(&self) -> Option<&Gpu> {
        Some(&self.gpu)
    }

    fn status(&self) -> Status {
        let (rule, topology) = (Rule::Cubic(self.rule), Topology::Space(self.space));
        let setup = Setup { rule, topology, generation: self.generation, newest_row: None };
        Status {
            setup,
            origin: Origin::of(&setup),
            options: self.options,
            extent: self.space.whole().sheet(),
            bytes: self.volume.stacking.bytes(),
            revision: self.revision,
            stepping_time: self.stepping_time,
            stride: 1,
            shape: None,
            is_mid_step: self.stepper.as_ref().is_some_and(|stepper| stepper.layers_done > 0),
            is_skipping: false,
            is_lent: false,
            engine: &Capabilities::GPU,
            choice: EngineChoice::Gpu,
            cells_stepped: self.space.volume() as f64,
            is_compiling: false,
            summary: self.summary.as_ref().map(|(summary, _)| summary.clone()),
            is_counted: true,
            is_summarised: self.summary.as_ref().is_some_and(|(_, revision)| *revision == self.revision),
        }
    }

    fn configure(&mut self, options: Options) {
        self.options = options;
    }

    fn warm_up(&self, generations: u64) {
        // Some drivers compile a kernel only when it first runs.
        if generations > 0
            && let Ok(mut trial) = self.emptied(self.rule)
        {
            let _ = trial.advance(1);
        }
    }

    fn advance(&mut self, most: u64) -> Result<u64, GpuError> {
        let left = LAST_GENERATION - self.generation;
        match (most, left) {
            (0, _) => return Ok(0),
            (_, 0) => return Err(GpuError::Limit("generation 2^62 is the last".into())),
            _ => {}
        }
        let stepper = self.stepper.take().or_else(|| Stepper::new(&self.gpu, &self.volume, self.rule, self.space));
        let stepper = self.stepper.insert(stepper.ok_or_else(|| too_large(&self.gpu, self.space))?);
        let (done, time) = stepper.advance(&self.gpu, &mut self.volume, most.min(left))?;
        self.stepping_time += time;
        self.generation += done;
        if done > 0 {
            self.revision = Revision::fresh();
        }
        Ok(done)
    }

    fn finish(&mut self) -> Result<(), GpuError> {
        Ok(self.gpu.check()?)
    }

    fn edit(&mut self, edit: &Edit) -> Result<(), GpuError> {
        self.apply(edit)?;
        match (edit, &mut self.stepper) {
            (Edit::Paint { .. }, Some(stepper)) => stepper.layers_done = 0,
            _ => self.stepper = None,
        }
        self.revision = Revision::fresh();
        Ok(())
    }

    fn read(&self, area: Rect) -> Result<Cells, GpuError> {
        let mut cells = Cells::default();
        self.volume.visit(&self.gpu, self.layers_under(area), |z, layer| {
            cells.merge(&self.volume.stacking.unpack(layer, z).clipped(area), Point::default());
        })?;
        Ok(cells)
    }

    fn summarise(&mut self, _effort: Effort) -> Result<(), GpuError> {
        if !self.status().is_summarised {
            let summary = summary::summarise(&self.gpu, &self.volume, self.space, self.generation)?;
            self.summary = Some((Arc::new(summary), self.revision));
        }
        Ok(())
    }

    fn samples(&mut self) -> Samples<'_> {
        Samples::Volume(&self.volume)
    }

    fn duplicate(&self) -> Result<World, GpuError> {
        let copy = Self::new(&self.gpu, self.rule, self.space, self.generation)?;
        let [(from, size), (to, _)] =
            [self, &copy].map(|it| layers_of(it.volume.cells.texture(), 0..it.space.sides[2]));
        self.gpu.submit("copy", |encoder| encoder.copy_texture_to_texture(from, to, size));
        Ok(Box::new(copy))
    }

    fn snapshot(&self) -> PendingSnapshot {
        let Self { rule, space, generation, .. } = *self;
        let bands = self.volume.stacking.bands(0..space.sides[2]);
        let pending: Vec<_> = bands.map(|band| (band.start, self.volume.fetch(&self.gpu, band))).collect();
        Box::new(move || {
            let bands =
                pending.into_iter().map(|(first, words)| Ok((first, words()?))).collect::<anyhow::Result<_>>()?;
            Ok(Arc::new(SpaceSnapshot { rule, space, generation, bands }))
        })
    }

    fn release_memory(&mut self) {
        self.stepper = None;
    }
}

struct SpaceSnapshot {
    rule: CubicRule,
    space: Space,
    generation: u64,
    /// Each with its first layer.
    bands: Vec<(u32, Vec<u32>)>,
}

impl Snapshot for SpaceSnapshot {
    fn generation(&self) -> u64 {
        self.generation
    }

    fn footprint(&self) -> Footprint {
        Footprint { memory: stacking(self.rule, self.space).bytes(), disk: 0 }
    }

    fn restore(&self, hardware: &Hardware) -> anyhow::Result<World> {
        let gpu = hardware.gpu()?;
        let engine = SpaceEngine::new(gpu, self.rule, self.space, self.generation)?;
        for (first, words) in &self.bands {
            engine.volume.write(gpu, *first, words);
            gpu.wait()?;
        }
        Ok(Box::new(engine))
    }
}
