//! The ways in which a world can end or be joined up, and Golly's suffixes for them.

use std::fmt;
use std::str::FromStr;

use super::Size;

/// How the sides of a finite grid are glued together, when it is not a plain torus. `rim.wgsl` has the formulas.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Glue {
    /// A torus with one pair of sides shifted by `by` cells: the top and bottom if `is_top`, and otherwise the left and
    /// right.
    Shifted {
        is_top: bool,
        by: i32,
    },
    /// A Klein bottle. One pair of sides is joined with a twist: the top and bottom if `is_top`, and otherwise the left
    /// and right.
    Klein {
        is_top: bool,
        is_shifted: bool,
    },
    Cross,
    /// The top is joined to the left, and the bottom to the right.
    Sphere,
}

/// What lies beyond a world's sides. [`super::Topology`] is this together with the grid's place and size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Edges {
    Wrap,
    Dead,
    Open,
    Glued(Glue),
    /// A strip that is endless from left to right if `is_wide`, and otherwise from top to bottom. Its two edges are
    /// joined if it `wraps`, and are walls if not.
    Tube {
        is_wide: bool,
        wraps: bool,
    },
}

impl Glue {
    /// The shift in cells, from 0 up to the length of the shifted side.
    pub fn shift(self, size: Size) -> u32 {
        let side = |is_top: bool| if is_top { size.width } else { size.height };
        match self {
            Self::Shifted { is_top, by } => i64::from(by).rem_euclid(side(is_top).into()) as u32,
            Self::Klein { is_top, is_shifted } => u32::from(is_shifted && side(is_top).is_multiple_of(2)),
            Self::Cross | Self::Sphere => 0,
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Shifted { .. } => "shifted torus",
            Self::Klein { .. } => "Klein bottle",
            Self::Cross => "cross-surface",
            Self::Sphere => "sphere",
        }
    }
}

impl Edges {
    /// The edges that every two-dimensional family of rules can have.
    pub const PLAIN: [Self; 3] = [Self::Wrap, Self::Dead, Self::Open];

    pub const GLUED: [Self; 3] = [
        Self::Glued(Glue::Klein { is_top: false, is_shifted: false }),
        Self::Glued(Glue::Cross),
        Self::Glued(Glue::Sphere),
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Wrap | Self::Glued(Glue::Shifted { .. }) | Self::Tube { wraps: true, .. } => "wrap",
            Self::Dead | Self::Tube { wraps: false, .. } => "dead",
            Self::Open => "open",
            Self::Glued(Glue::Klein { .. }) => "klein",
            Self::Glued(Glue::Cross) => "cross",
            Self::Glued(Glue::Sphere) => "sphere",
        }
    }

    /// Whether opposite sides are joined plainly.
    pub fn wraps(self) -> bool {
        matches!(self, Self::Wrap | Self::Tube { wraps: true, .. })
    }

    pub fn is_endless(self) -> bool {
        matches!(self, Self::Open | Self::Tube { .. })
    }
}

impl FromStr for Edges {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let found =
            Self::PLAIN.into_iter().chain(Self::GLUED).find(|edges| edges.name().eq_ignore_ascii_case(text.trim()));
        found.ok_or_else(|| format!("unknown edges \"{text}\"; choose wrap, dead, open, klein, cross or sphere"))
    }
}

/// A bounded grid, as given by a rule's suffix such as `:T30,20`. A tube's endless side has a length of 0. The edges
/// are never `Open`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BoundedGrid {
    pub edges: Edges,
    pub size: Size,
}

/// One side in a suffix, such as `30*+1`: a length, a star for a twist, and a shift.
#[derive(Clone, Copy)]
struct Side {
    length: u32,
    is_twisted: bool,
    shift: i32,
}

impl Side {
    fn parse(text: &str) -> Option<Self> {
        let (length, shift) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
        let shift = if shift.is_empty() { 0 } else { shift.parse().ok()? };
        Some(Self { length: length.trim_end_matches('*').parse().ok()?, is_twisted: length.ends_with('*'), shift })
    }

    fn is_shifted(self) -> bool {
        self.length > 0 && i64::from(self.shift) % i64::from(self.length) != 0
    }
}

fn edges_of(kind: char, top: Side, side: Side) -> Result<Edges, &'static str> {
    let (has_shift, is_endless) = (top.shift != 0 || side.shift != 0, top.length == 0 || side.length == 0);
    Ok(match kind {
        'T' | 'P' | 'C' | 'S' if top.is_twisted || side.is_twisted => {
            return Err("only a Klein bottle, K, has a twist");
        }
        'P' | 'C' | 'S' if has_shift => return Err("only a torus or a Klein bottle can be shifted"),
        'K' | 'C' | 'S' if is_endless => return Err("only T and P can have an endless side of 0"),
        'T' if has_shift && is_endless => return Err("a tube cannot be shifted"),
        'T' | 'P' if top.length == 0 && side.length == 0 => Edges::Open,
        'T' | 'P' if is_endless => Edges::Tube { is_wide: top.length == 0, wraps: kind == 'T' },
        'T' if top.shift != 0 && side.shift != 0 => return Err("only one pair of sides can be shifted"),
        'T' if top.is_shifted() || side.is_shifted() => {
            Edges::Glued(Glue::Shifted { is_top: top.is_shifted(), by: top.shift + side.shift })
        }
        'T' => Edges::Wrap,
        'P' => Edges::Dead,
        'K' if top.is_twisted && side.is_twisted => return Err("a Klein bottle has one twist; for two, use C"),
        'K' => {
            let (twisted, plain) = if top.is_twisted { (top, side) } else { (side, top) };
            if plain.shift != 0 {
                return Err("a Klein bottle can be shifted only on its twisted side");
            }
            let is_shifted = twisted.is_shifted() && twisted.length.is_multiple_of(2);
            Edges::Glued(Glue::Klein { is_top: top.is_twisted, is_shifted })
        }
        'C' => Edges::Glued(Glue::Cross),
        'S' if top.length != side.length => return Err("a sphere is square"),
        'S' => Edges::Glued(Glue::Sphere),
        _ => return Err("a grid is one of T, P, K, C and S"),
    })
}

impl BoundedGrid {
    /// Reads what follows the colon. `None` is the open plane.
    pub fn parse(suffix: &str) -> Result<Option<Self>, String> {
        let suffix: String = suffix.to_ascii_uppercase().split_whitespace().collect();
        let Some(kind) = suffix.chars().next() else { return Ok(None) };
        let sides = &suffix[kind.len_utf8()..];
        let (top, side) = match sides.split_once(',') {
            Some((top, side)) => (Side::parse(top), Side::parse(side)),
            None => (Side::parse(sides), Side::parse(sides).map(|top| Side { is_twisted: false, shift: 0, ..top })),
        };
        let (top, side) =
            top.zip(side).ok_or(format!("the grid size in :{suffix} is not two numbers below 4294967296"))?;
        let edges = edges_of(kind, top, side).map_err(|cause| format!("in :{suffix}, {cause}"))?;
        Ok((edges != Edges::Open).then_some(Self { edges, size: Size::new(top.length, side.length) }))
    }
}

impl fmt::Display for BoundedGrid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Size { width, height } = self.size;
        let (kind, is_top, mark) = match self.edges {
            Edges::Glued(Glue::Sphere) => return write!(f, "S{width}"),
            Edges::Glued(Glue::Cross) => ('C', true, String::new()),
            Edges::Glued(Glue::Shifted { is_top, by }) => ('T', is_top, format!("{by:+}")),
            Edges::Glued(Glue::Klein { is_top, is_shifted }) => {
                ('K', is_top, if is_shifted { "*+1" } else { "*" }.into())
            }
            plain => (if plain.wraps() { 'T' } else { 'P' }, true, String::new()),
        };
        if is_top { write!(f, "{kind}{width}{mark},{height}") } else { write!(f, "{kind}{width},{height}{mark}") }
    }
}
