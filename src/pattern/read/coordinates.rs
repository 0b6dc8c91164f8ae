//! Life 1.06: one cell a line.

use super::builder::{PatternBuilder, parse_coordinate, parse_point};
use super::classify::{check_is_prose, is_row, left_out};
use super::format::{Reader, block_place, tagged};
use super::lines::Line;
use super::plaintext;
use crate::life::Point;

/// The reader of Life 1.06 and of Xlife's lists of coordinates.
#[derive(Default)]
pub struct Coordinates {
    has_ended: bool,
    /// The position of the current block, from which its cells are measured.
    corner: Point,
}

impl Reader for Coordinates {
    fn line(&mut self, line: &Line, builder: &mut PatternBuilder) -> Result<(), String> {
        builder.position.get_or_insert_default();
        let is_prose = line.text.starts_with(char::is_alphabetic) && !line.text.ends_with(|c: char| c.is_ascii_digit());
        match tagged(&line.text) {
            Some(_) if let Some(place) = block_place(&line.text).filter(|place| !place.is_empty()) => {
                self.corner = parse_point(place)?
            }
            Some((tag, rest)) => plaintext::read_life_tag(tag, rest, builder)?,
            None if (is_row(&line.text) && line.text.len() > 1)
                || (self.has_ended && parse_point(&line.text).is_ok()) =>
            {
                return Err(left_out(&line.text));
            }
            None if line.text.is_empty() || is_prose || self.has_ended => check_is_prose(&line.text)?,
            None => {
                let cell = parse_point(&line.text)?;
                let placed =
                    |own: i64, corner: i64| parse_coordinate(&(i128::from(own) + i128::from(corner)).to_string());
                let is_plain = self.corner == Point::default();
                builder.add_cell(if is_plain {
                    cell
                } else {
                    Point::new(placed(cell.x, self.corner.x)?, placed(cell.y, self.corner.y)?)
                })?;
            }
        }
        self.has_ended |= line.closes_block && builder.chunk_count() > 0;
        Ok(())
    }
}
