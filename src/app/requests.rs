//! What the viewer asks of the desktop: fullscreen, monitors, dialogs, the clipboard and the speaker's window.

use std::sync::{Arc, mpsc};

use winit::dpi::LogicalSize;
use winit::event_loop::ActiveEventLoop;
use winit::monitor::MonitorHandle;
use winit::window::{Fullscreen, Window};

use super::dialog::Dialog;
use super::pane::Pane;
use super::session::Session;
use crate::viewer::Request;

/// The monitor asked for. Failing that, a talk takes one that is not the primary, which is likely the projector.
pub fn choose_monitor(window: &Window, wanted: Option<usize>, is_talk: bool) -> Option<MonitorHandle> {
    let monitors: Vec<MonitorHandle> = window.available_monitors().collect();
    if let Some(number) = wanted.filter(|number| *number >= monitors.len()) {
        let names: Vec<_> = monitors
            .iter()
            .enumerate()
            .map(|(index, it)| format!("{index} ({})", it.name().unwrap_or_default()))
            .collect();
        log::warn!("there is no monitor {number}; the choices are {}", names.join(", "));
    }
    let primary = window.primary_monitor().or(monitors.first().cloned());
    let projector = monitors.iter().find(|monitor| is_talk && Some(*monitor) != primary.as_ref());
    wanted.and_then(|number| monitors.get(number)).or(projector).cloned().or(window.current_monitor()).or(primary)
}

/// Keeps the display on until the sender is dropped. Asking the desktop can be slow, so a thread does it.
fn keep_awake() -> mpsc::Sender<()> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let request =
            keepawake::Builder::default().display(true).reason("Giving a talk").app_name("Lifescope").create();
        if let Err(error) = &request {
            log::warn!("cannot keep the display awake ({error}); turn the screen saver off yourself");
        }
        let _ = receiver.recv();
    });
    sender
}

impl Session {
    fn set_fullscreen(&mut self, event_loop: &ActiveEventLoop, is_on: bool) {
        let Some(window) = self.main.as_ref().map(|pane| pane.window.clone()) else { return };
        let is_talk = self.viewer.stage.is_some();
        let monitor = is_on.then(|| choose_monitor(&window, self.monitor, is_talk));
        window.set_fullscreen(monitor.map(Fullscreen::Borderless));
        if is_on && is_talk && self.speaker.is_none() && window.available_monitors().count() > 1 {
            self.open_speaker_window(event_loop, &window);
        }
    }

    fn open_speaker_window(&mut self, event_loop: &ActiveEventLoop, stage: &Window) {
        let mut attributes =
            Window::default_attributes().with_title("Speaker's notes").with_inner_size(LogicalSize::new(820, 600));
        let on_stage = choose_monitor(stage, self.monitor, true);
        if let Some(monitor) = stage.available_monitors().find(|monitor| Some(monitor) != on_stage.as_ref()) {
            attributes = attributes.with_position(monitor.position());
        }
        let open = || {
            let window = Arc::new(event_loop.create_window(attributes)?);
            Pane::new(&self.gpu, window.clone(), self.instance.create_surface(window)?)
        };
        self.speaker = open().inspect_err(|error| log::warn!("cannot open the speaker's window: {error:#}")).ok();
    }

    pub fn carry_out_requests(&mut self, event_loop: &ActiveEventLoop) {
        if self.dialog.take_if(|dialog| dialog.deliver(&mut self.viewer)).is_some() {
            self.request_redraw();
        }
        for request in std::mem::take(&mut self.viewer.requests) {
            let Some(pane) = &mut self.main else { return };
            let window = pane.window.clone();
            match request {
                Request::ToggleFullscreen => self.set_fullscreen(event_loop, window.fullscreen().is_none()),
                Request::SetFullscreen(is_on) => self.set_fullscreen(event_loop, is_on),
                Request::Dialog(purpose) => _ = self.dialog.get_or_insert_with(|| Dialog::open(purpose)),
                Request::Copy(text) => pane.input.set_clipboard_text(text),
                Request::Screenshot => self.wants_screenshot = true,
                Request::ToggleSpeakerWindow if self.speaker.take().is_some() => {}
                Request::ToggleSpeakerWindow | Request::OpenSpeakerWindow => {
                    self.open_speaker_window(event_loop, &window)
                }
                Request::Quit => self.is_closing = true,
            }
        }
        if self.viewer.stage.is_some() {
            self.keeps_awake.get_or_insert_with(keep_awake);
        } else {
            (self.keeps_awake, self.speaker) = (None, None);
        }
    }
}
