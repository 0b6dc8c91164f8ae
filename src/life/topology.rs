//! How a world's cells are joined up, and so what a position or a rectangle stands for.

use super::{Bounds, Edges, Point, Rect};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topology {
    Torus(Rect),
    /// Everything outside is dead for ever.
    Walls(Rect),
    Plane,
}

/// A part of a rectangle, where it really lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece {
    pub area: Rect,
    /// Carries the piece back to its place in the rectangle.
    pub shift: Point,
}

impl Topology {
    /// The plane takes no notice of `grid`.
    pub fn new(edges: Edges, grid: Rect) -> Self {
        match edges {
            Edges::Wrap => Self::Torus(grid),
            Edges::Dead => Self::Walls(grid),
            Edges::Open => Self::Plane,
        }
    }

    pub fn edges(self) -> Edges {
        match self {
            Self::Torus(_) => Edges::Wrap,
            Self::Walls(_) => Edges::Dead,
            Self::Plane => Edges::Open,
        }
    }

    /// Every cell there is, unless there is no end to them.
    pub fn grid(self) -> Option<Rect> {
        match self {
            Self::Torus(grid) | Self::Walls(grid) => Some(grid),
            Self::Plane => None,
        }
    }

    pub fn torus(self) -> Option<Rect> {
        match self {
            Self::Torus(grid) => Some(grid),
            Self::Walls(_) | Self::Plane => None,
        }
    }

    pub fn walls(self) -> Option<Rect> {
        match self {
            Self::Walls(grid) => Some(grid),
            Self::Torus(_) | Self::Plane => None,
        }
    }

    /// As a rule's suffix gives it.
    pub fn bounds(self) -> Option<Bounds> {
        self.grid().map(|grid| Bounds { edges: self.edges(), size: grid.size() })
    }

    /// The move that centres a finite grid on the origin, where a file has it.
    pub fn centring(self) -> Point {
        self.grid().map_or(Point::default(), |grid| grid.size().centred().corner() - grid.corner())
    }

    /// The cells that `area` stands for, each once.
    pub fn pieces(self, area: Rect) -> Vec<Piece> {
        let in_place = |area: Rect| Piece { area, shift: Point::default() };
        match self {
            Self::Torus(grid) => grid.wrapped_pieces(area).map(|(area, shift)| Piece { area, shift }).collect(),
            Self::Walls(grid) => grid.intersection(area).map(in_place).into_iter().collect(),
            Self::Plane => vec![in_place(area)],
        }
    }

    /// Whether each position in `area` is a cell, and no two are the same one.
    pub fn holds(self, area: Rect) -> bool {
        match self {
            Self::Torus(grid) => area.width <= grid.width && area.height <= grid.height,
            Self::Walls(grid) => grid.encloses(area),
            Self::Plane => true,
        }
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
        match self {
            Self::Torus(grid) => Some(grid.size().centred().moved(Point::new(x, y))),
            Self::Walls(_) | Self::Plane => self.grid(),
        }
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
            for topology in Edges::ALL.map(|edges| Topology::new(edges, grid)) {
                let pieces = topology.pieces(area);
                let covered: u64 = pieces.iter().map(|piece| piece.area.area()).sum();
                assert_eq!(topology.holds(area), covered == area.area(), "{topology:?} {area:?}");
                assert!(pieces.iter().all(|piece| area.encloses(piece.area.moved(piece.shift))));
                assert!(pieces.iter().all(|piece| topology.grid().is_none_or(|grid| grid.encloses(piece.area))));
            }
        }
    }
}
