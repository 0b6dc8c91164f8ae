//! The window's side carries on while the simulation is held up.

use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use super::*;
use crate::document::LiveWorld;
use crate::engine::{Edit, Effort, Engine, Options, PendingSnapshot, Samples, Status, World};
use crate::gpu::GpuError;
use crate::picture::{CANVAS_FORMAT, Image, Renderer};

/// A real engine, with something done before each step.
pub struct Hooked {
    inner: World,
    before_step: Box<dyn FnMut() + Send>,
}

impl Hooked {
    pub fn around(inner: World, before_step: impl FnMut() + Send + 'static) -> World {
        Box::new(Self { inner, before_step: Box::new(before_step) })
    }
}

impl Engine for Hooked {
    fn advance(&mut self, most: u64) -> Result<u64, GpuError> {
        (self.before_step)();
        self.inner.advance(most.min(1))
    }
    fn device(&self) -> Option<&Gpu> {
        self.inner.device()
    }
    fn status(&self) -> Status {
        self.inner.status()
    }
    fn configure(&mut self, options: Options) {
        self.inner.configure(options);
    }
    fn warm_up(&self, generations: u64) {
        self.inner.warm_up(generations);
    }
    fn finish(&mut self) -> Result<(), GpuError> {
        self.inner.finish()
    }
    fn edit(&mut self, edit: &Edit) -> Result<(), GpuError> {
        self.inner.edit(edit)
    }
    fn read(&self, area: Rect) -> Result<Cells, GpuError> {
        self.inner.read(area)
    }
    fn summarise(&mut self, patience: Effort) -> Result<(), GpuError> {
        self.inner.summarise(patience)
    }
    fn samples(&mut self) -> Samples<'_> {
        self.inner.samples()
    }
    fn duplicate(&self) -> Result<World, GpuError> {
        self.inner.duplicate()
    }
    fn snapshot(&self) -> PendingSnapshot {
        self.inner.snapshot()
    }
    fn release_memory(&mut self) {
        self.inner.release_memory();
    }
}

/// Keeps the simulation's thread from its commands until the result is dropped, so that it gets them all at once.
pub fn hold_up(viewer: &mut Viewer) -> mpsc::Sender<()> {
    let (gate, waiting) = mpsc::channel();
    viewer.player.simulation.send(Command::WaitFor(waiting));
    gate
}

/// One frame as the window makes it.
fn frame(viewer: &mut Viewer, renderer: &mut Renderer) -> Image {
    viewer.tick(1.0 / 60.0);
    let target = viewer.gpu().target("frame", [1280, 800], CANVAS_FORMAT);
    renderer.draw(&viewer.player.viewport.fields, &viewer.player.viewport.picture.unwrap(), &target, Point::default());
    Image::of_texture(&viewer.gpu(), target.texture()).unwrap()
}

fn row(image: &Image, y: usize, first: usize) -> &[u8] {
    &image.rgb[3 * (1280 * y + first)..][..3 * 600]
}

#[test]
fn pan_zoom_pause_and_a_stroke_are_answered_in_the_next_frame_of_a_two_second_step() {
    let mut viewer = viewer_on(&gpu(), None);
    // Bloom is laid out on the screen, so a pan would not move it exactly.
    viewer.apply(Action::SetTheme(crate::view::Theme::named("mono").unwrap()));
    let mut renderer = Renderer::new(&gpu());
    let capture = viewer.player.simulation.ask(Command::Capture).wait().unwrap();
    let (began, stepping) = mpsc::channel();
    // However slow this machine is, the step is not over until the frames have been looked at.
    let looking = Arc::new(Mutex::new(()));
    let (seen, is_looking) = (looking.clone(), looking.lock().unwrap());
    let world = Hooked::around(capture.copy.unwrap(), move || {
        let _ = began.send(());
        std::thread::sleep(Duration::from_secs(2));
        drop(seen.lock());
    });
    let live = Box::new(LiveWorld::new(world, capture.moment.timeline));
    viewer.player.simulation.send(Command::Stage { live, can_be_undone: false, keeper: None });
    viewer.settle();
    viewer.apply(TimeAction::ToggleRun);
    viewer.tick(0.04);
    stepping.recv().unwrap();

    let before = frame(&mut viewer, &mut renderer);
    viewer.apply(LookAction::Drag([40.0, 24.0]));
    let panned = frame(&mut viewer, &mut renderer);
    assert!(row(&panned, 404, 340) == row(&before, 380, 300) && row(&panned, 380, 300) != row(&before, 380, 300));

    viewer.apply(LookAction::ZoomIn);
    assert!(frame(&mut viewer, &mut renderer) != panned && viewer.player.viewport.picture.unwrap().camera.zoom > 8.0);

    viewer.apply(TimeAction::ToggleRun);
    frame(&mut viewer, &mut renderer);
    assert!(viewer.title().contains("(paused)"));

    viewer.editor.tool = Tool::Erase;
    start_drag(&mut viewer, Point::new(-20, 3), Point::new(20, 3));
    frame(&mut viewer, &mut renderer);
    let shown: Cells = viewer.editor.pending.iter().flat_map(|pending| pending.stroke.cells()).collect();
    assert!(shown.population() == 41 && generation(&viewer) == 0);

    drop(is_looking);
    viewer.settle();
    assert!(viewer.editor.pending.is_empty() && generation(&viewer) == 1);
    assert_eq!(cells_in(&mut viewer, shown.bounds()).population(), 0);
}
