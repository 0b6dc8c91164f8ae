//! Steps a space a slice at a time: many generations of a small one, or some layers of a large one.

use std::time::{Duration, Instant};

use crate::engine::volume::Volume;
use crate::gpu::{Fault, Gpu, Kernel, Launch, SolidKernel, Uniform};
use crate::life::{CubicRule, Space};

/// What is taken for a cell's cost, in seconds, until that has been measured.
const FIRST_GUESS: f64 = 1e-9;

const MOST_PASSES: u64 = 256;

/// Steps a volume into a second one, some layers at a time, and swaps the two when a generation is whole.
pub struct Stepper {
    back: Volume,
    /// Into the back volume, and out of it again.
    launches: [Launch; 2],
    band: Uniform<[u32; 4]>,
    /// The invocations side by side, and the layers that each takes.
    tiles: u32,
    thickness: u32,
    /// Of the generation that is under way.
    pub layers_done: u32,
    layer_seconds: f64,
}

impl Stepper {
    /// `None` if there is no memory for a second volume.
    pub fn new(gpu: &Gpu, front: &Volume, rule: CubicRule, space: Space) -> Option<Self> {
        let (back, band, blocks) = (Volume::new(gpu, front.stacking)?, Uniform::new(gpu), front.stacking.blocks());
        let mut tile = [0, 1, 2].map(|axis| gpu.profile.space_tile[axis].min(blocks[axis]));
        // More planes make more code, which would be slow to compile.
        tile[1] = tile[1].div_ceil(front.stacking.planes);
        let kernel = Kernel::Solid(SolidKernel::Step { rule, space, tile });
        let launch = |from: &Volume, to: &Volume| gpu.launch(kernel, &[band.set(gpu, &[0; 4]), &from.cells, &to.cells]);
        Some(Self {
            launches: [launch(front, &back), launch(&back, front)],
            back,
            band,
            tiles: blocks[0].div_ceil(tile[0]) * blocks[1].div_ceil(tile[1]),
            thickness: tile[2],
            layers_done: 0,
            layer_seconds: FIRST_GUESS * space.layer(0).area() as f64,
        })
    }

    /// Returns the generations that it completes, and how long that took.
    pub fn advance(&mut self, gpu: &Gpu, front: &mut Volume, most: u64) -> Result<(u64, Duration), Fault> {
        let depth = front.stacking.sides[2];
        let affordable = (gpu.pacing().slice.as_secs_f64() / self.layer_seconds) as u64;
        let runs = (affordable.min(depth.into()) as u32)
            .div_ceil(self.thickness)
            .max(gpu.profile.least_band.div_ceil(self.tiles));
        let layers = (runs * self.thickness).min(depth - self.layers_done);
        let passes = if layers == depth { (affordable / u64::from(depth)).clamp(1, most.min(MOST_PASSES)) } else { 1 };

        let started = Instant::now();
        self.band.set(gpu, &[self.layers_done, 0, 0, 0]);
        let ticket = gpu.submit("step", |encoder| {
            let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
            for launch in self.launches.iter().cycle().take(passes as usize) {
                launch.dispatch(&mut pass, self.tiles * layers.div_ceil(self.thickness));
            }
        });
        gpu.wait_for(&ticket)?;
        // A frame that was drawn meanwhile is counted too, so one long time is not believed.
        let measured = started.elapsed().as_secs_f64() / (passes * u64::from(layers)) as f64;
        self.layer_seconds = measured.min(1.5 * self.layer_seconds);

        self.layers_done = (self.layers_done + layers) % depth;
        let done = if self.layers_done == 0 { passes } else { 0 };
        if done % 2 == 1 {
            std::mem::swap(front, &mut self.back);
            self.launches.swap(0, 1);
        }
        Ok((done, started.elapsed()))
    }
}
