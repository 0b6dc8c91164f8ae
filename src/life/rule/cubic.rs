//! Three-dimensional rules, in Golly's spelling and in the one with dying states.

use std::fmt;

use super::refusal::{Refusal, parse_states};

/// Which cells of the 3×3×3 block are neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CubicNeighbourhood {
    All,
    Faces,
    Edges,
    Corners,
    /// As in the closest packing of spheres.
    Packed,
}

impl CubicNeighbourhood {
    pub fn has(self, offset: [i64; 3]) -> bool {
        let steps = offset.iter().filter(|step| **step != 0).count();
        match self {
            Self::All => steps > 0,
            Self::Faces => steps == 1,
            Self::Edges => steps == 2,
            Self::Corners => steps == 3,
            Self::Packed => steps == 1 || (steps == 2 && offset.iter().sum::<i64>() == 0),
        }
    }

    fn size(self) -> u32 {
        [26, 6, 12, 8, 12][self as usize]
    }

    fn of_letters(letters: &str) -> Option<Self> {
        Some(match letters {
            "" | "m" => Self::All,
            "f" | "v" | "n" | "vn" => Self::Faces,
            "e" => Self::Edges,
            "c" => Self::Corners,
            "h" => Self::Packed,
            _ => return None,
        })
    }
}

/// A three-dimensional rule that counts live neighbours. It never has birth on 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CubicRule {
    /// Bit n is set if a cell with n live neighbours survives. `birth` is alike.
    pub survival: u32,
    pub birth: u32,
    pub states: u16,
    pub neighbourhood: CubicNeighbourhood,
}

fn parse_counts(list: &str, most: u32) -> Result<u32, Refusal> {
    if list.is_empty() {
        return Ok(0);
    }
    let mut counts = 0;
    for item in list.split(',') {
        let (first, last) = item.split_once("..").or_else(|| item.split_once('-')).unwrap_or((item, item));
        let (Ok(first), Ok(last)) = (first.parse::<u32>(), last.parse::<u32>()) else {
            return Err(Some(format!("\"{item}\" is not a count, or a range such as 5..7")));
        };
        if first > last {
            return Err(Some(format!("the range {item} runs backwards")));
        }
        if last > most {
            return Err(Some(format!(
                "neighbour count {last} is above the maximum of {most}; part counts with commas"
            )));
        }
        counts |= (2 << last) - (1 << first);
    }
    Ok(counts)
}

fn spelt(mut counts: u32, range_sign: &str) -> String {
    let mut items = Vec::new();
    while counts != 0 {
        let first = counts.trailing_zeros();
        let length = (counts >> first).trailing_ones();
        let last = if length < 3 { first } else { first + length - 1 };
        items.push(if first == last { first.to_string() } else { format!("{first}{range_sign}{last}") });
        counts &= !((2 << last) - 1);
    }
    items.join(",")
}

impl CubicRule {
    /// Whether `text` looks like a rule of this family. It must be in lower case without spaces, as for
    /// [`Self::parse`].
    pub(super) fn is_meant(text: &str) -> bool {
        let is_listed = matches!(text.split('/').collect::<Vec<_>>()[..], [_, _, _, letters] if !letters.is_empty() && CubicNeighbourhood::of_letters(letters).is_some());
        is_listed || (text.starts_with("3d") && text.contains('/'))
    }

    pub(super) fn parse(text: &str) -> Result<Self, Refusal> {
        let (survival, birth, states, letters) = match text.trim_start_matches("3d").split('/').collect::<Vec<_>>()[..]
        {
            [survival, birth, states, letters] => (survival, birth, parse_states(states)?, letters),
            [survival, rest] => {
                let (birth, letters) = rest.split_at(rest.find(char::is_alphabetic).unwrap_or(rest.len()));
                (survival, birth, 2, letters)
            }
            _ => return Err(Some("write a three-dimensional rule as 3D5..7/6, or as 4/4/5/M".into())),
        };
        let neighbourhood = CubicNeighbourhood::of_letters(letters)
            .ok_or(Some("the neighbourhood is one of M, F, E, C and H".into()))?;
        let (survival, birth) =
            (parse_counts(survival, neighbourhood.size())?, parse_counts(birth, neighbourhood.size())?);
        if birth & 1 == 1 {
            return Err(Some("a three-dimensional rule cannot have birth on 0".into()));
        }
        Ok(Self { survival, birth, states, neighbourhood })
    }
}

impl fmt::Display for CubicRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { survival, birth, states, neighbourhood } = *self;
        if states == 2 {
            let letter = ["", "F", "E", "C", "H"][neighbourhood as usize];
            return write!(f, "3D{}/{}{letter}", spelt(survival, ".."), spelt(birth, ".."));
        }
        let letter = ["M", "N", "E", "C", "H"][neighbourhood as usize];
        write!(f, "{}/{}/{states}/{letter}", spelt(survival, "-"), spelt(birth, "-"))
    }
}
