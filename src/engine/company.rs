//! Several worlds that go in step, as one engine. The first answers for all of them.

use std::sync::Arc;

use super::edit::Edit;
use super::field::{Companion, Field, Gatherer};
use super::framing::Sight;
use super::interface::{Engine, Options, Patience, PendingSnapshot, Room, Snapshot, Status, World};
use crate::gpu::{Gpu, GpuError};
use crate::life::{Cells, Point, Rect};

/// The most cells that are compared for each picture.
pub const MOST_COMPARED: u64 = 1 << 22;

/// The others follow the first without a break, and their rules may cost more.
const LONGEST_SLICE: u64 = 128;

/// One cell that is changed in one generation.
#[derive(Clone, Copy)]
pub struct Flip {
    pub cell: Point,
    pub generation: u64,
    /// Whether this world has no rule of its own, and so takes each new rule that the first world is given.
    pub shares_rule: bool,
}

pub struct Company {
    worlds: Vec<World>,
    /// For each world.
    flips: Vec<Option<Flip>>,
}

impl Company {
    /// The worlds are on the GPU, and at the same generation.
    pub fn new(worlds: Vec<World>, flips: Vec<Option<Flip>>) -> Result<Self, GpuError> {
        let mut company = Self { worlds, flips };
        company.flip_what_is_due()?;
        Ok(company)
    }

    fn flip_what_is_due(&mut self) -> Result<(), GpuError> {
        for (world, flip) in self.worlds.iter_mut().zip(&self.flips) {
            if let Some(Flip { cell, .. }) = flip.filter(|flip| flip.generation == world.generation()) {
                let mask: Arc<Cells> = Arc::new([cell].into_iter().collect());
                let is_empty = world.read(Rect::spanning(cell, cell))?.population() == 0;
                world.edit(&Edit::Paint { cells: if is_empty { mask.clone() } else { Arc::default() }, mask })?;
            }
        }
        Ok(())
    }

    fn difference(&self, other: &World) -> Option<Cells> {
        let area = self.worlds[0].status().extent.union(other.status().extent);
        let read = |world: &World| world.read(area).ok();
        (area.area() <= MOST_COMPARED).then(|| Some(read(&self.worlds[0])?.differing_from(&read(other)?)))?
    }
}

impl Engine for Company {
    fn device(&self) -> Option<&Gpu> {
        self.worlds[0].device()
    }

    fn status(&self) -> Status {
        let mut status = self.worlds[0].status();
        for other in self.worlds[1..].iter().map(|world| world.status()) {
            status.bytes += other.bytes;
            status.revision = status.revision.max(other.revision);
            status.stepping_time += other.stepping_time;
            status.is_surveyed &= other.is_surveyed;
            status.is_summarised &= other.is_summarised;
        }
        status
    }

    fn configure(&mut self, options: Options) {
        self.worlds.iter_mut().for_each(|world| world.configure(options));
    }

    fn warm_up(&self, generations: u64) {
        self.worlds.iter().for_each(|world| world.warm_up(generations));
    }

    fn advance(&mut self, most: u64) -> Result<u64, GpuError> {
        let now = self.worlds[0].generation();
        let until_flips =
            self.flips.iter().flatten().filter(|flip| flip.generation > now).map(|flip| flip.generation - now);
        let done = self.worlds[0].advance(until_flips.fold(most.min(LONGEST_SLICE), u64::min))?;
        if done > 0 {
            self.worlds[1..].iter_mut().try_for_each(|world| world.run(done))?;
            self.flip_what_is_due()?;
        }
        Ok(done)
    }

    fn finish(&mut self) -> Result<(), GpuError> {
        self.worlds.iter_mut().try_for_each(|world| world.finish())
    }

    /// A new rule goes to the first world, and to the flipped worlds that share its rule.
    fn edit(&mut self, edit: &Edit) -> Result<(), GpuError> {
        self.worlds[0].edit(edit)?;
        for (world, flip) in self.worlds.iter_mut().zip(&self.flips).skip(1) {
            match edit {
                Edit::Rule(_) if flip.is_some_and(|flip| flip.shares_rule) => world.edit(edit)?,
                Edit::Rule(_) | Edit::Engine(_) => {}
                Edit::Paint { cells, mask } if u16::from(cells.highest_state()) >= world.setup().rule.states() => {
                    world.edit(&Edit::Paint { cells: Arc::new(cells.flattened()), mask: mask.clone() })?;
                }
                _ => world.edit(edit)?,
            }
        }
        Ok(())
    }

    fn read(&self, area: Rect) -> Result<Cells, GpuError> {
        self.worlds[0].read(area)
    }

    fn summarise(&mut self, patience: Patience) -> Result<(), GpuError> {
        self.worlds.iter_mut().try_for_each(|world| world.summarise(patience))
    }

    fn gather(&mut self, sight: &Sight, gatherer: &mut Gatherer) -> Arc<Field> {
        let first = self.worlds[0].gather(sight, gatherer);
        gatherer.companions.resize_with(self.worlds.len() - 1, Gatherer::default);
        let mut companions = Vec::new();
        for (index, gatherer) in (1..).zip(&mut gatherer.companions) {
            let is_compared = self.flips[index].is_some() && sight.seen_at == sight.camera.zoom;
            companions.push(Companion {
                field: self.worlds[index].gather(sight, gatherer),
                population: self.worlds[index].status().summary.map_or(0, |summary| summary.population),
                difference: is_compared.then(|| self.difference(&self.worlds[index])).flatten(),
            });
        }
        Arc::new(Field {
            gpu: first.gpu.clone(),
            contents: first.contents,
            bins: first.bins.clone(),
            icons: first.icons.clone(),
            exposure: first.exposure,
            companions,
        })
    }

    fn duplicate(&self) -> Result<World, GpuError> {
        let worlds = self.worlds.iter().map(|world| world.duplicate()).collect::<Result<_, _>>()?;
        Ok(Box::new(Self { worlds, flips: self.flips.clone() }))
    }

    fn snapshot(&self) -> PendingSnapshot {
        let (pending, flips): (Vec<_>, _) =
            (self.worlds.iter().map(|world| world.snapshot()).collect(), self.flips.clone());
        Box::new(move || {
            let worlds = pending.into_iter().map(|snapshot| snapshot()).collect::<anyhow::Result<_>>()?;
            Ok(Arc::new(CompanySnapshot { worlds, flips }))
        })
    }

    fn release_memory(&mut self) {
        self.worlds.iter_mut().for_each(|world| world.release_memory());
    }
}

struct CompanySnapshot {
    worlds: Vec<Arc<dyn Snapshot>>,
    flips: Vec<Option<Flip>>,
}

impl Snapshot for CompanySnapshot {
    fn generation(&self) -> u64 {
        self.worlds[0].generation()
    }

    fn room(&self) -> Room {
        let rooms = || self.worlds.iter().map(|world| world.room());
        Room { memory: rooms().map(|room| room.memory).sum(), disk: rooms().map(|room| room.disk).sum() }
    }

    fn restore(&self, gpu: &Gpu) -> anyhow::Result<World> {
        let worlds = self.worlds.iter().map(|world| world.restore(gpu)).collect::<anyhow::Result<_>>()?;
        Ok(Box::new(Company { worlds, flips: self.flips.clone() }))
    }
}
