//! Larger than Life: birth and survival intervals over a wide neighbourhood.

use std::fmt;

use super::refusal::{Refusal, parse_states};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reach {
    Square,
    Diamond,
    Circle,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LargerRule {
    pub range: u32,
    pub states: u16,
    pub counts_middle: bool,
    /// Least and most live cells, inclusive.
    pub survival: [u32; 2],
    pub birth: [u32; 2],
    pub reach: Reach,
}

impl LargerRule {
    /// How many rows up and down the neighbourhood goes in the column `dx` from the middle.
    pub fn half_height(&self, dx: u32) -> u32 {
        match self.reach {
            Reach::Square => self.range,
            Reach::Diamond => self.range - dx,
            Reach::Circle => (self.range * (self.range + 1) - dx * dx).isqrt(),
        }
    }

    fn neighbourhood_size(&self) -> u32 {
        (0..=2 * self.range).map(|column| 2 * self.half_height(column.abs_diff(self.range)) + 1).sum()
    }

    /// Reads lower-case text without spaces.
    pub(super) fn parse(text: &str) -> Result<Self, Refusal> {
        if let Ok([range, b0, b1, s0, s1]) = <[&str; 5]>::try_from(text.split(',').collect::<Vec<_>>())
            && range.parse::<u32>().is_ok()
        {
            return Self::parse_fields(&format!("r{range},m1,s{s0}..{s1},b{b0}..{b1}"));
        }
        if text.contains(',') {
            return Self::parse_fields(text);
        }
        Self::parse_fields(&(text.replace('b', ",b").replace('s', ",s").replace('t', "..") + ",m1"))
    }

    fn parse_fields(text: &str) -> Result<Self, Refusal> {
        let (mut range, mut middle, mut survival, mut birth) = (None, None, None, None);
        let (mut states, mut reach) = (2, Reach::Square);
        for field in text.split(',') {
            match field.split_at_checked(1).ok_or(None)? {
                ("r", value) => range = Some(value.parse::<u32>().map_err(|_| None)?),
                ("c", "0" | "1") => {}
                ("c", value) => states = parse_states(value)?,
                ("m", value @ ("0" | "1")) => middle = Some(value == "1"),
                ("s", value) => survival = Some(parse_interval(value)?),
                ("b", value) => birth = Some(parse_interval(value)?),
                ("n", "m") => reach = Reach::Square,
                ("n", "n") => reach = Reach::Diamond,
                ("n", "c") => reach = Reach::Circle,
                ("n", other) => return Err(Some(format!("neighbourhood N{} is not supported", other.to_uppercase()))),
                _ if range.is_some() && parse_interval(field).is_ok() => {
                    return Err(Some("birth and survival each take one interval".into()));
                }
                _ => return Err(None),
            }
        }
        let (range, mut survival, birth) = (range.ok_or(None)?, survival.ok_or(None)?, birth.ok_or(None)?);
        if middle.is_none() {
            // The spelling without M leaves the middle cell out; the canonical one counts it.
            survival = survival.map(|count| count.saturating_add(1));
        }
        Self { range, states, counts_middle: middle.unwrap_or(true), survival, birth, reach }.checked()
    }

    fn checked(self) -> Result<Self, Refusal> {
        // Other shapes cost a cell time in proportion to the range, where a square costs next to none.
        let most = if self.reach == Reach::Square { 500 } else { 100 };
        if !(1..=most).contains(&self.range) {
            return Err(Some(format!("range {} is outside 1 to {most} for this neighbourhood", self.range)));
        }
        let size = self.neighbourhood_size();
        match self.survival.into_iter().chain(self.birth).find(|count| *count > size) {
            Some(count) => Err(Some(format!("neighbour count {count} is above the maximum of {size}"))),
            None => Ok(self),
        }
    }
}

fn parse_interval(text: &str) -> Result<[u32; 2], Refusal> {
    let (least, most) = text.split_once("..").or_else(|| text.split_once('-')).unwrap_or((text, text));
    match (least.parse(), most.parse()) {
        (Ok(least), Ok(most)) if least <= most => Ok([least, most]),
        (Ok(least), Ok(most)) => Err(Some(format!("the interval {least}..{most} runs backwards"))),
        _ => Err(None),
    }
}

impl fmt::Display for LargerRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { range, survival: [s0, s1], birth: [b0, b1], .. } = self;
        let states = if self.states == 2 { 0 } else { self.states };
        let reach = match self.reach {
            Reach::Square => 'M',
            Reach::Diamond => 'N',
            Reach::Circle => 'C',
        };
        write!(f, "R{range},C{states},M{},S{s0}..{s1},B{b0}..{b1},N{reach}", u8::from(self.counts_middle))
    }
}
