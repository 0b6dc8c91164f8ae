//! The folder in which drawings that were not saved are kept.

use std::path::{Path, PathBuf};

use anyhow::Context;

use super::capture::Capture;
use super::timeline::Moment;
use crate::engine::Edit;
use crate::gpu::Devices;
use crate::job::Progress;
use crate::life::{Cells, Space};
use crate::pattern::to_rle_in;
use crate::settings::Settings;
use crate::storage;

#[derive(Clone)]
pub struct RecoveryFolder {
    /// The folder of the settings, which offer the latest drawing at the next start.
    pub config: PathBuf,
}

/// How much of a drawing's world a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// Only what was drawn and stamped, which takes no device and no time.
    Strokes,
    World,
}

fn strokes_as_rle(moment: &Moment) -> String {
    let mut drawn = Cells::default();
    let mut rule = moment.timeline.recipe.setup.rule;
    let mut space = moment.timeline.recipe.setup.topology.space();
    for event in moment.events() {
        match &event.edit {
            Edit::Paint { cells, mask } => mask.iter().for_each(|(cell, _)| drawn.set(cell, cells.get(cell))),
            Edit::Fill(area, _) => drawn = drawn.iter().filter(|(cell, _)| !area.contains(*cell)).collect(),
            Edit::Rule(new) if new.states() < rule.states() => {
                drawn = drawn.iter().filter(|(_, state)| *state == 1).collect();
                rule = *new;
            }
            Edit::Rule(new) => rule = *new,
            Edit::Edges(edges) => space = space.map(|space| Space { wraps: edges.wraps(), ..space }),
            Edit::Engine(_) => {}
        }
    }
    to_rle_in(space, &drawn, rule)
}

impl RecoveryFolder {
    pub fn path(&self) -> PathBuf {
        self.config.join("recovered")
    }

    /// The process's number keeps two windows from choosing the same name.
    pub fn unused_path(&self, drawing: u64) -> PathBuf {
        let stem = format!("drawing-{}-{drawing}", std::process::id());
        let plain = self.path().join(format!("{stem}.rle"));
        if plain.exists() { storage::unused_path(&self.path(), &stem, "rle") } else { plain }
    }

    pub fn write(
        &self,
        moment: &Moment,
        detail: Detail,
        path: &Path,
        devices: &Devices,
        progress: &Progress,
    ) -> anyhow::Result<()> {
        std::fs::create_dir_all(self.path()).with_context(|| format!("cannot make {}", self.path().display()))?;
        match detail {
            Detail::Strokes => storage::write_text(path, &strokes_as_rle(moment))?,
            Detail::World => {
                Capture { moment: moment.clone(), devices: devices.clone(), copy: None }.write(path, progress)?
            }
        }
        Settings::update(Some(&self.config), |settings| settings.recovered_drawing = Some(path.into()))
    }

    /// Deletes a drawing that is safe elsewhere or was undone, and offers `other` in its place.
    pub fn remove(&self, path: &Path, other: Option<&Path>) -> anyhow::Result<()> {
        if !path.exists() {
            return Ok(());
        }
        Settings::update(Some(&self.config), |settings| {
            if settings.recovered_drawing.as_deref() == Some(path) {
                settings.recovered_drawing = other.map(Path::to_owned);
            }
        })?;
        std::fs::remove_file(path).with_context(|| format!("cannot remove {}", path.display()))
    }
}
