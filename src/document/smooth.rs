//! Finds the largest soup that this machine runs smoothly.

use std::sync::OnceLock;
use std::time::Instant;

use super::recipe::Recipe;
use crate::gpu::{Gpu, GpuError};
use crate::life::{Density, Edges, Rule, Size, Soup};

const WIDTHS: [u32; 11] = [2048, 3072, 4096, 6144, 8192, 12_288, 16_384, 24_576, 32_768, 49_152, 65_536];

/// The best of this many generations counts, since a window may be drawing meanwhile.
const TRIES: u32 = 12;

fn soup(size: Size) -> Recipe {
    Recipe::of_soup(Rule::life(), Edges::Wrap, size, Soup::even(Density::HALF, 1))
}

fn seconds_a_cell(gpu: &Gpu) -> Result<f64, GpuError> {
    static MEASURED: OnceLock<f64> = OnceLock::new();
    if let Some(seconds) = MEASURED.get() {
        return Ok(*seconds);
    }
    let sample = Size::new(gpu.profile.timing_width, gpu.profile.timing_width / 16 * 9);
    let mut world = soup(sample).build(gpu)?;
    let mut seconds = f64::MAX;
    for _ in 0..TRIES {
        gpu.wait()?;
        let started = Instant::now();
        world.run(1)?;
        seconds = seconds.min(started.elapsed().as_secs_f64());
    }
    Ok(*MEASURED.get_or_init(|| seconds / sample.area() as f64))
}

/// With about the proportions of `shape`.
pub fn largest_smooth_size(gpu: &Gpu, shape: Size) -> Result<Size, GpuError> {
    let tallness = (f64::from(shape.height) / f64::from(shape.width)).clamp(0.25, 2.0);
    let of_width = |width: u32| Size::new(width, ((f64::from(width) * tallness) as u32).next_multiple_of(32));
    let most_cells = gpu.profile.smooth_generation.as_secs_f64() / seconds_a_cell(gpu)?;
    let is_smooth = |size: &Size| size.area() as f64 <= most_cells && soup(*size).check_fits(gpu).is_ok();
    Ok(WIDTHS.into_iter().map(of_width).rfind(is_smooth).unwrap_or(of_width(WIDTHS[0])))
}
