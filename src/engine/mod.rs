//! The engines, which hold a world's cells and move them forward in time, behind one interface.

mod build;
mod edit;
mod field;
mod framing;
mod grid;
mod interface;
mod look;
mod picturing;
mod rows;
mod setup;
#[cfg(test)]
pub mod tests;

pub use build::{check_fits, new_world};
pub use edit::Edit;
pub use field::{Field, Gatherer};
pub use framing::Sight;
pub use grid::dense_invocations;
#[cfg(test)]
pub use interface::{Engine, PendingSnapshot};
pub use interface::{Options, Patience, Room, Skipping, Snapshot, Status, Watching, World};
pub use picturing::run_towards_picture;
pub use setup::Setup;
#[cfg(test)]
pub use {grid::uniforms::*, look::Look, rows::LineUniform};
