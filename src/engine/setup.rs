//! Everything about a world but its cells.

use crate::life::{Rule, RuleSpec, Topology, check_hashlife};
use crate::view::View;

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

    /// Says why it cannot be shown so.
    pub fn check_view(&self, view: View) -> Result<(), &'static str> {
        match view {
            View::Flat => Ok(()),
            _ if self.rule.is_cubic() => {
                Err("the doughnut and space-time are views of a flat world, and this one has three dimensions")
            }
            View::Doughnut if !matches!(self.topology, Topology::Torus(_)) => Err(
                "only a grid whose edges wrap round is a doughnut; choose them in the Rule panel, or with --edges wrap",
            ),
            View::Spacetime if self.rule.is_elementary() => {
                Err("the rows of a one-dimensional rule are its space-time already")
            }
            View::Doughnut | View::Spacetime => Ok(()),
        }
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
