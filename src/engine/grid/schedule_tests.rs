//! The scheduler and the pacing against modelled cards and displays.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::costs::{Timing, Work};
use super::schedule::{Pass, Scheduler, Task, Tiles};
use crate::gpu::{Kernel, Pacing, PresentTimer, Profile};

const PASS: Pass = Pass { kernel: Kernel::Seam, generations: 4, reach: 4, repeatable: true };

/// Times are in seconds.
#[derive(Clone, Copy, Debug)]
struct Card {
    profile: Profile,
    updates_a_second: f64,
    /// What the card loses between two submissions.
    gap: f64,
    /// From a submission's end until the next has been planned, recorded and sent.
    turnaround: f64,
    drawing: f64,
}

/// Now and then the system wakes the thread up to this late.
const LATEST_WAKING: f64 = 4e-3;

/// From the end of one present to the start of the next, if the window does not sleep.
const RECORDING: f64 = 0.5e-3;

const CARDS: [Card; 4] = [
    Card { profile: Profile::DISCRETE, updates_a_second: 1e13, gap: 20e-6, turnaround: 300e-6, drawing: 0.4e-3 },
    Card { profile: Profile::DISCRETE, updates_a_second: 1.5e12, gap: 40e-6, turnaround: 400e-6, drawing: 1.5e-3 },
    Card { profile: Profile::INTEGRATED, updates_a_second: 3e11, gap: 60e-6, turnaround: 500e-6, drawing: 3e-3 },
    Card { profile: Profile::INTEGRATED, updates_a_second: 6e10, gap: 80e-6, turnaround: 600e-6, drawing: 3.5e-3 },
];

/// What the window's call of `present` does. Nothing can be submitted while it lasts.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Present {
    ReturnsAtOnce,
    WaitsForDisplay,
    /// The same driver, with a `PresentTimer` before it.
    IsTimed,
}

struct Outcome {
    /// Of the time that drawing leaves.
    stepping_share: f64,
    late_frames: usize,
    /// In slices.
    longest: f64,
}

/// Two seconds of stepping at full speed, on one queue with a window that submits a frame at each refresh.
fn model(card: Card, hertz: f64, side: f64, in_flight: Option<usize>, present: Present) -> Outcome {
    let (period, seconds) = (hertz.recip(), 2.0);
    let pacing = Pacing::new(&card.profile, Some(Duration::from_secs_f64(period)));
    let tile_cells = f64::from(32 * card.profile.shape.words * 32);
    let tile_seconds = tile_cells * f64::from(card.profile.shape.generations) / card.updates_a_second;
    let dense = (side * side / tile_cells) as u32;
    let least_band = card.profile.least_band;
    let mut scheduler = Scheduler::new(Tiles {
        dense,
        sleeping: dense,
        least_dense: least_band,
        least_sleeping: least_band,
        may_skip: false,
    });

    let origin = Instant::now();
    let at = |seconds: f64| origin + Duration::from_secs_f64(seconds);
    let mut random = fastrand::Rng::with_seed(1);
    let mut queued: VecDeque<(Work, f64, f64)> = VecDeque::new();
    let (mut now, mut queue_free, mut next_frame, mut stepping, mut late_frames) = (0.0, 0.0_f64, 0.0, 0.0, 0);
    let (mut longest, mut timer, frame) = (0.0_f64, PresentTimer::default(), Duration::from_secs_f64(period));
    let mut presenting = 0.0..0.0;
    while now < seconds {
        while queued.len() >= in_flight.unwrap_or(pacing.in_flight) {
            let (work, submitted, finished) = queued.pop_front().unwrap();
            let was_awaited = finished > now;
            now = now.max(finished)
                + random.f64()
                    * if random.u8(..100) == 0 { LATEST_WAKING } else { pacing.slice.as_secs_f64() / 12.0 + 50e-6 };
            scheduler.costs.record(work, &Timing { submitted: at(submitted), seen_finished: at(now), was_awaited });
        }
        now += card.turnaround;
        while next_frame <= now {
            queue_free = queue_free.max(next_frame) + card.drawing;
            let due = if present == Present::IsTimed { timer.present_at(frame) } else { None };
            let began = due.map_or(next_frame, |due| (due - origin).as_secs_f64());
            next_frame += period;
            late_frames += usize::from(queue_free > next_frame);
            // The window takes a moment to record its frame, and a waiting thread has its turn then.
            presenting = began.max(next_frame - period + RECORDING)..next_frame;
            timer.record(frame, at(presenting.start), at(presenting.end));
        }
        if present != Present::ReturnsAtOnce && presenting.contains(&now) {
            now = presenting.end;
        }
        let work = scheduler.next_batch(PASS, u64::MAX, pacing.slice).work;
        let length = work.tiles as f64 * tile_seconds * (0.95 + 0.1 * random.f64());
        queue_free = queue_free.max(now) + card.gap + length;
        stepping += length;
        longest = longest.max(length / pacing.slice.as_secs_f64());
        queued.push_back((work, now, queue_free));
    }
    Outcome { stepping_share: stepping / (queue_free - card.drawing * next_frame * hertz), late_frames, longest }
}

#[test]
fn stepping_gets_what_drawing_leaves_and_frames_keep_time() {
    for card in CARDS {
        for hertz in [60.0, 144.0] {
            for side in [4096.0, 16_384.0, 65_536.0] {
                let Outcome { stepping_share, late_frames, longest } =
                    model(card, hertz, side, None, Present::ReturnsAtOnce);
                assert!((0.85..=1.0).contains(&stepping_share), "{stepping_share} of {card:?} at {hertz} Hz, {side}");
                assert!(
                    late_frames as f64 <= 0.02 * 2.0 * hertz && longest < 3.0,
                    "{late_frames}, {longest} of {card:?} at {hertz} Hz, {side}"
                );
            }
        }
    }
}

#[test]
fn the_model_shows_what_waiting_for_each_submission_would_cost() {
    assert!(model(CARDS[1], 144.0, 16_384.0, Some(1), Present::ReturnsAtOnce).stepping_share < 0.8);
}

#[test]
fn a_driver_that_waits_in_present_does_not_starve_the_stepping() {
    for card in CARDS {
        let [untimed, timed] =
            [Present::WaitsForDisplay, Present::IsTimed].map(|it| model(card, 60.0, 16_384.0, None, it));
        assert!(untimed.stepping_share < 0.6, "{} of {card:?}", untimed.stepping_share);
        assert!(timed.stepping_share > 0.85 && timed.late_frames <= 2, "{} of {card:?}", timed.stepping_share);
    }
}

#[test]
fn bands_cover_each_tile_once_and_a_probe_compares_them_all() {
    let mut scheduler =
        Scheduler::new(Tiles { dense: 1000, sleeping: 3000, least_dense: 64, least_sleeping: 64, may_skip: true });
    let (mut stepped, mut compared) = (Vec::new(), Vec::new());
    loop {
        let batch = scheduler.next_batch(PASS, 5, Duration::ZERO);
        match batch.task {
            Task::StepBand(band) => stepped.extend(band),
            Task::CompareBand(band) => compared.extend(band),
            other => panic!("{other:?}"),
        }
        if batch.passes > 0 {
            break;
        }
    }
    assert!(stepped.into_iter().eq(0..1000) && compared.into_iter().eq(0..3000));

    scheduler.set_awake(0);
    let asleep = scheduler.next_batch(PASS, 5, Duration::ZERO);
    assert_eq!((asleep.task, asleep.passes), (Task::Nothing, 5));
    scheduler.set_awake(2000);
    assert!(!scheduler.is_listed());
}
