//! One section of a rule file, such as `@TABLE`, as numbered lines.

/// A line's number, and its text without the space around it.
pub type Numbered<'a> = (usize, &'a str);

/// A line's number, and what is wrong there.
pub type Flaw = (usize, String);

/// A line that starts with `@`, and the lines up to the next such line.
pub struct Section<'a> {
    pub heading: Numbered<'a>,
    pub lines: Vec<Numbered<'a>>,
}

impl Section<'_> {
    /// Its lines, without comments and empty lines.
    pub fn code(&self) -> impl Iterator<Item = Numbered<'_>> {
        let bare = self.lines.iter().map(|(number, line)| (*number, line.split('#').next().unwrap_or_default().trim()));
        bare.filter(|(_, line)| !line.is_empty())
    }
}
