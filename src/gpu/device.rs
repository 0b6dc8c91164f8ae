//! Choosing an adapter, and noticing when its device fails.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock, RwLock};
use std::time::Duration;

use super::kernels::KernelCache;
use super::step::SUBMISSION;
use super::{GpuError, Shape};

/// A device and what belongs to it. Clones share it, on any thread.
#[derive(Clone)]
pub struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// Overrides the default shape of the step kernel.
    pub tuned_shape: Option<Shape>,
    /// How long one submission of stepping should take.
    pub submission: Duration,
    /// Set when a window draws with this device, and must not be held up.
    pub has_window: bool,
    /// Held shared to submit, and alone to configure a surface, which fails if the queue is busy.
    gate: Arc<RwLock<()>>,
    pub(super) kernels: Arc<KernelCache>,
    info: Arc<wgpu::AdapterInfo>,
    fault: Arc<OnceLock<String>>,
}

/// Honours the `WGPU_*` variables. GL can present only if it is given the display here.
pub fn new_instance(display: Option<Box<dyn wgpu::wgt::WgpuHasDisplayHandle>>) -> wgpu::Instance {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    descriptor.display = display;
    // Checking indirect arguments would double the dispatches of a sparse pass; `tally.wgsl` keeps them in range.
    descriptor.flags = wgpu::InstanceFlags::empty();
    wgpu::Instance::new(descriptor.with_env())
}

fn describe(info: &wgpu::AdapterInfo) -> String {
    format!("{} ({})", info.name, info.backend)
}

/// Lower is better.
fn rank(info: &wgpu::AdapterInfo) -> (u8, bool) {
    let prefers_low_power = wgpu::PowerPreference::from_env() == Some(wgpu::PowerPreference::LowPower);
    let kind = match info.device_type {
        wgpu::DeviceType::IntegratedGpu if prefers_low_power => 0,
        wgpu::DeviceType::DiscreteGpu => 1,
        wgpu::DeviceType::IntegratedGpu => 2,
        wgpu::DeviceType::VirtualGpu | wgpu::DeviceType::Other => 3,
        wgpu::DeviceType::Cpu => 4,
    };
    (kind, info.backend == wgpu::Backend::Gl)
}

fn choose_adapter(
    instance: &wgpu::Instance,
    surface: Option<&wgpu::Surface<'_>>,
    wanted: Option<&str>,
) -> Result<wgpu::Adapter, GpuError> {
    let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    adapters.retain(|adapter| {
        adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS)
            && surface.is_none_or(|surface| adapter.is_surface_supported(surface))
    });
    adapters.sort_by_key(|adapter| rank(&adapter.get_info()));
    let names: Vec<String> = adapters.iter().map(|adapter| describe(&adapter.get_info())).collect();
    if adapters.is_empty() {
        return Err(GpuError::NoAdapter);
    }
    let wanted = wanted.map(str::to_owned).or_else(|| std::env::var("WGPU_ADAPTER_NAME").ok()).unwrap_or_default();
    match names.iter().position(|name| name.to_lowercase().contains(&wanted.to_lowercase())) {
        Some(index) => Ok(adapters.swap_remove(index)),
        None => Err(GpuError::NoSuchAdapter { wanted, found: names.join("; ") }),
    }
}

impl Gpu {
    /// `wanted` is any part of an adapter's name; without it the fastest kind wins.
    pub fn new(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
        wanted: Option<&str>,
    ) -> Result<Self, GpuError> {
        Self::on(choose_adapter(instance, surface, wanted)?)
    }

    pub(super) fn on(adapter: wgpu::Adapter) -> Result<Self, GpuError> {
        let info = adapter.get_info();
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("lifescope"),
            required_limits: adapter.limits(),
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|error| GpuError::Fault(format!("{} would not start: {error}", describe(&info))))?;
        let fault = Arc::new(OnceLock::new());
        let (on_loss, on_error) = (fault.clone(), fault.clone());
        device.set_device_lost_callback(move |_, message| {
            on_loss.get_or_init(|| format!("the device was lost. {message}").trim().to_owned());
        });
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            on_error.get_or_init(|| error.to_string());
        }));
        Ok(Self {
            adapter,
            device,
            queue,
            tuned_shape: None,
            has_window: false,
            gate: Arc::default(),
            submission: SUBMISSION,
            kernels: Arc::default(),
            info: Arc::new(info),
            fault,
        })
    }

    pub fn name(&self) -> &str {
        &self.info.name
    }

    /// The name with the backend, since one card is tuned differently on each.
    pub fn full_name(&self) -> String {
        describe(&self.info)
    }

    pub fn kind(&self) -> wgpu::DeviceType {
        self.info.device_type
    }

    pub fn is_software(&self) -> bool {
        self.kind() == wgpu::DeviceType::Cpu
    }

    /// Fails from the first fault on: after one, nothing on this device can be trusted.
    pub fn check(&self) -> Result<(), GpuError> {
        self.fault.get().map_or(Ok(()), |fault| Err(GpuError::Fault(fault.clone())))
    }

    pub fn report_fault(&self, cause: impl Into<String>) -> GpuError {
        GpuError::Fault(self.fault.get_or_init(|| cause.into()).clone())
    }

    fn poll_with(&self, poll: wgpu::PollType) -> Result<(), GpuError> {
        self.check()?;
        // wgpu panics when it finds the device gone in the middle of a poll.
        match catch_unwind(AssertUnwindSafe(|| self.device.poll(poll))) {
            Ok(Ok(_)) => self.check(),
            Ok(Err(error)) => Err(self.report_fault(error.to_string())),
            Err(_) => Err(self.report_fault("the device was lost")),
        }
    }

    /// Completes whichever readbacks are ready, without waiting.
    pub fn poll(&self) -> Result<(), GpuError> {
        self.poll_with(wgpu::PollType::Poll)
    }

    /// Waits for everything submitted so far.
    pub fn wait(&self) -> Result<(), GpuError> {
        self.poll_with(wgpu::PollType::wait_indefinitely())
    }

    /// Records commands and submits them.
    pub fn submit<T>(&self, label: &str, record: impl FnOnce(&mut wgpu::CommandEncoder) -> T) -> T {
        let mut encoder = self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some(label) });
        let result = record(&mut encoder);
        let _gate = self.gate.read();
        self.queue.submit([encoder.finish()]);
        result
    }

    /// Applies the shape that `bench --tune` found for this adapter, if any.
    pub fn tuned(self, shapes: &std::collections::BTreeMap<String, Shape>) -> Self {
        Self { tuned_shape: shapes.get(&self.full_name()).copied(), ..self }
    }

    pub fn configure(&self, surface: &wgpu::Surface<'_>, configuration: &wgpu::SurfaceConfiguration) {
        let _gate = self.gate.write();
        surface.configure(&self.device, configuration);
    }

    pub(super) fn buffer(&self, label: &str, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    pub(super) fn storage(&self, label: &str, size: u64) -> wgpu::Buffer {
        use wgpu::BufferUsages as Usage;
        self.buffer(label, size, Usage::STORAGE | Usage::COPY_SRC | Usage::COPY_DST)
    }

    pub(super) fn uniform<T: bytemuck::Pod>(&self, value: &T) -> wgpu::Buffer {
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_DST;
        let buffer = self.buffer(std::any::type_name::<T>(), size_of::<T>() as u64, usage);
        self.queue.write_buffer(&buffer, 0, bytemuck::bytes_of(value));
        buffer
    }

    pub fn texture(
        &self,
        label: &str,
        [width, height]: [u32; 2],
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> wgpu::TextureView {
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
        });
        texture.create_view(&wgpu::TextureViewDescriptor::default())
    }

    pub fn max_texture_side(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }
}
