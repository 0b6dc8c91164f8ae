//! Chooses the passes that move a grid forward in time.

use super::schedule::Pass;
use super::store::Store;
use super::warm::Variant;
use crate::engine::interface::next_revision;
use crate::gpu::{GpuError, Kernel, Shape};
use crate::life::{LocalRule, Neighbourhood, Rule, Table};

/// Below about this many cell updates, single generations finish before the long kernel has compiled.
const WORTH_COMPILING: u64 = 2_000_000_000;

/// What a pass costs beyond its cells, in cells.
const PASS_OVERHEAD: u64 = 500_000;

/// The generations in the most efficient pass.
pub fn stride(store: &Store) -> u64 {
    if matches!(store.setup.rule, Rule::Larger(_)) { 1 } else { store.stepper.shape.generations.into() }
}

fn pass_of(store: &Store, generations: u64) -> Pass {
    let Shape { words, workgroup, .. } = store.stepper.shape;
    let walls = store.setup.topology.walls().is_some();
    let rule = match store.setup.rule {
        Rule::Larger(rule) => {
            let kernel = Kernel::Larger { rule, workgroup, walls };
            return Pass { kernel, generations: 1, flips: true, repeatable: false };
        }
        Rule::Local(rule) => rule,
        Rule::Elementary(number) => {
            LocalRule { table: Table::elementary(number), neighbourhood: Neighbourhood::Moore, states: 2 }
        }
    };
    let alternates = store.setup.rule.alternates();
    let parity = u32::from(alternates && store.setup.generation % 2 == 1);
    let kernel = Kernel::Step { rule, generations: generations as u32, parity, words, workgroup, walls };
    Pass { kernel, generations, flips: true, repeatable: !alternates || generations.is_multiple_of(2) }
}

fn variant(store: &Store, pass: Pass) -> Variant {
    Variant::new(pass.kernel, &store.grid.layout)
}

fn is_ready(store: &Store, pass: Pass) -> bool {
    if store.options.is_live {
        return variant(store, pass).warm_up_in_background(&store.gpu);
    }
    if store.gpu.has_window() {
        variant(store, pass).warm_up(&store.gpu);
    }
    true
}

pub fn is_compiling(store: &Store) -> bool {
    store.options.is_live && !is_ready(store, pass_of(store, 1))
}

fn is_worth_striding(store: &Store, generations: u64) -> bool {
    let work = generations.saturating_mul(store.extent.area() + PASS_OVERHEAD);
    generations >= stride(store)
        && (store.options.is_live
            || store.gpu.tuned_shape.is_some()
            || work >= WORTH_COMPILING
            || variant(store, pass_of(store, stride(store))).is_warm(&store.gpu))
}

pub fn warm_up(store: &Store, generations: u64) {
    let strides = is_worth_striding(store, generations);
    let needs_singles = if strides { !generations.is_multiple_of(stride(store)) } else { generations > 0 };
    for length in [strides.then(|| stride(store)), needs_singles.then_some(1)].into_iter().flatten() {
        variant(store, pass_of(store, length)).warm_up(&store.gpu);
    }
}

fn choose_pass(store: &Store, most: u64, allowed: u64) -> Option<Pass> {
    if let Some(begun) = store.stepper.unfinished().filter(|pass| pass.flips && pass.generations <= allowed) {
        return Some(begun);
    }
    let long = pass_of(store, stride(store));
    if is_worth_striding(store, most) && is_ready(store, long) {
        return Some(long);
    }
    Some(pass_of(store, 1)).filter(|single| is_ready(store, *single))
}

pub fn advance(store: &mut Store, most: u64) -> Result<u64, GpuError> {
    if most == 0 {
        return Ok(0);
    }
    let allowed = store.room_to_run(stride(store), most)?;
    let Some(pass) = choose_pass(store, most, allowed) else { return Ok(0) };
    let alternates = store.setup.rule.alternates() && pass.generations % 2 == 1;
    let passes = if alternates { 1 } else { allowed / pass.generations };
    let done = submit(store, pass, passes)? * pass.generations;
    store.count_generations(done);
    Ok(done)
}

fn submit(store: &mut Store, pass: Pass, most: u64) -> Result<u64, GpuError> {
    let shows_activity = pass.generations.is_multiple_of(2) || matches!(pass.kernel, Kernel::Larger { .. });
    let done = store.stepper.submit(&store.gpu, &mut store.grid, pass, most)?;
    store.back_shows_activity = shows_activity && (store.back_shows_activity || done.passes > 0);
    if done.passes > 0 {
        store.survey.invalidate(store.grid.layout.cells(), done.skipped_tiles);
        store.revision = next_revision();
    }
    Ok(done.passes)
}

pub fn is_mid_step(store: &Store) -> bool {
    store.stepper.unfinished().is_some_and(|pass| pass.flips)
}

/// Telling active cells from settled ones takes a look ahead after any odd pass.
pub fn needs_look_ahead(store: &Store) -> bool {
    store.options.watches_activity && !store.back_shows_activity && !is_mid_step(store)
}

/// Submits some of the look ahead, and returns false if there is none to be done now.
pub fn look_ahead(store: &mut Store) -> Result<bool, GpuError> {
    let pass = Pass { flips: false, ..pass_of(store, 2) };
    let can_look = needs_look_ahead(store) && is_ready(store, pass);
    if can_look {
        submit(store, pass, 1)?;
    }
    Ok(can_look)
}
