//! Going to a find, following it, and going back to its birth.

use anyhow::{Context, ensure};

use super::chase::{Approach, Chase, Replay};
use crate::analysis::{Census, Sighting};
use crate::document::Move;
use crate::life::{Cells, Point};
use crate::pattern::catalogue::Kind;
use crate::pattern::to_rle;
use crate::simulation::Command;
use crate::view::Speed;
use crate::viewer::action::{HuntAction, Panel, Request};
use crate::viewer::insight::look_up;
use crate::viewer::state::Viewer;
use crate::viewer::tasks::{Outcome, TaskKind};
use crate::words::grouped;

/// The view of an object is this many of its radii tall, and at least this many cells.
const RADII_IN_VIEW: f64 = 7.0;
const LEAST_ROWS: f64 = 64.0;

const BY_HAND: Approach = Approach { seconds: 1.2, may_rewind: true };
const AMBIENT: Approach = Approach { seconds: 5.0, may_rewind: false };

/// A birth is shown from this many generations before it to this many after, at this speed.
const BEFORE_BIRTH: u64 = 40;
const AFTER_BIRTH: u64 = 12;
const BIRTH_SPEED: Speed = Speed::Rate(5.0);

fn mark(viewer: &mut Viewer, chase: Option<Chase>) {
    viewer.tasks.cancel(TaskKind::Object);
    let Some(before) = std::mem::replace(&mut viewer.chase, chase) else { return };
    viewer.navigator.follows = false;
    viewer.navigator.quarry = None;
    before.replay.into_iter().for_each(|replay| end_replay(viewer, &replay));
}

fn end_replay(viewer: &mut Viewer, replay: &Replay) {
    viewer.pace.stop = None;
    if viewer.pace.speed == BIRTH_SPEED {
        viewer.pace.set_speed(replay.speed_before);
    }
}

fn fly_to(viewer: &mut Viewer, sighting: &Sighting, generation: u64, seconds: f64) {
    let zoom = (viewer.navigator.screen.size[1] / LEAST_ROWS.max(RADII_IN_VIEW * sighting.radius())).ceil();
    viewer.navigator.fly_to(
        sighting.centre_at(generation),
        zoom,
        seconds,
        &viewer.simulation.frame.document.status.setup,
    );
    viewer.navigator.follows = true;
}

fn go_to(viewer: &mut Viewer, generation: u64) -> u64 {
    viewer.pace.halt();
    viewer.simulation.send(Command::Travel(Move::To(generation)))
}

fn pick(viewer: &mut Viewer, cell: Point, follows: bool) {
    let look = look_up(cell, &mut viewer.simulation);
    viewer.tasks.cancel(TaskKind::Object);
    viewer
        .tasks
        .start(TaskKind::Object, "Looking", move |progress| Ok(Outcome::Picked { sighting: look(progress)?, follows }));
}

pub fn picked(viewer: &mut Viewer, sighting: Option<Sighting>, follows: bool) {
    if sighting.is_none() && viewer.chase.is_none() && !follows {
        viewer.notices.tell("Nothing there repeats by itself.".into());
    }
    if sighting.is_some() || !follows {
        mark(viewer, sighting.map(|sighting| Chase::new(sighting, None)));
    }
    viewer.navigator.follows |= follows;
}

/// Follows the object at `cell`, or whatever would have been followed if there is none.
pub fn follow_pointed(viewer: &mut Viewer, cell: Point) {
    pick(viewer, cell, true);
}

/// One from the feed, or else from the census.
fn sighting_of(viewer: &Viewer, code: &str, visit: usize) -> Option<Sighting> {
    if let Some(find) = viewer.feed.finds.iter().find(|find| find.object().apgcode == code) {
        return Some(find.sightings[visit % find.sightings.len()].clone());
    }
    let (setup, census) = viewer.insight.census.as_ref()?;
    let tally = census.tallies.iter().chain(&census.growth).find(|tally| tally.object.apgcode == code)?;
    Some(Sighting::new(&tally.object, &tally.places[visit % tally.places.len()], setup))
}

fn visit(viewer: &mut Viewer, code: &str) {
    let is_again = viewer.chase.as_ref().is_some_and(|chase| chase.sighting.object.apgcode == code);
    viewer.feed.visits = if is_again { viewer.feed.visits + 1 } else { 0 };
    let chase = sighting_of(viewer, code, viewer.feed.visits).map(|sighting| Chase::new(sighting, Some(BY_HAND)));
    mark(viewer, chase);
}

fn marked(viewer: &Viewer) -> anyhow::Result<Sighting> {
    Ok(viewer.chase.as_ref().context("no object is marked; click one first")?.sighting.clone())
}

pub fn apply(viewer: &mut Viewer, action: HuntAction) -> anyhow::Result<()> {
    match action {
        HuntAction::Pick(pixel) if Census::check(&viewer.setup().rule).is_ok() && viewer.can_pick() => {
            pick(viewer, viewer.navigator.cell_at(pixel), false);
        }
        HuntAction::Pick(_) => {}
        HuntAction::Visit(code) => visit(viewer, &code),
        HuntAction::VisitNext => {
            let codes: Vec<String> = viewer.feed.finds.iter().map(|find| find.object().apgcode.clone()).collect();
            let here = marked(viewer).ok().and_then(|it| codes.iter().position(|code| *code == it.object.apgcode));
            ensure!(!codes.is_empty(), "nothing rare has been found yet");
            visit(viewer, &codes[here.map_or(0, |index| index + 1) % codes.len()]);
        }
        HuntAction::WatchBirth => {
            let sighting = marked(viewer)?;
            ensure!(sighting.object.kind != Kind::Growth, "only an object that repeats can be traced back");
            viewer.halt();
            let history = viewer.simulation.ask(Command::History);
            viewer.tasks.cancel(TaskKind::Object);
            viewer.tasks.start(TaskKind::Object, "Going back through its past", move |progress| {
                Ok(Outcome::Born(history.wait()?.birth_of(&sighting, progress)?))
            });
        }
        HuntAction::CopyCells => {
            let sighting = marked(viewer)?;
            let cells = Cells::from_iter(sighting.cells_at(viewer.setup().generation));
            viewer.editor.copied = to_rle(&cells, sighting.rule);
            viewer.requests.push(Request::Copy(viewer.editor.copied.clone()));
            viewer.notices.tell(format!("Copied {} cells as RLE.", cells.population()));
        }
        HuntAction::CopyCode => {
            let code = marked(viewer)?.object.apgcode.clone();
            viewer.notices.tell(format!("Copied {code}."));
            viewer.requests.push(Request::Copy(code));
        }
        HuntAction::Unmark => mark(viewer, None),
    }
    Ok(())
}

pub fn replay_birth(viewer: &mut Viewer, born: u64) {
    let Some(mut chase) = viewer.chase.take() else { return };
    let start = *viewer.document().history.start();
    chase.born = Some(born);
    if born == start {
        viewer.notices.tell("It has been there from the start.".into());
    } else {
        let first = born.saturating_sub(BEFORE_BIRTH).max(start);
        let speed_before = chase.replay.map_or(viewer.pace.speed, |earlier| earlier.speed_before);
        chase.replay =
            Some(Replay { first, last: born + AFTER_BIRTH, command: Some(go_to(viewer, first)), speed_before });
        fly_to(viewer, &chase.sighting, born, BY_HAND.seconds);
    }
    viewer.chase = Some(chase);
}

/// Returns whether it goes on.
fn tick_replay(viewer: &mut Viewer, replay: &mut Replay) -> bool {
    let generation = viewer.setup().generation;
    let Some(command) = replay.command else { return (replay.first..replay.last).contains(&generation) };
    if viewer.simulation.frame.commands_done < command || viewer.document().busy.is_some() {
        return true;
    }
    replay.command = None;
    // The seek may have been cancelled.
    if generation == replay.first {
        viewer.pace.set_speed(BIRTH_SPEED);
        viewer.pace.stop = Some(replay.last);
        viewer.pace.is_running = true;
    }
    generation == replay.first
}

/// Returns whether it is still worth marking.
fn arrive(viewer: &mut Viewer, chase: &mut Chase, approach: Approach) -> bool {
    if chase.is_missing && !approach.may_rewind {
        return false;
    }
    if chase.is_missing {
        go_to(viewer, chase.last_seen);
        viewer.notices.tell(format!("It is not there now, so this is generation {}.", grouped(chase.last_seen)));
    }
    fly_to(viewer, &chase.sighting, chase.last_seen, approach.seconds);
    true
}

fn tick_chase(viewer: &mut Viewer, seconds: f64) {
    let Some(mut chase) = viewer.chase.take() else { return };
    let has_answer = chase.keep_looking(seconds, &viewer.simulation);
    if let Some(approach) = chase.approach.take_if(|_| has_answer)
        && !arrive(viewer, &mut chase, approach)
    {
        return;
    }
    if let Some(replay) = chase.replay.take_if(|replay| !tick_replay(viewer, replay)) {
        end_replay(viewer, &replay);
    }
    let is_seeking = chase.replay.as_ref().is_some_and(|replay| replay.command.is_some());
    let generation = if is_seeking { 0 } else { viewer.setup().generation };
    viewer.navigator.quarry = chase.is_shown().then(|| chase.centre_at(generation));
    viewer.chase = Some(chase);
}

/// Ambient mode ends a shot on the rarest thing that is likely to be there still.
fn offer_to_director(viewer: &mut Viewer) {
    let Some(director) = viewer.director.as_mut().filter(|director| director.wants_find()) else { return };
    let Some(find) = viewer.feed.finds.iter().find(|find| find.object().kind != Kind::Spaceship) else { return };
    director.stay_for_find();
    let chase = Chase::new(find.sightings[0].clone(), Some(AMBIENT));
    mark(viewer, Some(chase));
}

/// After an edit or an undo, forgets what was seen in a future that is no more, or under another rule.
pub fn forget_other_histories(viewer: &mut Viewer) {
    let (rule, end) = (viewer.setup().rule, *viewer.document().history.end());
    let is_ours = |seen: &Sighting| seen.rule == rule && seen.generation <= end;
    viewer.feed.retain(is_ours);
    viewer.insight.census.take_if(|(setup, _)| setup.rule != rule || setup.generation > end);
    if viewer.chase.as_ref().is_some_and(|chase| !is_ours(&chase.sighting)) {
        mark(viewer, None);
    }
}

pub fn tick(viewer: &mut Viewer, seconds: f64) {
    let is_soup = viewer.recipe().soup.is_some() && viewer.settings.hunt;
    let is_wanted = viewer.stage.is_none() && (is_soup || viewer.panel == Some(Panel::Finds) && viewer.settings.hunt);
    let centre = is_wanted.then_some(viewer.navigator.camera.centre);
    viewer.feed.tick(centre, seconds, &viewer.simulation, &viewer.insight.is_contended);
    offer_to_director(viewer);
    tick_chase(viewer, seconds);
}
