//! Cuts a rule file into its sections.

use super::{table, tree};
use crate::life::automaton::Diagram;

/// A line's number, and its text without the space around it.
pub type Numbered<'a> = (usize, &'a str);

/// A line's number, and what is wrong there.
pub type Flaw = (usize, String);

pub struct Section<'a> {
    pub heading: Numbered<'a>,
    pub lines: Vec<Numbered<'a>>,
}

#[derive(Clone)]
pub struct RuleFile {
    /// A path, or words for where it is.
    pub place: String,
    /// In that place.
    pub first_line: usize,
    pub text: String,
}

impl Section<'_> {
    /// Without comments and empty lines.
    pub fn code(&self) -> impl Iterator<Item = Numbered<'_>> {
        let bare = self.lines.iter().map(|(number, line)| (*number, line.split('#').next().unwrap_or_default().trim()));
        bare.filter(|(_, line)| !line.is_empty())
    }
}

impl RuleFile {
    fn lines(&self) -> impl Iterator<Item = Numbered<'_>> {
        (self.first_line..).zip(self.text.lines().map(str::trim))
    }

    pub fn name(&self) -> Option<&str> {
        self.lines().find_map(|(_, line)| line.strip_prefix("@RULE")?.split_whitespace().next())
    }

    /// The first that has one of these headings.
    pub fn section(&self, headings: &[&str]) -> Option<Section<'_>> {
        let is_wanted = |line: &str| line.split_whitespace().next().is_some_and(|word| headings.contains(&word));
        let mut lines = self.lines().skip_while(|(_, line)| !is_wanted(line));
        Some(Section { heading: lines.next()?, lines: lines.take_while(|(_, line)| !line.starts_with('@')).collect() })
    }

    pub fn describe(&self, (line, cause): Flaw) -> String {
        format!("{}, line {line}: {cause}", self.place)
    }

    /// `None` if the file only says how a rule looks.
    pub fn diagram(&self) -> Option<Result<Diagram, String>> {
        let section = self.section(&["@TABLE", "@TREE"])?;
        let diagram =
            if section.heading.1.starts_with("@TABLE") { table::read(&section) } else { tree::read(&section) };
        Some(diagram.map_err(|flaw| self.describe(flaw)))
    }
}
