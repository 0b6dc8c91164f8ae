//! The run-length code that RLE and MCell files share. A line may end anywhere in it.

use super::draft::Draft;
use crate::life::{LONGEST_SIDE, Point, Run};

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
    pub has_ended: bool,
}

fn advanced(position: i64, count: i64) -> Result<i64, &'static str> {
    Some(position.saturating_add(count))
        .filter(|it| *it <= LONGEST_SIDE)
        .ok_or("the pattern is too large: it is over 3 x 2^61 long")
}

impl Runs {
    pub fn feed(&mut self, text: &str, draft: &mut Draft) -> Result<(), String> {
        let has_two_states = draft.states() == 2 && !draft.flattens && !self.is_mcell;
        draft.has_layers |= draft.known_rule().is_some_and(|rule| rule.is_cubic());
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
                    continue;
                }
                '/' if draft.has_layers => {
                    self.layer = advanced(self.layer, self.count.take().unwrap_or(1))?;
                    self.at = Point::default();
                    continue;
                }
                '/' => return Err("'/' starts a new layer, which needs a three-dimensional rule".into()),
                ' ' | '\t' => continue,
                '!' => {
                    self.has_ended = true;
                    let rest: String = symbols.collect();
                    if rest.contains(['$', '!']) && super::rle::is_headerless_data(rest.trim())
                        || super::rle::has_header(&rest)
                    {
                        draft.warn_of_unused(&rest);
                    }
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
            if draft.has_layers { draft.add_in_layer(run, self.layer) } else { draft.add(run) }?;
            self.at.x = end;
        }
        Ok(())
    }

    pub fn rows(&self) -> i64 {
        self.at.y + 1
    }

    pub fn finish(&self) -> Result<(), String> {
        if self.count.is_some() || self.prefix.is_some() {
            Err("the cell data ends in the middle of a run".into())
        } else if self.capitals.0 && (self.uses_state_letters || !self.capitals.1) {
            Err("cell state 2 does not exist in a 2-state rule".into())
        } else if self.capitals.1 && self.uses_state_letters {
            Err("cell state 15 does not exist in a 2-state rule".into())
        } else {
            Ok(())
        }
    }
}
