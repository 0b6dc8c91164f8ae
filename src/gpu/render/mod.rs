//! Draws a world. The window, `render` and `present --export` all come through here.

mod flash;
mod framing;
mod pipeline;

pub use pipeline::{INNER_FORMAT, begin_pass, inner_texture};
#[cfg(test)]
pub(super) use {flash::GUARD_BYTES, framing::ViewUniform, pipeline::Module};

use flash::FlashGuard;
use framing::{Framing, STRETCHED_FROM, SURVEYED_LEVEL, field_size};
use pipeline::{Coat, Pipelines, size_of_view};

use super::{Gpu, World};
use crate::life::{Edges, Point, Rect};
use crate::view::{Camera, Colour, Screen, Theme};

/// Ages and trails move on by at most this many generations a frame, so that they still show at high speed.
const MOST_AGEING: u64 = 3;

/// Everything about a picture but the cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Picture {
    pub camera: Camera,
    pub screen: Screen,
    pub theme: &'static Theme,
    pub shows_activity: bool,
    /// Ages and trails are forgotten when this changes.
    pub epoch: u64,
    /// The seconds since the last frame, if flashes are to be limited.
    pub flash_guard: Option<f64>,
}

impl Picture {
    /// With no activity view and no flash guard.
    pub fn plain(camera: Camera, screen: Screen, theme: &'static Theme) -> Self {
        Self { camera, screen, theme, shows_activity: false, epoch: 0, flash_guard: None }
    }
}

/// `Field` in `field.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct FieldUniform {
    first_bin: [i32; 2],
    history_shift: [i32; 2],
    history_size: [i32; 2],
    level: u32,
    elapsed: f32,
    states: f32,
    torus: u32,
    unused: [u32; 2],
}

pub(super) fn palette(theme: &Theme) -> [[f32; 4]; 16] {
    let Theme {
        background,
        beyond,
        grid,
        born,
        young,
        old,
        trail,
        quiet,
        glow,
        density: [a, b, c, d],
        dying: [e, f, g],
        ..
    } = *theme;
    [background, beyond, grid, born, young, old, trail, quiet, glow, a, b, c, d, e, f, g].map(|colour: Colour| {
        let [red, green, blue] = colour.bytes().map(|byte| f32::from(byte) / 255.0);
        [red, green, blue, 1.0]
    })
}

/// What the field holds, apart from which cells.
#[derive(Clone, Copy, PartialEq)]
struct Gathered {
    level: u32,
    bins: Rect,
    first_cell: Point,
    theme: &'static Theme,
    shows_activity: bool,
}

#[derive(Clone, Copy)]
struct Contents {
    gathered: Gathered,
    revision: u64,
    generation: u64,
    epoch: u64,
}

struct Field {
    bins: wgpu::TextureView,
    history: [wgpu::TextureView; 2],
    contents: Option<Contents>,
}

#[derive(Default)]
pub struct Renderer {
    pipelines: Pipelines,
    field: Option<Field>,
    guard: Option<FlashGuard>,
}

impl Renderer {
    /// Draws the part of the picture that starts at `offset` over the whole of `target`.
    pub fn draw(&mut self, world: &World, picture: &Picture, target: &wgpu::TextureView, offset: [u32; 2]) {
        let gpu = world.gpu();
        let size = size_of_view(target);
        let framing = Framing::new(world, picture, offset, size);
        let palette = gpu.uniform(&palette(picture.theme));
        let field_size = field_size(size).map(|side| side.min(gpu.max_texture_side()));
        let mut field =
            self.field.take().filter(|field| size_of_view(&field.bins) == field_size).unwrap_or_else(|| Field {
                bins: inner_texture(gpu, "field", field_size),
                history: [(); 2].map(|()| inner_texture(gpu, "ages and trails", field_size)),
                contents: None,
            });
        let kept_guard = self.guard.take().filter(|guard| size_of_view(&guard.fresh) == size);
        let mut guard =
            picture.flash_guard.map(|seconds| (kept_guard.unwrap_or_else(|| FlashGuard::new(gpu, size)), seconds));
        let is_new_scene = field.contents.is_none_or(|contents| contents.epoch != picture.epoch);

        gpu.submit("draw", |encoder| {
            field.gather(&mut self.pipelines, encoder, world, picture, &framing, &palette);
            let coat = Coat {
                module: pipeline::Module::Draw { activity: picture.shows_activity },
                entry: framing.draw_entry,
                resources: &[&gpu.uniform(&framing.view), &palette, &field.bins],
                targets: &[guard.as_ref().map_or(target, |(guard, _)| &guard.fresh)],
                size,
            };
            self.pipelines.apply(gpu, encoder, &coat);
            if let Some((guard, seconds)) = &mut guard {
                if is_new_scene {
                    guard.restart();
                }
                guard.show(gpu, &mut self.pipelines, encoder, target, *seconds);
            }
        });
        self.field = Some(field);
        self.guard = guard.map(|(guard, _)| guard);
    }

    /// Whether the picture is drawn from the world's survey, which must then be current.
    pub fn needs_survey(picture: &Picture) -> bool {
        picture.shows_activity || picture.camera.zoom.recip() > STRETCHED_FROM
    }
}

impl Field {
    fn gather(
        &mut self,
        pipelines: &mut Pipelines,
        encoder: &mut wgpu::CommandEncoder,
        world: &World,
        picture: &Picture,
        framing: &Framing,
        palette: &wgpu::Buffer,
    ) {
        let Framing { level, bins, first_cell, .. } = *framing;
        let gathered =
            Gathered { level, bins, first_cell, theme: picture.theme, shows_activity: picture.shows_activity };
        let is_wanted = |old: Contents| (old.revision, old.epoch) == (world.revision(), picture.epoch);
        if self.contents.is_some_and(|old| old.gathered == gathered && is_wanted(old)) {
            return;
        }
        let (gpu, generation): (&Gpu, u64) = (world.gpu(), world.generation());
        let past = self
            .contents
            .filter(|old| old.gathered.level == 0 && old.epoch == picture.epoch && old.generation <= generation);
        let pair = |point: Point| [point.x, point.y].map(|value| value.clamp(-1 << 30, 1 << 30) as i32);
        let uniform = gpu.uniform(&FieldUniform {
            first_bin: pair(bins.corner()),
            history_shift: past.map_or([0; 2], |old| pair(first_cell - old.gathered.first_cell)),
            history_size: past
                .map_or([0; 2], |old| pair(Point::new(old.gathered.bins.width, old.gathered.bins.height))),
            level,
            elapsed: past.map_or(0, |old| (generation - old.generation).min(MOST_AGEING)) as f32,
            states: world.setup().rule.states().into(),
            torus: (world.setup().edges == Edges::Wrap).into(),
            unused: [0; 2],
        });
        let (entry, targets): (_, &[_]) = match level {
            0 => ("single_cells", &[&self.bins, &self.history[1]]),
            1..SURVEYED_LEVEL => ("small_bins", &[&self.bins]),
            _ => ("large_bins", &[&self.bins]),
        };
        let (grid, [width, height]) = (&world.grid, size_of_view(&self.bins));
        let other_time = &world.other_time().unwrap_or(grid).cells;
        let coat = Coat {
            module: pipeline::Module::Field { planes: grid.layout.planes, activity: picture.shows_activity },
            entry,
            resources: &[
                &grid.uniform,
                &uniform,
                palette,
                &grid.cells,
                other_time,
                &self.history[0],
                &world.survey.patches,
            ],
            targets,
            size: [width.min(bins.width as u32), height.min(bins.height as u32)],
        };
        pipelines.apply(gpu, encoder, &coat);
        self.history.swap(0, 1);
        self.contents = Some(Contents { gathered, revision: world.revision(), generation, epoch: picture.epoch });
    }
}
