//! The changes that can be made to a world, apart from running it.

use std::sync::Arc;

use crate::life::{Cells, Edges, EngineChoice, Rect, Rule, Soup};

/// One change to a world. It has the same effect on every engine.
#[derive(Clone)]
pub enum Edit {
    /// Gives each live cell of `mask` its state in `cells`. Wraps round a torus and stops at walls.
    Paint { cells: Arc<Cells>, mask: Arc<Cells> },
    /// An empty soup clears the cells.
    Fill(Rect, Soup),
    /// Keeps the cells, except dying ones when the new rule has fewer states.
    Rule(Rule),
    /// Keeps the cells and their coordinates. Leaving the open plane fixes a grid around them.
    Edges(Edges),
    /// Changes no cell.
    Engine(EngineChoice),
}

impl Edit {
    /// Puts live cells down, and leaves those between them as they are.
    pub fn stamp(cells: impl Into<Arc<Cells>>) -> Self {
        let cells = cells.into();
        Self::Paint { mask: cells.clone(), cells }
    }

    /// The cells that it may change, if it changes nothing else.
    pub fn area(&self) -> Option<Rect> {
        match self {
            Self::Paint { mask, .. } => mask.bounds(),
            Self::Fill(area, _) => Some(*area),
            Self::Rule(_) | Self::Edges(_) | Self::Engine(_) => None,
        }
    }
}
