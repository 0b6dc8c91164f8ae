//! The three-dimensional views. Each sends a ray through every pixel, so its field is a finished picture.

mod accumulator;
mod bricks;
mod cache;
mod cubes;
mod doughnut;
mod mipmaps;
mod ray_budget;
mod trace;

pub use bricks::Bricks;
pub use cache::SolidCache;
pub use cubes::space_field;
pub use doughnut::doughnut_field;
pub use trace::{TRACED_GENERATIONS, Trace};
#[cfg(test)]
pub use {accumulator::RaySceneUniform, cubes::StackUniform, doughnut::Rolling};
