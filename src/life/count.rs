//! Counts of generations, as people write them.

/// No world goes further.
pub const LAST_GENERATION: u64 = 1 << 62;

fn power(base: &str, exponent: &str) -> Option<u128> {
    base.parse::<u128>().ok()?.checked_pow(exponent.parse().ok()?)
}

/// `None` unless the number is whole, as `1.5e6` is and `1.5e0` is not.
fn scientific(mantissa: &str, exponent: &str) -> Option<u128> {
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let fraction = fraction.trim_end_matches('0');
    let places = exponent.parse::<u32>().ok()?.checked_sub(fraction.len() as u32)?;
    format!("{whole}{fraction}").parse::<u128>().ok()?.checked_mul(10_u128.checked_pow(places)?)
}

/// Reads a count such as `1000000`, `1,000,000`, `1e6` or `2^20`.
pub fn parse_count(text: &str) -> Result<u64, String> {
    let text = text.trim();
    let is_grouped = text.split([',', '_', ' ']).skip(1).all(|group| group.len() == 3);
    let plain = if is_grouped { text.replace([',', '_', ' '], "") } else { text.replace(" ^ ", "^") };
    let count = match (plain.split_once('^'), plain.split_once(['e', 'E'])) {
        (Some((base, exponent)), _) => power(base, exponent),
        (None, Some((mantissa, exponent))) => scientific(mantissa, exponent),
        (None, None) => plain.parse().ok(),
    };
    let count = count.and_then(|count| u64::try_from(count).ok()).filter(|count| *count <= LAST_GENERATION);
    count.ok_or_else(|| format!("\"{text}\" is not a whole number from 0 to 2^62, such as 1000, 1e9 or 2^40"))
}

#[cfg(test)]
mod tests {
    use super::parse_count;

    #[test]
    fn counts_are_exact_or_refused() {
        for (text, count) in
            [("1,000", 1000), ("1e18", 10_u64.pow(18)), (" 2^62", 1 << 62), ("1.50E1", 15), ("2 ^ 3", 8)]
        {
            assert_eq!(parse_count(text), Ok(count));
        }
        for text in ["", "1,5", "1.5", "1.25e1", "2^63", "1e99", "-1", "1e-1", "2^", "e3", "9^999999999"] {
            assert!(parse_count(text).is_err(), "{text}");
        }
    }
}
