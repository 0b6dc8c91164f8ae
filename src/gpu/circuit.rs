//! Compiles a rule's truth table into a short run of bitwise operations.

use std::fmt::Write;

use crate::life::{Neighbourhood, Table};

/// A function of the 3×3 block, one bit for each of its 512 values.
type Truth = [u64; 8];

/// Enough to find the best circuit for a counting rule, and a good one for any other, in a few milliseconds.
const ATTEMPTS: usize = 400;

fn truth(function: impl Fn(usize) -> bool) -> Truth {
    std::array::from_fn(|word| (0..64).fold(0, |bits, bit| bits | u64::from(function(word * 64 + bit)) << bit))
}

fn zip(a: Truth, b: Truth, operation: impl Fn(u64, u64) -> u64) -> Truth {
    std::array::from_fn(|word| operation(a[word], b[word]))
}

#[derive(Clone, Copy)]
struct Signal {
    wire: usize,
    inverted: bool,
}

impl std::ops::Not for Signal {
    type Output = Self;
    fn not(self) -> Self {
        Self { inverted: !self.inverted, ..self }
    }
}

const FALSE: Signal = Signal { wire: 0, inverted: false };

/// How to split a function on one input.
#[derive(Clone, Copy)]
struct Split {
    input: Signal,
    /// Build the second half as its difference from the first, which saves a gate but shares less.
    by_difference: bool,
}

/// Wire 0 is false, the inputs follow, and then a wire for each gate.
struct Circuit {
    wires: Vec<Truth>,
    gates: Vec<(Signal, char, Signal)>,
}

impl Circuit {
    fn truth_of(&self, signal: Signal) -> Truth {
        self.wires[signal.wire].map(|word| if signal.inverted { !word } else { word })
    }

    fn find(&self, target: Truth, care: Truth) -> Option<Signal> {
        self.wires.iter().enumerate().find_map(|(wire, truth)| {
            let matches = |flip: u64| (0..8).all(|word| (truth[word] ^ flip ^ target[word]) & care[word] == 0);
            [false, true]
                .into_iter()
                .find(|inverted| matches(if *inverted { !0 } else { 0 }))
                .map(|inverted| Signal { wire, inverted })
        })
    }

    fn gate(&mut self, a: Signal, operator: char, b: Signal) -> Signal {
        let output = zip(self.truth_of(a), self.truth_of(b), |a, b| if operator == '&' { a & b } else { a ^ b });
        self.find(output, [!0; 8]).unwrap_or_else(|| {
            self.wires.push(output);
            self.gates.push((a, operator, b));
            Signal { wire: self.wires.len() - 1, inverted: false }
        })
    }

    /// A signal equal to `target` wherever `care` is set.
    fn build(&mut self, target: Truth, care: Truth, splits: &[Split]) -> Signal {
        if let Some(signal) = self.find(target, care) {
            return signal;
        }
        let (Split { input, by_difference }, rest) = (splits[0], &splits[1..]);
        let where_set = |circuit: &Self, input: Signal| zip(care, circuit.truth_of(input), |care, input| care & input);
        for input in [input, !input] {
            let (on, off) = (where_set(self, input), where_set(self, !input));
            if on == [0; 8] {
                return self.build(target, care, rest);
            }
            if let Some(constant) = self.find(target, on).filter(|signal| signal.wire == FALSE.wire) {
                let other = self.build(target, off, rest);
                return if constant.inverted { !self.gate(!input, '&', !other) } else { self.gate(!input, '&', other) };
            }
        }
        let on = where_set(self, input);
        let first = self.build(target, where_set(self, !input), rest);
        let wanted_difference = zip(target, self.truth_of(first), |a, b| a ^ b);
        let difference = if by_difference || self.find(wanted_difference, on).is_some() {
            self.build(wanted_difference, on, rest)
        } else {
            let second = self.build(target, on, rest);
            self.gate(first, '^', second)
        };
        let change = self.gate(input, '&', difference);
        self.gate(first, '^', change)
    }
}

/// The fields of `Count` in `step.wgsl`, if they are all that the rule depends on; otherwise the nine cells.
fn inputs(table: &Table) -> Vec<(String, Truth)> {
    let count = |block: usize| Neighbourhood::Moore.count(block);
    let key = |block: usize| (count(block), block & Table::CENTRE);
    let first_like = |block: usize| (0..=block).find(|other| key(*other) == key(block)).unwrap_or(block);
    if (0..=Table::FULL).any(|block| table.get(block) != table.get(first_like(block))) {
        let name =
            |bit: usize| format!("{}.{}", ["below", "middle", "above"][bit / 3], ["east", "centre", "west"][bit % 3]);
        return (0..9).map(|bit| (name(bit), truth(|block| block >> bit & 1 == 1))).collect();
    }
    let add_digit = |block: usize, digit: u32| -> u32 {
        [0o700, 0o050, 0o007].iter().map(|row: &usize| (block & row).count_ones() >> digit & 1).sum()
    };
    vec![
        ("middle.centre".into(), truth(|block| block & Table::CENTRE != 0)),
        ("count.ones".into(), truth(|block| count(block) & 1 != 0)),
        ("count.twos".into(), truth(|block| count(block) & 2 != 0)),
        ("count.carried_four".into(), truth(|block| add_digit(block, 0) / 2 + add_digit(block, 1) % 2 == 2)),
        ("count.fours".into(), truth(|block| add_digit(block, 1) >= 2)),
    ]
}

fn smallest_circuit(table: &Table, inputs: &[(String, Truth)]) -> (Circuit, Signal) {
    let target = truth(|block| table.get(block));
    let mut random = fastrand::Rng::with_seed(0);
    let attempt = |_| {
        let wires = std::iter::once([0; 8]).chain(inputs.iter().map(|(_, truth)| *truth)).collect();
        let mut circuit = Circuit { wires, gates: Vec::new() };
        let split = |wire| Split { input: Signal { wire, inverted: random.bool() }, by_difference: random.bool() };
        let mut splits: Vec<Split> = (1..=inputs.len()).map(split).collect();
        random.shuffle(&mut splits);
        let output = circuit.build(target, [!0; 8], &splits);
        (circuit, output)
    };
    (0..ATTEMPTS).map(attempt).min_by_key(|(circuit, _)| circuit.gates.len()).expect("there is at least one attempt")
}

/// A WGSL function that gives the next state of 32 cells.
pub fn rule_function(name: &str, table: &Table) -> String {
    let inputs = inputs(table);
    let (circuit, output) = smallest_circuit(table, &inputs);
    let spell = |signal: Signal| {
        let wire = match signal.wire {
            0 => "0u".to_owned(),
            wire => inputs.get(wire - 1).map_or(format!("wire_{wire}"), |(name, _)| name.clone()),
        };
        if signal.inverted { format!("~{wire}") } else { wire }
    };
    let mut source = format!("fn {name}(above: Row, middle: Row, below: Row) -> u32 {{\n");
    source.push_str("    let count = count_neighbours(above, middle, below);\n");
    for (index, (a, operator, b)) in circuit.gates.iter().enumerate() {
        let _ = writeln!(source, "    let wire_{} = {} {operator} {};", index + inputs.len() + 1, spell(*a), spell(*b));
    }
    source + &format!("    return {};\n}}\n", spell(output))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::LocalRule;

    fn gates_for(table: &Table) -> usize {
        let (circuit, output) = smallest_circuit(table, &inputs(table));
        assert_eq!(circuit.truth_of(output), truth(|block| table.get(block)));
        circuit.gates.len()
    }

    #[test]
    fn counting_rules_compile_to_few_gates() {
        let table = |birth, survival| LocalRule::totalistic(Neighbourhood::Moore, birth, survival, 2).table;
        assert_eq!(gates_for(&table(0b1000, 0b1100)), 3);
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..100 {
            assert!(gates_for(&table(random.u16(..512), random.u16(..512))) <= 16);
        }
    }

    #[test]
    fn any_table_compiles() {
        for seed in 0..3 {
            let table = Table::from_fn(|block| fastrand::Rng::with_seed(seed * 512 + block as u64).bool());
            assert!(gates_for(&table) < 300);
        }
    }
}
