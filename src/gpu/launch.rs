//! Compiled kernels, and how to launch one.

use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use lru::LruCache;

use super::kernels::Kernel;
use super::shader::shader_module;

/// `GROUPS_IN_ROW` in `common.wgsl`.
const GROUPS_IN_ROW: u32 = 4096;

/// Enough for every preset in two shapes, while trying rule after rule keeps memory flat.
const MOST_CACHED: NonZeroUsize = NonZeroUsize::new(96).unwrap();

/// One kernel's pipeline on one device, which is compiled at most once.
#[derive(Default)]
pub struct CachedKernel {
    /// Holds `None` if the device failed before the kernel was ready.
    pub(super) pipeline: OnceLock<Option<wgpu::ComputePipeline>>,
    /// For each variant of the machine code: whether warming it up has begun, and whether that is over.
    pub is_warming: [OnceLock<()>; 4],
    pub is_warm: [OnceLock<()>; 4],
}

/// The kernels that a device has used most recently.
pub struct KernelCache {
    entries: Mutex<LruCache<Kernel, Arc<CachedKernel>>>,
    /// Lets a test change the text of each kernel before it is compiled.
    #[cfg(test)]
    pub rewrite: OnceLock<Box<dyn Fn(Kernel, String) -> String + Send + Sync>>,
}

impl Default for KernelCache {
    fn default() -> Self {
        Self {
            entries: Mutex::new(LruCache::new(MOST_CACHED)),
            #[cfg(test)]
            rewrite: OnceLock::new(),
        }
    }
}

impl KernelCache {
    pub fn entry(&self, kernel: Kernel) -> Arc<CachedKernel> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(kernel, Arc::default).clone()
    }

    pub(super) fn compile(&self, device: &wgpu::Device, kernel: Kernel) -> wgpu::ComputePipeline {
        let description = format!("{kernel:?}");
        let label = description.split(' ').next();
        let source = kernel.source();
        #[cfg(test)]
        let source = match self.rewrite.get() {
            Some(rewrite) => rewrite(kernel, source),
            None => source,
        };
        device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label,
            layout: None,
            module: &shader_module(device, label, &source),
            entry_point: Some("main"),
            compilation_options: wgpu::PipelineCompilationOptions::default(),
            cache: None,
        })
    }
}

/// A kernel with its resources bound. On a device that has failed, it does nothing.
pub struct Launch {
    bound: Option<(wgpu::ComputePipeline, wgpu::BindGroup)>,
    workgroup: u32,
}

impl Launch {
    pub(super) fn new(
        device: &wgpu::Device,
        kernel: Kernel,
        pipeline: Option<&wgpu::ComputePipeline>,
        resources: &[&dyn Resource],
    ) -> Self {
        let bound = pipeline.map(|it| (it.clone(), bind(device, &it.get_bind_group_layout(0), resources)));
        Self { bound, workgroup: kernel.workgroup() }
    }

    pub fn dispatch(&self, pass: &mut wgpu::ComputePass<'_>, invocations: u32) {
        let groups = invocations.div_ceil(self.workgroup);
        if self.bind(pass) {
            pass.dispatch_workgroups(groups.min(GROUPS_IN_ROW), groups.div_ceil(GROUPS_IN_ROW), 1);
        }
    }

    pub fn dispatch_indirect(&self, pass: &mut wgpu::ComputePass<'_>, workgroups: &wgpu::Buffer, offset: u64) {
        if self.bind(pass) {
            pass.dispatch_workgroups_indirect(workgroups, offset);
        }
    }

    /// Dispatches in a pass of its own.
    pub fn run(&self, encoder: &mut wgpu::CommandEncoder, invocations: u32) {
        self.dispatch(&mut encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default()), invocations);
    }

    /// Returns whether there is anything to dispatch.
    fn bind(&self, pass: &mut wgpu::ComputePass<'_>) -> bool {
        let Some((pipeline, bindings)) = &self.bound else { return false };
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, bindings, &[]);
        true
    }
}

/// Anything that can be bound to a shader.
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
