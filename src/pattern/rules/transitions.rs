//! Writes out the lines of a table, and makes a diagram of them.
//!
//! After some cells have been looked at, what matters is the tails of the transitions that still match. Tails that
//! are alike are stored once, so orderings of the same neighbours soon lead to the same node.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::life::Point;
use crate::life::automaton::{Diagram, Fold};

/// The rearrangements of a cell's neighbours under which a line of a table also applies.
pub enum TableSymmetry {
    /// For each variant, where its neighbours come from.
    Orders(Vec<Vec<usize>>),
    Permute,
}

/// One entry of a line: any of a set of states, or a variable that occurs more than once and has the same value each
/// time.
pub enum Term {
    Any(Rc<[u8]>),
    /// An index of [`TableLine::bound`].
    Bound(usize),
}

/// One line of a table, before its variables and symmetries are written out.
pub struct TableLine {
    /// The middle, its neighbours and the result.
    pub terms: Vec<Term>,
    /// The values of each bound variable. The first varies fastest.
    pub bound: Vec<Rc<[u8]>>,
    pub symmetry: Rc<TableSymmetry>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct States([u64; 4]);

impl States {
    fn of(states: impl IntoIterator<Item = u8>) -> Self {
        let mut set = Self::default();
        for state in states {
            set.0[usize::from(state / 64)] |= 1 << (state % 64);
        }
        set
    }

    fn has(&self, state: u8) -> bool {
        self.0[usize::from(state / 64)] >> (state % 64) & 1 == 1
    }
}

/// Steps to the next ordering that differs, unless this is the last.
fn permute<T: Ord>(items: &mut [T]) -> bool {
    let Some(pivot) = items.windows(2).rposition(|pair| pair[0] < pair[1]) else { return false };
    let larger = items.iter().rposition(|item| *item > items[pivot]).unwrap_or(pivot);
    items.swap(pivot, larger);
    items[pivot + 1..].reverse();
    true
}

impl TableLine {
    fn bindings(&self) -> u64 {
        self.bound.iter().fold(1, |product, values| product.saturating_mul(values.len() as u64))
    }

    /// The inputs and the result, for each choice of the bound values.
    fn bound_forms(&self) -> impl Iterator<Item = (Vec<States>, u8)> {
        let free = |term: &Term| {
            if let Term::Any(members) = term { States::of(members.iter().copied()) } else { States::default() }
        };
        let free: Vec<States> = self.terms.iter().map(free).collect();
        (0..self.bindings() as usize).map(move |mut choice| {
            let value = |values: &Rc<[u8]>| {
                let value = values[choice % values.len()];
                choice /= values.len();
                value
            };
            let values: Vec<u8> = self.bound.iter().map(value).collect();
            let (result, inputs) = self.terms.split_last().expect("a line has a result");
            let input = |(term, free): (&Term, &States)| {
                if let Term::Bound(index) = term { States::of([values[*index]]) } else { *free }
            };
            let result = match result {
                Term::Any(members) => members[0],
                Term::Bound(index) => values[*index],
            };
            (inputs.iter().zip(&free).map(input).collect(), result)
        })
    }

    /// Counts the line's transitions without making them. Above `most`, the count need not be exact.
    pub fn count(&self, most: u64) -> u64 {
        let factorial = |count: usize| (1..=count as u64).product::<u64>();
        let orderings = |(mut inputs, _): (Vec<States>, u8)| {
            inputs[1..].sort_unstable();
            factorial(inputs.len() - 1)
                / inputs[1..].chunk_by(States::eq).map(|alike| factorial(alike.len())).product::<u64>()
        };
        match &*self.symmetry {
            TableSymmetry::Orders(orders) => self.bindings().saturating_mul(orders.len() as u64),
            TableSymmetry::Permute if self.bindings() > most => u64::MAX,
            TableSymmetry::Permute => self.bound_forms().map(orderings).sum(),
        }
    }
}

#[derive(Clone, Copy)]
struct Tail {
    /// An index of `sets`.
    first: u32,
    rest: u32,
    result: u8,
    matches_anything: bool,
}

/// Every transition of a table, written out, with equal tails shared.
pub struct Transitions {
    sets: Vec<States>,
    set_numbers: FxHashMap<States, u32>,
    /// It begins with the empty tail of each result.
    tails: Vec<Tail>,
    tail_numbers: FxHashMap<[u32; 2], u32>,
}

impl Transitions {
    fn number_of(&mut self, set: States) -> u32 {
        *self.set_numbers.entry(set).or_insert_with(|| {
            self.sets.push(set);
            self.sets.len() as u32 - 1
        })
    }

    fn tail(&mut self, inputs: impl DoubleEndedIterator<Item = u32>, result: u8) -> u32 {
        inputs.rfold(result.into(), |rest, first| {
            *self.tail_numbers.entry([first, rest]).or_insert_with(|| {
                let matches_anything = first == 0 && self.tails[rest as usize].matches_anything;
                self.tails.push(Tail { first, rest, result, matches_anything });
                self.tails.len() as u32 - 1
            })
        })
    }

    fn write_out(&mut self, line: &TableLine, list: &mut Vec<u32>) {
        for (inputs, result) in line.bound_forms() {
            let mut inputs: Vec<u32> = inputs.into_iter().map(|set| self.number_of(set)).collect();
            let TableSymmetry::Orders(orders) = &*line.symmetry else {
                inputs[1..].sort_unstable();
                list.push(self.tail(inputs.iter().copied(), result));
                while permute(&mut inputs[1..]) {
                    list.push(self.tail(inputs.iter().copied(), result));
                }
                continue;
            };
            for order in orders {
                list.push(
                    self.tail([inputs[0]].into_iter().chain(order.iter().map(|place| inputs[1 + place])), result),
                );
            }
        }
    }

    /// `None` if it is too large.
    pub fn diagram(lines: &[TableLine], inputs: Vec<Point>, states: u16) -> Option<Diagram> {
        let every_state = || (0..states).map(|state| state as u8);
        let tails = every_state().map(|result| Tail { first: 0, rest: 0, result, matches_anything: true }).collect();
        let mut all =
            Self { sets: Vec::new(), set_numbers: FxHashMap::default(), tails, tail_numbers: FxHashMap::default() };
        let anything = all.number_of(States::of(every_state()));
        let mut list = Vec::new();
        for line in lines {
            all.write_out(line, &mut list);
        }
        // A cell that nothing matches stays as it is.
        for state in every_state() {
            let middle = all.number_of(States::of([state]));
            list.push(all.tail([middle].into_iter().chain(vec![anything; inputs.len() - 1]), state));
        }
        Diagram::of(&all, list, inputs, states)
    }
}

impl Fold for Transitions {
    /// Tails, the first of which to match wins.
    type Kept = Vec<u32>;

    fn take(&self, kept: &Vec<u32>, _input: usize, state: u8) -> Vec<u32> {
        let tail = |number: u32| self.tails[number as usize];
        let (mut left, mut seen) = (Vec::new(), FxHashSet::default());
        for Tail { first, rest, result, .. } in kept.iter().map(|number| tail(*number)) {
            if self.sets[first as usize].has(state) && tail(rest).matches_anything {
                // Nothing after it is reached, and those just before it with its result change nothing.
                left.truncate(left.iter().rposition(|other| tail(*other).result != result).map_or(0, |last| last + 1));
                left.push(rest);
                break;
            }
            if self.sets[first as usize].has(state) && seen.insert(rest) {
                left.push(rest);
            }
        }
        left.chunk_by_mut(|a, b| tail(*a).result == tail(*b).result).for_each(<[u32]>::sort_unstable);
        left
    }

    fn result(&self, kept: &Vec<u32>) -> u8 {
        self.tails[kept[0] as usize].result
    }

    fn size(kept: &Vec<u32>) -> usize {
        kept.len()
    }
}
