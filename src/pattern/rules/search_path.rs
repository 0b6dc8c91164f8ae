//! Where rules are looked for.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use super::apply_appearance;
use super::file::RuleFile;
use crate::life::automaton::{Definition, Family, Looks};
use crate::life::{Automaton, Rule, RuleError, RuleSpec};
use crate::pattern::golly;
use crate::storage;

static FOLDERS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Adds folders that every later search for a rule looks in, after the folders added before.
pub fn add_folders(folders: impl IntoIterator<Item = PathBuf>) {
    let mut known = FOLDERS.lock().unwrap_or_else(PoisonError::into_inner);
    for folder in folders {
        if !known.contains(&folder) {
            known.push(folder);
        }
    }
}

/// The places in which one pattern or deck looks for a rule file, in the order of the fields. The user's folders and
/// Golly's are searched after them.
#[derive(Clone, Default)]
pub struct RuleSearchPath {
    /// Rule files that came with the pattern, in its text or its zip.
    pub files: Vec<RuleFile>,
    pub folders: Vec<PathBuf>,
    /// The folders that a deck lists under `rules`.
    pub deck_folders: Vec<PathBuf>,
}

fn open(path: &Path) -> Result<RuleFile, String> {
    let text = storage::read_text(path).map_err(|error| format!("{error:#}"))?;
    Ok(RuleFile::at(path, text))
}

fn is_path(text: &str) -> bool {
    RuleFile::has_extension(Path::new(text))
}

fn invalid(rule: &str, cause: String) -> RuleError {
    RuleError::Invalid { rule: rule.chars().take(120).collect(), cause }
}

fn files_in(folders: &[PathBuf], name: &str) -> Result<Vec<RuleFile>, String> {
    let names = RuleFile::EXTENSIONS.map(|extension| format!("{name}.{extension}"));
    let paths = folders.iter().flat_map(|folder| names.iter().map(|name| folder.join(name)));
    paths.filter(|path| path.is_file()).map(|path| open(&path)).collect()
}

/// A name that a pattern's header can hold, and that is not read as a rule in its own right.
fn storable(name: &str) -> String {
    let plain = name.replace(|it: char| !it.is_alphanumeric() && !"-_+".contains(it), "-");
    if plain.is_empty() || Rule::is_spelt_out(&plain) { plain + "-table" } else { plain }
}

/// The sections that the file with the table lacks, and another has.
fn borrowed_looks(table: &str, files: &[RuleFile]) -> String {
    let lacking = ["@COLORS", "@NAMES", "@ICONS"].into_iter().filter(|heading| !table.contains(heading));
    let sections = lacking.filter_map(|heading| files.iter().find_map(|file| file.section(&[heading])));
    let lines = sections.flat_map(|section| [section.heading].into_iter().chain(section.lines));
    lines.flat_map(|(_, line)| [line, "\n"]).collect()
}

fn golly_folders() -> Vec<PathBuf> {
    let own = std::env::home_dir().map(|home| home.join(".golly/Rules")).filter(|folder| folder.is_dir());
    own.into_iter().chain(golly::collection().map(|patterns| patterns.with_file_name("Rules"))).collect()
}

impl RuleSearchPath {
    pub fn in_folder(folder: &Path) -> Self {
        let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
        Self { folders: vec![folder.into()], ..Self::default() }
    }

    pub fn beside(file: &Path) -> Self {
        Self::in_folder(file.parent().unwrap_or(Path::new("")))
    }

    fn own_folders(&self) -> Vec<PathBuf> {
        let added = FOLDERS.lock().unwrap_or_else(PoisonError::into_inner).clone();
        self.folders
            .iter()
            .chain(&self.deck_folders)
            .cloned()
            .chain(added)
            .chain(storage::config_folder().map(|folder| folder.join("rules")))
            .collect()
    }

    fn own_files(&self, name: &str) -> Result<Vec<RuleFile>, String> {
        let given = self.files.iter().filter(|file| file.name() == Some(name)).cloned();
        Ok(given.chain(files_in(&self.own_folders(), name)?).collect())
    }

    /// The first of `files` that has a table or a tree decides the rule, and all of them its looks.
    fn define(&self, name: &str, mut files: Vec<RuleFile>) -> Result<Option<Rule>, String> {
        let Some((text, diagram)) = files.iter().find_map(|file| Some((file.text.clone(), file.diagram()?))) else {
            return Ok(None);
        };
        if let Some(shared) = name.rsplit_once('-').map(|(prefix, _)| format!("{prefix}-shared")) {
            files.extend(self.own_files(&shared)?.into_iter().chain(files_in(&golly_folders(), &shared)?));
        }
        let diagram = diagram?;
        let mut looks = Looks::plain(diagram.states);
        apply_appearance(&mut looks, &files);
        // The text is stored under the name by which the rule was found, so that a saved pattern finds it again.
        let body = text.lines().filter(|line| !line.trim_start().starts_with("@RULE")).collect::<Vec<_>>().join("\n");
        let name = &storable(name);
        let family = Family::Table(format!("@RULE {name}\n{}\n{}", body.trim_end(), borrowed_looks(&text, &files)));
        Ok(Some(Rule::Automaton(Automaton::new(Definition { name: name.into(), family, looks, diagram }))))
    }

    /// `Err(None)` if there is no such rule.
    fn find(&self, name: &str, built_in: Option<Rule>) -> Result<Rule, Option<String>> {
        let mut files = self.own_files(name)?;
        match (self.define(name, files.clone())?, built_in) {
            (Some(rule), _) => Ok(rule),
            (_, Some(Rule::Automaton(automaton))) if !files.is_empty() => {
                let mut definition = (*automaton).clone();
                apply_appearance(&mut definition.looks, &files);
                Ok(Rule::Automaton(Automaton::new(definition)))
            }
            (_, Some(rule)) => Ok(rule),
            (None, None) => {
                files.extend(files_in(&golly_folders(), name)?);
                let only_looks = files.first().map(|file| format!("{} has no @TABLE or @TREE", file.place));
                self.define(name, files)?.ok_or(only_looks)
            }
        }
    }

    fn of_path(&self, path: &Path) -> Result<Rule, String> {
        let (name, file) = (path.file_stem().unwrap_or_default().to_string_lossy(), open(path)?);
        Self::beside(path).define(&name, vec![file])?.ok_or("it has no @TABLE or @TREE".into())
    }

    /// Reads a rule as `named` does, or the path of a rule file.
    pub fn rule(&self, text: &str) -> Result<Rule, RuleError> {
        let text = text.trim();
        if !is_path(text) {
            return self.named(text);
        }
        let path = self.folders.last().map_or(text.into(), |folder| folder.join(text));
        self.of_path(&path).map_err(|cause| invalid(text, cause))
    }

    /// Reads a rule that is spelt out, built in, or named after a file.
    pub fn named(&self, text: &str) -> Result<Rule, RuleError> {
        self.file_or(text, text.parse())
    }

    /// As [`Self::named`], for the rule in a pattern file. There a name means what other programs mean by it.
    pub fn named_in_pattern(&self, text: &str) -> Result<Rule, RuleError> {
        self.file_or(text, Rule::parse_in_pattern(text))
    }

    /// The rule in the file that `text` names. If there is none, the result is `parsed`.
    fn file_or(&self, text: &str, parsed: Result<Rule, RuleError>) -> Result<Rule, RuleError> {
        let text = text.trim();
        if Rule::is_spelt_out(text) || text.is_empty() || text.len() > 200 {
            return parsed;
        }
        let name = text.replace(['/', '\\'], "_");
        match (self.find(&name, parsed.as_ref().ok().copied()), parsed) {
            (Ok(rule), _) => Ok(rule),
            (Err(Some(cause)), _) => Err(invalid(text, cause)),
            (Err(None), Err(RuleError::Unknown(_))) if !text.contains(['/', ',']) => {
                let folders = self.own_folders().into_iter().chain(golly_folders());
                let places: Vec<String> = folders.map(|folder| folder.display().to_string()).collect();
                Err(RuleError::Missing { name, places: places.join(", ") })
            }
            (Err(None), parsed) => parsed,
        }
    }

    pub fn spec(&self, text: &str) -> Result<RuleSpec, RuleError> {
        // A path may have a colon of its own.
        if is_path(text.trim()) {
            return Ok(RuleSpec { rule: self.rule(text)?, bounds: None });
        }
        RuleSpec::parse_with(text, |rule| self.rule(rule))
    }
}
