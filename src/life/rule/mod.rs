//! The rule families, each with one canonical spelling: Golly's.

mod hensel;
mod larger;
mod local;
mod refusal;
mod table;

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

pub use larger::{LargerRule, Reach};
pub use local::{LocalRule, Neighbourhood};
pub use table::Table;

use refusal::Refusal;

use super::presets::{self, Preset};
use super::{Edges, Size};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rule {
    /// Decided by the 3×3 block: Life-like, hexagonal, von Neumann, Hensel, MAP and Generations rules.
    Local(LocalRule),
    Larger(LargerRule),
    /// Wolfram's one-dimensional rules: each generation is a new row.
    Elementary(u8),
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RuleError {
    #[error("unknown rule \"{0}\"; write one such as B3/S23, 345/2/4 or W30, or name a preset")]
    Unknown(String),
    #[error("rule \"{rule}\": {cause}")]
    Invalid { rule: String, cause: String },
}

impl Rule {
    pub fn life() -> Self {
        Self::Local(LocalRule::totalistic(Neighbourhood::Moore, 1 << 3, 1 << 2 | 1 << 3, 2))
    }

    pub fn of_preset(preset: &Preset) -> Self {
        preset.spelling.parse().expect("a test parses every preset")
    }

    pub fn preset(&self) -> Option<&'static Preset> {
        static RULES: LazyLock<Vec<(Rule, &Preset)>> =
            LazyLock::new(|| presets::all().map(|preset| (Rule::of_preset(preset), preset)).collect());
        RULES.iter().find(|(known, _)| known == self).map(|(_, preset)| *preset)
    }

    pub fn states(&self) -> u16 {
        match self {
            Self::Local(rule) => rule.states,
            Self::Larger(rule) => rule.states,
            Self::Elementary(_) => 2,
        }
    }

    /// The bits that one cell takes.
    pub fn planes(&self) -> u32 {
        u32::from(self.states() - 1).ilog2() + 1
    }

    /// The farthest that a change can travel in one generation.
    pub fn range(&self) -> u32 {
        match self {
            Self::Larger(rule) => rule.range,
            _ => 1,
        }
    }

    pub fn is_hexagonal(&self) -> bool {
        matches!(self, Self::Local(rule) if rule.neighbourhood == Neighbourhood::Hexagonal)
    }

    pub fn is_elementary(&self) -> bool {
        matches!(self, Self::Elementary(_))
    }

    /// Whether odd and even generations follow different rules, as with B0 and no S8.
    pub fn alternates(&self) -> bool {
        matches!(self, Self::Local(rule) if rule.table.stored(0) != rule.table.stored(1))
    }

    pub fn check_edges(&self, edges: Edges) -> Result<(), RuleError> {
        match self {
            Self::Larger(rule) if edges == Edges::Open && rule.birth[0] == 0 => Err(RuleError::Invalid {
                rule: self.to_string(),
                cause: "birth on 0 would fill the infinite plane; use wrap or dead edges".into(),
            }),
            _ => Ok(()),
        }
    }

    fn parse_compact(text: &str) -> Result<Self, Refusal> {
        if text.get(..3).is_some_and(|prefix| prefix.eq_ignore_ascii_case("map")) {
            return LocalRule::parse_map(&text[3..]).map(Self::Local);
        }
        let text = text.to_ascii_lowercase();
        let number = text.strip_prefix("rule").or_else(|| text.strip_prefix('w'));
        if let Some(number) = number.and_then(|number| number.parse::<u64>().ok()) {
            let number = u8::try_from(number).map_err(|_| Some("elementary rules go from 0 to 255".into()))?;
            Ok(Self::Elementary(number))
        } else if text.contains(',') || text.starts_with('r') {
            LargerRule::parse(&text).map(Self::Larger)
        } else {
            LocalRule::parse(&text).map(Self::Local)
        }
    }
}

impl FromStr for Rule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        let spelling = presets::named(text).map_or(text, |preset| preset.spelling);
        let compact: String = spelling.chars().filter(|c| !c.is_whitespace()).collect();
        let rule = text.trim().chars().take(120).collect();
        Self::parse_compact(&compact).map_err(|refusal| match refusal {
            Some(cause) => RuleError::Invalid { rule, cause },
            None => RuleError::Unknown(rule),
        })
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Local(rule) => rule.fmt(f),
            Self::Larger(rule) => rule.fmt(f),
            Self::Elementary(number) => write!(f, "W{number}"),
        }
    }
}

/// A finite grid: a torus or a walled field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub edges: Edges,
    pub size: Size,
}

impl Bounds {
    fn parse(suffix: &str) -> Result<Self, String> {
        let suffix: String = suffix.to_ascii_uppercase().split_whitespace().collect();
        let unsupported = |what: &str| Err(format!("{what} (:{suffix}) is not supported; use :T or :P with two sides"));
        let edges = match suffix.chars().next() {
            Some('T') => Edges::Wrap,
            Some('P') => Edges::Dead,
            Some('K') => return unsupported("a Klein bottle"),
            Some('C') => return unsupported("a cross-surface"),
            Some('S') => return unsupported("a sphere"),
            _ => return unsupported("this kind of grid"),
        };
        if suffix.contains(['+', '-', '*']) {
            return unsupported("a shifted or twisted grid");
        }
        let (width, height) = suffix[1..].split_once(',').unwrap_or((&suffix[1..], &suffix[1..]));
        match (width.parse(), height.parse()) {
            (Ok(0), _) | (_, Ok(0)) => unsupported("a grid with an infinite side of 0"),
            (Ok(width), Ok(height)) => Ok(Self { edges, size: Size::new(width, height) }),
            _ => Err(format!("the grid size in :{suffix} is not two numbers below 4294967296")),
        }
    }
}

/// A rule with its optional grid suffix, as in `B3/S23:T30,20`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RuleSpec {
    pub rule: Rule,
    pub bounds: Option<Bounds>,
}

impl FromStr for RuleSpec {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        let (rule, suffix) = text.split_once(':').unwrap_or((text, ""));
        let rule = rule.parse()?;
        let bounds = (!suffix.trim().is_empty()).then(|| Bounds::parse(suffix)).transpose();
        Ok(Self { rule, bounds: bounds.map_err(|cause| RuleError::Invalid { rule: text.trim().into(), cause })? })
    }
}

impl fmt::Display for RuleSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.rule.fmt(f)?;
        let Some(Bounds { edges, size }) = self.bounds else { return Ok(()) };
        write!(f, ":{}{},{}", if edges == Edges::Wrap { 'T' } else { 'P' }, size.width, size.height)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_gives_the_canonical_one() {
        let bosco = "R5,C0,M1,S34..58,B34..45,NM";
        let life_map = "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA";
        let families: &[(&str, &[&str])] = &[
            ("B3/S23", &["b3s23", "S23/B3", "23/3", "Life", " B3 / S23 ", "conway's life", "23/3/2", life_map]),
            ("B23/S3", &["3/23", "B2aceikn3/S3"]),
            ("B2/S", &["B2", "/2", "seeds"]),
            ("B2/S34H", &["b2s34h", "34/2H"]),
            ("B13/S012V", &["012/13v"]),
            ("B2-a/S12", &["B2cekin_S12"]),
            ("B4aceikny/S", &["B4-qjrtwz/S"]),
            ("345/2/4", &["B2/S345/4", "B2/S345/C4", "g4b2s345", "Star Wars", "B2/S345/G4"]),
            ("34/2/5H", &["B2/S34H/5", "g5b2s34h"]),
            (bosco, &["5,34,45,34,58", "R5,C2,S33-57,B34-45", "r5b34t45s34t58", "bosco"]),
            ("W30", &["Rule 30", "w30"]),
            ("B3/S23:T20,20", &["life:t20"]),
            ("B3/S23:P30,20", &["B3/S23 : P30, 20"]),
        ];
        for (canonical, spellings) in families {
            for spelling in spellings.iter().chain([canonical]) {
                assert_eq!(spelling.parse::<RuleSpec>().unwrap().to_string(), *canonical, "{spelling}");
            }
        }
    }

    #[test]
    fn a_refusal_names_its_cause() {
        for (spelling, cause) in [
            ("B9/S23", "count 9 is above the maximum of 8"),
            ("B7/S2H", "maximum of 6"),
            ("B1a/S", "no letter 'a'"),
            ("23/3/257", "2 to 256"),
            ("23/03/4", "B0"),
            ("W256", "0 to 255"),
            ("R501,C0,M1,S1..2,B1..2,NM", "range"),
            ("R2,C0,S2-3,5,B3", "one interval"),
            ("WireWorld", "unknown rule \"WireWorld\""),
            ("", "unknown rule"),
            ("B3/S23:K10*,10", "Klein bottle"),
            ("B3/S23:T10+1,10", "shifted"),
            ("B3/S23:T0,10", "side of 0"),
        ] {
            let message = spelling.parse::<RuleSpec>().unwrap_err().to_string();
            assert!(message.contains(cause), "{spelling}: {message}");
        }
    }
}
