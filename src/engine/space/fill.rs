//! Fills a space with soup.

use crate::engine::volume::Volume;
use crate::gpu::{Gpu, GpuError, Kernel, SolidKernel, Uniform, shader_struct};
use crate::life::{Soup, SoupShape};

/// In one submission, which stays far from a driver's watchdog.
const MOST_BLOCKS: u32 = 1 << 16;

shader_struct! {
    pub struct SpaceFill = "SpaceFill" {
        seed: [u32; 2],
        density: u32,
        first_layer: u32,
    }
}

/// The volume is empty.
pub fn fill(gpu: &Gpu, volume: &Volume, soup: Soup) -> Result<(), GpuError> {
    let is_ball = match soup.form.shape {
        SoupShape::Even => false,
        SoupShape::Disc => true,
        _ => return Err(GpuError::Limit("in three dimensions a soup is even, or disc for a ball".into())),
    };
    let kernel =
        Kernel::Solid(SolidKernel::Fill { sides: volume.stacking.sides, symmetry: soup.form.symmetry, is_ball });
    let [across, down, depth] = volume.stacking.blocks();
    let (uniform, thickness) = (Uniform::new(gpu), (MOST_BLOCKS / (across * down)).clamp(1, depth));
    for first_layer in (0..depth).step_by(thickness as usize) {
        let seed = [soup.seed as u32, (soup.seed >> 32) as u32];
        let fill = SpaceFill { seed, density: soup.density.fixed_point(), first_layer };
        let launch = gpu.launch(kernel, &[uniform.set(gpu, &fill), &volume.cells]);
        gpu.wait_for(&gpu.submit("soup", |encoder| launch.run(encoder, across * down * thickness)))?;
    }
    Ok(())
}
