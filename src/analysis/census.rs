//! Counts the objects in a field of cells.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{anyhow, ensure};
use rustc_hash::FxHashMap;

use super::object::{Group, MOST_CELLS, Object, Recogniser, bounds};
use crate::job::Progress;
use crate::life::{Cells, Point, Rect, Rule};

/// About 2 GiB of working memory.
const MOST_POPULATION: u64 = 20_000_000;

/// How many places are remembered for each kind of object.
const MOST_PLACES: usize = 64;

/// Some oscillators fall into pieces this far apart, none of which repeats alone.
const REACHES: [i64; 3] = [4, 8, 14];

/// With more pieces than this the soup is still burning, and joining them up would take minutes and find nothing.
const MOST_FRAGMENTS: usize = 3000;

pub struct Tally {
    pub object: Arc<Object>,
    pub count: u64,
    pub places: Vec<Rect>,
}

#[derive(Default)]
pub struct Census {
    /// The commonest first.
    pub tallies: Vec<Tally>,
    /// Groups of cells that do not repeat.
    pub other: u64,
}

/// Cells in groups that are too far apart to affect each other in the next generation.
struct Field {
    torus: Option<Rect>,
    owners: FxHashMap<Point, usize>,
    /// On a torus a group runs on past the seam. One that has been joined to another is empty.
    groups: Vec<Group>,
}

impl Field {
    fn new(cells: &Cells, torus: Option<Rect>) -> Self {
        const UNOWNED: usize = usize::MAX;
        let mut field =
            Self { torus, owners: cells.iter().map(|(cell, _)| (cell, UNOWNED)).collect(), groups: Vec::new() };
        let mut seeds: Vec<Point> = field.owners.keys().copied().collect();
        seeds.sort_unstable();
        for seed in seeds {
            let (mut group, mut reached) = (Group::new(), vec![seed]);
            while let Some(cell) = reached.pop() {
                if let Some(owner @ &mut UNOWNED) = field.owners.get_mut(&field.wrap(cell)) {
                    *owner = field.groups.len();
                    group.push(cell);
                    reached.extend(
                        Rect::spanning(cell, cell).grown(2).points().filter(|near| cells.get(field.wrap(*near)) != 0),
                    );
                }
            }
            if !group.is_empty() {
                group.sort_unstable();
                field.groups.push(group);
            }
        }
        field
    }

    fn wrap(&self, cell: Point) -> Point {
        self.torus.filter(|torus| !torus.contains(cell)).map_or(cell, |torus| torus.wrap(cell))
    }

    /// The groups within `reach` of one, itself included, each with the shift that brings it to the same side of any seam.
    fn around(&self, index: usize, reach: i64) -> BTreeMap<usize, Point> {
        let mut found = BTreeMap::from([(index, Point::default())]);
        for cell in bounds(&self.groups[index]).grown(reach).points() {
            if let Some(&owner) = self.owners.get(&self.wrap(cell))
                && let Some(same) = self.groups[owner].iter().find(|other| self.wrap(**other) == self.wrap(cell))
            {
                found.entry(owner).or_insert(cell - *same);
            }
        }
        found
    }

    /// Joins a group that does not repeat to those near it, if together they do.
    fn mend(&mut self, index: usize, recogniser: &mut Recogniser) {
        for (reach, fragments_only) in REACHES.into_iter().flat_map(|reach| [(reach, true), (reach, false)]) {
            let mut members = self.around(index, reach);
            members.retain(|member, _| !fragments_only || recogniser.parts(&self.groups[*member]).is_none());
            let moved =
                members.iter().flat_map(|(member, shift)| self.groups[*member].iter().map(|cell| *cell + *shift));
            let mut whole: Group = moved.collect();
            whole.sort_unstable();
            if recogniser.parts(&whole).is_some() {
                members.keys().for_each(|member| self.groups[*member].clear());
                for cell in &whole {
                    self.owners.insert(self.wrap(*cell), index);
                }
                self.groups[index] = whole;
                return;
            }
        }
    }
}

/// Calls `found` with each object and its cells, or with `None` for a group that is no object.
fn visit_objects(
    cells: &Cells,
    torus: Option<Rect>,
    rule: &Rule,
    progress: &Progress,
    mut found: impl FnMut(Option<&Arc<Object>>, Group),
) -> anyhow::Result<()> {
    let mut recogniser = Recogniser::new(rule).map_err(|cause| anyhow!(cause))?;
    let odd: Option<Cells> = rule.unmarked().map(|_| cells.iter().map(|(cell, state)| (cell, state % 2)).collect());
    let mut field = Field::new(odd.as_ref().unwrap_or(cells), torus);
    let mut fragments = Vec::new();
    for (index, group) in field.groups.iter().enumerate() {
        ensure!(progress.report(index as u64, field.groups.len() as u64), "the census was cancelled");
        if group.len() <= MOST_CELLS && recogniser.parts(group).is_none() {
            fragments.push(index);
        }
    }
    for &index in fragments.iter().filter(|_| fragments.len() <= MOST_FRAGMENTS) {
        if !field.groups[index].is_empty() && !progress.is_cancelled() {
            field.mend(index, &mut recogniser);
        }
    }
    while let Some(group) = field.groups.pop() {
        if group.is_empty() {
            continue;
        }
        if let Some(parts) = recogniser.parts(&group) {
            parts
                .iter()
                .for_each(|(object, cells)| found(Some(object), cells.iter().map(|cell| *cell + group[0]).collect()));
        } else if let Some(pieces) = recogniser.passers_by(&group) {
            field.groups.extend(pieces);
        } else {
            found(None, group);
        }
    }
    Ok(())
}

impl Census {
    pub fn of_cells(cells: &Cells, torus: Option<Rect>, rule: &Rule, progress: &Progress) -> anyhow::Result<Self> {
        Self::check_population(cells.population().into())?;
        let (mut tallies, mut other) = (BTreeMap::<String, Tally>::new(), 0);
        visit_objects(cells, torus, rule, progress, |object, cells| {
            let Some(object) = object else { return other += 1 };
            let new = || Tally { object: object.clone(), count: 0, places: Vec::new() };
            let tally = tallies.entry(object.apgcode.clone()).or_insert_with(new);
            tally.count += 1;
            if tally.places.len() < MOST_PLACES {
                tally.places.push(bounds(&cells));
            }
        })?;
        let mut tallies: Vec<Tally> = tallies.into_values().collect();
        tallies.sort_by_key(|tally| std::cmp::Reverse(tally.count));
        Ok(Self { tallies, other })
    }

    /// Refuses a rule that has no census.
    pub fn check(rule: &Rule) -> anyhow::Result<()> {
        Recogniser::new(rule).map(drop).map_err(|cause| anyhow!(cause))
    }

    pub fn check_population(population: u128) -> anyhow::Result<()> {
        ensure!(
            population <= MOST_POPULATION.into(),
            "a census takes {MOST_POPULATION} live cells at most, not {population}"
        );
        Ok(())
    }

    pub fn total(&self) -> u64 {
        self.other + self.tallies.iter().map(|tally| tally.count).sum::<u64>()
    }
}

/// The object whose box holds `place`, and that box.
pub fn object_at(cells: &Cells, rule: &Rule, place: Point) -> Option<(Arc<Object>, Rect)> {
    let mut best: Option<(Arc<Object>, Rect)> = None;
    let search = visit_objects(cells, None, rule, &Progress::default(), |object, cells| {
        let area = bounds(&cells);
        if area.contains(place) && best.as_ref().is_none_or(|(_, other)| area.area() < other.area()) {
            best = object.map(|object| (object.clone(), area)).or(best.take());
        }
    });
    search.ok().and(best)
}

/// The box and the velocity of the nearest object that is within two cells of `place`.
pub fn motion_at(cells: &Cells, rule: &Rule, place: Point) -> Option<(Rect, [f64; 2])> {
    let mut near = Vec::new();
    let search = visit_objects(cells, None, rule, &Progress::default(), |object, group| {
        let distance = (0..=2).find(|reach| bounds(&group).grown(*reach).contains(place));
        near.extend(distance.filter(|_| object.is_some()).map(|distance| (distance, group)));
    });
    let (_, group) = search.ok().and(near.into_iter().min())?;
    Some((bounds(&group), Recogniser::new(rule).ok()?.velocity(&group)?))
}
