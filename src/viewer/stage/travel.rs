//! Takes the viewer from the place on show to the place that is wanted.
//!
//! Forwards in one world it takes each step. Backwards it undoes a step on the spot, if that left the world alone.
//! Otherwise it changes worlds, for one from a bookmark or one made from the deck.

use std::sync::Arc;

use super::bookmark::Bookmark;
use super::prepare::{Prepared, Props};
use super::setting::{follow_script, follow_script_in_view, move_camera, show_place, take_step, touch_world};
use super::state::{Destination, Stage, Way};
use crate::analysis::Graph;
use crate::document::Move;
use crate::gpu::Devices;
use crate::job::Job;
use crate::simulation::{Answer, Command};
use crate::talk::deck::{Deck, Phase, Place};
use crate::view::Viewpoint;
use crate::viewer::editor::Editor;
use crate::viewer::navigator::Subject;
use crate::viewer::state::Viewer;
use crate::viewer::worlds;

pub enum Passage {
    None,
    /// The next step needs the world to stand at a known generation, as it will after this command.
    Resting {
        command: u64,
        was_running: bool,
        /// What the world must then go on to, for a stamp.
        phase: Option<Phase>,
    },
    /// Another world has gone to the simulation.
    Arriving {
        destination: Destination,
        props: Arc<Props>,
        graph: Graph,
    },
}

impl Stage {
    fn destination(&self, place: Place) -> Destination {
        let is_back = self.way == Way::Walking && Some(place) < self.here || Some(place) == self.left;
        (place, is_back && self.way != Way::Afresh && self.bookmarks.contains(&place))
    }

    fn prepare(&mut self, destination @ (place, resumes): Destination, devices: &Devices) {
        let bookmark = self.bookmarks.peek(&place).filter(|_| resumes);
        self.prepared.entry(destination).or_insert_with(|| match bookmark {
            Some(bookmark) => Prepared::resumed(bookmark, None, devices),
            None => Prepared::afresh(&self.deck, place, devices),
        });
    }

    /// The worlds on either side, so that a click has nothing to wait for.
    fn prepare_neighbours(&mut self, here: Place, devices: &Devices) {
        let sharing = self.deck.sharing(here.scene);
        let after = (sharing.end < self.deck.scenes.len()).then(|| Place::start_of(sharing.end));
        let neighbours = [after, self.deck.previous(Place::start_of(sharing.start))];
        let wanted: Vec<Destination> = neighbours.into_iter().flatten().map(|place| self.destination(place)).collect();
        let left = self.left.map(|left| (left, true));
        self.prepared.retain(|destination, _| wanted.contains(destination) || Some(*destination) == left);
        wanted.into_iter().for_each(|destination| self.prepare(destination, devices));
    }

    fn keep(&mut self, place: Place, bookmark: Bookmark) {
        self.prepared.remove(&(place, true));
        self.bookmarks.put(place, bookmark);
    }
}

/// Sends a world off, and keeps the present one to come back to.
pub fn enter(viewer: &mut Viewer, stage: &mut Stage, destination: Destination, prepared: Prepared) {
    let Prepared { live, props, graph, failure } = prepared;
    failure.iter().for_each(|error| viewer.notices.complain(error));
    props.faults.iter().for_each(|fault| viewer.notices.warn(fault.to_string()));

    let stays = |here: &Place| match stage.way {
        Way::Jumping => here.scene == destination.0.scene,
        Way::Walking | Way::Afresh => stage.deck.sharing(here.scene).contains(&destination.0.scene),
    };
    let leaving = stage.here.filter(|here| !stays(here));
    let mut keeper = None;
    if let Some(here) = leaving {
        let bookmark = Bookmark::of(viewer, stage);
        let (reply, parked) = Answer::channel();
        let job = Prepared::resumed(&bookmark, Some(parked), &viewer.devices);
        stage.keep(here, bookmark);
        stage.prepared.insert((here, true), job);
        stage.left = leaving;
        keeper = Some(reply);
    }
    let can_be_undone = std::mem::take(&mut stage.replaces_own_world);
    viewer.pace.halt();
    viewer.simulation.send(Command::Stage { live: Box::new(live), can_be_undone, keeper });
    stage.passage = Passage::Arriving { destination, props, graph };
    stage.way = Way::Walking;
}

/// Call when a staged world has arrived. Sets all that shows, so that a place looks the same from either side.
pub fn arrive(viewer: &mut Viewer) {
    worlds::forget_world(viewer);
    viewer.files.saved_to = None;
    viewer.editor = Editor::default();
    viewer.navigator.orbiter = Default::default();
    viewer.navigator.frame(Subject::of(viewer.recipe()), Viewpoint::default(), 0.0);
    viewer.with_stage(|viewer, stage| {
        let Passage::Arriving { destination: (place, resumes), props, graph } =
            std::mem::replace(&mut stage.passage, Passage::None)
        else {
            return;
        };
        stage.showing.begin_fade();
        stage.props = props;
        stage.new_props = None;
        viewer.insight.graph = graph;
        show_place(viewer, stage, place);
        match stage.bookmarks.get(&place).filter(|_| resumes).cloned() {
            Some(bookmark) => {
                bookmark.restore(viewer, stage);
                if bookmark.has_old_props {
                    renew_props(viewer, stage, place.scene);
                }
            }
            None => {
                let script = if stage.is_still { stage.deck.still_script(place) } else { stage.deck.script(place) };
                follow_script(viewer, stage, place, &script);
            }
        }
    });
}

fn change_world(viewer: &mut Viewer, stage: &mut Stage) {
    let destination = stage.destination(stage.wanted);
    let left = stage.left.map(|left| (left, true));
    stage.prepared.retain(|other, _| other.0.scene.abs_diff(destination.0.scene) <= 1 || Some(*other) == left);
    stage.prepare(destination, &viewer.devices);
    let Some(outcome) = stage.prepared[&destination].poll() else { return };
    stage.prepared.remove(&destination);
    match outcome {
        Ok(prepared) => enter(viewer, stage, destination, prepared),
        Err(error) => {
            viewer.notices.complain(&error);
            stage.way = Way::Walking;
            show_place(viewer, stage, destination.0);
        }
    }
}

/// `rested` says whether the world was running, once it has been brought to rest.
fn step_forward(viewer: &mut Viewer, stage: &mut Stage, here: Place, rested: Option<bool>) {
    let deck = stage.deck.clone();
    let Some((next, step)) = deck.next(here).and_then(|next| Some((next, deck.step_into(next)?))) else { return };
    if step.touches_world() && rested.is_none() {
        let goal = stage.goal.filter(|goal| *goal > viewer.setup().generation);
        let was_running = viewer.pace.is_running && goal.is_none();
        viewer.pace.halt();
        let command = viewer.simulation.send(goal.map_or(Command::Halt, |goal| Command::Travel(Move::To(goal))));
        let phase = step.stamp.as_ref().and_then(|stamp| stamp.phase);
        stage.passage = Passage::Resting { command, was_running, phase };
        return;
    }
    let mut bookmark = Bookmark::of(viewer, stage);
    bookmark.is_running |= rested == Some(true);
    stage.keep(here, bookmark);
    take_step(viewer, stage, next, step);
    if let Some(was_running) = rested {
        touch_world(viewer, stage, step, was_running);
    }
}

/// Returns whether that could be done without another world.
fn step_back(viewer: &mut Viewer, stage: &mut Stage, here: Place) -> bool {
    let deck = stage.deck.clone();
    let Some((before, step)) = deck.previous(here).zip(deck.step_into(here)).filter(|(_, step)| !step.touches_world())
    else {
        return false;
    };
    show_place(viewer, stage, before);
    let changes_scene = here.step == 0;
    match stage.bookmarks.get(&before).cloned() {
        Some(bookmark) => bookmark.undo(step, changes_scene, viewer, stage),
        None if changes_scene || step.view.is_some() || step.speed.is_some() => {
            follow_script_in_view(viewer, stage, before, &deck.script(before));
        }
        None => {}
    }
    true
}

fn travel(viewer: &mut Viewer, stage: &mut Stage) {
    let walks_on = |here: Place| {
        stage.way == Way::Walking && stage.wanted > here && stage.deck.sharing(here.scene).contains(&stage.wanted.scene)
    };
    match (&stage.passage, stage.here) {
        // The speaker has thought better of waiting for a long run.
        (Passage::Resting { .. }, Some(here)) if !walks_on(here) => {
            viewer.simulation.send(Command::Halt);
            stage.passage = Passage::None;
        }
        (&Passage::Resting { command, was_running, phase }, Some(here))
            if viewer.simulation.frame.commands_done >= command && viewer.document().busy.is_none() =>
        {
            if let Some(phase) = phase {
                let due = phase.next_from(viewer.setup().generation);
                let command = viewer.simulation.send(Command::Travel(Move::To(due)));
                stage.passage = Passage::Resting { command, was_running, phase: None };
                return;
            }
            stage.passage = Passage::None;
            step_forward(viewer, stage, here, Some(was_running));
        }
        (Passage::None, Some(here)) if here == stage.wanted && stage.way != Way::Afresh => {
            stage.way = Way::Walking;
            stage.prepare_neighbours(here, &viewer.devices);
        }
        (Passage::None, Some(here))
            if stage.way == Way::Walking && stage.deck.sharing(here.scene).contains(&stage.wanted.scene) =>
        {
            if stage.wanted > here {
                step_forward(viewer, stage, here, None);
            } else if !step_back(viewer, stage, here) {
                change_world(viewer, stage);
            }
        }
        (Passage::None, _) => change_world(viewer, stage),
        _ => {}
    }
}

/// The picture is disturbed only if the place on show has another world or camera now.
pub(super) fn adopt(viewer: &mut Viewer, stage: &mut Stage, deck: Deck) {
    let old = std::mem::replace(&mut stage.deck, Arc::new(deck));
    let deck = stage.deck.clone();
    viewer.notices.shown.clear();
    stage.composer.redesign(&deck.design);
    let moved =
        |place: Place| Some(deck.counterpart(&old, place)).filter(|new| deck.is_staged_alike(*new, &old, place));
    let bookmarks: Vec<_> = std::iter::from_fn(|| stage.bookmarks.pop_lru()).collect();
    for (place, mut bookmark) in bookmarks {
        if let Some(place) = moved(place) {
            bookmark.has_old_props = true;
            stage.bookmarks.put(place, bookmark);
        }
    }
    stage.prepared.clear();
    stage.left = stage.left.and_then(moved);
    stage.wanted = deck.counterpart(&old, stage.wanted);
    let Some(was) = stage.here else { return };
    let here = deck.counterpart(&old, was);
    stage.here = Some(here);
    if !deck.is_staged_alike(here, &old, was) {
        stage.way = Way::Afresh;
        return;
    }
    show_place(viewer, stage, here);
    renew_props(viewer, stage, here.scene);
}

fn renew_props(viewer: &Viewer, stage: &mut Stage, scene: usize) {
    let (gpu, recipe, deck) = (viewer.gpu().giving_way(), viewer.document().recipe.clone(), stage.deck.clone());
    stage.new_props =
        Some(Job::spawn(move |progress| Ok(Props::gather(&gpu, &deck, deck.sharing(scene), Some(&recipe), progress))));
}

pub fn tick(viewer: &mut Viewer, stage: &mut Stage, seconds: f64) {
    if stage.is_still {
        return;
    }
    stage.keep_time(seconds);
    if let Some(file) = stage.file.as_mut().filter(|_| matches!(stage.passage, Passage::None)) {
        match file.tick(seconds) {
            Some(Ok(deck)) => adopt(viewer, stage, deck),
            Some(Err(error)) => viewer.notices.complain(&error),
            None => {}
        }
    }
    if let Some(Ok(props)) = Job::finished(&mut stage.new_props) {
        props.faults.iter().for_each(|fault| viewer.notices.warn(fault.to_string()));
        stage.props = Arc::new(props);
    }
    if stage.new_props.is_none() {
        travel(viewer, stage);
    }
    if let Some(timed) = stage.next_move().filter(|timed| timed.after <= stage.scene_clock && !stage.is_blank) {
        stage.moves_begun += 1;
        move_camera(viewer, stage, timed.to, timed.seconds);
        timed.speed.into_iter().for_each(|speed| viewer.pace.set_speed(speed));
    }
}
