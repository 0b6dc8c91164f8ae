//! Mends the outermost cells after each generation, where a grid's sides are glued.

use super::layout::{Layout, blocks_of};
use super::slab::Grid;
use super::transfer::BlockWrite;
use crate::gpu::{Gpu, Inputs, Kernel, Launch};
use crate::life::automaton::Diagram;
use crate::life::{Edges, Rule};

/// Steps the outermost cells of a shifted or twisted grid again, with their true neighbours.
pub struct Rim {
    kernel: Kernel,
    /// For even and odd generations.
    diagrams: [wgpu::Buffer; 2],
    writes: wgpu::Buffer,
    blocks: u32,
}

impl Rim {
    /// `None` if the sides are not glued.
    pub fn new(gpu: &Gpu, layout: &Layout, rule: &Rule) -> Option<Self> {
        let Edges::Glued(glue) = layout.edges else { return None };
        let diagrams = match rule {
            Rule::Local(rule) => {
                [0, 1].map(|parity| Diagram::of_table(&rule.table.stored(parity), rule.neighbourhood, rule.states))
            }
            _ => [rule.automaton()?; 2].map(|automaton| automaton.diagram.clone()),
        };
        let (used, planes) = (blocks_of(layout.cells()), layout.planes);
        let blocks = 2 * (used.width + used.height) as u32;
        Some(Self {
            kernel: Kernel::Rim { inputs: Inputs::of(&diagrams[0]), planes, glue, shift: glue.shift(layout.size) },
            diagrams: diagrams.map(|diagram| gpu.filled_storage("diagram", &diagram.entries)),
            writes: gpu.storage("rim", u64::from(blocks * planes) * size_of::<BlockWrite>() as u64),
            blocks,
        })
    }

    /// What must follow a step, each with its invocations. Such a grid is one slab.
    pub fn launches(&self, gpu: &Gpu, source: &Grid, target: &Grid, parity: u32) -> Vec<(Launch, u32)> {
        let (writes, count) = (&self.writes, self.blocks * source.layout.planes);
        let (source, target) = (&source.slabs[0], &target.slabs[0]);
        vec![
            (
                gpu.launch(self.kernel, &[&source.uniform, &source.cells, writes, &self.diagrams[parity as usize]]),
                self.blocks,
            ),
            (gpu.launch(Kernel::Merge, &[&target.cells, writes]), count),
            (gpu.launch(Kernel::Scatter, &[&target.cells, writes]), count),
        ]
    }
}
