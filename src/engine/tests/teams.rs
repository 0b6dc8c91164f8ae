//! The team kernel that cards run, with as many lanes as a card has.
//!
//! A software driver has too few lanes for it. So here a whole workgroup stands in for a subgroup, and its shuffles go
//! through workgroup memory. All the rest of the kernel's text is as a card gets it.

use super::exactness::assert_exact;
use super::*;
use crate::gpu::tests::own_gpu;
use crate::gpu::{Kernel, Profile};
use crate::life::{Point, Rect, reference};

/// Two halves are used in turn, so one barrier a shuffle is enough.
const EMULATION: &str = "
var<workgroup> offered: array<u32, 2u * WORKGROUP>;
var<workgroup> any_lane: atomic<u32>;
var<private> own_lane: u32;
var<private> half_in_use: u32;

fn emulated_shuffle(value: u32, lane: u32) -> u32 {
    half_in_use = WORKGROUP - half_in_use;
    offered[half_in_use + own_lane] = value;
    workgroupBarrier();
    return offered[half_in_use + lane];
}

fn emulated_any(condition: bool, lane: u32) -> bool {
    own_lane = lane;
    atomicOr(&any_lane, u32(condition));
    workgroupBarrier();
    return atomicLoad(&any_lane) != 0u;
}
";

fn emulated(kernel: Kernel, source: String) -> String {
    if !matches!(kernel, Kernel::Step { shape, .. } if shape.has_team()) {
        return source;
    }
    let source = source
        .replace("subgroupShuffle(", "emulated_shuffle(")
        .replace("subgroupAny(written != 0u)", "emulated_any(written != 0u, in_subgroup)")
        .replace("subgroup_invocation_id", "local_invocation_index");
    assert!(!source.contains("subgroupAny") && source.contains("emulated_shuffle"));
    source + EMULATION
}

fn card_with(shape: Shape) -> Gpu {
    let mut card = own_gpu();
    assert!(card.kernels.rewrite.set(Box::new(emulated)).is_ok());
    card.tuned_shape = Some(shape);
    card
}

/// NVIDIA, Apple and AMD's narrow waves; two teams in one of AMD's wide waves; and a team of 64.
fn shapes() -> [Shape; 3] {
    let usual = Profile::DISCRETE.shape;
    assert_eq!((usual.team, usual.workgroup), (32, 32));
    let short = Shape { generations: 2, workgroup: 64, ..usual };
    [usual, short, Shape { team: 64, ..short }]
}

#[test]
fn teams_of_32_and_64_lanes_match_the_reference() {
    for shape in shapes() {
        let card = card_with(shape);
        // Less than one team, exactly two with their halos, and several with a seam.
        for size in [Size::new(70, 37), Size::new(32 * (4 * shape.team - 2), 8), Size::new(9001, 9)] {
            assert_exact(&card, Rule::life(), Edges::Wrap, size, 2 * u64::from(shape.generations));
        }
    }
    let card = card_with(shapes()[1]);
    assert_exact(&card, Rule::life(), Edges::Dead, Size::new(4500, 9), 4);
    assert_exact(&card, "345/2/4".parse().unwrap(), Edges::Wrap, Size::new(4500, 9), 4);
}

#[test]
fn a_team_of_32_steps_the_tiles_that_are_awake() {
    let (card, area) = (card_with(shapes()[0]), Size::new(3000, 500).centred());
    let mut world = empty_world(&card, Rule::life(), Edges::Wrap, area.size());
    world.configure(Options { skipping: Skipping::Always, ..Options::default() });
    let patch = Rect::new(-20, -10, 90, 30).moved(Point::new(17, 3));
    world.edit(&Edit::Fill(patch, Soup::even(Density::HALF, 1))).unwrap();
    let expected = reference::run(&world.read_all().unwrap(), &Rule::life(), Edges::Open, area, 60);
    world.run(60).unwrap();
    assert!(world.status().is_skipping && world.read_all().unwrap() == expected);
}
