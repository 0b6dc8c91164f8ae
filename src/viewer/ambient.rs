//! Ambient mode: a slow tour of the action, and a new soup when this one has settled.

use super::Viewer;
use super::action::WorldAction;
use super::insight::liveliest;
use super::navigator::Subject;
use super::tasks::TaskKind;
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

impl Viewer {
    pub(super) fn tick_ambient(&mut self, seconds: f64) {
        let world = &self.simulation.world;
        let is_loading = self.has_task(TaskKind::Load);
        let (Some(ambient), Some(summary), false) = (&mut self.ambient, world.summary(), is_loading) else { return };
        let is_quiet =
            summary.activity as f64 <= SETTLED_SHARE * summary.population as f64 && world.setup().newest_row.is_none();
        ambient.quiet_for = if is_quiet && self.pace.is_running { ambient.quiet_for + seconds } else { 0.0 };
        ambient.since_flight += seconds;
        if ambient.quiet_for > SETTLING_SECONDS {
            *ambient = Ambient::default();
            self.apply(WorldAction::Reseed);
        } else if ambient.since_flight > VISIT_SECONDS && world.setup().newest_row.is_none() {
            (ambient.since_flight, ambient.visits) = (0.0, ambient.visits + 1);
            let whole =
                Subject { area: world.setup().area, is_soup: true }.camera(Viewpoint::default(), self.navigator.screen);
            // Chance keeps the tour from returning to the same fire each time.
            let place = liveliest(summary, |activity| f64::from(activity) * fastrand::f64())
                .map_or(whole.centre, |area| area.centre());
            let rows_in_view = [f64::INFINITY, 320.0, 130.0, 220.0][ambient.visits as usize % 4];
            let zoom = (self.navigator.screen.size[1] / rows_in_view).round().max(whole.zoom);
            self.navigator.fly_to(place, zoom, FLIGHT_SECONDS, world.setup());
        }
    }
}
