//! The speaker's window, with its pictures.

use std::time::{Duration, Instant};

use super::pane::Pane;
use super::previews::Previews;
use crate::gpu::Gpu;
use crate::ui::{Actions, SpeakerView};
use crate::viewer::Viewer;

/// How often it is drawn when nothing happens in it.
const INTERVAL: Duration = Duration::from_millis(200);

/// In software, a picture of the stage costs the audience a frame.
const SOFTWARE_PICTURE_INTERVAL: Duration = Duration::from_millis(700);

pub struct Speaker {
    pub pane: Pane,
    view: SpeakerView,
    previews: Previews,
    last_frame: Instant,
    next_picture: Instant,
}

impl Speaker {
    pub fn new(gpu: &Gpu, pane: Pane) -> Self {
        let now = Instant::now();
        Self { pane, view: SpeakerView::default(), previews: Previews::new(gpu), last_frame: now, next_picture: now }
    }

    /// After each frame of the stage.
    pub fn keep_up(&mut self, viewer: &Viewer, has_acted: bool) {
        if self.next_picture <= Instant::now() && viewer.stage.is_some() {
            let interval = if viewer.gpu().profile.is_software { SOFTWARE_PICTURE_INTERVAL } else { INTERVAL };
            self.next_picture = Instant::now() + interval;
            self.previews.take_present(viewer);
        }
        if has_acted || self.last_frame.elapsed() >= INTERVAL {
            self.pane.window.request_redraw();
        }
    }

    pub fn frame(&mut self, gpu: &Gpu, viewer: &Viewer) -> Actions {
        let mut actions = Actions::default();
        if let Some(size) = self.pane.size(gpu) {
            self.previews.update(viewer, &self.pane.painter.context, &mut self.view);
            self.pane.lay_out(gpu, |ui| self.view.show(ui, viewer, &mut actions));
            self.pane.present(gpu, size, None, |_, _| ());
            self.last_frame = Instant::now();
        }
        actions
    }
}
