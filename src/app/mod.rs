//! The winit event loop.

mod dialog;
mod painter;
mod pane;
mod requests;
mod session;

use std::time::Instant;

use anyhow::anyhow;
pub use painter::Painter;
use session::Session;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

use crate::viewer::Viewer;

/// Puts the viewer into its first state. An error here ends the program.
pub type Opening = Box<dyn FnOnce(&mut Viewer) -> anyhow::Result<()>>;

pub struct Launch {
    pub adapter: Option<String>,
    pub is_fullscreen: bool,
    pub monitor: Option<usize>,
    /// Destroys the device after this many seconds, to rehearse the recovery.
    pub lose_device_after: Option<f64>,
    pub opening: Opening,
}

enum App {
    Starting(Launch),
    Running(Box<Session>),
    Over(anyhow::Result<()>),
}

impl App {
    fn end(&mut self, event_loop: &ActiveEventLoop, outcome: anyhow::Result<()>) {
        let closed = match std::mem::replace(self, Self::Over(Ok(()))) {
            Self::Running(session) => session.close(),
            Self::Over(earlier) => earlier,
            Self::Starting(_) => Ok(()),
        };
        *self = Self::Over(outcome.and(closed));
        event_loop.exit();
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        match std::mem::replace(self, Self::Over(Ok(()))) {
            Self::Starting(launch) => match Session::open(event_loop, launch) {
                Ok(session) => *self = Self::Running(Box::new(session)),
                Err(error) => self.end(event_loop, Err(error)),
            },
            other => *self = other,
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, window: WindowId, event: WindowEvent) {
        let Self::Running(session) = self else { return };
        let outcome = session.handle(event_loop, window, &event);
        if outcome.is_err() || session.is_closing {
            self.end(event_loop, outcome);
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Self::Running(session) = self else { return };
        if session.next_frame.take_if(|due| *due <= Instant::now()).is_some() {
            session.request_redraw();
        }
        event_loop.set_control_flow(session.next_frame.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    fn exiting(&mut self, event_loop: &ActiveEventLoop) {
        // Cmd+Q on macOS comes here without closing the window first.
        self.end(event_loop, Ok(()));
    }
}

pub fn run(launch: Launch) -> anyhow::Result<()> {
    let no_display = || {
        anyhow!(
            "there is no display to open a window on. Run this from a desktop (DISPLAY or WAYLAND_DISPLAY must name one), \
             or use `lifescope run` and `lifescope render`, which need none. On Debian and Ubuntu a window also needs: \
             sudo apt install libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1"
        )
    };
    // winit panics if a window library is missing.
    let event_loop = std::panic::catch_unwind(EventLoop::new).map_err(|_| no_display())?;
    let event_loop = event_loop.inspect_err(|error| log::debug!("{error}")).map_err(|_| no_display())?;
    let mut app = App::Starting(launch);
    event_loop.run_app(&mut app)?;
    if let App::Over(outcome) = app { outcome } else { Ok(()) }
}
