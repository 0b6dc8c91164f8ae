//! When a grid's heat is sampled.

use super::heat::{Clock, Heat, PERIOD, Sampling};
use super::slab::Grid;
use super::store::Store;
use crate::engine::interface::{Watching, next_revision};
use crate::gpu::Fault;
use crate::life::Rect;

/// A sample costs about as much as a pass of one generation, so with this many passes between it is under a tenth.
const THRIFTY_PASSES: u64 = 6;
const LEAST_THRIFTY_SPACING: u64 = 4 * PERIOD;

/// A world that is asleep goes this many times further between samples, at most.
const MOST_SLEEP_FACTOR: f64 = 128.0;

/// Starts or stops keeping heat, as the options say.
pub fn follow_options(store: &mut Store) {
    if store.options.watching == Watching::Off {
        store.heat = None;
    } else if store.heat.is_none() {
        let clock = Clock { start: store.origin.generation, last_sample: store.setup.generation, is_proven: false };
        store.heat = Heat::new(&store.gpu, &store.grid.layout, clock);
        // Later on, most cells are ash.
        let sampling = if clock.start == clock.last_sample { Sampling::Kindling } else { Sampling::Signing };
        begin(store, sampling, store.grid.layout.cells());
    }
}

pub fn begin(store: &mut Store, sampling: Sampling, cells: Rect) {
    if let Some(heat) = &mut store.heat {
        heat.begin(sampling, cells, store.setup.generation);
        store.survey.outdate_summary();
        store.revision = next_revision();
    }
}

pub fn is_sampling(store: &Store) -> bool {
    store.heat.as_ref().is_some_and(Heat::is_sampling)
}

/// Submits one slice of the sample, of `other` if it is given.
pub fn sample_some(store: &mut Store, other: Option<&Grid>) -> Result<(), Fault> {
    let Some(heat) = &mut store.heat else { return Ok(()) };
    match heat.sample_band(&store.gpu, other.unwrap_or(&store.grid)) {
        Some(ticket) if heat.is_sampling() => store.gpu.wait_for(&ticket)?,
        Some(_) => store.revision = next_revision(),
        None => {}
    }
    Ok(())
}

pub fn finish_sample(store: &mut Store, other: Option<&Grid>) -> Result<(), Fault> {
    while is_sampling(store) {
        sample_some(store, other)?;
    }
    Ok(())
}

fn spacing(store: &Store, pass_generations: u64) -> u64 {
    if store.options.watching != Watching::Thrifty {
        return PERIOD;
    }
    let sleep_factor = store.stepper.awake_share().recip().clamp(1.0, MOST_SLEEP_FACTOR);
    ((THRIFTY_PASSES * pass_generations).max(LEAST_THRIFTY_SPACING) as f64 * sleep_factor) as u64
}

fn since_sample(store: &Store) -> Option<u64> {
    store.heat.as_ref().map(|heat| store.setup.generation - heat.clock.last_sample)
}

/// How many passes of this length to take at most before the next sample. 0 if they would never land on one, and
/// have had their chance: it takes single generations to get there.
pub fn passes_until_sample(store: &Store, pass_generations: u64) -> u64 {
    let Some(since) = since_sample(store) else { return u64::MAX };
    let spacing = spacing(store, pass_generations);
    let least = spacing.saturating_sub(since).div_ceil(pass_generations).max(1);
    let landing = (least..least + PERIOD).find(|passes| (since + passes * pass_generations).is_multiple_of(PERIOD));
    landing.unwrap_or(spacing.saturating_sub(since).div_ceil(pass_generations))
}

/// Call after passes of this length.
pub fn sample_if_due(store: &mut Store, pass_generations: u64) -> Result<(), Fault> {
    let is_due = |since: u64| since >= spacing(store, pass_generations) && since.is_multiple_of(PERIOD);
    if since_sample(store).is_some_and(is_due) {
        begin(store, Sampling::Regular, store.grid.layout.cells());
        sample_some(store, None)?;
    }
    Ok(())
}
