//! A deck as a row of places, a click apart, and how things stand at each if the speaker has only clicked.

use std::ops::Range;

use super::scene::{Deck, Scene, Slide};
use super::step::{Pointers, Run, Stamp, Step};
use crate::life::Rule;
use crate::view::{Speed, Viewpoint};

/// A point in a talk that clicks can reach: a scene, and how many of its steps have been taken. Places sort in the
/// order of the talk.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    pub scene: usize,
    /// How many of its steps have been taken.
    pub step: usize,
}

impl Place {
    pub fn start_of(scene: usize) -> Self {
        Self { scene, step: 0 }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Happening {
    /// Unless the world is past it.
    To(u64),
    By(u64),
    Rule(Rule),
    Stamp(Stamp),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Script {
    pub happenings: Vec<Happening>,
    /// The camera's moves from the first view. The timed ones of a scene that has just begun are still to come.
    pub views: Vec<Viewpoint>,
    pub speed: Option<Speed>,
    pub is_running: bool,
    pub stop: Option<u64>,
    pub explains: bool,
    pub is_marked: bool,
}

impl Script {
    fn take(&mut self, step: &Step) {
        if step.touches_world() {
            if let Some(stop) = self.stop.take().filter(|_| self.is_running) {
                self.happenings.push(Happening::To(stop));
                self.is_running = false;
            }
            self.is_marked = false;
        }
        self.happenings.extend(step.rule.map(Happening::Rule));
        self.happenings.extend(step.stamp.clone().map(Happening::Stamp));
        match step.run {
            Some(Run::By(generations)) => self.happenings.push(Happening::By(generations)),
            Some(Run::To(generation)) => self.happenings.push(Happening::To(generation)),
            Some(Run::Apply) => self.happenings.push(Happening::By(1)),
            Some(Run::Mark) => {
                self.explains = true;
                self.is_marked = true;
            }
            Some(Run::On | Run::Pause) | None => {}
        }
        self.is_running = step.run.map_or(self.is_running, |run| run == Run::On);
        self.views.extend(step.view);
        self.speed = step.speed.or(self.speed);
    }

    pub fn make_timed_moves(&mut self, scene: &Scene) {
        for timed in &scene.moves {
            self.views.push(timed.to);
            self.speed = timed.speed.or(self.speed);
        }
    }
}

impl Deck {
    pub fn next(&self, place: Place) -> Option<Place> {
        if place.step < self.scenes[place.scene].steps.len() {
            return Some(Place { step: place.step + 1, ..place });
        }
        (place.scene + 1 < self.scenes.len()).then(|| Place::start_of(place.scene + 1))
    }

    pub fn previous(&self, place: Place) -> Option<Place> {
        match place.step {
            0 => place.scene.checked_sub(1).map(|scene| self.end_of(scene)),
            step => Some(Place { step: step - 1, ..place }),
        }
    }

    pub fn end_of(&self, scene: usize) -> Place {
        Place { scene, step: self.scenes[scene].steps.len() }
    }

    pub fn places(&self) -> impl Iterator<Item = Place> {
        std::iter::successors((!self.scenes.is_empty()).then(Place::default), |place| self.next(*place))
    }

    /// The step that leads to a place, unless that begins with a new world.
    pub fn step_into(&self, place: Place) -> Option<&Step> {
        let scene = &self.scenes[place.scene];
        place.step.checked_sub(1).map_or(scene.entry.as_ref(), |index| scene.steps.get(index))
    }

    /// The scenes that share this one's world.
    pub fn sharing(&self, scene: usize) -> Range<usize> {
        let is_new = |index: &usize| self.scenes[*index].entry.is_none();
        (0..=scene).rfind(is_new).unwrap_or(0)..(scene + 1..self.scenes.len()).find(is_new).unwrap_or(self.scenes.len())
    }

    /// The scene in which this one's world began.
    pub fn origin(&self, scene: usize) -> &Scene {
        &self.scenes[self.sharing(scene).start]
    }

    pub fn slide(&self, place: Place) -> Slide {
        let scene = &self.scenes[place.scene];
        let (taken, left) = scene.steps.split_at(place.step);
        let mut slide = scene.slide.clone();
        slide.hidden_points = left.iter().filter(|step| step.reveals).count();
        for step in taken {
            if step.clears {
                slide.pointers = Pointers::default();
            }
            slide.pointers.add(&step.pointers);
            slide.caption = step.caption.clone().unwrap_or(slide.caption);
        }
        slide
    }

    fn still(&self, place: Place) -> Option<u64> {
        if place.step == 0 { self.scenes[place.scene].still } else { self.step_into(place)?.still }
    }

    pub fn script(&self, place: Place) -> Script {
        let mut at = Place::start_of(self.sharing(place.scene).start);
        let Scene { speed, is_paused, stop, explains, .. } = self.scenes[at.scene];
        let mut script = Script { speed, is_running: !is_paused, stop, explains, ..Script::default() };
        while let Some(next) = self.next(at).filter(|next| *next <= place) {
            if at.step == 0 {
                script.make_timed_moves(&self.scenes[at.scene]);
            }
            if script.is_running {
                script.happenings.extend(self.still(at).map(Happening::To));
            }
            if next.step == 0 {
                script.explains = self.scenes[next.scene].explains;
            }
            self.step_into(next).into_iter().for_each(|step| script.take(step));
            at = next;
        }
        script
    }

    /// As a picture shows a place: with its camera moves made, and at the generation chosen for that.
    pub fn still_script(&self, place: Place) -> Script {
        let (mut script, scene) = (self.script(place), &self.scenes[place.scene]);
        if place.step == 0 {
            script.make_timed_moves(scene);
        }
        let earlier = (0..place.step).any(|step| self.still(Place { step, ..place }).is_some());
        let stop = script.stop.filter(|_| !earlier && (script.is_running || scene.steps.is_empty()));
        script.happenings.extend(self.still(place).or(stop).map(Happening::To));
        script.is_marked |= scene.steps.is_empty();
        script.is_running = false;
        script
    }
}
