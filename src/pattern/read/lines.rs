//! Turns bytes of any compression, encoding and line ending into clean lines, without holding the whole file.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read};
use std::sync::LazyLock;

use regex_lite::Regex;

/// A longer line comes in pieces, which only RLE data can span.
const LONGEST_PIECE: usize = 2 << 20;

/// The most that may come before a pattern's data.
const MOST_COMMENT_BYTES: u64 = 16 << 20;
const MOST_LINES_AHEAD: usize = 1_500_000;

/// How much text the format is told from, comments apart.
const LOOKAHEAD: usize = 1 << 20;

/// One line of a pattern file, cleaned of what is not part of the pattern.
#[derive(Default)]
pub struct Line {
    pub number: u64,
    /// Trimmed, and without the marks of forums and mail.
    pub text: String,
    /// The column in which the text begins, counted from 0.
    pub indent: usize,
    /// What the line has before the tag that opens a code block, and after the tag that closes one.
    pub outside: String,
    /// Whether a code block ends with this line.
    pub closes_block: bool,
    /// Whether it is part of a rule file that comes with the pattern.
    pub is_rule: bool,
}

/// The lines of a file. The first of them are read ahead, so that the format can be told before they are handed out.
pub struct Lines<'a> {
    input: Box<dyn BufRead + 'a>,
    ahead: VecDeque<Line>,
    number: u64,
    after_return: bool,
    is_in_rule: bool,
    pub bytes_read: u64,
}

/// Reads the first bytes of `input` and puts them back.
fn peek<'a>(mut input: impl Read + 'a) -> io::Result<(Vec<u8>, impl Read + 'a)> {
    let mut start = Vec::new();
    input.by_ref().take(64).read_to_end(&mut start)?;
    Ok((start.clone(), io::Cursor::new(start).chain(input)))
}

pub fn describe(error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => "the gzip data is truncated".into(),
        io::ErrorKind::InvalidInput => format!("the gzip data is damaged ({error})"),
        _ => error.to_string(),
    }
}

impl<'a> Lines<'a> {
    pub fn open(input: impl Read + 'a) -> io::Result<Self> {
        let (start, input) = peek(input)?;
        let is_gzip = start.starts_with(&[0x1f, 0x8b]);
        let plain: Box<dyn Read> =
            if is_gzip { Box::new(flate2::read::MultiGzDecoder::new(input)) } else { Box::new(input) };
        let input = Box::new(BufReader::with_capacity(1 << 16, crate::storage::decoded(plain)?));
        let mut lines =
            Self { input, ahead: VecDeque::new(), number: 1, after_return: false, is_in_rule: false, bytes_read: 0 };
        let mut data_bytes = 0;
        while data_bytes < LOOKAHEAD
            && let Some(line) = lines.read_line()?
        {
            if lines.bytes_read > MOST_COMMENT_BYTES || lines.ahead.len() > MOST_LINES_AHEAD {
                if data_bytes == 0 {
                    return Err(io::Error::other(
                        "the file is too large: it begins with over 16 MiB or 1,500,000 lines of comments",
                    ));
                }
                data_bytes = LOOKAHEAD;
            }
            data_bytes += if line.text.starts_with(['#', '!']) && !line.text.starts_with("#L ") {
                0
            } else {
                line.text.len() + 1
            };
            lines.ahead.push_back(line);
        }
        Ok(lines)
    }

    pub fn ahead(&mut self) -> &[Line] {
        self.ahead.make_contiguous()
    }

    pub fn next_line(&mut self) -> io::Result<Option<Line>> {
        self.ahead.pop_front().map_or_else(|| self.read_line(), |line| Ok(Some(line)))
    }

    fn read_line(&mut self) -> io::Result<Option<Line>> {
        let (number, mut bytes) = (self.number, Vec::new());
        loop {
            let available = self.input.fill_buf()?;
            if std::mem::take(&mut self.after_return) && available.first() == Some(&b'\n') {
                self.input.consume(1);
                continue;
            }
            if available.is_empty() && bytes.is_empty() {
                return Ok(None);
            }
            let end = available.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            bytes.extend_from_slice(&available[..end.unwrap_or(available.len())]);
            self.after_return = end.is_some_and(|end| available[end] == b'\r');
            let used = end.map_or(available.len(), |end| end + 1);
            self.input.consume(used);
            self.bytes_read += used as u64;
            self.number += u64::from(end.is_some());
            if end.is_some() || used == 0 || bytes.len() >= LONGEST_PIECE {
                break;
            }
        }
        if bytes.contains(&0) {
            return Err(io::Error::other(
                "this is binary data, or UTF-16 with no byte-order mark, and not a pattern file",
            ));
        }
        let text = String::from_utf8_lossy(&bytes);
        let bare = text.trim_start_matches(is_margin).trim_end();
        self.is_in_rule =
            bare.starts_with("@RULE") || (self.is_in_rule && !bare.starts_with("```") && !bare.starts_with("[/"));
        // A macrocell file has its rule among its comments, since nothing may follow the tree.
        let of_rule = if self.is_in_rule { Some(bare) } else { bare.strip_prefix("#@") };
        Ok(Some(match of_rule {
            Some(text) => Line { number, text: text.trim_start().into(), is_rule: true, ..Line::default() },
            None => clean(number, text.into()),
        }))
    }
}

fn is_margin(symbol: char) -> bool {
    symbol.is_whitespace() || symbol == '>'
}

/// In columns, with a tab stop at every eighth.
fn width_of(margin: impl Iterator<Item = char>) -> usize {
    margin.fold(0, |column, symbol| if symbol == '\t' { column / 8 * 8 + 8 } else { column + 1 })
}

fn clean(number: u64, mut text: String) -> Line {
    static OPENING: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)^[^#!]*?\[(code|pre)(=[^\]]*)?\]|^(<(pre|code)>)+|^(```|~~~)[a-z]*$|^`+").expect("it is valid")
    });
    static BREAK: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?i)<br ?/?>").expect("it is valid"));
    static CLOSING: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?i)\[/(code|pre)\]|</(code|pre)>|`").expect("it is valid"));

    if !text.is_ascii() {
        text = text.replace(['\u{feff}', '\u{200b}', '\u{200c}', '\u{200d}', '\u{2060}', '\u{ad}'], "");
    }
    if text.contains("<br") || text.contains("<BR") {
        text = BREAK.replace_all(&text, " ").into();
    }
    // Control-Z ends files from MS-DOS.
    let mut rest = text.trim_start_matches(is_margin).trim_end_matches('\u{1a}').trim_end();
    let mut indent = width_of(text.chars().take_while(|symbol| is_margin(*symbol)));
    let mut outside = String::new();
    let mut closes_block = false;
    if rest.bytes().any(|byte| matches!(byte, b'[' | b'<' | b'`' | b'~')) {
        closes_block = matches!(rest, "```" | "~~~");
        let (before, inside) = rest.split_at(OPENING.find(rest).map_or(0, |tag| tag.end()));
        outside.push_str(before);
        indent += width_of(inside.chars().take_while(|symbol| symbol.is_whitespace()));
        rest = inside.trim_start();
        let is_comment = rest.starts_with(['#', '!']) && !rest.starts_with("#L ");
        if let Some(tag) =
            CLOSING.find(rest).filter(|tag| !is_comment && (tag.as_str() != "`" || !rest[tag.end()..].contains('`')))
        {
            outside.push_str(&rest[tag.start()..]);
            rest = rest[..tag.start()].trim_end();
            closes_block = true;
        }
    }
    let text = match rest {
        _ if rest.is_ascii() => rest.to_owned(),
        _ if rest.starts_with(['#', '!']) => rest.replace(char::is_whitespace, " ").replace('−', "-"),
        // Word processors turn three dots into one character, and a hyphen into a dash.
        _ => rest.replace(char::is_whitespace, " ").replace(['−', '–'], "-").replace('…', "..."),
    };
    Line { number, text, indent, outside, closes_block, is_rule: false }
}
