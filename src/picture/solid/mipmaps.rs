//! The flat picture of a whole torus, at every smaller size too, so that it never shimmers.

use std::sync::Arc;

use crate::gpu::{FragmentPass, Gpu, Module, extent, size_of_view, texels_at};
use crate::picture::field::Field;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// The doughnut's texture. Each level is the one before at half the size.
pub struct Mipmaps {
    pub levels: wgpu::TextureView,
    pub sampler: wgpu::Sampler,
    /// Each level is drawn apart and copied in, since not every backend draws in one level while it reads another.
    drafts: Vec<wgpu::TextureView>,
    source: Option<Arc<Field>>,
}

impl Mipmaps {
    fn new(gpu: &Gpu, size: [u32; 2]) -> Self {
        use wgpu::TextureUsages as Usage;
        let usage = Usage::TEXTURE_BINDING | Usage::RENDER_ATTACHMENT | Usage::COPY_SRC | Usage::COPY_DST;
        let mip_level_count = size[0].max(size[1]).ilog2() + 1;
        let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: Some("mipmaps"),
            size: extent(size),
            mip_level_count,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: FORMAT,
            usage,
            view_formats: &[],
        });
        let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u: wgpu::AddressMode::Repeat,
            address_mode_v: wgpu::AddressMode::Repeat,
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            ..Default::default()
        });
        let draft = |level: u32| gpu.texture("mipmaps", size.map(|side| (side >> level).max(1)), FORMAT, usage);
        Self {
            levels: texture.create_view(&wgpu::TextureViewDescriptor::default()),
            sampler,
            drafts: (0..mip_level_count).map(draft).collect(),
            source: None,
        }
    }

    fn redraw(&self, gpu: &Gpu, field: &Field) {
        let bins = field.contents.framing.bins;
        gpu.submit("mipmaps", |encoder| {
            let grid = texels_at(field.bins.texture(), [-bins.x as u32, -bins.y as u32]);
            let whole = self.drafts[0].texture();
            encoder.copy_texture_to_texture(grid, whole.as_image_copy(), whole.size());
            for pair in self.drafts.windows(2) {
                let [width, height] = size_of_view(&pair[1]);
                let (resources, targets) = (&[&pair[0] as _], &[&pair[1]]);
                let part = [0, 0, width, height];
                gpu.draw(encoder, &FragmentPass { module: Module::Halving, entry: "halved", resources, targets, part });
            }
            for (mip_level, draft) in (0..).zip(self.drafts.iter().map(wgpu::TextureView::texture)) {
                let level = wgpu::TexelCopyTextureInfo { mip_level, ..self.levels.texture().as_image_copy() };
                encoder.copy_texture_to_texture(draft.as_image_copy(), level, draft.size());
            }
        });
    }

    /// `field` shows the whole grid, in bins of this `size`. Those in `kept` are used again if they can be.
    pub fn of<'a>(kept: &'a mut Option<Self>, field: &Arc<Field>, size: [u32; 2]) -> &'a Self {
        kept.take_if(|mipmaps| size_of_view(&mipmaps.levels) != size);
        let mipmaps = kept.get_or_insert_with(|| Self::new(&field.gpu, size));
        if mipmaps.source.replace(field.clone()).is_none_or(|source| !Arc::ptr_eq(&source, field)) {
            mipmaps.redraw(&field.gpu, field);
        }
        mipmaps
    }
}
