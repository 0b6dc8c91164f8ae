//! Every compute kernel: its source, its compiled pipeline, and how to launch it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::shader::{assemble, wgsl};
use super::step::rehearse;
use super::{Gpu, circuit};
use crate::life::{LargerRule, LocalRule, Reach};

/// `GROUPS_IN_ROW` in `common.wgsl`.
const GROUPS_IN_ROW: u32 = 4096;

/// Enough for every preset in two shapes, while trying rule after rule keeps memory flat.
const MOST_CACHED: usize = 96;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kernel {
    Step { rule: LocalRule, generations: u32, parity: u32, words: u32, workgroup: u32, walls: bool },
    Larger { rule: LargerRule, workgroup: u32, walls: bool },
    Elementary,
    Seam,
    Merge,
    Scatter,
    Fill,
    Recast,
    Compare { planes: u32, workgroup: u32 },
    Wake,
    Tally { clears: bool, workgroup: u32 },
    Survey { planes: u32, activity: bool },
    Summary,
    FlashMeter,
}

fn state_constants(states: u16) -> [(&'static str, u32); 2] {
    [("STATES", states.into()), ("PLANES", u32::from(states - 1).ilog2() + 1)]
}

impl Kernel {
    pub fn source(&self) -> String {
        match *self {
            Self::Step { rule, generations, parity, words, workgroup, walls } => {
                let shape = [
                    ("GENERATIONS", generations),
                    ("PARITY", parity),
                    ("WORDS", words),
                    ("RING", words + 1),
                    ("WORKGROUP", workgroup),
                    ("WALLS", walls.into()),
                ];
                let even = circuit::rule_function("rule_even", &rule.table.stored(0));
                let odd = circuit::rule_function("rule_odd", &rule.table.stored(1));
                let constants = [&shape[..], &state_constants(rule.states)].concat();
                assemble(&constants, &[wgsl!("tiles"), wgsl!("ageing"), wgsl!("step"), &even, &odd])
            }
            Self::Larger { rule, workgroup, walls } => {
                let settings = [
                    ("RANGE", rule.range),
                    ("SQUARE", (rule.reach == Reach::Square).into()),
                    ("BIRTH_LEAST", rule.birth[0]),
                    ("BIRTH_SPAN", rule.birth[1] - rule.birth[0]),
                    // The kernel always counts the middle cell.
                    ("SURVIVAL_LEAST", rule.survival[0] + u32::from(!rule.counts_middle)),
                    ("SURVIVAL_SPAN", rule.survival[1] - rule.survival[0]),
                    ("WORKGROUP", workgroup),
                    ("WALLS", walls.into()),
                ];
                let heights: Vec<String> = (0..=rule.range).map(|dx| format!("{}i", rule.half_height(dx))).collect();
                let heights = format!("const HALF_HEIGHTS = array({});", heights.join(", "));
                let constants = [&settings[..], &state_constants(rule.states)].concat();
                assemble(&constants, &[wgsl!("tiles"), wgsl!("ageing"), wgsl!("larger"), &heights])
            }
            Self::Elementary => assemble(&[], &[wgsl!("periodic"), wgsl!("elementary")]),
            Self::Seam => assemble(&[], &[wgsl!("periodic"), wgsl!("seam")]),
            Self::Merge => assemble(&[], &[wgsl!("merge")]),
            Self::Scatter => assemble(&[], &[wgsl!("scatter")]),
            Self::Fill => assemble(&[], &[wgsl!("fill")]),
            Self::Recast => assemble(&[], &[wgsl!("recast")]),
            Self::Compare { planes, workgroup } => {
                assemble(&[("PLANES", planes), ("WORKGROUP", workgroup)], &[wgsl!("tiles"), wgsl!("compare")])
            }
            Self::Wake => assemble(&[], &[wgsl!("tiles"), wgsl!("wake")]),
            Self::Tally { clears, workgroup } => {
                assemble(&[("CLEARS", clears.into()), ("WORKGROUP", workgroup)], &[wgsl!("tiles"), wgsl!("tally")])
            }
            Self::Survey { planes, activity } => {
                assemble(&[("PLANES", planes), ("ACTIVITY", activity.into())], &[wgsl!("survey")])
            }
            Self::Summary => assemble(&[], &[wgsl!("summary")]),
            Self::FlashMeter => assemble(&[], &[wgsl!("flash_meter")]),
        }
    }

    fn workgroup(&self) -> u32 {
        match *self {
            Self::Step { workgroup, .. } | Self::Larger { workgroup, .. } | Self::Compare { workgroup, .. } => {
                workgroup
            }
            _ => 64,
        }
    }

    fn compile(&self, gpu: &Gpu) -> wgpu::ComputePipeline {
        let description = format!("{self:?}");
        let label = description.split(' ').next();
        let source = wgpu::ShaderSource::Wgsl(self.source().into());
        let module = gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source });
        gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label,
            layout: None,
            module: &module,
            entry_point: Some("main"),
            compilation_options: wgpu::PipelineCompilationOptions::default(),
            cache: None,
        })
    }
}

#[derive(Default)]
struct Entry {
    pipeline: OnceLock<wgpu::ComputePipeline>,
    /// For each of `step::variant`: whether compiling has begun, and whether it is over.
    started: [OnceLock<()>; 4],
    warm: [OnceLock<()>; 4],
}

#[derive(Default)]
pub struct KernelCache {
    entries: Mutex<HashMap<Kernel, (Arc<Entry>, std::time::Instant)>>,
}

impl KernelCache {
    fn entry(&self, kernel: Kernel) -> Arc<Entry> {
        let now = std::time::Instant::now();
        let mut entries = self.entries.lock().unwrap_or_else(PoisonError::into_inner);
        if entries.len() > MOST_CACHED
            && let Some(stalest) = entries.iter().min_by_key(|(_, (_, used))| *used).map(|(kernel, _)| *kernel)
        {
            entries.remove(&stalest);
        }
        let (entry, used) = entries.entry(kernel).or_insert_with(|| (Arc::default(), now));
        *used = now;
        entry.clone()
    }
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

    pub fn dispatch_indirect(&self, pass: &mut wgpu::ComputePass<'_>, workgroups: &wgpu::Buffer) {
        self.bind(pass);
        pass.dispatch_workgroups_indirect(workgroups, 0);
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

impl Gpu {
    /// Binds `resources` in the order of their binding numbers.
    pub(super) fn bind(&self, layout: &wgpu::BindGroupLayout, resources: &[&dyn Resource]) -> wgpu::BindGroup {
        let entries: Vec<_> = (0..)
            .zip(resources)
            .map(|(binding, it)| wgpu::BindGroupEntry { binding, resource: it.binding() })
            .collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("resources"),
            layout,
            entries: &entries,
        })
    }

    /// Compiles the kernel first if need be.
    pub(super) fn launch(&self, kernel: Kernel, resources: &[&dyn Resource]) -> Launch {
        let pipeline = self.kernels.entry(kernel).pipeline.get_or_init(|| kernel.compile(self)).clone();
        let bindings = self.bind(&pipeline.get_bind_group_layout(0), resources);
        Launch { pipeline, bindings, workgroup: kernel.workgroup() }
    }

    /// Compiles a step kernel to the end, so that its first pass takes no longer than the others.
    pub(super) fn warm_up(&self, kernel: Kernel, variant: usize) {
        self.kernels.entry(kernel).warm[variant].get_or_init(|| {
            // Mesa's software driver generates code at the first dispatch, holding up the queue and so the window.
            // A rehearsal on another device leaves that code in Mesa's cache.
            if self.has_window
                && self.is_software()
                && let Ok(understudy) = Gpu::on(self.adapter.clone())
            {
                rehearse(&understudy, kernel, variant);
            }
            rehearse(self, kernel, variant);
        });
    }

    pub(super) fn is_warm(&self, kernel: Kernel, variant: usize) -> bool {
        self.kernels.entry(kernel).warm[variant].get().is_some()
    }

    /// Does as [`Self::warm_up`] on another thread, and says whether that is over.
    pub(super) fn warm_up_in_background(&self, kernel: Kernel, variant: usize) -> bool {
        if !self.is_warm(kernel, variant) && self.kernels.entry(kernel).started[variant].set(()).is_ok() {
            let gpu = self.clone();
            std::thread::spawn(move || gpu.warm_up(kernel, variant));
        }
        self.is_warm(kernel, variant)
    }
}
