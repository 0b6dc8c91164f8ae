//! Where the program keeps its own files, and how any file is written.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;

/// Holds the settings and the recovered drawing. `LIFESCOPE_CONFIG_DIR` overrides the platform's folder.
pub fn config_folder() -> Option<PathBuf> {
    let platform =
        || directories::ProjectDirs::from("", "", "lifescope").map(|folders| folders.config_dir().to_owned());
    std::env::var_os("LIFESCOPE_CONFIG_DIR").map(PathBuf::from).or_else(platform)
}

/// A path as a person types or pastes it: perhaps quoted, perhaps starting with `~`.
pub fn typed_path(text: &str) -> PathBuf {
    let text = text.trim().trim_matches(['"', '\'']);
    match (text.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => text.strip_prefix("file://").unwrap_or(text).into(),
    }
}

/// The first of `stem-1.extension`, `stem-2.extension`, … that is not in `folder`.
pub fn unused_path(folder: &Path, stem: &str, extension: &str) -> PathBuf {
    let path = |number: u32| folder.join(format!("{stem}-{number}.{extension}"));
    (1..).map(path).find(|path| !path.exists()).unwrap_or_else(|| path(0))
}

pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn folder_of(path: &Path) -> anyhow::Result<&Path> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    anyhow::ensure!(folder.is_dir(), "the folder {} does not exist", folder.display());
    Ok(folder)
}

/// For finding out before a long run that its result could not be saved.
pub fn check_folder(path: &Path) -> anyhow::Result<()> {
    folder_of(path).map(drop).with_context(|| format!("cannot write {}", path.display()))
}

/// Has `make` produce a file beside `path`, and moves it into place only if that succeeds.
pub fn replace_atomically(path: &Path, make: impl FnOnce(&File, &Path) -> anyhow::Result<()>) -> anyhow::Result<()> {
    let attempt = || -> anyhow::Result<()> {
        // Renaming over a link would replace the link and leave its file stale.
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let existing = fs::metadata(path).ok();
        anyhow::ensure!(existing.as_ref().is_none_or(|it| !it.is_dir()), "it is a folder");
        if existing.as_ref().is_some_and(|it| !it.is_file()) {
            return make(&File::create(path)?, path);
        }
        let folder = folder_of(&target)?;
        // Made by `File::create_new`, so that it gets the usual permissions and not a temporary file's.
        let draft = tempfile::Builder::new().prefix(".lifescope-").make_in(folder, |path| File::create_new(path))?;
        make(draft.as_file(), draft.path())?;
        if let Some(existing) = existing {
            draft.as_file().set_permissions(existing.permissions())?;
        }
        draft.as_file().sync_all()?;
        draft.persist(&target).map_err(|failure| failure.error)?;
        Ok(())
    };
    attempt().with_context(|| format!("cannot write {}", path.display()))
}

/// A failure leaves any old file whole.
pub fn write_atomically(path: &Path, write: impl FnOnce(&mut dyn Write) -> anyhow::Result<()>) -> anyhow::Result<()> {
    replace_atomically(path, |file, _| {
        let mut output = BufWriter::with_capacity(1 << 16, file);
        write(&mut output)?;
        Ok(output.flush()?)
    })
}

pub fn write_text(path: &Path, text: &str) -> anyhow::Result<()> {
    write_atomically(path, |output| Ok(output.write_all(text.as_bytes())?))
}

/// Reads a small text file in any encoding that patterns may have.
pub fn read_text(path: &Path) -> anyhow::Result<String> {
    let read = || -> anyhow::Result<String> {
        anyhow::ensure!(fs::metadata(path)?.len() <= 64 << 20, "it is larger than 64 MiB");
        let bytes = fs::read(path)?;
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
        let text = if is_malformed { encoding_rs::WINDOWS_1252.decode(&bytes).0 } else { text };
        Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

/// The line, counted from 1, on which a span of `text` starts.
pub fn line_at(text: &str, span: Option<std::ops::Range<usize>>) -> usize {
    1 + text.bytes().take(span.map_or(0, |span| span.start)).filter(|byte| *byte == b'\n').count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_no_litter() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("kept.rle");
        write_text(&path, "old").unwrap();
        let error = write_atomically(&path, |output| {
            output.write_all(&vec![b'x'; 1 << 20])?;
            anyhow::bail!("disk full")
        });
        assert!(format!("{:#}", error.unwrap_err()).contains("kept.rle: disk full"));
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
