//! What every engine offers. Coordinates here are the world's own, and never shift.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use super::capabilities::Capabilities;
use super::edit::Edit;
use super::field::{Field, Gatherer};
use super::framing::Sight;
use super::setup::Setup;
use crate::gpu::{Gpu, GpuError, Shape};
use crate::life::tree::{Operation, Tree};
use crate::life::{CHUNK, Cells, EngineChoice, Rect, Summary};

/// Cells under a rule, at a generation, in whichever engine.
pub type World = Box<dyn Engine>;

/// Any call may wait for the device, so a window's thread makes none.
pub trait Engine: Send {
    /// `None` only in a command that has not needed one.
    fn device(&self) -> Option<&Gpu>;

    fn status(&self) -> Status;

    fn configure(&mut self, options: Options);

    /// Compiles now what `generations` more will need, so that timing them times only stepping.
    fn warm_up(&self, generations: u64);

    /// Starts one slice of work on the next `most` generations, and returns how many that completes: none, if a
    /// single pass takes longer, in which case the next call goes on with it. Every later call sees the result.
    fn advance(&mut self, most: u64) -> Result<u64, GpuError>;

    /// Waits for the work that has been started.
    fn finish(&mut self) -> Result<(), GpuError>;

    /// On failure the world is unchanged, unless its device has failed.
    fn edit(&mut self, edit: &Edit) -> Result<(), GpuError>;

    /// The cells of `area`, which may cross a torus's seam.
    fn read(&self, area: Rect) -> Result<Cells, GpuError>;

    /// All the cells, with the rule's planes. A finite grid is centred on the origin.
    fn to_tree(&self) -> Result<Tree, GpuError> {
        let Status { setup, extent, .. } = self.status();
        let mut tree = Tree::empty(setup.rule.cell_format().planes() as usize);
        for band in dense_bands(extent) {
            let planted = tree.nodes.plant(&self.read(band)?.moved(setup.topology.centring()));
            tree.apply(Operation::Join, planted);
        }
        Ok(tree)
    }

    /// Brings [`Status::summary`] nearer to the present cells.
    fn summarise(&mut self, patience: Patience) -> Result<(), GpuError>;

    /// Gathers what is in sight into a field, which is all that the renderer sees of a world.
    fn gather(&mut self, sight: &Sight, gatherer: &mut Gatherer) -> Arc<Field>;

    /// An independent copy, with the default options.
    fn duplicate(&self) -> Result<World, GpuError>;

    /// The same world, for another thread to read. A huge one is not copied, and waits until that is dropped.
    fn lend(&self) -> Result<World, GpuError> {
        self.duplicate()
    }

    /// Starts a copy off the device.
    fn snapshot(&self) -> PendingSnapshot;

    /// Frees whatever can be made again.
    fn release_memory(&mut self);
}

/// What a snapshot takes, in bytes.
#[derive(Clone, Copy, Default)]
pub struct Room {
    pub memory: u64,
    pub disk: u64,
}

/// A world in main memory or on disk, where it outlives the device.
pub trait Snapshot: Send + Sync {
    fn generation(&self) -> u64;
    fn room(&self) -> Room;
    fn restore(&self, gpu: &Gpu) -> anyhow::Result<World>;
}

/// Waits for the copy, on any thread.
pub type PendingSnapshot = Box<dyn FnOnce() -> anyhow::Result<Arc<dyn Snapshot>> + Send>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Patience {
    /// Start one slice of the work, and take in what has arrived.
    OneSlice,
    UntilDone,
}

/// Whether settled parts of a world are left out of a step. The result is the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Skipping {
    Never,
    #[default]
    WhenItPays,
    Always,
}

/// Whether a world keeps its heat: where it burns, and where it has. The glow and the activity view come from that.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Watching {
    #[default]
    Off,
    /// As often as the passes allow.
    Closely,
    /// Seldom enough to take little from the stepping.
    Thrifty,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    pub watching: Watching,
    /// Has summaries look ahead where they could not yet tell active cells from settled ones.
    pub needs_activity: bool,
    /// For the world in a window. It gives way to no other work, and `advance` never waits for a kernel to compile:
    /// it steps slowly or not at all until then.
    pub is_live: bool,
    pub skipping: Skipping,
}

/// All that is known of a world without asking the device.
#[derive(Clone, Debug)]
pub struct Status {
    pub setup: Setup,
    pub options: Options,
    /// Holds every live cell. On the open plane it moves and grows with the pattern.
    pub extent: Rect,
    /// The size of a snapshot.
    pub bytes: u64,
    /// Changes whenever the picture could, and is never the same for two worlds.
    pub revision: u64,
    /// About how long the device has spent stepping, since some time in the past.
    pub stepping_time: Duration,
    /// The generations in the most efficient step.
    pub stride: u64,
    /// Of the step kernel, if there is one.
    pub shape: Option<Shape>,
    /// Whether a step has begun that needs more calls of `advance`.
    pub is_mid_step: bool,
    pub is_skipping: bool,
    /// Whether it stands still because it is lent.
    pub is_lent: bool,
    /// Of the engine that holds the cells now.
    pub engine: &'static Capabilities,
    /// The engine that the user asked for.
    pub choice: EngineChoice,
    /// The cells that are computed in each generation.
    pub cells_stepped: f64,
    /// Whether the next generation has to wait for a compile in the background.
    pub is_compiling: bool,
    /// The latest to arrive, which may be a frame old.
    pub summary: Option<Arc<Summary>>,
    /// Whether a far-out field would show the present cells.
    pub is_surveyed: bool,
    /// Whether `summary` is of the present cells.
    pub is_summarised: bool,
}

pub fn next_revision() -> u64 {
    static REVISIONS: AtomicU64 = AtomicU64::new(0);
    REVISIONS.fetch_add(1, Ordering::Relaxed)
}

/// Cuts `area` from the top down into bands of a few megabytes, if it is full.
pub fn dense_bands(area: Rect) -> impl Iterator<Item = Rect> {
    let rows = ((1 << 25) / area.width.max(1) / CHUNK).max(1) * CHUNK;
    (area.y..area.bottom()).step_by(rows as usize).map(move |y| Rect { y, height: rows.min(area.bottom() - y), ..area })
}

impl dyn Engine {
    /// For a world that is drawn, which is always made on a device.
    pub fn gpu(&self) -> &Gpu {
        self.device().expect("a world that is drawn has a device")
    }

    pub fn setup(&self) -> Setup {
        self.status().setup
    }

    pub fn generation(&self) -> u64 {
        self.setup().generation
    }

    /// Advances by all of `generations`, reporting those done so far. Stops early if `progress` returns false.
    pub fn run_with(&mut self, generations: u64, mut progress: impl FnMut(u64) -> bool) -> Result<(), GpuError> {
        let options = self.status().options;
        self.configure(Options { is_live: false, ..options });
        let mut done = 0;
        let mut outcome = Ok(());
        while outcome.is_ok() && done < generations && progress(done) {
            outcome = self.advance(generations - done).map(|more| done += more);
        }
        self.configure(options);
        outcome.and(self.finish())
    }

    pub fn run(&mut self, generations: u64) -> Result<(), GpuError> {
        self.run_with(generations, |_| true)
    }

    /// The summary of the present cells.
    pub fn summary(&mut self) -> Result<Arc<Summary>, GpuError> {
        self.summarise(Patience::UntilDone)?;
        Ok(self.status().summary.expect("summarising until done leaves a summary"))
    }

    pub fn read_all(&self) -> Result<Cells, GpuError> {
        self.read(self.status().extent)
    }

    /// Reads `area` from the top down. In a sparse engine it may be far too tall for bands, and comes as one.
    pub fn read_bands(&self, area: Rect) -> impl ExactSizeIterator<Item = Result<Cells, GpuError>> {
        let bands = if self.status().engine.is_sparse { vec![area] } else { dense_bands(area).collect() };
        bands.into_iter().map(|band| self.read(band))
    }
}
