//! No drawing is lost, and no file of the user's.

use super::*;
use crate::settings::Settings;

fn draw_row(viewer: &mut Viewer, y: i64) -> Cells {
    draw(viewer, Point::new(4, y), Point::new(8, y));
    cells(viewer)
}

#[test]
fn drawings_in_two_worlds_are_both_kept_and_the_later_is_offered() {
    let folder = tempfile::tempdir().unwrap();
    let mut viewer = viewer_in(folder.path(), &gpu(), Some("block"));
    let first = draw_row(&mut viewer, 4);
    act(&mut viewer, TimeAction::GoTo(10));
    act(&mut viewer, WorldAction::Reseed);
    let second = draw_row(&mut viewer, 5);
    viewer.shut_down().unwrap();
    let kept = recovered(folder.path());
    assert!(first.population() == 9 && kept.len() == 2 && kept.contains(&first) && kept.contains(&second));

    assert!(cells(&mut restored_from(folder.path())) == second);
}

#[test]
fn saving_an_earlier_generation_does_not_save_a_later_drawing() {
    let folder = tempfile::tempdir().unwrap();
    let mut viewer = viewer_in(folder.path(), &gpu(), Some("block"));
    act(&mut viewer, TimeAction::GoTo(2));
    let drawn = draw_row(&mut viewer, 4);
    act(&mut viewer, TimeAction::StepBack);
    act(&mut viewer, save_as(&folder.path().join("earlier.rle")));
    viewer.shut_down().unwrap();
    assert!(recovered(folder.path()) == [drawn]);
}

#[test]
fn an_autosave_follows_the_drawing_and_goes_when_that_is_saved_or_undone() {
    let folder = tempfile::tempdir().unwrap();
    let mut viewer = viewer_in(folder.path(), &gpu(), Some("block"));
    let first = draw_row(&mut viewer, 4);
    draw_row(&mut viewer, 6);
    act(&mut viewer, WorldAction::Undo);
    act(&mut viewer, TimeAction::GoTo(50));
    tick_until(
        &mut viewer,
        |_| matches!(&recovered_files(folder.path())[..], [file] if file.extension() == Some("rle".as_ref())),
    );
    assert!(recovered(folder.path()) == [first]);

    act(&mut viewer, save_as(&folder.path().join("mine.rle")));
    draw_row(&mut viewer, 9);
    act(&mut viewer, WorldAction::Undo);
    viewer.shut_down().unwrap();
    assert!(recovered(folder.path()).is_empty());
    assert_eq!(Settings::load(Some(folder.path())).0.recovered_drawing, None);
}

#[test]
fn a_drawing_that_was_rubbed_out_before_the_save_and_brought_back_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let mut viewer = viewer_in(folder.path(), &gpu(), Some("block"));
    let drawn = draw_row(&mut viewer, 4);
    draw_row(&mut viewer, 4);
    act(&mut viewer, save_as(&folder.path().join("without.rle")));
    act(&mut viewer, WorldAction::Undo);
    viewer.shut_down().unwrap();
    assert!(recovered(folder.path()) == [drawn]);
}

/// The next start, after it has taken up the offer of a drawing.
fn restored_from(folder: &Path) -> Viewer {
    let settings = Settings::load(Some(folder)).0;
    let mut next = Viewer::new(Host { settings, ..Host::without_window(&gpu(), [800.0, 600.0]) }).unwrap();
    act(&mut next, FileAction::Recovered { opens: true });
    next
}

#[test]
fn a_drawing_keeps_its_world_even_with_no_device_left() {
    let folder = tempfile::tempdir().unwrap();
    let doomed = own_gpu();
    let mut viewer = viewer_in(folder.path(), &doomed, Some("block"));
    let drawn = draw_row(&mut viewer, 4);
    lose(&doomed);
    viewer.shut_down().unwrap();
    assert!(drawn.population() == 9 && cells(&mut restored_from(folder.path())) == drawn);
}

#[test]
fn after_a_kill_a_drawing_on_a_large_world_comes_back_with_that_world() {
    let folder = tempfile::tempdir().unwrap();
    let mut viewer = viewer_in(folder.path(), &gpu(), Some("block"));
    let options = WorldOptions { size: Some(Size::new(4224, 4096)), seed: Some(1), ..Default::default() };
    viewer.open(options, Viewpoint { zoom: Some(crate::view::Zoom::Exact(8.0)), ..Viewpoint::default() });
    viewer.settle();
    act(&mut viewer, TimeAction::GoTo(3));
    let undrawn = cells(&mut viewer);
    let drawn = draw_row(&mut viewer, 4);
    // The first viewer is never shut down, so only its autosave can be there.
    tick_until(&mut viewer, |_| Settings::load(Some(folder.path())).0.recovered_drawing.is_some());
    let mut next = restored_from(folder.path());
    assert!(drawn != undrawn && cells(&mut next) == drawn);
    assert_eq!(next.setup(), viewer.setup());

    act(&mut viewer, WorldAction::Undo);
    tick_until(&mut viewer, |_| recovered_files(folder.path()).is_empty());
}

#[test]
fn closing_asks_first_if_a_drawing_cannot_be_kept() {
    let folder = tempfile::tempdir().unwrap();
    // A file in the folder's place makes every write fail, as a full disk does.
    let obstacle = folder.path().join("recovered");
    std::fs::write(&obstacle, "").unwrap();
    let mut viewer = viewer_in(folder.path(), &gpu(), Some("block"));
    assert!(viewer.prepare_to_close());
    let drawn = draw_row(&mut viewer, 4);
    assert!(!viewer.prepare_to_close());
    assert!(matches!(&viewer.files.closing, Closing::Asking(cause) if cause.contains("recovered")));
    act(&mut viewer, FileAction::CloseAnyway { agrees: false });
    assert!(viewer.requests.is_empty() && !viewer.prepare_to_close());

    std::fs::remove_file(&obstacle).unwrap();
    assert!(viewer.prepare_to_close());
    assert!(cells(&mut restored_from(folder.path())) == drawn);

    std::fs::remove_dir_all(&obstacle).unwrap();
    std::fs::write(&obstacle, "").unwrap();
    draw_row(&mut viewer, 6);
    assert!(!viewer.prepare_to_close());
    act(&mut viewer, FileAction::CloseAnyway { agrees: true });
    assert!(viewer.requests == [Request::Quit] && viewer.prepare_to_close() && viewer.shut_down().is_ok());
}

#[test]
fn a_typed_path_asks_before_it_replaces_another_patterns_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("other.rle");
    std::fs::write(&path, "3o!").unwrap();
    let mut viewer = viewer_on(&gpu(), Some("block"));
    for (agrees, population) in [(false, 3), (true, 4)] {
        act(&mut viewer, FileAction::Typed(Purpose::SavePattern, path.clone()));
        assert_eq!(cells_of_file(&path).population(), 3);
        act(&mut viewer, FileAction::Replace { agrees });
        assert_eq!(cells_of_file(&path).population(), population);
    }
    draw_row(&mut viewer, 4);
    act(&mut viewer, FileAction::Typed(Purpose::SavePattern, path.clone()));
    assert_eq!(cells_of_file(&path).population(), 9);

    act(&mut viewer, WorldAction::Reseed);
    for purpose in [Purpose::SavePattern, Purpose::ExportGraph, Purpose::SaveGame] {
        act(&mut viewer, FileAction::Typed(purpose, path.clone()));
        assert!(viewer.files.to_replace.is_some() && cells_of_file(&path).population() == 9);
        act(&mut viewer, Action::Escape);
    }
}
