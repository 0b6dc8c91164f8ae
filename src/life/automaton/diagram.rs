//! A rule as a decision diagram: one look-up for each cell of the neighbourhood, the last of which gives the result.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::life::{Neighbourhood, Point, Rect, TruthTable};

/// The most 32-bit words that a diagram may take, together with the tables that are used to build it.
const MOST_MEMORY: usize = 16 << 20;

/// About a second's work.
const MOST_WORK: usize = 400_000_000;

/// A rule as a decision diagram. To find a cell's next state, start at the root and follow one branch for each of
/// `inputs`, chosen by that cell's state. The last branch holds the result.
///
/// Every path has the same length, and every result is below `states`.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagram {
    /// The offsets of the cells, in the order in which they are looked at.
    pub inputs: Vec<Point>,
    pub states: u16,
    /// The nodes, one after another. A node has one entry for each state, and is named by the index of its first entry.
    /// Entry 0 is not part of a node: it names the root.
    pub entries: Vec<u32>,
}

/// A rule that reads its neighbourhood one cell at a time, from which a [`Diagram`] can be built.
pub trait Fold {
    /// What the rule remembers of the cells read so far. The fewer values it has, the sooner the diagram is built.
    type Kept: Clone + Eq + Hash;

    fn take(&self, kept: &Self::Kept, input: usize, state: u8) -> Self::Kept;

    fn result(&self, kept: &Self::Kept) -> u8;

    /// The memory that `kept` takes, in 32-bit words.
    fn size(_kept: &Self::Kept) -> usize {
        1
    }
}

struct Builder<'a, F: Fold> {
    fold: &'a F,
    diagram: Diagram,
    /// For each input, the node that was built for each remembered value.
    seen: Vec<FxHashMap<F::Kept, u32>>,
    nodes: FxHashMap<Vec<u32>, u32>,
    memory: usize,
    work: usize,
}

impl<F: Fold> Builder<'_, F> {
    fn node(&mut self, input: usize, kept: F::Kept) -> Option<u32> {
        let Some(seen) = self.seen.get(input) else { return Some(self.fold.result(&kept).into()) };
        if let Some(node) = seen.get(&kept) {
            return Some(*node);
        }
        let states = usize::from(self.diagram.states);
        self.memory += F::size(&kept) + 8;
        self.work += states * (F::size(&kept) + 8);
        if self.memory + 2 * self.diagram.entries.len() > MOST_MEMORY || self.work > MOST_WORK {
            return None;
        }
        let child = |state: usize| self.node(input + 1, self.fold.take(&kept, input, state as u8));
        let children: Vec<u32> = (0..states).map(child).collect::<Option<_>>()?;
        let entries = &mut self.diagram.entries;
        let node = *self.nodes.entry(children).or_insert_with_key(|children| {
            entries.extend(children);
            (entries.len() - states) as u32
        });
        self.seen[input].insert(kept, node);
        Some(node)
    }
}

/// A Life-like or Generations rule. It remembers the live cells so far as bits of a block, and the middle cell's state.
struct Ageing<'a> {
    table: &'a TruthTable,
    inputs: &'a [Point],
    states: u16,
}

impl Fold for Ageing<'_> {
    type Kept = (usize, u8);

    fn take(&self, &(block, middle): &Self::Kept, input: usize, state: u8) -> Self::Kept {
        let middle = if input == 0 { state } else { middle };
        (if state == 1 && middle < 2 { block | TruthTable::bit(self.inputs[input]) } else { block }, middle)
    }

    fn result(&self, &(block, middle): &Self::Kept) -> u8 {
        match middle {
            0 | 1 if self.table.get(block) => 1,
            0 => 0,
            state => ((u16::from(state) + 1) % self.states) as u8,
        }
    }
}

impl Diagram {
    /// Builds the diagram of `fold`. `None` if that would take too much time or memory.
    pub fn of<F: Fold>(fold: &F, start: F::Kept, inputs: Vec<Point>, states: u16) -> Option<Self> {
        let seen = vec![FxHashMap::default(); inputs.len()];
        let diagram = Self { inputs, states, entries: vec![0] };
        let mut builder = Builder { fold, diagram, seen, nodes: FxHashMap::default(), memory: 0, work: 0 };
        builder.diagram.entries[0] = builder.node(0, start)?;
        Some(builder.diagram)
    }

    /// The middle, and then its neighbours in reading order.
    pub fn inputs_of(neighbourhood: Neighbourhood) -> Vec<Point> {
        let around = Rect::new(-1, -1, 3, 3).points().filter(|at| neighbourhood.mask() & TruthTable::bit(*at) != 0);
        [Point::default()].into_iter().chain(around).collect()
    }

    pub fn of_table(table: &TruthTable, neighbourhood: Neighbourhood, states: u16) -> Self {
        let inputs = Self::inputs_of(neighbourhood);
        Self::of(&Ageing { table, inputs: &inputs, states }, (0, 0), inputs.clone(), states).expect("it is small")
    }

    pub fn root(&self) -> u32 {
        self.entries[0]
    }

    #[inline(always)]
    pub fn child(&self, node: u32, state: u8) -> u32 {
        self.entries[node as usize + usize::from(state)]
    }

    pub fn next(&self, state_at: impl Fn(Point) -> u8) -> u8 {
        self.inputs.iter().fold(self.root(), |node, offset| self.child(node, state_at(*offset))) as u8
    }

    /// For each input, a class number for each state. Two states share a class if the rule never tells them apart at
    /// that input.
    pub fn classes(&self) -> Vec<Vec<usize>> {
        let mut nodes = vec![self.root()];
        let classes_of_next = |_| {
            let column = |state: u16| nodes.iter().map(|node| self.child(*node, state as u8)).collect::<Vec<u32>>();
            let columns: Vec<Vec<u32>> = (0..self.states).map(column).collect();
            nodes = columns.concat();
            nodes.sort_unstable();
            nodes.dedup();
            columns.iter().map(|own| columns.iter().position(|other| other == own).unwrap_or(0)).collect()
        };
        self.inputs.iter().map(classes_of_next).collect()
    }

    pub fn stays_empty(&self) -> bool {
        self.next(|_| 0) == 0
    }
}
