//! Undo and redo. A step is a moment to return to; a small edit also keeps the cells it covered, to undo in place.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;

use super::timeline::Moment;
use crate::engine::{Edit, World};
use crate::gpu::GpuError;
use crate::life::{Cells, Rect, Soup};
use crate::view::Camera;

const BUDGET: usize = 256 << 20;
const MOST_STEPS: usize = 200;

/// A checkpoint only shortens a replay, so just the steps nearest the present keep theirs.
const MOST_CHECKPOINTS: usize = 16;

/// A larger edit is undone by replay, so that it need not read its cells back first.
const LARGEST_PATCH: u64 = 1 << 22;

/// Which way to go through the undo history.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Undo,
    Redo,
}

/// The cells that an area held before an edit covered it.
pub struct CoveredCells {
    area: Rect,
    cells: Arc<Cells>,
}

impl CoveredCells {
    /// What `edit` is about to cover, unless that is too much to keep, or more than cells.
    pub fn before(edit: &Edit, world: &World) -> Result<Option<Self>, GpuError> {
        edit.area().filter(|area| area.area() <= LARGEST_PATCH).map(|area| Self::of(area, world)).transpose()
    }

    fn of(area: Rect, world: &World) -> Result<Self, GpuError> {
        Ok(Self { area, cells: Arc::new(world.read(area)?) })
    }

    /// Puts the old cells back, the latest first, and returns the patches that reverse this.
    pub fn apply_all(patches: &[Self], world: &mut World) -> Result<Vec<Self>, GpuError> {
        let mut reverse = Vec::new();
        for patch in patches.iter().rev() {
            reverse.push(Self::of(patch.area, world)?);
            world.edit(&Edit::Fill(patch.area, Soup::EMPTY))?;
            world.edit(&Edit::stamp(patch.cells.clone()))?;
        }
        Ok(reverse)
    }
}

/// What led from a step to the next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StepKind {
    /// With the stroke that it is a part of, if any.
    Edit(Option<u64>),
    NewWorld,
}

/// A state that undo or redo can return to.
pub struct UndoStep {
    pub moment: Moment,
    pub camera: Camera,
    pub selection: Option<Rect>,
    pub kind: StepKind,
    /// Putting these back turns the next state into this one with no replay, if both are at the same generation.
    pub patches: Option<Vec<CoveredCells>>,
}

/// The steps before and after the present state. Together they stay within a budget of memory.
#[derive(Default)]
pub struct Undo {
    past: VecDeque<UndoStep>,
    future: VecDeque<UndoStep>,
}

impl Undo {
    pub fn next(&self, direction: Direction) -> Option<&UndoStep> {
        match direction {
            Direction::Undo => self.past.back(),
            Direction::Redo => self.future.back(),
        }
    }

    pub fn latest_flat(&self) -> Option<&UndoStep> {
        self.past.iter().rfind(|step| !step.moment.timeline.recipe.setup.rule.is_cubic())
    }

    /// Call once the next step has been reached. `left` is the state before, which the opposite direction returns to.
    pub fn complete_step(&mut self, direction: Direction, left: UndoStep) {
        let (from, to) = match direction {
            Direction::Undo => (&mut self.past, &mut self.future),
            Direction::Redo => (&mut self.future, &mut self.past),
        };
        from.pop_back();
        to.push_back(left);
        self.drop_far_checkpoints();
    }

    pub fn forget_future(&mut self) {
        self.future.clear();
    }

    /// Remembers the state before a change. The parts of one stroke are undone together.
    pub fn push(&mut self, step: UndoStep) {
        self.future.clear();
        let is_stroke = matches!(step.kind, StepKind::Edit(Some(_)));
        if is_stroke
            && let Some(last) = self.past.back_mut()
            && last.kind == step.kind
        {
            match (&mut last.patches, step.patches) {
                (Some(patches), Some(more)) if last.moment.generation == step.moment.generation => patches.extend(more),
                _ => last.patches = None,
            }
            return;
        }
        self.past.push_back(step);
        while self.past.len() > MOST_STEPS || (self.past.len() > 1 && self.essential_bytes() > BUDGET) {
            self.past.pop_front();
        }
        self.drop_far_checkpoints();
    }

    /// What the steps cannot do without, which is all but their checkpoints.
    fn essential_bytes(&self) -> usize {
        let steps = || self.past.iter().chain(self.future.iter().rev());
        let mut recipes: Vec<_> = steps().map(|step| &step.moment.timeline.recipe).collect();
        recipes.dedup_by(|a, b| Arc::ptr_eq(a, b));
        let patches = steps().flat_map(|step| step.patches.iter().flatten()).map(|patch| patch.cells.bytes());
        recipes
            .iter()
            .map(|recipe| recipe.cells.bytes() + recipe.tree.as_ref().map_or(0, |tree| tree.nodes.bytes()))
            .chain(patches)
            .sum()
    }

    fn drop_far_checkpoints(&mut self) {
        let mut room = BUDGET.saturating_sub(self.essential_bytes());
        let mut steps: Vec<_> =
            self.past.iter_mut().rev().enumerate().chain(self.future.iter_mut().rev().enumerate()).collect();
        steps.sort_by_key(|(distance, _)| *distance);
        let mut kept = HashSet::new();
        for (_, step) in steps {
            step.moment.timeline.retain_checkpoints(|snapshot| {
                let identity = Arc::as_ptr(snapshot).cast::<()>();
                // The disk's budget is the live timeline's alone.
                let bytes = (snapshot.footprint().memory + snapshot.footprint().disk) as usize;
                let fits = kept.len() < MOST_CHECKPOINTS && bytes <= room;
                if fits && kept.insert(identity) {
                    room -= bytes;
                }
                kept.contains(&identity)
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::LiveWorld;
    use crate::gpu::tests::gpu;

    fn steps_with_checkpoints(shares_one: bool) -> Vec<bool> {
        let mut live = LiveWorld::blank(&gpu()).unwrap();
        let mut undo = Undo::default();
        for index in 0..MOST_CHECKPOINTS + 3 {
            if index == 0 || !shares_one {
                live.timeline.add_checkpoint(0, live.world.snapshot()().unwrap());
            }
            undo.push(UndoStep {
                moment: live.moment(),
                camera: Camera::new([0.0; 2], 1.0),
                selection: None,
                kind: StepKind::Edit(None),
                patches: None,
            });
        }
        undo.past.iter().map(|step| step.moment.timeline.has_checkpoints()).collect()
    }

    #[test]
    fn far_steps_shed_their_checkpoints_and_a_shared_one_counts_once() {
        assert_eq!(steps_with_checkpoints(false), [vec![false; 3], vec![true; MOST_CHECKPOINTS]].concat());
        assert_eq!(steps_with_checkpoints(true), vec![true; MOST_CHECKPOINTS + 3]);
    }
}
