//! Moving, pasting, advancing and drawing by hand.

use super::*;
use crate::document::PasteMode;
use crate::life::Symmetry;
use crate::pattern::About;

fn empty_viewer(edges: Edges) -> Viewer {
    let mut viewer = viewer_on(&gpu(), None);
    act(
        &mut viewer,
        WorldAction::NewSoup {
            size: Size::new(40, 30).into(),
            density: Density::EMPTY,
            form: Form::default(),
            seed: None,
        },
    );
    act(&mut viewer, WorldAction::SetEdges(edges));
    viewer
}

fn points(points: &[(i64, i64)]) -> Cells {
    points.iter().map(|(x, y)| Point::new(*x, *y)).collect()
}

fn click(viewer: &mut Viewer, x: i64, y: i64) {
    drag(viewer, Point::new(x, y), Point::new(x, y));
}

#[test]
fn a_selection_passes_over_cells_and_round_the_torus_and_undo_brings_it_back() {
    let mut viewer = empty_viewer(Edges::Wrap);
    draw(&mut viewer, Point::new(0, 0), Point::new(1, 0));
    draw(&mut viewer, Point::new(5, 0), Point::new(5, 1));
    let before = cells(&mut viewer);
    act(&mut viewer, EditAction::SetTool(Tool::Select));
    drag(&mut viewer, Point::new(-1, -1), Point::new(2, 1));
    let selection = viewer.editor.selection.unwrap();
    (0..40).for_each(|_| viewer.apply(Action::Arrow(Point::new(1, 0))));
    viewer.settle();
    assert!(cells(&mut viewer) == before);
    act(&mut viewer, WorldAction::Undo);
    assert!(cells(&mut viewer) == before && viewer.editor.selection == Some(selection));

    drag(&mut viewer, Point::new(0, 0), Point::new(-7, 4));
    assert!(cells(&mut viewer) == points(&[(-7, 4), (-6, 4), (5, 0), (5, 1)]));
    act(&mut viewer, WorldAction::Undo);
    assert_eq!(viewer.editor.selection, Some(selection));
    act(&mut viewer, WorldAction::Redo);
    assert_eq!(viewer.editor.selection, Some(selection.moved(Point::new(-7, 4))));
}

#[test]
fn what_a_selection_covers_comes_back_after_a_turn_and_a_change_of_mode() {
    let mut viewer = empty_viewer(Edges::Wrap);
    draw(&mut viewer, Point::new(-1, 0), Point::new(1, 0));
    click(&mut viewer, 6, 1);
    act(&mut viewer, EditAction::SetTool(Tool::Select));
    drag(&mut viewer, Point::new(-1, -1), Point::new(1, 1));
    act(&mut viewer, EditAction::SetPasteMode(PasteMode::Copy));
    drag(&mut viewer, Point::new(0, 0), Point::new(5, 0));
    act(&mut viewer, EditAction::Turn(Orientation::CLOCKWISE));
    assert_eq!(cells(&mut viewer).population(), 3);
    act(&mut viewer, EditAction::SetPasteMode(PasteMode::Or));
    assert_eq!(cells(&mut viewer).population(), 4);
    act(&mut viewer, Action::Arrow(Point::new(-10, 0)));
    assert!(cells(&mut viewer) == points(&[(-5, -1), (-5, 0), (-5, 1), (6, 1)]));
}

#[test]
fn a_wall_stops_a_selection() {
    let mut viewer = empty_viewer(Edges::Dead);
    draw(&mut viewer, Point::new(18, 0), Point::new(19, 0));
    act(&mut viewer, EditAction::SetTool(Tool::Select));
    drag(&mut viewer, Point::new(18, 0), Point::new(19, 1));
    act(&mut viewer, Action::Arrow(Point::new(1, 0)));
    assert!(last_notice(&viewer).contains("wall") && cells(&mut viewer) == points(&[(18, 0), (19, 0)]));
}

#[test]
fn each_way_of_pasting_treats_the_cells_under_it_differently() {
    for (mode, expected) in
        [(PasteMode::Or, &[-1, 0, 1, 2][..]), (PasteMode::Copy, &[-1, 1, 2]), (PasteMode::Xor, &[-1, 0, 2])]
    {
        let mut viewer = empty_viewer(Edges::Wrap);
        draw(&mut viewer, Point::new(0, 0), Point::new(2, 0));
        act(&mut viewer, EditAction::Paste("obo!".into()));
        act(&mut viewer, EditAction::SetPasteMode(mode));
        click(&mut viewer, 0, 0);
        assert!(cells(&mut viewer) == expected.iter().map(|x| Point::new(*x, 0)).collect(), "{mode:?}");
    }
}

#[test]
fn a_stamp_or_a_selection_advances_while_the_rest_waits() {
    let mut viewer = empty_viewer(Edges::Wrap);
    act(&mut viewer, EditAction::SetTool(Tool::Draw));
    act(&mut viewer, EditAction::Paste("3o!".into()));
    click(&mut viewer, 0, 0);
    act(&mut viewer, EditAction::Advance);
    act(&mut viewer, Action::Arrow(Point::new(10, 0)));
    click(&mut viewer, 0, 0);
    act(&mut viewer, EditAction::SetTool(Tool::Select));
    drag(&mut viewer, Point::new(-1, 0), Point::new(1, 0));
    act(&mut viewer, EditAction::Advance);
    assert!(cells(&mut viewer) == points(&[(0, -1), (0, 0), (0, 1), (10, -1), (10, 0), (10, 1)]));
    assert_eq!((viewer.editor.selection, generation(&viewer)), (Some(Rect::new(-1, -1, 3, 3)), 0));
}

#[test]
fn a_line_is_straight_and_mirrored() {
    let mut viewer = empty_viewer(Edges::Wrap);
    act(&mut viewer, EditAction::SetTool(Tool::Line));
    act(&mut viewer, EditAction::SetSymmetry(Symmetry::D4));
    drag(&mut viewer, Point::new(2, 5), Point::new(14, 6));
    let is_drawn = |cell: &Point| (2..=14).contains(&cell.x.abs()) && cell.y.abs() == 5;
    assert!(cells(&mut viewer) == viewer.status().extent.points().filter(is_drawn).collect());
}

#[test]
fn an_edited_pattern_credits_the_original_and_takes_a_new_name() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.rle");
    let saved = |viewer: &mut Viewer| {
        act(viewer, save_as(&path));
        Source::File(path.clone()).read(&ReadOptions::default()).unwrap().about
    };
    let mut viewer = viewer_on(&gpu(), Some("acorn"));
    let original = saved(&mut viewer);
    draw(&mut viewer, Point::new(9, 9), Point::new(9, 9));
    let edited = saved(&mut viewer);
    assert_eq!((edited.name.as_deref(), &edited.author), (Some("Acorn (edited)"), &None));
    assert_eq!(edited.comments[0], format!("Edited from Acorn ({}).", original.author.as_ref().unwrap()));
    act(&mut viewer, WorldAction::Undo);
    assert_eq!(saved(&mut viewer), original);
    act(&mut viewer, WorldAction::Redo);
    let own = About { name: Some("Oak".into()), author: Some("Me".into()), ..edited };
    act(&mut viewer, FileAction::Describe(own.clone()));
    assert!(saved(&mut viewer) == own && viewer.title().starts_with("Oak"));
}
