//! The winit event loop.

use std::sync::{Arc, OnceLock, mpsc};

use anyhow::anyhow;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

use super::launch::Startup;
use super::platform;
use super::session::Session;
use crate::job::Waker;
use crate::signals;
use crate::viewer::Action;

type DrawingKeeper = Box<dyn Fn() -> anyhow::Result<()> + Send + Sync>;

enum State {
    Starting(Startup),
    Running(Box<Session>),
    Over(anyhow::Result<()>),
}

struct App {
    state: State,
    wake: Waker,
    /// For a signal to call, once there is a viewer.
    keep_drawings: Arc<OnceLock<DrawingKeeper>>,
    /// What the system asks of the program and not of a window, such as to open a file from Finder.
    from_system: mpsc::Receiver<Action>,
}

impl App {
    fn end(&mut self, event_loop: &ActiveEventLoop, outcome: anyhow::Result<()>) {
        let closed = match std::mem::replace(&mut self.state, State::Over(Ok(()))) {
            State::Running(session) => session.close(),
            State::Over(earlier) => earlier,
            State::Starting(_) => Ok(()),
        };
        self.state = State::Over(outcome.and(closed));
        event_loop.exit();
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        match std::mem::replace(&mut self.state, State::Over(Ok(()))) {
            State::Starting(launch) => match Session::open(event_loop, launch, self.wake.clone()) {
                Ok(session) => {
                    #[cfg(target_os = "macos")]
                    platform::redirect_quit();
                    self.keep_drawings.get_or_init(|| Box::new(session.viewer.player.simulation.drawing_keeper()));
                    self.state = State::Running(Box::new(session));
                }
                Err(error) => self.end(event_loop, Err(error)),
            },
            other => self.state = other,
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, (): ()) {
        if let State::Running(session) = &mut self.state {
            session.wake();
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, window: WindowId, event: WindowEvent) {
        let State::Running(session) = &mut self.state else { return };
        let outcome = session.handle(event_loop, window, &event);
        if outcome.is_err() || session.desktop.is_closing {
            self.end(event_loop, outcome);
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let State::Running(session) = &mut self.state else { return };
        for action in self.from_system.try_iter() {
            session.viewer.apply(action);
            session.desktop.carry_out_requests(event_loop, &mut session.viewer);
            session.wake();
        }
        match session.keep_time(event_loop) {
            Ok(next) if !session.desktop.is_closing => {
                event_loop.set_control_flow(next.map_or(ControlFlow::Wait, ControlFlow::WaitUntil))
            }
            outcome => self.end(event_loop, outcome.map(drop)),
        }
    }

    fn exiting(&mut self, event_loop: &ActiveEventLoop) {
        // On macOS, logging out or quitting from the Dock comes here without closing the window first.
        self.end(event_loop, Ok(()));
    }
}

pub fn connect_to_display() -> anyhow::Result<EventLoop<()>> {
    let no_display = || {
        anyhow!(
            "there is no display to open a window on. Run this from a desktop (DISPLAY or WAYLAND_DISPLAY must name one), \
             or use `lifescope run` and `lifescope render`, which need none. On Debian and Ubuntu a window also needs: \
             sudo apt install libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1"
        )
    };
    // winit panics if a window library is missing.
    let event_loop = std::panic::catch_unwind(EventLoop::new).map_err(|_| no_display())?;
    event_loop.inspect_err(|error| log::debug!("{error}")).map_err(|_| no_display())
}

pub fn run(launch: Startup) -> anyhow::Result<()> {
    let keep_drawings: Arc<OnceLock<DrawingKeeper>> = Arc::default();
    let on_signal = keep_drawings.clone();
    signals::before_ending(move || {
        crate::trust::excuse_unfinished_trials();
        if let Some(Err(error)) = on_signal.get().map(|keep| keep()) {
            log::error!("{error:#}");
        }
    })?;

    let event_loop = connect_to_display()?;
    let proxy = event_loop.create_proxy();
    let wake: Waker = Arc::new(move || _ = proxy.send_event(()));
    let (system_actions, from_system) = mpsc::channel();
    platform::listen_to_system(system_actions, wake.clone());
    let mut app = App { state: State::Starting(launch), wake, keep_drawings, from_system };
    let connection = event_loop.run_app(&mut app).map_err(|_| anyhow!("the connection to the display was lost"));
    if let State::Over(outcome) = app.state { outcome.and(connection) } else { connection }
}
