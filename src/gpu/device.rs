//! Choosing an adapter, and noticing when its device fails.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, OnceLock, RwLock};
use std::time::Duration;

use super::error::{Fault, GpuError};
use super::fragment::{FragmentPass, Pipelines};
use super::kernels::Kernel;
use super::launch::{KernelCache, Launch, Resource};
use super::pacing::Pacing;
use super::profile::Profile;
use super::relay::Relay;
use super::shape::Shape;
use crate::life::{Rule, Size};

/// How often a thread that waits looks whether a submission has finished.
const LOOKS_IN_A_SLICE: u32 = 12;

/// Stands for a submission, which may not have run yet.
#[derive(Clone)]
pub struct Ticket {
    index: wgpu::SubmissionIndex,
    is_done: Arc<AtomicBool>,
}

/// A device and what belongs to it. Clones share it, on any thread.
#[derive(Clone)]
pub struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// Blends the four nearest texels.
    pub sampler: wgpu::Sampler,
    pub profile: Profile,
    /// Overrides the profile's shape of the step kernel.
    pub tuned_shape: Option<Shape>,
    pub kernels: Arc<KernelCache>,
    /// Set for work that nobody is watching.
    pub gives_way: bool,
    /// The refresh period, in nanoseconds, of the display that a window draws on; 0 if there is no window.
    frame: Arc<AtomicU64>,
    /// Held shared to submit, and alone to configure a surface, which fails if the queue is busy.
    gate: Arc<RwLock<()>>,
    pub(super) relay: Option<Arc<Relay>>,
    pipelines: Arc<Pipelines>,
    info: Arc<wgpu::AdapterInfo>,
    fault: Arc<OnceLock<Fault>>,
}

/// Honours the `WGPU_*` variables. GL can present only if it is given the display here.
pub fn new_instance(display: Option<Box<dyn wgpu::wgt::WgpuHasDisplayHandle>>) -> wgpu::Instance {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    descriptor.display = display;
    // Checking indirect arguments would double the dispatches of a sparse pass; `tally.wgsl` keeps them in range.
    descriptor.flags = wgpu::InstanceFlags::empty();
    // Windows would page a world that is too large, and not refuse it.
    descriptor.memory_budget_thresholds.for_resource_creation = cfg!(windows).then_some(90);
    wgpu::Instance::new(descriptor.with_env())
}

fn describe(info: &wgpu::AdapterInfo) -> String {
    format!("{} ({})", info.name, info.backend)
}

fn least_lanes(info: &wgpu::AdapterInfo) -> u32 {
    // Metal does not tell, so wgpu gives the least of any Mac.
    let is_apple = info.backend == wgpu::Backend::Metal && info.name.starts_with("Apple");
    if is_apple { 32 } else { info.subgroup_min_size }
}

/// With their drivers, the best first.
pub fn list_adapters(instance: &wgpu::Instance) -> Vec<String> {
    let adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    let mut infos: Vec<_> = adapters.iter().map(wgpu::Adapter::get_info).collect();
    infos.sort_by_key(rank);
    infos
        .iter()
        .map(|info| format!("{}, {}", describe(info), [&*info.driver, &*info.driver_info].join(" ").trim()))
        .collect()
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

    pub fn on(adapter: wgpu::Adapter) -> Result<Self, GpuError> {
        let info = adapter.get_info();
        let subgroups = adapter.features() & wgpu::Features::SUBGROUP;
        let descriptor = wgpu::DeviceDescriptor {
            required_features: subgroups,
            label: Some("lifescope"),
            required_limits: adapter.limits(),
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|error| GpuError::NoDevice { adapter: describe(&info), cause: error.to_string() })?;
        let fault = Arc::new(OnceLock::new());
        let on_loss = fault.clone();
        device.set_device_lost_callback(move |reason, message| {
            let cause = if message.is_empty() { format!("{reason:?}").to_lowercase() } else { message };
            on_loss.get_or_init(|| Fault::Lost(cause));
        });
        let on_error = fault.clone();
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            on_error.get_or_init(|| error.into());
        }));
        let smooth = wgpu::FilterMode::Linear;
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: smooth,
            min_filter: smooth,
            ..Default::default()
        });
        Ok(Self {
            relay: (info.backend == wgpu::Backend::Metal).then(|| Arc::new(Relay::new(&device, &queue))),
            sampler,
            adapter,
            device,
            queue,
            profile: Profile::of(info.device_type, (!subgroups.is_empty()).then(|| least_lanes(&info))),
            tuned_shape: None,
            kernels: Arc::default(),
            gives_way: false,
            frame: Arc::default(),
            gate: Arc::default(),
            pipelines: Arc::default(),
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

    /// Applies the shape that `bench --tune` found for this adapter, if any.
    pub fn tuned(self, shapes: &BTreeMap<String, Shape>) -> Self {
        Self { tuned_shape: shapes.get(&self.full_name()).copied(), ..self }
    }

    /// The step kernel's shape for a rule on a grid.
    pub fn shape_for(&self, rule: &Rule, size: Size) -> Shape {
        let Profile { shape, most_team, invocations_wanted, .. } = self.profile;
        match self.tuned_shape.filter(|tuned| tuned.is_valid() && tuned.team <= most_team) {
            // Its rows were chosen by timing, so they are cut less readily.
            Some(tuned) => tuned.suited_to(rule, size, invocations_wanted / 2),
            None => shape.suited_to(rule, size, invocations_wanted),
        }
    }

    /// Says that a window draws with this device, once in each `frame`, and must not be held up.
    pub fn set_display(&self, frame: Duration) {
        self.frame.store(frame.as_nanos() as u64, Ordering::Relaxed);
    }

    fn display(&self) -> Option<Duration> {
        Some(Duration::from_nanos(self.frame.load(Ordering::Relaxed))).filter(|frame| !frame.is_zero())
    }

    pub fn has_window(&self) -> bool {
        self.display().is_some()
    }

    pub fn giving_way(&self) -> Self {
        Self { gives_way: true, ..self.clone() }
    }

    pub fn pacing(&self) -> Pacing {
        let pacing = Pacing::new(&self.profile, self.display());
        if self.gives_way { pacing.giving_way() } else { pacing }
    }

    pub fn is_same_device(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.fault, &other.fault)
    }

    /// Fails from the first fault on.
    pub fn check(&self) -> Result<(), Fault> {
        self.fault.get().cloned().map_or(Ok(()), Err)
    }

    /// Returns the first fault, which is the cause of any others.
    pub fn report(&self, fault: Fault) -> Fault {
        self.fault.get_or_init(|| fault).clone()
    }

    fn poll_with(&self, poll: wgpu::PollType) -> Result<(), Fault> {
        self.check()?;
        // wgpu panics when it finds the device gone in the middle of a poll.
        match catch_unwind(AssertUnwindSafe(|| self.device.poll(poll))) {
            Ok(Ok(_)) => self.check(),
            Ok(Err(error)) => Err(self.report(Fault::Lost(error.to_string()))),
            Err(_) => Err(self.report(Fault::Lost("it stopped answering".into()))),
        }
    }

    /// Completes whichever readbacks are ready, without waiting.
    pub fn poll(&self) -> Result<(), Fault> {
        self.poll_with(wgpu::PollType::Poll)
    }

    pub fn is_done(&self, ticket: &Ticket) -> Result<bool, Fault> {
        self.poll().map(|()| ticket.is_done.load(Ordering::Acquire))
    }

    pub fn wait_for(&self, ticket: &Ticket) -> Result<(), Fault> {
        if !self.has_window() {
            return self
                .poll_with(wgpu::PollType::Wait { submission_index: Some(ticket.index.clone()), timeout: None });
        }
        // A wait inside wgpu holds a lock that the window needs to present, and one with a timeout can panic when
        // another thread polls.
        while !self.is_done(ticket)? {
            std::thread::sleep(self.pacing().slice / LOOKS_IN_A_SLICE);
        }
        Ok(())
    }

    /// Waits for everything submitted so far, on any thread.
    pub fn wait(&self) -> Result<(), Fault> {
        self.wait_for(&self.submit("wait", |_| ()))
    }

    /// Records commands and submits them.
    pub fn submit(&self, label: &str, record: impl FnOnce(&mut wgpu::CommandEncoder)) -> Ticket {
        self.submit_witnessed(label, None, record)
    }

    /// With a relay, the last bytes of `witness` tell whether every submission so far has run.
    pub(super) fn submit_witnessed(
        &self,
        label: &str,
        witness: Option<&wgpu::Buffer>,
        record: impl FnOnce(&mut wgpu::CommandEncoder),
    ) -> Ticket {
        let mut encoder = self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some(label) });
        record(&mut encoder);
        let is_done = Arc::new(AtomicBool::new(false));
        let flag = is_done.clone();
        encoder.on_submitted_work_done(move || flag.store(true, Ordering::Release));
        let _turn = self.relay.as_ref().map(|relay| relay.hand_on(&mut encoder, witness));
        let commands = encoder.finish();
        let _gate = self.gate.read();
        Ticket { index: self.queue.submit([commands]), is_done }
    }

    pub fn launch(&self, kernel: Kernel, resources: &[&dyn Resource]) -> Launch {
        self.kernels.launch(&self.device, kernel, resources)
    }

    pub fn draw(&self, encoder: &mut wgpu::CommandEncoder, pass: &FragmentPass<'_>) {
        self.pipelines.record(&self.device, encoder, pass);
    }

    pub fn configure(&self, surface: &wgpu::Surface<'_>, configuration: &wgpu::SurfaceConfiguration) {
        let _gate = self.gate.write();
        surface.configure(&self.device, configuration);
    }

    pub fn buffer(&self, label: &str, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    pub fn filled_storage(&self, label: &str, contents: &[impl bytemuck::Pod]) -> wgpu::Buffer {
        let buffer = self.storage(label, size_of_val(contents) as u64);
        self.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(contents));
        buffer
    }

    pub fn storage(&self, label: &str, size: u64) -> wgpu::Buffer {
        use wgpu::BufferUsages as Usage;
        self.buffer(label, size, Usage::STORAGE | Usage::COPY_SRC | Usage::COPY_DST)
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

    /// An array of layers, for kernels to write and anything to read. It may have one layer more than is asked for.
    /// It is no 3D texture, because on OpenGL wgpu writes and copies only the first layer of those.
    pub fn solid_texture(&self, label: &str, texels: [u32; 3], format: wgpu::TextureFormat) -> wgpu::TextureView {
        use wgpu::TextureUsages as Usage;
        let [width, height, depth] = texels;
        // On OpenGL, wgpu would take these for a plain texture or a cube map.
        let is_ambiguous = depth == 1 || (width == height && depth.is_multiple_of(6));
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d { width, height, depth_or_array_layers: depth + u32::from(is_ambiguous) },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: Usage::TEXTURE_BINDING | Usage::STORAGE_BINDING | Usage::COPY_SRC | Usage::COPY_DST,
            view_formats: &[],
        });
        texture.create_view(&wgpu::TextureViewDescriptor::default())
    }

    /// `None` if there is no memory for what `make` makes.
    pub fn if_there_is_room<T>(&self, make: impl FnOnce() -> T) -> Option<T> {
        // The view of a texture that failed is a validation error in turn.
        let scopes =
            [wgpu::ErrorFilter::Validation, wgpu::ErrorFilter::OutOfMemory].map(|it| self.device.push_error_scope(it));
        let made = make();
        let errors = scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).count();
        (errors == 0).then_some(made)
    }

    /// A texture to draw in, and then read from.
    pub fn target(&self, label: &str, size: [u32; 2], format: wgpu::TextureFormat) -> wgpu::TextureView {
        use wgpu::TextureUsages as Usage;
        self.texture(label, size, format, Usage::RENDER_ATTACHMENT | Usage::TEXTURE_BINDING | Usage::COPY_SRC)
    }

    pub fn max_texture_side(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }
}
