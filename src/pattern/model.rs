//! A pattern, and what can be wrong with one.

use std::fmt;

use crate::life::tree::Tree;
use crate::life::{Cells, Rect, Rule, RuleSpec, Space};

/// What a file says about its pattern in words.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct About {
    pub name: Option<String>,
    pub author: Option<String>,
    pub comments: Vec<String>,
}

/// Everything that was read from a pattern file. Its cells are in `tree` if there is one, and otherwise in `cells`.
#[derive(Clone, Debug, Default)]
pub struct Pattern {
    /// Where the file places them, or else centred on the origin.
    pub cells: Cells,
    /// Takes the place of `cells`, if [`super::ReadOptions::keeps_trees`].
    pub tree: Option<Tree>,
    pub rule: Option<RuleSpec>,
    pub generation: u64,
    /// The row that a one-dimensional rule goes on from, if the file says.
    pub newest_row: Option<i64>,
    /// Whether the pattern is three-dimensional, so that `cells` is a sheet of layers.
    pub has_layers: bool,
    /// The three-dimensional grid, if the file gives one.
    pub space: Option<Space>,
    pub about: About,
    pub warnings: Vec<String>,
}

impl Pattern {
    pub fn population(&self) -> u128 {
        self.tree.as_ref().map_or(self.cells.population().into(), Tree::population)
    }

    pub fn bounds(&self) -> Option<Rect> {
        self.tree.as_ref().map_or(self.cells.bounds(), Tree::bounds)
    }

    pub fn rule_or_life(&self) -> Rule {
        self.rule.map_or_else(Rule::life, |spec| spec.rule)
    }
}

/// Why a pattern could not be read, with the file and the line if there is one.
#[derive(Debug, thiserror::Error)]
pub struct PatternError {
    /// A path, or a word for where the text came from.
    pub source_name: String,
    pub line: Option<u64>,
    pub cause: String,
}

impl fmt::Display for PatternError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}, line {line}: {}", self.source_name, self.cause),
            None => write!(f, "{}: {}", self.source_name, self.cause),
        }
    }
}
