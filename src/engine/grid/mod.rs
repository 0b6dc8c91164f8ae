//! The engine that steps a grid texture with a compute shader.

mod advance;
mod colouring;
mod costs;
mod encode;
mod engine;
mod gather;
mod heat;
mod layout;
mod plane;
mod rim;
mod schedule;
#[cfg(test)]
mod schedule_tests;
mod slab;
mod sleep;
mod snapshot;
mod step;
mod store;
mod survey;
mod transfer;
mod trial;
mod warm;
mod watch;

pub use colouring::{Uploaded, colour_uploaded};
pub use engine::GridEngine;
pub use heat::{MEMORY, PERIOD};
pub use layout::{BLOCK, blocks_of};
pub use sleep::dense_invocations;
pub use snapshot::GridSnapshot;
pub use transfer::BlockWrite;
pub use trial::{run_passes, step_kernels};

#[cfg(test)]
pub mod uniforms {
    pub use super::colouring::FieldUniform;
    pub use super::heat::SampleUniform;
    pub use super::layout::GridUniform;
    pub use super::sleep::Tiling;
    pub use super::survey::{RegionTotals, RegionsUniform, SurveyUniform};
    pub use super::transfer::{BlockWrite, FillUniform, RecastUniform};
}
