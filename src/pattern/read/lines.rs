//! Turns bytes of any compression, encoding and line ending into clean lines, without holding the whole file.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read};
use std::sync::LazyLock;

use encoding_rs_io::DecodeReaderBytesBuilder;
use regex_lite::Regex;

/// A longer line comes in pieces, which only RLE data can span.
const LONGEST_PIECE: usize = 2 << 20;

/// How much text the format is told from.
const LOOKAHEAD: usize = 1 << 20;

pub struct Line {
    pub number: u64,
    /// Trimmed, and without the marks of forums and mail.
    pub text: String,
    pub indent: usize,
    /// Whether a code block ends with this line.
    pub closes_block: bool,
}

pub struct Lines<'a> {
    input: Box<dyn BufRead + 'a>,
    ahead: VecDeque<Line>,
    number: u64,
    after_return: bool,
    pub bytes_read: u64,
}

/// Reads the first bytes of `input` and puts them back.
fn peek<'a>(mut input: impl Read + 'a) -> io::Result<(Vec<u8>, impl Read + 'a)> {
    let mut start = Vec::new();
    input.by_ref().take(64).read_to_end(&mut start)?;
    Ok((start.clone(), io::Cursor::new(start).chain(input)))
}

/// UTF-16 without a byte-order mark shows by its zeros.
fn unmarked_utf16(start: &[u8]) -> Option<&'static encoding_rs::Encoding> {
    let has_zeros_at =
        |side: usize| start.len() >= 4 && start.chunks_exact(2).all(|pair| pair[side] == 0 && pair[1 - side] != 0);
    [(1, encoding_rs::UTF_16LE), (0, encoding_rs::UTF_16BE)]
        .into_iter()
        .find(|(side, _)| has_zeros_at(*side))
        .map(|it| it.1)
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
        let (start, plain) = peek(plain)?;
        if start.starts_with(b"PK\x03\x04") {
            return Err(io::Error::other("this is a zip archive; unpack it and open a pattern inside"));
        }
        let decoded = DecodeReaderBytesBuilder::new().encoding(unmarked_utf16(&start)).utf8_passthru(true).build(plain);
        let input = Box::new(BufReader::with_capacity(1 << 16, decoded));
        let mut lines = Self { input, ahead: VecDeque::new(), number: 1, after_return: false, bytes_read: 0 };
        while lines.bytes_read < LOOKAHEAD as u64
            && let Some(line) = lines.read_line()?
        {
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
            return Err(io::Error::other("this is binary data, not a pattern file"));
        }
        let text = String::from_utf8(bytes).unwrap_or_else(|not_utf8| {
            encoding_rs::WINDOWS_1252.decode_without_bom_handling(not_utf8.as_bytes()).0.into_owned()
        });
        Ok(Some(clean(number, text)))
    }
}

fn clean(number: u64, mut text: String) -> Line {
    static OPENING: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)^[^#!]*?\[(code|pre)(=[^\]]*)?\]|^(<(pre|code)>)+|^(```|~~~)[a-z]*$|^`+").expect("it is valid")
    });
    static CLOSING: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?i)\[/(code|pre)\]|</(code|pre)>|`").expect("it is valid"));

    if !text.is_ascii() {
        text = text.replace(['\u{feff}', '\u{200b}', '\u{200c}', '\u{200d}', '\u{2060}', '\u{ad}'], "");
    }
    // Control-Z ends files from MS-DOS.
    let mut rest =
        text.trim_start_matches(|c: char| c.is_whitespace() || c == '>').trim_end_matches('\u{1a}').trim_end();
    let indent = text.len() - text.trim_start().len();
    let mut closes_block = false;
    if rest.bytes().any(|byte| matches!(byte, b'[' | b'<' | b'`' | b'~')) {
        closes_block = matches!(rest, "```" | "~~~");
        rest = rest[OPENING.find(rest).map_or(0, |tag| tag.end())..].trim_start();
        let is_comment = rest.starts_with(['#', '!']) && !rest.starts_with("#L ");
        if let Some(tag) =
            CLOSING.find(rest).filter(|tag| !is_comment && (tag.as_str() != "`" || !rest[tag.end()..].contains('`')))
        {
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
    Line { number, text, indent, closes_block }
}
