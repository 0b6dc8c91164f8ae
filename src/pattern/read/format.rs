//! What the readers of all text formats share.

use super::builder::PatternBuilder;
use super::lines::Line;

/// Reads one text format, a line at a time. An error gives only the cause, and the caller adds the file and the line.
pub trait Reader {
    fn line(&mut self, line: &Line, builder: &mut PatternBuilder) -> Result<(), String>;

    fn finish(&mut self, _draft: &mut PatternBuilder) -> Result<(), String> {
        Ok(())
    }
}

/// Splits `#N name` into its tag, `N`, and the rest.
pub fn tagged(text: &str) -> Option<(&str, &str)> {
    let text = text.strip_prefix('#')?;
    let (tag, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    Some((tag, rest.trim()))
}

/// The place of a block, from `#P 3 -4` or `#P3 -4`. It is empty if none is given.
pub fn block_place(text: &str) -> Option<&str> {
    let place = text.strip_prefix("#P").or(text.strip_prefix("#p"))?;
    (!place.starts_with(char::is_alphabetic)).then_some(place.trim())
}
