//! Catagolue's names for objects, such as `xs4_33` for the block.

use crate::life::{Cells, Point};

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";
const STRIP: i64 = 5;

/// Whether a word starts as an apgcode does.
pub fn is_apgcode(word: &str) -> bool {
    let Some((prefix, body)) = word.split_once('_') else { return false };
    matches!(prefix.as_bytes(), [b'x' | b'X', b's' | b'p' | b'q' | b'S' | b'P' | b'Q', number @ ..]
        if !number.is_empty() && number.iter().all(u8::is_ascii_digit))
        && !body.contains('.')
}

pub fn decode(code: &str) -> Result<Vec<Point>, String> {
    let code = code.to_ascii_lowercase();
    let (prefix, body) = code.split_once('_').filter(|(_, body)| !body.is_empty()).ok_or("the apgcode has no cells")?;
    let (mut cells, mut at) = (Vec::new(), Point::default());
    let mut symbols = body.chars();
    while let Some(symbol) = symbols.next() {
        match (symbol, symbol.to_digit(32)) {
            (_, Some(column)) => {
                cells.extend((0..STRIP).filter(|bit| column >> bit & 1 == 1).map(|bit| at + Point::new(0, bit)));
                at.x += 1;
            }
            ('w', _) => at.x += 2,
            ('x', _) => at.x += 3,
            ('y', _) => {
                at.x += 4 + i64::from(symbols.next().and_then(|c| c.to_digit(36)).ok_or("'y' needs a digit after it")?)
            }
            ('z', _) => at = Point::new(0, at.y + STRIP),
            ('_', _) => return Err("apgcodes with more than two states are not supported".into()),
            _ => return Err(format!("'{symbol}' cannot be part of an apgcode")),
        }
    }
    match prefix.strip_prefix("xs").map(str::parse::<usize>) {
        Some(Ok(count)) if count != cells.len() => {
            Err(format!("the apgcode promises {count} cells but has {}", cells.len()))
        }
        _ => Ok(cells),
    }
}

/// The part after the underscore, for the cells as they lie.
pub fn encode(cells: &Cells) -> String {
    let Some(bounds) = cells.bounds() else { return "0".into() };
    let strip = |top: i64| {
        let (mut text, mut blanks) = (String::new(), 0);
        for x in bounds.x..bounds.right() {
            let column: usize =
                (0..STRIP).map(|bit| usize::from(cells.get(Point::new(x, top + bit)) != 0) << bit).sum();
            if column == 0 {
                blanks += 1;
                continue;
            }
            while blanks > 0 {
                let run: usize = blanks.min(39);
                match run {
                    1..=3 => text.push(['0', 'w', 'x'][run - 1]),
                    _ => text.extend(['y', DIGITS[run - 4].into()]),
                }
                blanks -= run;
            }
            text.push(DIGITS[column].into());
        }
        text
    };
    (bounds.y..bounds.bottom()).step_by(STRIP as usize).map(strip).collect::<Vec<_>>().join("z")
}
