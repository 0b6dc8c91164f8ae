//! The three-dimensional views. Each gathers a field that is a finished picture, traced a ray a pixel.

mod bricks;
mod cubes;
mod doughnut;
mod film;
mod ray_budget;
mod skin;
mod trace;

pub use bricks::Bricks;
pub use cubes::gather_space;
pub use doughnut::gather_doughnut;
pub use film::Exposure;
pub use trace::{TRACED_GENERATIONS, Trace};
#[cfg(test)]
pub use {cubes::StackUniform, doughnut::Rolling, film::StudioUniform};

/// What is kept from one picture to the next.
#[derive(Default)]
pub struct Workshop {
    film: film::Film,
    bricks: Option<bricks::Bricks>,
    skin: Option<skin::Skin>,
    /// A trace on the device, and its revision.
    trace: Option<(super::volume::Volume, u64)>,
}

impl Workshop {
    fn use_device(&mut self, gpu: &crate::gpu::Gpu) {
        if self.film.latest.as_ref().is_some_and(|latest| !latest.gpu.is_same_device(gpu)) {
            *self = Self::default();
        }
    }
}
