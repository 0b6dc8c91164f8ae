//! The suffixes that add marking states to a two-state rule, as in `LifeHistory`.

/// A set of extra states that mark or disturb the cells of a two-state rule. Each is named by a suffix to that rule.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Marking {
    History,
    Super,
    Investigator,
}

impl Marking {
    pub const ALL: [Self; 3] = [Self::History, Self::Super, Self::Investigator];

    pub fn suffix(self) -> &'static str {
        ["History", "Super", "Investigator"][self as usize]
    }

    /// The marking that a rule's name ends with, and the rest of the name.
    pub fn of_name(name: &str) -> Option<(Self, &str)> {
        Self::ALL.into_iter().find_map(|marking| {
            let (stem, end) = name.split_at_checked(name.len().checked_sub(marking.suffix().len())?)?;
            end.eq_ignore_ascii_case(marking.suffix()).then_some((marking, stem))
        })
    }
}
