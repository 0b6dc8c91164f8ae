//! One object in a world. It repeats, so its cells are known in any generation for as long as it lasts.

use std::sync::Arc;

use super::board::{Group, Law, bounds};
use super::census::Survey;
use super::object::Object;
use crate::job::Progress;
use crate::life::{Cells, FARTHEST, Point, Rect, Rule};
use crate::pattern::catalogue::Kind;

/// An object is looked for this far from where it was pointed at.
const NEAR: i64 = 2;

/// How an object shows where it is expected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    Absent,
    /// All its cells are alive, and others touch them.
    Crowded,
    Clear,
}

#[derive(Clone, Debug)]
pub struct Sighting {
    pub object: Arc<Object>,
    pub rule: Rule,
    pub generation: u64,
    /// One period, from that generation.
    phases: Arc<[Group]>,
    /// The box around those.
    extent: Rect,
    /// How far it moves in a period.
    shift: Point,
}

impl Sighting {
    pub fn new(object: &Arc<Object>, cells: &[Point], rule: &Rule, generation: u64) -> Self {
        let law = Law::of(rule).ok().filter(|_| object.kind != Kind::Growth);
        let mut phases: Vec<Group> = match law {
            Some(law) => law.phases(cells).take(object.period + 1).collect(),
            None => vec![cells.to_vec(); 2],
        };
        let shift = phases.pop().map_or(Point::default(), |again| bounds(&again).corner() - bounds(cells).corner());
        let extent = bounds(&phases.concat());
        Self { object: object.clone(), rule: *rule, generation, phases: phases.into(), extent, shift }
    }

    /// The smallest of the objects that are nearest to `place`.
    pub fn at(place: Point, cells: &Cells, rule: &Rule, generation: u64) -> Option<Self> {
        let mut near = Vec::new();
        Survey::new(cells, None, rule, &Progress::default()).ok()?.visit(|object, group| {
            let area = bounds(&group);
            if let (Some(object), Some(distance)) = (object, (0..=NEAR).find(|it| area.grown(*it).contains(place))) {
                near.push(((distance, area.area()), object.clone(), group));
            }
        });
        let (_, object, group) = near.into_iter().min_by_key(|(nearness, ..)| *nearness)?;
        Some(Self::new(&object, &group, rule, generation))
    }

    pub fn cells_at(&self, generation: u64) -> Group {
        let (elapsed, period) = (i128::from(generation) - i128::from(self.generation), self.phases.len() as i128);
        let moved = |at: i64, shift: i64| {
            let far = i128::from(at) + i128::from(shift) * elapsed.div_euclid(period);
            far.clamp((-FARTHEST).into(), FARTHEST.into()) as i64
        };
        let phase = &self.phases[elapsed.rem_euclid(period) as usize];
        phase.iter().map(|cell| Point::new(moved(cell.x, self.shift.x), moved(cell.y, self.shift.y))).collect()
    }

    pub fn area_at(&self, generation: u64) -> Rect {
        bounds(&self.cells_at(generation))
    }

    /// In cells a generation.
    pub fn velocity(&self) -> [f64; 2] {
        [self.shift.x, self.shift.y].map(|cells| cells as f64 / self.phases.len() as f64)
    }

    /// It moves evenly, whatever the phase.
    pub fn centre_at(&self, generation: u64) -> [f64; 2] {
        let elapsed = generation as f64 - self.generation as f64 - (self.phases.len() - 1) as f64 / 2.0;
        [0, 1].map(|axis| self.extent.centre()[axis] + self.velocity()[axis] * elapsed)
    }

    /// Of a ring that clears every phase.
    pub fn radius(&self) -> f64 {
        (self.extent.width as f64).hypot(self.extent.height as f64) / 2.0 + 1.0
    }

    pub fn presence(&self, generation: u64, is_alive: impl Fn(Point) -> bool) -> Presence {
        let cells = self.cells_at(generation);
        let mut touching = cells.iter().flat_map(|cell| Rect::spanning(*cell, *cell).grown(1).points());
        if !cells.iter().all(|cell| is_alive(*cell)) {
            Presence::Absent
        } else if touching.any(|cell| is_alive(cell) && cells.binary_search(&cell).is_err()) {
            Presence::Crowded
        } else {
            Presence::Clear
        }
    }
}
