//! Undo and redo. A step is a timeline to return to; a small edit also keeps the cells it covered, to undo in place.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;

use super::Viewer;
use super::timeline::{Edit, Timeline};
use crate::gpu::{GpuError, World};
use crate::life::{Cells, Rect, Soup};
use crate::view::Camera;

const BUDGET: usize = 256 << 20;
const MOST_STEPS: usize = 200;

/// A checkpoint only shortens a replay, so just the steps nearest the present keep theirs.
pub const MOST_CHECKPOINTS: usize = 16;

/// A larger edit is undone by replay, so that it need not read its cells back first.
const LARGEST_PATCH: u64 = 1 << 22;

/// Areas and what they held, oldest first.
type Patch = Vec<(Rect, Cells)>;

struct Step {
    timeline: Timeline,
    generation: u64,
    camera: Camera,
    /// Turns the next state into this one, if both are at `generation`.
    patch: Option<Patch>,
}

#[derive(Default)]
pub struct Undo {
    past: VecDeque<Step>,
    future: VecDeque<Step>,
}

impl Undo {
    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    /// The latest world with unsaved drawing: the present one, or else one that it replaced.
    pub fn unsaved<'a>(&'a self, present: &'a Timeline) -> Option<&'a Timeline> {
        let mut worlds: Vec<&Timeline> =
            std::iter::once(present).chain(self.past.iter().rev().map(|step| &step.timeline)).collect();
        let led_to = |older: &Timeline, newer: &Timeline| {
            Arc::ptr_eq(&older.recipe, &newer.recipe) && older.events_shared_with(newer) == older.events.len()
        };
        worlds.dedup_by(|older, newer| led_to(older, newer));
        worlds.into_iter().find(|timeline| timeline.has_unsaved_drawing && timeline.last_drawn().is_some())
    }

    /// What the steps cannot do without, which is all but their checkpoints.
    fn essential_bytes(&self) -> usize {
        let steps = || self.past.iter().chain(self.future.iter().rev());
        let mut recipes: Vec<_> = steps().map(|step| &step.timeline.recipe).collect();
        recipes.dedup_by(|a, b| Arc::ptr_eq(a, b));
        let patches = steps().flat_map(|step| step.patch.iter().flatten()).map(|(_, cells)| cells.bytes());
        recipes.iter().map(|recipe| recipe.cells.bytes()).chain(patches).sum()
    }

    fn shed_checkpoints(&mut self) {
        let mut room = BUDGET.saturating_sub(self.essential_bytes());
        let mut steps: Vec<_> =
            self.past.iter_mut().rev().enumerate().chain(self.future.iter_mut().rev().enumerate()).collect();
        steps.sort_by_key(|(distance, _)| *distance);
        let mut kept = HashSet::new();
        for (_, step) in steps {
            step.timeline.retain_checkpoints(|snapshot| {
                let fits = kept.len() < MOST_CHECKPOINTS && snapshot.bytes() <= room;
                if fits && kept.insert(Arc::as_ptr(snapshot)) {
                    room -= snapshot.bytes();
                }
                kept.contains(&Arc::as_ptr(snapshot))
            });
        }
    }

    #[cfg(test)]
    pub fn steps_with_checkpoints(&self) -> usize {
        self.past.iter().chain(&self.future).filter(|step| step.timeline.checkpoint_bytes() > 0).count()
    }

    fn push(&mut self, step: Step) {
        self.future.clear();
        self.past.push_back(step);
        while self.past.len() > MOST_STEPS || self.past.len() > 1 && self.essential_bytes() > BUDGET {
            self.past.pop_front();
        }
        self.shed_checkpoints();
    }
}

/// Puts the old cells back, and returns the patch that reverses this.
fn restore(world: &mut World, patch: Patch) -> Result<Patch, GpuError> {
    let swap = |(area, cells): (Rect, Cells)| {
        let replaced = world.read(area)?;
        world.fill(area, Soup::EMPTY)?;
        world.paint(&cells, &cells)?;
        Ok((area, replaced))
    };
    patch.into_iter().rev().map(swap).collect()
}

impl Viewer {
    fn present_step(&self, patch: Option<Patch>) -> Step {
        let generation = self.world().generation();
        Step {
            timeline: self.simulation.timeline.lean_copy(generation),
            generation,
            camera: self.navigator.camera,
            patch,
        }
    }

    /// Call before the world is replaced.
    pub(super) fn remember_for_undo(&mut self) {
        self.undo.push(self.present_step(None));
    }

    /// With `continues`, the edit is undone together with the one before.
    pub(super) fn make_edit(&mut self, edit: Edit, continues: bool) -> anyhow::Result<()> {
        anyhow::ensure!(!self.is_seeking(), "wait until the world has reached its generation");
        let small_area = edit.area().filter(|area| area.area() <= LARGEST_PATCH);
        let covered = small_area.map(|area| self.world().read(area).map(|cells| (area, cells))).transpose()?;
        let step = (!continues).then(|| self.present_step(Some(Patch::new())));
        let changes_cells = edit.area().is_some();
        self.simulation.edit(edit)?;
        if let Some(step) = step {
            self.undo.push(step);
        }
        let generation = self.world().generation();
        if let Some(step) = self.undo.past.back_mut() {
            let patch = step.patch.take().filter(|_| step.generation == generation).zip(covered);
            step.patch = patch.map(|(patch, covered)| patch.into_iter().chain([covered]).collect());
        }
        self.simulation.timeline.has_unsaved_drawing |= changes_cells && self.stage.is_none();
        self.insight.forget_fate();
        Ok(())
    }

    pub(super) fn undo_or_redo(&mut self, is_undo: bool) -> anyhow::Result<()> {
        if self.is_seeking() {
            // The world on screen is not yet the present one, so there is nothing to step from.
            self.queued_undos += if is_undo { 1 } else { -1 };
            return Ok(());
        }
        let stack = if is_undo { &mut self.undo.past } else { &mut self.undo.future };
        let Some(Step { mut timeline, generation, camera, patch }) = stack.pop_back() else { return Ok(()) };
        timeline.inherit_checkpoints(&self.simulation.timeline);
        let mut present = self.present_step(None);
        match patch.filter(|_| generation == present.generation) {
            Some(patch) => {
                present.patch = Some(restore(&mut self.simulation.world, patch)?);
                self.simulation.replace_timeline(timeline);
            }
            None => {
                let is_other_world = !Arc::ptr_eq(&timeline.recipe, &present.timeline.recipe);
                self.seek(timeline, generation, is_other_world.then_some(camera));
            }
        }
        if is_undo { &mut self.undo.future } else { &mut self.undo.past }.push_back(present);
        self.undo.shed_checkpoints();
        self.insight.forget_fate();
        Ok(())
    }
}
