//! Recognises a small group of cells by running it on its own.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::board::{Board, Group, Law, bounds};
use super::nature;
use super::object::Object;
use super::split::{split, touching_parts};
use crate::life::{Cells, Orientation, Point, Rule};
use crate::pattern::apgcode;
use crate::pattern::catalogue::Kind;

const LONGEST_PERIOD: usize = 320;
pub const MOST_CELLS: usize = 600;

/// A group that has become this much wider or taller will not come back.
const MOST_SPREAD: i64 = 24;

fn normalised(group: &[Point]) -> Group {
    group.iter().map(|cell| *cell - group[0]).collect()
}

pub fn period_of(law: &Law, group: &[Point]) -> Option<usize> {
    let mut board = Board::around(group, MOST_SPREAD);
    let (start, extent) = (normalised(&board.cells()), bounds(group));
    let (mut landmark, mut landmark_size) = (Group::new(), extent.size());
    for generation in 1..=LONGEST_PERIOD {
        board.step(law);
        let now = board.bounds()?;
        let has_shape = |shape: &Group, size| {
            board.population == shape.len() && now.size() == size && normalised(&board.cells()) == *shape
        };
        if has_shape(&start, extent.size()) {
            return Some(generation);
        }
        let has_spread = board.population > 4 * group.len() + 40
            || now.width > extent.width + MOST_SPREAD
            || now.height > extent.height + MOST_SPREAD;
        // Meeting the landmark again means a cycle that the start is no part of.
        if has_spread || has_shape(&landmark, landmark_size) {
            return None;
        }
        if generation % 8 == 0 {
            landmark = normalised(&board.cells());
            landmark_size = now.size();
        }
        if !board.area.encloses(now.grown(1)) {
            board = Board::around(&board.cells(), MOST_SPREAD);
        }
    }
    None
}

/// The objects of a group, each with its cells measured from the group's first.
type Parts = Option<Arc<[(Arc<Object>, Group)]>>;

/// Remembers every shape that it has met: ash is the same few, over and over.
pub struct Recogniser {
    law: Law,
    symmetries: Vec<Orientation>,
    is_life: bool,
    parts: FxHashMap<Group, Parts>,
    objects: FxHashMap<Group, Arc<Object>>,
}

impl Recogniser {
    pub fn new(rule: &Rule) -> anyhow::Result<Self> {
        let law = Law::of(rule)?;
        Ok(Self {
            symmetries: Orientation::all().filter(|it| law.table.is_symmetric_under(*it)).collect(),
            is_life: rule.unmarked().unwrap_or(*rule) == Rule::life(),
            law,
            parts: FxHashMap::default(),
            objects: FxHashMap::default(),
        })
    }

    fn identify(&self, group: &[Point], period: usize) -> Object {
        let phases: Vec<Group> = self.law.phases(group).take(period + 1).collect();
        let views = phases[..period].iter().flat_map(|phase| self.symmetries.iter().map(move |turn| (phase, turn)));
        let spelt = views.map(|(phase, turn)| {
            let cells = phase.iter().map(|cell| turn.apply(*cell)).collect::<Cells>().normalised();
            (apgcode::encode(&cells), cells)
        });
        let (body, cells) = spelt.min_by_key(|(body, _)| (body.len(), body.clone())).unwrap_or_default();
        let (kind, apgcode) = match period {
            _ if phases[period] != group => (Kind::Spaceship, format!("xq{period}_{body}")),
            1 => (Kind::StillLife, format!("xs{}_{body}", group.len())),
            _ => (Kind::Oscillator, format!("xp{period}_{body}")),
        };
        let name = nature::name_of(&apgcode).filter(|_| self.is_life);
        let rarity = self.is_life.then(|| nature::rarity_of(&apgcode));
        Object { apgcode, kind, period, cells, name, rarity }
    }

    /// `group` is a part of one that has the period `whole`.
    fn object(&mut self, group: &[Point], whole: usize) -> Arc<Object> {
        let shape = normalised(group);
        if let Some(known) = self.objects.get(&shape) {
            return known.clone();
        }
        let object = Arc::new(self.identify(&shape, period_of(&self.law, &shape).unwrap_or(whole)));
        self.objects.insert(shape, object.clone());
        object
    }

    /// The objects that make up a group, or `None` if it does not repeat as a whole.
    pub fn parts(&mut self, group: &[Point]) -> Parts {
        if group.len() > MOST_CELLS {
            return None;
        }
        let shape = normalised(group);
        if let Some(known) = self.parts.get(&shape) {
            return known.clone();
        }
        let parts: Parts = period_of(&self.law, &shape).map(|period| {
            let groups =
                split(&self.law, &touching_parts(&shape), period, &|part| period_of(&self.law, part).is_some());
            groups.into_iter().map(|group| (self.object(&group, period), group)).collect()
        });
        self.parts.insert(shape, parts.clone());
        parts
    }

    /// Splits a group that does not repeat as a whole, if each touching part does: a glider that is passing a block.
    pub fn passers_by(&mut self, group: &[Point]) -> Option<Vec<Group>> {
        let mut atoms = (group.len() <= MOST_CELLS).then(|| touching_parts(group))?;
        // The small ones are mostly known already.
        atoms.sort_by_key(Vec::len);
        (atoms.len() > 1 && atoms.iter().all(|atom| self.parts(atom).is_some())).then_some(atoms)
    }
}
