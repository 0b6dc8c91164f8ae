//! What defines a random soup. `shaders/fill.wgsl` makes the cells.

use std::fmt;
use std::str::FromStr;

/// The share of live cells, in 65,536ths so that every adapter agrees on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Density(u32);

impl Density {
    pub const EMPTY: Self = Self(0);
    pub const HALF: Self = Self(Self::WHOLE / 2);
    const WHOLE: u32 = 1 << 16;

    pub fn from_share(share: f64) -> Self {
        Self((share.clamp(0.0, 1.0) * f64::from(Self::WHOLE)).round() as u32)
    }

    pub fn share(self) -> f64 {
        f64::from(self.0) / f64::from(Self::WHOLE)
    }

    pub fn fixed_point(self) -> u32 {
        self.0
    }
}

impl fmt::Display for Density {
    /// The shortest percentage that reads back as the same density.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spelt = |decimals: usize| format!("{:.decimals$}%", self.share() * 100.0);
        f.write_str(&(0..4).map(spelt).find(|text| text.parse() == Ok(*self)).unwrap_or_else(|| spelt(4)))
    }
}

impl FromStr for Density {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (number, whole) = text.trim().strip_suffix('%').map_or((text, 1.0), |number| (number, 100.0));
        match number.trim().parse::<f64>() {
            Ok(value) if (0.0..=whole).contains(&value) => Ok(Self::from_share(value / whole)),
            _ => Err(format!("density \"{text}\" is not a share from 0 to 1 or a percentage, such as 0.375 or 37.5%")),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Soup {
    pub density: Density,
    pub seed: u64,
}

impl Soup {
    pub const EMPTY: Self = Self { density: Density::EMPTY, seed: 0 };

    /// Short enough to read off a screen, and exact in JSON readers that use doubles.
    pub fn random_seed() -> u64 {
        fastrand::u64(..1_000_000_000)
    }
}
