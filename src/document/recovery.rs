//! The folder in which drawings that were not saved are kept.

use std::path::{Path, PathBuf};

use anyhow::Context;

use super::capture::Capture;
use super::journal;
use super::timeline::Moment;
use crate::gpu::Devices;
use crate::job::Progress;
use crate::settings::Settings;

/// The folder `recovered`, beside the settings.
#[derive(Clone)]
pub struct RecoveryFolder {
    /// The folder of the settings, which offer the latest drawing at the next start.
    pub config: PathBuf,
}

/// The two kinds of file that can hold a drawing with its world. A drawing has only one of them at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DrawingFormat {
    /// It is quick to write and needs no device, but opening it replays the world.
    Journal,
    /// The cells as RLE, which any program opens.
    Rle,
}

impl DrawingFormat {
    /// `path` may be the drawing's file of either kind.
    pub fn file(self, path: &Path) -> PathBuf {
        path.with_extension(if self == Self::Journal { journal::EXTENSION } else { "rle" })
    }
}

/// Those files of a drawing that exist.
pub fn files_of(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    [DrawingFormat::Journal, DrawingFormat::Rle].map(|kind| kind.file(path)).into_iter().filter(|file| file.exists())
}

impl RecoveryFolder {
    pub fn path(&self) -> PathBuf {
        self.config.join("recovered")
    }

    /// The process's number keeps two windows from choosing the same name.
    pub fn unused_path(&self, drawing: u64) -> PathBuf {
        let stem = format!("drawing-{}-{drawing}", std::process::id());
        let mut path = self.path().join(format!("{stem}.rle"));
        let mut number = 0;
        while files_of(&path).next().is_some() {
            number += 1;
            path.set_file_name(format!("{stem}-{number}.rle"));
        }
        path
    }

    /// Writes a drawing, offers it for the next start, and deletes its file of the other kind.
    pub fn write(
        &self,
        moment: &Moment,
        kind: DrawingFormat,
        path: &Path,
        devices: &Devices,
        progress: &Progress,
    ) -> anyhow::Result<()> {
        std::fs::create_dir_all(self.path()).with_context(|| format!("cannot make {}", self.path().display()))?;
        let file = kind.file(path);
        match kind {
            DrawingFormat::Journal => journal::write(moment, &file)?,
            DrawingFormat::Rle => {
                Capture { moment: moment.clone(), devices: devices.clone(), copy: None }.write(&file, progress)?
            }
        }
        Settings::update(Some(&self.config), |settings| settings.recovered_drawing = Some(file.clone()))?;
        files_of(path).filter(|other| *other != file).try_for_each(|other| remove_file(&other))
    }

    /// Deletes a drawing that is safe elsewhere or was undone, and offers `other` in its place.
    pub fn remove(&self, path: &Path, other: Option<&Path>) -> anyhow::Result<()> {
        for file in files_of(path) {
            Settings::update(Some(&self.config), |settings| {
                if settings.recovered_drawing.as_ref() == Some(&file) {
                    settings.recovered_drawing = other.map(Path::to_owned);
                }
            })?;
            remove_file(&file)?;
        }
        Ok(())
    }
}

fn remove_file(path: &Path) -> anyhow::Result<()> {
    std::fs::remove_file(path).with_context(|| format!("cannot remove {}", path.display()))
}
