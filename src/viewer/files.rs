//! What the viewer does with a path.

use std::path::{Path, PathBuf};

use super::action::{FileAction, Purpose, Request, Workspace, WorldAction};
use super::rescue::Closing;
use super::state::Viewer;
use super::table::GameAction;
use super::tasks::{Outcome, TaskKind};
use super::{new_scene, talk, worlds};
use crate::job::Progress;
use crate::pattern::{Source, folders, golly};
use crate::picture::Image;
use crate::simulation::Command;
use crate::{export, phutball, storage};

pub fn apply(viewer: &mut Viewer, action: FileAction) -> anyhow::Result<()> {
    match action {
        FileAction::Typed(purpose, path) if would_replace_another(viewer, purpose, &path) => {
            viewer.files.to_replace = Some((purpose, path));
        }
        FileAction::Typed(purpose, path) | FileAction::Chosen(purpose, path) => use_path(viewer, purpose, path)?,
        FileAction::Dropped(_) if viewer.stage.is_some() => {}
        FileAction::Dropped(path) => {
            let is_game = viewer.workspace == Workspace::Phutball || storage::extension(&path) == "phutball";
            use_path(viewer, if is_game { Purpose::OpenGame } else { Purpose::OpenPattern }, path)?;
        }
        FileAction::CloseAnyway { agrees: false } => viewer.files.closing = Closing::NotAsked,
        FileAction::CloseAnyway { agrees: true } => {
            viewer.files.closing = Closing::Agreed;
            viewer.requests.push(Request::Quit);
        }
        FileAction::Replace { agrees } => {
            if let Some((purpose, path)) = viewer.files.to_replace.take().filter(|_| agrees) {
                use_path(viewer, purpose, path)?;
            }
        }
        FileAction::Describe(about) => viewer.recipe().description.set(about, viewer.document().is_drawn_on),
        FileAction::RemoveFolder(folder) => {
            viewer.settings.folders.retain(|kept| *kept != folder);
            viewer.scan_folders();
        }
        FileAction::Recovered { opens } => {
            if let Some(path) = viewer.settings.recovered_drawing.take().filter(|_| opens) {
                viewer.halt();
                worlds::apply(viewer, WorldAction::Open(Source::File(path)))?;
            }
        }
    }
    Ok(())
}

/// A world may be saved over the file that it came from, or was last saved to.
fn would_replace_another(viewer: &Viewer, purpose: Purpose, path: &Path) -> bool {
    let own_files = [viewer.recipe().file(), viewer.files.saved_to.as_deref()];
    let is_own = own_files.into_iter().flatten().any(|own| storage::is_same_file(own, path));
    let replaces = match purpose {
        Purpose::SavePattern => !is_own,
        Purpose::ExportGraph | Purpose::SaveGame => true,
        Purpose::OpenPattern
        | Purpose::OpenPicture
        | Purpose::AddFolder
        | Purpose::PresentDeck
        | Purpose::EditDeck
        | Purpose::AddScene
        | Purpose::OpenGame => false,
    };
    replaces && path.is_file()
}

fn save(
    viewer: &mut Viewer,
    path: PathBuf,
    write: impl FnOnce(&Path, &Progress) -> anyhow::Result<()> + Send + 'static,
) {
    viewer.tasks.start(TaskKind::Write, format!("Saving {}", path.display()), move |progress| {
        write(&path, progress)?;
        Ok(Outcome::Message(format!("Saved {}.", path.display())))
    });
}

fn use_path(viewer: &mut Viewer, purpose: Purpose, path: PathBuf) -> anyhow::Result<()> {
    match purpose {
        Purpose::OpenPattern | Purpose::AddFolder if path.is_dir() => {
            let folder = std::path::absolute(path)?;
            viewer.settings.folders.retain(|kept| *kept != folder);
            viewer.notices.tell(format!("Added {} to the catalogue.", folder.display()));
            viewer.settings.folders.push(folder);
            viewer.scan_folders();
        }
        Purpose::AddFolder => anyhow::bail!("{} is not a folder", path.display()),
        Purpose::OpenPattern if storage::extension(&path) == "toml" => talk::present_file(viewer, Some(path))?,
        Purpose::OpenPattern | Purpose::OpenPicture => {
            worlds::apply(viewer, WorldAction::Open(Source::named(path, Path::new(""))))?
        }
        Purpose::SavePattern => {
            let capture = viewer.simulation.ask(Command::Capture);
            viewer.files.saved_to = Some(path.clone());
            save(viewer, path, |path, progress| capture.wait()?.save(path, progress));
        }
        Purpose::ExportGraph => {
            let text = viewer.insight.graph.csv();
            save(viewer, path, move |path, _| storage::write_text(path, &text));
        }
        Purpose::PresentDeck => talk::present_file(viewer, Some(path))?,
        Purpose::EditDeck => talk::rehearse_file(viewer, path)?,
        Purpose::AddScene => new_scene::add_scene(viewer, &path)?,
        Purpose::OpenGame => {
            viewer.table.apply(GameAction::Load(Box::new(phutball::open(&path, None)?)));
            viewer.workspace = Workspace::Phutball;
        }
        Purpose::SaveGame => {
            let text = phutball::write_game(&viewer.table.game);
            save(viewer, path, move |path, _| storage::write_text(path, &text));
        }
    }
    Ok(())
}

impl Viewer {
    /// Lists the user's folders, the drawings that were not saved and Golly's collection, for the catalogue.
    pub fn scan_folders(&mut self) {
        let searched = self.settings.folders.clone();
        crate::pattern::rules::add_folders(searched.clone());
        let recovered = self.files.recovery.as_ref().map(|folder| folder.path());
        self.tasks.start(TaskKind::Other, "Looking for patterns", move |_| {
            let files = folders::scan(
                &searched
                    .iter()
                    .cloned()
                    .chain(recovered)
                    .chain(golly::collection().map(Path::to_owned))
                    .collect::<Vec<_>>(),
            );
            Ok(Outcome::FolderFiles { searched, files })
        });
    }

    /// Writes a picture of the window, in the background.
    pub fn save_screenshot(&mut self, take: impl FnOnce() -> anyhow::Result<Image> + Send + 'static) {
        let pictures = directories::UserDirs::new().and_then(|folders| folders.picture_dir().map(Path::to_owned));
        let folder = pictures.filter(|folder| folder.is_dir()).unwrap_or_default();
        save(self, storage::unused_path(&folder, "lifescope", "png"), |path, _| export::save_png(&take()?, path));
    }
}
