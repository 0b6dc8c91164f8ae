//! Refusals, cancellations and lost devices leave the world as it was, and finish the work that was under way.

use super::*;
use crate::document::{Change, LiveWorld};
use crate::life::Soup;

#[test]
fn a_turn_that_does_not_fit_changes_nothing() {
    let mut viewer = viewer_on(&gpu(), None);
    act(
        &mut viewer,
        WorldAction::NewSoup {
            size: Size::new(200, 100).into(),
            density: Density::HALF,
            form: Form::default(),
            seed: Some(1),
        },
    );
    act(&mut viewer, EditAction::SelectAll);
    let (before, selection) = (state(&mut viewer), viewer.editor.selection);
    act(&mut viewer, EditAction::Turn(Orientation::CLOCKWISE));
    assert!(last_notice(&viewer).contains("does not fit"));
    assert!(state(&mut viewer) == before && viewer.editor.selection == selection && !viewer.document().is_edited);
}

#[test]
fn a_change_that_fails_half_way_is_taken_back() {
    // Two planes of this are too wide for one texture, which shows only after the edges have changed.
    let size = Size::new(20 * gpu().max_texture_side(), 8);
    let mut viewer = viewer_on(&gpu(), None);
    act(
        &mut viewer,
        WorldAction::NewSoup { size: size.into(), density: Density::HALF, form: Form::default(), seed: Some(1) },
    );
    let before = state(&mut viewer);
    act(&mut viewer, WorldAction::SetRule(format!("/2/3:P{},{}", size.width, size.height)));
    assert!(last_notice(&viewer).contains("does not fit"), "{}", last_notice(&viewer));
    assert!(state(&mut viewer) == before);
}

#[test]
fn a_cancelled_seek_or_undo_leaves_nothing_behind() {
    let doomed = own_gpu();
    let mut viewer = viewer_on(&doomed, None);
    let soup = state(&mut viewer);
    act(&mut viewer, WorldAction::Open(Source::Catalogue("acorn".into())));
    act(&mut viewer, TimeAction::GoTo(90));
    let acorn = state(&mut viewer);

    // With no device, a replay waits for as long as the test likes.
    lose(&doomed);
    viewer.apply(TimeAction::GoTo(7));
    viewer.apply(WorldAction::Cancel);
    tick_until(&mut viewer, |viewer| viewer.document().busy.is_some());
    replace_device(&mut viewer);
    viewer.settle();
    assert!(state(&mut viewer) == acorn);

    for action in [Action::from(TimeAction::GoTo(7)), WorldAction::Undo.into()] {
        let gate = slow::hold_up(&mut viewer);
        viewer.apply(action);
        viewer.apply(TimeAction::StepBack);
        viewer.apply(WorldAction::Cancel);
        drop(gate);
        viewer.settle();
        assert!(state(&mut viewer) == acorn && !viewer.document().can_redo);
        assert_eq!(viewer.document().intended_generation, 90);
    }
    act(&mut viewer, WorldAction::Undo);
    assert!(state(&mut viewer) == soup);
}

#[test]
fn a_long_seek_shows_its_target_and_progress_and_can_be_cancelled() {
    let mut viewer = viewer_on(&gpu(), None);
    act(&mut viewer, WorldAction::SetRule("Seeds".into()));
    viewer.apply(TimeAction::GoTo(5_000_000_000));
    tick_until(&mut viewer, |viewer| viewer.document().busy.as_ref().is_some_and(|busy| busy.progress.share() > 0.0));
    let busy = viewer.document().busy.clone().unwrap();
    assert!(busy.label.contains("5,000,000,000") && busy.can_cancel);
    act(&mut viewer, WorldAction::Cancel);
    assert!(!viewer.is_moving() && viewer.document().intended_generation == generation(&viewer));
}

#[test]
fn a_destroyed_device_loses_nothing() {
    let doomed = own_gpu();
    let mut viewer = viewer_on(&doomed, None);
    act(&mut viewer, TimeAction::GoTo(300));
    draw(&mut viewer, Point::new(-70, 0), Point::new(70, 0));
    act(&mut viewer, TimeAction::GoTo(500));
    let before = state(&mut viewer);
    lose(&doomed);
    replace_device(&mut viewer);
    viewer.settle();
    assert!(state(&mut viewer) == before && last_notice(&viewer).contains("The GPU was reset"));
}

#[test]
fn a_save_and_a_census_outlive_their_device() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("kept.rle");
    let doomed = own_gpu();
    let mut viewer = viewer_on(&doomed, Some("r-pentomino"));
    act(&mut viewer, TimeAction::GoTo(1200));
    let before = cells(&mut viewer);
    lose(&doomed);
    viewer.apply(save_as(&path));
    viewer.apply(Action::TakeCensus);
    tick_until(&mut viewer, |viewer| viewer.document().busy.is_some());
    assert!(!path.exists());
    replace_device(&mut viewer);
    viewer.settle();
    assert!(cells_of_file(&path) == before);
    assert_eq!(viewer.inspector.census.as_ref().unwrap().1.total(), 25);
}

#[test]
fn a_load_and_a_seek_outlive_their_device() {
    let mut viewer = viewer_on(&own_gpu(), None);
    let start = cells(&mut viewer);
    let area = viewer.status().extent;
    for target in [300, 120] {
        viewer.apply(TimeAction::GoTo(target));
        lose(&viewer.gpu());
        replace_device(&mut viewer);
        viewer.settle();
        assert!(cells(&mut viewer) == reference::run(&start, &Rule::life(), Edges::Wrap, area, target));
    }
    viewer.apply(WorldAction::Open(Source::Catalogue("glider".into())));
    lose(&viewer.gpu());
    replace_device(&mut viewer);
    viewer.settle();
    assert_eq!(cells(&mut viewer).population(), 5);
}

#[test]
fn each_failure_is_called_by_its_own_name() {
    let mut viewer = viewer_on(&gpu(), None);
    let full = Fault::from(wgpu::Error::OutOfMemory { source: Box::new(std::fmt::Error) });
    viewer.recover(&gpu(), &full);
    assert!(last_notice(&viewer).starts_with("The GPU ran out of memory"));

    let misused = own_gpu();
    misused.texture("nothing", [0, 0], wgpu::TextureFormat::R8Unorm, wgpu::TextureUsages::COPY_DST);
    assert!(matches!(misused.check(), Err(Fault::Refused(_))));

    let LiveWorld { world, timeline, .. } = LiveWorld::blank(&gpu()).unwrap();
    let world = slow::Hooked::around(world, || panic!("a slip"));
    viewer.player.simulation.send(Command::Stage {
        live: Box::new(LiveWorld::new(world, timeline)),
        can_be_undone: false,
        keeper: None,
    });
    viewer.settle();
    viewer
        .player
        .simulation
        .send(Command::Change(Change::Fill(Rect::new(0, 0, 2, 2), Soup::even(Density::from_share(1.0), 0))));
    act(&mut viewer, TimeAction::StepForward);
    assert!(last_notice(&viewer).contains("a bug of its own: a slip"));
    assert_eq!((generation(&viewer), cells(&mut viewer).population()), (1, 4));
}

#[test]
fn work_that_keeps_failing_its_device_is_given_up() {
    let devices = crate::gpu::Devices::new(&own_gpu(), std::sync::Arc::new(|| ()));
    let outcome = devices.retrying(&Progress::default(), |gpu| -> anyhow::Result<()> {
        devices.replace(&own_gpu());
        Err(gpu.report(Fault::OutOfMemory).into())
    });
    assert_eq!(outcome.unwrap_err().to_string(), "gave up after 3 tries: the GPU ran out of memory");
}

#[test]
fn what_was_meant_for_one_world_is_not_done_to_another() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("never.rle");
    let mut viewer = Viewer::new(Host::without_window(&gpu(), [640.0, 400.0])).unwrap();
    viewer.player.pace.is_running = false;
    let gate = slow::hold_up(&mut viewer);
    viewer.apply(WorldAction::Open(Source::Catalogue("block".into())));
    viewer.apply(save_as(&path));
    drop(gate);
    viewer.settle();
    assert!(!path.exists() && last_notice(&viewer).contains("wait until the world has opened"));

    act(&mut viewer, EditAction::SelectAll);
    viewer.apply(WorldAction::Open(Source::Catalogue("glider".into())));
    let seen = viewer.player.simulation.frame.clone();
    viewer.player.simulation.wait_until_settled();
    let latest = std::mem::replace(&mut viewer.player.simulation.frame, seen);
    viewer.apply(EditAction::Clear);
    viewer.player.simulation.frame = latest;
    viewer.settle();
    assert_eq!(cells(&mut viewer).population(), 5);
}

#[test]
fn a_stroke_is_not_undone_on_the_cells_of_a_scene() {
    let mut viewer = viewer_on(&gpu(), Some("block"));
    let block = cells(&mut viewer);
    draw(&mut viewer, Point::new(4, 4), Point::new(6, 4));
    viewer.player.simulation.send(Command::Stage {
        live: Box::new(LiveWorld::blank(&gpu()).unwrap()),
        can_be_undone: false,
        keeper: None,
    });
    act(&mut viewer, WorldAction::Undo);
    assert!(cells(&mut viewer) == block);
}
