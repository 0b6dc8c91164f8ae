//! Population against generation, in bounded memory.

use std::fmt::Write;

const MOST_SAMPLES: usize = 4096;

/// Samples of a world's population, in order of generation. They are thinned evenly, so that there are never more than
/// 4,096.
#[derive(Clone, Default)]
pub struct Graph {
    /// Generation and population, in order.
    samples: Vec<(u64, u128)>,
    /// The least gap between samples, which doubles each time that the graph fills.
    spacing: u64,
}

impl Graph {
    /// Adds a sample. Any samples from this generation on are dropped first, since the world has gone back in time.
    pub fn record(&mut self, generation: u64, population: u128) {
        self.samples.truncate(self.samples.partition_point(|(earlier, _)| *earlier < generation));
        // The newest sample is always kept, and gives way to the next one until it is far enough on.
        if let [.., before, last] = self.samples[..]
            && last.0 - before.0 < self.spacing
        {
            self.samples.pop();
        }
        self.samples.push((generation, population));
        if self.samples.len() > MOST_SAMPLES {
            self.samples = self.samples.iter().copied().step_by(2).collect();
            self.spacing = (generation - self.samples[0].0) / self.samples.len() as u64;
        }
    }

    pub fn samples(&self) -> &[(u64, u128)] {
        &self.samples
    }

    pub fn csv(&self) -> String {
        let mut text = String::from("generation,population\n");
        for (generation, population) in &self.samples {
            let _ = writeln!(text, "{generation},{population}");
        }
        text
    }
}
