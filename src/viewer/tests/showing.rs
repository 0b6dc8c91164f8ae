//! The opening, ambient mode, presets and soups.

use std::collections::HashSet;

use super::*;
use crate::life::{SoupShape, presets};
use crate::viewer::shots::PROGRAMME;

fn small_viewer() -> Viewer {
    Viewer::new(Host::without_window(&gpu(), [320.0, 200.0])).unwrap()
}

/// With the world all but still.
fn pass(viewer: &mut Viewer, seconds: f64) {
    viewer.player.pace.speed = crate::view::Speed::Rate(0.01);
    viewer.tick(seconds);
    viewer.settle();
}

#[test]
fn a_first_launch_pulls_back_from_cells_to_islands_unless_the_user_takes_over() {
    for takes_over in [false, true] {
        let mut viewer = small_viewer();
        viewer.open_showcase(false);
        viewer.settle();
        assert!(viewer.recipe().soup.unwrap().0.form.shape == SoupShape::Islands && !viewer.shows_overlay());
        let in_view = viewer.player.navigator.camera.visible(viewer.player.navigator.screen);
        assert!(in_view.height < 80 && cells_in(&mut viewer, Some(in_view)).population() > 100);

        pass(&mut viewer, 5.0);
        let half_way = viewer.player.navigator.camera;
        if takes_over {
            viewer.apply(Panel::Commands);
        }
        pass(&mut viewer, 5.5);
        let in_view = viewer.player.navigator.camera.visible(viewer.player.navigator.screen);
        assert!(viewer.shows_overlay() && viewer.picture().presence == 1.0 && viewer.overlay.key_hint > 0.0);
        assert_eq!(viewer.player.navigator.camera == half_way, takes_over);
        assert_eq!(10 * in_view.area() > 9 * viewer.status().extent.area(), !takes_over);
    }
}

#[test]
fn ambient_mode_takes_every_shot_and_cuts_only_in_the_dark() {
    let mut viewer = small_viewer();
    act(&mut viewer, WorldAction::Open(Source::Catalogue("block".into())));
    act(&mut viewer, Switch::Ambient);
    let mut rules = HashSet::new();
    let mut cuts = 0;
    while cuts < PROGRAMME.len() {
        let world = viewer.document().world_id;
        pass(&mut viewer, 8.0);
        assert!(viewer.document().world_id == world || viewer.picture().presence == 0.0);
        cuts += usize::from(viewer.document().world_id != world);
        rules.insert(viewer.setup().rule);
    }
    assert!(rules.len() >= 7 && viewer.notices.shown.is_empty() && !viewer.shows_overlay());
    act(&mut viewer, Action::Escape);
    assert!(viewer.shows_overlay() && viewer.picture().presence == 1.0);
}

#[test]
fn ambient_mode_leaves_a_paused_world_alone() {
    let mut viewer = viewer_on(&gpu(), Some("glider"));
    viewer.apply(Action::Toggle(Switch::Ambient));
    viewer.apply(TimeAction::ToggleRun);
    for _ in 0..300 {
        viewer.tick(0.2);
    }
    assert!(viewer.recipe().entry().is_some() && viewer.picture().presence == 1.0);
}

#[test]
fn a_preset_that_grows_starts_from_its_seed() {
    let mut viewer = viewer_on(&gpu(), None);
    for preset in presets::all().filter(|preset| preset.seed.is_some()) {
        act(&mut viewer, WorldAction::ShowPreset(preset.name));
        let seed = cells(&mut viewer).population();
        act(&mut viewer, TimeAction::GoTo(30));
        assert!(seed < 20 && cells(&mut viewer).population() > 4 * seed, "{}", preset.name);
    }
}

#[test]
fn a_fill_obeys_the_density_slider() {
    let mut viewer = viewer_on(&gpu(), None);
    act(&mut viewer, EditAction::SelectAll);
    act(&mut viewer, WorldAction::SetDensity(Density::from_share(0.1)));
    act(&mut viewer, EditAction::FillWithSoup);
    assert!((1300..1900).contains(&cells(&mut viewer).population()));
}

#[test]
fn no_run_of_zooms_and_resizes_upsets_the_device() {
    let gpu = own_gpu();
    let mut viewer = viewer_on(&gpu, None);
    act(
        &mut viewer,
        WorldAction::NewSoup {
            size: Size::square(1500).into(),
            density: Density::HALF,
            form: Form::default(),
            seed: Some(1),
        },
    );
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..60 {
        viewer.resize([random.u32(1..900), random.u32(1..700)].map(f64::from));
        viewer
            .player
            .navigator
            .jump(crate::view::Camera::new([random.f64() * 3000.0; 2], (12.0 * random.f64() - 7.0).exp2()));
        act(&mut viewer, TimeAction::StepForward);
        assert_eq!(gpu.check(), Ok(()));
    }
}

#[test]
fn a_still_of_phutball_shows_the_computers_move_finished() {
    let talk = std::sync::Arc::new(crate::talk::deck::open_whole(None).unwrap());
    let games = (0..talk.scenes.len()).filter(|scene| talk.scenes[*scene].game.is_some());
    let viewers = games.map(|scene| {
        let place = crate::talk::deck::Place { scene, step: 0 };
        let still = crate::talk::StillMaker::new(&gpu(), &talk, 0).prepare(place, &Default::default()).unwrap();
        Viewer::of_still(&gpu(), still, Size::new(320, 200), &Default::default()).unwrap()
    });
    let states: Vec<_> =
        viewers.map(|viewer| (viewer.game().game.ending().is_some(), viewer.game().is_animated())).collect();
    assert_eq!(states, [(false, false), (true, false)]);
}
