//! Cells as a quadtree in which equal squares are one node, so that a regular pattern of any size is small.

mod combine;
mod convert;
mod measure;
mod nodes;

pub use combine::Operation;
pub use measure::Populations;
pub use nodes::{EMPTY, Id, LEAF_LEVEL, LEAF_SIDE, Nodes, Rows, Square, Tree};
