//! The tunable proportions of the step kernel.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::life::{LargerRule, Reach, Rule, Size};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Shape {
    /// Generations in one pass: even, and 16 at most. More saves memory traffic and costs registers.
    pub generations: u32,
    /// The width of a strip in 32-cell words. Wider wastes less on the halo and costs registers.
    pub words: u32,
    /// The height of a strip: a multiple of 32. Taller wastes less on the halo and leaves fewer invocations.
    pub rows: u32,
    pub workgroup: u32,
}

impl Shape {
    pub fn is_valid(&self) -> bool {
        (2..=16).contains(&self.generations)
            && self.generations.is_multiple_of(2)
            && (1..=8).contains(&self.words)
            && (32..=1024).contains(&self.rows)
            && self.rows.is_multiple_of(32)
            && (1..=256).contains(&self.workgroup)
    }

    /// Only `rows` depends on the size, so that a growing world never needs another kernel.
    pub fn suited_to(self, rule: &Rule, size: Size, strips_wanted: u64) -> Self {
        let mut shape = self;
        match rule {
            // A long rule or many planes leave less to gain from saved traffic, and take long to compile.
            Rule::Local(local) if local.counts().is_none() || rule.planes() > 2 => {
                shape = Self { generations: 2, words: shape.words.min(if rule.planes() > 4 { 2 } else { 4 }), ..shape };
            }
            Rule::Local(_) if rule.planes() == 2 => shape.generations = shape.generations.min(4),
            Rule::Local(_) => {}
            // A strip spends twice the range in rows on getting started.
            Rule::Larger(LargerRule { range: 65.., reach: Reach::Square, .. }) => {
                shape = Self { words: 1, rows: 512, ..shape }
            }
            // Software Vulkan ends a shader after 65,535 turns of its loops, which taller strips could reach.
            Rule::Larger(LargerRule { range: 65.., .. }) => shape = Self { words: 1, rows: 64, ..shape },
            Rule::Larger(_) | Rule::Elementary(_) => shape = Self { words: 1, rows: shape.rows.min(128), ..shape },
        }
        let strips = |shape: &Self| {
            u64::from(size.width.div_ceil(32 * shape.words)) * u64::from(size.height.div_ceil(shape.rows))
        };
        while shape.rows.is_multiple_of(64) && strips(&shape) < strips_wanted {
            shape.rows /= 2;
        }
        shape
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{},{},{}", self.generations, self.words, self.rows, self.workgroup)
    }
}

impl std::str::FromStr for Shape {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers: Vec<u32> = text.split(',').map(|number| number.trim().parse().unwrap_or(0)).collect();
        let shape = match numbers[..] {
            [generations, words, rows, workgroup] => Some(Self { generations, words, rows, workgroup }),
            _ => None,
        };
        let expected = "expected GENERATIONS,WORDS,ROWS,WORKGROUP: \
                        even up to 16, up to 8, a multiple of 32 up to 1024, up to 256";
        shape.filter(Self::is_valid).ok_or_else(|| expected.into())
    }
}
