//! Alan Hensel's letters for the arrangements of a cell's neighbours.

use std::sync::LazyLock;

use super::Table;
use crate::life::Orientation;

const RING: usize = Table::FULL ^ Table::CENTRE;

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
pub fn letters(count: u32) -> impl Iterator<Item = (char, usize)> {
    pictures(count).iter().map(move |(letter, block)| (*letter, if count > 4 { block ^ RING } else { *block }))
}

pub fn letter_of(block: usize) -> char {
    static LETTERS: LazyLock<[char; 512]> = LazyLock::new(|| {
        let mut table = [' '; 512];
        for (letter, example) in (0..=8).flat_map(letters) {
            Orientation::all().for_each(|orientation| table[Table::turn(example, orientation)] = letter);
        }
        table
    });
    LETTERS[block & RING]
}
