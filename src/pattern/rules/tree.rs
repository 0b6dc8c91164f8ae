//! Reads a `@TREE`, which is a decision diagram already.

use super::section::{Flaw, Section};
use crate::life::Point;
use crate::life::automaton::Diagram;

/// The order in which a tree reads its cells. With four neighbours, only the last five are used.
const INPUTS: [(i64, i64); 9] = [(-1, -1), (1, -1), (-1, 1), (1, 1), (0, -1), (-1, 0), (1, 0), (0, 1), (0, 0)];

#[derive(Default)]
struct TreeReader {
    states: Option<usize>,
    neighbours: Option<usize>,
    count: Option<usize>,
    levels: Vec<usize>,
    entries: Vec<u32>,
}

impl TreeReader {
    fn header(&mut self, key: &str, value: &str) -> Result<(), String> {
        let (slot, value, wanted) = match (key.trim(), value.trim().parse().ok()) {
            _ if !self.levels.is_empty() => return Err("the headers must come before the nodes".into()),
            ("num_states", value) => (&mut self.states, value.filter(|it| (2..=256).contains(it)), "from 2 to 256"),
            ("num_neighbors", value) => (&mut self.neighbours, value.filter(|it| [4, 8].contains(it)), "4 or 8"),
            ("num_nodes", value) => (&mut self.count, value, "a whole number"),
            _ => return Err("a header is num_states, num_neighbors or num_nodes".into()),
        };
        *slot = Some(value.ok_or(format!("{} must be {wanted}", key.trim()))?);
        Ok(())
    }

    fn node(&mut self, line: &str) -> Result<(), String> {
        let states = self.states.ok_or("num_states must come before the nodes")?;
        let numbers: Option<Vec<usize>> = line.split_whitespace().map(|word| word.parse().ok()).collect();
        let Some([level @ 1..=9, children @ ..]) = numbers.as_deref() else {
            return Err("a node is a level from 1 to 9, and then whole numbers".into());
        };
        if children.len() != states {
            return Err(format!("the node has {} entries, and there are {states} states", children.len()));
        }
        for child in children {
            self.entries.push(match level {
                1 if *child < states => *child as u32,
                1 => return Err(format!("state {child} does not exist in a {states}-state rule")),
                _ if self.levels.get(*child) == Some(&(level - 1)) => (1 + child * states) as u32,
                _ => return Err(format!("{child} is not an earlier node of level {}", level - 1)),
            });
        }
        self.levels.push(*level);
        Ok(())
    }

    fn finish(self) -> Result<Diagram, String> {
        let (states, neighbours) = self.states.zip(self.neighbours).ok_or("num_states or num_neighbors is missing")?;
        if let Some(count) = self.count.filter(|count| *count != self.levels.len()) {
            return Err(format!("num_nodes is {count}, but there are {}", self.levels.len()));
        }
        if self.levels.last() != Some(&(neighbours + 1)) {
            return Err(format!("the last node must be of level {}", neighbours + 1));
        }
        let root = (1 + self.entries.len() - states) as u32;
        let inputs = INPUTS[8 - neighbours..].iter().map(|(x, y)| Point::new(*x, *y)).collect();
        Ok(Diagram { inputs, states: states as u16, entries: [root].into_iter().chain(self.entries).collect() })
    }
}

pub fn read(section: &Section<'_>) -> Result<Diagram, Flaw> {
    let (mut tree, mut last) = (TreeReader::default(), section.heading.0);
    for (number, line) in section.code() {
        last = number;
        let outcome =
            if let Some((key, value)) = line.split_once('=') { tree.header(key, value) } else { tree.node(line) };
        outcome.map_err(|cause| (number, cause))?;
    }
    tree.finish().map_err(|cause| (last, cause))
}
