//! Compiled kernels, and how to launch one.

use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use lru::LruCache;

use super::kernels::Kernel;

/// `GROUPS_IN_ROW` in `common.wgsl`.
const GROUPS_IN_ROW: u32 = 4096;

/// Enough for every preset in two shapes, while trying rule after rule keeps memory flat.
const MOST_CACHED: NonZeroUsize = NonZeroUsize::new(96).unwrap();

#[derive(Default)]
pub struct CachedKernel {
    pipeline: OnceLock<wgpu::ComputePipeline>,
    /// For each variant of the machine code: whether warming it up has begun, and whether that is over.
    pub is_warming: [OnceLock<()>; 4],
    pub is_warm: [OnceLock<()>; 4],
}

pub struct KernelCache {
    entries: Mutex<LruCache<Kernel, Arc<CachedKernel>>>,
}

impl Default for KernelCache {
    fn default() -> Self {
        Self { entries: Mutex::new(LruCache::new(MOST_CACHED)) }
    }
}

impl KernelCache {
    pub fn entry(&self, kernel: Kernel) -> Arc<CachedKernel> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(kernel, Arc::default).clone()
    }

    /// Compiles the kernel first if need be.
    pub fn launch(&self, device: &wgpu::Device, kernel: Kernel, resources: &[&dyn Resource]) -> Launch {
        let pipeline = self.entry(kernel).pipeline.get_or_init(|| compile(device, kernel)).clone();
        let bindings = bind(device, &pipeline.get_bind_group_layout(0), resources);
        Launch { pipeline, bindings, workgroup: kernel.workgroup() }
    }
}

fn compile(device: &wgpu::Device, kernel: Kernel) -> wgpu::ComputePipeline {
    let description = format!("{kernel:?}");
    let label = description.split(' ').next();
    let source = wgpu::ShaderSource::Wgsl(kernel.source().into());
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source });
    device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label,
        layout: None,
        module: &module,
        entry_point: Some("main"),
        compilation_options: wgpu::PipelineCompilationOptions::default(),
        cache: None,
    })
}

/// A kernel with its resources bound.
pub struct Launch {
    pipeline: wgpu::ComputePipeline,
    bindings: wgpu::BindGroup,
    workgroup: u32,
}

impl Launch {
    pub fn dispatch(&self, pass: &mut wgpu::ComputePass<'_>, invocations: u32) {
        let groups = invocations.div_ceil(self.workgroup);
        self.bind(pass);
        pass.dispatch_workgroups(groups.min(GROUPS_IN_ROW), groups.div_ceil(GROUPS_IN_ROW), 1);
    }

    pub fn dispatch_indirect(&self, pass: &mut wgpu::ComputePass<'_>, workgroups: &wgpu::Buffer, offset: u64) {
        self.bind(pass);
        pass.dispatch_workgroups_indirect(workgroups, offset);
    }

    /// Dispatches in a pass of its own.
    pub fn run(&self, encoder: &mut wgpu::CommandEncoder, invocations: u32) {
        self.dispatch(&mut encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default()), invocations);
    }

    fn bind(&self, pass: &mut wgpu::ComputePass<'_>) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bindings, &[]);
    }
}

pub trait Resource {
    fn binding(&self) -> wgpu::BindingResource<'_>;
}

impl Resource for wgpu::Buffer {
    fn binding(&self) -> wgpu::BindingResource<'_> {
        self.as_entire_binding()
    }
}

impl Resource for wgpu::TextureView {
    fn binding(&self) -> wgpu::BindingResource<'_> {
        wgpu::BindingResource::TextureView(self)
    }
}

impl Resource for wgpu::Sampler {
    fn binding(&self) -> wgpu::BindingResource<'_> {
        wgpu::BindingResource::Sampler(self)
    }
}

/// Binds `resources` in the order of their binding numbers.
pub fn bind(device: &wgpu::Device, layout: &wgpu::BindGroupLayout, resources: &[&dyn Resource]) -> wgpu::BindGroup {
    let entries: Vec<_> =
        (0..).zip(resources).map(|(binding, it)| wgpu::BindGroupEntry { binding, resource: it.binding() }).collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: Some("resources"), layout, entries: &entries })
}
