//! Gosper's HashLife. The result of a square is its middle half, a quarter of its side in generations later.
//!
//! ```text
//!  a b c d     nine overlapping squares     their nine results      four more results
//!  e f g h     abef  bcfg  cdgh             p q r                   pqst  qrtu
//!  i j k l     efij  fgjk  ghkl      ->     s t u            ->
//!  m n o p     ijmn  jkno  klop             v w x                   stvw  tuwx
//! ```
//!
//! Work can stop at any point, for time or for memory. What was found stays with the nodes, so a fresh start is back
//! at that point after a few look-ups for each level.

use std::time::Instant;

use rustc_hash::FxHashMap;

use super::square::{MOST_GENERATIONS, SquareStepper};
use crate::life::Rule;
use crate::life::tree::{EMPTY, Id, LEAF_LEVEL, Operation, Populations, Rows, Square, Tree};

/// Squares that are worked out between two looks at the clock and the budget.
const LOOK_EVERY: u32 = 256;

/// A step's length: a power of two, or up to [`MOST_GENERATIONS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Leap {
    pub generations: u64,
    /// 1 if the rule alternates and the first generation is odd, which only a short leap can have.
    pub parity: u64,
}

impl Leap {
    /// With a node, the key of a result that is short of a whole one.
    fn key(self, id: Id) -> u64 {
        let code =
            if self.generations < MOST_GENERATIONS { 64 + self.generations } else { self.generations.ilog2().into() };
        (2 * code + self.parity) << 32 | u64::from(id)
    }
}

/// How a call of [`Universe::leap`] ended.
pub enum LeapResult {
    Done(Square),
    OutOfTime,
    /// The budget cannot hold the cells and the work on so long a leap.
    OutOfMemory,
}

/// Work has stopped, and is unwinding.
struct Stopped;

/// A tree of cells with the results that HashLife has found for its squares. Collecting garbage keeps it within `budget` bytes.
pub struct Universe {
    pub tree: Tree,
    pub populations: Populations,
    /// The cells that are about to change, if they have been looked for.
    pub moving: Option<Square>,
    pub budget: usize,
    stepper: SquareStepper,
    short_results: FxHashMap<u64, Id>,
    differences: FxHashMap<[Id; 2], Id>,
    /// What the stopped work had in hand.
    in_hand: Vec<Id>,
    deadline: Instant,
    until_look: u32,
}

/// Of a 3×3 array, row by row.
#[inline(always)]
fn four_corners([p, q, r, s, t, u, v, w, x]: [Id; 9]) -> [[Id; 4]; 4] {
    [[p, q, s, t], [q, r, t, u], [s, t, v, w], [t, u, w, x]]
}

impl Universe {
    pub fn new(tree: Tree, rule: &Rule, budget: usize) -> Self {
        Self {
            tree,
            populations: Populations::default(),
            moving: None,
            budget,
            stepper: SquareStepper::new(rule),
            short_results: FxHashMap::default(),
            differences: FxHashMap::default(),
            in_hand: Vec::new(),
            deadline: Instant::now(),
            until_look: 0,
        }
    }

    pub fn bytes(&self) -> usize {
        let tables = 16 * (self.short_results.capacity() + self.differences.capacity());
        self.tree.nodes.bytes() + self.populations.bytes() + tables
    }

    /// An index doubles at once, and a collection takes some room of its own.
    fn is_full(&self) -> bool {
        self.bytes() > self.budget / 4 * 3
    }

    #[inline(always)]
    fn look(&mut self) -> Result<(), Stopped> {
        if self.until_look == 0 {
            self.until_look = LOOK_EVERY;
            if self.is_full() || Instant::now() > self.deadline {
                return Err(Stopped);
            }
        }
        self.until_look -= 1;
        Ok(())
    }

    #[inline(always)]
    fn step_leaves(&mut self, id: Id, leap: Leap) -> Id {
        let nodes = &mut self.tree.nodes;
        let [nw, ne, sw, se] = nodes.quarters(id);
        let quarters = [nodes.rows(nw), nodes.rows(ne), nodes.rows(sw), nodes.rows(se)];
        if nodes.planes() == 1 {
            let mut result = [Rows::default()];
            self.stepper.step(quarters, leap.generations, leap.parity, &mut result);
            return nodes.leaf(&result);
        }
        let result = &mut [Rows::default(); 8][..nodes.planes()];
        self.stepper.step(quarters, leap.generations, leap.parity, result);
        nodes.leaf(result)
    }

    /// The quarters of the nine overlapping squares.
    #[inline(always)]
    fn nine(&self, id: Id) -> [[Id; 4]; 9] {
        let nodes = &self.tree.nodes;
        let [nw, ne, sw, se] = nodes.quarters(id);
        let ([a, b, e, f], [c, d, g, h]) = (nodes.quarters(nw), nodes.quarters(ne));
        let ([i, j, m, n], [k, l, o, p]) = (nodes.quarters(sw), nodes.quarters(se));
        [
            [a, b, e, f],
            [b, c, f, g],
            [c, d, g, h],
            [e, f, i, j],
            [f, g, j, k],
            [g, h, k, l],
            [i, j, m, n],
            [j, k, n, o],
            [k, l, o, p],
        ]
    }

    #[inline(always)]
    fn results<const COUNT: usize>(&mut self, ids: [Id; COUNT], level: u32) -> Result<[Id; COUNT], Stopped> {
        let mut results = [EMPTY; COUNT];
        for index in 0..COUNT {
            let known = self.tree.nodes.result(ids[index]);
            let Ok(result) = known.map_or_else(|| self.work_out(ids[index], level), Ok) else {
                self.in_hand.extend(ids.iter().chain(&results));
                return Err(Stopped);
            };
            results[index] = result;
        }
        Ok(results)
    }

    fn work_out(&mut self, id: Id, level: u32) -> Result<Id, Stopped> {
        let result = if level == LEAF_LEVEL + 1 {
            self.step_leaves(id, Leap { generations: MOST_GENERATIONS, parity: 0 })
        } else {
            self.look()?;
            let [nw, ne, sw, se] = self.tree.nodes.quarters(id);
            let all = self.nine(id);
            let [north, west, middle, east, south] = self.tree.nodes.branches([all[1], all[3], all[4], all[5], all[7]]);
            let nine = [nw, north, ne, west, middle, east, sw, south, se];
            let halfway = self.results(nine, level - 1)?;
            let four = self.tree.nodes.branches(four_corners(halfway));
            let quarters = self.results(four, level - 1).inspect_err(|_| self.in_hand.extend(nine))?;
            self.tree.nodes.branch(quarters)
        };
        self.tree.nodes.set_result(id, result);
        Ok(result)
    }

    /// The middle half of a square after a leap that may be shorter than its own.
    fn leapt(&mut self, id: Id, level: u32, leap: Leap) -> Result<Id, Stopped> {
        if id == EMPTY || u128::from(leap.generations) == 1 << (level - 2) {
            return self.results([id], level).map(|[result]| result);
        }
        if let Some(result) = self.short_results.get(&leap.key(id)) {
            return Ok(*result);
        }
        let result = if level == LEAF_LEVEL + 1 {
            self.step_leaves(id, leap)
        } else {
            self.look()?;
            let middles = self.nine(id).map(|quarters| self.tree.nodes.middle(quarters, level - 2));
            let four = self.tree.nodes.branches(four_corners(middles));
            let mut quarters = [EMPTY; 4];
            for index in 0..4 {
                let quarter = self.leapt(four[index], level - 1, leap);
                quarters[index] = quarter.inspect_err(|_| self.in_hand.extend(four.iter().chain(&quarters)))?;
            }
            self.tree.nodes.branch(quarters)
        };
        self.short_results.insert(leap.key(id), result);
        Ok(result)
    }

    /// Frees all that the cells and the work in hand do not need. Returns whether that left room to go on.
    pub fn collect(&mut self) -> bool {
        self.populations = Populations::default();
        self.differences = FxHashMap::default();
        let mut roots = std::mem::take(&mut self.in_hand);
        roots.extend([self.tree.root].iter().chain(&self.moving).map(|root| root.id));
        let new = self.tree.nodes.collect(&roots, self.budget / 4);
        for root in [&mut self.tree.root].into_iter().chain(&mut self.moving) {
            root.id = new.get(root.id).unwrap_or(EMPTY);
        }
        let renumbered =
            |(key, result): (u64, Id)| Some((key >> 32 << 32 | u64::from(new.get(key as Id)?), new.get(result)?));
        self.short_results = std::mem::take(&mut self.short_results).into_iter().filter_map(renumbered).collect();
        self.bytes() < self.budget / 8 * 5
    }

    /// Works towards the root after a leap, and leaves the present one as it is.
    pub fn leap(&mut self, leap: Leap, deadline: Instant) -> LeapResult {
        self.deadline = deadline;
        loop {
            if self.is_full() && !self.collect() {
                return LeapResult::OutOfMemory;
            }
            self.in_hand.clear();
            // More than a fresh start takes to get back to where it was.
            self.until_look = LOOK_EVERY;

            // The cells lie in the middle quarter, so that whatever they become lies in the middle half.
            let root = self.tree.nodes.narrowed(self.tree.root);
            let level = (root.level + 2).max(leap.generations.next_power_of_two().ilog2() + 3);
            let wide = self.tree.nodes.widened_to(root, level);
            if let Ok(result) = self.leapt(wide.id, level, leap) {
                return LeapResult::Done(self.tree.nodes.narrowed(Square::root(result, level - 1)));
            }
            self.in_hand.push(wide.id);
            if Instant::now() > deadline {
                return LeapResult::OutOfTime;
            }
        }
    }

    /// The cells that differ between the present root and `other`.
    pub fn difference(&mut self, other: Square) -> Square {
        self.tree.nodes.combined(Operation::Difference, [self.tree.root, other], &mut self.differences)
    }

    pub fn population(&mut self, square: Square) -> u128 {
        self.populations.of(&self.tree.nodes, square.id, square.level)
    }
}
