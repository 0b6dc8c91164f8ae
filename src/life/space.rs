//! Three-dimensional grids, called spaces. z grows upwards.
//!
//! A space's layers are laid one below another on the plane, and that layout is called its sheet. So its cells are
//! stored, edited and undone by the same code as two-dimensional ones.

use std::fmt;
use std::str::FromStr;

use super::{Cells, Point, Rect, Size};

pub const LONGEST_EDGE: u32 = 2048;

/// The rows of the sheet from one layer to the next. There is room for a flat pattern that is centred on the origin.
const PITCH: i64 = 2 * LONGEST_EDGE as i64;

/// Where a cell of a space lies on the sheet.
pub fn on_sheet([x, y, z]: [i64; 3]) -> Point {
    Point::new(x, y + z * PITCH)
}

/// The cell of a space that a point of the sheet stands for.
pub fn in_space(point: Point) -> [i64; 3] {
    let z = (point.y + PITCH / 2).div_euclid(PITCH);
    [point.x, point.y - z * PITCH, z]
}

/// A box of cells in a space. It covers `first..end` on each axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cuboid {
    pub first: [i64; 3],
    pub end: [i64; 3],
}

impl Cuboid {
    pub fn of_cell(cell: [i64; 3]) -> Self {
        Self { first: cell, end: cell.map(|at| at + 1) }
    }

    pub fn around(cells: &Cells) -> Option<Self> {
        cells.iter().map(|(cell, _)| Self::of_cell(in_space(cell))).reduce(Self::union)
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            first: [0, 1, 2].map(|axis| self.first[axis].min(other.first[axis])),
            end: [0, 1, 2].map(|axis| self.end[axis].max(other.end[axis])),
        }
    }

    pub fn sides(self) -> [i64; 3] {
        [0, 1, 2].map(|axis| self.end[axis] - self.first[axis])
    }

    /// The part of the sheet that holds it.
    pub fn sheet(self) -> Rect {
        Rect::spanning(on_sheet(self.first), on_sheet(self.end.map(|end| end - 1)))
    }
}

/// A three-dimensional grid, whose first cell is at 0, 0, 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Space {
    pub sides: [u32; 3],
    pub wraps: bool,
}

impl Space {
    pub fn new(sides: [u32; 3], wraps: bool) -> Result<Self, String> {
        let space = Self { sides, wraps };
        if sides.iter().all(|side| (1..=LONGEST_EDGE).contains(side)) {
            return Ok(space);
        }
        Err(format!("a {space} grid does not fit: in three dimensions a side is from 1 to {LONGEST_EDGE}"))
    }

    pub fn whole(self) -> Cuboid {
        Cuboid { first: [0; 3], end: self.sides.map(i64::from) }
    }

    pub fn layer(self, z: u32) -> Rect {
        Size::new(self.sides[0], self.sides[1]).at(on_sheet([0, 0, z.into()]))
    }

    /// Every cell, with x changing fastest.
    pub fn places(self) -> impl Iterator<Item = [i64; 3]> {
        let [width, height, depth] = self.sides.map(i64::from);
        (0..width * height * depth).map(move |index| [index % width, index / width % height, index / width / height])
    }

    pub fn volume(self) -> u64 {
        self.sides.into_iter().map(u64::from).product()
    }

    pub fn size(self) -> GridSize {
        GridSize { layer: self.layer(0).size(), depth: Some(self.sides[2]) }
    }

    /// Moves `cells` to the middle of the space. Fails if they do not fit.
    pub fn centred(self, cells: &Cells) -> Result<Cells, String> {
        let own = Cuboid::around(cells).unwrap_or_default();
        let spare = [0, 1, 2].map(|axis| i64::from(self.sides[axis]) - own.sides()[axis]);
        if spare.iter().any(|spare| *spare < 0) {
            let [width, height, depth] = own.sides();
            return Err(format!("the {width}x{height}x{depth} pattern does not fit a {self} grid"));
        }
        Ok(cells.moved(on_sheet([0, 1, 2].map(|axis| spare[axis] / 2 - own.first[axis]))))
    }
}

impl fmt::Display for Space {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.size().fmt(f)
    }
}

/// A size as people give it, in two dimensions or three.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GridSize {
    pub layer: Size,
    pub depth: Option<u32>,
}

impl GridSize {
    /// The three sides. A square size with no depth means a cube.
    pub fn in_three_dimensions(self) -> Result<[u32; 3], String> {
        let Size { width, height } = self.layer;
        let depth = self.depth.or((width == height).then_some(width));
        let depth = depth.ok_or(format!("a three-dimensional rule needs a size of N or WxHxD, and not {self}"))?;
        Ok([width, height, depth])
    }
}

impl From<Size> for GridSize {
    fn from(layer: Size) -> Self {
        Self { layer, depth: None }
    }
}

impl FromStr for GridSize {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let [width, height, depth] = text.split(['x', 'X', '×']).collect::<Vec<_>>()[..] else {
            return text.parse::<Size>().map(Self::from);
        };
        let side = |part: &str| {
            let side = part.trim().parse::<u32>().ok().filter(|side| *side > 0);
            side.ok_or(format!("size \"{text}\" is not three whole numbers from 1 up, such as 256x256x64"))
        };
        Ok(Self { layer: Size::new(side(width)?, side(height)?), depth: Some(side(depth)?) })
    }
}

impl fmt::Display for GridSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.layer.fmt(f)?;
        self.depth.map_or(Ok(()), |depth| write!(f, "x{depth}"))
    }
}
