//! The fragment shaders, compiled when first used.

use std::collections::HashMap;

use crate::gpu::Gpu;
use crate::gpu::kernels::Resource;
use crate::gpu::shader::{assemble, wgsl};

/// The format of every texture that only the renderer sees.
pub const INNER_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Module {
    Field { planes: u32, activity: bool },
    Draw { activity: bool },
    FlashBlend,
}

impl Module {
    pub fn source(self) -> String {
        match self {
            Self::Field { planes, activity } => {
                assemble(&[("PLANES", planes), ("ACTIVITY", activity.into())], &[wgsl!("screen"), wgsl!("field")])
            }
            Self::Draw { activity } => assemble(&[("ACTIVITY", activity.into())], &[wgsl!("screen"), wgsl!("draw")]),
            Self::FlashBlend => assemble(&[], &[wgsl!("screen"), wgsl!("flash_blend")]),
        }
    }

    /// Spelt out, because the entry points of one module use different parts of it.
    fn bindings(self) -> Vec<wgpu::BindingType> {
        let buffer = |ty| wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let texture = |sample_type| wgpu::BindingType::Texture {
            sample_type,
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let uniform = buffer(wgpu::BufferBindingType::Uniform);
        let storage = buffer(wgpu::BufferBindingType::Storage { read_only: true });
        let (cells, colours) =
            (texture(wgpu::TextureSampleType::Uint), texture(wgpu::TextureSampleType::Float { filterable: false }));
        match self {
            Self::Field { .. } => vec![uniform, uniform, uniform, cells, cells, colours, storage],
            Self::Draw { .. } => vec![uniform, uniform, colours],
            Self::FlashBlend => vec![colours, colours, uniform],
        }
    }
}

/// One pass over the top left `size` of its targets.
pub struct Coat<'a> {
    pub module: Module,
    pub entry: &'static str,
    pub resources: &'a [&'a dyn Resource],
    pub targets: &'a [&'a wgpu::TextureView],
    pub size: [u32; 2],
}

#[derive(Default)]
pub struct Pipelines(HashMap<(Module, &'static str, wgpu::TextureFormat), wgpu::RenderPipeline>);

fn compile(gpu: &Gpu, coat: &Coat<'_>) -> wgpu::RenderPipeline {
    let label = Some(coat.entry);
    let source = wgpu::ShaderSource::Wgsl(coat.module.source().into());
    let module = &gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source });
    let entry = |(binding, ty)| wgpu::BindGroupLayoutEntry {
        binding,
        visibility: wgpu::ShaderStages::FRAGMENT,
        ty,
        count: None,
    };
    let entries: Vec<_> = (0..).zip(coat.module.bindings()).map(entry).collect();
    let bindings = gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &entries });
    let layout = wgpu::PipelineLayoutDescriptor { label, bind_group_layouts: &[Some(&bindings)], immediate_size: 0 };
    let targets: Vec<_> = coat.targets.iter().map(|target| Some(target.texture().format().into())).collect();
    gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label,
        layout: Some(&gpu.device.create_pipeline_layout(&layout)),
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: Default::default(), buffers: &[] },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: label,
            compilation_options: Default::default(),
            targets: &targets,
        }),
        primitive: wgpu::PrimitiveState::default(),
        depth_stencil: None,
        multisample: wgpu::MultisampleState::default(),
        multiview_mask: None,
        cache: None,
    })
}

impl Pipelines {
    pub fn apply(&mut self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, coat: &Coat<'_>) {
        let key = (coat.module, coat.entry, coat.targets[0].texture().format());
        let pipeline = self.0.entry(key).or_insert_with(|| compile(gpu, coat));
        let mut pass = begin_pass(encoder, coat.entry, coat.targets);
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &gpu.bind(&pipeline.get_bind_group_layout(0), coat.resources), &[]);
        pass.set_scissor_rect(0, 0, coat.size[0], coat.size[1]);
        pass.draw(0..3, 0..1);
    }
}

/// A pass that draws over what its targets hold.
pub fn begin_pass(
    encoder: &mut wgpu::CommandEncoder,
    label: &str,
    targets: &[&wgpu::TextureView],
) -> wgpu::RenderPass<'static> {
    let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
    let attachment =
        |view| Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops });
    let color_attachments: Vec<_> = targets.iter().copied().map(attachment).collect();
    let descriptor =
        wgpu::RenderPassDescriptor { label: Some(label), color_attachments: &color_attachments, ..Default::default() };
    encoder.begin_render_pass(&descriptor).forget_lifetime()
}

pub fn inner_texture(gpu: &Gpu, label: &str, size: [u32; 2]) -> wgpu::TextureView {
    use wgpu::TextureUsages as Usage;
    gpu.texture(label, size, INNER_FORMAT, Usage::RENDER_ATTACHMENT | Usage::TEXTURE_BINDING | Usage::COPY_SRC)
}

pub fn size_of_view(view: &wgpu::TextureView) -> [u32; 2] {
    [view.texture().width(), view.texture().height()]
}
