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

    let settings = Settings::load(Some(folder.path())).0;
    let mut next = Viewer::new(Host { settings, ..Host::without_window(&gpu(), [800.0, 600.0]) }).unwrap();
    act(&mut next, FileAction::Recovered { opens: true });
    assert!(cells(&mut next) == second);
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
    tick_until(&mut viewer, |_| Settings::load(Some(folder.path())).0.recovered_drawing.is_some());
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

#[test]
fn the_strokes_are_kept_even_with_no_device_left() {
    let folder = tempfile::tempdir().unwrap();
    let doomed = own_gpu();
    let mut viewer = viewer_in(folder.path(), &doomed, Some("block"));
    draw_row(&mut viewer, 4);
    lose(&doomed);
    assert!(format!("{:#}", viewer.shut_down().unwrap_err()).contains("cannot keep all of the unsaved drawing"));
    assert_eq!(recovered(folder.path())[0].population(), 5);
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
