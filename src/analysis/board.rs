//! A patch of cells as rows of bits, to run on the CPU. All around it is dead.

use std::ops::Range;

use crate::life::{Neighbourhood, Orientation, Point, Rect, Rule, TruthTable};

/// The positions of some live cells, sorted.
pub type Group = Vec<Point>;

pub fn bounds(group: &[Point]) -> Rect {
    group.iter().map(|cell| Rect::spanning(*cell, *cell)).reduce(Rect::union).unwrap_or_default()
}

/// A count of neighbours on which some cells live. Each field is all ones or all zeros.
struct Term {
    digits: [u64; 4],
    is_birth: u64,
    is_survival: u64,
}

/// A rule that the census can run: two states, range 1 and no B0. It is prepared for stepping 64 cells at once.
pub struct CensusRule {
    pub table: TruthTable,
    pub neighbourhood: Neighbourhood,
    /// Whether it is the same when turned or mirrored.
    pub is_isotropic: bool,
    /// Set only if the rule depends on nothing but the count of all eight neighbours.
    terms: Option<Vec<Term>>,
}

/// The low and the high digit of a sum.
fn add(a: u64, b: u64, c: u64) -> (u64, u64) {
    (a ^ b ^ c, a & b | c & (a ^ b))
}

impl CensusRule {
    pub fn of(rule: &Rule) -> anyhow::Result<Self> {
        let rule = rule.unmarked().unwrap_or(*rule);
        let local = match rule {
            Rule::Local(local) if local.states == 2 && !local.table.get(0) => local,
            _ => anyhow::bail!("there is no census for {rule}: it needs a two-state rule of range 1 without B0"),
        };
        let spread = |bits: u16, place: u16| u64::from(bits >> place & 1).wrapping_neg();
        let moore_counts = if local.neighbourhood == Neighbourhood::Moore { local.counts() } else { None };
        let terms = moore_counts.map(|[birth, survival]| {
            let term = |count: u16| Term {
                digits: [0, 1, 2, 3].map(|place| spread(count, place)),
                is_birth: spread(birth, count),
                is_survival: spread(survival, count),
            };
            (0..=8).map(term).filter(|term| term.is_birth | term.is_survival != 0).collect()
        });
        let is_isotropic = Orientation::all().all(|turn| local.table.is_symmetric_under(turn));
        Ok(Self { table: local.table, neighbourhood: local.neighbourhood, is_isotropic, terms })
    }

    /// The offsets from a cell to its neighbours.
    pub fn neighbours(&self) -> impl Iterator<Item = Point> {
        Rect::new(-1, -1, 3, 3).points().filter(|offset| match self.neighbourhood {
            Neighbourhood::Moore => *offset != Point::default(),
            Neighbourhood::Hexagonal => offset.x != -offset.y,
            Neighbourhood::VonNeumann => offset.x.abs() + offset.y.abs() == 1,
        })
    }

    /// `block` has a word for each of the nine cells, in reading order.
    #[inline]
    fn next(&self, block: [u64; 9]) -> u64 {
        let Some(terms) = &self.terms else { return self.look_up(block) };
        let (above, above_twos) = add(block[0], block[1], block[2]);
        let (beside, beside_twos) = add(block[3], block[5], 0);
        let (below, below_twos) = add(block[6], block[7], block[8]);
        let (ones, carried) = add(above, beside, below);
        let (some_twos, some_fours) = add(above_twos, beside_twos, below_twos);
        let (twos, more_fours) = add(some_twos, carried, 0);
        let (fours, eights) = add(some_fours, more_fours, 0);

        let mut next = 0;
        for Term { digits, is_birth, is_survival } in terms {
            let differs = ones ^ digits[0] | twos ^ digits[1] | fours ^ digits[2] | eights ^ digits[3];
            next |= !differs & (block[4] & is_survival | !block[4] & is_birth);
        }
        next
    }

    fn look_up(&self, block: [u64; 9]) -> u64 {
        let near_life = block.iter().fold(0, |any, word| any | word);
        let index = |bit: u32| block.iter().fold(0, |index, word| index << 1 | (word >> bit & 1) as usize);
        set_bits(near_life).fold(0, |next, bit| next | u64::from(self.table.get(index(bit))) << bit)
    }

    /// The group and then each generation after it, on the open plane.
    pub fn phases(&self, group: &[Point]) -> impl Iterator<Item = Group> {
        let (mut phase, mut is_first) = (group.to_vec(), true);
        std::iter::from_fn(move || {
            if !std::mem::take(&mut is_first) {
                let mut board = Board::around(&phase, 1);
                board.step(self);
                phase = board.cells();
                phase.sort_unstable();
            }
            Some(phase.clone())
        })
    }
}

fn set_bits(mut word: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros())?;
        word &= word - 1;
        Some(bit)
    })
}

/// A small rectangle of two-state cells, one bit each. Cells outside `area` are always dead.
pub struct Board {
    /// A whole number of words wide.
    pub area: Rect,
    pub population: usize,
    /// The words of a row. An empty word ends each row, and an empty row lies above and below.
    stride: usize,
    words: Vec<u64>,
    spare: Vec<u64>,
    /// The rows that have live cells.
    rows: Range<usize>,
}

impl Board {
    pub fn new(area: Rect, cells: impl IntoIterator<Item = Point>) -> Self {
        let stride = (area.width as usize).div_ceil(64) + 1;
        let mut words = vec![0; stride * (area.height as usize + 2) + 1];
        let (mut population, mut first, mut end) = (0, usize::MAX, 0);
        for cell in cells {
            let (x, row) = ((cell.x - area.x) as usize, (cell.y - area.y) as usize + 1);
            words[row * stride + 1 + x / 64] |= 1 << (x % 64);
            population += 1;
            first = first.min(row);
            end = end.max(row + 1);
        }
        let area = Rect { width: 64 * (stride as i64 - 1), ..area };
        Self { area, population, stride, spare: vec![0; words.len()], words, rows: first.min(end)..end }
    }

    pub fn around(group: &[Point], margin: i64) -> Self {
        Self::new(bounds(group).grown(margin), group.iter().copied())
    }

    pub fn step(&mut self, census_rule: &CensusRule) {
        let (words, stride) = (&self.words, self.stride);
        let reached = self.rows.start.max(2) - 1..self.rows.end.min(self.area.height as usize) + 1;
        let (mut population, mut first, mut end) = (0, usize::MAX, 0);
        self.spare.fill(0);
        for row in reached {
            for index in row * stride + 1..(row + 1) * stride {
                let shifted = |at: usize| {
                    let word = words[at];
                    [word << 1 | words[at - 1] >> 63, word, word >> 1 | words[at + 1] << 63]
                };
                let ([a, b, c], [d, e, f], [g, h, i]) =
                    (shifted(index - stride), shifted(index), shifted(index + stride));
                if a | b | c | d | e | f | g | h | i == 0 {
                    continue;
                }
                let next = census_rule.next([a, b, c, d, e, f, g, h, i]);
                if next != 0 {
                    self.spare[index] = next;
                    population += next.count_ones() as usize;
                    first = first.min(row);
                    end = row + 1;
                }
            }
        }
        std::mem::swap(&mut self.words, &mut self.spare);
        self.population = population;
        self.rows = first.min(end)..end;
    }

    pub fn is_alive(&self, cell: Point) -> bool {
        let (x, row) = ((cell.x - self.area.x) as usize, (cell.y - self.area.y + 1) as usize);
        self.area.contains(cell) && self.words[row * self.stride + 1 + x / 64] >> (x % 64) & 1 == 1
    }

    pub fn bounds(&self) -> Option<Rect> {
        let (mut left, mut right) = (i64::MAX, 0);
        for column in 1..self.stride {
            let any = self.rows.clone().fold(0, |any, row| any | self.words[row * self.stride + column]);
            if any != 0 {
                left = left.min(64 * (column as i64 - 1) + i64::from(any.trailing_zeros()));
                right = 64 * column as i64 - i64::from(any.leading_zeros());
            }
        }
        let (top, height) = (self.rows.start as i64 - 1, self.rows.len() as i64);
        (height > 0).then(|| Rect::new(left, top, right - left, height).moved(self.area.corner()))
    }

    /// In reading order.
    pub fn cells(&self) -> Vec<Point> {
        let mut cells = Vec::with_capacity(self.population);
        for row in self.rows.clone() {
            for column in 1..self.stride {
                let corner = self.area.corner() + Point::new(64 * (column as i64 - 1), row as i64 - 1);
                let bits = set_bits(self.words[row * self.stride + column]);
                cells.extend(bits.map(|bit| corner + Point::new(bit.into(), 0)));
            }
        }
        cells
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::{Cells, Density, Edges, Soup, reference};

    #[test]
    fn a_board_agrees_with_the_reference_stepper() {
        let area = Rect::new(-70, -3, 128, 17);
        for (seed, spelling) in (0..).zip(["Life", "B3678/S034678", "B2-a/S12", "B2/S34H", "B13/S012V"]) {
            let rule: Rule = spelling.parse().unwrap();
            let start = reference::soup(Soup::even(Density::HALF, seed), area);
            let mut board = Board::new(area, start.iter().map(|(cell, _)| cell));
            (0..9).for_each(|_| board.step(&CensusRule::of(&rule).unwrap()));
            let expected = reference::run(&start, &rule, Edges::Dead, area, 9);
            assert!(Cells::from_iter(board.cells()) == expected && board.bounds() == expected.bounds(), "{spelling}");
        }
    }
}
