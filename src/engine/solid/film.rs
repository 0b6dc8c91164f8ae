//! Makes a picture from samples: few and coarse while things move, and more once they rest.

use std::sync::Arc;
use std::time::Instant;

use glam::DVec3;

use super::ray_budget::RayBudget;
use crate::engine::field::{Contents, Field, Pool};
use crate::engine::framing::{Framing, Sight};
use crate::engine::interface::Status;
use crate::engine::look::Look;
use crate::gpu::{FragmentPass, Gpu, Module, Resource, Uniform, shader_struct};
use crate::life::{Point, Rect};
use crate::view::{Detail, Eye};

/// In sixteenths of a pixel. The first two and the first four are even patterns too.
const SAMPLES: [[f32; 2]; 8] =
    [[1.0, -3.0], [-1.0, 3.0], [5.0, 1.0], [-7.0, -1.0], [-3.0, -5.0], [3.0, 7.0], [7.0, -7.0], [-5.0, 5.0]];

/// The sun's radius, in radians.
const SUN: f32 = 0.085;
const GOLDEN_ANGLE: f32 = 2.399_963;

shader_struct! {
    pub struct StudioUniform = "Studio" {
        clay: [[f32; 4]; 4],
        background: [f32; 4],
        accent: [f32; 4],
        eye: [f32; 4],
        corner: [f32; 4],
        right: [f32; 4],
        down: [f32; 4],
        sun: [f32; 4],
        floor: [f32; 4],
        in_pixel: [f32; 2],
        on_sun: [f32; 2],
        share: f32,
        is_negative: f32,
        depth: f32,
        unused: f32,
    }
}

/// How far a picture has come.
#[derive(Clone, Copy)]
pub struct Exposure {
    /// The pixels along a texel.
    pub coarseness: f64,
    samples: usize,
    pub is_finished: bool,
}

/// What a picture is of, and how it is seen.
pub struct Shot<'a> {
    pub sight: &'a Sight,
    pub status: &'a Status,
    pub look: Look,
    pub eye: Eye,
    /// The middle of the pool of light, and its radius.
    pub floor: (DVec3, f64),
    /// From 0, where it looks as the flat view does, to 1.
    pub depth: f64,
    pub module: Module,
    /// What a ray costs, beside one through cells.
    pub cost: f64,
    /// Those that follow the studio and the picture so far.
    pub resources: &'a [&'a dyn Resource],
}

pub fn padded(vector: DVec3, last: f64) -> [f32; 4] {
    vector.extend(last).as_vec4().to_array()
}

fn studio(shot: &Shot<'_>, coarseness: f64, sample: usize, is_alone: bool) -> StudioUniform {
    let (Sight { pixels, theme, .. }, eye) = (shot.sight, shot.eye);
    // The sun goes round with the camera, high over its left shoulder.
    let behind = DVec3::new(-eye.right.y, eye.right.x, 0.0);
    let sun = (0.36 * behind - 0.52 * eye.right + 0.8 * DVec3::Z).normalize();
    let out = if is_alone { 0.0 } else { SUN * (((sample * 3 % 8) as f32 + 0.5) / 8.0).sqrt() };
    StudioUniform {
        clay: theme.clay.map(|colour| colour.light()),
        background: theme.background.light(),
        accent: theme.accent.light(),
        eye: padded(eye.position, 0.0),
        corner: padded(eye.ray([pixels.x as f64, pixels.y as f64]), 0.0),
        right: padded(eye.right * coarseness / eye.focus, 0.0),
        down: padded(eye.down * coarseness / eye.focus, 0.0),
        sun: padded(sun, 0.0),
        floor: padded(shot.floor.0, shot.floor.1),
        in_pixel: SAMPLES[sample].map(|offset| if is_alone { 0.0 } else { offset / 16.0 }),
        on_sun: (out * glam::Vec2::from_angle(GOLDEN_ANGLE * (sample * 3 % 8) as f32)).to_array(),
        share: 1.0 / (sample + 1) as f32,
        is_negative: (!theme.is_dark).into(),
        depth: shot.depth as f32,
        unused: 0.0,
    }
}

/// One submission, which must stay far from a driver's watchdog on the weakest card.
const MOST_RAYS_IN_A_BAND: f64 = 5e5;

#[derive(Default)]
pub struct Film {
    pool: Pool,
    pub latest: Option<Arc<Field>>,
    studio: Option<Uniform<StudioUniform>>,
    budget: RayBudget,
}

impl Film {
    /// Goes on with the last picture, if that is of the same thing.
    pub fn expose(&mut self, gpu: &Gpu, shot: &Shot<'_>) -> Arc<Field> {
        let Shot { sight, status, look, .. } = *shot;
        let detail = sight.solid.map_or(Detail::Final, |solid| solid.detail);
        let rays = self.budget.rays(gpu.profile.moving_rays) / shot.cost;
        let rays_a_pixel = rays / sight.pixels.area() as f64;
        let coarseness = if detail == Detail::Moving { rays_a_pixel.recip().sqrt().max(1.0) } else { 1.0 };
        let [width, height] =
            [sight.pixels.width, sight.pixels.height].map(|side| (side as f64 / coarseness).ceil() as i64);
        let contents = Contents {
            framing: Framing { level: 0, bins: Rect::new(0, 0, width, height), origin: Point::default() },
            sight: *sight,
            look,
            automaton: None,
            topology: status.setup.topology,
            generation: status.setup.generation,
            revision: status.revision,
        };
        let mut so_far = None;
        if let Some(latest) = self.latest.as_ref().filter(|latest| latest.contents == contents) {
            let Some(exposure) = latest.exposure.filter(|exposure| !exposure.is_finished) else {
                return latest.clone();
            };
            so_far = Some((latest.bins.clone(), exposure.samples));
        }
        self.latest = None;

        let size = contents.framing.size();
        let (mut bins, first) = so_far.unwrap_or_else(|| (self.pool.take(gpu, size), 0));
        let more = if detail == Detail::Final { SAMPLES.len() } else { (rays_a_pixel as usize).max(1) };
        let samples = (first + more).min(SAMPLES.len());
        let uniform = self.studio.get_or_insert_with(|| Uniform::new(gpu));
        let rows = ((rays.min(MOST_RAYS_IN_A_BAND) / width as f64).ceil() as u32 + 1).min(size[1]);
        // Only a card's window is timed. An export must come out the same each time, and software has no frame to fit.
        let frame = gpu.display().filter(|_| detail == Detail::Moving && !gpu.profile.is_software);
        let is_timed = frame.is_some() && self.budget.is_due() && gpu.wait().is_ok();
        let started = Instant::now();
        for sample in first..samples {
            let studio = uniform.set(gpu, &studio(shot, coarseness, sample, detail == Detail::Moving && samples == 1));
            let target = self.pool.take(gpu, size);
            let resources = [&[studio as &dyn Resource, &*bins], shot.resources].concat();
            for top in (0..size[1]).step_by(rows as usize) {
                let part = [0, top, size[0], rows.min(size[1] - top)];
                let pass = FragmentPass {
                    module: shot.module,
                    entry: "sample",
                    resources: &resources,
                    targets: &[&target],
                    part,
                };
                let ticket = gpu.submit("rays", |encoder| gpu.draw(encoder, &pass));
                // A window's frame can then come between two bands. A fault is found by whoever draws next.
                if detail != Detail::Moving {
                    let _ = gpu.wait_for(&ticket);
                }
            }
            bins = target;
        }
        if let Some(frame) = frame
            && is_timed
            && gpu.wait().is_ok()
        {
            let sent = (width * height) as f64 * (samples - first) as f64 * shot.cost;
            self.budget.record(sent, started.elapsed(), frame);
        }
        let is_finished = detail == Detail::Moving || samples == SAMPLES.len();
        let exposure = Some(Exposure { coarseness, samples, is_finished });
        let field = Field { gpu: gpu.clone(), contents, bins, icons: None, companions: Vec::new(), exposure };
        self.latest.insert(Arc::new(field)).clone()
    }
}
