//! Shortens a circuit by remaking its gates from other wires, until some are left with no use.
//!
//! A gate need only be right for the blocks in which it decides the output, so there are many ways to make it.

use fastrand::Rng;

use super::{Circuit, FALSE, Gate, Signal, Truth, zip};

/// The number of tries for each gate that the circuit starts with. Three times as many would save only one gate in
/// twenty.
const REWIRINGS: usize = 30;

impl Circuit {
    /// The blocks in which `wire` decides the output, and the wires that do not depend on it.
    fn influence(&self, wire: usize) -> (Truth, Vec<usize>) {
        let mut flipped = self.clone();
        flipped.wires[wire] = self.wires[wire].map(|word| !word);
        let mut follows = vec![false; self.gates.len()];
        follows[wire] = true;
        for (later, gate) in self.gates.iter().enumerate().skip(wire + 1) {
            if gate.operands().iter().any(|operand| follows[operand.wire]) {
                follows[later] = true;
                flipped.wires[later] = flipped.truth_from(*gate);
            }
        }
        let care = zip(self.truth_of(self.output), flipped.truth_of(self.output), |a, b| a ^ b);
        (care, (0..follows.len()).filter(|other| !follows[*other]).collect())
    }

    /// Any gate that can stand in for that of `wire`.
    fn other_gate(&self, wire: usize, random: &mut Rng) -> Option<Gate> {
        let (care, mut usable) = self.influence(wire);
        random.shuffle(&mut usable);
        // A constant comes first, since it makes a simpler gate.
        let others = || std::iter::once(&FALSE.wire).chain(&usable);
        let matching = |care: Truth| others().find_map(|other| self.matching(*other, self.wires[wire], care));
        if let Some(same) = matching(care) {
            // Tidying replaces this with the wire itself.
            return Some(Gate::And([same, same]));
        }
        usable.iter().rev().find_map(|&mask| {
            let set = matching(zip(care, self.wires[mask], |care, mask| care & mask))?;
            let clear = matching(zip(care, self.wires[mask], |care, mask| care & !mask))?;
            Some(Gate::Select([Signal { wire: mask, inverted: false }, set, clear]))
        })
    }

    /// Adds what `signal` needs to `copy`. `copied` has the wires that are there already.
    fn copy_into(&self, signal: Signal, copy: &mut Self, copied: &mut [Option<Signal>]) -> Signal {
        let wire = copied[signal.wire].unwrap_or_else(|| {
            let mut operand = |signal| self.copy_into(signal, copy, copied);
            match self.gates[signal.wire] {
                Gate::And(operands) => {
                    let [a, b] = operands.map(&mut operand);
                    copy.and(a, b)
                }
                Gate::Xor(operands) => {
                    let [a, b] = operands.map(&mut operand);
                    copy.xor(a, b)
                }
                Gate::Select(operands) => {
                    let [mask, set, clear] = operands.map(&mut operand);
                    copy.select(mask, set, clear)
                }
                input => copy.gate(input),
            }
        });
        copied[signal.wire] = Some(wire);
        if signal.inverted { !wire } else { wire }
    }

    /// A copy that has all the inputs first, used or not, and then only the gates that the output needs.
    fn tidied(&self) -> Self {
        let mut copy = Self::new();
        let mut copied = vec![None; self.gates.len()];
        copied[FALSE.wire] = Some(FALSE);
        for (wire, gate) in self.gates.iter().enumerate() {
            if matches!(gate, Gate::Given(_)) {
                copied[wire] = Some(copy.push(*gate, self.wires[wire]));
            }
        }
        copy.output = self.copy_into(self.output, &mut copy, &mut copied);
        copy
    }

    pub(super) fn shrunk(&self, random: &mut Rng) -> Self {
        let mut circuit = self.tidied();
        let first_gate = circuit.gates.iter().take_while(|gate| gate.operands().is_empty()).count();
        for _ in 0..REWIRINGS * (circuit.gates.len() - first_gate) {
            let Some(wire) = random.choice(first_gate..circuit.gates.len()) else { break };
            if let Some(gate) = circuit.other_gate(wire, random) {
                circuit.gates[wire] = gate;
                circuit = circuit.tidied();
            }
        }
        circuit
    }
}
