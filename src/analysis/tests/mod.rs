mod catalogue;
mod census;
mod edges;
mod fate;
mod gates;

use crate::engine::{Edit, Setup, World, new_world};
use crate::gpu::tests::gpu;
use crate::life::{Rule, Topology};
use crate::pattern::{Pattern, catalogue::find};

fn on_plane(pattern: &Pattern) -> World {
    let rule = pattern.rule_or_life();
    let setup = Setup { rule, topology: Topology::Plane, generation: 0, newest_row: None };
    let mut world = new_world(&gpu(), setup, pattern.cells.bounds().unwrap(), crate::life::EngineChoice::Auto).unwrap();
    world.edit(&Edit::stamp(pattern.cells.clone())).unwrap();
    world
}

fn life_on(topology: Topology) -> Setup {
    Setup { rule: Rule::life(), topology, generation: 0, newest_row: None }
}

fn named(id: &str) -> Pattern {
    find(id).unwrap().pattern()
}

#[test]
fn the_graph_is_bounded_and_keeps_both_ends() {
    let mut graph = super::Graph::default();
    (0..100_000).for_each(|generation| graph.record(generation, (2 * generation).into()));
    assert!((2000..=4096).contains(&graph.samples().len()));
    assert!(graph.csv().starts_with("generation,population\n0,0\n") && graph.csv().ends_with("99999,199998\n"));
    graph.record(10, 7);
    assert_eq!(graph.samples().last(), Some(&(10, 7)));
}
