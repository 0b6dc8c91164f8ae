//! History, Super and Investigator: a two-state rule, with more states that mark or disturb its cells.

use super::{Definition, Diagram, Family, Fold, Looks, Marking};
use crate::life::LocalRule;

const BOUNDARY: u8 = 6;

const fn set_of(states: &[u8]) -> u32 {
    match states {
        [] => 0,
        [first, rest @ ..] => 1 << *first | set_of(rest),
    }
}

const ODD: u32 = 0xaaaa_aaaa;

/// In Super, the live states whose children leave no trail.
const TRAILLESS: u32 = set_of(&[7, 13, 15, 17, 19, 21, 23, 25]);

/// In Investigator, the states that always count as live neighbours.
const COUNTED: u32 = set_of(&[1, 2, 4, 6, 8, 10, 12, 15, 16]);
const COUNTED_FOR: [u32; 2] = [COUNTED | set_of(&[17, 19]), COUNTED | set_of(&[18, 20])];
const KILLERS: u32 = set_of(&[2, 3, 6, 7, 14, 16]);
const PARENTS: u32 = set_of(&[8, 9, 12, 13, 14]);
const STIFLERS: u32 = set_of(&[15, 16]);

#[rustfmt::skip]
const HISTORY_LOOKS: [(&str, [u8; 3]); 6] = [
    ("on", [0, 255, 0]), ("once on", [0, 0, 128]), ("marked on", [216, 255, 216]), ("marked off", [255, 0, 0]),
    ("on at the start", [255, 255, 0]), ("boundary", [96, 96, 96]),
];

#[rustfmt::skip]
const SUPER_LOOKS: [(&str, [u8; 3]); 25] = [
    ("on", [0, 255, 0]), ("once on", [0, 0, 160]), ("marked on", [255, 216, 255]), ("marked off", [255, 0, 0]),
    ("on at the start", [255, 255, 0]), ("boundary", [96, 96, 96]), ("second mark, on", [255, 105, 180]),
    ("second mark, off", [128, 0, 128]), ("blue on", [0, 191, 255]), ("blue trail", [0, 64, 128]),
    ("green on", [64, 224, 208]), ("green trail", [0, 128, 64]), ("on, no trail", [255, 255, 255]),
    ("label that goes", [255, 99, 71]), ("salmon on", [250, 128, 114]), ("label until touched", [219, 112, 147]),
    ("orange on", [255, 165, 0]), ("cycling label 1", [245, 222, 179]), ("cyan on", [0, 255, 255]),
    ("cycling label 2", [192, 192, 192]), ("lime on", [192, 255, 128]), ("cycling label 3", [255, 182, 193]),
    ("mint on", [0, 255, 127]), ("hidden label", [0, 0, 0]), ("rose on", [255, 0, 127]),
];

#[rustfmt::skip]
const INVESTIGATOR_LOOKS: [(&str, [u8; 3]); 20] = [
    ("on", [0, 236, 91]), ("on, kills", [0, 192, 255]), ("off, kills", [255, 0, 0]), ("always on", [255, 255, 255]),
    ("always off", [75, 75, 75]), ("blinks on, kills", [233, 41, 255]), ("blinks off, kills", [64, 0, 128]),
    ("on, gives birth", [255, 230, 0]), ("off, gives birth", [150, 128, 0]), ("blinks on", [130, 200, 0]),
    ("blinks off", [120, 40, 0]), ("blinks on, gives birth", [255, 140, 0]), ("blinks off, gives birth", [140, 70, 0]),
    ("kills and gives birth", [0, 0, 255]), ("on, stifles", [192, 192, 192]), ("on, stifles and kills", [128, 128, 128]),
    ("on for births", [255, 112, 140]), ("on for survival", [249, 237, 249]), ("blinks, on for births", [0, 152, 127]),
    ("blinks, on for survival", [0, 73, 59]),
];

struct Marked {
    base: Diagram,
    marking: Marking,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Kept {
    middle: u8,
    /// The node reached in the base rule's diagram. After the last input, it is the base rule's result.
    node: u32,
    /// A bit for each state that was seen among the neighbours, leaving out those that cannot affect the result.
    beside: u32,
}

/// The state of a newborn cell. `parents` has a bit for each state among its live neighbours.
fn inherited(parents: u32) -> u8 {
    let highest = parents.checked_ilog2().unwrap_or(0) as u8;
    let others = parents & !(1 << highest);
    match highest {
        9.. if others == 0 => highest,
        13.. if others == set_of(&[3]) => highest,
        9 | 11 if others == set_of(&[7]) => highest,
        _ if parents != 0 && parents & !TRAILLESS == 0 => 13,
        _ => 1,
    }
}

fn next_super(Kept { middle, node, beside }: Kept) -> u8 {
    let is_beside = |states: u32| beside & states != 0;
    let (is_walled, thrives) = (is_beside(set_of(&[BOUNDARY])), node == 1);
    match middle {
        7 | 8 | 13.. if is_walled => 0,
        _ if middle % 2 == 1 && thrives && !is_walled => middle,
        3 | 5 => 4,
        1 | 7 | 9 | 11 => middle + 1,
        _ if middle % 2 == 1 => 0,
        BOUNDARY => BOUNDARY,
        4 | 8 if thrives => middle - 1,
        _ if thrives => inherited(beside & ODD),
        14 => 0,
        16 if is_beside(ODD | set_of(&[14])) => 14,
        18 if is_beside(set_of(&[22])) => 22,
        20 | 22 if is_beside(set_of(&[middle - 2])) => middle - 2,
        24 if is_beside(ODD | set_of(&[14, 18])) => 18,
        _ => middle,
    }
}

fn next_investigator(Kept { middle, node, beside }: Kept) -> u8 {
    match middle {
        6 | 10 | 12 | 19 => middle + 1,
        7 | 11 | 13 | 20 => middle - 1,
        2.. => middle,
        1 if beside & KILLERS != 0 => 0,
        0 if beside & PARENTS != 0 => 1,
        0 if beside & STIFLERS != 0 && beside & set_of(&[1]) == 0 => 0,
        _ => node as u8,
    }
}

/// Keeps of `beside` only what a cell of Super can tell apart.
fn for_super(middle: u8, beside: u32) -> u32 {
    let parents = match beside & ODD {
        _ if middle % 2 == 1 || [4, BOUNDARY, 8].contains(&middle) => 0,
        many if many.count_ones() > 2 && many & !TRAILLESS == 0 => set_of(&[7, 13, 15]),
        many if many.count_ones() > 2 || many & set_of(&[1, 5]) != 0 => set_of(&[1]),
        few => few,
    };
    let labels = match middle {
        16 | 24 => set_of(&[14, 18]),
        18 => set_of(&[22]),
        20 | 22 => set_of(&[middle - 2]),
        _ => 0,
    };
    parents | beside & (labels | set_of(&[BOUNDARY]))
}

fn for_investigator(middle: u8, beside: u32) -> u32 {
    let kinds: &[(u32, u8)] = match middle {
        0 => &[(PARENTS, 8), (STIFLERS, 15), (set_of(&[1]), 1)],
        1 => &[(KILLERS, 2)],
        _ => &[],
    };
    kinds.iter().filter(|(states, _)| beside & states != 0).map(|(_, example)| 1 << example).sum()
}

impl Fold for Marked {
    type Kept = Kept;

    fn take(&self, kept: &Kept, input: usize, state: u8) -> Kept {
        let (middle, beside) = if input == 0 { (state, 0) } else { (kept.middle, kept.beside | 1 << state) };
        let (alive, beside) = match self.marking {
            Marking::Investigator => (COUNTED_FOR[usize::from(middle == 1)], for_investigator(middle, beside)),
            Marking::History | Marking::Super => (ODD, for_super(middle, beside)),
        };
        Kept { middle, node: self.base.child(kept.node, (alive >> state & 1) as u8), beside }
    }

    fn result(&self, kept: &Kept) -> u8 {
        // History is the first seven states of Super.
        if self.marking == Marking::Investigator { next_investigator(*kept) } else { next_super(*kept) }
    }
}

pub fn define(marking: Marking, name: String, rule: LocalRule) -> Definition {
    let listed: &[_] = [&HISTORY_LOOKS[..], &SUPER_LOOKS, &INVESTIGATOR_LOOKS][marking as usize];
    let base = Diagram::of_table(&rule.table, rule.neighbourhood, 2);
    let (start, inputs) = (Kept { middle: 0, node: base.root(), beside: 0 }, base.inputs.clone());
    let diagram = Diagram::of(&Marked { base, marking }, start, inputs, listed.len() as u16 + 1);
    let looks = Looks::listed(listed.iter().copied());
    Definition {
        name,
        family: Family::Marked(rule, marking),
        looks,
        diagram: diagram.expect("a test makes the largest"),
    }
}
