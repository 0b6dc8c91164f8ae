//! Shows worlds with no input: the opening shot of a first launch, or one shot after another in ambient mode.

use super::inspector::liveliest;
use super::shots::{Motion, PROGRAMME, Shot};
use crate::engine::Status;
use crate::life::{Region, Summary};
use crate::player::{Navigator, Subject};
use crate::view::{Camera, Viewpoint};

const FADE_SECONDS: f64 = 1.4;

/// How long ambient mode stays with the user's own world, and how many rows it zooms in to.
const GUEST_SECONDS: f64 = 24.0;
const GUEST_ROWS: f64 = 260.0;

/// A push-in holds the whole world this long first.
const ESTABLISHING_SECONDS: f64 = 7.0;

/// A shot ends early when less than this share of the cells is active. A few gliders never stop.
const SETTLED_SHARE: f64 = 0.01;
const LEAST_SECONDS: f64 = 12.0;
const VISIT_SECONDS: f64 = 10.0;

/// A world that has not come by then, with nothing under way, was refused.
const PATIENCE_SECONDS: f64 = 3.0;

/// A pull-back starts where the soup is about this dense: busy, and not crowded.
const PLEASING_DENSITY: f64 = 0.16;

#[derive(Clone, Copy)]
enum ShotState {
    /// The world of this shot has been asked for.
    Waiting(Shot),
    Playing {
        motion: Motion,
        moving: f64,
        seconds: f64,
        has_moved: bool,
    },
}

/// A run of shots. A shot is a world, a speed and a camera move. The tour moves the camera, and its owner opens the
/// worlds.
pub struct Tour {
    /// Whether it goes on for ever. If not, it is the opening, and any input ends it.
    pub is_ambient: bool,
    state: ShotState,
    /// Seconds since the state began.
    clock: f64,
    shots_taken: usize,
    /// Whether this shot has gone to a rare object.
    has_visited: bool,
}

/// The reasons for which a tour must keep its present world.
pub struct Hold {
    pub is_busy: bool,
    pub is_paused: bool,
}

/// What a tour asks its owner to do next.
pub enum Cue {
    CarryOn,
    Take(Shot),
    /// The opening is over.
    Leave,
}

/// The middle of a region of about the pleasing density, and not far from the middle of the world.
fn starting_place(summary: &Summary) -> Option<[f64; 2]> {
    let middle = summary.area.centre();
    let flaw = |region: &Region| {
        let [x, y] = region.bounds.map_or([f64::MAX; 2], |bounds| bounds.centre());
        let density = f64::from(region.population) / (summary.region_side as f64).powi(2);
        (density - PLEASING_DENSITY).abs() + 0.1 * (x - middle[0]).hypot(y - middle[1]) / summary.area.width as f64
    };
    summary.regions.iter().min_by(|a, b| flaw(a).total_cmp(&flaw(b)))?.bounds.map(|bounds| bounds.centre())
}

impl Tour {
    /// The caller opens the world of `shot`.
    pub fn awaiting(shot: Shot, is_ambient: bool) -> Self {
        Self { is_ambient, state: ShotState::Waiting(shot), clock: 0.0, shots_taken: 1, has_visited: false }
    }

    /// Ambient mode, beginning with the world that is there.
    pub fn ambient() -> Self {
        let state = ShotState::Playing {
            motion: Motion::PushIn(GUEST_ROWS),
            moving: 14.0,
            seconds: GUEST_SECONDS,
            has_moved: false,
        };
        // The first shot of the programme is skipped, because it looks like the opening shot.
        Self { is_ambient: true, state, clock: FADE_SECONDS, shots_taken: 1, has_visited: false }
    }

    /// Call when a world has opened. Returns its speed, if it is that of a shot.
    pub fn begin(&mut self, status: &Status, navigator: &mut Navigator) -> Option<f64> {
        self.clock = 0.0;
        let ShotState::Waiting(Shot { motion, moving, seconds, rate, .. }) = self.state else { return None };
        self.state = ShotState::Playing { motion, moving, seconds, has_moved: false };
        if let Motion::PullBack(rows) = motion {
            let place = status.summary.as_deref().and_then(starting_place).unwrap_or(status.extent.centre());
            navigator.jump(Camera::new(place, navigator.screen.size[1] / rows));
            navigator.frame(
                Subject { area: status.extent, is_soup: true, is_round: false },
                Viewpoint::default(),
                moving,
            );
        }
        Some(rate)
    }

    /// Whether a shot is about to end, with time left to turn to a rare object.
    pub fn wants_find(&self) -> bool {
        let ShotState::Playing { seconds, .. } = self.state else { return false };
        self.is_ambient && !self.has_visited && (FADE_SECONDS..FADE_SECONDS + 2.0).contains(&(seconds - self.clock))
    }

    pub fn stay_for_find(&mut self) {
        if let ShotState::Playing { seconds, has_moved, .. } = &mut self.state {
            *seconds += VISIT_SECONDS;
            *has_moved = true;
            self.has_visited = true;
        }
    }

    /// 0 between two shots.
    pub fn opacity(&self) -> f32 {
        let ShotState::Playing { seconds, .. } = self.state else { return 0.0 };
        let until_end = if self.is_ambient { seconds - self.clock } else { f64::MAX };
        let along = (self.clock.min(until_end) / FADE_SECONDS).clamp(0.0, 1.0);
        (along * along * (3.0 - 2.0 * along)) as f32
    }

    /// A world that is held, by a pause or by something that the user is waiting for, is never taken away.
    pub fn tick(&mut self, seconds: f64, hold: Hold, status: &Status, navigator: &mut Navigator) -> Cue {
        let Hold { is_busy, is_paused } = hold;
        self.clock = match self.state {
            ShotState::Playing { seconds: length, .. } if self.is_ambient && (is_busy || is_paused) => {
                (self.clock + seconds).min(self.clock.max(FADE_SECONDS)).min(length - FADE_SECONDS)
            }
            _ => self.clock + seconds,
        };
        let is_over = match &mut self.state {
            ShotState::Waiting(_) => self.clock > PATIENCE_SECONDS && !is_busy,
            ShotState::Playing { moving, .. } if !self.is_ambient => self.clock > *moving,
            ShotState::Playing { motion, moving, seconds, has_moved } => {
                let summary = status.summary.as_ref().filter(|summary| summary.has_activity && !self.has_visited);
                if summary.is_some_and(|summary| summary.activity as f64 <= SETTLED_SHARE * summary.population as f64) {
                    *seconds = seconds.min(LEAST_SECONDS.max(self.clock + FADE_SECONDS + 1.0));
                }
                if let (Motion::PushIn(rows), Some(summary)) = (*motion, summary)
                    && self.clock > ESTABLISHING_SECONDS
                    && !std::mem::replace(has_moved, true)
                    && let Some(place) = liveliest(summary, f64::from)
                {
                    let zoom = (navigator.screen.size[1] / rows).round().max(navigator.camera.zoom);
                    navigator.fly_to(place.centre(), zoom, *moving, &status.setup);
                }
                self.clock > *seconds
            }
        };
        match (is_over, self.is_ambient) {
            (false, _) => Cue::CarryOn,
            (true, false) => Cue::Leave,
            (true, true) => {
                let shot = PROGRAMME[self.shots_taken % PROGRAMME.len()];
                *self = Self { shots_taken: self.shots_taken + 1, ..Self::awaiting(shot, true) };
                Cue::Take(shot)
            }
        }
    }
}
