//! Alan Hensel's letters for the arrangements of a cell's neighbours.

use std::sync::LazyLock;

use super::{Neighbourhood, TruthTable};
use crate::life::Orientation;

const RING: usize = TruthTable::FULL ^ TruthTable::CENTRE;

/// One 3×3 picture for each letter of 1 to 4 neighbours. Counts 5 to 7 are the complements of 3 to 1.
const PICTURES: [&[(char, usize)]; 4] = [
    &[('c', 0b000_000_001), ('e', 0b000_000_010)],
    &[
        ('a', 0b000_000_011),
        ('c', 0b000_000_101),
        ('e', 0b000_001_010),
        ('i', 0b000_101_000),
        ('k', 0b000_100_001),
        ('n', 0b001_000_100),
    ],
    &[
        ('a', 0b000_001_011),
        ('c', 0b001_000_101),
        ('e', 0b000_101_010),
        ('i', 0b000_000_111),
        ('j', 0b000_001_110),
        ('k', 0b001_100_010),
        ('n', 0b000_001_101),
        ('q', 0b001_000_110),
        ('r', 0b000_101_001),
        ('y', 0b001_100_001),
    ],
    &[
        ('a', 0b000_001_111),
        ('c', 0b101_000_101),
        ('e', 0b010_101_010),
        ('i', 0b000_101_101),
        ('j', 0b001_101_010),
        ('k', 0b001_100_011),
        ('n', 0b001_000_111),
        ('q', 0b001_100_110),
        ('r', 0b000_101_011),
        ('t', 0b001_101_001),
        ('w', 0b001_001_110),
        ('y', 0b001_100_101),
        ('z', 0b001_101_100),
    ],
];

/// Stands for the single arrangement of 0 or 8 neighbours.
const UNLETTERED: &[(char, usize)] = &[(' ', 0)];

fn pictures(count: u32) -> &'static [(char, usize)] {
    match count.min(8 - count) {
        0 => UNLETTERED,
        count => PICTURES[count as usize - 1],
    }
}

/// The letters of a neighbour count in alphabetical order, each with an example block.
fn square_letters(count: u32) -> impl Iterator<Item = (char, usize)> {
    pictures(count).iter().map(move |(letter, block)| (*letter, if count > 4 { block ^ RING } else { *block }))
}

fn square_letter_of(block: usize) -> char {
    static LETTERS: LazyLock<[char; 512]> = LazyLock::new(|| {
        let mut table = [' '; 512];
        for (letter, example) in (0..=8).flat_map(square_letters) {
            for orientation in Orientation::all() {
                table[TruthTable::turn(example, orientation)] = letter;
            }
        }
        table
    });
    LETTERS[block & RING]
}

/// A hexagon's neighbours in turn, as bits of a block.
const HEXAGON: [usize; 6] = [1 << 7, 1 << 3, 1 << 0, 1 << 1, 1 << 5, 1 << 8];

/// As in chemistry: ortho is side by side, para is evenly spread, and meta is the rest. Four are named by the two gaps.
fn hexagonal_letter_of(block: usize) -> char {
    let count = Neighbourhood::Hexagonal.count(block);
    let is_chosen = |place: usize| (block & HEXAGON[place % 6] != 0) != (count == 4);
    let pairs_at = |distance: usize| (0..6).filter(|place| is_chosen(*place) && is_chosen(place + distance)).count();
    match (count, pairs_at(1), pairs_at(3)) {
        (0 | 1 | 5 | 6, ..) => ' ',
        (3, 2, _) | (2 | 4, 1, _) => 'o',
        (3, 0, _) | (2 | 4, _, 1..) => 'p',
        _ => 'm',
    }
}

pub fn letter_of(neighbourhood: Neighbourhood, block: usize) -> char {
    match neighbourhood {
        Neighbourhood::Moore => square_letter_of(block),
        Neighbourhood::Hexagonal => hexagonal_letter_of(block),
        Neighbourhood::VonNeumann => ' ',
    }
}

/// The letters of a neighbour count in their usual order, each with an example block.
pub fn letters(neighbourhood: Neighbourhood, count: u32) -> Vec<(char, usize)> {
    if neighbourhood == Neighbourhood::Moore {
        return square_letters(count).collect();
    }
    let blocks = (0..=RING).filter(|block| block & !neighbourhood.mask() == 0 && block.count_ones() == count);
    let example =
        |letter: char| Some((letter, blocks.clone().find(|block| letter_of(neighbourhood, *block) == letter)?));
    " omp".chars().filter_map(example).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hexagonal_letters_are_as_in_chemistry() {
        let drawn = [
            ("oo....", 'o'),
            ("o.o...", 'm'),
            ("o..o..", 'p'),
            ("ooo...", 'o'),
            ("oo.o..", 'm'),
            ("o.o.o.", 'p'),
            ("oooo..", 'o'),
            ("ooo.o.", 'm'),
            ("oo.oo.", 'p'),
        ];
        for ((ring, letter), turn) in drawn.into_iter().flat_map(|it| (0..6).map(move |turn| (it, turn))) {
            let block = ring.match_indices('o').map(|(place, _)| HEXAGON[(place + turn) % 6]).sum();
            assert_eq!(letter_of(Neighbourhood::Hexagonal, block), letter, "{ring}");
        }
    }
}
