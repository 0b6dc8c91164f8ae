//! A talk as a film: given by a clock, with every frame waited for.

use std::path::Path;
use std::sync::Arc;

use anyhow::bail;

use crate::app::OffscreenRenderer;
use crate::cli::progress::with_bar;
use crate::cli::terminal::print;
use crate::gpu::Gpu;
use crate::life::Size;
use crate::picture::Image;
use crate::talk::deck::{Deck, Place};
use crate::view::Speed;
use crate::viewer::{StageAction, Viewer};
use crate::{export, storage};

/// Seconds.
const SCENE_HOLD: f64 = 4.0;
const STEP_HOLD: f64 = 2.5;
const LONGEST_RUN: f64 = 30.0;

const WORDS_A_SECOND: f64 = 3.5;

/// A film has no clock to race, so this stands in for the fastest speed.
const TOP_SPEED: Speed = Speed::Rate(1000.0);

fn at_filming_speeds(deck: &Deck) -> Deck {
    let mut deck = deck.clone();
    for scene in &mut deck.scenes {
        let of_steps = scene.entry.iter_mut().chain(&mut scene.steps).map(|step| &mut step.speed);
        let of_moves = scene.moves.iter_mut().map(|timed| &mut timed.speed);
        for speed in of_steps.chain(of_moves).chain([&mut scene.speed]).flatten() {
            if matches!(speed, Speed::Max | Speed::Accelerating) {
                *speed = TOP_SPEED;
            }
        }
    }
    deck
}

fn reading_time(text: &str) -> f64 {
    text.split_whitespace().count() as f64 / WORDS_A_SECOND
}

fn given_hold(deck: &Deck, place: Place) -> Option<f64> {
    if place.step == 0 { deck.scenes[place.scene].hold } else { deck.step_into(place)?.hold }
}

/// Long enough to be read, and for the camera to arrive.
fn natural_hold(deck: &Deck, place: Place) -> f64 {
    let (scene, slide) = (&deck.scenes[place.scene], &deck.scenes[place.scene].slide);
    let flight = deck.step_into(place).filter(|step| step.view.is_some()).map_or(0.0, |step| step.seconds);
    if let Some(step) = deck.step_into(place).filter(|_| place.step > 0) {
        return STEP_HOLD.max(flight + 1.5).max(reading_time(step.caption.as_deref().unwrap_or_default()));
    }
    let is_revealed = scene.steps.iter().any(|step| step.reveals);
    let reading = [&*slide.title, &slide.caption, if is_revealed { "" } else { &slide.body }].map(reading_time);
    let flights = scene.moves.iter().map(|timed| timed.after + timed.seconds).fold(flight, f64::max);
    SCENE_HOLD.max(reading.iter().sum()).max(flights + 2.0)
}

struct Filming<'a> {
    viewer: Viewer,
    offscreen: OffscreenRenderer,
    deck: &'a Deck,
    places: &'a [Place],
    done: usize,
    frame_seconds: f64,
    /// Seconds at the present place, and since its counted run ended.
    shown_for: f64,
    rested_for: f64,
}

impl Filming<'_> {
    fn has_shown(&self, place: Place) -> bool {
        let has_rested = self.rested_for >= 1.0 || self.shown_for >= LONGEST_RUN;
        let has_lasted = |hold: f64| self.shown_for + self.frame_seconds / 2.0 >= hold;
        given_hold(self.deck, place).map_or(has_rested && has_lasted(natural_hold(self.deck, place)), has_lasted)
    }

    fn shoot(&mut self) -> anyhow::Result<Image> {
        self.viewer.settle();
        if let Some(notice) = self.viewer.notices.shown.iter().find(|notice| notice.is_problem) {
            bail!("{}", notice.text);
        }
        let picture = self.offscreen.picture(&self.viewer);
        let image = Image::of_texture(&self.viewer.gpu(), &picture)?;
        self.viewer.tick(self.frame_seconds);
        self.shown_for += self.frame_seconds;
        let is_counting = self.viewer.pace.is_running && self.viewer.pace.stop.is_some();
        self.rested_for = if is_counting { 0.0 } else { self.rested_for + self.frame_seconds };
        Ok(image)
    }

    fn next_frame(&mut self) -> Option<anyhow::Result<Image>> {
        if self.shown_for > 0.0 && self.has_shown(self.places[self.done]) {
            self.done += 1;
            self.places.get(self.done)?;
            self.viewer.settle();
            self.viewer.apply(StageAction::Next);
            self.shown_for = 0.0;
        }
        Some(self.shoot())
    }
}

pub fn save(
    gpu: &Gpu,
    deck: &Deck,
    places: &[Place],
    size: Size,
    frames_a_second: u32,
    path: &Path,
) -> anyhow::Result<()> {
    storage::check_writable(path)?;
    let mut viewer = Viewer::offscreen(gpu, size)?;
    viewer.present(Arc::new(at_filming_speeds(deck)), None, true);
    viewer.apply(StageAction::Jump(places[0].scene));
    let (offscreen, frame_seconds) = (OffscreenRenderer::new(gpu), f64::from(frames_a_second).recip());
    let mut filming =
        Filming { viewer, offscreen, deck, places, done: 0, frame_seconds, shown_for: 0.0, rested_for: 0.0 };
    with_bar("Filming", |progress| {
        let mut frames = std::iter::from_fn(|| {
            progress.report(filming.done as u64, places.len() as u64);
            filming.next_frame()
        });
        export::save_mp4(&mut frames, size, frames_a_second, path)
    })?;
    print(path.display())
}
