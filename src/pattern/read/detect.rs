//! Tells the format from the first lines.

use super::apgcode::{Apgcode, apgcode_in};
use super::coordinates::Coordinates;
use super::draft::parse_point;
use super::format::{Reader, tagged};
use super::lines::Line;
use super::macrocell::Macrocell;
use super::mcell::MCell;
use super::picture::{self, Picture};
use super::rle::{self, Rle};

pub fn reader_for(lines: &[Line]) -> Result<Box<dyn Reader>, &'static str> {
    let mut texts = lines.iter().map(|line| line.text.as_str()).filter(|text| !text.is_empty()).peekable();
    if texts.peek().is_none() {
        return Err("the file is empty");
    }
    let data: Vec<&str> = texts.clone().filter(|text| !text.starts_with(['#', '!'])).collect();
    let is_data = |text: &str| picture::is_row(text) || rle::is_headerless_data(text);
    let has_header =
        data.iter().take_while(|text| !(is_data(text) && text.contains('!'))).any(|text| rle::has_header(text));
    for text in texts.clone() {
        let (tag, rest) = tagged(text).map_or((String::new(), ""), |(tag, rest)| (tag.to_lowercase(), rest));
        match tag.as_str() {
            _ if text.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("[m2]")) => {
                return Ok(Box::<Macrocell>::default());
            }
            _ if has_header => {}
            "mcell" | "game" => return Ok(Box::<MCell>::default()),
            "life" if rest.starts_with("1.06") => return Ok(Box::<Coordinates>::default()),
            "life" if rest.starts_with("1.05") => return Ok(Box::new(Picture::life_105())),
            _ => {}
        }
    }
    if has_header {
        return Ok(Box::new(Rle::new(true)));
    }
    for text in &data {
        if picture::is_row(text) {
            let has_blocks =
                texts.clone().any(|text| tagged(text).is_some_and(|(tag, _)| tag.eq_ignore_ascii_case("p")));
            return Ok(Box::new(if has_blocks { Picture::life_105() } else { Picture::default() }));
        } else if rle::is_headerless_data(text) {
            return Ok(Box::new(Rle::new(false)));
        } else if apgcode_in(text).is_some() {
            return Ok(Box::<Apgcode>::default());
        }
    }
    if data.is_empty() {
        Err("there are only comments, and no pattern data")
    } else if data.iter().filter(|text| parse_point(text).is_ok()).count() * 2 > data.len() {
        Ok(Box::<Coordinates>::default())
    } else if texts.any(|text| text.contains(|c: char| c.is_control() && !c.is_whitespace())) {
        Err("this is binary data, not a pattern file")
    } else {
        Err("this is not a recognised pattern format (RLE, plaintext, Life 1.05 or 1.06, macrocell, MCell or apgcode)")
    }
}
