//! Formats that draw the cells: plaintext, and Life 1.05 with its blocks.

use super::builder::{PatternBuilder, excerpt, parse_point};
use super::classify::{ALIVE, check_is_prose, is_cell, is_headerless_data, is_row, is_unmistakable_row};
use super::format::{Reader, block_place, tagged};
use super::lines::Line;
use crate::life::Point;

/// What people type in place of the usual symbols.
const OTHER_ALIVE: [char; 5] = ['x', '@', '■', '█', '#'];
const OTHER_DEAD: [char; 4] = ['-', '_', '·', '□'];

/// A row of live cells with spaces between them, as in `**   *`.
pub fn is_spaced_row(text: &str) -> bool {
    text.contains(' ') && text.chars().all(|symbol| symbol == ' ' || ALIVE.contains(&symbol))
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
    let dead: &[char] = if used.contains('.') { &[] } else { &OTHER_DEAD };
    OTHER_ALIVE.into_iter().chain(dead.iter().copied()).filter(|symbol| used.contains(*symbol)).collect()
}

/// Whether a line that is no row may have been meant as one: a few symbols, and no words.
fn looks_drawn(text: &str) -> bool {
    let mut symbols: Vec<char> = text.chars().filter(|symbol| *symbol != ' ').collect();
    symbols.sort_unstable();
    symbols.dedup();
    symbols.len() <= 3
        && symbols.iter().any(|symbol| (is_alive(*symbol) && *symbol != '#') || "01+".contains(*symbol))
        && !symbols.iter().any(|symbol| symbol.is_alphabetic() && !is_alive(*symbol))
}

/// Whether a line is one sign over and over, as a row of live cells in an unknown symbol would be.
fn is_bar(text: &str) -> bool {
    let is_underline = |sign: char| "-=_~–—─━═".contains(sign);
    text.chars().next().is_some_and(|sign| !is_underline(sign) && text.chars().all(|other| other == sign))
}

/// If the picture has spaces for its dead cells: the indent of its leftmost column.
fn margin_of_spaced_picture(lines: &[Line], others: &[char]) -> Option<usize> {
    let rows = || lines.iter().filter(|line| !line.is_rule && (is_row(&line.text) || is_spaced_row(&line.text)));
    let has_dead_symbol = !others.is_empty() || rows().any(|row| row.text.contains('.'));
    if has_dead_symbol || !rows().any(|row| is_spaced_row(&row.text)) {
        return None;
    }
    rows().map(|row| row.indent).min()
}

fn not_a_row(text: &str) -> String {
    format!(
        "\"{}\" looks like cells, but is not a row of this picture; cells are '.' and 'O' or '*', and comments start with '!'",
        excerpt(text)
    )
}

/// The tags that Life 1.05 and 1.06 share.
pub fn read_life_tag(tag: &str, rest: &str, builder: &mut PatternBuilder) -> Result<(), String> {
    match tag.to_uppercase().as_str() {
        // In Xlife's files it says that coordinates follow, and from where.
        "R" if rest.is_empty() => {}
        "R" if let Ok(offset) = parse_point(rest) => builder.position = Some(offset),
        "R" => builder.set_rule(rest)?,
        "I" | "B"
            if rest.split_whitespace().count() == 1
                || (rest.ends_with(|it: char| it.is_ascii_digit()) && rest.contains(':')) =>
        {
            return Err("Xlife's named and included blocks, #B and #I, are not supported".into());
        }
        "N" if rest.is_empty() => builder.set_rule("B3/S23")?,
        "N" => builder.about.name = Some(rest.into()),
        "O" => builder.about.author = Some(rest.into()),
        "LIFE" => {}
        _ => builder.comment(rest),
    }
    Ok(())
}

/// The reader of files that draw each row of cells as a line of text.
#[derive(Default)]
pub struct Plaintext {
    has_blocks: bool,
    others: Vec<char>,
    next_row: Point,
    has_rows: bool,
    has_dots: bool,
    /// Set if spaces are dead cells: the indent of the leftmost column.
    margin: Option<usize>,
    /// Whether any row has two live cells, or two spaces, side by side.
    has_pairs: bool,
    first_indent: Option<usize>,
    /// The least and the most that a later row is indented.
    later_indents: Option<[usize; 2]>,
    /// The line of a sentence or a closing tag after the rows, beyond which there may be no more.
    ended_at: Option<u64>,
    /// The line before, if that was a row or looked like one, and whether it was read as a row.
    previous: Option<(String, bool)>,
}

impl Plaintext {
    /// `others` are from [`other_symbols`], and `lines` are the first of the file.
    pub fn new(has_blocks: bool, others: Vec<char>, lines: &[Line]) -> Self {
        Self { has_blocks, margin: margin_of_spaced_picture(lines, &others), others, ..Self::default() }
    }

    fn is_row(&self, text: &str) -> bool {
        let has_own_symbols = text.chars().all(|symbol| is_cell(symbol) || self.others.contains(&symbol));
        (!text.is_empty() && has_own_symbols) || (self.margin.is_some() && is_spaced_row(text))
    }

    /// Whether a line that starts with '#' would be a row, if that were a live cell.
    fn may_be_row(&self, text: &str) -> bool {
        let is_empty_author = self.has_blocks && text == "#O";
        !is_empty_author && self.is_row(text.replace('#', "").trim())
    }

    fn read_row(&mut self, line: &Line, builder: &mut PatternBuilder) -> Result<(), String> {
        if let Some(end) = self.ended_at {
            return Err(format!(
                "more cells follow the text on line {end}; keep one picture, and start comments with '!'"
            ));
        }
        let left = self.margin.map_or(0, |margin| line.indent as i64 - margin as i64);
        for (x, _) in line.text.chars().enumerate().filter(|(_, symbol)| is_alive(*symbol)) {
            builder.add_cell(self.next_row + Point::new(left + x as i64, 0))?;
        }
        self.has_rows = true;
        self.has_dots |= line.text.contains(is_dead);
        self.has_pairs |= line.text.split(' ').any(|word| word.len() != 1);
        if self.first_indent.is_none() {
            self.first_indent = Some(line.indent);
        } else {
            let [least, most] = self.later_indents.unwrap_or([line.indent; 2]);
            self.later_indents = Some([least.min(line.indent), most.max(line.indent)]);
        }
        self.next_row.y += 1;
        Ok(())
    }

    /// A bar such as `###` may be an ornament. Next to a row of the same width, it is more likely to be cells.
    fn check_bar(&mut self, text: &str) -> Result<(), String> {
        let is_row = self.is_row(text);
        let width = text.chars().count();
        let may_be_cells = is_row || (width > 1 && is_bar(text) && !text.starts_with('!'));
        match std::mem::replace(&mut self.previous, may_be_cells.then(|| (text.to_owned(), is_row))) {
            Some((before, was_row)) if may_be_cells && was_row != is_row && before.chars().count() == width => {
                Err(not_a_row(if is_row { &before } else { text }))
            }
            _ => Ok(()),
        }
    }

    fn read_comment(text: &str, builder: &mut PatternBuilder) -> Result<(), String> {
        let (key, value) =
            text.split_once(':').map_or((String::new(), ""), |(key, value)| (key.to_lowercase(), value.trim()));
        match key.as_str() {
            "name" => builder.about.name = Some(value.into()),
            "author" => builder.about.author = Some(value.into()),
            "rule" => builder.set_rule(value)?,
            "cxrle" => super::rle::read_extended(value, builder)?,
            _ => builder.comment(text),
        }
        Ok(())
    }
}

impl Reader for Plaintext {
    fn line(&mut self, line: &Line, builder: &mut PatternBuilder) -> Result<(), String> {
        let text = line.text.as_str();
        if self.has_blocks {
            builder.position.get_or_insert_default();
        }
        self.check_bar(text)?;
        if let Some(comment) = text.strip_prefix('!') {
            return Self::read_comment(comment, builder);
        }
        let tag = if self.is_row(text) { None } else { tagged(text) };
        match tag {
            Some(_) if let Some(place) = block_place(text) => {
                if place.is_empty() && builder.chunk_count() > 0 {
                    return Err("this #P gives no place, so its block would lie on the one before".into());
                }
                self.next_row = if place.is_empty() { Point::default() } else { parse_point(place)? };
                self.has_rows = true;
            }
            Some(("R", place)) if let Ok(corner) = parse_point(place) => {
                self.next_row = corner;
                self.has_blocks = true;
            }
            Some(_) if self.may_be_row(text) => return Err(not_a_row(text)),
            Some((tag, rest)) => read_life_tag(tag, rest, builder)?,
            None if self.is_row(text) => self.read_row(line, builder)?,
            None if text.is_empty() => self.next_row.y += i64::from(self.has_rows),
            None if text.chars().filter(|symbol| is_cell(*symbol)).count() * 2 >= text.chars().count() => {
                let stray = text.chars().find(|symbol| !is_cell(*symbol)).unwrap_or_default();
                return Err(format!(
                    "unexpected {stray:?} in the row \"{}\"; cells are '.' and 'O' or '*'",
                    excerpt(text)
                ));
            }
            None if looks_drawn(text)
                || parse_point(text).is_ok()
                || is_headerless_data(text)
                || text.split_whitespace().any(is_unmistakable_row) =>
            {
                return Err(not_a_row(text));
            }
            None => {
                check_is_prose(text)?;
                self.ended_at = self.ended_at.or(self.has_rows.then_some(line.number));
            }
        }
        if line.closes_block && self.has_rows {
            self.ended_at = self.ended_at.or(Some(line.number));
        }
        Ok(())
    }

    fn finish(&mut self, _draft: &mut PatternBuilder) -> Result<(), String> {
        if self.has_dots {
            return Ok(());
        }
        if self.margin.is_some() && !self.has_pairs {
            return Err("the spaces may be dead cells, or only part the live ones; write dead cells as '.'".into());
        }
        let Some((first, [least, most])) = self.first_indent.zip(self.later_indents) else { return Ok(()) };
        let is_in_doubt = match self.margin {
            // A paste often loses the indent of its first line.
            Some(_) => first == 0 && least > 0,
            None => first != least || first != most,
        };
        if is_in_doubt {
            return Err("the rows are unevenly indented; if the spaces are dead cells, write them as '.'".into());
        }
        Ok(())
    }
}
