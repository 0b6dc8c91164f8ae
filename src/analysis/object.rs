//! Recognises a small group of cells by running it on its own.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashMap;

use crate::life::{Cells, Orientation, Point, Rect, Rule, Table};
use crate::pattern::apgcode;
use crate::pattern::catalogue::{self, Kind};

const LONGEST_PERIOD: usize = 320;
pub const MOST_CELLS: usize = 600;

/// The most ways of splitting one group that are tried.
const MOST_SPLITS: usize = 800;

/// Live cells, sorted.
pub type Group = Vec<Point>;

/// Something that returns to its own shape.
#[derive(Debug)]
pub struct Object {
    pub apgcode: String,
    pub period: usize,
    /// The phase and orientation that the apgcode spells.
    pub cells: Cells,
    /// Its name in the catalogue.
    pub name: Option<&'static str>,
}

impl Object {
    pub fn label(&self) -> &str {
        self.name.unwrap_or(&self.apgcode)
    }

    pub fn describe(&self) -> String {
        match &self.apgcode[..2] {
            "xs" => format!("still life of {} cells", self.cells.population()),
            "xp" => format!("oscillator, period {}", self.period),
            _ => format!("spaceship, period {}", self.period),
        }
    }
}

pub fn bounds(group: &[Point]) -> Rect {
    group.iter().map(|cell| Rect::spanning(*cell, *cell)).reduce(Rect::union).unwrap_or_default()
}

fn normalised(group: &[Point]) -> Group {
    group.iter().map(|cell| *cell - group[0]).collect()
}

fn joined<'a>(groups: impl IntoIterator<Item = &'a Group>) -> Group {
    let mut all: Group = groups.into_iter().flatten().copied().collect();
    all.sort_unstable();
    all
}

/// The parts of a group whose cells touch.
fn touching_parts(group: &[Point]) -> Vec<Group> {
    let mut parts: Vec<Group> = Vec::new();
    for cell in group {
        let touches =
            |part: &mut Group| part.iter().any(|other| (other.x - cell.x).abs() <= 1 && (other.y - cell.y).abs() <= 1);
        let touched: Vec<Group> = parts.extract_if(.., touches).chain([vec![*cell]]).collect();
        parts.push(joined(&touched));
    }
    parts
}

/// The objects of a group, each with its cells measured from the group's first.
type Parts = Option<Arc<[(Arc<Object>, Group)]>>;

/// Remembers every shape that it has met: ash is the same few, over and over.
pub struct Recogniser {
    table: Table,
    symmetries: Vec<Orientation>,
    knows_names: bool,
    periods: FxHashMap<Group, Option<usize>>,
    parts: FxHashMap<Group, Parts>,
}

impl Recogniser {
    pub fn new(rule: &Rule) -> Result<Self, String> {
        let rule = &rule.unmarked().unwrap_or(*rule);
        match rule {
            Rule::Local(local) if local.states == 2 && !local.table.get(0) => Ok(Self {
                table: local.table,
                symmetries: Orientation::all().filter(|it| local.table.is_symmetric_under(*it)).collect(),
                knows_names: *rule == Rule::life(),
                periods: FxHashMap::default(),
                parts: FxHashMap::default(),
            }),
            _ => Err(format!("there is no census for {rule}: it needs a two-state rule of range 1 without B0")),
        }
    }

    fn step(&self, group: &[Point]) -> Group {
        let mut blocks: FxHashMap<Point, usize> =
            FxHashMap::with_capacity_and_hasher(6 * group.len(), Default::default());
        for cell in group {
            for offset in Rect::new(-1, -1, 3, 3).points() {
                *blocks.entry(*cell - offset).or_default() |= Table::bit(offset);
            }
        }
        let mut next: Group =
            blocks.into_iter().filter(|(_, block)| self.table.get(*block)).map(|(cell, _)| cell).collect();
        next.sort_unstable();
        next
    }

    fn phases(&self, group: &[Point]) -> impl Iterator<Item = Group> {
        std::iter::successors(Some(group.to_vec()), |phase| Some(self.step(phase)))
    }

    /// In cells a generation, if the group repeats.
    pub fn velocity(&mut self, group: &[Point]) -> Option<[f64; 2]> {
        let period = self.period(group)?;
        let moved = self.phases(group).nth(period)?[0] - group[0];
        Some([moved.x, moved.y].map(|cells| cells as f64 / period as f64))
    }

    fn period(&mut self, group: &[Point]) -> Option<usize> {
        let shape = normalised(group);
        if let Some(known) = self.periods.get(&shape) {
            return *known;
        }
        let (extent, mut landmark, mut period) = (bounds(group), Vec::new(), None);
        for (generation, phase) in self.phases(group).enumerate().skip(1).take(LONGEST_PERIOD) {
            let (phase_shape, now) = (normalised(&phase), bounds(&phase));
            if phase_shape == shape {
                period = Some(generation);
            }
            let has_spread =
                phase.len() > 4 * group.len() + 40 || now.width > extent.width + 24 || now.height > extent.height + 24;
            // Meeting the landmark again means a cycle that the start is no part of.
            if period.is_some() || has_spread || phase_shape == landmark {
                break;
            }
            if generation % 8 == 0 {
                landmark = phase_shape;
            }
        }
        self.periods.insert(shape, period);
        period
    }

    fn unnamed(&self, group: &[Point], period: usize) -> Object {
        let phases: Vec<Group> = self.phases(group).take(period + 1).collect();
        let views = phases[..period].iter().flat_map(|phase| self.symmetries.iter().map(move |turn| (phase, turn)));
        let spelt = views.map(|(phase, turn)| {
            let cells = phase.iter().map(|cell| turn.apply(*cell)).collect::<Cells>().normalised();
            (apgcode::encode(&cells), cells)
        });
        let (body, cells) = spelt.min_by_key(|(body, _)| (body.len(), body.clone())).unwrap_or_default();
        let apgcode = match period {
            _ if phases[period] != group => format!("xq{period}_{body}"),
            1 => format!("xs{}_{body}", group.len()),
            _ => format!("xp{period}_{body}"),
        };
        Object { apgcode, period, cells, name: None }
    }

    fn object(&self, group: &[Point], period: usize) -> Arc<Object> {
        static NAMES: LazyLock<HashMap<String, &'static str>> = LazyLock::new(|| {
            let life = Recogniser::new(&Rule::life()).expect("Life has a census");
            let repeats = |kind| matches!(kind, Kind::StillLife | Kind::Oscillator | Kind::Spaceship);
            let entries = catalogue::entries().iter().filter(|entry| entry.rule == "B3/S23" && repeats(entry.kind));
            let named = entries.map(|entry| {
                let group = joined([&entry.pattern().cells.iter().map(|(cell, _)| cell).collect()]);
                (life.unnamed(&group, entry.period.unwrap_or(1) as usize).apgcode, entry.name.as_str())
            });
            named.collect()
        });
        let object = self.unnamed(group, period);
        Arc::new(Object { name: self.knows_names.then(|| NAMES.get(&object.apgcode).copied()).flatten(), ..object })
    }

    /// The smallest set of `atoms` that runs the same with and without the others.
    fn independent_atoms(&mut self, atoms: &[Group], period: usize) -> Option<Vec<usize>> {
        let whole: Vec<Group> = self.phases(&joined(atoms)).take(period + 1).collect();
        let mut choices: std::collections::VecDeque<Vec<usize>> = (0..atoms.len()).map(|index| vec![index]).collect();
        for _ in 0..MOST_SPLITS {
            let choice = choices.pop_front().filter(|choice| 2 * choice.len() <= atoms.len())?;
            let [chosen, rest] = [true, false]
                .map(|side| joined((0..atoms.len()).filter(|it| choice.contains(it) == side).map(|it| &atoms[it])));
            let apart = self.phases(&chosen).zip(self.phases(&rest));
            if whole.iter().zip(apart).all(|(whole, (a, b))| *whole == joined([&a, &b]))
                && self.period(&chosen).is_some()
                && self.period(&rest).is_some()
            {
                return Some(choice);
            }
            choices.extend((choice[choice.len() - 1] + 1..atoms.len()).map(|next| [&choice[..], &[next]].concat()));
        }
        None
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
        let parts: Parts = self.period(&shape).map(|period| {
            let (mut atoms, mut groups) = (touching_parts(&shape), Vec::new());
            while let Some(choice) = self.independent_atoms(&atoms, period) {
                groups.push(joined(&choice.into_iter().rev().map(|index| atoms.remove(index)).collect::<Vec<_>>()));
            }
            groups.push(joined(&atoms));
            let recognise = |group: Group| {
                let period = self.period(&group).unwrap_or(period);
                (self.object(&group, period), group)
            };
            groups.into_iter().map(recognise).collect()
        });
        self.parts.insert(shape, parts.clone());
        parts
    }

    /// Splits a group that does not repeat as a whole, if each touching part does: a glider that is passing a block.
    pub fn passers_by(&mut self, group: &[Point]) -> Option<Vec<Group>> {
        let atoms = (group.len() <= MOST_CELLS).then(|| touching_parts(group))?;
        (atoms.len() > 1 && atoms.iter().all(|atom| self.period(atom).is_some())).then_some(atoms)
    }
}
