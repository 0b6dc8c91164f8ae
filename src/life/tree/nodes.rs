//! The nodes of a tree, each stored once.

use crate::life::{Point, Rect};

/// A node's number. Its level, the logarithm of its side, is known from where it is used.
pub type Id = u32;

/// The empty node, of any level.
pub const EMPTY: Id = 0;

pub const LEAF_LEVEL: u32 = 4;
pub const LEAF_SIDE: usize = 1 << LEAF_LEVEL;

/// One bit plane of a leaf, the leftmost cell in bit 0.
pub type Rows = [u16; LEAF_SIDE];

/// Set in the number of a leaf, so that no branch can be taken for one of another level.
const LEAF: Id = 1 << 31;
const UNKNOWN: Id = Id::MAX;

/// The level of a root that holds every position there can be.
const HIGHEST_LEVEL: u32 = 65;

#[derive(Clone, Copy)]
struct Branch {
    /// North-west, north-east, south-west and south-east.
    quarters: [Id; 4],
    /// HashLife's cached future of this node, or `UNKNOWN`.
    result: Id,
}

/// An open-addressed table. A slot is a hash and a number, so that a search reads no node but the one that it finds.
#[derive(Clone)]
struct Index {
    slots: Vec<u64>,
    count: usize,
}

impl Index {
    fn with_room(count: usize) -> Self {
        Self { slots: vec![0; (2 * count).max(256).next_power_of_two()], count: 0 }
    }

    #[inline(always)]
    fn home(&self, hash: u32) -> usize {
        ((u64::from(hash) * self.slots.len() as u64) >> 32) as usize
    }

    /// The number that `is_it`, or else the free slot where it belongs.
    #[inline(always)]
    fn find(&self, hash: u32, is_it: impl Fn(Id) -> bool) -> Result<Id, usize> {
        let mut at = self.home(hash);
        loop {
            let slot = self.slots[at];
            if slot == 0 {
                return Err(at);
            }
            if (slot >> 32) as u32 == hash && is_it(slot as Id) {
                return Ok(slot as Id);
            }
            at = (at + 1) & (self.slots.len() - 1);
        }
    }

    #[inline(always)]
    fn put(&mut self, at: usize, hash: u32, id: Id) {
        self.slots[at] = u64::from(hash) << 32 | u64::from(id);
        self.count += 1;
        if 4 * self.count > 3 * self.slots.len() {
            self.grow();
        }
    }

    #[cold]
    fn grow(&mut self) {
        let doubled = vec![0; 2 * self.slots.len()];
        for slot in std::mem::replace(&mut self.slots, doubled).into_iter().filter(|slot| *slot != 0) {
            if let Err(at) = self.find((slot >> 32) as u32, |_| false) {
                self.slots[at] = slot;
            }
        }
    }

    fn insert(&mut self, hash: u32, id: Id) {
        if let Err(at) = self.find(hash, |_| false) {
            self.put(at, hash, id);
        }
    }
}

#[inline(always)]
fn mix(first: u64, second: u64) -> u64 {
    let product = u128::from(first ^ 0x9e37_79b9_7f4a_7c15) * u128::from(second ^ 0xd1b5_4a32_d192_ed03);
    product as u64 ^ (product >> 64) as u64
}

#[inline(always)]
fn branch_hash(quarters: [Id; 4]) -> u32 {
    let [north, south] = bytemuck::cast(quarters);
    mix(north, south) as u32
}

#[inline(always)]
fn leaf_hash(planes: &[Rows]) -> u32 {
    let mut hash = 0;
    for plane in planes {
        let [a, b, c, d]: [u64; 4] = bytemuck::cast(*plane);
        hash = mix(mix(a ^ hash, b), mix(d, c));
    }
    hash as u32
}

/// The store of a tree's nodes. Equal squares are stored once, so two nodes of one level are equal only if their
/// numbers are. A number stays valid until [`Self::collect`].
#[derive(Clone)]
pub struct Nodes {
    planes: usize,
    /// A branch always comes after its quarters. Index 0 is the empty node, here and in `leaves`.
    branches: Vec<Branch>,
    leaves: Vec<Rows>,
    branch_index: Index,
    leaf_index: Index,
}

/// The new number of each node after a garbage collection.
pub struct Renumbering {
    branches: Vec<Id>,
    leaves: Vec<Id>,
}

impl Renumbering {
    fn slot(&mut self, id: Id) -> &mut Id {
        if id & LEAF == 0 { &mut self.branches[id as usize] } else { &mut self.leaves[(id ^ LEAF) as usize] }
    }

    /// `None` if it is gone.
    pub fn get(&self, id: Id) -> Option<Id> {
        let new = if id & LEAF == 0 { self.branches.get(id as usize) } else { self.leaves.get((id ^ LEAF) as usize) };
        new.copied().filter(|new| *new != UNKNOWN)
    }
}

impl Nodes {
    pub fn new(planes: usize) -> Self {
        Self {
            planes,
            branches: vec![Branch { quarters: [EMPTY; 4], result: EMPTY }],
            leaves: vec![Rows::default(); planes],
            branch_index: Index::with_room(0),
            leaf_index: Index::with_room(0),
        }
    }

    pub fn planes(&self) -> usize {
        self.planes
    }

    pub fn bytes(&self) -> usize {
        let slots = self.branch_index.slots.len() + self.leaf_index.slots.len();
        size_of_val(&self.branches[..]) + size_of_val(&self.leaves[..]) + slots * size_of::<u64>()
    }

    #[inline(always)]
    pub fn quarters(&self, branch: Id) -> [Id; 4] {
        self.branches[branch as usize].quarters
    }

    #[inline(always)]
    pub fn rows(&self, leaf: Id) -> &[Rows] {
        &self.leaves[(leaf & !LEAF) as usize * self.planes..][..self.planes]
    }

    /// The cells of a leaf that are not dead.
    pub fn occupied(&self, leaf: Id) -> Rows {
        self.rows(leaf).iter().fold(Rows::default(), |any, plane| std::array::from_fn(|row| any[row] | plane[row]))
    }

    #[inline(always)]
    pub fn result(&self, branch: Id) -> Option<Id> {
        Some(self.branches[branch as usize].result).filter(|result| *result != UNKNOWN)
    }

    #[inline(always)]
    pub fn set_result(&mut self, branch: Id, result: Id) {
        self.branches[branch as usize].result = result;
    }

    #[inline(always)]
    pub fn branch(&mut self, quarters: [Id; 4]) -> Id {
        self.branches([quarters])[0]
    }

    /// Finds or adds several branches at once, so that their cache misses overlap.
    #[inline(always)]
    pub fn branches<const COUNT: usize>(&mut self, all: [[Id; 4]; COUNT]) -> [Id; COUNT] {
        let hashes = all.map(branch_hash);
        if COUNT > 1 {
            let slots = hashes.iter().map(|hash| self.branch_index.slots[self.branch_index.home(*hash)]);
            std::hint::black_box(slots.fold(0, |any, slot| any | slot));
        }
        let mut ids = [EMPTY; COUNT];
        for index in 0..COUNT {
            let (quarters, hash) = (all[index], hashes[index]);
            if quarters == [EMPTY; 4] {
                continue;
            }
            ids[index] = match self.branch_index.find(hash, |id| self.quarters(id) == quarters) {
                Ok(id) => id,
                Err(at) => {
                    let id = self.branches.len() as Id;
                    self.branches.push(Branch { quarters, result: UNKNOWN });
                    self.branch_index.put(at, hash, id);
                    id
                }
            };
        }
        ids
    }

    #[inline(always)]
    pub fn leaf(&mut self, planes: &[Rows]) -> Id {
        if planes.iter().all(|plane| *plane == Rows::default()) {
            return EMPTY;
        }
        let hash = leaf_hash(planes);
        let is_it = |id: Id| self.rows(id).iter().zip(planes).all(|(stored, given)| stored == given);
        self.leaf_index.find(hash, is_it).unwrap_or_else(|at| {
            let id = LEAF | (self.leaf_index.count + 1) as Id;
            self.leaves.extend_from_slice(planes);
            self.leaf_index.put(at, hash, id);
            id
        })
    }

    /// Marks all that `roots` lead to with 0. Also returns the bytes of those.
    fn reached(&self, roots: &[Id], follows_results: bool) -> (Renumbering, usize) {
        let mut marks = Renumbering {
            branches: vec![UNKNOWN; self.branches.len()],
            leaves: vec![UNKNOWN; self.leaves.len() / self.planes],
        };
        let mut waiting = [roots, &[EMPTY, LEAF]].concat();
        let mut bytes = 0;
        while let Some(id) = waiting.pop() {
            if std::mem::take(marks.slot(id)) == 0 {
                continue;
            }
            bytes += 2 * size_of::<u64>();
            if id & LEAF == 0 {
                bytes += size_of::<Branch>();
                waiting.extend(self.quarters(id));
                if follows_results {
                    waiting.extend(self.result(id));
                }
            } else {
                bytes += self.planes * size_of::<Rows>();
            }
        }
        (marks, bytes)
    }

    /// Drops every node but those under `roots` and, if all that takes no more than `room`, their results.
    pub fn collect(&mut self, roots: &[Id], room: usize) -> Renumbering {
        self.branch_index = Index::with_room(0);
        self.leaf_index = Index::with_room(0);
        let with_results = Some(self.reached(roots, true)).filter(|(_, bytes)| *bytes <= room);
        let (mut new, _) = with_results.unwrap_or_else(|| self.reached(roots, false));
        for (ids, flag) in [(&mut new.branches, 0), (&mut new.leaves, LEAF)] {
            for (number, id) in (0..).zip(ids.iter_mut().filter(|id| **id != UNKNOWN)) {
                *id = flag | number;
            }
        }

        let mut old = 0;
        self.leaves.retain(|_| {
            old += 1;
            new.leaves[(old - 1) / self.planes] != UNKNOWN
        });
        let mut numbers = new.branches.iter();
        self.branches.retain_mut(|branch| {
            let is_kept = numbers.next() != Some(&UNKNOWN);
            if is_kept {
                branch.quarters = branch.quarters.map(|id| new.get(id).unwrap_or(EMPTY));
                branch.result = new.get(branch.result).unwrap_or(UNKNOWN);
            }
            is_kept
        });

        self.branches.shrink_to_fit();
        self.leaves.shrink_to_fit();

        self.branch_index = Index::with_room(self.branches.len());
        for (id, branch) in (0..).zip(&self.branches).skip(1) {
            self.branch_index.insert(branch_hash(branch.quarters), id);
        }
        self.leaf_index = Index::with_room(self.leaves.len() / self.planes);
        for (id, planes) in (LEAF..).zip(self.leaves.chunks(self.planes)).skip(1) {
            self.leaf_index.insert(leaf_hash(planes), id);
        }
        new
    }

    /// The middle quarter of a branch whose quarters are of this level.
    pub fn middle(&mut self, [nw, ne, sw, se]: [Id; 4], level: u32) -> Id {
        if level > LEAF_LEVEL {
            return self.branch([
                self.quarters(nw)[3],
                self.quarters(ne)[2],
                self.quarters(sw)[1],
                self.quarters(se)[0],
            ]);
        }
        let mut planes = [Rows::default(); 8];
        for (plane, rows) in planes[..self.planes].iter_mut().enumerate() {
            let [nw, ne, sw, se] = [nw, ne, sw, se].map(|leaf| self.rows(leaf)[plane]);
            for row in 0..8 {
                rows[row] = nw[row + 8] >> 8 | ne[row + 8] << 8;
                rows[row + 8] = sw[row] >> 8 | se[row] << 8;
            }
        }
        self.leaf(&planes[..self.planes])
    }
}

/// A node with its level and the position of its top left cell. Positions are `i128`, since a root can be wider than
/// 2⁶⁴.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Square {
    pub id: Id,
    pub level: u32,
    pub corner: [i128; 2],
}

impl Square {
    /// Where Golly has a root: its middle is the top left corner of cell (0, 1).
    pub fn root(id: Id, level: u32) -> Self {
        let half = 1 << (level - 1);
        Self { id, level, corner: [-half, 1 - half] }
    }

    pub fn quarters(self, nodes: &Nodes) -> [Self; 4] {
        let (ids, level) = (nodes.quarters(self.id), self.level - 1);
        let [x, y] = self.corner;
        [0, 1, 2, 3].map(|index| Self {
            id: ids[index as usize],
            level,
            corner: [x + ((index & 1) << level), y + ((index >> 1) << level)],
        })
    }

    /// The top left cell. Only for a square that holds a live cell, whose position therefore fits an `i64`.
    pub fn point(self) -> Point {
        Point::new(self.corner[0] as i64, self.corner[1] as i64)
    }

    /// The part of it in `area`, from its own corner: the left, top, right and bottom.
    pub fn part_in(self, area: Rect) -> Option<[i128; 4]> {
        let within = |edge: i64, axis: usize| (i128::from(edge) - self.corner[axis]).clamp(0, 1 << self.level);
        let part = [within(area.x, 0), within(area.y, 1), within(area.right(), 0), within(area.bottom(), 1)];
        (part[0] < part[2] && part[1] < part[3]).then_some(part)
    }
}

/// A pattern as a quadtree: a root, and the store that holds its nodes.
#[derive(Clone)]
pub struct Tree {
    pub nodes: Nodes,
    pub root: Square,
}

impl std::fmt::Debug for Tree {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.root.fmt(f)
    }
}

impl Nodes {
    /// The same cells under a root of the next level.
    pub fn widened(&mut self, root: Square) -> Square {
        let [nw, ne, sw, se] = self.quarters(root.id);
        let ring = [
            [EMPTY, EMPTY, EMPTY, nw],
            [EMPTY, EMPTY, ne, EMPTY],
            [EMPTY, sw, EMPTY, EMPTY],
            [se, EMPTY, EMPTY, EMPTY],
        ];
        let quarters = self.branches(ring);
        Square::root(self.branch(quarters), root.level + 1)
    }

    pub fn widened_to(&mut self, mut root: Square, level: u32) -> Square {
        while root.level < level {
            root = self.widened(root);
        }
        root
    }

    /// The same cells under the least root that holds them.
    pub fn narrowed(&mut self, mut root: Square) -> Square {
        while root.level > LEAF_LEVEL + 1 {
            let quarters = self.quarters(root.id);
            let has_margin = |(index, quarter): (usize, &Id)| {
                self.quarters(*quarter).iter().enumerate().all(|(inner, id)| inner == 3 - index || *id == EMPTY)
            };
            if !quarters.iter().enumerate().all(has_margin) {
                break;
            }
            root = Square::root(self.middle(quarters, root.level - 1), root.level - 1);
        }
        root
    }
}

impl Tree {
    pub const HIGHEST_LEVEL: u32 = HIGHEST_LEVEL;

    pub fn empty(planes: usize) -> Self {
        Self { nodes: Nodes::new(planes), root: Square::root(EMPTY, LEAF_LEVEL + 1) }
    }
}
