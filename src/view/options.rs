//! How a view and a speed are asked for, on the command line and in a deck.

use std::fmt;
use std::str::FromStr;

use super::MAX_ZOOM;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Zoom {
    /// Pixels a cell.
    Exact(f64),
    /// All of the pattern or the soup.
    Fit,
    /// The soup from edge to edge.
    Fill,
}

impl FromStr for Zoom {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let fraction = || text.strip_prefix("1/")?.parse::<f64>().ok().map(f64::recip);
        match (text, text.parse().ok().or_else(fraction)) {
            ("fit", _) => Ok(Self::Fit),
            ("fill", _) => Ok(Self::Fill),
            (_, Some(zoom)) if (1.0 / 4096.0..=MAX_ZOOM).contains(&zoom) => Ok(Self::Exact(zoom)),
            _ => Err(format!(
                "zoom \"{text}\" is not fit, fill, or pixels a cell from 1/4096 to {MAX_ZOOM}, such as 8 or 0.125"
            )),
        }
    }
}

/// Whatever is `None` follows from the world.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Viewpoint {
    pub zoom: Option<Zoom>,
    /// The cells across and down that must be in view, on a screen of any size.
    pub span: Option<[f64; 2]>,
    pub centre: Option<[f64; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Speed {
    /// Generations a second.
    Rate(f64),
    Max,
}

impl Speed {
    /// What faster and slower step through, below "max".
    pub const LADDER: [f64; 15] =
        [0.5, 1.0, 2.0, 4.0, 8.0, 15.0, 30.0, 60.0, 120.0, 250.0, 500.0, 1000.0, 2500.0, 10_000.0, 50_000.0];

    pub fn rate(self) -> f64 {
        match self {
            Self::Rate(rate) => rate,
            Self::Max => f64::INFINITY,
        }
    }

    pub fn faster(self) -> Self {
        Self::LADDER.into_iter().find(|rung| *rung > self.rate()).map_or(Self::Max, Self::Rate)
    }

    pub fn slower(self) -> Self {
        Self::LADDER.into_iter().rfind(|rung| *rung < self.rate()).map_or(self, Self::Rate)
    }
}

impl FromStr for Speed {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.trim().parse::<f64>() {
            Ok(rate) if (0.01..=1e9).contains(&rate) => Ok(Self::Rate(rate)),
            _ if text.trim().eq_ignore_ascii_case("max") => Ok(Self::Max),
            _ => Err(format!("speed \"{text}\" is not \"max\" or generations a second, such as 0.5 or 60")),
        }
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rate(rate) => write!(f, "{rate}/s"),
            Self::Max => f.write_str("max"),
        }
    }
}
