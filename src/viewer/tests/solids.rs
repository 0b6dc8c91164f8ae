//! The three-dimensional views and worlds.

use super::*;
use crate::life::{in_space, presets};
use crate::view::View;

#[test]
fn every_solid_preset_starts_alive_and_steps_back_exactly() {
    let mut viewer = viewer_with(Host::without_window(&gpu(), [96.0, 64.0]), None);
    let (_, solids) = presets::GROUPS.iter().find(|(group, _)| *group == presets::SOLID_GROUP).unwrap();
    assert!(solids.len() >= 8);
    for preset in *solids {
        act(&mut viewer, WorldAction::ShowPreset(preset.name));
        act(&mut viewer, TimeAction::GoTo(11));
        let before = cells(&mut viewer);
        act(&mut viewer, TimeAction::StepForward);
        assert!(cells(&mut viewer) != before && before.population() > 50, "{}", preset.name);
        act(&mut viewer, TimeAction::StepBack);
        assert!(cells(&mut viewer) == before && viewer.setup().rule == Rule::of_preset(preset), "{}", preset.name);
    }
}

#[test]
fn a_click_draws_in_the_layer_under_the_cutting_plane() {
    let mut viewer = viewer_with(Host::without_window(&gpu(), [160.0, 100.0]), Some("bays-4555-glider"));
    let before = cells(&mut viewer);
    act(&mut viewer, LookAction::Cut(0.25));
    act(&mut viewer, EditAction::SetTool(Tool::Draw));
    viewer.tick(5.0);
    let layer = viewer.player.navigator.shown_grid(viewer.setup()).unwrap();
    let pixel = viewer.player.navigator.pixel_of([layer.x as f64 + 6.5, layer.y as f64 + 4.5]);
    act(&mut viewer, EditAction::Press { pixel, erases: false });
    let drawn: Vec<_> = cells(&mut viewer).differing_from(&before).iter().map(|(cell, _)| in_space(cell)).collect();
    assert_eq!(drawn, [[6, 4, 2]]);
    act(&mut viewer, WorldAction::Undo);
    assert!(cells(&mut viewer) == before);
}

#[test]
fn leaving_the_cube_returns_to_the_flat_world_as_it_was() {
    let mut viewer = viewer_with(Host::without_window(&gpu(), [96.0, 64.0]), Some("acorn"));
    act(&mut viewer, TimeAction::GoTo(40));
    let before = state(&mut viewer);
    act(&mut viewer, WorldAction::ShowPreset("Bays 4555"));
    act(&mut viewer, WorldAction::ShowPreset("Bays 5766"));
    act(&mut viewer, Action::Show(View::Flat));
    assert!(state(&mut viewer) == before);
}

#[test]
fn only_a_torus_rolls_up() {
    let mut viewer = viewer_with(Host::without_window(&gpu(), [96.0, 64.0]), None);
    act(&mut viewer, Action::Show(View::Doughnut));
    assert_eq!(viewer.player.navigator.orbiter.view, View::Doughnut);
    act(&mut viewer, WorldAction::SetEdges(Edges::Dead));
    assert!(
        viewer.player.navigator.orbiter.view == View::Flat && last_notice(&viewer).contains("Back to the flat view")
    );
}
