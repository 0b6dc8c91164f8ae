//! The engine that remembers what became of each square, and so crosses any stretch of a regular pattern's time at once.

mod bins;
mod engine;
mod kind;
mod lookup;
mod square;
mod summary;
mod universe;

pub use engine::TreeEngine;
pub use kind::TreeKind;
