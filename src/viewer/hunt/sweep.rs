//! One look over a running world, a tile at a time, for objects that are worth a visit.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use crate::analysis::{Census, Sighting, bounds};
use crate::engine::{Setup, Status};
use crate::job::Progress;
use crate::life::{Cells, Point, Rect, Topology};
use crate::simulation::WorldReader;

const TILE: i64 = 1024;

/// A tile is read with this much around it, so that no object on it is cut.
const MARGIN: i64 = 64;

/// A region of the open plane that needs more tiles than this is mostly empty, and is left out.
const MOST_TILES_IN_A_REGION: u64 = 64;

/// After each tile the search rests this many times as long as it worked: longer if stepping could use the time.
const REST: u32 = 1;
const CONTENDED_REST: u32 = 14;
const NAP: Duration = Duration::from_millis(50);

/// The finds among `cells` whose boxes are wanted.
fn finds(
    cells: &Cells,
    setup: &Setup,
    is_wanted: impl Fn(Rect) -> bool,
    progress: &Progress,
) -> anyhow::Result<Vec<Sighting>> {
    let census = Census::of_cells(cells, setup.topology, &setup.rule, progress)?;
    let places = census.finds().into_iter().flat_map(|tally| tally.places.iter().map(|cells| (&tally.object, cells)));
    let wanted = places.filter(|(_, cells)| is_wanted(bounds(cells)));
    Ok(wanted.map(|(object, cells)| Sighting::new(object, cells, setup)).collect())
}

/// Whether what lies in `seen` can be acted on from across a glued edge.
fn is_at_glued_edge(seen: Rect, topology: Topology) -> bool {
    matches!(topology, Topology::Glued(grid, _) if !grid.encloses(seen.grown(2)))
}

fn search_glued_edges(grid: Rect, reader: &WorldReader, progress: &Progress) -> anyhow::Result<Vec<Sighting>> {
    let reading = reader.peek(move |_| grid)?;
    let (setup, inner) = (reading.setup, grid.grown(-2 * MARGIN));
    let rim: Cells = reading.cells(progress)?.iter().filter(|(cell, _)| !inner.contains(*cell)).collect();
    finds(&rim, &setup, |seen| is_at_glued_edge(seen, setup.topology), progress)
}

/// The tiles of one search over a world, nearest to the camera first.
pub struct Sweep {
    tiles: Vec<Rect>,
    margin: i64,
    /// A grid with glued edges. No tile holds the objects across those, so they are searched for last.
    glued: Option<Rect>,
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
        let can_be_read = Census::check_population(summary.population).is_ok();
        let glued = if can_be_read && matches!(topology, Topology::Glued(..)) { topology.grid() } else { None };
        Some(Self { tiles, margin: MARGIN.min(most[0].min(most[1]) / 2), glued })
    }

    fn search(&self, tile: Rect, reader: &WorldReader, progress: &Progress) -> anyhow::Result<Vec<Sighting>> {
        let area = tile.grown(self.margin);
        let reading = reader.peek(move |_| area)?;
        let setup = reading.setup;
        let is_whole = |seen: Rect| {
            tile.contains(seen.middle()) && area.encloses(seen.grown(2)) && !is_at_glued_edge(seen, setup.topology)
        };
        finds(&reading.cells(progress)?, &setup, is_whole, progress)
    }

    pub fn run(
        self,
        reader: &WorldReader,
        found: &mpsc::Sender<Sighting>,
        is_contended: &Arc<AtomicBool>,
        progress: &Progress,
    ) -> anyhow::Result<()> {
        for &tile in &self.tiles {
            let started = Instant::now();
            for sighting in self.search(tile, reader, progress)? {
                found.send(sighting)?;
            }
            let worked = started.elapsed();
            let rest = || worked * if is_contended.load(Ordering::Relaxed) { CONTENDED_REST } else { REST };
            while started.elapsed() < worked + rest() {
                anyhow::ensure!(!progress.is_cancelled(), "cancelled");
                std::thread::sleep(NAP.min(worked));
            }
        }
        if let Some(grid) = self.glued {
            for sighting in search_glued_edges(grid, reader, progress)? {
                found.send(sighting)?;
            }
        }
        Ok(())
    }
}
