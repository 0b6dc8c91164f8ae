//! Colour schemes.

/// sRGB, as 0xRRGGBB.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour(u32);

impl Colour {
    pub fn bytes(self) -> [u8; 3] {
        let [_, red, green, blue] = self.0.to_be_bytes();
        [red, green, blue]
    }
}

/// `Palette` in `screen.wgsl`.
pub type Palette = [[f32; 4]; 16];

#[derive(Debug, PartialEq, Eq)]
pub struct Theme {
    pub name: &'static str,
    pub description: &'static str,
    pub is_dark: bool,
    pub background: Colour,
    /// Outside a finite grid.
    pub beyond: Colour,
    pub grid: Colour,
    /// A live cell goes from `born` through `young` to `old`, and leaves a `trail`.
    pub born: Colour,
    pub young: Colour,
    pub old: Colour,
    pub trail: Colour,
    /// Settled and active cells in the activity view.
    pub quiet: Colour,
    pub glow: Colour,
    /// For the overlay.
    pub accent: Colour,
    /// From sparse to full, when zoomed out.
    pub density: [Colour; 4],
    /// From the first dying state to the last.
    pub dying: [Colour; 3],
}

pub static THEMES: [Theme; 6] = [
    Theme {
        name: "aurora",
        description: "The house theme: green light on a night sky",
        is_dark: true,
        background: Colour(0x060918),
        beyond: Colour(0x02030a),
        grid: Colour(0x1b2447),
        born: Colour(0xf2fff0),
        young: Colour(0x4df0b4),
        old: Colour(0x3d9bff),
        trail: Colour(0x5a1d8c),
        quiet: Colour(0x27376b),
        glow: Colour(0xffb347),
        accent: Colour(0x4df0b4),
        density: [Colour(0x1f3d8f), Colour(0x1fb5b0), Colour(0x9cf5a8), Colour(0xfffbe0)],
        dying: [Colour(0x37a6ff), Colour(0x7a3cf0), Colour(0x3a0f52)],
    },
    Theme {
        name: "ember",
        description: "Sparks and cooling coals",
        is_dark: true,
        background: Colour(0x0d0605),
        beyond: Colour(0x040202),
        grid: Colour(0x33201a),
        born: Colour(0xfff6d6),
        young: Colour(0xffc038),
        old: Colour(0xf2622b),
        trail: Colour(0x6b1220),
        quiet: Colour(0x52291f),
        glow: Colour(0xffd95c),
        accent: Colour(0xffb347),
        density: [Colour(0x7a1e24), Colour(0xe8602a), Colour(0xffc857), Colour(0xfffbe8)],
        dying: [Colour(0xff8a2b), Colour(0xc2253a), Colour(0x3d0c22)],
    },
    Theme {
        name: "mono",
        description: "White on black, with no history",
        is_dark: true,
        background: Colour(0x000000),
        beyond: Colour(0x101010),
        grid: Colour(0x262626),
        born: Colour(0xffffff),
        young: Colour(0xffffff),
        old: Colour(0xffffff),
        trail: Colour(0x000000),
        quiet: Colour(0x404040),
        glow: Colour(0xffffff),
        accent: Colour(0xffffff),
        density: [Colour(0x404040), Colour(0x808080), Colour(0xbfbfbf), Colour(0xffffff)],
        dying: [Colour(0xb0b0b0), Colour(0x707070), Colour(0x303030)],
    },
    Theme {
        name: "projector-dark",
        description: "Bright and plain, for a dark hall",
        is_dark: true,
        background: Colour(0x000000),
        beyond: Colour(0x121212),
        grid: Colour(0x3a3a3a),
        born: Colour(0xffffff),
        young: Colour(0xfff07a),
        old: Colour(0xffd400),
        trail: Colour(0x16306e),
        quiet: Colour(0x3d4a66),
        glow: Colour(0xffe600),
        accent: Colour(0xffd400),
        density: [Colour(0x6e5f14), Colour(0xd1b00f), Colour(0xffe866), Colour(0xffffff)],
        dying: [Colour(0x4dc3ff), Colour(0x2b6be0), Colour(0x1a2466)],
    },
    Theme {
        name: "projector-light",
        description: "Ink on white, for a lit room",
        is_dark: false,
        background: Colour(0xfdfcf8),
        beyond: Colour(0xe4e2da),
        grid: Colour(0xcfccc2),
        born: Colour(0x0b63d6),
        young: Colour(0x123a8c),
        old: Colour(0x10131f),
        trail: Colour(0xffd9a8),
        quiet: Colour(0xbcc2d1),
        glow: Colour(0xd41f0f),
        accent: Colour(0x0b57c2),
        density: [Colour(0x9db8e0), Colour(0x3f6cc0), Colour(0x162f73), Colour(0x07091a)],
        dying: [Colour(0xd9480f), Colour(0xf59f3c), Colour(0xffe8c2)],
    },
    Theme {
        name: "colour-safe",
        description: "Blue and orange, told apart by brightness too",
        is_dark: true,
        background: Colour(0x0a0d12),
        beyond: Colour(0x020304),
        grid: Colour(0x29313d),
        born: Colour(0xffffff),
        young: Colour(0xf0c050),
        old: Colour(0x56b4e9),
        trail: Colour(0x0b3352),
        quiet: Colour(0x2c455c),
        glow: Colour(0xffc233),
        accent: Colour(0xf0b030),
        density: [Colour(0x14507f), Colour(0x5c9fd1), Colour(0xf0c060), Colour(0xffffff)],
        dying: [Colour(0xe69f00), Colour(0x2f86c4), Colour(0x0e2c47)],
    },
];

impl Theme {
    pub fn house() -> &'static Self {
        &THEMES[0]
    }

    pub fn named(name: &str) -> Result<&'static Self, String> {
        THEMES.iter().find(|theme| theme.name.eq_ignore_ascii_case(name.trim())).ok_or_else(|| {
            let names: Vec<&str> = THEMES.iter().map(|theme| theme.name).collect();
            format!("unknown theme \"{name}\"; choose from {}", names.join(", "))
        })
    }

    pub fn palette(&self) -> Palette {
        let Self { background, beyond, grid, born, young, old, trail, quiet, glow, .. } = *self;
        let ([a, b, c, d], [e, f, g]) = (self.density, self.dying);
        [background, beyond, grid, born, young, old, trail, quiet, glow, a, b, c, d, e, f, g].map(|colour| {
            let [red, green, blue] = colour.bytes().map(|byte| f32::from(byte) / 255.0);
            [red, green, blue, 1.0]
        })
    }

    pub fn shows_history(&self) -> bool {
        self.born != self.old || self.trail != self.background
    }

    pub fn next(&self) -> &'static Self {
        &THEMES[THEMES.iter().position(|theme| theme == self).map_or(0, |index| (index + 1) % THEMES.len())]
    }
}
