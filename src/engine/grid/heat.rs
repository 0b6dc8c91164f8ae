//! Where a world burns, and how long ago each place went out. `spot.wgsl` says what is kept, and `heat.wgsl` how.

use super::layout::{Layout, PATCH, bands, covering};
use super::slab::{Grid, try_texture};
use super::transfer::{corner_of, sides_of};
use crate::gpu::{Gpu, Kernel, Ticket, Uniform, extent, shader_struct, texels_at};
use crate::life::{Point, Rect};

/// Samples are a multiple of this apart, which leaves out periods 1, 2 and 3, and so nearly all ash.
pub const PERIOD: u64 = 6;

pub const SPOT: i64 = 8;
const SPOTS_IN_PATCH: u32 = PATCH.width / SPOT as u32;

/// Fire follows the flame, and afterglow fades, over these shares of the world's age. A soup slows down as it ages,
/// and so looks alike at every age.
const FIRE_SHARE: f64 = 0.07;
const AFTERGLOW_SHARE: f64 = 0.9;

/// The least and the most of each, in generations.
const FIRE_TIME: [f64; 2] = [8.0, 220.0];
const AFTERGLOW_TIME: [f64; 2] = [40.0, 4500.0];

/// No heat lasts longer than this many generations.
pub const MEMORY: u64 = 2 * AFTERGLOW_TIME[1] as u64;

shader_struct! {
    pub struct SampleUniform = "Sample" {
        first: [i32; 2],
        count: [i32; 2],
        cooling: [f32; 2],
        dither: f32,
        hindsight: f32,
        compares: u32,
        quenches: u32,
        kindles: u32,
        signs: u32,
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sampling {
    /// Time has passed.
    Regular,
    /// Whatever has changed is alight at once, as after an edit.
    Kindling,
    /// Only notes how the cells are, for the next sample to compare with.
    Signing,
    /// Of another grid, which holds these cells a period on. It sets only the flames.
    Foreseen,
    /// Only adds the spots up into patches.
    Totals,
}

/// When the samples were taken.
#[derive(Clone, Copy)]
pub struct Clock {
    /// The generation that ages count from.
    pub start: u64,
    pub last_sample: u64,
    /// Whether each flame comes from a comparison, and not from new cells that may turn out to be still.
    pub is_proven: bool,
}

impl Clock {
    /// How far fire moves, and afterglow falls, from the last sample to `generation`.
    pub fn cooling(&self, generation: u64) -> [f32; 2] {
        let age = self.last_sample.saturating_sub(self.start) as f64;
        let elapsed = (generation - self.last_sample) as f64;
        let fire_time = (FIRE_SHARE * age).clamp(FIRE_TIME[0], FIRE_TIME[1]);
        let afterglow_time = (AFTERGLOW_SHARE * age).clamp(AFTERGLOW_TIME[0], AFTERGLOW_TIME[1]);
        [1.0 - (-elapsed / fire_time).exp(), (elapsed / afterglow_time).min(1.0)].map(|share| share as f32)
    }
}

pub struct Heat {
    pub spots: wgpu::TextureView,
    /// One word for each patch.
    pub warmth: wgpu::Buffer,
    pub clock: Clock,
    /// Whether a word stands for four spots, to save memory in a vast world.
    pub is_coarse: bool,
    patches: Rect,
    uniform: Uniform<SampleUniform>,
    /// The patches that a sample has yet to reach, and what it does to them.
    unfinished: Option<(Rect, SampleUniform)>,
}

impl Heat {
    /// All cold. `None` if there is no room, and the picture then does without.
    pub fn new(gpu: &Gpu, layout: &Layout, clock: Clock) -> Option<Self> {
        let patches = covering(layout.cells(), PATCH);
        let fine = sides_of(patches).map(|side| side as u32 * SPOTS_IN_PATCH);
        let is_coarse = 4 * u64::from(fine[0]) * u64::from(fine[1]) > 2 * gpu.profile.huge_bytes
            || fine.iter().any(|side| *side > gpu.max_texture_side());
        let size = fine.map(|side| side >> u32::from(is_coarse));
        let fits = size.iter().all(|side| *side <= gpu.max_texture_side());
        Some(Self {
            spots: fits.then(|| try_texture(gpu, size, wgpu::TextureFormat::R32Uint))??,
            warmth: gpu.storage("warmth", patches.area() * 4),
            clock,
            patches,
            is_coarse,
            uniform: Uniform::new(gpu),
            unfinished: None,
        })
    }

    pub fn is_sampling(&self) -> bool {
        self.unfinished.is_some()
    }

    /// Begins a sample of `cells`, which [`Self::sample_band`] carries out. The one before must be over.
    pub fn begin(&mut self, sampling: Sampling, cells: Rect, generation: u64) {
        let is_regular = sampling == Sampling::Regular;
        let moves_clock = is_regular || sampling == Sampling::Signing;
        let elapsed = generation - self.clock.last_sample;
        let sample = SampleUniform {
            first: [0; 2],
            count: [0; 2],
            cooling: if moves_clock { self.clock.cooling(generation) } else { [0.0; 2] },
            dither: if is_regular { 0.01 + 0.98 * (generation as f64 * 0.103_005_665).fract() as f32 } else { 0.5 },
            // Between close samples the picture has already shown the old flame's effect, and must not jump.
            hindsight: 1.0 - (PERIOD as f32 / elapsed as f32).min(1.0),
            compares: (!matches!(sampling, Sampling::Totals | Sampling::Signing)).into(),
            quenches: (is_regular || sampling == Sampling::Foreseen).into(),
            kindles: (sampling == Sampling::Kindling).into(),
            signs: (moves_clock || sampling == Sampling::Kindling).into(),
        };
        self.unfinished = Some((covering(cells, PATCH), sample));
        if moves_clock {
            self.clock.last_sample = generation;
        }
        if sampling != Sampling::Totals {
            self.clock.is_proven = is_regular || sampling == Sampling::Foreseen;
        }
    }

    /// Submits a slice of the sample, if there is one.
    pub fn sample_band(&mut self, gpu: &Gpu, grid: &Grid) -> Option<Ticket> {
        let (left, sample) = self.unfinished?;
        let (slab, part) = grid.parts(left, PATCH).next()?;
        let band = bands(part, gpu.profile.survey_band / 2).next().unwrap_or(part);
        self.unfinished = left.intersection(Rect { y: band.bottom(), ..left }).map(|left| (left, sample));
        let uniform = self.uniform.set(gpu, &SampleUniform { first: corner_of(band), count: sides_of(band), ..sample });
        let kernel = Kernel::Heat { planes: grid.layout.planes, is_coarse: self.is_coarse };
        let launch = gpu.launch(kernel, &[&slab.uniform, uniform, &slab.cells, &self.spots, &self.warmth]);
        Some(gpu.submit("heat", |encoder| launch.run(encoder, band.area() as u32)))
    }

    /// The same heat on another grid, in which these cells are moved by `offset`: a whole number of patches.
    pub fn moved(&self, gpu: &Gpu, layout: &Layout, offset: Point) -> Option<Self> {
        let mut moved = Self::new(gpu, layout, self.clock)?;
        let offset = Point::new(offset.x / i64::from(PATCH.width), offset.y / i64::from(PATCH.height));
        let shared = self.patches.intersection(moved.patches.moved(-offset));
        if let Some(shared) = shared.filter(|_| moved.is_coarse == self.is_coarse) {
            let in_spots =
                |patches: [i32; 2]| patches.map(|count| (count as u32 * SPOTS_IN_PATCH) >> u32::from(self.is_coarse));
            let source = texels_at(self.spots.texture(), in_spots(corner_of(shared)));
            let target = texels_at(moved.spots.texture(), in_spots(corner_of(shared.moved(offset))));
            let size = extent(in_spots(sides_of(shared)));
            gpu.submit("move heat", |encoder| encoder.copy_texture_to_texture(source, target, size));
        }
        moved.begin(Sampling::Totals, layout.cells(), self.clock.last_sample);
        Some(moved)
    }
}
