//! Pictures of solid cells.

use std::sync::Arc;

use glam::{DVec3, I64Vec3, UVec3};

use super::accumulator::{RayPass, padded};
use super::bricks::Bricks;
use super::cache::SolidCache;
use crate::engine::{Status, Volume};
use crate::gpu::{Gpu, Module, Uniform, shader_struct};
use crate::life::{Cuboid, Space, SpaceExtent};
use crate::picture::field::Field;
use crate::picture::look::Look;
use crate::picture::spec::FieldSpec;
use crate::view::{Eye, Pose};

const BLOOM: f32 = 0.05;

shader_struct! {
    pub struct StackUniform = "Stack" {
        first: [f32; 4],
        end: [f32; 4],
        sides: [f32; 4],
        thickness: f32,
        states: f32,
        cut: f32,
        glow: f32,
    }
}

/// A volume as it is to be shown.
pub struct Stack<'a> {
    pub volume: &'a Volume,
    /// Holds every cell that is shown.
    pub live: Cuboid,
    /// Of the cells about the middle, for their colours.
    pub radius: f64,
    /// The lowest so many are shown.
    pub layers: u32,
    pub thickness: f64,
    pub is_history: bool,
    pub eye: Eye,
    pub floor: (DVec3, f64),
    pub depth: f64,
}

pub fn stack_field(
    gpu: &Gpu,
    stack: &Stack<'_>,
    status: &Status,
    spec: &FieldSpec,
    cache: &mut SolidCache,
) -> Arc<Field> {
    let Stack { volume, live, layers, is_history, eye, floor, depth, .. } = *stack;
    let bricks = Bricks::of(&mut cache.bricks, gpu, volume, status.revision, layers);
    let glows = spec.glows() && spec.theme.is_dark;
    let uniform = StackUniform {
        first: padded(I64Vec3::from(live.first).as_dvec3(), 0.0),
        end: padded(I64Vec3::from(live.end).as_dvec3(), 0.0),
        sides: padded(UVec3::from(volume.stacking.sides).as_dvec3(), stack.radius),
        thickness: stack.thickness as f32,
        states: status.setup.rule.states().into(),
        cut: if layers < volume.stacking.sides[2] { layers as f32 } else { 0.0 },
        glow: glows.into(),
    };
    let uniform = Uniform::constant(gpu, &uniform);
    let ray_pass = RayPass {
        spec,
        status,
        look: Look::with_bloom(if glows { BLOOM } else { 0.0 }),
        eye,
        floor,
        depth,
        module: Module::Cubes { planes: volume.stacking.planes, is_history },
        cost: 1.0,
        resources: &[&uniform, &volume.cells, &bricks.bricks, &bricks.fine_haze, &bricks.coarse_hazes[1], &gpu.sampler],
    };
    cache.accumulator.accumulate(gpu, &ray_pass)
}

pub fn space_field(
    gpu: &Gpu,
    volume: &Volume,
    status: &Status,
    spec: &FieldSpec,
    cache: &mut SolidCache,
) -> Arc<Field> {
    cache.use_device(gpu);
    let space = Space { sides: volume.stacking.sides, wraps: status.setup.topology.edges().wraps() };
    let pose = spec.solid.map_or(Pose::default(), |solid| solid.pose);
    let space_extent = status.summary.as_ref().and_then(|summary| summary.space_extent);
    let SpaceExtent { cuboid: live, radius } =
        space_extent.unwrap_or(SpaceExtent { cuboid: Cuboid::of_cell([0; 3]), radius: 1.0 });
    // The floor comes nearer with the camera, but stays under the cells.
    let (middle, nearness) = (UVec3::from(space.sides).as_dvec3() / 2.0, pose.distance.min(1.0));
    let height = (middle.z - 0.8 * nearness * middle.length()).max(0.0).min(live.first[2] as f64)
        - 0.04 * nearness * middle.length();
    let stack = Stack {
        volume,
        live,
        radius,
        layers: pose.layers_of(space),
        thickness: 1.0,
        is_history: false,
        eye: pose.eye_on(space, spec.screen),
        floor: (middle.with_z(height), 1.15 * nearness.max(0.1) * middle.length()),
        depth: 1.0,
    };
    stack_field(gpu, &stack, status, spec, cache)
}
