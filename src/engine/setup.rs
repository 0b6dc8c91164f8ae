//! Everything about a world but its cells.

use crate::life::{Rule, RuleSpec, Topology, check_hashlife};

/// The rule, the shape of the world and its generation: with the cells, all that decides what happens next.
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
    pub(super) fn check_hashlife(&self) -> Result<(), String> {
        check_hashlife(&self.rule, self.topology, self.newest_row.is_some())
    }

    pub fn rule_spec(&self) -> RuleSpec {
        RuleSpec { rule: self.rule, bounds: self.topology.bounds() }
    }
}

/// How a world began. It is the same after a change of engine.
#[derive(Clone, Copy, Debug)]
pub struct Origin {
    pub generation: u64,
    /// Whether a soup has ever been put in it.
    pub is_soup: bool,
}

impl Origin {
    pub fn of(setup: &Setup) -> Self {
        Self { generation: setup.generation, is_soup: false }
    }
}
