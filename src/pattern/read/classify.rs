//! What a line of text looks like. This tells the format, and finds cells where a reader would pass over them.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::builder::excerpt;

/// The usual symbols for a live cell in a drawn row.
pub const ALIVE: [char; 4] = ['O', 'o', '*', 'X'];

/// RLE's header, up to where its rule begins.
pub static HEADER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)(?:^|[\s:`])x\s*=\s*(-?\d+)\s*[,;]?\s*y\s*=\s*(-?\d+)\s*[,;]?\s*(rule\s*[=:])?")
        .expect("it is valid")
});

pub fn has_header(text: &str) -> bool {
    text.contains('=') && HEADER.is_match(text)
}

/// Strict enough that no sentence passes, and loose enough that damaged data does, to be refused in its place.
pub fn is_headerless_data(text: &str) -> bool {
    let data = text.split('!').next().unwrap_or(text);
    let is_plain =
        data.chars().all(|c| matches!(c, '0'..='9' | 'b' | 'o' | '$' | ' ') || (c == '/' && text.ends_with('!')));
    let has_cells = data.contains(['b', 'o', 'O', 'A']);
    let is_lettered = text.ends_with('!')
        && data.contains(|c: char| c.is_ascii_digit())
        && data.chars().all(|c| matches!(c, '0'..='9' | 'A'..='X'));
    has_cells
        && (is_lettered
            || (is_plain && text.contains(|c| !matches!(c, 'b' | 'o' | ' ')))
            || (data.contains('$') && !data.contains(' ')))
}

pub fn is_cell(symbol: char) -> bool {
    symbol == '.' || ALIVE.contains(&symbol)
}

pub fn is_row(text: &str) -> bool {
    !text.is_empty() && text.chars().all(is_cell)
}

/// A row that is no ornament, as `***` and `...` may be.
pub fn is_unmistakable_row(text: &str) -> bool {
    let is_mixed = text.contains('.') && text.contains(ALIVE);
    is_row(text) && ((is_mixed && text.len() >= 3) || text.contains("OO"))
}

/// A line from the middle of wrapped RLE, which need have no `$`.
fn is_piece_of_rle(text: &str) -> bool {
    let has_two_states = text.chars().all(|c| matches!(c, '0'..='9' | 'b' | 'o' | '$' | '!'));
    if has_two_states {
        let may_be_word = text.len() <= 3 && text.chars().all(char::is_alphabetic);
        return text.contains('o') && !may_be_word;
    }
    let has_more_states = text.chars().all(|c| matches!(c, '0'..='9' | '.' | 'A'..='X' | 'p'..='y' | '$' | '!'));
    // A short one may be a version, such as "V2.1".
    let has_dead_run = text.len() >= 8 && text.contains('.') && text.contains(|c: char| c.is_ascii_digit());
    has_more_states && text.contains(|c: char| c.is_ascii_uppercase()) && (text.contains('$') || has_dead_run)
}

/// The cause for refusing a file in which `text` would be left out.
pub fn left_out(text: &str) -> String {
    format!(
        "\"{}\" looks like cells, but is not part of the pattern; keep one pattern in a file, or make the line a comment",
        excerpt(text)
    )
}

/// Call for any text that a reader passes over and that is not marked as a comment.
pub fn check_is_prose(text: &str) -> Result<(), String> {
    let text = text.trim();
    let is_rle = has_header(text) || (text.contains(['$', '!']) && is_headerless_data(text)) || is_piece_of_rle(text);
    let is_comment = text.starts_with(['#', '!']);
    if !is_comment && (is_rle || is_unmistakable_row(text)) { Err(left_out(text)) } else { Ok(()) }
}
