//! Writes a small decision diagram as bitwise gates, which step 32 cells at once and look nothing up.
//!
//! Each node has a word that marks the cells which have reached it, and hands them on to its children.

use std::collections::BTreeMap;
use std::fmt::Write;

use rustc_hash::FxHashMap;

use crate::life::automaton::Diagram;

/// With more, looking up is faster, and far quicker to compile.
const MOST_GATES: usize = 2500;

const NONE: &str = "0u";
const ALL: &str = "ALL";

#[derive(Default)]
struct Gates {
    source: String,
    names: FxHashMap<String, String>,
}

impl Gates {
    fn named(&mut self, expression: String) -> String {
        let name = format!("w{}", self.names.len());
        let define = |expression: &String| {
            let _ = writeln!(self.source, "    let {name} = {expression};");
            name
        };
        self.names.entry(expression).or_insert_with_key(define).clone()
    }

    fn and(&mut self, first: &str, second: &str) -> String {
        match (first, second) {
            (NONE, _) | (_, NONE) => NONE.into(),
            (ALL, other) | (other, ALL) => other.into(),
            _ => self.named(format!("{first} & {second}")),
        }
    }

    fn or(&mut self, first: &str, second: &str) -> String {
        match (first, second) {
            (NONE, other) | (other, NONE) => other.into(),
            _ => self.named(format!("{first} | {second}")),
        }
    }

    /// The cells at a place of the 3×3 block whose states are marked in `members`.
    fn membership(&mut self, place: i64, members: &[bool]) -> String {
        if members.iter().all(|member| *member == members[0]) {
            return if members[0] { ALL } else { NONE }.into();
        }
        let plane = (members.len() - 1).ilog2();
        let (lower, upper) = members.split_at(1 << plane);
        // States that do not exist may count either way.
        let upper = [upper, &lower[upper.len()..]].concat();
        let [lower, upper] = [lower, &upper].map(|half| self.membership(place, half));
        if lower == upper {
            return lower;
        }
        let bit = format!("cells[{place}][{plane}]");
        let (when_clear, when_set) = (self.and(&format!("~{bit}"), &lower), self.and(&bit, &upper));
        self.or(&when_clear, &when_set)
    }
}

/// The one result that a node gives whatever the cells left are, if so.
fn certain_result(diagram: &Diagram, node: u32, cells_left: usize) -> Option<u32> {
    (0..cells_left).try_fold(node, |node, _| {
        let first = diagram.child(node, 0);
        (1..diagram.states).all(|state| diagram.child(node, state as u8) == first).then_some(first)
    })
}

/// `next_words` for `automaton.wgsl`, unless it would be too long.
pub fn gates_function(diagram: &Diagram) -> Option<String> {
    let mut gates = Gates::default();
    let mut reached = BTreeMap::from([(diagram.root(), ALL.to_owned())]);
    let mut results = BTreeMap::<u32, String>::new();
    for (index, at) in diagram.inputs.iter().enumerate() {
        for (node, cells) in std::mem::take(&mut reached) {
            let children: Vec<u32> = (0..diagram.states).map(|state| diagram.child(node, state as u8)).collect();
            for child in children.iter().collect::<std::collections::BTreeSet<_>>() {
                let slot = match certain_result(diagram, *child, diagram.inputs.len() - 1 - index) {
                    Some(0) => continue,
                    Some(state) => results.entry(state),
                    None => reached.entry(*child),
                };
                let members: Vec<bool> = children.iter().map(|other| other == child).collect();
                let going = gates.membership(4 + 3 * at.y + at.x, &members);
                let (going, so_far) = (gates.and(&cells, &going), slot.or_insert(NONE.into()));
                *so_far = gates.or(so_far, &going);
            }
            if gates.names.len() > MOST_GATES {
                return None;
            }
        }
    }
    let plane = |plane: u32| {
        let with_bit = results.iter().filter(|(state, _)| *state >> plane & 1 == 1);
        with_bit.fold(NONE.to_owned(), |any, (_, cells)| gates.or(&any, cells))
    };
    let planes: Vec<String> = (0..=u32::from(diagram.states - 1).ilog2()).map(plane).collect();
    let signature = "fn next_words(cells: array<Words, 9>) -> Words";
    Some(format!("{signature} {{\n{}    return Words({});\n}}", gates.source, planes.join(", ")))
}
