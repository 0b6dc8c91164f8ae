//! Goes back through a world's history for the generation in which an object formed.

use anyhow::{Context, ensure};

use super::capture::Capture;
use super::timeline::{Timeline, WantedFor};
use crate::analysis::{BirthSearch, Sighting};
use crate::gpu::Gpu;
use crate::job::Progress;

/// Watches the generations from `first`, which has a checkpoint or is the start, up to but without `end`.
fn watch<'a>(
    gpu: &Gpu,
    timeline: &mut Timeline,
    sighting: &'a Sighting,
    [first, end]: [u64; 2],
    progress: &Progress,
) -> anyhow::Result<BirthSearch<'a>> {
    let mut world = timeline.replay(gpu, first, WantedFor::Cells, &Progress::default())?;
    let mut birth_search = BirthSearch::new(sighting);
    loop {
        let now = world.generation();
        ensure!(
            progress.report(sighting.generation + 1 - end + now - first, sighting.generation + 1 - timeline.start()),
            "cancelled"
        );
        let later = &timeline.events[timeline.events_until(now)..];
        let until = later.first().map_or(end, |event| event.generation.min(end));
        let reached = now + birth_search.watch(&world, until - now)?;
        if reached == end {
            return Ok(birth_search);
        }
        world.run(reached - now)?;
        for event in later.iter().take_while(|event| event.generation == reached) {
            world.edit(&event.edit)?;
        }
    }
}

impl Capture {
    /// The first generation in which the object stood clear, and from which none of its cells was ever missing.
    pub fn birth_of(mut self, sighting: &Sighting, progress: &Progress) -> anyhow::Result<u64> {
        let timeline = &mut self.moment.timeline;
        let (mut end, mut born) = (sighting.generation + 1, None);
        while end > timeline.start() {
            let first = timeline.replay_start(end - 1);
            let birth_search =
                self.devices.retrying(progress, |gpu| watch(gpu, timeline, sighting, [first, end], progress))?;
            born = birth_search.clear_since.or(born);
            if birth_search.was_absent {
                break;
            }
            end = first;
        }
        born.context("the world has been edited since, and that object is no longer in its history")
    }
}
