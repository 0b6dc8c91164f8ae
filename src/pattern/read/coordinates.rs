//! Life 1.06: one cell a line.

use super::draft::{Draft, parse_point};
use super::format::{Reader, tagged};
use super::lines::Line;
use super::picture;
use crate::life::Point;

#[derive(Default)]
pub struct Coordinates {
    has_ended: bool,
}

impl Reader for Coordinates {
    fn line(&mut self, line: &Line, draft: &mut Draft) -> Result<(), String> {
        draft.position = Some(Point::default());
        let is_prose = line.text.starts_with(char::is_alphabetic) && !line.text.ends_with(|c: char| c.is_ascii_digit());
        match tagged(&line.text) {
            Some((tag, rest)) => picture::read_life_tag(tag, rest, draft)?,
            None if line.text.is_empty() || is_prose || self.has_ended => {}
            None => draft.add_cell(parse_point(&line.text)?)?,
        }
        self.has_ended |= line.closes_block && draft.chunk_count() > 0;
        Ok(())
    }
}
