//! The engines, which hold a world's cells and move them forward in time, behind one interface.

mod build;
mod capabilities;
mod company;
mod edit;
mod field;
mod framing;
mod grid;
mod hashlife;
mod icons;
mod interface;
mod look;
mod picturing;
mod race;
mod rows;
mod setup;
mod solid;
mod space;
mod supply;
mod switching;
#[cfg(test)]
pub mod tests;
mod trial;
mod volume;

pub use build::{check_fits, new_tree_world, new_world};
pub use company::{Company, Flip, MOST_COMPARED};
pub use edit::Edit;
pub use field::{Field, Gatherer};
pub use framing::Sight;
pub use grid::{dense_invocations, step_kernels};
#[cfg(test)]
pub use interface::{Engine, PendingSnapshot};
pub use interface::{Options, Patience, Room, Skipping, Snapshot, Status, Watching, World};
pub use picturing::{HISTORY, run_towards_picture};
pub use setup::Setup;
pub use solid::{TRACED_GENERATIONS, Trace};
pub use supply::Supply;
pub use switching::is_scattered;
pub use trial::{Trial, sample_trials};
#[cfg(test)]
pub use {
    grid::uniforms::*,
    look::Look,
    rows::LineUniform,
    solid::{Rolling, StackUniform, StudioUniform},
    space::SpaceFill,
};
