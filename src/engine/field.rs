//! A field: the part of a world that is in sight, at about a texel for each pixel.

use std::sync::Arc;

use super::framing::{Framing, Sight};
use super::icons::IconSheet;
use super::look::Look;
use super::solid::{Exposure, Workshop};
use crate::gpu::{Gpu, size_of_view};
use crate::life::{Automaton, Cells, Rect, Topology};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// Textures are made in steps of this, so that a moving camera can use them again.
const SIZE_STEP: u32 = 256;

/// Ages and trails move on by at most this many generations a frame, so that they still show at high speed.
const MOST_AGEING: u64 = 3;

/// After a step back of no more than this, the ages and trails are still nearly right.
const MOST_STEP_BACK: u64 = 8;

/// What a field shows.
#[derive(Clone, Copy, PartialEq)]
pub struct Contents {
    pub framing: Framing,
    pub sight: Sight,
    pub look: Look,
    pub automaton: Option<Automaton>,
    pub topology: Topology,
    pub generation: u64,
    pub revision: u64,
}

/// Smaller cells have no room for an icon.
const ICONS_FROM: f64 = 6.0;

impl Contents {
    pub fn icon_sheet(&self) -> Option<IconSheet> {
        let Sight { theme, seen_at, screen, style, .. } = self.sight;
        let has_room =
            self.has_history() && seen_at >= ICONS_FROM && screen.lattice.has_square_cells() && !style.shows_activity;
        let automaton = self.automaton.filter(|automaton| has_room && !automaton.looks.icons.is_empty());
        automaton.map(|automaton| IconSheet::new(automaton, theme, seen_at))
    }

    /// Whether the ages and trails of its cells are kept.
    pub fn has_history(&self) -> bool {
        self.framing.level == 0 && self.look.shows_ages()
    }
}

/// It never changes while anything holds it, so one thread can draw it while another gathers the next.
pub struct Field {
    pub gpu: Gpu,
    pub contents: Contents,
    /// `field.wgsl` says what a texel holds. The texture may be larger than the framing.
    pub bins: Arc<wgpu::TextureView>,
    /// If there are any, the alpha of a bin is its state.
    pub icons: Option<Arc<wgpu::TextureView>>,
    pub companions: Vec<Companion>,
    /// For a three-dimensional view, whose bins are the pixels of its picture.
    pub exposure: Option<Exposure>,
}

/// The same sight of a world that goes in step with this one.
pub struct Companion {
    pub field: Arc<Field>,
    pub population: u128,
    /// The cells in which the two differ, if they are compared.
    pub difference: Option<Cells>,
}

/// For an engine that keeps no heat, what has burnt lately in sight.
pub struct Afterglow {
    pub level: u32,
    pub spots: Rect,
    pub generation: u64,
    pub values: Vec<f32>,
}

/// Where an engine gathers a field to.
pub struct Targets<'a> {
    pub bins: &'a wgpu::TextureView,
    pub history: &'a wgpu::TextureView,
    pub earlier_history: &'a wgpu::TextureView,
    /// The cells that `earlier_history` knows, and the generations since.
    pub past: Option<(Rect, u64)>,
    pub afterglow: &'a mut Option<Afterglow>,
    scratch: &'a mut Pool,
}

impl Targets<'_> {
    /// A texture for a step on the way.
    pub fn scratch(&mut self, gpu: &Gpu, size: [u32; 2]) -> Arc<wgpu::TextureView> {
        self.scratch.take(gpu, size)
    }
}

/// Textures to use again once nothing else holds them.
#[derive(Default)]
pub struct Pool {
    textures: Vec<Arc<wgpu::TextureView>>,
}

impl Pool {
    pub fn take(&mut self, gpu: &Gpu, size: [u32; 2]) -> Arc<wgpu::TextureView> {
        let is_free = |texture: &Arc<wgpu::TextureView>| Arc::strong_count(texture) == 1;
        // Two that are asked for alike must be alike, since one pass draws in both.
        let roomy = size.map(|side| side.next_multiple_of(SIZE_STEP).min(gpu.max_texture_side()));
        let fits = |texture: &wgpu::TextureView| size_of_view(texture) == roomy;
        self.textures.retain(|texture| fits(texture) || !is_free(texture));
        if let Some(free) = self.textures.iter().find(|texture| is_free(texture) && fits(texture)) {
            return free.clone();
        }
        let texture = Arc::new(gpu.target("field", roomy, FORMAT));
        self.textures.push(texture.clone());
        texture
    }
}

/// Makes one field after another of the same world, and carries the ages and trails of cells between them.
#[derive(Default)]
pub struct Gatherer {
    pool: Pool,
    scratch: Pool,
    latest: Option<Arc<Field>>,
    history: Option<Arc<wgpu::TextureView>>,
    afterglow: Option<Afterglow>,
    pub companions: Vec<Self>,
    pub solid: Workshop,
}

impl Gatherer {
    /// Has `fill` write the field, unless the last one already shows this.
    pub fn gather(&mut self, gpu: &Gpu, contents: Contents, fill: impl FnOnce(&mut Targets<'_>)) -> Arc<Field> {
        if self.latest.as_ref().is_some_and(|latest| !latest.gpu.is_same_device(gpu)) {
            *self = Self::default();
        }
        if let Some(latest) = self.latest.as_ref().filter(|latest| latest.contents == contents) {
            return latest.clone();
        }
        let icons = contents.icon_sheet().map(|sheet| {
            let same = self.latest.as_ref().filter(|latest| latest.contents.icon_sheet() == Some(sheet));
            same.and_then(|latest| latest.icons.clone()).unwrap_or_else(|| sheet.draw(gpu))
        });
        let earlier = self.latest.take().map(|field| field.contents);
        let earlier = earlier
            .filter(|earlier| earlier.has_history() && earlier.generation <= contents.generation + MOST_STEP_BACK);
        let past = earlier.map(|earlier| {
            (earlier.framing.cells(), contents.generation.saturating_sub(earlier.generation).min(MOST_AGEING))
        });

        let size = contents.framing.size();
        let bins = self.pool.take(gpu, size);
        let history = self.pool.take(gpu, size);
        let earlier_history = self.history.replace(history.clone()).unwrap_or_else(|| self.pool.take(gpu, size));
        fill(&mut Targets {
            scratch: &mut self.scratch,
            afterglow: &mut self.afterglow,
            bins: &bins,
            history: &history,
            earlier_history: &earlier_history,
            past,
        });
        self.latest
            .insert(Arc::new(Field { gpu: gpu.clone(), contents, bins, icons, companions: Vec::new(), exposure: None }))
            .clone()
    }
}
