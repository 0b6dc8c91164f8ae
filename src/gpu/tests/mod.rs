//! The kernels against the reference stepper. With no adapter these fail; they never skip.

mod drawing;
mod exactness;
mod shaders;

use std::sync::LazyLock;

use super::{Gpu, Setup, Shape, World, new_instance};
use crate::life::{Density, Edges, Rule, Size, Soup};

/// A device for one test, which may break it.
pub fn own_gpu() -> Gpu {
    static INSTANCE: LazyLock<wgpu::Instance> = LazyLock::new(|| new_instance(None));
    Gpu::new(&INSTANCE, None, None).expect("the GPU tests need an adapter")
}

/// One device for all tests, which share its compiled kernels.
pub fn gpu() -> Gpu {
    static GPU: LazyLock<Gpu> = LazyLock::new(own_gpu);
    GPU.clone()
}

pub fn shaped(shape: &str) -> Gpu {
    let mut gpu = gpu();
    gpu.tuned_shape = Some(shape.parse::<Shape>().unwrap());
    gpu
}

pub fn empty_world(gpu: &Gpu, rule: Rule, edges: Edges, size: Size) -> World {
    World::new(gpu, Setup { rule, edges, area: size.centred(), generation: 0, newest_row: None }).unwrap()
}

pub fn soup_world(gpu: &Gpu, rule: Rule, edges: Edges, size: Size, seed: u64) -> World {
    let mut world = empty_world(gpu, rule, edges, size);
    world.fill(size.centred(), Soup { density: Density::from_share(0.4), seed }).unwrap();
    world
}
