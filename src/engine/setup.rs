//! Everything about a world but its cells.

use crate::life::{Rule, RuleSpec, Topology};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Setup {
    pub rule: Rule,
    pub topology: Topology,
    pub generation: u64,
    /// The row that a one-dimensional rule goes on from. Without one, every row evolves, as in Golly.
    pub newest_row: Option<i64>,
}

impl Setup {
    pub fn rule_spec(&self) -> RuleSpec {
        RuleSpec { rule: self.rule, bounds: self.topology.bounds() }
    }
}
