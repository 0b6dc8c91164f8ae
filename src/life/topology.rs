//! How a world's cells are joined up, and so what a position or a rectangle stands for.

use super::{BoundedGrid, Edges, Glue, Point, Rect, Size, Space};

/// A tube is held as a strip that reaches this far each way. No pattern on a grid could travel so far.
const ENDLESS: i64 = 1 << 40;

/// A world's grid and how its sides are joined. Each rectangle is the whole grid, in the world's coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topology {
    Torus(Rect),
    /// Everything outside is dead for ever.
    Walls(Rect),
    Plane,
    /// A shifted or twisted grid. Only stepping follows the glue: editing and viewing treat the sides as walls.
    Glued(Rect, Glue),
    Tube {
        strip: Rect,
        wraps: bool,
    },
    /// A three-dimensional grid. Editing treats it as a sheet of layers with walls.
    Space(Space),
}

/// One part of a rectangle that may cross the seams of a torus. `area` is where that part lies on the grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece {
    pub area: Rect,
    /// Carries the piece back to its place in the rectangle.
    pub shift: Point,
}

fn stretched(area: Rect, is_wide: bool) -> Rect {
    if is_wide {
        Rect { x: -ENDLESS, width: 2 * ENDLESS, ..area }
    } else {
        Rect { y: -ENDLESS, height: 2 * ENDLESS, ..area }
    }
}

impl Topology {
    /// `grid` is ignored for open edges.
    pub fn new(edges: Edges, grid: Rect) -> Self {
        match edges {
            Edges::Wrap => Self::Torus(grid),
            Edges::Dead => Self::Walls(grid),
            Edges::Open => Self::Plane,
            Edges::Glued(glue) => Self::Glued(grid, glue),
            Edges::Tube { is_wide, wraps } => Self::Tube { strip: stretched(grid, is_wide), wraps },
        }
    }

    pub fn edges(self) -> Edges {
        match self {
            Self::Torus(_) => Edges::Wrap,
            Self::Walls(_) => Edges::Dead,
            Self::Space(Space { wraps: true, .. }) => Edges::Wrap,
            Self::Space(_) => Edges::Dead,
            Self::Plane => Edges::Open,
            Self::Glued(_, glue) => Edges::Glued(glue),
            Self::Tube { strip, wraps } => Edges::Tube { is_wide: strip.width > strip.height, wraps },
        }
    }

    /// The whole grid. `None` for the plane and for a tube, which are endless.
    pub fn grid(self) -> Option<Rect> {
        match self {
            Self::Torus(grid) | Self::Walls(grid) | Self::Glued(grid, _) => Some(grid),
            Self::Space(space) => Some(space.whole().sheet()),
            Self::Plane | Self::Tube { .. } => None,
        }
    }

    pub fn space(self) -> Option<Space> {
        if let Self::Space(space) = self { Some(space) } else { None }
    }

    pub fn cell_count(self) -> Option<u64> {
        self.space().map(Space::volume).or(self.grid().map(Rect::area))
    }

    pub fn torus(self) -> Option<Rect> {
        match self {
            Self::Torus(grid) | Self::Tube { strip: grid, wraps: true } => Some(grid),
            _ => None,
        }
    }

    pub fn walls(self) -> Option<Rect> {
        match self {
            Self::Walls(grid) | Self::Glued(grid, _) | Self::Tube { strip: grid, wraps: false } => Some(grid),
            Self::Space(_) => self.grid(),
            _ => None,
        }
    }

    /// The grid, or a tube's strip.
    pub fn limits(self) -> Option<Rect> {
        self.torus().or(self.walls())
    }

    /// On a tube, `area` made as thick as the tube.
    pub fn across_tube(self, area: Rect) -> Rect {
        match self {
            Self::Tube { strip, .. } if strip.width > strip.height => Rect { y: strip.y, height: strip.height, ..area },
            Self::Tube { strip, .. } => Rect { x: strip.x, width: strip.width, ..area },
            _ => area,
        }
    }

    /// Where cells can go without leaving a grid at `extent`: across a tube, anywhere.
    pub fn room_in(self, extent: Rect) -> Rect {
        if let Edges::Tube { is_wide, .. } = self.edges() { stretched(extent, !is_wide) } else { extent }
    }

    /// The grid as a rule's suffix would give it. `None` for the plane and for a space.
    pub fn bounds(self) -> Option<BoundedGrid> {
        let size: Size = self.grid().unwrap_or(self.across_tube(Rect::default())).size();
        (!matches!(self, Self::Plane | Self::Space(_))).then_some(BoundedGrid { edges: self.edges(), size })
    }

    /// The move that centres a finite grid on the origin, where a file has it.
    pub fn centring(self) -> Point {
        match self.limits() {
            Some(limits) if self.space().is_none() => -limits.middle(),
            _ => Point::default(),
        }
    }

    /// The cells that `area` stands for, each once.
    pub fn pieces(self, area: Rect) -> Vec<Piece> {
        let in_place = |area: Rect| Piece { area, shift: Point::default() };
        match (self.torus(), self.walls()) {
            (Some(grid), _) => grid.wrapped_pieces(area).map(|(area, shift)| Piece { area, shift }).collect(),
            (_, Some(grid)) => grid.intersection(area).map(in_place).into_iter().collect(),
            _ => vec![in_place(area)],
        }
    }

    /// Whether each position in `area` is a cell, and no two are the same one.
    pub fn holds(self, area: Rect) -> bool {
        self.torus().is_none_or(|grid| area.width <= grid.width && area.height <= grid.height)
            && self.walls().is_none_or(|grid| grid.encloses(area))
    }

    /// Where [`Self::pieces`] of `area` puts the cell at `point`: a torus smaller than `area` is there only once.
    pub fn first_copy(self, point: Point, area: Rect) -> Point {
        self.torus().map_or(point, |grid| grid.size().at(area.corner()).wrap(point))
    }

    /// The copy of `place` that is nearest to `centre`.
    pub fn nearest_copy(self, place: [f64; 2], centre: [f64; 2]) -> [f64; 2] {
        let Some(grid) = self.torus() else { return place };
        let periods = [grid.width as f64, grid.height as f64];
        [0, 1].map(|axis| place[axis] - ((place[axis] - centre[axis]) / periods[axis]).round() * periods[axis])
    }

    /// The one copy of a finite grid that a view of `centre` shows.
    pub fn shown_around(self, centre: [f64; 2]) -> Option<Rect> {
        let [x, y] = centre.map(|position| position.round() as i64);
        self.torus().map(|grid| grid.moved(Point::new(x, y) - grid.middle())).or(self.walls())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pieces_of_a_rectangle_that_is_held_cover_it_once() {
        let grid = Rect::new(-3, -2, 7, 5);
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let area = Rect::new(random.i64(-12..12), random.i64(-9..9), random.i64(1..10), random.i64(1..8));
            for topology in Edges::PLAIN.map(|edges| Topology::new(edges, grid)) {
                let pieces = topology.pieces(area);
                let covered: u64 = pieces.iter().map(|piece| piece.area.area()).sum();
                assert_eq!(topology.holds(area), covered == area.area(), "{topology:?} {area:?}");
                assert!(pieces.iter().all(|piece| area.encloses(piece.area.moved(piece.shift))));
                assert!(pieces.iter().all(|piece| topology.grid().is_none_or(|grid| grid.encloses(piece.area))));
            }
        }
    }
}
