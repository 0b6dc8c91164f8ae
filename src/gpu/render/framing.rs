//! Works out which bins a picture needs and which shaders draw it. All arithmetic on world positions is done here,
//! in doubles, and the shaders get only small numbers.

use super::Picture;
use crate::gpu::World;
use crate::life::{Edges, Point, Rect};

/// From this level up, bins are whole patches of the survey.
pub const SURVEYED_LEVEL: u32 = 5;

/// From this many cells a pixel up, contrast is stretched about the density of the whole pattern.
pub const STRETCHED_FROM: f64 = 3.0;

/// Cells smaller than this many pixels have no room for a shape.
const SHAPED_FROM: f64 = 5.0;

/// `View` in `draw.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct ViewUniform {
    corner: [f32; 2],
    step: [f32; 2],
    first: [f32; 2],
    end: [f32; 2],
    shear: f32,
    boosts_loners: f32,
    last_bin: [f32; 2],
    usual_density: f32,
    gain: f32,
    stretch: f32,
    unused: f32,
}

pub struct Framing {
    pub level: u32,
    /// The bins of the field, counted from the grid's corner.
    pub bins: Rect,
    /// The world position of the first bin, at level 0.
    pub first_cell: Point,
    pub view: ViewUniform,
    pub draw_entry: &'static str,
}

/// The largest field that a target of this size can need.
pub fn field_size([width, height]: [u32; 2]) -> [u32; 2] {
    [(width * 3 / 2).max((width + height) / 2) + 8, height * 3 / 2 + 8]
}

impl Framing {
    /// For the part of the picture that has its top left at `offset` and the size of `target`.
    pub fn new(world: &World, picture: &Picture, offset: [u32; 2], target: [u32; 2]) -> Self {
        let setup = world.setup();
        let Picture { mut camera, screen, .. } = *picture;
        // Bins are between 0.71 and 1.41 pixels wide.
        let level = (-camera.zoom.log2()).round().max(0.0) as u32;
        let side = f64::from(1 << level);
        let pixels = camera.zoom * side;
        let [shear, row_height] = camera.skew(screen);
        let is_aligned = (pixels - pixels.round()).abs() < 1e-9 && shear == 0.0;

        let corner = [setup.area.x as f64, setup.area.y as f64];
        let size = [setup.area.width as f64, setup.area.height as f64];
        let is_torus = setup.edges == Edges::Wrap;
        let laps =
            [0, 1].map(|axis| if is_torus { ((camera.centre[axis] - corner[axis]) / size[axis]).floor() } else { 0.0 });
        camera.centre = [0, 1].map(|axis| camera.centre[axis] - corner[axis] - laps[axis] * size[axis]);

        let bins_at = |pixel: [u32; 2]| camera.world_at(pixel.map(f64::from), screen).map(|cells| cells / side);
        let mut top_left = bins_at(offset);
        if is_aligned {
            top_left = top_left.map(|bins| (bins * pixels).round() / pixels);
        }
        let bottom_right = bins_at([offset[0] + target[0], offset[1] + target[1]]);

        // A torus is shown once, about the middle of the screen, so that panning rolls it through its frame.
        let inside = [0, 1].map(|axis| match setup.edges {
            // A slanted frame would leave the corners of the screen bare, so hexagons go on for another lap.
            Edges::Wrap if shear > 0.0 => [-0.95, 0.95].map(|laps| camera.centre[axis] + laps * size[axis]),
            Edges::Wrap => [-0.5, 0.5].map(|half| (camera.centre[axis] + half * size[axis]) / side),
            Edges::Dead => [0.0, size[axis] / side],
            Edges::Open => [f64::MIN, f64::MAX],
        });
        // Beyond the grid there is nothing to gather, save a border of empty bins for the open plane to repeat.
        let needed = [0, 1].map(|axis| {
            let [first, end] = if is_torus { inside[axis] } else { [0.0, size[axis] / side] };
            [top_left[axis], bottom_right[axis]].map(|bins| bins.clamp(first - 1.0, end + 1.0).floor() as i64)
        });
        let bins =
            Rect::spanning(Point::new(needed[0][0], needed[1][0]), Point::new(needed[0][1], needed[1][1])).grown(2);
        let in_field = |position: [f64; 2]| {
            [position[0] - bins.x as f64, position[1] - bins.y as f64].map(|bins| bins.clamp(-1e9, 1e9) as f32)
        };
        let boosts_loners = level >= 4;
        let draw_entry = match level {
            0 if pixels >= SHAPED_FROM && screen.hexagonal => "hexagonal_cells",
            0 if pixels >= SHAPED_FROM => "square_cells",
            0 if is_aligned => "exact_cells",
            0 if pixels > std::f64::consts::SQRT_2 => "small_cells",
            0 => "smooth_cells",
            _ if is_aligned && !boosts_loners && !picture.shows_activity => "exact_density",
            _ => "smooth_density",
        };
        let lap_cells = Point::new(laps[0] as i64 * setup.area.width, laps[1] as i64 * setup.area.height);
        let usual_density = world.summary().map(|summary| summary.usual_density());
        let cells_a_pixel = camera.zoom.recip();
        let view = ViewUniform {
            usual_density: usual_density.unwrap_or(0.5) as f32,
            gain: (cells_a_pixel / 5.0).min(16.0) as f32,
            stretch: ((cells_a_pixel - STRETCHED_FROM) / 8.0).clamp(0.0, 1.0) as f32,
            unused: 0.0,
            corner: in_field(top_left),
            step: [1.0 / pixels, 1.0 / pixels / row_height].map(|step| step as f32),
            first: in_field(inside.map(|range| range[0])),
            end: in_field(inside.map(|range| range[1])),
            shear: shear as f32,
            boosts_loners: boosts_loners.into(),
            last_bin: [bins.width as f32 - 1.0, bins.height as f32 - 1.0],
        };
        Self { level, bins, first_cell: bins.corner() + setup.area.corner() + lap_cells, view, draw_entry }
    }
}
