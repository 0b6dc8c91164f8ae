//! Formats that draw the cells: plaintext, and Life 1.05 with its blocks.

use super::draft::{Draft, excerpt, parse_point};
use super::format::{Reader, tagged};
use super::lines::Line;
use crate::life::Point;

const ALIVE: [char; 4] = ['O', 'o', '*', 'X'];

fn is_cell(symbol: char) -> bool {
    symbol == '.' || ALIVE.contains(&symbol)
}

pub fn is_row(text: &str) -> bool {
    !text.is_empty() && text.chars().all(is_cell)
}

/// The tags that Life 1.05 and 1.06 share.
pub fn read_life_tag(tag: &str, rest: &str, draft: &mut Draft) -> Result<(), String> {
    match tag.to_uppercase().as_str() {
        "R" => draft.set_rule(rest)?,
        "N" if rest.is_empty() => draft.set_rule("B3/S23")?,
        "N" => draft.about.name = Some(rest.into()),
        "O" => draft.about.author = Some(rest.into()),
        "LIFE" => {}
        _ => draft.comment(rest),
    }
    Ok(())
}

#[derive(Default)]
pub struct Picture {
    has_blocks: bool,
    next_row: Point,
    has_rows: bool,
    has_dots: bool,
    /// The least and the most that a row is indented.
    indents: Option<[usize; 2]>,
    /// The line of a sentence or a closing tag after the rows, beyond which there may be no more.
    ended_at: Option<u64>,
}

impl Picture {
    pub fn life_105() -> Self {
        Self { has_blocks: true, ..Self::default() }
    }

    fn read_comment(text: &str, draft: &mut Draft) -> Result<(), String> {
        let (key, value) =
            text.split_once(':').map_or((String::new(), ""), |(key, value)| (key.to_lowercase(), value.trim()));
        match key.as_str() {
            "name" => draft.about.name = Some(value.into()),
            "author" => draft.about.author = Some(value.into()),
            "rule" => draft.set_rule(value)?,
            _ => draft.comment(text),
        }
        Ok(())
    }
}

impl Reader for Picture {
    fn line(&mut self, line: &Line, draft: &mut Draft) -> Result<(), String> {
        let text = line.text.as_str();
        if self.has_blocks {
            draft.position = Some(Point::default());
        }
        if let Some(comment) = text.strip_prefix('!') {
            return Self::read_comment(comment, draft);
        }
        match tagged(text) {
            Some(("P" | "p", place)) => {
                self.next_row = if place.is_empty() { Point::default() } else { parse_point(place)? };
                self.has_rows = true;
            }
            Some((tag, rest)) => read_life_tag(tag, rest, draft)?,
            None if is_row(text) => {
                if let Some(end) = self.ended_at {
                    return Err(format!(
                        "more cells follow the text on line {end}; keep one picture, and start comments with '!'"
                    ));
                }
                for (x, _) in text.char_indices().filter(|(_, symbol)| ALIVE.contains(symbol)) {
                    draft.add_cell(self.next_row + Point::new(x as i64, 0))?;
                }
                self.has_rows = true;
                self.has_dots |= text.contains('.');
                self.indents = Some(
                    self.indents
                        .map_or([line.indent; 2], |[least, most]| [least.min(line.indent), most.max(line.indent)]),
                );
                self.next_row.y += 1;
            }
            None if text.is_empty() => self.next_row.y += i64::from(self.has_rows),
            None if text.chars().filter(|symbol| is_cell(*symbol)).count() * 2 >= text.chars().count() => {
                let stray = text.chars().find(|symbol| !is_cell(*symbol)).unwrap_or_default();
                return Err(format!(
                    "unexpected {stray:?} in the row \"{}\"; cells are '.' and 'O' or '*'",
                    excerpt(text)
                ));
            }
            None if self.has_rows => self.ended_at = self.ended_at.or(Some(line.number)),
            None => {}
        }
        if line.closes_block && self.has_rows {
            self.ended_at = self.ended_at.or(Some(line.number));
        }
        Ok(())
    }

    fn finish(&mut self, _draft: &mut Draft) -> Result<(), String> {
        if !self.has_dots && self.indents.is_some_and(|[least, most]| least != most) {
            return Err("the rows are unevenly indented; if the spaces are dead cells, write them as '.'".into());
        }
        Ok(())
    }
}
