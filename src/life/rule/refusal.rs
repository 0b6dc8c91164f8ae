//! What the readers of all rule families share.

/// Why a family's reader gave up: `None` if the text is not of that family at all.
pub type Refusal = Option<String>;

pub fn parse_states(text: &str) -> Result<u16, Refusal> {
    match text.parse::<u64>() {
        Ok(states @ 2..=256) => Ok(states as u16),
        Ok(states) => Err(Some(format!("{states} states is outside the range of 2 to 256"))),
        Err(_) => Err(None),
    }
}
