//! The names, colours and icons of an automaton's states.

use std::sync::Arc;

/// The shape in which a state's cells are drawn from close up.
#[derive(Clone, Debug, PartialEq)]
pub enum Icon {
    Square,
    Circle,
    Diamond,
    Hexagon,
    Triangle,
    /// A diamond with a hole of this radius.
    HollowDiamond(f32),
    /// It points along `way`. A special one has two heads.
    Arrow {
        way: [f32; 2],
        is_special: bool,
    },
    /// A square picture, row by row. Black is transparent. In a mask, a grey gives the opacity of the state's colour.
    Pixels {
        side: usize,
        pixels: Arc<[[u8; 3]]>,
        is_mask: bool,
    },
}

/// How each state of an automaton is named and drawn. Every list has an entry for each state, except that `icons` may
/// be empty.
#[derive(Clone, Debug, PartialEq)]
pub struct Looks {
    pub names: Vec<String>,
    pub colours: Vec<[u8; 3]>,
    pub icons: Vec<Icon>,
}

impl Icon {
    /// The colour and the opacity at a place, from -1 to 1 each way.
    pub fn at(&self, [x, y]: [f32; 2], colour: [u8; 3]) -> ([u8; 3], f32) {
        let is_inside = match self {
            Self::Square => (x.abs() - 0.55).max(0.0).hypot((y.abs() - 0.55).max(0.0)) < 0.33,
            Self::Circle => x.hypot(y) < 0.85,
            Self::Diamond => x.abs() + y.abs() < 0.98,
            Self::Hexagon => x.abs().max(y.abs()).max((x - y).abs()) < 0.9,
            Self::Triangle => y > x && x > -0.9 && y < 0.9,
            Self::HollowDiamond(hole) => (*hole..0.98).contains(&(x.abs() + y.abs())),
            Self::Arrow { way, is_special } => {
                let (along, off) = (x * way[0] + y * way[1], (y * way[0] - x * way[1]).abs());
                let is_head = |tip: f32| along > tip - 0.88 && off < 0.85 * (tip - along);
                is_head(0.95) || if *is_special { is_head(0.1) } else { (-0.9..0.2).contains(&along) && off < 0.24 }
            }
            Self::Pixels { side, pixels, is_mask } => {
                let [column, row] = [x, y].map(|at| (((at + 1.0) / 2.0 * *side as f32) as usize).min(side - 1));
                let pixel = pixels[row * side + column];
                return if *is_mask {
                    (colour, f32::from(pixel[0]) / 255.0)
                } else {
                    (pixel, f32::from(pixel != [0; 3]))
                };
            }
        };
        (colour, f32::from(is_inside))
    }
}

impl Looks {
    /// Golly's default for a rule with no names or colours: a ramp from red to yellow.
    pub fn plain(states: u16) -> Self {
        let names = (0..states).map(|state| format!("state {state}")).collect();
        let mut looks = Self { names, colours: vec![[0; 3]; states.into()], icons: Vec::new() };
        looks.shade_from([255, 0, 0], [255, 255, 0]);
        looks
    }

    /// From the name and colour of each state, starting with state 1.
    pub fn listed<'a>(states: impl IntoIterator<Item = (&'a str, [u8; 3])>) -> Self {
        let (names, colours) =
            [("empty", [0; 3])].into_iter().chain(states).map(|(name, colour)| (name.to_owned(), colour)).unzip();
        Self { names, colours, icons: Vec::new() }
    }

    /// Colours the states evenly, from 1 to the last.
    pub fn shade_from(&mut self, first: [u8; 3], last: [u8; 3]) {
        let steps = (self.colours.len() - 2).max(1) as f32;
        for (index, colour) in self.colours[1..].iter_mut().enumerate() {
            let share = index as f32 / steps;
            *colour =
                [0, 1, 2].map(|it| (f32::from(first[it]) * (1.0 - share) + f32::from(last[it]) * share).round() as u8);
        }
    }
}
