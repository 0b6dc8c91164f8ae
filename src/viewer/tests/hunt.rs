//! Finding rare things, following them, and going back to their births.

use std::sync::Arc;

use super::*;
use crate::analysis::{Census, Sighting};
use crate::document::{Change, PasteMode};
use crate::engine::Setup;
use crate::life::{Soup, Topology};
use crate::pattern::catalogue::find;

fn soup(side: u32, seed: u64, generation: u64) -> Viewer {
    let mut viewer = viewer_with(Host::without_window(&gpu(), [320.0, 200.0]), None);
    let size = Size::square(side).into();
    act(&mut viewer, WorldAction::NewSoup { size, density: Density::HALF, form: Form::default(), seed: Some(seed) });
    act(&mut viewer, TimeAction::GoTo(generation));
    viewer
}

/// In a clearing.
fn plant(viewer: &mut Viewer, id: &str, at: Point) {
    viewer.player.simulation.send(Command::Change(Change::Fill(Size::square(100).centred().moved(at), Soup::EMPTY)));
    viewer
        .player
        .simulation
        .send(Command::Change(Change::Stamp(find(id).unwrap().pattern().cells.moved(at), PasteMode::Or)));
    viewer.settle();
}

fn pixel_at(viewer: &Viewer, cell: Point) -> Pixel {
    viewer.player.navigator.pixel_of([cell.x as f64 + 0.5, cell.y as f64 + 0.5])
}

fn pass_until(viewer: &mut Viewer, condition: impl Fn(&Viewer) -> bool) {
    let started = std::time::Instant::now();
    while !condition(viewer) {
        assert!(started.elapsed().as_secs() < 120, "gave up waiting");
        viewer.tick(0.2);
        viewer.settle();
    }
}

#[test]
fn objects_planted_in_ash_are_found_and_ranked() {
    let mut viewer = soup(4096, 1, 16_000);
    // On the seam, and on the borders of tiles.
    let planted = [
        ("gosper-glider-gun", Point::new(700, -900)),
        ("loafer", Point::new(2047, 2047)),
        ("figure-eight", Point::new(0, 1024)),
        ("pentadecathlon", Point::new(-1024, 5)),
        ("pulsar", Point::new(-2048, 300)),
    ];
    planted.into_iter().for_each(|(id, at)| plant(&mut viewer, id, at));
    act(&mut viewer, TimeAction::GoTo(16_007));
    act(&mut viewer, Switch::Hunt);
    tick_until(&mut viewer, |viewer| viewer.hunt.feed.sweeps > 0);

    let torus = viewer.status().extent;
    let ranks = planted.map(|(id, at)| {
        let name = if id == "gosper-glider-gun" { "Endless growth" } else { &find(id).unwrap().name };
        let is_there = |seen: &Sighting| {
            torus.wrap(seen.area_at(seen.generation).middle() - at).line_to(Point::default()).count() < 20
        };
        let is_it = |find: &Find| find.object().name == Some(name) && find.sightings.iter().any(is_there);
        viewer.hunt.feed.finds.iter().position(is_it).unwrap_or_else(|| panic!("{id} was not found"))
    });
    assert!(ranks[..2] == [0, 1] && ranks[2].max(ranks[3]) < ranks[4], "{ranks:?}");
    assert!(viewer.hunt.feed.finds.iter().all(|find| !matches!(find.object().name, Some("Block" | "Glider" | "Toad"))));

    // The loafer is about to meet the ash. A visit goes back to when it was seen.
    act(&mut viewer, Switch::Hunt);
    act(&mut viewer, TimeAction::GoTo(17_500));
    let code = viewer.hunt.feed.finds[1].object().apgcode.clone();
    act(&mut viewer, HuntAction::Visit(code));
    pass_until(&mut viewer, |viewer| generation(viewer) == 16_007 && !viewer.player.navigator.is_moving());
    let middle = viewer.player.navigator.cell_at([160.0, 100.0]);
    assert_eq!(cells_in(&mut viewer, Some(Size::square(20).centred().moved(middle))).normalised().population(), 20);
}

#[test]
fn a_birth_is_in_the_generation_that_a_plain_stepper_gives() {
    const END: u64 = 420;
    let area = Size::square(224).centred();
    let mut viewer = soup(224, 2, 0);
    let mut past = vec![cells(&mut viewer)];
    for generation in 0..END {
        past.push(reference::step(&past[generation as usize], &Rule::life(), Edges::Wrap, area, generation));
    }
    // Going back leaves checkpoints, so the search crosses from one to the next.
    [END + 9, 300, END + 1, END].into_iter().for_each(|generation| act(&mut viewer, TimeAction::GoTo(generation)));

    let census =
        Census::of_cells(&past[END as usize], Topology::Torus(area), &Rule::life(), &Progress::default()).unwrap();
    let objects: Vec<(&Arc<_>, _)> =
        census.tallies.iter().flat_map(|it| it.places.iter().take(3).map(|cells| (&it.object, cells))).collect();
    assert!(objects.len() > 15 && objects.iter().any(|(object, _)| object.apgcode == "xq4_153"));
    for (object, cells) in objects {
        // It runs alone for a whole number of periods more, and is moved back by as much.
        let alone = |generations: u64| {
            reference::run(&cells.iter().copied().collect(), &Rule::life(), Edges::Open, area, generations)
        };
        let phases: Vec<Cells> = (0..=object.period as u64).map(alone).collect();
        let shift = phases[object.period].bounds().unwrap().corner() - phases[0].bounds().unwrap().corner();
        let own = |generation: u64| {
            let elapsed = generation as i64 - END as i64;
            let laps = elapsed.div_euclid(object.period as i64);
            phases[elapsed.rem_euclid(object.period as i64) as usize].moved(Point::new(shift.x * laps, shift.y * laps))
        };
        let is_alive = |generation: u64, cell: Point| past[generation as usize].get(area.wrap(cell)) == 1;
        let whole_since =
            (0..=END).rev().take_while(|it| own(*it).iter().all(|(cell, _)| is_alive(*it, cell))).last().unwrap();
        let expected = (whole_since..=END).find(|it| {
            let own = own(*it);
            let mut near = own.iter().flat_map(|(cell, _)| Rect::spanning(cell, cell).grown(1).points());
            near.all(|cell| is_alive(*it, cell) == (own.get(cell) == 1))
        });
        let history = viewer.player.simulation.ask(Command::History).wait().unwrap();
        let born = history.birth_of(
            &Sighting::new(object, cells, &Setup { generation: END, ..*viewer.setup() }),
            &Progress::default(),
        );
        assert_eq!(born.ok(), expected, "{}", object.apgcode);
    }
}

#[test]
fn the_first_glider_of_the_r_pentomino_is_replayed_from_before_its_birth() {
    let mut viewer = viewer_with(Host::without_window(&gpu(), [320.0, 200.0]), Some("r-pentomino"));
    act(&mut viewer, TimeAction::GoTo(200));
    let speed = viewer.player.pace.speed;
    let census = Census::of_cells(&cells(&mut viewer), Topology::Plane, &Rule::life(), &Progress::default()).unwrap();
    let gliders = &census.tallies.iter().find(|tally| tally.object.apgcode == "xq4_153").unwrap().places;
    let mut births = Vec::new();
    for glider in gliders {
        act(&mut viewer, TimeAction::GoTo(200));
        let pixel = pixel_at(&viewer, glider[0]);
        act(&mut viewer, HuntAction::Pick(pixel));
        act(&mut viewer, HuntAction::WatchBirth);
        let born = viewer.hunt.marked.as_ref().unwrap().born.unwrap();
        assert_eq!(generation(&viewer), born - 40);
        pass_until(&mut viewer, |viewer| generation(viewer) == born + 12 && viewer.player.pace.speed == speed);
        assert!(!viewer.player.pace.is_running);
        births.push(born);
    }
    // Where Richard Guy first saw one.
    assert_eq!(births.into_iter().min(), Some(69));
}

#[test]
fn one_glider_is_followed_across_the_seam() {
    let mut viewer = viewer_with(Host::without_window(&gpu(), [320.0, 200.0]), None);
    act(
        &mut viewer,
        WorldAction::NewSoup {
            size: Size::square(120).into(),
            density: Density::EMPTY,
            form: Form::default(),
            seed: None,
        },
    );
    plant(&mut viewer, "glider", Point::new(40, 40));
    draw(&mut viewer, Point::new(-30, 20), Point::new(-28, 20));
    act(&mut viewer, Action::Escape);
    viewer.player.navigator.jump(crate::view::Camera::new([40.0; 2], 8.0));
    act(&mut viewer, LookAction::Point(Some([160.0, 100.0])));
    act(&mut viewer, Switch::Follow);
    act(&mut viewer, TimeAction::ToggleRun);
    pass_until(&mut viewer, |viewer| generation(viewer) > 200);
    let expected = 40.0 + generation(&viewer) as f64 / 4.0;
    assert!(viewer.player.navigator.camera.centre.iter().all(|at| (at - expected).abs() < 5.0));
    act(&mut viewer, HuntAction::CopyCode);
    assert!(viewer.requests.contains(&Request::Copy("xq4_153".into())));
}

#[test]
fn ambient_mode_ends_a_shot_on_a_find() {
    let mut viewer = soup(160, 1, 3000);
    plant(&mut viewer, "figure-eight", Point::new(10, 10));
    act(&mut viewer, Switch::Hunt);
    tick_until(&mut viewer, |viewer| viewer.hunt.feed.sweeps > 0);
    viewer.player.pace.speed = Speed::Rate(0.01);
    let world = viewer.document().world_id;
    act(&mut viewer, Switch::Ambient);
    pass_until(&mut viewer, |viewer| viewer.hunt.marked.is_some() || viewer.document().world_id != world);
    tick_until(&mut viewer, |viewer| viewer.hunt.marked.as_ref().unwrap().is_shown());
    assert_eq!(viewer.hunt.marked.as_ref().unwrap().sighting.object.period, 8);
}

#[test]
fn an_edit_in_the_past_forgets_the_finds_of_the_old_future() {
    let mut viewer = soup(160, 1, 3000);
    plant(&mut viewer, "figure-eight", Point::new(10, 10));
    act(&mut viewer, Switch::Hunt);
    tick_until(&mut viewer, |viewer| viewer.hunt.feed.sweeps > 0);
    act(&mut viewer, Switch::Hunt);
    act(&mut viewer, TimeAction::GoTo(100));
    assert!(!viewer.hunt.feed.finds.is_empty());
    draw(&mut viewer, Point::default(), Point::default());
    assert!(viewer.hunt.feed.finds.is_empty());
}

#[test]
fn fate_starts_from_the_present() {
    let mut viewer = viewer_on(&gpu(), Some("t-tetromino"));
    act(&mut viewer, Panel::Graph);
    for (now, since) in [(0, 9), (50, 50), (3, 9)] {
        act(&mut viewer, TimeAction::GoTo(now));
        viewer.inspector.forget_fate();
        tick_until(&mut viewer, |viewer| viewer.inspector.fate.is_some());
        assert_eq!(viewer.inspector.fate.clone().unwrap().unwrap().since, Some(since));
    }
}
