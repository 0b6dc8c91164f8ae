//! The run-length code that RLE and MCell files share. A line may end anywhere in it.

use super::builder::PatternBuilder;
use super::classify::check_is_prose;
use crate::life::{LONGEST_SIDE, Point, Run};

/// With no size to check against, data needs no `!` if it is one line of this many characters at most.
const LONGEST_PASTE: usize = 200;

/// Decodes run-length data as its lines arrive, and remembers enough to tell whether it was cut off.
#[derive(Default)]
pub struct Runs {
    at: Point,
    layer: i64,
    count: Option<i64>,
    /// The first letter of a two-letter state, as a multiple of 24.
    prefix: Option<u32>,
    /// MCell starts its prefixes at `a`, and has no `b` or `o`.
    pub is_mcell: bool,
    /// Set by `A` or `.`, which rule out that `B` and `O` are `b` and `o` in capitals.
    uses_state_letters: bool,
    /// Whether a capital `B` was taken for `b`, and whether an `O` has borne that out.
    capitals: (bool, bool),
    /// Set by the `!` that ends the data.
    pub has_ended: bool,
    /// The width, height and depth that the runs have covered, dead ones included.
    covered: [i64; 3],
    ends_in_dead_run: bool,
    /// The lines and characters of data so far.
    lines: usize,
    characters: usize,
}

fn advanced(position: i64, count: i64) -> Result<i64, &'static str> {
    Some(position.saturating_add(count))
        .filter(|it| *it <= LONGEST_SIDE)
        .ok_or("the pattern is too large: it is over 3 x 2^61 long")
}

impl Runs {
    pub fn feed(&mut self, text: &str, builder: &mut PatternBuilder) -> Result<(), String> {
        let has_two_states = builder.states() == 2 && !builder.flattens && !self.is_mcell;
        builder.has_layers |= builder.known_rule().is_some_and(|rule| rule.is_cubic());
        self.lines += usize::from(!text.is_empty());
        self.characters += text.len();
        let mut symbols = text.chars().peekable();
        while let Some(symbol) = symbols.next() {
            if self.prefix.is_some() && !matches!(symbol, 'A'..='X' | ' ' | '\t') {
                return Err(format!("'{symbol}' cannot be the second letter of a state"));
            }
            let state = match symbol {
                '0'..='9' => {
                    let count = self.count.unwrap_or(0).saturating_mul(10).saturating_add((symbol as u8 - b'0').into());
                    self.count =
                        Some(Some(count).filter(|count| *count <= LONGEST_SIDE).ok_or("a run count is too large")?);
                    continue;
                }
                'a'..='j' if self.is_mcell => {
                    self.prefix = Some(symbol as u32 - 'a' as u32 + 1);
                    continue;
                }
                'b' => 0,
                'o' => 1,
                '$' => {
                    self.at = Point::new(0, advanced(self.at.y, self.count.take().unwrap_or(1))?);
                    self.covered[1] = self.covered[1].max(self.at.y);
                    self.ends_in_dead_run = false;
                    continue;
                }
                '/' if builder.has_layers => {
                    self.layer = advanced(self.layer, self.count.take().unwrap_or(1))?;
                    self.at = Point::default();
                    self.covered[2] = self.layer;
                    self.ends_in_dead_run = false;
                    continue;
                }
                '/' => return Err("'/' starts a new layer, which needs a three-dimensional rule".into()),
                ' ' | '\t' => continue,
                '!' => {
                    self.has_ended = true;
                    check_is_prose(&symbols.collect::<String>())?;
                    return self.finish();
                }
                'B' | 'O' if has_two_states && !self.uses_state_letters && self.prefix.is_none() => {
                    self.capitals = (self.capitals.0 || symbol == 'B', self.capitals.1 || symbol == 'O');
                    u32::from(symbol == 'O')
                }
                '.' | 'A'..='X' => {
                    self.uses_state_letters = true;
                    self.prefix.take().unwrap_or(0) * 24 + (symbol as u32).saturating_sub('A' as u32 - 1)
                }
                // Old two-state files mark cells of note with other letters.
                'x'..='z' if has_two_states => 1,
                'p'..='w' if has_two_states && !symbols.peek().is_some_and(|next| matches!(next, 'A'..='X')) => 1,
                'p'..='y' => {
                    self.prefix = Some(symbol as u32 - 'o' as u32);
                    continue;
                }
                _ => return Err(format!("unexpected {symbol:?} in the cell data")),
            };
            let state = u8::try_from(state).map_err(|_| format!("cell state {state} is above the maximum of 255"))?;
            let length = self.count.take().unwrap_or(1);
            let end = advanced(self.at.x, length)?;
            let run = Run { start: self.at, length, state };
            if builder.has_layers { builder.add_in_layer(run, self.layer) } else { builder.add(run) }?;
            self.at.x = end;
            self.covered = [self.covered[0].max(end), self.covered[1].max(self.at.y + 1), self.layer + 1];
            self.ends_in_dead_run = state == 0;
        }
        Ok(())
    }

    /// Whether the last row stops after dead cells. A writer leaves those out, or else fills the row with them.
    pub fn stops_inside_row(&self) -> bool {
        !self.has_ended && self.ends_in_dead_run && self.at.x < self.covered[0]
    }

    /// Refuses data that has no `!`, unless it fills the size in its header or is a short paste.
    pub fn check_is_whole(&self, declared: Option<[i64; 3]>) -> Result<(), String> {
        if self.has_ended {
            return Ok(());
        }
        let size = declared.unwrap_or_default();
        let awaits_row = self.at.x == 0 && (1..size[1]).contains(&self.at.y);
        let is_short = awaits_row || (0..3).any(|axis| self.covered[axis] < size[axis]);
        // Some headers say 0 by 0, or are wrong. Such a size proves nothing.
        let is_measured = self.covered == size;
        let sign = if is_short {
            "stops short of the size in its header"
        } else if self.stops_inside_row() {
            "stops in the middle of a row"
        } else if !is_measured && (self.lines > 1 || self.characters > LONGEST_PASTE) {
            "no header gives its size"
        } else {
            return Ok(());
        };
        Err(format!("the cell data looks cut off: it has no '!', and {sign}; if it is whole, end it with '!'"))
    }

    pub fn finish(&self) -> Result<(), String> {
        if self.count.is_some() || self.prefix.is_some() {
            Err("the cell data is cut off in the middle of a run".into())
        } else if self.capitals.0 && (self.uses_state_letters || !self.capitals.1) {
            Err("cell state 2 does not exist in a 2-state rule".into())
        } else if self.capitals.1 && self.uses_state_letters {
            Err("cell state 15 does not exist in a 2-state rule".into())
        } else {
            Ok(())
        }
    }
}
