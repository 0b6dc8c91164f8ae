//! Everything about a world but its cells.

use crate::life::{Rule, RuleSpec, Topology, check_hashlife};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Setup {
    pub rule: Rule,
    pub topology: Topology,
    pub generation: u64,
    /// The row that a one-dimensional rule goes on from. Without one, every row evolves, as in Golly.
    pub newest_row: Option<i64>,
}

impl Setup {
    /// Says why HashLife cannot run it, if so.
    pub fn check_hashlife(&self) -> Result<(), String> {
        check_hashlife(&self.rule, self.topology, self.newest_row.is_some())
    }

    pub fn rule_spec(&self) -> RuleSpec {
        RuleSpec { rule: self.rule, bounds: self.topology.bounds() }
    }
}

/// How a world began.
#[derive(Clone, Copy)]
pub struct Origin {
    pub generation: u64,
    pub is_soup: bool,
}

impl Origin {
    pub fn of(setup: &Setup) -> Self {
        Self { generation: setup.generation, is_soup: false }
    }
}
