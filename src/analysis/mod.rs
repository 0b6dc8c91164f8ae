//! What a world is made of, and what becomes of it.

mod census;
mod fate;
mod graph;
mod object;
#[cfg(test)]
mod tests;
mod trend;

pub use census::{Census, Tally, motion_at, object_at};
#[cfg(test)]
use fate::FateKind;
pub use fate::{Fate, find_fate};
pub use graph::Graph;
pub use object::Object;
