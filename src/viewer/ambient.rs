//! Ambient mode: a slow tour of the action, and a new soup when this one has settled.

use super::action::WorldAction;
use super::insight::liveliest;
use super::navigator::{Navigator, Subject};
use crate::engine::Status;
use crate::view::Viewpoint;

const FLIGHT_SECONDS: f64 = 9.0;
const VISIT_SECONDS: f64 = 16.0;

/// A soup has settled when less than this share of its cells has been active for `SETTLING_SECONDS`.
/// A few gliders and pulsars never stop.
const SETTLED_SHARE: f64 = 0.01;
const SETTLING_SECONDS: f64 = 12.0;

#[derive(Default)]
pub struct Ambient {
    since_flight: f64,
    quiet_for: f64,
    visits: u32,
}

impl Ambient {
    pub fn tick(
        &mut self,
        seconds: f64,
        is_running: bool,
        status: &Status,
        navigator: &mut Navigator,
    ) -> Option<WorldAction> {
        let summary = status.summary.as_ref().filter(|_| status.setup.newest_row.is_none())?;
        let is_quiet = summary.activity as f64 <= SETTLED_SHARE * summary.population as f64;
        self.quiet_for = if is_quiet && is_running { self.quiet_for + seconds } else { 0.0 };
        self.since_flight += seconds;
        if self.quiet_for > SETTLING_SECONDS {
            *self = Self::default();
            return Some(WorldAction::Reseed);
        }
        if self.since_flight > VISIT_SECONDS {
            self.since_flight = 0.0;
            self.visits += 1;
            let whole = Subject { area: status.extent, is_soup: true }.camera(Viewpoint::default(), navigator.screen);
            // Chance keeps the tour from returning to the same fire each time.
            let place = liveliest(summary, |activity| f64::from(activity) * fastrand::f64());
            let rows_in_view = [f64::INFINITY, 320.0, 130.0, 220.0][self.visits as usize % 4];
            let zoom = (navigator.screen.size[1] / rows_in_view).round().max(whole.zoom);
            navigator.fly_to(place.map_or(whole.centre, |area| area.centre()), zoom, FLIGHT_SECONDS, &status.setup);
        }
        None
    }
}
