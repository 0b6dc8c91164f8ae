//! David Bell's format: a picture with counts, as in `23.OO`, after moves of a cursor, as in `2k12h@!`.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::builder::{PatternBuilder, excerpt, parse_coordinate};
use super::format::Reader;
use super::lines::Line;
use crate::life::{FARTHEST, Point, Run};

static MOVES: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?i)^(\d*[hjkl])*@!$").expect("it is valid"));
static ROW: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"^(\d*[.Oo*])+$").expect("it is valid"));

pub fn is_dblife(data: &[&str]) -> bool {
    let is_counted = |text: &&str| text.contains('.') && text.contains(|it: char| it.is_ascii_digit());
    data.first().is_some_and(|text| MOVES.is_match(text))
        || (data.iter().any(is_counted) && data.iter().all(|text| ROW.is_match(text)))
}

/// Each symbol with its count.
fn counted(text: &str) -> impl Iterator<Item = Result<(i64, char), String>> {
    text.split_inclusive(|it: char| !it.is_ascii_digit()).map(|part| {
        let (count, symbol) = part.split_at(part.len() - 1);
        Ok((if count.is_empty() { 1 } else { parse_coordinate(count)? }, symbol.chars().next().unwrap_or_default()))
    })
}

fn moved(position: i64, by: i64) -> Result<i64, &'static str> {
    position.checked_add(by).filter(|it| it.abs() < FARTHEST).ok_or("the pattern is too large: it reaches beyond 2^62")
}

/// The reader of dblife files.
#[derive(Default)]
pub struct DbLife {
    next_row: Point,
    has_rows: bool,
}

impl Reader for DbLife {
    fn line(&mut self, line: &Line, builder: &mut PatternBuilder) -> Result<(), String> {
        let text = line.text.as_str();
        if let Some(comment) = text.strip_prefix(['!', '#']) {
            builder.comment(comment);
        } else if MOVES.is_match(text) && !self.has_rows {
            let mut corner = Point::default();
            for step in counted(text) {
                let (count, way) = step?;
                match way.to_ascii_lowercase() {
                    'h' => corner.x = moved(corner.x, -count)?,
                    'l' => corner.x = moved(corner.x, count)?,
                    'k' => corner.y = moved(corner.y, -count)?,
                    'j' => corner.y = moved(corner.y, count)?,
                    _ => {}
                }
            }
            builder.position = Some(corner);
        } else if ROW.is_match(text) {
            let mut start = self.next_row;
            for run in counted(text) {
                let (length, symbol) = run?;
                let end = moved(start.x, length)?;
                builder.add(Run { start, length, state: u8::from(symbol != '.') })?;
                start.x = end;
            }
            self.has_rows = true;
            self.next_row.y += 1;
        } else if text.is_empty() {
            self.next_row.y += i64::from(self.has_rows);
        } else {
            return Err(format!(
                "\"{}\" is not a row of cells, and other dblife commands are not supported",
                excerpt(text)
            ));
        }
        Ok(())
    }
}
