//! Writes `advance` for `step.wgsl`: the stages that four rows pass through, one for each generation.
//!
//! It is one straight run of plain values. Drivers compile that some twenty times as fast as the same work in
//! functions and arrays. No gate has more than three inputs, since NVIDIA, Intel and AVX-512 do any such in one step.

use std::fmt::Write;

use super::shape::Shape;
use crate::life::{Circuit, Input, LocalRule};

/// The name of a value in the code.
type Word = String;

const ROWS: usize = 4;

/// The number of live cells among three, as two binary digits.
#[derive(Clone, Default)]
struct Sum {
    low: Word,
    high: Word,
}

/// One word of a row, and what a stage works out from it. Whatever the rule does not use stays empty.
#[derive(Clone, Default)]
struct Row {
    /// The live cells to the west, here, and to the east.
    cells: [Word; 3],
    sum: Sum,
    /// As in `Blocks`.
    layers: Vec<Word>,
}

#[derive(Default)]
struct Code {
    globals: String,
    body: String,
    names: usize,
}

impl Code {
    fn value(&mut self, expression: &str) -> Word {
        self.names += 1;
        let _ = writeln!(self.body, "let v{} = {expression};", self.names);
        format!("v{}", self.names)
    }

    /// What `word` was in the last call of `advance`.
    fn delayed(&mut self, word: &str) -> Word {
        if word.is_empty() {
            return Word::new();
        }
        let variable = format!("kept{}", self.names);
        let _ = writeln!(self.globals, "var<private> {variable}: u32;");
        let before = self.value(&variable);
        let _ = writeln!(self.body, "{variable} = {word};");
        before
    }

    fn delayed_row(&mut self, row: &Row) -> Row {
        Row {
            cells: row.cells.each_ref().map(|word| self.delayed(word)),
            sum: Sum { low: self.delayed(&row.sum.low), high: self.delayed(&row.sum.high) },
            layers: row.layers.iter().map(|word| self.delayed(word)).collect(),
        }
    }

    fn select(&mut self, mask: &str, set: &str, clear: &str) -> Word {
        self.value(&format!("({mask} & {set}) | (~{mask} & {clear})"))
    }

    /// Two sums that have two of their three terms in common.
    fn add(&mut self, shared: [&str; 2], others: [&str; 2]) -> [Sum; 2] {
        let differ = self.value(&format!("{} ^ {}", shared[0], shared[1]));
        let both = self.value(&format!("{} & {}", shared[0], shared[1]));
        others.map(|other| Sum {
            low: self.value(&format!("{differ} ^ {other}")),
            high: self.value(&format!("({differ} & {other}) | {both}")),
        })
    }

    /// Interleaves the bits of n words so that word j has every nth cell of each, from its jth. Neighbours are then in
    /// the next word at the same bit, and only the first and the last word need a shift. It is its own inverse.
    ///
    /// ```text
    /// a0 a1 a2 a3 ...        a0 b0 a2 b2 ...
    /// b0 b1 b2 b3 ...   <->  a1 b1 a3 b3 ...
    /// ```
    fn interleave(&mut self, words: &mut [Word]) {
        for (distance, mask) in [(1, "0x55555555u"), (2, "0x33333333u")] {
            for first in (0..words.len().saturating_sub(distance)).filter(|first| first & distance == 0) {
                let [a, b] = [words[first].clone(), words[first + distance].clone()];
                words[first] = self.select(mask, &a, &format!("({b} << {distance}u)"));
                words[first + distance] = self.select(mask, &format!("({a} >> {distance}u)"), &b);
            }
        }
    }
}

struct Stages {
    code: Code,
    shape: Shape,
    planes: usize,
    walls: bool,
}

impl Stages {
    /// From the columns of `Blocks` to the words that are stepped.
    fn pack(&mut self, mut words: Vec<Word>) -> Vec<Word> {
        if self.shape.has_team() {
            self.code.interleave(&mut words);
            return words;
        }
        // Half of each halo is enough, and the two halves close the words into a ring:
        //
        //     word 0 | word 1 | ... | 16 cells to the east, 16 cells to the west | (word 0 again)
        let west = words.remove(0);
        let last = words.len() - 1;
        words[last] = self.code.select("0xffffu", &words[last], &west);
        words
    }

    fn unpack(&mut self, mut words: Vec<Word>) -> Vec<Word> {
        if self.shape.has_team() {
            self.code.interleave(&mut words);
        } else {
            words.insert(0, "0u".into());
        }
        words
    }

    /// For each word, the cells to the west, its own, and those to the east.
    fn neighbours(&mut self, alive: &[Word]) -> Vec<[Word; 3]> {
        let count = alive.len();
        if !self.shape.has_team() {
            let around = |index: usize| {
                let [left, centre, right] = [count - 1, 0, 1].map(|offset| &alive[(index + offset) % count]);
                let west = self.code.value(&format!("({centre} << 1u) | ({left} >> 31u)"));
                let east = self.code.value(&format!("({centre} >> 1u) | ({right} << 31u)"));
                [west, centre.clone(), east]
            };
            return (0..count).map(around).collect();
        }
        // At the end of a team the chain goes on in the first lane's next column, which is one bit over. What else
        // that shift lets in falls in the halo.
        let [first, last] = [&alive[0], &alive[count - 1]];
        let west = self.code.value(&format!("({last} << {count}u) | (subgroupShuffle({last}, beside.x) >> shifts.x)"));
        let east =
            self.code.value(&format!("({first} >> {count}u) | (subgroupShuffle({first}, beside.y) << shifts.y)"));
        [&[west], alive, &[east]].concat().array_windows().cloned().collect()
    }

    fn states(&self, layers: &[Word]) -> String {
        format!("States({})", layers[..self.planes].join(", "))
    }

    fn study(&mut self, words: &[Vec<Word>], circuit: &Circuit) -> Vec<Row> {
        let living = |layers: &Vec<Word>| match self.planes {
            1 => layers[0].clone(),
            _ => self.code.value(&format!("living({})", self.states(layers))),
        };
        let alive: Vec<Word> = words.iter().map(living).collect();
        let neighbours = self.neighbours(&alive);
        let mut sums = vec![Sum::default(); words.len()];
        if circuit.uses_count() {
            // Two interleaved words are each other's neighbours.
            let sharing = if self.shape.has_team() { 2 } else { 1 };
            for (sums, cells) in sums.chunks_mut(sharing).zip(neighbours.chunks(sharing)) {
                let [west, centre, east] = &cells[0];
                let both = self.code.add([centre, east], [west, &cells[cells.len() - 1][2]]);
                sums.clone_from_slice(&both[..sums.len()]);
            }
        }
        let row = |((cells, sum), layers): (([Word; 3], Sum), &Vec<Word>)| {
            let cells = if circuit.uses_neighbours() { cells } else { Default::default() };
            Row { cells, sum, layers: layers.clone() }
        };
        neighbours.into_iter().zip(sums).zip(words).map(row).collect()
    }

    /// The next layers of the middle two of four rows, which share the sum of those two.
    fn step_pair(&mut self, rows: &[Row], circuit: &Circuit) -> [Vec<Word>; 2] {
        let mut add = |digit: fn(&Sum) -> &Word| {
            let [a, b, c, d] = [0, 1, 2, 3].map(|row| digit(&rows[row].sum).as_str());
            if circuit.uses_count() { self.code.add([b, c], [a, d]) } else { Default::default() }
        };
        let [lows, highs] = [add(|sum| &sum.low), add(|sum| &sum.high)];
        [0, 1].map(|first| {
            let layers = &rows[first + 1].layers;
            let centre = if self.planes == 1 { layers[0].clone() } else { format!("living({})", self.states(layers)) };
            let name = |input| match input {
                Input::Centre => centre.clone(),
                Input::Neighbour { row, column } => rows[first + row].cells[column].clone(),
                Input::Ones => lows[first].low.clone(),
                Input::CarriedTwos => lows[first].high.clone(),
                Input::Twos => highs[first].low.clone(),
                Input::Fours => highs[first].high.clone(),
            };
            let mut thrives = circuit.write(name, |expression| self.code.value(expression));
            if self.walls {
                thrives = self.code.value(&format!("{thrives} & {}", layers[self.planes]));
            }
            let mut next = vec![thrives.clone()];
            if self.planes > 1 {
                let aged = self.code.value(&format!("age({}, {thrives})", self.states(layers)));
                next = (0..self.planes).map(|plane| self.code.value(&format!("{aged}[{plane}]"))).collect();
            }
            [&next, &layers[self.planes..]].concat()
        })
    }

    /// Takes and gives the layers of each word of each row.
    fn stage(&mut self, block: &[Vec<Vec<Word>>], circuit: &Circuit) -> Vec<Vec<Vec<Word>>> {
        let studied: Vec<Vec<Row>> = block.iter().map(|words| self.study(words, circuit)).collect();
        let mut stepped = vec![Vec::new(); ROWS];
        for word in 0..block[0].len() {
            let mut rows: Vec<Row> = studied.iter().map(|words| words[word].clone()).collect();
            let above = self.code.delayed_row(&Row { layers: Vec::new(), ..rows[2].clone() });
            let middle = self.code.delayed_row(&rows[3]);
            rows.splice(0..0, [above, middle]);
            for first in [0, 2] {
                let [upper, lower] = self.step_pair(&rows[first..first + 4], circuit);
                stepped[first].push(upper);
                stepped[first + 1].push(lower);
            }
        }
        stepped
    }
}

fn transposed(table: &[Vec<Word>]) -> Vec<Vec<Word>> {
    (0..table[0].len()).map(|column| table.iter().map(|row| row[column].clone()).collect()).collect()
}

/// `parity` is that of the first generation, for a rule that alternates.
pub fn advance_function(rule: &LocalRule, planes: u32, shape: Shape, parity: u32, walls: bool) -> String {
    let mut stages = Stages { code: Code::default(), shape, planes: planes as usize, walls };
    let layers = stages.planes + usize::from(walls);
    let slots = shape.slots() as usize;

    let mut block = Vec::new();
    for row in 0..ROWS {
        let packed = |layer: usize| {
            let given = (0..slots).map(|slot| stages.code.value(&format!("given[{slot}][{layer}][{row}]"))).collect();
            stages.pack(given)
        };
        block.push(transposed(&(0..layers).map(packed).collect::<Vec<_>>()));
    }
    let circuits = [0, 1].map(|parity| Circuit::of(&rule.table.stored(parity)));
    for generation in parity..parity + shape.generations {
        block = stages.stage(&block, &circuits[generation as usize % 2]);
    }

    let mut unpacked = |words: &Vec<Vec<Word>>| transposed(words).into_iter().map(|it| stages.unpack(it)).collect();
    let rows: Vec<Vec<Vec<Word>>> = block.iter().map(&mut unpacked).collect();
    let list = |count: usize, item: &dyn Fn(usize) -> String| (0..count).map(item).collect::<Vec<_>>().join(", ");
    let layer = |slot: usize, layer: usize| format!("vec4u({})", list(ROWS, &|row| rows[row][layer][slot].clone()));
    let result = list(slots, &|slot| format!("array({})", list(layers, &|index| layer(slot, index))));
    let Code { globals, body, .. } = stages.code;
    format!("{globals}fn advance(given: Blocks) -> Blocks {{\n{body}return Blocks({result});\n}}\n")
}
