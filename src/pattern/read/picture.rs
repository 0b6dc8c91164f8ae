//! Formats that draw the cells: plaintext, and Life 1.05 with its blocks.

use super::draft::{Draft, excerpt, parse_point};
use super::format::{Reader, block_place, tagged};
use super::lines::Line;
use crate::life::Point;

const ALIVE: [char; 4] = ['O', 'o', '*', 'X'];

/// What people type in place of those, and of '.'.
const OTHER_ALIVE: [char; 5] = ['x', '@', '■', '█', '#'];
const OTHER_DEAD: [char; 4] = ['-', '_', '·', '□'];

fn is_cell(symbol: char) -> bool {
    symbol == '.' || ALIVE.contains(&symbol)
}

pub fn is_row(text: &str) -> bool {
    !text.is_empty() && text.chars().all(is_cell)
}

fn is_alive(symbol: char) -> bool {
    ALIVE.contains(&symbol) || OTHER_ALIVE.contains(&symbol)
}

fn is_dead(symbol: char) -> bool {
    symbol == '.' || OTHER_DEAD.contains(&symbol)
}

/// The unusual symbols of a picture, from the rows that have both live and dead cells.
pub fn other_symbols<'a>(texts: impl Iterator<Item = &'a str>) -> Vec<char> {
    let rows: Vec<&str> = texts.filter(|text| text.chars().all(|symbol| is_alive(symbol) || is_dead(symbol))).collect();
    // Beside other live cells, '#' starts a comment.
    let has_comments = rows.iter().any(|row| row.contains(|symbol| symbol != '#' && is_alive(symbol)));
    let mixed = rows
        .iter()
        .filter(|row| row.contains(is_alive) && row.contains(is_dead) && !(has_comments && row.contains('#')));
    let used: String = mixed.copied().collect();
    // Beside dots, a row of dashes is a line under a title.
    let dead = OTHER_DEAD.into_iter().filter(|_| !used.contains('.'));
    OTHER_ALIVE.into_iter().chain(dead).filter(|symbol| used.contains(*symbol)).collect()
}

/// Whether a line that is no row may have been meant as one: a few symbols, and no words.
fn looks_drawn(text: &str) -> bool {
    let mut symbols: Vec<char> = text.chars().filter(|symbol| *symbol != ' ').collect();
    symbols.sort_unstable();
    symbols.dedup();
    symbols.len() <= 3
        && text.len() > 1
        && symbols.iter().any(|symbol| is_alive(*symbol) && *symbol != '#' || "01+".contains(*symbol))
        && !symbols.iter().any(|symbol| symbol.is_alphabetic() && !is_alive(*symbol))
}

/// The tags that Life 1.05 and 1.06 share.
pub fn read_life_tag(tag: &str, rest: &str, draft: &mut Draft) -> Result<(), String> {
    match tag.to_uppercase().as_str() {
        // In Xlife's files it says that coordinates follow, and from where.
        "R" if rest.is_empty() => {}
        "R" if let Ok(offset) = parse_point(rest) => draft.position = Some(offset),
        "R" => draft.set_rule(rest)?,
        "I" | "B"
            if rest.split_whitespace().count() == 1
                || rest.ends_with(|it: char| it.is_ascii_digit()) && rest.contains(':') =>
        {
            return Err("Xlife's named and included blocks, #B and #I, are not supported".into());
        }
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
    others: Vec<char>,
    next_row: Point,
    has_rows: bool,
    has_dots: bool,
    /// The least and the most that a row is indented.
    indents: Option<[usize; 2]>,
    /// The line of a sentence or a closing tag after the rows, beyond which there may be no more.
    ended_at: Option<u64>,
}

impl Picture {
    /// `others` are from [`other_symbols`].
    pub fn new(has_blocks: bool, others: Vec<char>) -> Self {
        Self { has_blocks, others, ..Self::default() }
    }

    fn is_row(&self, text: &str) -> bool {
        !text.is_empty() && text.chars().all(|symbol| is_cell(symbol) || self.others.contains(&symbol))
    }

    fn read_comment(text: &str, draft: &mut Draft) -> Result<(), String> {
        let (key, value) =
            text.split_once(':').map_or((String::new(), ""), |(key, value)| (key.to_lowercase(), value.trim()));
        match key.as_str() {
            "name" => draft.about.name = Some(value.into()),
            "author" => draft.about.author = Some(value.into()),
            "rule" => draft.set_rule(value)?,
            "cxrle" => super::rle::read_extended(value, draft)?,
            _ => draft.comment(text),
        }
        Ok(())
    }
}

impl Reader for Picture {
    fn line(&mut self, line: &Line, draft: &mut Draft) -> Result<(), String> {
        let text = line.text.as_str();
        if self.has_blocks {
            draft.position.get_or_insert_default();
        }
        if let Some(comment) = text.strip_prefix('!') {
            return Self::read_comment(comment, draft);
        }
        match tagged(text).filter(|_| !self.is_row(text)) {
            Some(_) if let Some(place) = block_place(text) => {
                if place.is_empty() && draft.chunk_count() > 0 {
                    return Err("this #P gives no place, so its block would lie on the one before".into());
                }
                self.next_row = if place.is_empty() { Point::default() } else { parse_point(place)? };
                self.has_rows = true;
            }
            Some(("R", place)) if let Ok(corner) = parse_point(place) => {
                self.next_row = corner;
                self.has_blocks = true;
            }
            Some(_) if self.is_row(&text.replace('#', "")) => draft.warn_of_unused(text),
            Some((tag, rest)) => read_life_tag(tag, rest, draft)?,
            None if self.is_row(text) => {
                if let Some(end) = self.ended_at {
                    return Err(format!(
                        "more cells follow the text on line {end}; keep one picture, and start comments with '!'"
                    ));
                }
                for (x, _) in text.chars().enumerate().filter(|(_, symbol)| is_alive(*symbol)) {
                    draft.add_cell(self.next_row + Point::new(x as i64, 0))?;
                }
                self.has_rows = true;
                self.has_dots |= text.contains(is_dead);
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
            None if looks_drawn(text) || parse_point(text).is_ok() || super::rle::is_headerless_data(text) => {
                draft.warn_of_unused(text);
                self.ended_at = self.ended_at.or(self.has_rows.then_some(line.number));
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
