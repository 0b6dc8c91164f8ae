//! `lifescope describe-kernel`, which gives `scripts/compare card` the step kernel that a card would run.

use serde::Serialize;

use super::terminal::print;
use crate::engine::dense_invocations;
use crate::gpu::{Kernel, Profile, Shape};
use crate::life::{Rule, Size};

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(long)]
    integrated: bool,
    /// The least size of a subgroup, if there are subgroups
    #[arg(long)]
    lanes: Option<u32>,
    #[arg(long)]
    shape: Option<Shape>,
    #[arg(long, default_value = "Life")]
    rule: Rule,
    /// Of the torus
    #[arg(long, default_value_t = 16_384, value_parser = clap::value_parser!(u32).range(1..=131_072))]
    side: u32,
}

#[derive(Serialize)]
struct Report {
    shape: Shape,
    /// The invocations in one pass, and the turns of each one's loop.
    invocations: u32,
    turns: u32,
    source: String,
}

pub fn execute(arguments: &Arguments) -> anyhow::Result<()> {
    let kind = if arguments.integrated { wgpu::DeviceType::IntegratedGpu } else { wgpu::DeviceType::DiscreteGpu };
    let profile = Profile::of(kind, arguments.lanes);
    let size = Size::square(arguments.side);
    let shape = arguments.shape.unwrap_or(profile.shape).suited_to(&arguments.rule, size, profile.invocations_wanted);
    let Rule::Local(rule) = arguments.rule else { anyhow::bail!("{} is no 3x3 rule", arguments.rule) };
    print(serde_json::to_string(&Report {
        shape,
        invocations: dense_invocations(size, shape),
        turns: shape.rows / 4 + 2 * shape.generations.div_ceil(4),
        source: Kernel::step(rule, shape, 0, false).source(),
    })?)
}
