//! Lists of actions replayed without a window.

use super::*;
use crate::gpu::PendingSnapshot;
use crate::gpu::tests::{gpu, own_gpu};
use crate::life::{Cells, Density, Edges, Orientation, Point, Rect, Rule, Size, Soup, reference};
use crate::pattern::Source;

pub fn viewer_on(gpu: &Gpu, source: Option<&str>) -> Viewer {
    let mut viewer = Viewer::new(gpu, Settings::default(), [1280.0, 800.0]).unwrap();
    let size = source.is_none().then_some(Size::new(160, 100));
    let options = WorldOptions {
        source: source.map(|id| Source::Catalogue(id.into())),
        size,
        seed: Some(1),
        ..Default::default()
    };
    viewer.pace.is_running = false;
    viewer.start(options, None, Viewpoint::default());
    settle(&mut viewer);
    viewer
}

/// Ticks, with no time passing, until nothing is on its way.
pub fn settle(viewer: &mut Viewer) {
    loop {
        viewer.finish_tasks();
        viewer.tick(0.0).unwrap();
        if viewer.tasks.is_empty()
            && viewer.pace.destination.is_none()
            && viewer.stage.as_ref().is_none_or(|stage| !stage.is_entering())
        {
            return;
        }
    }
}

fn act(viewer: &mut Viewer, action: impl Into<Action>) {
    viewer.apply(action);
    settle(viewer);
}

fn cells(viewer: &Viewer) -> Cells {
    viewer.world().read_all().unwrap()
}

fn drag(viewer: &mut Viewer, from: Point, to: Point) {
    let [from, to] = [from, to].map(|cell| {
        viewer.navigator.camera.pixel_of([cell.x as f64 + 0.5, cell.y as f64 + 0.5], viewer.navigator.screen)
    });
    for action in [EditAction::Press { pixel: from, erases: false }, EditAction::DragTo(to), EditAction::Release] {
        act(viewer, action);
    }
}

#[test]
fn speed_is_in_generations_a_second_whatever_the_frame_rate() {
    for (rate, frames_a_second) in [(0.5, 60), (30.0, 144), (30.0, 24), (120.0, 60)] {
        let mut viewer = viewer_on(&gpu(), Some("blinker"));
        viewer.world().warm_up(1);
        viewer.apply(TimeAction::SetSpeed(Speed::Rate(rate)));
        viewer.apply(TimeAction::ToggleRun);
        for _ in 0..4 * frames_a_second {
            viewer.tick(1.0 / f64::from(frames_a_second)).unwrap();
        }
        assert!(
            (viewer.world().generation() as f64 - 4.0 * rate).abs() <= 1.0 + rate / 10.0,
            "{rate} at {frames_a_second}"
        );
    }
}

#[test]
fn at_max_a_blinker_keeps_blinking_and_paused_nothing_is_due() {
    let mut viewer = viewer_on(&gpu(), Some("blinker"));
    viewer.apply(TimeAction::SetSpeed(Speed::Max));
    viewer.apply(TimeAction::ToggleRun);
    let parities: Vec<u64> =
        (0..30).map(|_| viewer.tick(0.02).map(|()| viewer.world().generation() % 2).unwrap()).collect();
    assert!(parities.windows(2).filter(|pair| pair[0] != pair[1]).count() >= 10, "{parities:?}");
    viewer.apply(TimeAction::ToggleRun);
    for _ in 0..3 {
        viewer.world().gpu().wait().unwrap();
        viewer.tick(0.02).unwrap();
    }
    assert_eq!(viewer.next_tick(), None);
}

#[test]
fn going_back_gives_the_cells_of_a_fresh_run_with_its_edits() {
    let mut viewer = viewer_on(&gpu(), None);
    let (area, start) = (viewer.world().setup().area, cells(&viewer));
    act(&mut viewer, TimeAction::GoTo(40));
    act(&mut viewer, EditAction::SetTool(Tool::Erase));
    drag(&mut viewer, Point::new(-50, 3), Point::new(50, 3));
    act(&mut viewer, WorldAction::SetRule("HighLife".into()));
    act(&mut viewer, TimeAction::GoTo(20_000));
    assert!(viewer.simulation.timeline.end == 20_000);

    let at_40 = reference::run(&start, &Rule::life(), Edges::Wrap, area, 40);
    let edited: Cells = at_40.iter().filter(|(cell, _)| !Rect::new(-50, 3, 101, 1).contains(*cell)).collect();
    for generation in [700_u64, 699, 41, 40, 39, 0, 90] {
        act(&mut viewer, TimeAction::GoTo(generation));
        let expected = match generation.checked_sub(40) {
            Some(more) => reference::run(&edited, &"HighLife".parse().unwrap(), Edges::Wrap, area, more),
            None => reference::run(&start, &Rule::life(), Edges::Wrap, area, generation),
        };
        assert!(viewer.world().generation() == generation && cells(&viewer) == expected, "generation {generation}");
    }
    act(&mut viewer, TimeAction::Restart);
    assert!(cells(&viewer) == start && viewer.world().setup().rule.to_string() == "B36/S23");
}

#[test]
fn undo_and_redo_cover_edits_loads_soups_and_rules() {
    let mut viewer = viewer_on(&gpu(), None);
    let state = |viewer: &Viewer| (cells(viewer), viewer.world().setup().rule, viewer.world().generation());
    let steps: [&dyn Fn(&mut Viewer); 7] = [
        &|viewer| {
            act(viewer, EditAction::SetTool(Tool::Draw));
            drag(viewer, Point::new(-30, -20), Point::new(40, 33));
        },
        &|viewer| {
            act(viewer, EditAction::SetTool(Tool::Select));
            drag(viewer, Point::new(-9, -9), Point::new(20, 5));
            act(viewer, EditAction::Turn(Orientation::CLOCKWISE));
        },
        &|viewer| act(viewer, EditAction::FillWithSoup),
        &|viewer| act(viewer, EditAction::Cut),
        &|viewer| act(viewer, WorldAction::SetRule("Star Wars".into())),
        &|viewer| act(viewer, WorldAction::Reseed),
        &|viewer| act(viewer, WorldAction::Open(Source::Catalogue("acorn".into()))),
    ];
    let mut states = vec![state(&viewer)];
    for step in steps {
        step(&mut viewer);
        assert!(state(&viewer) != states[states.len() - 1]);
        states.push(state(&viewer));
    }
    for (action, index) in
        (0..7).rev().map(|index| (WorldAction::Undo, index)).chain((1..8).map(|index| (WorldAction::Redo, index)))
    {
        act(&mut viewer, action.clone());
        assert!(state(&viewer) == states[index], "{action:?} to {index}");
    }
}

#[test]
fn undo_keeps_every_stroke_on_a_large_world() {
    let mut viewer = viewer_on(&gpu(), None);
    act(&mut viewer, WorldAction::NewSoup { size: Size::square(8192), density: Density::HALF, seed: Some(1) });
    let checkpoint = PendingSnapshot::start(viewer.world(), u64::MAX).unwrap().finish(viewer.world().gpu()).unwrap();
    viewer.simulation.timeline.add_checkpoint(0, checkpoint);
    let area = Rect::new(0, 0, 20, 40);
    let before = viewer.world().read(area).unwrap();
    for y in 0..40 {
        viewer.make_edit(timeline::Edit::Fill(Rect::new(0, y, 20, 1), Soup::EMPTY), false).unwrap();
    }
    assert_eq!(viewer.world().read(area).unwrap().population(), 0);
    assert_eq!(viewer.undo.steps_with_checkpoints(), 40);
    (0..40).for_each(|_| act(&mut viewer, WorldAction::Undo));
    assert!(viewer.world().read(area).unwrap() == before);

    viewer.editor.selection = Some(viewer.world().setup().area);
    act(&mut viewer, EditAction::Cut);
    assert!(viewer.notices.last().unwrap().text.contains("too many to cut"));
    assert!(viewer.world().read(area).unwrap() == before);
}

#[test]
fn far_undo_steps_shed_their_checkpoints_and_still_return() {
    let mut viewer = viewer_on(&gpu(), None);
    let mut worlds = Vec::new();
    for _ in 0..undo::MOST_CHECKPOINTS + 3 {
        // Going back leaves a checkpoint.
        act(&mut viewer, TimeAction::GoTo(49));
        act(&mut viewer, TimeAction::StepBack);
        worlds.push(cells(&viewer));
        act(&mut viewer, WorldAction::Reseed);
    }
    assert_eq!(viewer.undo.steps_with_checkpoints(), undo::MOST_CHECKPOINTS);
    for world in worlds.iter().rev() {
        act(&mut viewer, WorldAction::Undo);
        assert!(cells(&viewer) == *world && viewer.undo.steps_with_checkpoints() <= undo::MOST_CHECKPOINTS);
    }
}

#[test]
fn bad_input_gives_its_cause_and_leaves_the_world() {
    let mut viewer = viewer_on(&gpu(), None);
    let (before, density) = (cells(&viewer), Density::HALF);
    for (action, cause) in [
        (Action::from(WorldAction::SetRule("B9".into())), "maximum of 8"),
        (WorldAction::Open(Source::File("no/such.rle".into())).into(), "no/such.rle"),
        (EditAction::Paste("x = 1, y = 1\n?".into()).into(), "the clipboard, line 2"),
        (
            WorldAction::NewSoup { size: Size::square(4_000_000), density, seed: None }.into(),
            "the largest square that does is",
        ),
    ] {
        act(&mut viewer, action);
        assert!(viewer.notices.last().unwrap().text.contains(cause) && cells(&viewer) == before, "{cause}");
    }
}

#[test]
fn a_destroyed_device_loses_nothing() {
    let doomed = own_gpu();
    let mut viewer = viewer_on(&doomed, None);
    act(&mut viewer, TimeAction::GoTo(300));
    act(&mut viewer, EditAction::SetTool(Tool::Draw));
    drag(&mut viewer, Point::new(-70, 0), Point::new(70, 0));
    act(&mut viewer, TimeAction::GoTo(500));
    let before = cells(&viewer);
    doomed.device.destroy();
    assert!(doomed.wait().is_err() && viewer.tick(0.1).is_err());
    viewer.recover(&own_gpu()).unwrap();
    settle(&mut viewer);
    assert!(cells(&viewer) == before && viewer.world().generation() == 500 && viewer.notices[0].text.contains("reset"));
}

#[test]
fn unsaved_drawing_is_offered_next_time() {
    let folder = tempfile::tempdir().unwrap();
    let mut viewer = viewer_on(&gpu(), Some("block"));
    act(&mut viewer, EditAction::SetTool(Tool::Draw));
    drag(&mut viewer, Point::new(4, 4), Point::new(5, 5));
    let drawn = cells(&viewer);
    act(&mut viewer, TimeAction::GoTo(10));
    act(&mut viewer, WorldAction::Reseed);
    viewer.shut_down(Some(folder.path())).unwrap();
    let mut next = Viewer::new(&gpu(), viewer.settings.clone(), [800.0, 600.0]).unwrap();
    act(&mut next, FileAction::Recovered { opens: true });
    assert!(drawn.population() == 6 && cells(&next) == drawn);
}

#[test]
fn the_explainer_marks_and_then_applies() {
    let mut viewer = viewer_on(&gpu(), Some("blinker"));
    act(&mut viewer, Switch::Explainer);
    for expected in [(true, 0), (false, 1), (true, 1)] {
        act(&mut viewer, TimeAction::StepForward);
        assert_eq!((viewer.explainer.is_marked, viewer.world().generation()), expected);
    }
    assert_eq!(viewer.explainer.verdicts.as_ref().unwrap().len(), 15);
}

#[test]
fn follow_keeps_a_fast_spaceship_in_view_and_ambient_reseeds() {
    let mut viewer = viewer_on(&gpu(), Some("lwss"));
    act(&mut viewer, TimeAction::GoTo(3000));
    viewer.simulation.world.summary_now().unwrap();
    viewer.tick(0.02).unwrap();
    assert!(viewer.navigator.camera.visible(viewer.navigator.screen).encloses(cells(&viewer).bounds().unwrap()));

    let mut viewer = viewer_on(&gpu(), Some("block"));
    viewer.apply(Switch::Ambient);
    (0..14).for_each(|_| viewer.tick(1.0).unwrap());
    settle(&mut viewer);
    assert!(viewer.recipe().soup.is_some() && !viewer.shows_overlay());
}

#[test]
fn a_deck_built_in_the_app_keeps_comments_reloads_and_survives_a_broken_edit() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("talk.toml");
    std::fs::write(&path, "# My own note\nversion = 1\n\n[[scene]]\ntitle = 'One' # first\npattern = 'glider'\n")
        .unwrap();
    let mut viewer = viewer_on(&gpu(), None);
    act(&mut viewer, TimeAction::GoTo(25));
    let mut views = Vec::new();
    for _ in 0..2 {
        act(&mut viewer, FileAction::Chosen(Purpose::AddScene, path.clone()));
        views.push(cells(&viewer));
        act(&mut viewer, EditAction::SetTool(Tool::Erase));
        drag(&mut viewer, Point::new(-60, 0), Point::new(60, 9));
    }
    let text = std::fs::read_to_string(&path).unwrap();
    assert!(text.starts_with("# My own note") && text.contains("# first"));

    act(&mut viewer, FileAction::Chosen(Purpose::PresentDeck, path.clone()));
    for (action, view) in [(StageAction::Next, 0), (StageAction::Next, 1), (StageAction::Previous, 0)] {
        act(&mut viewer, action);
        assert!(cells(&viewer) == views[view] && viewer.navigator.camera.zoom == 8.0 && viewer.flash_safety);
        act(&mut viewer, TimeAction::StepForward);
    }
    for (seconds, text, title) in [(10, text.replace("'One'", "'Uno'"), "Uno"), (20, "[[scene".into(), "Uno")] {
        std::fs::write(&path, text).unwrap();
        let later = std::time::SystemTime::now() + std::time::Duration::from_secs(seconds);
        std::fs::File::options().write(true).open(&path).unwrap().set_modified(later).unwrap();
        viewer.tick(1.0).unwrap();
        assert_eq!(viewer.stage.as_ref().unwrap().deck.scenes[0].title, title);
    }
    assert!(viewer.notices.last().unwrap().text.contains("not valid TOML"));
}

#[test]
fn a_hexagonal_ring_is_unchanged_by_turns_and_flips() {
    let mut viewer = viewer_on(&gpu(), None);
    act(&mut viewer, EditAction::Paste("x = 3, y = 3, rule = B2/S34H\n2o$obo$b2o!".into()));
    let ring = cells(&viewer).normalised();
    act(&mut viewer, EditAction::SelectAll);
    for turn in [Orientation::CLOCKWISE, Orientation::FLIP_ACROSS, Orientation::FLIP_DOWN] {
        act(&mut viewer, EditAction::Turn(turn));
        assert!(cells(&viewer).normalised() == ring && viewer.notices.is_empty());
    }
}
