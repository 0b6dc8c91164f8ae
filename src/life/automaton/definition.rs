//! All that there is to know about one automaton.

use super::{Diagram, Looks, Marking};
use crate::life::LocalRule;

#[derive(Clone, Debug, PartialEq)]
pub enum Family {
    /// With the text of its file.
    Table(String),
    WireWorld,
    VonNeumann,
    Marked(LocalRule, Marking),
}

#[derive(Clone, PartialEq)]
pub struct Definition {
    pub name: String,
    pub family: Family,
    pub looks: Looks,
    pub diagram: Diagram,
}
