//! Golly's RLE3, for three dimensions. Our own `grid` and `edges` give what its `size` cannot.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::builder::{PatternBuilder, excerpt};
use super::classify::{check_is_prose, left_out};
use super::format::{Reader, tagged};
use super::lines::Line;
use super::rle::parse_generation;
use super::runs::Runs;
use crate::life::{Edges, GridSize, Space};

const DEFAULT_RULE: &str = "3D5..7/6";

static FIRST_LINE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?i)^3D\s+\w+\s*=").expect("it is valid"));
static HEADER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)^x\s*=\s*(\d+)[\s,]*y\s*=\s*(\d+)[\s,]*z\s*=\s*(\d+)[\s,]*(?:rule\s*=(.*))?$")
        .expect("it is valid")
});
static FIELD: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(\w+)\s*=\s*([^\s,]*(\s*,\s*-?\d+)*)").expect("it is valid"));

pub fn is_rle3(text: &str) -> bool {
    FIRST_LINE.is_match(text) || (text.starts_with(['x', 'X']) && !text.contains(", y") && HEADER.is_match(text))
}

/// The reader of RLE3 files.
#[derive(Default)]
pub struct Rle3 {
    /// The width, height and depth in the header.
    size: Option<[i64; 3]>,
    runs: Runs,
}

fn parse_position(text: &str) -> Result<[i64; 3], String> {
    let numbers: Option<Vec<i64>> =
        text.split(',').map(|part| part.trim().parse::<u16>().ok().map(i64::from)).collect();
    let position = numbers.and_then(|numbers| numbers.try_into().ok());
    position.ok_or(format!("the position \"{}\" is not three numbers from 0 up", excerpt(text)))
}

fn read_first_line(text: &str, builder: &mut PatternBuilder) -> Result<(), String> {
    let (mut sides, mut wraps) = (None, true);
    for field in FIELD.captures_iter(text) {
        let value = &field[2];
        match field[1].to_lowercase().as_str() {
            "version" if value != "1" => {
                return Err(format!("this is RLE3 of version {}, and only 1 is known", excerpt(value)));
            }
            "size" => sides = sides.or(Some(value.parse::<GridSize>()?.in_three_dimensions()?)),
            "grid" => sides = Some(value.parse::<GridSize>()?.in_three_dimensions()?),
            "edges" => match value.parse()? {
                edges @ (Edges::Wrap | Edges::Dead) => wraps = edges.wraps(),
                _ => return Err("in three dimensions the edges are wrap or dead".into()),
            },
            "pos" => builder.corner = parse_position(value)?,
            "gen" => builder.generation = parse_generation(value)?,
            _ => {}
        }
    }
    if sides.is_none() && !wraps {
        return Err("walls need a grid; give size=N or grid=WxHxD too".into());
    }
    builder.space = sides.map(|sides| Space::new(sides, wraps)).transpose()?;
    Ok(())
}

impl Reader for Rle3 {
    fn line(&mut self, line: &Line, builder: &mut PatternBuilder) -> Result<(), String> {
        let text = line.text.as_str();
        let is_data = text.contains(['$', '!']) && !text.contains(' ');
        match tagged(text) {
            Some(("N", name)) => builder.about.name = Some(name.into()),
            Some(("O", author)) => builder.about.author = Some(author.into()),
            Some(("C" | "", comment)) => builder.comment(comment),
            Some(_) => builder.comment(&text[1..]),
            None if self.runs.has_ended && (is_data || is_rle3(text)) => return Err(left_out(text)),
            None if self.runs.has_ended => check_is_prose(text)?,
            None if self.size.is_some() => self.runs.feed(text, builder)?,
            None if FIRST_LINE.is_match(text) => read_first_line(text, builder)?,
            None if let Some(header) = HEADER.captures(text) => {
                self.size = Some([1, 2, 3].map(|index| header[index].parse().unwrap_or(i64::MAX)));
                builder.has_layers = true;
                builder.set_rule(header.get(4).map_or(DEFAULT_RULE, |rule| rule.as_str()))?;
                if let Some(spec) = builder.rule.filter(|spec| !spec.rule.is_cubic()) {
                    return Err(format!("the pattern has three dimensions, and {} is not a rule for those", spec.rule));
                }
            }
            None if is_data || text.contains('=') => {
                return Err("expected a header such as \"x=3 y=3 z=2 rule=3D5..7/6\"".into());
            }
            None => check_is_prose(text)?,
        }
        Ok(())
    }

    fn finish(&mut self, builder: &mut PatternBuilder) -> Result<(), String> {
        let size = self.size.ok_or("there is no header, and no cell data")?;
        if !self.runs.has_ended && size[2] > 0 && builder.highest.0 == 0 {
            return Err("the header is followed by no cell data".into());
        }
        self.runs.finish()?;
        self.runs.check_is_whole(Some(size))
    }
}
