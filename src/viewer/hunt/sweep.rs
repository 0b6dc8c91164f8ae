//! One look over a running world, a tile at a time, for objects that are worth a visit.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use crate::analysis::{Census, Sighting, bounds};
use crate::engine::{Setup, Status};
use crate::job::Progress;
use crate::life::{Point, Rect};
use crate::simulation::Peeker;

const TILE: i64 = 1024;

/// A tile is read with this much around it, so that no object on it is cut.
const MARGIN: i64 = 64;

/// A region of the open plane that needs more tiles than this is mostly empty, and is left out.
const MOST_TILES_IN_A_REGION: u64 = 64;

/// After each tile the search rests this many times as long as it worked: longer if stepping could use the time.
const REST: u32 = 1;
const CONTENDED_REST: u32 = 14;
const NAP: Duration = Duration::from_millis(50);

pub struct Sweep {
    tiles: Vec<Rect>,
    margin: i64,
}

impl Sweep {
    /// It begins with what is nearest to `centre`.
    pub fn of(status: &Status, centre: [f64; 2]) -> Option<Self> {
        let (summary, topology) = (status.summary.as_ref()?, status.setup.topology);
        let whole = topology.grid().unwrap_or(topology.across_tube(summary.bounds?));
        // A tile with its margins must not meet itself round a torus.
        let most =
            topology.torus().map_or([i64::MAX; 2], |torus| [torus.width, torus.height].map(|side| (side / 2).max(1)));
        let [across, down] = most.map(|most| most.min(TILE));
        let index = |x: i64, y: i64| Point::new((x - whole.x).div_euclid(across), (y - whole.y).div_euclid(down));
        let under = |area: Rect| Rect::spanning(index(area.x, area.y), index(area.right() - 1, area.bottom() - 1));
        let indices: BTreeSet<Point> = match topology.grid() {
            Some(grid) => under(grid).points().collect(),
            None => {
                let occupied = summary.regions.iter().filter_map(|region| region.bounds).map(under);
                occupied.filter(|tiles| tiles.area() <= MOST_TILES_IN_A_REGION).flat_map(Rect::points).collect()
            }
        };

        let tile = |index: Point| Rect::new(whole.x + index.x * across, whole.y + index.y * down, across, down);
        let within_limits = |tile: Rect| topology.limits().map_or(Some(tile), |limits| limits.intersection(tile));
        let mut tiles: Vec<Rect> = indices.into_iter().map(tile).filter_map(within_limits).collect();
        tiles.sort_by_cached_key(|tile| {
            let [x, y] = topology.nearest_copy(tile.centre(), centre);
            (x - centre[0]).hypot(y - centre[1]) as u64
        });
        Some(Self { tiles, margin: MARGIN.min(most[0].min(most[1]) / 2) })
    }

    fn search(&self, tile: Rect, peeker: &Peeker, progress: &Progress) -> anyhow::Result<Vec<Sighting>> {
        let area = tile.grown(self.margin);
        let reading = peeker.peek(move |_| area)?;
        let Setup { rule, generation, .. } = reading.setup;
        let census = Census::of_cells(&reading.cells(progress)?, None, &rule, progress)?;
        let places =
            census.finds().into_iter().flat_map(|tally| tally.places.iter().map(|cells| (&tally.object, cells)));
        let is_whole = |seen: Rect| tile.contains(seen.middle()) && area.encloses(seen.grown(2));
        let own = places.filter(|(_, cells)| is_whole(bounds(cells)));
        Ok(own.map(|(object, cells)| Sighting::new(object, cells, &rule, generation)).collect())
    }

    pub fn run(
        self,
        peeker: &Peeker,
        found: &mpsc::Sender<Sighting>,
        is_contended: &Arc<AtomicBool>,
        progress: &Progress,
    ) -> anyhow::Result<()> {
        for &tile in &self.tiles {
            let started = Instant::now();
            for sighting in self.search(tile, peeker, progress)? {
                found.send(sighting)?;
            }
            let worked = started.elapsed();
            let rest = || worked * if is_contended.load(Ordering::Relaxed) { CONTENDED_REST } else { REST };
            while started.elapsed() < worked + rest() {
                anyhow::ensure!(!progress.is_cancelled(), "cancelled");
                std::thread::sleep(NAP.min(worked));
            }
        }
        Ok(())
    }
}
