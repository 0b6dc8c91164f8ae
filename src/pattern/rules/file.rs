//! Cuts a rule file into its sections.

use std::path::Path;

use super::section::{Flaw, Numbered, Section};
use super::{table, tree};
use crate::life::automaton::Diagram;
use crate::storage;

/// The text of a rule file, which may have come from a zip or from the end of a pattern.
#[derive(Clone)]
pub struct RuleFile {
    /// A path, or words for where it is.
    pub place: String,
    /// The number that its first line has in `place`, for messages.
    pub first_line: usize,
    pub text: String,
}

impl RuleFile {
    /// The endings of rule files, in the order in which Golly tries them.
    pub const EXTENSIONS: [&str; 3] = ["rule", "table", "tree"];

    /// An older `.table` or `.tree` file is a single section, with no heading and no name in it.
    pub fn at(path: &Path, text: String) -> Self {
        let place = path.display().to_string();
        let heading = match storage::extension(path).as_str() {
            "table" => "@TABLE",
            "tree" => "@TREE",
            _ => return Self { place, first_line: 1, text },
        };
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        // The heading is line 0 and the name comes last, so that the file's own lines keep their numbers.
        Self { place, first_line: 0, text: format!("{heading}\n{text}\n@RULE {name}") }
    }

    pub fn has_extension(path: &Path) -> bool {
        Self::EXTENSIONS.contains(&storage::extension(path).as_str())
    }

    fn lines(&self) -> impl Iterator<Item = Numbered<'_>> {
        (self.first_line..).zip(self.text.lines().map(str::trim))
    }

    pub fn name(&self) -> Option<&str> {
        self.lines().find_map(|(_, line)| line.strip_prefix("@RULE")?.split_whitespace().next())
    }

    /// The first section that has one of these headings.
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
