//! What is carried from one three-dimensional field to the next.

use super::accumulator::Accumulator;
use super::bricks::Bricks;
use super::mipmaps::Mipmaps;
use crate::engine::{Revision, Volume};
use crate::gpu::Gpu;

/// The textures of the three-dimensional views. After [`Self::use_device`], they are all on that device.
#[derive(Default)]
pub struct SolidCache {
    pub(super) accumulator: Accumulator,
    pub(super) bricks: Option<Bricks>,
    pub(super) mipmaps: Option<Mipmaps>,
    /// A trace on the device, and its revision.
    pub(super) trace: Option<(Volume, Revision)>,
}

impl SolidCache {
    pub(super) fn use_device(&mut self, gpu: &Gpu) {
        if self.accumulator.latest.as_ref().is_some_and(|latest| !latest.gpu.is_same_device(gpu)) {
            *self = Self::default();
        }
    }
}
