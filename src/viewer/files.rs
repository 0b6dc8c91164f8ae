//! What the viewer does with a path.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Context;

use super::action::{FileAction, Purpose, WorldAction};
use super::saving::save_world;
use super::tasks::TaskKind;
use super::{GameAction, Viewer};
use crate::job::Progress;
use crate::pattern::{Source, folders};
use crate::storage;

/// The folder, beside the settings, for drawings that were not saved. The catalogue lists it too.
const RECOVERED: &str = "recovered";

impl Viewer {
    pub(super) fn apply_file(&mut self, action: FileAction) -> anyhow::Result<()> {
        match action {
            FileAction::Chosen(purpose, path) => self.use_path(purpose, path)?,
            FileAction::RemoveFolder(folder) => {
                self.settings.folders.retain(|kept| *kept != folder);
                self.scan_folders();
            }
            FileAction::Recovered { opens } => {
                if let Some(path) = self.settings.recovered_drawing.take().filter(|_| opens) {
                    self.pace.halt();
                    self.apply_world(WorldAction::Open(Source::File(path)))?;
                }
            }
        }
        Ok(())
    }

    fn use_path(&mut self, purpose: Purpose, path: PathBuf) -> anyhow::Result<()> {
        match purpose {
            Purpose::OpenPattern | Purpose::AddFolder if path.is_dir() => {
                let folder = std::path::absolute(path)?;
                self.settings.folders.retain(|kept| *kept != folder);
                self.tell(format!("Added {} to the catalogue.", folder.display()));
                self.settings.folders.push(folder);
                self.scan_folders();
            }
            Purpose::AddFolder => anyhow::bail!("{} is not a folder", path.display()),
            Purpose::OpenPattern if storage::extension(&path) == "toml" => self.present(Some(path))?,
            Purpose::OpenPattern => self.apply_world(WorldAction::Open(Source::named(path, Path::new(""))))?,
            Purpose::SavePattern => {
                let (mut world, about) = (self.world().duplicate()?, self.recipe().about.clone());
                let events = self.simulation.timeline.events.len();
                self.start_task(TaskKind::Write, format!("Saving {}", path.display()), move |progress| {
                    save_world(&mut world, &about, &path, progress)?;
                    Ok(Box::new(move |viewer| {
                        let timeline = &mut viewer.simulation.timeline;
                        timeline.has_unsaved_drawing &= timeline.events.len() != events;
                        viewer.tell(format!("Saved {}.", path.display()));
                    }))
                });
            }
            Purpose::ExportGraph => {
                storage::write_text(&path, &self.insight.graph.csv())?;
                self.tell(format!("Saved {}.", path.display()));
            }
            Purpose::PresentDeck => self.present(Some(path))?,
            Purpose::AddScene => self.add_scene(path)?,
            Purpose::OpenGame => self.table.apply(GameAction::Load(Box::new(crate::phutball::open(&path, None)?))),
            Purpose::SaveGame => {
                storage::write_text(&path, &crate::phutball::write_game(&self.table.game))?;
                self.tell(format!("Saved {}.", path.display()));
            }
        }
        Ok(())
    }

    pub(super) fn scan_folders(&mut self) {
        let searched = self.settings.folders.clone();
        self.start_task(TaskKind::Other, "Looking for patterns", move |_| {
            let recovered = storage::config_folder().map(|folder| folder.join(RECOVERED));
            let files = Arc::new(folders::scan(&searched.iter().cloned().chain(recovered).collect::<Vec<_>>()));
            Ok(Box::new(move |viewer| {
                if viewer.settings.folders == searched {
                    viewer.folder_files = files;
                }
            }))
        });
    }

    /// Writes a picture of the window, in the background.
    pub fn save_screenshot(&mut self, take: impl FnOnce() -> anyhow::Result<crate::gpu::Image> + Send + 'static) {
        let pictures = directories::UserDirs::new().and_then(|folders| folders.picture_dir().map(Path::to_owned));
        let path =
            storage::unused_path(&pictures.filter(|folder| folder.is_dir()).unwrap_or_default(), "lifescope", "png");
        self.start_task(TaskKind::Write, "Saving a screenshot", move |_| {
            crate::export::save_png(&take()?, &path)?;
            Ok(Box::new(move |viewer| viewer.tell(format!("Saved {}.", path.display()))))
        });
    }

    /// Finishes any saves, and keeps unsaved drawing as it was at the last stroke, to be offered next time.
    pub fn shut_down(&mut self, config_folder: Option<&Path>) -> anyhow::Result<()> {
        self.tasks.retain(|task| task.kind == TaskKind::Write);
        self.finish_tasks();
        let Some(mut timeline) = self.undo.unsaved(&self.simulation.timeline).cloned() else { return Ok(()) };
        let Some(generation) = timeline.last_drawn() else { return Ok(()) };
        let folder = config_folder.context("there is no folder to keep the unsaved drawing in")?.join(RECOVERED);
        std::fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
        let path = storage::unused_path(&folder, "drawing", "rle");
        log::warn!("keeping the unsaved drawing in {}", path.display());
        let mut world = timeline.replay(self.world().gpu(), generation, &Progress::default())?;
        save_world(&mut world, &timeline.recipe.about, &path, &Progress::default())?;
        self.settings.recovered_drawing = Some(path);
        Ok(())
    }
}
