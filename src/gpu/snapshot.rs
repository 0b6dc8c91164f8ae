//! A world copied to main memory, where it outlives the device.

use super::readback::Readback;
use super::{Gpu, GpuError, Setup, World};

pub struct Snapshot {
    pub setup: Setup,
    texels: Vec<u8>,
    stride: usize,
}

impl Snapshot {
    pub fn bytes(&self) -> usize {
        self.texels.len()
    }

    pub fn restore(&self, gpu: &Gpu) -> Result<World, GpuError> {
        let world = World::on_area(gpu, self.setup)?;
        world.grid.upload(gpu, &self.texels, self.stride);
        Ok(world)
    }
}

pub struct PendingSnapshot {
    setup: Setup,
    readback: Readback,
    stride: usize,
}

impl PendingSnapshot {
    /// `None` if the grid takes more than `most_bytes`, or more than one buffer can hold.
    pub fn start(world: &World, most_bytes: u64) -> Option<Self> {
        let most_bytes = most_bytes.min(world.gpu().device.limits().max_buffer_size / 2);
        (world.bytes() <= most_bytes).then(|| {
            let (readback, stride) = world.grid.download(world.gpu());
            Self { setup: *world.setup(), readback, stride }
        })
    }

    pub fn is_ready(&self) -> bool {
        self.readback.is_ready()
    }

    pub fn finish(self, gpu: &Gpu) -> Result<Snapshot, GpuError> {
        Ok(Snapshot { setup: self.setup, texels: self.readback.read(gpu, <[u8]>::to_vec)?, stride: self.stride })
    }
}
