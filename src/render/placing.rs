//! Where a field lies on the screen, and which shader draws it there. The camera may have moved since it was gathered.

use super::picture::Picture;
use crate::engine::Field;
use crate::gpu::shader_struct;
use crate::life::Rect;

/// From this many cells a pixel up, contrast is stretched about the density of the whole pattern.
pub const STRETCHED_FROM: f64 = 3.0;

/// Cells smaller than this many pixels have no room for a shape.
const SHAPED_FROM: f64 = 5.0;

shader_struct! {
    pub struct ViewUniform = "View" {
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
}

pub struct Placing {
    pub view: ViewUniform,
    pub entry: &'static str,
}

impl Placing {
    /// For a target that has its top left at the picture's pixel `offset`.
    pub fn new(field: &Field, picture: &Picture, offset: [u32; 2]) -> Self {
        let Picture { camera, screen, .. } = *picture;
        let framing = field.contents.framing;
        let side = f64::from(1 << framing.level);
        let pixels = camera.zoom * side;
        let [shear, row_height] = camera.skew(screen);
        let is_aligned = (pixels - pixels.round()).abs() < 1e-9 && shear == 0.0;

        let origin = [framing.origin.x as f64, framing.origin.y as f64];
        let in_field = |world: [f64; 2]| [0, 1].map(|axis| (world[axis] - origin[axis]) / side);
        let mut corner = in_field(camera.world_at(offset.map(f64::from), screen));
        if is_aligned {
            corner = corner.map(|bins| (bins * pixels).round() / pixels);
        }
        let [first, end] = match camera.shown_part(field.contents.topology, screen) {
            Some(shown) => {
                [[shown.x, shown.y], [shown.right(), shown.bottom()]].map(|at| in_field(at.map(|it| it as f64)))
            }
            None => [[f64::MIN; 2], [f64::MAX; 2]],
        };

        let boosts_loners = framing.level >= 4;
        let entry = match framing.level {
            0 if pixels >= SHAPED_FROM && screen.hexagonal => "hexagonal_cells",
            0 if pixels >= SHAPED_FROM => "square_cells",
            0 if is_aligned => "exact_cells",
            0 if pixels > std::f64::consts::SQRT_2 => "small_cells",
            0 => "smooth_cells",
            _ if pixels == 1.0 && !boosts_loners && !field.contents.sight.shows_activity => "exact_density",
            _ => "smooth_density",
        };
        let single = |position: [f64; 2]| position.map(|bins| bins.clamp(-1e9, 1e9) as f32);
        let cells_a_pixel = camera.zoom.recip();
        let view = ViewUniform {
            corner: single(corner),
            step: single([1.0 / pixels, 1.0 / pixels / row_height]),
            first: single(first),
            end: single(end),
            shear: shear as f32,
            boosts_loners: boosts_loners.into(),
            last_bin: framing.size().map(|side| side as f32 - 1.0),
            usual_density: field.contents.usual_density as f32,
            gain: (cells_a_pixel / 5.0).min(16.0) as f32,
            stretch: ((cells_a_pixel - STRETCHED_FROM) / 8.0).clamp(0.0, 1.0) as f32,
            unused: 0.0,
        };
        Self { view, entry }
    }
}

/// The pixels of `picture` that were in sight when `field` was gathered.
pub fn pixels_known(field: &Field, picture: &Picture) -> Rect {
    let sight = field.contents.sight;
    let moved = |x: i64, y: i64| {
        let world = sight.camera.world_at([x as f64, y as f64], sight.screen);
        picture.camera.pixel_of(world, picture.screen).map(|pixel| pixel.clamp(-1e9, 1e9).round() as i64)
    };
    let [left, top] = moved(sight.pixels.x, sight.pixels.y);
    let [right, bottom] = moved(sight.pixels.right(), sight.pixels.bottom());
    Rect::new(left, top, right - left, bottom - top)
}
