//! Where a world burns, and how long ago each place went out. `spot.wgsl` says what is kept, and `heat.wgsl` how.

use super::layout::{Layout, PATCH, bands, covering};
use super::slab::{Grid, try_texture};
use crate::engine::heat::{MEMORY, PERIOD, SPOT};
use crate::gpu::{Gpu, Kernel, Ticket, Uniform, corner_of, extent, shader_struct, sides_of, texels_at};
use crate::life::{Point, Rect};

const SPOTS_IN_PATCH: u32 = PATCH.width / SPOT as u32;

/// Fire follows the flame, and afterglow fades, over these shares of the world's age. A soup slows down as it ages,
/// and so looks alike at every age.
const FIRE_SHARE: f64 = 0.07;
const AFTERGLOW_SHARE: f64 = 0.9;

/// The least and the most of each, in generations.
const FIRE_TIME: [f64; 2] = [8.0, 220.0];
const AFTERGLOW_TIME: [f64; 2] = [40.0, MEMORY as f64 / 2.0];

shader_struct! {
    pub struct UpdateUniform = "Update" {
        first: [i32; 2],
        count: [i32; 2],
        cooling: [f32; 2],
        dither: f32,
        hindsight: f32,
        compares: u32,
        clears_flames: u32,
        heats_at_once: u32,
        stores_signatures: u32,
    }
}

/// Why the heat is updated, which decides what the update does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum UpdateKind {
    /// Time has passed.
    Regular,
    /// After an edit. Whatever has changed gets its full heat at once.
    Edited,
    /// Only notes how the cells are, for the next update to compare with.
    Baseline,
    /// Of another grid, which holds these cells a period on. It sets only the flames.
    LookAhead,
    /// Only adds the spots up into patches.
    Totals,
}

/// When the updates were taken.
#[derive(Clone, Copy)]
pub struct Clock {
    /// The generation that ages count from.
    pub start: u64,
    pub last_update: u64,
    /// Whether each flame comes from a comparison, and not from new cells that may turn out to be still.
    pub is_proven: bool,
}

impl Clock {
    /// How far fire moves, and afterglow falls, from the last update to `generation`.
    pub fn cooling(&self, generation: u64) -> [f32; 2] {
        let age = self.last_update.saturating_sub(self.start) as f64;
        let elapsed = (generation - self.last_update) as f64;
        let fire_time = (FIRE_SHARE * age).clamp(FIRE_TIME[0], FIRE_TIME[1]);
        let afterglow_time = (AFTERGLOW_SHARE * age).clamp(AFTERGLOW_TIME[0], AFTERGLOW_TIME[1]);
        [1.0 - (-elapsed / fire_time).exp(), (elapsed / afterglow_time).min(1.0)].map(|share| share as f32)
    }
}

/// The heat of a whole grid. An update goes band by band, and the grid must not step until it is over.
pub struct Heat {
    pub spots: wgpu::TextureView,
    /// One word for each patch.
    pub warmth: wgpu::Buffer,
    pub clock: Clock,
    /// Whether a word stands for four spots, to save memory in a vast world.
    pub is_coarse: bool,
    patches: Rect,
    uniform: Uniform<UpdateUniform>,
    /// The patches that an update has yet to reach, and what it does to them.
    unfinished: Option<(Rect, UpdateUniform)>,
}

impl Heat {
    /// All cold. `None` if there is no memory for it, and the grid then keeps no heat.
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

    pub fn is_updating(&self) -> bool {
        self.unfinished.is_some()
    }

    /// Begins an update of `cells`, which [`Self::update_band`] carries out. The one before must be over.
    pub fn begin(&mut self, kind: UpdateKind, cells: Rect, generation: u64) {
        let is_regular = kind == UpdateKind::Regular;
        let moves_clock = is_regular || kind == UpdateKind::Baseline;
        let elapsed = generation - self.clock.last_update;
        let update = UpdateUniform {
            first: [0; 2],
            count: [0; 2],
            cooling: if moves_clock { self.clock.cooling(generation) } else { [0.0; 2] },
            dither: if is_regular { 0.01 + 0.98 * (generation as f64 * 0.103_005_665).fract() as f32 } else { 0.5 },
            // Between close updates a reader has already carried the old flame forward, and the heat must not jump.
            hindsight: 1.0 - (PERIOD as f32 / elapsed as f32).min(1.0),
            compares: (!matches!(kind, UpdateKind::Totals | UpdateKind::Baseline)).into(),
            clears_flames: (is_regular || kind == UpdateKind::LookAhead).into(),
            heats_at_once: (kind == UpdateKind::Edited).into(),
            stores_signatures: (moves_clock || kind == UpdateKind::Edited).into(),
        };
        self.unfinished = Some((covering(cells, PATCH), update));
        if moves_clock {
            self.clock.last_update = generation;
        }
        if kind != UpdateKind::Totals {
            self.clock.is_proven = is_regular || kind == UpdateKind::LookAhead;
        }
    }

    /// Submits a slice of the update, if there is one.
    pub fn update_band(&mut self, gpu: &Gpu, grid: &Grid) -> Option<Ticket> {
        let (left, update) = self.unfinished?;
        let (slab, part) = grid.parts(left, PATCH).next()?;
        let band = bands(part, gpu.profile.count_band / 2).next().unwrap_or(part);
        self.unfinished = left.intersection(Rect { y: band.bottom(), ..left }).map(|left| (left, update));
        let uniform = self.uniform.set(gpu, &UpdateUniform { first: corner_of(band), count: sides_of(band), ..update });
        let kernel = Kernel::Heat { planes: grid.layout.planes, is_coarse: self.is_coarse };
        let launch = gpu.launch(kernel, &[&slab.uniform, uniform, &slab.cells, &self.spots, &self.warmth]);
        Some(gpu.submit("heat", |encoder| launch.run(encoder, band.area() as u32)))
    }

    /// The same heat on another grid, in which these cells are moved by `offset`: a whole number of patches.
    pub fn moved(&self, gpu: &Gpu, layout: &Layout, offset: Point) -> Option<Self> {
        let mut moved = Self::new(gpu, layout, self.clock)?;
        let offset = Point::new(offset.x / i64::from(PATCH.width), offset.y / i64::from(PATCH.height));
        let shared = self.patches.intersection(moved.patches.moved(-offset));
        if let Some(shared) = shared
            && moved.is_coarse == self.is_coarse
        {
            let in_spots =
                |patches: [i32; 2]| patches.map(|count| (count as u32 * SPOTS_IN_PATCH) >> u32::from(self.is_coarse));
            let source = texels_at(self.spots.texture(), in_spots(corner_of(shared)));
            let target = texels_at(moved.spots.texture(), in_spots(corner_of(shared.moved(offset))));
            let size = extent(in_spots(sides_of(shared)));
            gpu.submit("move heat", |encoder| encoder.copy_texture_to_texture(source, target, size));
        }
        moved.begin(UpdateKind::Totals, layout.cells(), self.clock.last_update);
        Some(moved)
    }
}
