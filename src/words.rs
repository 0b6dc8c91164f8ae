//! Numbers and other people's text, made fit to show.

/// Writes a number with commas, as in 1,234,567.
pub fn grouped(number: impl Into<u128>) -> String {
    let digits = number.into().to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// Writes a number in a few characters, as in 12.3 G.
pub fn abbreviated(value: f64) -> String {
    if value >= 1e15 {
        return format!("{value:.1e}");
    }
    let thousands = (value.max(1.0).log10() / 3.0).floor().min(4.0);
    let scaled = value / 1000_f64.powf(thousands);
    let decimals = usize::from(scaled < 99.95 && (thousands > 0.0 || (0.01..9.5).contains(&scaled)));
    format!("{scaled:.decimals$}{}", ["", " k", " M", " G", " T"][thousands as usize])
}

/// Spells out control characters other than line breaks, which a terminal would obey. JSON stays valid.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() && !matches!(character, '\n' | '\t') {
            shown.push_str(&format!("\\u{:04x}", u32::from(character)));
        } else {
            shown.push(character);
        }
    }
    shown
}
