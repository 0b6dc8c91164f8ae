//! Pattern files in folders that the user has added to the catalogue.

use std::path::{Path, PathBuf};

/// Bounds the work if someone adds a whole disk.
const MOST_ENTRIES: usize = 200_000;

/// A file with a pattern's extension, found in one of the user's folders or Golly's. It has not been read yet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FolderFile {
    pub path: PathBuf,
    pub name: String,
    pub is_from_golly: bool,
    /// The path from the added folder on, in lower case.
    searched: String,
}

impl FolderFile {
    pub fn matches(&self, query: &str) -> bool {
        query.to_lowercase().split_whitespace().all(|word| self.searched.contains(word))
    }
}

pub fn pattern_name(path: &Path) -> Option<String> {
    let name = path.file_name()?.to_string_lossy();
    let (stem, extension) = name.trim_end_matches(".gz").rsplit_once('.')?;
    matches!(
        extension.to_lowercase().as_str(),
        "rle" | "rle3" | "cells" | "lif" | "life" | "mc" | "mcl" | "l" | "zip" | "journal"
    )
    .then(|| stem.to_owned())
}

pub fn scan(folders: &[PathBuf]) -> Vec<FolderFile> {
    let files_in = |folder: &PathBuf| -> Vec<FolderFile> {
        let entries =
            walkdir::WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().take(MOST_ENTRIES);
        let paths = entries.flatten().filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path);
        let describe = |path: PathBuf| {
            let searched = path.strip_prefix(folder).ok()?.to_string_lossy().to_lowercase();
            Some(FolderFile {
                name: pattern_name(&path)?,
                path,
                is_from_golly: super::golly::collection() == Some(folder),
                searched,
            })
        };
        paths.filter_map(describe).collect()
    };
    folders.iter().flat_map(files_in).collect()
}
