//! How many rays a moving three-dimensional picture can have, learnt from how long its pictures take.

use std::collections::VecDeque;
use std::time::Duration;

/// Timing a picture means waiting for the device, so only one picture in this many is timed.
const PICTURES_BETWEEN_TIMINGS: u32 = 12;

/// Other work and compiling only add to a time, so the best of the last few counts.
const TIMINGS: usize = 3;

/// The share of a frame that the rays may take.
const SHARE_OF_FRAME: f64 = 0.5;

/// The rays that a moving picture may have. It changes only in powers of two.
#[derive(Default)]
pub struct RayBudget {
    /// The rays that would have fitted, by each of the latest timings.
    affordable: VecDeque<f64>,
    pictures: u32,
}

impl RayBudget {
    /// Call once for each moving picture.
    pub fn is_due(&mut self) -> bool {
        self.pictures = self.pictures.wrapping_add(1);
        self.affordable.len() < TIMINGS || self.pictures.is_multiple_of(PICTURES_BETWEEN_TIMINGS)
    }

    pub fn record(&mut self, rays: f64, time: Duration, frame: Duration) {
        self.affordable.push_front(rays * SHARE_OF_FRAME * frame.div_duration_f64(time));
        self.affordable.truncate(TIMINGS);
    }

    /// From an eighth of `usual` to twice it. It moves in powers of two, so that the sharpness does not waver.
    pub fn rays(&self, usual: f64) -> f64 {
        if self.affordable.len() < TIMINGS {
            return usual;
        }
        let best = self.affordable.iter().copied().fold(0.0, f64::max);
        usual * (best / usual).log2().floor().clamp(-3.0, 1.0).exp2()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rays_come_to_fit_half_a_frame_and_one_slow_picture_changes_nothing() {
        let (usual, frame) = (2e6, Duration::from_millis(16));
        for (rays_a_second, expected) in [(1e6, 0.25e6), (8e7, 0.5e6), (3e8, 2e6), (1e11, 4e6)] {
            let mut budget = RayBudget::default();
            for picture in 0..100 {
                let rays = budget.rays(usual);
                let delay = if picture == 0 || picture == 95 { 1.0 } else { 0.0 };
                if budget.is_due() {
                    budget.record(rays, Duration::from_secs_f64(rays / rays_a_second + delay), frame);
                }
            }
            assert_eq!(budget.rays(usual), expected, "{rays_a_second}");
        }
    }
}
